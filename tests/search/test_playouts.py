"""A playout tests one candidate for legality, and must still draw each legal move alike."""

from collections import Counter

import pytest

import outplay
from outplay.compiler.compilation import BuildSpec, Compilation
from outplay.compiler.runtime.build import Root
from outplay.search import bindings
from outplay.search.comparison import Comparison
from outplay.search.primitives import COMMON
from tests.compiler.probing import define

GAME = """
import random

def is_prime(n):
    return n > 1 and all(n % d for d in range(2, n))

def primes(top):
    return [n for n in range(top) if is_prime(n)]

def lazy_primes(top):
    for n in range(top):
        if is_prime(n):
            yield n

def is_new(seen, n):
    fresh = is_prime(n) and n % 10 not in seen
    seen.append(n % 10)
    return fresh

class Game:
    def __init__(self, top=30):
        self.top, self.chosen = top, None
    def turn(self):
        return 0
    def play(self, move):
        self.chosen = move
    def result(self):
        return None if self.chosen is None else 0
    def moves(self):
        top = self.top
        {}
"""

SIFTED = [
    "return [n for n in range(top) if is_prime(n)]",
    "return [n for n in range(top) if n % 3 and is_prime(n)] + [-1]",
    "return [0, 1] + primes(top)",
    "return sorted(primes(top) + [4, 40])",
    "return (n for n in range(top) if is_prime(n))",
    "yield from lazy_primes(top); yield 100",
    "found = [1]; found += primes(top); found.extend(lazy_primes(6)); return tuple(found)",
    "found = primes(top); random.shuffle(found); return found",
    "found = []\nfor n in range(top):\n if n > 4:\n  if is_prime(n): found.append(n)\nreturn found",
]
WHOLE = [
    "return [n for n in range(top) if n % 3]",
    "return primes(top) or [-1]",
    "return primes(top)[:3]",
    "found = primes(top)\nif not found: return [-1]\nreturn found",
    "found = primes(top); return found + found",
    "found = primes(top); found.append(len(found)); return found",
    "seen = []; return [n for n in range(top) if is_new(seen, n)]",
    "seen = []; return [seen.append(n) or len(seen) for n in range(top) if is_prime(n)]",
    "last = 0; found = [last := n for n in range(top) if is_prime(n)]; return found + [-last]",
    "found = []\nfor n in range(top):\n if is_prime(n + len(found)): found.append(n)\nreturn found",
    "found = []\nfor n in range(top):\n if is_prime(n): found.extend([n, -n])\nreturn found",
    "def sorted(values): return values[1:]\nreturn sorted(primes(top))",
]


def compiled(body):
    start = define(GAME.format(body.replace("\n", "\n        ")))["Game"]()
    questions = bindings.questions_of(start)
    request = BuildSpec(questions, COMMON, lambda *_: 0, lambda: None, bindings.OPTIONAL)
    return start, Compilation().code_for(request, start)


@pytest.mark.parametrize("body", SIFTED)
def test_the_candidates_one_by_one_give_each_move_once(body):
    start, code = compiled(body)
    assert isinstance(code.build.roots["some_moves"], Root)
    packed = code.build.pack(start)
    assert code.context().call("some_moves", packed, 0)[1] > 10
    drawn = map(code.build.move_from, Comparison(code, ())._one_by_one(packed))
    assert Counter(drawn) == Counter(start.moves())


@pytest.mark.parametrize("body", WHOLE)
def test_a_list_is_made_whole_where_a_test_is_cheap_or_cannot_be_skipped(body):
    _, code = compiled(body)
    assert isinstance(code.build.roots["moves"], Root)
    assert not isinstance(code.build.roots["some_moves"], Root)


def test_playouts_choose_evenly_among_sure_and_tested_moves():
    """Too many first moves for any to be expanded, so each value is that of plain playouts."""
    game = define("""
        from typing import NamedTuple

        def is_prime(n):
            return n > 1 and all(n % d for d in range(2, n))

        class Game(NamedTuple):
            ply: int = 0
            last: int = 0
            def turn(self): return 0
            def play(self, move): return Game(self.ply + 1, move)
            def result(self): return None if self.ply < 2 else 1 if self.last < 6 else -1
            def moves(self):
                if self.ply == 0:
                    return list(range(2000))
                return [0] + [n for n in range(30) if is_prime(n)] + [30]
    """)["Game"]
    engine = outplay.Engine(method="mcts", backend="native")
    rows = engine.analyse(game(), nodes=4000)
    assert engine.statistics.backend == "native"
    wins = sum(row.value > 0 for row in rows) / len(rows)
    # 0, 2, 3 and 5 win, of twelve moves. The deviation of this share is about 0.01.
    assert wins == pytest.approx(4 / 12, abs=0.04)

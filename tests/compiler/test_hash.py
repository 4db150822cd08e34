"""`hash`, beside Python's own."""

import enum
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from outplay.compiler.errors import Unsupported
from tests.compiler.agreeing import agrees_or_falls_back, check, compiles


class Side(enum.Enum):
    RED, BLUE = 1, 2


class Rank(enum.IntEnum):
    LOW, HIGH = -1, 5


class Mark(enum.StrEnum):
    X, Y = "x", "y"


class Piece(NamedTuple):
    side: Side
    rank: Rank


class Odd(NamedTuple):
    n: int

    def __hash__(self):
        return self.n % 2


class Loud(enum.IntEnum):
    A, B = 0, 1

    def __hash__(self):
        return 77


class Cell:
    def __init__(self, n):
        self.n = n

    def __hash__(self):
        return self.n


@dataclass(frozen=True)
class Square:
    n: int


@compiles
def test_ints_of_any_size(a, b):
    return hash(a), hash(a > b), hash(a * (2**61 - 1) + b), hash(a * 2**70 - b), hash(np.int8(a))


@compiles
def test_a_board_of_letters_and_none(a, b):
    rows = [[("X", "O", None, "")[(a * x + b + y) % 4] for x in range(3)] for y in range(2)]
    return hash((tuple(map(tuple, rows)), a))


@compiles
def test_stacks_of_pieces(a, b):
    piece = Piece(Side.RED if a > 0 else Side.BLUE, Rank.LOW if b > 0 else Rank.HIGH)
    stacks = tuple(tuple(piece for _ in range(n)) for n in (a, b, 0))
    return hash(stacks), hash(Mark.X if a > b else Mark.Y), hash(((), (1, "ab", Side.RED)))


@compiles
def test_frozensets(a, b):
    pairs = frozenset((n, a % 3) for n in range(b))
    return hash(frozenset(range(a % 5, b))), hash(pairs), hash(frozenset())


@compiles
def test_a_hash_of_ones_own(a, b):
    large = hash(Cell(a * 2**62 + b))
    return hash(Cell(a)), large, hash((Cell(b), Odd(a))), hash(Loud.A)


@compiles
def test_a_game_that_is_drawn_by_repetition():
    class Shuffle:
        def __init__(self):
            self.cells, self.seen = ["X", None, None], []

        def turn(self):
            return len(self.seen) % 2

        def moves(self):
            return [n for n in range(3) if self.cells[n] is None]

        def play(self, move):
            self.cells = ["X" if n == move else None for n in range(3)]
            self.seen.append(hash((tuple(self.cells), self.turn())))

        def result(self):
            return 0 if self.seen and self.seen.count(self.seen[-1]) > 1 else None

    return Shuffle()


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b: Loud(a % 2),
        lambda a, b: Loud(a % 2) if b > 0 else 1,
        lambda a, b: (a, [b]) if a > 0 else (a, b),
        lambda a, b: {a % 3} if b > 0 else frozenset({a % 3}),
        lambda a, b: a / 2 if b > 0 else a,
        lambda a, b: Square(a),
        lambda a, b: range(a),
        lambda a, b: Odd(a) if b > 0 else (a,),
        lambda a, b: np.bool_(a > b),
    ],
)
def test_any_other_hash(make):
    def program(a, b):
        return hash(make(a, b))

    agrees_or_falls_back(program)()


def test_the_hash_of_any_text_is_refused_with_a_way_out():
    with pytest.raises(Unsupported, match="the hash of this str") as refusal:
        check(lambda a, b: hash(str([a * 1000, b])))
    assert "tuple of the cells" in refusal.value.remedy


SALTED = """
import outplay

class Game:
    def __init__(self): self.done = False
    def turn(self): return 0
    def moves(self): return [0]
    def play(self, move): self.done = True
    def result(self): return hash("salt") % 1000 if self.done else None

engine = outplay.Engine(backend="native")
print(engine.solve(Game()).margin == hash("salt") % 1000, engine.statistics.backend)
"""


def test_another_run_has_other_hashes(tmp_path):
    (script := tmp_path / "salted.py").write_text(SALTED)
    for seed in "12":
        settings = os.environ | {"PYTHONHASHSEED": seed, "OUTPLAY_CACHE": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, script], env=settings, capture_output=True, text=True
        )
        assert (done.stdout, done.stderr) == ("True native\n", "")

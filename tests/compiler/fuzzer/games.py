"""Whole games, for what a probe of one function cannot reach: the kinds of moves."""

from random import Random

_PARTS = ("i", "i - 3", "i * 1000 - self.n", "i % 2 == 0", "Way(i % 2 + 1)", "(i + self.n) % 100")
_SOURCES = ("return [{}]", "return tuple({})", "return ({})", "yield from ({})")
_GAME = """
from enum import IntEnum
from typing import NamedTuple

Way = IntEnum("Way", "UP DOWN")

def total(move):
    return sum((n + 1) * part for n, part in enumerate(move)) if isinstance(move, tuple) else move

class Game(NamedTuple):
    n: int = 0
    plies: int = 0
    def turn(self): return self.plies % 2
    def moves(self): {moves}
    def play(self, move): return Game((self.n * 7 + total(move)) % 101, self.plies + 1)
    def result(self): return self.n % 3 - 1 if self.plies == 5 else None
"""


def write_game(seed: int) -> str:
    rng, count = Random(seed), "1 + self.n % 4"
    parts = [rng.choice(_PARTS[:3]), *rng.choices(_PARTS, k=seed % 3)]
    move = f"({', '.join(parts)})"
    sources = [source.format(f"{move} for i in range({count})") for source in _SOURCES]
    sources += [f"return {{i * 9 for i in range({count})}}", f"return range(-2, {count}, 2)"]
    return _GAME.format(moves=sources[seed % len(sources)])

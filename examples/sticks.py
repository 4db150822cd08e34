"""The smallest whole game. Try: outplay play examples/sticks.py"""

from collections.abc import Iterator
from typing import NamedTuple


class Sticks(NamedTuple):
    """Take one to three sticks. Whoever takes the last one wins."""

    sticks: int = 21
    player: int = 0

    def turn(self) -> int:
        return self.player

    def moves(self) -> Iterator[int]:
        for take in (1, 2, 3):
            if take <= self.sticks:
                yield take

    def play(self, move: int) -> "Sticks":
        return Sticks(self.sticks - move, 1 - self.player)

    def result(self) -> int | None:
        if self.sticks > 0:
            return None
        return 1 if self.player == 1 else -1

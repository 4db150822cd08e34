"""A frozen game, whose book is of an opening that is all of it, and is keyed by text."""

from typing import NamedTuple

TAKES = [1, 2, 3]


class Sticks(NamedTuple):
    left: int = 21
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return [take for take in TAKES if take <= self.left]

    def play(self, take):
        return Sticks(self.left - take, 1 - self.player)

    def result(self):
        return None if self.left else 1 if self.player else -1

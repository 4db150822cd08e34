import enum
from dataclasses import dataclass


class Step:
    def __init__(self, cell):
        self.cell = cell


@dataclass
class Put:
    cell: int
    taken: int | None = None


Cell = enum.Enum("Cell", "LEFT MIDDLE RIGHT FAR")


def numpy():
    import numpy

    return numpy


MOVES = Step


class Fill:
    """Each cell is worth its number. The second player has half a point more."""

    def __init__(self, komi=0.5):
        self.board = [None] * 4
        self.komi = komi
        self.turn = 0

    def __len__(self):
        return 0

    def turn(self):
        return self.turn

    def moves(self):
        return [MOVES(cell) for cell in range(4) if self.board[cell] is None]

    def play(self, move):
        every = [*map(MOVES, range(4)), move]
        told = [repr(vars(one) if isinstance(one, Step) else one) for one in every]
        self.board[told.index(told[-1])] = self.turn
        self.turn = 1 - self.turn

    def result(self):
        if None not in self.board:
            return sum(-n if seat else n for n, seat in enumerate(self.board)) - self.komi

"""One small game for each style of move, as a file that any process can load."""

from pathlib import Path

_FILL = '''\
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


MOVES = {moves}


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
'''

STYLES = {
    "str": ('lambda cell: ["a 1", "B,2", "b,2", "far"][cell]', "a-1 B-2 b-2 far"),
    "list": ("lambda cell: [7] + [cell] * cell", "7 7-1 7-2-2 7-3-3-3"),
    "enum": ("lambda cell: list(Cell)[cell]", "LEFT MIDDLE RIGHT FAR"),
    "dataclass": ("Put", "0 1 2 3"),
    "object": ("Step", "0 1 2 3"),
    "array": ("lambda cell: numpy().array([cell, 9])", "0-9 1-9 2-9 3-9"),
    "none": ("lambda cell: [0, (1, 1), 2.5, None][cell]", "0 1-1 2.5 pass"),
}
"""What makes the move on each cell, and those moves' notation. Best play wins by 1.5."""


def write_game(folder: Path, style: str) -> str:
    path = folder / f"fill_{style}.py"
    path.write_text(_FILL.replace("{moves}", STYLES[style][0]))
    return str(path)

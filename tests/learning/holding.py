"""One small game, three in a row on 3×4, with its board held in every way that people hold one."""

import collections
import enum
import logging
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from outplay import hooks

CELLS = 12
LINES = [
    (start, start + step, start + 2 * step)
    for step, starts in {1: (0, 1, 4, 5, 8, 9), 4: (0, 1, 2, 3), 5: (0, 1), 3: (2, 3)}.items()
    for start in starts
]


class Three:
    """A subclass keeps the board: `owner(cell)` is 0, 1 or None, and `put` fills a cell."""

    def __init__(self):
        self.player = 0
        self.set_up()

    def turn(self):
        return self.player

    def moves(self):
        return [cell for cell in range(CELLS) if self.owner(cell) is None]

    def play(self, move):
        self.put(move)
        self.player = 1 - self.player

    def result(self):
        for a, b, c in LINES:
            if self.owner(a) is not None and self.owner(a) == self.owner(b) == self.owner(c):
                return -1 if self.owner(a) else 1
        return None if self.moves() else 0


class InAList(Three):
    def set_up(self):
        self.cells = [None] * CELLS

    def owner(self, cell):
        return self.cells[cell]

    def put(self, cell):
        self.cells[cell] = self.player


class WithBaggage(InAList):
    def set_up(self):
        self.cells, self.history, self.lines = [None] * CELLS, [], LINES
        self.log, self.title = logging.getLogger("three"), "Three"

    def put(self, cell):
        self.cells[cell] = self.player
        self.history.append(cell)


class WithFeatures(InAList):
    @hooks.features
    def pairs(self):
        counts = [0, 0]
        for a, b, _ in LINES:
            if self.cells[a] is not None and self.cells[a] == self.cells[b]:
                counts[self.cells[a]] += 1
        return counts[0], counts[1] / 3


class InText(Three):
    def set_up(self):
        self.text = "." * CELLS

    def owner(self, cell):
        return {"X": 0, "O": 1}.get(self.text[cell])

    def put(self, cell):
        self.text = self.text[:cell] + "XO"[self.player] + self.text[cell + 1 :]


class InBits(Three):
    def set_up(self):
        self.sides = [0, 0]

    def owner(self, cell):
        return 0 if self.sides[0] >> 7 * cell & 1 else 1 if self.sides[1] >> 7 * cell & 1 else None

    def put(self, cell):
        self.sides[self.player] |= 1 << 7 * cell


class Mark(enum.Enum):
    EMPTY, CROSS, RING = None, 0, 1


class InRowsOfEnums(Three):
    def set_up(self):
        self.rows = [[Mark.EMPTY] * 4 for _ in range(3)]

    def owner(self, cell):
        return self.rows[cell // 4][cell % 4].value

    def put(self, cell):
        self.rows[cell // 4][cell % 4] = Mark.RING if self.player else Mark.CROSS


class InAnArray(Three):
    def set_up(self):
        self.grid = numpy.zeros((3, 4), dtype=numpy.int8)

    def owner(self, cell):
        mark = self.grid[cell // 4, cell % 4]
        return None if mark == 0 else int(mark < 0)

    def put(self, cell):
        self.grid[cell // 4, cell % 4] = 1 - 2 * self.player


class InADict(Three):
    def set_up(self):
        self.taken = {}

    def owner(self, cell):
        return self.taken.get(divmod(cell, 4))

    def put(self, cell):
        self.taken[divmod(cell, 4)] = self.player


class InARecord(Three):
    def set_up(self):
        self.state = {"cells": [-1] * CELLS, "count": 0}

    def owner(self, cell):
        return None if self.state["cells"][cell] < 0 else self.state["cells"][cell]

    def put(self, cell):
        self.state["cells"][cell] = self.player
        self.state["count"] += 1


class InSets(Three):
    def set_up(self):
        self.crosses, self.rings = set(), frozenset()

    def owner(self, cell):
        return 0 if divmod(cell, 4) in self.crosses else 1 if cell in self.rings else None

    def put(self, cell):
        if self.player:
            self.rings |= {cell}
        else:
            self.crosses.add(divmod(cell, 4))


@dataclass(frozen=True)
class Stone:
    cell: int
    side: int


class InAListOfPieces(Three):
    def set_up(self):
        self.stones = []

    def owner(self, cell):
        return next((stone.side for stone in self.stones if stone.cell == cell), None)

    def put(self, cell):
        self.stones.append(Stone(cell, self.player))


class InADeque(Three):
    def set_up(self):
        self.cells = collections.deque([0.0] * CELLS)

    def owner(self, cell):
        return None if self.cells[cell] == 0 else int(self.cells[cell] < 0)

    def put(self, cell):
        self.cells.rotate(-cell)
        self.cells.popleft()
        self.cells.appendleft(0.5 - self.player)
        self.cells.rotate(cell)


class Cross:
    side = 0

    def __init__(self, game):
        self.game = game


class Ring(Cross):
    side = 1


class InObjects(Three):
    def set_up(self):
        self.cells = ["."] * CELLS

    def owner(self, cell):
        return None if isinstance(self.cells[cell], str) else self.cells[cell].side

    def put(self, cell):
        self.cells[cell] = Ring(self) if self.player else Cross(self)


class Square(NamedTuple):
    taken: bool = False
    side: str = ""


class InTuples(Three):
    def set_up(self):
        self.cells = (Square(),) * CELLS

    def owner(self, cell):
        return int(self.cells[cell].side == "ring") if self.cells[cell].taken else None

    def put(self, cell):
        square = Square(True, "ring" if self.player else "cross")
        self.cells = (*self.cells[:cell], square, *self.cells[cell + 1 :])


GAMES = [
    *(InAList, WithBaggage, WithFeatures, InText, InBits, InRowsOfEnums, InAnArray, InADict),
    *(InARecord, InSets, InAListOfPieces, InADeque, InObjects, InTuples),
]

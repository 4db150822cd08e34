"""Peg solitaire. A move is the hole that a peg leaves and the one that it jumps to.

The holes are bits of a square, numbered row by row from a1. The triangle is its lower left half.
"""

from collections.abc import Iterator
from typing import NamedTuple

from outplay import hooks
from outplay.game import Position
from outplay.games._boards import bits_of, board_of, plain_marks
from outplay.view import Cell, Label, Piece, View, grid_name

SIDE = 8
"""A row has a spare bit, so that no jump wraps round."""

PEG = Piece("o", 0, "disc")
RIM = tuple((hole // SIDE - 3) ** 2 + (hole % SIDE - 3) ** 2 for hole in range(SIDE * SIDE))


def game(triangle: bool = False) -> Position:
    """Jump a peg over its neighbour into a hole, and take the neighbour. Leave just one peg.

    That scores 1, and any other end scores minus the pegs that are left. The board is the English
    cross of 33 holes, or the triangle of 15.
    """
    rows = range(5 if triangle else 7)
    places = [(row, column) for row in rows for column in rows]
    places = [(r, c) for r, c in places if (c <= r if triangle else 1 < r < 5 or 1 < c < 5)]
    holes = [row * SIDE + column for row, column in places]
    whole, empty = board_of(holes), 0 if triangle else 3 * SIDE + 3
    steps = (SIDE, 1, SIDE + 1) if triangle else (SIDE, 1)

    class Peg(NamedTuple):
        """Leave just one peg."""

        pegs: int = whole ^ 1 << empty

        @hooks.seats
        def seats(self) -> int:
            return 1

        def turn(self) -> int:
            return 0

        def moves(self) -> Iterator[tuple[int, int]]:
            pegs, free = self.pegs, whole & ~self.pegs
            for step in steps:
                for hole in bits_of(pegs & pegs >> step & free >> 2 * step):
                    yield hole, hole + 2 * step
                for hole in bits_of(free & pegs >> step & pegs >> 2 * step):
                    yield hole + 2 * step, hole

        def play(self, move: tuple[int, int]) -> "Peg":
            origin, target = move
            return Peg(
                (self.pegs ^ 1 << origin ^ 1 << (origin + target) // 2 ^ 1 << target) & whole
            )

        def result(self) -> tuple[int] | None:
            for _ in self.moves():
                return None
            return (1 if self.pegs.bit_count() == 1 else -self.pegs.bit_count(),)

        @hooks.bounds
        def at_best(self) -> tuple[int, int]:
            """Each jump takes one peg."""
            count = self.pegs.bit_count()
            return hooks.at_least(-count), hooks.win_in(count - 1)

        @hooks.plies_left
        def jumps(self) -> int:
            return self.pegs.bit_count() - 1

        @hooks.priority
        def from_the_rim(self, move: tuple[int, int]) -> int:
            """A peg that is left far out can seldom be fetched."""
            origin, target = move
            return RIM[origin] + RIM[(origin + target) // 2] - RIM[target]

        @hooks.move_text
        def name(self, move: tuple[int, int]) -> str:
            return "-".join(grid_name(*divmod(hole, SIDE)) for hole in move)

        @hooks.position_text
        def text(self) -> str:
            marks = {hole: "o" if self.pegs >> hole & 1 else "." for hole in holes}
            return "/".join("".join(marks[h] for h in holes if h // SIDE == row) for row in rows)

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Peg":
            marks = plain_marks(text)
            if len(marks) != len(holes) or set(marks) - set("O.") or "O" not in marks:
                raise ValueError(f"it needs {len(holes)} holes, each o or ., and a peg")
            return cls(
                board_of(hole for hole, mark in zip(holes, marks, strict=True) if mark == "O")
            )

        @hooks.view
        def board(self) -> View:
            def left(row: int) -> float:
                return (len(rows) - 1 - row) / 2 if triangle else 0

            cells = tuple(
                Cell(grid_name(r, c), left(r) + c, r, PEG if self.pegs >> h & 1 else None, "circle")
                for (r, c), h in zip(places, holes, strict=True)
            )
            jumps = self.moves()
            paths = {move: tuple(map(holes.index, move)) for move in jumps}
            labels = [Label(str(row + 1), left(row) - 1, row) for row in rows]
            labels += [Label(grid_name(0, column)[0], column, len(rows)) for column in rows]
            count = self.pegs.bit_count()
            caption = f"{count} peg{'s' * (count > 1)} left."
            return View(cells, paths, (), ("Player",), tuple(labels), (), caption, "wood")

    return Peg()

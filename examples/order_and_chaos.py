"""Order and Chaos, with an IntEnum for the marks and a move as (square, mark)."""

from enum import IntEnum
from typing import NamedTuple

from outplay import grid, hooks

WIDTH = 6


class Mark(IntEnum):
    BLANK = 0
    CROSS = 1
    RING = 2


def all_lines():
    lines = []
    for y in range(WIDTH):
        for x in range(WIDTH):
            for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
                if 0 <= x + 4 * dx < WIDTH and y + 4 * dy < WIDTH:
                    lines.append([(y + i * dy) * WIDTH + x + i * dx for i in range(5)])
    return lines


LINES = all_lines()


class OrderAndChaos(NamedTuple):
    """Both players place X or O. Order wins with five alike in a row, Chaos by a full board."""

    squares: tuple[Mark, ...] = (Mark.BLANK,) * (WIDTH * WIDTH)

    @property
    def blanks(self) -> int:
        return self.squares.count(Mark.BLANK)

    @property
    def has_five(self) -> bool:
        return any(
            all(self.squares[i] == mark for i in line)
            for line in LINES
            for mark in (Mark.CROSS, Mark.RING)
        )

    def turn(self) -> int:
        return (len(self.squares) - self.blanks) % 2

    def moves(self) -> list[tuple[int, Mark]]:
        return [
            (i, mark)
            for i in range(len(self.squares))
            if self.squares[i] is Mark.BLANK
            for mark in (Mark.CROSS, Mark.RING)
        ]

    def play(self, move: tuple[int, Mark]) -> "OrderAndChaos":
        i, mark = move
        return self._replace(squares=(*self.squares[:i], Mark(mark), *self.squares[i + 1 :]))

    def result(self) -> int | None:
        if self.has_five:
            return 1
        if Mark.BLANK not in self.squares:
            return -1
        return None

    @hooks.move_text
    def name(self, move):
        y, x = divmod(move[0], WIDTH)
        return f"{'abcdef'[x]}{y + 1}{'.XO'[move[1]]}"

    @hooks.view
    def picture(self):
        paths = {move: (move[0],) for move in self.moves()}
        return grid(self.squares, WIDTH, paths=paths, players=("Order", "Chaos"))

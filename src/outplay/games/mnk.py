"""The m,n,k game: tic-tac-toe on any board, with any length of line.

A move is a cell's number, row by row from 0. Each side's marks are the bits of one int, with an
unused bit after each row so that no line runs on into the next. With four columns:

         a  b  c  d
    1    0  1  2  3  (4)
    2    5  6  7  8  (9)
    3   10 11 12 13

A *window* is k cells in a line, and has the bit of its first cell.
"""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from outplay import hooks
from outplay.game import Position, Unsigned
from outplay.games._boards import bits_of, board_of, in_rows, marks_of, read_alternating, require
from outplay.view import View, grid


def game(columns: int = 4, rows: int = 4, k: int = 3) -> Position:
    """Tic-tac-toe on any board: k or more in a row win.

    X starts, and the players take turns to mark an empty square. The first with k marks next to
    each other wins, in a row, a column or a diagonal. A full board with no such line is a draw.
    """
    require("columns", columns, 1, 19)
    require("rows", rows, 1, 19)
    require("k", k, 1, max(columns, rows))
    stride = columns + 1
    steps = (1, stride - 1, stride, stride + 1)
    cells = tuple(move + move // columns for move in range(columns * rows))
    full = board_of(cells)
    width = Unsigned(rows * stride)
    middle = 1 << rows // 2 * stride + columns // 2
    lines_through = tuple(
        sum(
            all(bit >= 0 and full >> bit & 1 for bit in range(first, first + k * step, step))
            for step in steps
            for first in range(cell, cell - k * step, -step)
        )
        for cell in cells
    )

    def windows(marks: int, empty: int, step: int) -> tuple[int, int, int, int]:
        """The windows that hold only these marks, and lack none, one, two and three of them."""
        whole, lack_one, lack_two, lack_three = full, 0, 0, 0
        for _ in range(k):
            lack_three = lack_three & marks | lack_two & empty
            lack_two = lack_two & marks | lack_one & empty
            lack_one = lack_one & marks | whole & empty
            whole &= marks
            marks, empty = marks >> step, empty >> step
        return whole, lack_one, lack_two, lack_three

    def covered(marks: int, empty: int, lacking: int) -> int:
        """The cells of the windows that lack that many marks."""
        found = 0
        for step in steps:
            window = windows(marks, empty, step)[lacking]
            for _ in range(k):
                found |= window
                window = window << step & full
        return found

    def winning_cells(marks: int, empty: int) -> int:
        return covered(marks, empty, 1) & empty

    def worth(marks: int, empty: int) -> int:
        total = 0
        for step in steps:
            _, lack_one, lack_two, lack_three = windows(marks, empty, step)
            total += 16 * lack_one.bit_count() + 4 * lack_two.bit_count() + lack_three.bit_count()
        return total

    def around(marks: int) -> int:
        wide = (marks | marks << 1 | marks >> 1) & full
        return (wide | wide << stride | wide >> stride) & full

    def moves_at(bits: int) -> Iterator[int]:
        for bit in bits_of(bits):
            yield bit - bit // stride

    class Mnk(NamedTuple):
        """k or more in a row."""

        mine: Annotated[int, width] = 0
        """The marks of the side to move."""
        theirs: Annotated[int, width] = 0
        my_wins: Annotated[int, width] = winning_cells(0, full)
        """The empty cells that would complete a line of mine."""
        their_wins: Annotated[int, width] = winning_cells(0, full)
        lost: bool = False

        def turn(self) -> int:
            return (self.mine | self.theirs).bit_count() & 1

        def empty(self) -> int:
            return full & ~(self.mine | self.theirs)

        def moves(self) -> Iterator[int]:
            yield from moves_at(self.empty())

        def play(self, move: int) -> "Mnk":
            mark = 1 << cells[move]
            mine = self.mine | mark
            wins = winning_cells(mine, self.empty() & ~mark)
            return Mnk(self.theirs, mine, self.their_wins & ~mark, wins, self.my_wins & mark != 0)

        def result(self) -> int | None:
            if self.lost:
                return 1 if self.turn() else -1
            return None if self.empty() else 0

        @hooks.key
        def both(self) -> int:
            return self.mine << rows * stride | self.theirs

        @hooks.plies_left
        def empty_cells(self) -> int:
            return self.empty().bit_count()

        @hooks.wins_now
        def can_complete(self) -> bool:
            return self.my_wins != 0

        @hooks.candidates
        def blocks(self) -> Iterator[int]:
            must = self.their_wins
            if not must & (must - 1):
                yield from moves_at(must or self.empty())

        @hooks.promising
        def near_the_action(self) -> Iterator[int]:
            near = around(around(self.mine | self.theirs or middle)) & self.empty()
            yield from moves_at(self.my_wins or self.their_wins or near)

        @hooks.priority
        def busy_cells_first(self, move: int) -> int:
            return lines_through[move]

        @hooks.policy
        def open_lines(self, player: int) -> int:
            lead = worth(self.mine, self.empty()) - worth(self.theirs, self.empty())
            return lead if player == self.turn() else -lead

        def marks(self) -> str:
            first, second = (self.theirs, self.mine) if self.turn() else (self.mine, self.theirs)
            return marks_of(first, second, cells)

        @hooks.position_text
        def text(self) -> str:
            return in_rows(self.marks(), columns)

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Mnk":
            mine, theirs = read_alternating(text, cells)
            if covered(mine, 0, 0):
                raise ValueError("a mark was made after the game had ended")
            empty = full & ~(mine | theirs)
            wins = winning_cells(mine, empty), winning_cells(theirs, empty)
            return cls(mine, theirs, *wins, covered(theirs, 0, 0) != 0)

        @hooks.view
        def board(self) -> View:
            return grid(self.marks(), columns, winning=moves_at(covered(self.theirs, 0, 0)))

    return Mnk()

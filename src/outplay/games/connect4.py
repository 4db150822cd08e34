"""Connect Four, on boards up to 10×7.

A set of cells is one int. Each column has a spare bit on top, so that no line wraps into the next
column, and so that adding the bottom row to the discs carries up to each column's first free cell:

     6 13 20 27 34 41 48     spare
     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42
"""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from outplay import hooks
from outplay.game import Unsigned
from outplay.view import DISCS, Cell, Label, View


def game(columns: int = 7, rows: int = 6) -> type:
    """Drop discs into columns; four in a line wins."""
    if not (1 <= columns <= 16 and 1 <= rows <= 15 and columns * (rows + 1) <= 128):
        raise ValueError(
            f"{columns}×{rows} does not fit its integers. A board has 1 to 16 columns and 1 to 15 "
            "rows, and columns × (rows + 1) is at most 128"
        )
    height, size = rows + 1, columns * rows
    bottom = sum(1 << height * column for column in range(columns))
    board = bottom * (2**rows - 1)
    whole = bottom * (2**height - 1)
    column_cells = tuple((2**rows - 1) << height * column for column in range(columns))
    middle_first = tuple(sorted(range(columns), key=lambda column: abs(2 * column - columns + 1)))
    # The rows that the second to move takes by always answering in the same column.
    claimed = bottom * sum(1 << row for row in range(rows - 1, -1, -2))
    slants = (height, height - 1, height + 1)

    def threats(discs: int) -> int:
        """The cells that would complete a line of these discs."""
        found = discs << 1 & discs << 2 & discs << 3
        for step in slants:
            before, after = discs << step & whole, discs >> step
            found |= before & before << step & (before << 2 * step | after)
            found |= after & after >> step & (after >> 2 * step | before)
        return found & board

    def lines(discs: int, step: int) -> int:
        """The lowest cell of each line of four in one direction."""
        pairs = discs & discs >> step
        return pairs & pairs >> 2 * step

    def has_line(discs: int) -> bool:
        return (
            lines(discs, 1) | lines(discs, height) | lines(discs, rows) | lines(discs, height + 1)
        ) != 0

    def mirrored(cells: int) -> int:
        image = 0
        for column in range(columns):
            image |= (cells >> height * column & 2**height - 1) << height * (columns - 1 - column)
        return image

    class Connect4(NamedTuple):
        """`mine` are the discs of the side to move, and `theirs` the opponent's."""

        mine: Annotated[int, Unsigned(columns * height)] = 0
        theirs: Annotated[int, Unsigned(columns * height)] = 0

        def turn(self) -> int:
            return (self.mine | self.theirs).bit_count() & 1

        def open_cells(self) -> int:
            return (self.mine | self.theirs) + bottom & board

        def moves(self) -> Iterator[int]:
            cells = self.open_cells()
            for column in range(columns):
                if cells & column_cells[column]:
                    yield column

        def play(self, move: int) -> "Connect4":
            return Connect4(self.theirs, self.mine | self.open_cells() & column_cells[move])

        def result(self) -> int | None:
            if has_line(self.theirs):
                return 1 if self.turn() == 1 else -1
            return 0 if self.mine | self.theirs == board else None

        @hooks.plies_left
        def empty_cells(self) -> int:
            return size - (self.mine | self.theirs).bit_count()

        @hooks.wins_now
        def can_win(self) -> bool:
            return threats(self.mine) & self.open_cells() != 0

        @hooks.candidates
        def safe_moves(self) -> Iterator[int]:
            cells, dangers = self.open_cells(), threats(self.theirs) & ~self.mine
            cells = (cells & dangers or cells) & ~(dangers >> 1)
            for column in middle_first:
                if cells & column_cells[column]:
                    yield column

        @hooks.key
        def either_way_round(self) -> int:
            key = (self.mine | (self.mine | self.theirs) + bottom) & whole
            return min(key, mirrored(key))

        @hooks.policy
        def threat_count(self, player: int) -> int:
            empty = board & ~(self.mine | self.theirs)
            lead = (threats(self.mine) & empty).bit_count() - (
                threats(self.theirs) & empty
            ).bit_count()
            return lead if player == self.turn() else -lead

        @hooks.move_text
        def column_name(self, move: int) -> str:
            return str(move + 1)

        def marks(self) -> list[str]:
            """The rows from the top, with X for the first player and O for the second."""
            first, second = self[:: -1 if self.turn() else 1]
            bits = [[height * column + row for column in range(columns)] for row in range(rows)]
            return [
                "".join(
                    "X" if first >> bit & 1 else "O" if second >> bit & 1 else "." for bit in row
                )
                for row in reversed(bits)
            ]

        @hooks.position_text
        def text(self) -> str:
            return "/".join(self.marks())

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> Any:
            marks = "".join(text.upper().replace("/", "").replace("-", ".").split())
            if len(marks) != size or set(marks) - set("XO."):
                raise ValueError(
                    f"it needs {rows} rows of {columns} of X, O and ., the top row first"
                )
            first, second = (
                sum(
                    1 << height * (n % columns) + rows - 1 - n // columns
                    for n in range(size)
                    if marks[n] == mark
                )
                for mark in "XO"
            )
            lead = first.bit_count() - second.bit_count()
            position = cls(second, first) if lead else cls(first, second)
            if lead not in (0, 1):
                raise ValueError("X has as many discs as O, or one more")
            if (first | second) + bottom & (first | second):
                raise ValueError("a disc hangs in the air")
            if has_line(position.mine):
                raise ValueError("a disc was dropped after the game had ended")
            return position

        @hooks.view
        def frame(self) -> View:
            won = 0
            for step in (1, *slants):
                for n in range(4):
                    won |= lines(self.theirs, step) << n * step
            marks, pieces = "".join(self.marks()), dict(zip("XO", DISCS, strict=True))
            # Where a disc would land in each column, as an index of the cells.
            landing = [c + columns * (marks[c::columns].count(".") - 1) for c in range(columns)]
            cells, winning = [], []
            for n, mark in enumerate(marks):
                y, x = divmod(n, columns)
                name, target = (
                    f"{chr(ord('a') + x)}{rows - y}",
                    landing[x] if landing[x] >= 0 else None,
                )
                cells.append(Cell(name, x, y, pieces.get(mark), "circle", target=target))
                if won >> height * x + rows - 1 - y & 1:
                    winning.append(n)
            return View(
                tuple(cells),
                paths={column: (landing[column],) for column in range(columns)},
                winning=tuple(winning),
                players=("Red", "Yellow"),
                labels=tuple(Label(str(column + 1), column, -1) for column in range(columns)),
                theme="frame",
            )

    return Connect4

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

WEIGHTS = (
    *(0.00998, 0.0527, 0.0262, 0.101, 0.403, 0.0207),
    *(0.0247, 0.0448, -0.0271, 0.0554, 0.248, 0.0589),
    -0.106,
)
"""From `outplay learn connect4 --weights --policy outplay.games.connect4:terms --games 40000`."""


def terms(position: Any, player: int) -> tuple[int, ...]:
    """What the weights are for."""
    return position.leads(player)  # type: ignore[no-any-return]


def game(columns: int = 7, rows: int = 6) -> type:
    """Drop discs into columns; four in a line wins.

    Red starts. On your turn, pick a column that is not full: your disc falls to its lowest free
    place.

    Four of your discs next to each other win, across, upright or on a diagonal. A full board with
    no such line is a draw.
    """
    if not (1 <= columns <= 16 and 1 <= rows <= 15 and columns * (rows + 1) <= 128):
        raise ValueError(
            f"{columns}×{rows} is no board for this game. It has 1 to 16 columns and 1 to 15 "
            "rows, and columns × (rows + 1) is at most 128."
        )
    height, size = rows + 1, columns * rows
    bottom = sum(1 << height * column for column in range(columns))
    board = bottom * ((1 << rows) - 1)
    whole = bottom * ((1 << height) - 1)
    column_cells = tuple((1 << rows) - 1 << height * column for column in range(columns))
    # By the bit length of a cell.
    column_of = (0, *(column for column in range(columns) for _ in range(height)))
    centre = tuple(-abs(4 * column - 2 * columns + 1) for column in range(columns))
    # The top row and every other one down: what a player gets by answering in the same column.
    claimed = bottom * sum(1 << row for row in range(rows - 1, -1, -2))
    slants = (height, height - 1, height + 1)
    cells_type = Unsigned(columns * height)

    def threats(discs: int) -> int:
        """The cells, taken or not, that make a line with three of these discs."""
        found = discs << 1 & discs << 2 & discs << 3
        for step in slants:
            pairs = discs & discs >> step
            found |= pairs >> step & (discs >> 3 * step | discs << step)
            found |= pairs << 2 * step & (discs << 3 * step | discs >> step)
        return found & board

    def lines(discs: int, step: int) -> int:
        """The first cell of each line of four in one direction."""
        pairs = discs & discs >> step
        return pairs & pairs >> 2 * step

    def has_line(discs: int) -> bool:
        return (
            lines(discs, 1) | lines(discs, height) | lines(discs, rows) | lines(discs, height + 1)
            != 0
        )

    def above(cells: int) -> int:
        """In each column, the cells over the lowest of these."""
        cells |= whole ^ board
        return board & ~(cells ^ cells - bottom)

    def mirrored(cells: int) -> int:
        image = 0
        for column in range(columns):
            image |= (cells >> height * column & 2**height - 1) << height * (columns - 1 - column)
        return image

    class Connect4(NamedTuple):
        """`mine` are the discs of the side to move, and `theirs` the opponent's."""

        mine: Annotated[int, cells_type] = 0
        theirs: Annotated[int, cells_type] = 0
        my_threats: Annotated[int, cells_type] = 0
        their_threats: Annotated[int, cells_type] = 0

        def turn(self) -> int:
            return (self.mine | self.theirs).bit_count() & 1

        def open_cells(self) -> int:
            return (self.mine | self.theirs) + bottom & board

        def moves(self) -> Iterator[int]:
            cells = self.open_cells()
            for column in range(columns):
                if cells & column_cells[column]:
                    yield column

        def drop(self, cell: int) -> "Connect4":
            mine = self.mine | cell
            return Connect4(
                self.theirs, mine, self.their_threats & ~cell, threats(mine) & ~self.theirs
            )

        def play(self, move: int) -> "Connect4":
            return self.drop(self.open_cells() & column_cells[move])

        def result(self) -> int | None:
            if self.their_threats & self.theirs:
                return 1 if self.turn() == 1 else -1
            return 0 if self.mine | self.theirs == board else None

        @hooks.plies_left
        def empty_cells(self) -> int:
            return size - (self.mine | self.theirs).bit_count()

        @hooks.wins_now
        def can_win(self) -> bool:
            return self.my_threats & self.open_cells() != 0

        def safe_cells(self) -> int:
            """Block a threat if there is one, and never play under one."""
            cells = self.open_cells()
            urgent = cells & self.their_threats
            if urgent & urgent - 1:
                return 0
            return (urgent or cells) & ~(self.their_threats >> 1)

        @hooks.candidates
        def safe_moves(self) -> Iterator[int]:
            cells = self.safe_cells()
            while cells:
                yield column_of[(cells & -cells).bit_length()]
                cells &= cells - 1

        def if_followed(self) -> int:
            """The best that the side to move gets if every disc of theirs is answered on top of it.

            Cells are paired from the top of each column, and the opponent takes the upper of each
            pair. Those left over are open cells; if their number is even they answer each other,
            and the mover is granted them all. If it is odd, a threat of the opponent's in an
            unclaimed row serves as the top of its column, and makes it even.
            """
            taken = self.mine | self.theirs
            answers, reach = claimed, board & ~above(self.their_threats & claimed)
            if (size - taken.bit_count()) & 1:
                odd = self.their_threats & ~claimed
                if not odd:
                    return hooks.win_in(3)
                threat = odd & -odd
                column = column_cells[column_of[threat.bit_length()]]
                answers, reach = claimed ^ column, reach & ~column | column & 2 * threat - 1
            theirs = self.theirs | answers & reach & ~taken & ~self.open_cells()
            mine = reach & ~theirs
            chances, dangers = lines(mine, 1), 0
            for step in slants:
                # A line of mine straight above one of theirs would be finished too late.
                their_lines = lines(theirs, step)
                chances |= lines(mine, step) & ~above(their_lines)
                dangers |= their_lines
            if chances:
                return hooks.win_in(3)
            return hooks.loss_in((reach & ~taken).bit_count()) if dangers else hooks.DRAW

        @hooks.bounds
        def outlook(self) -> tuple[int, int]:
            """Play out any forced moves, then see what answering in the same column proves."""
            position, plies = self, 0
            safe = self.safe_cells()
            while safe and not safe & safe - 1:
                position, plies = position.drop(safe), plies + 1
                safe = position.safe_cells()
            if safe:
                worst, best = hooks.loss_in(plies + 4), position.if_followed()
                best += plies * ((best < 0) - (best > 0))
            else:
                worst = best = hooks.loss_in(plies + 2) if position.open_cells() else hooks.DRAW
            return (-best, -worst) if plies & 1 else (worst, best)

        @hooks.priority
        def threatening_first(self, move: int) -> int:
            """Most of all threats that must be answered, or that close a column to the opponent."""
            after = self.play(move)
            made, cells = after.their_threats & ~above(after.my_threats), after.open_cells()
            return (
                25 * made.bit_count()
                + 80 * (made & cells).bit_count()
                + 70 * (made & cells << 1).bit_count()
                - 50 * ((after.theirs ^ self.mine) << 1 & self.my_threats != 0)
                + centre[move]
            )

        @hooks.key
        def either_way_round(self) -> int:
            taken = self.mine | self.theirs
            key = (self.mine | taken + bottom) & whole
            # Mirror images seldom meet once the board is a third full.
            return min(key, mirrored(key)) if taken.bit_count() < size // 3 else key

        @hooks.policy
        def prospects(self, player: int) -> float:
            """About the log of the odds on the player."""
            return 2 * sum(by * lead for by, lead in zip(WEIGHTS, self.leads(player), strict=True))

        def leads(self, player: int) -> tuple[int, ...]:
            """The assets of the leader, who must move first when the board fills up pair by pair;
            those of the follower; and who the leader is."""
            mine = (self.mine, self.my_threats)
            theirs = (self.theirs, self.their_threats)
            leading = self.empty_cells() & 1 == 0
            leader, follower = (mine, theirs) if leading else (theirs, mine)
            sign = 1 if leading == (player == self.turn()) else -1
            return (
                *self.assets(*leader, follower[1], ~claimed, sign),
                *self.assets(*follower, leader[1], claimed, -sign),
                sign,
            )

        def assets(self, discs: int, own: int, other: int, due: int, sign: int) -> tuple[int, ...]:
            """One side's lines and threats. `due` are the rows that will fall to it."""
            cells = self.open_cells()
            reach = board & ~(self.mine | self.theirs | above(other & ~due))
            possibles = begun = likelies = likely_begun = 0
            for step in slants:
                a, b, c, d = discs, discs >> step, discs >> 2 * step, discs >> 3 * step
                halfway = (a | b) & (c | d) | a & b | c & d
                possible = lines(discs | reach, step)
                likely = lines(discs | reach & (due | cells), step)
                possibles += possible.bit_count()
                begun += (possible & halfway).bit_count()
                likelies += likely.bit_count()
                likely_begun += (likely & halfway).bit_count()
            waiting = own & reach & ~cells & ~above(own & due)
            return (
                *(sign * possibles, sign * begun, sign * likelies, sign * likely_begun),
                sign * (waiting & due != 0),
                sign * (waiting & ~due).bit_count(),
            )

        @hooks.move_text
        def column_name(self, move: int) -> str:
            return str(move + 1)

        def marks(self) -> list[str]:
            """The rows from the top, with X for the first player and O for the second."""
            first, second = (self.theirs, self.mine) if self.turn() else self[:2]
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
                raise ValueError(f"it needs {rows} rows of {columns} of X, O and ., top row first")
            first, second = (
                sum(
                    1 << height * (n % columns) + rows - 1 - n // columns
                    for n in range(size)
                    if marks[n] == mark
                )
                for mark in "XO"
            )
            lead = first.bit_count() - second.bit_count()
            mine, theirs = (second, first) if lead else (first, second)
            if lead not in (0, 1):
                raise ValueError("X has as many discs as O, or one more")
            if (first | second) + bottom & (first | second):
                raise ValueError("a disc hangs in the air")
            if has_line(mine):
                raise ValueError("a disc was dropped after the game had ended")
            return cls(mine, theirs, threats(mine) & ~theirs, threats(theirs) & ~mine)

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

"""Ultimate tic-tac-toe: nine small boards, where each move picks the board for the reply.

Each side's marks are the bits of one int, nine to a small board, and a move is a bit's number:

         a  b  c    d  e  f    g  h  i
    1    0  1  2    9 10 11   18 19 20
    2    3  4  5   12 13 14   21 22 23
    3    6  7  8   15 16 17   24 25 26

    4   27 28 29   36 37 38   45 46 47
    :

A small board that is won fills up with the winner's mark, since the rest of it no longer matters.
"""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from outplay import hooks
from outplay.game import Unsigned
from outplay.games._boards import (
    bits_of,
    board_of,
    in_rows,
    marks_of,
    plain_marks,
    read_boards,
    read_side,
)
from outplay.view import CROSS, RING, Cell, Label, View

NINE = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
TRIPLES = tuple(tuple(bits_of(line)) for line in LINES)
WON = tuple(any(marks & line == line for line in LINES) for marks in range(512))
COMPLETING = tuple(board_of(n for n in range(9) if WON[marks | 1 << n]) for marks in range(512))
TOUCHED = tuple(board_of(n for n in range(8) if marks & LINES[n]) for marks in range(512))
BY_ROWS = tuple(
    27 * (y // 3) + 9 * (x // 3) + 3 * (y % 3) + x % 3 for y in range(9) for x in range(9)
)
"""The bits in reading order."""
UNDECIDED = 64
"""The strength of a draw on a small board: that of a line with three marks."""


def small(marks: int, board: int) -> int:
    return marks >> 9 * board & NINE


def strength(own: int, other: int, to_move: bool) -> int:
    """A side's hold on an unfinished small board. Each mark in an open line makes it four times
    as good, and a line that can be finished now counts double."""
    open_lines = 255 & ~TOUCHED[other]
    threats = (COMPLETING[own] & ~other).bit_count()
    hold = open_lines.bit_count() + 3 * (open_lines & TOUCHED[own]).bit_count() + 12 * threats
    return 2 * hold if threats and to_move else hold


class Ultimate(NamedTuple):
    """Win three small boards in a row."""

    mine: Annotated[int, Unsigned(81)] = 0
    """The marks of the side to move."""
    theirs: Annotated[int, Unsigned(81)] = 0
    my_boards: Annotated[int, Unsigned(9)] = 0
    their_boards: Annotated[int, Unsigned(9)] = 0
    unfinished: Annotated[int, Unsigned(9)] = NINE
    allowed: Annotated[int, Unsigned(9)] = NINE
    """The boards in which the next mark may go."""
    player: int = 0

    def turn(self) -> int:
        return self.player

    def empty(self, board: int) -> int:
        return NINE ^ small(self.mine | self.theirs, board)

    def moves(self) -> Iterator[int]:
        for board in bits_of(self.allowed):
            for cell in bits_of(self.empty(board)):
                yield 9 * board + cell

    def play(self, move: int) -> "Ultimate":
        board, cell = move // 9 % 9, move % 9
        mine, theirs = self.mine | 1 << 9 * board + cell, self.theirs
        boards, unfinished = self.my_boards, self.unfinished
        if WON[small(mine, board)]:
            mine, theirs = mine | NINE << 9 * board, theirs & ~(NINE << 9 * board)
            boards |= 1 << board
        if small(mine | theirs, board) == NINE:
            unfinished &= ~(1 << board)
        allowed = unfinished & 1 << cell or unfinished
        return Ultimate(
            theirs, mine, self.their_boards, boards, unfinished, allowed, self.player ^ 1
        )

    def result(self) -> int | None:
        if WON[self.their_boards]:
            return 1 if self.player else -1
        return None if self.unfinished else 0

    @hooks.key
    def marks_and_board(self) -> int:
        return (self.mine << 81 | self.theirs) << 9 | self.allowed

    @hooks.plies_left
    def empty_cells(self) -> int:
        return 81 - (self.mine | self.theirs).bit_count()

    @hooks.wins_now
    def can_complete(self) -> bool:
        for board in bits_of(COMPLETING[self.my_boards] & self.allowed):
            if COMPLETING[small(self.mine, board)] & self.empty(board):
                return True
        return False

    def odds(self, board: int) -> tuple[float, float]:
        """My chance of winning a small board, and theirs."""
        own, other = small(self.mine, board), small(self.theirs, board)
        if not self.unfinished >> board & 1:
            return float(own == NINE), float(other == NINE)
        mine = strength(own, other, self.allowed >> board & 1 == 1)
        theirs = strength(other, own, False)
        share = 1 / (mine + theirs + UNDECIDED)
        return mine * share, theirs * share

    @hooks.policy
    def chances(self, player: int) -> float:
        """Each line of boards is worth the product of a side's chances in them."""
        odds = tuple(self.odds(board) for board in range(9))
        lead = 0.0
        for a, b, c in TRIPLES:
            lead += odds[a][0] * odds[b][0] * odds[c][0] - odds[a][1] * odds[b][1] * odds[c][1]
        return 50 * (lead if player == self.player else -lead)

    @hooks.features
    def threats(self) -> tuple[int, int]:
        """The cells that would win a small board, for me and for them."""
        mine = theirs = 0
        for board in range(9):
            empty = self.empty(board)
            mine |= (COMPLETING[small(self.mine, board)] & empty) << 9 * board
            theirs |= (COMPLETING[small(self.theirs, board)] & empty) << 9 * board
        return mine, theirs

    def marks(self) -> str:
        first, second = (self.theirs, self.mine) if self.player else (self.mine, self.theirs)
        return marks_of(first, second, range(81))

    @hooks.position_text
    def text(self) -> str:
        marks = self.marks()
        board = self.allowed.bit_length() if self.allowed.bit_count() == 1 else 0
        return f"{in_rows(''.join(marks[bit] for bit in BY_ROWS), 9)} {board} {'XO'[self.player]}"

    @classmethod
    @hooks.from_text
    def parse(cls, text: str) -> "Ultimate":
        marks = plain_marks(text)
        player, sent = read_side(marks[-1:]), marks[-2:-1]
        if sent not in tuple("0123456789"):
            raise ValueError("the cells are followed by the board to play in: 1 to 9, or 0 for any")
        sides = read_boards(marks[:-2], BY_ROWS)
        mine, theirs = sides[player], sides[1 - player]
        won = [board_of(n for n in range(9) if WON[small(side, n)]) for side in (mine, theirs)]
        if won[0] & won[1] or WON[won[0]]:
            raise ValueError("a mark was made after a small board or the game had been won")
        filled = [sum(NINE << 9 * n for n in bits_of(boards)) for boards in won]
        mine, theirs = mine & ~filled[1] | filled[0], theirs & ~filled[0] | filled[1]
        unfinished = board_of(n for n in range(9) if small(mine | theirs, n) != NINE)
        allowed = unfinished & 1 << int(sent) >> 1 or unfinished
        return cls(mine, theirs, won[0], won[1], unfinished, allowed, player)

    @hooks.view
    def board(self) -> View:
        marks, pieces = self.marks(), {"X": CROSS, "O": RING}
        places = [n + n // 3 / 2 for n in range(9)]
        playing = self.allowed if self.result() is None else NINE
        cells = []
        for bit, mark in enumerate(marks):
            y, x = divmod(BY_ROWS.index(bit), 9)
            name, shaded = f"{'abcdefghi'[x]}{y + 1}", not playing >> bit // 9 & 1
            cells.append(Cell(name, places[x], places[y], pieces.get(mark), shaded=shaded))
        labels = [Label("abcdefghi"[n], place, -1) for n, place in enumerate(places)]
        labels += [Label(str(n + 1), -1, place) for n, place in enumerate(places)]
        lines = [line for line in LINES if self.their_boards & line == line]
        winning = tuple(bit for bit in range(81) if any(line >> bit // 9 & 1 for line in lines))
        won = (self.my_boards, self.their_boards)[:: -1 if self.player else 1]
        regions = {
            tuple(range(9 * board, 9 * board + 9)): piece
            for boards, piece in zip(won, (CROSS, RING), strict=True)
            for board in bits_of(boards)
        }
        return View(tuple(cells), None, winning, ("X", "O"), tuple(labels), regions=regions)


def game() -> Ultimate:
    """Nine tic-tac-toe boards in one. Your move picks the board for the reply.

    Mark a cell of a small board. Its place there sends the other player to the small board in the
    same place of the large one. If that board is won or full, any unfinished one will do.

    Three marks in a row win a small board, and three small boards in a row win the game. A drawn
    small board counts for nobody.
    """
    return Ultimate()

"""Reversi, by the rules of Othello.

Each side's discs are the bits of one int. A move is a bit's number, or 64 to pass:

         a  b  c  d  e  f  g  h
    1    0  1  2  3  4  5  6  7
    2    8  9 10 11 12 13 14 15
    :
    8   56 57 58 59 60 61 62 63
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from outplay import hooks
from outplay.game import U64
from outplay.games._boards import (
    bits_of,
    board_of,
    marks_of,
    plain_marks,
    read_boards,
    read_side,
    weighed,
)
from outplay.view import DISCS, View, grid

PASS = 64
FULL = 2**64 - 1
INNER = 0x7E7E7E7E7E7E7E7E
"""Columns b to g. A run of discs that stays within them cannot wrap around the board."""
CORNERS, EDGES = 0x8100000000000081, 0xFF818181818181FF
X_SQUARES = 0x0042000000004200
ROOTS = tuple(math.sqrt(n) for n in range(65))
NOT_A, NOT_H = 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F


def ray(square: int, across: int, down: int) -> int:
    """The squares from this one to the edge, itself left out."""
    steps = ((square % 8 + across * n, square // 8 + down * n) for n in range(1, 8))
    return board_of(8 * row + column for column, row in steps if 0 <= column < 8 and 0 <= row < 8)


DIRECTIONS = ((1, 0), (-1, 1), (0, 1), (1, 1))
RISING = tuple(tuple(ray(square, x, y) for x, y in DIRECTIONS) for square in range(64))
FALLING = tuple(tuple(ray(square, -x, -y) for x, y in DIRECTIONS) for square in range(64))


def flips(mine: int, theirs: int, square: int) -> int:
    """The discs that a move turns. Along each ray, the first square not theirs must be mine."""
    turned = 0
    for line in RISING[square]:
        stops = line & ~theirs
        before = (stops - 1) & ~stops & line
        turned |= before if stops & -stops & mine else 0
    for line in FALLING[square]:
        past_stop = 1 << (line & ~theirs).bit_length()
        turned |= line & -past_stop if past_stop >> 1 & mine else 0
    return turned


def open_squares(mine: int, theirs: int) -> int:
    """The squares where a disc of mine would turn some of theirs."""
    found = 0
    for step in (1, 7, 8, 9):
        between = theirs if step == 8 else theirs & INNER
        # A run is at most six long: grow it by one, one, two and two.
        pairs = between & between << step
        run = between & mine << step
        run |= between & run << step
        run |= pairs & run << 2 * step
        run |= pairs & run << 2 * step
        found |= run << step & FULL
        pairs >>= step
        run = between & mine >> step
        run |= between & run >> step
        run |= pairs & run >> 2 * step
        run |= pairs & run >> 2 * step
        found |= run >> step
    return found & ~(mine | theirs)


def beside(squares: int) -> int:
    """The squares and their neighbours."""
    wide = squares | squares << 1 & NOT_A | squares >> 1 & NOT_H
    return (wide | wide << 8 | wide >> 8) & FULL


def anchored(discs: int) -> int:
    """Discs that can never be turned: the corners, and up to four more from each along an edge."""
    held = discs & CORNERS
    for _ in range(4):
        held |= discs & EDGES & (held << 1 & NOT_A | held >> 1 & NOT_H | held << 8 | held >> 8)
    return held


def exposed(discs: int, empty: int) -> int:
    """The discs diagonally next to an empty corner. They tend to give it away."""
    corners = empty & CORNERS
    return discs & X_SQUARES & (corners << 9 | corners << 7 | corners >> 7 | corners >> 9)


def assets(discs: int, legal: int, empty: int) -> tuple[float, ...]:
    """A side's mobility, corners, corners in reach, and discs: safe, risky, frontier and all."""
    return (
        ROOTS[legal.bit_count()],
        (discs & CORNERS).bit_count(),
        (legal & CORNERS).bit_count(),
        anchored(discs).bit_count(),
        exposed(discs, empty).bit_count(),
        (discs & beside(empty)).bit_count(),
        discs.bit_count(),
    )


def terms(position: "Reversi", player: int) -> tuple[float, ...]:
    """The lead in each asset, as far as the board is empty and as far as it is full; and parity."""
    mine, theirs, sign = position.mine, position.theirs, 1 if player == position.player else -1
    empty = FULL & ~(mine | theirs)
    my, their = (
        assets(mine, position.legal, empty),
        assets(theirs, open_squares(theirs, mine), empty),
    )
    left = empty.bit_count()
    early, late = sign * left / 60, sign * (60 - left) / 60
    a, b, c, d, e, f, g = (one - other for one, other in zip(my, their, strict=True))
    return (
        *(early * a, early * b, early * c, early * d, early * e, early * f, early * g),
        *(late * a, late * b, late * c, late * d, late * e, late * f, late * g),
        late if left & 1 else -late,
    )


WEIGHTS = (
    *(0.103, 0.397, 0.0927, 0.101, -0.354, 0.00474, -0.023),
    *(0.118, -0.0144, 0.193, 0.0226, 0.0978, -0.0407, 0.0229),
    0.0351,
)
"""From `outplay learn reversi --weights --policy outplay.games.reversi:terms --games 40000`."""


class Reversi(NamedTuple):
    """Trap a line of the other side's discs to turn them. Most discs wins."""

    mine: U64 = 1 << 28 | 1 << 35
    """The discs of the side to move."""
    theirs: U64 = 1 << 27 | 1 << 36
    legal: U64 = open_squares(mine, theirs)
    player: int = 0

    def turn(self) -> int:
        return self.player

    def moves(self) -> Iterator[int]:
        if not self.legal:
            yield PASS
        yield from bits_of(self.legal)

    def play(self, move: int) -> "Reversi":
        mine, theirs = self.mine, self.theirs
        if move != PASS:
            square = move & 63
            turned = flips(mine, theirs, square)
            mine, theirs = mine | turned | 1 << square, theirs ^ turned
        return Reversi(theirs, mine, open_squares(theirs, mine), self.player ^ 1)

    def result(self) -> int | None:
        if self.legal or open_squares(self.theirs, self.mine):
            return None
        mine, theirs = self.mine.bit_count(), self.theirs.bit_count()
        # Empty squares count for the winner.
        margin = 64 - 2 * theirs if mine > theirs else 2 * mine - 64 if mine < theirs else 0
        return -margin if self.player else margin

    @hooks.key
    def discs(self) -> int:
        return self.mine << 64 | self.theirs

    @hooks.plies_left
    def longest(self) -> int:
        """A pass can come before every disc."""
        return 2 * (64 - (self.mine | self.theirs).bit_count()) - (self.legal != 0)

    @hooks.bounds
    def outlook(self) -> tuple[int, int]:
        """With one square left, it is enough to count the discs that it turns."""
        empty = FULL & ~(self.mine | self.theirs)
        if empty & empty - 1:
            return hooks.loss_in(1, 64), hooks.win_in(1, 64)
        square, lead = (empty - 1).bit_count() & 63, 2 * self.mine.bit_count() - 63
        if self.legal:
            margin, plies = lead + 1 + 2 * flips(self.mine, self.theirs, square).bit_count(), 1
        else:
            margin, plies = lead - 1 - 2 * flips(self.theirs, self.mine, square).bit_count(), 2
        if margin == 0:
            return hooks.DRAW, hooks.DRAW
        score = hooks.win_in(plies, margin) if margin > 0 else hooks.loss_in(plies, -margin)
        return score, score

    @hooks.priority
    def fastest_first(self, move: int) -> int:
        """A move that leaves few replies is often best, and is the cheapest to search."""
        after = self.play(move)
        empty = FULL & ~(after.mine | after.theirs)
        replies = after.legal.bit_count() + (after.legal & CORNERS).bit_count()
        replies += exposed(after.theirs, empty).bit_count()
        later_replies = (beside(after.theirs) & empty).bit_count()
        return 2 * (after.theirs & CORNERS).bit_count() - 4 * replies - later_replies

    @hooks.policy
    def mobility_and_corners(self, player: int) -> float:
        """In about the discs of the final margin."""
        return 45 * weighed(WEIGHTS, terms(self, player))

    @hooks.move_text
    def name(self, move: int) -> str:
        return "pass" if move == PASS else f"{'abcdefgh'[move % 8]}{move // 8 + 1}"

    def marks(self) -> str:
        black, white = (self.theirs, self.mine) if self.player else (self.mine, self.theirs)
        return marks_of(black, white, range(64))

    @hooks.position_text
    def text(self) -> str:
        return f"{self.marks().replace('.', '-')} {'XO'[self.player]}"

    @classmethod
    @hooks.from_text
    def parse(cls, text: str) -> "Reversi":
        """A line of an .obf file: the scores after its semicolon are left aside."""
        marks = plain_marks(text.partition(";")[0]).replace("*", "X")
        player = read_side(marks[-1:] if len(marks) != 64 else "")
        discs = read_boards(marks[:-1], range(64))
        mine, theirs = discs[player], discs[1 - player]
        return cls(mine, theirs, open_squares(mine, theirs), player)

    @hooks.view
    def board(self) -> View:
        marks = self.marks()
        return grid(
            marks,
            8,
            pieces=dict(zip("XO", DISCS, strict=True)),
            players=("Black", "White"),
            caption=f"Black {marks.count('X')}, White {marks.count('O')}",
            theme="felt",
        )


def game() -> Reversi:
    """Trap a line of the other side's discs to turn them. Most discs wins.

    Black starts. Put a disc so that one or more of the other side's lie in an unbroken line between
    it and another of yours. All such lines turn to your colour, across, upright and on diagonals.

    If you have no such move you pass, and only then. The game ends when neither player can move.
    Empty squares count for the winner.
    """
    return Reversi()

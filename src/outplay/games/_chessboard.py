"""The squares of a chessboard, and those that each kind of piece attacks from each of them.

A set of squares is the bits of one int:

    8   56 57 58 59 60 61 62 63     Black's home rank
    :
    2    8  9 10 11 12 13 14 15
    1    0  1  2  3  4  5  6  7     White's home rank
         a  b  c  d  e  f  g  h
"""

from outplay.games._boards import board_of

SQUARES = range(64)
NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")
ALL = board_of(SQUARES)
RANKS = tuple(0xFF << 8 * rank for rank in range(8))
DARK = board_of(square for square in SQUARES if (square // 8 + square) % 2 == 0)


def _walk(square: int, right: int, up: int) -> list[int]:
    """The squares in one direction, as far as the edge."""
    rank, file = divmod(square, 8)
    places = ((file + right * steps, rank + up * steps) for steps in range(1, 8))
    return [8 * y + x for x, y in places if 0 <= x < 8 and 0 <= y < 8]


def _leaps(*ways: tuple[int, int]) -> tuple[int, ...]:
    return tuple(board_of(n for way in ways for n in _walk(square, *way)[:1]) for square in SQUARES)


def _rays(right: int, up: int) -> tuple[int, ...]:
    return tuple(board_of(_walk(square, right, up)) for square in SQUARES)


_COMPASS = [(right, up) for right in (-1, 0, 1) for up in (-1, 0, 1) if right or up]

KING_ATTACKS = _leaps(*_COMPASS)
KNIGHT_ATTACKS = _leaps((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
PAWN_ATTACKS = _leaps((-1, 1), (1, 1)), _leaps((-1, -1), (1, -1))
"""White's and Black's."""

_NORTH, _SOUTH, _EAST, _WEST = _rays(0, 1), _rays(0, -1), _rays(1, 0), _rays(-1, 0)
_NORTH_EAST, _SOUTH_WEST = _rays(1, 1), _rays(-1, -1)
_NORTH_WEST, _SOUTH_EAST = _rays(-1, 1), _rays(1, -1)


def _slide(rising: int, falling: int, occupied: int) -> int:
    """Two opposite rays, each as far as its first piece. `rising` has the higher squares."""
    above, below = rising & occupied, falling & occupied | 1
    return rising & (above ^ above - 1) | falling & ALL << below.bit_length() - 1


def rook_attacks(square: int, occupied: int) -> int:
    along_file = _slide(_NORTH[square], _SOUTH[square], occupied)
    return along_file | _slide(_EAST[square], _WEST[square], occupied)


def bishop_attacks(square: int, occupied: int) -> int:
    to_the_right = _slide(_NORTH_EAST[square], _SOUTH_WEST[square], occupied)
    return to_the_right | _slide(_NORTH_WEST[square], _SOUTH_EAST[square], occupied)


def _lines_from(square: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    between, towards = [0] * 64, [0] * 64
    for way in _COMPASS:
        ray = _walk(square, *way)
        for steps, other in enumerate(ray):
            between[other], towards[other] = board_of(ray[:steps]), board_of(ray)
    return tuple(between), tuple(towards)


BETWEEN, TOWARDS = zip(*map(_lines_from, SQUARES), strict=True)
"""For two squares in line: those between them, and the ray from the first through the second."""

"""WTHOR, the French federation's archive of Othello: a .wtb file holds a year's games.

Numbers have their low byte first. Every file of the archive has the same header of 16 bytes:

    date (4)   games (4)   names (2)   year (2)   board (1)   puzzles? (1)   unused here (2)

A game is 68 bytes. A move is 10 × row + column, from 1; 0 ends them, and passes are left out:

    tournament (2)   Black (2)   White (2)   Black's discs (1)   best score (1)   moves (60)

The players are numbers into WTHOR.JOU, which has 20 bytes for each name.
"""

import struct

from outplay.errors import IllegalMove, InvalidInput
from outplay.records import endings, othello, squares
from outplay.records.reading import pick, plain_name
from outplay.records.record import Record, noted, record_of
from outplay.records.squares import Placed

PLAYERS = "WTHOR.JOU"

_HEADER = struct.Struct("<4xIH2xBB2x")
_GAME = struct.Struct("<2xHHBx60s")
_NAME = 20


def has_header(data: bytes) -> bool:
    """It begins with the century, which is no text, or else its count of games fits its size."""
    if len(data) < _HEADER.size:
        return False
    games = _HEADER.unpack_from(data)[0]
    dated = data[0] in (19, 20) and data[1] < 100 and data[2] <= 12 and data[3] <= 31
    return dated or (games > 0 and len(data) == _HEADER.size + games * _GAME.size)


def read(data: bytes, number: int | None, players: bytes = b"") -> Record:
    """`players` is the content of WTHOR.JOU."""
    black, white, discs, codes = _GAME.unpack_from(data, pick(_offsets(data), number))
    moves = [_move(count, code) for count, code in enumerate(codes.rstrip(b"\0"), 1)]
    names = [_name(players, black), _name(players, white)]
    record = record_of(squares.replayed(othello.BOARD, moves), names)
    if not all(names):
        where = f"Their names are in {PLAYERS}, which is read if it is beside the file."
        record = noted(record, f"The players are numbers {black} and {white}. {where}")
    if discs > 64:
        return record
    return endings.with_stated(record, f"{discs}-{64 - discs}", 2 * discs - 64, exact=True)


def _offsets(data: bytes) -> range:
    if not has_header(data):
        raise InvalidInput("This is not a WTHOR file: it lacks the header.")
    games, names, board, puzzles = _HEADER.unpack_from(data)
    if puzzles == 1:
        raise InvalidInput("This is a WTHOR file of puzzles. Its games are in the .wtb files.")
    if names and not games:
        kind = "players" if len(data) == _HEADER.size + names * _NAME else "tournaments"
        raise InvalidInput(f"This is WTHOR's list of {kind}. Its games are in the .wtb files.")
    if board not in (0, 8):
        raise InvalidInput(f"This WTHOR file is of {board}×{board}. Reversi is played on 8×8.")
    if len(data) != (size := _HEADER.size + games * _GAME.size):
        raise InvalidInput(
            f"This WTHOR file is damaged: its {games:,} games take {size:,} bytes, "
            f"and it has {len(data):,}."
        )
    return range(_HEADER.size, size, _GAME.size)


def _move(number: int, code: int) -> Placed:
    row, column = divmod(code, 10)
    if not (1 <= row <= 8 and 1 <= column <= 8):
        raise IllegalMove(f"Move {number}: {code} is not the code of a square.")
    square = column - 1, row - 1
    return square, othello.name_of(square), None


def _name(players: bytes, number: int) -> str:
    at = _HEADER.size + number * _NAME
    return plain_name(players[at : at + _NAME].partition(b"\0")[0].decode("latin-1"))

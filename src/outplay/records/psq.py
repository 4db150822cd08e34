"""Gomocup's .psq, as Piskvork writes it.

Piskvorky 15x15, 11:11, 0     the board; each side's level; which of the names below began
8,8,0                         column and row from 1, from the top left; milliseconds taken
9,8,120
first-name                    in tournaments only
second-name
-1                            a code for how the game ended
1,Standard1                   Gomocup's own addition: the winner and the league
"""

import re

from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.records import squares
from outplay.records.reading import pick, plain_name
from outplay.records.record import Record, record_of, resume
from outplay.records.squares import Geometry, Square

_HEADER = re.compile(
    r"piskvorky\s+(\d{1,3})\s*x\s*(\d{1,3})(?:\s*,\s*\d+\s*:\s*\d+\s*,\s*(\d+))?", re.I | re.ASCII
)
_MOVE = re.compile(r"(\d{1,9})\s*,\s*(\d{1,9})(?:\s*,\s*-?\d+)?", re.ASCII)
_CODE = re.compile(r"-?\d+")
_LEAGUE = re.compile(r"-?\d+\s*,\s*([a-z]{3,}).*", re.I)


def holds(record: Record) -> bool:
    board = squares.board_of(record.game)
    return board is not None and board.game == "gomoku" and record.start is None


def write(record: Record) -> str:
    board, match = squares.board_of(record.game), resume(record)
    assert board
    lines = [f"Piskvorky {board.columns}x{board.rows}, 0:0, 0"]
    lines += [f"{at[0] + 1},{at[1] + 1},0" for _, at in squares.placed(match) if at]
    if any(record.names):
        # Piskvork would take a name that begins with a number for a move.
        lines += [re.sub(r"^(?=[-+\d]|$)", "_", plain_name(name)) for name in record.names]
    lines.append("-1")
    if board.exact:
        winner = match.result.winner if match.result else None
        lines.append(f"{0 if winner is None else winner + 1},Standard")
    return "\n".join(lines) + "\n"


def read(text: str, number: int | None) -> Record:
    first, *lines = pick([list(filter(None, map(str.strip, text.split("\n")))) or [""]], number)
    header = _HEADER.fullmatch(first)
    if not header:
        raise InvalidInput(
            f'A .psq file begins "Piskvorky 15x15, 11:11, 0", not "{printable(first)}".'
        )
    moves: list[tuple[Square | None, str, int | None]] = []
    for line in lines:
        if not (found := _MOVE.fullmatch(line)):
            break
        moves.append(((int(found[1]) - 1, int(found[2]) - 1), line, None))
    names, league = _ending(lines[len(moves) :], len(moves) + 1)
    if league in ("renju", "caro"):
        raise InvalidInput(f"This is a game of {league.title()}, whose rules outplay lacks.")
    board = Geometry("gomoku", int(header[1]), int(header[2]), exact=league == "standard")
    return record_of(squares.replayed(board, moves), names[::-1] if header[3] == "1" else names)


def _ending(lines: list[str], number: int) -> tuple[list[str], str]:
    """The names and the league, from what follows the moves."""
    leagues = [found[1].lower() for line in lines if (found := _LEAGUE.fullmatch(line))]
    names = [line for line in lines if not (_CODE.fullmatch(line) or _LEAGUE.fullmatch(line))]
    if any(re.match(r"-?\d+(\s*[,;]|\s+\d)", name) for name in names):
        raise IllegalMove(
            f'Move {number}: "{printable(lines[0])}" is not a column, a row and a time: 8,8,0.'
        )
    shown = [plain_name(re.sub(r"^_(?=[-+\d]|$)", "", name)) for name in names[:2]]
    return shown if len(shown) == 2 else ["", ""], leagues[0] if leagues else ""

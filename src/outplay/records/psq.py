"""Gomocup's .psq, as Piskvork writes it.

Piskvorky 15x15, 11:11, 0     the board; each side's level; which of the names below began
8,8,0                         column and row from 1, from the top left; milliseconds taken
9,8,120
first-name                    in tournaments only
second-name
-1                            a code for how the game ended
1,Standard1                   Gomocup's own addition: the result and the league

The result is 0 for a draw. It is 1 if the engine that made the first move of its own won, and 2 if
the other did. That move comes after the opening that the judge laid out, whose moves take no time.
"""

import re
from dataclasses import replace
from itertools import takewhile

from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.records import endings, squares
from outplay.records.reading import pick, plain_name
from outplay.records.record import BY_THE_RULES, Record, noted, record_of, resume
from outplay.records.squares import Geometry, Placed

_HEADER = re.compile(
    r"piskvorky\s+(?P<columns>\d{1,3})\s*x\s*(?P<rows>\d{1,3})"
    r"(?:\s*,\s*(?P<level>\d+)\s*:\s*\d+\s*,\s*(?P<began>\d+))?",
    re.I | re.ASCII,
)
_MOVE = re.compile(r"(-?\d{1,9})\s*,\s*(-?\d{1,9})(?:\s*,\s*(-?\d+))?", re.ASCII)
_CODE = re.compile(r"-?\d+")
_CLOSING = re.compile(r"(?P<result>-?\d+)\s*,\s*(?P<league>[a-z]{3,}).*", re.I)
_FAULTS = {"15": "timeout", "-2": "forfeit"}
"""Piskvork's codes for a loss by the side to move."""


def holds(record: Record) -> bool:
    board = squares.board_of(record.game)
    return board is not None and board.game == "gomoku" and record.start is None


def write(record: Record) -> str:
    board, match = squares.board_of(record.game), resume(record)
    assert board
    end = match.result
    closes = board.exact or (end is not None and end.reason not in BY_THE_RULES)
    # Moves that took no time would be the judge's opening, from which the result is counted.
    time = 1 if closes else 0
    lines = [f"Piskvorky {board.columns}x{board.rows}, 0:0, 0"]
    lines += [f"{at[0] + 1},{at[1] + 1},{time}" for _, at in squares.placed(match) if at]
    if closes or any(record.names):
        # Piskvork would take a name that begins with a number for a move.
        lines += [re.sub(r"^(?=[-+\d]|$)", "_", plain_name(name)) for name in record.names]
    lines.append("-1")
    if closes:
        result = -1 if end is None else 0 if end.winner is None else end.winner + 1
        lines.append(f"{result},{'Standard' if board.exact else 'Freestyle'}")
    return "\n".join(lines) + "\n"


def read(text: str, number: int | None) -> Record:
    games = re.split(r"\n(?=[ \t]*piskvorky\s+\d+\s*x)", text.strip(), flags=re.IGNORECASE)
    first, *lines = list(filter(None, map(str.strip, pick(games, number).split("\n")))) or [""]
    header = _HEADER.fullmatch(first)
    if not header:
        raise InvalidInput(
            f'A .psq file begins "Piskvorky 15x15, 11:11, 0", not "{printable(first)}".'
        )
    played = list(filter(None, takewhile(bool, map(_MOVE.fullmatch, lines))))
    moves: list[Placed] = [((int(one[1]) - 1, int(one[2]) - 1), one[0], None) for one in played]
    rest = lines[len(moves) :]
    names = _names(rest, len(moves) + 1)[:: -1 if header["began"] == "1" else 1]
    board = Geometry("gomoku", int(header["columns"]), int(header["rows"]))
    to_move_loses = 1 if len(moves) % 2 else -1
    closing = next(filter(None, map(_CLOSING.fullmatch, rest)), None)
    if closing is None:
        record = squares.under_either_rule(board, moves, names)
        fault = _FAULTS.get(rest[-1]) if rest and not record.result else None
        return endings.with_stated(record, rest[-1], to_move_loses, fault) if fault else record

    league, result = closing["league"].lower(), closing["result"]
    if league in ("renju", "caro"):
        raise InvalidInput(f"This is a game of {league.title()}, whose rules outplay lacks.")
    board = replace(board, exact=league == "standard")
    judged = header["level"] != "0"
    opening = len(list(takewhile(lambda one: one[3] in ("0", None), played))) if judged else 0
    lead = 1 if (result == "1") == (opening % 2 == 0) else -1
    if judged and result in ("1", "2") and _ends_illegally(board, moves):
        record = record_of(squares.replayed(board, moves[:-1]), names)
        record = noted(record, f"The last move, {moves[-1][1]}, is illegal and is left out.")
        return endings.with_stated(record, closing[0], lead, "forfeit")
    record = record_of(squares.replayed(board, moves), names)
    if record.result or result not in ("0", "1", "2"):
        return record
    if result == "0":
        return endings.with_stated(record, closing[0], 0) if judged else record
    # An engine's own move may take no time too, so an opening's length is not certain. But after
    # a legal move, the judge ends a game early only when the side to move fails.
    return endings.with_stated(record, closing[0], to_move_loses if opening else lead, "forfeit")


def _ends_illegally(board: Geometry, moves: list[Placed]) -> bool:
    """The judge writes down such a move too."""
    *earlier, last = [square for square, _, _ in moves] or [None]
    return last is not None and (
        last in earlier or not (0 <= last[0] < board.columns and 0 <= last[1] < board.rows)
    )


def _names(lines: list[str], number: int) -> list[str]:
    """From what follows the moves."""
    names = [line for line in lines if not (_CODE.fullmatch(line) or _CLOSING.fullmatch(line))]
    if any(re.match(r"-?\d+(\s*[,;]|\s+\d)", name) for name in names):
        raise IllegalMove(
            f'Move {number}: "{printable(lines[0])}" is not a column, a row and a time: 8,8,0.'
        )
    shown = [plain_name(re.sub(r"^_(?=[-+\d]|$)", "", name)) for name in names[:2]]
    return shown if len(shown) == 2 else ["", ""]

"""Squares as each protocol writes them."""

import re

from outplay.errors import InvalidInput, printable
from outplay.records.squares import Geometry, Square

_GO = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
MAX_GTP_SIZE = len(_GO)


def vertex(board: Geometry, square: Square | None) -> str:
    """A move in GTP. Othello counts rows from the top. Gomoku, like Go, counts up and skips I."""
    if square is None:
        return "pass"
    row = square[1] + 1 if board.game == "reversi" else board.rows - square[1]
    return f"{_GO[square[0]]}{row}"


def read_vertex(board: Geometry, text: str) -> Square | None:
    found = re.fullmatch(f"([{_GO}])([0-9]{{1,2}})", text.upper())
    if found:
        row = int(found[2])
        return _GO.index(found[1]), row - 1 if board.game == "reversi" else board.rows - row
    if text.lower() != "pass":
        raise InvalidInput(f'"{printable(text)}" is not a vertex, such as D3.')
    return None


def point(square: Square) -> str:
    """A move in Gomocup's protocol: column and row from 0."""
    return f"{square[0]},{square[1]}"


def read_point(text: str) -> Square:
    found = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*", text)
    if not found:
        raise InvalidInput(f'"{printable(text)}" is not a pair of numbers, such as 7,7.')
    return int(found[1]), int(found[2])

"""A game's moves and positions as arrays of a fixed size, for learning.

The contract does not list every move that a game can have, so seeded random games find them out.
"""

import itertools
import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from outplay import notation, rules
from outplay.errors import GameError
from outplay.game import MAX_PLIES, Move, Position
from outplay.view import Cell

_SAMPLE = 5000
_VIEWS = 300
_MOST_ACTIONS = 100_000


def sample(start: Position) -> list[Position]:
    """The positions of some random games, the same ones each time."""
    chance, positions = random.Random(0), [start]
    position, plies = start, 0
    while len(positions) < _SAMPLE:
        moves = rules.legal_moves(position)
        if moves and plies < MAX_PLIES:
            position, plies = rules.after(position, chance.choice(moves)), plies + 1
        else:
            position, plies = start, 0
        positions.append(position)
    return list(dict.fromkeys(positions))


def all_moves(positions: Sequence[Position]) -> list[Move]:
    """Every move from 0 up to the largest that was seen, part by part."""
    seen = {move for position in positions for move in rules.legal_moves(position)}
    rows = [move if isinstance(move, tuple) else (move,) for move in seen]
    spans = [range(min(0, *part), max(part) + 1) for part in zip(*rows, strict=False)]
    if math.prod(span.stop - span.start for span in spans) > _MOST_ACTIONS:
        raise GameError(
            f"The game's moves span more than {_MOST_ACTIONS:,} actions. List them in actions=."
        )
    if any(isinstance(move, tuple) for move in seen):
        return list(itertools.product(*spans))
    return list(spans[0]) if spans else []


def observer(positions: Sequence[Position]) -> Callable[[Position, int], list[Any]]:
    """A function from a position and a player to nested lists of numbers, always of one shape."""
    cells = notation.view_of(positions[0]).cells
    if not cells:
        return _fields_observer(positions)
    spread = positions[:: len(positions) // _VIEWS + 1]
    drawn = {cell for position in spread for cell in notation.view_of(position).cells}
    pieces = {cell.piece for cell in drawn if cell.piece}
    owners = [piece.player for piece in pieces]
    plain = None not in owners and len(set(owners)) == len(owners)
    symbols = [] if plain else sorted({piece.symbol for piece in pieces})
    counted = any(_count(cell) for cell in drawn)
    columns = _columns(cells)

    def planes(cell: Cell, player: int) -> list[float]:
        piece = cell.piece
        if piece and piece not in pieces and piece.symbol not in symbols:
            raise GameError(f"The piece {piece.symbol} has no plane. Pass observe= to draw it.")
        owner = piece.player if piece else None
        marks = [piece is not None and piece.symbol == symbol for symbol in symbols]
        return [owner == player, owner == 1 - player, player, *marks, *[_count(cell)] * counted]

    def observe(position: Position, player: int) -> list[Any]:
        flat = [planes(cell, player) for cell in notation.view_of(position).cells]
        return [flat[i : i + columns] for i in range(0, len(flat), columns)] if columns else flat

    return observe


def _count(cell: Cell) -> int:
    return int(cell.text) if re.fullmatch(r"-?[0-9]+", cell.text) else 0


def _columns(cells: Sequence[Cell]) -> int:
    """The length of a row if the cells are listed in rows of one length, else 0."""
    rows = [len(list(row)) for _, row in itertools.groupby(cells, key=lambda cell: cell.y)]
    return rows[0] if len(set(rows)) == 1 and rows[0] > 1 else 0


def _fields_observer(positions: Sequence[Position]) -> Callable[[Position, int], list[Any]]:
    width = max(len(list(_numbers(position))) for position in positions)

    def observe(position: Position, player: int) -> list[Any]:
        numbers = list(_numbers(position))
        if len(numbers) > width:
            raise GameError(f"{rules.describe(position)} outgrows the observation. Pass observe=.")
        return [*numbers, *[0] * (width - len(numbers)), player]

    return observe


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, tuple):
        for part in value:
            yield from _numbers(part)
    elif isinstance(value, str):
        yield from map(ord, value)
    elif value is None or (isinstance(value, int | float) and abs(value) <= 2**24):
        yield value or 0
    else:
        raise GameError(
            "The game has no view, and fields that are not small numbers. "
            "Give it a view, or pass observe=."
        )

"""A game's moves and positions as arrays of a fixed size, for learning.

The contract does not list every move that a game can have, so seeded random games find them out.
"""

import enum
import itertools
import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from outplay.errors import GameError
from outplay.game import Move, Position, rules
from outplay.game.classes import Sort, attributes_of, is_numpy, sort_of
from outplay.game.moves import names_of, numbers_of
from outplay.game.playouts import playout
from outplay.game.values import key_of
from outplay.notation.drawing import own_view
from outplay.view import Cell, Piece

_SAMPLE = 5000
_VIEWS = 300
_MOST_ACTIONS = 100_000
_SPARE = 32
_DEEPEST = 8


def sample(start: Position) -> list[Position]:
    """The positions of some random games, the same ones each time."""
    rng, positions = random.Random(0), [start]
    while len(positions) < _SAMPLE:
        positions += [*(ply.position for ply in playout(start, rng)), start]
    return list({key_of(position): position for position in positions[:_SAMPLE]}.values())


def all_moves(positions: Sequence[Position]) -> tuple[list[Move], int]:
    """Ints from 0 up to the largest that was seen, part by part. Other moves as they were seen.

    With them comes the number of spare actions, for the moves that were too rare to be seen.
    """
    seen = {key_of(move): move for one in positions for move in rules.legal_moves(one)}.values()
    numbers: list[Any] = list(map(numbers_of, seen))
    shapes = {len(move) if isinstance(move, tuple) else None for move in numbers}
    if None in numbers or len(shapes) > 1:
        return by_name(seen), _SPARE
    rows = [move if isinstance(move, tuple) else (move,) for move in numbers]
    spans = [range(min(0, *part), max(part) + 1) for part in zip(*rows, strict=False)]
    if math.prod(span.stop - span.start for span in spans) > _MOST_ACTIONS:
        raise GameError(
            f"The game's moves span more than {_MOST_ACTIONS:,} actions. List them in actions=."
        )
    if any(isinstance(move, tuple) for move in seen):
        return list(itertools.product(*spans)), 0
    return list(spans[0]) if spans else [], 0


def by_name(moves: Iterable[Move]) -> list[Move]:
    """In an order that does not depend on how they were listed."""
    return [move for move, _ in sorted(names_of(moves).items(), key=lambda pair: pair[1])]


def observer(positions: Sequence[Position]) -> Callable[[Position, int], list[Any]]:
    """A function from a position and a player to nested lists of numbers, always of one shape."""
    cells = own_view(positions[0]).cells
    if not cells:
        return partial(_observe_fields, max(len(list(_numbers(one))) for one in positions))
    spread = positions[:: len(positions) // _VIEWS + 1]
    drawn = {cell for position in spread for cell in own_view(position).cells}
    pieces = {cell.piece for cell in drawn if cell.piece}
    owners = [piece.player for piece in pieces]
    plain = None not in owners and len(set(owners)) == len(owners)
    symbols = [] if plain else sorted({piece.symbol for piece in pieces})
    return _Planes(pieces, symbols, any(map(_count, drawn)), _columns(cells))


@dataclass(frozen=True)
class _Planes:
    """Observes a view. It is no closure, so that an environment can be pickled."""

    pieces: set[Piece]
    symbols: list[str]
    counted: bool
    columns: int

    def __call__(self, position: Position, player: int) -> list[Any]:
        flat, n = (
            [self._of(cell, player) for cell in own_view(position).cells],
            self.columns,
        )
        return [flat[i : i + n] for i in range(0, len(flat), n)] if n else flat

    def _of(self, cell: Cell, player: int) -> list[float]:
        piece = cell.piece
        if piece and piece not in self.pieces and piece.symbol not in self.symbols:
            raise GameError(f"The piece {piece.symbol} has no plane. Pass observe= to draw it.")
        owner = piece.player if piece else None
        marks = [piece is not None and piece.symbol == symbol for symbol in self.symbols]
        count = [_count(cell)] * self.counted
        return [owner == player, owner == 1 - player, player, *marks, *count]


def _count(cell: Cell) -> int:
    return int(cell.text) if re.fullmatch(r"-?[0-9]+", cell.text) else 0


def _columns(cells: Sequence[Cell]) -> int:
    """The length of a row if the cells are listed in rows of one length, else 0."""
    rows = [len(list(row)) for _, row in itertools.groupby(cells, key=lambda cell: cell.y)]
    return rows[0] if len(set(rows)) == 1 and rows[0] > 1 else 0


def _observe_fields(width: int, position: Position, player: int) -> list[Any]:
    numbers = list(_numbers(position))
    if len(numbers) > width:
        raise GameError(f"{rules.describe(position)} outgrows the observation. Pass observe=.")
    return [*numbers, *[0] * (width - len(numbers)), player]


def _numbers(value: Any, depth: int = 0) -> Iterator[float]:
    sort = sort_of(value)
    if sort is Sort.ARRAY or is_numpy(type(value), "generic"):
        value = value.tolist()
    elif sort in (Sort.OBJECT, Sort.FROZEN):
        value = list(attributes_of(value).values())
    if isinstance(value, tuple | list) and depth < _DEEPEST:
        for part in value:
            yield from _numbers(part, depth + 1)
    elif isinstance(value, enum.Enum) and not isinstance(value, int | str):
        yield list(type(value)).index(value) + 1
    elif isinstance(value, str):
        yield from map(ord, value)
    elif value is None or (isinstance(value, int | float) and abs(value) <= 2**24):
        yield value or 0
    else:
        raise GameError(
            "The game has no view, and fields that are not small numbers. "
            "Give it a view, or pass observe=."
        )

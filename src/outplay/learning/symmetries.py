"""Finds a game's symmetries, so that one position teaches the network its mirror images too.

The view suggests them: the turns and flips that take the board onto itself. The rules then decide.
Each random game is played a second time in the mirror, where every move must be legal and the end
the same. An input's image is the one that is on in just the mirrored positions.
"""

import cmath
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from outplay.errors import GameError
from outplay.game import Move, Position, rules
from outplay.game.playouts import Ply, playout
from outplay.notation import view_of
from outplay.view import Cell

Turning: TypeAlias = tuple[int, ...]
"""Where each cell goes."""

_GAMES, _POSITIONS, _LONGEST = 6, 600, 150
_MOST_CELLS = 400
_NEAR = 0.05
_ENOUGH_KNOWN = 0.5
"""The share of positions for which an image must be known to be of use."""


def images_of(start: Position, inputs_of: Callable[[Position], int], count: int) -> list[list[int]]:
    """For each symmetry, where it takes each of so many inputs, or -1 if that is unknown.

    `inputs_of` gives a position's inputs as the bits of an int.
    """
    if rules.hook(start, "chance"):
        return []  # A throw has no cells, so nothing tells what its mirror image is.
    with suppress(GameError):  # A fault in the view is no reason not to learn.
        return _images(start, inputs_of, count)
    return []


def _images(start: Position, inputs_of: Callable[[Position], int], count: int) -> list[list[int]]:
    mirrored: dict[Turning, list[int]] = {
        turning: [] for turning in _turnings(view_of(start).cells)
    }
    seen: list[int] = []
    rng, games = random.Random(0), 0
    while mirrored and (games < _GAMES or len(seen) < _POSITIONS):
        games, twins, position = games + 1, dict.fromkeys(mirrored, start), start
        for ply in playout(start, rng, _LONGEST):
            path = (view_of(position).paths or {})[ply.move]
            place = _sharing(position, path).index(_index(ply))
            for turning, twin in list(twins.items()):
                if (child := _mirrored(twin, turning, path, place, ply)) is None:
                    del twins[turning], mirrored[turning]
                else:
                    twins[turning] = child
                    mirrored[turning].append(inputs_of(child))
            if not mirrored:
                return []
            seen.append(inputs_of(position := ply.position))
    found = (_matched(seen, twins, count) for twins in mirrored.values())
    return [image for image in found if image]


def _index(ply: Ply) -> int:
    return next(n for n, move in enumerate(ply.choices) if move is ply.move)


def _sharing(position: Position, path: tuple[int, ...]) -> list[int]:
    """The places, among the legal moves, of those with this path."""
    return [n for n, one in enumerate((view_of(position).paths or {}).values()) if one == path]


def _mirrored(
    twin: Position, turning: Turning, path: tuple[int, ...], place: int, ply: Ply
) -> Position | None:
    """The twin after the move's mirror image. None if the rules tell the two games apart."""
    moves: list[Move] = list(view_of(twin).paths or {})
    sharing = _sharing(twin, tuple(turning[cell] for cell in path))
    if len(moves) != len(ply.choices) or len(sharing) <= place:
        return None
    child = rules.after(twin, moves[sharing[place]])
    ends = [(rules.turn_of(one), rules.result_of(one)) for one in (child, ply.position)]
    return child if ends[0] == ends[1] else None


def _turnings(cells: Sequence[Cell]) -> Iterator[Turning]:
    """The turns by a twelfth of a circle, flipped or not, that take every cell onto another."""
    if not 1 < len(cells) <= _MOST_CELLS:
        return
    spots = [complex(cell.x + cell.width / 2, cell.y + cell.height / 2) for cell in cells]
    middle = sum(spots) / len(spots)
    spots = [spot - middle for spot in spots]

    def cell_at(spot: complex) -> int | None:
        return next((n for n, other in enumerate(spots) if abs(spot - other) < _NEAR), None)

    found = {tuple(range(len(cells)))}
    for flipped in (spots, [spot.conjugate() for spot in spots]):
        for step in range(24):
            turning = []
            for spot in flipped:
                if (cell := cell_at(spot * cmath.rect(1, step * math.pi / 12))) is None:
                    break
                turning.append(cell)
            if len(set(turning)) == len(cells) and tuple(turning) not in found:
                found.add(tuple(turning))
                yield tuple(turning)


def _matched(seen: list[int], twins: list[int], count: int) -> list[int] | None:
    """Inputs that are on at just the same times cannot be told apart, and have no known image."""
    by_times: dict[int, list[int]] = {}
    for number, times in enumerate(_times(twins, count)):
        by_times.setdefault(times, []).append(number)
    image = []
    for number, times in enumerate(_times(seen, count)):
        alike = by_times.get(times, []) if times else []
        always = times == 2 ** len(seen) - 1 and number in alike
        image.append(number if always else alike[0] if len(alike) == 1 else -1)
    unknown = sum(1 << number for number, found in enumerate(image) if found < 0)
    is_of_use = sum(not inputs & unknown for inputs in seen) >= _ENOUGH_KNOWN * len(seen)
    return image if is_of_use else None


def _times(positions: list[int], count: int) -> list[int]:
    """For each input, the positions in which it is on, as the bits of an int."""
    rows = (f"{inputs:0{count}b}"[::-1] for inputs in positions)
    return [int("".join(column), 2) for column in zip(*rows, strict=True)]

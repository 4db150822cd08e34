"""Positions and moves of a game, from which the compiler guesses at their types."""

import random
import sys
from collections.abc import Hashable, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from outplay.errors import GameError
from outplay.game import Move, Position, rules
from outplay.game.classes import Sort, attributes_of, is_users_file, sort_of
from outplay.game.cost import counting_calls
from outplay.game.playouts import playout
from outplay.game.values import is_plain, key_of

_PLAYOUTS, _PLIES = 4, 50
_MOST_CALLS = 400_000
"""Slow rules get fewer samples. Calls are counted, not seconds, so every run takes the same."""


class Samples:
    """Playing costs time, so nothing is played until a build needs it."""

    def __init__(self, position: Position) -> None:
        self.positions: list[Position] = []
        self.moves: dict[Hashable, Move] = {}
        self.roomy = False
        """Whether a caller has asked about a position unlike the others, so that more will come."""
        self.families: list[list[Position]] = []
        """The positions again, by the start from which the rules made them."""
        self._first = position
        self._lines: set[tuple[str, int]] | None = None
        self._starts: list[Position] = []
        self._parents: list[Position] = []

    def add_games_from(self, position: Position) -> None:
        self._starts.append(position)
        self.roomy = True

    def add_children_of(self, position: Position) -> None:
        self._parents.append(position)

    def gather(self) -> None:
        self._lines = None
        if not self.positions and (start := _own_start(self._first)) is not None:
            self._explore(start)
            # The position may be of a game with other settings, such as a larger board.
            first, *others = (dict(_settings(position)) for position in self.positions)
            settings = {
                name for name in first if all(one.get(name) == first[name] for one in others)
            }
            if any(
                name in settings and first[name] != value
                for name, value in dict(_settings(self._first)).items()
            ):
                self.positions, self.moves, self.families = [], {}, []
        if not self.positions:
            self._explore(self._first)
        while self._starts:
            self._explore(self._starts.pop(0))
        while self._parents:
            moves = rules.legal_moves(parent := self._parents.pop(0))
            self.moves |= {key_of(move): move for move in moves}
            for move in moves:
                with suppress(GameError):  # A search may never play it.
                    self.positions.append(rules.after(parent, move))
            # Where one guess has failed, others are about to, and each would cost a build.
            self._play_from(parent)

    def runs(self, file: str, line: int) -> bool:
        """Whether the rules come to a line in some of the samples, or that cannot be told."""
        if sys.gettrace() is not None:
            return True
        if self._lines is None:
            self._lines = _lines_run(self.positions)
        return (file, line) in self._lines

    def _explore(self, start: Position) -> None:
        first = len(self.positions)
        self.positions.append(start)
        self._play_from(start)
        self.families.append(self.positions[first:])

    def _play_from(self, start: Position) -> None:
        rng = random.Random(0)
        with counting_calls() as calls:
            for _ in range(_PLAYOUTS):
                with suppress(GameError):
                    for ply in playout(start, rng, _PLIES):
                        self.moves |= {key_of(move): move for move in ply.choices}
                        self.positions.append(ply.position)
                        if calls[0] > _MOST_CALLS:
                            return


def _lines_run(positions: list[Position]) -> set[tuple[str, int]]:
    lines: set[tuple[str, int]] = set()
    steps = 0

    def trace(frame: FrameType, *_: Any) -> Any:
        nonlocal steps
        steps += 1
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return trace if is_users_file(frame.f_code.co_filename) else None

    rng = random.Random(0)
    sys.settrace(trace)
    try:
        for position in rng.sample(positions, len(positions)):
            with suppress(GameError):
                if moves := rules.legal_moves(position):
                    rules.turn_of(position)
                    rules.after(position, rng.choice(moves))
            if steps > _MOST_CALLS:
                break
    finally:
        sys.settrace(None)
    return lines


def _settings(value: Any, depth: int = 0) -> Iterator[tuple[Any, Any]]:
    """Each attribute's value, or its size if it is a container."""
    for name, part in (
        attributes_of(value).items()
        if sort_of(value) in (Sort.OBJECT, Sort.FROZEN) and depth < 4
        else ()
    ):
        if is_plain(part):
            yield (depth, name), part
        elif sort_of(part) in (Sort.LIST, Sort.ARRAY):
            yield (depth, name), getattr(part, "shape", None) or len(part)
        yield from _settings(part, depth + 1)


def _own_start(position: Position) -> Position | None:
    """Samples from a game's own start give the same code whatever is asked first."""
    with suppress(Exception):
        start = type(position)()
        if rules.result_of(start) is None and rules.seats_of(start) == rules.seats_of(position):
            return start
    return None

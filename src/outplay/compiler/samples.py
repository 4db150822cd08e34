"""Positions and moves of a game, from which the compiler guesses at their types."""

import random
import sys
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from outplay.errors import GameError
from outplay.game import Move, Position, rules
from outplay.game.playouts import playout
from outplay.game.values import key_of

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
        self._first = position
        self._starts: list[Position] = []
        self._parents: list[Position] = []

    def add_games_from(self, position: Position) -> None:
        self._starts.append(position)
        self.roomy = True

    def add_children_of(self, position: Position) -> None:
        self._parents.append(position)

    def gather(self) -> None:
        if not self.positions:
            self._explore(
                self._first if (start := _own_start(type(self._first))) is None else start
            )
        while self._starts:
            self._explore(self._starts.pop(0))
        while self._parents:
            moves = rules.legal_moves(parent := self._parents.pop(0))
            self.moves |= {key_of(move): move for move in moves}
            self.positions += [rules.after(parent, move) for move in moves]

    def _explore(self, start: Position) -> None:
        rng = random.Random(0)
        self.positions.append(start)
        with _count() as calls:
            for _ in range(_PLAYOUTS):
                with suppress(GameError):
                    for ply in playout(start, rng, _PLIES):
                        self.moves |= {key_of(move): move for move in ply.choices}
                        self.positions.append(ply.position)
                        if calls[0] > _MOST_CALLS:
                            return


def _own_start(game: Any) -> Position | None:
    """Samples from a game's own start give the same code whatever is asked first."""
    with suppress(Exception):
        if rules.result_of(start := game()) is None:
            return start  # type: ignore[no-any-return]
    return None


@contextmanager
def _count() -> Iterator[list[int]]:
    """Count this thread's calls and returns, unless a profiler is at work."""
    calls = [0]

    def note(*_: Any) -> None:
        calls[0] += 1

    if free := sys.getprofile() is None:
        sys.setprofile(note)
    try:
        yield calls
    finally:
        if free:
            sys.setprofile(None)

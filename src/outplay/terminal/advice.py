"""The engine's help at a table: hints, move values and reviews."""

import threading
from collections.abc import Callable

from outplay import coach
from outplay.coach.reviewing import usual_seconds
from outplay.engine import Engine
from outplay.errors import InvalidInput
from outplay.game.rules import form_of
from outplay.match import Match
from outplay.terminal.local import LocalTable
from outplay.terminal.table import Table, TableState


class Adviser:
    """Has an engine of its own, so that advice never waits for the opponent, nor sways it."""

    def __init__(self, table: Table) -> None:
        self._table = table
        local = table.match if isinstance(table, LocalTable) else None
        # Exact chances take a list of all the positions.
        has_chance = local and form_of(local.start).has_chance
        self._engine = Engine(memory="256MiB" if has_chance else "64MiB")
        self._seed, self._seconds = (local.seed, local.seconds) if local else (None, None)

    def require_help(self, state: TableState) -> None:
        if not (self._table.engine_help or state.sheet.result):
            raise InvalidInput("Hints and the coach are off in this game.")

    def hint(self, state: TableState, stop: threading.Event | None = None) -> coach.Hint:
        self.require_help(state)
        if state.sheet.result:
            raise InvalidInput("The game is over, so there is no move to hint at.")
        copy = Match(state.sheet, seed=self._seed, seconds=self._seconds, engine=self._engine)
        return coach.hint(copy, stop=stop)

    def values(
        self, state: TableState, stop: threading.Event | None = None, share: float = 1
    ) -> tuple[coach.MoveValue, ...]:
        """`share` is the part of a computer's thinking time to spend."""
        self.require_help(state)
        seconds = share * (self._seconds or 1)
        return coach.move_values(state.sheet.position, self._engine, seconds=seconds, stop=stop)

    def review(
        self,
        state: TableState,
        stop: threading.Event | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> coach.Review:
        self.require_help(state)
        start, moves = state.sheet.positions[0], state.sheet.history
        seconds = (self._seconds or 1) * usual_seconds(start, len(moves))
        return coach.review(
            start, moves, self._engine, seconds=seconds, stop=stop, progress=progress
        )

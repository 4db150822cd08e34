"""Runs a game's rules on what a browser sent, where they cannot hold up or exhaust the server.

The server plays and draws on its own event loop. With rules that it does not ship, it first has a
worker do the very same, and goes ahead only if that ends in time.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

from outplay.errors import GameOver, InvalidInput
from outplay.web.catalogue import Catalogue
from outplay.web.jobs import JobContext
from outplay.web.limits import (
    HttpError,
)
from outplay.web.queue import JobQueue
from outplay.web.sitting import Sitting
from outplay.web.store import StoredSeries

_Answer = TypeVar("_Answer")
_WORKERS = 2
"""One that hangs leaves the other to everybody else."""
_WAITING = 32
_KEPT = 64

_sittings: dict[str, Sitting] = {}
"""In a worker: the latest that were rehearsed, so that a move does not cost a whole replay."""


class Trials:
    def __init__(self, catalogue: Catalogue, seconds: float) -> None:
        self._catalogue, self._seconds = catalogue, seconds
        self._queue = JobQueue(catalogue, _WORKERS, trials=True)

    async def run(self, job: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """One of the functions of `setups`."""
        if self._queue.waiting >= _WAITING:
            raise HttpError(503, "The server is setting up too many games. Try again in a moment.")
        answer, refusal = await self._queue.run(_attempt, job, *arguments, seconds=self._seconds)
        if refusal:
            raise HttpError(*refusal)
        return cast(_Answer, answer)

    async def rehearse(
        self, stored: StoredSeries, action: Callable[..., Sitting] | None = None, *arguments: Any
    ) -> None:
        """Raise if the rules fail or hang on opening this match, or on that action in it."""
        if not self._catalogue.is_shipped(stored.setup.game):
            seconds = self._seconds * (1 + len(stored.setup.moves) // 50)
            await self._queue.run(_rehearse, stored, action, *arguments, seconds=seconds)

    def close(self) -> None:
        self._queue.close()


def _attempt(
    context: JobContext, job: Callable[..., _Answer], *arguments: Any
) -> tuple[_Answer | None, tuple[int, str, str] | None]:
    """An error that is raised would lose its field on the way back."""
    try:
        return job(context, *arguments), None
    except HttpError as error:
        return None, (error.status, str(error), error.field)


def _rehearse(
    context: JobContext,
    stored: StoredSeries,
    action: Callable[..., Sitting] | None,
    *arguments: Any,
) -> None:
    sitting = _sittings.pop(stored.id, None)
    if sitting is None or replace(sitting.stored, done=stored.done) != stored:
        sitting = Sitting.of(stored, context.catalogue)
    if action:
        with suppress(HttpError, InvalidInput, GameOver):  # The server will refuse it too.
            sitting = action(sitting, *arguments)
    _sittings[stored.id] = sitting
    if len(_sittings) > _KEPT:
        del _sittings[next(iter(_sittings))]

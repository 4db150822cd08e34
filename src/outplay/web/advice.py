"""Hints, move values and the review of one match, each searched once however many ask."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from outplay.coach import Hint
from outplay.web import jobs
from outplay.web.catalogue import Setup
from outplay.web.limits import HttpError, LoadLimits
from outplay.web.queue import JobQueue, Progress

_Answer = TypeVar("_Answer")
_AT_ONCE = 4
"""Searches for advice that one match may have in the queue."""


class SharedEngines:
    """The workers that all matches share."""

    def __init__(self, queue: JobQueue, limits: LoadLimits) -> None:
        self.queue = queue
        self.limits = limits
        self.reviews = asyncio.Semaphore(max(1, limits.workers - 1))
        """A review is long, so reviews never take all the workers."""
        self.exhibitions = asyncio.Semaphore(max(1, limits.workers - 1))
        """Few moves between two computers are let into the queue, so a human's reply is not
        behind them all."""

    async def run(
        self,
        job: Callable[..., _Answer],
        setup: Setup,
        *arguments: Any,
        progress: Progress | None = None,
    ) -> _Answer:
        usual = jobs.REVIEW_SECONDS if job is jobs.review else 2 * setup.seconds
        seconds, game = usual + self.limits.patience, f"{setup.game}{setup.parameters}"
        return await self.queue.run(
            job, setup, *arguments, seconds=seconds, game=game, progress=progress
        )


class Advice:
    """For one state of a board. When the board changes, this is closed and a new one made."""

    def __init__(self, engines: SharedEngines, setup: Setup) -> None:
        self.progress = 0.0
        self.reviewed: jobs.Reviewed | None = None
        self._engines = engines
        self._setup = replace(setup, forfeit=None)
        self._tasks: dict[object, asyncio.Task[Any]] = {}

    async def hint(self) -> Hint:
        hint: Hint = await self._ask("hint", lambda: self._engines.run(jobs.hint, self._setup))
        return hint

    async def values(self, ply: int) -> tuple[jobs.Value, ...]:
        if self.reviewed and ply < len(self.reviewed.values):
            return self.reviewed.values[ply]
        setup = replace(self._setup, moves=self._setup.moves[:ply])
        return tuple(await self._ask(ply, lambda: self._engines.run(jobs.values, setup)))

    async def review(self, patience: float) -> jobs.Reviewed | None:
        """The review, or None if it is still under way after that many seconds."""
        await self._ask("review", self._review, patience)
        return self.reviewed

    async def _review(self) -> None:
        def note(done: int, total: int) -> None:
            self.progress = done / total

        async with self._engines.reviews:
            self.reviewed = await self._engines.run(jobs.review, self._setup, progress=note)

    async def _ask(self, key: object, work: Callable[[], Any], seconds: float | None = None) -> Any:
        if key not in self._tasks:
            queued = sum(not task.done() for task in self._tasks.values())
            if queued >= _AT_ONCE or self._engines.queue.waiting >= self._engines.limits.waiting:
                raise HttpError(503, "The engine has too much to do. Try again in a moment.")
            self._tasks[key] = asyncio.create_task(work())
            self._tasks[key].add_done_callback(lambda task: task.cancelled() or task.exception())
        task = self._tasks[key]
        await asyncio.wait([task], timeout=seconds)
        if not task.done():
            return None
        if task.cancelled():
            raise HttpError(409, "The board has changed since you asked.")
        if task.exception():
            self._tasks.pop(key, None)
        return task.result()

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

"""A queue in front of a fixed number of worker processes.

Processes, because an interpreted search and the compiler hold the GIL, and because a game that
hangs can then be ended.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from outplay.errors import OutplayError
from outplay.web.catalogue import Catalogue
from outplay.web.jobs import JobContext
from outplay.web.limits import HttpError
from outplay.workers.child import Child, Died, TimedOut

_Answer = TypeVar("_Answer")
Progress = Callable[[int, int], None]

_GAMES_IN_A_LIFE = 24
"""Compiled code is never freed, so a worker that has met this many games is replaced."""
_STARTING_SECONDS = 60


class JobQueue:
    """Runs the functions of `jobs`, first come first served. Workers start when first needed."""

    def __init__(self, catalogue: Catalogue, size: int, *, trials: bool = False) -> None:
        self.waiting = 0
        """Jobs that are queued or running."""
        self._setup = catalogue, trials
        self._turns = asyncio.Semaphore(size)
        self._threads = ThreadPoolExecutor(size)
        self._idle: list[Child] = []
        self._games: dict[Child, set[str]] = {}
        self._closed = False

    async def run(
        self,
        job: Callable[..., _Answer],
        *arguments: Any,
        seconds: float,
        game: str = "",
        progress: Progress | None = None,
    ) -> _Answer:
        """The job's answer. Its worker is ended after `seconds` without progress."""
        self.waiting += 1
        try:
            async with self._turns:
                child = self._take()
                try:
                    new = not self._games[child]
                    self._games[child].add(game)
                    if new:
                        await self._ask(child, (JobContext, *self._setup), _STARTING_SECONDS)
                    answer: _Answer = await self._ask(child, (job, *arguments), seconds, progress)
                    return answer
                finally:
                    child.log_warnings()
                    if len(self._games[child]) >= _GAMES_IN_A_LIFE:
                        child.close(gently=False)
                    self._idle.append(child)
        finally:
            self.waiting -= 1

    async def _ask(
        self,
        child: Child,
        request: tuple[Any, ...],
        seconds: float,
        progress: Progress | None = None,
    ) -> Any:
        child.send(*request)
        answer = asyncio.wrap_future(self._threads.submit(child.answer, seconds, progress))
        try:
            return await asyncio.shield(answer)
        except asyncio.CancelledError:
            # Nobody wants the answer, but a worker that stops in good order keeps its tables.
            child.send(None)
            answer.add_done_callback(lambda done: done.exception())
            await asyncio.wait([answer])
            raise
        except TimedOut:
            problem = f"The game gave no answer within {seconds:g} seconds."
            raise HttpError(422, f"{problem} Its rules may be in an endless loop.") from None
        except Died:
            raise HttpError(503, "The engine's process ended unexpectedly.") from None
        except OutplayError as error:
            raise HttpError(422, str(error)) from None
        finally:
            if not answer.done():
                child.close(gently=False)

    def _take(self) -> Child:
        if self._closed:
            raise HttpError(503, "The server is stopping.")
        while self._idle:
            if (child := self._idle.pop()).alive:
                return child
            del self._games[child]
            child.close(gently=False)
        try:
            child = Child()
        except OSError as error:
            raise HttpError(503, f"The engine cannot start: {error.strerror}.") from None
        self._games[child] = set()
        return child

    def close(self) -> None:
        self._closed = True
        for child in self._games:
            child.close(gently=False)

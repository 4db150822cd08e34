"""A queue in front of a fixed number of worker processes.

Processes, because an interpreted search and the compiler hold the GIL, and because a game that
hangs can then be ended.
"""

import asyncio
import contextlib
import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from outplay.web.catalogue import Catalogue
from outplay.web.limits import Refused
from outplay.web.worker import LENGTH, packed

_Answer = TypeVar("_Answer")
Progress = Callable[[int, int], None]

_GAMES_IN_A_LIFE = 24
"""Compiled code is never freed, so a worker that has met this many games is replaced."""
_STARTING_SECONDS = 60


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.games: set[str] = set()
        self.busy = False

    async def ask(self, message: Any, seconds: float, progress: Progress | None = None) -> Any:
        assert self.process.stdin
        self.busy = True
        self.process.stdin.write(packed(message))
        reading = asyncio.ensure_future(asyncio.wait_for(self._answer(progress), seconds))
        try:
            kind, content = await asyncio.shield(reading)
        except asyncio.CancelledError:
            # Nobody wants the answer, but a worker that stops in good order keeps its tables.
            if self.process.returncode is None:
                self.process.stdin.write(packed(None))
            with contextlib.suppress(TimeoutError, EOFError):
                await reading
            raise
        if kind == "failed":
            raise Refused(422, content)
        return content

    async def _answer(self, progress: Progress | None) -> tuple[str, Any]:
        pipe = self.process.stdout
        assert pipe
        while True:
            (size,) = LENGTH.unpack(await pipe.readexactly(LENGTH.size))
            kind, content = pickle.loads(await pipe.readexactly(size))
            if kind != "progress":
                self.busy = False
                return kind, content
            if progress:
                progress(*content)


class Pool:
    """Runs the functions of `jobs`, first come first served. Workers start when first needed."""

    def __init__(self, catalogue: Catalogue, size: int, *, trials: bool = False) -> None:
        self.waiting = 0
        """Jobs that are queued or running."""
        self._catalogue = catalogue
        self._arguments = ["-P", "-m", "outplay.web.worker", *(["--trials"] if trials else [])]
        self._turns = asyncio.Semaphore(size)
        self._idle: list[_Worker] = []
        self._workers: set[_Worker] = set()
        self._closed = False

    async def run(
        self,
        job: Callable[..., _Answer],
        *arguments: Any,
        seconds: float,
        game: str = "",
        progress: Progress | None = None,
    ) -> _Answer:
        """The job's answer. Its worker is ended if that takes longer than `seconds`."""
        self.waiting += 1
        try:
            async with self._turns:
                worker = self._take() or await self._start()
                try:
                    if not worker.games:
                        worker.games.add(game)
                        await worker.ask(self._catalogue, _STARTING_SECONDS)
                    worker.games.add(game)
                    answer: _Answer = await worker.ask((job, arguments), seconds, progress)
                    return answer
                finally:
                    self._release(worker)
        except TimeoutError:
            raise Refused(422, f"The game gave no answer within {seconds:g} seconds.") from None
        except EOFError:
            raise Refused(503, "The engine's process ended unexpectedly.") from None
        finally:
            self.waiting -= 1

    def _take(self) -> _Worker | None:
        while self._idle:
            worker = self._idle.pop()
            if worker.process.returncode is None:
                return worker
            self._workers.discard(worker)
        return None

    async def _start(self) -> _Worker:
        if self._closed:
            raise Refused(503, "The server is stopping.")
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                sys.executable, *self._arguments, stdin=pipe, stdout=pipe
            )
        except OSError as error:
            raise Refused(503, f"The engine cannot start: {error.strerror}.") from None
        worker = _Worker(process)
        self._workers.add(worker)
        return worker

    def _release(self, worker: _Worker) -> None:
        if worker.busy or len(worker.games) >= _GAMES_IN_A_LIFE:
            self._end(worker)
        else:
            self._idle.append(worker)

    def _end(self, worker: _Worker) -> None:
        # Killing a dead process would take its exit status from asyncio, which then warns.
        pipe = worker.process.stdout
        if worker in self._workers and pipe and not pipe.at_eof():
            with contextlib.suppress(ProcessLookupError):
                worker.process.kill()
        self._workers.discard(worker)

    async def close(self) -> None:
        self._closed = True
        workers = list(self._workers)
        for worker in workers:
            self._end(worker)
        for worker in workers:
            await worker.process.wait()

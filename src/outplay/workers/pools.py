"""Spreads a job's items over a pool of workers, and puts the results back in order."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from typing import Any, TypeAlias

from outplay.workers.cluster import ClusterPool
from outplay.workers.processes import BatchReport, ItemRunner, Job, Workers, run_slice

_log = logging.getLogger("outplay")

_MAX_BATCH = 1024


class LocalPool:
    """This machine's cores.

    `here` is a runner in this process that counts as one of the workers. The others then start
    only once `worthwhile()` says so.
    """

    def __init__(
        self,
        job: Job,
        size: int,
        here: ItemRunner | None = None,
        worthwhile: Callable[[], bool] = lambda: True,
    ) -> None:
        self._job, self._size, self._here, self._worthwhile = job, size, here, worthwhile
        self._here_busy = threading.Lock()
        self._workers = Workers()
        self._threads = ThreadPoolExecutor(size)

    def room(self) -> int:
        """How many batches should be under way now."""
        return self._size if self._worthwhile() else 1

    def submit(self, items: Sequence[Any]) -> Future[BatchReport]:
        return self._threads.submit(self._run, items)

    def report(self, future: Future[BatchReport]) -> BatchReport:
        return future.result()

    def close(self) -> None:
        if self._here:
            self._here.close()
        self._workers.close()
        self._threads.shutdown(cancel_futures=True)

    def _run(self, items: Sequence[Any]) -> BatchReport:
        if self._here and self._here_busy.acquire(blocking=False):
            try:
                return run_slice(self._here, items), []
            finally:
                self._here_busy.release()
        results, warnings = self._workers.run(self._job, items)
        # What the others warn of, the runner in this process has said already.
        return results, [] if self._here else warnings


Pool: TypeAlias = LocalPool | ClusterPool
"""Somewhere to run batches of one job. Closing it stops all work at once."""


def pool_for(job: Job, size: int, scheduler: str | None) -> Pool:
    """The cluster at `scheduler`, or else `size` workers on this machine."""
    return LocalPool(job, size) if scheduler is None else ClusterPool(job, scheduler)


def spread(
    pool: Pool, items: Iterable[Any], count: int, stop: threading.Event | None = None
) -> Iterator[tuple[Any, Any]]:
    """The first `count` items, each with its result, as they finish. They are drawn as needed."""
    source, returned = islice(items, count), deque[Any]()
    running: dict[Future[BatchReport], list[Any]] = {}
    said: set[str] = set()
    size, room, asked = 1, 1, float("-inf")
    while count and not (stop and stop.is_set()):
        if time.monotonic() - asked > 0.1:
            room, asked = pool.room(), time.monotonic()
        while len(running) < room:
            # Batches shrink towards the end, so that no worker is left with a long last one.
            take = max(1, min(size, count // (8 * room)))
            batch = [returned.popleft() for _ in range(min(take, len(returned)))]
            batch += islice(source, take - len(batch))
            if not batch:
                break
            running[pool.submit(batch)] = batch
        for future in wait(running, 0.1, FIRST_COMPLETED).done:
            batch = running.pop(future)
            results, warnings = pool.report(future)
            returned.extendleft(reversed(batch[len(results) :]))
            size = min(2 * len(results), _MAX_BATCH)
            count -= len(results)
            for warning in warnings:
                if warning not in said:
                    said.add(warning)
                    _log.warning("%s", warning)
            yield from zip(batch, results, strict=False)


def in_order(
    pool: Pool, items: Iterable[Any], count: int, known: dict[int, Any], keep: Callable[..., int]
) -> Iterator[Any]:
    """Results 0 to `count` - 1: those known, and the rest from the pool, which is then closed.

    `keep(item, result)` is told of each as soon as it is done, and says which number it is.
    """
    waiting, fresh = dict(known), spread(pool, items, count - len(known))
    with closing(pool):
        for index in range(count):
            while index not in waiting:
                item, result = next(fresh)
                waiting[keep(item, result)] = result
            yield waiting.pop(index)

"""The processes that do one run's work on one machine, be it the user's or a Dask worker's."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import psutil

from outplay.errors import InvalidInput, OutplayError
from outplay.workers.child import Child, Died

MAX_WORKERS = 1024

SLICE = 0.25
"""A worker reports after this many seconds, and hands back what it has not begun."""

_ATTEMPTS = 3


class ItemRunner(Protocol):
    """Does items, one after another."""

    def run(self, item: Any, /) -> Any: ...

    def close(self) -> None:
        """Called from another thread, perhaps during `run`."""


class Job(Protocol):
    """All that a worker needs to know. It pickles."""

    def start(self) -> ItemRunner: ...


BatchReport = tuple[list[Any], list[str]]
"""The results of a batch's first items, and the warnings logged meanwhile."""


def run_slice(runner: ItemRunner, items: Sequence[Any]) -> list[Any]:
    """The results of as many of the items as can be begun in one slice of time."""
    results, end = [], time.monotonic() + SLICE
    for item in items:
        results.append(runner.run(item))
        if time.monotonic() > end:
            break
    return results


class Workers:
    """A process for each thread that calls `run` at once. One that dies is replaced."""

    def __init__(self, idle: float | None = None) -> None:
        self._idle = idle
        self._lock = threading.Lock()
        self._all: set[Child] = set()
        self._free: list[Child] = []
        self._closed = False

    def run(self, job: Job, items: Sequence[Any]) -> BatchReport:
        for _ in range(_ATTEMPTS):
            child, new = self._take()
            try:
                if new:
                    child.call(job.start, timeout=None)
                results = child.call(run_slice, items, timeout=None)
            except OutplayError as error:
                child.close()
                if not isinstance(error, Died):
                    raise
                cause = error
            else:
                warnings, child.warnings = child.warnings, []
                self._free.append(child)
                return results, warnings
        raise OutplayError(
            f"A worker died {_ATTEMPTS} times at the same task: {cause}. "
            "If it ran out of memory, try fewer --workers or less --memory."
        )

    def close(self) -> None:
        """End every process now, busy or not."""
        with self._lock:
            self._closed = True
            children, self._all, self._free = self._all, set(), []
        close_all(child.close for child in children)

    def _take(self) -> tuple[Child, bool]:
        with self._lock:
            if self._closed:
                raise OutplayError("The run was stopped.")
            if self._free:
                return self._free.pop(), False
            child = Child(leader=True, idle=self._idle)
            self._all.add(child)
            return child, True


def close_all(closers: Iterable[Callable[[], None]]) -> None:
    """Side by side, as each may wait a while for a process to leave by itself."""
    threads = [threading.Thread(target=close) for close in closers]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def worker_count(
    asked: int | None, scheduler: str | None, table_bytes: int, threads: int = 1
) -> int:
    """As asked; else one for each core, while their tables fit in half of the memory."""
    if asked is not None and scheduler is not None:
        raise InvalidInput(
            "Give --workers for this machine or --scheduler for a cluster, not both."
        )
    if asked is None:
        return max(1, min(_cores() // threads, machine_memory() // 2 // max(table_bytes, 1)))
    if not 1 <= asked <= MAX_WORKERS:
        raise InvalidInput(f"--workers must be from 1 to {MAX_WORKERS}, not {asked}.")
    return asked


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # A container's share. With none, the file says "max".
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores or 1, -(-quota // period))
    return cores or 1


def machine_memory() -> int:
    size: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        size = min(size, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return size

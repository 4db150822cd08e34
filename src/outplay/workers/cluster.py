"""A Dask cluster as a pool. Dask places the batches, and runs again those of a lost worker."""

import asyncio
import logging
import threading
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from importlib import metadata
from typing import Any

from outplay.errors import InvalidInput, OutplayError, printable, require
from outplay.workers.processes import BatchReport, Job, Workers

_log = logging.getLogger("outplay")

_VERSION = metadata.version("outplay")

_CONNECT = 10
"""Seconds to wait for the scheduler."""

_IDLE = 60.0
"""A client that is killed cannot clear up, so the processes of its run end after this long idle."""


class ClusterPool:
    """The workers of the scheduler at an address, however many there are from moment to moment."""

    def __init__(self, job: Job, address: str) -> None:
        dask = require("distributed", "cluster")
        self._job, self._run, self._address = job, uuid.uuid4().hex, address.strip()
        self._waiting = False
        if not self._address:
            raise InvalidInput("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
        # Dask logs a traceback for each fault that it also raises.
        self._dask_log = logging.getLogger("distributed")
        self._dask_level = self._dask_log.level
        self._dask_log.setLevel(logging.CRITICAL + 1)
        try:
            asyncio.run(asyncio.wait_for(_probe(dask, self._address), _CONNECT + 1))
            self._client = dask.Client(self._address, timeout=_CONNECT, set_as_default=False)
        except Exception as error:
            self._dask_log.setLevel(self._dask_level)
            raise InvalidInput(
                f'No Dask scheduler answers at "{printable(address)}": {_words(error)}. '
                "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from None
        self._executor = self._client.get_executor(pure=False)

    def room(self) -> int:
        with self._explaining():
            threads: int = sum(self._client.nthreads().values())
        if not threads and not self._waiting:
            _log.warning("The cluster has no workers. Waiting for one to join.")
        self._waiting = not threads
        # A second batch for each thread hides the round trip.
        return max(1, 2 * threads)

    def submit(self, items: Sequence[Any]) -> Future[BatchReport]:
        with self._explaining():
            future: Future[BatchReport] = self._executor.submit(
                run_batch, self._run, _VERSION, self._job, items
            )
        return future

    def report(self, future: Future[BatchReport]) -> BatchReport:
        with self._explaining():
            return future.result()

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(Exception):
                self._client.run(end_run, self._run, on_error="ignore", callback_timeout=_CONNECT)
        with suppress(Exception):
            self._client.close()
        self._dask_log.setLevel(self._dask_level)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OutplayError:
            raise
        except Exception as error:
            address = printable(self._address)
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise OutplayError(f"Lost the Dask scheduler at {address}.") from error
            raise OutplayError(
                f"The cluster at {address} failed: {_words(error)}. Its scheduler and workers "
                f"need outplay {_VERSION}, and the same Python and Dask as here."
            ) from error


async def _probe(dask: Any, address: str) -> None:
    """Ask who is there, as a `Client` with a wrong address can hang, at once or at exit."""
    security = dask.Security().get_connection_args("client")
    async with dask.rpc(address, timeout=_CONNECT, connection_args=security) as server:
        kind = (await server.identity())["type"]
    if kind != "Scheduler":
        raise ValueError(f"that is a {kind}")


def _words(error: Exception) -> str:
    unsaid = "it stayed silent" if isinstance(error, TimeoutError) else type(error).__name__
    return printable(" ".join(str(error).split()) or unsaid, 300).rstrip(".")


# What follows runs on the Dask workers. The work itself is done by child processes, as it is
# locally: the threads of one worker then share no GIL, and no user's module stays loaded in it.

_runs: dict[str, Workers] = {}
_lock = threading.Lock()


def _workers(run: str) -> Workers:
    with _lock:
        return _runs.setdefault(run, Workers(_IDLE))


def run_batch(run: str, version: str, job: Job, items: Sequence[Any]) -> BatchReport:
    if version != _VERSION:
        raise OutplayError(
            f"A Dask worker has outplay {_VERSION}, and this is {version}. "
            "Install the same on both."
        )
    return _workers(run).run(job, items)


def end_run(run: str) -> None:
    """The closed entry stays, so that a batch still in the queue starts nothing."""
    threading.Thread(target=_workers(run).close).start()

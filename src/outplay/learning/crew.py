"""Spreads a batch of games over this machine's cores, or over a Dask cluster."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from outplay.engine.limits import MAX_THREADS, whole_number
from outplay.engine.model import Model, searched
from outplay.game import Policy, Position
from outplay.learning.games import Batch, Played, SelfPlayer, summed
from outplay.loading import GameSpec
from outplay.search.primitives import Halt
from outplay.workers.cluster import ClusterPool
from outplay.workers.pools import spread
from outplay.workers.processes import worker_count
from outplay.workers.sources import Sources, Unpacked

_Done = TypeVar("_Done")


class Crew:
    """Threads, as kernels run without the GIL. So any game will do, even one from a notebook.

    Once `stop` is set, `play` raises `Halt`.
    """

    def __init__(self, start: Position, threads: int) -> None:
        self.stop = threading.Event()
        self._pool = ThreadPoolExecutor(threads, "outplay-learn")
        self._players = [SelfPlayer(searched(start), self.stop) for _ in range(threads)]

    def meanwhile(self, task: Callable[[], _Done]) -> Future[_Done]:
        """Take a thread from the games for as long as a task runs."""
        return self._pool.submit(task)

    def play(self, policies: Sequence[Policy], batch: Batch) -> Played:
        # Setting up a search costs as much as many quick games, so each thread does it only once.
        parts = _parts(batch.numbers, len(self._players))
        left, done = iter(parts), dict[range, Played]()
        players = self._players[: len(parts)]
        for played in self._pool.map(lambda player: player.take(policies, batch, left), players):
            done |= played
        return summed([done[part] for part in parts])

    def close(self) -> None:
        self.stop.set()
        self._pool.shutdown(cancel_futures=True)


class ClusterCrew(Crew):
    """The games are played on a cluster, and only models can be sent there."""

    def __init__(self, start: Position, game: GameSpec, address: str) -> None:
        self._cluster = ClusterPool(_SelfPlay(game, Sources.collect([game.name])), address)
        super().__init__(start, 1)

    def play(self, policies: Sequence[Policy], batch: Batch) -> Played:
        spans = _parts(batch.numbers, self._cluster.room())
        parts = [(policies, batch._replace(numbers=span)) for span in spans]
        done = {}
        for (_, part), played in spread(self._cluster, parts, len(parts), self.stop):
            done[part.numbers[0]] = played
        if len(done) < len(parts):
            raise Halt
        return summed([done[first] for first in sorted(done)])

    def close(self) -> None:
        super().close()
        self._cluster.close()


@dataclass(frozen=True)
class _SelfPlay:
    game: GameSpec
    sources: Sources

    def start(self) -> "_Worker":
        return _Worker(self)


class _Worker:
    def __init__(self, job: _SelfPlay) -> None:
        self._files, self._stop = Unpacked(job.sources), threading.Event()
        self._player = SelfPlayer(searched(self._files.game(job.game).start()), self._stop)

    def run(self, item: tuple[Sequence[Model], Batch]) -> Played:
        return self._player.play(*item)

    def close(self) -> None:
        self._stop.set()
        self._files.close()


def thread_count(asked: int | None, scheduler: str | None = None) -> int:
    asked = None if asked is None else whole_number("The number of threads", asked, 1, MAX_THREADS)
    return worker_count(asked, scheduler, 0)


def _parts(numbers: range, threads: int) -> list[range]:
    """Ever smaller, so that the threads end together with few parts to hand out."""
    parts, left = [], numbers
    least = max(1, len(left) // (12 * threads))
    while left:
        size = len(left) if threads == 1 else max(least, len(left) // (threads + 1))
        parts.append(left[:size])
        left = left[size:]
    return parts

"""Runs a search: picks the back end, keeps the tables within their memory, and minds threads."""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from outplay import rules
from outplay.errors import InvalidInput
from outplay.game import MAX_PLIES, Policy, Position
from outplay.limits import Limits
from outplay.search.budget import NEVER, Budget, Clock, Meter, Worker
from outplay.search.exact import Memory
from outplay.search.kernels import Backend, Kernel, Kind, Order, PythonKernel, Rig
from outplay.search.primitives import Outgrown
from outplay.search.size import is_small_game, is_tree_within

_Answer = TypeVar("_Answer")

# A search that Python finishes in less time than a compile takes is left to Python. These are the
# sizes of such a search: as the leaves of a tree to a depth, and in nodes.
_SMALL_TREE, _FEW_NODES = 3_000, 3_000
_INTERPRETED_NODES = 100_000
_TICK = 0.004
_STACK = 2**26
_starting = threading.Lock()


@dataclass(frozen=True)
class Job(Generic[_Answer]):
    position: Position
    kinds: tuple[Kind, ...]
    policies: tuple[tuple[Policy, float], ...]
    limits: Limits
    search: Callable[[Mapping[Kind, Worker], Memory, Budget], _Answer]


@dataclass
class Run:
    """A search in progress, or the last one."""

    clock: Clock
    backend: Backend = "python"
    meters: Sequence[Meter] = field(default_factory=list)
    seconds: float | None = None


@dataclass
class _Held:
    kernel: Kernel
    rig: Rig
    weights: tuple[float, ...]


class Runner:
    """One engine's kernels and tables. It holds those of one game at a time."""

    def __init__(self, threads: int, memory: int, backend: str) -> None:
        self.threads, self.memory, self.backend = threads, memory, backend
        self.run = Run(Clock(None), seconds=0.0)
        self._game: type | None = None
        self._held: dict[Kind, _Held] = {}
        self._interpreted: dict[Kind, PythonKernel] = {}
        self._solved = Memory(memory // 2)
        self._pool: ThreadPoolExecutor | None = None

    def clear(self) -> None:
        for held in self._held.values():
            held.rig.clear()
        self._solved.graph = None

    def prepare(self, job: Job[_Answer]) -> Backend:
        """Compile what the job needs, if it is big enough to be compiled."""
        with rules.blaming_the_game():
            return _backend_of(self._kernels(job, self._is_native(job)))

    def do(self, job: Job[_Answer]) -> _Answer:
        with rules.blaming_the_game():
            native, used = self._is_native(job), 0.0
            # The guess that a search is small can be wrong, so Python only has so long to show it.
            limits = job.limits
            brief = (limits.seconds or NEVER) <= 2 or (limits.nodes or NEVER) <= _INTERPRETED_NODES
            if not native and self.backend == "auto" and not brief:
                answer = self._attempt(job, self._kernels(job, False), used, _INTERPRETED_NODES)
                if self.run.meters[0].nodes < _INTERPRETED_NODES:
                    return answer
                native, used = True, self.run.seconds or 0
            while True:
                try:
                    return self._attempt(job, self._kernels(job, native), used, NEVER)
                except Outgrown:
                    used = self.run.seconds or 0

    def _is_native(self, job: Job[_Answer]) -> bool:
        position, limits = job.position, job.limits
        if self.backend == "python" or getattr(position, "_outplay_interpreted", False):
            return False
        if self.backend == "native":
            return True
        if type(position) is self._game and not limits.repeatable:
            held = [self._held.get(kind) for kind in job.kinds]
            if all(one and one.kernel.backend == "native" for one in held):
                return True
        if (limits.nodes or NEVER) <= _FEW_NODES:
            return False
        if limits.depth and is_tree_within(position, limits.depth, _SMALL_TREE):
            return False
        return job.kinds == ("mcts",) or not is_small_game(position)

    def _kernels(self, job: Job[_Answer], native: bool) -> dict[Kind, Kernel]:
        game = type(job.position)
        if game is not self._game:
            self._game, self._held, self._interpreted = game, {}, {}
            self._solved.graph = None
        kernels: dict[Kind, Kernel] = {}
        for kind in job.kinds:
            policies = tuple(policy for policy, _ in job.policies if kind == "alphabeta")
            room = self.memory // len(job.kinds)
            order = Order(kind, game, policies, self.threads > 1 and kind != "mcts", room)
            kernel: Kernel | None = None
            if native:
                from outplay.compiler import native_kernel

                kernel = native_kernel(order, job.position)
            if kernel is None:
                if kind not in self._interpreted or self._interpreted[kind].order != order:
                    self._interpreted[kind] = PythonKernel(order, job.position)
                kernel = self._interpreted[kind]
            kernels[kind] = kernel
        return kernels

    def _rigs(self, job: Job[_Answer], kernels: Mapping[Kind, Kernel]) -> dict[Kind, Rig]:
        """The kernels' tables: those of the last search where they still hold, else new ones."""
        depth = job.limits.depth
        nodes = job.limits.expected_nodes(len(rules.legal_moves(job.position)) if depth else 0)
        weights = {
            kind: tuple(weight for _, weight in job.policies if kind == "alphabeta")
            for kind in kernels
        }
        room = self.memory // len(kernels)
        sizes = {kind: kernel.size_for(nodes, room) for kind, kernel in kernels.items()}
        for kind, kernel in kernels.items():
            held = self._held.get(kind)
            if held and held.kernel is kernel and held.weights == weights[kind]:
                if job.limits.repeatable and held.rig.size == sizes[kind]:
                    held.rig.clear()
                    continue
                if not job.limits.repeatable and sizes[kind] <= held.rig.size <= max(
                    room, sizes[kind]
                ):
                    sizes[kind] = held.rig.size
                    continue
            held = None
            self._held.pop(kind, None)
        spare = [kind for kind in self._held if kind not in kernels]
        if sum(sizes.values()) + sum(self._held[kind].rig.size for kind in spare) > self.memory:
            for kind in spare:
                del self._held[kind]
        solver = self._held.get("solver")
        if job.limits.repeatable or solver is None or solver.kernel.backend == "python":
            self._solved.graph = None
        for kind, kernel in kernels.items():
            if kind not in self._held:
                try:
                    self._held[kind] = _Held(
                        kernel, kernel.rig(self.threads, sizes[kind]), weights[kind]
                    )
                except (OSError, MemoryError):
                    raise InvalidInput(
                        f"This machine cannot give {sizes[kind]:,} bytes. Set a lower memory."
                    ) from None
        return {kind: self._held[kind].rig for kind in kernels}

    def _attempt(
        self, job: Job[_Answer], kernels: Mapping[Kind, Kernel], used: float, cap: int
    ) -> _Answer:
        limits, clock = job.limits, Clock(job.limits.stop)
        clock.began -= used
        rigs = self._rigs(job, kernels)
        for kind, rig in rigs.items():
            rig.begin(clock, self._held[kind].weights)
        threads = min(len(rig.workers) for rig in rigs.values())
        nodes = NEVER if limits.nodes is None else -(-limits.nodes // threads)
        deadline = NEVER if limits.seconds is None else int(limits.seconds * 1e6)
        meters = [Meter() for _ in range(threads)]
        run = self.run = Run(clock, _backend_of(kernels), meters)

        def search(thread: int) -> _Answer:
            workers = {kind: rig.workers[thread] for kind, rig in rigs.items()}
            budget = Budget(meters[thread], clock, min(nodes, cap), deadline)
            return job.search(workers, Memory(0) if thread else self._solved, budget)

        sys.setrecursionlimit(max(sys.getrecursionlimit(), 4 * MAX_PLIES))
        try:
            if all(kernel.backend == "python" for kernel in kernels.values()):
                return search(0)
            return self._supervise(search, threads, list(rigs.values()), clock, deadline)
        finally:
            run.seconds = clock.elapsed()

    def _supervise(
        self,
        search: Callable[[int], _Answer],
        threads: int,
        rigs: Sequence[Rig],
        clock: Clock,
        deadline: int,
    ) -> _Answer:
        """Native code sees neither the clock nor Ctrl-C, so this thread stays out and tells it."""
        self._pool = self._pool or ThreadPoolExecutor(self.threads, "outplay")
        done = threading.Lock()
        done.acquire()
        futures: list[Future[_Answer]] = []
        try:
            with _roomy_stacks():
                for thread in range(threads):
                    futures.append(self._pool.submit(search, thread))
            futures[0].add_done_callback(lambda _: done.release())
            while True:
                now = clock()
                for rig in rigs:
                    rig.tick(now)
                left = (deadline - now) / 1e6
                if done.acquire(timeout=left if 0 < left < _TICK else _TICK):
                    return futures[0].result()
        finally:
            clock.stopped = True
            for rig in rigs:
                rig.tick(NEVER)
            for future in futures:
                future.exception()


@contextmanager
def _roomy_stacks() -> Iterator[None]:
    """Threads started here have stack for the longest line of the largest positions."""
    with _starting:
        usual = threading.stack_size(_STACK)
        try:
            yield
        finally:
            threading.stack_size(usual)


def _backend_of(kernels: Mapping[Kind, Kernel]) -> Backend:
    return "native" if all(kernel.backend == "native" for kernel in kernels.values()) else "python"

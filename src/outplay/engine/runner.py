"""Runs a search: picks the back end, has it compiled, and minds its threads and its clock."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from outplay.compiler.errors import Outgrown
from outplay.engine.choosing import Policies
from outplay.engine.limits import Limits
from outplay.engine.model import Model, terms_of, weights_of
from outplay.engine.stand_ins import StandIn, is_interpreted, stand_in_for
from outplay.engine.workspaces import Need, Workspaces
from outplay.game import MAX_PLIES, Position, rules, watchdog
from outplay.game.payoffs import Form
from outplay.search import mcts, retrograde, solver
from outplay.search.budget import NEVER, Budget, Clock, Meter, SearchThread
from outplay.search.interpreted import PythonKernel
from outplay.search.kernels import Backend, BuiltKernel, Kernel, KernelSpec, Workspace
from outplay.search.margins import Fractional
from outplay.search.retrograde import GraphCache, GraphWanted
from outplay.search.size import has_quick_rules, is_small_game, is_tree_within

_log = logging.getLogger("outplay")

_Answer = TypeVar("_Answer")

# A search that Python finishes in less time than a compile takes is left to Python. These are the
# sizes of such a search: as the leaves of a tree to a depth, and in nodes.
_SMALL_TREE, _FEW_NODES = 3_000, 3_000
_INTERPRETED_NODES = 100_000
_TICK, _SHORTEST_TICK = 0.004, 0.0003
_NATIVE_PATIENCE = 0.02
"""How long one native call may go on after the time is up, if the search can do without it.
Python always gets longer, as breaking in could leave a table of the user's half filled."""
_STACK = 2**27
_starting = threading.Lock()


@dataclass(frozen=True)
class SearchJob(Generic[_Answer]):
    position: Position
    kernels: tuple[Kernel, ...]
    policies: Policies
    limits: Limits
    search: Callable[[Position, Mapping[Kernel, SearchThread], GraphCache, Budget], _Answer]
    basis: Hashable = None
    """What the entries of a kernel that evaluates rest on, beside the policies."""


@dataclass
class SearchRun:
    """A search in progress, or the last one."""

    clock: Clock
    backend: Backend = "python"
    meters: Sequence[Meter] = field(default_factory=list)
    seconds: float | None = None


class Runner:
    """One engine's kernels and tables. It holds those of one game at a time."""

    def __init__(self, threads: int, memory: int, backend: str) -> None:
        self.threads, self.memory, self.backend = threads, memory, backend
        self.run = SearchRun(Clock(None), seconds=0.0)
        self._game: tuple[type, Form] | None = None
        self._held = Workspaces(threads, memory)
        self._interpreted: dict[Kernel, PythonKernel] = {}
        self._ranked = False
        """Whether Python has met a result with a fraction."""
        self._circles = False
        """Whether a search of this game has needed retrograde analysis."""
        self._prepared: tuple[type, Form] | None = None
        self.graphs = GraphCache()
        self._pool: ThreadPoolExecutor | None = None
        self._compiling: Future[list[BuiltKernel | None]] | None = None
        self._said: set[str] = set()
        self.waits = True

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the settings, and tables of its own."""
        return Runner, (self.threads, self.memory, self.backend), {"waits": self.waits}

    def clear(self) -> None:
        self._held.clear()
        self.graphs.clear()

    def rest(self, backend: Backend) -> None:
        """Note an answer that took no search."""
        self.run = SearchRun(Clock(None), backend, seconds=0.0)

    def prepare(self, job: SearchJob[_Answer]) -> Backend:
        """Compile what the job needs, if it is big enough to be compiled."""
        with rules.blaming_the_game():
            self._prepared = _game_of(job.position)
            stand_in, patience = self._stand_in(job), None if self.waits else 0
            return _backend_of(self._chosen(job, stand_in, self._is_native(job), patience)[1])

    def do(self, job: SearchJob[_Answer]) -> _Answer:
        with rules.blaming_the_game():
            limits, begun, stand_in = job.limits, time.perf_counter(), self._stand_in(job)
            native, used = self._is_native(job), 0.0
            is_compiling = self._compiling is not None and not self._compiling.done()
            strict = limits.seconds and (is_compiling or not self.waits)
            # The guess that a search is small can be wrong, so Python only has so long to show it.
            brief = (limits.seconds or NEVER) <= 2 or (limits.nodes or NEVER) <= _INTERPRETED_NODES
            on_trial = not native and self.backend == "auto" and not brief
            on_trial = on_trial and not is_interpreted(job.position)
            while True:
                # Native code in a third of the time is far better than Python in all of it.
                patience = (limits.seconds or 0) * 2 / 3 - (time.perf_counter() - begun)
                chosen, built = self._chosen(
                    job, stand_in, native, max(0, patience) if strict else None
                )
                used = time.perf_counter() - begun if strict else used
                try:
                    if stand_in and chosen is not job:
                        return stand_in.translated(self._attempt(chosen, built, used, NEVER))
                    answer = self._attempt(
                        job, built, used, _INTERPRETED_NODES if on_trial else NEVER
                    )
                    if not on_trial or self.run.meters[0].nodes < _INTERPRETED_NODES:
                        return answer
                    native, on_trial = True, False
                except Fractional:
                    self._ranked, self._interpreted = True, {}
                except Outgrown:
                    pass
                except GraphWanted:
                    self._circles = True
                    # Whoever has prepared counts on the clock, and could not foresee this compile.
                    strict = strict or (self._prepared == self._game and limits.seconds)
                used = self.run.seconds or 0

    def _is_native(self, job: SearchJob[_Answer]) -> bool:
        position, limits = job.position, job.limits
        if self.backend == "python" or is_interpreted(position):
            return False
        # Python takes a thousand times as long over a network, so no search with one is small.
        if self.backend == "native" or any(isinstance(one, Model) for one, _ in job.policies):
            return True
        held = _game_of(position) == self._game and all(map(self._held.is_native, job.kernels))
        if held and not limits.repeatable:
            return True
        if (limits.nodes or NEVER) <= _FEW_NODES or (
            limits.depth and is_tree_within(position, limits.depth, _SMALL_TREE)
        ):
            return not has_quick_rules(position)
        return job.kernels in ((mcts.KERNEL,), (mcts.GUIDED,)) or not is_small_game(position)

    def _stand_in(self, job: SearchJob[_Answer]) -> StandIn | None:
        """A caller's policies are written for the position itself, so they rule a stand-in out.

        A model, though, reads the stand-in's fields.
        """
        fits = _are_models(job) or job.policies == own_policies(job.position)
        return stand_in_for(job.position) if fits and self.backend != "python" else None

    def _chosen(
        self,
        job: SearchJob[_Answer],
        stand_in: StandIn | None,
        native: bool,
        patience: float | None,
    ) -> tuple[SearchJob[_Answer], dict[Kernel, BuiltKernel]]:
        """The job as it is to be done, and its kernels.

        A stand-in does it if all of them compile, however small it is: such rules are slow in
        Python. Otherwise any that is not compiled within the patience is interpreted.
        """
        game = _game_of(job.position)
        if game != self._game:
            self._game, self._interpreted, self._ranked, self._circles = game, {}, False, False
            self._held = Workspaces(self.threads, self.memory)
            self.graphs.clear()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 4 * MAX_PLIES))
        if stand_in:
            policies = job.policies if _are_models(job) else own_policies(stand_in.position)
            inner = replace(job, position=stand_in.position, policies=policies)
            specs = self._specs(inner)
            if all(found := self._compiled(specs, inner.position, patience)):
                kernels = (spec.kernel for spec in specs)
                return inner, dict(zip(kernels, filter(None, found), strict=True))
        specs = self._specs(job)
        compiled = self._compiled(specs, job.position, patience) if native else [None] * len(specs)
        return job, {
            spec.kernel: built or self._in_python(spec, job.position)
            for spec, built in zip(specs, compiled, strict=True)
        }

    def _specs(self, job: SearchJob[_Answer]) -> list[KernelSpec]:
        (game, form), policies = _game_of(job.position), terms_of(job.policies, job.position)
        threads = self.threads > 1 and not form.has_chance
        works_back = self._circles and not set(job.kernels).isdisjoint(solver.KERNELS)
        return [
            KernelSpec(kernel, game, form, policies * kernel.evaluates, threads and kernel.threads)
            for kernel in (*job.kernels, *[retrograde.KERNEL] * works_back)
        ]

    def _in_python(self, spec: KernelSpec, position: Position) -> PythonKernel:
        kept = self._interpreted.get(spec.kernel)
        if kept is None or kept.spec != spec:
            kept = self._interpreted[spec.kernel] = PythonKernel(spec, position, self._ranked)
        return kept

    def _compiled(
        self, specs: list[KernelSpec], position: Position, patience: float | None
    ) -> Sequence[BuiltKernel | None]:
        from outplay.search import compiling

        room = self._room([spec.kernel for spec in specs])

        def each(get: Callable[..., BuiltKernel | None]) -> list[BuiltKernel | None]:
            return [get(spec, position, room) for spec in specs]

        if patience is None:
            return each(compiling.native_kernel)
        if all(built := each(compiling.ready_kernel)):
            return built
        if self._compiling is None or self._compiling.done():
            pool = ThreadPoolExecutor(1, "outplay-compiler")
            self._compiling = pool.submit(each, compiling.native_kernel)
            pool.shutdown(wait=False)
        wait([self._compiling], patience)
        return each(compiling.ready_kernel)

    def _room(self, kernels: Collection[Kernel]) -> int:
        """The bytes of each one's table. A graph has a room of its own."""
        return self.memory // max(1, len(kernels) - (retrograde.KERNEL in kernels))

    def _begin(
        self, job: SearchJob[_Answer], kernels: Mapping[Kernel, BuiltKernel], clock: Clock
    ) -> dict[Kernel, Workspace]:
        limits, room, graph_room = job.limits, self._room(kernels), self.memory // 2
        if job.kernels in ((solver.KERNEL,), (solver.GUIDED,)):
            # Where play can circle, a table serves only to find a near end.
            graph_room = self.memory - self.memory // 8
            room //= 8 if self._circles and not limits.repeatable else 1
        elif job.kernels == (retrograde.KERNEL,):
            graph_room = self.memory
        nodes = limits.expected_nodes(len(rules.legal_moves(job.position)) if limits.depth else 0)
        needs = {}
        for kernel, built in kernels.items():
            weights = weights_of(job.policies * kernel.evaluates, job.position)
            size = built.size_for(nodes, room)
            # A table's size sways the search, so one that must repeat gets the same size each time.
            most = max(size, 0 if limits.repeatable else room)
            needs[kernel] = Need(
                built, weights, size, most, job.basis if kernel.evaluates else None
            )
        self._held.release(needs)
        if limits.repeatable or not self._held.is_native(retrograde.KERNEL):
            self.graphs.clear()
        workspaces = {}
        for kernel, need in needs.items():
            workspaces[kernel] = self._held.take(kernel, need, empty=limits.repeatable)
            workspaces[kernel].begin(clock, need.weights)
        if not workspaces.keys().isdisjoint((*solver.KERNELS, retrograde.KERNEL)):
            graph = workspaces.get(retrograde.KERNEL)
            self.graphs.use(graph.workers if graph else (), graph_room)
        return workspaces

    def _attempt(
        self, job: SearchJob[_Answer], kernels: Mapping[Kernel, BuiltKernel], used: float, cap: int
    ) -> _Answer:
        limits, clock = job.limits, Clock(job.limits.stop)
        clock.began -= used
        workspaces = self._begin(job, kernels, clock)
        threads = min(len(workspaces[kernel].workers) for kernel in job.kernels)
        nodes = NEVER if limits.nodes is None else -(-limits.nodes // threads)
        deadline = NEVER if limits.seconds is None else int(limits.seconds * 1e6)
        meters = [Meter() for _ in range(threads)]
        run = self.run = SearchRun(clock, _backend_of(kernels), meters)
        audited = used

        def search(thread: int) -> _Answer:
            def patience(native: bool) -> float | None:
                if clock.stopped:
                    return 0  # Nobody waits for this thread's answer.
                if clock() < deadline:
                    return None
                return _NATIVE_PATIENCE if native and meters[thread].can_halt else watchdog.LONG

            workers = {kernel: workspaces[kernel].workers[thread] for kernel in job.kernels}
            budget = Budget(meters[thread], clock, min(nodes, cap), deadline)
            with watchdog.Watch(patience):
                graphs = GraphCache() if thread else self.graphs
                return job.search(job.position, workers, graphs, budget)

        def audit() -> None:
            nonlocal audited
            searched = (clock.elapsed() - audited) / len(workspaces)
            for workspace in workspaces.values():
                workspace.audit(searched, lambda: (deadline - clock()) / 1e6)
            audited = clock.elapsed()

        try:
            if all(built.backend == "python" for built in kernels.values()):
                answer = search(0)
                audit()
            else:
                answer = self._supervise(
                    search, audit, threads, [*workspaces.values()], clock, deadline
                )
        finally:
            run.seconds = clock.elapsed()
        if (place := meters[0].broken_off) and place not in self._said:
            self._said.add(place)
            _log.warning("%s: the time ran out while this was running, so it was stopped.", place)
        return answer

    def _supervise(
        self,
        search: Callable[[int], _Answer],
        audit: Callable[[], None],
        threads: int,
        workspaces: Sequence[Workspace],
        clock: Clock,
        deadline: int,
    ) -> _Answer:
        """Native code sees neither the clock nor Ctrl-C, so this thread stays out and tells it.

        Meanwhile it compares what the search visits with Python.
        """
        self._pool = self._pool or ThreadPoolExecutor(self.threads, "outplay")
        done = threading.Lock()
        done.acquire()
        futures: list[Future[_Answer]] = []
        # A share of a brief search, such as the solver's, must not last until a late tick.
        tick = min(_TICK, max(_SHORTEST_TICK, deadline / 1e6 / 32))
        try:
            with _roomy_stacks():
                for thread in range(threads):
                    futures.append(self._pool.submit(search, thread))
            futures[0].add_done_callback(lambda _: done.release())
            while True:
                now = clock()
                for workspace in workspaces:
                    workspace.tick(now)
                left = (deadline - now) / 1e6
                finished = done.acquire(timeout=left if 0 < left < tick else tick)
                audit()
                if finished:
                    return futures[0].result()
        finally:
            clock.stopped = True
            for workspace in workspaces:
                workspace.tick(NEVER)
            for future in futures:
                future.exception()


def _game_of(position: Position) -> tuple[type, Form]:
    """One class may serve for any number of players."""
    return type(position), rules.form_of(position)


def own_policies(position: Position) -> Policies:
    """The game's own, each with its weight."""
    return tuple((policy, 1) for policy in rules.default_policies(position))


@contextmanager
def _roomy_stacks() -> Iterator[None]:
    """Threads started here have stack for the longest line of the largest positions."""
    with _starting:
        usual = threading.stack_size(_STACK)
        try:
            yield
        finally:
            threading.stack_size(usual)


def _are_models(job: SearchJob[_Answer]) -> bool:
    return all(isinstance(policy, Model) for policy, _ in job.policies)


def _backend_of(kernels: Mapping[Kernel, BuiltKernel]) -> Backend:
    """Retrograde analysis may be the last to be ready, and is a small part of a search."""
    others = [built for kernel, built in kernels.items() if kernel is not retrograde.KERNEL]
    is_native = all(built.backend == "native" for built in others or kernels.values())
    return "native" if is_native else "python"

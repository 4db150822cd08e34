"""Solves a batch of an opening's positions: on threads that share one table, or on a cluster."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from outplay import notation
from outplay.bookmaking.order import Order, plain_key
from outplay.bookmaking.walk import Node
from outplay.engine import Engine, Prover, does_not_fit, with_solver
from outplay.engine.limits import Limits
from outplay.engine.model import searched
from outplay.game import Position, rules
from outplay.game.moves import Stored
from outplay.loading import GameSpec
from outplay.results import Row, Solution
from outplay.search.bindings import end_of
from outplay.search.budget import Budget
from outplay.search.endings import Ending, ending_in
from outplay.search.kernels import Backend
from outplay.search.primitives import Halt, TooLong
from outplay.workers.cluster import ClusterPool
from outplay.workers.pools import spread
from outplay.workers.sources import Sources, Unpacked

Entries: TypeAlias = list[tuple[int, Ending]]
"""A position's, and before it that after a best move, by which the move is found again."""

Keep: TypeAlias = Callable[[Entries], None]


def _entries(position: Position, solution: Solution) -> Entries:
    ending, child = ending_in(solution), rules.after(position, solution.move)
    own = [(plain_key(position), ending)]
    if end_of(child) is not None:
        return own
    same_side = rules.turn_of(child) == rules.turn_of(position)
    return [(plain_key(child), ending.moved(-1, same_side)), *own]


class LocalSolvers:
    def __init__(self, order: Order) -> None:
        self._order, self._lock = order, threading.Lock()
        self._engine = Engine(threads=order.threads, memory=order.memory, book=False)
        self.backend: Backend | None = None
        """None until something has been solved."""

    def solve(self, nodes: Sequence[Node], keep: Keep) -> None:
        """Each thread takes a position of its own, and at the end helps with those of others."""
        waiting, begun = deque(range(len(nodes))), list[int]()

        def take() -> int | None:
            with self._lock:
                begun.extend([waiting.popleft()] if waiting else [])
                return begun[-1] if begun else None

        def work(root: Position, prove: Prover, budget: Budget) -> bool | None:
            with suppress(Halt, TooLong):
                while (number := take()) is not None:
                    position = searched(nodes[number].position)
                    entries = _entries(position, prove(position).solve(budget))
                    with self._lock:
                        if number in begun:
                            keep(entries)
                            begun.remove(number)
                return True
            return None

        limits = Limits(None, None, None, None)
        if nodes:
            if not with_solver(self._engine, self._order.root, limits, work):
                raise does_not_fit()
            self.backend = self._engine.statistics.backend

    def close(self) -> None:
        """Give back the table's memory."""
        del self._engine


class ClusterSolvers:
    """Each worker has a table of its own, and takes neighbouring positions."""

    def __init__(self, order: Order, game: GameSpec, address: str) -> None:
        self._order = order
        self.backend: Backend | None = None
        self._pool = ClusterPool(_Job(game, Sources.collect([game.name]), order.memory), address)

    def solve(self, nodes: Sequence[Node], keep: Keep) -> None:
        lines = (notation.stored_line(self._order.start, node.line()) for node in nodes)
        for _, (entries, backend) in spread(self._pool, lines, len(nodes)):
            self.backend = backend
            keep(entries)

    def close(self) -> None:
        self._pool.close()


@dataclass(frozen=True)
class _Job:
    game: GameSpec
    sources: Sources
    memory: int

    def start(self) -> "_Worker":
        return _Worker(self)


class _Worker:
    def __init__(self, job: _Job) -> None:
        self._files, self._stop = Unpacked(job.sources), threading.Event()
        self._start = self._files.game(job.game).start()
        self._engine = Engine(memory=job.memory, book=False)

    def run(self, line: Sequence[Stored]) -> tuple[Entries, Backend]:
        position = notation.replay(self._start, map(notation.as_notation, line))
        solution = self._engine.solve(position, stop=self._stop)
        return _entries(position, solution), self._engine.statistics.backend

    def close(self) -> None:
        self._stop.set()
        self._files.close()


def find_easy(order: Order, nodes: Sequence[Node], tell: Callable[[Node, bool], None]) -> None:
    """Tell of each whether a new engine finds who wins, and how, within the nodes to `follow`."""
    engines, limits = threading.local(), Limits(None, None, order.follow, None)

    def decide(root: Position, prove: Prover, budget: Budget) -> Row | None:
        with suppress(Halt, TooLong):
            return prove(root).decide(budget)
        return None

    def is_easy(node: Node) -> bool:
        if not hasattr(engines, "own"):
            engines.own = Engine(memory="32MiB", book=False)
        return with_solver(engines.own, node.position, limits, decide) is not None

    pool = ThreadPoolExecutor(order.threads, "outplay-book")
    try:
        for node, verdict in zip(nodes, pool.map(is_easy, nodes), strict=True):
            tell(node, verdict)
    finally:
        pool.shutdown(cancel_futures=True)

"""The book of a whole game: every position is listed and solved, and then sorted by its key."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from outplay.bookmaking import kernel, layouts
from outplay.bookmaking.checkpoint import Checkpoint
from outplay.bookmaking.order import Order, plain_key
from outplay.bookmaking.walk import key_of_an_end
from outplay.compiler.errors import REPORT, Outgrown
from outplay.compiler.primitives import unpack
from outplay.compiler.runtime.memory import Memory
from outplay.engine.books import keys
from outplay.engine.books.file import Block, entries_a_block
from outplay.engine.limits import Limits
from outplay.engine.runner import Runner, SearchJob
from outplay.errors import InvalidInput, OutplayError
from outplay.game import Position
from outplay.game.playouts import playout
from outplay.search import retrograde
from outplay.search.bindings import end_of
from outplay.search.budget import Budget, SearchThread
from outplay.search.endings import Ending
from outplay.search.native import NativeThread
from outplay.search.primitives import Halt
from outplay.search.retrograde import Graph, GraphCache, graph_from
from outplay.search.retrograde.chances import ChanceGraph
from outplay.search.retrograde.kernel import LIST
from outplay.search.strategy import Threads

CHECKPOINT_GAP = 30.0
"""In seconds."""

_SAMPLED_PLIES, _LONGEST_GAME = 40, 400
_MOST_TWINS, _TWINS_IF_IT_FITS = 3, 20
_TRIED = {True: 3_000_000, False: 30_000}
"""The moves of random games that a merged graph must hold: natively, and in Python."""


def make(order: Order) -> None:
    def run(root: Position, threads: Threads, graphs: GraphCache, budget: Budget) -> None:
        with suppress(Halt):  # The runner has been interrupted, and says so.
            _Maker(order, graphs, threads[kernel.KERNEL], budget).make()

    kernels = retrograde.KERNEL, kernel.KERNEL
    job = SearchJob(order.root, kernels, (), Limits(None, None, None, None), run)
    Runner(order.threads, order.memory, "native").do(job)


class _Maker:
    def __init__(
        self, order: Order, graphs: GraphCache, worker: SearchThread, budget: Budget
    ) -> None:
        self._order, self._workers, self._worker = order, graphs.workers, worker
        self._budget, self._root = budget, worker.admit(order.root)
        self._build = worker.build if isinstance(worker, NativeThread) else None
        self._layout: Any
        try:
            self._layout = self._build and layouts.keying_of(self._build)
        except layouts.Indistinct:
            if not order.has_hook:
                raise keys.indistinct(order.root) from None
            self._layout = str(self._build and self._build.position)
        self._checkpoint = Checkpoint(order, self._layout)
        self._begin(merges=True)

    def make(self) -> None:
        if not self._checkpoint.restore(self._graph):
            self._begin(merges=True)
            self._refuse_if_vast()
        self._solve()
        if self._order.has_hook and self._graph.merges and not self._is_closed():
            self._begin(merges=False)
            self._solve()
        self._order.status = lambda: f"saving {self._graph.count:,} positions"
        self._save_natively() if self._build else self._save_in_python()
        self._checkpoint.path.unlink(missing_ok=True)

    def _begin(self, merges: bool) -> None:
        self._graph = graph_from(self._order.root, self._workers, self._order.memory, merges)
        self._share()

    def _run(self, *arguments: int) -> int:
        return self._budget.run(self._worker, self._root, *(*arguments, 0, 0)[:3])

    def _share(self) -> None:
        for name in kernel.GRAPH_ARRAYS:
            self._worker.share(name, self._graph.arrays[name])

    def _refuse_if_vast(self) -> None:
        """By the birthday paradox: among n positions, about √n random games have two that meet.

        So many are played that a game which fits would have some twenty such pairs. It has three or
        fewer with odds of 1 in 300,000, and less if some positions are likelier than others.
        """
        rng, root = random.Random(0), self._order.root
        longest = max(sum(1 for _ in playout(root, rng, _SAMPLED_PLIES)) for _ in range(5))
        self._order.status = lambda: "judging its size"
        for plies in (longest - 1, longest * 2 // 3) if longest > 2 else ():
            reached, games, tries = set[object](), 0, 0
            while games - len(reached) <= _MOST_TWINS and tries < 200 + 20 * games:
                if self._run(kernel.REACH, tries := tries + 1, plies):
                    reached.add(self._worker.array("reached")[0])
                    games += 1
                pairs, twins = games * (games - 1) // 2, games - len(reached)
                if pairs > _TWINS_IF_IT_FITS * self._graph.capacity and twins <= _MOST_TWINS:
                    met = f"hardly any two of {games:,} random games meet at ply {plies}"
                    raise self._too_large(met)

    def _too_large(self, evidence: str) -> InvalidInput:
        return InvalidInput(
            f"This game has more than the {self._graph.capacity:,} positions that fit in "
            f"{self._order.memory / 2**20:,.4g} MiB: {evidence}. Give it more --memory, solve only "
            "the opening with --plies, or try a smaller board."
        )

    def _solve(self) -> None:
        graph, budget, saved = self._graph, self._budget, time.monotonic()
        self._order.status = lambda: _status_of(graph)
        while not graph.is_solved:
            with suppress(Halt):
                deadline = budget.clock() + int(CHECKPOINT_GAP * 1e6)
                if not graph.complete(replace(budget, deadline=deadline)):
                    raise self._too_large("it has filled them")
            if budget.spent or time.monotonic() - saved > CHECKPOINT_GAP / 2:
                self._checkpoint.save(graph)
                saved = time.monotonic()
            if budget.spent:
                raise Halt

    def _is_closed(self) -> bool:
        """Whether random games stay in the graph.

        Positions with one key have one value, but their moves need not lead to the same keys.
        """
        self._share()
        end, number = self._budget.meter.nodes + _TRIED[bool(self._build)], 0
        while self._budget.meter.nodes < end and number < 20 * self._graph.count:
            if not self._run(kernel.COVER, number := number + 1, _LONGEST_GAME):
                return False
        return True

    def _save_natively(self) -> None:
        order, graph, worker = self._order, self._graph, self._worker
        graph.release("index")
        self._share()
        width = worker.counters[kernel.WIDTH] = self._run(kernel.MEASURE)
        memory = Memory(8 * width * graph.count) if order.has_hook else graph.arrays["positions"]
        worker.share("keys", memory)
        keys_ends = not order.has_hook or self._write_keys_of_all()
        keying = self._keying(width)
        try:
            count = self._run(kernel.ENTRIES, keys_ends)
        except kernel.Untrue:
            raise keys.untrue(None) from None

        def blocks() -> Iterator[Block]:
            step, cells = entries_a_block(8 * width), graph.arrays["cells"].bytes[: 8 * count]
            for at in range(0, count, step):
                if self._budget.spent:
                    raise Halt
                endings = bytes(cells[8 * at : 8 * (at + step)])
                yield Block(bytes(memory.bytes[8 * width * at :][: width * len(endings)]), endings)

        facts = {"positions": worker.counters[kernel.POSITIONS], "merges": graph.merges}
        order.save(keying, graph.margins, blocks(), backend="native", **facts)

    def _write_keys_of_all(self) -> bool:
        """False if the hook fails for a finished position, as it may, and those have no keys."""
        try:
            self._run(kernel.KEYS, True)
        except (Halt, Outgrown):
            raise
        except Exception:
            self._run(kernel.KEYS, False)
            return False
        return True

    def _keying(self, width: int) -> Any:
        assert self._build
        if self._order.has_hook:
            hook: Any = self._build.roots["key"]
            low, high = hook.range
            return keys.by_hook(low, high, 64 * width)
        keyer = keys.keyer_of(self._layout)
        for ply in playout(self._order.root, random.Random(0), _LONGEST_GAME):
            if keyer(ply.position) != int.from_bytes(self._worker.admit(ply.position), "little"):
                raise OutplayError(f"A book cannot spell this game's positions: {REPORT}")
        return self._layout

    def _save_in_python(self) -> None:
        graph, entries, ends = self._graph, dict[int, Ending](), set()
        for number in range(graph.count):
            position = unpack(graph.arrays["positions"][number])
            if end_of(position) is not None:
                ends.add(key_of_an_end(position, plain_key))
                continue
            key, ending = plain_key(position), graph.ending_at(number)
            if key in entries and not self._order.has_hook:
                raise keys.indistinct(position)
            if entries.setdefault(key, ending) != ending and not isinstance(graph, ChanceGraph):
                raise keys.untrue(position)
        facts = {"positions": len(entries) + len(ends), "merges": graph.merges}
        self._order.save_entries(entries, graph.margins, backend="python", **facts)


def _status_of(graph: Graph) -> str:
    if graph.stage.phase == LIST:
        return f"{graph.count:,} positions, {graph.count / graph.capacity:.0%} of the memory"
    if isinstance(graph, ChanceGraph):
        return f"{graph.settled:,} of {graph.count:,} positions have their values"
    sweeps = f", sweep {graph.stage.sweeps}" if graph.stage.sweeps else ""
    return f"working back through {graph.count:,} positions{sweeps}"

"""A compiled kernel at work: its table, its threads' memory, and its audit."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from outplay.compiler.compilation import Code
from outplay.compiler.errors import Outgrown
from outplay.compiler.primitives import Work
from outplay.compiler.runtime.calling import Faulted
from outplay.compiler.runtime.memory import Memory
from outplay.game import Move, Position
from outplay.search.audit import Allowance, Witnesses
from outplay.search.budget import NEVER, Clock
from outplay.search.comparison import Comparison
from outplay.search.evaluation import Weights
from outplay.search.kernels import Backend, KernelSpec, KeyShape
from outplay.search.primitives import NODE_LIMIT, NODES, PAUSE, TABLE_SIZE, Halt
from outplay.search.table import TableLayout

_FIRST_TABLE = 2**20
_FIRST_AUDIT = 0.05


class NativeKernel:
    backend: Backend = "native"

    def __init__(self, spec: KernelSpec, code: Code, layout: TableLayout, keys: KeyShape) -> None:
        assert code.base
        self.spec, self.code, self.layout, self.keys = spec, code, layout, keys
        longest = code.base.build.trial_seconds + code.build.trial_seconds
        self.allowance = Allowance(_FIRST_AUDIT, longest)
        self.misfit: Position | None = None
        """A position that a search has met and this code was not compiled for."""
        self._packed: tuple[Position | None, bytes | None] = (None, None)

    def pack(self, position: Position) -> bytes | None:
        last, data = self._packed
        if last is not position:
            self._packed = position, (data := self.code.build.pack(position))
        return data

    def size_for(self, nodes: int, room: int) -> int:
        return self.spec.kernel.size(self.layout, nodes, room)

    def workspace(self, threads: int, size: int) -> "NativeWorkspace":
        return NativeWorkspace(self, threads if self.spec.threads else 1, size)


class TableMemory:
    """A table's memory. A compact table starts small enough for the cache, and grows."""

    def __init__(self, layout: TableLayout, size: int, grows: bool) -> None:
        self.memory, self._size, self._layout = Memory(size, huge=True), size, layout
        first = max(_FIRST_TABLE, layout.smallest) if grows and layout.key_bits else size
        self._first = self._used = min(size, first)
        self.nodes = 0

    @property
    def measure(self) -> int:
        """What the kernel takes as `TABLE_SIZE`."""
        return self._used // (8 * self._layout.bucket_words) - bool(self._layout.key_bits)

    @property
    def room(self) -> int:
        """The nodes that can be searched before the table should grow."""
        return NEVER if self._used == self._size else max(0, self._used // 4 - self.nodes)

    def grow(self) -> None:
        for _ in range(2):
            if self._used < self._size:
                ctypes.memmove(self.memory.address + self._used, self.memory.address, self._used)
                self._used *= 2

    def clear(self) -> None:
        self._used, self.nodes = self._first, 0
        self.memory.zero(0, self._used)


class NativeWorkspace:
    def __init__(self, kernel: NativeKernel, threads: int, size: int) -> None:
        self.size, self._kernel = size, kernel
        self._table = TableMemory(kernel.layout, size, grows=threads == 1)
        self._shared = {
            name: Memory(8 * array.length)
            for name, array in kernel.code.storage.items()
            if array.shared and array.length
        }
        self.workers: Sequence[NativeThread] = [
            NativeThread(kernel, self._table, self._shared) for _ in range(threads)
        ]
        first = self.workers[0]
        self._witnesses = Witnesses(
            first.counters, lambda at: first.context.packed("witnesses", at)
        )

    def begin(self, clock: Clock, weights: Weights) -> None:
        for memory in self._shared.values() if len(self.workers) > 1 else ():
            memory.zero(0, len(memory.bytes))
        self._witnesses.reset()
        self.tick(clock())
        for worker in self.workers:
            worker.counters[PAUSE] = 0
            weights.load(worker.array)
            worker.weights = weights

    def tick(self, now: int) -> None:
        for worker in self.workers:
            worker.context.tell_time(now)

    def audit(self, searched: float, left: Callable[[], float]) -> None:
        positions = map(self._kernel.code.build.position_from, self._witnesses)

        def examine(position: Position) -> None:
            self._comparison.weigh(self.workers[0].weights)
            self._comparison.examine(position, left)

        self._kernel.allowance.spend(searched, left, positions, examine)

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self._kernel.code, self._kernel.spec.policies)

    def clear(self) -> None:
        learned = self._kernel.spec.kernel.learned
        for name in learned:
            if name == "table":
                self._table.clear()
                continue
            for worker in self.workers:
                worker.context.zero(name)


class NativeThread:
    def __init__(self, kernel: NativeKernel, table: TableMemory, shared: dict[str, Memory]) -> None:
        self._kernel, self._table, self.context = kernel, table, kernel.code.context()
        self.margins, self.move_words = kernel.keys.margins, kernel.keys.move_words
        for name, memory in {"table": table.memory, **shared}.items():
            self.context.share(name, memory)
        self.counters = self.context.array("counters")
        self.weights = Weights()
        self.build, self.share = kernel.code.build, self.context.share
        self.position_bytes = self.build.sizes.position

    def array(self, name: str) -> Any:
        memory = self._table.memory
        return (
            memory.words(0, len(memory.bytes) // 8) if name == "table" else self.context.array(name)
        )

    def admit(self, position: Position) -> bytes:
        if (data := self._kernel.pack(position)) is None:
            self._kernel.misfit = position
            raise Outgrown
        return data

    def move(self, name: str, index: int) -> Move:
        if name == "table":
            data = bytes(self._table.memory.words(8 * index, self.move_words))
        else:
            data = self.context.packed(name, index)
        return self._kernel.code.build.move_from(data)

    def position(self, name: str, index: int) -> Position:
        return self._kernel.code.build.position_from(self.context.packed(name, index))  # type: ignore[no-any-return]

    def run(self, position: bytes, *arguments: int) -> int:
        counters, table = self.counters, self._table
        limit = counters[NODE_LIMIT]
        while True:
            begun, room = counters[NODES], table.room
            counters[TABLE_SIZE], counters[NODE_LIMIT] = table.measure, min(limit, begun + room)
            counters[PAUSE] = min(counters[PAUSE], counters[NODE_LIMIT])
            try:
                return self.context.call("entry", position, *arguments)  # type: ignore[no-any-return]
            except Halt:
                if not begun + room <= counters[NODES] < limit:
                    raise
            except Faulted as faulted:
                self._recover(faulted)
            finally:
                table.nodes += counters[NODES] - begun
            table.grow()

    def _recover(self, faulted: Faulted) -> None:
        code = self._kernel.code
        work = Work(code.storage)
        self.weights.load(partial(getattr, work))
        code.recover(faulted, work)

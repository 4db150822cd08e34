"""Runs compiled code: its memory, its arguments, and what to do when it faults."""

import ctypes
import mmap
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from outplay import rules
from outplay.compiler import context, layout
from outplay.compiler.build import Build
from outplay.compiler.machine import Library
from outplay.compiler.program import Guess
from outplay.compiler.shape import FIELDS, MOVES
from outplay.game import Move, Position
from outplay.search import mcts
from outplay.search.budget import NEVER
from outplay.search.kernels import Backend, Order
from outplay.search.primitives import (
    BUSY,
    NODE_LIMIT,
    NODES,
    NOW,
    SIZES,
    TABLE_SIZE,
    Halt,
    Outgrown,
    Overtaken,
    TooLong,
    Work,
)

_SIGNALS = {context.HALT: Halt, context.TOO_LONG: TooLong, context.OVERTAKEN: Overtaken}
_HUGE_PAGE = 2**21
_FIRST_TABLE = 2**20


class Memory:
    """Zeroed pages, which take no room until they are touched."""

    def __init__(self, size: int, huge: bool = False) -> None:
        spare = _HUGE_PAGE if huge and size >= _HUGE_PAGE // 2 else 0
        private = {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE}
        pages = mmap.mmap(-1, size + 2 * spare, **private)
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages))
        skipped = -address % spare if spare else 0
        if spare and hasattr(mmap, "MADV_HUGEPAGE"):
            # A table is read at random, and with small pages most reads would miss the TLB too.
            with suppress(OSError):
                pages.madvise(mmap.MADV_HUGEPAGE)
        self.address = address + skipped
        self.bytes = memoryview(pages)[skipped : skipped + size]

    def words(self, start: int, count: int, code: Any = "q") -> Any:
        return self.bytes[start : start + 8 * count].cast(code)

    def zero(self, start: int, size: int) -> None:
        ctypes.memset(self.address + start, 0, size)


class NativeKernel:
    """A compiled kernel. After a guess has failed it is `retired`, and must be built again."""

    backend: Backend = "native"

    def __init__(self, order: Order, build: Build, library: Library) -> None:
        self.order, self.build, self.program, self.library = order, build, build.program, library
        self.retired: Guess | None = None
        self._admitted: tuple[Position | None, bytes] = (None, b"")

    def encode(self, position: Position) -> bytes:
        """A position's bytes. Raises `layout.Misfit` if this code was not compiled for it."""
        last, data = self._admitted
        if last is not position:
            data = layout.encode(self.program.lattice, position, self.program.position)
            data = data.ljust(self.program.position_size, b"\0")
            self._admitted = position, data
        return data

    def size_for(self, nodes: int, room: int) -> int:
        kind, bucket = self.order.kind, 8 * self.build.table.bucket_words
        if kind == "perft":
            return 8
        if kind == "mcts":
            return max(min(room, nodes * 64) // 8, (rules.MAX_MOVES + 1) * mcts.NODE) * 8
        # In powers of two, so that a slightly longer search does not replace the table.
        wanted = min(room, 1 << max(14, (nodes * bucket // 4).bit_length()))
        if self.build.key_bits:
            return max(1 << wanted.bit_length() - 1, self.build.compact_from)
        return max(1, min(wanted // bucket, 2**31 - 1)) * bucket

    def rig(self, threads: int, size: int) -> "NativeRig":
        return NativeRig(self, threads if self.order.threads else 1, size)


class Store:
    """A table's memory. A compact table starts small enough for the cache, and grows."""

    def __init__(self, kernel: NativeKernel, size: int, grows: bool) -> None:
        self.memory, self._size, self._kernel = Memory(size, huge=True), size, kernel
        build = kernel.build
        first = max(_FIRST_TABLE, build.compact_from) if grows and build.key_bits else size
        self._first = self._used = min(size, first)
        self.nodes = 0

    @property
    def measure(self) -> int:
        """What the kernel takes as `TABLE_SIZE`."""
        if self._kernel.order.kind == "mcts":
            return self._size // 8
        build = self._kernel.build
        return self._used // (8 * build.table.bucket_words) - bool(build.key_bits)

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
        if self._kernel.order.kind != "mcts":
            self.memory.zero(0, self._used)


class NativeRig:
    def __init__(self, kernel: NativeKernel, threads: int, size: int) -> None:
        self.size = size
        self._table, self._busy = Store(kernel, size, grows=threads == 1), Memory(8 * BUSY)
        self.workers: Sequence[NativeWorker] = [
            NativeWorker(kernel, self._table, self._busy) for _ in range(threads)
        ]

    def begin(self, clock: Callable[[], int], weights: tuple[float, ...]) -> None:
        if len(self.workers) > 1:
            self._busy.zero(0, 8 * BUSY)
        for worker in self.workers:
            worker.counters[NOW] = clock()
            for n, weight in enumerate(weights):
                worker.weights[n] = weight

    def tick(self, now: int) -> None:
        for worker in self.workers:
            worker.counters[NOW] = now

    def clear(self) -> None:
        self._table.clear()
        for worker in self.workers:
            worker.forget()


class NativeWorker:
    def __init__(self, kernel: NativeKernel, table: Store, busy: Memory) -> None:
        self._kernel, self._program = kernel, kernel.program
        self._offsets = kernel.program.offsets()
        self.largest_margin = kernel.build.largest_margin
        self.context = Memory(self._offsets["end"])
        self._header = self.context.words(0, context.POSITION // 8)
        self._header[context.TABLE // 8], self._header[context.BUSY // 8] = (
            table.memory.address,
            busy.address,
        )
        self._table, self._busy = table, busy
        self._entry = kernel.library.function("entry")
        self.counters, self.lines = self.array("counters"), self.array("lines")
        self.weights = self.context.words(self._offsets["weights"], kernel.program.weights, "d")
        self.tree = table.memory.words(0, len(table.memory.bytes) // 8)

    def array(self, name: str) -> Any:
        return self.context.words(self._offsets[name], SIZES[name])

    def forget(self) -> None:
        for name in ("history", "killers"):
            self.context.zero(self._offsets[name], 8 * SIZES[name])

    def admit(self, position: Position) -> bytes:
        try:
            return self._kernel.encode(position)
        except layout.Misfit:
            self._program.shape.explore(position)
            self._kernel.retired = Guess(FIELDS, "", "a position of another shape")
            raise Outgrown from None

    def move(self, packed: int) -> Move:
        data = packed.to_bytes(8, sys.byteorder, signed=True)
        return layout.decode(self._program.lattice, data, self._program.move)  # type: ignore[no-any-return]

    def position_at(self, offset: int) -> Any:
        data = bytes(self.context.bytes[offset : offset + self._program.position_size])
        return layout.decode(self._program.lattice, data, self._program.position)

    def run(self, position: bytes, *arguments: int) -> int:
        counters, table = self.counters, self._table
        limit = counters[NODE_LIMIT]
        while True:
            begun, room = counters[NODES], table.room
            counters[TABLE_SIZE], counters[NODE_LIMIT] = table.measure, min(limit, begun + room)
            try:
                return self.call(self._entry, position, *arguments)
            except Halt:
                if not begun + room <= counters[NODES] < limit:
                    raise
            finally:
                table.nodes += counters[NODES] - begun
            table.grow()

    def call(self, entry: Callable[..., int], position: bytes, *arguments: int) -> int:
        result = entry(self.context.address, position, *(*arguments, 0, 0, 0, 0)[:4])
        fault = self._header[context.FAULT // 8]
        if not fault:
            return result
        self._header[context.FAULT // 8] = 0
        if fault in _SIGNALS:
            raise _SIGNALS[fault]
        culprit = self.position_at(context.POSITION)
        self._ask_python(culprit)
        if fault == context.ERROR:
            self._kernel.retired = Guess(None, "", "an uncommon use of a built-in in these rules")
        elif self._kernel.retired is None:
            guess = self._kernel.retired = self._program.guesses[fault - context.FIRST_GUESS]
            self._program.shape.outgrown[guess.site] += 1
            if guess.site in (FIELDS, MOVES):
                self._program.shape.take_children(culprit)
        raise Outgrown

    def _ask_python(self, position: Position) -> None:
        """Make the call that faulted again in Python, which raises if the rules are at fault."""
        function = self._program.culprits[self._header[context.CULPRIT // 8]]
        word = self._header[context.ARGUMENTS // 8]
        given: dict[str, Callable[[], Any]] = {
            "work": lambda: Work(clock=int, table={}, weights=tuple(self.weights)),
            "position": lambda: position,
            "move": lambda: self.move(word),
        }
        names = self._program.roots[function].parameters
        function(*(given[name]() if name in given else word for name in names))

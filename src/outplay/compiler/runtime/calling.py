"""Calls compiled code: a thread's memory, the arguments, the answer, and a fault's details."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.compiler.primitives import Storage
from outplay.compiler.runtime import context
from outplay.compiler.runtime.build import Build, Fault, Root
from outplay.compiler.runtime.machine import Library
from outplay.compiler.runtime.memory import Memory
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import WORD, Packed
from outplay.game import watchdog


class Faulted(Exception):
    """A root has met an error or a failed guess, with this position and this move or number."""

    def __init__(self, fault: Fault, root: str, position: Any, argument: bytes) -> None:
        self.fault, self.root, self.position, self.argument = fault, root, position, argument


class Context:
    """One thread's memory for a build, laid out as `context` draws it."""

    def __init__(self, build: Build, library: Library, storage: Storage) -> None:
        self._build, self._library, self._storage = build, library, storage
        self._sizes = build.sizes
        self._offsets = context.array_offsets(storage, self._sizes)
        self._start = build.caches * context.CACHE
        self._memory = Memory(self._start + self._offsets[""])
        self._header = self._memory.words(self._start, context.ARGUMENT // 8)
        self._functions: dict[str, Callable[..., None]] = {}
        self._shared: dict[str, Memory] = {}

    def array(self, name: str) -> Any:
        """One of the kernel's arrays of numbers."""
        declared = self._storage[name]
        code = context.code_of(declared)
        return self._memory.words(self._start + self._offsets[name], declared.length, code)

    def zero(self, name: str) -> None:
        self._memory.zero(self._start + self._offsets[name], self.array(name).nbytes)

    def share(self, name: str, memory: Memory) -> None:
        self._memory.words(self._start + self._offsets[name], 1)[0] = memory.address
        self._shared[name] = memory

    def tell_time(self, now: int) -> None:
        self._header[context.NOW // 8] = now

    def whereabouts(self) -> tuple[int, int]:
        """`ASKED` and `RUNNING`, for another thread to sample."""
        word = self._header[context.RUNNING // 8].to_bytes(8, sys.byteorder)
        running, asked = memoryview(word).cast("i")
        return asked, running

    def packed(self, name: str, index: int) -> bytes:
        """An element of an array of positions or of moves."""
        size = context.element_size(self._storage[name], self._sizes)
        return self._read(self._offsets[name] + index * size, size)

    def call(self, name: str, position: bytes, *words: int, move: bytes = b"") -> Any:
        """A root's answer. A kernel's own exception is raised as it is."""
        if move:
            at = self._start + context.ARGUMENT
            self._memory.bytes[at : at + len(move)] = move
        if name not in self._functions:
            self._functions[name] = self._library.function(f"export.{name}")
        header, thread = self._header, threading.get_ident()
        header[context.FAULT // 8] = header[context.STOP // 8] = 0
        watchdog.native_calls[thread] = partial(header.__setitem__, context.STOP // 8, 1)
        try:
            address = self._memory.address + self._start
            self._functions[name](address, position, *(*words, 0, 0, 0, 0)[:4])
        finally:
            del watchdog.native_calls[thread]
        if code := header[context.FAULT // 8]:
            raise self._exception(self._build.faults[code - 1])
        root = self._build.roots[name]
        assert isinstance(root, Root)
        if root.result == WORD:
            return int.from_bytes(self._read(context.ANSWER, 8), sys.byteorder, signed=True)
        if isinstance(root.result, Packed):
            return self._build.position_from(self._read(context.ANSWER, self._sizes.position))
        return layout.decode(self._read(context.ANSWER, layout.size_of(root.result)), root.result)

    def _exception(self, fault: Fault) -> BaseException:
        if fault.kind == "signal":
            return fault.detail()  # type: ignore[no-any-return]
        if fault.kind == "stopped":
            return watchdog.Overdue(fault.place)
        root = list(self._build.roots)[self._header[context.CULPRIT // 8]]
        position = self._build.position_from(self._read(context.POSITION, self._sizes.position))
        return Faulted(fault, root, position, self._read(context.ARGUMENT, self._sizes.move))

    def _read(self, offset: int, size: int) -> bytes:
        return bytes(self._memory.bytes[self._start + offset : self._start + offset + size])

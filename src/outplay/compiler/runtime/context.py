"""The memory of one native thread. Every compiled function is given a pointer to it.

    | caches | header | an argument | culprit's position | an answer | arena | the kernel's arrays |
             ^ the pointer

After a fault in a boundary function, the culprit is that function's number, and its arguments are
saved so that Python can call it again and raise the real exception.
"""

from collections.abc import Mapping
from struct import calcsize
from typing import Any, NamedTuple

from outplay.compiler.lanes import CODES
from outplay.compiler.primitives import Array

# The fault comes first, so that the pointer is its address.
FAULT, CULPRIT, ARENA_TOP = 0, 8, 16
# In a build for profiling, one word has the `Site` that is running and the one that was asked.
RUNNING, ASKED = 24, 28
# Another thread writes these two, so they have a cache line of their own.
NOW, STOP = 64, 72
ARGUMENT = 128
"""A move that Python passes, or the culprit's move or number."""

MAX_POSITION, MAX_MOVE = 2**16, 512
"""The most bytes that each may take."""

POSITION = ARGUMENT + MAX_MOVE
ANSWER = POSITION + MAX_POSITION
ARENA = ANSWER + MAX_POSITION
ARENA_END = ARENA + 2**22

CACHE = 2**22
"""The bytes in which one function under `functools.cache` keeps its results."""


class Sizes(NamedTuple):
    """In bytes, and whole words."""

    position: int
    move: int


def code_of(array: Array) -> Any:
    """The format of an array of numbers, as a `memoryview` takes it."""
    return {**CODES, "float": "d", "half": "I"}.get(array.element, "q")


def element_size(array: Array, sizes: Sizes) -> int:
    if isinstance(array.element, int):
        return 8 * array.element
    return getattr(sizes, array.element, calcsize(code_of(array)))


def array_offsets(storage: Mapping[str, Array], sizes: Sizes) -> dict[str, int]:
    """Where each array starts, and under "" the end of them all. A shared one is a pointer."""
    offsets, at = {}, ARENA_END
    for name, array in storage.items():
        offsets[name] = at
        size = 8 if array.shared else array.length * element_size(array, sizes)
        # The odd cache lines keep the arrays' starts from competing for one set of the cache.
        at += -(-size // 64) * 64 + 5 * 64
    return offsets | {"": at}

"""The memory of one native thread. Every compiled function is given a pointer to it.

    | caches | header | culprit's position | an answer | arena | the kernel's arrays |
             ^ the pointer

After a fault in a boundary function, the culprit is that function's number, and its arguments are
saved so that Python can call it again and raise the real exception.
"""

from collections.abc import Mapping

from outplay.compiler.primitives import Array

# The fault comes first, so that the pointer is its address.
FAULT, CULPRIT, ARGUMENT, ARENA_TOP = 0, 8, 16, 24
# Another thread writes these two, so they have a cache line of their own.
NOW, STOP = 64, 72
POSITION = 128

MAX_POSITION = 4096
"""The most bytes that a position may take."""

ANSWER = POSITION + MAX_POSITION
ARENA = ANSWER + MAX_POSITION
ARENA_END = ARENA + 2**22

CACHE = 2**22
"""The bytes in which one function under `functools.cache` keeps its results."""


def element_size(array: Array, position_size: int) -> int:
    if isinstance(array.element, int):
        return 8 * array.element
    return position_size if array.element == "position" else 8


def array_offsets(storage: Mapping[str, Array], position_size: int) -> dict[str, int]:
    """Where each array starts, and under "" the end of them all. A shared one is a pointer."""
    offsets, at = {}, ARENA_END
    for name, array in storage.items():
        offsets[name] = at
        size = 8 if array.shared else array.length * element_size(array, position_size)
        # The odd cache lines keep the arrays' starts from competing for one set of the cache.
        at += -(-size // 64) * 64 + 5 * 64
    return offsets | {"": at}

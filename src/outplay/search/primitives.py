"""What a kernel works with: its scratch memory, and the few operations that Python cannot spell.

The functions here give the Python meaning. The compiler knows each one and gives the native one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from outplay.game import MAX_PLIES
from outplay.rules import MAX_MOVES

_Function = TypeVar("_Function", bound=Callable[..., Any])

MAX_DEPTH = 120
"""The deepest depth-limited search."""

STACK = 65_536
"""The moves, summed over a line, that a search can hold."""

LINE = 128
LEARNED = 4096
BUSY = 8192

# The places in `Work.counters`.
NODES, NODE_LIMIT, DEADLINE, CHOICE, GUESSES, SELECTIVE, PERSPECTIVE, TABLE_SIZE = range(8)
TREE_TOP, SEED, SIMULATIONS, NOW = range(8, 12)

SIZES = {
    "counters": 16,
    "moves": STACK + MAX_MOVES,
    "order": STACK + MAX_MOVES,
    "children": STACK + MAX_MOVES,
    "slots": STACK + MAX_MOVES,
    "path": MAX_PLIES + 2,
    "lines": LINE * LINE,
    "killers": LINE,
    "history": LEARNED,
}


class Halt(Exception):
    """A limit was reached. A kernel stores nothing about the nodes that it leaves unfinished."""


class TooLong(Exception):
    """A line outran the stack, as one does when play can go round in a circle."""


class Overtaken(Exception):
    """Another thread has answered a node on this thread's line."""


class Outgrown(Exception):
    """Native code met a value that it was not compiled for. Ask for the kernel again."""


@dataclass
class Work:
    """One thread's memory. Natively these are arrays; `table` and `busy` are shared."""

    clock: Callable[[], int]
    table: Any
    weights: tuple[float, ...] = ()
    counters: list[int] = field(default_factory=lambda: [0] * SIZES["counters"])
    moves: Any = field(default_factory=dict)
    order: Any = field(default_factory=dict)
    children: Any = field(default_factory=dict)
    slots: Any = field(default_factory=dict)
    path: Any = field(default_factory=dict)
    lines: Any = field(default_factory=dict)
    killers: Any = field(default_factory=lambda: [0] * LINE)
    history: Any = field(default_factory=lambda: [0] * LEARNED)
    tree: Any = field(default_factory=dict)
    busy: Any = None


def boundary(function: _Function) -> _Function:
    """Marks a way into a game's own code. Natively, scratch lists live until it returns."""
    function.__outplay_boundary__ = True  # type: ignore[attr-defined]
    return function


def now(work: Work) -> int:
    """Microseconds into the search; beyond every deadline once it is told to stop."""
    return work.clock()


def count_node(work: Work) -> None:
    """Count a visited position, and halt at a limit."""
    counters = work.counters
    if counters[NODES] >= counters[NODE_LIMIT] or now(work) >= counters[DEADLINE]:
        raise Halt
    counters[NODES] += 1


def pack_move(move: Any) -> Any:
    """A move in the form that `Work` holds: natively one word, even for a tuple."""
    return move


def unpack_move(packed: Any) -> Any:
    """The move that `pack_move` was given."""
    return packed


def move_number(packed: Any) -> int:
    """A number below half of `LEARNED`, by which a search learns about a move."""
    return hash(packed) % (LEARNED // 2)


def words(value: Any) -> tuple[int, ...]:
    """An int or a position as unsigned 64-bit words. Only native tables need it."""
    raise NotImplementedError


def prefetch(array: Any, index: int) -> None:
    """Start to fetch a word from memory, ahead of its use."""


def load(array: Any, index: int) -> int:
    """Read a word that other threads write. Later reads stay after it."""
    return int(array[index])


def store(array: Any, index: int, word: int) -> None:
    """Write a word that other threads read. Earlier writes stay before it."""
    array[index] = word


def exchange(array: Any, index: int, expected: int, word: int) -> bool:
    """Write a word if it still is as expected, as one step."""
    if array[index] != expected:
        return False
    array[index] = word
    return True

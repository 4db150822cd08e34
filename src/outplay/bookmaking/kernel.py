"""The kernel that tries a graph out with random games, and turns a solved one into sorted entries.

An entry is `WIDTH` words of `work.keys`, least first, and a cell. With no `key` hook the keys are
the positions themselves, and are sorted where they lie.
"""

from collections.abc import Callable

from outplay.compiler.primitives import Array, Packed, Storage, Work, kernel, words
from outplay.search import retrograde
from outplay.search.bindings import GameFunctions
from outplay.search.kernels import Kernel
from outplay.search.primitives import OWN, count_node
from outplay.search.randomness import below, sow
from outplay.search.retrograde.kernel import SPAN, score_in
from outplay.search.retrograde.numbering import COUNT, numbering_of
from outplay.search.table import Table

REACH, COVER, MEASURE, KEYS, ENTRIES = range(5)

WIDTH, POSITIONS = range(OWN, OWN + 2)
"""In `work.counters`: the words of a key, and how many positions the entries stand for."""

GRAPH_ARRAYS = ("state", "positions", "index", "cells")

_STORAGE: Storage = {
    **{name: retrograde.kernel.STORAGE[name] for name in GRAPH_ARRAYS},
    "keys": Array(0, "unsigned", shared=True),
    "reached": Array(1, "unsigned"),
}

_OVER, _APART = -1, -2
"""The cell of a finished position: one that is counted once for its key, and one that has none."""


class Untrue(Exception):
    """Two positions with one key have different values."""


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, start, phase, a, b)`.

    `REACH` and `COVER` play game number `a` for `b` plies. The first gives 1 if it lasts that long,
    and leaves where it got to in `work.reached`. The second gives 1 if the graph has all of it.
    `MEASURE` gives the words of a key. `KEYS` writes them, and `ENTRIES` gives how many it leaves;
    for these two, `a` tells whether finished positions have keys.
    """
    locate, find, _ = numbering_of(game, threads)
    key, is_strict = game.key, not game.form.has_chance

    @kernel
    def wander(work: Work, position: Packed, phase: int, plies: int) -> int:
        for _ in range(plies):
            count_node(work, position)
            count = game.moves(work, position, 0)
            if count == 0:
                game.no_moves(position)
            position = game.play(position, work.moves[below(work, count)])
            if game.result(position) is not None:
                return phase == COVER
            work.reached[0] = place = locate(work, position, True)
            if phase == COVER and find(work, position, place, False, True) < 0:
                return 0
        return 1

    @kernel
    def write_keys(work: Work, keys_ends: bool) -> None:
        for number in range(work.state[COUNT]):
            count_node(work, position := work.positions[number])
            if key is not None and (keys_ends or game.result(position) is None):
                at = number * work.counters[WIDTH]
                for word in words(key(position)):
                    work.keys[at] = word
                    at += 1

    @kernel
    def write_endings(work: Work, keys_ends: bool) -> None:
        """As a book's file has them."""
        for number in range(work.state[COUNT]):
            count_node(work, work.positions[number])
            score = score_in(work.cells[number])
            size = (abs(score) + SPAN - 1) // SPAN
            ending = (size * 2 + (score < 0)) * 2**32 + size * SPAN - abs(score)
            is_over = game.result(work.positions[number]) is not None
            work.cells[number] = (_OVER if keys_ends else _APART) if is_over else ending

    @kernel
    def start(work: Work, position: Packed, phase: int, a: int, b: int) -> int:
        if phase <= COVER:
            sow(work, phase, a)
            return wander(work, position, phase, b)
        if phase == MEASURE:
            return len(words(position if key is None else key(position)))
        if phase == KEYS:
            write_keys(work, a != 0)
            return 0
        write_endings(work, a != 0)
        sort(work, position, 0, work.state[COUNT] - 1)
        return squeeze(work, is_strict)

    return start


@kernel
def compare(work: Work, a: int, b: int) -> int:
    width = work.counters[WIDTH]
    for back in range(1, width + 1):
        first, second = work.keys[(a + 1) * width - back], work.keys[(b + 1) * width - back]
        if first != second:
            return -1 if first < second else 1
    return 0


@kernel
def swap(work: Work, a: int, b: int) -> None:
    width = work.counters[WIDTH]
    for word in range(width):
        first, second = a * width + word, b * width + word
        work.keys[first], work.keys[second] = work.keys[second], work.keys[first]
    work.cells[a], work.cells[b] = work.cells[b], work.cells[a]


@kernel
def sort(work: Work, root: Packed, low: int, high: int) -> None:
    """Quicksort, which needs no memory. Both ends are included."""
    while low < high:
        count_node(work, root)
        swap(work, low, low + below(work, high - low + 1))
        left, right = low + 1, high
        while True:
            while left <= right and compare(work, left, low) < 0:
                left += 1
            while compare(work, right, low) > 0:
                right -= 1
            if left >= right:
                break
            swap(work, left, right)
            left, right = left + 1, right - 1
        swap(work, low, right)
        if right - low < high - right:
            sort(work, root, low, right - 1)
            low = right + 1
        else:
            sort(work, root, right + 1, high)
            high = right - 1


@kernel
def squeeze(work: Work, is_strict: bool) -> int:
    """Keep one entry for each key of an unfinished position, and count the positions.

    With chance it cannot be strict, as equal values may have been rounded apart.
    """
    kept = ends = first = 0
    while first < work.state[COUNT]:
        end, ending, over = first, _OVER, 0
        while end < work.state[COUNT] and compare(work, first, end) == 0:
            cell = work.cells[end]
            ends, over, end = ends + (cell == _APART), over | (cell == _OVER), end + 1
            if cell != _OVER and cell != _APART:
                if is_strict and ending != _OVER and ending != cell:
                    raise Untrue
                ending = cell
        if ending != _OVER:
            swap(work, kept, first)
            work.cells[kept] = ending
            kept += 1
        ends, first = ends + over, end
    work.counters[POSITIONS] = kept + ends
    return kept


KERNEL = Kernel("book", build, lambda layout: _STORAGE, size=lambda layout, nodes, room: 8)

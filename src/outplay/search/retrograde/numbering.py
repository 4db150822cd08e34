"""Gives each position a number, from 0 up, and finds it again. Threads may do both at once.

`work.positions` has them by number. Natively `work.index` is a hash table with linear probing:

    a slot:   | some bits of the hash | number + 2 |        0 is free, and 1 is being filled
                    32 - BITS              BITS

A match of hashes is always confirmed by the position itself. In Python the index is a dict.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from outplay.compiler.primitives import (
    Held,
    Work,
    exchange,
    is_same,
    kernel,
    load,
    prefetch,
    store,
    words,
)
from outplay.search.bindings import GameFunctions

# The places in `work.state`, which all threads share.
SLOTS, BITS, LIMIT, MERGES = range(4)
"""The index's size; the bits of a number in it; how many positions it may have; and whether those
with one `key` count as one."""
COUNT = 16
"""How many positions there are. It is written often, so it has a cache line of its own."""

_FILLING = 1
_HALF, _WORD = 2**32 - 1, 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15


class Full(Exception):
    """There are as many positions as the `LIMIT` allows."""


class Numbering(NamedTuple):
    """The last argument of the first two tells whether the position is unfinished."""

    locate: Callable[[Work, Any, bool], Any]
    """What the others need of a position. Its slot is fetched meanwhile."""
    find: Callable[[Work, Any, Any, bool, bool], int]
    """Given a position, its place and whether to add it if it is new: its number, or -1."""
    enter: Callable[[Work, Any, int], None]
    """Puts the place of a position that has a number into a new index."""


@kernel
def hash_of(parts: tuple[int, ...]) -> int:
    mixed = 0
    for part in parts:
        mixed = (mixed ^ part) * _GOLDEN & _WORD
        mixed ^= mixed >> 32
    mixed = mixed * _GOLDEN & _WORD
    return mixed ^ mixed >> 32


def numbering_of(game: GameFunctions, threads: bool) -> Numbering:
    return _in_python(game) if game.interpreted else _native(game, threads)


def _in_python(game: GameFunctions) -> Numbering:
    def locate(work: Work, position: Any, is_open: bool) -> Any:
        if game.key is not None and is_open and work.state[MERGES]:
            return game.key(position), "key"
        return position.key if type(position) is Held else position, None

    def find(work: Work, position: Any, place: Any, adds: bool, is_open: bool) -> int:
        number: int = work.index.get(place, -1)
        if number < 0 and adds:
            if (number := work.state[COUNT]) >= work.state[LIMIT]:
                raise Full
            work.positions[number], work.index[place] = position, number
            work.state[COUNT] = number + 1
        return number

    def enter(work: Work, place: Any, number: int) -> None:
        work.index[place] = number

    return Numbering(locate, find, enter)


def _native(game: GameFunctions, threads: bool) -> Numbering:
    key = game.key

    @kernel
    def first_slot(work: Work, mixed: int) -> int:
        slots: int = work.state[SLOTS] & 0x7FFF_FFFF
        return (mixed >> 32) * slots >> 32

    @kernel
    def tag_of(work: Work, mixed: int) -> int:
        bits: int = work.state[BITS] & 31
        return (mixed & _HALF) >> bits << bits

    @kernel
    def locate(work: Work, position: Any, is_open: bool) -> int:
        if key is not None and is_open and work.state[MERGES]:
            mixed = hash_of(words(key(position)))
        else:
            mixed = hash_of(words(position))
        prefetch(work.index, first_slot(work, mixed))
        return mixed

    @kernel
    def is_alike(work: Work, listed: Any, position: Any, is_open: bool) -> bool:
        if is_same(listed, position):
            return True
        if key is not None and is_open and work.state[MERGES]:
            return game.result(listed) is None and key(listed) == key(position)
        return False

    @kernel
    def next_number(work: Work) -> int:
        while True:
            number = load(work.state, COUNT)
            if number >= work.state[LIMIT]:
                return -1
            if not threads:
                work.state[COUNT] = number + 1
                return number
            if exchange(work.state, COUNT, number, number + 1):
                return number

    @kernel
    def find(work: Work, position: Any, mixed: int, adds: bool, is_open: bool) -> int:
        at, tag = first_slot(work, mixed), tag_of(work, mixed)
        while True:
            slot = load(work.index, at)
            if slot > _FILLING:
                number = (slot ^ tag) - 2
                if tag_of(work, slot) == tag and is_alike(
                    work, work.positions[number], position, is_open
                ):
                    return number
                at = at + 1 if at + 1 < work.state[SLOTS] else 0
            elif not adds:
                return -1
            elif slot == 0 and (not threads or exchange(work.index, at, 0, _FILLING)):
                number = next_number(work)
                if number < 0:
                    store(work.index, at, 0)
                    raise Full
                work.positions[number] = position
                store(work.index, at, tag | number + 2)
                return number

    @kernel
    def enter(work: Work, mixed: int, number: int) -> None:
        at, slot = first_slot(work, mixed), tag_of(work, mixed) | number + 2
        while load(work.index, at) or (threads and not exchange(work.index, at, 0, slot)):
            at = at + 1 if at + 1 < work.state[SLOTS] else 0
        if not threads:
            store(work.index, at, slot)

    return Numbering(locate, find, enter)

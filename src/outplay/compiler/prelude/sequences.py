"""The methods of tuples and lists, and finding things in sequences."""

import operator
from typing import Any

from outplay.compiler.prelude.primitives import assume, can_change, same_item, truncate


def contains(values: Any, item: Any) -> bool:
    for value in values:  # noqa: SIM110
        if same_item(value, item):
            return True
    return False


def in_steps(number: int, start: int, stop: int, step: int) -> bool:
    within = start <= number < stop if step > 0 else stop < number <= start
    return within and (number - start) % step == 0


def scanned(keys: Any, key: Any) -> int:
    """A key's place among some keys, from 1; or 0 if it is not there."""
    for n, other in enumerate(keys):
        if same_item(other, key):
            return n + 1
    return 0


def probed(keys: Any, slots: Any, at: int, key: Any) -> Any:
    """The same, through a hash table of those places."""
    while place := slots[at]:
        if keys[place - 1] == key:
            return place
        at = at + 1 & len(slots) - 1
    return 0


def same(a: Any, b: Any) -> Any:
    """Whether two items of tuples are equal."""
    return a == b


def equal(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for n in range(len(a)):  # noqa: SIM110
        if not same_item(a[n], b[n]):
            return False
    return True


def precedes(a: Any, b: Any, or_equal: bool) -> Any:
    for n in range(min(len(a), len(b))):
        if not same_item(a[n], b[n]):
            return a[n] < b[n]
    return len(a) <= len(b) if or_equal else len(a) < len(b)


def added(a: Any, b: Any) -> Any:
    return a + b


def repeated(values: Any, times: int) -> Any:
    items = []
    for _ in range(times):
        for value in values:
            items.append(value)
    return items


def ends_of(count: int, start: Any, stop: Any, stride: Any) -> range:
    """The places that a slice takes from so many."""
    step = 1 if stride is None else operator.index(stride)
    lowest, highest = (0, count) if step > 0 else (-1, count - 1)

    def end(given: Any, default: int) -> Any:
        if given is None:
            return default
        place = operator.index(given)
        return max(lowest, min(highest, place + count if place < 0 else place))

    first, last = (lowest, highest) if step > 0 else (highest, lowest)
    return range(end(start, first), end(stop, last), step)


def strided(values: Any, start: Any, stop: Any, stride: Any) -> Any:
    return [values[n] for n in ends_of(len(values), start, stop, stride)]


def assign_strided(items: Any, start: Any, stop: Any, stride: Any, values: Any) -> None:
    middle, places = list(values), ends_of(len(items), start, stop, stride)
    assume(places.step != 1, "assigning to a slice with a step of 1", "Leave the step out.")
    if len(middle) != len(places):
        raise ValueError
    for n, place in enumerate(places):
        items[place] = middle[n]


class Sequence:
    def count(self: Any, item: Any, /) -> int:
        total = 0
        for value in self:
            total += same_item(value, item)
        return min(total, len(self))

    def index(self: Any, item: Any, start: int = 0, /) -> int:
        for n in range(max(0, start + len(self)) if start < 0 else start, len(self)):
            if same_item(self[n], item):
                return n
        raise ValueError


class ConstantList(Sequence):
    def copy(self: Any) -> Any:
        return list(self)


class List(ConstantList):
    def extend(self: Any, values: Any, /) -> None:
        if can_change(values):
            for n in range(len(values)):
                self.append(values[n])
        else:
            for value in values:
                self.append(value)

    def pop(self: Any, index: int = -1, /) -> Any:
        item = self[index]
        if index != -1:
            for n in range(index + len(self) if index < 0 else index, len(self) - 1):
                self[n] = self[n + 1]
        truncate(self, len(self) - 1)
        return item

    def insert(self: Any, index: int, item: Any, /) -> None:
        index = operator.index(index)
        place = max(0, min(len(self), index + len(self) if index < 0 else index))
        self.append(item)
        for n in range(len(self) - 1, place, -1):
            self[n] = self[n - 1]
        self[place] = item

    def remove(self: Any, item: Any, /) -> None:
        self.pop(self.index(item))

    def clear(self: Any) -> None:
        truncate(self, 0)

    def reverse(self: Any) -> None:
        for n in range(len(self) // 2):
            self[n], self[-1 - n] = self[-1 - n], self[n]

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        if key is None:
            sort_by(self, self, reverse)
        else:
            # While Python works out the keys, the list seems empty.
            items = self.copy()
            self.clear()
            sort_by(items, [key(item) for item in items], reverse)
            assume(not self, "a sort whose key changes the list", "Use sorted.")
            self.extend(items)


def sort_by(items: Any, ranks: Any, reverse: bool) -> None:
    """An insertion sort: stable, as Python's is, and quick on a game's short lists."""
    reverse = operator.index(reverse) != 0
    for end in range(1, len(items)):
        item, rank, at = items[end], ranks[end], end
        while at > 0 and (ranks[at - 1] < rank if reverse else rank < ranks[at - 1]):
            items[at], ranks[at] = items[at - 1], ranks[at - 1]
            at -= 1
        items[at], ranks[at] = item, rank


def assign_slice(items: Any, start: Any, stop: Any, values: Any) -> None:
    count, first = len(items), len(items[:start]) if start is not None else 0
    middle = list(values)
    assume(len(items) == count, "a slice that changes as it is assigned", "List the values first.")
    tail = middle + items[max(first, len(items[:stop])) :]
    truncate(items, first)
    items.extend(tail)

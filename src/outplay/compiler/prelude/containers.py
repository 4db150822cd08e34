"""The methods of sets, and scratch dicts and deques."""

import collections
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import (
    assume,
    bit_set,
    bits_in,
    fill_with_zeros,
    hash_of,
    hashable,
    is_lazy,
    may_be,
    member_at,
    replace_members,
    view,
    without_effects,
)
from outplay.compiler.prelude.sequences import contains, probed, scanned


def undisturbed(test: Any) -> None:
    assume(test, "a change to a set, a dict or a deque while it is walked", "Walk a copy of it.")


def members_of(members: Any) -> Iterator[Any]:
    return members_since(members, frozenset(members))


def members_since(members: Any, before: Any) -> Iterator[Any]:
    left = bits_in(before)
    undisturbed(members == before)
    while left:
        yield member_at(before, ((left - 1) & ~left).bit_count())
        left &= left - 1
        undisturbed(members == before)


def places_of(holder: Any, backwards: bool = False) -> Iterator[int]:
    """The places of a dict's or a deque's items, so long as none comes or goes from now on."""
    return places_since(holder, len(holder), holder.counts[0], backwards)


def places_since(holder: Any, count: int, removals: int, backwards: bool) -> Iterator[int]:
    for n in range(count + 1):
        undisturbed(len(holder) == count and holder.counts[0] == removals)
        if n < count:
            yield count - 1 - n if backwards else n


def set_of(values: Any) -> Any:
    members = bit_set()
    for value in values:
        members.add(value)
    return members


def members_beside(members: Any, values: Any) -> Any:
    """A method's argument as a frozenset. Python may read a lazy one only in part."""
    return frozenset(without_effects(members, values) if is_lazy(values) else values)


class FrozenSet:
    def union(self: Any, *others: Any) -> Any:
        for other in others or ((),):
            self = self | members_beside(self, other)
        return self

    def intersection(self: Any, *others: Any) -> Any:
        for other in others or (self,):
            self = self & members_beside(self, other)
        return self

    def difference(self: Any, *others: Any) -> Any:
        for other in others or ((),):
            self = self - members_beside(self, other)
        return self

    def symmetric_difference(self: Any, other: Any, /) -> Any:
        return self ^ members_beside(self, other)

    def issubset(self: Any, other: Any, /) -> Any:
        return self <= members_beside(self, other)

    def issuperset(self: Any, other: Any, /) -> Any:
        return self >= members_beside(self, other)

    def isdisjoint(self: Any, other: Any, /) -> bool:
        return not frozenset(self) & members_beside(self, other)

    def copy(self: Any) -> Any:
        return self | frozenset()


class Set(FrozenSet):
    def discard(self: Any, item: Any, /) -> None:
        if item in self:
            replace_members(self, frozenset(self) - frozenset((item,)))

    def remove(self: Any, item: Any, /) -> None:
        if item not in self:
            raise KeyError
        self.discard(item)

    def pop(self: Any) -> Any:
        if not self:
            raise KeyError
        item = next(iter(frozenset(self)))
        self.discard(item)
        return item

    def clear(self: Any) -> None:
        replace_members(self, frozenset())

    def update(self: Any, other: Any, /) -> None:
        # A lazy iterator may look at the set, and sees each member as it comes.
        if is_lazy(other):
            for item in other:
                self.add(item)
        else:
            replace_members(self, frozenset(self) | frozenset(other))

    def difference_update(self: Any, other: Any, /) -> None:
        if is_lazy(other):
            for item in other:
                self.discard(item)
        else:
            replace_members(self, frozenset(self) - frozenset(other))

    def intersection_update(self: Any, other: Any, /) -> None:
        replace_members(self, self.intersection(other))


class ConstantDict:
    def get(self: Any, key: Any, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def copy(self: Any) -> Any:
        assume(type(self) is dict, "copy of a constant subclass of dict", "Use dict() of it.")
        return dict(self)

    def most_common(self: Any, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(0, n)]


def index_keys(names: Any, counts: Any, slots: Any) -> None:
    """Bring a dict's hash table up to date. At least half its slots stay free."""
    if counts[1] == 0 or 2 * len(names) > len(slots):
        fill_with_zeros(slots, max(64, 2 << len(names).bit_length()))
        counts[1] = 0
    for n in range(counts[1], len(names)):
        at = hash_of(names[n], names) & len(slots) - 1
        while slots[at]:
            at = at + 1 & len(slots) - 1
        slots[at] = n + 1 & 2**15 - 1
    counts[1] = len(names)


class Dict(ConstantDict):
    """A scratch dict: its keys and its values, in the order in which they came.

    Once it has more than a few keys, a hash table of their places is made as it is needed.
    """

    stands_for: Any = dict
    _fields: Any = ("names", "entries", "counts", "slots")
    names: Any
    entries: Any
    counts: Any
    """How many keys have been removed, and how many of those that are left are in the slots."""
    slots: Any

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self, backwards: bool = False) -> Iterator[Any]:
        return (self.names[n] for n in places_of(self, backwards))

    def place(self, key: Any) -> Any:
        """Where a key is, or -1."""
        hashable(key)
        names, word = self.names, hash_of(key, self.names)
        if word is None or not 6 < len(names) < 2**14:
            return scanned(names, key) - 1
        if self.counts[1] != len(names):
            index_keys(names, self.counts, self.slots)
        return probed(names, self.slots, word & len(self.slots) - 1, key) - 1

    def __contains__(self, key: Any) -> bool:
        return self.place(key) >= 0  # type: ignore[no-any-return]

    def __getitem__(self, key: Any) -> Any:
        if (at := self.place(key)) < 0:
            raise KeyError
        return self.entries[at]

    def __setitem__(self, key: Any, value: Any) -> None:
        if (at := self.place(key)) >= 0:
            self.entries[at] = value
        else:
            self.names.append(key)
            self.entries.append(value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self.entries[at] if (at := self.place(key)) >= 0 else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, /, *default: Any) -> Any:
        if len(default) > 1:
            raise TypeError
        if (at := self.place(key)) < 0:
            if len(default) == 0:
                raise KeyError
            return default[0]
        self.names.pop(at)
        self.counts[0], self.counts[1] = self.counts[0] + 1, 0
        return self.entries.pop(at)

    def popitem(self) -> Any:
        if not self:
            raise KeyError
        return (key := self.names[-1]), Dict.pop(self, key)

    def clear(self) -> None:
        self.names.clear()
        self.entries.clear()
        self.counts[0], self.counts[1] = self.counts[0] + 1, 0

    def update(self, pairs: Any, /) -> None:
        filled(self, pairs)

    def copy(self) -> Any:
        return dict(self)

    def keys(self) -> Any:
        return view(self, Keys)

    def values(self) -> Any:
        return view(self, Values)

    def items(self) -> Any:
        return view(self, Items)


class Keys:
    """A dict's keys, as they are whenever they are read."""

    stands_for: Any = type({}.keys())
    _fields = ("table",)
    table: Any

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self, backwards: bool = False) -> Iterator[Any]:
        return (self.at(n) for n in places_of(self.table, backwards))

    def __contains__(self, item: Any) -> bool:
        return item in self.table

    def at(self, n: int) -> Any:
        return self.table.names[n]


class Values(Keys):
    stands_for: Any = type({}.values())

    def __contains__(self, item: Any) -> bool:
        return contains(self, item)

    def at(self, n: int) -> Any:
        return self.table.entries[n]


class Items(Values):
    stands_for: Any = type({}.items())

    def at(self, n: int) -> Any:
        return self.table.names[n], self.table.entries[n]


class DefaultDict(Dict):
    stands_for = collections.defaultdict
    _fields = (*Dict._fields, "default_factory")
    default_factory: Any

    def __getitem__(self, key: Any) -> Any:
        if (at := self.place(key)) >= 0:
            return self.entries[at]
        if self.default_factory is None:
            raise KeyError
        self[key] = value = self.default_factory()
        return value

    def copy(self) -> Any:
        return filled(collections.defaultdict(self.default_factory), self)


class Counter(Dict):
    stands_for = collections.Counter

    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def copy(self) -> Any:
        return collections.Counter(self)

    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)


def from_keys(keys: Any, value: Any = None, /) -> Any:
    return dict((key, value) for key in keys)  # noqa: C402


def equal_tables(a: Any, b: Any) -> bool:
    assume(not isinstance(a, collections.Counter), "comparing Counters", "Compare dicts of them.")
    return len(a) == len(b) and all(key in b and b[key] == value for key, value in a.items())


def counted(table: Any, values: Any) -> Any:
    if isinstance(values, dict):
        return filled(table, values)
    if values is not None:
        for value in values:
            table[value] += 1
    return table


def filled(table: Any, pairs: Any) -> Any:
    for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
        table[key] = value
    return table


def merged(table: Any, other: Any) -> Any:
    assume(isinstance(other, dict), "** or | with something that is no dict", "Make it a dict.")
    return filled(table, other)


class Deque:
    """A deque is a list here."""

    stands_for = collections.deque
    _fields = ("counts", "items")
    counts: Any
    items: Any

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self, backwards: bool = False) -> Iterator[Any]:
        return (self.items[n] for n in places_of(self, backwards))

    def __contains__(self, item: Any) -> bool:
        return item in self.items

    def __getitem__(self, index: int) -> Any:
        return self.items[index]

    def append(self, item: Any, /) -> None:
        self.items.append(item)

    def copy(self) -> Any:
        return collections.deque(self.items)

    def clear(self) -> None:
        self.counts[0] += 1
        self.items.clear()

    def appendleft(self, item: Any, /) -> None:
        self.items.insert(0, item)

    def extend(self, values: Any, /) -> None:
        self.items.extend(values.items if may_be(values, collections.deque) else values)

    def pop(self) -> Any:
        self.counts[0] += 1
        return self.items.pop()

    def remove(self, item: Any, /) -> None:
        self.items.remove(item)
        self.counts[0] += 1

    def count(self, item: Any, /) -> Any:
        return self.items.count(item)

    def rotate(self, steps: int = 1, /) -> None:
        self.counts[0] += 1
        if len(self.items) > 1:
            cut = -steps % len(self.items)
            self.items[:] = self.items[cut:] + self.items[:cut]

    def popleft(self) -> Any:
        self.counts[0] += 1
        return self.items.pop(0)


STANDING_FOR = {cls.stands_for: cls for cls in (Dict, DefaultDict, Counter, Deque)}

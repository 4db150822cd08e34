"""The methods of sets, and scratch dicts and deques."""

import collections
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import (
    assume,
    bits_in,
    hashable,
    is_lazy,
    may_be,
    member_at,
    replace_members,
    view,
    without_effects,
)
from outplay.compiler.prelude.sequences import contains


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
    return places_since(holder, len(holder), holder.removals[0], backwards)


def places_since(holder: Any, count: int, removals: int, backwards: bool) -> Iterator[int]:
    for n in range(count + 1):
        undisturbed(len(holder) == count and holder.removals[0] == removals)
        if n < count:
            yield count - 1 - n if backwards else n


def set_of(values: Any) -> Any:
    members = set()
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
        assume(type(self) is dict, "copy of a subclass of dict", "Use dict() of it.")
        return dict(self)

    def most_common(self: Any, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(0, n)]


class Dict(ConstantDict):
    """A scratch dict: its keys and its values, in the order in which they came."""

    stands_for: Any = dict
    _fields: Any = ("names", "entries", "removals")
    names: Any
    entries: Any
    removals: Any

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self, backwards: bool = False) -> Iterator[Any]:
        return (self.names[n] for n in places_of(self, backwards))

    def __contains__(self, key: Any) -> bool:
        hashable(key)
        return key in self.names

    def __getitem__(self, key: Any) -> Any:
        hashable(key)
        return self.entries[self.names.index(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        hashable(key)
        for n in range(len(self.names)):
            if self.names[n] == key:
                self.entries[n] = value
                return
        self.names.append(key)
        self.entries.append(value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, /, *default: Any) -> Any:
        if len(default) > 1:
            raise TypeError
        if key not in self and len(default) == 1:
            return default[0]
        at = self.names.index(key)
        self.names.pop(at)
        self.removals[0] += 1
        return self.entries.pop(at)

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
        if key not in self:
            self[key] = self.default_factory()
        return Dict.__getitem__(self, key)


class Counter(Dict):
    stands_for = collections.Counter

    def __getitem__(self, key: Any) -> Any:
        return Dict.__getitem__(self, key) if key in self else 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)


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


class Deque:
    """A deque is a list here."""

    stands_for = collections.deque
    _fields = ("removals", "items")
    removals: Any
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

    def appendleft(self, item: Any, /) -> None:
        self.items.insert(0, item)

    def extend(self, values: Any, /) -> None:
        self.items.extend(values.items if may_be(values, collections.deque) else values)

    def pop(self) -> Any:
        self.removals[0] += 1
        return self.items.pop()

    def popleft(self) -> Any:
        self.removals[0] += 1
        return self.items.pop(0)

"""The methods of sets, and scratch dicts."""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import bits_in, member_at, replace_members, view
from outplay.compiler.prelude.sequences import contains


def members_of(members: Any) -> Iterator[Any]:
    before = frozenset(members)
    left = bits_in(before)
    while left:
        yield member_at(before, ((left - 1) & ~left).bit_count())
        left &= left - 1
        if len(members) != len(before):
            raise RuntimeError


def set_of(values: Any) -> Any:
    members = set()
    for value in values:
        members.add(value)
    return members


class FrozenSet:
    def union(self: Any, *others: Any) -> Any:
        for other in others or ((),):
            self = self | frozenset(other)
        return self

    def intersection(self: Any, *others: Any) -> Any:
        for other in others or (self,):
            self = self & frozenset(other)
        return self

    def difference(self: Any, *others: Any) -> Any:
        for other in others or ((),):
            self = self - frozenset(other)
        return self

    def symmetric_difference(self: Any, other: Any) -> Any:
        return self ^ frozenset(other)

    def issubset(self: Any, other: Any) -> Any:
        return self <= frozenset(other)

    def issuperset(self: Any, other: Any) -> Any:
        return self >= frozenset(other)

    def isdisjoint(self: Any, other: Any) -> bool:
        return not frozenset(self) & frozenset(other)

    def copy(self: Any) -> Any:
        return self | frozenset()


class Set(FrozenSet):
    def discard(self: Any, item: Any) -> None:
        if item in self:
            replace_members(self, frozenset(self) - frozenset((item,)))

    def remove(self: Any, item: Any) -> None:
        if item not in self:
            raise KeyError
        self.discard(item)

    def pop(self: Any) -> Any:
        item = next(iter(frozenset(self)))
        self.discard(item)
        return item

    def clear(self: Any) -> None:
        replace_members(self, frozenset())

    def update(self: Any, other: Any) -> None:
        replace_members(self, frozenset(self) | frozenset(other))

    def difference_update(self: Any, other: Any) -> None:
        replace_members(self, frozenset(self) - frozenset(other))

    def intersection_update(self: Any, other: Any) -> None:
        replace_members(self, frozenset(self) & frozenset(other))


def constant_get(table: Any, key: Any, default: Any = None) -> Any:
    return table[key] if key in table else default  # noqa: SIM401


class Dict:
    """A scratch dict: its keys and its values, in the order in which they came."""

    _fields = ("names", "entries")
    names: Any
    entries: Any

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Any]:
        count = len(self.names)
        for name in self.names:
            yield name
            if len(self.names) != count:
                raise RuntimeError

    def __contains__(self, key: Any) -> bool:
        return key in self.names

    def __getitem__(self, key: Any) -> Any:
        return self.entries[self.names.index(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        for n in range(len(self.names)):
            if self.names[n] == key:
                self.entries[n] = value
                return
        self.names.append(key)
        self.entries.append(value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return constant_get(self, key, default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, *default: Any) -> Any:
        if len(default) == 1 and key not in self:
            return default[0]
        at = self.names.index(key)
        self.names.pop(at)
        return self.entries.pop(at)

    def keys(self) -> Any:
        return view(self, 0)

    def values(self) -> Any:
        return view(self, 1)

    def items(self) -> Any:
        return view(self, None)

    def copy(self) -> Any:
        if type(self) is not dict:  # type: ignore[comparison-overlap]
            raise TypeError  # Python can do this, so the game is then interpreted.
        return dict(self.items())


class View:
    """A dict's keys, values or items, as they are whenever they are read."""

    _fields = ("table", "part")
    table: Any
    part: Any

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Any]:
        for n, name in enumerate(self.table):
            item = name, self.table.entries[n]
            yield item if self.part is None else item[self.part]

    def __contains__(self, item: Any) -> bool:
        return contains(self, item)


class DefaultDict(Dict):
    _fields = ("names", "entries", "default_factory")  # type: ignore[assignment]
    default_factory: Any

    def __getitem__(self, key: Any) -> Any:
        if key not in self.names:
            self[key] = self.default_factory()
        return Dict.__getitem__(self, key)


class Counter(Dict):
    def __getitem__(self, key: Any) -> Any:
        return Dict.__getitem__(self, key) if key in self.names else 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)

    def most_common(self, n: Any = None) -> Any:
        return sorted(self.items(), key=lambda item: item[1], reverse=True)[:n]


def counted(table: Any, values: Any) -> Any:
    if isinstance(values, dict):
        return filled(table, values)
    for value in values:
        table[value] += 1
    return table


def filled(table: Any, pairs: Any) -> Any:
    for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
        table[key] = value
    return table

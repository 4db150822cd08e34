"""Python's built-in functions and methods, written in the Python that compiles.

The compiler reads these as it reads a game, and never runs them. They take any type that compiles,
so they are `Any` throughout. The first few are primitives, which `builtins.py` supplies.
"""

from collections.abc import Iterator
from typing import Any


def unset() -> Any:
    """Stands for a variable that has no value yet."""


def is_stored(values: Any) -> Any:
    """Whether the values are a sequence that cannot change and can be indexed cheaply."""


def sealed(items: Any, cls: Any) -> Any:
    """A list that nothing else refers to as a tuple or a str, with no copy."""


def truncate(items: Any, length: Any) -> Any:
    """Shorten a list."""


def each(function: Any, items: Any) -> Any:
    """The tuple of a function's results for a tuple of known length."""


def bits_in(members: Any) -> Any:
    """A set as the int that holds it."""


def member_at(members: Any, bit: Any) -> Any:
    """What a bit of that int stands for."""


def replace_members(members: Any, others: Any) -> Any:
    """Make a set hold just these."""


def view(table: Any, part: Any) -> Any:
    """A new `View`."""


# Functions of iterables.


def any_(values: Any) -> bool:
    for value in values:  # noqa: SIM110
        if value:
            return True
    return False


def all_(values: Any) -> bool:
    for value in values:  # noqa: SIM110
        if not value:
            return False
    return True


def sum_(values: Any, start: Any = 0) -> Any:
    for value in values:
        start = start + value
    return start


def product_of(values: Any, start: Any = 1) -> Any:
    for value in values:
        start = start * value
    return start


def extreme(values: Any, largest: bool, key: Any, default: Any) -> Any:
    found, best, rank = False, unset(), unset()
    for value in values:
        own = value if key is None else key(value)
        if not found or (own > rank if largest else own < rank):
            found, best, rank = True, value, own
    if found:
        return best
    if len(default) == 0:
        raise ValueError
    return default[0]


def next_(values: Any, *default: Any) -> Any:
    for value in values:
        return value
    if len(default) == 0:
        raise StopIteration
    return default[0]


def iter_(values: Any) -> Iterator[Any]:
    yield from values


def indexable(values: Any) -> Any:
    return values if isinstance(values, tuple | list | str | range) else list(values)


def fixed(values: Any) -> Any:
    """The values as they are now, as itertools takes them."""
    return values if isinstance(values, tuple | str | range) else tuple(values)


def enumerate_(values: Any, start: int = 0) -> Iterator[Any]:
    if is_stored(values):
        for n in range(len(values)):
            yield start + n, values[n]
    else:
        for value in values:
            yield start, value
            start += 1


def zip_(*sources: Any, strict: bool = False) -> Iterator[Any]:
    columns = each(indexable, sources)
    count = min(each(len, columns))
    for n in range(count):
        yield each(lambda column: column[n], columns)  # noqa: B023
    if count != min(each(len, columns)):
        raise ValueError  # Python goes on through a list that grew, so the game is interpreted.
    if strict and count != max(each(len, columns)):
        raise ValueError


def reversed_(values: Any) -> Iterator[Any]:
    values = indexable(values)
    for n in range(len(values) - 1, -1, -1):
        yield values[n]


def map_(function: Any, *sources: Any) -> Iterator[Any]:
    if len(sources) == 1:
        for value in sources[0]:
            yield function(value)
    else:
        for values in zip(*sources, strict=False):
            yield function(*values)


def filter_(function: Any, values: Any) -> Iterator[Any]:
    for value in values:
        if value if function is None else function(value):
            yield value


def sorted_(values: Any, key: Any = None, reverse: bool = False) -> Any:
    items = list(values)
    items.sort(key=key, reverse=reverse)
    return items


def collect(values: Any) -> Any:
    items = []
    for value in values:
        items.append(value)
    return items


def stepped(start: int, stop: int, step: int) -> Iterator[int]:
    while start < stop if step > 0 else start > stop:
        yield start
        start += step


def power(base: int, exponent: int) -> int:
    result = 1
    for _ in range(exponent):
        result *= base
    return result


def bin_(number: int) -> Any:
    digits = list("-0b" if number < 0 else "0b")
    for n in range(max(1, number.bit_length()) - 1, -1, -1):
        digits.append("1" if abs(number) >> n & 1 else "0")
    return sealed(digits, str)


def chain(*sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def product(*sources: Any, repeat: int = 1) -> Iterator[Any]:
    pools = each(fixed, sources) * repeat
    if len(pools) == 0:
        yield ()
    else:
        for first in pools[0]:
            for rest in product(*pools[1:]):
                yield (first, *rest)


def combinations(values: Any, r: int, first: int = 0) -> Iterator[Any]:
    pool = fixed(values)
    if r == 0:
        yield ()
    else:
        for n in range(first, len(pool)):
            for rest in combinations(pool, r - 1, n + 1):
                yield (pool[n], *rest)


def flattened(sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def permutations(values: Any, r: Any = None) -> Iterator[Any]:
    pool = fixed(values)
    for places in product(range(len(pool)), repeat=len(pool) if r is None else r):
        if all(places[n] not in places[:n] for n in range(len(places))):
            yield each(lambda place: pool[place], places)


def reduce(function: Any, values: Any, *start: Any) -> Any:
    begun, total = len(start) == 1, unset()
    if begun:
        total = start[0]
    for value in values:
        begun, total = True, function(total, value) if begun else value
    return total if begun else next(iter(()))


def picked(value: Any, keys: Any) -> Any:
    return value[keys[0]] if len(keys) == 1 else each(lambda key: value[key], keys)


def pairwise(values: Any) -> Iterator[Any]:
    begun, last = False, unset()
    for value in values:
        if begun:
            yield last, value
        begun, last = True, value


# Sequences.


def contains(values: Any, item: Any) -> bool:
    for value in values:  # noqa: SIM110
        if value == item:
            return True
    return False


def equal(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for n in range(len(a)):  # noqa: SIM110
        if a[n] != b[n]:
            return False
    return True


def precedes(a: Any, b: Any, or_equal: bool) -> Any:
    for n in range(min(len(a), len(b))):
        if a[n] != b[n]:
            return a[n] < b[n]
    return len(a) <= len(b) if or_equal else len(a) < len(b)


def repeated(values: Any, times: int) -> Any:
    items = []
    for _ in range(times):
        for value in values:
            items.append(value)
    return items


def strided(values: Any, start: Any, stop: Any, step: int) -> Any:
    count = len(values)
    lowest, highest = (0, count) if step > 0 else (-1, count - 1)

    def end(given: Any, default: int) -> Any:
        if given is None:
            return default
        return max(lowest, min(highest, given + count if given < 0 else given))

    first, last = (lowest, highest) if step > 0 else (highest, lowest)
    return [values[n] for n in range(end(start, first), end(stop, last), step)]


class Sequence:
    def count(self: Any, item: Any) -> int:
        total = 0
        for value in self:
            total += value == item
        return min(total, len(self))

    def index(self: Any, item: Any, start: int = 0) -> int:
        for n in range(max(0, start + len(self)) if start < 0 else start, len(self)):
            if self[n] == item:
                return n
        raise ValueError


class Text:
    def find(self: Any, part: Any, start: int = 0) -> int:
        size = len(part)
        for n in range(max(0, start + len(self)) if start < 0 else start, len(self) - size + 1):
            if self[n] == part if size == 1 else self[n : n + size] == part:
                return n
        return -1

    def index(self: Any, part: Any, start: int = 0) -> Any:
        found = Text.find(self, part, start)
        if found < 0:
            raise ValueError
        return found

    def count(self: Any, part: Any) -> int:
        if len(part) == 1:
            return Sequence.count(self, part[0])
        total, at = 0, Text.find(self, part)
        while at >= 0:
            total, at = total + 1, Text.find(self, part, at + max(1, len(part)))
        return total

    def startswith(self: Any, part: Any) -> Any:
        return self[: len(part + "")] == part

    def endswith(self: Any, part: Any) -> Any:
        return len(part + "") <= len(self) and self[len(self) - len(part) :] == part

    def join(self: Any, parts: Any) -> Any:
        letters: Any = []
        first = True
        for part in parts:
            if not isinstance(part, str):
                raise TypeError
            if not first:
                letters.extend(self)
            letters.extend(part)
            first = False
        return sealed(letters, str)

    def replace(self: Any, old: Any, new: Any, count: int = -1) -> Any:
        if len(old) == 0:
            raise ValueError  # Python can do this, so the game is then interpreted.
        letters: Any = []
        at = 0
        while at < len(self):
            if count != 0 and self[at : at + len(old)] == old:
                letters.extend(new)
                at, count = at + len(old), count - 1
            else:
                letters.append(self[at])
                at += 1
        return sealed(letters, str)

    def ljust(self: Any, width: int, fill: str = " ") -> Any:
        return self + fill * (width - len(self))

    def rjust(self: Any, width: int, fill: str = " ") -> Any:
        return fill * (width - len(self)) + self

    def lstrip(self: Any, letters: str) -> Any:
        return self[next((n for n in range(len(self)) if self[n] not in letters), len(self)) :]

    def rstrip(self: Any, letters: str) -> Any:
        kept = (n for n in range(len(self), 0, -1) if self[n - 1] not in letters)
        return self[: next(kept, 0)]

    def strip(self: Any, letters: str) -> Any:
        return Text.rstrip(Text.lstrip(self, letters), letters)

    def split(self: Any, sep: str) -> Any:
        if len(sep) == 0:
            raise ValueError
        parts, at = [], 0
        while (found := Text.find(self, sep, at)) >= 0:
            parts.append(self[at:found])
            at = found + len(sep)
        return [*parts, self[at:]]

    def upper(self: Any) -> Any:
        return "".join(letter.upper() for letter in self)

    def lower(self: Any) -> Any:
        return "".join(letter.lower() for letter in self)

    def swapcase(self: Any) -> Any:
        return "".join(letter.swapcase() for letter in self)


class ConstantList(Sequence):
    def copy(self: Any) -> Any:
        return list(self)


class List(ConstantList):
    def extend(self: Any, values: Any) -> None:
        if isinstance(values, list):
            for n in range(len(values)):
                self.append(values[n])
        else:
            for value in values:
                self.append(value)

    def pop(self: Any, index: int = -1) -> Any:
        item = self[index]
        if index != -1:
            for n in range(index + len(self) if index < 0 else index, len(self) - 1):
                self[n] = self[n + 1]
        truncate(self, len(self) - 1)
        return item

    def insert(self: Any, index: int, item: Any) -> None:
        place = max(0, min(len(self), index + len(self) if index < 0 else index))
        self.append(item)
        for n in range(len(self) - 1, place, -1):
            self[n] = self[n - 1]
        self[place] = item

    def remove(self: Any, item: Any) -> None:
        self.pop(self.index(item))

    def clear(self: Any) -> None:
        truncate(self, 0)

    def reverse(self: Any) -> None:
        for n in range(len(self) // 2):
            self[n], self[-1 - n] = self[-1 - n], self[n]

    def sort(self: Any, key: Any = None, reverse: bool = False) -> None:
        """An insertion sort: stable, as Python's is, and quick on a game's short lists."""
        ranks = self if key is None else [key(item) for item in self]
        for end in range(1, len(self)):
            item, rank, at = self[end], ranks[end], end
            while at > 0 and (ranks[at - 1] < rank if reverse else rank < ranks[at - 1]):
                self[at], ranks[at] = self[at - 1], ranks[at - 1]
                at -= 1
            self[at], ranks[at] = item, rank


def assign_slice(items: Any, start: Any, stop: Any, values: Any) -> None:
    first = len(items[:start]) if start is not None else 0
    tail = list(values) + items[max(first, len(items[:stop])) :]
    truncate(items, first)
    items.extend(tail)


class Deque:
    """A deque is a list here."""

    _fields = ("items",)
    items: Any

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Any]:
        count = len(self.items)
        for item in self.items:
            yield item
            if len(self.items) != count:
                raise RuntimeError

    def __contains__(self, item: Any) -> bool:
        return item in self.items

    def __getitem__(self, index: int) -> Any:
        return self.items[index]

    def append(self, item: Any) -> None:
        self.items.append(item)

    def appendleft(self, item: Any) -> None:
        self.items.insert(0, item)

    def extend(self, values: Any) -> None:
        self.items.extend(values)

    def pop(self) -> Any:
        return self.items.pop()

    def popleft(self) -> Any:
        return self.items.pop(0)


# Sets and dicts.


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

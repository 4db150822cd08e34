"""The methods of tuples, strs, lists and deques."""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import sealed, truncate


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

"""A position as a tree, which is all that flat bytes can hold.

An object that a position holds twice stands where it is first met, which is its *home*. In every
other place there is a `Ref`: that home, and which of the objects met there it is. So an object may
point back at its owner, and two attributes may share a list.
"""

import collections
import math
import sys
import types
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from outplay.game.classes import ATOMS, Sort, attributes_of, blank, set_attributes, sort_of
from outplay.game.tokens import TOKENS, find_tokens
from outplay.game.values import is_plain

Path: TypeAlias = tuple[str, ...]
"""The attributes that lead to an object. Any index is `ANY`."""

Home: TypeAlias = tuple[Path, Any]

Unread: TypeAlias = Mapping[tuple[type, str], bool]
"""Attributes that compiled code does without, each with whether it is a list."""

ANY = "*"
OF_ARRAYS = ("data", "start", "shape", "steps")

_NUMBERS = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64"
_LARGEST_ARRAY = 2**20


class Misfit(Exception):
    """A Python value lies outside the type that it was to be written as."""


class Ref:
    """The class of a `Struct` whose variant is a home, and whose one part is a number."""


class Absent:
    """Stands for an attribute that an object lacks."""


@dataclass(frozen=True)
class Struct:
    """An object, a dict, a deque, an array or a bound method, as its named parts."""

    cls: Any
    names: tuple[str, ...]
    parts: tuple[Any, ...]
    variant: Hashable = None


def name_of_dtype(dtype: Any) -> str | None:
    """What NumPy makes the dtype from again. None unless its arrays compile."""
    name: str = dtype.str if dtype.kind == "U" else dtype.name
    return name if dtype.isnative and (dtype.kind in "OU" or name in _NUMBERS.split()) else None


def _fits(value: Any) -> bool:
    is_array = sort_of(value) is Sort.ARRAY and value.ndim > 0
    return is_array and bool(name_of_dtype(value.dtype)) and value.size <= _LARGEST_ARRAY


def is_known_array(value: Any) -> bool:
    """Whether a value is an array of numbers or of text."""
    return _fits(value) and value.dtype.kind != "O"


def objects_in(value: Any) -> list[Any] | None:
    """The items, if a value is an array of objects."""
    return value.ravel().tolist() if _fits(value) and value.dtype.kind == "O" else None


def _of_array(array: Any, data: list[Any]) -> Struct:
    parts = data, 0, array.shape, steps_for(array.shape)
    return Struct(type(array), OF_ARRAYS, parts, (name_of_dtype(array.dtype), array.ndim))


def steps_for(shape: tuple[int, ...]) -> tuple[int, ...]:
    """How far apart the items along each axis lie, in an array that is laid out by rows."""
    return tuple(math.prod(shape[n + 1 :]) for n in range(len(shape)))


def struct_of(value: Any) -> Struct | None:
    """An array or a frozen dataclass, which are held alike in a position and in a register."""
    if isinstance(value, Struct):
        return value
    if sort_of(value) is Sort.FROZEN:
        held = dict(sorted(attributes_of(value).items()))
        return Struct(type(value), tuple(held), tuple(held.values()))
    if not is_known_array(value):
        return None
    stored = value.astype(int) if value.dtype.kind == "b" else value
    return _of_array(value, stored.ravel().tolist())


def flattened(value: Any, unread: Unread) -> Any:
    if is_plain(value):
        return value
    find_tokens(type(value))  # type: ignore[arg-type]
    try:
        return _Flattener(unread).flat(value, ())
    except RecursionError:
        raise Misfit from None


class _Flattener:
    def __init__(self, unread: Unread) -> None:
        self._unread = unread
        self._met: dict[int, Struct | None] = {}
        """None for a list that is left out, which nothing else may then refer to."""
        self._counts = collections.Counter[Home]()

    def each(self, values: Iterable[Any], path: Path) -> list[Any]:
        path = (*path, ANY)
        return [one if type(one) in ATOMS else self.flat(one, path) for one in values]

    def flat(self, value: Any, path: Path) -> Any:
        sort, cls = sort_of(value), type(value)
        if is_plain(value) or sort is Sort.SHARED or id(value) in TOKENS:
            return value
        if sort is Sort.TUPLE:
            return tuple.__new__(cls, self.each(value, path))
        if sort is Sort.METHOD:
            parts = value.__func__, self.flat(value.__self__, (*path, "self"))
            return Struct(cls, ("function", "self"), parts)
        if sort is Sort.FROZENSET:
            return value
        if sort is not Sort.FROZEN:
            if id(value) in self._met:
                return self._met[id(value)] or _misfit()
            home: Home = path, cls
            self._met[id(value)] = Struct(Ref, ("number",), (self._counts[home],), home)
            self._counts[home] += 1
        return self._contents(value, path)

    def _contents(self, value: Any, path: Path) -> Any:
        sort, cls = sort_of(value), type(value)
        if sort is Sort.LIST:
            return self.each(value, path)
        if sort is Sort.SET:
            return value
        if sort is Sort.DICT:
            lists = (
                self.each(value, (*path, "names")),
                self.each(value.values(), (*path, "entries")),
            )
            factory = getattr(value, "default_factory", None)
            return Struct(cls, ("names", "entries", "factory"), (*lists, factory))
        if cls is collections.deque and value.maxlen is None:
            return Struct(cls, ("items",), (self.each(value, (*path, "items")),))
        if sort is Sort.ARRAY and (items := objects_in(value)) is not None:
            return _of_array(value, self.each(items, (*path, "data")))
        if sort not in (Sort.OBJECT, Sort.FROZEN):
            return struct_of(value) or _misfit()
        held = {}
        for name, part in sorted(attributes_of(value).items()):
            if (cls, name) not in self._unread:
                held[name] = self.flat(part, (*path, name))
            elif self._unread[cls, name]:
                if type(part) is not list or id(part) in self._met:
                    raise Misfit
                self._met[id(part)] = None
        return Struct(cls, tuple(held), tuple(held.values()))


def _misfit() -> Any:
    raise Misfit


def restored(flat: Any, unread: Unread) -> Any:
    """The value again, with an empty list or None for each attribute that was left out."""
    return flat if type(flat) in ATOMS else _Restorer(unread).value(flat, ())


class _Restorer:
    def __init__(self, unread: Unread) -> None:
        self._unread = unread
        self._homes = collections.defaultdict[Any, list[Any]](list)

    def each(self, parts: Iterable[Any], path: Path) -> list[Any]:
        path = (*path, ANY)
        return [one if type(one) in ATOMS else self.value(one, path) for one in parts]

    def made(self, value: Any, path: Path) -> Any:
        self._homes[path, type(value)].append(value)
        return value

    def value(self, flat: Any, path: Path) -> Any:
        if isinstance(flat, tuple):
            return flat if is_plain(flat) else tuple.__new__(type(flat), self.each(flat, path))
        if type(flat) is list:
            (made := self.made([], path)).extend(self.each(flat, path))
            return made
        if type(flat) is set:
            return self.made(set(flat), path)
        return self._of_struct(flat, path) if isinstance(flat, Struct) else flat

    def _of_struct(self, flat: Struct, path: Path) -> Any:
        cls, parts = flat.cls, flat.parts
        if cls is Ref:
            return self._homes[flat.variant][parts[0]]
        if cls is types.MethodType:
            return cls(parts[0], self.value(parts[1], (*path, "self")))
        if isinstance(flat.variant, tuple):
            numpy, dtype = sys.modules["numpy"], flat.variant[0]
            array = self.made(numpy.empty(parts[2], dtype), path)
            array.reshape(-1)[:] = numpy.fromiter(self.each(parts[0], (*path, "data")), dtype)
            return array
        if cls is collections.deque:
            (made := self.made(cls(), path)).extend(self.each(parts[0], (*path, "items")))
        elif issubclass(cls, dict):
            made = self.made(cls(parts[2]) if parts[2] else cls(), path)
            keys = self.each(parts[0], (*path, "names"))
            dict.update(made, zip(keys, self.each(parts[1], (*path, "entries")), strict=True))
        else:
            made = self.made(blank(cls), path)
            pairs = zip(flat.names, parts, strict=True)
            held = {name: self.value(p, (*path, name)) for name, p in pairs if p is not Absent}
            for (owner, name), is_list in self._unread.items():
                if owner is cls:
                    held[name] = [] if is_list else None
            set_attributes(made, held)
        return made

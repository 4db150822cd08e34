"""Everything that compiled code takes from Python as a constant.

The compiler reads names and attributes only through a `World`. So the list of those reads is all
that its output depends on: another process can make them again, without the compiler, and if it
finds the same values the cached code is right. In this process, `unchanged` tells the same.
"""

import builtins
import copyreg
import dataclasses
import enum
import functools
import hashlib
import marshal
import operator
import re
import types
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, repeat
from typing import Any, Literal, NamedTuple

from outplay.compiler import subset
from outplay.compiler.source.classes import (
    in_steady_order,
    is_library,
    is_named_tuple,
    special_members,
)
from outplay.game.classes import Sort, attributes_of, is_numpy, sort_of

MISSING: Any = object()

How = Literal["name", "member", "own"]
"""A function's outer name; a member of a class or of its bases; an object's own attribute."""


class Read(NamedTuple):
    holder: int
    """Objects are numbered in the order in which they are met."""
    how: How
    name: str


_MARSHALLED = subset.ATOMS - {range}
_PARTS: dict[type, tuple[str, ...]] = {
    types.MethodType: ("__func__", "__self__"),
    functools.partial: ("func", "args", "keywords"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset"),
    functools.cached_property: ("func", "attrname"),
    enum.property: ("fget",),
    functools._lru_cache_wrapper: ("__wrapped__",),
}


class World:
    def __init__(self, roots: Iterable[Any]) -> None:
        self.objects: list[Any] = []
        self.is_for_one_run = False
        """Whether something was taken that no other process has, such as the hash of a str."""
        self._numbers: dict[int, int] = {}
        self._tuples: dict[int, tuple[Any, bytes]] = {}
        self._reads: dict[tuple[int, How, str], tuple[Any, Any]] = {}
        self._digest = hashlib.sha256()
        # What can change, in columns, so that one pass in C can look at it all.
        self._getters: list[Callable[[Any, Any], Any]] = []
        self._keys: list[Any] = []
        self._values: list[Any] = []
        self._collections: list[Any] = []
        self._sizes: list[int] = []
        self._members: list[Any] = []
        self._arrays: list[tuple[Any, Any]] = []
        for root in roots:
            self._digest.update(self._describe(root))

    @property
    def digest(self) -> str:
        """Stands for the roots and for every value read so far."""
        return self._digest.hexdigest()

    def number_of(self, value: Any) -> int | None:
        return self._numbers.get(id(value))

    def read(self, holder: Any, how: How, name: str) -> Any:
        """The value, with no descriptor applied and none of the user's code run; or `MISSING`."""
        key = id(holder), how, name
        if key not in self._reads:
            value = self._find(holder, how, name)
            self._reads[key] = holder, value
            self._digest.update(f"{self.number_of(holder)} {how} {name}".encode())
            self._digest.update(self._describe(value))
        return self._reads[key][1]

    def replay(self, reads: Sequence[Read]) -> bool:
        """Make another world's reads. False if they lead nowhere in this one."""
        for number, how, name in reads:
            holder = self.objects[number] if number < len(self.objects) else MISSING
            wanted = {"name": types.FunctionType, "member": type}.get(how, object)
            if holder is MISSING or not isinstance(holder, wanted):
                return False
            self.read(holder, how, name)
        return True

    def copy_reads(self, other: "World") -> list[Read] | None:
        """Make another world's reads, each once its holder has been met, and list them so.

        None if some holder is never met, as when it was seen only in a sample position.
        """
        reads, waiting = [], [(holder, *key[1:]) for key, (holder, _) in other._reads.items()]
        while waiting:
            later = []
            for holder, how, name in waiting:
                if (number := self.number_of(holder)) is None:
                    later.append((holder, how, name))
                else:
                    reads.append(Read(number, how, name))
                    self.read(holder, how, name)
            if len(later) == len(waiting):
                return None
            waiting = later
        return reads

    def unchanged(self) -> bool:
        """Whether every read would still give the very same objects, with the same contents."""
        found = map(operator.call, self._getters, self._keys, repeat(MISSING))
        try:
            return (
                all(map(operator.is_, found, self._values))
                and list(map(len, self._collections)) == self._sizes
                and all(map(operator.is_, chain.from_iterable(self._collections), self._members))
                and all(_of_array(array) == parts for array, parts in self._arrays)
            )
        except RuntimeError:
            return False  # Another thread is changing one.

    def is_much_the_same(self) -> bool:
        """Whether the code, and the type of all else, is as it was read.

        Rules that do not compile may keep changing their data, which is no reason to try again.
        """
        for getter, key, value in zip(self._getters, self._keys, self._values, strict=True):
            now, is_code = getter(key, MISSING), callable(value) or type(value) is types.CodeType
            if now is not value and (is_code or type(now) is not type(value)):
                return False
        return True

    def _find(self, holder: Any, how: How, name: str) -> Any:
        if how == "member":
            return self._first(map(vars, holder.__mro__), name)
        if how == "own":
            slot = self._first(map(vars, type(holder).__mro__), name)
            if isinstance(slot, types.MemberDescriptorType):
                return self._attribute(holder, name)
            has_own = type(holder).__dictoffset__ and not isinstance(holder, type)
            return self._first([self._watch(_own_names, holder)] if has_own else [], name)
        if name not in holder.__code__.co_freevars:
            return self._first((holder.__globals__, vars(builtins)), name)
        return self._watch(_in_cell, holder.__closure__[holder.__code__.co_freevars.index(name)])

    def _first(self, spaces: Iterable[Mapping[str, Any]], name: str) -> Any:
        for space in spaces:
            if (value := self._watch(space.get, name)) is not MISSING:
                return value
        return MISSING

    def _attribute(self, holder: Any, name: str) -> Any:
        return self._watch(functools.partial(getattr, holder), name)

    def _watch(self, getter: Callable[[Any, Any], Any], key: Any) -> Any:
        self._getters.append(getter)
        self._keys.append(key)
        self._values.append(getter(key, MISSING))
        return self._values[-1]

    def _contents(self, collection: Any) -> list[Any]:
        members = list(collection)
        self._collections.append(collection)
        self._sizes.append(len(members))
        self._members += members
        return members

    def _describe(self, value: Any) -> bytes:
        """Bytes that differ between any two values that the compiler could tell apart."""
        cls = type(value)
        if cls in _MARSHALLED:
            return marshal.dumps(value, 2)
        if cls in (tuple, frozenset, range) or is_named_tuple(cls):
            if id(value) not in self._tuples:
                self._tuples[id(value)] = value, self._describe_parts(value)
            return self._tuples[id(value)][1]
        if id(value) in self._numbers:
            return b"#%d;" % self._numbers[id(value)]
        self._numbers[id(value)] = len(self.objects)
        self.objects.append(value)
        return self._describe_parts(value)

    def _describe_parts(self, value: Any) -> bytes:
        cls = type(value)
        digest = hashlib.sha256(b"" if isinstance(value, type) else self._describe(cls))
        parts = self._parts(value)
        if _MARSHALLED.issuperset(map(type, parts)):
            digest.update(marshal.dumps(parts, 2))
        else:
            digest.update(b"".join(map(self._describe, parts)))
        return b"=" + digest.digest()

    def _parts(self, value: Any) -> list[Any]:
        """What the compiler may take from a value without another read."""
        cls = type(value)
        if isinstance(value, type):
            return self._parts_of_class(value)
        if isinstance(value, tuple):
            return list(tuple.__iter__(value))
        if cls is list:
            return self._contents(value)
        if cls in (set, frozenset):
            return in_steady_order(self._contents(value) if cls is set else value)
        if cls in subset.TABLES or cls in subset.VIEWS:
            table = value.mapping if cls in subset.VIEWS else value
            return self._contents(table) + self._contents(table.values())
        if cls in (range, slice):
            return [value.start, value.stop, value.step]
        if isinstance(value, enum.Enum):
            mixed = int.__int__(value) if isinstance(value, int) else None
            text = str.__str__(value) if isinstance(value, str) else None
            return [value._name_, value._value_, mixed, text]
        if cls is types.FunctionType:
            code = None if is_library(value) else self._attribute(value, "__code__")
            defaults = [self._attribute(value, f"__{kind}defaults__") for kind in ("", "kw")]
            return [value.__module__, value.__qualname__, marshal.dumps(code, 2), *defaults]
        if cls in _PARTS:
            return [self._attribute(value, name) for name in _PARTS[cls]]
        if cls in (operator.itemgetter, operator.attrgetter) or cls.__name__ == "_tuplegetter":
            return list(value.__reduce__()[1])
        if cls is dataclasses.Field:
            flags = value.init, value.compare, value.kw_only is True, value._field_type.name
            return [value.name, value.default, value.default_factory, *flags]
        if is_numpy(cls, "generic") or is_numpy(cls, "dtype"):
            return [repr(value)]
        if is_numpy(cls, "ndarray"):
            self._arrays.append((value, _of_array(value)))
            return _of_array(value)
        if hasattr(cls, "__dataclass_params__") and sort_of(value) is Sort.FROZEN:
            return sorted(attributes_of(value).items(), key=operator.itemgetter(0))
        if is_numpy(cls, "ufunc") or cls.__name__ == "_ArrayFunctionDispatcher":
            return [value.__name__]
        if cls is re.Pattern:
            return [value.pattern, value.flags]
        if cls is types.UnionType:
            return list(value.__args__)
        if cls.__module__ == "builtins" and hasattr(value, "__qualname__"):
            return [getattr(value, "__module__", None), value.__qualname__]
        return []

    def _parts_of_class(self, cls: Any) -> list[Any]:
        if is_library(cls) or cls.__module__.partition(".")[0] == "numpy":
            return [cls.__module__, cls.__qualname__]
        # Python adds these names to a class when they are first asked for, which changes nothing.
        with suppress(Exception):
            copyreg._slotnames(cls), cls.__annotations__  # type: ignore[attr-defined]
        self._contents(vars(cls))
        specials = {name: getattr(m, "__func__", m) for name, m in special_members(cls).items()}
        kinds = [(name, m is None, is_library(m)) for name, m in sorted(specials.items())]
        if is_named_tuple(cls):
            own = [cls._fields, specials.get("__new__")]
        else:
            own = list(cls._member_map_.items()) if isinstance(cls, enum.EnumType) else []
        if settings := vars(cls).get("__dataclass_params__"):
            own += [settings.frozen, settings.eq, *cls.__dataclass_fields__.values()]
        own += [cls.__dictoffset__ != 0, sorted(getattr(cls, "__abstractmethods__", ()))]
        return [cls.__qualname__, type(cls), cls.__bases__, *kinds, *own]


def _of_array(array: Any) -> list[Any]:
    return [array.dtype.str, array.shape, b"" if array.dtype.hasobject else array.tobytes()]


def _in_cell(cell: types.CellType, default: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return default


def _own_names(holder: Any, _: Any) -> Any:
    return object.__getattribute__(holder, "__dict__")

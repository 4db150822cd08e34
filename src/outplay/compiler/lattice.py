"""How types combine where paths meet, and how they widen until a program stops changing."""

import enum
from collections import Counter
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any

from outplay.compiler.types import (
    LONG,
    WORD,
    Bits,
    Cell,
    Clash,
    Const,
    Float,
    Int,
    List,
    Maybe,
    Never,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Unsupported,
    bits_for,
    identity,
    leaves,
    name_of,
    span_of,
    universe,
)

SETS = "sets"
"""The site of every guess at the range of a set's elements."""

MAX_BITS = 2048
_IN_REGISTERS = 8
_COUNTER = 40


class Lattice:
    """The types of one program. `outgrown` counts, by site, the guesses that proved too small."""

    def __init__(self, outgrown: Counter[Any]) -> None:
        self.outgrown = outgrown
        self.field_bits = 63
        self.changes = 0
        self.passes = 0
        self.symbols: dict[int, Any] = {}
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._opened: dict[int, tuple[Any, Type]] = {}

    def number(self, value: Any) -> int:
        """A constant's number. A printable character has its code, so a str is its own bytes."""
        key = identity(value)
        if key not in self._numbers:
            if type(value) is str and len(value) == 1 and " " <= value <= "~":
                number = ord(value)
            else:
                number = sum(1 for taken in self.symbols if not 32 <= taken < 127)
                number += 95 if number >= 32 else 0
            self._numbers[key], self.symbols[number] = number, value
        return self._numbers[key]

    def known_number(self, value: Any) -> int:
        """A constant's number if it has one, else -1."""
        return self._numbers.get(identity(value), -1)

    def choices(self, symbol: Symbol) -> list[Any]:
        return [self.symbols[number] for number in symbol.choices]

    def symbol(self, values: Any) -> Symbol:
        return Symbol(tuple(sorted({self.number(value) for value in values})))

    def is_text(self, kind: Type) -> bool:
        if isinstance(kind, Symbol):
            return all(type(choice) is str for choice in self.choices(kind))
        if isinstance(kind, Const):
            return type(kind.value) is str
        return isinstance(kind, Run) and kind.cls is str

    def opened(self, kind: Type) -> Type:
        """A constant's type as if it were not constant."""
        if not isinstance(kind, Const):
            return kind
        value = kind.value
        cls: Any = type(value)
        if isinstance(value, int | float | tuple | list | set | frozenset):
            check_class(cls)
        if isinstance(value, int):
            return Int(int(value), int(value), frozenset({type(value)}))
        if isinstance(value, float):
            return Float()
        if not isinstance(value, tuple | list | set | frozenset):
            return self.symbol([value])
        if id(value) not in self._opened:
            self._opened[id(value)] = value, self._opened_collection(value)
        return self._opened[id(value)][1]

    def _opened_collection(self, value: Any) -> Type:
        if isinstance(value, set | frozenset):
            members = self.bits(self.element_of(sorted(value, key=repr)))
            return replace(members, constant_set=type(value) is set)
        if type(value) is list:
            return Run(list, self.element_of(value), len(value), len(value))
        if type(value) is tuple and len(value) > _IN_REGISTERS:
            try:
                return Run(tuple, self.element_of(value), len(value), len(value))
            except Unsupported:
                pass
        return Record(tuple(self.opened(Const(item)) for item in value), type(value))

    def element_of(self, values: Any) -> Type:
        if values and all(type(value) is int for value in values):
            return Int(min(values), max(values))
        return self.join_all(self.opened(Const(value)) for value in values)

    def as_run(self, kind: Type) -> Run | None:
        """The type that a sequence has once it is in memory."""
        if isinstance(kind, Const) and type(kind.value) in (str, range):
            values = list(kind.value)
            return Run(type(kind.value), self.element_of(values), len(values), len(values))
        kind = self.opened(kind)
        if isinstance(kind, Record) and issubclass(kind.cls, tuple):
            size = len(kind.items)
            return Run(tuple, self.join_all(map(self.opened, kind.items)), size, size)
        if isinstance(kind, Symbol) and self.is_text(kind):
            texts = self.choices(kind)
            sizes = [len(text) for text in texts]
            return Run(str, self.element_of("".join(texts)), min(sizes), max(sizes))
        return kind if isinstance(kind, Run) else None

    def bits(self, element: Type) -> Bits:
        """A set of such elements. A range too wide for a bit set is cut to a likely part of it."""
        element = self._set_element(element)
        if universe(element) > 1024:
            level = self.outgrown[SETS]
            wide = sum(span_of(leaf)[1] > 8 for leaf in leaves(element))
            room = int((256, 1024, MAX_BITS)[min(level, 2)] ** (1 / max(wide, 1)) + 0.01)
            element = _clipped(element, max(room, 5), level > 0)
        if universe(element) > 4 * MAX_BITS:
            raise Unsupported("a set with so many possible members", "Keep small ints in it.")
        return Bits(element)

    def _set_element(self, element: Type) -> Type:
        element = self.opened(element)
        if isinstance(element, Record):
            return replace(element, items=tuple(map(self._set_element, element.items)))
        if isinstance(element, Maybe) and (symbol := self._as_symbol(element)):
            return symbol
        if not isinstance(element, Int | Symbol | Never):
            raise Unsupported(f"a set of {name_of(element)}", "Keep small ints or pairs in it.")
        return element

    def join_all(self, kinds: Any) -> Type:
        start: Type = Never()
        return reduce(self.join, kinds, start)

    def fits(self, kind: Type, target: Type) -> bool:
        try:
            return kind == target or self.join(target, kind) == target
        except Unsupported:
            return False

    def join(self, a: Type, b: Type) -> Type:
        """The narrowest type that holds both."""
        if a == b or isinstance(b, Never):
            return a
        if isinstance(a, Never):
            return b
        a, b = self.opened(a), self.opened(b)
        joined = self._join(a, b) or self._join(b, a)
        if joined is None:
            raise Unsupported(
                f"a value that is sometimes {name_of(a)} and sometimes {name_of(b)}",
                "Keep to one type, or to one type and None.",
            )
        return joined

    def _join(self, a: Type, b: Type) -> Type | None:
        match a, b:
            case Int(), Int():
                return Int(min(a.low, b.low), max(a.high, b.high), a.classes | b.classes)
            case Float(), Float():
                return Float(a.maybe_int or b.maybe_int)
            case Float(), Int():
                return Float(maybe_int=True)
            case Symbol(), Symbol():
                return Symbol(tuple(sorted({*a.choices, *b.choices})))
            case Symbol(), _:
                return self._join_symbol(a, b)
            case Maybe(), _ if not isinstance(b, Symbol):
                return Maybe(self.join(a.inner, b.inner if isinstance(b, Maybe) else b))
            case Record(), Record() if len(a.items) == len(b.items) and a.cls is b.cls:
                return Record(tuple(map(self.join, a.items, b.items)), a.cls)
            case Bits(), Bits():
                joined = self.bits(self.join(a.element, b.element))
                return replace(joined, constant_set=a.constant_set and b.constant_set)
            case List() | Set(), List() | Set() if type(a) is type(b):
                # Either may be changed through the other's name, so both must be laid out alike.
                if (other := b.cell.root) is not a.cell.root:
                    other.merged_into = a.cell.root
                    self.absorb(a.cell, other.own)
                    self.changes += 1
                return a
            case List(), Run() if b.cls is list:
                self.absorb(a.cell, b.element)
                return a
            case Set(), Bits(constant_set=True):
                self.absorb(a.cell, Bits(b.element))
                return a
            case Record() | Run(), Record() | Run() if a.cls is b.cls and a.cls in (
                tuple,
                list,
                str,
            ):
                return self._join_runs(a, b)
        return None

    def _join_runs(self, a: Type, b: Type) -> Run:
        x, y = self.as_run(a), self.as_run(b)
        assert x and y
        element = self.join(x.element, y.element)
        return Run(x.cls, element, min(x.shortest, y.shortest), max(x.longest, y.longest))

    def _join_symbol(self, a: Symbol, b: Type) -> Type | None:
        present = [choice for choice in self.choices(a) if choice is not None]
        inner = b.inner if isinstance(b, Maybe) else b
        if not present:
            return Maybe(inner)
        if self.is_text(self.symbol(present)) and self.is_text(inner):
            text = self._join_runs(self.symbol(present), inner)
            return text if inner is b and len(present) == len(a.choices) else Maybe(text)
        other = self._as_symbol(b)
        return other and self.join(a, other)

    def _as_symbol(self, kind: Type) -> Symbol | None:
        inner = kind.inner if isinstance(kind, Maybe) else kind
        values = few_values(inner)
        return None if values is None else self.symbol(values + [None] * (inner is not kind))

    def absorb(self, cell: Cell, kind: Type, trusted: bool = False) -> None:
        """Widen a cell to hold a type, or as near to that as its limit allows."""
        cell, old = cell.root, cell.type
        if old == kind or isinstance(old, Clash):
            return
        new = self.join(old, kind)
        if new == old:
            return
        growths = cell.growths + (cell.last_pass != self.passes)
        new = self._widened(old, new, 0 if trusted else growths, cell.site)
        if new != old:
            cell.own, cell.growths, cell.last_pass = new, growths, self.passes
            self.changes += 1

    def _widened(self, old: Type, new: Type, growths: int, site: Any) -> Type:
        """Twice a type grows exactly. Then it leaps, so that every loop settles."""
        old = self.opened(old) if old != new else old
        match old, new:
            case Int(), Int() if (old.low, old.high) != (new.low, new.high):
                return self._widened_int(old, new, growths, site)
            case Maybe(), Maybe():
                return Maybe(self._widened(old.inner, new.inner, growths, site))
            case Record(), Record():
                pairs = zip(old.items, new.items, strict=True)
                return Record(tuple(self._widened(*pair, growths, site) for pair in pairs), new.cls)
            case Run(), Run():
                new = replace(new, element=self._widened(old.element, new.element, growths, site))
                grew = (old.shortest, old.longest) != (new.shortest, new.longest)
                return replace(new, shortest=0, longest=LONG) if grew and growths > 2 else new
            case Bits(), Bits():
                return self.bits(self._widened(old.element, new.element, growths, site))
        return new

    def _widened_int(self, old: Int, new: Int, growths: int, site: Any) -> Int:
        if growths == 0:
            # The search's own code is written to stay within a word.
            small = new.low >= 0 and (new.high <= 1 or new.high > WORD.high)
            return new if small else replace(WORD, classes=new.classes)
        if growths <= 2:
            return new
        had, has = (max(kind.high, ~kind.low, 0) for kind in (old, new))
        doublings = self.outgrown[site]
        if growths == 3 and not doublings:
            bits = _COUNTER if has.bit_length() <= _COUNTER else _rounded(has.bit_length())
        elif had.bit_length() < _COUNTER and not doublings:
            bits = _COUNTER
        elif has < had + had // 2 and not doublings:
            bits = had.bit_length()  # It only counts up, and a check will do for the rest.
        else:
            bits = max(had.bit_length(), self.shift_limit(site))
        low = -(2**bits) if new.low < min(old.low, 0) else 0 if new.low < old.low else old.low
        return Int(low, 2**bits - 1 if new.high > old.high else old.high, new.classes)

    def shift_limit(self, site: Any) -> int:
        """How many bits a number of unknown size is given, until it shows that it needs more."""
        doublings = self.outgrown[site]
        wanted = (self.field_bits + 1 << doublings) - 1 if doublings else self.field_bits
        return min(MAX_BITS, wanted)


def _rounded(bits: int) -> int:
    return 63 if bits <= 63 else min(MAX_BITS, -(-bits // 64) * 64)


def _clipped(element: Type, room: int, signed: bool) -> Type:
    if isinstance(element, Record):
        return replace(element, items=tuple(_clipped(item, room, signed) for item in element.items))
    if not isinstance(element, Int) or element.high - element.low < room:
        return element
    low = max(element.low, -(room // 4) if signed else 0)
    low = min(low, element.high - room + 1)
    return replace(element, low=low, high=low + room - 1)


def few_values(kind: Type, most: int = 32) -> list[Any] | None:
    """Every value of an int type, if it has only a few and they are of one class."""
    if not isinstance(kind, Int) or kind.high - kind.low >= most or len(kind.classes) > 1:
        return None
    (cls,) = kind.classes
    members = range(kind.low, kind.high + 1)
    if cls in (int, bool):
        return [cls(number) for number in members]
    return [member for member in cls if member in members]  # type: ignore[attr-defined]


def magnitude(kind: Int) -> int:
    return bits_for(kind.low, kind.high) - (kind.low < 0)


_SPECIAL = [
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "bool",
    "len",
    "iter",
    "getitem",
    "contains",
    "add",
    "radd",
    "mul",
    "sub",
    "neg",
    "getattr",
    "getattribute",
]


@lru_cache(maxsize=1024)
def check_class(cls: type) -> None:
    """Refuse a subclass of a built-in type that behaves in a way of its own."""
    bases = [base for base in cls.__mro__ if base.__module__ not in ("builtins", "enum")]
    own = [f"__{name}__" for name in _SPECIAL for base in bases if f"__{name}__" in vars(base)]
    if (
        issubclass(cls, tuple)
        and bases
        and "_tuple_new" not in getattr(cls.__new__, "__globals__", ())
    ):
        own.append("__new__")
    if issubclass(cls, enum.Enum) and any("_missing_" in vars(base) for base in bases):
        own.append("_missing_")
    if own:
        raise Unsupported(f"{cls.__name__}.{own[0]}", "Give the method an ordinary name.")
    if issubclass(cls, enum.Flag) or (bases and not issubclass(cls, tuple | enum.Enum)):
        raise Unsupported(f"the class {cls.__name__}", "Use plain ints, tuples and IntEnums.")

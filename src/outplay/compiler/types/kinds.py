"""What the compiler knows about a value, and the registers that hold the rest."""

from __future__ import annotations

import ast
import enum
import struct
import types
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from outplay.compiler import subset
from outplay.compiler.source.classes import check_class
from outplay.compiler.types.flat import struct_of
from outplay.game.classes import is_numpy

LONG = 2**24
"""The length of a sequence about which nothing is known."""

FIELDS, MOVES = "fields", "moves"
"""The sites of the guesses about positions and moves."""

PLAIN: frozenset[type] = frozenset({int})
TRUTH: frozenset[type] = frozenset({bool})
REAL: frozenset[type] = frozenset({float})
FROZEN: frozenset[type] = frozenset({frozenset})

_KNOWN = subset.ATOMS | subset.CONTAINERS
_SCALARS = ("bool", "int", "uint", "float")
_HELD = (int, float, str, tuple, list, set, frozenset)


class Unreachable(Exception):
    """The path being compiled goes no further."""


def identity(value: Any) -> tuple[Any, ...]:
    """What makes two constants interchangeable. Unlike `==`, it tells 1 from True and 1.0."""
    if isinstance(value, enum.Enum):
        return object, id(value)
    if value is None or isinstance(value, int | str):
        return type(value), value
    if isinstance(value, types.MethodType):
        return type(value), id(value.__func__), identity(value.__self__)
    return (float, repr(value)) if isinstance(value, float) else (object, id(value))


@dataclass(frozen=True, eq=False)
class Const:
    """Any Python object that is known while compiling."""

    value: Any

    def __post_init__(self) -> None:
        # Everywhere else, whatever is an int or a tuple may be taken to behave as one.
        cls = type(self.value)
        if cls not in _KNOWN and isinstance(self.value, _HELD) and not is_scalar(cls):
            check_class(cls)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and identity(self.value) == identity(other.value)

    def __hash__(self) -> int:
        return hash(identity(self.value))


@dataclass(frozen=True)
class Never:
    """No value has this type: it is an element of a list that is always empty."""


@dataclass(frozen=True)
class Clash:
    """A variable that holds unlike things on different paths. Only reading it is a fault."""

    cause: str
    remedy: str


@dataclass(frozen=True)
class Int:
    """An int in a range. Its register is as wide as the range needs, so it cannot wrap."""

    low: int
    high: int
    classes: frozenset[type] = PLAIN


@dataclass(frozen=True)
class Float:
    classes: frozenset[type] = REAL

    @property
    def maybe_int(self) -> bool:
        """Whether Python may hold an int here. It is then small enough to be exact."""
        return not all(map(is_real, self.classes))


@dataclass(frozen=True)
class Symbol:
    """One of a few constants, such as "X", "O" and None, held as its number in the lattice."""

    choices: tuple[int, ...]
    values: tuple[Any, ...] = field(compare=False)

    @cached_property
    def numbers(self) -> dict[tuple[Any, ...], int]:
        """Each choice by its value's identity."""
        return dict(zip(map(identity, self.values), self.choices, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return Symbol, (self.choices, self.values)


@dataclass(frozen=True)
class Maybe:
    """None or a value: a flag, then the value's registers."""

    inner: Type


@dataclass(frozen=True)
class Either:
    """A value of one of several families: the option's number, then each option's registers."""

    options: tuple[Type, ...]


@dataclass(frozen=True)
class Record:
    """A tuple, or a `Struct` such as a frozen dataclass, in registers. Each item has its type."""

    items: tuple[Type, ...]
    cls: Any = tuple
    names: tuple[str, ...] | None = None
    """Those of a struct's parts."""
    variant: Hashable = None

    def item(self, name: str) -> Type | None:
        return self.items[self.names.index(name)] if name in (self.names or ()) else None  # type: ignore[union-attr]


@dataclass(frozen=True, eq=False)
class Fixed:
    """An attribute that is the same in every position, so that it takes no room and is constant."""

    flat: Any
    value: Any


@dataclass(frozen=True)
class Run:
    """A tuple, str or constant list in memory: a pointer and a length."""

    cls: Any
    element: Type
    shortest: int
    longest: int


@dataclass(frozen=True)
class Bits:
    """A set that cannot be changed, with one bit for each value that its element type allows."""

    element: Type
    classes: frozenset[type] = FROZEN
    """With `set` among them, Python may have a set from a table of constants here."""


@dataclass(eq=False)
class Cell:
    """The type of a place that is written more than once. It widens from pass to pass."""

    site: Any
    own: Type = field(default_factory=Never)
    growths: int = 0
    last_pass: object = None
    merged_into: Cell | None = None
    borrows: bool = False
    """Whether a list or set of this cell may be a copy that stands in for a constant one."""
    likely_length: int | None = None

    @property
    def root(self) -> Cell:
        return self.merged_into.root if self.merged_into else self

    @property
    def type(self) -> Type:
        return self.root.own


@dataclass(frozen=True)
class List:
    """A pointer to a list's data pointer, length and capacity. The cell types its elements."""

    cell: Cell


@dataclass(frozen=True)
class Set:
    """A pointer to the `Bits` that the cell types."""

    cell: Cell


@dataclass(frozen=True)
class Object:
    """A pointer to an instance. The cell's type is a `Record` of all the attributes it may have."""

    cell: Cell
    cls: Any

    @property
    def fields(self) -> Record:
        kind = self.cell.type
        return kind if isinstance(kind, Record) else Record((), self.cls, ())


@dataclass(frozen=True)
class AnySequence:
    """A list, a tuple or a range, depending on the path. It can be read as any of them can."""

    inner: List | Run
    classes: frozenset[type]


@dataclass(frozen=True)
class Packed:
    """A pointer to a position, laid out flat. A kernel passes these and never looks inside."""


@dataclass(frozen=True)
class Array:
    """One of `Work`'s arrays."""

    name: str
    element: Type


@dataclass(frozen=True)
class Vector:
    """A kernel's `Lanes`."""

    lane: str
    """As LLVM names it."""
    count: int

    @property
    def text(self) -> str:
        return f"<{self.count} x {self.lane}>"


@dataclass(frozen=True)
class Scope:
    """The variables of one call. `function` supplies the names that no scope has."""

    number: int
    node: ast.FunctionDef
    names: frozenset[str]
    parent: Scope | None
    function: Any


@dataclass(frozen=True)
class Closure:
    """A function whose definition is known. `parent` is None for one that Python has made."""

    node: ast.FunctionDef
    parent: Scope | None
    function: Any
    defaults: tuple[tuple[str, Const], ...]
    cached: bool = False
    """Whether it is wrapped in `functools.cache`."""


@dataclass(frozen=True, eq=False)
class Method:
    """A function, or the name of a built-in method, with its receiver."""

    receiver: Value
    callee: Value | str


@dataclass(eq=False)
class Generator:
    """A generator not yet started. Its body is compiled into the one loop that consumes it."""

    closure: Closure
    arguments: dict[str, Value]
    loops: int
    used: bool = False


Type: TypeAlias = (
    Const
    | Never
    | Clash
    | Int
    | Float
    | Symbol
    | Maybe
    | Either
    | Record
    | Fixed
    | Run
    | Bits
    | List
    | Set
    | Object
    | AnySequence
    | Packed
    | Array
    | Vector
    | Closure
    | Method
    | Generator
)

WORD = Int(-(2**63), 2**63 - 1)
UNSIGNED = Int(0, 2**64 - 1)


@dataclass(frozen=True)
class Value:
    type: Type
    regs: tuple[str, ...] = ()


def is_scalar(cls: type) -> bool:
    """Whether a class is one of NumPy's numbers."""
    return cls.__module__ == "numpy" and cls.__name__.rstrip("0123456789_") in _SCALARS


def is_real(cls: type) -> bool:
    return issubclass(cls, float) or is_numpy(cls, "floating")


def float_literal(number: float) -> str:
    return f"0x{struct.pack('>d', number).hex()}"


def const(value: Any) -> Value:
    """A constant. One of NumPy's numbers is not left to Python, which would warn as it works."""
    cls = type(value)
    if cls in _KNOWN or not is_scalar(cls):
        return Value(Const(value))
    if is_real(cls):
        return Value(Float(frozenset({cls})), (float_literal(float(value)),))
    return Value(Int(int(value), int(value), frozenset({cls})), (str(int(value)),))


NONE = const(None)


def bits_for(low: int, high: int) -> int:
    """The bits that hold a range: unsigned if it can be, else two's complement."""
    return high.bit_length() if low >= 0 else max(high, ~low, 0).bit_length() + 1


def width_for(low: int, high: int) -> int:
    if low >= -(2**63) and high < 2**63:
        return 64
    return max(64, -(-bits_for(low, high) // 64) * 64)


def leaves(element: Type) -> Iterator[Type]:
    if isinstance(element, Record):
        for item in element.items:
            yield from leaves(item)
    else:
        yield element


def span_of(leaf: Type) -> tuple[int, int]:
    """Where one part of a set's element starts, and how many values it has."""
    if isinstance(leaf, Int):
        first = (
            0 if 0 <= leaf.low < 64 and leaf.high < 4 * (leaf.high - leaf.low + 16) else leaf.low
        )
        return first, leaf.high - first + 1
    return 0, len(leaf.choices) if isinstance(leaf, Symbol) else 0


def universe(element: Type) -> int:
    """How many values a set's element can have."""
    size = 1
    for leaf in leaves(element):
        size *= span_of(leaf)[1]
    return size


def registers(kind: Type) -> tuple[str, ...]:
    """The LLVM types of a value's registers."""
    match kind:
        case Int():
            return (f"i{width_for(kind.low, kind.high)}",)
        case Float():
            return ("double",)
        case Symbol():
            return ("i64",)
        case Bits():
            return (f"i{width_for(0, 2 ** universe(kind.element) - 1)}",)
        case Maybe():
            return ("i1", *registers(kind.inner))
        case Either():
            return ("i64", *(part for option in kind.options for part in registers(option)))
        case Record():
            return tuple(part for item in kind.items for part in registers(item))
        case Run():
            return "ptr", "i64"
        case AnySequence():
            return registers(kind.inner)
        case List() | Set() | Object() | Packed() | Array():
            return ("ptr",)
        case Vector():
            return (kind.text,)
    return ()


def record(items: list[Value], cls: type = tuple) -> Value:
    """A tuple of values; a constant if they all are."""
    kinds = [item.type for item in items]
    values = [kind.value for kind in kinds if isinstance(kind, Const)]
    if len(values) == len(items) and issubclass(cls, tuple):
        return const(tuple.__new__(cls, values))
    return Value(Record(tuple(kinds), cls), tuple(reg for item in items for reg in item.regs))


def named(cls: type, parts: dict[str, Value], variant: Hashable = None) -> Value:
    """A struct of values."""
    kind = Record(tuple(part.type for part in parts.values()), cls, tuple(parts), variant)
    return Value(kind, tuple(reg for part in parts.values() for reg in part.regs))


def storable(value: Value) -> Value:
    """An object's bound method as a record, which can lie in memory. Any other value as it is."""
    kind = value.type
    if (
        isinstance(kind, Method)
        and isinstance(kind.callee, Value)
        and isinstance(kind.receiver.type, Object)
    ):
        return named(types.MethodType, {"function": kind.callee, "self": kind.receiver})
    return value


def rebuilt(like: Record, items: list[Value]) -> Value:
    """A record with other items."""
    if like.names is None:
        return record(items, like.cls)
    return named(like.cls, dict(zip(like.names, items, strict=True)), like.variant)


def options_of(value: Value) -> list[Value]:
    """An `Either`'s registers by option. Only the one that its first register names is good."""
    assert isinstance(value.type, Either)
    return parts_of(Value(Record(value.type.options), value.regs[1:])) or []


def items_of(value: Value) -> list[Value] | None:
    """The items of a tuple whose length is part of its type."""
    kind = value.type
    cls = kind.cls if isinstance(kind, Record) else type(getattr(kind, "value", None))
    return parts_of(value) if issubclass(cls, tuple) else None


def parts_of(value: Value) -> list[Value] | None:
    """The parts of any record. That of a range or a dict is not what a loop over it gives."""
    kind = value.type
    if isinstance(kind, Const) and isinstance(kind.value, tuple):
        return [const(item) for item in kind.value]
    if isinstance(kind, Const) and type(kind.value) is range:
        return [const(n) for n in (kind.value.start, kind.value.stop, kind.value.step)]
    if isinstance(kind, Const) and (found := struct_of(kind.value)):
        return [const(part) for part in found.parts]
    if not isinstance(kind, Record):
        return None
    items, at = [], 0
    for item in kind.items:
        count = len(registers(item))
        items.append(Value(item, value.regs[at : at + count]))
        at += count
    return items


def inner_types(kind: Type, members: bool = True) -> Iterator[Type]:
    """A type and all the types inside it, each once, with those of a list's elements."""
    pending, seen = [kind], set[Cell]()
    while pending:
        yield (kind := pending.pop())
        match kind:
            case Record():
                pending += kind.items
            case Either():
                pending += kind.options
            case Maybe() | AnySequence():
                pending.append(kind.inner)
            case Run() | Bits() if members or isinstance(kind, Run):
                pending.append(kind.element)
            case List() | Set() | Object() if kind.cell.root not in seen:
                seen.add(kind.cell.root)
                pending.append(kind.cell.type)


def cells_in(kind: Type) -> list[Cell]:
    """The cells of whatever can be changed through a value."""
    return [part.cell for part in inner_types(kind) if isinstance(part, List | Set | Object)]


def holds_scope(kind: Type) -> bool:
    """Whether a value refers to the variables of a call."""
    parts = kind.items if isinstance(kind, Record) else getattr(kind, "options", ())
    return isinstance(kind, Closure | Generator | Method) or any(map(holds_scope, parts))


def is_scratch(kind: Type) -> bool:
    """Whether this is one of the prelude's containers, which `stands_for` one of Python's."""
    return isinstance(kind, Record) and kind.names is None and hasattr(kind.cls, "stands_for")


def classes_of(kind: Type) -> frozenset[type]:
    """The Python classes that a value may have."""
    match kind:
        case Const():
            return frozenset({type(kind.value)})
        case Symbol():
            return frozenset(map(type, kind.values))
        case Int() | Float() | Bits() | AnySequence():
            return kind.classes
        case Either():
            return frozenset().union(*map(classes_of, kind.options))
        case Fixed():
            return frozenset({type(kind.value)})
        case Record() | Run() | Object():
            return frozenset({kind.cls.stands_for if is_scratch(kind) else kind.cls})
        case Maybe():
            return classes_of(kind.inner) | {type(None)}
    return frozenset({_CLASSES.get(type(kind), type(kind))})


_CLASSES: dict[type, type] = {
    List: list,
    Set: set,
    Closure: types.FunctionType,
    Method: types.MethodType,
    Generator: types.GeneratorType,
}


def name_of(kind: Type) -> str:
    """A type in a user's words."""
    return " or ".join(sorted(cls.__name__ for cls in classes_of(kind))).replace("NoneType", "None")

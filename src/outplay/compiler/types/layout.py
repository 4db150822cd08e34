"""Where a value's parts lie in memory, and the same bytes made and read by Python.

Parts follow each other with no padding, each as narrow as its range allows. A tuple or str of known
greatest length lies *flat* inside its container, after its length if that can vary. In a list it is
a pointer and a length instead, since a list's element may be overwritten while it is still in use.
"""

import array
import math
import struct
import sys
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from outplay.compiler.errors import Unsupported
from outplay.compiler.types.flat import Absent, Misfit, Struct, restored, struct_of
from outplay.compiler.types.kinds import (
    LONG,
    Bits,
    Const,
    Either,
    Fixed,
    Float,
    Int,
    List,
    Maybe,
    Never,
    Object,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    bits_for,
    identity,
    is_real,
    is_scalar,
    leaves,
    name_of,
    span_of,
    universe,
)

_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


def as_int(kind: Int | Symbol | Bits) -> Int:
    """The range of the number that stands for a value."""
    if isinstance(kind, Symbol):
        return Int(0, kind.choices[-1])
    return Int(0, 2 ** universe(kind.element) - 1) if isinstance(kind, Bits) else kind


def is_flat(kind: Run, flat: bool) -> bool:
    return flat and kind.longest < LONG


def length_size(kind: Run) -> int:
    return 0 if kind.shortest == kind.longest else size_of(Int(0, kind.longest))


@lru_cache(maxsize=4096)
def _bytes_for(low: int, high: int) -> int:
    size = -(-bits_for(low, high) // 8)
    return next((n for n in (1, 2, 4) if size <= n), -(-size // 8) * 8)


def size_of(kind: Type, flat: bool = True) -> int:
    match kind:
        case Int() | Symbol() | Bits():
            number = as_int(kind)
            return _bytes_for(number.low, number.high)
        case Float() | List() | Set() | Object():
            return 8
        case Either():
            return 1 + max(size_of(option, flat) for option in kind.options)
        case Maybe():
            return 1 + size_of(kind.inner, flat)
        case Record():
            return sum(size_of(item, flat) for item in kind.items)
        case Run():
            inside = length_size(kind) + kind.longest * size_of(kind.element)
            return inside if is_flat(kind, flat) else 16
        case Const() | Fixed() | Never():
            return 0
    raise Unsupported(
        f"keeping a {name_of(kind)} in a list, or in a tuple that is indexed or stored,",
        "Keep numbers, strs, tuples and lists there.",
    )


def padded_size(kind: Type) -> int:
    """In whole words, as a position is kept."""
    return max(8, -(-size_of(kind) // 8) * 8)


def signature(kind: Type, flat: bool = True) -> Any:
    """Two types with equal signatures write a value that fits both as the same bytes."""
    match kind:
        case Maybe():
            return Maybe, signature(kind.inner, flat)
        case Either():
            return Either, *(signature(option, flat) for option in kind.options)
        case Record():
            return tuple(signature(item, flat) for item in kind.items)
        case Run():
            shape = (length_size(kind), kind.longest) if is_flat(kind, flat) else None
            return Run, shape, signature(kind.element)
        case Bits():
            return Bits, size_of(kind), numbering(kind.element)
        case Const():
            return kind
    return type(kind), size_of(kind)


def numbering(element: Type) -> Any:
    """Two sets with equal numberings give an element the same bit."""
    parts = [leaf if isinstance(leaf, Symbol) else span_of(leaf) for leaf in leaves(element)]
    return *(part[0] if isinstance(part, tuple) else part for part in parts[:1]), *parts[1:]


def bit_of(value: Any, element: Type) -> int:
    """The bit that stands for a member of a set."""
    if isinstance(element, Record):
        bit = 0
        for part, item in zip(_parts(value, element), element.items, strict=True):
            bit = bit * universe(item) + bit_of(part, item)
        return bit
    if isinstance(element, Symbol):
        return element.choices.index(_number(value, element))
    if not isinstance(element, Int):
        raise Misfit
    return _number(value, element) - span_of(element)[0]


def member_at(bit: int, element: Type) -> Any:
    if isinstance(element, Record):
        parts = []
        for item in reversed(element.items):
            bit, part = divmod(bit, universe(item))
            parts.append(member_at(part, item))
        return restored(_whole(parts[::-1], element), {})
    if isinstance(element, Symbol):
        return element.values[bit]
    assert isinstance(element, Int)
    return _of_class(bit + span_of(element)[0], element)


def _parts(value: Any, kind: Record) -> Any:
    if kind.cls is range and type(value) is range:
        return value.start, value.stop, value.step
    if kind.names is None and type(value) is kind.cls and len(value) == len(kind.items):
        return value
    found = None if kind.names is None else struct_of(value)
    if found and found.cls is kind.cls and found.variant == kind.variant:
        held = dict(zip(found.names, found.parts, strict=True))
        parts = [held.pop(name, Absent) for name in kind.names or ()]
        if not held:
            return parts
    raise Misfit


def _whole(parts: list[Any], kind: Record) -> Any:
    if kind.names is not None:
        return Struct(kind.cls, kind.names, tuple(parts), kind.variant)
    return range(*parts) if kind.cls is range else tuple.__new__(kind.cls, parts)


def _of_class(number: int, kind: Int) -> Any:
    """Compiled code treats alike all the classes that a number may have, so any one will do."""
    for cls in () if int in kind.classes else sorted(kind.classes, key=repr):
        members: Any = (False, True) if cls is bool else cls
        if is_scalar(cls):
            members = []
            with suppress(OverflowError):
                members = [cls(number)]
        for member in members:
            if member == number:
                return member
    return number


def _number(value: Any, kind: Int | Symbol | Bits) -> int:
    if isinstance(kind, Int):
        if type(value) in kind.classes and kind.low <= int(value) <= kind.high:
            return int(value)
    elif isinstance(kind, Symbol):
        if (number := kind.numbers.get(identity(value))) is not None:
            return number
    elif type(value) in kind.classes:
        return sum(1 << bit_of(member, kind.element) for member in value)
    raise Misfit


def encode(value: Any, kind: Type) -> bytes:
    """A value laid out flat."""
    match kind:
        case Int() | Symbol() | Bits():
            number = _number(value, kind)
            return number.to_bytes(size_of(kind), sys.byteorder, signed=number < 0)
        case Record():
            pairs = zip(_parts(value, kind), kind.items, strict=True)
            return b"".join([encode(*pair) for pair in pairs])
        case Either():
            for n, option in enumerate(kind.options):
                with suppress(Misfit):
                    return (bytes([n]) + encode(value, option)).ljust(size_of(kind), b"\0")
        case Fixed() if type(value) is type(kind.flat) and repr(value) == repr(kind.flat):
            return b""
        case Run() if type(value) is kind.cls and kind.shortest <= len(value) <= kind.longest:
            if kind.longest >= LONG:
                raise Misfit
            head = (
                len(value).to_bytes(length_size(kind), sys.byteorder) if length_size(kind) else b""
            )
            return (head + encode_all(value, kind.element)).ljust(size_of(kind), b"\0")
        case Maybe():
            return bytes(size_of(kind)) if value is None else b"\1" + encode(value, kind.inner)
        case Float() if type(value) in kind.classes and (
            is_real(type(value)) or abs(value) <= 2**53
        ):
            return struct.pack("d", value)
        case Const() if identity(value) == identity(kind.value):
            return b""
    raise Misfit


def encode_all(values: Any, kind: Type) -> bytes:
    """Values of one type, one after another."""
    if isinstance(kind, Int) and len(values) > 8 and (code := _CODES.get(size_of(kind))):
        known = kind.classes.issuperset(map(type, values))
        if not (known and kind.low <= min(values) and max(values) <= kind.high):
            raise Misfit
        return array.array(code if kind.low < 0 else code.upper(), list(values)).tobytes()
    return b"".join([encode(part, kind) for part in values])


def decode(data: bytes, kind: Type) -> Any:
    """The value that `encode` wrote at the start of `data`."""
    match kind:
        case Int():
            return _of_class(_read(data, size_of(kind), kind.low < 0), kind)
        case Symbol():
            return kind.values[kind.choices.index(_read(data, size_of(kind)))]
        case Bits():
            bits = _read(data, size_of(kind))
            members = (bit for bit in range(bits.bit_length()) if bits >> bit & 1)
            cls = frozenset if frozenset in kind.classes else set
            return cls(member_at(bit, kind.element) for bit in members)
        case Record():
            parts = []
            for item in kind.items:
                parts.append(decode(data, item))
                data = data[size_of(item) :]
            return _whole(parts, kind)
        case Either():
            return decode(data[1:], kind.options[data[0]])
        case Fixed():
            return kind.flat
        case Run():
            head, step = length_size(kind), size_of(kind.element)
            count = _read(data, head) if head else kind.longest
            parts = [decode(data[head + n * step :][:step], kind.element) for n in range(count)]
            return "".join(parts) if kind.cls is str else kind.cls(parts)
        case Maybe():
            return decode(data[1:], kind.inner) if data[0] else None
        case Float():
            (number,) = struct.unpack_from("d", data)
            if int in kind.classes and number.is_integer() and str(number) != "-0.0":
                return int(number) if abs(number) <= 2**53 else number
            reals = sorted(filter(is_real, kind.classes), key=lambda cls: cls is not float)
            return _nan_of(reals[0]) if math.isnan(number) else reals[0](number)
        case Const():
            return kind.value
    raise Misfit


@cache
def _nan_of(cls: Any) -> Any:
    """Positions that hold a NaN are the same only if it is the very same object."""
    return cls("nan")


def _read(data: bytes, size: int, signed: bool = False) -> int:
    return int.from_bytes(data[:size], sys.byteorder, signed=signed)

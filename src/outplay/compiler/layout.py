"""Where a value's parts lie in memory, and the same bytes made and read by Python.

Parts follow each other with no padding, each as narrow as its range allows. A tuple or str of known
greatest length lies *flat* inside its container, after its length if that can vary. In a list it is
a pointer and a length instead, since a list's element may be overwritten while it is still in use.
"""

import struct
import sys
from typing import Any

from outplay.compiler.lattice import Lattice
from outplay.compiler.types import (
    LONG,
    Bits,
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


class Misfit(Exception):
    """A Python value lies outside the type that it was to be written as."""


def as_int(kind: Int | Symbol | Bits) -> Int:
    """The range of the number that stands for a value."""
    if isinstance(kind, Symbol):
        return Int(0, kind.choices[-1])
    return Int(0, 2 ** universe(kind.element) - 1) if isinstance(kind, Bits) else kind


def is_flat(kind: Run, flat: bool) -> bool:
    return flat and kind.longest < LONG


def length_size(kind: Run) -> int:
    return 0 if kind.shortest == kind.longest else size_of(Int(0, kind.longest))


def size_of(kind: Type, flat: bool = True) -> int:
    match kind:
        case Int() | Symbol() | Bits():
            number = as_int(kind)
            size = -(-bits_for(number.low, number.high) // 8)
            return next((n for n in (1, 2, 4) if size <= n), -(-size // 8) * 8)
        case Float() | List() | Set():
            return 8
        case Maybe():
            return 1 + size_of(kind.inner, flat)
        case Record():
            return sum(size_of(item, flat) for item in kind.items)
        case Run():
            inside = length_size(kind) + kind.longest * size_of(kind.element)
            return inside if is_flat(kind, flat) else 16
        case Const() | Never():
            return 0
    raise Unsupported("a function or a generator inside a list or a tuple", "Call it at once.")


def signature(kind: Type, flat: bool = True) -> Any:
    """Two types with equal signatures write a value that fits both as the same bytes."""
    match kind:
        case Maybe():
            return Maybe, signature(kind.inner, flat)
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
    return parts[0][0] if isinstance(parts[0], tuple) else parts[0], *parts[1:]


def bit_of(lattice: Lattice, value: Any, element: Type) -> int:
    """The bit that stands for a member of a set."""
    if isinstance(element, Record):
        if type(value) is not element.cls or len(value) != len(element.items):
            raise Misfit
        bit = 0
        for part, item in zip(value, element.items, strict=True):
            bit = bit * universe(item) + bit_of(lattice, part, item)
        return bit
    if isinstance(element, Symbol):
        return element.choices.index(_number(lattice, value, element))
    if not isinstance(element, Int):
        raise Misfit
    return _number(lattice, value, element) - span_of(element)[0]


def _member(lattice: Lattice, bit: int, element: Type) -> Any:
    if isinstance(element, Record):
        parts = []
        for item in reversed(element.items):
            bit, part = divmod(bit, universe(item))
            parts.append(_member(lattice, part, item))
        return tuple.__new__(element.cls, reversed(parts))
    if isinstance(element, Symbol):
        return lattice.symbols[element.choices[bit]]
    assert isinstance(element, Int)
    return _of_class(bit + span_of(element)[0], element)


def _of_class(number: int, kind: Int) -> Any:
    return next(iter(kind.classes))(number) if len(kind.classes) == 1 else number


def _number(lattice: Lattice, value: Any, kind: Int | Symbol | Bits) -> int:
    if isinstance(kind, Int):
        if type(value) in kind.classes and kind.low <= value <= kind.high:
            return int(value)
    elif isinstance(kind, Symbol):
        if (number := lattice.known_number(value)) in kind.choices:
            return number
    elif isinstance(value, set | frozenset):
        return sum(1 << bit_of(lattice, member, kind.element) for member in value)
    raise Misfit


def encode(lattice: Lattice, value: Any, kind: Type) -> bytes:
    """A value laid out flat."""
    match kind:
        case Int() | Symbol() | Bits():
            number = _number(lattice, value, kind)
            return number.to_bytes(size_of(kind), sys.byteorder, signed=number < 0)
        case Record() if type(value) is kind.cls and len(value) == len(kind.items):
            return b"".join(
                [encode(lattice, *pair) for pair in zip(value, kind.items, strict=True)]
            )
        case Run() if isinstance(value, kind.cls) and kind.shortest <= len(value) <= kind.longest:
            if kind.longest >= LONG:
                raise Misfit
            head = (
                len(value).to_bytes(length_size(kind), sys.byteorder) if length_size(kind) else b""
            )
            body = b"".join([encode(lattice, part, kind.element) for part in value])
            return (head + body).ljust(size_of(kind), b"\0")
        case Maybe():
            return (
                bytes(size_of(kind))
                if value is None
                else b"\1" + encode(lattice, value, kind.inner)
            )
        case Float() if isinstance(value, float) or (
            kind.maybe_int and isinstance(value, int) and abs(value) <= 2**53
        ):
            return struct.pack("d", value)
        case Const() if identity(value) == identity(kind.value):
            return b""
    raise Misfit


def decode(lattice: Lattice, data: bytes, kind: Type) -> Any:
    """The value that `encode` wrote at the start of `data`."""
    match kind:
        case Int():
            return _of_class(_read(data, size_of(kind), kind.low < 0), kind)
        case Symbol():
            return lattice.symbols[_read(data, size_of(kind))]
        case Bits():
            bits = _read(data, size_of(kind))
            members = (bit for bit in range(bits.bit_length()) if bits >> bit & 1)
            return frozenset(_member(lattice, bit, kind.element) for bit in members)
        case Record():
            parts = []
            for item in kind.items:
                parts.append(decode(lattice, data, item))
                data = data[size_of(item) :]
            return tuple.__new__(kind.cls, parts)
        case Run():
            head, step = length_size(kind), size_of(kind.element)
            count = _read(data, head) if head else kind.longest
            parts = [decode(lattice, data[head + n * step :], kind.element) for n in range(count)]
            return "".join(parts) if kind.cls is str else kind.cls(parts)
        case Maybe():
            return decode(lattice, data[1:], kind.inner) if data[0] else None
        case Float():
            return struct.unpack_from("d", data)[0]
        case Const():
            return kind.value
    raise Unsupported(f"a field that holds a {name_of(kind)}")


def _read(data: bytes, size: int, signed: bool = False) -> int:
    return int.from_bytes(data[:size], sys.byteorder, signed=signed)

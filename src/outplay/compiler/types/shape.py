"""The types of a game's positions and moves.

They start as those of some sample positions. Then they take in whatever the compiled rules can
produce, up to a generous guess. Native code checks every value against the guess, and one that is
past it becomes a sample for the next build.
"""

import typing
from contextlib import suppress
from dataclasses import replace
from typing import Any

from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_class
from outplay.compiler.types.kinds import (
    PLAIN,
    Bits,
    Const,
    Int,
    Maybe,
    Never,
    Record,
    Run,
    Symbol,
    Type,
    classes_of,
    name_of,
)
from outplay.compiler.types.lattice import MAX_BITS, Lattice, is_text, magnitude
from outplay.game import Move, Position, Unsigned

_FEW = 4
_FIELDS = (int, float, str, range, frozenset)


def sampled(lattice: Lattice, positions: list[Position], moves: list[Move]) -> tuple[Type, Type]:
    """The narrowest types that hold some positions and some moves."""
    position = _declared(_type_of(lattice, positions), type(positions[0]))
    return position, _type_of(lattice, moves or [0])


def _type_of(lattice: Lattice, values: list[Any]) -> Type:
    """The type of some values, found a column at a time."""
    present = [value for value in values if value is not None]
    classes = {type(value) for value in present}
    cls: Any = classes.pop() if len(classes) == 1 else None
    if present and len(present) < len(values):
        return lattice.join(_type_of(lattice, present), Const(None))
    if cls is not None and (tuple in cls.__mro__ or cls is str):
        if cls not in (tuple, str):
            check_class(cls)
        sizes = {len(value) for value in values}
        if cls is str and (max(sizes) <= 1 or (max(sizes) <= 8 and len(set(values)) <= _FEW)):
            return lattice.element_of(values)
        nested = {isinstance(part, tuple | frozenset) for part in values[0]}
        unlike = max(sizes) <= _FEW or cls is not tuple or len(nested) > 1
        if cls is not str and len(sizes) == 1 and unlike:
            return Record(
                tuple(_type_of(lattice, list(column)) for column in zip(*values, strict=True)), cls
            )
        element = _type_of(lattice, list({(type(p), p): p for v in values for p in v}.values()))
        fixed = len(sizes) == 1
        return Run(cls, element, min(sizes) * fixed, max(sizes) if fixed else 2 * max(sizes) + 2)
    if cls is frozenset:
        return lattice.bits(lattice.element_of(sorted({m for v in values for m in v}, key=repr)))
    return lattice.element_of(values)


def _declared(kind: Type, cls: type) -> Type:
    """A record's type with the widths that its annotations declare."""
    if not isinstance(kind, Record) or not hasattr(cls, "_fields"):
        return kind
    hints = {
        name: hint
        for base in cls.__mro__
        for name, hint in getattr(base, "__annotations__", {}).items()
    }
    with suppress(Exception):
        hints = typing.get_type_hints(cls, include_extras=True)
    items = []
    for name, item in zip(cls._fields, kind.items, strict=True):
        for mark in getattr(hints.get(name), "__metadata__", ()):
            if isinstance(mark, Unsigned) and isinstance(item, Int):
                bits = min(mark.bits, MAX_BITS)
                item = _Declared(min(item.low, 0), max(item.high, 2**bits - 1), item.classes)
        items.append(_declared(item, item.cls) if isinstance(item, Record) else item)
    return replace(kind, items=tuple(items))


class _Declared(Int):
    """A range that the game has declared, and that needs no room to spare."""


def first_type(sample: Type, roomy: bool, cell: bool = False) -> Type:
    """The type to begin compiling with.

    Once a caller has asked about a position unlike the samples, more such will come, and with
    `roomy` a number has its whole guess from the start.
    """
    if isinstance(sample, Record):
        small = cell or sample.cls is tuple
        return replace(sample, items=tuple(first_type(item, roomy, small) for item in sample.items))
    if isinstance(sample, Run):
        return replace(sample, element=first_type(sample.element, roomy, True))
    if not isinstance(sample, Int):
        return sample
    room = _room(sample, cell) if roomy and sample.classes == PLAIN and sample.high > 2 else sample
    return Int(
        room.low if sample.low < 0 else 0 if roomy else sample.low, room.high, sample.classes
    )


def _room(sample: Type, cell: bool) -> Int:
    """The guess at how far a number goes, from the samples of it."""
    if isinstance(sample, _Declared):
        return sample
    bits = magnitude(sample) if isinstance(sample, Int) else 0
    if cell and bits <= 6:
        return Int(-128, 127)
    if bits > MAX_BITS:
        raise Unsupported(
            f"a number of more than {MAX_BITS} bits", "Keep the position's numbers smaller."
        )
    wide = (
        15
        if cell and bits <= 9
        else 31
        if bits <= 20
        else 63
        if bits <= 63
        else 1 << (bits - 1).bit_length()
    )
    return Int(-(2**wide), 2**wide - 1)


def widened(
    lattice: Lattice, kind: Type, new: Type, sample: Type, leap: bool, cell: bool = False
) -> Type:
    """A field's type, made to hold what the rules can put there, as far as the guess goes.

    With `leap`, a number that still grows goes straight to the guess.
    """
    new = lattice.opened(new)

    def inner(old: Type, part: Type, seen: Type | None, is_cell: bool = cell) -> Type:
        return widened(lattice, old, part, seen or Never(), leap, is_cell)

    run = lattice.as_run(new) if isinstance(kind, Run) or isinstance(new, Run) else None
    if isinstance(kind, Record) and isinstance(new, Record | Run) and kind.cls is new.cls:
        parts = new.items if isinstance(new, Record) else (new.element,) * len(kind.items)
        if len(parts) != len(kind.items):
            return kind
        seen = sample.items if isinstance(sample, Record) else (Never(),) * len(parts)
        small = cell or kind.cls is tuple
        return replace(
            kind,
            items=tuple(inner(*trio, small) for trio in zip(kind.items, parts, seen, strict=True)),
        )
    if isinstance(kind, Run) and run and classes_of(new) == {kind.cls}:
        return replace(
            kind, element=inner(kind.element, run.element, getattr(sample, "element", None), True)
        )
    if (
        isinstance(kind, Symbol)
        and isinstance(new, Run)
        and is_text(new)
        and (own := lattice.as_run(kind))
    ):
        return inner(own, new, own)
    if isinstance(kind, Maybe) and not isinstance(new, Symbol):
        return Maybe(
            inner(kind.inner, getattr(new, "inner", new), getattr(sample, "inner", sample))
        )
    joined = lattice.join(kind, new)
    if joined == kind:
        return kind
    if isinstance(joined, Int):
        old, room = kind if isinstance(kind, Int) else Int(0, 0), _room(sample, cell)
        low = min(
            old.low,
            room.low if leap and joined.low < min(old.low, 0) else max(joined.low, room.low),
        )
        high = max(
            old.high, room.high if leap and joined.high > old.high else min(joined.high, room.high)
        )
        return Int(0 if leap and 0 < low < old.low else low, high, joined.classes)
    if isinstance(joined, Bits) and isinstance(kind, Bits) and leap:
        return lattice.bits(inner(kind.element, joined.element, None, True))
    if isinstance(joined, Maybe):
        return Maybe(
            inner(Never(), joined.inner, None) if not isinstance(kind, Int | Record | Run) else kind
        )
    if not all(cls in _FIELDS or issubclass(cls, tuple) for cls in classes_of(joined)) and (
        not isinstance(joined, Symbol)
    ):
        raise Unsupported(f"a {name_of(joined)} in a position", "Use a tuple or a frozenset.")
    if isinstance(joined, Record):
        return replace(joined, items=tuple(inner(Never(), item, None) for item in joined.items))
    if isinstance(joined, Run):
        return replace(
            joined,
            element=inner(Never(), joined.element, None, True),
            longest=min(joined.longest, 16),
        )
    return joined


def widest(kind: Type) -> int:
    """The bits of the widest number in a type."""
    parts = [getattr(kind, name) for name in ("inner", "element") if hasattr(kind, name)]
    parts += getattr(kind, "items", ())
    return magnitude(kind) if isinstance(kind, Int) else max(map(widest, parts), default=0)

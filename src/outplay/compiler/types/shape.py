"""The types of a game's positions and moves.

They start as those of some sample positions. Then they take in whatever the compiled rules can
produce, up to a generous guess. Native code checks every value against the guess, and one that is
past it becomes a sample for the next build.
"""

import typing
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_class, is_library
from outplay.compiler.types import baggage
from outplay.compiler.types.flat import (
    ANY,
    Absent,
    Misfit,
    Path,
    Struct,
    Unread,
    flattened,
    restored,
)
from outplay.compiler.types.kinds import (
    PLAIN,
    Bits,
    Either,
    Fixed,
    Int,
    Maybe,
    Never,
    Record,
    Run,
    Symbol,
    Type,
    classes_of,
    identity,
)
from outplay.compiler.types.lattice import MAX_BITS, Lattice, family, is_text, magnitude
from outplay.game import MAX_PLIES, Move, Position, Unsigned
from outplay.game.classes import ATOMS, is_frozen_class

UNFIT = (
    "a position or a move that holds a value of this class",
    "Keep to numbers, strs, Enums, Python's containers, NumPy's arrays and your own classes.",
)

Step: TypeAlias = tuple[Hashable, int | None]
"""Into a type: the family of the option to take, then an item's place, or None for the element."""

_FEW, _WORDS = 4, 24
_WHOLE_GAME = MAX_PLIES + 200
"""Room for an item a ply, to the end of a playout that starts well into a game."""


def sampled(
    lattice: Lattice, positions: list[Position], moves: list[Move], families: list[list[Position]]
) -> tuple[Type, Type, Unread, set[tuple[str, str]]]:
    """The narrowest types that hold some positions and some moves, what they leave out, and the
    classes that their dicts have under each str."""
    everything = [*positions, *moves]
    unread = baggage.unread_in(everything, lattice.outgrown)
    unread |= baggage.set_by_the_caller(families, lattice.outgrown)
    while True:
        try:
            flats = [flattened(value, unread) for value in everything]
            sampler = _Sampler(lattice, flats, unread)
            position = sampler.type_of(flats[: len(positions)], ())
            move = sampler.type_of(flats[len(positions) :] or [0], None)
            return _declared(position, type(positions[0])), move, unread, sampler.keyed
        except baggage.Unfit as unfit:
            baggage.do_without(unfit, unread, lattice.outgrown)
        except Misfit:
            if not any(unread.values()):
                raise Unsupported(*UNFIT) from None
            unread = {key: is_list for key, is_list in unread.items() if not is_list}


class _Sampler:
    """Finds the type of some flat values, a column at a time."""

    def __init__(self, lattice: Lattice, flats: list[Any], unread: Unread) -> None:
        self._lattice, self._unread = lattice, unread
        self._homes = {path for flat in flats for path in baggage.homes_in(flat)}
        self.keyed: set[tuple[str, str]] = set()
        self._within = 0
        """How many structs and lists are around."""

    def type_of(self, values: list[Any], path: Path | None) -> Type:
        """In a move, which has no path, nothing is fixed."""
        groups: dict[Any, list[Any]] = {}
        for value in values:
            cls = type(value)
            if cls is Struct:
                groups.setdefault((value.cls, value.variant), []).append(value)
            else:
                whole = cls in (str, list, set, frozenset) or isinstance(value, tuple)
                groups.setdefault(cls if whole else None, []).append(value)
        kinds = [self._of_one_class(group, path) for group in groups.values()]
        return self._lattice.join_all(kinds)

    def _of_one_class(self, values: list[Any], path: Path | None) -> Type:
        lattice, cls = self._lattice, type(values[0])
        if cls in (set, frozenset):
            members = sorted({member for value in values for member in value}, key=repr)
            return lattice.bits(lattice.element_of(members), frozenset({cls}))
        if cls not in (Struct, str, list) and not issubclass(cls, tuple):
            return lattice.element_of(list({identity(one): one for one in values}.values()))
        self._within += (within := cls in (Struct, list))
        try:
            return self._of_structs(values, path) if cls is Struct else self._of_runs(values, path)
        finally:
            self._within -= within

    def _of_runs(self, values: list[Any], path: Path | None) -> Type:
        cls, sizes = type(values[0]), {len(value) for value in values}
        if cls not in (tuple, str, list):
            check_class(cls)
        words = _WORDS if self._within else _FEW
        if cls is str and (max(sizes) <= 1 or (max(sizes) <= 8 and len(set(values)) <= words)):
            return self._lattice.element_of(values)
        path = None if path is None else (*path, ANY)
        nested = {isinstance(part, tuple | frozenset | list | Struct) for part in values[0]}
        unlike = max(sizes) <= _FEW or cls is not tuple or len(nested) > 1
        if cls not in (str, list) and len(sizes) == 1 and unlike:
            columns = zip(*values, strict=True)
            return Record(tuple(self.type_of(list(column), path) for column in columns), cls)
        parts = {(type(p), p if type(p) in ATOMS else id(p)): p for v in values for p in v}
        element = self.type_of(list(parts.values()), path)
        if len(sizes) == 1:
            return Run(cls, element, max(sizes), max(sizes))
        # A list that has outgrown one guess, such as that of past moves, is likely to go on.
        longest = max(sizes)
        leap = min(4 * longest, _WHOLE_GAME) if cls is list and longest > 100 else 0
        return Run(cls, element, 0, max(leap, 2 * longest) + 2)

    def _of_structs(self, structs: list[Struct], path: Path | None) -> Record:
        first = structs[0]
        rows = [dict(zip(one.names, one.parts, strict=True)) for one in structs]
        if first.variant or is_library(first.cls):
            names = first.names
        else:
            names = tuple(sorted({name for row in rows for name in row}))
        for row in rows if issubclass(first.cls, dict) else ():
            pairs = zip(row["names"], row["entries"], strict=True)
            self.keyed |= {
                (key, (part.cls if type(part) is Struct else type(part)).__qualname__)
                for key, part in pairs
                if type(key) is str
            }
        items = []
        for name in names:
            column, below = (
                [row.get(name, Absent) for row in rows],
                None if path is None else (*path, name),
            )
            if first.variant or is_library(first.cls):
                items.append(self.type_of(column, below))
                continue
            try:
                items.append(self._fixed(first.cls, column, below) or self.type_of(column, below))
            except baggage.Unfit:
                raise
            except Unsupported as error:
                raise baggage.Unfit(first.cls, name, error.cause) from None
        return Record(tuple(items), first.cls, names, first.variant)

    def _fixed(self, cls: type, column: list[Any], path: Path | None) -> Fixed | None:
        """A table such as that of the winning lines, which no position need carry."""
        if path is None or any(home[: len(path)] == path for home in self._homes):
            return None
        first, outgrown = column[0], self._lattice.outgrown
        if outgrown[baggage.site_of(cls, path[-1])] or not baggage.is_table(first, outgrown):
            return None
        if any(one is not first and (type(one), one) != (type(first), first) for one in column):
            return None
        return Fixed(first, restored(first, self._unread))


def _declared(kind: Type, cls: type) -> Type:
    """A record's type with the widths that its annotations declare."""
    if not isinstance(kind, Record) or (kind.names is None and not hasattr(cls, "_fields")):
        return kind
    hints = {
        name: hint
        for base in cls.__mro__
        for name, hint in getattr(base, "__annotations__", {}).items()
    }
    with suppress(Exception):
        hints = typing.get_type_hints(cls, include_extras=True)
    items = []
    for name, item in zip(kind.names or getattr(cls, "_fields", ()), kind.items, strict=True):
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
    if isinstance(sample, Record) and sample.variant:
        # An array's shape is no number that grows.
        return replace(sample, items=(first_type(sample.items[0], roomy, True), *sample.items[1:]))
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

    olds, news = ({family(one): one for one in lattice.options(both)} for both in (kind, new))
    families = olds.keys() | news.keys()
    if len(families) > 1 and _are_unlike(lattice, kind, new, families):
        seen_in = {family(one): one for one in lattice.options(sample)}
        grown = {f: inner(olds.get(f, Never()), one, seen_in.get(f)) for f, one in news.items()}
        return lattice.union((olds | grown).values())
    run = lattice.as_run(new) if isinstance(kind, Run) or isinstance(new, Run) else None
    if isinstance(kind, Record) and isinstance(new, Record | Run) and kind.cls is new.cls:
        parts = new.items if isinstance(new, Record) else (new.element,) * len(kind.items)
        if len(parts) != len(kind.items):
            return kind
        alike = isinstance(sample, Record) and len(sample.items) == len(parts)
        seen = sample.items if alike and isinstance(sample, Record) else (Never(),) * len(parts)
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
    if isinstance(joined, Record):
        return replace(joined, items=tuple(inner(Never(), item, None) for item in joined.items))
    if isinstance(joined, Run):
        return replace(
            joined,
            element=inner(Never(), joined.element, None, True),
            longest=min(joined.longest, 16),
        )
    return joined


def _are_unlike(lattice: Lattice, kind: Type, new: Type, families: set[Hashable]) -> bool:
    if isinstance(kind, Either) or isinstance(new, Either):
        return True
    return not families <= {Symbol, float, str} or isinstance(lattice.join(kind, new), Either)


def _holds_cells(kind: Record, cell: bool) -> bool:
    """Whether a record's numbers are likely to stay small. An object's may be counters."""
    return kind.cls is tuple or (cell and (not kind.names or is_frozen_class(kind.cls)))


def widened_at(
    lattice: Lattice,
    kind: Type,
    steps: Sequence[Step],
    new: Type,
    sample: Type,
    leap: bool,
    cell: bool = False,
) -> Type:
    """A type with one part of it widened."""
    if not steps:
        return widened(lattice, kind, new, sample, leap, cell)
    wanted, place = steps[0]
    if isinstance(kind, Maybe | Either):
        options = (
            widened_at(lattice, one, steps, new, sample, leap, cell)
            if family(one) == wanted
            else one
            for one in lattice.options(kind)
        )
        return lattice.union(options)
    seen = next((one for one in lattice.options(sample) if family(one) == wanted), None)
    if isinstance(kind, Run):
        below = seen.element if isinstance(seen, Run) else Never()
        return replace(
            kind, element=widened_at(lattice, kind.element, steps[1:], new, below, leap, True)
        )
    assert isinstance(kind, Record) and place is not None
    items = list(kind.items)
    below = (
        seen.items[place] if isinstance(seen, Record) and len(seen.items) == len(items) else Never()
    )
    items[place] = widened_at(
        lattice,
        items[place],
        steps[1:],
        new,
        below,
        leap,
        _holds_cells(kind, cell),
    )
    return replace(kind, items=tuple(items))


def widest(kind: Type) -> int:
    """The bits of the widest number in a type."""
    parts = [getattr(kind, name) for name in ("inner", "element") if hasattr(kind, name)]
    parts += getattr(kind, "items", ()) or getattr(kind, "options", ())
    return magnitude(kind) if isinstance(kind, Int) else max(map(widest, parts), default=0)

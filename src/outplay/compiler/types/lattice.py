"""How types combine where paths meet, and how they widen until a program stops changing."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import reduce
from itertools import count
from typing import Any

from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_data, in_steady_order, is_generated
from outplay.compiler.types.flat import struct_of
from outplay.compiler.types.kinds import (
    LONG,
    WORD,
    AnySequence,
    Bits,
    Cell,
    Clash,
    Closure,
    Const,
    Either,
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
    classes_of,
    const,
    holds_scope,
    identity,
    is_scalar,
    leaves,
    name_of,
    span_of,
    universe,
)
from outplay.game.values import same

SETS = "sets"
"""The site of every guess at the range of a set's elements."""

LISTED = 3
"""After so many such guesses, a program keeps its sets as it does its dicts."""

MAX_BITS = 2048
_IN_REGISTERS = 8
_COUNTER = 40
_MOST_OPTIONS = 16
_NONE_IN_A_SET = "a set that holds None beside many numbers", "Let -1 stand for None."
_MOST_WORDS = 48
"""More strs than this are text in memory, and no longer cases in code."""


class NoBits(Unsupported):
    """A set's members cannot have a bit each."""


class Lattice:
    """The types of one program. `outgrown` counts, by site, the guesses that proved too small."""

    def __init__(self, outgrown: Counter[Any]) -> None:
        self.outgrown = outgrown
        self.field_bits = 63
        self.changes = 0
        self.current_pass = object()
        self.last_grown: Any = None
        self._symbols: dict[int, Any] = {}
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._free = (n for n in count() if n not in self._symbols and not 32 <= n < 127)
        self._opened: dict[int, tuple[Any, Type]] = {}
        self._runs: dict[int, tuple[Any, Run]] = {}

    @property
    def lists_sets(self) -> bool:
        """Whether bits have proved no way to hold this program's sets."""
        return self.outgrown[SETS] >= LISTED

    def number(self, value: Any) -> int:
        """A constant's number. A printable character has its code, so a str is its own bytes."""
        key = identity(value)
        if key not in self._numbers:
            printable = type(value) is str and len(value) == 1 and " " <= value <= "~"
            number = ord(value) if printable else next(self._free)
            self._numbers[key], self._symbols[number] = number, value
        return self._numbers[key]

    def adopt(self, symbol: Symbol) -> None:
        """Give these constants the numbers that another program gave them."""
        self._numbers |= symbol.numbers
        self._symbols.update(zip(symbol.choices, symbol.values, strict=True))

    def symbol(self, values: Iterable[Any]) -> Symbol:
        choices = tuple(sorted({self.number(value) for value in values}))
        return Symbol(choices, tuple(self._symbols[number] for number in choices))

    def opened(self, kind: Type) -> Type:
        """A constant's type as if it were not constant."""
        if not isinstance(kind, Const):
            return kind
        value = kind.value
        if is_scalar(type(value)):
            return const(value).type
        if isinstance(value, int):
            return Int(int(value), int(value), frozenset({type(value)}))
        if isinstance(value, float):
            return Float()
        if type(value) is range:
            return Record(tuple(Int(n, n) for n in (value.start, value.stop, value.step)), range)
        if id(value) not in self._opened:
            if isinstance(value, tuple | list | set | frozenset):
                self._opened[id(value)] = value, self._opened_collection(value)
            elif found := struct_of(value):
                items = tuple(self.opened(Const(part)) for part in found.parts)
                self._opened[id(value)] = (
                    value,
                    Record(items, found.cls, found.names, found.variant),
                )
            else:
                return self.symbol([value])
        return self._opened[id(value)][1]

    def _opened_collection(self, value: Any) -> Type:
        if isinstance(value, set | frozenset):
            return self.bits(self.element_of(in_steady_order(value)), frozenset({type(value)}))
        if type(value) is list:
            return Run(list, self.element_of(value), len(value), len(value))
        if type(value) is tuple and len(value) > _IN_REGISTERS:
            try:
                if not isinstance(element := self.element_of(value), Either):
                    return Run(tuple, element, len(value), len(value))
            except Unsupported:
                pass
        return Record(tuple(self.opened(Const(item)) for item in value), type(value))

    def element_of(self, values: Any) -> Type:
        classes = set(map(type, values))
        if classes == {int}:
            return Int(min(values), max(values))
        if classes == {str}:
            return self._texts(list(dict.fromkeys(values)))
        return self.join_all(self.opened(Const(value)) for value in values)

    def _texts(self, texts: list[str]) -> Symbol | Run:
        if len(texts) <= _MOST_WORDS or set(map(len, texts)) == {1}:
            return self.symbol(texts)
        return self._spelled(texts)

    def _spelled(self, texts: Any) -> Run:
        sizes = [len(text) for text in texts]
        return Run(str, self.element_of("".join(texts)), min(sizes), max(sizes))

    def as_run(self, kind: Type) -> Run | None:
        """The type that a sequence has once it is in memory."""
        if isinstance(kind, Const) and type(value := kind.value) is str:
            if id(value) not in self._runs:
                self._runs[id(value)] = value, self._spelled([value])
            return self._runs[id(value)][1]
        kind = self.opened(kind)
        if isinstance(kind, Record) and issubclass(kind.cls, tuple):
            size = len(kind.items)
            return Run(tuple, self.join_all(map(self.opened, kind.items)), size, size)
        if isinstance(kind, Symbol) and is_text(kind):
            return self._spelled(kind.values)
        return kind if isinstance(kind, Run) else None

    def bits(self, element: Type, classes: frozenset[type] = Bits.classes) -> Bits:
        """A set of such elements. A range too wide for a bit set is cut to a likely part of it."""
        element = self._set_element(element)
        if universe(element) > 1024:
            level = self.outgrown[SETS]
            wide = sum(span_of(leaf)[1] > 8 for leaf in leaves(element))
            room = int((256, 1024, MAX_BITS)[min(level, 2)] ** (1 / max(wide, 1)) + 0.01)
            element = _clipped(element, max(room, 5), level > 0)
        if universe(element) > 4 * MAX_BITS:
            raise NoBits("a set with so many possible members", "Keep them in a list.")
        return Bits(element, classes)

    def _set_element(self, element: Type) -> Type:
        element = self.opened(element)
        if isinstance(element, Record) and (issubclass(element.cls, tuple) or is_key(element)):
            return replace(element, items=tuple(map(self._set_element, element.items)))
        if isinstance(element, Maybe):
            element = self._as_symbol(element) or element
        if isinstance(element, Symbol):
            check_data(element.values)
            # Each member has a bit of its own, so no two may be equal, as 1 and True are.
            plain = all(type(value).__hash__ for value in element.values)
            if plain and len(set(element.values)) == len(element.values):
                return element
        elif isinstance(element, Int | Never):
            return element
        elif isinstance(element, Maybe):
            raise NoBits(*_NONE_IN_A_SET)
        elif isinstance(element, Run):
            cause = f"a set of {name_of(element)}s that are long or of several lengths"
            raise NoBits(cause, "Keep them in a tuple.")
        raise NoBits(f"a set of {name_of(element)}", "Keep them in a list.")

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
        if are_equal_tables(a, b):
            return a
        a, b = self.opened(a), self.opened(b)
        if holds_scope(a) or holds_scope(b):
            raise unlike(a, b)
        plain = not (isinstance(a, Either) or isinstance(b, Either))
        return (plain and (self._join(a, b) or self._join(b, a))) or self.union([a, b])

    def options(self, kind: Type) -> list[Type]:
        """A type's part in each family."""
        match kind := self.opened(kind):
            case Either():
                return list(kind.options)
            case Maybe():
                return [*self.options(kind.inner), self.symbol([None])]
            case Symbol():
                others = [value for value in kind.values if not isinstance(value, int)]
                numbers = [value for value in kind.values if isinstance(value, int)]
                symbols = [self.symbol(others)] if others else []
                return symbols + ([self.element_of(numbers)] if numbers else [])
        return [] if isinstance(kind, Never) else [kind]

    def union(self, kinds: Iterable[Type]) -> Type:
        """The type that holds values of unlike families. No value fits two of its options."""
        found: dict[Hashable, Type] = {}
        pending = [option for kind in kinds for option in self.options(kind)]
        for option in pending:
            old = found.get(key := family(option))
            joined = option if old is None or old == option else self._join_kin(old, option)
            found[key] = joined
            if family(joined) != key:  # So many strs have become text.
                pending += self.options(found.pop(key))
        constants = getattr(found.get(Symbol), "values", ())
        if str in found and (texts := [one for one in constants if type(one) is str]):
            found[str] = self._join_runs(found[str], self.symbol(texts))
            found[Symbol] = self.symbol(one for one in constants if type(one) is not str)
        options = [one for one in found.values() if not isinstance(one, Symbol) or one.values]
        others = [one for one in options if not (isinstance(one, Symbol) and one.values == (None,))]
        if len(options) < 2 or len(others) == 1:
            return options[0] if len(options) == 1 else Maybe(others[0])
        if len(options) > _MOST_OPTIONS:
            raise unlike(options[0], options[-1])
        return Either(tuple(options))

    def _join_kin(self, a: Type, b: Type) -> Type:
        joined = self._join(a, b) or self._join(b, a)
        if joined is None:
            raise unlike(a, b)
        return joined

    def join_paths(self, a: Type, b: Type) -> Type:
        """As `join`, for a value that is never stored: unlike sequences make a `AnySequence`."""
        functions = [one for kind in (a, b) for one in getattr(kind, "options", [kind])]
        if a != b and all(isinstance(one, Closure) for one in functions):
            return Either(tuple(dict.fromkeys(functions)))
        classes = classes_of(a) | classes_of(b)
        if isinstance(a, Either) or isinstance(b, Either):
            return self.join(a, b)
        if a == b or len(classes) == 1 or not classes <= {list, tuple, range}:
            return self.join(a, b)
        first, second = self._in_series(a), self._in_series(b)
        if not (first and second):
            return self.join(a, b)
        if isinstance(first, Run) and isinstance(second, Run):
            return AnySequence(self._join_runs(first, second), classes)
        listed, other = (first, second) if isinstance(first, List) else (second, first)
        assert isinstance(listed, List)
        if isinstance(other, Run):
            self.absorb(listed.cell, other.element)
        else:
            self.join(listed, other)
        return AnySequence(listed, classes)

    def _in_series(self, kind: Type) -> List | Run | None:
        """How a `AnySequence` would hold a value. None if it cannot."""
        if isinstance(kind, AnySequence | List):
            return kind.inner if isinstance(kind, AnySequence) else kind
        try:
            kind = self.opened(kind)
            if isinstance(kind, Record) and kind.cls is range:
                return Run(tuple, self.join_all(map(self.opened, kind.items[:2])), 0, LONG)
            run = self.as_run(kind)
        except Unsupported:
            return None
        return run and replace(run, cls=tuple)

    def _join(self, a: Type, b: Type) -> Type | None:
        match a, b:
            case Int(), Int():
                return Int(min(a.low, b.low), max(a.high, b.high), a.classes | b.classes)
            case Float(), Float() | Int():
                return Float(a.classes | b.classes)
            case Symbol(), Symbol():
                both = self.symbol(a.values + b.values)
                present = [value for value in both.values if value is not None]
                if len(present) <= _MOST_WORDS or set(map(type, present)) != {str}:
                    return both
                if isinstance(text := self._texts(present), Symbol):
                    return both
                return text if len(present) == len(both.values) else Maybe(text)
            case Symbol(), _:
                return self._join_symbol(a, b)
            case Maybe(), _ if not isinstance(b, Symbol):
                inner = self.join(a.inner, b.inner if isinstance(b, Maybe) else b)
                return self.join(inner, Const(None))
            case Record(), Record() if family(a) == family(b) and a.names != b.names:
                return self._join_fields(a, b)
            case Record(), Record() if family(a) == family(b) and len(a.items) == len(b.items):
                return replace(a, items=tuple(map(self.join, a.items, b.items)))
            case Bits(), Bits():
                return self.bits(self.join(a.element, b.element), a.classes | b.classes)
            case List() | Set() | Object(), List() | Set() | Object() if family(a) == family(b):
                # Either may be changed through the other's name, so both must be laid out alike.
                if (other := b.cell.root) is not a.cell.root:
                    other.merged_into = a.cell.root
                    a.cell.root.borrows |= other.borrows
                    self.absorb(a.cell, other.own)
                    self.changes += 1
                return a
            case List(), Run() if b.cls is list:
                self._borrow(a.cell, b.element)
                return a
            case Set(), Bits() if b.classes == {set}:
                self._borrow(a.cell, Bits(b.element))
                return a
            case Record() | Run(), Record() | Run() if a.cls is b.cls and a.cls in (
                tuple,
                list,
                str,
            ):
                return self._join_runs(a, b)
        return None

    def _join_fields(self, a: Record, b: Record) -> Record:
        """The attributes of objects that share a cell. Each object says which of them it has."""
        names = sorted({*(a.names or ()), *(b.names or ())})
        items = (self.join(a.item(name) or Never(), b.item(name) or Never()) for name in names)
        return Record(tuple(items), a.cls, tuple(names))

    def _borrow(self, cell: Cell, content: Type) -> None:
        self.changes += not cell.root.borrows
        cell.root.borrows = True
        self.absorb(cell, content)

    def _join_runs(self, a: Type, b: Type) -> Run:
        x, y = self.as_run(a), self.as_run(b)
        assert x and y
        element = self.join(x.element, y.element)
        return Run(x.cls, element, min(x.shortest, y.shortest), max(x.longest, y.longest))

    def _join_symbol(self, a: Symbol, b: Type) -> Type | None:
        present = [choice for choice in a.values if choice is not None]
        inner = b.inner if isinstance(b, Maybe) else b
        if not present:
            return Maybe(inner)
        if is_text(self.symbol(present)) and is_text(inner):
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
        growths = cell.growths + (cell.last_pass is not self.current_pass)
        new = self._widened(old, new, 0 if trusted else growths, cell.site)
        if new != old:
            cell.own, cell.growths, cell.last_pass = new, growths, self.current_pass
            self.changes += 1
            self.last_grown = cell.site

    def _widened(self, old: Type, new: Type, growths: int, site: Any) -> Type:
        """Twice a type grows exactly. Then it leaps, so that every loop settles."""
        if old == new:
            return new
        old = self.opened(old)
        match old, new:
            case Int(), Int() if (old.low, old.high) != (new.low, new.high):
                return self._widened_int(old, new, growths, site)
            case Maybe(), Maybe():
                return Maybe(self._widened(old.inner, new.inner, growths, site))
            case Record(), Record():
                before = [old.item(name) for name in new.names] if new.names else old.items
                pairs = zip(before, new.items, strict=True)
                items = (self._widened(was or now, now, growths, site) for was, now in pairs)
                return replace(new, items=tuple(items))
            case Either(), Either():
                kin = {family(option): option for option in old.options}
                grown = ((kin.get(family(option), option), option) for option in new.options)
                return Either(tuple(self._widened(*pair, growths, site) for pair in grown))
            case Run(), Run():
                new = replace(new, element=self._widened(old.element, new.element, growths, site))
                grew = (old.shortest, old.longest) != (new.shortest, new.longest)
                return replace(new, shortest=0, longest=LONG) if grew and growths > 2 else new
            case Bits(), Bits():
                return self.bits(
                    self._widened(old.element, new.element, growths, site), new.classes
                )
        return new

    def _widened_int(self, old: Int, new: Int, growths: int, site: Any) -> Int:
        if growths == 0:
            # A kernel is written to stay within a word.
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

    def roomy(self, old: Type, new: Type) -> Type:
        """A type that has grown, with room to grow on: in whole bytes, and then in doublings."""
        old = self.opened(old) if old != new else old
        match old, new:
            case Int(), Int() if old != new:
                signed = new.low < 0
                bits = max(8, 1 << (bits_for(new.low, new.high) - 1).bit_length())
                bits -= signed or (bits == 64 and new.high <= WORD.high)
                return Int(-(2**bits) if signed else 0, 2**bits - 1, new.classes)
            case Maybe(), Maybe():
                return Maybe(self.roomy(old.inner, new.inner))
            case Record(), Record():
                return replace(new, items=tuple(map(self.roomy, old.items, new.items)))
            case Run(), Run():
                new = replace(new, element=self.roomy(old.element, new.element))
                same = (old.shortest, old.longest) == (new.shortest, new.longest)
                return new if same else replace(new, shortest=0, longest=LONG)
        return new

    def shift_limit(self, site: Any) -> int:
        """How many bits a number of unknown size is given, until it shows that it needs more."""
        doublings = self.outgrown[site]
        wanted = (self.field_bits + 1 << doublings) - 1 if doublings else self.field_bits
        return min(MAX_BITS, wanted)


def family(kind: Type) -> Any:
    """Types of one family join into one of it. An `Either` has an option for each family."""
    if isinstance(kind, Int | Float):
        return float
    if isinstance(kind, Symbol):
        return Symbol
    if isinstance(kind, Bits | Set):
        return set if set in classes_of(kind) and len(classes_of(kind)) == 1 else frozenset
    if isinstance(kind, Record | Run | Object):
        return (kind.cls, variant) if (variant := getattr(kind, "variant", None)) else kind.cls
    return list if isinstance(kind, List) else type(kind)


def are_equal_tables(a: Type, b: Type) -> bool:
    """Whether two constants that compiled code may only read have the same contents."""
    if not (isinstance(a, Const) and isinstance(b, Const)) or type(a.value) is not type(b.value):
        return False
    is_table = type(a.value) in (list, dict, set, tuple) or struct_of(a.value) is not None
    return is_table and same(a.value, b.value) and repr(a.value) == repr(b.value)


def is_key(kind: Record) -> bool:
    """Whether a struct is equal to another just when all its parts are."""
    fields = getattr(kind.cls, "__dataclass_fields__", {}).values()
    return is_generated(kind.cls.__eq__) and all(field.compare for field in fields)


def unlike(a: Type, b: Type) -> Unsupported:
    if holds_scope(a) or holds_scope(b):
        lazy = "generator" in name_of(a) + name_of(b)
        return Unsupported(
            f"a choice between a {name_of(a)} and a {name_of(b)}",
            "Make each a list." if lazy else "Make the choice inside one function.",
        )
    if classes_of(a) | classes_of(b) == {int, type(None)}:
        return Unsupported(*_NONE_IN_A_SET)
    return Unsupported(
        f"a value that is sometimes {name_of(a)} and sometimes {name_of(b)}",
        "Keep to one type, or to one type and None.",
    )


def is_text(kind: Type) -> bool:
    return classes_of(kind) == {str}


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
    if is_scalar(cls):
        return None
    members = range(kind.low, kind.high + 1)
    if cls in (int, bool):
        return [cls(number) for number in members]
    return [member for member in cls if member in members]  # type: ignore[attr-defined]


def magnitude(kind: Int) -> int:
    return bits_for(kind.low, kind.high) - (kind.low < 0)

"""Sets as bit sets. A member's bit is its parts read as the digits of one number."""

from __future__ import annotations

from collections.abc import Iterator

from outplay.compiler import convert, flow, integers, layout, operators
from outplay.compiler.emitter import Emitter, Test
from outplay.compiler.integers import Number, literal
from outplay.compiler.lattice import SETS as SETS
from outplay.compiler.types import (
    Bits,
    Cell,
    Const,
    Int,
    Never,
    Record,
    Set,
    Symbol,
    Type,
    Unsupported,
    Value,
    const,
    items_of,
    name_of,
    record,
    span_of,
    universe,
)

SPREAD = "a set whose members lie far apart"


def is_set(value: Value) -> bool:
    kind = value.type
    constant = isinstance(kind, Const) and isinstance(kind.value, set | frozenset)
    return constant or isinstance(kind, Bits | Set)


def is_mutable(value: Value) -> bool:
    kind = value.type
    return isinstance(kind, Set) or (isinstance(kind, Const) and isinstance(kind.value, set))


def _bits(value: Value) -> Bits:
    assert isinstance(value.type, Bits)
    return value.type


def _content(cell: Cell) -> Bits:
    return cell.type if isinstance(cell.type, Bits) else Bits(Never())


def frozen(em: Emitter, value: Value) -> Value:
    """Any set's members as they are now."""
    kind = value.type
    if isinstance(kind, Set):
        return convert.load(em, value.regs[0], _content(kind.cell))
    if isinstance(kind, Const):
        opened = em.lattice.opened(kind)
        assert isinstance(opened, Bits)
        return convert.constant_bits(em, kind.value, opened)
    return value


def number_of(value: Value) -> Number:
    high = layout.as_int(_bits(value)).high
    return Number(value.regs[0], 0, high) if high else literal(0)


def _from_number(em: Emitter, number: Number, kind: Bits) -> Value:
    return Value(kind, (integers.sized(em, number, Number("", 0, layout.as_int(kind).high).width),))


def boxed(em: Emitter, value: Value, cell: Cell | None = None) -> Value:
    """A new mutable set."""
    cell = cell or em.cell(set)
    em.lattice.absorb(cell, value.type)
    size = layout.size_of(_content(cell))
    box = Value(Set(cell), (em.allocate(size, size),))
    assign(em, box, value)
    return box


def assign(em: Emitter, box: Value, value: Value) -> None:
    if not isinstance(box.type, Set):
        raise Unsupported("a change to a set that outlives the call", "Change a copy of it.")
    em.lattice.absorb(box.type.cell, value.type)
    convert.store(em, box.regs[0], renumbered(em, value, _content(box.type.cell)))


def _digits(em: Emitter, item: Value, element: Type) -> Iterator[tuple[Test, Number, int]]:
    """For each part: whether the element type has it, its digit, and that digit's base."""
    if isinstance(element, Record):
        parts = items_of(item)
        if parts is None and not flow.can_split(item):
            raise Unsupported(f"a {name_of(item.type)} looked up among tuples")
        if parts is None or len(parts) != len(element.items):
            yield False, literal(0), 1
            return
        for one, kind in zip(parts, element.items, strict=True):
            yield from _digits(em, one, kind)
    elif isinstance(element, Symbol):
        known: Test = False
        digit = literal(0)
        for n, choice in enumerate(em.lattice.choices(element)):
            same = operators.compare(em, "==", item, const(choice))
            known = em.negate(em.both(em.negate(known), em.negate(same)))
            digit = integers.select(em, same, literal(n), digit)
        yield known, digit, len(element.choices)
    elif isinstance(element, Int) and (number := integers.number_of(item)):
        first, count = span_of(element)
        inside = integers.is_between(em, number, element.low, element.high)
        digit = integers.select(
            em, inside, integers.subtract(em, number, literal(first)), literal(0)
        )
        yield inside, integers.within(em, digit, 0, count - 1), count
    elif isinstance(element, Never) or item.type == Const(None) or em.lattice.is_text(item.type):
        yield False, literal(0), 1
    else:
        raise Unsupported(f"a {name_of(item.type)} looked up among ints")


def bit_of(em: Emitter, item: Value, element: Type) -> tuple[Test, Number]:
    """Whether a set of such elements can hold the item, and if so its bit."""
    possible: Test = True
    bit = literal(0)
    for inside, digit, base in _digits(em, item, element):
        possible = em.both(possible, inside)
        bit = integers.add(em, integers.multiply(em, bit, literal(base)), digit)
    return possible, bit


def _shifted(em: Emitter, code: str, number: Number, bit: Number, kind: Bits) -> Number:
    high = layout.as_int(kind).high
    width = Number("", 0, high).width
    operands = f"{integers.sized(em, number, width)}, {integers.sized(em, bit, width)}"
    return Number(em.op(f"{code} i{width} {operands}"), 0, max(high, 1))


def single(em: Emitter, item: Value, kind: Bits | None = None) -> Value:
    """The set of one item."""
    kind = kind or em.lattice.bits(item.type)
    possible, bit = bit_of(em, item, kind.element)
    em.guess(possible, SETS, SPREAD)
    return _from_number(em, _shifted(em, "shl", literal(1), bit, kind), kind)


def add(em: Emitter, box: Value, item: Value) -> None:
    members = frozen(em, box)
    kind = em.lattice.bits(em.lattice.join(_bits(members).element, em.lattice.opened(item.type)))
    assign(em, box, combine(em, "|", members, single(em, item, kind)))


def contains(em: Emitter, value: Value, item: Value) -> Test:
    value = frozen(em, value)
    possible, bit = bit_of(em, item, _bits(value).element)
    if possible is False:
        return False
    down = _shifted(em, "lshr", number_of(value), bit, _bits(value))
    return em.both(possible, em.op(f"trunc i{down.width} {down.reg} to i1"))


def member(em: Emitter, element: Type, bit: Number) -> Value:
    """The member that a bit stands for."""
    if isinstance(element, Record):
        parts = []
        for kind in reversed(element.items):
            bit, digit = integers.divide(em, bit, literal(universe(kind)))
            parts.append(member(em, kind, digit))
        return record(parts[::-1], element.cls)
    if isinstance(element, Symbol):
        code = literal(element.choices[0])
        for n, choice in enumerate(element.choices):
            code = integers.select(
                em, integers.compare(em, "==", bit, literal(n)), literal(choice), code
            )
        return Value(element, (code.reg,))
    if not isinstance(element, Int):
        return em.fail()
    number = integers.add(em, bit, literal(span_of(element)[0]))
    return integers.value_of(
        integers.within(em, number, element.low, element.high), element.classes
    )


def renumbered(em: Emitter, value: Value, target: Bits) -> Value:
    """The same members in a set of another element type."""
    kind = _bits(value)
    if isinstance(kind.element, Never) or (
        layout.numbering(kind.element) == layout.numbering(target.element)
        and em.lattice.fits(kind.element, target.element)
    ):
        return _from_number(em, number_of(value), target)
    box = em.on_stack(layout.size_of(target))
    convert.store(em, box, _from_number(em, literal(0), target))

    def move(index: str) -> None:
        bit = Number(index, 0, universe(kind.element) - 1)
        down = _shifted(em, "lshr", number_of(value), bit, kind)

        def present() -> None:
            one = single(em, member(em, kind.element, bit), target)
            convert.store(em, box, combine(em, "|", convert.load(em, box, target), one))

        flow.choose(em, em.op(f"trunc i{down.width} {down.reg} to i1"), present, lambda: None)

    flow.repeat(em, integers.bit_length(em, number_of(value)).reg, move)
    return convert.load(em, box, target)


def _aligned(em: Emitter, a: Value, b: Value) -> tuple[Number, Number, Bits]:
    kinds = [frozen(em, one).type if isinstance(one.type, Set) else one.type for one in (a, b)]
    kind = em.lattice.opened(em.lattice.join(*kinds))
    assert isinstance(kind, Bits)

    def bits(one: Value) -> Number:
        if isinstance(one.type, Const):
            return number_of(convert.constant_bits(em, one.type.value, kind))
        return number_of(renumbered(em, frozen(em, one), kind))

    return bits(a), bits(b), kind


def combine(em: Emitter, op: str, a: Value, b: Value) -> Value:
    """`|`, `&`, `^` or `-`, as a frozenset."""
    x, y, kind = _aligned(em, a, b)
    if op == "-":
        y = integers.bit_xor(em, y, literal(layout.as_int(kind).high))
    operation = {"|": integers.bit_or, "^": integers.bit_xor}.get(op, integers.bit_and)
    return _from_number(em, operation(em, x, y), kind)


def compare(em: Emitter, op: str, a: Value, b: Value) -> Test:
    x, y, _ = _aligned(em, *((b, a) if op[0] == ">" else (a, b)))
    if op in ("==", "!="):
        return integers.compare(em, op, x, y)
    subset = integers.compare(em, "==", integers.bit_and(em, x, y), x)
    return subset if op[-1] == "=" else em.both(subset, integers.compare(em, "!=", x, y))

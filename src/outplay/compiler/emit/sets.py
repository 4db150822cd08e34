"""Sets as bit sets. A member's bit is its parts read as the digits of one number."""

from collections.abc import Iterator
from dataclasses import replace

from outplay.compiler.emit import flow, integers, memory
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.sequences import OUTLIVES, outlived
from outplay.compiler.errors import Unsupported
from outplay.compiler.types import layout
from outplay.compiler.types.flat import Misfit
from outplay.compiler.types.kinds import (
    FROZEN,
    Bits,
    Cell,
    Const,
    Either,
    Int,
    Maybe,
    Never,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Value,
    classes_of,
    const,
    is_scratch,
    items_of,
    name_of,
    parts_of,
    rebuilt,
    record,
    span_of,
    universe,
)
from outplay.compiler.types.lattice import SETS

_SPREAD = "a set whose members lie far apart", "Keep them in a list, or number them closely."
_UNEQUAL = {type(None), str}


def is_set(value: Value) -> bool:
    kind = value.type
    constant = isinstance(kind, Const) and isinstance(kind.value, set | frozenset)
    return constant or isinstance(kind, Bits | Set)


def is_listed(value: Value) -> bool:
    return is_scratch(value.type) and classes_of(value.type) <= {set, frozenset}


def are_sets_and_one_listed(a: Value, b: Value) -> bool:
    return (is_listed(a) or is_listed(b)) and all(is_set(one) or is_listed(one) for one in (a, b))


def _bits(value: Value) -> Bits:
    assert isinstance(value.type, Bits)
    return value.type


def _content(cell: Cell) -> Bits:
    return cell.type if isinstance(cell.type, Bits) else Bits(Never())


def frozen(em: Emitter, value: Value) -> Value:
    """Any set's members as they are now, as a frozenset."""
    kind = value.type
    if isinstance(kind, Set):
        return memory.load(em, value.regs[0], _content(kind.cell))
    opened = em.lattice.opened(kind)
    assert isinstance(opened, Bits)
    opened = replace(opened, classes=FROZEN)
    return _constant(em, kind, opened) if isinstance(kind, Const) else Value(opened, value.regs)


def _constant(em: Emitter, members: Const, kind: Bits) -> Value:
    try:
        number = sum(1 << layout.bit_of(member, kind.element) for member in members.value)
    except Misfit:
        em.guess(False, None if em.lattice.lists_sets else SETS, _SPREAD)
    return _from_number(em, literal(number), kind)


def number_of(value: Value) -> Number:
    high = layout.as_int(_bits(value)).high
    return Number(value.regs[0], 0, high) if high else literal(0)


def _from_number(em: Emitter, number: Number, kind: Bits) -> Value:
    return Value(kind, (integers.sized(em, number, Number("", 0, layout.as_int(kind).high).width),))


def boxed(em: Emitter, value: Value, cell: Cell | None = None, borrowed: bool = False) -> Value:
    """A new mutable set. After its bits come a byte that marks a stand-in for a constant set,
    and a stamp."""
    cell, value = cell or em.cell(set), frozen(em, value)
    em.lattice.absorb(cell, value.type)
    size = layout.size_of(_content(cell))
    box = em.allocate(size + 5, size + 5)
    memory.store(em, box, renumbered(em, value, _content(cell)))
    if cell.root.borrows:
        em.do(f"store i8 {int(borrowed)}, ptr {em.offset(box, size)}")
    return Value(Set(cell), (box,))


def _after_the_bits(em: Emitter, box: Value, skip: int) -> str:
    assert isinstance(box.type, Set)
    return em.offset(box.regs[0], layout.size_of(_content(box.type.cell)) + skip)


def is_borrowed(em: Emitter, box: Value) -> str:
    return em.op(f"icmp ne i8 {em.op(f'load i8, ptr {_after_the_bits(em, box, 0)}')}, 0")


def stamp_of(em: Emitter, box: Value) -> str:
    return _after_the_bits(em, box, 1)


def assign(em: Emitter, box: Value, value: Value) -> None:
    if not isinstance(box.type, Set):
        raise Unsupported(*OUTLIVES)
    cell, value = box.type.cell, frozen(em, value)
    em.changes(cell)
    em.lattice.absorb(cell, value.type)
    if cell.root.borrows:
        em.guess(em.negate(is_borrowed(em, box)), outlived(em), OUTLIVES)
    memory.store(em, box.regs[0], renumbered(em, value, _content(cell)))


def _digits(em: Emitter, item: Value, element: Type) -> Iterator[tuple[Test, Number, int]]:
    """For each part: whether the element type has it, its digit, and that digit's base."""
    kind, base = item.type, universe(element)
    if isinstance(element, Symbol):
        yield *_choice(em, item, element), base
    elif isinstance(kind, Maybe | Symbol | Either):

        def case(known: Value) -> Value:
            inside, bit = bit_of(em, known, element)
            return record([integers.from_test(em, inside), integers.value_of(bit)])

        flag, bit = (_number(part) for part in items_of(flow.split(em, item, case)) or ())
        yield integers.compare(em, "!=", flag, literal(0)), bit, base
    elif isinstance(element, Record) and (parts := _alike_parts(item, element)) is not None:
        if len(parts) != len(element.items):
            yield False, literal(0), base
            return
        for n, pair in enumerate(zip(parts, element.items, strict=True)):
            with em.inside(n):
                found = list(_digits(em, *pair))
            yield from found
    elif (
        isinstance(element, Record)
        and not element.names
        and isinstance(kind, Run)
        and kind.cls is tuple
    ):
        yield from _digits(em, _as_record(em, item, kind, len(element.items)), element)
    elif isinstance(element, Int) and (number := integers.number_of(item)):
        first = span_of(element)[0]
        inside = integers.is_between(em, number, element.low, element.high)
        digit = integers.select(
            em, inside, integers.subtract(em, number, literal(first)), literal(0)
        )
        yield inside, integers.within(em, digit, 0, base - 1), base
    elif isinstance(element, Never) or _never_equal(kind, element):
        yield False, literal(0), base
    else:
        raise Unsupported(
            f"a {name_of(kind)} looked up among {name_of(element)}s", "Keep to one type of key."
        )


def _alike_parts(item: Value, element: Record) -> list[Value] | None:
    if element.names is None:
        return items_of(item)
    return parts_of(item) if classes_of(item.type) == {element.cls} else None


def _number(value: Value) -> Number:
    number = integers.number_of(value)
    assert number
    return number


def _never_equal(kind: Type, element: Type) -> bool:
    other = tuple if isinstance(element, Int) else int
    return all(cls in _UNEQUAL or issubclass(cls, other) for cls in classes_of(kind))


def _as_record(em: Emitter, item: Value, kind: Run, count: int) -> Value:
    """A tuple in memory as a record of so many items, or None if it has another length."""
    fits = em.compare("==", em.helper(len, item), const(count))
    target = Record((kind.element,) * count)
    return flow.choose(em, fits, lambda: em.convert(item, target), lambda: None)


def _choice(em: Emitter, item: Value, element: Symbol) -> tuple[Test, Number]:
    known: Test = False
    digit = literal(0)
    for n, choice in enumerate(element.values):
        with em.inside(n):
            same = em.compare("==", item, const(choice))
        known = em.negate(em.both(em.negate(known), em.negate(same)))
        digit = integers.select(em, same, literal(n), digit)
    return known, digit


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
    em.guess(possible, None if em.lattice.lists_sets else SETS, _SPREAD)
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
        return rebuilt(element, parts[::-1])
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
    memory.store(em, box, _from_number(em, literal(0), target))

    def move(index: str) -> None:
        bit = Number(index, 0, universe(kind.element) - 1)
        down = _shifted(em, "lshr", number_of(value), bit, kind)

        def present() -> None:
            one = single(em, member(em, kind.element, bit), target)
            memory.store(em, box, combine(em, "|", memory.load(em, box, target), one))

        em.when(em.op(f"trunc i{down.width} {down.reg} to i1"), present)

    em.repeat(integers.bit_length(em, number_of(value)).reg, move)
    return memory.load(em, box, target)


def _aligned(em: Emitter, a: Value, b: Value) -> tuple[Number, Number, Bits]:
    kinds = [_content(one.type.cell) if isinstance(one.type, Set) else one.type for one in (a, b)]
    joined = em.lattice.opened(em.lattice.join(*kinds))
    assert isinstance(joined, Bits)
    kind = replace(joined, classes=FROZEN)

    def bits(one: Value) -> Number:
        if isinstance(one.type, Const):
            return number_of(_constant(em, one.type, kind))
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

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
    leaves,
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


def _changing(em: Emitter, box: Value, kind: Type) -> Bits:
    """Get a set ready for members of a type, and tell how it holds them."""
    if not isinstance(box.type, Set):
        raise Unsupported(*OUTLIVES)
    cell = box.type.cell
    em.changes(cell)
    em.lattice.absorb(cell, kind)
    if cell.root.borrows:
        em.guess(em.negate(is_borrowed(em, box)), outlived(em), OUTLIVES)
    return _content(cell)


def assign(em: Emitter, box: Value, value: Value) -> None:
    value = frozen(em, value)
    kind = _changing(em, box, value.type)
    memory.store(em, box.regs[0], renumbered(em, value, kind))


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


_WORDS = 2
"""LLVM shifts a number of more words than this through memory, and all of it at that."""


def _byte_of(em: Emitter, bits: str, bit: Number) -> tuple[str, str]:
    """The address of the byte that holds a bit, and the bit's mask there."""
    reg = integers.sized(em, bit, 64)
    low = em.op(f"trunc i64 {reg} to i8")
    mask = em.op(f"shl i8 1, {em.op(f'and i8 {low}, 7')}")
    return em.offset(bits, em.op(f"lshr i64 {reg}, 3")), mask


def _is_wide(kind: Bits) -> bool:
    return universe(kind.element) > 64 * _WORDS


def _in_memory(em: Emitter, value: Value) -> str:
    """The address of a set's bits."""
    if isinstance(value.type, Set):
        return value.regs[0]
    value = frozen(em, value)
    home = em.on_stack(layout.padded_size(value.type))
    em.zero(home, layout.padded_size(value.type))
    memory.store(em, home, value)
    return home


def _set_bit(em: Emitter, bits: str, bit: Number) -> None:
    at, mask = _byte_of(em, bits, bit)
    byte = em.op(f"load i8, ptr {at}")
    em.do(f"store i8 {em.op(f'or i8 {byte}, {mask}')}, ptr {at}")


def _shifted(em: Emitter, code: str, number: Number, bit: Number, kind: Bits) -> Number:
    high = layout.as_int(kind).high
    width = Number("", 0, high).width
    operands = f"{integers.sized(em, number, width)}, {integers.sized(em, bit, width)}"
    return Number(em.op(f"{code} i{width} {operands}"), 0, max(high, 1))


def _own_bit(em: Emitter, item: Value, kind: Bits) -> Number:
    possible, bit = bit_of(em, item, kind.element)
    em.guess(possible, None if em.lattice.lists_sets else SETS, _SPREAD)
    return bit


def of_items(em: Emitter, items: list[Value]) -> Value:
    kind = em.lattice.bits(em.lattice.join_all(em.lattice.opened(item.type) for item in items))
    members = _from_number(em, literal(0), kind)
    for item in items:
        members = _with_bit(em, members, _own_bit(em, item, kind))
    return members


def _with_bit(em: Emitter, members: Value, bit: Number) -> Value:
    kind = _bits(members)
    if _is_wide(kind):
        _set_bit(em, home := _in_memory(em, members), bit)
        return memory.load(em, home, kind)
    one = _shifted(em, "shl", literal(1), bit, kind)
    return _from_number(em, integers.bit_or(em, number_of(members), one), kind)


def add(em: Emitter, box: Value, item: Value) -> None:
    assert isinstance(box.type, Set)
    element = em.lattice.join(_content(box.type.cell).element, em.lattice.opened(item.type))
    kind = _changing(em, box, em.lattice.bits(element))
    if _is_wide(kind):
        _set_bit(em, box.regs[0], _own_bit(em, item, kind))
    else:
        memory.store(em, box.regs[0], _with_bit(em, frozen(em, box), _own_bit(em, item, kind)))


def _kind_of(em: Emitter, value: Value) -> Bits:
    kind = value.type
    opened = _content(kind.cell) if isinstance(kind, Set) else em.lattice.opened(kind)
    assert isinstance(opened, Bits)
    return replace(opened, classes=FROZEN)


def contains(em: Emitter, value: Value, item: Value) -> Test:
    kind = _kind_of(em, value)
    possible, bit = bit_of(em, item, kind.element)
    if possible is False:
        return False
    if _is_wide(kind):
        at, mask = _byte_of(em, _in_memory(em, value), bit)
        found = em.op(f"and i8 {em.op(f'load i8, ptr {at}')}, {mask}")
        return em.both(possible, em.op(f"icmp ne i8 {found}, 0"))
    down = _shifted(em, "lshr", number_of(frozen(em, value)), bit, kind)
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


def renumbered(em: Emitter, value: Value, target: Bits, lossy: bool = False) -> Value:
    """The same members in a set of another element type; if `lossy`, those that it can hold."""
    kind = _bits(value)
    if isinstance(kind.element, Never) or (
        layout.numbering(kind.element) == layout.numbering(target.element)
        and em.lattice.fits(kind.element, target.element)
    ):
        return _from_number(em, number_of(value), target)
    old, new = _in_memory(em, value), _in_memory(em, _from_number(em, literal(0), target))

    def move_word(index: str) -> None:
        at = em.offset(old, em.op(f"shl i64 {index}, 3"))

        def move_lowest(_: str) -> None:
            word = em.op(f"load i64, ptr {at}")
            rest = em.op(f"and i64 {word}, {em.op(f'sub i64 {word}, 1')}")
            em.do(f"store i64 {rest}, ptr {at}")
            lowest = em.call("i64", "llvm.cttz.i64", f"i64 {word}", "i1 true")
            reg = em.op(f"add i64 {em.op(f'shl i64 {index}, 6')}, {lowest}")
            item = member(em, kind.element, Number(reg, 0, universe(kind.element) - 1))
            if not lossy:
                return _set_bit(em, new, _own_bit(em, item, target))
            possible, bit = bit_of(em, item, target.element)
            if possible is not False:
                em.when(str(possible).lower(), lambda: _set_bit(em, new, bit))

        word = em.op(f"load i64, ptr {at}")
        em.repeat(em.call("i64", "llvm.ctpop.i64", f"i64 {word}"), move_lowest)

    em.repeat(layout.padded_size(kind) // 8, move_word)
    return memory.load(em, new, target)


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


def _narrowly_aligned(
    em: Emitter, op: str, a: Value, b: Value
) -> tuple[Number, Number, Bits] | None:
    """For `&` and `-`, one set's numbering holds the result, and only the other need change."""
    first, second = _kind_of(em, a), _kind_of(em, b)
    joined = em.lattice.join(first.element, second.element)
    alike = all(classes_of(leaf) == {int} for leaf in leaves(joined))
    if op not in "&-" or not (alike and isinstance(joined, Record)) or isinstance(b.type, Const):
        return None
    if op == "&" and universe(first.element) < universe(second.element):
        a, b, first = b, a, second
    return number_of(frozen(em, a)), number_of(renumbered(em, frozen(em, b), first, True)), first


def combine(em: Emitter, op: str, a: Value, b: Value) -> Value:
    """`|`, `&`, `^` or `-`, as a frozenset."""
    x, y, kind = _narrowly_aligned(em, op, a, b) or _aligned(em, a, b)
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

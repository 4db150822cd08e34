"""Tuples, strs and lists in memory."""

from dataclasses import replace
from typing import Any

from outplay.compiler.emit import flow, integers, memory
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.errors import Unsupported
from outplay.compiler.types import layout
from outplay.compiler.types.baggage import TABLES, has_tables
from outplay.compiler.types.kinds import (
    LONG,
    Cell,
    Const,
    Either,
    List,
    Maybe,
    Never,
    Record,
    Run,
    Symbol,
    Type,
    Value,
    const,
    items_of,
    name_of,
    storable,
)
from outplay.compiler.types.lattice import is_text

SHAPE = "a tuple or a str that keeps getting longer", "Keep its length within a bound."
OUTLIVES = "a change to something that outlives the call", "Change a copy of it."

# A list's header. One that stands in for a constant list has a capacity of -1.
_LENGTH, _CAPACITY, STAMP = 8, 16, 24


def is_sequence(value: Value) -> bool:
    kind = value.type
    if isinstance(kind, Const):
        return isinstance(kind.value, tuple) or type(kind.value) in (list, str)
    tuples = isinstance(kind, Record) and issubclass(kind.cls, tuple)
    return tuples or isinstance(kind, Run | List) or is_text(kind)


def class_of(value: Value) -> type:
    """tuple, list or str."""
    kind = value.type
    if is_text(kind):
        return str
    constant_list = isinstance(kind, Const) and isinstance(kind.value, list)
    listed = isinstance(kind, List) or (isinstance(kind, Run) and kind.cls is list)
    return list if constant_list or listed else tuple


def pointed(kind: Type) -> Type:
    """The type that lays out flat as this one does in a list."""
    if isinstance(kind, Run):
        return replace(kind, shortest=0, longest=LONG)
    if isinstance(kind, Record):
        return replace(kind, items=tuple(map(pointed, kind.items)))
    if isinstance(kind, Either):
        return Either(tuple(map(pointed, kind.options)))
    return Maybe(pointed(kind.inner)) if isinstance(kind, Maybe) else kind


def viewed(em: Emitter, value: Value) -> Value:
    """A sequence as a `Run`. A list's is its own memory, good only until the list next changes."""
    kind = value.type
    if isinstance(kind, List):
        data = em.op(f"load ptr, ptr {value.regs[0]}")
        return Value(Run(list, pointed(kind.cell.type), 0, LONG), (data, length(em, value).reg))
    run = em.lattice.as_run(kind)
    if run is None:
        raise Unsupported(f"a {name_of(kind)} used as a sequence", "Make it a tuple first.")
    return as_run(em, value, run)


def _run(value: Value) -> Run:
    assert isinstance(value.type, Run)
    return value.type


def as_run(em: Emitter, value: Value, target: Run, site: Any = None) -> Value:
    kind, step = value.type, layout.size_of(target.element)
    if kind == target:
        return value
    if isinstance(kind, Const):
        own = em.lattice.as_run(kind)
        assert own
        for element in (target.element, own.element):
            exact = replace(own, element=element)
            if table := em.program.table(kind.value, exact):
                return as_run(em, Value(exact, (table, str(own.longest))), target, site)
        raise Unsupported("a constant table of unlike things", "Give all its items one type.")
    if isinstance(kind, Symbol):
        if any(len(choice) != 1 for choice in kind.values):
            return flow.split(em, value, lambda text: as_run(em, text, target, site), target)
        items: list[Value] | None = [value]
    else:
        items = items_of(value)
    if items is not None:
        em.guess(target.shortest <= len(items) <= target.longest, site, SHAPE)
        data = em.allocate(len(items) * step, len(items) * step)
        for n, item in enumerate(items):
            memory.store(em, em.offset(data, n * step), em.convert(item, target.element, site))
        return Value(target, (data, str(len(items))))

    count = length(em, value)
    em.guess(integers.is_between(em, count, target.shortest, target.longest), site, SHAPE)
    count = integers.within(em, count, target.shortest, target.longest)
    if _alike(em, _run(value).element, target.element):
        return Value(target, (value.regs[0], count.reg))
    data = _room(em, count, step)
    fill(em, data, target.element, value, count, site)
    return Value(target, (data, count.reg))


def _alike(em: Emitter, kind: Type, target: Type) -> bool:
    same = layout.signature(kind) == layout.signature(target)
    return isinstance(kind, Never) or (same and em.lattice.fits(kind, target))


def _room(em: Emitter, count: Number, step: int) -> str:
    return em.allocate(em.op(f"mul i64 {count.reg}, {step}"), count.high * step)


def _at(em: Emitter, data: str, index: str, kind: Type) -> str:
    return em.offset(data, em.op(f"mul i64 {index}, {layout.size_of(kind)}"))


def fill(em: Emitter, data: str, kind: Type, source: Value, count: Number, site: Any) -> None:
    """Copy a run's first elements to memory that holds elements of `kind`."""
    if _alike(em, _run(source).element, kind):
        em.copy(data, source.regs[0], em.op(f"mul i64 {count.reg}, {layout.size_of(kind)}"))
        return

    def step(index: str) -> None:
        item = em.convert(element(em, source, index), kind, site)
        memory.store(em, _at(em, data, index, kind), item)

    em.repeat(count.reg, step)


def length(em: Emitter, value: Value) -> Number:
    kind = value.type
    if isinstance(kind, List):
        return Number(em.op(f"load i64, ptr {em.offset(value.regs[0], _LENGTH)}"), 0, LONG)
    if isinstance(kind, Const | Record):
        return literal(len(kind.value if isinstance(kind, Const) else kind.items))
    value = viewed(em, value)
    run = _run(value)
    fixed = run.shortest == run.longest
    return literal(run.longest) if fixed else Number(value.regs[1], run.shortest, run.longest)


def element(em: Emitter, value: Value, index: str) -> Value:
    """An element whose index is known to be in range."""
    run = viewed(em, value)
    kind = _run(run).element
    return memory.load(em, _at(em, run.regs[0], index, kind), kind)


def checked_index(em: Emitter, index: Number, count: Number) -> str:
    """An index from either end as one from the start. Out of range, it is Python's IndexError."""
    if index.low < 0:
        negative = integers.compare(em, "<", index, literal(0))
        index = integers.select(em, negative, integers.add(em, index, count), index)
    inside = integers.compare(em, ">=", index, literal(0))
    em.require(em.both(inside, integers.compare(em, "<", index, count)), IndexError)
    return integers.sized(em, index, 64)


def get(em: Emitter, value: Value, index: Number) -> Value:
    items = items_of(value) if index.fixed else None
    if items is not None:
        return items[index.low] if -len(items) <= index.low < len(items) else em.fail(IndexError)
    run = viewed(em, value)
    return element(em, run, checked_index(em, index, length(em, run)))


def part(em: Emitter, value: Value, start: Number | None, stop: Number | None) -> Value:
    """A slice with no step. It shares the memory of what it is cut from."""
    value = viewed(em, value)
    run, count = _run(value), length(em, value)

    def clamped(end: Number) -> Number:
        if end.low < 0:
            negative = integers.compare(em, "<", end, literal(0))
            end = integers.select(em, negative, integers.add(em, end, count), end)
        return integers.extreme(em, "<", integers.extreme(em, ">", end, literal(0)), count)

    first, last = clamped(start or literal(0)), clamped(stop) if stop else count
    size = integers.extreme(em, ">", integers.subtract(em, last, first), literal(0))
    cut = replace(run, shortest=size.low, longest=size.high)
    return Value(cut, (_at(em, value.regs[0], first.reg, run.element), size.reg))


def joined(em: Emitter, parts: list[Value], cls: type) -> Value:
    """A new tuple or str of the parts' elements."""
    runs = [viewed(em, one) for one in parts]
    kind = em.lattice.join_all(_run(run).element for run in runs)
    counts = [length(em, run) for run in runs]
    starts = [literal(0)]
    for count in counts:
        starts.append(integers.add(em, starts[-1], count))
    data = _room(em, starts[-1], layout.size_of(kind))
    for run, count, start in zip(runs, counts, starts, strict=False):
        fill(em, _at(em, data, start.reg, kind), kind, run, count, None)
    total = starts[-1]
    return Value(Run(cls, kind, total.low, min(LONG, total.high)), (data, total.reg))


def replaced(em: Emitter, value: Value, index: Number, middle: Value) -> Value:
    """A copy with the one element of `middle` at an index that is known to be in range."""
    value, middle = viewed(em, value), viewed(em, middle)
    kind, count = em.lattice.join(_run(value).element, _run(middle).element), length(em, value)
    data = _room(em, count, layout.size_of(kind))
    fill(em, data, kind, value, count, None)
    item = em.convert(element(em, middle, "0"), kind)
    memory.store(em, _at(em, data, integers.sized(em, index, 64), kind), item)
    return Value(replace(_run(value), element=kind), (data, count.reg))


def _header(
    em: Emitter, cell: Cell, data: str, count: str, capacity: str | int, private: bool = False
) -> Value:
    header = em.on_stack(32) if private else em.allocate(32, 32)
    em.do(f"store ptr {data}, ptr {header}")
    em.do(f"store i64 {count}, ptr {em.offset(header, _LENGTH)}")
    em.do(f"store i64 {capacity}, ptr {em.offset(header, _CAPACITY)}")
    return Value(List(cell), (header,))


def new_list(
    em: Emitter, cell: Cell | None = None, room: Number | None = None, private: bool = False
) -> Value:
    """One that is `private` can keep its length in a register, as nothing else refers to it."""
    cell = cell or em.cell(list)
    step = layout.size_of(pointed(cell.type))
    room = room or literal(64 if step <= 1 or (em.has_stack and not em.loops) else 16)
    return _header(em, cell, _room(em, room, step), "0", room.reg, private)


def published(em: Emitter, listed: Value) -> Value:
    """A private list as one that may be passed around."""
    header = em.allocate(32, 32)
    em.copy(header, listed.regs[0], STAMP)
    return Value(listed.type, (header,))


def filled(em: Emitter, item: Value, count: Number) -> Value:
    """`[item] * count`, for a count that is not negative."""
    listed = new_list(em, cell := em.cell(list), count)
    cell.root.likely_length = count.low if count.fixed else None
    with em.making():
        item, data = _admitted(em, listed, item), viewed(em, listed).regs[0]
        em.repeat(count.reg, lambda index: memory.store(em, _at(em, data, index, item.type), item))
        truncate(em, listed, count)
    return listed


def list_from(em: Emitter, value: Value, cell: Cell | None = None) -> Value:
    cell = cell or em.cell(list)
    run = viewed(em, value)
    em.lattice.absorb(cell, _run(run).element)
    kind, count = pointed(cell.type), length(em, run)
    if count.fixed:
        cell.root.likely_length = count.low
    data = _room(em, count, layout.size_of(kind))
    fill(em, data, kind, run, count, cell.site)
    return _header(em, cell, data, count.reg, count.reg)


def borrowed(em: Emitter, value: Value, cell: Cell) -> Value:
    """A constant list as one of this cell's, which may be read but not changed."""
    listed = list_from(em, value, cell)
    em.do(f"store i64 -1, ptr {em.offset(listed.regs[0], _CAPACITY)}")
    return listed


def is_borrowed(em: Emitter, listed: Value) -> str:
    capacity = em.op(f"load i64, ptr {em.offset(listed.regs[0], _CAPACITY)}")
    return em.op(f"icmp slt i64 {capacity}, 0")


def outlived(em: Emitter) -> str | None:
    """The site to widen if a constant is changed. It may be a table that was fixed in error."""
    return TABLES if has_tables(em.program.position) else None


def _changing(em: Emitter, listed: Value) -> Cell:
    assert isinstance(listed.type, List)
    cell = listed.type.cell
    em.changes(cell)
    if cell.root.borrows:
        em.guess(em.negate(is_borrowed(em, listed)), outlived(em), OUTLIVES)
    return cell


def _admitted(em: Emitter, listed: Value, item: Value) -> Value:
    cell, item = _changing(em, listed), storable(item)
    em.lattice.absorb(cell, em.lattice.opened(item.type))
    return em.convert(item, pointed(cell.type), cell.site)


def put(em: Emitter, listed: Value, index: Number, item: Value) -> None:
    item, run = _admitted(em, listed, item), viewed(em, listed)
    place = checked_index(em, index, length(em, run))
    memory.store(em, _at(em, run.regs[0], place, item.type), item)


def append(em: Emitter, listed: Value, item: Value, kept: Test = True) -> None:
    """An item that is not `kept` is written past the end, which costs less than a branch."""
    item, header, count = _admitted(em, listed, item), listed.regs[0], length(em, listed)
    step, limit = layout.size_of(item.type), em.offset(header, _CAPACITY)

    def grow() -> None:
        capacity = em.op(f"add i64 {em.op(f'shl i64 {count.reg}, 1')}, 16")
        data = em.allocate(em.op(f"mul i64 {capacity}, {step}"), LONG)
        em.copy(data, em.op(f"load ptr, ptr {header}"), em.op(f"mul i64 {count.reg}, {step}"))
        em.do(f"store ptr {data}, ptr {header}")
        em.do(f"store i64 {capacity}, ptr {limit}")

    full = em.op(f"icmp eq i64 {count.reg}, {em.op(f'load i64, ptr {limit}')}")
    em.when(em.call("i1", "llvm.expect.i1", f"i1 {full}", "i1 false"), grow)
    memory.store(em, _at(em, em.op(f"load ptr, ptr {header}"), count.reg, item.type), item)
    added = 1 if kept is True else em.op(f"zext i1 {kept} to i64")
    em.do(f"store i64 {em.op(f'add i64 {count.reg}, {added}')}, ptr {em.offset(header, _LENGTH)}")


def pop_first(em: Emitter, listed: Value) -> Value:
    """`pop(0)`. The list starts one item later, so a queue costs no more than a stack."""
    _changing(em, listed)
    item, header = get(em, listed, literal(0)), listed.regs[0]
    data = em.offset(em.op(f"load ptr, ptr {header}"), layout.size_of(item.type))
    em.do(f"store ptr {data}, ptr {header}")
    for at in (em.offset(header, _LENGTH), em.offset(header, _CAPACITY)):
        fewer = em.op(f"sub i64 {em.op(f'load i64, ptr {at}')}, 1")
        em.do(f"store i64 {fewer}, ptr {at}")
    return item


def truncate(em: Emitter, listed: Value, count: Number) -> None:
    _changing(em, listed)
    em.do(f"store i64 {integers.sized(em, count, 64)}, ptr {em.offset(listed.regs[0], _LENGTH)}")


def finished(em: Emitter, listed: Value, cls: type) -> Value:
    """A list that nothing else refers to, as a sequence of that class."""
    if cls is list:
        return listed
    run = viewed(em, listed)
    return Value(replace(_run(run), cls=cls), run.regs)


def fill_with_zeros(em: Emitter, listed: Value, count: Number) -> None:
    """The list may be a caller's, so its new items cannot lie on this function's stack."""
    step = layout.size_of(_admitted(em, listed, const(0)).type)
    size = em.op(f"mul i64 {integers.sized(em, count, 64)}, {step}")
    data = em.allocate(size, LONG)
    em.zero(data, size)
    em.do(f"store ptr {data}, ptr {listed.regs[0]}")
    for at in (_LENGTH, _CAPACITY):
        em.do(f"store i64 {integers.sized(em, count, 64)}, ptr {em.offset(listed.regs[0], at)}")

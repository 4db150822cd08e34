"""`for` over anything. A short constant sequence is unrolled, and a generator compiled in place."""

import enum
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import flow, generators, integers, sequences, sets, tables
from outplay.compiler.emit.emitter import Consumer, Emitter
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.members import is_array, is_instance
from outplay.compiler.emit.queries import (
    as_text,
    for_reading,
    index_of,
    is_number,
    is_open,
    range_parts,
    size,
    special,
)
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_data
from outplay.compiler.types.kinds import (
    LONG,
    NONE,
    Const,
    Either,
    Generator,
    List,
    Maybe,
    Record,
    Run,
    Set,
    Symbol,
    Value,
    const,
    holds_scope,
    inner_types,
    items_of,
    name_of,
    record,
)
from outplay.compiler.types.lattice import is_text

_LONGEST_UNROLLED, _MOST_COPIES = 12, 32
_LARGEST_UNROLLED = 1500
"""In instructions."""


def constant_items(em: Emitter, value: Value) -> tuple[Any, ...] | None:
    """What a loop over a constant gives. None for a range too long to list, as for any other."""
    held: Any = value.type.value if isinstance(value.type, Const) else None
    if type(held) is range and held[2**16 : 2**16 + 1]:
        return None
    listed = type(held) in subset.CONTAINERS or type(held) in (str, bytes, range, enum.EnumType)
    return em.program.derived(held, tables.keys_of) if listed or isinstance(held, tuple) else None


def unrolled_items(em: Emitter, value: Value) -> list[Value] | None:
    """The items of a sequence that is best, or can only be, compiled once for each."""
    kind = value.type
    items = constant_items(em, value) if isinstance(kind, Const) else items_of(value)
    if items is None:
        return None
    short = len(items) <= _LONGEST_UNROLLED and len(items) * em.unrolled <= _MOST_COPIES
    wanted = len(items) <= 1 or (em.trusted and not range_parts(value))
    wanted = wanted or (short and (em.frame.node, em.place()) not in em.unit.notes)
    if not wanted and _can_roll(em, value):
        return None
    return [const(item) for item in items] if isinstance(kind, Const) else list(items)


def _can_roll(em: Emitter, value: Value) -> bool:
    try:
        run = None if holds_scope(value.type) else em.lattice.as_run(value.type)
        unlike = (
            run
            and not isinstance(value.type, Run)
            and any(isinstance(part, Either) for part in inner_types(run))
        )
        return bool(range_parts(value) or (run and not unlike))
    except Unsupported:
        return False


def iterate(em: Emitter, value: Value, consume: Consumer) -> None:
    """Compile `consume` for every item. It raises `Unreachable` if it leaves the loop for good."""
    value = as_text(for_reading(value))
    kind = value.type
    ordered = sequences.is_sequence(value) or range_parts(value)
    if isinstance(kind, Generator) and (items_ahead := generators.listed(em, kind)):
        _walk(em, items_ahead, consume)
    elif isinstance(kind, Generator):
        generators.run(em, kind, consume)
    elif isinstance(kind, Record) and kind.cls is prelude.Cases:
        flow.in_each_case(em, Value(kind.items[0], value.regs), consume)
    elif not ordered and (constants := constant_items(em, value)) is not None:
        iterate(em, const(constants), consume)
    elif isinstance(kind, Symbol) and is_text(kind) and size(em, value) == const(1):
        consume(value)
    elif isinstance(kind, Maybe):
        iterate(em, _present(em, value), consume)
    elif isinstance(kind, Symbol | Either) and not is_text(kind):
        flow.in_each_case(em, value, lambda known: iterate(em, known, consume))
    elif sets.is_set(value):
        iterate(em, em.helper(prelude.members_of, value), consume)
    elif generator := special(em, value, "__iter__"):
        iterate(em, generator, consume)
    elif (items := unrolled_items(em, value)) is not None:
        _unroll(em, items, consume)
    elif parts := range_parts(value):
        _count(em, parts, consume)
    elif ordered:
        _walk(em, value, consume)
    elif value == NONE or is_number(value):
        em.fail(TypeError)
    elif is_instance(value):
        iterate(em, em.helper(prelude.by_index, value), consume)
    else:
        if isinstance(kind, Const):
            check_data(kind.value)
        raise Unsupported(f"a loop over a {name_of(kind)}", "Keep its items in a tuple.")


def begin(em: Emitter, value: Value) -> Value:
    """What `iter` does at once: it refuses what has no items, and notes a set's or dict's size."""
    if isinstance(value.type, Maybe):
        value = _present(em, value)
    elif is_open(value) and not is_text(value.type):
        flow.in_each_case(em, value, lambda known: begin(em, known))
    if value == NONE or is_number(value):
        em.fail(TypeError)
    if isinstance(value.type, Set):
        return em.helper(prelude.members_of, value)
    return special(em, value, "__iter__") or value


def backwards(em: Emitter, value: Value) -> Value:
    """`reversed` of something that has no index."""
    if isinstance(value.type, Maybe | Symbol):
        raise Unsupported(f"reversed of a {name_of(value.type)}", "Test for None first.")
    constants = None if sets.is_set(value) else constant_items(em, value)
    if constants is not None:
        return em.helper(iter, const(constants[::-1]))
    if is_instance(value):
        raise Unsupported(f"reversed of a {name_of(value.type)}", "Make it a list first.")
    return special(em, value, "__iter__", const(True)) or em.fail(TypeError)


def _present(em: Emitter, value: Value) -> Value:
    assert isinstance(value.type, Maybe)
    em.require(value.regs[0], TypeError)
    return Value(value.type.inner, value.regs[1:])


def _unroll(em: Emitter, items: list[Value], consume: Consumer) -> None:
    copies, begun, site = em.unrolled, em.size, (em.frame.node, em.place())
    em.unrolled *= max(1, len(items))
    try:
        for n, item in enumerate(items):
            if n and (em.size - begun) * len(items) > n * _LARGEST_UNROLLED and not em.trusted:
                em.unit.note(site)
            with em.inside((em.frame.node, n)):
                consume(item)
    finally:
        em.unrolled = copies


def _count(em: Emitter, parts: list[Number], consume: Consumer) -> None:
    start, stop, step = parts
    rising = [(start.low, stop.high - 1)] if step.high > 0 else []
    falling = [(stop.low + 1, start.high)] if step.low < 0 else []
    low, high = min(end for end, _ in rising + falling), max(end for _, end in rising + falling)
    done = flow.Merge(em)

    def body(round_number: str) -> None:
        rounds = Number(round_number, 0, max(1, min(2**40, high - low + 1)))
        number = integers.add(em, start, integers.multiply(em, rounds, step))
        if rising and falling:
            left = integers.multiply(em, integers.subtract(em, stop, number), step)
            test = integers.compare(em, ">", left, literal(0))
        else:
            test = integers.compare(em, "<" if rising else ">", number, stop)
        more, finished = em.fork(test)
        done.add_state(finished)
        em.resume(more)
        consume(integers.value_of(integers.within(em, number, low, high)))

    flow.loop(em, body, short=high - low <= 2 * LONG)
    done.close()


def _walk(em: Emitter, value: Value, consume: Consumer) -> None:
    # A list may grow while it is walked, so it is looked at afresh in each round.
    source = value if isinstance(value.type, List) else sequences.viewed(em, value)
    longest = source.type.longest if isinstance(source.type, Run) else LONG
    done = flow.Merge(em)

    def body(round_number: str) -> None:
        index = Number(round_number, 0, longest + 1)
        more, finished = em.fork(integers.compare(em, "<", index, sequences.length(em, source)))
        done.add_state(finished)
        em.resume(more)
        consume(sequences.element(em, source, round_number))

    flow.loop(em, body, short=True)
    done.close()


def unpack(em: Emitter, value: Value, count: int | None, likely: int | None = None) -> list[Value]:
    """The items of an iterable that must have that many, or else a number known by its type."""
    value = _present(em, value) if isinstance(value.type, Maybe) else for_reading(value)
    if isinstance(value.type, Either) and (count or likely):
        whole = flow.split(em, value, lambda known: record(unpack(em, known, count, likely)))
        return unpack(em, whole, count)
    if is_array(value) and (length := index_of(em, size(em, value))).fixed:
        em.require(count in (None, length.low), ValueError)
        return [special(em, value, "__getitem__", const(n)) or NONE for n in range(length.low)]
    if isinstance(value.type, List):
        likely = value.type.cell.root.likely_length or likely
    if isinstance(value.type, Symbol | Const) or not sequences.is_sequence(value):
        value = as_tuple(em, value)
    items = items_of(value)
    if items is not None:
        em.require(count in (None, len(items)), ValueError)
        return items
    length = sequences.length(em, value)
    if count is None and not length.fixed:
        why = "* before something whose length can vary", "Pass the items one by one."
        if likely is None:
            raise Unsupported(*why)
        em.guess(integers.compare(em, "==", length, literal(likely)), None, why)
        count = likely
    count = length.low if count is None else count
    em.require(integers.compare(em, "==", length, literal(count)), ValueError)
    run = sequences.viewed(em, value)
    return [sequences.element(em, run, str(n)) for n in range(count)]


def as_tuple(em: Emitter, value: Value) -> Value:
    """`tuple(value)`."""
    value = for_reading(value)
    if (constants := constant_items(em, value)) is not None:
        return const(constants)
    if not sequences.is_sequence(value):
        return sequences.finished(em, em.helper(prelude.collect, value), tuple)
    if (items := items_of(value)) is not None:
        return record(items)
    if isinstance(value.type, List):
        return sequences.joined(em, [value], tuple)
    return sequences.finished(em, value, tuple)

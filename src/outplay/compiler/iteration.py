"""`for` over anything. A short constant sequence is unrolled, and a generator compiled in place."""

from __future__ import annotations

import enum
from collections.abc import Callable

from outplay.compiler import calls, flow, integers, operators, prelude, sequences, sets, subscripts
from outplay.compiler.emitter import Emitter
from outplay.compiler.integers import Number, literal
from outplay.compiler.types import (
    LONG,
    NONE,
    Const,
    Generator,
    List,
    Maybe,
    Run,
    Symbol,
    Unsupported,
    Value,
    const,
    items_of,
    name_of,
    record,
)

Consumer = Callable[[Value], None]

_LONGEST_UNROLLED, _MOST_COPIES = 12, 32


def unrolled_items(em: Emitter, value: Value) -> list[Value] | None:
    """The items of a sequence that is best, or can only be, compiled once for each."""
    kind = value.type
    if isinstance(kind, Const) and isinstance(kind.value, range | str | list):
        short = len(kind.value[: _LONGEST_UNROLLED + 1]) <= _LONGEST_UNROLLED
        items = [const(item) for item in kind.value] if short or type(kind.value) is list else None
    else:
        items = items_of(value) if sequences.is_sequence(em, value) else None
    if items is None or len(items) <= 1 or em.trusted:
        return items
    roomy = len(items) * em.unrolled <= _MOST_COPIES and not em.unit.frugal
    if len(items) <= _LONGEST_UNROLLED and roomy:
        return items
    try:
        run = em.lattice.as_run(kind)
    except Unsupported:
        return items
    return items if run is None or any(isinstance(item.type, Generator) for item in items) else None


def iterate(em: Emitter, value: Value, consume: Consumer) -> None:
    """Compile `consume` for every item. It raises `Unreachable` if it leaves the loop for good."""
    kind = value.type
    if isinstance(kind, Generator):
        calls.run(em, kind, consume)
    elif isinstance(kind, Const) and type(kind.value) in (dict, set, frozenset, enum.EnumType):
        ordered = kind.value
        if isinstance(ordered, set | frozenset) and "'" in repr(ordered):
            ordered = sorted(ordered, key=repr)  # Python's own order changes from run to run.
        iterate(em, const(tuple(ordered)), consume)
    elif (
        isinstance(kind, Symbol)
        and subscripts.size(em, value) == const(1)
        and em.lattice.is_text(kind)
    ):
        consume(value)
    elif isinstance(kind, Maybe) or (isinstance(kind, Symbol) and not em.lattice.is_text(kind)):
        flow.split(em, value, lambda known: iterate(em, known, consume) or NONE)  # type: ignore[func-returns-value]
    elif sets.is_set(value):
        iterate(em, calls.helper(em, prelude.members_of, value), consume)
    elif generator := operators.special(em, value, "__iter__"):
        iterate(em, generator, consume)
    elif (items := unrolled_items(em, value)) is not None:
        copies = em.unrolled
        em.unrolled *= max(1, len(items))
        try:
            for n, item in enumerate(items):
                with em.inside((em.frame.node, n)):
                    consume(item)
        finally:
            em.unrolled = copies
    elif parts := subscripts.range_parts(value):
        _count(em, parts, consume)
    elif sequences.is_sequence(em, value):
        _walk(em, value, consume)
    elif kind == Const(None) or operators.is_number(value):
        em.fail()
    else:
        raise Unsupported(f"a loop over a {name_of(kind)}", "Make it a tuple first.")


def _count(em: Emitter, parts: list[Number], consume: Consumer) -> None:
    start, stop, step = parts
    if step.low < 0 < step.high:
        iterate(em, calls.helper(em, prelude.stepped, *map(integers.value_of, parts)), consume)
        return
    rising = step.high > 0
    low, high = (start.low, stop.high - 1) if rising else (stop.low + 1, start.high)
    done = flow.Merge(em)

    def body(round_number: str) -> None:
        rounds = Number(round_number, 0, max(1, min(2**40, high - low + 1)))
        number = integers.add(em, start, integers.multiply(em, rounds, step))
        more, finished = em.fork(integers.compare(em, "<" if rising else ">", number, stop))
        done.add_state(finished)
        em.resume(more)
        consume(integers.value_of(integers.within(em, number, low, high)))

    flow.loop(em, body)
    done.close()


def _walk(em: Emitter, value: Value, consume: Consumer) -> None:
    # A list may grow while it is walked, so it is looked at afresh in each round.
    source = sequences.viewed(em, value) if em.lattice.as_run(value.type) else value
    longest = source.type.longest if isinstance(source.type, Run) else LONG
    done = flow.Merge(em)

    def body(round_number: str) -> None:
        index = Number(round_number, 0, longest + 1)
        more, finished = em.fork(integers.compare(em, "<", index, sequences.length(em, source)))
        done.add_state(finished)
        em.resume(more)
        consume(sequences.element(em, source, round_number))

    flow.loop(em, body)
    done.close()


def unpack(em: Emitter, value: Value, count: int | None, likely: int | None = None) -> list[Value]:
    """The items of an iterable that must have that many, or else a number known by its type."""
    if isinstance(value.type, Maybe):
        em.require(value.regs[0])
        value = Value(value.type.inner, value.regs[1:])
    if not sequences.is_sequence(em, value) or isinstance(value.type, Symbol):
        value = as_tuple(em, value)
    items = items_of(value)
    if items is not None:
        em.require(count in (None, len(items)))
        return items
    length = sequences.length(em, value)
    if count is None and not length.fixed:
        cause = "* before something whose length can vary"
        if likely is None:
            raise Unsupported(cause, "Pass the items one by one.")
        em.guess(integers.compare(em, "==", length, literal(likely)), None, cause)
        count = likely
    count = length.low if count is None else count
    em.require(integers.compare(em, "==", length, literal(count)))
    run = sequences.viewed(em, value)
    return [sequences.element(em, run, str(n)) for n in range(count)]


def as_tuple(em: Emitter, value: Value) -> Value:
    """`tuple(value)`."""
    kind = value.type
    if isinstance(kind, Const) and isinstance(kind.value, tuple | list | str | range):
        return const(tuple(kind.value))
    if not sequences.is_sequence(em, value):
        return sequences.finished(em, calls.helper(em, prelude.collect, value), tuple)
    if (items := items_of(value)) is not None:
        return record(items)
    if isinstance(kind, List):
        return sequences.joined(em, [value], tuple)
    return sequences.finished(em, value, tuple)

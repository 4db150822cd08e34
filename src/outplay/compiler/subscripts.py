"""Looking into containers: `x[i]`, slices, `in` and `len`."""

from __future__ import annotations

import operator
from typing import Any

from outplay.compiler import (
    calls,
    convert,
    flow,
    integers,
    intrinsics,
    layout,
    operators,
    prelude,
    sequences,
    sets,
)
from outplay.compiler.emitter import Emitter, Test
from outplay.compiler.integers import Number, literal
from outplay.compiler.types import (
    NONE,
    Array,
    Const,
    List,
    Maybe,
    Record,
    Unsupported,
    Value,
    const,
    items_of,
    name_of,
    parts_of,
    record,
    universe,
)

_OUTLIVES = "a change to something that outlives the call"


def range_parts(value: Value) -> list[Number] | None:
    """A range's start, stop and step."""
    kind = value.type
    if isinstance(kind, Const) and isinstance(kind.value, range):
        return [literal(n) for n in (kind.value.start, kind.value.stop, kind.value.step)]
    if isinstance(kind, Record) and kind.cls is range:
        return [number for item in parts_of(value) or () if (number := integers.number_of(item))]
    return None


def _range_size(em: Emitter, start: Number, stop: Number, step: Number) -> Number:
    short = integers.divide(em, integers.subtract(em, start, stop), step)[0]
    return integers.extreme(em, ">", integers.subtract(em, literal(0), short), literal(0))


def size(em: Emitter, value: Value) -> Value:
    if isinstance(value.type, Const):
        return operators.folded(em, len, value.type.value)
    if operators.is_open(value):
        return flow.split(em, value, lambda known: size(em, known))
    if found := operators.special(em, value, "__len__"):
        return found
    if sets.is_set(value):
        return integers.value_of(integers.bit_count(em, sets.number_of(sets.frozen(em, value))))
    if parts := range_parts(value):
        return integers.value_of(_range_size(em, *parts))
    return integers.value_of(sequences.length(em, value))


def index_of(em: Emitter, value: Value) -> Number:
    """A value where Python wants an int."""
    if operators.is_open(value):
        value = flow.split(em, value, lambda known: integers.value_of(index_of(em, known)))
    if value.type == Const(None) or em.lattice.is_text(value.type):
        em.fail()
    number = integers.number_of(value)
    if number is None:
        raise Unsupported(f"a {name_of(value.type)} where an int is needed")
    return number


def _table(value: Value) -> dict[Any, Any] | None:
    kind = value.type
    return kind.value if isinstance(kind, Const) and type(kind.value) is dict else None


def get(em: Emitter, value: Value, index: Value) -> Value:
    kind = value.type
    if isinstance(kind, Array):
        return intrinsics.read(em, value, index_of(em, index))
    if isinstance(kind, Const) and isinstance(index.type, Const):
        return const(operators.computed(em, operator.getitem, kind.value, index.type.value))
    if operators.is_open(value):
        return flow.split(em, value, lambda known: get(em, known, index))
    if found := operators.special(em, value, "__getitem__", index):
        return found
    if (table := _table(value)) is not None:
        return _look_up(em, table, index)
    if parts := range_parts(value):
        place = sequences.checked_index(em, index_of(em, index), _range_size(em, *parts))
        steps = Number(place, 0, max(1, min(2**62, _range_size(em, *parts).high - 1)))
        return integers.value_of(integers.add(em, parts[0], integers.multiply(em, steps, parts[2])))
    if sequences.is_sequence(em, value):
        try:
            em.lattice.as_run(kind)
        except Unsupported:
            if not flow.can_split(index) or isinstance(index.type, Const):
                return sequences.get(em, value, index_of(em, index))
            return flow.split(em, index, lambda known: get(em, value, known))
        return sequences.get(em, value, index_of(em, index))
    if kind == Const(None) or operators.is_number(value):
        return em.fail()
    if name_of(kind) == "ndarray":
        raise Unsupported(*operators.NUMPY)
    raise Unsupported(f"indexing a {name_of(kind)}", "Keep tables in tuples, lists and dicts.")


def _place_in(em: Emitter, table: dict[Any, Any], key: Value) -> Number:
    """A key's place among a constant dict's keys, from 1; or 0 if it is not there."""
    keys = tuple(table)
    element = em.lattice.join_all(em.lattice.opened(Const(one)) for one in keys)
    try:
        places = [0] * universe(element) if universe(element) <= 2**16 else []
        for place, one in enumerate(keys, 1):
            places[layout.bit_of(em.lattice, one, element)] = place
    except (layout.Misfit, IndexError):
        found = flow.choose(
            em,
            contains(em, const(keys), key),
            lambda: operators.binary(
                em, "+", calls.helper(em, prelude.Sequence.index, const(keys), key), const(1)
            ),
            lambda: const(0),
        )
        return index_of(em, found)
    possible, bit = sets.bit_of(em, key, element)
    return integers.select(
        em, possible, index_of(em, sequences.get(em, const(places), bit)), literal(0)
    )


def _look_up(em: Emitter, table: dict[Any, Any], key: Value) -> Value:
    if not table:
        return em.fail()
    if operators.is_open(key):
        return flow.split(em, key, lambda known: get(em, const(table), known))
    place = _place_in(em, table, key)
    em.require(integers.compare(em, "!=", place, literal(0)))
    index = integers.subtract(em, integers.within(em, place, 1, len(table)), literal(1))
    return get(em, const(tuple(table.values())), integers.value_of(index))


def contains(em: Emitter, container: Value, item: Value) -> Test:
    def holds(a: Value, b: Value) -> Value:
        return integers.from_test(em, contains(em, a, b))

    kind, table = container.type, _table(container)
    if isinstance(kind, Const) and isinstance(item.type, Const):
        return operators.truth(
            em, operators.folded(em, operator.contains, kind.value, item.type.value)
        )
    if operators.is_open(container):
        found = flow.split(em, container, lambda known: holds(known, item))
    elif operators.is_open(item) and (isinstance(kind, Const) or isinstance(item.type, Maybe)):
        found = flow.split(em, item, lambda known: holds(container, known))
    elif sets.is_set(container):
        return sets.contains(em, container, item)
    elif table is not None:
        return bool(table) and integers.compare(em, "!=", _place_in(em, table, item), literal(0))
    elif em.lattice.is_text(kind):
        if not em.lattice.is_text(item.type):
            raise Unsupported(f"a {name_of(item.type)} looked up in a str")
        place = calls.helper(em, prelude.Text.find, container, item)
        return operators.compare(em, ">=", place, const(0))
    elif (
        (parts := range_parts(container))
        and parts[2] == literal(1)
        and (n := integers.number_of(item))
    ):
        above = integers.compare(em, ">=", n, parts[0])
        return em.both(above, integers.compare(em, "<", n, parts[1]))
    else:
        found = operators.special(em, container, "__contains__", item) or calls.helper(
            em, prelude.contains, container, item
        )
    return operators.truth(em, found)


def cut(em: Emitter, value: Value, start: Value, stop: Value, step: Value) -> Value:
    """`value[start:stop:step]`."""
    ends = [end.type.value for end in (start, stop, step) if isinstance(end.type, Const)]
    items = items_of(value)
    if operators.is_open(value):
        return flow.split(em, value, lambda known: cut(em, known, start, stop, step))
    if not sequences.is_sequence(em, value):
        raise Unsupported(f"a slice of a {name_of(value.type)}", "Make it a tuple first.")
    cls = sequences.class_of(em, value)
    if len(ends) == 3 and isinstance(value.type, Const):
        return operators.folded(em, operator.getitem, value.type.value, slice(*ends))
    if len(ends) == 3 and items is not None:
        places = operators.folded(em, operator.getitem, range(len(items)), slice(*ends)).type
        assert isinstance(places, Const)
        return record([items[n] for n in places.value])
    if step != NONE or operators.is_open(start) or operators.is_open(stop):
        picked = calls.helper(
            em, prelude.strided, value, start, stop, const(1) if step == NONE else step
        )
        return sequences.finished(em, picked, cls)
    first, last = (None if end == NONE else index_of(em, end) for end in (start, stop))
    part = sequences.part(em, value, first, last)
    return sequences.list_from(em, part) if cls is list else part


def splice(em: Emitter, value: Value, index: Value, middle: Value) -> Value:
    """`value[:index] + middle + value[index + 1:]`: one copy, if it replaces one element."""

    def in_full() -> Value:
        head = operators.binary(em, "+", cut(em, value, NONE, index, NONE), middle)
        after = operators.binary(em, "+", index, const(1))
        return operators.binary(em, "+", head, cut(em, value, after, NONE, NONE))

    place = integers.number_of(index)
    if not (place and sequences.is_sequence(em, value) and sequences.is_sequence(em, middle)):
        return in_full()
    cls = sequences.class_of(em, value)
    if cls is list or cls is not sequences.class_of(em, middle) or size(em, middle) != const(1):
        return in_full()
    if place.fixed and items_of(value) is not None:
        return in_full()
    count, site = sequences.length(em, value), em.place()
    inside = em.both(
        integers.compare(em, ">=", place, literal(0)), integers.compare(em, "<", place, count)
    )
    if em.lattice.outgrown[site]:
        return in_full()
    em.guess(inside, site, convert.SHAPE)
    return sequences.replaced(em, value, place, middle)


def put(em: Emitter, target: Value, index: Value, item: Value) -> None:
    if isinstance(target.type, Array):
        intrinsics.write(em, target, index_of(em, index), item)
    elif isinstance(target.type, List):
        sequences.put(em, target, index_of(em, index), item)
    elif not operators.special(em, target, "__setitem__", index, item):
        raise Unsupported(_OUTLIVES, "Change a copy of it.")


def put_slice(em: Emitter, target: Value, ends: list[Value], values: Value) -> None:
    if not isinstance(target.type, List) or ends[2] != NONE:
        raise Unsupported("assigning to this slice", "Assign the items one by one.")
    calls.helper(em, prelude.assign_slice, target, ends[0], ends[1], values)


def delete(em: Emitter, target: Value, index: Value) -> None:
    if isinstance(target.type, List):
        calls.helper(em, prelude.List.pop, target, index)
    elif not operators.special(em, target, "__delitem__", index):
        raise Unsupported(_OUTLIVES, "Change a copy of it.")

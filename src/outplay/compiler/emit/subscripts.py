"""`x[i]` and slices: reading, assigning and deleting."""

import collections
import operator
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import fields, flow, integers, intrinsics, sequences, tables
from outplay.compiler.emit.comparisons import by_cases
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.folding import constants_in, folded
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.members import is_array, is_instance
from outplay.compiler.emit.queries import (
    for_reading,
    index_of,
    is_number,
    is_open,
    range_parts,
    range_size,
    special,
    table_in,
)
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_data
from outplay.compiler.types.kinds import (
    NONE,
    Array,
    Const,
    List,
    Value,
    classes_of,
    const,
    items_of,
    name_of,
    record,
)
from outplay.game.classes import is_numpy

_VAST = "indexing a range of over 62 bits", "Work the number out with * and +."
_BY_TRUTH = "a NumPy bool as the index of a list", "Make it an int."
_DEFAULTED = (
    "a missing key of a defaultdict that outlives the call",
    "Ask with get and a default, which adds no key.",
)


def get(em: Emitter, value: Value, index: Value) -> Value:
    value = for_reading(value)
    kind = value.type
    if isinstance(kind, Array):
        return intrinsics.read(em, value, index_of(em, index))
    if (table := table_in(value)) is not None:
        return _look_up(em, table, index)
    if is_array(value) and is_open(index):
        return flow.split(em, index, lambda known: get(em, value, known))
    if is_array(value) or is_instance(value):
        return special(em, value, "__getitem__", index) or em.fail(TypeError)
    if isinstance(kind, Const) and isinstance(index.type, Const) and not is_instance(index):
        return folded(em, operator.getitem, kind.value, index.type.value)
    if is_open(value):
        return flow.split(em, value, lambda known: get(em, known, index))
    if classes_of(kind) <= {set, frozenset}:
        em.fail(TypeError)
    if found := special(em, value, "__getitem__", index):
        return fields.narrowed(em, index, found)
    if parts := range_parts(value):
        count = range_size(em, *parts)
        place = sequences.checked_index(em, index_of(em, index), count)
        em.guess(integers.compare(em, "<=", count, literal(2**62)), None, _VAST)
        steps = Number(place, 0, max(1, min(2**62, count.high - 1)))
        return integers.value_of(integers.add(em, parts[0], integers.multiply(em, steps, parts[2])))
    if sequences.is_sequence(value):
        em.guess(not any(is_numpy(cls, "bool_") for cls in classes_of(index.type)), None, _BY_TRUTH)
        try:
            if not isinstance(index.type, Const):
                em.lattice.as_run(kind)
        except Unsupported:
            if flow.can_split(index):
                return flow.split(em, index, lambda known: get(em, value, known))
        return sequences.get(em, value, index_of(em, index))
    if value == NONE or is_number(value):
        em.fail(TypeError)
    if isinstance(kind, Const):
        check_data(kind.value, deep=False)
    raise Unsupported(f"indexing a {name_of(kind)}", "Keep tables in tuples, lists and dicts.")


def _values_of(table: dict[Any, Any]) -> tuple[Any, ...]:
    return tuple(table.values())


def _look_up(em: Emitter, table: dict[Any, Any], key: Value) -> Value:
    def missing() -> Value:
        if type(table) is collections.Counter:
            return const(0)
        em.guess(type(table) is not collections.defaultdict, None, _DEFAULTED)
        em.fail(KeyError)

    if is_open(key):
        return flow.split(em, key, lambda known: _look_up(em, table, known))
    if isinstance(key.type, Const) and not is_instance(key):
        return const(table[key.type.value]) if em.compare("in", key, const(table)) else missing()
    place = tables.place_in(em, table, key)

    def present() -> Value:
        index = integers.subtract(em, integers.within(em, place, 1, len(table)), literal(1))
        return get(em, const(em.program.derived(table, _values_of)), integers.value_of(index))

    return flow.choose(em, integers.compare(em, "!=", place, literal(0)), present, missing)


def cut(em: Emitter, value: Value, start: Value, stop: Value, step: Value) -> Value:
    """`value[start:stop:step]`."""
    ends, items = constants_in([start, stop, step]), items_of(value)
    if is_open(value):
        return flow.split(em, value, lambda known: cut(em, known, start, stop, step))
    if is_array(value):
        return get(em, value, record([start, stop, step], slice))
    if not sequences.is_sequence(value):
        raise Unsupported(f"a slice of a {name_of(value.type)}", "Make it a tuple first.")
    cls = sequences.class_of(value)
    for end in (start, stop, step):
        if end != NONE and not is_open(end):
            index_of(em, end)
    if ends is not None and isinstance(value.type, Const):
        return folded(em, operator.getitem, value.type.value, slice(*ends))
    if ends is not None and items is not None:
        return em.fail(ValueError) if ends[2] == 0 else record(items[slice(*ends)])
    if step != NONE or is_open(start) or is_open(stop):
        return sequences.finished(em, em.helper(prelude.strided, value, start, stop, step), cls)
    first, last = (None if end == NONE else index_of(em, end) for end in (start, stop))
    part = sequences.part(em, value, first, last)
    return sequences.list_from(em, part) if cls is list else part


def put(em: Emitter, target: Value, index: Value, item: Value) -> None:
    fields.note(em, index, item)
    if isinstance(target.type, Array):
        intrinsics.write(em, target, index_of(em, index), item)
    elif isinstance(target.type, List):
        sequences.put(em, target, index_of(em, index), item)
    elif is_array(target) and (is_open(index) or is_open(item)):
        by_cases(em, index, item, lambda at, known: put(em, target, at, known) or NONE)  # type: ignore[func-returns-value]
    elif is_open(target):
        flow.in_each_case(em, target, lambda known: put(em, known, index, item))
    elif not special(em, target, "__setitem__", index, item):
        _cannot_change(em, target)


def put_slice(em: Emitter, target: Value, ends: list[Value], values: Value) -> None:
    if is_open(target):
        flow.in_each_case(em, target, lambda known: put_slice(em, known, ends, values))
    elif is_array(target):
        put(em, target, record(ends, slice), values)
    elif not isinstance(target.type, List):
        _cannot_change(em, target)
    elif ends[2] != NONE:
        em.helper(prelude.assign_strided, target, *ends, values)
    else:
        em.helper(prelude.assign_slice, target, ends[0], ends[1], values)


def delete(em: Emitter, target: Value, index: Value) -> None:
    if isinstance(target.type, List):
        em.helper(prelude.List.pop, target, index)
    elif is_open(target):
        flow.in_each_case(em, target, lambda known: delete(em, known, index))
    elif not special(em, target, "__delitem__", index):
        _cannot_change(em, target)


def _cannot_change(em: Emitter, target: Value) -> None:
    if all(issubclass(cls, tuple | str | int | None) for cls in classes_of(target.type)):
        em.fail(TypeError)
    if isinstance(target.type, Const) or len(classes_of(target.type)) == 1:
        raise Unsupported(*sequences.OUTLIVES)
    raise Unsupported(f"a change to a {name_of(target.type)}", "Make it a list on every path.")

"""New lists, sets, dicts and deques. A dict is a record of lists that the prelude works on."""

from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import (
    filters,
    sequences,
    sets,
)
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.folding import folded, is_long
from outplay.compiler.emit.integers import literal
from outplay.compiler.emit.queries import (
    check_hashable,
)
from outplay.compiler.types.kinds import (
    Const,
    Value,
    classes_of,
    const,
    is_scratch,
    items_of,
    parts_of,
    record,
)

EMPTY = const(())


def new(em: Emitter, cls: Any, **given: Value) -> Value:
    """One of the prelude's containers. A list that is not given starts empty."""
    fields = []
    for name in cls._fields:
        with em.inside(name):
            if name in given:
                fields.append(given[name])
            elif name == "counts":
                fields.append(sequences.list_from(em, const((0, 0))))
            else:
                fields.append(sequences.new_list(em, None, literal(0) if name == "slots" else None))
    return record(fields, cls)


def dict_of(em: Emitter, pairs: Value = EMPTY, /, **others: Value) -> Value:
    if is_scratch(pairs.type) and classes_of(pairs.type) == {dict} and not others:
        lists = {}
        for name, items in zip(("names", "entries"), parts_of(pairs) or (), strict=False):
            with em.inside(name):
                lists[name] = sequences.list_from(em, items)
        return new(em, prelude.Dict, **lists)
    table = em.helper(prelude.filled, new(em, prelude.Dict), pairs)
    with em.inside(dict):
        more = record([record([const(name), value]) for name, value in others.items()])
        return em.helper(prelude.filled, table, more)


def list_of(em: Emitter, values: Value | None = None, /) -> Value:
    if values is None:
        return sequences.new_list(em)
    if sequences.is_sequence(values):
        return sequences.list_from(em, values)
    return filters.collected(em, values)


def listed_set(em: Emitter, cls: type) -> Value:
    return new(em, prelude.ListedSet if cls is set else prelude.ListedFrozenSet)


def set_of(em: Emitter, values: Value = EMPTY, /) -> Value:
    if em.lattice.lists_sets:
        return em.helper(prelude.added_to, listed_set(em, set), values)
    return sets.boxed(em, frozenset_of(em, values))


def frozenset_of(em: Emitter, values: Value = EMPTY, /) -> Value:
    if sets.is_set(values):
        return sets.frozen(em, values)
    if em.lattice.lists_sets and not isinstance(values.type, Const):
        return em.helper(prelude.added_to, listed_set(em, frozenset), values)
    if isinstance(values.type, Const) and not is_long(values.type.value):
        return sets.frozen(em, folded(em, frozenset, values.type.value))
    items = items_of(values)
    if items is None:
        return sets.frozen(em, em.helper(prelude.set_of, values))
    check_hashable(em, values)
    return sets.of_items(em, items)

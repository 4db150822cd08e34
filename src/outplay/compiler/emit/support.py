"""The native meaning of the functions on which the prelude, the rewritings and the kernels rest."""

from collections.abc import Callable
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import (
    arrays,
    comparisons,
    containers,
    filters,
    integers,
    intrinsics,
    iteration,
    lanes,
    lookahead,
    probing,
    sequences,
    sets,
    sifting,
    tables,
    text,
)
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.members import class_of
from outplay.compiler.emit.queries import (
    check_hashable,
    index_of,
    truth,
)
from outplay.compiler.source import emptiness, lowering
from outplay.compiler.types.kinds import (
    NONE,
    AnySequence,
    Bits,
    Const,
    Generator,
    List,
    Never,
    Run,
    Value,
    classes_of,
    const,
    items_of,
    record,
)

_NO_MEMBERS = const(frozenset())


def _is_stored(em: Emitter, values: Value) -> Value:
    kind = values.type
    constant = isinstance(kind, Const) and lookahead.can_index(values)
    return const(isinstance(kind, Run) or (constant and not iteration.unrolled_items(em, values)))


def _can_change(em: Emitter, values: Value) -> Value:
    kind = values.type.inner if isinstance(values.type, AnySequence) else values.type
    return const(isinstance(kind, List))


def _each(em: Emitter, function: Value, values: Value) -> Value:
    results = []
    for n, item in enumerate(items_of(iteration.as_tuple(em, values)) or ()):
        with em.inside(n):
            results.append(em.apply(function, [item]))
    return record(results)


def _first_lazy(em: Emitter, sources: Value) -> Value:
    places = (n for n, one in enumerate(items_of(sources) or ()) if not lookahead.can_index(one))
    return const(next(places, None))


def _member_at(em: Emitter, members: Value, bit: Value) -> Value:
    members = sets.frozen(em, members)
    assert isinstance(members.type, Bits)
    last = sets.number_of(members).high.bit_length() - 1
    return sets.member(em, members.type.element, integers.within(em, index_of(em, bit), 0, last))


def _assume(em: Emitter, test: Value, cause: Any, remedy: Any) -> Value:
    em.guess(truth(em, test), None, (cause.type.value, remedy.type.value))
    return NONE


def _done(action: Callable[..., None]) -> Callable[..., Value]:
    return lambda *arguments: action(*arguments) or NONE  # type: ignore[func-returns-value]


PRIMITIVES: dict[Any, Callable[..., Value]] = {
    lowering.begun: iteration.begin,
    lowering.holding: filters.holding,
    prelude.append_if: filters.append_if,
    prelude.same_item: lambda em, a, b: integers.from_test(em, comparisons.same_item(em, a, b)),
    prelude.private_list: lambda em: sequences.new_list(em, private=True),
    prelude.published: sequences.published,
    prelude.unset: lambda em: Value(Never()),
    prelude.assume: _assume,
    prelude.hashable: _done(check_hashable),
    prelude.is_constant: lambda em, value: const(isinstance(value.type, Const)),
    prelude.is_stored: _is_stored,
    prelude.is_lazy: lambda em, values: const(isinstance(values.type, Generator)),
    prelude.may_be: lambda em, value, cls: const(cls.type.value in classes_of(value.type)),
    prelude.can_index: lambda em, values: const(lookahead.can_index(values)),
    prelude.can_change: _can_change,
    prelude.first_lazy: _first_lazy,
    prelude.listed_ahead: lookahead.listed_ahead,
    prelude.without_effects: lookahead.without_effects,
    prelude.backwards: iteration.backwards,
    prelude.sealed: lambda em, items, cls: sequences.finished(em, items, cls.type.value),
    prelude.truncate: _done(lambda em, items, n: sequences.truncate(em, items, index_of(em, n))),
    prelude.view: lambda em, table, cls: record([table], cls.type.value),
    prelude.each: _each,
    prelude.bits_in: lambda em, members: integers.value_of(
        sets.number_of(sets.frozen(em, members))
    ),
    prelude.member_at: _member_at,
    prelude.replace_members: _done(sets.assign),
    emptiness.surely: probing.surely,
    prelude.bit_set: lambda em: sets.boxed(em, _NO_MEMBERS),
    prelude.empty_like: lambda em, members: containers.listed_set(em, class_of(members)),
    lowering.interpolated: text.joined,
    prelude.hash_of: tables.hash_among,
    prelude.heed_the_clock: _done(Emitter.poll),
    prelude.fill_with_zeros: _done(
        lambda em, items, n: sequences.fill_with_zeros(em, items, index_of(em, n))
    ),
    **arrays.PRIMITIVES,
    **intrinsics.HANDLERS,
    **lanes.HANDLERS,
    **sifting.HANDLERS,
}

"""Lists an iterator's items before Python would ask for them, where nothing could tell.

That is how two lazy iterators run side by side, and how one loop serves unlike iterables.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from outplay.compiler import prelude
from outplay.compiler.emit import flow, sequences, variables
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.queries import for_reading, range_parts
from outplay.compiler.errors import Unsupported
from outplay.compiler.types.kinds import Cell, Never, Unreachable, Value, cells_in


def can_index(value: Value) -> bool:
    return sequences.is_sequence(for_reading(value)) or range_parts(value) is not None


def listed_ahead(em: Emitter, value: Value, *beside: Value) -> Value:
    """An iterable as something with an index. What it reads must not change until its loop ends."""
    if can_index(value):
        return value
    names, kinds = variables.seen_through(em, [one.type for one in (value, *beside)])
    cells = [cell for kind in kinds for cell in cells_in(kind)]
    em.promises[-1].append((len(em.writes), {*names, *cells}, em.place()))
    early, em.early = em.early, True
    try:
        return em.helper(prelude.collect, value)
    finally:
        em.early = early


def without_effects(em: Emitter, beside: Value, value: Value) -> Value:
    with loop_of_its_own(em):
        return listed_ahead(em, value, beside)


@contextmanager
def loop_of_its_own(em: Emitter) -> Iterator[None]:
    """Around a loop: see that nothing in it changed what was listed ahead for it."""
    em.promises.append([])
    try:
        yield
    except Unreachable:
        _check(em)
        raise
    else:
        _check(em)
    finally:
        em.promises.pop()


def _check(em: Emitter) -> None:
    for since, watched, place in em.promises[-1]:
        read, written = (
            {one.root if isinstance(one, Cell) else one for one in some}
            for some in (watched, em.writes[since:])
        )
        if read & written:
            raise Unsupported(
                "a change to what this lazy iterator reads, before it has ended,",
                "Make it a list first.",
                place,
            )


def close_for_a_loop(em: Emitter, merge: flow.Merge) -> Value:
    """Close a merge whose value only a loop will see, so that any iterables can meet there."""
    try:
        flow.joined(em, [Never(), *(value.type for _, value in merge.arms)])
    except Unsupported:
        arms, merge = merge.arms, flow.Merge(em)
        for n, (state, value) in enumerate(arms):
            with em.inside((em.frame.node, n)):
                merge.attempt(state, lambda value=value: _as_list(em, value))  # type: ignore[misc]
    return merge.close()


def _as_list(em: Emitter, value: Value) -> Value:
    value = listed_ahead(em, value)
    is_str = sequences.is_sequence(value) and sequences.class_of(value) is str
    return em.helper(list, value) if is_str else value

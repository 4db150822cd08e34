"""The filters of comprehensions, where there is a quicker way than to test and branch."""

from dataclasses import replace
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import sequences, variables
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.queries import truth
from outplay.compiler.source.filters import with_verdicts
from outplay.compiler.source.scopes import free_names
from outplay.compiler.types.kinds import NONE, Closure, Const, Generator, Int, Value, const

_FEWEST_LINES, _MOST_POINTS = 5, 1024


def collected(em: Emitter, values: Value) -> Value:
    """`list(values)`, of something that has no index."""
    kind = values.type
    if isinstance(kind, Generator) and kind.closure.node.name == "<comprehension>":
        node = None if kind.used else with_verdicts(kind.closure.node)
        if node:
            pairs = replace(kind, closure=replace(kind.closure, node=node))
            kind.used = True
            return em.helper(prelude.collect_true, Value(pairs))
    return em.helper(prelude.collect, values)


def append_if(em: Emitter, items: Value, item: Value, test: Value) -> Value:
    if kept := truth(em, test):
        sequences.append(em, items, item, kept)
    return NONE


def _by_point(lines: Any) -> tuple[tuple[Any, ...], ...] | None:
    """For each number from 0, the lines that hold it. None unless they hold only small ints."""
    if not all(type(line) in (tuple, list, set, frozenset) for line in lines):
        return None
    points = [point for line in lines for point in line]
    if not points or not all(type(point) is int and 0 <= point < _MOST_POINTS for point in points):
        return None
    return tuple(tuple(line for line in lines if n in line) for n in range(max(points) + 1))


def holding(em: Emitter, lines: Value, sought: Value) -> Value:
    """Of a constant table of lines, only those through a point."""
    table = lines.type.value if isinstance(lines.type, Const) else ()
    if type(table) not in (list, tuple) or len(table) < _FEWEST_LINES:
        return lines
    assert isinstance(sought.type, Closure)
    (name,) = free_names(sought.type.node)
    scope = variables.owner_of(em, name)
    point = scope and em.variables.get((scope.number, name))
    by_point = em.program.derived(table, _by_point)
    if not (by_point and point and isinstance(point.type, Int)):
        return lines
    return em.helper(prelude.lines_through, const(by_point), sought)

"""A call whose result is only tested, as in `if not self.moves()`, need not finish its list."""

import ast
import builtins
import random
import types
from dataclasses import replace
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import inlining, integers, sequences, variables
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.reflection import is_shuffle
from outplay.compiler.primitives import mark_of
from outplay.compiler.source.classes import is_library
from outplay.compiler.source.definitions import definition_of
from outplay.compiler.source.emptiness import for_its_truth
from outplay.compiler.source.listing import trusted_callees
from outplay.compiler.types.kinds import TRUTH, Cell, Closure, Const, Method, Value, cells_in, const

_HOLDERS, _NO = (types.ModuleType, random.Random), object()


def surely(em: Emitter) -> Value:
    return integers.value_of(integers.Number(em.op("freeze i64 1"), 0, 1), TRUTH)


def unbound(callee: Value, arguments: list[Value]) -> tuple[Closure | None, list[Value]]:
    """The user's function that a call comes to, if it does, and all that it is given."""
    kind = callee.type
    if isinstance(kind, Method) and isinstance(kind.callee, Value):
        return unbound(kind.callee, [kind.receiver, *arguments])
    if isinstance(kind, Closure):
        return None if kind.cached else kind, arguments
    function = kind.value if isinstance(kind, Const) else None
    if type(function) is not types.FunctionType or is_library(function) or prelude.has(function):
        return None, arguments
    own = not mark_of(function) and definition_of(function)
    return inlining.closure_of(function) if own else None, arguments


def _meaning(em: Emitter, closure: Closure, node: ast.expr) -> Any:
    """What a global name stands for in a function, or an attribute of a module by such a name."""
    if isinstance(node, ast.Attribute):
        holder = _meaning(em, closure, node.value)
        return getattr(holder, node.attr, None) if isinstance(holder, _HOLDERS) else None
    if not isinstance(node, ast.Name) or variables.is_own(closure, node.id):
        return None
    return em.program.world.read(closure.function, "name", node.id)


def can_rewrite(em: Emitter, closure: Closure) -> bool:
    """Whether a function's built-ins are Python's own, and no error of its could be caught."""
    for callee in trusted_callees(closure.node):
        meant = _meaning(em, closure, callee)
        if meant is not vars(builtins).get(getattr(callee, "id", ""), _NO) and not is_shuffle(
            meant
        ):
            return False
    return not any(em.catchers())


def apply(
    em: Emitter, node: ast.Call, callee: Value, arguments: list[Value], keywords: Keywords
) -> Value:
    """Something that is empty just when the call's result is."""
    closure, given = unbound(callee, arguments)
    quicker = closure and for_its_truth(closure.node, em.unit.tested[node])
    recurs = closure and any(one.function is closure.function for one in em.chain())
    if (
        not (closure and quicker)
        or recurs
        or em.unit.notes.get(node)
        or not can_rewrite(em, closure)
    ):
        return em.apply(callee, arguments, keywords)
    since = len(em.writes)
    names, kinds = variables.seen_through(
        em, [closure, *(one.type for one in [*given, *keywords.values()])]
    )
    try:
        found = em.apply(Value(replace(closure, node=quicker)), given, keywords)
        if em.unit.tested[node]:
            return sequences.filled(em, const(0), integers.number_of(found))  # type: ignore[arg-type]
        return found
    finally:
        seen = {*names, *(cell.root for kind in kinds for cell in cells_in(kind))}
        if any((one.root if isinstance(one, Cell) else one) in seen for one in em.writes[since:]):
            em.unit.note(node)  # An early return would leave its work half undone.

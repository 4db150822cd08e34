"""Conditions. On each side of a test, a variable has the narrower type that the test proves."""

import ast
import types

from outplay.compiler.emit import flow, integers, variables
from outplay.compiler.emit.emitter import Checkpoint, Emitter
from outplay.compiler.emit.queries import is_plain_int, truth
from outplay.compiler.source.idioms import asked_if_empty
from outplay.compiler.source.signs import COMPARISONS, MIRRORED, PYTHON
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Either,
    Int,
    Maybe,
    Unreachable,
    Value,
    classes_of,
    const,
    options_of,
)

_OPPOSITE = {"==": "!=", "<": ">=", "<=": ">", "is": "is not", "in": "not in"}
_OPPOSITE |= {opposite: op for op, opposite in _OPPOSITE.items()}


def branch(em: Emitter, node: ast.expr) -> tuple[Checkpoint | None, Checkpoint | None]:
    """The states in which a condition is true and false."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return branch(em, node.operand)[::-1]
    if isinstance(node, ast.BoolOp):
        return _short_circuit(em, node)
    try:
        if isinstance(node, ast.Compare):
            op, sides = COMPARISONS[type(node.ops[0])], (node.left, node.comparators[0])
            a, b = sides_of(em, node)
            with em.at(node):
                test = em.compare(op, a, b)
            plain = is_plain_int(a) and is_plain_int(b)
            em.compared_richly = (
                op in PYTHON
                and not plain
                and any(map(_is_rich, classes_of(a.type) | classes_of(b.type)))
            )
        else:
            op, sides = "!=", (node, node)
            em.unit.tested[node] = False
            a, b = em.evaluate(node), const(0)
            with em.at(node):
                test = truth(em, a)
    except Unreachable:
        return None, None
    yes, no = em.fork(test)
    for state, holds in ((yes, op), (no, _OPPOSITE[op])):
        if state and not isinstance(test, bool):
            em.resume(state)
            _narrow(em, sides[0], a, holds, b, sides[0] is node)
            _narrow(em, sides[1], b, MIRRORED.get(holds, holds), a, False)
    return yes, no


def sides_of(em: Emitter, node: ast.Compare) -> tuple[Value, Value]:
    """A comparison's operands. For `len(f()) == 0` or `f() == []`, any that give its answer."""
    if (call := asked_if_empty(node)) and (
        call is node.left or variables.get(em, "len") == const(len)
    ):
        em.unit.tested[call] = True
    return em.evaluate(node.left), em.evaluate(node.comparators[0])


def _is_rich(cls: type) -> bool:
    own = (isinstance(getattr(cls, name), types.FunctionType) for name in ("__eq__", "__lt__"))
    return cls.__module__ == "numpy" or any(own)


def _short_circuit(em: Emitter, node: ast.BoolOp) -> tuple[Checkpoint | None, Checkpoint | None]:
    conjunction, settled = isinstance(node.op, ast.And), flow.Merge(em)
    going: Checkpoint | None = em.state()
    for part in node.values:
        if going:
            em.resume(going)
            yes, no = branch(em, part)
            going = yes if conjunction else no
            settled.add_state(no if conjunction else yes)
    return (going, settled.state()) if conjunction else (settled.state(), going)


def _without(value: Value, text: object) -> Value:
    """A value that is either of two things, once it is known not to be the str that one is."""
    options = options_of(value)
    rest = [one for one in options if getattr(one.type, "values", None) != (text,)]
    return rest[0] if type(text) is str and len(rest) == 1 else value


def _narrow(em: Emitter, node: ast.expr, value: Value, op: str, other: Value, bare: bool) -> None:
    node = node.target if isinstance(node, ast.NamedExpr) else node
    scope = variables.owner_of(em, node.id) if isinstance(node, ast.Name) else None
    if not (scope and isinstance(node, ast.Name)):
        return
    name, kind = (scope.number, node.id), value.type
    if em.variables.get(name) is not value:
        return
    if isinstance(kind, Maybe) and op in ("!=", "is not") and (bare or other == NONE):
        em.variables[name] = Value(kind.inner, value.regs[1:])
    if isinstance(kind, Either) and op == "!=" and isinstance(other.type, Const):
        em.variables[name] = _without(value, other.type.value)
    number, bound = integers.number_of(value), integers.number_of(other)
    if not (isinstance(kind, Int) and number and bound) or em.trusted:
        return
    low, high = kind.low, kind.high
    if op in ("<", "<=", "=="):
        high = min(high, bound.high - (op == "<"))
    if op in (">", ">=", "=="):
        low = max(low, bound.low + (op == ">"))
    if op == "!=" and bound.fixed:
        low, high = low + (low == bound.low), high - (high == bound.low)
    if low <= high and integers.Number("", low, high).width == number.width:
        em.variables[name] = Value(Int(low, high, kind.classes), value.regs)

"""Expressions."""

from __future__ import annotations

import ast

from outplay.compiler import (
    calls,
    conditions,
    flow,
    integers,
    iteration,
    methods,
    operators,
    sequences,
    sets,
    statements,
    subscripts,
)
from outplay.compiler.emitter import Emitter
from outplay.compiler.lowering import InPlace, Local
from outplay.compiler.signs import COMPARISONS, OPERATORS
from outplay.compiler.types import NONE, Closure, Const, Maybe, Unsupported, Value, const, record


def evaluate(em: Emitter, node: ast.expr) -> Value:
    frame, outer = em.frame, em.frame.node
    frame.node = node
    try:
        return _evaluate(em, node)
    except Unsupported as error:
        error.place = error.place or "{}:{}".format(*em.place())
        raise
    finally:
        frame.node = outer


def _evaluate(em: Emitter, node: ast.expr) -> Value:
    match node:
        case ast.Name():
            return statements.get_variable(em, node.id)
        case ast.Constant():
            return const(node.value)
        case ast.BinOp():
            a, b = evaluate(em, node.left), evaluate(em, node.right)
            return operators.binary(em, OPERATORS[type(node.op)], a, b, isinstance(node, InPlace))
        case ast.Attribute():
            return methods.attribute(em, evaluate(em, node.value), node.attr)
        case ast.Call():
            return _call(em, node)
        case ast.Subscript(slice=ast.Slice() as ends):
            return subscripts.cut(em, evaluate(em, node.value), *slice_ends(em, ends))
        case ast.Subscript():
            return subscripts.get(em, evaluate(em, node.value), evaluate(em, node.slice))
        case ast.Compare():
            a, b = evaluate(em, node.left), evaluate(em, node.comparators[0])
            op = COMPARISONS[type(node.ops[0])]
            return integers.from_test(em, operators.compare(em, op, a, b))
        case ast.UnaryOp(op=ast.Not()):
            return integers.from_test(
                em, em.negate(operators.truth(em, evaluate(em, node.operand)))
            )
        case ast.UnaryOp():
            return operators.unary(em, OPERATORS[type(node.op)], evaluate(em, node.operand))
        case ast.BoolOp():
            return _first_deciding(em, node.values, isinstance(node.op, ast.And))
        case ast.IfExp():
            merge = flow.Merge(em)
            yes, no = conditions.branch(em, node.test)
            merge.attempt(yes, lambda: evaluate(em, node.body))
            merge.attempt(no, lambda: evaluate(em, node.orelse))
            return merge.close()
        case ast.NamedExpr():
            value = evaluate(em, node.value)
            statements.assign(em, node.target, value)
            return value
        case Local():
            return closure(em, node.definition)
        case ast.Tuple():
            return _tuple(em, node.elts)
        case ast.List() | ast.Set() | ast.Dict():
            return _display(em, node)
        case ast.JoinedStr():
            raise Unsupported(
                "an f-string with a format", "Keep text for the notation and view hooks."
            )
    raise Unsupported(f"this use of {type(node).__name__.lower()}")


def slice_ends(em: Emitter, node: ast.Slice) -> list[Value]:
    return [evaluate(em, end) if end else NONE for end in (node.lower, node.upper, node.step)]


def _first_deciding(em: Emitter, parts: list[ast.expr], conjunction: bool) -> Value:
    """`and` or `or`, where the value matters and not only its truth."""
    if len(parts) == 1:
        return evaluate(em, parts[0])
    merge = flow.Merge(em)
    if isinstance(parts[0], ast.Compare) and not isinstance(parts[0].ops[0], ast.In):
        yes, no = conditions.branch(em, parts[0])
        value = const(not conjunction)
    else:
        value = evaluate(em, parts[0])
        yes, no = em.fork(operators.truth(em, value))
        if isinstance(value.type, Maybe) and not conjunction:
            value = Value(value.type.inner, value.regs[1:])
    merge.attempt(no if conjunction else yes, lambda: value)
    merge.attempt(yes if conjunction else no, lambda: _first_deciding(em, parts[1:], conjunction))
    return merge.close()


def closure(em: Emitter, node: ast.FunctionDef) -> Value:
    spec = node.args
    given = calls.with_defaults(node, spec.defaults)
    given |= {
        one.arg: value
        for one, value in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
        if value
    }
    defaults = []
    for name, default in given.items():
        kind = evaluate(em, default).type
        if not isinstance(kind, Const):
            raise Unsupported(f"the default for {name}", "Pass it as an argument.")
        defaults.append((name, kind))
    return Value(Closure(node, em.frame.scope, em.frame.scope.function, tuple(defaults)))


def _call(em: Emitter, node: ast.Call) -> Value:
    callee, arguments = evaluate(em, node.func), []
    for argument in node.args:
        if isinstance(argument, ast.Starred):
            # Where the length is not known, a NamedTuple's fields say what it will be.
            fields = getattr(getattr(callee.type, "value", None), "_fields", ())
            likely = len(fields) - len(node.args) - len(node.keywords) + 1 if fields else None
            arguments += iteration.unpack(em, evaluate(em, argument.value), None, likely)
        else:
            arguments.append(evaluate(em, argument))
    keywords = {}
    for keyword in node.keywords:
        if keyword.arg is None:
            raise Unsupported("** in a call", "Name the arguments.")
        keywords[keyword.arg] = evaluate(em, keyword.value)
    return calls.call(em, callee, arguments, keywords)


def _tuple(em: Emitter, nodes: list[ast.expr]) -> Value:
    whole: Value | None = None
    items: list[Value] = []
    for n, node in enumerate(nodes):
        if isinstance(node, ast.Starred):
            with em.inside((node, n)):
                part = iteration.as_tuple(em, evaluate(em, node.value))
            part = operators.concatenate(em, record(items), part)
            whole, items = operators.concatenate(em, whole, part) if whole else part, []
        else:
            items.append(evaluate(em, node))
    if whole is None:
        return record(items)
    return operators.concatenate(em, whole, record(items)) if items else whole


def _display(em: Emitter, node: ast.List | ast.Set | ast.Dict) -> Value:
    if isinstance(node, ast.Dict):
        keys = [key for key in node.keys if key]
        if len(keys) < len(node.keys):
            raise Unsupported("** in a dict")
        pairs = [
            record([evaluate(em, k), evaluate(em, v)])
            for k, v in zip(keys, node.values, strict=True)
        ]
        return calls.call(em, const(dict), [record(pairs)])
    items = _tuple(em, node.elts)
    if isinstance(node, ast.Set):
        return sets.boxed(em, sets.frozen(em, calls.call(em, const(frozenset), [items])))
    return sequences.list_from(em, items) if node.elts else sequences.new_list(em)

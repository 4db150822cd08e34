"""Statements and variables."""

from __future__ import annotations

import ast

from outplay.compiler import (
    conditions,
    context,
    expressions,
    flow,
    functions,
    iteration,
    operators,
    sequences,
    subscripts,
)
from outplay.compiler.emitter import Emitter
from outplay.compiler.types import (
    NONE,
    Clash,
    Const,
    Never,
    Scope,
    Unreachable,
    Unsupported,
    Value,
    const,
)
from outplay.search.primitives import Halt, Overtaken, TooLong

_SIGNALS = {Halt: context.HALT, TooLong: context.TOO_LONG, Overtaken: context.OVERTAKEN}
_REMEDIES: dict[type, tuple[str, str]] = {
    ast.Try: ("try", "Test for the case with if."),
    ast.With: ("with", ""),
    ast.Global: ("changing a global", "Keep what changes in the position's fields."),
    ast.Import: ("an import inside a function", "Move it to the top of the file."),
    ast.ImportFrom: ("an import inside a function", "Move it to the top of the file."),
    ast.ClassDef: ("a class inside a method", "Move it to the top of the file."),
    ast.Match: ("this pattern", "Use if and elif."),
}


def owner_of(em: Emitter, name: str) -> Scope | None:
    """The scope that a name belongs to; None if Python holds it."""
    scope: Scope | None = em.frame.scope
    while scope and name not in scope.names:
        scope = scope.parent
    return scope


def get_variable(em: Emitter, name: str) -> Value:
    scope = owner_of(em, name)
    if scope is None:
        return em.program.outer_name(em.frame.scope.function, name) or em.fail()
    value = em.variables.get((scope.number, name))
    if value is None:
        # Some path here has not set it. From the next pass on, it carries a flag that says so.
        if (scope.node, name) in em.unit.doubtful or scope.number in em.sealed:
            raise Unsupported(f"{name}, which may be unset here,", "Give it a value beforehand.")
        em.unit.doubtful.add((scope.node, name))
        raise functions.Again
    if isinstance(value.type, Clash):
        raise Unsupported(
            f"{name}, {value.type.cause},", "Keep it to one type, or one type and None."
        )
    if flag := em.variables.get((scope.number, name + "?")):
        em.require(operators.truth(em, flag))
    return em.fail() if isinstance(value.type, Never) else value


def set_variable(em: Emitter, name: str, value: Value) -> None:
    scope = owner_of(em, name)
    if scope is None or scope.number in em.sealed:
        raise Unsupported(
            f"changing {name} from here", "Return the new value, or keep it in a list."
        )
    em.variables[scope.number, name] = value
    if (scope.number, name + "?") in em.variables:
        em.variables[scope.number, name + "?"] = const(True)


def block(em: Emitter, body: list[ast.stmt]) -> None:
    frame, outer = em.frame, em.frame.node
    for node in body:
        frame.node = node
        try:
            _statement(em, node)
        except Unsupported as error:
            error.place = error.place or "{}:{}".format(*em.place())
            raise
        finally:
            frame.node = outer


def _statement(em: Emitter, node: ast.stmt) -> None:
    match node:
        case ast.Expr(value=ast.Yield() as yielded):
            _yield(em, expressions.evaluate(em, yielded.value) if yielded.value else NONE)
        case ast.Expr():
            expressions.evaluate(em, node.value)
        case ast.Assign():
            value = expressions.evaluate(em, node.value)
            for target in node.targets:
                assign(em, target, value)
        case ast.If():
            merge = flow.Merge(em)
            yes, no = conditions.branch(em, node.test)
            merge.attempt(yes, lambda: block(em, node.body))
            merge.attempt(no, lambda: block(em, node.orelse))
            merge.close()
        case ast.For() | ast.While():
            _loop(em, node)
        case ast.Return():
            value = expressions.evaluate(em, node.value) if node.value else NONE
            em.frame.returns.add(NONE if em.frame.consume else value)
            raise Unreachable
        case ast.Break() | ast.Continue():
            em.frame.loops[-1][isinstance(node, ast.Continue)].add()
            raise Unreachable
        case ast.Raise():
            raised = (
                expressions.evaluate(em, node.exc).type if isinstance(node.exc, ast.Name) else None
            )
            signal = _SIGNALS.get(raised.value) if isinstance(raised, Const) else None
            em.fail(signal or context.ERROR)
        case ast.FunctionDef() if not node.decorator_list:
            set_variable(em, node.name, expressions.closure(em, node))
        case ast.Delete(targets=[ast.Subscript() as item]) if not isinstance(item.slice, ast.Slice):
            subscripts.delete(
                em, *(expressions.evaluate(em, part) for part in (item.value, item.slice))
            )
        case ast.Pass() | ast.Nonlocal():
            pass
        case _:
            raise Unsupported(*_REMEDIES.get(type(node), ("this statement", "")))


def assign(em: Emitter, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            set_variable(em, target.id, value)
        case ast.Tuple() | ast.List():
            _unpack(em, target.elts, value)
        case ast.Subscript(slice=ast.Slice() as ends):
            holder = expressions.evaluate(em, target.value)
            subscripts.put_slice(em, holder, expressions.slice_ends(em, ends), value)
        case ast.Subscript():
            holder = expressions.evaluate(em, target.value)
            subscripts.put(em, holder, expressions.evaluate(em, target.slice), value)
        case _:
            raise Unsupported("setting an attribute", "Keep what changes in the position's fields.")


def _unpack(em: Emitter, targets: list[ast.expr], value: Value) -> None:
    star = next((n for n, one in enumerate(targets) if isinstance(one, ast.Starred)), None)
    if star is None:
        items = iteration.unpack(em, value, len(targets))
    else:
        whole, after = iteration.as_tuple(em, value), len(targets) - star - 1
        em.require(operators.compare(em, ">=", subscripts.size(em, whole), const(len(targets) - 1)))
        items = [subscripts.get(em, whole, const(n)) for n in [*range(star), *range(-after, 0)]]
        rest = subscripts.cut(em, whole, const(star), const(-after or None), NONE)
        items.insert(star, sequences.list_from(em, rest))
    for target, item in zip(targets, items, strict=True):
        assign(em, target.value if isinstance(target, ast.Starred) else target, item)


def _yield(em: Emitter, value: Value) -> None:
    frame = em.frame
    assert frame.consume and frame.caller
    with em.inside(frame.node):
        em.frame = frame.caller
        try:
            frame.consume(value)
        finally:
            em.frame = frame


def _loop(em: Emitter, node: ast.For | ast.While) -> None:
    frame, after = em.frame, flow.Merge(em)

    def body() -> None:
        again = flow.Merge(em)
        frame.loops.append((after, again))
        try:
            again.attempt(em.state(), lambda: block(em, node.body))
        finally:
            frame.loops.pop()
        again.close()

    def each(item: Value) -> None:
        assert isinstance(node, ast.For)
        assign(em, node.target, item)
        body()

    def whole() -> None:
        if isinstance(node, ast.For):
            em.unit.iterated.add(node.iter)
            iteration.iterate(em, expressions.evaluate(em, node.iter), each)
        else:
            ended = flow.Merge(em)

            def one_round(_: str) -> None:
                yes, no = conditions.branch(em, node.test)
                ended.add_state(no)
                em.resume(yes)
                body()

            flow.loop(em, one_round)
            ended.close()
        block(em, node.orelse)

    after.attempt(em.state(), whole)
    after.close()

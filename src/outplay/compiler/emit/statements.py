"""Statements."""

import ast

from outplay.compiler import subset
from outplay.compiler.emit import (
    conditions,
    expressions,
    flow,
    iteration,
    lookahead,
    sequences,
    subscripts,
    variables,
)
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.queries import size
from outplay.compiler.errors import Place, Unsupported
from outplay.compiler.runtime.build import Fault
from outplay.compiler.types.kinds import NONE, Const, Unreachable, Value, const

_WHY: dict[type, tuple[str, str]] = {
    ast.Try: ("try", "Test for the case with if."),
    ast.With: ("with", "Do without it."),
    ast.Import: ("an import inside a function", "Move it to the top of the file."),
    ast.ImportFrom: ("an import inside a function", "Move it to the top of the file."),
    ast.ClassDef: ("a class inside a function", "Move it to the top of the file."),
    ast.FunctionDef: ("a decorator inside a function", "Move the function to the top of the file."),
    ast.Match: ("this pattern", "Use if and elif."),
    ast.Delete: ("this del", "Delete one item of a list or a dict at a time."),
    ast.Global: ("a global with the name of an outer variable", "Rename one of them."),
}


def block(em: Emitter, body: list[ast.stmt]) -> None:
    for node in body:
        with em.at(node):
            if type(node) not in subset.STATEMENTS:
                raise _refusal(node)
            _statement(em, node)


def _refusal(node: ast.stmt) -> Unsupported:
    return Unsupported(*_WHY.get(type(node), ("this statement", "Write it more plainly.")))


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
            _hand_over(em)
            em.frame.returns.append((em.state(), NONE if em.frame.consume else value))
            raise Unreachable
        case ast.Break() | ast.Continue():
            em.frame.loops[-1][isinstance(node, ast.Continue)]()
            raise Unreachable
        case ast.Raise():
            raised = expressions.evaluate(em, node.exc).type if em.trusted and node.exc else None
            if isinstance(raised, Const) and not em.frame.in_prelude:
                em.check(False, Fault("signal", Place("", 0), raised.value))
            em.fail()
        case ast.FunctionDef() if not node.decorator_list:
            variables.assign(em, node.name, expressions.closure(em, node))
        case ast.Delete(targets=[ast.Subscript() as item]) if not isinstance(item.slice, ast.Slice):
            subscripts.delete(
                em, *(expressions.evaluate(em, part) for part in (item.value, item.slice))
            )
        case ast.Pass() | ast.Nonlocal():
            pass
        case ast.Global() if not any(_is_enclosed(em, name) for name in node.names):
            pass
        case _:
            raise _refusal(node)


def assign(em: Emitter, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            variables.assign(em, target.id, value)
        case ast.Tuple() | ast.List():
            with em.inside(target):
                _unpack(em, target.elts, value)
        case ast.Subscript(slice=ast.Slice() as ends):
            holder = expressions.evaluate(em, target.value)
            subscripts.put_slice(em, holder, expressions.slice_ends(em, ends), value)
        case ast.Subscript():
            holder = expressions.evaluate(em, target.value)
            subscripts.put(em, holder, expressions.evaluate(em, target.slice), value)
        case _:
            raise Unsupported("setting an attribute", "Keep it in a variable, or use _replace.")


def _unpack(em: Emitter, targets: list[ast.expr], value: Value) -> None:
    star = next((n for n, one in enumerate(targets) if isinstance(one, ast.Starred)), None)
    if star is None:
        items = iteration.unpack(em, value, len(targets))
    else:
        whole, after = iteration.as_tuple(em, value), len(targets) - star - 1
        em.require(em.compare(">=", size(em, whole), const(len(targets) - 1)))
        items = [subscripts.get(em, whole, const(n)) for n in [*range(star), *range(-after, 0)]]
        rest = subscripts.cut(em, whole, const(star), const(-after or None), NONE)
        items.insert(star, sequences.list_from(em, rest))
    for target, item in zip(targets, items, strict=True):
        assign(em, target.value if isinstance(target, ast.Starred) else target, item)


def _is_enclosed(em: Emitter, name: str) -> bool:
    free = em.frame.scope.function.__code__.co_freevars
    return variables.owner_of(em, name) is not None or name in free


def _hand_over(em: Emitter) -> None:
    """What the root then makes of a value is this line's doing."""
    if not em.frame.in_prelude and not em.is_root_code(em.frame):
        em.handed_over = em.place()


def _yield(em: Emitter, value: Value) -> None:
    assert em.frame.consume
    _hand_over(em)
    em.frame.consume(value)


def _loop(em: Emitter, node: ast.For | ast.While) -> None:
    frame, after = em.frame, flow.Merge(em)

    def body() -> None:
        again = flow.Merge(em)
        frame.loops.append((after.add, again.add))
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
            with lookahead.loop_of_its_own(em):
                iteration.iterate(em, expressions.evaluate(em, node.iter), each)
        else:
            ended = flow.Merge(em)

            def one_round(_: str) -> None:
                yes, no = conditions.branch(em, node.test)
                ended.add_state(no)
                em.resume(yes)
                body()

            flow.loop(em, one_round, short=frame.in_prelude)
            ended.close()
        block(em, node.orelse)

    after.attempt(em.state(), whole)
    after.close()

"""Statements."""

import ast
from functools import partial
from typing import Any

from outplay.compiler import subset
from outplay.compiler.emit import (
    conditions,
    expressions,
    flow,
    instances,
    iteration,
    lookahead,
    sequences,
    subscripts,
    variables,
)
from outplay.compiler.emit.emitter import Catcher, Emitter
from outplay.compiler.emit.queries import size
from outplay.compiler.errors import Place, Unsupported
from outplay.compiler.runtime.build import Fault
from outplay.compiler.source.idioms import added_to_a_copy, shown_in
from outplay.compiler.types.kinds import NONE, Clash, Const, Unreachable, Value, classes_of, const

_WHY: dict[type, tuple[str, str]] = {
    ast.Try: ("finally", "Do its work on each path."),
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
            if em.program.put_off and (error := _put_off(em, node)):
                em.guess(False, None, (error.cause, error.remedy))
            if type(node) not in subset.STATEMENTS:
                raise _refusal(node)
            _statement(em, node)


def _put_off(em: Emitter, node: ast.stmt) -> Unsupported | None:
    """What is wrong with one of a statement's own lines, if that has been left until it runs."""
    inner = getattr(node, "body", None)
    lines = range(
        node.lineno, max(node.lineno, inner[0].lineno - 1 if inner else node.end_lineno or 0) + 1
    )
    file = em.frame.closure.function.__code__.co_filename
    return next(filter(None, (em.program.put_off.get((file, line)) for line in lines)), None)


def _refusal(node: ast.stmt) -> Unsupported:
    return Unsupported(*_WHY.get(type(node), ("this statement", "Write it more plainly.")))


def _statement(em: Emitter, node: ast.stmt) -> None:
    match node:
        case ast.Expr(value=ast.Yield() as yielded):
            _yield(em, expressions.evaluate(em, yielded.value) if yielded.value else NONE)
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="append") as method, args=[item])) if (
            _is_unread_list(em, method.value)
        ):
            expressions.evaluate(em, item)
        case ast.Assign(targets=[ast.Attribute() as log]) if (
            added := added_to_a_copy(node.value, log.attr)
        ) is not None and _is_unread_list(em, log):
            for item in added:
                expressions.evaluate(em, item)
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
            _raise(em, node.exc)
        case ast.Try(finalbody=[]):
            _try(em, node)
        case ast.FunctionDef() if not node.decorator_list:
            variables.assign(em, node.name, expressions.closure(em, node))
        case ast.Delete(targets=[ast.Subscript(slice=ast.Slice(step=None)) as item]):
            assign(em, item, const(()))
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
        case ast.Attribute():
            instances.set_attribute(em, expressions.evaluate(em, target.value), target.attr, value)


def _is_unread_list(em: Emitter, node: ast.expr) -> bool:
    """Whether an expression names a list that no native position holds, and does nothing else."""
    lists = {key for key, is_list in em.program.unread.items() if is_list}
    if not (isinstance(node, ast.Attribute) and any(name == node.attr for _, name in lists)):
        return False
    if not all(
        isinstance(part, ast.Name | ast.Attribute | ast.expr_context) for part in ast.walk(node)
    ):
        return False
    holder = expressions.evaluate(em, node.value)
    return all((cls, node.attr) in lists for cls in classes_of(holder.type))


def _raise(em: Emitter, node: ast.expr | None) -> None:
    """The exception itself is never made. Python makes it, if it comes out."""
    is_tried = any(em.catchers())
    named = node.func if isinstance(node, ast.Call) else node
    raised = expressions.evaluate(em, named).type if named and (em.trusted or is_tried) else None
    for argument in shown_in(node) if is_tried and isinstance(node, ast.Call) else ():
        expressions.evaluate(em, argument)
    cls = raised.value if isinstance(raised, Const) and isinstance(raised.value, type) else None
    if cls and em.trusted and not em.frame.in_prelude:
        em.check(False, Fault("signal", Place("", 0), cls))
    em.fail(cls)


def _try(em: Emitter, node: ast.Try) -> None:
    catchers = [Catcher(_caught_by(em, handler)) for handler in node.handlers]
    frame, after = em.frame, flow.Merge(em)

    def body() -> None:
        frame.catchers += catchers[::-1]
        try:
            block(em, node.body)
        finally:
            del frame.catchers[-len(catchers) :]
        block(em, node.orelse)

    def handle(handler: ast.ExceptHandler) -> None:
        if handler.name:
            variables.assign(
                em, handler.name, Value(Clash("which is an exception", "Leave it unread."))
            )
        block(em, handler.body)

    after.attempt(em.state(), body)
    for catcher, handler in zip(catchers, node.handlers, strict=True):
        caught = flow.Merge(em, [(state, NONE) for state in catcher.arrivals])
        after.attempt(caught.state(), partial(handle, handler))
    after.close()


def _caught_by(em: Emitter, handler: ast.ExceptHandler) -> tuple[type, ...]:
    given = expressions.evaluate(em, handler.type).type if handler.type else Const(BaseException)
    named: Any = given.value if isinstance(given, Const) else None
    classes = named if isinstance(named, tuple) else (named,)
    if not all(type(cls) is type for cls in classes):
        raise Unsupported("this except clause", "Name the classes of exception.")
    return classes


def _unpack(em: Emitter, targets: list[ast.expr], value: Value) -> None:
    star = next((n for n, one in enumerate(targets) if isinstance(one, ast.Starred)), None)
    if star is None:
        items = iteration.unpack(em, value, len(targets))
    else:
        whole, after = iteration.as_tuple(em, value), len(targets) - star - 1
        em.require(em.compare(">=", size(em, whole), const(len(targets) - 1)), ValueError)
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

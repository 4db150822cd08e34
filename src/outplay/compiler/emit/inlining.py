"""Finds a function's definition, binds its arguments, and compiles its body in line."""

import ast
import inspect
import types
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import caching, flow, lookahead, marks, variables
from outplay.compiler.emit.emitter import Consumer, Emitter, Frame, Keywords
from outplay.compiler.errors import SourceLost, Unsupported
from outplay.compiler.primitives import mark_of
from outplay.compiler.source.definitions import definition_of
from outplay.compiler.source.lowering import lowered
from outplay.compiler.source.scopes import local_names
from outplay.compiler.types.kinds import (
    Cell,
    Closure,
    Const,
    Never,
    Scope,
    Value,
    cells_in,
    const,
    holds_scope,
    record,
)


def closure_of(function: types.FunctionType, cached: bool = False) -> Closure:
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise Unsupported(f"the async function {function.__name__}", "Make it a plain one.")
    definition = definition_of(function)
    if definition is None:
        raise SourceLost(
            f"{function.__name__}, whose source is lost or has changed since it was run,",
            "Define it in a file or a notebook cell, and load it again after an edit.",
        )
    node = lowered(definition)
    defaults = with_defaults(node, function.__defaults__ or ()) | (function.__kwdefaults__ or {})
    named = tuple((name, Const(value)) for name, value in defaults.items())
    return Closure(node, None, function, named, cached)


def with_defaults(node: ast.FunctionDef, defaults: Sequence[Any]) -> dict[str, Any]:
    """Positional defaults by their parameters' names."""
    names = [argument.arg for argument in node.args.posonlyargs + node.args.args]
    return dict(zip(names[::-1], defaults[::-1], strict=False))


def bind(em: Emitter, closure: Closure, arguments: list[Value], keywords: Keywords) -> Keywords:
    """Arguments by their parameters' names. A call that does not fit is Python's TypeError."""
    spec = closure.node.args
    positional = [argument.arg for argument in spec.posonlyargs + spec.args]
    names = positional + [argument.arg for argument in spec.kwonlyargs]
    given = dict(zip(positional, arguments, strict=False))
    by_name = names[len(spec.posonlyargs) :]
    others = {name: keywords[name] for name in keywords if spec.kwarg and name not in by_name}
    keywords = {name: value for name, value in keywords.items() if name not in others}
    fits = bool(spec.vararg) or len(arguments) <= len(positional)
    fits = fits and all(name in by_name and name not in given for name in keywords)
    given = {name: Value(default) for name, default in closure.defaults} | given | keywords
    if not (fits and all(name in given for name in names)):
        if prelude.has(closure.function):
            cause = f"{closure.node.name.rstrip('_')} with these arguments"
            raise Unsupported(cause, "Give it only the usual ones, or write it out as a loop.")
        em.fail(TypeError)
    bound = {name: given[name] for name in names}
    if spec.vararg:
        bound[spec.vararg.arg] = record(arguments[len(positional) :])
    if spec.kwarg:
        pairs = [record([const(name), value]) for name, value in others.items()]
        table = bound[spec.kwarg.arg] = em.helper(dict, record(pairs))
        em.keywords[table] = others, len(em.writes), em.loops
    return bound


def keywords_in(em: Emitter, table: Value) -> Keywords:
    """What `**table` passes: a constant's items, or the keywords that a call was given."""
    held = table.type.value if isinstance(table.type, Const) else None
    if type(held) is dict and all(type(name) is str for name in held):
        return {name: const(value) for name, value in held.items()}
    keywords, since, loops = em.keywords.get(table, (None, 0, 0))
    written = {one.root for one in em.writes[since:] if isinstance(one, Cell)}
    if (
        keywords is None
        or em.loops > loops
        or written & {cell.root for cell in cells_in(table.type)}
    ):
        raise Unsupported("this ** in a call", "Name the arguments.")
    return keywords


def inline(
    em: Emitter, closure: Closure, bound: Keywords, consume: Consumer | None = None
) -> Value:
    """Compile a call here. A generator is given what to do at each `yield`."""
    caller: Frame | None = getattr(em, "frame", None)
    node, function = closure.node, closure.function
    in_prelude = prelude.has(function)
    trusted = caller.trusted if caller and in_prelude else mark_of(function) == "kernel"
    with em.inside((caller and caller.node, node)) as number:
        scope = Scope(number, node, local_names(node), closure.parent, function)
        frame = em.frame = Frame(closure, scope, caller, node, in_prelude, trusted, consume)
        em.scopes.add(number)
        for name in scope.names:
            em.variables.pop((number, name), None)
            if (node, name) in em.unit.doubtful:
                em.variables[number, name] = Value(Never())
                em.variables[number, name + "?"] = const(False)
        try:
            with em.at(node), marks.call(em):
                for name, value in bound.items():
                    variables.assign(em, name, value)

                def body() -> Value:
                    ends = flow.Merge(em)
                    ends.attempt(em.state(), lambda: em.execute(node.body))
                    return _returned(em, flow.Merge(em, frame.returns + ends.arms))

                return caching.call(em, bound, body) if closure.cached else body()
        finally:
            if caller:
                em.frame = caller


def _returned(em: Emitter, returns: flow.Merge) -> Value:
    frame = em.frame
    if not any(holds_scope(value.type) for _, value in returns.arms):
        for state, _ in returns.arms:
            for name in frame.scope.names:
                state.variables.pop((frame.scope.number, name), None)
                state.variables.pop((frame.scope.number, name + "?"), None)
    if frame.caller and frame.caller.node in em.unit.iterated and not frame.consume:
        return lookahead.close_for_a_loop(em, returns)
    return returns.close()


@cache
def takes(handler: Callable[..., Value], count: int, *keywords: str) -> bool:
    """Whether the compiler's own handler of a built-in takes such arguments."""
    try:
        inspect.signature(handler).bind(*range(count + 1), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True

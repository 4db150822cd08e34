"""Calls. A function that does not recurse is compiled in line, knowing its arguments."""

from __future__ import annotations

import ast
import functools
import operator
import sysconfig
import types
from collections.abc import Callable, Sequence
from typing import Any

from outplay.compiler import builtins, flow, functions, intrinsics, methods, prelude, statements
from outplay.compiler.emitter import Emitter, Frame
from outplay.compiler.lowering import is_generator, local_names, lowered
from outplay.compiler.types import (
    Closure,
    Const,
    Generator,
    Method,
    Never,
    Packed,
    Scope,
    Symbol,
    Unsupported,
    Value,
    const,
    holds_scope,
    name_of,
    record,
)
from outplay.source import definition_of

Keywords = dict[str, Value]

_DEEPEST = 80
_LIBRARY = sysconfig.get_path("stdlib")


def helper(em: Emitter, function: Callable[..., Any], *arguments: Value) -> Value:
    """Call one of the prelude's functions."""
    return call(em, const(function), list(arguments))


def call(
    em: Emitter, callee: Value, arguments: list[Value], keywords: Keywords | None = None
) -> Value:
    kind, keywords = callee.type, keywords or {}
    if isinstance(kind, Method):
        if isinstance(kind.callee, str):
            return methods.call(em, kind.receiver, kind.callee, arguments, keywords)
        return call(em, kind.callee, [kind.receiver, *arguments], keywords)
    if isinstance(kind, Closure):
        return _enter(em, kind, arguments, keywords)
    if isinstance(kind, Symbol):
        return flow.split(em, callee, lambda known: call(em, known, arguments, keywords))
    if not isinstance(kind, Const):
        raise Unsupported(f"calling a {name_of(kind)}")

    target = kind.value
    if (found := builtins.call(em, target, arguments, keywords)) is not None:
        return found
    if isinstance(target, types.MethodType):
        return call(em, const(target.__func__), [const(target.__self__), *arguments], keywords)
    if isinstance(target, functools.partial):
        em.program.watch(lambda: (target.args, target.keywords), id(target))
        fixed = {name: const(value) for name, value in target.keywords.items()}
        return call(
            em, const(target.func), [*map(const, target.args), *arguments], fixed | keywords
        )
    if isinstance(target, operator.itemgetter):
        return helper(em, prelude.picked, *arguments, const(target.__reduce__()[1]))
    if isinstance(target, functools._lru_cache_wrapper):
        return call(em, const(target.__wrapped__), arguments, keywords)
    if isinstance(target, types.FunctionType):
        if getattr(target, "__outplay_boundary__", False):
            return functions.call_boundary(em, target, arguments)
        return _enter(em, closure_of(em, target), arguments, keywords)
    special = None if isinstance(target, type) else getattr(type(target), "__call__", None)  # noqa: B004
    if isinstance(special, types.FunctionType):
        return call(em, const(special), [callee, *arguments], keywords)
    raise Unsupported(_name(target), builtins.remedy(target))


def _name(target: Any) -> str:
    module, name = getattr(target, "__module__", None), getattr(target, "__name__", repr(target))
    hidden = module in (None, "builtins", "__main__") or str(module).startswith("_outplay")
    return str(name) if hidden else f"{module}.{name}"


def closure_of(em: Emitter, function: types.FunctionType) -> Closure:
    filename = function.__code__.co_filename
    if filename.startswith((_LIBRARY, "<frozen")) and "-packages" not in filename:
        raise Unsupported(_name(function), builtins.remedy(function))
    definition = definition_of(function)
    if definition is None:
        raise Unsupported(
            f"{function.__name__}, whose source is lost or has changed since it was run,",
            "Define it in a file or a notebook cell, and load it again after an edit.",
        )
    node = lowered(definition)
    if not function.__module__.startswith("outplay."):
        em.program.watch(
            lambda: (function.__code__, function.__defaults__, function.__kwdefaults__),
            id(function),
        )
    defaults = with_defaults(node, function.__defaults__ or ()) | (function.__kwdefaults__ or {})
    return Closure(node, None, function, tuple((n, Const(value)) for n, value in defaults.items()))


def with_defaults(node: ast.FunctionDef, defaults: Sequence[Any]) -> dict[str, Any]:
    """Positional defaults by their parameters' names."""
    names = [argument.arg for argument in node.args.posonlyargs + node.args.args]
    return dict(zip(names[::-1], defaults[::-1], strict=False))


def bind(em: Emitter, closure: Closure, arguments: list[Value], keywords: Keywords) -> Keywords:
    """Arguments by their parameters' names. A call that does not fit is Python's TypeError."""
    spec = closure.node.args
    if spec.kwarg:
        raise Unsupported(f"**{spec.kwarg.arg}", "Name the parameters.")
    positional = [argument.arg for argument in spec.posonlyargs + spec.args]
    names = positional + [argument.arg for argument in spec.kwonlyargs]
    given = dict(zip(positional, arguments, strict=False))
    fits = bool(spec.vararg) or len(arguments) <= len(positional)
    fits = fits and all(name in names and name not in given for name in keywords)
    given = {name: Value(default) for name, default in closure.defaults} | given | keywords
    if not (fits and all(name in given for name in names)):
        if _is_ours(closure, "outplay.compiler."):
            raise Unsupported(f"{closure.node.name.rstrip('_')} with these arguments")
        em.fail()
    bound = {name: given[name] for name in names}
    if spec.vararg:
        bound[spec.vararg.arg] = record(arguments[len(positional) :])
    return bound


def _is_ours(closure: Closure, *packages: str) -> bool:
    return str(closure.function.__globals__.get("__name__")).startswith(packages)


def _enter(em: Emitter, closure: Closure, arguments: list[Value], keywords: Keywords) -> Value:
    if not _is_ours(closure, "outplay.search.", "outplay.compiler."):
        arguments = [
            intrinsics.unpacked(em, one) if isinstance(one.type, Packed) else one
            for one in arguments
        ]
    bound = bind(em, closure, arguments, keywords)
    if is_generator(closure.node):
        return Value(Generator(closure, bound, em.loops))
    if closure in em.unit.recursive:
        return functions.call_recursive(em, closure, bound)
    chain = _chain(em)
    if closure in chain and not _is_ours(closure, "outplay.compiler."):
        # Of the functions in a cycle, the longest becomes a real one and takes the others in.
        cycle = [one for one in chain[: chain.index(closure) + 1] if not is_generator(one.node)]
        cycle = [one for one in cycle if not _is_ours(one, "outplay.compiler.")]
        em.unit.recursive.add(max(cycle, key=lambda one: len(ast.dump(one.node))))
        raise functions.Again
    return inline(em, closure, bound)


def _chain(em: Emitter) -> list[Closure]:
    chain = []
    frame: Frame | None = em.frame
    while frame:
        chain.append(frame.closure)
        frame = frame.caller
    if len(chain) > _DEEPEST:
        raise Unsupported("a generator that calls itself", "Have it return a list.")
    return chain


def run(em: Emitter, generator: Generator, consume: Callable[[Value], None]) -> None:
    """Compile a generator's body, with its consumer in the place of each `yield`."""
    if generator.used or generator.loops != em.loops:
        raise Unsupported("a generator that is read more than once", "Make it a list.")
    generator.used = True
    _chain(em)
    inline(em, generator.closure, generator.arguments, consume)


def inline(
    em: Emitter, closure: Closure, bound: Keywords, consume: Callable[[Value], None] | None = None
) -> Value:
    caller, node = getattr(em, "frame", None), closure.node
    with em.inside((caller and caller.node, node)) as number:
        scope = Scope(number, node, local_names(node), closure.parent, closure.function)
        frame = em.frame = Frame(closure, scope, caller, flow.Merge(em), node, consume)
        for name in scope.names:
            em.variables.pop((number, name), None)
            if (node, name) in em.unit.doubtful:
                em.variables[number, name] = Value(Never())
                em.variables[number, name + "?"] = const(False)
        try:
            for name, value in bound.items():
                statements.set_variable(em, name, value)
            frame.returns.attempt(em.state(), lambda: statements.block(em, node.body))
            return _returned(em, frame)
        except Unsupported as error:
            if not error.place:
                em.frame = frame
                error.place = "{}:{}".format(*em.place())
            raise
        finally:
            if caller:
                em.frame = caller


def _returned(em: Emitter, frame: Frame) -> Value:
    arms = frame.returns.arms
    if not any(holds_scope(value.type) for _, value in arms):
        for state, _ in arms:
            for name in frame.scope.names:
                state.variables.pop((frame.scope.number, name), None)
                state.variables.pop((frame.scope.number, name + "?"), None)
    elif len(arms) == 1:
        return frame.returns.close()
    try:
        em.lattice.join_all(value.type for _, value in arms)
    except Unsupported:
        if frame.caller is None or frame.caller.node not in em.unit.iterated:
            raise
        # Only a loop sees the result, so unlike iterables can all be lists.
        listed = flow.Merge(em)
        for n, (state, value) in enumerate(arms):
            with em.inside(n):
                listed.attempt(state, lambda value=value: call(em, const(list), [value]))  # type: ignore[misc]
        return listed.close()
    return frame.returns.close()

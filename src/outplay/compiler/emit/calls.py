"""Calls: what a callee is, and whether to compile it in line or as a real function."""

import ast
import functools
import operator
import types
import typing
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import (
    arrays,
    builtins,
    flow,
    functions,
    inlining,
    instances,
    methods,
    patterns,
    reflection,
)
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.members import class_of, is_instance, special_method
from outplay.compiler.emit.program import Program, Restart
from outplay.compiler.errors import Place, Unsupported
from outplay.compiler.primitives import mark_of
from outplay.compiler.source.classes import is_generated, is_library, is_ordering
from outplay.compiler.source.scopes import free_names, is_generator
from outplay.compiler.types.kinds import (
    NONE,
    Closure,
    Const,
    Generator,
    Method,
    Value,
    classes_of,
    const,
    name_of,
    parts_of,
)

_LARGE, _HUGE = 250, 1000
"""In line, a helper is quickest. But once a call of it has taken so many instructions, it becomes
a real function: a large one if some function calls it twice, and a huge one in any case."""

_LOOKUPS_IN_LINE = 100
"""Once so many lookups in dicts have been compiled, over all passes, the rest share functions."""

_STEPS_AN_INSTRUCTION = 8
"""A helper of constants writes no instructions, and yet takes the compiler's time."""


def call(em: Emitter, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    kind = callee.type
    if isinstance(kind, Method):
        if isinstance(kind.callee, str):
            return methods.call(em, kind.receiver, kind.callee, arguments, keywords)
        return call(em, kind.callee, [kind.receiver, *arguments], keywords)
    if isinstance(kind, Closure):
        return _enter(em, kind, arguments, keywords)
    if flow.can_split(callee):
        return flow.split(em, callee, lambda known: call(em, known, arguments, keywords))
    if isinstance(kind, Const) and isinstance(kind.value, typing.NewType) and len(arguments) == 1:
        return arguments[0]
    if is_instance(callee):
        own = special_method(em, class_of(callee), "__call__") or em.fail(TypeError)
        return call(em, const(own), [callee, *arguments], keywords)
    if not isinstance(kind, Const):
        if classes_of(kind) == {types.MethodType}:
            function, own = parts_of(callee) or []
            return call(em, function, [own, *arguments], keywords)
        raise Unsupported(f"calling a {name_of(kind)}", "Call a function.")

    target = kind.value
    if type(target) is types.FunctionType and mark_of(target) == "kernel":
        return _enter(em, inlining.closure_of(target), arguments, keywords)
    for handle in (reflection.call, patterns.call, builtins.call, arrays.call):
        if (found := handle(em, target, arguments, keywords)) is not None:
            return found
    if isinstance(target, type) and not is_library(target):
        return instances.construct(em, target, arguments, keywords)
    if is_generated(target) or is_generated(getattr(target, "__wrapped__", None)):
        return instances.call_generated(em, target, arguments, keywords)
    if type(target) is types.MethodType:
        return call(em, const(target.__func__), [const(target.__self__), *arguments], keywords)
    if type(target) is functools.partial:
        fixed = {name: const(value) for name, value in target.keywords.items()}
        return call(
            em, const(target.func), [*map(const, target.args), *arguments], fixed | keywords
        )
    if type(target) is operator.itemgetter:
        em.require(len(arguments) == 1 and not keywords)
        return em.helper(prelude.picked, *arguments, const(target.__reduce__()[1]))
    if type(target) is operator.attrgetter and "." not in "".join(target.__reduce__()[1]):
        em.require(len(arguments) == 1 and not keywords)
        return em.helper(prelude.got, *arguments, const(target.__reduce__()[1]))
    if type(target) is types.MethodDescriptorType and arguments:
        return _unbound(em, target, arguments, keywords)
    cached = type(target) is functools._lru_cache_wrapper
    function = target.__wrapped__ if cached else target
    if type(function) is types.FunctionType and (is_ordering(function) or not is_library(function)):
        if mark_of(function) == "boundary":
            return _cross(em, function, arguments)
        return _enter(em, inlining.closure_of(function, cached), arguments, keywords)
    if callee == NONE:
        em.fail(TypeError)
    raise _foreign(function)


def _unbound(em: Emitter, method: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """Such as `str.lower`, given to `map`."""
    if classes_of(arguments[0].type) != {method.__objclass__}:
        cause = f"{method.__qualname__} of a {name_of(arguments[0].type)}"
        raise Unsupported(cause, "Call it as a method.")
    return methods.call(em, arguments[0], method.__name__, arguments[1:], keywords)


def _foreign(target: Any) -> Unsupported:
    owner = getattr(target, "__self__", None)
    module = str(getattr(target, "__module__", None) or type(owner).__module__).lstrip("_")
    name = getattr(target, "__name__", type(target).__name__)
    remedy = "Write it out in plain Python."
    if "random" in module:
        remedy = "Rules and policies must give the same answer each time."
    elif name in ("_make", "_asdict"):
        return Unsupported(f"a NamedTuple's {name}", "Name the fields one by one.")
    return Unsupported(name if module == "builtins" else f"{module}.{name}", remedy)


def _cross(em: Emitter, function: Any, arguments: list[Value]) -> Value:
    """Call a boundary function, which has been compiled by itself."""
    name = next(name for name, known in em.program.functions.items() if known is function)
    root = em.program.roots[name]
    if isinstance(root, Unsupported):
        raise root
    pairs = zip(arguments, root.parameters, strict=True)
    return functions.call(em, root.symbol, [em.convert(*pair) for pair in pairs], root.result)


def _enter(em: Emitter, closure: Closure, arguments: list[Value], keywords: Keywords) -> Value:
    program, node = em.program, closure.node
    in_prelude, in_kernel = prelude.has(closure.function), mark_of(closure.function) == "kernel"
    bound = inlining.bind(em, closure, arguments, keywords)
    if is_generator(node):
        if closure.cached:
            cause = "a cached generator, which Python runs only once,"
            raise Unsupported(cause, "Have it return a tuple.")
        return Value(Generator(closure, bound, em.loops))
    if in_prelude:
        apart = _stands_apart(program, closure) and not any(em.catchers())
        found = functions.call_large(em, closure, bound) if apart else None
        return found or inlining.inline(em, closure, bound)
    if in_kernel and node.name in free_names(node):
        program.recursive.add(closure)  # Found by the cycle below, it would cost a pass.
    if closure not in program.recursive and closure in (chain := em.chain()):
        # Of the functions in a cycle, the longest becomes a real one and takes the others in.
        cycle = [one for one in chain[: chain.index(closure) + 1] if not is_generator(one.node)]
        cycle = [one for one in cycle if not prelude.has(one.function)]
        program.recursive.add(max(cycle, key=_length))
        raise Restart
    if closure in program.recursive:
        if closure in (chain := em.chain()):
            program.in_cycles.update(chain[: chain.index(closure)])
        return functions.call_recursive(em, closure, bound)
    # An exception is caught only where it is raised in line.
    large = node in program.large and closure not in program.in_cycles and not any(em.catchers())
    real = closure.cached or large
    if real and (found := functions.call_large(em, closure, bound)):
        em.handed_over = Place(closure.function.__code__.co_filename, node.lineno)
        return found
    size, steps = em.size, program.steps
    try:
        return inlining.inline(em, closure, bound)
    finally:
        cost = max(em.size - size, (program.steps - steps) // _STEPS_AN_INSTRUCTION)
        if cost > _HUGE or (cost > _LARGE and node in em.inlined):
            program.large.add(node)
        em.inlined.add(node)


def _stands_apart(program: Program, closure: Closure) -> bool:
    """Whether a function of the prelude's is to be a real one."""
    if closure.function is prelude.Dict.place:
        program.lookups += 1
        return program.lookups > _LOOKUPS_IN_LINE
    # A dict's every lookup has this call in it, and seldom makes it.
    return closure.function is prelude.index_keys


def _length(closure: Closure) -> tuple[bool, int]:
    """A cached function goes first, as only a real one has a table."""
    return closure.cached, len(ast.dump(closure.node))

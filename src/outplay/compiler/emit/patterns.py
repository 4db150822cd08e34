"""Calls of `re`'s functions, and of a compiled pattern's methods."""

import functools
import re
import types
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import flow
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.queries import is_open
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.patterns import Steps, steps_of
from outplay.compiler.types.kinds import Const, Value, const

_compiled = functools.cache(re.compile)
"""Each pass must meet the same constant."""


def _for_the_prelude(pattern: re.Pattern[Any]) -> tuple[Steps, tuple[int, ...]]:
    return steps_of(pattern), (-1,) * (2 * pattern.groups + 2)


def call(em: Emitter, target: Any, arguments: list[Value], keywords: Keywords) -> Value | None:
    """None for any other function."""
    is_ours = type(target) is types.FunctionType and target.__module__ == "re"
    if not (is_ours and arguments and target in subset.FUNCTIONS):
        return None
    return method(em, arguments[0], target.__name__, arguments[1:], keywords)


def method(
    em: Emitter, pattern: Value, name: str, arguments: list[Value], keywords: Keywords
) -> Value:
    if is_open(pattern):
        return flow.split(em, pattern, lambda one: method(em, one, name, arguments, keywords))
    wanted = {"compile": 0, "sub": 2}.get(name, 1)
    known = pattern.type.value if isinstance(pattern.type, Const) else None
    usual = not keywords and len(arguments) == wanted and name in subset.LIBRARY[re].split()
    if not usual or (name == "compile" and not isinstance(known, str | re.Pattern)):
        raise Unsupported(f"this use of re.{name}", "Give it only a constant pattern and the text.")
    if isinstance(known, str | re.Pattern):
        try:
            found = _compiled(known)
        except re.error:
            em.fail(re.error)
        if name == "compile":
            return const(found)
        pattern = const(em.program.derived(found, _for_the_prelude))
    else:
        pattern = em.helper(prelude.as_pattern, pattern)
    return em.helper(getattr(prelude.Pattern, name), pattern, *arguments)

"""Operations on constants, which Python works out while compiling.

None of the user's code may run here, since what that reads would be missing from the `World`.
"""

import enum
import operator
from collections.abc import Callable
from typing import Any

from outplay.compiler import subset
from outplay.compiler.emit import sequences, sets
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_data, is_library
from outplay.compiler.types.kinds import LONG, Const, Value, const

_SHALLOW = (len, bool, operator.getitem, type, isinstance)
"""These do not look into a container's items."""

_PICKING = (operator.getitem, min, max)
"""These give something that is there already."""


def constants_in(values: list[Value]) -> list[Any] | None:
    """The values as Python has them, if all are constants."""
    known = [value.type.value for value in values if isinstance(value.type, Const)]
    return known if len(known) == len(values) else None


def is_long(value: Any) -> bool:
    """Whether it is a range that Python would take long to go through."""
    return type(value) is range and bool(value[LONG : LONG + 1])


def folded(em: Emitter, function: Callable[..., Any], *arguments: Any) -> Value:
    """What Python makes of constants. A list or a set that it makes is new each time."""
    deep = function not in _SHALLOW
    for argument in arguments:
        em.program.derived(argument, check_data) if deep else check_data(argument, deep)
    if function is operator.getitem and type(cls := arguments[0]) is type:
        raise Unsupported(f"the subscript of the class {cls.__name__}", "Call a function instead.")
    if _is_vast(function, arguments):
        raise Unsupported("so large a constant", "Keep numbers and tables smaller.")
    try:
        result = function(*arguments)
    except Exception as error:
        em.fail(type(error))
    if function in _PICKING and not isinstance(arguments[-1], slice):
        return const(result)
    if isinstance(result, str | bytes):
        _check_text(arguments)
    if type(result) is list:
        return sequences.list_from(em, const(tuple(result)))
    if type(result) is set:
        return sets.boxed(em, const(result))
    if type(result) in subset.TABLES:
        raise Unsupported("an operator between dicts", "Work it out once, outside the function.")
    return const(result)


def _is_vast(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """Whether Python would be at it for long, with no way to stop it."""
    match arguments:
        case [int(a), int(b)] if function in (operator.pow, pow):
            return (a.bit_length() - 1) * b > LONG
        case [int(), int(b)] if function is operator.lshift:
            return b > LONG
        case [int(a), str(b) | (tuple() | list() as b)] | [
            str(b) | (tuple() | list() as b),
            int(a),
        ]:
            return function is operator.mul and a * len(b) > LONG
    return False


def _check_text(values: Any) -> None:
    for value in values:
        cls = type(value)
        if cls in subset.ATOMS or cls is slice:
            continue
        own = [getattr(cls, f"__{name}__") for name in ("str", "repr", "format")]
        standard = isinstance(value, enum.Enum | tuple | list) and all(map(is_library, own))
        if not standard:
            raise Unsupported(f"the text of a {cls.__name__}", "Look the text up in a dict.")
        _check_text([value.value] if isinstance(value, enum.Enum) else value)

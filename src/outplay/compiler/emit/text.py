"""Numbers as text and text as numbers: `str`, `int`, f-strings, `%` and `format`."""

import ast
import re
import string
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import flow, integers
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.folding import constants_in, folded
from outplay.compiler.emit.members import class_of, is_instance, own_method, special_method
from outplay.compiler.emit.queries import index_of, is_open
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.idioms import called
from outplay.compiler.types.kinds import (
    Const,
    Value,
    cells_in,
    classes_of,
    const,
    is_scalar,
    items_of,
    name_of,
    record,
)
from outplay.compiler.types.lattice import few_values, is_text

_PLAIN = const("")
_DIGITS = re.compile(r"(?:0(\d+))?([db]?)")
_ELSEWHERE = "Keep such text for the notation and view hooks."


def _known(text: Value, otherwise: str) -> str:
    """A constant str, or in place of any other one that is sure to be refused."""
    return str.__str__(text.type.value) if isinstance(text.type, Const) else otherwise


def _is_whole(value: Value) -> bool:
    """Whether a value's text is that of an int."""
    classes = classes_of(value.type)
    return all(cls is int or (is_scalar(cls) and "int" in cls.__name__) for cls in classes)


def _is_bracketed(value: Value) -> bool:
    return any(classes_of(value.type) == {cls} for cls in (list, tuple))


def own_text(em: Emitter, value: Value, function: object) -> Any:
    """The `__str__` that a user has given a NamedTuple or an Enum, if this function calls it."""
    if function not in (str, format) or is_open(value) or len(classes_of(value.type)) != 1:
        return None
    cls = class_of(value)
    other_way = issubclass(cls, int | str) or own_method(em, cls, "__format__")
    return None if function is format and other_way else own_method(em, cls, "__str__")


def text_of(
    em: Emitter, value: Value, spec: Value = _PLAIN, /, *, function: object = format
) -> Value:
    """`format(value, spec)`, or `str(value)`."""
    given = [value] if spec == _PLAIN else [value, spec]
    if is_instance(value):
        own = function is str or not special_method(em, class_of(value), "__format__")
        if own and spec == _PLAIN and (method := special_method(em, class_of(value), "__str__")):
            return em.helper(method, value)
    elif spec == _PLAIN and (method := own_text(em, value, function)):
        return em.helper(method, value)
    elif (known := constants_in(given)) is not None:
        return folded(em, function, *known)  # type: ignore[arg-type]
    elif is_text(value.type) and spec == _PLAIN:
        return value
    elif is_open(value) or few_values(value.type):
        return flow.split(em, value, lambda one: text_of(em, one, spec, function=function))
    elif _is_bracketed(value) and spec == _PLAIN:
        return shown(em, value)
    elif _is_whole(value) and (found := _DIGITS.fullmatch(_known(spec, "?"))):
        base, width = const(2 if found[2] == "b" else 10), const(int(found[1] or 0))
        return em.helper(prelude.written, integers.value_of(index_of(em, value)), base, width)
    raise Unsupported(f"this text of a {name_of(value.type)}", _ELSEWHERE)


def shown(em: Emitter, value: Value) -> Value:
    """`repr(value)`."""
    if str in classes_of(value.type) and em.program.reads_numpys_text:
        raise Unsupported("the repr of a str that may be NumPy's", "Join the strs instead.")
    if is_instance(value):
        if method := special_method(em, class_of(value), "__repr__"):
            return em.helper(method, value)
    elif (known := constants_in([value])) is not None:
        return folded(em, repr, *known)
    elif classes_of(value.type) == {int}:
        return text_of(em, value)
    elif is_open(value) or few_values(value.type):
        return flow.split(em, value, lambda one: shown(em, one))
    elif _is_bracketed(value):
        return em.helper(prelude.in_brackets, value)
    raise Unsupported(f"the repr of a {name_of(value.type)}", _ELSEWHERE)


def joined(em: Emitter, *parts: Value) -> Value:
    """An f-string. Its parts have all been worked out, which Python does only one at a time."""
    nodes = getattr(em.frame.node, "args", [])
    for n, part in enumerate(parts):
        if cells_in(part.type) and any(map(_may_have_effects, nodes[n + 1 :])):
            raise Unsupported(
                "an f-string with a call after an object", "Write the object with !s."
            )
    return _joined(em, *parts)


def _may_have_effects(node: ast.expr) -> bool:
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call))
    return any(called(call) not in ("format", "interpolated", "len", "str") for call in calls)


def _joined(em: Emitter, *parts: Value) -> Value:
    """Some values as one str. Numbers are written straight into it."""
    pieces = []
    for n, part in enumerate(parts):
        with em.inside((em.frame.node, n)):
            number = integers.number_of(part) if _is_whole(part) else None
            varies = number and not few_values(part.type, 10) and not number.fixed
            pieces.append(integers.value_of(number) if number and varies else text_of(em, part))
    if not all(is_text(piece.type) for piece in pieces):
        return em.helper(prelude.concatenated, record(pieces))
    whole = _PLAIN
    for n, piece in enumerate(pieces):
        with em.inside((em.frame.node, n)):
            whole = piece if n == 0 else em.helper(prelude.added, whole, piece)
    return whole


def percent(em: Emitter, form: Value, values: Value) -> Value:
    """`form % values`, with `%d` and `%s`."""
    spread = any(issubclass(cls, tuple) for cls in classes_of(values.type))
    items = items_of(values) if spread else [values]
    pieces = re.split(r"%([dis])", _known(form, "%"))
    if items is None or "%" in "".join(pieces) or len(items) != len(pieces) // 2:
        raise Unsupported("this formatting with %", "Use %d and %s alone, or an f-string.")
    parts = [const(pieces[0])]
    for n, (item, code, after) in enumerate(zip(items, pieces[1::2], pieces[2::2], strict=True)):
        with em.inside((em.frame.node, n)):
            if code != "s" and not _is_whole(item):
                raise Unsupported(f"%d of a {name_of(item.type)}", "Make it an int.")
            parts += [item if _is_whole(item) else text_of(em, item, function=str), const(after)]
    return _joined(em, *parts)


def formatted(em: Emitter, form: Value, arguments: list[Value], keywords: Keywords) -> Value:
    """`form.format(...)`, with fields that are empty, numbers or names."""
    try:
        fields = list(string.Formatter().parse(_known(form, "{?}")))
    except ValueError:
        em.fail(ValueError)
    placed = [name for _, name, _, _ in fields if name is not None and name not in keywords]
    em.require(len({not name for name in placed if not name or name.isdecimal()}) < 2, ValueError)
    parts, count = [], 0
    for text, name, spec, conversion in fields:
        parts.append(const(text))
        if name and name.isidentifier() and name in keywords and not (conversion or spec):
            parts.append(keywords[name])
        elif name is not None:
            place, count = int(name) if name.isdecimal() else count, count + 1
            if conversion or spec or (name and not name.isdecimal()) or place >= len(arguments):
                raise Unsupported("this use of str.format", "Use an f-string.")
            parts.append(arguments[place])
    return _joined(em, *parts)

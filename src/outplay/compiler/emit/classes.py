"""Classes as values: making a NamedTuple, finding an Enum's member, and asking for a class."""

import abc
import enum
import types
from typing import Any

from outplay.compiler import subset
from outplay.compiler.emit import (
    flow,
    integers,
)
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.members import own_method
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_class, is_library, is_named_tuple
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Value,
    classes_of,
    const,
    holds_scope,
    items_of,
    name_of,
    record,
)


def named_tuple(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    em.program.derived(cls, check_class)
    if own := own_method(em, cls, "__new__"):
        return em.apply(const(own), [const(cls), *arguments], keywords)
    return made_by(em, cls.__new__, [const(cls), *arguments], keywords)


def made_by(em: Emitter, new: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """A call of the `__new__` that `namedtuple` wrote."""
    first, *arguments = arguments or [NONE]
    cls: Any = first.type.value if isinstance(first.type, Const) else None
    if not is_named_tuple(cls) or new.__code__.co_varnames[1:] != cls._fields:
        raise Unsupported("a NamedTuple's __new__ for another class", "Give it its own.")
    em.program.derived(cls, check_class)
    given = dict(zip(cls._fields, arguments, strict=False))
    em.require(
        len(given) == len(arguments) and all(n in cls._fields and n not in given for n in keywords)
    )
    defaults = zip(cls._fields[::-1], (new.__defaults__ or ())[::-1], strict=False)
    given = {name: const(default) for name, default in defaults} | given | keywords
    em.require(len(given) == len(cls._fields))
    return record([given[name] for name in cls._fields], cls)


def enum_member(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """An Enum's member with a value."""
    em.program.derived(cls, check_class)
    if len(arguments) != 1 or keywords:
        raise Unsupported(f"{cls.__name__} with these arguments", "Give it one value.")
    (value,), members = arguments, list(cls)
    number = integers.number_of(value)
    if number and members and all(issubclass(cls, int) and one._value_ == one for one in members):
        found = em.compare("in", value, const(tuple(map(int, members))))
        _require_member(em, cls, found)
        number = integers.within(em, number, int(min(members)), int(max(members)))
        if number.fixed:
            return const(cls(number.low))
        return integers.value_of(number, frozenset({cls}))
    if classes_of(value.type) == {cls}:
        return value
    if flow.can_split(value):
        return flow.split(em, value, lambda known: enum_member(em, cls, [known], {}))
    if not isinstance(value.type, Const):
        cause = f"{cls.__name__} of a {name_of(value.type)} with many possible values"
        raise Unsupported(cause, "Look the member up in a dict.")
    matches = [one for one in members if em.compare("==", const(one._value_), value)]
    _require_member(em, cls, bool(matches))
    return const(matches[0])


def _require_member(em: Emitter, cls: Any, found: str | bool) -> None:
    if is_library(cls._missing_.__func__):
        em.require(found, ValueError)
    else:
        em.guess(found, None, (f"{cls.__name__}._missing_", "Test for the value beforehand."))


def is_instance_of(em: Emitter, value: Value, classes: Value, /) -> Value:
    wanted = _classes_in(classes.type.value) if isinstance(classes.type, Const) else None
    # Of a generator or a method it is only known that it is no kind of data.
    vague = holds_scope(value.type) and not items_of(value)
    if wanted is None or (vague and not subset.ATOMS.union(subset.METHODS).issuperset(wanted)):
        raise Unsupported("isinstance with such a class", "Ask about a built-in type or your own.")
    answers = {issubclass(cls, wanted) for cls in classes_of(value.type)}
    if len(answers) > 1:
        cause = f"isinstance of a value that is {name_of(value.type)}"
        raise Unsupported(cause, "Keep it to one type.")
    return const(answers.pop())


def _classes_in(given: Any) -> tuple[type, ...] | None:
    """The classes that `isinstance` is given, if none has a test of its own."""
    if (
        type(given) in (type, enum.EnumType)
        or _is_plain_base(given)
        or (isinstance(given, type) and is_library(given))
    ):
        return (given,)
    if not isinstance(given, tuple | types.UnionType):
        return None
    parts = [_classes_in(part) for part in (given if isinstance(given, tuple) else given.__args__)]
    return None if None in parts else tuple(cls for part in parts for cls in part or ())


def _is_plain_base(given: Any) -> bool:
    """Whether a class derives from `ABC`, and has only those subclasses that derive from it."""
    if type(given) is not abc.ABCMeta or "__subclasshook__" in vars(given):
        return False
    return not abc._get_dump(given)[0]  # type: ignore[attr-defined]


def type_of(em: Emitter, value: Value, /) -> Value:
    classes = classes_of(value.type)
    if len(classes) > 1 or (holds_scope(value.type) and not items_of(value)):
        raise Unsupported(f"the type of a value that is {name_of(value.type)}", "Keep it to one.")
    if classes == {str} and em.program.reads_numpys_text:
        raise Unsupported("the type of a str that may be NumPy's", "Use isinstance.")
    return const(*classes)

"""What any value can be asked: its truth, its size, and the int that it is."""

import enum
import re
import types
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import floats, flow, integers, sequences, sets
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.emit.folding import folded
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.members import class_of, is_array, is_instance, special_method
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_library
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.kinds import (
    NONE,
    AnySequence,
    Closure,
    Const,
    Either,
    Generator,
    Int,
    Maybe,
    Method,
    Record,
    Run,
    Symbol,
    Type,
    Value,
    classes_of,
    const,
    is_scratch,
    name_of,
    parts_of,
)
from outplay.compiler.types.lattice import is_text

_PLAIN = frozenset({int, bool})
_ALWAYS_TRUE = frozenset({types.MethodType}), frozenset({re.Match})


def is_open(value: Value) -> bool:
    """Whether an operation must be compiled once for each thing that the value can be."""
    return isinstance(value.type, Symbol | Maybe | Either)


def is_plain_int(value: Value) -> bool:
    """Whether it is an int or a bool. Most operands are, and they need no other question."""
    kind = value.type
    if type(kind) is Int:
        return kind.classes <= _PLAIN
    return type(kind) is Const and type(kind.value) in _PLAIN


def is_number(value: Value) -> bool:
    return floats.is_float(value) or integers.number_of(value) is not None


def table_in(value: Value) -> dict[Any, Any] | None:
    """The dict that a value is, if it is a constant one."""
    kind = value.type
    return kind.value if isinstance(kind, Const) and type(kind.value) in subset.TABLES else None


def for_reading(value: Value) -> Value:
    """A `AnySequence` as the sequence that holds it, and any other value as it is."""
    return Value(value.type.inner, value.regs) if isinstance(value.type, AnySequence) else value


def as_text(value: Value) -> Value:
    """A member of an Enum of strs as its str, which is all that operators and loops see of it."""
    member = value.type.value if isinstance(value.type, Const) else None
    is_member = isinstance(member, enum.Enum) and isinstance(member, str)
    return const(str.__str__(member)) if is_member else value


def special(em: Emitter, value: Value, name: str, *arguments: Value) -> Value | None:
    """Call a special method of an instance, an array or one of the prelude's containers.

    None for any other value, and for an instance that lacks it.
    """
    kind = value.type
    if is_instance(value):
        method = special_method(em, class_of(value), name)
        return em.helper(method, value, *arguments) if method else None
    if is_array(value):
        if name not in vars(prelude.NDArray):
            raise Unsupported("this use of an array", "Use a list.")
        return em.helper(getattr(prelude.NDArray, name), value, *arguments)
    if not (isinstance(kind, Record) and is_scratch(kind)):
        return None
    if name not in dir(kind.cls):
        raise Unsupported(f"this use of a {name_of(kind)}", "Use a list.")
    return em.helper(getattr(kind.cls, name), value, *arguments)


def range_parts(value: Value) -> list[Number] | None:
    """A range's start, stop and step."""
    if classes_of(value.type) != {range} or isinstance(value.type, AnySequence):
        return None
    return [number for item in parts_of(value) or () if (number := integers.number_of(item))]


def range_size(em: Emitter, start: Number, stop: Number, step: Number) -> Number:
    short = integers.divide(em, integers.subtract(em, start, stop), step)[0]
    return integers.extreme(em, ">", integers.subtract(em, literal(0), short), literal(0))


def size(em: Emitter, value: Value) -> Value:
    """`len(value)`."""
    value = for_reading(value)
    if is_instance(value):
        count = index_of(em, special(em, value, "__len__") or em.fail(TypeError))
        em.require(integers.compare(em, ">=", count, literal(0)), ValueError)
        return integers.value_of(integers.within(em, count, 0, count.high))
    if isinstance(value.type, Const) and not is_array(value):
        return folded(em, len, value.type.value)
    if is_open(value):
        return flow.split(em, value, lambda known: size(em, known))
    if found := special(em, value, "__len__"):
        return found
    if sets.is_set(value):
        return integers.value_of(integers.bit_count(em, sets.number_of(sets.frozen(em, value))))
    if parts := range_parts(value):
        count = range_size(em, *parts)
        em.require(integers.compare(em, "<", count, literal(2**63)))
        return integers.value_of(integers.within(em, count, 0, 2**63 - 1))
    if sequences.is_sequence(value):
        return integers.value_of(sequences.length(em, value))
    em.fail(TypeError)


def truth(em: Emitter, value: Value) -> Test:
    kind = value.type
    if is_plain_int(value):
        return integers.compare(em, "!=", index_of(em, value), literal(0))
    if is_array(value) or is_instance(value):
        if found := special(em, value, "__bool__"):
            em.require(is_array(value) or classes_of(found.type) == {bool}, TypeError)
            return truth(em, found)
        sized = special_method(em, class_of(value), "__len__")
        return truth(em, size(em, value)) if sized else True
    if isinstance(kind, Const):
        if _is_always_true(em, type(kind.value)):
            return True
        return folded(em, bool, kind.value) == const(True)
    if isinstance(kind, Closure | Generator | Method) or classes_of(kind) in _ALWAYS_TRUE:
        return True
    if is_open(value):
        tested = flow.split(em, value, lambda known: integers.from_test(em, truth(em, known)))
        return truth(em, tested)
    if floats.is_float(value):
        return em.op(f"fcmp une double {value.regs[0]}, 0.0")
    if sets.is_set(value):
        number = sets.number_of(sets.frozen(em, value))
    elif parts := range_parts(value):
        number = range_size(em, *parts)
    else:
        number = integers.number_of(value) or index_of(em, size(em, value))
    return integers.compare(em, "!=", number, literal(0))


def _is_always_true(em: Emitter, cls: type) -> bool:
    """Whether a user's class has no say in the truth of its instances."""
    if is_library(cls):
        return False
    members = [em.program.world.read(cls, "member", name) for name in ("__bool__", "__len__")]
    return all(member is MISSING for member in members)


def index_of(em: Emitter, value: Value) -> Number:
    """A value where Python wants an int."""
    if number := integers.number_of(value):
        return number
    if is_open(value):
        value = flow.split(em, value, lambda known: integers.value_of(index_of(em, known)))
    if value == NONE or is_text(value.type):
        em.fail(TypeError)
    if is_instance(value):
        value = special(em, value, "__index__") or value
    number = integers.number_of(value)
    if number is None:
        raise Unsupported(f"a {name_of(value.type)} where an int is needed", "Make it an int.")
    return number


def check_hashable(em: Emitter, value: Value) -> None:
    """Python raises TypeError for a key that is or holds a list, a set or a dict."""
    if not _is_hashable(value.type):
        raise Unsupported(
            f"a key that is or holds a list, a set or a dict, as this {name_of(value.type)} may,",
            "Use a tuple or a frozenset.",
        )


def _is_hashable(kind: Type) -> bool:
    if not all(cls.__hash__ for cls in classes_of(kind)):
        return False
    match kind:
        case Const() if isinstance(kind.value, tuple):
            return all(_is_hashable(Const(item)) for item in kind.value)
        case Record():
            return all(map(_is_hashable, kind.items))
        case Either():
            return all(map(_is_hashable, kind.options))
        case Maybe() | AnySequence():
            return _is_hashable(kind.inner)
        case Run():
            return _is_hashable(kind.element)
    return True

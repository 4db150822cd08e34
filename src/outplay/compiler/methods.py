"""Attributes, and the methods of built-in types."""

from __future__ import annotations

import inspect
import types
from typing import Any

from outplay.compiler import calls, flow, integers, intrinsics, operators, prelude, sequences, sets
from outplay.compiler.emitter import Emitter
from outplay.compiler.types import (
    NONE,
    Const,
    Int,
    List,
    Method,
    Packed,
    Record,
    Set,
    Symbol,
    Type,
    Unsupported,
    Value,
    classes_of,
    const,
    items_of,
    name_of,
    parts_of,
    record,
)

_CHANGING = {
    "append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "add", "discard",
    "update", "setdefault", "popitem", "difference_update", "intersection_update",
    "symmetric_difference_update",
}  # fmt: skip
_VALUES = (int, float, str, tuple, list, dict, set, frozenset, range)


def attribute(em: Emitter, value: Value, name: str) -> Value:
    kind = value.type
    if isinstance(kind, Packed):
        return attribute(em, intrinsics.unpacked(em, value), name)
    if isinstance(kind, Const):
        return _of_constant(em, value, kind.value, name)
    if isinstance(kind, Record) and hasattr(kind.cls, "_fields"):
        return _of_record(em, value, kind.cls, name)
    if isinstance(kind, Int) and name == "value" and not kind.classes & {int, bool}:
        return Value(Int(kind.low, kind.high), value.regs)
    if flow.can_split(value) and not _is_method(em, kind, name):
        return flow.split(em, value, lambda known: attribute(em, known, name))
    if not _is_method(em, kind, name):
        raise Unsupported(f"{name_of(kind)}.{name}")
    return Value(Method(value, name))


def _is_method(em: Emitter, kind: Type, name: str) -> bool:
    classes = (
        {type(one) for one in em.lattice.choices(kind)}
        if isinstance(kind, Symbol)
        else classes_of(kind)
    )
    return any(callable(getattr(cls, name, None)) for cls in classes)


def _of_constant(em: Emitter, value: Value, holder: Any, name: str) -> Value:
    if holder is intrinsics.WORK:
        return intrinsics.array(em, name)
    found = inspect.getattr_static(holder, name, None)
    if isinstance(holder, _VALUES) and (
        isinstance(found, types.MethodDescriptorType) or name == "_replace"
    ):
        return Value(Method(value, name))
    if isinstance(found, property) and not isinstance(holder, type):
        return calls.call(em, const(found.fget), [value])
    if not hasattr(holder, name):
        return em.fail()
    em.program.watch(lambda: getattr(holder, name, None), (id(holder), name))
    return const(getattr(holder, name))


def _of_record(em: Emitter, value: Value, cls: Any, name: str) -> Value:
    if name in cls._fields:
        return dict(zip(cls._fields, parts_of(value) or (), strict=True))[name]
    if name == "__class__":
        return const(cls)
    if not hasattr(cls, name):
        return em.fail()
    found = inspect.getattr_static(cls, name)
    if isinstance(found, property):
        em.program.watch(lambda: getattr(cls, name), (id(cls), name))
        return calls.call(em, const(found.fget), [value])
    if isinstance(found, types.MethodDescriptorType) or name == "_replace":
        return Value(Method(value, name))
    member = _of_constant(em, const(cls), cls, name)
    return Value(Method(value, member)) if isinstance(found, types.FunctionType) else member


def call(
    em: Emitter, receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    kind = receiver.type
    if name == "_replace" and (items := items_of(receiver)) is not None:
        cls: Any = type(kind.value) if isinstance(kind, Const) else getattr(kind, "cls", None)
        em.require(not arguments and set(keywords) <= set(cls._fields))
        return record([keywords.get(*pair) for pair in zip(cls._fields, items, strict=True)], cls)
    if isinstance(kind, Const):
        if name in _CHANGING:
            raise Unsupported(f"{name} on something that outlives the call", "Change a copy of it.")
        if found := _of_constant_call(em, kind.value, name, arguments, keywords):
            return found
    elif (number := integers.number_of(receiver)) and name in ("bit_count", "bit_length"):
        em.require(not arguments)
        count = integers.bit_count if name == "bit_count" else integers.bit_length
        return integers.value_of(count(em, number))
    elif flow.can_split(receiver):
        return flow.split(
            em,
            receiver,
            lambda known: calls.call(em, attribute(em, known, name), arguments, keywords),
        )
    elif name == "append" and isinstance(kind, List) and len(arguments) == 1:
        sequences.append(em, receiver, arguments[0])
        return NONE
    elif name == "add" and isinstance(kind, Set) and len(arguments) == 1:
        sets.add(em, receiver, arguments[0])
        return NONE
    written = getattr(_written_methods(em, receiver), name, None)
    if not isinstance(written, types.FunctionType):
        raise Unsupported(f"{name_of(kind)}.{name}", "Write it out as a loop.")
    return calls.call(em, const(written), [receiver, *arguments], keywords)


def _of_constant_call(
    em: Emitter, holder: Any, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value | None:
    if type(holder) is dict:
        if name == "get":
            return calls.call(
                em, const(prelude.constant_get), [const(holder), *arguments], keywords
            )
        if name == "copy":
            return calls.call(em, const(dict), [const(holder)])
        if name not in ("keys", "values", "items"):
            return None
        return const(tuple(getattr(holder, name)()))
    known = [one.type.value for one in arguments if isinstance(one.type, Const)]
    if len(known) == len(arguments) and not keywords and not isinstance(holder, dict):
        return operators.folded(em, getattr(holder, name), *known)
    if len(arguments) == 1 and operators.is_open(arguments[0]) and name != "join":
        return flow.split(
            em, arguments[0], lambda one: call(em, const(holder), name, [one], keywords)
        )
    return None


def _written_methods(em: Emitter, receiver: Value) -> type | None:
    """The prelude's class that has a value's methods."""
    if isinstance(receiver.type, List | Set):
        return prelude.List if isinstance(receiver.type, List) else prelude.Set
    if sets.is_set(receiver):
        return prelude.FrozenSet
    if not sequences.is_sequence(em, receiver):
        return None
    by_class: dict[type, type] = {str: prelude.Text, list: prelude.ConstantList}
    return by_class.get(sequences.class_of(em, receiver), prelude.Sequence)

"""`x.name`, by Python's own order of looking, for the kinds of member that compile."""

import enum
import functools
import inspect
import types
from collections import namedtuple
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import flow, intrinsics
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.errors import Unsupported
from outplay.compiler.primitives import Work
from outplay.compiler.source.classes import check_class, is_library, is_named_tuple
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.kinds import (
    Const,
    Int,
    Method,
    Record,
    Value,
    classes_of,
    const,
    is_scratch,
    name_of,
    parts_of,
)

_FIELD = type(vars(namedtuple("One", "field"))["field"])
_FUNCTIONS = (types.FunctionType, functools._lru_cache_wrapper)
_OF_RANGES = ("start", "stop", "step")
_CALLED = (*_FUNCTIONS, staticmethod, classmethod, types.MethodDescriptorType)


def attribute(em: Emitter, value: Value, name: str) -> Value:
    kind, classes = value.type, classes_of(value.type)
    if isinstance(kind, Const):
        return _of_constant(em, kind.value, name)
    if isinstance(kind, Record) and is_scratch(kind):
        return _of_scratch(em, value, kind.cls, name)
    if isinstance(kind, Int) and name == "value" and all(_is_its_value(em, c) for c in classes):
        return Value(Int(kind.low, kind.high), value.regs)
    if classes == {range} and name in _OF_RANGES and (parts := parts_of(value)):
        return parts[_OF_RANGES.index(name)]
    if flow.can_split(value):
        members = [_member(em, cls, name) for cls in classes]
        if any(isinstance(member, _CALLED) for member in members):
            if any(member is MISSING for member in members):
                flow.split(em, value, lambda known: _looked_up(em, known, name))
            return Value(Method(value, name))
        return flow.split(em, value, lambda known: attribute(em, known, name))
    if len(classes) == 1:
        return _of_instance(em, value, next(iter(classes)), name)
    if all(isinstance(_member(em, cls, name), types.MethodDescriptorType) for cls in classes):
        return Value(Method(value, name))
    raise Unsupported(f"{name} of a value that is {name_of(kind)}", "Keep it to one type.")


def _looked_up(em: Emitter, value: Value, name: str) -> Value:
    """Fail now, as Python does, even if the method is never called."""
    attribute(em, value, name)
    return const(None)


def _member(em: Emitter, cls: type, name: str) -> Any:
    """What a class or its bases have under a name, with no descriptor applied."""
    if is_library(cls) or prelude.has(cls):
        return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), MISSING)
    return em.program.world.read(cls, "member", name)


def _is_its_value(em: Emitter, cls: Any) -> bool:
    if not issubclass(cls, enum.Enum) or _member(em, cls, "value") is not vars(enum.Enum)["value"]:
        return False
    return all(type(member._value_) is int and member._value_ == member for member in cls)


def _of_scratch(em: Emitter, value: Value, cls: Any, name: str) -> Value:
    if not em.frame.in_prelude:
        if name not in subset.METHODS.get(cls.stands_for, "").split():
            raise Unsupported(f"{name_of(value.type)}.{name}", "Write it out as a loop.")
        return Value(Method(value, name))
    fields = dict(zip(cls._fields, parts_of(value) or (), strict=True))
    return fields.get(name) or Value(Method(value, const(getattr(cls, name))))


def _of_constant(em: Emitter, holder: Any, name: str) -> Value:
    cls = type(holder)
    if holder is Work:
        return intrinsics.array(em, name)
    if em.frame.in_prelude and cls is types.ModuleType:
        return const(getattr(holder, name))
    if isinstance(holder, type):
        return _of_class(em, holder, name)
    if isinstance(_member(em, cls, "__getattribute__"), _FUNCTIONS):
        check_class(cls)
    found = _member(em, cls, name)
    if isinstance(holder, enum.Enum) and found is vars(enum.Enum).get(name):
        if name in ("name", "value"):
            return const(getattr(holder, f"_{name}_"))
    elif cls in subset.ANY_METHOD and inspect.isdatadescriptor(found):
        return const(getattr(holder, name))
    if isinstance(holder, tuple):
        if name in getattr(holder, "__dict__", ()):
            raise Unsupported("an attribute that is set on a tuple", "Make it a field.")
    elif cls not in subset.ATOMS | subset.CONTAINERS and (
        isinstance(found, types.MemberDescriptorType) or not inspect.isdatadescriptor(found)
    ):
        own = em.program.world.read(holder, "own", name)
        if own is not MISSING:
            return const(own)
    return _of_instance(em, const(holder), cls, name)


def _of_class(em: Emitter, cls: Any, name: str) -> Value:
    if isinstance(cls, enum.EnumType) and name in cls._member_map_:
        return const(cls._member_map_[name])
    found = _member(em, cls, name)
    if isinstance(found, types.ClassMethodDescriptorType):
        return const(getattr(cls, name))
    if isinstance(found, staticmethod | classmethod):
        bound = isinstance(found, classmethod)
        return const(types.MethodType(found.__func__, cls) if bound else found.__func__)
    plain = isinstance(found, _CALLED) or not hasattr(type(found), "__get__")
    if found is MISSING or not plain or hasattr(type(cls), name):
        raise Unsupported(f"{cls.__name__}.{name}", "Keep it in a constant outside the class.")
    return const(found)


def _of_instance(em: Emitter, value: Value, cls: Any, name: str) -> Value:
    """A member of the value's class."""
    if name == "__class__":
        return const(cls)
    found = _member(em, cls, name)
    if found is MISSING:
        if isinstance(_member(em, cls, "__getattr__"), _FUNCTIONS):
            check_class(cls)
        if cls is types.ModuleType:
            cause = f"{name}, which the module does not hold,"
            raise Unsupported(cause, "Give it a value when the module is imported.")
        em.fail()
    if isinstance(found, _FIELD):
        return (parts_of(value) or [])[found.__reduce__()[1][0]]  # type: ignore[no-any-return]
    replaces = name == "_replace" and is_named_tuple(cls) and is_library(found)
    if (
        replaces
        or (cls in subset.TABLES and callable(found))
        or isinstance(found, types.MethodDescriptorType)
    ):
        return Value(Method(value, name))
    if isinstance(found, _FUNCTIONS):
        if isinstance(value.type, Const):
            return const(types.MethodType(found, value.type.value))
        return Value(Method(value, const(found)))
    if type(found) in (property, enum.property) and found.fget and not is_library(found.fget):
        return em.apply(const(found.fget), [value])
    if isinstance(found, staticmethod | classmethod) or name in getattr(cls, "_member_map_", ()):
        return _of_class(em, cls, name)
    if not hasattr(type(found), "__get__"):
        return const(found)
    if isinstance(found, functools.cached_property):
        raise Unsupported(f"the cached_property {name}", "Make it a plain property.")
    if is_library(cls) and cls not in subset.METHODS:
        check_class(cls)
    raise Unsupported(f"{cls.__name__}.{name}", "Keep the value in a field or a constant.")

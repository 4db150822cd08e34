"""`x.name`, by Python's own order of looking, for the kinds of member that compile."""

import abc
import enum
import functools
import inspect
import types
from collections import namedtuple
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import arrays, flow, intrinsics, objects, scalars
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.members import check_instances, class_of, is_array, is_instance, member
from outplay.compiler.emit.queries import is_open
from outplay.compiler.errors import Needed, Unsupported
from outplay.compiler.primitives import Work
from outplay.compiler.source.classes import check_class, is_library, is_named_tuple
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.baggage import site_of
from outplay.compiler.types.kinds import (
    Const,
    Int,
    Method,
    Object,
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
_SPECIAL = (types.FunctionType, types.WrapperDescriptorType, types.BuiltinFunctionType)
_CALLED = (*_FUNCTIONS, staticmethod, classmethod, types.MethodDescriptorType)


def attribute(em: Emitter, value: Value, name: str) -> Value:
    kind, classes = value.type, classes_of(value.type)
    if is_array(value):
        return arrays.attribute(em, value, name)
    if isinstance(kind, Const):
        return _of_constant(em, kind.value, name)
    if is_instance(value):
        return _of_object(em, value, name)
    if classes == {super}:
        return _of_super(em, value, name)
    if name == "item" and scalars.is_numpys(value) and not is_open(value):
        return Value(Method(value, const(prelude.as_pythons)))
    if isinstance(kind, Record) and is_scratch(kind):
        return _of_scratch(em, value, kind.cls, name)
    if isinstance(kind, Int) and name == "value" and all(_is_its_value(em, c) for c in classes):
        return Value(Int(kind.low, kind.high), value.regs)
    if (
        (classes == {range} or classes == {slice})
        and name in _OF_RANGES
        and (parts := parts_of(value))
    ):
        return parts[_OF_RANGES.index(name)]
    if flow.can_split(value):
        members = [member(em, cls, name) for cls in classes]
        if any(isinstance(found, _CALLED) for found in members):
            if any(found is MISSING for found in members):
                flow.split(em, value, lambda known: _looked_up(em, known, name))
            return Value(Method(value, name))
        return flow.split(em, value, lambda known: attribute(em, known, name))
    if len(classes) == 1:
        return _of_instance(em, value, next(iter(classes)), name)
    if all(isinstance(member(em, cls, name), types.MethodDescriptorType) for cls in classes):
        return Value(Method(value, name))
    raise Unsupported(f"{name} of a value that is {name_of(kind)}", "Keep it to one type.")


def _looked_up(em: Emitter, value: Value, name: str) -> Value:
    """Fail now, as Python does, even if the method is never called."""
    attribute(em, value, name)
    return const(None)


def _is_its_value(em: Emitter, cls: Any) -> bool:
    if not issubclass(cls, enum.Enum) or member(em, cls, "value") is not vars(enum.Enum)["value"]:
        return False
    return all(type(member._value_) is int and member._value_ == member for member in cls)


def _of_object(em: Emitter, value: Value, name: str) -> Value:
    """An attribute of an instance that is no constant."""
    kind, cls = value.type, class_of(value)
    em.program.derived(cls, check_instances)
    found = member(em, cls, name)
    is_slot = isinstance(found, types.MemberDescriptorType)
    if name == "__class__" or (inspect.isdatadescriptor(found) and not is_slot):
        return _of_instance(em, value, cls, name)
    if not isinstance(kind, Object):
        if (cls, name) in em.program.unread:
            raise Needed(site_of(cls, name))
        assert isinstance(kind, Record) and kind.names is not None
        held = dict(zip(kind.names, parts_of(value) or (), strict=True))
        return held.get(name) or _of_instance(em, value, cls, name)
    present = objects.has(em, value, name)

    def cached() -> Value:
        objects.put(em, value, name, result := em.helper(found.func, value))
        return result

    if isinstance(found, functools.cached_property):
        return flow.choose(em, present, lambda: objects.get(em, value, name), cached)
    if found is MISSING or is_slot:
        em.require(present, AttributeError)
    elif present is False:
        return _of_instance(em, value, cls, name)
    elif hasattr(type(found), "__get__") or name in getattr(cls, "__dataclass_fields__", ()):
        em.guess(present, None, (f"{name}, which only some {cls.__name__}s set,", "Set it in all."))
    else:
        return flow.choose(em, present, lambda: objects.get(em, value, name), lambda: const(found))
    return objects.get(em, value, name)


def _of_super(em: Emitter, value: Value, name: str) -> Value:
    after, own = parts_of(value) or []
    of_class = classes_of(own.type) <= {type, abc.ABCMeta}
    order = own.type.value.__mro__ if of_class else class_of(own).__mro__  # type: ignore[union-attr]
    for base in order[order.index(after.type.value) + 1 :]:  # type: ignore[union-attr]
        found = member(em, base, name)
        if name not in vars(base):
            continue
        if isinstance(found, types.FunctionType | types.WrapperDescriptorType) and not of_class:
            return Value(Method(own, const(found)))
        if type(found) is property and not of_class:
            return em.helper(found.fget, own)  # type: ignore[arg-type]
        if isinstance(found, classmethod):
            return const(types.MethodType(found.__func__, order[0]))
        if isinstance(found, staticmethod) or not hasattr(type(found), "__get__"):
            return const(getattr(found, "__func__", found))
        raise Unsupported(f"super().{name}", "Name the class.")
    em.fail(AttributeError)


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
    if isinstance(member(em, cls, "__getattribute__"), _FUNCTIONS):
        check_class(cls)
    found = member(em, cls, name)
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
    found = member(em, cls, name)
    if isinstance(found, types.ClassMethodDescriptorType):
        return const(getattr(cls, name))
    if isinstance(found, staticmethod | classmethod):
        bound = isinstance(found, classmethod)
        return const(types.MethodType(found.__func__, cls) if bound else found.__func__)
    if name == "__name__":
        return const(cls.__name__)
    if name.startswith("__") and isinstance(found, _SPECIAL):
        return const(found)
    plain = isinstance(found, _CALLED) or not hasattr(type(found), "__get__")
    if found is MISSING or not plain or hasattr(type(cls), name):
        raise Unsupported(f"{cls.__name__}.{name}", "Keep it in a constant outside the class.")
    return const(found)


def _of_instance(em: Emitter, value: Value, cls: Any, name: str) -> Value:
    """A member of the value's class."""
    if name == "__class__":
        return const(cls)
    found = member(em, cls, name)
    if found is MISSING:
        if isinstance(member(em, cls, "__getattr__"), _FUNCTIONS):
            check_class(cls)
        if cls is types.ModuleType:
            cause = f"{name}, which the module does not hold,"
            raise Unsupported(cause, "Give it a value when the module is imported.")
        em.fail(AttributeError)
    if isinstance(found, types.WrapperDescriptorType) and is_instance(value):
        return Value(Method(value, const(found)))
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

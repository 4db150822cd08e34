"""Instances of a user's classes: making them, setting their attributes, and their operators."""

import dataclasses
import inspect
import types
from typing import Any

from outplay.compiler.emit import flow, integers, objects, sequences, text
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.members import (
    check_instances,
    class_of,
    is_instance,
    member,
    special_method,
)
from outplay.compiler.emit.queries import is_open, truth
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_generated, is_library
from outplay.compiler.source.signs import MIRRORED, SPECIAL_NAMES
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Object,
    Value,
    classes_of,
    const,
    name_of,
    named,
    record,
    storable,
)
from outplay.compiler.types.lattice import is_text
from outplay.game.classes import is_frozen_class, is_ordinary_class

_UNDECIDED = const(NotImplemented)


def blank(em: Emitter, cls: Any) -> Value:
    """`object.__new__(cls)`."""
    if not is_ordinary_class(cls) or is_frozen_class(cls):
        raise Unsupported(f"making a {cls.__name__}", "Derive it only from classes of your own.")
    em.program.derived(cls, check_instances)
    em.require(not inspect.isabstract(cls), TypeError)
    return objects.new(em, cls)


def construct(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if is_ordinary_class(cls) and is_frozen_class(cls):
        return _frozen(em, cls, arguments, keywords)
    made = blank(em, cls)
    if start := special_method(em, cls, "__init__"):
        em.require(em.apply(const(start), [made, *arguments], keywords) == NONE, TypeError)
    else:
        em.require(not arguments and not keywords, TypeError)
    return made


def _frozen(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if not is_generated(special_method(em, cls, "__init__")):
        raise Unsupported(
            f"{cls.__name__}.__init__, in a frozen dataclass,", "Let dataclass write it."
        )
    made = named(cls, dict(sorted(_fields_from(em, cls, arguments, keywords).items())))
    if finish := special_method(em, cls, "__post_init__"):
        em.helper(finish, made)
    return made


def _fields_from(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Keywords:
    """What the `__init__` of a dataclass sets."""
    fields = dataclasses.fields(cls)
    if any(one._field_type.name == "_FIELD_INITVAR" for one in cls.__dataclass_fields__.values()):
        raise Unsupported(f"the InitVar of {cls.__name__}", "Write its __init__ yourself.")
    places = [one.name for one in fields if one.init and not one.kw_only]
    given = dict(zip(places, arguments, strict=False))
    free = {one.name for one in fields if one.init} - given.keys()
    em.require(len(given) == len(arguments) and free.issuperset(keywords), TypeError)
    given, values = given | keywords, {}
    for one in fields:
        with em.inside(one.name):
            if one.name in given:
                values[one.name] = given[one.name]
            elif one.default_factory is not dataclasses.MISSING:
                values[one.name] = em.helper(one.default_factory)
            elif one.default is not dataclasses.MISSING:
                if one.init or cls.__dataclass_params__.frozen or "__slots__" in vars(cls):
                    values[one.name] = const(one.default)
            else:
                em.require(not one.init, TypeError)
    return values


def call_generated(em: Emitter, function: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """One of the methods that `dataclass` writes."""
    own, name = arguments[0], function.__name__
    bases = class_of(own).__mro__ if is_instance(own) else ()
    cls: Any = next((base for base in bases if vars(base).get(name) is function), None)
    sign = next((op for op in MIRRORED if name == f"__{SPECIAL_NAMES[op]}__"), None)
    if cls and name == "__init__" and isinstance(own.type, Object):
        setter = put_attribute if cls.__dataclass_params__.frozen else set_attribute
        for field, value in _fields_from(em, cls, arguments[1:], keywords).items():
            with em.inside(field):
                setter(em, own, field, value)
        if member(em, cls, "__post_init__") is not MISSING:
            em.apply(em.attribute(own, "__post_init__"), [])
        return NONE
    if cls and sign and len(arguments) == 2:
        if classes_of(arguments[1].type) != {class_of(own)}:
            return _UNDECIDED
        names = [one.name for one in dataclasses.fields(cls) if one.compare]
        a, b = (record([em.attribute(side, field) for field in names]) for side in arguments)
        return integers.from_test(em, em.compare(sign, a, b))
    if cls and name == "__setattr__":
        em.fail(dataclasses.FrozenInstanceError)
    raise Unsupported(f"a dataclass's {name}", "Write the method yourself.")


def replace(em: Emitter, value: Value, /, **changes: Value) -> Value:
    """`dataclasses.replace`."""
    if is_open(value):
        return flow.split(em, value, lambda known: replace(em, known, **changes))
    cls = class_of(value)
    if not (is_instance(value) and dataclasses.is_dataclass(cls)):
        em.fail(TypeError)
    kept = [one.name for one in dataclasses.fields(cls) if one.init and one.name not in changes]
    return em.apply(const(cls), [], {name: em.attribute(value, name) for name in kept} | changes)


def set_attribute(em: Emitter, holder: Value, name: str, value: Value) -> None:
    """`holder.name = value`."""
    if is_open(holder):
        flow.split(em, holder, lambda known: set_attribute(em, known, name, value) or NONE)  # type: ignore[func-returns-value]
    elif holder == NONE:
        em.fail(AttributeError)
    elif is_instance(holder) and (own := special_method(em, class_of(holder), "__setattr__")):
        em.helper(own, holder, const(name), value)
    else:
        put_attribute(em, holder, name, value)


def put_attribute(em: Emitter, holder: Value, name: str, value: Value) -> None:
    """`object.__setattr__`."""
    kind = holder.type
    if not isinstance(kind, Object):
        if isinstance(kind, Const) and not isinstance(kind.value, tuple):
            raise Unsupported(*sequences.OUTLIVES)
        raise Unsupported(
            f"setting an attribute of a {name_of(kind)}", "Make a new one, or use _replace."
        )
    found = member(em, kind.cls, name)
    if type(found) is property:
        em.require(found.fset is not None, AttributeError)
        em.helper(found.fset, holder, value)  # type: ignore[arg-type]
        return
    if not isinstance(found, types.MemberDescriptorType):
        if inspect.isdatadescriptor(found):
            raise Unsupported(f"setting {kind.cls.__name__}.{name}", "Make it a plain attribute.")
        em.require(bool(kind.cls.__dictoffset__), AttributeError)
    objects.put(em, holder, name, storable(value))


def operate(em: Emitter, op: str, a: Value, b: Value, in_place: bool = False) -> Value:
    """An operator or a comparison, where one side is an instance and neither is open."""
    if op == "%" and is_text(a.type):
        return text.percent(em, a, b)
    name = SPECIAL_NAMES[op]
    other = SPECIAL_NAMES[MIRRORED[op]] if op in MIRRORED else f"r{name}"
    tries = [(a, name, b), (b, other, a)]
    left, right = classes_of(a.type), classes_of(b.type)
    if left == right and op not in MIRRORED:
        del tries[1]
    elif is_instance(a) and is_instance(b) and left != right and issubclass(*right, *left):
        own = member(em, class_of(b), f"__{other}__") is not member(em, class_of(a), f"__{other}__")
        tries = tries[::-1] if op in MIRRORED or own else tries
    for n, (own_value, method, given) in enumerate([(a, f"i{name}", b)] * in_place + tries):
        with em.inside((em.frame.node, n)):
            if (found := _tried(em, own_value, method, given)) != _UNDECIDED:
                return found
    if op not in ("==", "!="):
        em.fail(TypeError)
    return integers.from_test(em, em.compare("is" if op == "==" else "is not", a, b))


def _tried(em: Emitter, own: Value, name: str, other: Value) -> Value:
    if not is_instance(own):
        if not all(
            is_library(cls)
            or issubclass(cls, tuple | int | str)
            or (name in ("eq", "ne") and cls.__module__ != "numpy")
            for cls in classes_of(own.type)
        ):
            raise Unsupported(
                f"a {name_of(own.type)} beside a {name_of(other.type)}", "Compare their parts."
            )
        if name in ("mul", "rmul", "mod") and not classes_of(own.type) <= {int, float}:
            raise Unsupported(f"a {name_of(own.type)} with a {name_of(other.type)}", "Use an int.")
        return _UNDECIDED
    method = special_method(em, class_of(own), f"__{name}__")
    if method is None:
        equal = _tried(em, own, "eq", other) if name == "ne" else _UNDECIDED
        return equal if equal == _UNDECIDED else integers.from_test(em, em.negate(truth(em, equal)))
    found = em.helper(method, own, other)
    if found != _UNDECIDED and type(NotImplemented) in classes_of(found.type):
        raise Unsupported(
            f"a __{name}__ that is NotImplemented for some values", "Decide by their class."
        )
    return found

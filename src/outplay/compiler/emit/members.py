"""What a class has under a name, and which of a user's classes can have compiled instances."""

import enum
import types
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_library, place_of, special_members
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.kinds import Const, Object, Record, Value, classes_of
from outplay.game.classes import Sort, is_numpy, sort_of


def member(em: Emitter, cls: type, name: str) -> Any:
    """What a class or its bases have under a name, with no descriptor applied; or `MISSING`."""
    if is_library(cls) or prelude.has(cls):
        return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), MISSING)
    return em.program.world.read(cls, "member", name)


def is_instance(value: Value) -> bool:
    """Whether a value is an instance of an ordinary class or of a dataclass."""
    kind = value.type
    if isinstance(kind, Const):
        return sort_of(kind.value) in (Sort.OBJECT, Sort.FROZEN)
    if isinstance(kind, Record):
        return kind.names is not None and not kind.variant and not is_library(kind.cls)
    return isinstance(kind, Object)


def own_method(em: Emitter, cls: type, name: str) -> Any:
    """The special method that a user has given a NamedTuple or an Enum, or None."""
    if cls is tuple or not issubclass(cls, tuple | enum.Enum):
        return None
    found = member(em, cls, name)
    found = found.__func__ if name == "__new__" and type(found) is staticmethod else found
    return found if type(found) is types.FunctionType and not is_library(found) else None


def is_array(value: Value) -> bool:
    kind = value.type
    if isinstance(kind, Const):
        return sort_of(kind.value) is Sort.ARRAY
    return isinstance(kind, Record) and bool(kind.variant) and is_numpy(kind.cls, "ndarray")


def class_of(value: Value) -> Any:
    (cls,) = classes_of(value.type)
    return cls


def special_method(em: Emitter, cls: type, name: str) -> Any:
    """The one that a user's class defines, or None if it leaves that to `object`."""
    em.program.derived(cls, check_instances)
    found = member(em, cls, name)
    return None if found is MISSING or found is vars(object).get(name) else found


def check_instances(cls: type) -> None:
    """Refuse a class whose instances Python would treat in a way that the compiler does not."""
    if type(cls).__module__ not in ("builtins", "abc", "typing"):
        raise Unsupported(f"the metaclass {type(cls).__name__}", "Do without it.")
    for base in cls.__mro__:
        for name, found in () if is_library(base) else special_members(base).items():
            if name in subset.MEDDLING_METHODS:
                raise Unsupported(f"{base.__name__}.{name}", "Do without it.", place_of(found))

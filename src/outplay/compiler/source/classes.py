"""Which classes and constants behave only in ways that the compiler knows."""

import enum
import functools
import operator
import sys
import types
import typing
from collections.abc import Iterable
from typing import Any

from outplay.compiler import subset
from outplay.compiler.errors import Place, Unsupported
from outplay.game.classes import is_standard_file

_INERT = (
    types.FunctionType, types.BuiltinFunctionType, types.ModuleType, type, enum.EnumType, slice,
    functools.partial, functools._lru_cache_wrapper, operator.itemgetter, operator.attrgetter,
)  # fmt: skip
"""These are equal only to themselves, or can be compared without running a user's code."""
_OF_TUPLES = frozenset(dir(tuple))


def is_library(thing: Any) -> bool:
    """Whether a function or a class comes with Python."""
    if isinstance(thing, types.FunctionType):
        return _is_standard(thing.__globals__) or makes_named_tuples(thing)
    module = sys.modules.get(getattr(thing, "__module__", None) or "builtins")
    name = getattr(thing, "__name__", "")
    if module is None or not _is_standard(vars(module)):
        return False
    # A class that a library made for a user has the library's module, but is not found in it.
    return module.__name__ == "builtins" or vars(module).get(name) is thing


def makes_named_tuples(function: Any) -> bool:
    """Whether it is the `__new__` that `namedtuple` wrote."""
    made = type(function) is types.FunctionType and function.__code__.co_filename == "<string>"
    return made and "_tuple_new" in function.__globals__


def _is_standard(space: dict[str, Any]) -> bool:
    """Whether these are the names of a standard module, and not of a user's file with its name."""
    if str(space.get("__name__")).partition(".")[0] not in sys.stdlib_module_names:
        return False
    file = space.get("__file__") or ""
    return not file.endswith(".py") or is_standard_file(file)


def is_generated(function: Any) -> bool:
    """Whether `dataclass` wrote a method, which then has no source."""
    code = getattr(function, "__code__", None)
    return (
        code is not None and code.co_filename == "<string>" and "__create_fn__" in code.co_qualname
    )


def is_ordering(function: Any) -> bool:
    """Whether `total_ordering` gave a class this method, which is plain enough to compile."""
    return function.__globals__ is vars(functools) and "_from_" in function.__code__.co_name


def only_returns_itself(method: Any) -> bool:
    code = getattr(method, "__code__", None)
    return code is not None and code.co_code == (lambda self: self).__code__.co_code


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def special_members(cls: type) -> dict[str, Any]:
    """The members of one class, not of its bases, that Python may call unasked."""
    return {
        name: member
        for name, member in vars(cls).items()
        if name.startswith("__")
        and name.endswith("__")
        and (callable(member) or hasattr(type(member), "__get__") or name in _OF_TUPLES)
        and name != "__doc__"
    }


def check_class(cls: type) -> None:
    """Refuse a class whose instances do more than hold values and have ordinary methods."""
    if issubclass(cls, enum.Enum):
        known = not issubclass(cls, tuple | enum.Flag)
    else:
        known = is_named_tuple(cls) or not issubclass(cls, int | str | tuple)
    if type(cls).__module__ not in ("builtins", "abc", "enum") or not known:
        raise _foreign(cls)
    for base in cls.__mro__:
        if base in subset.BASES or base is typing.Generic:
            continue
        if is_library(base) or base.__module__ == "numpy":
            raise _foreign(cls)
        for name, member in special_members(base).items():
            function = getattr(member, "__func__", member)
            if name in ("__new__", "__init__"):
                # Compiled code makes NamedTuples, and only reads the instances of other classes.
                allowed = not is_named_tuple(cls) or name == "__new__"
            elif name in ("__copy__", "__deepcopy__"):
                allowed = only_returns_itself(member) and issubclass(cls, tuple | enum.Enum)
            elif name in subset.SIGNS | subset.ARITHMETIC:
                mixed = name in subset.ARITHMETIC and issubclass(cls, int | str)
                ours = issubclass(cls, tuple | enum.Enum)
                allowed = ours and not mixed and type(member) is types.FunctionType
            else:
                allowed = name in subset.SPECIAL_METHODS and member is not None
            if not allowed:
                written = place_of(function)
                raise Unsupported(
                    f"{base.__name__}.{name}",
                    "Give the method an ordinary name, and call it by that."
                    if written
                    else f"Make {base.__name__} a NamedTuple or an Enum.",
                    written,
                )


def place_of(function: Any) -> Place | None:
    """Where a method is written, if that is in a file."""
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    if code is None or code.co_filename.startswith("<string"):
        return None
    return Place(code.co_filename, code.co_firstlineno)


def _foreign(cls: type) -> Unsupported:
    if cls.__module__ == "numpy":
        return Unsupported(f"NumPy's {cls.__name__}", "Keep its tolist() in the constant.")
    if issubclass(cls, enum.Enum):
        return Unsupported(f"the class {cls.__name__}", "Derive it from Enum or IntEnum alone.")
    return Unsupported(f"the class {cls.__name__}", "Use plain ints, tuples, lists and Enums.")


def check_data(value: Any, deep: bool = True) -> None:
    """Refuse a constant if comparing it, or any of its parts, could run code that is not known."""
    cls = type(value)
    if cls in subset.ATOMS or cls in _INERT or cls is object:
        return
    if cls is types.UnionType:
        return _check_all(value.__args__)
    if cls not in subset.CONTAINERS:
        check_class(cls)
    if cls in subset.TABLES:
        _check_all(value)
        _check_all(value.values() if deep else ())
    elif deep and (cls in subset.CONTAINERS or isinstance(value, tuple)):
        _check_all(value)


def _check_all(values: Iterable[Any]) -> None:
    if not subset.ATOMS.issuperset(map(type, values)):
        for value in values:
            check_data(value)


def in_steady_order(members: Iterable[Any]) -> list[Any]:
    """A set's members in Python's order, or sorted where that changes from run to run."""

    def is_steady(member: Any) -> bool:
        if isinstance(member, tuple):
            return all(map(is_steady, member))
        return type(member) in (int, bool, float)

    listed = list(members)
    return listed if all(map(is_steady, listed)) else sorted(listed, key=repr)

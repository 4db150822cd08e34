"""Sorts the classes that a position may hold by how their instances are copied and compared."""

import collections
import copy
import enum
import functools
import os
import sys
import traceback
import types
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]

_STANDARD = traceback.__file__.removesuffix("traceback.py")
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_CODE = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)
_EMPTY_BASES = ("abc", "collections.abc", "typing")


class Sort(enum.Enum):
    ATOM = enum.auto()
    """It cannot change, and compares by value or is one of a kind."""
    TUPLE = enum.auto()
    FROZENSET = enum.auto()
    LIST = enum.auto()
    SET = enum.auto()
    DICT = enum.auto()
    ARRAY = enum.auto()
    OBJECT = enum.auto()
    """All that it holds is in its attributes."""
    FROZEN = enum.auto()
    """The same, in a frozen dataclass that compares by value."""
    METHOD = enum.auto()
    OTHER = enum.auto()
    """A library knows how to copy it."""
    SHARED = enum.auto()
    """It cannot be copied, or is not meant to be: a logger, a window, a file or a lock."""


ATOMS: frozenset[type] = frozenset({type(None), bool, int, float, str, bytes, range})

_sorts: dict[type, Sort] = {
    **dict.fromkeys(ATOMS, Sort.ATOM),
    **dict.fromkeys((dict, collections.Counter, collections.defaultdict), Sort.DICT),
    tuple: Sort.TUPLE,
    frozenset: Sort.FROZENSET,
    list: Sort.LIST,
    set: Sort.SET,
    object: Sort.ATOM,
    types.SimpleNamespace: Sort.OBJECT,
    types.MethodType: Sort.METHOD,
    functools._lru_cache_wrapper: Sort.ATOM,
}
_BUILT_IN = dict(_sorts)
_MOST_SORTED = 4096


def is_standard_file(filename: str) -> bool:
    """Whether code is in Python's own library, and not in a package installed under it."""
    return filename.startswith(_STANDARD) and "-packages" not in filename


@lru_cache(maxsize=1024)
def is_users_file(filename: str) -> bool:
    """Whether code is neither outplay's, nor its compiler's, nor Python's own."""
    ours = filename.startswith((f"{PACKAGE}{os.sep}", "<frozen", "<string>"))
    return not (ours or is_standard_file(filename) or f"{os.sep}llvmlite{os.sep}" in filename)


def is_numpy(cls: type, name: str) -> bool:
    """Whether a class derives from the one that NumPy has by that name. NumPy is not imported."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and issubclass(cls, getattr(numpy, name))


def sort_of(value: Any) -> Sort:
    """The first instance of a class that is met decides for all."""
    sort = _sorts.get(type(value))
    if sort is None:
        if len(_sorts) > _MOST_SORTED:
            for cls in list(_sorts.keys() - _BUILT_IN.keys()):
                _sorts.pop(cls, None)
        sort = _sorts[type(value)] = _sort(value)
    return sort


def _sort(value: Any) -> Sort:
    cls: Any = type(value)
    if isinstance(value, (enum.Enum, *_CODE)) or is_numpy(cls, "generic"):
        return Sort.ATOM
    if getattr(cls, "_outplay_atom", False):
        return Sort.ATOM
    if isinstance(value, tuple):
        return Sort.TUPLE
    if is_numpy(cls, "ndarray") and cls.__name__ == "ndarray":
        return Sort.ARRAY
    ordinary = is_ordinary_class(cls)
    if ordinary and is_frozen_class(cls):
        return Sort.FROZEN
    if ordinary and not hasattr(cls, "__deepcopy__"):
        return Sort.OBJECT
    if not ordinary and cls.__hash__ not in (None, object.__hash__):
        return Sort.ATOM
    try:
        if copy.deepcopy(value) is value:
            return Sort.SHARED
    except Exception:
        if not (ordinary or (hasattr(cls, "result") and hasattr(cls, "play"))):
            return Sort.SHARED
        return Sort.OBJECT
    return Sort.OBJECT if ordinary else Sort.OTHER


def is_ordinary_class(cls: type) -> bool:
    """Whether all that an instance holds is in its attributes."""
    return cls is not object and all(map(_is_written, cls.__mro__[:-1]))


def is_code(value: Any) -> bool:
    """Whether an attribute is no part of the play: a function, a table of them, or a logger."""
    table = isinstance(value, dict) and value and all(map(callable, value.values()))
    return bool(table) or callable(value) or sort_of(value) is Sort.SHARED


def is_frozen_class(cls: type) -> bool:
    """Whether a class is a dataclass whose instances are values, as tuples are."""
    settings = vars(cls).get("__dataclass_params__")
    members = (member for base in cls.__mro__ for member in vars(base).values())
    caches = any(isinstance(member, functools.cached_property) for member in members)
    return bool(settings and settings.frozen and settings.eq and not caches)


def _is_written(cls: type) -> bool:
    """Whether a class is written in Python, and not one of Python's own that does something."""
    if not cls.__flags__ & _HEAP_TYPE or cls.__flags__ & _IMMUTABLE_TYPE:
        return False
    if isinstance(vars(cls).get("__new__"), types.BuiltinFunctionType):
        return False
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    made_for_a_user = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is not cls
    return cls.__module__ in _EMPTY_BASES or made_for_a_user or not is_standard_file(file)


@lru_cache(maxsize=1024)
def slots_of(cls: type) -> dict[str, Any]:
    """The descriptor of each of a class's `__slots__`, by the attribute's name."""
    return {
        name: member
        for base in cls.__mro__[::-1]
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType)
    }


def attributes_of(value: Any) -> dict[str, Any]:
    """What an object holds, with none of its class's code run. The dict may be its own."""
    cls: Any = type(value)
    own: dict[str, Any] = object.__getattribute__(value, "__dict__") if cls.__dictoffset__ else {}
    if slots := slots_of(cls):
        own = dict(own)
        for name, slot in slots.items():
            try:
                own[name] = slot.__get__(value)
            except AttributeError:
                continue
    return own


def is_object(value: Any) -> bool:
    """Whether all that it holds is in its attributes."""
    return sort_of(value) in (Sort.OBJECT, Sort.FROZEN)


def fields_of(value: Any) -> dict[str, Any]:
    """What an object or a NamedTuple holds, by name."""
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value, strict=False))
    return attributes_of(value)


def with_fields(cls: Any, fields: dict[str, Any]) -> Any:
    """An object or a NamedTuple that holds these, made with none of its class's code."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, fields.values())
    set_attributes(made := blank(cls), fields)
    return made


def recipe_of(value: Any) -> list[Any]:
    """What a pickle would rebuild a library's object from."""
    recipe = value.__reduce_ex__(4)[1:]
    return [tuple(part) if isinstance(part, Iterator) else part for part in recipe]


def blank(cls: Any) -> Any:
    """An object with no attributes."""
    return cls() if cls is types.SimpleNamespace else object.__new__(cls)


def set_attributes(value: Any, attributes: dict[str, Any]) -> None:
    """Set them as they are, past any property or `__setattr__`."""
    cls: Any = type(value)
    if not (slots := slots_of(cls)):
        if attributes:
            object.__getattribute__(value, "__dict__").update(attributes)
        return
    for name, part in attributes.items():
        if name in slots:
            slots[name].__set__(value, part)
        else:
            object.__getattribute__(value, "__dict__")[name] = part

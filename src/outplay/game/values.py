"""Positions and moves as values: copies that share nothing which can change, and sameness.

Neither runs a class's own `__eq__`, `__hash__` or `__deepcopy__`. Both keep track of an object that
is held in two places, since a change through one then shows through the other.
"""

import copy
import operator
import types
from collections.abc import Hashable
from functools import partial
from typing import Any, TypeVar

from outplay.game.classes import (
    ATOMS,
    Sort,
    attributes_of,
    blank,
    fields_of,
    recipe_of,
    set_attributes,
    sort_of,
    with_fields,
)
from outplay.game.tokens import TOKENS, find_tokens

_Value = TypeVar("_Value")

_are_atoms = ATOMS.issuperset
_AS_TUPLES: Any = tuple.__eq__
# Named here, as looking up an Enum's member would take a good part of a copy's time.
_ATOM, _TUPLE, _FROZENSET, _LIST, _SET, _DICT, _ARRAY, *_ = Sort
*_, _OBJECT, _FROZEN, _METHOD, _OTHER, _SHARED = Sort


def is_plain(value: Any) -> bool:
    """Whether a value cannot change and is its own key, as a NamedTuple of ints and strs is."""
    sort = sort_of(value)
    if sort is not _FROZENSET and not (sort is _TUPLE and type(value).__eq__ is _AS_TUPLES):
        return sort is _ATOM
    for part in () if len(value) > 8 and _are_atoms(map(type, value)) else value:
        if type(part) not in ATOMS and not is_plain(part):
            return False
    return True


def copy_of(value: _Value) -> _Value:
    """A copy that can be changed freely. A value that cannot change is its own copy."""
    if is_plain(value):
        return value
    find_tokens(type(value))  # type: ignore[arg-type]
    return _copy(value, {})  # type: ignore[no-any-return]


def _copy(value: Any, copies: dict[int, Any]) -> Any:
    if (known := copies.get(id(value))) is not None:
        return known
    sort = sort_of(value)
    made: Any
    if sort is _LIST:
        made = copies[id(value)] = []
        made += _copies(value, copies)
    elif sort is _OBJECT and id(value) not in TOKENS:
        made = copies[id(value)] = blank(type(value))
        held = attributes_of(value)
        set_attributes(made, dict(zip(held, _copies(held.values(), copies), strict=True)))
    elif sort is _TUPLE or sort is _FROZENSET:
        parts, made = _copies(value, copies), value
        if parts is not value and not all(map(operator.is_, parts, value)):
            base: Any = tuple if sort is _TUPLE else frozenset
            made = base.__new__(type(value), parts)
    elif sort is _FROZEN:
        held, made = attributes_of(value), value
        if not all(map(operator.is_, parts := _copies(held.values(), copies), held.values())):
            made = with_fields(type(value), dict(zip(held, parts, strict=True)))
    elif sort is _DICT:
        made = copies[id(value)] = value.copy()
        if not (_are_atoms(map(type, value)) and _are_atoms(map(type, value.values()))):
            dict.clear(made)
            pairs = zip(_copies(value, copies), _copies(value.values(), copies), strict=True)
            dict.update(made, pairs)
    elif sort is _SET:
        made = copies[id(value)] = set(_copies(value, copies))
    elif sort is _ARRAY:
        made = copies[id(value)] = value.copy()
        for at in range(made.size if made.dtype.hasobject else 0):
            made.flat[at] = _copy(made.flat[at], copies)
    elif sort is _METHOD:
        made = types.MethodType(value.__func__, _copy(value.__self__, copies))
    else:
        made = copy.deepcopy(value, copies) if sort is _OTHER else value
    return made


def _copies(parts: Any, copies: dict[int, Any]) -> Any:
    if _are_atoms(map(type, parts)):
        return parts
    return [part if type(part) in ATOMS else _copy(part, copies) for part in parts]


def key_of(value: Any) -> Hashable:
    """Equal for values whose parts have the same values, all the way down.

    A dict's order counts, as it does for a loop over the dict.
    """
    if is_plain(value):
        return value  # type: ignore[no-any-return]
    find_tokens(type(value))  # type: ignore[arg-type]
    return _key(value, {})  # type: ignore[no-any-return]


def _key(value: Any, met: dict[int, tuple[int, Any]]) -> Any:
    sort, cls = sort_of(value), type(value)
    if sort is _ATOM:
        return value
    if sort is _TUPLE:
        return _keys(value, met)
    if sort is _FROZENSET or sort is _SET:
        if sort is _SET and (again := _again(value, met)):
            return again
        # A set has no order in which to number its members, so each is keyed by itself.
        plain = _are_atoms(map(type, value))
        members = frozenset(value if plain else (_key(one, dict(met)) for one in value))
        return members if sort is _FROZENSET else (set, members)
    if sort is _SHARED or id(value) in TOKENS:
        return cls, id(value)
    if sort is _METHOD:
        return value.__func__, _key(value.__self__, met)
    if sort is not _FROZEN and (again := _again(value, met)):
        return again
    if sort is _LIST:
        return list, _keys(value, met)
    if sort is _OBJECT or sort is _FROZEN:
        held = attributes_of(value)
        names = tuple(sorted(held))
        return cls, names, _keys([held[name] for name in names], met)
    if sort is _DICT:
        return cls, _keys(value, met), _keys(value.values(), met)
    if sort is _ARRAY:
        if value.dtype.hasobject:
            return cls, value.shape, _keys(list(value.flat), met)
        # Adding 0 makes a negative zero plain.
        data = (value + 0 if value.dtype.kind == "f" else value).tobytes()
        return cls, value.shape, value.dtype, data
    return cls, _keys(recipe_of(value), met)


def _again(value: Any, met: dict[int, tuple[int, Any]]) -> Hashable:
    """If the object has been met before, which one it was. It is kept so that its id stays."""
    if id(value) in met:
        return _again, met[id(value)][0]
    met[id(value)] = len(met), value
    return None


def _keys(parts: Any, met: dict[int, tuple[int, Any]]) -> tuple[Hashable, ...]:
    if _are_atoms(map(type, parts)):
        return tuple(parts)
    return tuple([part if type(part) in ATOMS else _key(part, met) for part in parts])


def same(a: Any, b: Any) -> bool:
    """Whether two positions, or two moves, are the same."""
    return a is b or key_of(a) == key_of(b)


def text_of(value: Any) -> str:
    """Like `repr`, with an object's attributes in place of its address or its own words."""
    return _text(value, 0, set())


def _text(value: Any, depth: int, met: set[int]) -> str:
    sort, cls = sort_of(value), type(value)
    if is_plain(value) or sort in (_OTHER, _SET):
        return repr(value)
    # What is held in several places is written once, or the text could grow without bound.
    if depth > 6 or sort in (_SHARED, _METHOD) or id(value) in met:
        return f"<{cls.__name__}>"
    if sort is _ARRAY:
        return f"array({value.tolist()})"
    met.update([id(value)] * (sort in (_OBJECT, _LIST, _DICT) and id(value) not in TOKENS))
    text = partial(_text, depth=depth + 1, met=met)
    if sort is _DICT:
        return "{" + ", ".join(f"{text(key)}: {text(part)}" for key, part in value.items()) + "}"
    if sort in (_OBJECT, _FROZEN) or hasattr(cls, "_fields"):
        listed = ", ".join(f"{name}={text(part)}" for name, part in fields_of(value).items())
        return f"{cls.__name__}({listed})"
    listed = ", ".join(map(text, value))
    return f"[{listed}]" if sort is _LIST else f"({listed})"

"""Values as text, to compare the two sides with none of outplay's own idea of sameness."""

import dataclasses
import enum
import numbers
import types
from collections import deque
from collections.abc import Container

import numpy as np


def spelled(value: object) -> str:
    """A value with its types, so that True is not 1. Classes go by name: each side has its own."""
    if isinstance(value, frozenset | set):
        return f"{type(value).__name__}({{{', '.join(sorted(map(spelled, value)))}}})"
    if isinstance(value, tuple):
        name = "" if type(value) is tuple else type(value).__name__
        return f"{name}({', '.join(map(spelled, value))}{',' * (len(value) == 1)})"
    return repr(value)


def spelled_position(position: object, unread: Container[tuple[type, str]] = ()) -> str:
    """All that a position or a move holds, with `#n` for the nth list or object if it is met again.

    Numbers go by value, as a row of cells does not keep True apart from 1.
    """
    met: dict[int, int] = {}

    def listed(values) -> str:
        return ", ".join(map(spell, values))

    def spell(value) -> str:
        name = type(value).__name__
        if isinstance(value, numbers.Real | np.bool_):
            return repr(int(value) if value % 1 == 0 else float(value))
        if isinstance(value, str | enum.Enum | range | None):
            return repr(value)
        if isinstance(value, type | types.FunctionType):
            return value.__name__
        if isinstance(value, types.MethodType):
            return f"{spell(value.__self__)}.{value.__name__}"
        if isinstance(value, tuple):
            return f"{name}({listed(value)})"
        if not _is_frozen(value):
            if id(value) in met:
                return f"#{met[id(value)]}"
            met[id(value)] = len(met)
        if isinstance(value, set | frozenset):
            return f"{name}({', '.join(sorted(map(spell, value)))})"
        if isinstance(value, list | deque):
            return f"{name}({listed(value)})"
        if isinstance(value, dict):
            return f"{name}({', '.join(f'{spell(k)}: {spell(v)}' for k, v in value.items())})"
        if isinstance(value, np.ndarray):
            items = spell(value.tolist()) if value.dtype.hasobject else value.tolist()
            return f"array({items}, {value.dtype})"
        held = [one for one in _attributes(value) if (type(value), one[0]) not in unread]
        return f"{name}({', '.join(f'{key}={spell(part)}' for key, part in held)})"

    return spell(position)


def _is_frozen(value: object) -> bool:
    is_record = dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen
    return is_record or isinstance(value, frozenset)


def _attributes(value: object) -> list[tuple[str, object]]:
    members = (member for base in type(value).__mro__ for member in vars(base).values())
    slots = [one.__name__ for one in members if isinstance(one, types.MemberDescriptorType)]
    held = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    held.pop("__dict__", None)
    return sorted((held | getattr(value, "__dict__", {})).items())

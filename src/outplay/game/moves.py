"""Moves as keys, as numbers and as words. A move's own `==`, hash and `repr` serve for none."""

import enum
import hashlib
import re
import types
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from outplay.game import Move
from outplay.game.classes import Sort, attributes_of, fields_of, is_numpy, recipe_of, sort_of
from outplay.game.values import copy_of, key_of

_Value = TypeVar("_Value")

Numbers: TypeAlias = int | tuple[int, ...]

Stored: TypeAlias = int | tuple[int, ...] | str
"""A move as it is saved or sent: an int or a tuple of ints as it is, and any other as text."""

_LONGEST = 100
_BULKY = 8
"""An attribute with more parts than this is a board or the like, and names no move."""
_LEADING = 4
"""How many of an object's attributes name it, if they tell it from the other moves."""


class ByMove(Mapping[Move, _Value]):
    """A dict whose keys are any moves, told apart by value. It hands out copies of them."""

    def __init__(self, pairs: Iterable[tuple[Move, _Value]] = ()) -> None:
        self._pairs: dict[Hashable, tuple[Move, _Value]] = {key_of(p[0]): p for p in pairs}

    def __getitem__(self, move: Move) -> _Value:
        return self._pairs[key_of(move)][1]

    def __iter__(self) -> Iterator[Move]:
        return (copy_of(move) for move, _ in self._pairs.values())

    def __len__(self) -> int:
        return len(self._pairs)

    def values(self) -> list[_Value]:  # type: ignore[override]
        return [value for _, value in self._pairs.values()]

    def items(self) -> list[tuple[Move, _Value]]:  # type: ignore[override]
        return [(copy_of(move), value) for move, value in self._pairs.values()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return len(self) == len(other) and all(
            move in self and self[move] == value for move, value in other.items()
        )

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{move!r}: {value!r}" for move, value in self._pairs.values()) + "}"


def numbers_of(move: Move) -> Numbers | None:
    """An int or a tuple of ints, in built-in ones: a game's own enums mean nothing elsewhere."""
    if type(move) is int or isinstance(move, Integral):
        return int(move)
    if isinstance(move, tuple) and all(type(n) is int or isinstance(n, Integral) for n in move):
        return tuple(map(int, move))
    return None


def names_of(moves: Iterable[Move]) -> ByMove[str]:
    """A different word for each move, made of its parts, which is the same on every machine."""
    listed = list(moves)
    names = [_name(move, _LEADING) for move in listed]
    if len(set(names)) < len(names):
        names = [_name(move, None) for move in listed]
    return told_apart(ByMove(zip(listed, names, strict=True)))


def naming_fields(move: Move) -> tuple[str, ...]:
    """The attributes that name a move, if it has a few and each is one part of its name."""
    held = {} if sort_of(move) is Sort.ATOM else fields_of(move)
    simple = all(sort_of(part) is Sort.ATOM for part in held.values())
    return tuple(held) if simple and len(held) <= _LEADING else ()


def told_apart(names: ByMove[str]) -> ByMove[str]:
    """With a mark on each that is too long or is shared. Ints and tuples of them keep theirs."""
    counts = Counter(names.values())
    if len(counts) == len(names) and all(len(name) <= _LONGEST for name in counts):
        return names
    marked, taken = [], set(counts)
    for move, name in names.items():
        if (counts[name] > 1 or len(name) > _LONGEST) and numbers_of(move) is None:
            name = f"{name[:_LONGEST]}:{digest_of(move)[:6]}"
            while name in taken:
                name += "+"
            taken.add(name)
        marked.append((move, name))
    return ByMove(marked)


def _name(move: Move, leading: int | None) -> str:
    if type(move) is int:
        return str(move)
    parts = _parts(move, leading, ())
    while parts and parts[-1] is None:
        parts.pop()
    return "-".join("_" if part is None else part for part in parts) or "pass"


def _parts(value: Any, leading: int | None, within: tuple[int, ...]) -> list[str | None]:
    if value is None:
        return [None]
    if type(value) is int or isinstance(value, Integral):
        return [str(int(value))]
    if isinstance(value, enum.Enum):
        value = str(value.value if value.name is None else value.name)
    if isinstance(value, str):
        word = "-".join(re.findall(r"[^\s,;\ufeff]+", value))
        return ["".join(char if char.isprintable() else "?" for char in word) or None]
    if isinstance(value, float | bytes):
        return [repr(float(value)) if isinstance(value, float) else value.hex() or None]
    if id(value) in within or len(within) > _BULKY:
        return []
    sort, within = sort_of(value), (*within, id(value))
    if sort is Sort.ARRAY or is_numpy(type(value), "generic"):
        return _parts(value.tolist(), leading, within)
    if sort in (Sort.OBJECT, Sort.FROZEN):
        held = attributes_of(value).values()
        kept = [_parts(part, leading, within) for part in held if _room(part, _BULKY) >= 0]
        return [part for parts in kept[:leading] for part in parts] or [type(value).__name__]
    if isinstance(value, Iterable) and hasattr(value, "__len__") and not isinstance(value, type):
        members = value.values() if isinstance(value, Mapping) else value
        each = [_parts(member, leading, within) for member in members]
        if isinstance(value, set | frozenset):
            each.sort(key=lambda parts: [(len(part or ""), part or "") for part in parts])
        return [part for parts in each for part in parts]
    return _parts(str(getattr(value, "__name__", type(value).__name__)), leading, within)


def _room(value: Any, room: int) -> int:
    """What is left of so many parts after this value's. Counting stops below zero."""
    if isinstance(value, str) and not isinstance(value, enum.Enum):
        return room - 1 - len(value) // 8
    sort = sort_of(value)
    if sort is Sort.ARRAY:
        return room - int(value.size)
    if sort in (Sort.OBJECT, Sort.FROZEN):
        value, room = attributes_of(value), room - _BULKY // 2 + 1
    elif not isinstance(value, tuple | list | set | frozenset | dict):
        return room - 1
    for part in value.values() if isinstance(value, dict) else value:
        if room < 0:
            break
        room = min(room - 1, _room(part, room - 1) + 1)
    return room


def digest_of(value: Any) -> str:
    """Hex digits that depend on all of a value's parts and their classes, and on no machine."""
    return hashlib.sha256(outline_of(value).encode()).hexdigest()


def outline_of(value: Any) -> str:
    """All that the digest is of. Stored moves and books rest on this text, so it cannot change."""
    return ascii(_outline(value, {}))


def _outline(value: Any, met: dict[int, tuple[int, Any]]) -> Any:
    sort, name = sort_of(value), type(value).__name__
    if isinstance(value, enum.Enum):
        return name, value.name or _outline(value.value, met)
    if isinstance(value, str | bytes | float | Integral | range | None):
        return name, str(value) if not isinstance(value, bytes) else value.hex()
    if isinstance(value, type | types.FunctionType | types.BuiltinFunctionType | types.MethodType):
        return value.__name__, getattr(getattr(value, "__code__", None), "co_firstlineno", 0)
    if sort is Sort.SHARED or type(value) is object:
        return name
    if id(value) in met:
        return met[id(value)][0]
    if sort not in (Sort.TUPLE, Sort.FROZENSET, Sort.FROZEN):
        met[id(value)] = len(met), value
    if isinstance(value, set | frozenset):
        return name, sorted(ascii(_outline(member, dict(met))) for member in value)
    return name, [_outline(part, met) for part in _opened(value, sort)]


def _opened(value: Any, sort: Sort) -> Any:
    if sort is Sort.OBJECT:
        return sorted(attributes_of(value).items(), key=lambda pair: pair[0])
    if sort is Sort.FROZEN or sort is Sort.DICT:
        return list((value if sort is Sort.DICT else attributes_of(value)).items())
    if sort is Sort.ARRAY:
        return [value.tolist()]
    try:
        return value if sort in (Sort.LIST, Sort.TUPLE) else recipe_of(value)
    except TypeError:
        return []

"""Any position as JSON: its attributes, with `{"$kind": ...}` for what JSON lacks.

A text may come from anybody. So a kind is only ever looked up among the things that the game's own
positions were seen to hold: nothing is imported, and no constructor of the game's is run.
"""

import array
import collections
import copy
import enum
import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from outplay.errors import printable
from outplay.game import Position
from outplay.game.classes import Sort, attributes_of, blank, is_numpy, set_attributes, sort_of
from outplay.game.moves import digest_of
from outplay.game.tokens import TOKENS, find_tokens
from outplay.game.values import is_plain, same

_JSON = (type(None), bool, int, float, str)
_CONTAINERS = (dict, list, set, collections.deque, bytearray, array.array)
_DTYPE = re.compile(r"bool|object|(u?int|float)(8|16|32|64)|[<>]U\d{1,2}")
_MOST_PARTS = 1_000_000
"""With each thing counted as often as it is referred to."""


class Unseen(ValueError):
    """The text has something that no position was seen to hold."""

    def __init__(self, what: str) -> None:
        super().__init__(f"no position of this game was seen to hold {printable(what)}")


@dataclass
class Seen:
    """What some positions hold. A *place* is the name of the attribute that a thing is under."""

    classes: dict[type, tuple[set[str], set[str]]] = field(default_factory=dict)
    """Each with the attributes that all its objects have, and those that any has."""
    things: dict[str, list[Any]] = field(default_factory=dict)
    """Those that are not taken apart, and an example of each kind of container, by label."""
    objects_in_sets: bool = False

    @staticmethod
    def among(positions: Iterable[Position]) -> "Seen":
        seen = Seen()
        for position in positions:
            Writer(seen).position(position)
        return seen

    def note_class(self, cls: type, names: Iterable[str] = ()) -> None:
        always, ever = self.classes.setdefault(cls, (set(names), set()))
        always.intersection_update(names)
        ever.update(names)

    def note_thing(self, label: str, thing: Any) -> None:
        known = self.things.setdefault(label, [])
        if len(known) < 2 and not any(same(thing, other) for other in known):
            known.append(thing)

    def thing(self, label: str) -> Any:
        if len(known := self.things.get(label, [])) > 1:
            raise ValueError(f"{printable(label)} could be one of several things")
        if not known:
            raise Unseen(label)
        return known[0]


def is_tagged(data: Any) -> bool:
    return isinstance(data, dict) and len(data) == 1 and next(iter(data)).startswith("$")


class Writer:
    """Writes one position. What can change is numbered, and is a `$ref` when it is met again."""

    def __init__(self, seen: Seen | None = None) -> None:
        self._seen = seen or Seen()
        self._numbers: dict[int, int] = {}

    def position(self, position: Position) -> Any:
        find_tokens(type(position))
        data = self._write(position, "")
        return data if isinstance(position, tuple) else next(iter(data.values()))

    def _write(self, value: Any, place: str) -> Any:
        if type(value) in _JSON:
            return value
        if id(value) in self._numbers:
            return {"$ref": self._numbers[id(value)]}
        if type(value) is list:
            self._number(value)
            return self._each(value, place)
        kind, content = self._tagged(value, place)
        return {f"${kind}": content}

    def _number(self, value: Any) -> None:
        self._numbers[id(value)] = len(self._numbers)

    def _each(self, parts: Iterable[Any], place: str) -> list[Any]:
        if isinstance(parts, set | frozenset):
            self._seen.objects_in_sets |= not all(map(is_plain, parts))
            parts = sorted(parts, key=lambda part: self._aside(part, place))
        return [self._write(part, place) for part in parts]

    def _aside(self, value: Any, place: str) -> str:
        writer = Writer()
        writer._numbers = dict(self._numbers)
        return json.dumps(writer._write(value, place))

    def _tagged(self, value: Any, place: str) -> tuple[str, Any]:
        cls, sort = type(value), sort_of(value)
        if cls in (tuple, frozenset):
            return cls.__name__, self._each(value, place)
        if cls in (bytes, Fraction):
            return cls.__name__, value.hex() if cls is bytes else [*value.as_integer_ratio()]
        if cls is range:
            return "range", [value.start, value.stop, value.step]
        if isinstance(value, enum.Enum):
            self._seen.note_class(cls)
            return cls.__name__, value.value if isinstance(value, enum.Flag) else value.name
        if sort is Sort.METHOD:
            return "method", [self._write(part, place) for part in (value.__func__, value.__self__)]
        if (sort is Sort.ARRAY or is_numpy(cls, "generic")) and (dtype := _dtype_of(value)):
            if sort is not Sort.ARRAY:
                return "numpy", [dtype, value.item()]
            self._number(value)
            return "array", [dtype, list(value.shape), self._each(value.ravel().tolist(), place)]
        if sort is Sort.TUPLE and not getattr(value, "__dict__", None):
            names = getattr(cls, "_fields", None) or map(str, range(len(value)))
            return self._object(cls, dict(zip(names, value, strict=True)))
        if sort in (Sort.OBJECT, Sort.FROZEN) and id(value) not in TOKENS:
            self._number(value)
            return self._object(cls, attributes_of(value))
        if isinstance(value, _CONTAINERS) and not getattr(value, "__dict__", None):
            return self._container(value, place)
        # A token may turn up anywhere. Code is given back only to the attribute that had it.
        label = f"{cls.__name__ if id(value) in TOKENS else place}:{digest_of(value)[:8]}"
        self._seen.note_thing(label, value)
        return "known", label

    def _object(self, cls: type, held: dict[str, Any]) -> tuple[str, Any]:
        self._seen.note_class(cls, held)
        return cls.__name__, {name: self._write(part, name) for name, part in held.items()}

    def _container(self, value: Any, place: str) -> tuple[str, Any]:
        self._number(value)
        name = type(value).__name__
        if type(value) not in (dict, set):
            self._seen.things.setdefault(f"{place}:{name}", [value])
        if isinstance(value, dict):
            return name, [self._each(pair, place) for pair in value.items()]
        return name, self._each(value, place)


def _dtype_of(value: Any) -> str | None:
    name = value.dtype.str if value.dtype.kind == "U" else value.dtype.name
    return name if _DTYPE.fullmatch(name) else None


class Reader:
    """Reads one position. A bad text may raise any error."""

    def __init__(self, seen: Seen) -> None:
        self._seen = seen
        self._made: list[Any] = []
        self._sizes: dict[int, int] = {}
        self._parts = 0

    def position(self, game: type, data: Any) -> Any:
        if issubclass(game, tuple):
            return self._read(data, "")
        if not isinstance(data, dict):
            raise ValueError("it does not give the game's fields")
        return self._object([game], data)

    def _read(self, data: Any, place: str) -> Any:
        before, number = self._parts, len(self._made)
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise ValueError("it has too many parts")
        if type(data) in _JSON:
            return data
        if isinstance(data, list):
            made = self._fill([], data, place)
        elif is_tagged(data):
            ((tag, content),) = data.items()
            made = self._tagged(tag[1:], content, place)
        else:
            raise ValueError('an object within it lacks its "$kind"')
        if self._made[number : number + 1] and self._made[number] is made:
            self._sizes[number] = self._parts - before
        return made

    def _each(self, content: Any, place: str) -> list[Any]:
        if not isinstance(content, list):
            raise ValueError(f"{printable(json.dumps(content))} should be a list")
        return [self._read(part, place) for part in content]

    def _members(self, content: Any, place: str) -> list[Any]:
        members = self._each(content, place)
        if not (self._seen.objects_in_sets or all(map(is_plain, members))):
            raise Unseen("a set of objects")
        return members

    def _fill(self, made: Any, content: Any, place: str) -> Any:
        self._made.append(made)
        if isinstance(made, dict):
            for key, part in (self._each(pair, place) for pair in content):
                made[key] = part
        elif isinstance(made, set):
            made.update(self._members(content, place))
        else:
            made.extend(self._each(content, place))
        return made

    def _tagged(self, kind: str, content: Any, place: str) -> Any:
        classes = [cls for cls in self._seen.classes if cls.__name__ == kind]
        if isinstance(content, dict):
            if not classes:
                raise Unseen(f"a {kind}")
            return self._object(classes, content)
        match kind, content:
            case "ref", int(number) if 0 <= number < len(self._made):
                self._parts += self._sizes.get(number, 0)
                return self._made[number]
            case "tuple", _:
                return tuple(self._each(content, place))
            case "frozenset", _:
                return frozenset(self._members(content, place))
            case "dict" | "set", _:
                return self._fill({} if kind == "dict" else set(), content, place)
            case "bytes", str():
                return bytes.fromhex(content)
            case "Fraction", [int(), int()]:
                return Fraction(*content)
            case "range", [int(), int(), int()] if len(range(*content)) <= _MOST_PARTS:
                return range(*content)
            case "known", str():
                return self._seen.thing(content)
            case "method", [function, owner]:
                return self._read(function, place).__get__(self._read(owner, place))
            case "numpy", [str(dtype), bool() | int() | float() | str() as number]:
                return _numpy(dtype).array(number, dtype)[()]
            case "array", [str(dtype), list(shape), list(parts)]:
                made = _numpy(dtype).empty(len(parts), dtype).reshape(shape)
                self._made.append(made)
                for at, part in enumerate(self._each(parts, place)):
                    made[_numpy(dtype).unravel_index(at, made.shape)] = part
                return made
            case _, list():
                made = copy.copy(self._seen.thing(f"{place}:{kind}"))
                made.clear() if hasattr(made, "clear") else made.__delitem__(slice(None))
                return self._fill(made, content, place)
        return _member([cls for cls in classes if issubclass(cls, enum.Enum)], kind, content)

    def _object(self, classes: list[type], content: dict[str, Any]) -> Any:
        known = {cls: self._seen.classes[cls] for cls in classes if not issubclass(cls, enum.Enum)}
        fits = [cls for cls, (always, ever) in known.items() if always <= content.keys() <= ever]
        if len(fits) != 1:
            raise Unseen(f"a {classes[0].__name__} with just these attributes")
        if issubclass(cls := fits[0], tuple):
            names = getattr(cls, "_fields", None) or map(str, range(len(content)))
            return tuple.__new__(cls, [self._read(content[name], name) for name in names])
        self._made.append(made := blank(cls))
        set_attributes(made, {name: self._read(part, name) for name, part in content.items()})
        return made


def _member(enums: list[Any], kind: str, content: Any) -> Any:
    if len(enums) != 1:
        raise Unseen(f"a {kind}")
    if issubclass(enums[0], enum.Flag):
        return enums[0](content)
    if content not in enums[0].__members__:
        raise ValueError(f"{kind} has no member {printable(str(content))}")
    return enums[0][content]


def _numpy(dtype: str) -> Any:
    if "numpy" not in sys.modules or not _DTYPE.fullmatch(dtype):
        raise Unseen(f"NumPy's {dtype}")
    return sys.modules["numpy"]

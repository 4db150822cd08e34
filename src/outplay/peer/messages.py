"""The wire protocol's messages: one JSON object a line. The manual has a page on them."""

import dataclasses
import hashlib
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from outplay.errors import OutplayError, printable
from outplay.game.moves import Numbers, Stored

VERSION = 1
MAX_LINE = 4096
"""The most bytes in one message, its newline included."""
MAX_NAME = 24


class PeerError(OutplayError):
    """The game with a friend cannot go on, or cannot begin."""


class Refused(PeerError):
    """We refuse what the other side sent. `reason` is the refusal's name on the wire."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(f"{detail} ({reason})")
        self.reason = reason
        self.detail = detail


@dataclass(frozen=True)
class Person:
    """What one side says of itself. None of it can be checked."""

    name: str = ""
    computer: bool = False
    hints: bool = False
    """Whether this side agrees to the engine's help, for both."""


@dataclass(frozen=True)
class Terms:
    """What is played. It is fixed for a session."""

    game: str
    parameters: Mapping[str, Any]
    rules: str
    host_seat: int
    """The host's seat in the first round. Seats swap for each rematch."""


@dataclass(frozen=True)
class Hello:
    version: int
    secret: str


@dataclass(frozen=True)
class Offer:
    terms: Terms
    person: Person


@dataclass(frozen=True)
class Ready:
    terms: Terms
    person: Person
    seen: int
    digest: str


@dataclass(frozen=True)
class Start:
    seen: int
    digest: str
    """Of the actions seen, so that a history which has forked is noticed."""


@dataclass(frozen=True)
class Action:
    """Something that a player did. Each side numbers its own from 1."""

    number: int
    seen: int
    """How many of the other side's actions its author had by then."""
    round: int


@dataclass(frozen=True)
class Play(Action):
    ply: int
    """The move's number in its round, from 1."""
    move: Stored


@dataclass(frozen=True)
class Resign(Action):
    pass


@dataclass(frozen=True)
class Takeback(Action):
    ply: int
    """The number of the last move on the board."""


@dataclass(frozen=True)
class Rematch(Action):
    pass


@dataclass(frozen=True)
class Answer(Action):
    to: int
    """The number of the action that asked."""
    yes: bool


@dataclass(frozen=True)
class Ack:
    """The heartbeat too."""

    seen: int


@dataclass(frozen=True)
class Bye:
    pass


@dataclass(frozen=True)
class Refusal:
    reason: str
    detail: str


Message: TypeAlias = Hello | Offer | Ready | Start | Action | Ack | Bye | Refusal

TYPES: Mapping[str, type[Message]] = {
    "hello": Hello,
    "offer": Offer,
    "ready": Ready,
    "start": Start,
    "move": Play,
    "resign": Resign,
    "takeback": Takeback,
    "rematch": Rematch,
    "answer": Answer,
    "ack": Ack,
    "bye": Bye,
    "refusal": Refusal,
}
NAMES = {kind: name for name, kind in TYPES.items()}


def to_json(message: Message) -> dict[str, Any]:
    # Every action is written out again at each save, and `asdict` is slow.
    fields = vars(message) if isinstance(message, Action) else dataclasses.asdict(message)
    return {"type": NAMES[type(message)], **fields}


def encode(message: Message) -> bytes:
    return json.dumps(to_json(message), separators=(",", ":")).encode() + b"\n"


def digest(actions: Iterable[Action]) -> str:
    text = json.dumps(list(map(to_json, actions)), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def decode(line: bytes) -> Message:
    """The message on a line. Whatever the bytes are, this raises nothing but `Refused`."""
    if len(line) > MAX_LINE:
        raise Refused("oversized", f"A message is longer than {MAX_LINE:,} bytes, the limit.")
    try:
        data = json.loads(line.decode(), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        raise Refused("malformed", "A message is not JSON in UTF-8.") from None
    return from_json(data)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise Refused("malformed", "A message gives a field twice.")
    return fields


def from_json(data: Any) -> Message:
    name = data.get("type") if isinstance(data, dict) else None
    if not isinstance(name, str) or name not in TYPES:
        raise Refused("malformed", "A message has no known type.")
    # Another version's hello may have other fields, and must still be told what is wrong.
    if name == "hello" and type(theirs := data.get("version")) is int and theirs != VERSION:
        raise Refused(
            "version",
            f"The host speaks protocol {VERSION} and the guest {printable(str(theirs), 9)}. "
            "Install the same release of outplay on both sides.",
        )
    message: Message = read_fields(TYPES[name], {k: v for k, v in data.items() if k != "type"})
    return message


def read_fields(kind: Any, data: Any) -> Any:
    """One of the classes above from a JSON object that has exactly its fields."""
    names = [field.name for field in dataclasses.fields(kind)]
    what = NAMES.get(kind, kind.__name__.lower())
    if not isinstance(data, dict) or set(data) != set(names):
        raise Refused("malformed", f'"{what}" takes these fields: {", ".join(names) or "none"}.')
    values = {name: _FIELDS[name](data[name]) for name in names}
    for name, value in values.items():
        if value is None:
            raise Refused("malformed", f'"{what}" has a bad value for "{name}".')
    return kind(**values)


# Each reader gives the value, or None for a bad one.
_Reader: TypeAlias = Callable[[Any], Any]


def _between(lowest: int, highest: int = 2**31 - 1) -> _Reader:
    return lambda value: value if type(value) is int and lowest <= value <= highest else None


def _matching(pattern: str) -> _Reader:
    return lambda value: value if isinstance(value, str) and re.fullmatch(pattern, value) else None


def _text(limit: int) -> _Reader:
    return lambda value: printable(value, limit) if isinstance(value, str) else None


def _flag(value: Any) -> bool | None:
    return value if isinstance(value, bool) else None


def _move(value: Any) -> Stored | None:
    if isinstance(value, str):
        return value if 0 < len(value) < 200 and value.isprintable() else None
    return _numbers(value)


def _numbers(value: Any) -> Numbers | None:
    if isinstance(value, list):
        return tuple(value) if all(type(part) is int for part in value) else None
    return value if type(value) is int else None


def _parameters(value: Any) -> dict[str, Any] | None:
    if not isinstance(value, dict) or not all(key.isidentifier() for key in value):
        return None
    read = {key: _parameter(part) for key, part in value.items()}
    return None if None in read.values() else read


def _parameter(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isprintable() else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, bool) else _numbers(value)


def clean_name(name: str) -> str:
    """A name that is safe to show, and is the same when cleaned again."""
    return printable(" ".join(name.split())[:MAX_NAME].rstrip(), MAX_NAME)


_FIELDS: Mapping[str, _Reader] = {
    "version": _between(VERSION, VERSION),
    "secret": _matching("[0-9a-f]{32}"),
    "terms": lambda value: read_fields(Terms, value),
    "person": lambda value: read_fields(Person, value),
    "game": _text(200),
    "parameters": _parameters,
    "rules": _matching("[0-9a-f]{64}"),
    "digest": _matching("[0-9a-f]{64}"),
    "host_seat": _between(0, 1),
    "name": lambda value: clean_name(value) if isinstance(value, str) else None,
    "computer": _flag,
    "hints": _flag,
    "number": _between(1),
    "seen": _between(0),
    "round": _between(1),
    "ply": _between(1),
    "move": _move,
    "to": _between(1),
    "yes": _flag,
    "reason": _matching("[a-z-]{1,30}"),
    "detail": _text(300),
}

"""A position's key in a book: a number that holds all of it, so that a hit is never a mistake.

A book states how its keys are made, as plain data, and nothing is compiled to read it:

    ["hook", low, high, bits]    the `key` hook's int, in two's complement
    ["text"]                     the position's outline, as ASCII
    ["fields", unread, layout]   its fields, where a layout puts them

The last spares a book of millions of positions from being spelled out in Python. A layout is that
of the code which listed them, so other code may have another, and the book keeps its own.
"""

import enum
import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, TypeAlias

from outplay.compiler.types.flat import Absent, Misfit, flattened, struct_of
from outplay.errors import GameError, printable
from outplay.game import Position, rules
from outplay.game.moves import digest_of, outline_of

Keying: TypeAlias = list[Any]
Keyer: TypeAlias = Callable[[Position], int | None]
"""None for a position that cannot be in the book."""

_Writer: TypeAlias = Callable[[Any], bytes]

TEXT: Keying = ["text"]


def by_hook(low: int, high: int, bits: int = 0) -> Keying:
    return ["hook", low, high, bits or max(high, ~low).bit_length() + 1]


def hook_key(position: Position) -> int:
    key = rules.ask(rules.hook(position, "key") or _no_hook, position)
    if not isinstance(key, Integral):
        raise GameError(
            f"@hooks.key gave {printable(repr(key))} for {rules.describe(position)}. "
            "A book needs an int."
        )
    return int(key)


def _no_hook(position: Position) -> None:
    return None


def indistinct(position: Position) -> GameError:
    return GameError(
        f"A book cannot tell {rules.describe(position)} from another position, as they differ only "
        "in which nameless object they hold. Give the game a @hooks.key."
    )


def untrue(position: Position | None) -> GameError:
    shown = "A position" if position is None else rules.describe(position)
    return GameError(
        f"{shown} has the key of a position with another value. "
        "Mend or remove @hooks.key; `outplay check` can find an example."
    )


def text_key(position: Position) -> int:
    with rules.blaming_the_game():
        # Another library's state is known by what its adapter tells it apart by.
        told = getattr(position, "_outplay_key", position)
        return int.from_bytes(outline_of(told).encode(), "big")


def keyer_of(keying: Keying) -> Keyer:
    """Raises ValueError or TypeError for data that is no keying."""
    match keying:
        case ["text"]:
            return text_key
        case ["hook", int(low), int(high), int(bits)] if 0 < bits < 2**16:
            return lambda one: key % 2**bits if low <= (key := hook_key(one)) <= high else None
        case ["fields", [*unread], layout]:
            write, skipped = _writer(layout), _ByName({(a, b): c for a, b, c in unread})

            def key_of_fields(position: Position) -> int | None:
                with suppress(Misfit):
                    return int.from_bytes(write(flattened(position, skipped)), "little")
                return None

            return key_of_fields
    raise ValueError(keying)


class _ByName(Mapping[tuple[type, str], bool]):
    """The attributes that the rules never read, of classes that are known by their names."""

    def __init__(self, named: dict[tuple[str, str], bool]) -> None:
        self._named = named

    def __getitem__(self, attribute: tuple[type, str]) -> bool:
        return self._named[attribute[0].__name__, attribute[1]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)


def spelled(value: Any) -> str:
    """The name of a set's member. Equal numbers have one name, whatever their classes."""
    if isinstance(value, Integral) and not isinstance(value, enum.Enum):
        return str(int(value))
    return f"({','.join(map(spelled, value))})" if type(value) is tuple else digest_of(value)


def _writer(layout: Any) -> _Writer:
    match layout:
        case ["int", int(size), int(low), int(high)]:
            return lambda value: _number(_within(value, low, high), size)
        case ["float"]:
            return lambda value: struct.pack("<d", _real(value))
        case ["choice", int(size), dict(numbers)]:
            return lambda value: _number(_among(digest_of(value), numbers), size)
        case ["set", int(size), dict(bits)]:
            return lambda value: _number(_bits(value, bits), size)
        case ["maybe", int(size), inner]:
            write = _writer(inner)
            return lambda value: bytes(size) if value is None else b"\1" + write(value)
        case ["either", int(size), [*options]]:
            return _either(size, list(map(_writer, options)))
        case ["run", int(size), str(cls), int(head), int(shortest), int(longest), item]:
            return _run(size, cls, head, range(shortest, longest + 1), _writer(item))
        case ["parts", str(cls), list() | None as names, str(variant), [*items]]:
            return _record(cls, names, variant, list(map(_writer, items)))
    raise ValueError(layout)


def _number(number: int, size: int) -> bytes:
    return (number & (1 << 8 * size) - 1).to_bytes(size, "little")


def _within(value: Any, low: int, high: int) -> int:
    is_whole = isinstance(value, Integral) or type(value).__name__ in ("bool", "bool_")
    _require(is_whole and low <= int(value) <= high)
    return int(value)


def _real(value: Any) -> float:
    _require(isinstance(value, Real) and (value != value or float(value) == value))
    return float(value)


def _among(name: str, numbers: Mapping[str, int]) -> int:
    _require(name in numbers)
    return numbers[name]


def _bits(value: Any, bits: Mapping[str, int]) -> int:
    _require(isinstance(value, set | frozenset))
    return sum(1 << _among(spelled(member), bits) for member in value)


def _either(size: int, options: list[_Writer]) -> _Writer:
    def write(value: Any) -> bytes:
        for number, option in enumerate(options):
            with suppress(Misfit):
                return (bytes([number]) + option(value)).ljust(size, b"\0")
        raise Misfit

    return write


def _run(size: int, cls: str, head: int, lengths: range, item: _Writer) -> _Writer:
    def write(value: Any) -> bytes:
        _require(type(value).__name__ == cls and len(value) in lengths)
        return (_number(len(value), head) + b"".join(map(item, value))).ljust(size, b"\0")

    return write


def _record(cls: str, names: list[str] | None, variant: str, items: list[_Writer]) -> _Writer:
    def parts_of(value: Any) -> Any:
        if names is None:
            _require(type(value).__name__ == cls)
            return (value.start, value.stop, value.step) if type(value) is range else value
        found = struct_of(value)
        if not found or found.cls.__name__ != cls or spelled(found.variant) != variant:
            raise Misfit
        held = dict(zip(found.names, found.parts, strict=True))
        _require(held.keys() <= set(names))
        return [held.get(name, Absent) for name in names]

    def write(value: Any) -> bytes:
        _require(len(parts := parts_of(value)) == len(items))
        return b"".join([item(part) for item, part in zip(items, parts, strict=True)])

    return write


def _require(holds: bool) -> None:
    if not holds:
        raise Misfit

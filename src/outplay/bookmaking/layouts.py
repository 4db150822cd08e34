"""Describes how compiled code lays a position out, as the plain data that a book's keys go by."""

from collections.abc import Callable, Iterable
from typing import Any

from outplay.compiler.runtime.build import Build
from outplay.compiler.types import kinds, layout
from outplay.engine.books.keys import Keying, spelled
from outplay.game.moves import digest_of


class Indistinct(Exception):
    """Two things that a field may hold have the same name, as two plain `object()`s do."""


def keying_of(build: Build) -> Keying:
    unread = sorted([cls.__name__, name, is_list] for (cls, name), is_list in build.unread.items())
    return ["fields", unread, _described(build.position)]


def _described(kind: kinds.Type) -> list[Any]:
    size = layout.size_of(kind)
    match kind:
        case kinds.Int():
            return ["int", size, kind.low, kind.high]
        case kinds.Float():
            return ["float"]
        case kinds.Symbol():
            return ["choice", size, _named(zip(kind.values, kind.choices, strict=True), digest_of)]
        case kinds.Const():
            return ["choice", 0, {digest_of(kind.value): 0}]
        case kinds.Fixed():
            return ["choice", 0, {digest_of(kind.flat): 0}]
        case kinds.Bits():
            bits = range(kinds.universe(kind.element))
            members = ((layout.member_at(bit, kind.element), bit) for bit in bits)
            return ["set", size, _named(members, spelled)]
        case kinds.Maybe():
            return ["maybe", size, _described(kind.inner)]
        case kinds.Either():
            return ["either", size, list(map(_described, kind.options))]
        case kinds.Run():
            lengths = layout.length_size(kind), kind.shortest, kind.longest
            return ["run", size, kind.cls.__name__, *lengths, _described(kind.element)]
        case kinds.Record():
            names = None if kind.names is None else list(kind.names)
            items = list(map(_described, kind.items))
            return ["parts", kind.cls.__name__, names, spelled(kind.variant), items]
    return ["choice", 0, {}]  # The item of a list that is always empty.


def _named(numbered: Iterable[tuple[Any, int]], name_of: Callable[[Any], str]) -> dict[str, int]:
    names: dict[str, int] = {}
    for value, number in numbered:
        if names.setdefault(name_of(value), number) != number:
            raise Indistinct
    return names

"""Makes lists, dicts, sets and objects of a flat position or move, for the game's code to use."""

import collections
import types
from collections.abc import Hashable
from functools import partial
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import containers, flow, integers, objects, sequences
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.members import is_array
from outplay.compiler.emit.program import Unit
from outplay.compiler.emit.queries import index_of, is_open
from outplay.compiler.errors import Unsupported
from outplay.compiler.types.flat import ANY, Absent, Path, Ref
from outplay.compiler.types.kinds import (
    NONE,
    Bits,
    Cell,
    Const,
    Fixed,
    Object,
    Record,
    Run,
    Type,
    Value,
    classes_of,
    const,
    inner_types,
    parts_of,
    rebuilt,
)
from outplay.game.classes import is_frozen_class


def homes_in(kind: Type) -> list[Hashable]:
    """Those that a flat type refers to."""
    refs = (part for part in inner_types(kind) if isinstance(part, Record) and part.cls is Ref)
    return list(dict.fromkeys(ref.variant for ref in refs))


def is_as_it_lies(kind: Type) -> bool:
    """Whether a flat value holds nothing that can change, so that it serves as it is."""
    return not any(
        isinstance(part, Fixed)
        or (isinstance(part, Run | Bits) and classes_of(part) & {list, set})
        or (isinstance(part, Record) and part.names is not None and not is_frozen_class(part.cls))
        for part in inner_types(kind)
    )


def thawed(em: Emitter, flat: Value, site: str) -> Value:
    if is_as_it_lies(flat.type):
        return flat
    with em.in_every_root(site), em.making():
        return _Thawer(em, flat.type).value(flat, ())


class _Thawer:
    def __init__(self, em: Emitter, kind: Type) -> None:
        self._em = em
        self._homes = {home: sequences.new_list(em, em.cell(home)) for home in homes_in(kind)}

    def value(self, flat: Value, path: Path) -> Value:
        em, kind = self._em, flat.type
        if is_as_it_lies(kind):
            return flat
        if isinstance(kind, Fixed):
            return const(kind.value)
        if is_open(flat):
            return flow.split(em, flat, lambda known: self.value(known, path))
        if isinstance(kind, Bits):
            if frozenset in kind.classes:
                raise Unsupported("a set that is frozen in only some positions", "Keep to one.")
            return self._at_home(em.helper(set, flat), path)
        if isinstance(kind, Run):
            made = self._list(flat, path, at_home=kind.cls is list)
            return sequences.finished(em, made, kind.cls)
        assert isinstance(kind, Record)
        return self._record(kind, parts_of(flat) or [], path)

    def _at_home(self, made: Value, path: Path) -> Value:
        (cls,) = classes_of(made.type)
        if home := self._homes.get((path, cls)):
            sequences.append(self._em, home, made)
        return made

    def _list(
        self, flat: Value, path: Path, at_home: bool = False, made: Value | None = None
    ) -> Value:
        """The items of a run in a new list, or in one that has been made for them."""
        em, kind = self._em, flat.type
        assert isinstance(kind, Run)
        made = made or self._room(flat)
        if at_home:
            self._at_home(made, path)

        def step(index: str) -> None:
            with em.inside(ANY):
                item = self.value(sequences.element(em, flat, index), (*path, ANY))
                sequences.append(em, made, item)

        if not is_as_it_lies(kind.element):
            em.repeat(sequences.length(em, flat).reg, step)
        return made

    def _room(self, flat: Value) -> Value:
        """A list for a run's items. If they need no thawing, it has them already."""
        assert isinstance(flat.type, Run)
        if is_as_it_lies(flat.type.element):
            return sequences.list_from(self._em, flat)
        return sequences.new_list(self._em, None, sequences.length(self._em, flat))

    def _record(self, kind: Record, parts: list[Value], path: Path) -> Value:
        em, cls = self._em, kind.cls
        if cls is Ref:
            home = self._homes[kind.variant]
            return sequences.element(em, home, integers.sized(em, index_of(em, parts[0]), 64))
        if is_array(Value(kind)):
            data = self._list(parts[0], (*path, "data"))
            return self._at_home(rebuilt(kind, [data, *parts[1:]]), path)
        if issubclass(cls, dict | collections.deque):
            return self._container(kind, parts, path)
        if kind.names is None or cls is types.MethodType or is_frozen_class(cls):
            items = []
            for n, part in enumerate(parts):
                with em.inside(n):
                    items.append(self.value(part, (*path, kind.names[n] if kind.names else ANY)))
            return rebuilt(kind, items)
        made = self._at_home(objects.new(em, cls, em.cell(cls)), path)
        for name, part in zip(kind.names, parts, strict=True):
            with em.inside(name):
                self._attribute(made, name, part, (*path, name))
        return made

    def _container(self, kind: Record, parts: list[Value], path: Path) -> Value:
        em = self._em
        runs: dict[str, Any] = dict(zip(kind.names or (), parts, strict=True))
        factory, lists = runs.pop("factory", NONE), {}
        for name, run in runs.items():
            with em.inside(name):
                lists[name] = self._room(run)
        made = containers.new(em, prelude.STANDING_FOR[kind.cls], **lists, default_factory=factory)
        self._at_home(made, path)
        for name, run in runs.items():
            with em.inside(name):
                self._list(run, (*path, name), made=lists[name])
        return made

    def _attribute(self, made: Value, name: str, flat: Value, path: Path) -> None:
        em, kind = self._em, made.type
        assert isinstance(kind, Object)

        def put(known: Value) -> Value:
            if is_open(known) and type in classes_of(known.type):
                flow.split(em, known, put)
            elif known.type != Const(Absent):
                objects.put(em, made, name, self.value(known, path))
            return NONE

        if self._homes or is_as_it_lies(flat.type):
            put(flat)
        else:
            # Most questions need few of a position's lists, but only their code will tell which.
            em.when(em.in_the_end(partial(_is_read, em.unit, kind.cell, name)), lambda: put(flat))


def _is_read(unit: Unit, cell: Cell, name: str) -> bool:
    return any(other == name and owner.root is cell.root for owner, other in unit.read)

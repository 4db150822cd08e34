"""Writes a position or a move out flat, as the type that has been guessed for it.

Whatever does not fit fails the guess. That includes an object that is met twice, where the type
has no `Ref` for it.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import flow, integers, memory, objects, sequences, sets
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.integers import literal
from outplay.compiler.emit.members import class_of, is_array
from outplay.compiler.emit.program import Part
from outplay.compiler.emit.queries import index_of, is_open, table_in
from outplay.compiler.emit.thawing import homes_in
from outplay.compiler.emit.visits import Visits, shareable
from outplay.compiler.errors import Needed, Unsupported
from outplay.compiler.types import layout
from outplay.compiler.types.baggage import site_of
from outplay.compiler.types.flat import ANY, Absent, Path, Ref
from outplay.compiler.types.kinds import (
    NONE,
    WORD,
    AnySequence,
    Bits,
    Const,
    Either,
    Fixed,
    Int,
    List,
    Maybe,
    Object,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Value,
    classes_of,
    const,
    holds_scope,
    inner_types,
    is_scratch,
    name_of,
    named,
    parts_of,
)
from outplay.compiler.types.lattice import are_equal_tables, family
from outplay.compiler.types.shape import Step
from outplay.game.classes import Sort, sort_of
from outplay.game.tokens import TOKENS
from outplay.game.values import is_plain

_UNLIKE = "a position or a move that keeps taking new forms", "Keep each part to a few types."
_SHARED = "a list or an object that is held in ever new places", "Keep a copy in each."
_VIEWS = "a position with two arrays that share memory", "Keep a copy in one of them."
_CONSTANTS = "a position or a move that holds several constant lists", "Keep copies of them there."
_HOME = 2**32


def _is_leaf(kind: Type) -> bool:
    """Whether a value holds nothing that can change, and no struct."""
    for part in inner_types(kind, members=False):
        if isinstance(part, Const | Symbol):
            values = [part.value] if isinstance(part, Const) else part.values
            if not all(map(_is_held_as_it_is, values)):
                return False
        elif isinstance(part, Bits):
            if set in part.classes:
                return False
        elif (
            isinstance(part, List | Set | Object | AnySequence)
            or holds_scope(part)
            or (isinstance(part, Record | Run) and not issubclass(part.cls, tuple | str | range))
        ):
            return False
    return True


def _is_held_as_it_is(value: Any) -> bool:
    if sort_of(value) is Sort.TUPLE:
        return all(map(_is_held_as_it_is, value))
    return is_plain(value) or id(value) in TOKENS or sort_of(value) in (Sort.SHARED, Sort.FROZENSET)


def freeze(em: Emitter, value: Value, target: Type, out: str, site: str) -> None:
    """Write to memory that is all zeros, and note the parts that `target` should take in."""
    with em.inside(em.frame.node), em.making():
        _Freezer(em, value.type, target, site).write(value, target, out)


class _Freezer:
    def __init__(self, em: Emitter, kind: Type, target: Type, site: str) -> None:
        self._em, self._site = em, site
        self._homes = {home: self._counter() for home in homes_in(target)}
        self._shareable = shareable(kind)
        self._visits = Visits(em) if self._shareable or self._homes else None
        self._constants = self._counter()

    def _counter(self) -> str:
        self._em.zero(counter := self._em.on_stack(8), 8)
        return counter

    def _count(self, counter: str) -> str:
        """The count so far, to which one is then added."""
        em = self._em
        count = em.op(f"load i64, ptr {counter}")
        em.do(f"store i64 {em.op(f'add i64 {count}, 1')}, ptr {counter}")
        return count

    def write(
        self, value: Value, target: Type, at: str, path: Path = (), steps: tuple[Step, ...] = ()
    ) -> None:
        em, kind = self._em, value.type
        if _is_leaf(kind):
            return self._leaf(value, target, at, steps)
        if is_open(value):
            flow.in_each_case(em, value, lambda known: self.write(known, target, at, path, steps))
            return None
        value = self._opened(value)
        handle = _handle_of(value)
        if handle is None or not self._visits:
            return self._contents(value, target, at, path, steps)
        home, visits = (path, class_of(value)), self._visits
        if not self._homes and handle.type.cell.root not in self._shareable:  # type: ignore[union-attr]
            return self._contents(value, target, at, path, steps)

        def first() -> None:
            word = const(-1)
            if home in self._homes:
                start = list(self._homes).index(home) * _HOME
                word = Value(WORD, (em.op(f"add i64 {self._count(self._homes[home])}, {start}"),))
            visits.note(handle, word)
            self._contents(value, target, at, path, steps)

        known, word = visits.find(handle)
        flow.choose(em, known, lambda: self._again(value, word, target, at, steps), first)
        return None

    def _leaf(self, value: Value, target: Type, at: str, steps: tuple[Step, ...]) -> None:
        em = self._em
        em.unit.parts.append(Part(self._site, steps, value.type, em.place()))
        memory.store(em, at, em.convert(value, target, self._site))

    def _opened(self, value: Value) -> Value:
        """A constant in the form of one that is not. Two might be the same, so one is the limit."""
        em, kind = self._em, value.type

        def count() -> None:
            em.guess(em.op(f"icmp eq i64 {self._count(self._constants)}, 0"), None, _CONSTANTS)

        data = (parts_of(value) or [NONE])[0] if is_array(value) else value
        if isinstance(data.type, List | Set):
            if data.type.cell.root.borrows:
                lent = sets.is_borrowed if isinstance(data.type, Set) else sequences.is_borrowed
                em.when(lent(em, data), count)
            return value
        if classes_of(data.type) & {list, set, dict} and not is_scratch(kind):
            count()
        if type(table_in(value)) is dict:
            return em.helper(dict, value)
        if isinstance(kind, Const) and not isinstance(kind.value, tuple):
            value = em.convert(value, em.lattice.opened(kind))
        if isinstance(value.type, Symbol | AnySequence) or holds_scope(kind):
            what = (
                f"the constant {name_of(kind)}" if isinstance(kind, Const) else f"a {name_of(kind)}"
            )
            raise Unsupported(
                f"{what} in a position or a move", "Keep a list or a new object there."
            )
        return value

    def _again(
        self, value: Value, word: Value, target: Type, at: str, steps: tuple[Step, ...]
    ) -> None:
        """Write a reference to what has been written before."""
        em, number = self._em, index_of(self._em, word)
        em.guess(not is_array(value), None, _VIEWS)
        home, place = integers.divide(em, number, literal(_HOME))
        merge = flow.Merge(em)
        for option in em.lattice.options(target):
            if isinstance(option, Record) and option.cls is Ref:
                wanted = literal(list(self._homes).index(option.variant))
                here, elsewhere = em.fork(integers.compare(em, "==", home, wanted))
                ordinal = integers.value_of(integers.within(em, place, 0, 2**15 - 1))
                ref = named(Ref, {"number": ordinal}, option.variant)
                merge.attempt(here, lambda ref=ref: self._leaf(ref, target, at, steps))  # type: ignore[misc]
                em.resume(elsewhere)
        merge.attempt(em.state(), lambda: em.guess(False, self._site, _SHARED))
        merge.close()

    def _option(self, key: Hashable, target: Type, at: str) -> tuple[Type, str]:
        """The target's option for a family, which is now marked as the one, and where it lies."""
        em = self._em
        options = (
            target.options if isinstance(target, Either) else [getattr(target, "inner", target)]
        )
        families = [family(option) for option in options]
        em.guess(key in families, self._site, _UNLIKE)
        if isinstance(target, Either | Maybe):
            em.do(f"store i8 {families.index(key) + isinstance(target, Maybe)}, ptr {at}")
            at = em.offset(at, 1)
        return options[families.index(key)], at

    def _contents(
        self, value: Value, target: Type, at: str, path: Path, steps: tuple[Step, ...]
    ) -> None:
        em, kind, cls = self._em, value.type, class_of(value)
        if sets.is_set(value) or sets.is_listed(value):
            members = sets.frozen(
                em, value if sets.is_set(value) else em.helper(prelude.set_of, value)
            )
            assert isinstance(members.type, Bits)
            return self._leaf(
                Value(Bits(members.type.element, frozenset({cls})), members.regs), target, at, steps
            )
        key = family(kind) if isinstance(kind, Record) and kind.variant else cls
        target, at = self._option(key, target, at)
        if isinstance(target, Run):
            return self._run(value, target, at, path, (*steps, (key, None)))
        assert isinstance(target, Record)
        parts = self._parts(value, target)
        for n, (name, item) in enumerate(
            zip(target.names or [ANY] * len(parts), target.items, strict=True)
        ):
            below = (*path, name), (*steps, (key, n))
            with em.inside(n):
                if isinstance(item, Fixed):
                    parts[n](lambda part: _check_fixed(part, item, cls, name))  # noqa: B023
                elif isinstance(item, Run) and (is_scratch(kind) or is_array(value)):
                    inner = (*below[1], (list, None))
                    parts[n](lambda part: self._run(part, item, at, below[0], inner))  # noqa: B023
                else:
                    parts[n](lambda part: self.write(part, item, at, *below))  # noqa: B023
            at = em.offset(at, layout.size_of(item))
        return None

    def _parts(
        self, value: Value, target: Record
    ) -> list[Callable[[Callable[[Value], None]], Any]]:
        """For each of the target's items, what passes the value's part to a writer."""
        em, kind = self._em, value.type
        if isinstance(kind, Object):
            for name in objects.names_of(value):
                if target.item(name) is None:
                    em.guess(em.negate(objects.has(em, value, name)), self._site, _UNLIKE)
            return [
                partial(self._attribute, value, name, item)
                for name, item in zip(target.names or (), target.items, strict=True)
            ]
        if is_array(value):
            value = em.helper(prelude.by_rows, value)
        parts = parts_of(value)
        if parts is None:
            count = integers.compare(
                em, "==", sequences.length(em, value), literal(len(target.items))
            )
            em.guess(count, self._site, _UNLIKE)
            parts = [sequences.element(em, value, str(n)) for n in range(len(target.items))]
        elif target.names is not None:
            names = getattr(kind, "names", None) or kind.cls._fields  # type: ignore[union-attr]
            held = dict(zip(names, parts, strict=True))
            held.setdefault("factory", held.get("default_factory", NONE))
            for name in names:
                if (target.cls, name) in em.program.unread:
                    del held[name]
            parts = [held.get(name, const(Absent)) for name in target.names]
        em.guess(len(parts) == len(target.items), self._site, _UNLIKE)
        return [partial(_given, part) for part in parts]

    def _attribute(
        self, value: Value, name: str, item: Type, write: Callable[[Value], None]
    ) -> None:
        em = self._em
        present = objects.has(em, value, name)
        if not any(
            isinstance(one, Symbol) and Absent in one.values for one in em.lattice.options(item)
        ):
            em.guess(present, self._site, _UNLIKE)
            present = True
        flow.choose(
            em, present, lambda: write(objects.get(em, value, name)), lambda: write(const(Absent))
        )

    def _run(self, value: Value, target: Run, at: str, path: Path, steps: tuple[Step, ...]) -> None:
        em, site = self._em, self._site
        if (items := parts_of(value)) is None:
            value = sequences.viewed(em, value)
            assert isinstance(value.type, Run)
            if leaves := _is_leaf(value.type.element):
                em.unit.parts.append(Part(site, steps, value.type.element, em.place()))
        count = sequences.length(em, value)
        em.guess(
            integers.is_between(em, count, target.shortest, target.longest), site, sequences.SHAPE
        )
        count = integers.within(em, count, target.shortest, target.longest)
        if head := layout.length_size(target):
            memory.store(em, at, Value(Int(0, target.longest), (count.reg,)))
        data, size = em.offset(at, head), layout.size_of(target.element)
        if items is None and leaves:
            return sequences.fill(em, data, target.element, value, count, site)

        def step(index: str, item: Value | None = None) -> None:
            place = em.offset(data, em.op(f"mul i64 {index}, {size}"))
            with em.inside((ANY, item and index)):
                item = item or sequences.element(em, value, index)
                self.write(item, target.element, place, (*path, ANY), steps)

        if items is None:
            return em.repeat(count.reg, step)
        for n, item in enumerate(items):
            step(str(n), item)
        return None


def _given(part: Value, write: Callable[[Value], None]) -> None:
    write(part)


def _handle_of(value: Value) -> Value | None:
    """The list, set or object by which it is known whether a value has been met before."""
    kind = value.type
    if isinstance(kind, Record) and (is_array(value) or is_scratch(kind)):
        fields = dict(zip(kind.names or kind.cls._fields, parts_of(value) or (), strict=True))
        value = fields.get("data") or fields.get("names") or fields.get("items") or NONE
    return value if isinstance(value.type, List | Set | Object) else None


def _check_fixed(value: Value, fixed: Fixed, cls: type, name: str) -> None:
    if value.type != Const(fixed.value) and not are_equal_tables(value.type, Const(fixed.value)):
        raise Needed(site_of(cls, name))

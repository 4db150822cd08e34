"""Branches and loops: where paths meet, each variable gets one type and its registers a phi."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from outplay.compiler.emit import integers, memory
from outplay.compiler.emit.blocks import phi, switch
from outplay.compiler.emit.emitter import Checkpoint, Emitter, Test
from outplay.compiler.emit.module import SHORT_LOOP
from outplay.compiler.emit.program import Variable
from outplay.compiler.errors import Unsupported
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import (
    NONE,
    Cell,
    Clash,
    Const,
    Either,
    Int,
    Maybe,
    Packed,
    Run,
    Symbol,
    Type,
    Unreachable,
    Value,
    const,
    holds_scope,
    options_of,
    registers,
)
from outplay.compiler.types.lattice import few_values

_RESULT = (-1, "")
_KEPT = (
    "a function or a generator that is kept from one round of a loop to the next",
    "Keep its results in a list.",
)
_GONE = Value(Clash(*_KEPT))


class Merge:
    """A point that several paths lead to, each perhaps with a value."""

    def __init__(self, em: Emitter, arms: list[tuple[Checkpoint, Value]] | None = None) -> None:
        self.em = em
        self.arms = arms or []

    def add(self, value: Value = NONE) -> None:
        self.arms.append((self.em.state(), value))

    def add_state(self, state: Checkpoint | None) -> None:
        if state:
            self.arms.append((state, NONE))

    def attempt(self, state: Checkpoint | None, path: Callable[[], Value | None]) -> None:
        """Compile a path from a state, and lead it here if it comes to its end."""
        try:
            self.em.resume(state)
            self.add(path() or NONE)
        except Unreachable:
            pass

    def state(self) -> Checkpoint | None:
        if not self.arms:
            return None
        self.close()
        return self.em.state()

    def close(self, target: Type | None = None) -> Value:
        """Go on from here, with the value that the paths bring."""
        em = self.em
        if len(self.arms) < 2 and (target is None or not self.arms):
            em.resume(self.arms[0][0] if self.arms else None)
            return self.arms[0][1]
        columns = [state.variables | {_RESULT: value} for state, value in self.arms]
        merged, wanted = {}, {}
        for name, first in columns[0].items():
            values = [column.get(name) for column in columns]
            if name is _RESULT and target is not None:
                wanted[name] = target
            elif values.count(first) == len(values):
                merged[name] = first
            elif all(values):
                try:
                    wanted[name] = joined(em, [value.type for value in values if value])
                except Unsupported as error:
                    if name is _RESULT:
                        raise
                    merged[name] = Value(Clash(error.cause, error.remedy))

        meeting, incoming = em.new_block(), []
        for (state, _), column in zip(self.arms, columns, strict=True):
            em.resume(state)
            try:
                values_here = {name: em.convert(column[name], wanted[name]) for name in wanted}
            except Unreachable:
                continue
            incoming.append((em.block.label, values_here))
            em.do(f"br label %{meeting.label}")
        em.resume(Checkpoint(meeting, merged) if incoming else None)
        for name, kind in wanted.items():
            regs = []
            for n, part in enumerate(registers(kind)):
                sources = [(here[name].regs[n], label) for label, here in incoming]
                alike = len({reg for reg, _ in sources}) == 1
                regs.append(sources[0][0] if alike else em.op(phi(part, sources)))
            merged[name] = Value(kind, tuple(regs))
        return merged.pop(_RESULT)


def joined(em: Emitter, kinds: list[Type]) -> Type:
    """The type of a value that comes by several paths."""
    for kind in kinds:
        if isinstance(kind, Clash):
            raise Unsupported(kind.cause, kind.remedy)
    return reduce(em.lattice.join_paths, kinds)


def choose(
    em: Emitter, test: Test, yes: Callable[[], Value | None], no: Callable[[], Value | None]
) -> Value:
    merge = Merge(em)
    for state, path in zip(em.fork(test), (yes, no), strict=True):
        merge.attempt(state, path)
    return merge.close()


def can_split(value: Value) -> bool:
    return isinstance(value.type, Symbol | Maybe | Either) or few_values(value.type) is not None


def split(
    em: Emitter, value: Value, path: Callable[[Value], Value], target: Type | None = None
) -> Value:
    """Compile a path once for each thing that the value can be, with that thing known.

    This is how a symbol gets every operation that Python has, with exactly Python's result.
    """
    kind, merge, node = value.type, Merge(em), em.frame.node
    if isinstance(kind, Maybe):
        cases = (Value(kind.inner, value.regs[1:]), NONE)
        for n, (state, known) in enumerate(zip(em.fork(value.regs[0]), cases, strict=True)):
            with em.inside((node, "case", n)):
                merge.attempt(state, lambda known=known: path(known))  # type: ignore[misc]
        return merge.close(target)

    if isinstance(kind, Either):
        blocks, variables = {n: em.new_block() for n in range(len(kind.options))}, em.variables
        em.do(switch("i64", value.regs[0], blocks))
        for n, option in enumerate(options_of(value)):
            with em.inside((node, "case", n)):
                state = Checkpoint(blocks[n], dict(variables))
                merge.attempt(state, partial(_if_it_compiles, em, path, option))
        return merge.close(target)

    number = integers.Number(value.regs[0], *_range(kind))
    if isinstance(kind, Symbol):
        choices = dict(zip(kind.choices, kind.values, strict=True))
    else:
        choices = {int(choice): choice for choice in few_values(kind) or ()}
    before, size = em.state(), em.size
    blocks = {code: em.new_block() for code in choices}
    for code, choice in choices.items():
        with em.inside((node, "case", Const(choice))):
            state = Checkpoint(blocks[code], dict(before.variables))
            merge.attempt(state, lambda choice=choice: path(const(choice)))  # type: ignore[misc]
    idle = em.size == size and all(state.variables == before.variables for state, _ in merge.arms)
    em.resume(before)
    if idle and len(merge.arms) == len(choices):
        results = dict(zip(choices, (result for _, result in merge.arms), strict=True))
        if found := _looked_up(em, number, results):
            return found if target is None else em.convert(found, target)
    if not blocks:
        raise Unreachable
    em.do(switch(f"i{number.width}", number.reg, blocks))
    return merge.close(target)


def in_each_case(em: Emitter, value: Value, action: Callable[[Value], object]) -> None:
    """As `split`, for a path that gives nothing."""

    def path(known: Value) -> Value:
        action(known)
        return NONE

    split(em, value, path)


def _if_it_compiles(em: Emitter, path: Callable[[Value], Value], option: Value) -> Value:
    """An attribute or an item has every type that it is ever given, and few of them here."""
    subject = em.path, em.frame.node, Either
    if why := em.unit.notes.get(subject):
        em.guess(False, None, why)
    try:
        return path(option)
    except Unsupported as error:
        if not em.lattice.changes:
            em.unit.note(subject, (error.cause, error.remedy))
        raise


def _range(kind: Type) -> tuple[int, int]:
    return (kind.low, kind.high) if isinstance(kind, Int) else (0, 2**31)


def _looked_up(em: Emitter, number: integers.Number, results: dict[int, Value]) -> Value | None:
    """Where every case only gives a constant, a table does as well as code for each."""
    kinds = [result.type for result in results.values()]
    if not kinds or not all(isinstance(kind, Const) for kind in kinds):
        return None
    if kinds.count(kinds[0]) == len(kinds):
        return Value(kinds[0])
    first, last = min(results), max(results)
    constants: list[Any] = [results.get(n, results[first]).type for n in range(first, last + 1)]
    try:
        element = em.lattice.join_all(kinds)
        table = em.program.table([kind.value for kind in constants], Run(tuple, element, 0, 0))
    except Unsupported:
        return None
    if table is None or len(kinds) < 3:
        return None
    index = integers.subtract(em, integers.within(em, number, first, last), integers.literal(first))
    place = em.op(f"mul i64 {integers.sized(em, index, 64)}, {layout.size_of(element)}")
    return memory.load(em, em.offset(table, place), element)


def loop(em: Emitter, body: Callable[[str], None], short: bool) -> None:
    """Compile a loop. `body` gets the number of the round, and leaves by a `Merge` of its own.

    A first pass takes every variable to stay as it is. Those that did not get a cell, and the next
    pass gives them phis of the cell's type. A time limit can break into any loop but one that is
    sure to be `short` and has no other inside it.
    """
    carried = em.unit.carried.setdefault((em.path, em.frame.node), {})
    entering = {}
    for name, cell in carried.items():
        if name in em.variables:
            entering[name] = carry(em, cell, em.variables[name])
    homes = {}
    for name, value in entering.items():
        if isinstance(value.type, Packed):
            homes[name] = em.on_stack(em.program.sizes.position)
            em.copy(homes[name], value.regs[0], em.program.sizes.position)

    before, head, round_number = em.block, em.new_block(), em.register()
    em.do(f"br label %{head.label}")
    em.block = head
    for name, value in entering.items():
        regs = (homes[name],) if name in homes else tuple(em.register() for _ in value.regs)
        em.variables[name] = Value(value.type, regs)
    at_head, leaving = dict(em.variables), None

    em.loops += 1
    repeats = em.repeats = em.repeats + 1
    try:
        body(round_number)
        if em.repeats > repeats or not (short or _sheds_bits(em, at_head)):
            em.poll()
        leaving = _leave(em, carried, at_head, entering)
        for name, home in homes.items():
            em.copy(home, leaving[name].regs[0], em.program.sizes.position)
        following = em.op(f"add nsw i64 {round_number}, 1")
        em.do(f"br label %{head.label}, {SHORT_LOOP}")
    except Unreachable:
        leaving = None
    finally:
        em.loops -= 1

    counted = [("0", before.label)] + ([(following, em.block.label)] if leaving is not None else [])
    phis = [f"{round_number} = {phi('i64', counted)}"]
    for name, value in entering.items():
        for n, part in enumerate(() if name in homes else registers(value.type)):
            sources = [(value.regs[n], before.label)]
            if leaving is not None and leaving[name].type == value.type:
                sources.append((leaving[name].regs[n], em.block.label))
            phis.append(f"{at_head[name].regs[n]} = {phi(part, sources)}")
    head.lines[:0] = phis


def _sheds_bits(em: Emitter, at_head: dict[Variable, Value]) -> bool:
    """Whether each round takes a bit from a positive number, as the hottest loops of games do."""
    return any(
        len(old.regs) == len((new := em.variables.get(name, _GONE)).regs) == 1
        and em.origins.get(("fewer bits", new.regs[0])) == old.regs[0]
        for name, old in at_head.items()
    )


def _leave(
    em: Emitter,
    carried: dict[Variable, Cell],
    at_head: dict[Variable, Value],
    entering: dict[Variable, Value],
) -> dict[Variable, Value]:
    """The carried variables at the end of a round. Any other that changed joins them."""
    for name, old in at_head.items():
        new = em.variables.get(name, _GONE)
        if name not in entering and has_changed(em, old, new):
            carried[name] = Cell(em.place())
            em.lattice.changes += 1
            for value in (old, new):
                absorb(em, carried[name], value.type)
    # All widen before any is converted, as a conversion can find the end of the path.
    for name in entering:
        absorb(em, carried[name], em.variables[name].type)
    return {name: carry(em, carried[name], em.variables[name]) for name in entering}


def has_changed(em: Emitter, old: Value, new: Value) -> bool:
    """False if a variable only has a narrower range, which a test has proved."""
    if new is old or new == old:
        return False
    narrowed = isinstance(old.type, Int) and em.lattice.fits(new.type, old.type)
    return new.regs != old.regs or not narrowed


def absorb(em: Emitter, cell: Cell, kind: Type) -> None:
    try:
        if isinstance(kind, Clash):
            raise Unsupported(kind.cause, kind.remedy)
        if holds_scope(kind):
            raise Unsupported(*_KEPT)
        em.lattice.absorb(cell, kind, em.trusted)
    except Unsupported as error:
        if not isinstance(cell.type, Clash):
            em.lattice.changes += 1
            cell.own = Clash(error.cause, error.remedy)


def carry(em: Emitter, cell: Cell, value: Value) -> Value:
    absorb(em, cell, value.type)
    if isinstance(cell.type, Clash):
        return Value(cell.type)
    return em.convert(value, cell.type, cell.site)

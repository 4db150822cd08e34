"""Branches and loops: where paths meet, each variable gets one type and its registers a phi."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from outplay.compiler import convert, integers
from outplay.compiler.emitter import Emitter, State, Test, Variable
from outplay.compiler.lattice import few_values
from outplay.compiler.types import (
    NONE,
    Cell,
    Clash,
    Const,
    Int,
    Maybe,
    Packed,
    Symbol,
    Type,
    Unreachable,
    Unsupported,
    Value,
    const,
    holds_scope,
    registers,
)


class Merge:
    """A point that several paths lead to, each perhaps with a value."""

    def __init__(self, em: Emitter) -> None:
        self.em = em
        self.arms: list[tuple[State, Value]] = []

    def add(self, value: Value = NONE) -> None:
        self.arms.append((self.em.state(), value))

    def add_state(self, state: State | None) -> None:
        if state:
            self.arms.append((state, NONE))

    def attempt(self, state: State | None, path: Callable[[], Value | None]) -> None:
        """Compile a path from a state, and lead it here if it comes to its end."""
        try:
            self.em.resume(state)
            self.add(path() or NONE)
        except Unreachable:
            pass

    def state(self) -> State | None:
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
        result = (-1, "")
        columns = [state.variables | {result: value} for state, value in self.arms]
        merged, wanted = {}, {}
        for name, first in columns[0].items():
            values = [column.get(name) for column in columns]
            if name == result and target is not None:
                wanted[name] = target
            elif all(value is first or value == first for value in values):
                merged[name] = first
            elif None not in values:
                try:
                    wanted[name] = em.lattice.join_all(value.type for value in values if value)
                except Unsupported as error:
                    if name == result:
                        raise
                    merged[name] = Value(Clash(error.cause))

        meeting, incoming = em.new_block(), []
        for (state, _), column in zip(self.arms, columns, strict=True):
            em.resume(state)
            try:
                values_here = {name: convert.to(em, column[name], wanted[name]) for name in wanted}
            except Unreachable:
                continue
            incoming.append((em.block.label, values_here))
            em.do(f"br label %{meeting.label}")
        em.resume(State(meeting, merged) if incoming else None)
        for name, kind in wanted.items():
            regs = []
            for n, part in enumerate(registers(kind)):
                sources = [(here[name].regs[n], label) for label, here in incoming]
                alike = len({reg for reg, _ in sources}) == 1
                regs.append(sources[0][0] if alike else em.op(_phi(part, sources)))
            merged[name] = Value(kind, tuple(regs))
        return merged.pop(result)


def _phi(part: str, sources: list[tuple[str, str]]) -> str:
    return f"phi {part} " + ", ".join(f"[{reg}, %{label}]" for reg, label in sources)


def choose(
    em: Emitter, test: Test, yes: Callable[[], Value | None], no: Callable[[], Value | None]
) -> Value:
    merge = Merge(em)
    for state, path in zip(em.fork(test), (yes, no), strict=True):
        merge.attempt(state, path)
    return merge.close()


def can_split(value: Value) -> bool:
    return isinstance(value.type, Symbol | Maybe) or few_values(value.type) is not None


def split(
    em: Emitter, value: Value, path: Callable[[Value], Value], target: Type | None = None
) -> Value:
    """Compile a path once for each thing that the value can be, with that thing known.

    This is how a symbol gets every operation that Python has, with exactly Python's result.
    """
    kind, merge = value.type, Merge(em)
    cases: list[tuple[Callable[[], Test], Value]]
    if isinstance(kind, Maybe):
        cases = [(lambda: value.regs[0], Value(kind.inner, value.regs[1:])), (bool, NONE)]
    else:
        choices = em.lattice.choices(kind) if isinstance(kind, Symbol) else few_values(kind) or []
        number = integers.Number(value.regs[0], *_range(kind))

        def is_choice(choice: Any) -> Callable[[], Test]:
            code = em.lattice.number(choice) if isinstance(kind, Symbol) else int(choice)
            return lambda: integers.compare(em, "==", number, integers.literal(code))

        cases = [(is_choice(choice), const(choice)) for choice in choices]
    for n, (test, known) in enumerate(cases):
        here, rest = em.fork(n == len(cases) - 1 or test())
        with em.inside((em.frame.node, "case", known.type if isinstance(known.type, Const) else 0)):
            merge.attempt(here, lambda known=known: path(known))  # type: ignore[misc]
        if rest is None:
            break
        em.resume(rest)
    return merge.close(target)


def _range(kind: Type) -> tuple[int, int]:
    return (kind.low, kind.high) if isinstance(kind, Int) else (0, 2**31)


def repeat(em: Emitter, count: str | int, step: Callable[[str], None]) -> None:
    """A plain counted loop whose body touches no variable."""
    before, head, body, after = em.block, em.new_block(), em.new_block(), em.new_block()
    index, variables = em.register(), em.variables
    em.do(f"br label %{head.label}")
    em.block = head
    more = em.op(f"icmp slt i64 {index}, {count}")
    em.do(f"br i1 {more}, label %{body.label}, label %{after.label}")
    em.block, sources = body, [("0", before.label)]
    em.variables, em.loops = dict(variables), em.loops + 1
    try:
        step(index)
        sources.append((em.op(f"add nsw i64 {index}, 1"), em.block.label))
        em.do(f"br label %{head.label}")
    except Unreachable:
        pass
    head.lines.insert(0, f"{index} = {_phi('i64', sources)}")
    em.block, em.variables, em.loops = after, variables, em.loops - 1


def loop(em: Emitter, body: Callable[[str], None]) -> None:
    """Compile a loop. `body` gets the number of the round, and leaves by a `Merge` of its own.

    A first pass takes every variable to stay as it is. Those that did not get a cell, and the next
    pass gives them phis of the cell's type.
    """
    carried = em.unit.carried.setdefault((em.path, em.frame.node), {})
    entering = {}
    for name, cell in carried.items():
        if name in em.variables:
            entering[name] = _carry(em, cell, em.variables[name])
    homes = {}
    for name, value in entering.items():
        if isinstance(value.type, Packed):
            homes[name] = em.on_stack(em.program.position_size)
            em.copy(homes[name], value.regs[0], em.program.position_size)

    before, head, round_number = em.block, em.new_block(), em.register()
    em.do(f"br label %{head.label}")
    em.block = head
    for name, value in entering.items():
        regs = (homes[name],) if name in homes else tuple(em.register() for _ in value.regs)
        em.variables[name] = Value(value.type, regs)
    at_head, leaving = dict(em.variables), None

    em.loops += 1
    try:
        body(round_number)
        leaving = _leave(em, carried, at_head, entering)
        for name, home in homes.items():
            em.copy(home, leaving[name].regs[0], em.program.position_size)
        following = em.op(f"add nsw i64 {round_number}, 1")
        em.do(f"br label %{head.label}{em.program.short_loop_tag()}")
    except Unreachable:
        leaving = None
    finally:
        em.loops -= 1

    counted = [("0", before.label)] + ([(following, em.block.label)] if leaving is not None else [])
    phis = [f"{round_number} = {_phi('i64', counted)}"]
    for name, value in entering.items():
        for n, part in enumerate(() if name in homes else registers(value.type)):
            sources = [(value.regs[n], before.label)]
            if leaving is not None and leaving[name].type == value.type:
                sources.append((leaving[name].regs[n], em.block.label))
            phis.append(f"{at_head[name].regs[n]} = {_phi(part, sources)}")
    head.lines[:0] = phis


def _leave(
    em: Emitter,
    carried: dict[Variable, Cell],
    at_head: dict[Variable, Value],
    entering: dict[Variable, Value],
) -> dict[Variable, Value]:
    """The carried variables at the end of a round. Any other that changed joins them."""
    for name, old in at_head.items():
        new = em.variables.get(name, Value(Clash("a variable that is deleted in a loop")))
        if new is old or name in entering:
            continue
        if new.regs != old.regs or not _narrows(em, new.type, old.type):
            carried[name] = Cell(em.place())
            em.lattice.changes += 1
            for value in (old, new):
                _absorb(em, carried[name], value.type)
    # All widen before any is converted, as a conversion can find the end of the path.
    for name in entering:
        _absorb(em, carried[name], em.variables[name].type)
    return {name: _carry(em, carried[name], em.variables[name]) for name in entering}


def _narrows(em: Emitter, new: Type, old: Type) -> bool:
    return new == old or (isinstance(old, Int) and em.lattice.fits(new, old))


def _absorb(em: Emitter, cell: Cell, kind: Type) -> None:
    try:
        if holds_scope(kind):
            raise Unsupported("a function that is kept from one round of a loop to the next")
        em.lattice.absorb(cell, kind, em.trusted)
    except Unsupported as error:
        em.lattice.changes += not isinstance(cell.type, Clash)
        cell.own = Clash(error.cause)


def _carry(em: Emitter, cell: Cell, value: Value) -> Value:
    _absorb(em, cell, value.type)
    if isinstance(cell.type, Clash):
        return Value(cell.type)
    return convert.to(em, value, cell.type, cell.site)

"""A generator's body is compiled into the one loop that consumes it.

The loop's body is the *consumer*. A short one is copied to each `yield`. A longer one is compiled
once: each `yield` jumps to it with a number, by which it finds its way back.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import flow, functions, inlining, lookahead, marks, variables
from outplay.compiler.emit.blocks import Block, phi, switch
from outplay.compiler.emit.emitter import Checkpoint, Consumer, Emitter
from outplay.compiler.emit.program import Variable
from outplay.compiler.errors import Unsupported
from outplay.compiler.types.kinds import (
    Cell,
    Clash,
    Generator,
    Unreachable,
    Value,
    cells_in,
    registers,
)

_MOST_COPIED = 200
"""Once copies of a consumer have come to so many instructions, no more are made."""

_HUGE = 1000
_DEEPEST = 20
_ITEM: Variable = (-1, "item")


def run(em: Emitter, generator: Generator, consume: Consumer) -> None:
    if generator.used or generator.loops != em.loops:
        raise Unsupported("a generator that is read more than once", "Make it a list.")
    if em.chain().count(generator.closure) > _DEEPEST:
        raise Unsupported("a generator that calls itself", "Have it return a list.")
    generator.used = True
    node, own, consumed = generator.closure.node, em.size, 0

    def measured(item: Value) -> None:
        nonlocal consumed
        size = em.size
        try:
            consume(item)
        finally:
            consumed += em.size - size

    try:
        _in_line(em, generator, measured)
    finally:
        if em.size - own - consumed > _HUGE and node in em.inlined:
            em.program.large.add(node)
        em.inlined.add(node)


def listed(em: Emitter, generator: Generator) -> Value | None:
    """The items of a huge generator that is run in several places, from one real function.

    None unless it can be run ahead of its loop, as when it reads nothing that can change.
    """
    closure = generator.closure
    if closure.node not in em.program.large or prelude.has(closure.function):
        return None
    names, kinds = variables.seen_through(em, [generator])
    if names or generator.used or generator.loops != em.loops or any(map(cells_in, kinds)):
        return None
    items = functions.call_large(em, closure, generator.arguments)
    generator.used = items is not None
    return items


def _in_line(em: Emitter, generator: Generator, consume: Consumer) -> None:
    site = generator.closure.node, em.place()
    shared = _Shared(em, consume, site) if em.unit.notes.get(site) == "shared" else None
    with lookahead.loop_of_its_own(em):
        try:
            at_yield = shared.at_yield if shared else _copying(em, consume, site)
            inlining.inline(em, generator.closure, generator.arguments, at_yield)
        except Unsupported:
            if shared and not em.lattice.changes:
                em.unit.note(site, "copied")  # Each copy knows more about its own item.
            raise
        finally:
            if shared:
                shared.finish()


@contextmanager
def _in_the_consumer(em: Emitter) -> Iterator[None]:
    frame = em.frame
    assert frame.caller
    em.frame = frame.caller
    try:
        marks.here(em)
        yield
    finally:
        em.frame = frame
    marks.here(em)


def _copying(em: Emitter, consume: Consumer, site: Any) -> Consumer:
    yields: set[ast.AST] = set()
    copied = 0

    def at_yield(item: Value) -> None:
        nonlocal copied
        yields.add(node := em.frame.node)
        too_many = len(yields) > 1 and copied > _MOST_COPIED
        if too_many and site not in em.unit.notes and not em.trusted:
            em.unit.note(site, "shared")
        size = em.size
        try:
            with em.inside(node), _in_the_consumer(em):
                consume(item)
        finally:
            copied += em.size - size

    return at_yield


class _Shared:
    """One consumer for all of a generator's yields. Like a loop, it has phis for what changes."""

    def __init__(self, em: Emitter, consume: Consumer, site: Any) -> None:
        self.em, self.consume, self.site = em, consume, site
        self.before = dict(em.variables)
        self.outside = em.path, em.loops, em.unrolled
        self.first_block = len(em.blocks)
        self.carried = em.unit.carried.setdefault(
            (em.path, em.frame.node, site), {_ITEM: Cell(em.place())}
        )
        self.head, self.number = em.new_block(), em.register()
        self.at_head: dict[Variable, Value] = {}
        self.arrivals: list[tuple[str, dict[Variable, Value]]] = []
        self.end: Checkpoint | None = None
        self.returns: dict[int, Block] = {}

    def at_yield(self, item: Value) -> None:
        em = self.em
        values, here = self._carry(item), em.variables
        self.arrivals.append((em.block.label, values))
        em.do(f"br label %{self.head.label}")
        if len(self.arrivals) == 1:
            self._compile_consumer(values)
        if self.end is None:
            raise Unreachable
        em.block = self.returns[len(self.arrivals) - 1] = em.new_block()
        em.variables = dict(here)
        for name, old in self.before.items():
            new = self.end.variables.get(name, old)
            if name in values or flow.has_changed(em, old, new):
                # The consumer's registers will be written again, and the generator may keep these.
                pairs = zip(registers(new.type), new.regs, strict=True)
                em.variables[name] = Value(
                    new.type, tuple(em.op(f"freeze {t} {r}") for t, r in pairs)
                )

    def _carry(self, item: Value) -> dict[Variable, Value]:
        em, now = self.em, self.before | self.em.variables | {_ITEM: item}
        for name, old in self.before.items():
            if name not in self.carried and flow.has_changed(em, old, now[name]):
                self.carried[name] = Cell(em.place())
                em.lattice.changes += 1
        cells = {name: cell for name, cell in self.carried.items() if name in now}
        for name, cell in cells.items():
            flow.absorb(em, cell, now[name].type)
        if isinstance(cells[_ITEM].type, Clash):
            em.unit.note(self.site, "copied")
        return {name: flow.carry(em, cell, now[name]) for name, cell in cells.items()}

    def _compile_consumer(self, values: dict[Variable, Value]) -> None:
        em = self.em
        for name, value in values.items():
            self.at_head[name] = Value(value.type, tuple(em.register() for _ in value.regs))
        inside = em.path, em.loops, em.unrolled
        em.path, em.loops, em.unrolled = self.outside
        em.loops += 1
        em.resume(Checkpoint(self.head, self.before | self.at_head))
        try:
            with em.inside(self.site), _in_the_consumer(em):
                self.consume(em.variables.pop(_ITEM))
            self.end = em.state()
        except Unreachable:
            pass
        finally:
            em.path, em.loops, em.unrolled = inside

    def finish(self) -> None:
        if not self.arrivals:
            return
        numbers = [(str(n), label) for n, (label, _) in enumerate(self.arrivals)]
        phis = [f"{self.number} = {phi('i64', numbers)}"]
        for name, value in self.at_head.items():
            alike = [
                (values[name], label)
                for label, values in self.arrivals
                if name in values and values[name].type == value.type
            ]
            for n, part in enumerate(registers(value.type)):
                sources = [(one.regs[n], label) for one, label in alike]
                phis.append(f"{value.regs[n]} = {phi(part, sources)}")
        self.head.lines[:0] = phis
        if self.end and self.returns:
            self.end.block.lines.append(switch("i64", self.number, self.returns))
        self.em.resumed += self.em.blocks[self.first_block :]

"""Remembers the lists, sets and objects that a walk over a value has come to.

Each has a stamp, which is its place in the walk's log if the log has it there. So a stamp need
never be cleared, nor even set when its object is made.
"""

from collections import Counter

from outplay.compiler.emit import flow, integers, sequences, sets
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.emit.integers import Number
from outplay.compiler.types.kinds import (
    NONE,
    WORD,
    AnySequence,
    Cell,
    Either,
    List,
    Maybe,
    Object,
    Record,
    Run,
    Set,
    Type,
    Value,
    items_of,
    record,
)


def shareable(kind: Type) -> set[Cell]:
    """The cells of which a value may reach one list, set or object in two ways."""
    ways = Counter[Cell]()
    pending = [(kind, 1)]
    for kind, times in pending:
        match kind:
            case List() | Set() | Object() if ways[root := kind.cell.root] < 2:
                ways[root] += times
                pending.append((root.type, 2 if isinstance(kind, List) else times))
            case Record() | Either():
                parts = kind.items if isinstance(kind, Record) else kind.options
                pending += [(part, times) for part in parts]
            case Maybe() | AnySequence():
                pending.append((kind.inner, times))
            case Run():
                pending.append((kind.element, 2))
    return {cell for cell, count in ways.items() if count > 1}


def address(em: Emitter, value: Value) -> Value:
    return Value(WORD, (em.op(f"ptrtoint ptr {value.regs[0]} to i64"),))


class Visits:
    def __init__(self, em: Emitter) -> None:
        self._em = em
        cell = em.cell(Visits)
        em.lattice.absorb(cell, Record((WORD, WORD)))
        self._log = sequences.new_list(em, cell)

    def _stamp(self, value: Value) -> str:
        if isinstance(value.type, Set):
            return sets.stamp_of(self._em, value)
        return self._em.offset(value.regs[0], sequences.STAMP * isinstance(value.type, List))

    def find(self, value: Value) -> tuple[Test, Value]:
        """Whether it has been noted, and if so with which word."""
        em = self._em
        stamp = em.op(f"freeze i32 {em.op(f'load i32, ptr {self._stamp(value)}, align 1')}")
        place = Number(em.op(f"zext i32 {stamp} to i64"), 0, 2**32)
        inside = integers.compare(em, "<", place, sequences.length(em, self._log))
        entry = flow.choose(
            em,
            inside,
            lambda: sequences.element(em, self._log, place.reg),
            lambda: Value(Record((WORD, WORD)), ("0", "0")),
        )
        noted, word = items_of(entry) or (NONE, NONE)
        return em.compare("==", noted, address(em, value)), word

    def note(self, value: Value, word: Value) -> None:
        em = self._em
        place = em.op(f"trunc i64 {sequences.length(em, self._log).reg} to i32")
        em.do(f"store i32 {place}, ptr {self._stamp(value)}, align 1")
        sequences.append(em, self._log, record([address(em, value), word]))

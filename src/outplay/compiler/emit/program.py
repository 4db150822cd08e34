"""One build in the making: its types, its functions, its faults and what it may still spend."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from outplay.compiler.emit.module import Module
from outplay.compiler.errors import Place, Unsupported
from outplay.compiler.primitives import Storage
from outplay.compiler.runtime import context
from outplay.compiler.runtime.build import Build, Fault, Root, Site
from outplay.compiler.source.world import World
from outplay.compiler.types import layout
from outplay.compiler.types.flat import Misfit, Unread
from outplay.compiler.types.kinds import (
    WORD,
    Cell,
    Closure,
    Record,
    Run,
    Symbol,
    Type,
    cells_in,
    inner_types,
)
from outplay.compiler.types.lattice import Lattice
from outplay.compiler.types.shape import Step, widest

_Made = TypeVar("_Made")

Variable: TypeAlias = tuple[int, str]
"""A scope's number, and a name in it."""

Layouts: TypeAlias = dict[Cell, tuple[Type, bool]]

MOST_STEPS = 600_000
"""The budget: expressions read and instructions written, over all passes."""

_MOST_PASSES = 60


class Again(Exception):
    """Something was learned that makes the rest of this pass pointless."""


class Restart(Exception):
    """As `Again`, for the passes of all the functions that are under way."""


class Exhausted(Exception):
    """The budget is spent. No handler of `Unsupported` may try another way."""


def layouts_in(*kinds: Type) -> Layouts:
    """How the lists and sets within these types are laid out at present."""
    return {cell: (cell.type, cell.root.borrows) for kind in kinds for cell in cells_in(kind)}


def still_hold(layouts: Layouts) -> bool:
    return all((cell.type, cell.root.borrows) == seen for cell, seen in layouts.items())


class Part(NamedTuple):
    """What the code puts in some part of a position or of a move."""

    site: str
    steps: tuple[Step, ...]
    kind: Type
    place: Place


@dataclass(eq=False)
class Unit:
    """What the passes over one real function have learned, and what the current one has made."""

    cells: dict[Any, Cell] = field(default_factory=dict)
    carried: dict[Any, dict[Variable, Cell]] = field(default_factory=dict)
    doubtful: set[tuple[ast.FunctionDef, str]] = field(default_factory=set)
    """Variables that are read where they may be unset."""
    iterated: set[ast.AST] = field(default_factory=set)
    """Expressions whose value only a loop sees."""
    tested: dict[ast.AST, bool] = field(default_factory=dict)
    """Expressions of which it is only asked whether they are empty; if True, as lists."""
    notes: dict[Any, Any] = field(default_factory=dict)
    """Choices of how to compile, such as not to unroll a loop, by what they are about."""

    def begin_pass(self) -> None:
        self.begun: dict[Closure, tuple[str, list[str | Variable]]] = {}
        """The recursive functions, each with its name and its parameters."""
        self.parts: list[Part] = []
        self.written: set[Cell] = set()
        self.read: set[tuple[Cell, str]] = set()
        """The attributes that the code asks for."""
        self.uses_arena = False
        self.relied_on: Layouts = {}
        """Layouts that a call has passed or returned, which another function may yet widen."""

    def note(self, subject: Any, choice: Any = True) -> None:
        """Make a choice that earlier code in this pass should have known."""
        if self.notes.get(subject, False) != choice:
            self.notes[subject] = choice
            raise Again


class Program:
    def __init__(
        self,
        world: World,
        outgrown: Counter[Any],
        storage: Storage,
        threads: bool,
        base: Build | None,
        functions: Mapping[str, Callable[..., Any]],
    ) -> None:
        self.world, self.storage, self.threads, self.base = world, storage, threads, base
        self.functions = functions
        self.lattice = Lattice(outgrown)
        self.steps = self.lookups = 0
        self.unread: Unread = base.unread if base else {}
        self.keyed: set[tuple[str, str]] = set(base.keyed if base else ())
        """The str keys of dicts, each with the name of a class that has been seen under it."""
        self.narrowed: set[str] = set()
        """The keys for which code has relied on that."""
        self.put_off: dict[tuple[str, int], Unsupported] = {}
        """Lines that do not compile and seem never to run. If one does, Python takes over."""
        self.sites: dict[Site, int] | None = None
        """In a build for profiling, the number of each function."""
        self.shares_tables = False
        """Whether a constant table stands for a deep copy of itself somewhere."""
        self.reads_numpys_text = False
        """Whether some strs are NumPy's in Python, where they have another class and repr."""
        self.catches_across_calls = False
        self.recursive: set[Closure] = set()
        self.in_cycles: set[Closure] = set()
        """The functions by which those call themselves."""
        self.large: set[ast.FunctionDef] = set()
        self.under_way: set[Closure] = set()
        """The large functions that are being compiled."""
        self.paths: dict[Any, int] = {}
        self.module = Module("kernel" if base else "rules", base.shared if base else {})
        self.faults = {fault: code for code, fault in enumerate(base.faults if base else (), 1)}
        self.helpers: dict[Any, Any] = {}
        self.cells: dict[Any, Cell] = {}
        """Those of objects and thawed positions. Roots share them, and so can share helpers."""
        self._tables: dict[tuple[int, Run], tuple[Any, str | None]] = {}
        self._derived: dict[tuple[int, Hashable], tuple[Any, Any]] = {}
        if base:
            for part in (*inner_types(base.position), *inner_types(base.move)):
                if isinstance(part, Symbol):
                    self.lattice.adopt(part)
            self.take_shape(base.position, base.move)

    def take_shape(self, position: Type, move: Type) -> None:
        """Compile for these types from now on. The roots that were compiled are void."""
        self.position, self.move = position, move
        self.sizes = context.Sizes(layout.padded_size(position), layout.padded_size(move))
        if self.sizes.position > context.MAX_POSITION:
            cause = f"a position of over {context.MAX_POSITION:,} bytes"
            raise Unsupported(cause, "Keep less in it.")
        if self.sizes.move > context.MAX_MOVE:
            raise Unsupported(f"a move of over {context.MAX_MOVE} bytes", "Keep less in it.")
        self.packed_move = (
            WORD if self.sizes.move == 8 else Record((WORD,) * (self.sizes.move // 8))
        )
        if (bits := max(63, widest(position))) != self.lattice.field_bits:
            self.lattice.field_bits, self.helpers = bits, {}
        self.offsets = context.array_offsets(self.storage, self.sizes)
        self.roots: dict[str, Root | Unsupported] = dict(self.base.roots) if self.base else {}

    def settled(self, unit: Unit, one_pass: Callable[[], _Made], place: Place) -> _Made:
        """Compile again and again, with the types that the last pass found, until none changes."""
        lattice, passes = self.lattice, 0
        outer = lattice.changes, lattice.current_pass
        try:
            while passes < _MOST_PASSES:
                unit.begin_pass()
                lattice.changes, lattice.current_pass = 0, object()
                try:
                    made = one_pass()
                    if not lattice.changes and still_hold(unit.relied_on):
                        return made
                except Again:
                    continue
                except Unsupported:
                    if not lattice.changes and still_hold(unit.relied_on):
                        raise
                passes += 1
        finally:
            lattice.changes, lattice.current_pass = outer
        place = lattice.last_grown if isinstance(lattice.last_grown, Place) else place
        raise Unsupported("a value that is nested ever deeper", "Keep the parts in a list.", place)

    def spend(self) -> bool:
        """Take a step, and tell whether that is one too many."""
        self.steps += 1
        return self.steps > MOST_STEPS

    def code_of(self, fault: Fault) -> int:
        return self.faults.setdefault(fault, len(self.faults) + 1)

    def derived(self, constant: Any, make: Callable[[Any], _Made], name: str = "") -> _Made:
        """Something made from a constant once, so that later passes find the very same object."""
        key = id(constant), name or make
        if key not in self._derived:
            self._derived[key] = constant, make(constant)
        return self._derived[key][1]  # type: ignore[no-any-return]

    def table(self, values: Any, kind: Run) -> str | None:
        """A constant sequence as a global. None if its elements do not fit the type."""
        if (id(values), kind) not in self._tables:
            try:
                name = self.module.table(layout.encode_all(values, kind.element))
            except Misfit:
                name = None
            self._tables[id(values), kind] = values, name
        return self._tables[id(values), kind][1]

"""One LLVM module in the making: its functions, its tables and its guesses."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from outplay.compiler import context, layout
from outplay.compiler.lattice import Lattice
from outplay.compiler.shape import Shape, first_type, widened, widest
from outplay.compiler.types import Cell, Closure, Int, Run, Type, Unsupported, Value, const
from outplay.compiler.watching import Watches

if TYPE_CHECKING:
    from outplay.compiler.emitter import Variable
    from outplay.compiler.functions import Root


class Reshaped(Exception):
    """The type of a position or of a move has widened, so all that was compiled is void."""


@dataclass
class Unit:
    """What the passes over one root function have learned, and what the current one has made."""

    number: int
    paths: dict[Any, int] = field(default_factory=dict)
    cells: dict[Any, Cell] = field(default_factory=dict)
    carried: dict[Any, dict[Variable, Cell]] = field(default_factory=dict)
    recursive: set[Closure] = field(default_factory=set)
    doubtful: set[tuple[ast.FunctionDef, str]] = field(default_factory=set)
    """Variables that are read where they may be unset."""
    iterated: set[ast.AST] = field(default_factory=set)
    frugal: bool = False
    """Set when unrolling has made too much code."""

    def begin_pass(self) -> None:
        self.texts: list[str] = []
        self.begun: dict[Closure, list[Variable]] = {}
        self.positions: list[Type] = []
        self.moves: list[Type] = []
        self.uses_arena = False

    def name_of(self, closure: Closure) -> str:
        return f'"{closure.node.name}.{self.number}.{list(self.begun).index(closure)}"'


@dataclass(frozen=True)
class Guess:
    site: Any
    place: str
    cause: str


class Program:
    def __init__(self, shape: Shape, threads: bool, weights: int) -> None:
        self.shape, self.threads, self.weights = shape, threads, weights
        self.lattice = Lattice(shape.outgrown.copy())
        self.watches = Watches()
        self.slot_words = 0
        self._samples = shape.sampled(self.lattice)
        self._reshapes = 0
        self._take(*(first_type(sample, shape.explorations > 1) for sample in self._samples))

    def _take(self, position: Type, move: Type) -> None:
        self.position, self.move = position, move
        self.position_size = max(8, -(-layout.size_of(position) // 8) * 8)
        if self.position_size > context.MAX_POSITION:
            raise Unsupported(
                f"a position of over {context.MAX_POSITION} bytes", "Keep less in it."
            )
        if layout.size_of(move) > 8:
            raise Unsupported("a move of over 64 bits", "Number the moves more tightly.")
        self.lattice.field_bits = max(63, widest(position))
        self.forget()

    def forget(self) -> None:
        """Drop every function."""
        self.roots: dict[Any, Root] = {}
        self.culprits: list[Callable[..., Any]] = []
        self.guesses: list[Guess] = []
        self.texts: list[str] = []
        self.declarations: dict[str, str] = {}
        self._tables: dict[bytes, str] = {}
        self._encoded: dict[tuple[int, Run], tuple[Any, str | None]] = {}
        self._metadata = {'!{!"branch_weights", i32 100000, i32 1}': 0, "!{}": 1, '!{!"work"}': 2}

    def settle(self, unit: Unit) -> None:
        """Widen the types of positions and moves to hold those that a finished unit makes."""
        position, move, leap = self.position, self.move, self._reshapes > 1
        for kind in unit.positions:
            position = widened(self.lattice, position, kind, self._samples[0], leap)
        for kind in unit.moves:
            move = widened(self.lattice, move, kind, self._samples[1], leap)
        if (position, move) != (self.position, self.move):
            self._reshapes += 1
            if self._reshapes > 30:
                raise Unsupported("a position whose fields keep changing type")
            self._take(position, move)
            raise Reshaped

    def offsets(self) -> dict[str, int]:
        return context.array_offsets(self.position_size, self.slot_words, self.weights)

    def guess(self, site: Any, place: tuple[str, int, int], cause: str) -> int:
        """The fault code of a guess."""
        guess = Guess(site, "{}:{}".format(*place), cause)
        if guess not in self.guesses:
            self.guesses.append(guess)
        return context.FIRST_GUESS + self.guesses.index(guess)

    def watch(self, read: Callable[[], Any], key: Any) -> None:
        self.watches.add(read, key)

    def outer_name(self, function: Any, name: str) -> Value | None:
        """A name from a function's closure, its module or the built-ins."""
        names, space = function.__code__.co_freevars, function.__globals__
        read: Callable[[], Any]
        if name in names:
            cell = function.__closure__[names.index(name)]
            key, read = (id(cell), name), lambda: cell.cell_contents
        else:
            key, read = (
                (id(space), name),
                lambda: space[name] if name in space else vars(builtins)[name],
            )
        try:
            value = read()
        except (KeyError, ValueError):
            return None
        if not str(space.get("__name__")).startswith(("outplay.search.", "outplay.compiler.")):
            self.watch(read, key)
        return const(value)

    def table(self, values: Any, kind: Run) -> str | None:
        """A constant sequence as a global. None if its elements do not fit the type."""
        if (id(values), kind) not in self._encoded:
            try:
                data = layout.encode(self.lattice, values, kind)
                name = self._tables.setdefault(data, f"@table{len(self._tables)}")
            except layout.Misfit:
                name = None
            self._encoded[id(values), kind] = values, name
        return self._encoded[id(values), kind][1]

    def _node(self, text: str) -> int:
        return self._metadata.setdefault(text, len(self._metadata))

    def range_tag(self, kind: Int, bits: int) -> str:
        low, end = (
            (n + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1) for n in (kind.low, kind.high + 1)
        )
        return f", !range !{self._node(f'!{{i{bits} {low}, i{bits} {end}}}')}"

    def short_loop_tag(self) -> str:
        """A game's loops run a few times each, too few to repay unrolling for an unknown count."""
        hint = self._node('!{!"llvm.loop.unroll.runtime.disable"}')
        return f", !llvm.loop !{self._node(f'distinct !{{!{len(self._metadata)}, !{hint}}}')}"

    def alias_tag(self, array: str) -> str:
        """Tells LLVM that a write to one of `Work`'s arrays changes no other."""
        kind = self._node(f'!{{!"{array}", !2, i64 0}}')
        return f", !tbaa !{self._node(f'!{{!{kind}, !{kind}, i64 0}}')}"

    def text(self, exported: dict[str, Root]) -> str:
        """The module. An exported root is a C function of a context, a position and four words."""
        parts = [*self.texts, *self.declarations.values()]
        for name, root in exported.items():
            words = "".join(f", i64 %w{n}" for n in range(len(root.parameters) - 2))
            given = "ptr %context, ptr %position" + "".join(f", i64 %w{n}" for n in range(4))
            passed = f"ptr %context, ptr null, ptr %position{words}"
            parts.append(
                f"define i64 @{name}({given}) {{\n"
                f"%r = call fastcc {{i1, i64}} @{root.name}({passed})\n"
                "%v = extractvalue {i1, i64} %r, 1\nret i64 %v\n}"
            )
        for data, name in self._tables.items():
            escaped = ("\\" + data.hex("\\")) if data else ""
            parts.append(f'{name} = private constant [{len(data)} x i8] c"{escaped}", align 16')
        return "\n".join([*parts, *(f"!{n} = {text}" for text, n in self._metadata.items())])

"""Writes one LLVM function, and keeps the type and the registers of each variable as it goes.

Every function returns a flag that is false after a fault, then its result. A fault leaves its code
in the thread's context and unwinds the whole search.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from outplay.compiler.context import ARENA_END, ARENA_TOP, ERROR, FAULT
from outplay.compiler.types import Cell, Closure, Scope, Unreachable, Value

if TYPE_CHECKING:
    from outplay.compiler.flow import Merge
    from outplay.compiler.program import Program, Unit

Test: TypeAlias = str | bool
"""A register of type i1, or a truth that is known while compiling."""

Variable: TypeAlias = tuple[int, str]

_STACK = 2048
"""The scratch bytes that one function may keep on the stack. A search holds 1,000 such frames."""


@dataclass
class Block:
    label: str
    lines: list[str] = field(default_factory=list)


@dataclass
class State:
    """A place from which compiling can go on."""

    block: Block
    variables: dict[Variable, Value]


@dataclass
class Frame:
    """One call that is being compiled in line."""

    closure: Closure
    scope: Scope
    caller: Frame | None
    returns: Merge
    node: ast.AST
    consume: Callable[[Value], None] | None = None
    loops: list[tuple[Merge, Merge]] = field(default_factory=list)
    """For each loop that is open, where `break` and `continue` go."""

    @property
    def module(self) -> str:
        return str(self.closure.function.__globals__.get("__name__"))


class Emitter:
    frame: Frame

    def __init__(self, program: Program, unit: Unit, recursive: bool = False) -> None:
        self.program, self.unit, self.lattice = program, unit, program.lattice
        self.recursive = recursive
        self.sealed: frozenset[int] = frozenset()
        """The scopes of which this function has only a copy."""
        self.blocks = [Block("entry")]
        self.block = self.new_block()
        self.variables: dict[Variable, Value] = {}
        self.path = 0
        self.loops = 0
        self.unrolled = 1
        self.recipes: dict[str, Callable[[int], str | None]] = {}
        """For a wide register, how to work out its low bits in a narrower one."""
        self.origins: dict[tuple[str, str], str] = {}
        """For a register that is another's negation or lowest bit, that other."""
        self._stack_left = _STACK
        self._count = 0
        self._faults: dict[int, Block] = {}

    @property
    def trusted(self) -> bool:
        """Whether this is the search's own code, whose numbers are written to fit in a word."""
        frame: Frame | None = self.frame
        while frame and frame.module.startswith("outplay.compiler."):
            frame = frame.caller
        module = frame.module if frame else ""
        return module.startswith("outplay.search.") and module != "outplay.search.bindings"

    def place(self) -> tuple[str, int, int]:
        """The file, line and column of the user's code that is being compiled."""
        frame = self.frame
        while frame.caller and frame.module.startswith("outplay.compiler."):
            frame = frame.caller
        node: Any = frame.node
        return frame.closure.function.__code__.co_filename, node.lineno, node.col_offset

    @contextmanager
    def inside(self, step: Any) -> Iterator[int]:
        """Go one step down the path of calls and unrolled loops, which names cells and scopes."""
        outer, paths = self.path, self.unit.paths
        self.path = paths.setdefault((outer, step), len(paths) + 1)
        try:
            yield self.path
        finally:
            self.path = outer

    def cell(self, label: Any) -> Cell:
        """The cell of this point in the program. It is the same cell in every pass."""
        key = (self.path, self.frame.node, label)
        if key not in self.unit.cells:
            self.unit.cells[key] = Cell(self.place())
        return self.unit.cells[key]

    def register(self) -> str:
        self._count += 1
        return f"%r{self._count}"

    def op(self, instruction: str) -> str:
        register = self.register()
        self.block.lines.append(f"{register} = {instruction}")
        return register

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def call(self, result: str, name: str, *arguments: str) -> str:
        """Call one of LLVM's own functions. An argument is its type and its register."""
        kinds = ", ".join(argument.split()[0] for argument in arguments)
        self.program.declarations[name] = f"declare {result} @{name}({kinds})"
        instruction = f"call {result} @{name}({', '.join(arguments)})"
        if result != "void":
            return self.op(instruction)
        self.do(instruction)
        return ""

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    def state(self) -> State:
        return State(self.block, self.variables)

    def resume(self, state: State | None) -> None:
        if state is None:
            raise Unreachable
        self.block, self.variables = state.block, state.variables

    def fork(self, test: Test) -> tuple[State | None, State | None]:
        """The states in which a test holds and does not."""
        if isinstance(test, bool):
            return (self.state(), None) if test else (None, self.state())
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {test}, label %{yes.label}, label %{no.label}")
        return State(yes, self.variables), State(no, dict(self.variables))

    def negate(self, test: Test) -> Test:
        return not test if isinstance(test, bool) else self.op(f"xor i1 {test}, true")

    def both(self, a: Test, b: Test) -> Test:
        if isinstance(a, bool) or isinstance(b, bool):
            return a and b if isinstance(a, bool) else b and a
        return self.op(f"and i1 {a}, {b}")

    def require(self, test: Test, fault: int = ERROR) -> None:
        """Go on only if the test holds. By default the fault is one that Python raises too."""
        if test is True:
            return
        if fault not in self._faults:
            block = self._faults[fault] = self.new_block()
            at = self.register()
            block.lines += [
                f"{at} = getelementptr i8, ptr %context, i64 {FAULT}",
                f"store i64 {fault}, ptr {at}",
                "br label %failed",
            ]
        if test is False:
            self.do(f"br label %{self._faults[fault].label}")
            raise Unreachable
        self.branch_if_likely(test, f"%{self._faults[fault].label}")

    def branch_if_likely(self, test: str, otherwise: str) -> None:
        passed = self.new_block()
        self.do(f"br i1 {test}, label %{passed.label}, label {otherwise}, !prof !0")
        self.block = passed

    def fail(self, fault: int = ERROR) -> Value:
        self.require(False, fault)
        raise AssertionError

    def guess(self, test: Test, site: Any, cause: str) -> None:
        """Go on only if a guess holds. If not, the program is built again with the site widened.

        A site of None cannot be widened, and the game is then interpreted.
        """
        if test is not True:
            self.require(test, self.program.guess(site, self.place(), cause))

    def offset(self, pointer: str, count: str | int) -> str:
        return pointer if count == 0 else self.op(f"getelementptr i8, ptr {pointer}, i64 {count}")

    def on_stack(self, size: int) -> str:
        register = self.register()
        self.blocks[0].lines.append(f"{register} = alloca [{size} x i8], align 8")
        return register

    def allocate(self, size: str | int, most: int) -> str:
        """Memory that lasts until the game's method returns.

        It is on the stack if it is small and this point is passed at most once. Else it is cut
        from the thread's arena, which every way into the game starts afresh.
        """
        if not self.loops and not self.recursive and most <= self._stack_left:
            self._stack_left -= most
            return self.on_stack(most)
        self.unit.uses_arena = True
        at = self.offset("%context", ARENA_TOP)
        used = self.op(f"load i64, ptr {at}")
        end = self.op(f"add i64 {used}, {size}")
        test = self.op(f"icmp ule i64 {end}, {ARENA_END}")
        self.guess(test, None, "so many scratch lists in one call")
        self.do(f"store i64 {end}, ptr {at}")
        return self.offset("%context", used)

    def copy(self, target: str, source: str, size: str | int) -> None:
        name = "llvm.memmove.p0.p0.i64"
        self.call("void", name, f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")

    def zero(self, target: str, size: int) -> None:
        self.call("void", "llvm.memset.p0.i64", f"ptr {target}", "i8 0", f"i64 {size}", "i1 false")

    def text(self, header: str, failed: list[str]) -> str:
        """The finished function. `failed` is what it does on any fault."""
        self.blocks[0].lines.append("br label %b1")
        parts = [f"{header} {{"]
        for block in [*self.blocks, Block("failed", failed)]:
            ended = block.lines and block.lines[-1].startswith(("br ", "ret "))
            parts += [f"{block.label}:", *block.lines, *([] if ended else ["unreachable"])]
        return "\n".join([*parts, "}"])

    def size(self) -> int:
        return sum(len(block.lines) for block in self.blocks)

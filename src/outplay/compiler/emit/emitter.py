"""Writes one LLVM function, and keeps the type and the registers of each variable as it goes.

Every function returns a flag that is false after a fault, then its result. A fault leaves its code
in the thread's context and unwinds the whole search.
"""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn, TypeAlias

from outplay.compiler.emit.blocks import Block, phi, spill
from outplay.compiler.emit.module import LIKELY
from outplay.compiler.emit.program import Exhausted, Program, Unit, Variable
from outplay.compiler.errors import Needed, Place, Unsupported
from outplay.compiler.runtime.build import Fault
from outplay.compiler.runtime.context import ARENA_END, ARENA_TOP, STOP
from outplay.compiler.types.kinds import Cell, Closure, Scope, Type, Unreachable, Value, const

Test: TypeAlias = str | bool
"""A register of type i1, or a truth that is known while compiling."""

Why: TypeAlias = tuple[str, str]
"""What a user is told if a guess fails for good: the cause and a remedy."""

Consumer: TypeAlias = Callable[[Value], None]
Keywords: TypeAlias = dict[str, Value]

_NOWHERE = ast.Pass(lineno=0, col_offset=0)

_STACK = 2048
"""The scratch bytes that one function may keep on the stack. A search holds 1,000 such frames."""

_FULL = (
    "more than 4 MiB of new lists, tuples and strs in one call",
    "Make fewer in loops, or move a loop's work into a helper that returns a number.",
)
_UNKNOWN_ERROR = "catching this error", "Test for the case with if."
_EARLY = (
    "a lazy iterator that would fail later on, read beside another or in place of another,",
    "Make it end before it can fail.",
)


@dataclass
class Checkpoint:
    """A place from which compiling can go on."""

    block: Block
    variables: dict[Variable, Value]


@dataclass(eq=False)
class Catcher:
    """An `except` clause, and the states from which an exception comes to it."""

    classes: tuple[type, ...]
    arrivals: list[Checkpoint] = field(default_factory=list)


class Gate(NamedTuple):
    """How things stood before a test that may be skipped."""

    site: Any
    writes: int
    size: int
    repeats: int
    scopes: set[int]
    cells: set[Cell]


@dataclass
class Frame:
    """One call that is being compiled in line."""

    closure: Closure
    scope: Scope
    caller: Frame | None
    node: ast.AST
    in_prelude: bool
    trusted: bool
    consume: Consumer | None
    returns: list[tuple[Checkpoint, Value]] = field(default_factory=list)
    loops: list[tuple[Callable[[], None], Callable[[], None]]] = field(default_factory=list)
    """For each loop that is open, what `break` and `continue` do."""
    catchers: list[Catcher] = field(default_factory=list)
    """The `except` clauses that are around, the first to be tried last."""


# These two are entered for every node, and as classes they cost half of what generators would.
class _Step:
    def __init__(self, em: Emitter, path: int) -> None:
        self._em, self._outer, em.path = em, em.path, path

    def __enter__(self) -> int:
        return self._em.path

    def __exit__(self, *_: object) -> None:
        self._em.path = self._outer


class _Node:
    def __init__(self, em: Emitter, node: ast.AST) -> None:
        self._em, self._frame, self._outer, em.frame.node = em, em.frame, em.frame.node, node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if isinstance(error, Unsupported) and not error.place:
            error.place = self._em.place()
        elif isinstance(error, Needed) and not (error.function or self._frame.in_prelude):
            error.function = self._frame.closure.node
        self._frame.node = self._outer


class Emitter(ABC):
    frame: Frame

    def __init__(self, program: Program, unit: Unit, callers: list[Closure]) -> None:
        self.program, self.unit, self.lattice = program, unit, program.lattice
        self.callers = callers
        """The calls that led to this function, innermost first."""
        self.has_stack = True
        """False if what this function makes can outlive its call."""
        self.scopes: set[int] = set()
        """Those that began in this function. Of any other it has only a copy."""
        self.blocks = [Block("entry")]
        self.block = self.new_block()
        self.variables: dict[Variable, Value] = {}
        self.path = program.paths.setdefault(unit, len(program.paths) + 1)
        self.loops = 0
        self.unrolled = 1
        self.size = 0
        self.repeats = 0
        """The loops and the calls of real functions so far."""
        self.marks = 0
        self.inlined: set[ast.FunctionDef] = set()
        self.writes: list[Cell | Variable] = []
        self.promises: list[list[tuple[int, set[Cell | Variable], Place]]] = []
        self.keywords: dict[Value, tuple[Keywords, int, int]] = {}
        """For each `**keywords`: its items, and the writes and the open loops when it was made."""
        self.gates: list[Gate | None] = []
        self.compared_richly = False
        """Whether the last condition was a comparison that may give other than a bool."""
        self.early = False
        """Whether this is code that Python runs only later, if at all."""
        self.handed_over: Place | None = None
        """Where the user's code last returned or yielded."""
        self.resumed: list[Block] = []
        """Blocks that can be entered in the middle, so that their registers must be spilled."""
        self.recipes: dict[str, Callable[[int], str | None]] = {}
        """For a wide register, how to work out its low bits in a narrower one."""
        self.origins: dict[tuple[str, str], str] = {}
        """For a register that is another's negation, lowest bit or the like, that other."""
        self._stack_left = _STACK
        self.stack_used = 0
        self._count = 0
        self._making = self._shared = False
        self._faults: dict[int, Block] = {}

    # What the simpler modules need of the greater ones.

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def execute(self, body: list[ast.stmt]) -> None: ...

    @abstractmethod
    def apply(
        self, callee: Value, arguments: list[Value], keywords: Keywords | None = None
    ) -> Value: ...

    @abstractmethod
    def compare(self, op: str, a: Value, b: Value) -> Test: ...

    @abstractmethod
    def convert(self, value: Value, target: Type, site: Any = None) -> Value:
        """The same value with another type. If that is narrower, `site` guesses that it fits."""

    @abstractmethod
    def attribute(self, value: Value, name: str) -> Value: ...

    def helper(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Call a built-in, or one of the prelude's functions."""
        return self.apply(const(function), list(arguments))

    # Where we are

    @property
    def trusted(self) -> bool:
        """Whether this is a kernel's code, whose numbers are written to fit in a word."""
        return self.frame.trusted

    def chain(self) -> list[Closure]:
        """The calls that are under way, innermost first."""
        chain = []
        frame: Frame | None = self.frame
        while frame:
            chain.append(frame.closure)
            frame = frame.caller
        return chain + self.callers

    def place(self) -> Place:
        """The place in the user's code that is being compiled, or whose result is."""
        frame = self.frame
        while frame.caller and frame.in_prelude:
            frame = frame.caller
        if self.handed_over and self.is_root_code(frame):
            return self.handed_over
        node: Any = frame.node
        return Place(frame.closure.function.__code__.co_filename, node.lineno, node.col_offset)

    def is_root_code(self, frame: Frame) -> bool:
        """Whether a frame is in the module of the root, which calls the user's code."""
        outermost = frame
        while outermost.caller:
            outermost = outermost.caller
        root = self.callers[-1] if self.callers else outermost.closure
        return frame.closure.function.__globals__ is root.function.__globals__

    def inside(self, step: Any) -> _Step:
        """Go one step down the path of calls and unrolled loops, which names cells and scopes."""
        paths = self.program.paths
        return _Step(self, paths.setdefault((self.path, step), len(paths) + 1))

    def at(self, node: ast.AST) -> _Node:
        """Compile a node of the current function. What cannot be compiled gets its place."""
        if self.program.spend():
            raise Exhausted(self.place())
        return _Node(self, node)

    def cell(self, label: Any) -> Cell:
        """The cell of this point in the program. It is the same cell in every pass."""
        key: Any = (self.path, self.frame.node, label)
        cells = self.unit.cells
        if self._shared:
            key, cells = (self.path, None, label), self.program.cells
        if key not in cells:
            cells[key] = Cell(self.place())
        return cells[key]

    @contextmanager
    def in_every_root(self, subject: Any) -> Iterator[None]:
        """Within it, a cell is the same in whichever function the subject is compiled."""
        outer = self.path, self.frame.node
        self.path, self.frame.node, self._shared = 0, _NOWHERE, True
        try:
            with self.inside(subject):
                yield
        finally:
            (self.path, self.frame.node), self._shared = outer, False

    def changes(self, cell: Cell) -> None:
        """Note a change to a list, a set or an object."""
        if not self._making:
            self.writes.append(cell)
            self.unit.written.add(cell)

    @contextmanager
    def making(self) -> Iterator[None]:
        """Within it, only what is new is filled, which no other code can see."""
        making, self._making = self._making, True
        try:
            yield
        finally:
            self._making = making

    def in_the_end(self, test: Callable[[], bool]) -> str:
        """A register for a truth that is known only once the whole build has been compiled."""
        name = self.program.module.new_name("later")
        self.program.module.undecided[name] = test
        return self.op(f"load i1, ptr @{name}")

    # Instructions

    def register(self) -> str:
        self._count += 1
        return f"%r{self._count}"

    def op(self, instruction: str) -> str:
        register = self.register()
        self.do(f"{register} = {instruction}")
        return register

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)
        self.size += 1
        self.program.steps += 1

    def call(self, result: str, name: str, *arguments: str) -> str:
        """Call a function of LLVM's or of C's. An argument is its type and its register."""
        kinds = ", ".join(argument.split()[0] for argument in arguments)
        # LLVM would take `pow(x, 2)` for `x * x`, which Python does not.
        opaque = "" if name.startswith("llvm.") else " nobuiltin nounwind"
        self.program.module.definitions[name] = f"declare {result} @{name}({kinds}){opaque}"
        instruction = f"call {result} @{name}({', '.join(arguments)})"
        if result != "void":
            return self.op(instruction)
        self.do(instruction)
        return ""

    def negate(self, test: Test) -> Test:
        return not test if isinstance(test, bool) else self.op(f"xor i1 {test}, true")

    def both(self, a: Test, b: Test) -> Test:
        if isinstance(a, bool) or isinstance(b, bool):
            return a and b if isinstance(a, bool) else b and a
        return self.op(f"and i1 {a}, {b}")

    # Branches

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    def state(self) -> Checkpoint:
        return Checkpoint(self.block, self.variables)

    def resume(self, state: Checkpoint | None) -> None:
        if state is None:
            raise Unreachable
        self.block, self.variables = state.block, state.variables

    def fork(self, test: Test) -> tuple[Checkpoint | None, Checkpoint | None]:
        """The states in which a test holds and does not."""
        if isinstance(test, bool):
            return (self.state(), None) if test else (None, self.state())
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {test}, label %{yes.label}, label %{no.label}")
        return Checkpoint(yes, self.variables), Checkpoint(no, dict(self.variables))

    def when(self, test: str, action: Callable[[], object]) -> None:
        """A branch that touches no variable."""
        yes, after, variables = self.new_block(), self.new_block(), self.variables
        self.do(f"br i1 {test}, label %{yes.label}, label %{after.label}")
        self.block, self.variables = yes, dict(variables)
        try:
            action()
            self.do(f"br label %{after.label}")
        except Unreachable:
            pass
        self.block, self.variables = after, variables

    def repeat(self, count: str | int, step: Callable[[str], None]) -> None:
        """A counted loop that touches no variable."""
        before, head, body, after = self.block, self.new_block(), self.new_block(), self.new_block()
        index, variables = self.register(), self.variables
        self.do(f"br label %{head.label}")
        self.block = head
        more = self.op(f"icmp slt i64 {index}, {count}")
        self.do(f"br i1 {more}, label %{body.label}, label %{after.label}")
        self.block, sources = body, [("0", before.label)]
        self.variables, self.loops = dict(variables), self.loops + 1
        try:
            step(index)
            sources.append((self.op(f"add nsw i64 {index}, 1"), self.block.label))
            self.do(f"br label %{head.label}")
        except Unreachable:
            pass
        finally:
            self.loops -= 1
        head.lines.insert(0, f"{index} = {phi('i64', sources)}")
        self.block, self.variables = after, variables

    def branch_if_likely(self, test: str, otherwise: str) -> None:
        passed = self.new_block()
        self.do(f"br i1 {test}, label %{passed.label}, label {otherwise}, {LIKELY}")
        self.block = passed

    # Faults

    def check(self, test: Test, fault: Fault) -> None:
        """Go on only if the test holds."""
        code = self.program.code_of(fault)
        if code not in self._faults:
            block = self._faults[code] = self.new_block()
            block.lines += [f"store i64 {code}, ptr %context", "br label %failed"]
        if isinstance(test, str):
            self.branch_if_likely(test, f"%{self._faults[code].label}")
        elif not test:
            self.do(f"br label %{self._faults[code].label}")
            raise Unreachable

    def require(self, test: Test, error: type | None = None) -> None:
        """Go on only if the test holds. If not, Python raises an exception here, of that class."""
        if test is True:
            return
        if self.early:
            return self.guess(test, None, _EARLY)
        for catcher, is_lazy in self.catchers():
            # What becomes of a StopIteration depends on the kind of iterator that it leaves.
            if error is None or (is_lazy and error is StopIteration):
                return self.guess(test, None, _UNKNOWN_ERROR)
            if issubclass(error, catcher.classes):
                going, caught = self.fork(test)
                assert caught
                catcher.arrivals.append(Checkpoint(caught.block, dict(caught.variables)))
                return self.resume(going)
        self.check(test, Fault("error", Place(*self.place()[:2])))

    def fail(self, error: type | None = None) -> NoReturn:
        self.require(False, error)
        raise AssertionError

    def catchers(self) -> Iterator[tuple[Catcher, bool]]:
        """Those that an exception would pass, each with whether it has left a generator by then."""
        frame: Frame | None = self.frame
        is_lazy = False
        while frame:
            yield from ((catcher, is_lazy) for catcher in reversed(frame.catchers))
            is_lazy = is_lazy or frame.consume is not None
            frame = frame.caller

    def guess(self, test: Test, site: Any, why: Why) -> None:
        """Go on only if a guess holds. If not, the program is built again with the site widened.

        A site of None cannot be widened, and the game is then interpreted.
        """
        if test is not True:
            self.check(test, Fault("guess", Place(*self.place()[:2]), site, *why))

    def poll(self) -> None:
        """Let a time limit or Ctrl-C in. A kernel looks at the clock by itself."""
        if not self.trusted:
            stop = self.op(f"load volatile i64, ptr {self.offset('%context', STOP)}")
            going = self.op(f"icmp eq i64 {stop}, 0")
            self.check(going, Fault("stopped", Place(*self.place()[:2])))

    # Memory

    def offset(self, pointer: str, count: str | int) -> str:
        return pointer if count == 0 else self.op(f"getelementptr i8, ptr {pointer}, i64 {count}")

    def on_stack(self, size: int) -> str:
        register = self.register()
        self.stack_used += size
        self.blocks[0].lines.append(f"{register} = alloca [{size} x i8], align 8")
        return register

    def allocate(self, size: str | int, most: int) -> str:
        """Memory that lasts for as long as anything can refer to it.

        It is on the stack if it is small and this point is passed at most once. Else it is cut
        from the thread's arena, which every way into the game starts afresh.
        """
        if self.has_stack and not self.loops and most <= self._stack_left:
            self._stack_left -= most
            return self.on_stack(most)
        self.unit.uses_arena = True
        at = self.offset("%context", ARENA_TOP)
        used = self.op(f"load i64, ptr {at}")
        end = self.op(f"add i64 {used}, {size}")
        self.guess(self.op(f"icmp ule i64 {end}, {ARENA_END}"), None, _FULL)
        self.do(f"store i64 {end}, ptr {at}")
        return self.offset("%context", used)

    def copy(self, target: str, source: str, size: str | int) -> None:
        name = "llvm.memmove.p0.p0.i64"
        self.call("void", name, f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")

    def zero(self, target: str, size: str | int) -> None:
        self.call("void", "llvm.memset.p0.i64", f"ptr {target}", "i8 0", f"i64 {size}", "i1 false")

    def text(self, header: str, failed: list[str]) -> str:
        """The finished function. `failed` is what it does on any fault."""
        if self.resumed:
            spill(self.blocks, self.resumed)
        self.blocks[0].lines.append("br label %b1")
        parts = [f"{header} {{"]
        for block in [*self.blocks, Block("failed", failed)]:
            parts += [f"{block.label}:", *block.lines, *([] if block.ended else ["unreachable"])]
        return "\n".join([*parts, "}"])

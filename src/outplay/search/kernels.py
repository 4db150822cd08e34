"""A kernel ready to run, and its interpreted form. `outplay.compiler` gives the native one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from outplay import rules
from outplay.game import Move, Policy, Position
from outplay.search import alphabeta, mcts, perft, solver
from outplay.search.bindings import Game, bind
from outplay.search.budget import Worker
from outplay.search.margins import largest_margin
from outplay.search.primitives import TABLE_SIZE, Work
from outplay.search.table import Table, python_table

Kind: TypeAlias = Literal["solver", "alphabeta", "mcts", "perft"]
Backend: TypeAlias = Literal["native", "python"]

BUILDERS: dict[Kind, Callable[[Game, Table, bool], Callable[..., int]]] = {
    "solver": solver.build,
    "alphabeta": alphabeta.build,
    "mcts": mcts.build,
    "perft": perft.build,
}


@dataclass(frozen=True)
class Order:
    """Everything that a kernel is built from."""

    kind: Kind
    game: type
    policies: tuple[Policy, ...]
    threads: bool
    room: int = field(compare=False)
    """The most bytes that its table may take, which can decide how that is laid out."""


class Rig(Protocol):
    """A kernel's table, and a worker for each thread that shares it."""

    @property
    def size(self) -> int: ...

    @property
    def workers(self) -> Sequence[Worker]: ...

    def begin(self, clock: Callable[[], int], weights: tuple[float, ...]) -> None:
        """Get ready for a search."""

    def tick(self, now: int) -> None:
        """Tell running workers the time."""

    def clear(self) -> None:
        """Forget all that searches have learned."""


class Kernel(Protocol):
    @property
    def backend(self) -> Backend: ...

    def size_for(self, nodes: int, room: int) -> int:
        """The bytes of a table for about that many nodes, within the room."""

    def rig(self, threads: int, size: int) -> Rig: ...


class PythonKernel:
    """A kernel as Python runs it: one thread, and a dict for a table."""

    backend: Backend = "python"

    def __init__(self, order: Order, position: Position) -> None:
        self.order = order
        self.largest_margin = largest_margin(position)
        game = bind(position, order.policies, self.largest_margin)
        self.entry = BUILDERS[order.kind](game, python_table(), False)
        self.entry_size = 110 if order.kind == "mcts" else rules.size_of(position) + 250

    def size_for(self, nodes: int, room: int) -> int:
        return room

    def rig(self, threads: int, size: int) -> "PythonRig":
        return PythonRig(self, size)


class PythonRig:
    """The rig of an interpreted kernel, which is its own only worker."""

    def __init__(self, kernel: PythonKernel, size: int) -> None:
        self._kernel = kernel
        self.size = size
        self.largest_margin = kernel.largest_margin
        self.clear()

    def clear(self) -> None:
        self._work = Work(clock=int, table={})
        self.counters, self.lines, self.tree = (
            self._work.counters,
            self._work.lines,
            self._work.tree,
        )
        self.counters[TABLE_SIZE] = max(2, self.size // self._kernel.entry_size)

    @property
    def workers(self) -> Sequence[Worker]:
        return [self]

    def begin(self, clock: Callable[[], int], weights: tuple[float, ...]) -> None:
        # Nothing watches what interpreted rules read, so old values cannot be trusted.
        self.clear()
        self._work.clock, self._work.weights = clock, weights

    def tick(self, now: int) -> None:
        """An interpreted worker reads the clock itself."""

    def admit(self, position: Position) -> Position:
        return position

    def run(self, position: Position, *arguments: int) -> int:
        return self._kernel.entry(self._work, position, *arguments)

    def move(self, packed: Any) -> Move:
        return packed  # type: ignore[no-any-return]

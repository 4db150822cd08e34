"""A kernel as Python runs it: one thread, and a dict for a table."""

from collections.abc import Callable, Sequence
from typing import Any

from outplay import consistency
from outplay.compiler.primitives import Work
from outplay.game import Move, Position
from outplay.search.audit import Allowance, Witnesses
from outplay.search.bindings import evaluation_of, game_of, questions_of
from outplay.search.budget import Clock, Worker
from outplay.search.kernels import Backend, Order
from outplay.search.margins import largest_margin
from outplay.search.primitives import COMMON, TABLE_SIZE
from outplay.search.table import Layout, python_table

_FIRST_AUDIT = 0.001


class PythonKernel:
    backend: Backend = "python"

    def __init__(self, order: Order, position: Position) -> None:
        consistency.check_game(position)
        self.order = order
        self.largest_margin = largest_margin(position)
        questions = {**questions_of(position), "evaluate": evaluation_of(order.policies)}
        self.entry = order.kernel.build(
            game_of(questions, self.largest_margin), python_table(), False
        )
        self.entry_size = order.kernel.python_entry(position)
        self.allowance = Allowance(_FIRST_AUDIT)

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
        work = self._work = Work({**COMMON, **self._kernel.order.kernel.storage(Layout())})
        self.counters = work.counters
        self.counters[TABLE_SIZE] = max(2, self.size // self._kernel.entry_size)
        self._witnesses = Witnesses(work.counters, work.witnesses.__getitem__)

    @property
    def workers(self) -> Sequence[Worker]:
        return [self]

    def begin(self, clock: Clock, weights: tuple[float, ...]) -> None:
        # Nothing watches what interpreted rules read, so old values cannot be trusted.
        self.clear()
        self._work.clock, self._work.weights = clock, weights  # type: ignore[attr-defined]

    def tick(self, now: int) -> None:
        """An interpreted worker reads the clock itself."""

    def audit(self, searched: float, left: Callable[[], float]) -> None:
        self._kernel.allowance.spend(searched, left, iter(self._witnesses), self._examine)

    def _examine(self, position: Position) -> None:
        consistency.try_position(position, self._witnesses.chance)

    def array(self, name: str) -> Any:
        return getattr(self._work, name)

    def admit(self, position: Position) -> Position:
        return position

    def run(self, position: Position, *arguments: int) -> int:
        return self._kernel.entry(self._work, position, *arguments)

    def move(self, packed: Any) -> Move:
        return packed  # type: ignore[no-any-return]

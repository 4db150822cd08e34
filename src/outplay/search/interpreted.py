"""A kernel as Python runs it: one thread, and a dict for a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from outplay.compiler.primitives import Work, pack, unpack
from outplay.compiler.runtime.context import code_of
from outplay.game import Move, Position, consistency
from outplay.search.audit import Allowance, Witnesses
from outplay.search.bindings import game_of, questions_of
from outplay.search.budget import Clock, SearchThread
from outplay.search.evaluation import Weights, evaluation_of, storage_of
from outplay.search.kernels import Backend, KernelSpec
from outplay.search.margins import Margins, largest_margin
from outplay.search.primitives import COMMON, TABLE_SIZE
from outplay.search.table import TableLayout, python_table

_FIRST_AUDIT = 0.001


class PythonKernel:
    backend: Backend = "python"

    def __init__(self, spec: KernelSpec, position: Position, ranked: bool) -> None:
        consistency.check_game(position)
        self.spec = spec
        margins = self.margins = Margins.of(spec.form, None if ranked else largest_margin(position))
        questions = dict(questions_of(position))
        if spec.kernel.evaluates:
            questions["evaluate"] = evaluation_of(spec.policies, spec.game, spec.form.seats)
        own_result = questions["result"]

        def result(packed: Any) -> int | None:
            return None if (margin := own_result(packed)) is None else margins.steps(margin)

        game = replace(
            game_of(questions, margins), result=result, some_moves=None, interpreted=True
        )
        self.entry = spec.kernel.build(game, python_table(), False)
        self.entry_size = spec.kernel.python_entry(position)
        self.allowance = Allowance(_FIRST_AUDIT)

    def size_for(self, nodes: int, room: int) -> int:
        return room

    def workspace(self, threads: int, size: int) -> "PythonWorkspace":
        return PythonWorkspace(self, size)


class PythonWorkspace:
    """The workspace of an interpreted kernel, which is its own only worker."""

    def __init__(self, kernel: PythonKernel, size: int) -> None:
        self._kernel = kernel
        self.size = size
        self.margins, self.move_words, self.position_bytes = kernel.margins, 1, 0
        self.clear()

    def clear(self) -> None:
        spec = self._kernel.spec
        storage = {**COMMON, **spec.kernel.storage(TableLayout()), **storage_of(spec.policies)}
        work, self._storage = Work(storage), storage
        self._work = work
        self.counters = work.counters
        self.counters[TABLE_SIZE] = max(2, self.size // self._kernel.entry_size)
        self._witnesses = Witnesses(work.counters, work.witnesses.__getitem__)

    @property
    def workers(self) -> Sequence[SearchThread]:
        return [self]

    def begin(self, clock: Clock, weights: Weights) -> None:
        # Nothing watches what interpreted rules read, so old values cannot be trusted.
        self.clear()
        self._work.clock = clock
        weights.load(self.array)

    def tick(self, now: int) -> None:
        """An interpreted worker reads the clock itself."""

    def audit(self, searched: float, left: Callable[[], float]) -> None:
        self._kernel.allowance.spend(searched, left, iter(self._witnesses), self._examine)

    def _examine(self, packed: Any) -> None:
        consistency.try_position(unpack(packed), self._witnesses.rng)

    def array(self, name: str) -> Any:
        return getattr(self._work, name)

    def share(self, name: str, memory: Any) -> None:
        if not isinstance(memory, dict):
            memory = memory.bytes.cast(code_of(self._storage[name]))
        setattr(self._work, name, memory)

    def admit(self, position: Position) -> Any:
        return pack(position)

    def run(self, position: Any, *arguments: int) -> int:
        return self._kernel.entry(self._work, position, *arguments)

    def move(self, name: str, index: int) -> Move:
        return unpack(self.array(name)[index])

    def position(self, name: str, index: int) -> Position:
        return unpack(self.array(name)[index])  # type: ignore[no-any-return]

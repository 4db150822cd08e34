"""What a search may spend, and the workers that spend it."""

import threading
import time
from collections.abc import Callable, MutableSequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from outplay.game import Move, Position, watchdog
from outplay.search.margins import Margins
from outplay.search.primitives import DEADLINE, NODE_LIMIT, NODES, PAUSE, Halt, Overtaken

NEVER = 2**62


class SearchThread(Protocol):
    """One thread's kernel with its memory, interpreted or native."""

    @property
    def margins(self) -> Margins: ...

    @property
    def move_words(self) -> int: ...

    @property
    def position_bytes(self) -> int:
        """0 in Python, where a position is an object."""

    @property
    def counters(self) -> MutableSequence[int]: ...

    def array(self, name: str) -> Any:
        """One of the kernel's arrays of numbers."""

    def share(self, name: str, memory: Any) -> None:
        """Supply an array that was declared shared, with no length: `Memory`, or for Python's
        objects a dict."""

    def admit(self, position: Position) -> Any:
        """A position in the form that `run` takes."""

    def run(self, position: Any, *arguments: int) -> int: ...

    def move(self, name: str, index: int) -> Move:
        """A move that the kernel left in one of its arrays."""

    def position(self, name: str, index: int) -> Position:
        """The same for a position. An attribute that the rules never read may be empty."""


class Clock:
    """Microseconds since the search began. It jumps to `NEVER` when the search is to stop."""

    def __init__(self, stop: threading.Event | None) -> None:
        self.stop = stop
        self.stopped = False
        self.began = time.perf_counter()

    def __call__(self) -> int:
        if self.stopped or (self.stop is not None and self.stop.is_set()):
            return NEVER
        return int((time.perf_counter() - self.began) * 1e6)

    def elapsed(self) -> float:
        return time.perf_counter() - self.began


@dataclass
class Meter:
    """One thread's running totals, across all its workers."""

    nodes: int = 0
    depth: int = 0
    simulations: int = 0
    running: SearchThread | None = None
    can_halt: bool = False
    """Whether there is an answer even if what is now running is broken off."""
    broken_off: str | None = None
    """Where the user's code was when that was last done."""

    def live_nodes(self) -> int:
        worker = self.running
        return self.nodes + (worker.counters[NODES] if worker else 0)


@dataclass(frozen=True)
class Budget:
    """Limits on a meter and a clock. Parts of a search get shares of it."""

    meter: Meter
    clock: Callable[[], int]
    nodes: int = NEVER
    deadline: int = NEVER

    @property
    def spent(self) -> bool:
        return self.meter.nodes >= self.nodes or self.clock() >= self.deadline

    def share(self, fraction: float) -> "Budget":
        """That part of what is left."""

        def part(used: int, limit: int) -> int:
            return limit if limit == NEVER else min(limit, used + int((limit - used) * fraction))

        nodes, deadline = part(self.meter.nodes, self.nodes), part(self.clock(), self.deadline)
        return replace(self, nodes=nodes, deadline=deadline)

    def capped(self, nodes: int) -> "Budget":
        return replace(self, nodes=min(self.nodes, self.meter.nodes + nodes))

    def run(
        self,
        worker: SearchThread,
        position: Any,
        *arguments: int,
        free: bool = False,
        needed: bool = False,
    ) -> int:
        """Run a kernel. It raises `Halt` at a limit, unless the run is `free` of them.

        A user's code that outlasts the limit halts it too, unless the run is free or `needed`.
        """
        counters, meter = worker.counters, self.meter
        while True:
            counters[NODES] = 0
            counters[NODE_LIMIT] = NEVER if free else self.nodes - meter.nodes
            counters[PAUSE] = min(counters[PAUSE], counters[NODE_LIMIT])
            counters[DEADLINE] = NEVER + 1 if free else self.deadline
            meter.running, meter.can_halt = worker, not (free or needed)
            try:
                return worker.run(position, *arguments)
            except Overtaken:
                continue  # The table leads straight back to where the work is.
            except watchdog.Overdue as overdue:
                if not meter.can_halt:
                    raise
                meter.broken_off = overdue.place
                raise Halt from None
            finally:
                meter.running, meter.can_halt = None, False
                meter.nodes += counters[NODES]
                counters[PAUSE] = max(0, counters[PAUSE] - counters[NODES])

"""Checks the positions that a search visits: native code against Python, or Python with itself."""

import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from outplay.game import Position
from outplay.search.primitives import WITNESSED, WITNESSES

_SHARE = 0.02
"""The part of a search's time that may go to its audit."""


class Allowance:
    """The seconds that one kernel's audits may take. It has a grant to begin with."""

    def __init__(self, grant: float, longest: float = 0.0) -> None:
        self._grant = self._credit = grant
        self._longest = longest

    def spend(
        self,
        searched: float,
        left: Callable[[], float],
        positions: Iterator[Position],
        examine: Callable[[Position], Any],
    ) -> None:
        """Examine what the allowance pays for, and what is likely to end before the search must."""
        self._credit = min(self._grant, self._credit + _SHARE * searched)
        while self._credit > 0 and left() > 2 * self._longest + 0.002:
            begun = time.perf_counter()
            if (position := next(positions, None)) is None:
                return
            try:
                examine(position)
            finally:
                took = time.perf_counter() - begun
                self._credit -= took
                self._longest = max(took, 0.9 * self._longest)


class Witnesses:
    """The positions that `count_node` has kept in one search. It may still be running."""

    def __init__(self, counters: Any, read: Callable[[int], Any]) -> None:
        self._counters, self._read = counters, read
        self._waiting: list[int] = []
        self._listed = 0
        self.rng = random.Random(0)

    def reset(self) -> None:
        self._counters[WITNESSED] = self._listed = 0
        self._waiting = []

    def __iter__(self) -> Iterator[Any]:
        """Those not yet given, in no order."""
        count, waiting = self._counters[WITNESSED], self._waiting
        waiting += range(max(self._listed, count - WITNESSES), count)
        del waiting[:-WITNESSES]
        self._listed = count
        while waiting:
            number = waiting.pop(self.rng.randrange(len(waiting)))
            kept = self._read(number % WITNESSES)
            if self._counters[WITNESSED] - number < WITNESSES:  # Else it has been written over.
                yield kept

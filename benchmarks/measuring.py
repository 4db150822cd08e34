"""What the benchmarks share: the outside data, a stopwatch, and a row of the results table."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared" / "data"


class Absent(Exception):
    """A benchmark's outside data is not there."""


def data_lines(name):
    if not (DATA / name).exists():
        raise Absent(f"../shared/data/{name} is absent")
    return [line for line in (DATA / name).read_text().splitlines() if line.strip()]


class Stopwatch:
    """Sums the wall time spent inside its `with` blocks."""

    seconds = 0.0

    def __enter__(self):
        self._begun = time.perf_counter()

    def __exit__(self, *error):
        self.seconds += time.perf_counter() - self._begun


@dataclass(frozen=True)
class Comparison:
    """The seconds that each side took for the same work."""

    task: str
    peer: str
    ours: float
    theirs: float
    note: str = ""

    def __str__(self):
        ratio = self.ours / self.theirs
        return (
            f"{self.task:40}{self.ours:10.4g} s {self.peer:>11}{self.theirs:10.4g} s"
            f"   {ratio:.3g}× the time, {1 / ratio:.3g}× the speed   {self.note}"
        )


def wilson(score, games, z=1.96):
    middle = (score + z * z / (2 * games)) / (1 + z * z / games)
    half = z * math.sqrt(score * (1 - score) / games + (z / (2 * games)) ** 2) / (1 + z * z / games)
    return max(0, middle - half), min(1, middle + half)

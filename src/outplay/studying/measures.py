"""Figures with 95% intervals."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from outplay.arena.ratings import Z_95, student

FEWEST = 4
"""Games from which anything is concluded."""


@dataclass(frozen=True)
class Measure:
    """An end of the interval is None where the games set no bound."""

    label: str
    value: float
    low: float | None
    high: float | None
    count: int | None
    """The different games or pairs behind it. None if it is exact."""
    is_share: bool = True

    def number(self, value: float) -> str:
        if not self.is_share:
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"
        return f"{value:.1%}" if self.count is None and value % 0.5 else f"{value:.0%}"

    @property
    def text(self) -> str:
        """`53% (46% to 60%)`."""
        figure = self.number(self.value)
        if self.count is None or self.low is None or self.high is None:
            return f"{figure} ({'exact' if self.count is None else 'too few games'})"
        return f"{figure} ({self.number(self.low)} to {self.number(self.high)})"

    def is_above(self, level: float) -> bool:
        return self.low is not None and self.low > level

    def is_below(self, level: float) -> bool:
        return self.high is not None and self.high < level


def exact(label: str, value: float) -> Measure:
    return Measure(label, value, value, value, None)


def share(label: str, values: Sequence[float], count: int | None = None) -> Measure:
    """Wilson's interval, for values from 0 to 1. `count` is that of the different games."""
    mean, n = statistics.fmean(values), count or len(values)
    middle = (mean + Z_95**2 / (2 * n)) / (1 + Z_95**2 / n)
    reach = (
        Z_95 * math.sqrt(max(0, mean * (1 - mean)) / n + Z_95**2 / (4 * n * n)) / (1 + Z_95**2 / n)
    )
    return Measure(
        label, mean, max(0, min(mean, middle - reach)), min(1, max(mean, middle + reach)), n
    )


def mean(label: str, values: Sequence[float], count: int | None = None) -> Measure:
    """Student's interval."""
    middle, n = statistics.fmean(values), count or len(values)
    if len(set(values)) == 1 and len(values) >= FEWEST:
        return Measure(label, middle, middle, middle, n, is_share=False)
    if n < 3:
        return Measure(label, middle, None, None, n, is_share=False)
    reach = student(n - 1) * statistics.stdev(values) / math.sqrt(n)
    return Measure(label, middle, middle - reach, middle + reach, n, is_share=False)

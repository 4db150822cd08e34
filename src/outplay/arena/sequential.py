"""The sequential test: play until the games tell a gain of `high` Elo from one of `low`.

It is the generalised sequential probability ratio test on pairs of games, as chess engines use it.
A pair scores 0, ½, 1, 1½ or 2. Nothing is assumed about draws or the first move's worth: each
hypothesis takes the odds of those five scores that fit the pairs best, given its mean.
"""

import math
import re
from collections.abc import Sequence
from typing import Literal

from outplay.arena.ratings import expected_score
from outplay.errors import InvalidInput, printable

RISK = 0.05
"""The chance of each of the two wrong verdicts."""

BOUND = math.log((1 - RISK) / RISK)
"""Wald's bound on the log-likelihood ratio."""

_MAX_ELO = 1000


def log_likelihood_ratio(counts: Sequence[int], low: float, high: float) -> float:
    """The evidence for `high` against `low`, from how many pairs had each of the five scores."""
    return _misfit(counts, expected_score(low)) - _misfit(counts, expected_score(high))


def _misfit(counts: Sequence[int], mean: float) -> float:
    """How much log-likelihood is lost by holding the mean share of the points at `mean`.

    By Lagrange duality it is the maximum over t of the sum of n * log(1 + t * (share - mean)),
    where t keeps that argument from being negative for any share from 0 to 1. The sum is concave,
    so bisection on its slope finds the maximum, also when it lies at an end.
    """
    seen = [(count, score / 4 - mean) for score, count in enumerate(counts) if count]
    left, right = -1 / (1 - mean), 1 / mean
    for _ in range(40):
        t = (left + right) / 2
        if sum(count * gap / (1 + t * gap) for count, gap in seen) > 0:
            left = t
        else:
            right = t
    return sum(count * math.log1p(t * gap) for count, gap in seen)


class SequentialTest:
    """Takes the first player's points pair by pair, until it has a verdict."""

    def __init__(self, low: float, high: float) -> None:
        if not -_MAX_ELO <= low < high <= _MAX_ELO:
            raise InvalidInput(
                f"--sprt needs the lower Elo first and both within ±{_MAX_ELO}, as in 0,20. "
                f"It has {low:g},{high:g}."
            )
        self.low, self.high = low, high
        self.counts = [0] * 5
        self.path = [0.0]
        """The log-likelihood ratio at the start and after each pair."""

    @staticmethod
    def parse(text: str) -> "SequentialTest":
        """Read `0,20`, or `20` for the same."""
        try:
            *low, high = map(float, re.split(r"\s*[,:]\s*|\s+", text.strip(" []()")))
            (lower,) = low or [0.0]
        except ValueError:
            raise InvalidInput(
                f'--sprt takes two Elo gains to tell apart, such as 0,20, not "{printable(text)}".'
            ) from None
        return SequentialTest(lower, high)

    def add(self, points: float) -> None:
        self.counts[round(2 * points)] += 1
        self.path.append(log_likelihood_ratio(self.counts, self.low, self.high))

    @property
    def verdict(self) -> Literal["passed", "failed", "undecided"]:
        ratio = self.path[-1]
        return "passed" if ratio >= BOUND else "failed" if ratio <= -BOUND else "undecided"

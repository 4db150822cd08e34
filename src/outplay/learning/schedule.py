"""The settings of each round. They go by the games so far, and never by the clock or the cores.

So a run can be stopped after any round, and the same seed and number of games give the same model.
"""

import math
from typing import NamedTuple

from outplay.learning.games import Manner
from outplay.learning.plan import Habits, Plan

_ROUND_PLIES = 100_000
_SIZES: list[int] = [size * 10**power for power in range(1, 5) for size in (1, 2, 5)]
_SAMPLES_A_DEPTH, _DEEPEST = 10_000_000, 8


def depth_after(samples: int, habits: Habits) -> int:
    """At first, many games of one ply teach more than a few deeper ones. But a network that has
    learned all it can from those misjudges what a deep search finds, so the depth then grows."""
    if not habits.is_duel:
        return 1
    growth = _growth(habits)
    return min(
        _DEEPEST, max(1, 2 + math.floor((samples / _SAMPLES_A_DEPTH - growth) / (growth - 1)))
    )


def _growth(habits: Habits) -> float:
    """About how many times as long a search takes for each further ply."""
    return max(1.7, habits.choices / 2.5)


def games_in_round(games: int, depth: int, habits: Habits) -> int:
    """About a hundredth of those so far, and such that rounds end at round numbers."""
    most = min(games / 100, _ROUND_PLIES / habits.plies / _growth(habits) ** (depth - 1))
    return max(n for n in _SIZES if n == _SIZES[0] or (n <= most and games % n == 0))


def for_learning(habits: Habits, words: int, depth: int) -> Manner:
    opening = min(30, int(habits.plies / 3))
    return Manner(depth, opening, 0.08 if depth == 1 else 0.05, 0.7, habits.usual_margin, words)


def for_testing(habits: Habits, words: int, depth: int = 1) -> Manner:
    """No move is random after the opening, and a sample has the search's own value."""
    return Manner(depth, min(6, int(habits.plies / 4)), 0, 0, habits.usual_margin, words)


def for_calibrating(habits: Habits, words: int) -> Manner:
    """The opening is long, as games that are all drawn would not show what a lead is worth."""
    return for_testing(habits, words)._replace(opening=for_learning(habits, words, 1).opening)


class Lesson(NamedTuple):
    """The arguments of `Trainer.train`."""

    draws: int
    window: int
    rate: float
    blend: float


def lesson(fresh: int, samples: int, plan: Plan) -> Lesson:
    """What to do about so many fresh samples, of so many in all."""
    # A dearer sample is used more often, but training must take less time than the games do, as
    # it has only one core. These are about the nanoseconds to make a sample and to use it.
    habits, active = plan.habits, plan.design.usually_on
    making, using = habits.choices * (40 + 1.5 * habits.calls), 100 + 17 * active
    making *= _growth(habits) ** (depth_after(samples, habits) - 1)
    uses = min(8.0, max(0.6, 0.75 * making / using))
    return Lesson(
        draws=round(uses * fresh),
        window=max(10_000, samples // 5),
        # The rows of all inputs that are on move together, so more of them take smaller steps.
        rate=0.0035 / math.sqrt(max(active, 20) * (1 + samples / 2e6)),
        blend=min(1.0, 25 * fresh / samples),
    )

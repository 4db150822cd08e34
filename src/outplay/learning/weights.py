"""Fits the weights of a user's own policies, by the same self-play that teaches a network.

The sum comes to be what a model's value is: its tanh is the expected result. Each round takes one
step of Newton's method for that logistic regression, on the games of the last few rounds.
"""

import math
import operator
import time
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

from outplay.arena.ratings import Rating, inverse, rate
from outplay.errors import InvalidInput, printable
from outplay.game import Policy, Position, rules
from outplay.learning import schedule
from outplay.learning.checkpoint import Goal
from outplay.learning.crew import Crew
from outplay.learning.games import Batch
from outplay.learning.plan import Habits, habits_from
from outplay.learning.run import Counts
from outplay.learning.selfplay import MOST_TERMS, value_of
from outplay.learning.wandering import wander
from outplay.search.evaluation import SCALE

_DEPTH = 2
"""Policies speak for one player, so they are learned and used where that player is to move."""

_GAMES, _SAMPLES = 100, 2500
"""In a round."""

_TEST_PAIRS = 200
_RIDGE = 1e-6


class Term(NamedTuple):
    name: str
    policy: Policy
    weight: float


class Fitted(NamedTuple):
    weights: list[float]
    games: int
    score: float
    """Against the weights that it began with, at the same depth."""
    rating: Rating


def terms_of(policies: Sequence[tuple[Policy, float]], start: Position) -> list[Term]:
    """A function that gives several numbers stands for so many policies."""
    terms = []
    for policy, weight in policies:
        name, said = getattr(policy, "__name__", "policy"), rules.ask(policy, start, 0)
        if isinstance(said, tuple | list):
            terms += [Term(f"{name}[{n}]", _item_of(policy, n), weight) for n in range(len(said))]
        elif isinstance(said, Real):
            terms.append(Term(name, policy, weight))
        else:
            raise InvalidInput(f"{printable(name)} gives {printable(repr(said))}, not a number.")
    if not 0 < len(terms) <= MOST_TERMS:
        raise InvalidInput(
            f"--weights fits 1 to {MOST_TERMS} policies, and there are {len(terms)}. "
            "Mark methods with @hooks.policy, or name functions with --policy FILE:NAME."
        )
    return terms


def _item_of(policy: Any, index: int) -> Policy:
    def item(position: Position, player: int) -> Any:
        return policy(position, player)[index]

    return item


def fit(
    start: Position,
    terms: Sequence[Term],
    goal: Goal,
    seed: int,
    crew: Crew,
    report: Callable[[Counts], None],
) -> Fitted:
    policies, counts = [term.policy for term in terms], Counts()
    habits = habits_from(start, wander(start))
    manner = schedule.for_learning(habits, 0, _DEPTH)._replace(exploring=0.08, memory=0.9)
    regression, weights = _Regression(len(terms)), [0.0] * len(terms)
    while not goal.is_met(counts):
        begun, numbers = time.monotonic(), range(counts.games, counts.games + _GAMES)
        samples = crew.play(policies, Batch(seed, numbers, manner, (weights, weights))).samples
        # Later rounds are remembered for longer, so the weights settle.
        counts.loss = regression.add(samples, weights, 1 - 1 / (1 + counts.rounds / 5))
        weights = regression.solution()
        counts.games, counts.rounds = numbers.stop, counts.rounds + 1
        counts.seconds += (time.monotonic() - begun) * (counts.rounds > 1)
        report(counts)
    weights = [float(f"{weight:.3g}") for weight in weights]
    return Fitted(weights, counts.games, *_tested(terms, weights, habits, seed, crew))


def _tested(
    terms: Sequence[Term], weights: list[float], habits: Habits, seed: int, crew: Crew
) -> tuple[float, Rating]:
    policies, factors = [term.policy for term in terms], (weights, [one.weight for one in terms])
    manner = schedule.for_testing(habits, 0, _DEPTH)
    batches = (Batch(~seed, range(2 * n, 2 * n + 2), manner, factors) for n in range(_TEST_PAIRS))
    rounds = [(crew.play(policies, batch).points,) for batch in batches]
    return sum(points for (points,) in rounds) / (2 * _TEST_PAIRS), rate(2, rounds)[0]


class _Regression:
    """Its normal equations. The last unknown is the worth of having the move, which is dropped."""

    def __init__(self, count: int) -> None:
        self._count, self._tempo = count, 0.0
        self._matrix = [[0.0] * (count + 1) for _ in range(count + 1)]
        self._right = [0.0] * (count + 1)

    def add(self, samples: bytes, weights: list[float], kept: float) -> float:
        """Take in a round, keeping that share of the earlier ones. Gives its mean squared error."""
        words, width = memoryview(samples).cast("q"), self._count + 1
        stride = width * (1 + len(words) // width // _SAMPLES | 1)
        columns = [[word / SCALE for word in words[n::stride]] for n in range(self._count)]
        wanted = list(map(value_of, words[self._count :: stride]))
        columns.append([1.0] * len(wanted))
        sums = [_dot([*weights, self._tempo], row) for row in zip(*columns, strict=True)]
        errors = [target - math.tanh(total) for target, total in zip(wanted, sums, strict=True)]
        slopes = [max(0.05, 1 - math.tanh(total) ** 2) for total in sums]
        aims = [s * total + error for s, total, error in zip(slopes, sums, errors, strict=True)]
        for a, column in enumerate(columns):
            self._right[a] = kept * self._right[a] + _dot(column, aims)
            weighed = list(map(operator.mul, column, slopes))
            for b in range(a + 1):
                total = kept * self._matrix[a][b] + _dot(weighed, columns[b])
                self._matrix[a][b] = self._matrix[b][a] = total
        return _dot(errors, errors) / len(errors)

    def solution(self) -> list[float]:
        """The ridge settles policies that always say the same, or say nothing."""
        ridged = [
            [entry + (a == b) * _RIDGE * (1 + entry) for b, entry in enumerate(row)]
            for a, row in enumerate(self._matrix)
        ]
        *weights, self._tempo = (_dot(row, self._right) for row in inverse(ridged))
        return weights


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(map(operator.mul, a, b))

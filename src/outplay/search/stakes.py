"""What a seat plays for in a game that is no duel, as one number that can be averaged: its *worth*.

With two or more seats that is the expected result, from -1 to 1: twice its share of the win, less
1. With one seat it is the payoff. A search of two seats to a given depth goes by the margin.

An estimate is averaged with ends, so it must be in their unit. A model's is. Policies that were
written by hand are taken as they are if they stay within the margins of some random games. If not,
they are scaled down to fit.
"""

import math
import random
import statistics
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from outplay.compiler.primitives import Array, Storage, Work, kernel
from outplay.game import Policy, Position, rules
from outplay.game.cost import counting_calls
from outplay.game.playouts import playout
from outplay.search.bindings import GameFunctions, end_of
from outplay.search.budget import SearchThread
from outplay.search.evaluation import SCALE

_GAMES, _MOST_CALLS, _MOST_ASKED = 16, 400_000, 200
_SURE = 0.98
"""The most that policies can be worth, so that a win is worth more."""


class Stakes(NamedTuple):
    """The fields are `work.stakes`, in order."""

    by_margin: bool = False
    is_learned: bool = False
    unit: float = 1.0
    """The sum of policies that stands for `top`; a model's, for the tanh of 1."""
    top: float = 1.0
    centre: float = 0.0
    spread: float = 1.0
    """With one seat: a usual payoff, and how far from it a good one lies."""

    def load(self, worker: SearchThread) -> None:
        for place, value in enumerate(self):
            worker.array("stakes")[place] = float(value)


BY_MARGIN, IS_LEARNED, UNIT, TOP, CENTRE, SPREAD = range(6)

STORAGE: Storage = {"stakes": Array(len(Stakes._fields), "float")}


class Sampled(NamedTuple):
    """What random games show."""

    positions: list[Position]
    top: float
    centre: float
    spread: float


def sampled(start: Position) -> Sampled:
    rng, positions, margins = random.Random(0), [start], list[float]()
    with counting_calls() as calls:
        for _ in range(_GAMES):
            for ply in playout(start, rng):
                if payoffs := end_of(ply.position):
                    margins.append(payoffs[0])
                elif calls[0] < 4 * _MOST_CALLS:
                    positions.append(ply.position)
                else:
                    break
            if calls[0] > _MOST_CALLS:
                break
    top = max(map(abs, margins), default=0) or 1.0
    centre, spread = (statistics.fmean(margins), statistics.pstdev(margins)) if margins else (0, 0)
    # A puzzle that has one way to end is no usual thing to finish.
    centre, spread = (centre, 2 * spread) if spread else (centre - top, top)
    return Sampled(positions[:: 1 + len(positions) // _MOST_ASKED], top, centre, spread)


def stakes_of(
    seen: Callable[[], Sampled],
    seats: int,
    policies: Sequence[tuple[Policy, float]],
    learned_unit: float,
    has_depth: bool,
) -> Stakes:
    """`learned_unit` is 0 unless the policies are one model."""
    by_margin, is_plain = has_depth and seats == 2, bool(policies) and not learned_unit
    stakes = Stakes(by_margin, bool(learned_unit), learned_unit or 1.0)
    if seats == 1:
        stakes = stakes._replace(top=seen().top, centre=seen().centre, spread=seen().spread)
    elif by_margin and policies:
        stakes = stakes._replace(top=seen().top)
    if is_plain:
        sums = (
            sum(weight * rules.ask(policy, position, seat) for policy, weight in policies)
            for position in seen().positions
            for seat in range(seats)
        )
        sizes = [abs(total) for total in sums if math.isfinite(total)]
        stakes = stakes._replace(unit=max([seen().top if seats <= 2 else 1, *sizes]))
    return stakes


class Worths(NamedTuple):
    final: Callable[[Work, int], float]
    """For a seat, by `work.payoffs`."""
    guessed: Callable[[Work, Any, int], float]
    """For a seat, in an unfinished position."""
    endless: Callable[[Work], float]


@kernel
def squashed(work: Work, payoff: float) -> float:
    """One seat's payoff within -1..1, where a network's values lie."""
    lead: float = (payoff - work.stakes[CENTRE]) / work.stakes[SPREAD]
    return lead / (1 + abs(lead))


def worths_of(game: GameFunctions) -> Worths:
    seats = game.form.seats

    @kernel
    def final(work: Work, seat: int) -> float:
        own: float = work.payoffs[seat]
        if seats == 1 or work.stakes[BY_MARGIN]:
            return own
        equals = 0
        for other in range(seats):
            if work.payoffs[other] > own:
                return -1.0
            equals += work.payoffs[other] == own
        return 2 / equals - 1

    @kernel
    def guessed(work: Work, position: Any, seat: int) -> float:
        stakes = work.stakes
        lead: float = game.evaluate(work, position, seat % seats) / SCALE / stakes[UNIT]
        if stakes[IS_LEARNED] and seats == 1:
            lead = 0.98 * math.tanh(lead)
            return float(stakes[CENTRE] + stakes[SPREAD] * lead / (1 - abs(lead)))
        if stakes[IS_LEARNED]:
            lead = math.tanh(lead)
        elif seats > 1:
            lead = max(-1.0, min(lead, 1.0)) * (1.0 if stakes[BY_MARGIN] else _SURE)
        return float(lead * stakes[TOP])

    @kernel
    def endless(work: Work) -> float:
        return 2 / seats - 1 if seats > 1 else float(work.stakes[CENTRE] - work.stakes[SPREAD])

    return Worths(final, guessed, endless)

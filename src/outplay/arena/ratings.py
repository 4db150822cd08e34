"""Elo ratings with 95% intervals, from the rounds of a round robin.

The ratings are the Bradley-Terry fit, with a draw as half a win: those at which every player's
expected points equal the points scored. One drawn game is added for each player, shared among its
opponents, so that a perfect score has a finite rating.

The games of a round share an opening and so are not independent. The intervals therefore come from
how much whole rounds differ (a cluster-robust, or sandwich, variance), with Student's t.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

ELO = 400 / math.log(10)
"""Elo points for one unit of log-odds."""

_FEWEST_ROUNDS = 3
Z_95 = NormalDist().inv_cdf(0.975)

Round = tuple[float, ...]
"""For each pairing of `pairings`, the points of its earlier player in the two games."""
_Matrix = list[list[float]]


@dataclass(frozen=True)
class Rating:
    """Elo above the last player. An end of the interval is None where the games set no bound."""

    elo: float
    low: float | None
    high: float | None


def pairings(players: int) -> list[tuple[int, int]]:
    return list(combinations(range(players), 2))


def expected_score(elo: float) -> float:
    """The share of the points that goes to a player who is this much the stronger."""
    return 1 / (1 + 10 ** (-elo / 400))


def elo_text(elo: float) -> str:
    return f"{round(elo):+d}" if round(elo) else "0"


def interval_text(rating: Rating) -> str:
    if rating.low is None:
        return "too few games" if rating.high is None else f"{elo_text(rating.high)} or less"
    high = "or more" if rating.high is None else f"to {elo_text(rating.high)}"
    return f"{elo_text(rating.low)} {high}"


def rate(players: int, rounds: Sequence[Round]) -> list[Rating]:
    """Every player's rating. The last is the anchor, at 0."""
    pairs, added = pairings(players), 1 / (players - 1)
    games = 2 * len(rounds) + added
    points = [sum(scores[k] for scores in rounds) for k in range(len(pairs))]

    # Newton's method. From level ratings the curvature only falls, so it approaches from below.
    strengths = [0.0] * players
    for _ in range(200):
        shares = [expected_score(ELO * (strengths[a] - strengths[b])) for a, b in pairs]
        inverted = inverse(_laplacian(players, [games * p * (1 - p) for p in shares]))
        surplus = [won + added / 2 - games * p for won, p in zip(points, shares, strict=True)]
        step = _shift(inverted, surplus)
        size = max(map(abs, step))
        strengths = [s + change / max(1, size) for s, change in zip(strengths, step, strict=True)]
        if size < 1e-10:
            break

    ratings = [Rating(ELO * strength, None, None) for strength in strengths[:-1]]
    if len(rounds) >= _FEWEST_ROUNDS:
        scored = {(a, b) for (a, b), won in zip(pairs, points, strict=True) if won > 0}
        scored |= {(b, a) for (a, b), won in zip(pairs, points, strict=True) if won < games - added}
        # Nothing caps a player unless the anchor took points from it, or from one who did.
        capped = _reached(players - 1, scored)
        floored = _reached(players - 1, {(b, a) for a, b in scored})
        reaches = _reaches(rounds, shares, inverted, added)
        ratings = [
            Rating(
                rating.elo,
                rating.elo - reaches[player] if player in floored else None,
                rating.elo + reaches[player] if player in capped else None,
            )
            for player, rating in enumerate(ratings)
        ]
    return [*ratings, Rating(0.0, 0.0, 0.0)]


def _reaches(
    rounds: Sequence[Round], shares: list[float], inverse: _Matrix, added: float
) -> list[float]:
    """Half of each interval, in Elo, from the squares of each round's pull on the fit."""
    squares = [0.0] * len(inverse)
    weight = student(len(rounds) - 1) ** 2 * len(rounds) / (len(rounds) - 1)
    for scores, count in Counter(rounds).items():
        pull = _shift(inverse, [won - 2 * p for won, p in zip(scores, shares, strict=True)])
        for player in range(len(inverse)):
            squares[player] += weight * count * pull[player] ** 2
    # The added game counts as half a win and half a loss, so rounds that are all alike leave doubt.
    for (a, b), p in zip(pairings(len(inverse)), shares, strict=True):
        for player, row in enumerate(inverse):
            squares[player] += Z_95**2 * added * (p**2 + (1 - p) ** 2) / 2 * (row[a] - row[b]) ** 2
    return [ELO * math.sqrt(square) for square in squares]


def _laplacian(players: int, weights: list[float]) -> _Matrix:
    matrix = [[0.0] * players for _ in range(players)]
    for (a, b), weight in zip(pairings(players), weights, strict=True):
        matrix[a][a] += weight
        matrix[b][b] += weight
        matrix[a][b] = matrix[b][a] = -weight
    return matrix


def inverse(matrix: _Matrix) -> _Matrix:
    """The inverse with the anchor held still: its row and column are zero."""
    size = len(matrix) - 1
    rows = [matrix[i][:size] + [float(i == j) for j in range(size)] for i in range(size)]
    for i in range(size):  # The matrix is positive definite, so no pivot need be sought.
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[x - row[i] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [[*row[size:], 0.0] for row in rows] + [[0.0] * (size + 1)]


def _shift(inverse: _Matrix, surplus: list[float]) -> list[float]:
    """How far each strength moves for these surplus points in each pairing."""
    totals = [0.0] * len(inverse)
    for (a, b), points in zip(pairings(len(inverse)), surplus, strict=True):
        totals[a] += points
        totals[b] -= points
    return [sum(x * y for x, y in zip(row, totals, strict=True)) for row in inverse]


def _reached(first: int, edges: set[tuple[int, int]]) -> set[int]:
    reached = {first}
    while more := {b for a, b in edges if a in reached} - reached:
        reached |= more
    return reached


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by its Cornish-Fisher series: within 1% from 2 up."""
    z = Z_95
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))

import math
import random

import pytest

from outplay.arena.ratings import pairings, rate, student


def simulate(elos, rounds, rng, *, draws=0.0, lopsided=0.0):
    """Rounds in which each player's expected score is exactly that of the Elo formula.

    With odds `lopsided`, an opening decides every pairing for one player in both seats, which
    leaves the means alone and makes the games of a round depend on each other.
    """
    played = []
    for _ in range(rounds):
        shared = rng.random() if rng.random() < lopsided else None
        scores = []
        for a, b in pairings(len(elos)):
            mean = 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400))
            half = draws * min(mean, 1 - mean)
            rolls = [rng.random() if shared is None else shared for _ in range(2)]
            scores.append(sum(0.5 * (x < mean - half) + 0.5 * (x < mean + half) for x in rolls))
        played.append(tuple(scores))
    return played


@pytest.mark.parametrize(("share", "elo"), [(0.5, 0), (0.64, 100), (0.76, 200), (0.09, -402)])
def test_two_players_are_rated_as_in_the_elo_table(share, elo):
    won = round(share * 10_000)
    first, anchor = rate(2, [(2.0,)] * won + [(0.0,)] * (10_000 - won))
    assert first.elo == pytest.approx(elo, abs=0.5)
    assert (anchor.elo, anchor.low, anchor.high) == (0, 0, 0)


def test_independent_games_give_the_interval_that_cutechess_prints():
    # For 449 wins, 276 losses and 275 draws, cutechess-cli prints 60.7 +/- 18.5.
    games = [1.0] * 449 + [0.0] * 276 + [0.5] * 275
    rng, widths = random.Random(1), []
    for _ in range(30):
        rng.shuffle(games)
        rating = rate(2, [(a + b,) for a, b in zip(games[::2], games[1::2], strict=True)])[0]
        widths.append((rating.high - rating.low) / 2)
    assert rating.elo == pytest.approx(60.7, abs=0.15)
    assert sum(widths) / len(widths) == pytest.approx(18.5, abs=0.3)


def test_the_fit_is_that_of_a_general_optimiser():
    optimize = pytest.importorskip("scipy.optimize")
    rounds = simulate([700, 250, -100, 30, 0], 12, random.Random(2), draws=0.4)

    def misfit(free):
        elos, total = [*(100 * free), 0], 0
        for k, (a, b) in enumerate(pairings(5)):
            won = sum(scores[k] for scores in rounds)
            p = 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400))
            total -= (won + 1 / 8) * math.log(p) + (24 - won + 1 / 8) * math.log(1 - p)
        return total

    best = optimize.minimize(misfit, [0.0] * 4).x
    assert [rating.elo for rating in rate(5, rounds)[:4]] == pytest.approx(100 * best, abs=0.1)


@pytest.mark.parametrize("freedom", [2, 3, 5, 10, 49, 1000])
def test_students_t_is_scipys(freedom):
    stats = pytest.importorskip("scipy.stats")
    assert student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)


@pytest.mark.parametrize(
    ("elos", "rounds", "model"),
    [
        ([40, 0], 50, {}),
        ([100, 0], 50, {"draws": 0.8}),
        ([60, 0], 50, {"lopsided": 0.9}),
        ([300, 120, -150, 0], 30, {"draws": 0.3, "lopsided": 0.5}),
    ],
)
def test_nineteen_intervals_in_twenty_hold_the_true_rating(elos, rounds, model):
    rng, hits = random.Random(3), []
    for _ in range(600):
        ratings = rate(len(elos), simulate(elos, rounds, rng, **model))
        hits += [r.low <= elo <= r.high for r, elo in zip(ratings[:-1], elos, strict=False)]
    assert 0.925 < sum(hits) / len(hits) < 0.98


def test_a_perfect_score_has_a_floor_and_no_ceiling():
    winner = rate(2, [(2.0,)] * 50)[0]
    assert winner.high is None
    # Fifty pairs won of fifty: the exact binomial bound is a share of 0.025 ** (1/50), or 446 Elo.
    assert winner.low == pytest.approx(446, abs=30)
    loser = rate(2, [(0.0,)] * 50)[0]
    assert (loser.low, loser.high) == (None, pytest.approx(-winner.low))


def test_a_chain_of_perfect_scores_stays_in_order():
    elos = [rating.elo for rating in rate(8, [(2.0,) * 28] * 1000)]
    assert elos == sorted(elos, reverse=True)
    assert len(set(elos)) == 8


def test_nothing_but_draws_still_leaves_doubt():
    rating = rate(2, [(1.0,)] * 50)[0]
    assert rating.elo == 0
    assert -20 < rating.low < -3 and 3 < rating.high < 20


@pytest.mark.parametrize("rounds", [0, 1, 2])
def test_too_few_rounds_give_no_interval(rounds):
    rating = rate(2, [(1.5,)] * rounds)[0]
    assert (rating.low, rating.high) == (None, None)

import math
import random

import pytest

from outplay.arena.sequential import BOUND, SequentialTest, log_likelihood_ratio
from outplay.errors import InvalidInput


@pytest.mark.parametrize(
    ("counts", "low", "high", "published"),
    [
        ((223, 9863, 21279, 10037, 246), 0.5, 2.5, -3.07),
        ((871, 26175, 55983, 26678, 821), 0, 2, -4.98),
    ],
)
def test_the_ratio_is_that_of_fastchess(counts, low, high, published):
    """The figures are those of its "logistic pentanomial" tests."""
    assert log_likelihood_ratio(counts, low, high) == pytest.approx(published, abs=0.01)


def test_pairs_that_are_all_won_or_lost_give_walds_binomial_ratio():
    p = 1 / (1 + 10 ** (-30 / 400))
    wald = 70 * math.log(p / 0.5) + 45 * math.log((1 - p) / 0.5)
    assert log_likelihood_ratio((45, 0, 0, 0, 70), 0, 30) == pytest.approx(wald)
    assert log_likelihood_ratio((0, 0, 0, 0, 9), 0, 30) == pytest.approx(9 * math.log(p / 0.5))
    assert math.isclose(BOUND, 2.944, abs_tol=0.001)


def test_identical_players_fail_though_every_pair_is_level():
    test = SequentialTest(0, 20)
    while test.verdict == "undecided":
        test.add(1.0)
    # A mean of 0.5288 needs 5.75% of pairs won outright, and 0.9425 ** 50 is the first below 1/19.
    assert (test.verdict, sum(test.counts)) == ("failed", 50)


@pytest.mark.parametrize(("elo", "wrong"), [(0, "passed"), (80, "failed")])
def test_a_wrong_verdict_comes_about_one_time_in_twenty(elo, wrong):
    rng, mean, errors = random.Random(elo), 1 / (1 + 10 ** (-elo / 400)), 0
    for _ in range(400):
        test = SequentialTest(0, 80)
        while test.verdict == "undecided":
            edge = rng.uniform(-0.25, 0.25)  # The opening favours one seat.
            rolls = (rng.random() + edge, rng.random() - edge)
            test.add(sum(0.5 * (x < mean - 0.1) + 0.5 * (x < mean + 0.1) for x in rolls))
        errors += test.verdict == wrong
    assert 0.015 < errors / 400 < 0.075


@pytest.mark.parametrize("text", ["0,20", " 0, 20 ", "0 20", "[0, 20]", "20", "0:+20.0"])
def test_bounds_are_read_as_people_write_them(text):
    test = SequentialTest.parse(text)
    assert (test.low, test.high) == (0, 20)


@pytest.mark.parametrize("text", ["", "better", "20,0", "5,5", "0,nan", "0,inf", "1,2,3", "-5"])
def test_other_bounds_are_refused(text):
    with pytest.raises(InvalidInput, match="0,20"):
        SequentialTest.parse(text)

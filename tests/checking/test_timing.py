"""`check` tells where the native time goes."""

import pytest

from outplay.checking import check, timing
from tests.compiler.probing import define

GAME = """
from outplay import hooks

def churn(seed):
    for _ in range(20_000):
        seed = (seed * 75 + 74) % 65537
    return seed

def walk(seed):
    for n in range(1, 4):
        yield n if churn(seed + n) != 7 else 4

class Game:
    def __init__(self):
        self.left, self.noise = 12, 1
    def turn(self):
        return self.left % 2
    def moves(self):
        return [n for n in {moves}]
    def play(self, move):
        self.left -= move
        self.noise = {play}
    def result(self):
        return None if self.left > 0 else 0
    @hooks.policy
    def worth(self, player):
        return {policies}
"""
LIGHT = {"moves": "(1, 2, 3)", "play": "1", "policies": "self.left"}
HEAVY = {"moves": "walk(self.noise)", "play": "churn(self.noise)", "policies": "churn(self.left)"}


@pytest.mark.parametrize("method", HEAVY)
def test_a_slow_helper_is_found_under_the_method_that_calls_it(method, monkeypatch):
    monkeypatch.setattr(timing, "FEWEST_SAMPLES", 1)
    start = define(GAME.format(**LIGHT | {method: HEAVY[method]}))["Game"]()
    dearest = timing.shares_of(start, 0.2)[0]
    assert (dearest.method, dearest.function) == (method, "churn")
    assert dearest.place.endswith(":4") and dearest.share > 0.5


def test_check_says_when_it_took_too_few_samples(monkeypatch):
    monkeypatch.setattr(timing, "FEWEST_SAMPLES", 10**9)
    report = check(define(GAME.format(**LIGHT))["Game"](), games=2, seconds=0.2)
    assert report.backend == "native" and not report.shares
    assert "time" in [note.kind for note in report.unjudged]

"""Where native code and Python differ, Python's answer is given, however deep the difference lies.

Each game takes the first of a set's members, which native code orders in its own way.
"""

import copyreg
import random

import pytest

from outplay import Engine, GameError, new_match, perft
from outplay.compiler.errors import Disagreement
from tests.compiler.probing import define

GAME = """
from typing import NamedTuple
from outplay import hooks

def odd(position):
    '''0 natively. In Python 1, but only far down the one line that random games never keep to.'''
    return int(next(iter({{8, 1, 16 + position.step % 2}})) == 8 and position.step > 25)

class Path(NamedTuple):
    step: int = 0
    over: bool = False
    def turn(self): return 0
    def moves(self): return range(6 + {moves})
    def play(self, move): return Path(self.step + 1 + {play}, move > 0)
    def result(self): return {result} if self.over else 3 + {result} if self.step >= 60 else None
    @hooks.priority
    def first(self, move): return {priority}
    @hooks.plies_left
    def left(self): return 70 + {plies_left}

def policy(position, player): return position.step + {policy}
"""
PARTS = ("moves", "play", "result", "priority", "plies_left", "policy")


def game_with(fault):
    parts = dict.fromkeys(PARTS, 0) | {fault: "odd(position)" if fault == "policy" else "odd(self)"}
    return define(GAME.format_map(parts), name="<path>")


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    monkeypatch.setattr("outplay.search.native._FIRST_AUDIT", 60)  # Whatever the machine's speed.


def search(names, backend):
    engine = Engine([names["policy"]], backend=backend)
    return engine.analyse(names["Path"](), depth=45), engine.statistics.backend


@pytest.mark.parametrize("fault", PARTS)
def test_a_difference_deep_in_a_search_starts_it_over_in_python(fault, caplog):
    names = game_with(fault)
    assert Engine([names["policy"]], backend="native").prepare(names["Path"]()) == "native"
    assert search(names, "native") == search(names, "python")
    (message,) = caplog.messages
    assert "where Python gives" in message and "please report it" in message
    assert (fault if fault != "policy" else "policies") in message


def test_a_difference_is_remembered_for_the_next_run(monkeypatch):
    # As importing Dask does, for every exception.
    monkeypatch.setitem(copyreg.dispatch_table, Disagreement, lambda error: (define, error.args))
    assert search(game_with("result"), "native")[1] == "python"
    assert Engine(backend="native").prepare(game_with("result")["Path"]()) == "python"


def test_a_policy_that_differs_leaves_the_rules_native():
    names = game_with("policy")
    assert search(names, "native")[1] == "python"
    assert Engine(backend="native").prepare(names["Path"]()) == "native"


def test_a_game_with_no_difference_stays_native(caplog):
    names = game_with(None)
    assert search(names, "native") == (search(names, "python")[0], "native")
    assert not caplog.messages


UNSET = """
import numpy as np

class Pile:
    def __init__(self): self.left, self.last = 9, {unset}
    def turn(self): return 0
    def moves(self): return [1, 2]
    def play(self, move):
        self.last = self.last if self.left > 5 else self.last * 2
        self.left -= move
    def result(self): return None if self.left > 0 else int(self.last != self.last)
"""


@pytest.mark.parametrize("unset", ["float('nan')", "np.float64('nan')"])
def test_a_nan_in_a_position_is_no_difference(unset, caplog):
    start = define(UNSET.format(unset=unset))["Pile"]()
    assert Engine(backend="native").solve(start).outcome == "win"
    assert not caplog.messages


DICE = """
{imports}
from typing import NamedTuple

class Race(NamedTuple):
    far: int = 0
    def turn(self): return self.far % 2
    def moves(self): return {moves}
    def play(self, move): return Race(self.far + {step})
    def result(self): return {result} if self.far >= 12 else None
"""


def race(imports="import random", moves="[1, 2]", step="move", result="1"):
    return define(DICE.format(imports=imports, moves=moves, step=step, result=result))["Race"]()


@pytest.mark.parametrize(
    "ask",
    [
        lambda start: Engine().solve(start),
        lambda start: Engine(backend="native").best_move(start, nodes=50),
        lambda start: Engine().analyse(start, depth=1),
        lambda start: perft(start, 2),
        lambda start: new_match(start),
    ],
)
@pytest.mark.parametrize(
    "parts",
    [
        {"step": "random.randint(1, 6)"},
        {"step": "move + (random.random() < 0.05)"},
        {"moves": "[randint(1, 6)]", "imports": "from random import randint"},
        {"result": "DIE.choice((1, -1))", "imports": "import random; DIE = random.Random(1)"},
    ],
)
def test_rules_that_throw_dice_are_refused(ask, parts):
    random.seed(0)
    with pytest.raises(GameError, match="may use no chance"):
        ask(race(**parts))


def test_a_match_refuses_a_move_with_two_outcomes_and_stays_as_it_was():
    match = new_match(race("import itertools; CLOCK = itertools.count()", step="next(CLOCK)"))
    with pytest.raises(GameError, match=r"play\(1\) gave"):
        match.play(1)
    assert match.history == ()


def test_shuffled_moves_are_no_chance():
    assert perft(race(moves="random.sample([1, 2], 2)"), 4) == 16

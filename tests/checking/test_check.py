"""Games with one fault each. `check` must name it, and give the shortest moves that show it."""

import itertools
import math
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

import outplay
from outplay import hooks
from outplay.checking import backends, check, contract, hangs, lines
from outplay.checking.reference import Reference, margin_and_plies


class Sticks(NamedTuple):
    sticks: int = 10
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.sticks]

    def play(self, move):
        return self._replace(sticks=self.sticks - move, player=1 - self.player)

    def result(self):
        return None if self.sticks else 1 if self.player else -1


def problems_of(start, games=20):
    return check(start, games=games, seconds=math.inf, backend="python").problems


class NeverOver(Sticks):
    def result(self):
        return None


class Raises(Sticks):
    def play(self, move):
        return super().play(move + 0 // (self.sticks - 4))


class BoolResult(Sticks):
    def result(self):
        return None if self.sticks else self.player == 1


class Twice(Sticks):
    def moves(self):
        return [min(take, self.sticks) for take in (1, 2, 3)]


class ThirdPlayer(Sticks):
    def play(self, move):
        return self._replace(sticks=self.sticks - move, player=self.player + 1)


class Dice(Sticks):
    def play(self, move):
        return self._replace(sticks=random.getrandbits(60))


class SameNames(Sticks):
    @hooks.move_text
    def name(self, move):
        return "few" if self.sticks == 6 else str(move)


class TwoWords(Sticks):
    @hooks.move_text
    def name(self, move):
        return f"take {move}"


class ForgetsThePlayer(Sticks):
    @hooks.position_text
    def text(self):
        return str(self.sticks)

    @classmethod
    @hooks.from_text
    def parse(cls, text):
        return cls(int(text))


class OneWayText(Sticks):
    @hooks.position_text
    def text(self):
        return str(self.sticks)


class OffTheBoard(Sticks):
    @hooks.view
    def picture(self):
        return outplay.grid("X" * 10, 5, winning=[10] if self.sticks < 5 else [])


class NoNumber(Sticks):
    @hooks.policy
    def worth(self, player):
        return math.nan if self.sticks == 5 else 0


class Boasts(Sticks):
    @hooks.wins_now
    def wins(self):
        return self.sticks <= 4


class DropsAGoodMove(Sticks):
    @hooks.candidates
    def safe(self):
        return [take for take in self.moves() if self.sticks - take > 4 or take == self.sticks]


class Strays(Sticks):
    @hooks.promising
    def bold(self):
        return [3]


class NoRank(Sticks):
    @hooks.priority
    def rank(self, move):
        return None


class TooShort(Sticks):
    @hooks.plies_left
    def left(self):
        return 1 if self.sticks == 2 else self.sticks


class WrongBounds(Sticks):
    @hooks.bounds
    def limits(self):
        return (hooks.DRAW if self.sticks == 4 else hooks.loss_in(1)), hooks.win_in(1)


class LosesTheDistance(Sticks):
    @hooks.key
    def remainder(self):
        return self.sticks % 4


FAULTS = [
    (NeverOver, "rules", "has no moves, but its result() is None", 4),
    (Raises, "rules", "ZeroDivisionError", 2),
    (BoolResult, "rules", "It must be None", 4),
    (Twice, "rules", "gives 2 more than once", 3),
    (ThirdPlayer, "rules", "It must be 0 or 1", 2),
    (Dice, "mutation", "two different positions", 0),
    (SameNames, "notation", "both written 'few'", 2),
    (TwoWords, "notation", "one word", 0),
    (ForgetsThePlayer, "notation", "which is read as", 1),
    (OneWayText, "notation", "not from_text", 0),
    (OffTheBoard, "view", "names cell 10", 2),
    (NoNumber, "policy", "worth(0) gave nan", 2),
    (Boasts, "wins_now", "no move wins at once", 2),
    (DropsAGoodMove, "candidates", "leaves out 3", 1),
    (Strays, "promising", "not a legal move", 3),
    (NoRank, "priority", "must be a number", 0),
    (TooShort, "plies_left", "can go on for 2 more", 3),
    (WrongBounds, "bounds", "at least a draw, but best play gives a loss in 2", 2),
]


@pytest.mark.parametrize(("game", "kind", "words", "fewest"), FAULTS)
def test_a_fault_is_named_with_the_shortest_moves(game, kind, words, fewest):
    (problem,) = problems_of(game())
    assert (problem.kind, len(problem.moves), problem.shortest) == (kind, fewest, True)
    assert words in problem.message


def test_a_key_that_joins_positions_of_unequal_value_is_found():
    (problem,) = problems_of(LosesTheDistance())
    assert problem.kind == "key"
    assert "and also in LosesTheDistance(" in problem.message


def test_a_sound_game_has_no_problem():
    report = check(Sticks(), games=30, seconds=math.inf, backend="python")
    assert report.problems == []
    assert (report.games, sum(report.results), report.backend) == (30, 30, "python")
    assert report.speeds["python"] > 0


def test_a_board_that_the_class_holds_for_all_its_positions_is_found():
    class Shared:
        board = [0, 0, 0]  # noqa: RUF012

        def __init__(self):
            self.player = 0

        def turn(self):
            return self.player

        def moves(self):
            return [cell for cell in range(3) if not self.board[cell]]

        def play(self, move):
            self.board[move], self.player = 1, 1 - self.player

        def result(self):
            return 0 if all(self.board) else None

    (problem,) = problems_of(Shared())
    assert (problem.kind, problem.moves) == ("mutation", ())
    assert "no state outside the position" in problem.message


def test_state_kept_outside_the_position_is_found():
    taken = set()

    class Global(Sticks):
        def moves(self):
            return [take for take in (1, 2, 3, 4) if take not in taken] or [1]

        def play(self, move):
            taken.add(move)
            return super().play(move)

    (problem,) = problems_of(Global())
    assert problem.kind == "mutation"
    assert "no state outside the position" in problem.message


def test_a_game_that_can_run_past_its_end_is_endless():
    class Overshoots(Sticks):
        def moves(self):
            return [1, 2, 3]

    (problem,) = problems_of(Overshoots())
    assert problem.kind == "endless"
    assert "sticks=-" in problem.message


def test_a_game_that_only_circles_is_endless():
    class Circles(Sticks):
        def play(self, move):
            return self._replace(player=1 - self.player)

    (problem,) = problems_of(Circles(), games=2)
    assert (problem.kind, len(problem.moves)) == ("endless", 2)


def test_a_game_that_wanders_among_many_positions_is_not_endless():
    class Ring(NamedTuple):
        place: int = 0

        def turn(self):
            return self.place % 2

        def moves(self):
            return [1] if self.place else [1, -1]

        def play(self, move):
            return Ring(self.place % 700 + move)

        def result(self):
            return 1 if self.place < 0 else None

    assert not problems_of(Ring(), games=8)


def test_taking_move_zero_for_no_move_is_found():
    class Fill(NamedTuple):
        taken: int = 0

        def turn(self):
            return self.taken.bit_count() % 2

        def moves(self):
            return (cell for cell in range(40) if not self.taken >> cell & 1)

        def play(self, move):
            return Fill(self.taken | 1 << move)

        def result(self):
            return None if any(self.moves()) else 0

    (problem,) = problems_of(Fill(), games=2)
    assert "any(self.moves())" in problem.message
    assert len(problem.moves) == 39


def test_a_method_that_never_returns_is_found(monkeypatch):
    class Spins(Sticks):
        def result(self):
            while self.sticks == 7:
                pass
            return super().result()

    monkeypatch.setattr(hangs, "PATIENCE", 0.2)
    # On another thread no signal can help, as on Windows.
    with ThreadPoolExecutor() as pool:
        (problem,) = pool.submit(problems_of, Spins()).result()
    assert "result() had not returned" in problem.message


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
def test_a_method_that_never_comes_back_from_a_regex_is_found(monkeypatch):
    class Backtracks(Sticks):
        def turn(self):
            return int(bool(re.match("(a+)+$", "a" * 60 + "b")))

    monkeypatch.setattr(hangs, "PATIENCE", 0.2)
    (problem,) = problems_of(Backtracks())
    assert "turn() had not returned" in problem.message


def test_a_long_line_is_cut_down_where_the_game_is_too_wide_to_search():
    start = outplay.load("mnk", columns=9, rows=9, k=9)

    def probe(position):
        return "found" if position.marks()[:5] == "XOXOX" else None

    line = (0, 1, 40, 41, 2, 50, 60, 3, 70, 71, 4)
    assert lines.shortest(start, line, probe, seconds=2) == ((0, 1, 2, 3, 4), "found", False)


def test_the_reference_solver_knows_tic_tac_toe_and_games_that_circle():
    reference, start = Reference(), outplay.load("tictactoe")
    assert reference.score(start, 100) is None
    assert reference.score(start, 6000) == 0
    assert margin_and_plies(reference.score(outplay.replay(start, "b2 b1"), 0)) == (1, 5)

    class MayWait(Sticks):
        def moves(self):
            return [0, *super().moves()]

    scores = [Reference().score(MayWait(sticks), 100) for sticks in (3, 4, 5)]
    assert list(map(margin_and_plies, scores)) == [(1, 1), (0, None), (0, None)]


def test_back_ends_that_differ_are_told_apart(monkeypatch):
    engines = backends.BothBackends(Reference(), "python")
    monkeypatch.setattr(backends, "perft", lambda *_, backend: len(backend) + (backend == "native"))
    assert "perft counts 7 positions" in engines.agree(Sticks())

    monkeypatch.setattr(backends, "perft", lambda *_, backend: 1)
    assert engines.agree(Sticks()) is None
    drift = itertools.count()
    engines.fastest.add_policy(lambda position, player: 1 + next(drift))
    assert "interpreted" in engines.agree(Sticks(30))


@pytest.mark.parametrize("limits", [{"games": 0}, {"seconds": 0}, {"seconds": math.nan}])
def test_limits_must_be_positive(limits):
    with pytest.raises(outplay.InvalidInput, match="more than 0"):
        check(Sticks(), **limits)


def test_a_cache_inside_a_hashable_field_is_no_mutation():
    class Heap:
        def __init__(self, sticks):
            self.sticks, self.asked = sticks, 0

        def __eq__(self, other):
            return self.sticks == other.sticks

        def __hash__(self):
            return self.sticks

    class Caching(Sticks):
        def moves(self):
            self.sticks.asked += 1
            return [1]

        def play(self, move):
            return Caching(Heap(self.sticks.sticks - 1))

    assert contract.unchanging(Caching(Heap(3))) is None

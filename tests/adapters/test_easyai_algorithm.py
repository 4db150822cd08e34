import copy
import itertools
import logging
import math
import pickle
import random
import re
import sys

import pytest

import outplay
from outplay.adapters.easyai import Algorithm
from outplay.game.values import key_of
from tests.adapters.easyai_games import (
    DEPTHS,
    SCORINGS,
    SHIPPED,
    along_a_random_game,
    easyAI,
    reference_scoring,
    shipped,
)

Bones = type(shipped("GameOfBones"))


def answer(algorithm, game):
    return algorithm(copy.deepcopy(game)), algorithm.alpha


def backend_of(algorithm):
    return algorithm._engine.statistics.backend


def seated(game, *algorithms):
    game.players = [easyAI.AI_Player(algorithm) for algorithm in algorithms]
    return game


def moves_of(history):
    return [move for _, move in history[:-1]]


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_game_has_negamaxs_move_and_value(name):
    ours = Algorithm(1, SCORINGS.get(name))
    for game in along_a_random_game(shipped(name), 1):
        for ours.depth in (1, DEPTHS.get(name, 3) + 1):
            theirs = easyAI.Negamax(ours.depth, reference_scoring(name))
            assert answer(ours, game) == answer(theirs, game)
            # The two that are cut out of an app here have no source to compile.
            assert backend_of(ours) == ("python" if "-" in name else "native")


class Scattered(easyAI.TwoPlayerGame):
    """Lines end at all depths, and scores are as good as random, with ties."""

    def __init__(self, code, unit=1.0):
        self.players, self.current_player, self.code, self.unit = None, 1, code, unit

    def possible_moves(self):
        return [2, 0, 1]

    def make_move(self, move):
        self.code = (self.code * 31 + move * 17 + 5) % 1009

    def is_over(self):
        return self.code % 7 == 0

    def scoring(self):
        return (self.code % 23 - 11) * self.unit


class Uncompiled(Scattered):
    def is_over(self):
        return super().is_over() and re.escape("a") == "a"


@pytest.mark.parametrize("game", [Scattered, Uncompiled])
@pytest.mark.parametrize("unit", [1.0, 1e-9, float(sys.maxsize)])
def test_scores_of_any_size_have_negamaxs_value(game, unit):
    ours = Algorithm(6)
    for code in range(1, 7):
        assert answer(ours, game(code, unit)) == answer(easyAI.Negamax(6), game(code, unit))
    assert backend_of(ours) == ("native" if game is Scattered else "python")


def test_a_value_is_cut_off_at_the_win_score():
    ours, values = Algorithm(5, None, 4), set()
    for ours.depth, code in itertools.product((2, 5), range(1, 100, 7)):
        move, value = answer(ours, game := Scattered(code))
        assert value == max(-4, min(4, answer(easyAI.Negamax(ours.depth, None, 4), game)[1]))
        game.play_move(move)
        assert value == max(-4, min(4, -_value_to_depth(game, ours.depth - 1)))
        values.add(value)
    assert {4, -4} < values


def _value_to_depth(game, depth):
    if game.is_over():
        return game.scoring() * (1 + 0.001 * depth)
    return answer(easyAI.Negamax(depth), game)[1]


def test_a_score_may_be_infinite():
    ours = Algorithm(10, lambda game: math.inf if game.win() else 0)
    assert answer(ours, Bones()) == ("3", math.inf)


def test_a_score_that_is_nan_is_an_error():
    with pytest.raises(outplay.GameError, match="NaN"):
        Algorithm(1)(Scattered(1, math.nan))


class Gamble(easyAI.TwoPlayerGame):
    """Stop now and win by 1, or go on to a position that merely looks good."""

    def __init__(self):
        self.players, self.current_player, self.stopped = None, 1, False

    def possible_moves(self):
        return ["go on", "stop"]

    def make_move(self, move):
        self.stopped = move == "stop"

    def is_over(self):
        return self.stopped

    def scoring(self):
        return -0.25 if self.stopped else -50


def test_to_a_depth_the_higher_score_is_taken_and_without_one_the_win():
    assert answer(Algorithm(1), Gamble()) == answer(easyAI.Negamax(1), Gamble()) == ("go on", 50)
    assert answer(Algorithm(nodes=10_000), Gamble()) == ("stop", 1)


def test_an_extra_turn_is_the_same_players():
    class Again(Scattered):
        def make_move(self, move):
            self.code += move + 1
            self.switch_player()

        def scoring(self):
            return self.code if self.current_player == 1 else -self.code

    assert answer(Algorithm(1), Again(1)) == (2, 4)
    assert answer(easyAI.Negamax(1), Again(1)) == (0, -2)


def test_a_whole_game_is_compiled_once(caplog, monkeypatch, tmp_path):
    class Unseen(type(shipped("TicTacToe"))):
        pass

    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    game = seated(Unseen(None), Algorithm(2), Algorithm(6))
    with caplog.at_level(logging.INFO, "outplay"):
        history = game.play(verbose=False)
    theirs = seated(Unseen(None), easyAI.Negamax(2), easyAI.Negamax(6))
    assert moves_of(history) == moves_of(theirs.play(verbose=False))
    assert caplog.messages == ["Compiling the rules of Unseen…", "Compiling the search for Unseen…"]


def test_rules_may_read_nmove():
    class Hurried(Scattered):
        def is_over(self):
            return self.nmove > 12

        def scoring(self):
            return (self.code + self.nmove) % 23

    ours = Algorithm(3)
    played, expected = (
        moves_of(seated(Hurried(1), one, one).play(verbose=False))
        for one in (ours, easyAI.Negamax(3))
    )
    assert (played, len(played), backend_of(ours)) == (expected, 12, "native")


def test_a_game_that_does_not_compile_says_so_once(caplog):
    class Matching(Bones):
        def win(self):
            return re.escape(str(self.pile))[0] in "\\0"

    game = seated(Matching(), Algorithm(10), Algorithm(10))
    game.play(verbose=False)
    assert (game.current_player, game.nmove) == (1, 11)
    (message,) = caplog.messages
    assert re.match(r"test_easyai_algorithm.py:\d+: re.escape cannot be compiled", message)


def test_in_python_a_game_is_copied_by_its_own_method():
    copies = []

    class Copying(Uncompiled):
        def copy(self):
            copies.append(self.code)
            return copy.copy(self)

    assert answer(Algorithm(3), Copying(1)) == answer(easyAI.Negamax(3), Scattered(1))
    assert 1 in copies


def test_a_seed_chooses_among_equal_moves_and_repeats():
    def moves(seed):
        ours = Algorithm(9, seed=seed)
        game = seated(shipped("TicTacToe"), ours, ours)
        history = game.play(verbose=False)
        assert not game.lose()
        return tuple(moves_of(history))

    games = [moves(seed) for seed in range(4)]
    assert len(set(games)) == 4 and moves(2) == games[2]


def test_a_game_may_shuffle_its_moves():
    class Shuffled(Scattered):
        def possible_moves(self):
            moves = [0, 1, 2]
            random.shuffle(moves)
            return moves

    ours = Algorithm(5)
    for code in range(1, 7):
        assert answer(ours, Shuffled(code))[1] == answer(easyAI.Negamax(5), Scattered(code))[1]


def test_only_ai_move_is_set_in_the_callers_game():
    game, table = shipped("Hexapawn"), easyAI.TranspositionTable()
    before = key_of(game)
    move = Algorithm(4, SCORINGS["Hexapawn"], tt=table)(game)
    assert (vars(game).pop("ai_move"), key_of(game), table.d) == (move, before, {})


def test_a_pickle_goes_on_with_the_same_seed():
    ours, game = Algorithm(2, seed=1), shipped("TicTacToe")
    ours(game)
    twin = pickle.loads(pickle.dumps(ours))
    assert [twin(game) for _ in range(5)] == [ours(game) for _ in range(5)]
    assert copy.deepcopy(ours) is ours


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"depth": 0}, "depth must be a whole number"),
        ({"win_score": 0}, "win_score must be a number more than 0"),
        ({"win_score": "100"}, "win_score must be a number more than 0"),
        ({"win_score": math.nan}, "win_score must be a number more than 0"),
        ({"scoring": 100}, "scoring is a function"),
        ({"scoring": lambda game, player: 0}, "scoring is a function"),
        ({"seconds": -1}, "seconds must be more than 0"),
    ],
)
def test_a_bad_setting_is_refused_at_once(settings, complaint):
    with pytest.raises(outplay.InvalidInput, match=complaint):
        Algorithm(**settings)


def test_a_finished_game_has_no_move():
    with pytest.raises(outplay.GameOver):
        Algorithm(2)(Scattered(7))

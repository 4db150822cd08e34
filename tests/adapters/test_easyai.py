import copy
import logging
import random

import pytest

import outplay
from outplay import records
from outplay.adapters.easyai import adapt, original_move
from outplay.cli import main
from tests.adapters.easyai_games import (
    DEPTHS,
    GAMES,
    SCORINGS,
    SHIPPED,
    along_a_random_game,
    easyAI,
    reference_scoring,
    shipped,
)


def negamax(game, depth, scoring=None):
    search = easyAI.Negamax(depth, scoring)
    search(copy.deepcopy(game))
    return search.alpha


def our_value(game, depth, scoring=None):
    """On easyAI's scale, where an end counts a thousandth more for each ply to spare."""
    engine = outplay.Engine(memory="1MiB", backend="python")
    best = engine.analyse(adapt(game, scoring), depth=depth)[0]
    return best.margin * (1 + 0.001 * (depth - best.plies)) if best.margin else best.value


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_game_has_negamaxs_value_at_equal_depth(name):
    scoring, depth = reference_scoring(name), DEPTHS.get(name, 3)
    for game in along_a_random_game(shipped(name), 0):
        ours = our_value(game, depth, SCORINGS.get(name))
        assert ours == pytest.approx(negamax(game, depth, scoring))


def test_negamax_misses_a_win_of_the_musketeers_at_its_horizon():
    """At depth 0 it does not call is_over(), so scoring() gives the flag of an earlier position."""
    game = shipped("ThreeMusketeers")
    game.board[:] = 0
    game.musketeers = [(0, 0), (0, 4), (1, 2)]
    game.board[0, 0] = game.board[0, 4] = game.board[1, 2] = 1
    game.board[0, 2] = game.board[4, 4] = 2
    (forced,) = game.possible_moves()
    after = copy.deepcopy(game)
    after.play_move(forced)
    assert after.is_over() and after.scoring() == 100
    assert (our_value(game, 1), negamax(game, 1)) == (-100, 0)


@pytest.mark.parametrize(
    ("name", "outcome", "plies"), [("TicTacToe", "draw", None), ("GameOfBones", "win", 10)]
)
def test_a_game_is_solved(name, outcome, plies):
    solution = outplay.Engine(memory="8MiB").solve(adapt(shipped(name)))
    assert (solution.outcome, solution.plies) == (outcome, plies)


def test_a_game_may_shuffle_its_moves():
    rng = random.Random(0)

    class Shuffled(type(shipped("GameOfBones"))):
        def possible_moves(self):
            return rng.sample(["1", "2", "3"], 3)

    match = outplay.new_match(adapt(Shuffled()), ("best", "best"), seed=0)
    assert outplay.replay(match.start, match.history) == match.position
    assert (match.result.winner, len(match.history)) == (0, 10)


def test_win_and_lose_serve_where_there_is_no_scoring():
    from easyAI.games.Hexapawn import Hexapawn

    game = Hexapawn([easyAI.Human_Player(), easyAI.Human_Player()], size=(3, 3))
    assert outplay.Engine(memory="8MiB").solve(adapt(game)).outcome == "loss"


def test_the_game_is_left_untouched_and_state_in_the_players_counts():
    game = shipped("Hexapawn")
    start = adapt(game)
    one, other = (outplay.replay(start, move) for move in ("A1-B1", "a2-b2"))
    assert len({start, one, other}) == 3
    assert game.players[0].pawns == [(0, 0), (0, 1), (0, 2), (0, 3)]
    assert outplay.replay(one, "D4-C4 A2-B2") == outplay.replay(other, "D4-C4 A1-B1")


def test_moves_are_typed_as_the_game_names_them(capsys):
    match = outplay.new_match(adapt(shipped("Nim")))
    assert original_move(match.position, 7) == "2,3"
    match.play("2,3")
    assert outplay.view_of(match.position).caption == "5 2 5 5"
    assert outplay.from_text(match.start, outplay.position_text(match.position)) == match.position
    assert capsys.readouterr().out == ""


def test_a_game_is_named_as_any_other_and_can_be_saved():
    name = "easyAI.games:Nim:piles=1/2/4"
    match = outplay.new_match(name, moves="3-1")
    assert outplay.Engine(memory="8MiB").solve(match.position).outcome == "loss"
    record = records.from_text(records.to_text(match))
    assert records.resume(record, game="easyAI.games:Nim").position == match.position
    assert outplay.perft(outplay.load(GAMES / "TicTacToe.py"), 3) == 504


def test_an_adapted_game_passes_check(capsys):
    assert main(["check", "easyAI.games:Nim:piles=1/2"]) == 0, capsys.readouterr().out


def test_what_is_no_game_is_refused():
    with pytest.raises(outplay.GameError, match="has no possible_moves"):
        adapt("nim")


def test_an_adapted_game_is_native_and_answers_in_its_own_numbers():
    """Knights lists its moves in another order than that of their numbers."""
    position = outplay.replay(adapt(shipped("Knights")), "B3 G6 C5 F4")
    native, python = outplay.Engine(memory="8MiB"), outplay.Engine(backend="python")
    rows, expected = (
        engine.analyse(position, depth=5, perspective=1) for engine in (native, python)
    )
    assert (native.statistics.backend, python.statistics.backend) == ("native", "python")
    assert rows.position == position
    assert {row.move: row.value for row in rows} == {row.move: row.value for row in expected}
    for row in rows:
        end = outplay.replay(position, row.line)
        assert row.line[0] == row.move and len(row.line) == (row.plies or 5)
        assert (end.result() is None) == (row.outcome is None)


def test_a_native_solution_has_the_winning_move():
    """The game lists its moves backwards, so a place in its list is not a move's number."""

    class Backwards(type(shipped("GameOfBones"))):
        def possible_moves(self):
            return ["3", "2", "1"]

    engine, position = outplay.Engine(memory="8MiB"), adapt(Backwards())
    solution = engine.solve(position)
    assert (solution.move, original_move(position, solution.move)) == (2, "3")
    assert engine.statistics.backend == "native"


def test_a_callers_policy_is_given_the_adapted_position():
    position, seen = adapt(shipped("TicTacToe")), set()

    def open_squares(asked, player):
        seen.add(type(asked))
        return len(asked.moves())

    engine = outplay.Engine([open_squares])
    assert {row.value for row in engine.analyse(position, depth=2)} == {7}
    assert (seen, engine.statistics.backend) == ({type(position)}, "python")


def test_adapting_a_game_again_compiles_nothing(caplog):
    engine, game = outplay.Engine(memory="8MiB"), shipped("TicTacToe")
    engine.solve(adapt(game))
    game.play_move(5)
    game.play_move(2)
    with caplog.at_level(logging.INFO, "outplay"):
        assert engine.solve(adapt(game)).outcome == "win"
    assert (caplog.messages, engine.statistics.backend) == ([], "native")

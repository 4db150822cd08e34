from functools import cache
from typing import NamedTuple

import pytest

import outplay
from outplay import GameError, GameOver, IllegalMove, InvalidInput, OutOfTurn, Result, new_match


@cache
def minimax(position):
    """The first player's margin."""
    if position.result() is not None:
        return position.result()
    values = [minimax(position.play(move)) for move in position.moves()]
    return min(values) if position.turn() else max(values)


class Shuttle(NamedTuple):
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return [0]

    def play(self, move):
        return Shuttle(1 - self.player)

    def result(self):
        return None


def test_no_options_is_tic_tac_toe_between_two_people():
    match = new_match()
    for move in ("a1", "a2", "b1", "b2", "c1"):
        assert match.result is None
        match.play(move)
    assert match.result == Result(0, 1, "rules")
    assert match.history == (0, 3, 1, 4, 2)


def test_a_computer_moves_first_and_replies_before_play_returns():
    match = new_match(players=("easy", "human"), seed=1)
    assert len(match.history) == 1
    match.play(next(match.position.moves()))
    assert len(match.history) == 3


def test_two_best_players_draw_and_a_draw_is_an_end():
    match = new_match(players=("best", "best"))
    assert (match.result, match.turn) == (Result(None, 0, "rules"), None)


def test_a_computers_winning_move_ends_the_game():
    match = new_match(players=("human", "best"), moves="a1 a2 b1 b2")
    match.play("c3")
    assert (match.history[-1], match.result) == (5, Result(1, -1, "rules"))


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "aim:70/20/10"])
def test_a_seed_repeats_a_game_and_seeds_differ(level):
    def game(seed):
        return new_match(players=(level, level), seed=seed, moves="b2 a1").history

    assert game(1) == game(1)
    assert len({game(seed) for seed in range(6)}) > 1


@pytest.mark.parametrize(("aim", "margin"), [("win", 1), ("draw", 0), ("lose", -1)])
def test_an_aim_takes_a_move_with_that_outcome(aim, margin):
    match = new_match(players=(f"aim:{aim}", "human"), start="XX.OO....", auto=False)
    assert minimax(match.position.play(match.think())) == margin


def test_a_function_is_a_player_and_its_illegal_move_is_named():
    match = new_match(players=("human", lambda position: "a1"))
    match.play("b2")
    assert match.history == (4, 0)
    with pytest.raises(GameError, match="a1 is taken by O"):
        match.play("c3")


def test_a_hint_is_a_best_move_and_changes_nothing():
    match = new_match(moves="a1")
    assert (match.hint(), match.history) == (4, (0,))


def test_undo_goes_back_to_the_humans_last_decision():
    match = new_match(players=("easy", "human"), seed=3)
    opening = match.history
    match.play(next(match.position.moves()))
    match.resign(1)
    match.undo()
    assert (match.result, len(match.history)) == (None, 3)
    match.undo()
    with pytest.raises(InvalidInput, match="no move to undo"):
        match.undo()
    assert match.history == opening


def test_the_third_occurrence_of_a_position_is_a_draw():
    match = new_match(Shuttle(), ("easy", "easy"))
    assert (len(match.history), match.result) == (4, Result(None, 0, "repetition"))


@pytest.mark.parametrize(
    ("moves", "move", "player", "error", "words"),
    [
        ("b2", "b2", None, IllegalMove, "b2 is taken by X"),
        ("b2", "d1", None, IllegalMove, "off the board"),
        ("b2", 9, None, IllegalMove, "not a legal move"),
        ("b2", True, None, IllegalMove, "not a legal move"),
        ("b2", "a1", 0, OutOfTurn, "O's turn"),
        ("b2", "a1", 2, InvalidInput, "0 .first. or 1"),
        ("a1 a2 b1 b2 c1", "c3", None, GameOver, "over"),
    ],
)
def test_a_refused_move_changes_nothing(moves, move, player, error, words):
    match = new_match(moves=moves)
    with pytest.raises(error, match=words):
        match.play(move, player)
    assert match.position == outplay.replay(match.start, moves)


@pytest.mark.parametrize(
    ("player", "words"), [("bset", "Did you mean best"), ("aim:0/0/0", "not all zero")]
)
def test_an_unknown_player_is_explained(player, words):
    with pytest.raises(InvalidInput, match=words):
        new_match(players=("human", player))


@pytest.mark.parametrize("moves", ["", "b2", "b2 a1"])
@pytest.mark.parametrize("asker", [None, 0, 1])
@pytest.mark.parametrize("other", ["human", "easy"])
def test_undoing_a_resignation_takes_back_no_move(moves, asker, other):
    match = new_match(players=("human", other), moves=moves, auto=False)
    match.resign(0)
    match.undo(asker)
    assert (match.result, len(match.history)) == (None, len(moves.split()))


def test_an_undo_that_fails_changes_nothing():
    match = new_match(players=("easy", "human"), auto=False)
    match.forfeit(0, "crash")
    with pytest.raises(InvalidInput, match="no move"):
        match.undo()
    assert match.result == Result(1, -1, "crash")

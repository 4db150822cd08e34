from collections import Counter

import pytest

import outplay
from outplay import Engine, InvalidInput, new_match
from outplay.match.players import read_player
from tests import reference

START = outplay.load("tictactoe")
SOLVE = reference.solver()
OPEN = [position for position in reference.reachable(START) if position.result() is None]


def choice(player, position, seed=None, engine=None):
    return new_match(position, (player, player), seed, auto=False, engine=engine).think()


def outcome(position, move):
    return SOLVE(position.play(move))[0] * (-1 if position.turn() else 1)


def test_best_keeps_the_result_and_the_distance_in_every_position():
    """So from either seat, against every line, it never loses and takes the quickest win."""
    engine = Engine()
    for position in OPEN:
        margin, plies = SOLVE(position)
        after = SOLVE(position.play(choice("best", position, engine=engine)))
        assert after[0] == margin and (margin == 0 or after[1] == plies - 1), position


@pytest.mark.parametrize(("player", "order"), [("aim:draw", (0, 1, -1)), ("aim:lose", (-1, 0, 1))])
def test_an_aim_takes_the_nearest_outcome_on_offer(player, order):
    engine = Engine()
    for position in OPEN[::9]:
        offered = {outcome(position, move) for move in position.moves()}
        wanted = next(one for one in order if one in offered)
        assert outcome(position, choice(player, position, engine=engine)) == wanted, position


def test_odds_draw_the_aim_anew_for_each_move():
    position = next(p for p in OPEN if len({outcome(p, move) for move in p.moves()}) == 3)
    counts = Counter(
        outcome(position, choice("aim:70/20/10", position, seed)) for seed in range(300)
    )
    assert 185 < counts[1] < 235 and 40 < counts[0] < 80 and 15 < counts[-1] < 45


@pytest.mark.parametrize("player", ["easy", "best", "aim:draw"])
def test_a_computer_varies_among_equal_moves(player):
    position = outplay.replay(START, "b2 a1")
    assert len({choice(player, position, seed) for seed in range(40)}) == 7


@pytest.mark.parametrize("game", ["tictactoe", "connect4"])
def test_a_seed_repeats_a_game_and_another_seed_gives_another(game):
    def history(seed):
        return new_match(game, ("hard", "best"), seed, seconds=0.02).history

    assert history(1) == history(1) != history(2)


def test_each_level_throws_away_fewer_results_than_the_one_below_and_none_misses_a_win_in_one():
    slips = Counter()
    for n, position in enumerate(OPEN[::7]):
        best = max(outcome(position, move) for move in position.moves())
        for level in ("easy", "medium", "hard"):
            move = choice(level, position, n)
            slips[level] += outcome(position, move) < best
            if level != "easy" and SOLVE(position)[1] == 1 and best == 1:
                assert position.play(move).result()
    assert slips["easy"] > 3 * slips["medium"] > 9 * slips["hard"] > 0


def test_best_wins_a_game_that_can_circle_instead_of_repeating():
    match = new_match("examples/three_mens_morris.py", ("best", "best"), seed=1, seconds=3)
    assert (match.result.winner, len(match.history)) == (0, 9)


def test_a_spec_is_read_as_typed_and_a_bad_one_is_named():
    assert [str(read_player(spec)) for spec in (" Best ", "AIM: 70 / 20 / 10")] == [
        "best",
        "aim:70/20/10",
    ]
    for spec, message in (
        ("hrad", "Did you mean hard"),
        ("aim:0/0/0", "not all zero"),
        ("aim:1/2", "three odds"),
    ):
        with pytest.raises(InvalidInput, match=message):
            read_player(spec)

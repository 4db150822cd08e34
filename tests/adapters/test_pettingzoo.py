from pathlib import Path

import pytest

import outplay
from outplay.games import BUILT_IN

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test

from outplay.adapters.pettingzoo import Environment
from tests.dice import DUELS

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))
SMALLER = {"gomoku": "gomoku:size=7", "breakthrough": "breakthrough:columns=5,rows=6"}
GAMES = [SMALLER.get(name, name) for name in BUILT_IN]


# It advises against a dictionary with a mask, but for its own board games, which all use one.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "game",
    [*DUELS, *EXAMPLES],
    ids=lambda game: Path(game).stem,
)
def test_every_game_passes_api_test(game, capsys):
    environment = Environment(game)
    for agent in environment.possible_agents:
        environment.action_space(agent).seed(0)
    api_test(environment)
    assert "Passed API test" in capsys.readouterr().out


def test_a_game_as_each_agent_sees_it():
    environment = Environment("connect4")
    for action in (3, 0, 3, 0, 3, 0):
        environment.step(action)
    first, second = (environment.observe(agent) for agent in environment.agents)
    assert first["observation"].shape == (6, 7, 3)
    assert first["observation"][5, 3].tolist() == [1, 0, 0]
    assert second["observation"][5, 3].tolist() == [0, 1, 1]
    assert (first["action_mask"].sum(), second["action_mask"].sum()) == (7, 0)
    environment.step(3)
    assert environment.rewards == {"player_0": 1, "player_1": -1}
    assert environment.last()[1:3] == (-1, True)


def test_an_extra_turn_stays_with_the_agent():
    environment = Environment("kalah")
    environment.step(2)
    assert environment.agent_selection == "player_0"
    assert environment.observe("player_0")["observation"][..., -1].sum() == 48


def test_an_illegal_action_changes_nothing():
    environment = Environment()
    environment.step(4)
    for action in (4, 9, -1, None):
        with pytest.raises(outplay.IllegalMove):
            environment.step(action)
    assert (environment.match.history, environment.agent_selection) == ((4,), "player_1")


def test_actions_and_observations_can_be_given():
    environment = Environment(actions=range(8, -1, -1), observe=lambda position, _: position)
    environment.step(0)
    assert environment.last()[0]["observation"].tolist() == [256, 0]
    with pytest.raises(outplay.GameError, match="move 8 has no action"):
        Environment(actions=range(8)).last()


def test_a_move_that_random_games_never_met_takes_a_spare_action():
    env = Environment("draughts")
    listed = len(env.actions)
    with pytest.raises(outplay.IllegalMove, match="stands for no move"):
        env.step(listed)
    env.match = outplay.new_match("draughts", start="B:W6,7,14,15,29:BK2")
    assert env.last()[0]["action_mask"].nonzero()[0].tolist() == [listed, listed + 1]
    env.step(listed + 1)
    assert env.match.history == ((2, 9, 18, 11, 2),)


def test_a_game_of_any_class_and_moves_is_an_environment(varied):
    env = Environment(varied[0])
    assert len(env.actions) == 4
    for action in range(4):
        assert env.last()[0]["action_mask"][:4].tolist() == [0] * action + [1] * (4 - action)
        env.step(action)
    assert env.infos["player_0"]["margin"] % 1 == 0.5

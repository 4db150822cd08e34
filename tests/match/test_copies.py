"""A match, an engine and what holds them can be copied and pickled."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import outplay
from outplay import Engine, new_match
from outplay.game import rules
from outplay.games import BUILT_IN
from outplay.protocols import OutsideEngine

EXAMPLES = sorted(map(str, (Path(__file__).parents[2] / "examples").glob("*.py")))
WAYS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
every_way = pytest.mark.parametrize("copied", WAYS, ids=["copy", "deepcopy", "pickle"])


def centre(position, player):
    return position[player] >> 4 & 1


def play_on(match, plies):
    for _ in range(plies):
        match.play(rules.legal_moves(match.position)[-1])
    return match


def text(match):
    return outplay.position_text(match.position)


@every_way
@pytest.mark.parametrize("game", [*BUILT_IN, "connect4:columns=5,rows=4", *EXAMPLES])
def test_a_copy_of_a_match_goes_its_own_way(game, copied):
    match = play_on(new_match(game), 1)
    before, twin = text(match), copied(match)
    assert (text(twin), twin.history, twin.game) == (before, match.history, match.game)
    assert len(play_on(twin, 1).history) > len(match.history) and text(match) == before
    assert text(play_on(match, 1)) == text(twin)


@every_way
def test_a_copy_keeps_the_start_the_seats_the_seed_and_a_resignation(copied):
    start = outplay.replay(outplay.load("connect4", columns=5), "33")
    match = new_match(start, ("human", "medium"), seed=3, seconds=0.5)
    match.play("1")
    match.resign(0)
    twin = copied(match)
    assert (twin.start, twin.result, twin.seconds) == (start, match.result, 0.5)
    for one in (match, twin):
        one.undo()
        one.play("2")
    assert twin.history == match.history and len(twin.history) == 4


def test_a_match_of_a_users_file_opens_in_another_process_and_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(EXAMPLES[0]).parent)
    data = pickle.dumps(new_match("sticks.py", moves="3 1"))
    source = "import pickle, sys; print(pickle.load(sys.stdin.buffer).position.sticks)"
    done = subprocess.run(
        [sys.executable, "-c", source], input=data, capture_output=True, cwd=tmp_path
    )
    assert done.stdout == b"17\n", done.stderr


def test_a_start_that_its_text_would_change_is_not_pickled(tmp_path):
    (tmp_path / "lossy.py").write_text(
        Path(EXAMPLES[0]).with_name("sticks.py").read_text()
        + "\nfrom outplay import hooks\n"
        + "Sticks.write = hooks.position_text(lambda self: 'any')\n"
        + "Sticks.read = staticmethod(hooks.from_text(lambda text: Sticks()))\n"
    )
    start = outplay.load(tmp_path / "lossy.py")
    assert pickle.loads(pickle.dumps(new_match(start))).start == start
    with pytest.raises(TypeError, match="reads as another"):
        pickle.dumps(new_match(start.play(1)))


@every_way
def test_a_copy_of_an_engine_has_its_settings_and_tables_of_its_own(copied):
    start = outplay.load("tictactoe")
    engine = Engine([(centre, 2)], 2, "8MiB", perspective=1, backend="native", wait=False)
    rows = engine.analyse(start, depth=2)
    twin = copied(engine)
    assert (twin.policies, twin.perspective, twin.wait) == (((centre, 2),), 1, False)
    assert twin.statistics.nodes == 0 < engine.statistics.nodes
    assert (twin.analyse(start, depth=2), twin.statistics.backend) == (rows, "native")
    twin.remove_policy(centre)
    twin.wait = True
    assert (engine.policies, engine.wait) == (((centre, 2),), False)


@pytest.mark.parametrize("copied", WAYS[1:], ids=["deepcopy", "pickle"])
@pytest.mark.parametrize("game", ["connect4", "kalah", EXAMPLES[0].replace("chomp", "sticks")])
def test_a_copy_of_an_environment_steps_alone(game, copied):
    pytest.importorskip("pettingzoo")
    from outplay.adapters.pettingzoo import Environment

    env = Environment(game)
    env.step(1)
    twin = copied(env)
    twin.step(2)
    assert (len(env.match.history), len(twin.match.history)) == (1, 2)
    env.step(2)
    assert (twin.last()[0]["observation"] == env.last()[0]["observation"]).all()
    twin.reset()
    assert (twin.match.history, twin.match.game) == ((), env.match.game)


def test_an_easyai_game_is_pickled_with_our_algorithm_in_it():
    easyai = pytest.importorskip("easyAI")
    from easyAI.games import TicTacToe

    from outplay.adapters.easyai import Algorithm

    game = TicTacToe([easyai.AI_Player(Algorithm(2)), easyai.AI_Player(Algorithm(2))])
    move = game.get_move()
    assert WAYS[2](game).get_move() == move


@every_way
def test_a_copy_of_an_openspiel_bot_keeps_its_limits_and_its_seed(copied):
    pyspiel = pytest.importorskip("pyspiel")
    from outplay.adapters.openspiel import Bot

    state, bots = pyspiel.load_game("tic_tac_toe").new_initial_state(), []
    for _ in range(2):
        bots.append(Bot(depth=1, seed=5))
        bots[-1].step(state)
    twin = copied(bots[0])
    assert [twin.step(state) for _ in range(6)] == [bots[1].step(state) for _ in range(6)]


@every_way
def test_a_copy_of_an_outside_engine_runs_a_program_of_its_own(copied):
    with OutsideEngine(
        f"gtp:{sys.executable} -m outplay engine --protocol gtp --player easy", patience=120
    ) as one:
        match = new_match("reversi", (one, "human"), auto=False)
        one.follow(match)
        with copied(one) as other:
            other.follow(match)
            assert other(match.position) in match.position.moves()
        assert match.think() in match.position.moves()


def test_a_start_that_differs_from_run_to_run_comes_back_as_it_was(tmp_path):
    rules = Path(EXAMPLES[0]).with_name("sticks.py").read_text()
    (tmp_path / "any.py").write_text(rules)
    data = pickle.dumps(new_match(tmp_path / "any.py", moves="1"))
    (tmp_path / "any.py").write_text(rules + "\ndef game(): return Sticks(9)\n")
    assert pickle.loads(data).position.sticks == 20


@pytest.mark.parametrize("player", ["bots.py:last", "policies:own,bots.py:nothing@depth=2"])
def test_players_from_a_file_are_loaded_again_in_another_process(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bots.py").write_text("def last(p): return max(p.moves())\ndef nothing(p, _): return 0\n")
    match = new_match("connect4", (player, player), seed=1, auto=False)
    source = "import pickle, sys; print(pickle.load(sys.stdin.buffer).step())"
    done = subprocess.run(
        [sys.executable, "-c", source], input=pickle.dumps(match), capture_output=True, cwd=".."
    )
    assert done.stdout.decode() == f"{match.step()}\n", done.stderr

import json
import shutil
from collections import Counter
from itertools import islice, permutations
from pathlib import Path

import psutil
import pytest

import outplay
from outplay.arena.tournament import plan, play
from outplay.errors import GameError, InvalidInput, OutplayError

CHATTY = f"{Path(__file__).with_name('players.py')}:chatty"
STICKS = Path("examples/sticks.py").read_text()


@pytest.fixture(scope="module")
def event():
    return plan("tictactoe", ["best", "medium", f"random={CHATTY}"], seed=5)


@pytest.fixture(scope="module")
def games(event):
    return list(play(event, 6, workers=1))


def test_each_round_is_one_new_opening_with_every_seating(games):
    rounds = [games[n : n + 6] for n in range(0, 36, 6)]
    for one in rounds:
        assert {game.players for game in one} == set(permutations(["best", "medium", "random"], 2))
        assert len({game.moves[: game.opening] for game in one}) == 1
    assert len({one[0].moves[:2] for one in rounds}) == 6
    assert [game.number for game in games] == list(range(1, 37))


def test_each_game_replays_to_its_result_and_best_never_loses(games):
    for game in games:
        result = outplay.new_match(moves=game.moves).result
        assert (game.winner, game.margin, game.reason) == (result.winner, result.margin, "rules")
    assert "best" not in {game.players[1 - game.winner] for game in games if game.margin}


def test_the_games_do_not_depend_on_the_number_of_workers(event, games):
    assert list(play(event, 6, workers=3)) == games


def test_a_worker_that_is_killed_costs_no_game():
    event = plan("tictactoe", ["easy", "easy"], plies=0)
    before = set(psutil.Process().children())
    running = play(event, 50, workers=1)
    first = next(running)
    (worker,) = set(psutil.Process().children()) - before
    worker.kill()
    assert [first, *running] == list(play(event, 50, workers=1))


def test_an_interrupted_run_resumes_and_plays_no_game_twice(event, games, tmp_path):
    out = tmp_path / "games.jsonl"
    running = play(event, 3, workers=1, out=out)
    assert list(islice(running, 4)) == games[:4]
    running.close()
    stored = out.read_text()
    assert 5 <= stored.count("\n") < 19
    out.write_text(stored + '{"number": 3')
    assert list(play(event, 6, workers=1, out=out)) == games
    assert out.read_text().startswith(stored)
    numbers = Counter(json.loads(line)["number"] for line in out.read_text().splitlines()[1:])
    assert numbers == Counter(range(1, 37))


def test_edited_code_does_not_resume(tmp_path):
    game, out = tmp_path / "game.py", tmp_path / "games.jsonl"
    game.write_text("import helper\n" + STICKS)
    (tmp_path / "helper.py").write_text("A = 1\n")
    list(play(plan(str(game), ["easy", "easy"], plies=0), 1, workers=1, out=out))
    (tmp_path / "helper.py").write_text("A = 2\n")
    with pytest.raises(InvalidInput, match=r"helper\.py has changed"):
        next(play(plan(str(game), ["easy", "easy"], plies=0), 1, out=out))


def test_a_run_keeps_the_code_that_it_began_with(tmp_path):
    folder = tmp_path / "my games"
    (folder / "pack").mkdir(parents=True)
    (folder / "pack/__init__.py").write_text("from .most import MOST\n")
    (folder / "pack/most.py").write_text("MOST = 3\n")
    (folder / "bot.py").write_text("import pack\ndef greedy(p): return min(pack.MOST, p.sticks)\n")
    (folder / "game.py").write_text(STICKS)
    players = [f"{folder}/bot.py:greedy"] * 2
    event = plan(f"{folder}/game.py:sticks=7", players, plies=0)
    shutil.rmtree(folder)
    assert [game.moves for game in play(event, 1, workers=1)] == [("3", "3", "1")] * 2


@pytest.mark.parametrize(
    ("fault", "error", "words"),
    [
        ("1 / 0", GameError, r"game\.py:\d+: ZeroDivisionError"),
        ("__import__('os')._exit(7)", OutplayError, "died 3 times.*status 7"),
    ],
)
def test_a_fault_of_the_game_itself_ends_the_arena(tmp_path, fault, error, words):
    game = tmp_path / "game.py"
    game.write_text(STICKS.replace("return Sticks(", f"return {fault} + Sticks("))
    with pytest.raises(error, match=words):
        list(play(plan(str(game), ["easy", "easy"], plies=0), 1, workers=1))

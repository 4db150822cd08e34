"""`outplay learn`, run as a user runs it."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import outplay
from outplay.arena.ratings import Rating
from outplay.arena.standings import Tally
from outplay.cli import main
from outplay.learning import verdict

HEX = Path(__file__).parents[2] / "examples" / "hex.py"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OUTPLAY_DATA", str(tmp_path / "data"))
    shutil.copy(HEX, tmp_path)

    def run(line):
        status = main(line.split())
        return status, *capsys.readouterr()

    return run


def judging(monkeypatch, is_stronger):
    found = verdict.Verdict("tree search", 0.01, Tally(9, 0, 1), Rating(9, 1, 20), is_stronger)
    monkeypatch.setattr(verdict, "judge", lambda *_: found)


def test_a_stronger_model_is_put_into_use(run, monkeypatch):
    judging(monkeypatch, True)
    status, out, _ = run("learn hex.py --games 500 --plot run.svg")
    assert status == 0 and "now use it: hex.model" in out and "--seed 0 --games 500" in out
    picture = Path("run.svg").read_text()
    assert "Elo over the untrained player" in picture and "mathdefault" not in picture
    _, out, err = run("analyse hex.py --nodes 500")
    assert "% to win (estimate)" in out and "Using the model hex.model." in err


@pytest.mark.parametrize("out", ["", "--out hex.model"])
def test_a_model_that_is_not_stronger_replaces_nothing(run, monkeypatch, out):
    judging(monkeypatch, True)
    run("learn hex.py --games 200")
    before = Path("hex.model").read_bytes()
    judging(monkeypatch, False)
    assert "best stays as it was" in run(f"learn hex.py --games 100 {out}")[1]
    assert Path("hex.model").read_bytes() == before
    assert outplay.Model.load("hex.model.candidate").games == 100


def test_a_game_that_best_already_plays_perfectly_keeps_its_player(run):
    status, out, _ = run("learn tictactoe --games 300 --json --workers 1")
    *milestones, last = map(json.loads, out.splitlines())
    assert status == 0 and (milestones[0]["games"], milestones[-1]["games"]) == (100, 300)
    assert last["verdict"]["draws"] > 0 and not last["verdict"]["stronger"]
    assert not last["in_use"] and not Path("data/models/tictactoe.model").exists()


def test_a_model_is_a_player_in_the_arena_and_in_a_match(run):
    assert run("learn hex.py --games 5000 --out mine.model --no-test")[0] == 0
    assert not Path("hex.model").exists()
    _, out, _ = run("arena hex.py learned:mine.model@depth=1 easy --games 20 --json --workers 1")
    assert json.loads(out)["pairings"][0]["wins"] >= 19
    match = outplay.new_match("hex.py", (" Learned: mine.model @depth=1", "easy"), seed=0)
    assert match.result.winner == 0
    status, _, err = run("arena kalah learned:mine.model easy")
    assert status == 2 and "mine.model does not fit Kalah: it was made for Hex" in err


def test_ctrl_c_and_resume_give_the_same_file(run):
    line = "learn hex.py --games 9000 --no-test --json --out"
    command = [sys.executable, "-m", "outplay", *line.split(), "a.model"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        assert json.loads(child.stdout.readline())["games"] == 100
        child.send_signal(signal.SIGINT)
        err = child.communicate()[1]
    assert child.returncode == 130 and "--resume" in err and "Traceback" not in err
    status, _, err = run(f"{line} a.model")
    assert status == 2 and "has not ended" in err
    assert run(f"{line} a.model --resume")[0] == run(f"{line} b.model")[0] == 0
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()


def test_fitted_weights_are_printed_as_a_player(run):
    Path("mine.py").write_text(
        "def stored(position, player):\n    return -position.leads(player)[0]\n"
    )
    status, out, _ = run("learn kalah --weights --policy mine.py:stored --games 300")
    player = out.splitlines()[-1].removeprefix("As a player: ")
    assert status == 0 and player.startswith("policies:mine.py:stored=-0.")
    assert outplay.new_match("kalah", (f"{player}@depth=2", "easy"), seed=0).result.winner == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hex.py --minutes 0", "--minutes must be more than 0"),
        ("hex.py --minutes nan", "--minutes must be more than 0"),
        ("hex.py --resume", "no hex.model.checkpoint to resume"),
        ("hex.py --out nowhere/a.model", "Cannot write"),
        ("hex.py --out hex.py", "is not a model"),
        ("hex.py --no-test", "give another --out"),
        ("hex.py --plot a.gif", "ends in .png"),
        ("hex.py --weights", "Mark methods with @hooks.policy"),
        ("hex.py --policy a.py:b", "--policy goes with --weights"),
        ("hex.py --workers 2 --scheduler tcp://127.0.0.1:1", "not both"),
    ],
)
def test_bad_input_is_named_before_any_learning(run, line, words):
    status, out, err = run(f"learn {line}")
    assert (status, out) == (2, "") and words in err


def test_a_game_with_slow_playouts_and_no_evaluation_is_told_to_learn(run):
    shutil.copy(HEX.parent / "drafts" / "fullchess.py", "slow.py")
    assert "outplay learn slow.py" in run("analyse slow.py --seconds 0.6")[2]

import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from outplay.cli import main

ARENA = Path(__file__).parents[1] / "arena"
MANUAL = Path(__file__).parents[2] / "docs/writers/arena.md"


def arena(capsys, *arguments, status=0):
    assert main(["arena", *map(str, arguments)]) == status
    return capsys.readouterr()


@pytest.fixture
def stored(tmp_path):
    """A finished run in version 1 of the format: four wins and two draws for `new`."""
    out = shutil.copy(ARENA / "samples/arena-v1.jsonl", tmp_path)
    return ["tictactoe", "new=medium", "old=easy", "--games=6", "--plies=2", "--out", out]


def test_version_one_of_the_format_is_rated_without_playing(capsys, stored):
    printed = arena(capsys, *stored)
    assert "holds 6 of the games" in printed.err
    # With the added draw, 5.5 points of 7: 400 * log10(5.5 / 1.5) = 226.
    assert re.search(r"new +\+226 +-\d+ to \+\d+ +83.3% +4 +2 +0\nold +0 +anchor", printed.out)
    assert Path(stored[-1]).read_bytes() == (ARENA / "samples/arena-v1.jsonl").read_bytes()


def test_json_has_the_standings(capsys, stored):
    summary = json.loads(arena(capsys, *stored, "--json", "--sprt", "-20,0").out)
    assert [(one["name"], one["elo"]) for one in summary["players"]] == [("new", 225.7), ("old", 0)]
    assert summary["pairings"] == [{"players": ["new", "old"], "wins": 4, "draws": 2, "losses": 0}]
    assert summary["first_seat"] == {"wins": 2, "draws": 2, "losses": 2}
    assert (summary["sprt"]["verdict"], summary["sprt"]["pairs"]) == ("undecided", [0, 0, 0, 2, 1])


@pytest.mark.parametrize(
    ("old", "new"), [('"winner": 0', '"winner": 1'), ('"number": 1', '"number": 2'), ('"b3"', "3")]
)
def test_a_stored_game_that_contradicts_itself_is_refused(capsys, stored, old, new):
    out = Path(stored[-1])
    out.write_text(out.read_text().replace(old, new, 1))
    assert "Line 2 of" in arena(capsys, *stored, status=2).err


@pytest.mark.parametrize(
    ("players", "verdict"), [(["best", "easy"], "passed"), (["easy", "best"], "failed")]
)
def test_the_sequential_test_stops_at_its_verdict(capsys, players, verdict):
    printed = arena(capsys, "tictactoe", *players, "--sprt=0,150", "--workers=1").out
    assert f"Test {verdict}: {players[0]} gains" in printed
    assert int(re.match(r"tictactoe: (\d+) games", printed)[1]) < 40


def test_forfeits_are_said_once_and_counted_and_names_stay_text_in_the_plot(capsys, tmp_path):
    pytest.importorskip("matplotlib")
    name, picture = "$\\a<b>$", tmp_path / "plot.svg"
    player = f"{name}={ARENA}/players.py:raises"
    printed = arena(capsys, "tictactoe", player, "easy", "--games=3", "--plot", picture)
    assert printed.err.count("forfeits game") == 1 and "ZeroDivisionError" in printed.err
    assert f"{name} forfeited 4 (reason: error)." in printed.out
    assert name in ElementTree.parse(picture).getroot().itertext()


def test_given_openings_are_played_in_turn(capsys, tmp_path):
    book, out = tmp_path / "book.txt", tmp_path / "games.jsonl"
    book.write_text("b2\na1 c3\n")
    options = ["--openings", book, "--games=6", "--workers=1", "--out", out]
    arena(capsys, "tictactoe", "easy", "easy", *options)
    games = [json.loads(line) for line in out.read_text().splitlines()[1:]]
    openings = [" ".join(game["moves"][: game["opening"]]) for game in games]
    assert openings == ["b2", "b2", "a1 c3", "a1 c3", "b2", "b2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--games 0", "--games must be"),
        ("--nodes 0", "nodes must be"),
        ("--seconds nan", "seconds must be"),
        ("--timeout 0", "--timeout must be"),
        ("--memory lots", "memory must be"),
        ("--workers 0", "--workers must be"),
        ("--workers 2 --scheduler 127.0.0.1:1", "not both"),
        ("--plies -1", "--plies must be"),
        ("--plies 1 --openings book.txt", "not both"),
        ("--openings missing.txt", "Cannot read missing.txt"),
        ("--plot ratings.jpg", "ends in .png"),
        ("--plot missing/ratings.png", "Cannot write"),
        ("hard --sprt 0,20", "compares two players"),
    ],
)
def test_bad_options_are_refused_in_one_line(capsys, options, words):
    printed = arena(capsys, "tictactoe", "best", "easy", *options.split(), status=2)
    assert words in printed.err and printed.err.count("\n") == 1 and not printed.out


def test_the_manuals_examples_run(capsys, tmp_path, monkeypatch):
    """All but the one on a cluster, with few games. `tests/arena/test_cluster.py` has a cluster."""
    pytest.importorskip("matplotlib")
    text = MANUAL.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("bots.py").write_text(re.search(r"```python\n(# bots.py\n.*?)```", text, re.DOTALL)[1])
    commands = [line for line in text.splitlines() if line.startswith("outplay arena tictactoe")]
    assert len(commands) == 5
    for command in commands:
        printed = arena(capsys, *shlex.split(command)[2:], "--games=2", "--workers=1")
        assert "95% interval" in printed.out and "forfeit" not in printed.out
    assert "Resuming" in printed.err
    assert Path("ratings.png").read_bytes().startswith(b"\x89PNG")

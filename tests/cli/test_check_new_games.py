"""`outplay check`, `outplay new` and `outplay games`, as typed."""

import json
from pathlib import Path

import pytest

import outplay
from outplay.cli import main
from outplay.games import BUILT_IN

STICKS = (Path(__file__).parents[2] / "examples" / "sticks.py").read_text()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_new_game_passes_the_check_and_is_native(capsys):
    assert main(["new", "my_game"]) == 0
    assert "outplay play my_game.py" in capsys.readouterr().out
    assert outplay.replay(outplay.load("my_game.py"), "a1 d4 b1 d3 a2").result() == 1
    assert main(["check", "my_game.py", "--games", "2", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["ok"], report["backend"], report["problems"]) == (True, "native", [])
    assert set(report["speeds"]) == {"native", "python"}


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("Blocks.py", "Blocks.py", "Blocks"),
        ("four-square", "four-square.py", "FourSquare"),
        ("my game", "my game.py", "MyGame"),
        ("2048", "2048.py", "Game"),
        ("none", "none.py", "Game"),
        ("SIZE", "SIZE.py", "Game"),
        ("mühle", "mühle.py", "Mühle"),
    ],
)
def test_new_makes_a_class_of_any_name(name, file, title):
    assert main(["new", name]) == 0
    assert type(outplay.load(file)).__name__ == title


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("kept", "exists already"),
        ("", "cannot name a game"),
        ("..", "cannot name a game"),
        ("a:b", "cannot name a game"),
        ("random", "would hide the module"),
        ("no/such/folder", "No such file or directory"),
    ],
)
def test_new_refuses_a_bad_name_and_overwrites_nothing(name, words, folder, capsys):
    (folder / "kept.py").write_text("mine")
    assert main(["new", name]) == 2
    assert words in capsys.readouterr().err
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


def test_check_prints_a_problem_with_its_line_and_moves(folder, capsys):
    (folder / "bad.py").write_text(STICKS.replace("- move,", "- move + 0 // (self.sticks - 15),"))
    assert main(["check", "bad.py"]) == 1
    out = capsys.readouterr().out
    assert "Problem (rules): bad.py:22: ZeroDivisionError" in out
    assert "After: 3 3\n" in out


def test_check_tells_why_a_game_is_interpreted(folder, capsys):
    source = STICKS.replace(
        "if self.sticks > 0:", "if re.escape(str(self.sticks))[0] in '123456789':"
    )
    (folder / "slow.py").write_text(source + "\nimport re\n")
    assert main(["check", "slow.py", "--games", "2", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["backend"] == "python"
    assert "slow.py:25" in json.loads(out)["cause"]
    assert "slow.py:25" not in err


def test_games_lists_every_built_in_game_in_a_form_that_loads(capsys):
    assert main(["games"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines if line[0] != " "] == list(BUILT_IN)
    specs = [line.strip() for line in lines if line[0] == " "]
    assert "nim:heaps=3/4/5,misere=false" in specs
    for spec in specs:
        assert outplay.load(spec) == outplay.load(spec.partition(":")[0])


def test_a_package_adds_games_through_an_entry_point(folder, monkeypatch, capsys):
    (folder / "stick_games.py").write_text(STICKS)
    (info := folder / "stick_games-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: stick-games\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[outplay.games]\nsticks = stick_games:Sticks\nbroken = stick_games:Missing\n"
        "nim = stick_games:Sticks\n"
    )
    monkeypatch.syspath_prepend(folder)
    assert outplay.load("sticks").sticks == 21
    assert outplay.load("nim").heaps == (3, 4, 5)
    assert main(["games", "--json"]) == 0
    out, err = capsys.readouterr()
    last = json.loads(out.splitlines()[-1])
    assert last["name"] == "sticks"
    assert last["description"].startswith("Take one to three sticks")
    assert "broken cannot be loaded" in err

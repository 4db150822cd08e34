import io
import json
from pathlib import Path

import pytest

import outplay
from outplay import records
from outplay.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def lost(tmp_path):
    """O answers the centre with an edge, which loses."""
    match = outplay.new_match(moves="b2 b1 a1 c3 a3 a2 c1")
    records.save(records.record_of(match, ("", "Guest")), tmp_path / "game.json")
    return str(tmp_path / "game.json")


def test_the_review_names_the_move_that_lost(lost, capsys):
    assert main(["review", lost, "--nodes", "1000000"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[-1]) == ("tictactoe: X against Guest", "X wins.")
    assert [line.split()[2] for line in lines if line.endswith("?")] == ["b1"]
    assert any(line.startswith("Move 2, Guest: b1 threw away a draw") for line in lines)


def test_the_review_as_json(lost, capsys):
    assert main(["review", lost, "--nodes", "1000000", "--json"]) == 0
    review = json.loads(capsys.readouterr().out)
    slip = review["moves"][1]
    assert (slip["move"], slip["outcome"], slip["plies"]) == ("b1", "loss", 6)
    assert slip["better"]["move"] in ("a1", "c1", "a3", "c3")
    assert [point["value"] for point in review["graph"]] == [0, 0, 1, 1, 1, 1, 1, 1]
    assert (review["result"]["winner"], review["next"]) == (0, None)


def test_an_unfinished_game_from_stdin_ends_with_the_best_move(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"44\r\n121212\r\n")))
    assert main(["review", "-", "--number", "2", "--nodes", "500"]) == 0
    assert "is to move. Best is 1: wins" in capsys.readouterr().out


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/records/samples").iterdir()), ids=lambda p: p.name
)
def test_every_format_is_reviewed(path, capsys):
    assert main(["review", str(path), "--nodes", "50", "--json"]) == 0
    moves = [move["move"] for move in json.loads(capsys.readouterr().out)["moves"]]
    assert moves == list(records.load(path).moves)


def test_a_users_game_must_be_named(tmp_path, capsys):
    game, path = str(ROOT / "examples" / "sticks.py"), str(tmp_path / "game.json")
    records.save(outplay.new_match(game, moves=[2]), path)
    assert main(["review", path]) == 2
    assert "may not load code" in capsys.readouterr().err
    assert main(["review", path, "--game", game, "--nodes", "100000"]) == 0
    assert "threw away a win" in capsys.readouterr().out


def test_an_illegal_move_is_reported_with_its_number(tmp_path, capsys):
    (tmp_path / "game.txt").write_text("44444441")
    assert main(["review", str(tmp_path / "game.txt")]) == 2
    assert "Move 7: " in capsys.readouterr().err


def test_the_named_game_decides_how_the_file_is_read(tmp_path, capsys):
    (tmp_path / "line.txt").write_text("5 1\n")
    command = ["review", str(tmp_path / "line.txt"), "--game", "tictactoe", "--json"]
    assert main([*command, "--nodes", "1000"]) == 0
    assert [step["move"] for step in json.loads(capsys.readouterr().out)["moves"]] == ["b2", "a1"]


def test_a_whole_record_may_be_the_moves_and_its_notes_are_shown(capsys):
    record = '[Result "*"] 1. F5 (1. D3) D6'
    assert main(["perft", "reversi", "1", "--moves", record]) == 0
    shown = capsys.readouterr()
    assert (shown.out.split()[-2], "variations" in shown.err) == ("5", True)

"""The commands, in games of any class and with any move."""

import json
import subprocess
import sys

import pytest

from outplay.cli import main
from tests.varied import write_game


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_solution_names_its_move_and_its_margin_and_is_read_back(varied, tmp_path, capsys):
    file, texts = varied
    assert main(["solve", file]) == 0
    said = capsys.readouterr().out
    assert "wins by 1.5" in said and f"Best move: {texts[3]}\n" in said
    (tmp_path / "lines.txt").write_text(texts[2])
    for _ in range(2):
        assert main(["solve", file, "--file", "lines.txt", "--out", "out.jsonl", "--json"]) == 0
        solved = json.loads(capsys.readouterr().out)
        assert (solved["margin"], solved["move"]) == (0.5, texts[3])


def test_a_game_is_typed_saved_and_reviewed(varied, capsys):
    file, texts = varied
    command = [sys.executable, "-m", "outplay", "play", file, "--second", "human"]
    typed = "\n".join([texts[0], "undo", *reversed(texts), "save game.json"])
    said = subprocess.run(command, input=typed, capture_output=True, text=True).stdout
    assert f"Legal moves: {' '.join(texts)}\n" in said and "First wins by 1.5." in said
    assert main(["review", "game.json", "--game", file, "--json"]) == 0
    assert [step["move"] for step in json.loads(capsys.readouterr().out)["moves"]] == texts[::-1]


@pytest.mark.parametrize("style", ["object", "none"])
def test_an_arena_sends_moves_to_its_workers_and_resumes(style, tmp_path):
    (tmp_path / "bots.py").write_text(
        "def last(p):\n    m = p.moves()[-1]\n    p.play(m)\n    return m"
    )
    game = write_game(tmp_path, style)
    for games in ("2", "4"):
        options = ["--games", games, "--plies", "1", "--workers", "1", "--out", "out.jsonl"]
        assert main(["arena", game, "bots.py:last", "best", *options]) == 0
    played = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()[1:]))
    assert [(game["reason"], game["margin"] % 1) for game in played] == [("rules", 0.5)] * 4

"""Runs the commands in docs/players/play.md."""

import io
import re
import shlex
from pathlib import Path

import pytest

from outplay.cli import main

PAGE = (Path(__file__).parents[2] / "docs/players/play.md").read_text(encoding="utf-8")
COMMANDS = [
    shlex.split(line, comments=True)
    for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    for line in block.splitlines()
]


def test_each_command_of_the_page_has_an_example():
    assert {words[1] for words in COMMANDS} == {"play", "solve", "analyse", "perft"}


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_the_example_runs(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    quickly = ["--seconds", "0.002"] if words[1] == "play" else []
    status = main([*words[1:], *quickly])
    out, err = capsys.readouterr()
    assert (words[0], status) == ("outplay", 0), err
    assert out

"""Runs the examples of the pages on records, protocols and other libraries."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from outplay import records
from outplay.cli import main

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {
    "players/records.md": (),
    "players/protocols.md": (),
    "writers/libraries.md": ("easyAI", "pyspiel", "pettingzoo"),
    "writers/from-easyai.md": ("easyAI",),
}
QUICKLY = {"arena": ["--games", "2", "--workers", "1", "--seconds", "0.002"]}


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(params=PAGES)
def page(request, tmp_path, monkeypatch):
    for library in PAGES[request.param]:
        pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return request.param


def test_the_python_runs(page):
    Path("page.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    ran = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_the_commands_run(page, monkeypatch, capsys):
    Path("knights.py").write_text(blocks("writers/from-easyai.md", "python")[1], "utf-8")
    commands = re.findall(r"^\$ outplay (.*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert commands
    for command in commands:
        if "gtp-rhino" in command and not shutil.which("gtp-rhino", path="/usr/games"):
            pytest.skip("GRhino is not installed")
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"quit\n")))
        words = shlex.split(command)
        assert main(words + QUICKLY.get(words[0], [])) == 0, capsys.readouterr().err


def test_the_sample_record_is_read():
    match = records.resume(records.from_text(blocks("players/records.md", "json")[0]))
    assert (match.history, match.result.winner) == ((4, 4, 3), 0)

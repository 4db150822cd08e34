"""Files with moves as text and margins with fractions still open, as they were first written."""

import json
import shutil
from pathlib import Path

import httpx
import pytest

from outplay import records
from outplay.cli import main
from outplay.peer import terms
from tests.web.serving import Person, Server


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("any-move"), tmp_path / "stored"))


def test_a_record_is_resumed_and_written_again_as_it_was():
    match = records.resume(records.load("record.json"), game="fill.py")
    assert (match.start.board, match.result.margin) == ([None, 0, None, None], -2.5)
    assert records.to_text(match) == Path("record.json").read_text()


def test_the_fingerprint_is_as_it_was():
    frozen = json.loads(Path("fingerprint.json").read_text())
    assert terms.propose("fill.py:komi=2.5", 0)[0].rules == frozen


@pytest.mark.parametrize(
    "command",
    [
        "solve fill.py --file lines.txt --out solve.jsonl",
        "arena fill.py easy best --games 2 --plies 1 --workers 1 --out arena.jsonl",
    ],
)
def test_results_are_not_worked_out_again(command):
    Path("lines.txt").write_text("2")
    before = (file := Path(command.split()[-1])).read_text()
    assert main(command.split()) == 0
    assert file.read_text() == before


def test_a_match_in_the_database_goes_on():
    with Server("matches.sqlite3", ["fill.py"]) as server:
        host = Person(server, httpx.Response(200, json=json.loads(Path("token.json").read_text())))
        host.play("1 0")
        assert (host.history, host.state["result"]["margin"]) == (["3", "2", "1", "0"], -0.5)

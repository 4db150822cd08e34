"""What release 0fe39ca wrote still opens and goes on, even after a built-in game is edited."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

import outplay
from outplay import records
from outplay.peer import terms
from tests.peer.conftest import network  # noqa: F401
from tests.web.serving import Person, Server

RELEASED = Path(__file__).with_name("0fe39ca")
FINGERPRINTS = json.loads((RELEASED / "fingerprints.json").read_text())

# The same game, with a new helper and its moves in another order.
TIDIED = (
    "range(columns):\n                if cells & column_cells[column]:\n                    yield",
    "right_to_left(columns):\n                if cells & column_cells[column]: yield",
)
HELPER = "\n\ndef right_to_left(columns):\n    return range(columns - 1, -1, -1)\n"
OTHER_RULES = ("return (self.mine | self.theirs).bit_count() & 1", "return 0")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "stored"))


@pytest.fixture
def edit(tmp_path, monkeypatch, stored):
    """Makes the processes that a test starts import a copy of outplay with Connect Four edited."""

    def edit(old, new):
        copy = shutil.copytree(Path(outplay.__file__).parent, tmp_path / "edited" / "outplay")
        file = copy / "games" / "connect4.py"
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new) + HELPER)
        monkeypatch.setenv("PYTHONPATH", str(copy.parent))
        assert "right_to_left" in python("-c", "import outplay.games.connect4 as c; print(dir(c))")

    return edit


def python(*arguments, typed=""):
    done = subprocess.run([sys.executable, *arguments], input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("game", FINGERPRINTS)
def test_a_game_has_the_fingerprint_that_the_release_gave_it(game, stored):
    assert terms.propose(game, 0)[0].rules == FINGERPRINTS[game]


def test_a_users_game_on_top_of_an_edited_one_keeps_its_fingerprint(edit):
    edit(*TIDIED)
    source = "from outplay.peer import terms; print(terms.propose('wrapper.py', 0)[0].rules)"
    assert python("-c", source).strip() == FINGERPRINTS["wrapper.py"]


def test_a_users_game_that_calls_a_built_in_hook_keeps_its_fingerprint(stored):
    assert terms.propose("hooked.py", 0)[0].rules == json.loads(Path("hooked.json").read_text())


def test_the_source_of_every_built_in_game_is_kept_for_its_fingerprint():
    games = Path(outplay.__file__).with_name("games")
    with zipfile.ZipFile(games / "released.zip") as released:
        assert set(released.namelist()) == {file.name for file in games.glob("*.py")}


def test_a_peer_session_resumes_after_its_game_is_edited(edit, network, tmp_path):  # noqa: F811
    edit(*TIDIED)
    host = network.outplay("host", "--resume", "--state", "session-host.json", state=tmp_path)
    guest = network.outplay("join", "--resume", "--state", "session-guest.json", state=tmp_path)
    host.type("5", "1")
    guest.type("3", "6", "2")
    for side in (host, guest):
        side.says("Red wins.")
    assert [host.finish(), guest.finish()] == [0, 0]
    assert "connect4, game 2. Red: South, Yellow: You" in host.output
    assert "Score: You 2, North 0" in guest.output


def test_a_peer_session_is_refused_if_the_edit_changed_the_rules(edit, network, tmp_path):  # noqa: F811
    edit(*OTHER_RULES)
    host = network.outplay("host", "--resume", "--state", "session-host.json", state=tmp_path)
    assert host.finish() == 2
    assert "does not have the rules that it began with" in host.errors


ARENA = "-m outplay arena connect4 best@depth=2 easy --games 6 --workers 1 --out arena.jsonl"


def test_an_arena_resumes_after_its_game_is_edited_and_each_round_has_one_opening(edit):
    edit(*TIDIED)
    before = Path("arena.jsonl").read_text()
    assert "holds 3 of the games" in python(*ARENA.split())
    after = Path("arena.jsonl").read_text()
    games = [json.loads(line) for line in after.splitlines()[1:]]
    assert after.startswith(before)
    assert [game["number"] for game in games] == [1, 2, 3, 4, 5, 6]
    openings = [game["moves"][: game["opening"]] for game in games]
    assert openings[::2] == openings[1::2]


def test_an_arena_resumes_with_the_plies_that_it_began_with(stored):
    file = Path("arena.jsonl")
    file.write_text(file.read_text().replace('"plies": 5', '"plies": 4'))
    assert "6 games; nodes=20000; openings: 4 random moves" in python(*ARENA.split())


def test_solved_positions_are_not_searched_again(edit):
    edit(*TIDIED)
    command = "-m outplay solve connect4 --file - --out solve.jsonl"
    said = python(*command.split(), typed="4455\n112233\n")
    assert "holds 2 of the positions" in said and "wins in 3. Best move: 3" in said
    assert Path("solve.jsonl").read_bytes() == (RELEASED / "solve.jsonl").read_bytes()


def test_a_record_is_resumed_and_written_again_as_it_was():
    match = records.resume(records.load(RELEASED / "record.json"))
    assert (match.history, match.result) == ((3, 2, 3, 3), outplay.Result(1, -1, "resignation"))
    assert records.to_text(match) == (RELEASED / "record.json").read_text()


def test_matches_in_the_database_go_on_with_their_seats_score_and_offers(stored):
    def person(match, role):
        seat = json.loads(Path("tokens.json").read_text())[match]
        return Person(server, httpx.Response(200, json={"token": seat[role], "state": seat}))

    with Server("matches.sqlite3") as server:
        host = person("asked", "host")
        assert host.state["words"]["host"]["offer"] == "Ben asks to take back 2 moves: 4 5."
        state = host.do("answer", accept=True)
        assert (state["round"], state["history"]) == (2, [])
        assert [(seat["name"], seat["score"]) for seat in state["seats"]] == [
            ("Ben", 1),
            ("Ann", 0),
        ]
        # The winner had asked for an undo, which is now only for the one who resigned.
        host = person("resigned", "host")
        assert (host.state["offer"], host.state["result"]["winner"]) == (None, 1)
        host.do("undo")
        assert person("resigned", "guest").do("answer", accept=True)["result"] is None
        assert host.history == ["b2", "a1"]

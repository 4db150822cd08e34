import contextlib
import random
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest

from outplay import OutplayError
from outplay.web.store import Store
from tests.web.serving import EXAMPLES, Server, until

SAMPLE = Path(__file__).with_name("matches-v1.sqlite3")


@pytest.fixture
def sample(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "matches.sqlite3"))


def edit(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def test_killing_the_server_under_load_loses_no_acknowledged_move(tmp_path):
    acknowledged = {}

    def play_until_the_server_dies(seed):
        rng = random.Random(seed)
        with contextlib.suppress(httpx.TransportError):
            while True:
                host = server.create(game="connect4")
                state = host.state
                while not state["result"]:
                    move = rng.choice(state["board"]["moves"])["text"]
                    state = host.do("move", move=move, revision=state["revision"])
                    acknowledged[host] = [played["text"] for played in state["history"]]

    with Server(tmp_path / "db") as server:
        for life in range(1, 4):
            with ThreadPoolExecutor(8) as threads:
                players = [
                    threads.submit(play_until_the_server_dies, (life << 4) + n) for n in range(8)
                ]
                try:
                    until(lambda goal=life * 100: sum(map(len, [*acknowledged.values()])) > goal)
                finally:
                    server.kill()
            assert not any(player.exception() for player in players)
            server.start()
            for host, moves in acknowledged.items():
                assert host.history[: len(moves)] == moves
                assert len(host.history) <= len(moves) + 1


def test_after_a_kill_no_worker_is_left_and_a_computer_moves_on(tmp_path):
    with Server(tmp_path / "db", pace=1000) as server:
        host = server.create("human", "best")
        host.get("hint").raise_for_status()
        host.play("a1")
        workers = psutil.Process(server.process.pid).children()
        assert workers
    until(lambda: not any(map(is_alive, workers)))
    with Server(tmp_path / "db") as host.server:
        host.wait_for(lambda state: state["turn"] == 0)
        assert host.history == ["a1", "b2"]
        host.play("c3")


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_version_1_database_still_plays(sample):
    with Server(sample) as server:
        state = server.http.get("matches/rematch").json()
        seats = [(seat["name"], seat["holder"], seat["score"]) for seat in state["seats"]]
        assert seats == [("Ben", "guest", 0), ("Ann", "host", 1)]
        assert (state["round"], state["offer"]) == (2, {"kind": "undo", "by": "guest"})
        assert state["board"]["position"] == "....X...."
        wish = {"revision": state["revision"], "move": "a1"}
        headers = {"authorization": "Bearer ann"}
        assert server.http.post("matches/rematch/move", json=wish, headers=headers).is_success

        state = server.http.get("matches/resigned").json()
        assert (state["game"], state["parameters"]) == ("nim", {"heaps": [2, 6], "misere": True})
        assert [move["text"] for move in state["history"]] == ["b2"]
        assert state["result"] == {"winner": 1, "margin": -1, "reason": "resignation"}
        assert server.http.post("matches/invited/join", json={"invite": "secret"}).is_success


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of another process's files")
def test_a_full_disk_refuses_the_move_and_play_goes_on_once_there_is_room(tmp_path):
    with Server(tmp_path / "db") as server:
        host = server.create()
        before = host.play("b2")
        process = psutil.Process(server.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, ((tmp_path / "db-wal").stat().st_size, usual[1]))
        for answer in (host.post("move", move="a1"), host.post("resign"), host.post("undo")):
            assert answer.status_code == 507
            assert "the disk is full" in answer.json()["detail"]
        assert host.state == before
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        host.play("c3")
        server.kill()
        server.start()
        assert host.history == ["b2", "c3"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"Dear diary, " * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
)
def test_a_damaged_database_is_named_and_left_as_it_is(sample, spoil):
    sample.write_bytes(damaged := spoil(sample.read_bytes()))
    with pytest.raises(OutplayError, match=r"matches\.sqlite3 is damaged"):
        Store(sample)
    assert sample.read_bytes() == damaged


@pytest.mark.parametrize(
    ("change", "cause"),
    [("user_version = 3", "schema version 3"), ("application_id = 0", "another program's")],
)
def test_a_newer_or_foreign_database_is_refused(sample, change, cause):
    edit(sample, f"PRAGMA {change}")
    with pytest.raises(OutplayError, match=cause):
        Store(sample)


def test_a_second_server_cannot_share_the_database(sample):
    with contextlib.closing(Store(sample)), pytest.raises(OutplayError, match="is in use"):
        Store(sample)


def test_one_spoilt_match_is_explained_and_the_rest_go_on(sample):
    edit(sample, "UPDATE matches SET sitting = '{' WHERE id = 'rematch'")
    with Server(sample, [EXAMPLES / "sticks.py"]) as server:
        assert "damaged" in server.http.get("matches/rematch").json()["detail"]
        assert server.http.get("matches/resigned").is_success
        assert server.http.get("matches/nothing").status_code == 404
        host = server.create(game="sticks.py")
    with Server(sample) as host.server:
        assert (host.get().status_code, "no longer served" in host.get().text) == (410, True)

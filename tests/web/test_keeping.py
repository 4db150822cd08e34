"""Seats and matches are never lost, and go only when somebody asks."""

import contextlib
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from outplay.games import BUILT_IN
from tests.web.serving import Server, until
from tests.web.test_store import SAMPLE, edit

CLAIM = "a claim of my very own"
WIN = "a1 a2 b1 b2 c1"
LOOPING = """
from pathlib import Path
from typing import NamedTuple

class Sticks(NamedTuple):
    left: int = 30
    player: int = 0
    def turn(self): return self.player
    def moves(self): return [1, 2]
    def result(self): return None if self.left > 0 else 1
    def play(self, move):
        if self.left == 26 and move == 2:
            Path(__file__).with_name("looping").touch()
            while True: pass
        return Sticks(self.left - move, 1 - self.player)
"""


def test_joining_again_with_the_same_claim_gives_the_same_seat_and_nobody_else(server):
    host = server.create("human", "invite")
    secret = host.secret
    first, again = (host.join(secret, claim=CLAIM, name="Ben").json() for _ in range(2))
    assert first == again and first["role"] == "guest"
    assert host.join(secret, claim=CLAIM[::-1]).status_code == 403
    assert host.join(secret).status_code == 403
    assert host.join("another", claim=CLAIM).status_code == 403


def test_a_guest_keeps_seat_and_say_until_a_new_invite_is_used(server):
    host = server.create("human", "invite")
    guest = host.invite()
    assert guest.post("invite", seat=1).status_code == 403
    assert [host.post("invite", seat=n).status_code for n in (0, 2, -1)] == [409] * 3
    assert host.do("invite", seat=1)["seats"][1]["invited"]
    host.play("a1")
    assert host.do("undo")["offer"]
    guest.play("b2")
    newcomer = host.invite("Cy")
    host.play("c3")
    assert guest.post("move", move="a2").status_code == 403
    assert newcomer.play("a2")["seats"][1]["name"] == "Cy"
    assert [one["role"] for one in server.summaries(host, guest, newcomer)] == ["host", "guest"]


def test_an_action_with_the_same_key_happens_once_even_over_a_restart(tmp_path):
    with Server(tmp_path / "db") as server:
        host = server.create()
        body = {"revision": host.play("a1 b1 c1")["revision"]}

        def undo(key):
            headers = host.headers | {"idempotency-key": key}
            return server.http.post(f"matches/{host.id}/undo", json=body, headers=headers)

        first = undo("one").json()
        server.kill()
        server.start()
        assert undo("one").json() == first and len(first["history"]) == 2
        assert undo("two").status_code == 409


def test_a_summary_tells_the_opponent_the_turn_and_the_result(server):
    waiting, won = server.create("human", "invite"), server.create(moves=WIN)
    guest = waiting.invite("Ben")
    found = server.summaries(waiting, guest, won)
    assert [(one["status"], one["your_move"], one["over"]) for one in found] == [
        ("Your move.", True, False),
        ("X to move.", False, False),
        ("X wins.", False, True),
    ]
    assert [one["name"] for one in found[0]["opponents"]] == ["Ben"]
    guest.token = "wrong"
    assert server.summaries(guest) == []


def test_a_match_is_deleted_when_its_last_player_leaves(server):
    host = server.create({"name": "Ann"}, "invite")
    guest = host.invite()
    with connect(host.socket, proxy=None) as socket:
        assert host.leave().status_code == 204
        assert host.leave().status_code == 403
        assert guest.state["words"]["guest"]["result"] == "Ann resigns. You win."
        assert "has left" in guest.post("rematch").json()["detail"]
        assert guest.leave().status_code == 204
        with pytest.raises(ConnectionClosed):
            while True:
                socket.recv()
    assert guest.get().status_code == 404


def test_only_old_finished_matches_are_pruned_and_only_when_asked(tmp_path):
    database = shutil.copy(SAMPLE, tmp_path / "db")
    released = ids_in(database)
    with Server(database) as server:
        old, unfinished, recent = (
            server.create(moves=WIN),
            server.create(),
            server.create(moves=WIN),
        )
    edit(database, f"UPDATE matches SET changed = '2001-01-01' WHERE id != '{recent.id}'")
    with Server(database) as server:
        states = {id: server.http.get(f"matches/{id}") for id in (old.id, *released)}
        over = {id for id, state in states.items() if state.json().get("result")}
    assert over > {old.id}
    with Server(database, prune=30):
        pass
    assert ids_in(database) == {*released, unfinished.id, recent.id} - over


def ids_in(database):
    with contextlib.closing(sqlite3.connect(database)) as opened:
        return {id for (id,) in opened.execute("SELECT id FROM matches")}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_after_a_signal_to_stop_the_file_alone_holds_every_match(tmp_path, name):
    with Server(tmp_path / "db") as server:
        host = server.create()
        server.process.send_signal(getattr(signal, name))
        server.process.wait()
    assert ids_in(shutil.copy(server.database, tmp_path / "copy")) == {host.id}


def test_rules_that_loop_on_a_move_are_ended_while_other_matches_go_on(tmp_path):
    (game := tmp_path / "sticks.py").write_text(LOOPING)
    with Server(tmp_path / "db", [game], trial_seconds=3) as server, ThreadPoolExecutor() as pool:
        host, other = server.create(game="sticks.py"), server.create()
        before = host.play("2 2")
        stuck = pool.submit(host.post, "move", move="2")
        until((tmp_path / "looping").exists)
        assert other.play("a1")["turn"] == 1 and host.state == before and not stuck.done()
        assert "endless loop" in stuck.result().json()["detail"]
        assert host.state == before
        assert len(host.play("1")["history"]) == 3


@pytest.mark.parametrize(
    ("wish", "field", "words"),
    [
        ({"parameters": {"columns": None}}, "parameters", "columns should be a number"),
        ({"parameters": {"columns": 2.5}}, "parameters", "columns must be a whole number"),
        ({"parameters": {"columns": 40}}, "parameters", "1 to 16 columns"),
        ({"start": "nonsense"}, "start", "is not a position"),
        ({"moves": "4 9"}, "moves", "Move 2"),
        ({"seconds": 11}, "seconds", "seconds should be less than or equal to 10"),
        ({"seats": [{}, {"player": "aim:0/0/0"}]}, "seats.1", "not all zero"),
    ],
)
def test_a_refusal_names_its_field_in_plain_words(server, wish, field, words):
    refusal = server.http.post("matches", json={"game": "connect4"} | wish).json()
    assert refusal["field"] == field and words in refusal["detail"]


def test_every_built_in_game_tells_its_rules(server):
    for name in BUILT_IN:
        assert len(server.http.get(f"games/{name}/rules").json()) > 1, name
    assert server.http.get("games/nothing/rules").status_code == 422

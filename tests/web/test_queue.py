"""A user's game that hangs, dies, prints or is huge harms neither the server nor other matches."""

import textwrap
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.web.serving import EXAMPLES, Server, until

GAME = """
import os, time
from pathlib import Path
from typing import NamedTuple
from outplay import grid, hooks

ORDERS = Path(__file__).with_name("orders")

def game(width=3, book="book.txt"):
    class Row(NamedTuple):
        taken: int = 0
        def turn(self): return self.taken % 2
        def moves(self): return [0, 1]
        def result(self): return 0 if self.taken > 5 else None
        def play(self, move): return Row(self.taken + 1)

        @hooks.view
        def picture(self):
            if self.taken == 3:
                raise KeyError("no ink")
            return grid([None] * width * width, width)

    if width == 7:
        time.sleep(1000)
    if width == 8:
        return [0] * 10**9
    if width == 9:
        print("a game's own output")
        while ORDERS.exists():
            if ORDERS.read_text() == "die":
                os._exit(1)
            time.sleep(0.02)
    return Row
"""


@pytest.fixture
def unruly(tmp_path):
    (tmp_path / "row.py").write_text(textwrap.dedent(GAME))
    return tmp_path / "row.py"


def refusal(server, **parameters):
    return server.http.post("matches", json={"game": "row.py", "parameters": parameters}).json()


def searchers(server):
    """Unlike the workers for trials, they run at low priority."""
    process = psutil.Process(server.process.pid)
    return sum(child.nice() > process.nice() for child in process.children())


def test_what_cannot_be_set_up_or_drawn_is_refused(unruly, tmp_path):
    with Server(tmp_path / "db", [unruly]) as server:
        assert "1,024 cells" in refusal(server, width=33)["detail"]
        assert "MemoryError" in refusal(server, width=8)["detail"]
        assert 'no parameter "book"' in refusal(server, book=1)["detail"]
        host = server.create(game="row.py")
        before = host.play("a1 a1")
        assert "KeyError: 'no ink'" in host.post("move", move="a1").json()["detail"]
        assert host.state == before
        assert len(host.do("undo")["history"]) == 1


def test_a_game_that_hangs_is_ended(unruly, tmp_path):
    with Server(tmp_path / "db", [unruly], trial_seconds=0.2) as server:
        assert "no answer within 0.2 seconds" in refusal(server, width=7)["detail"]
        until(lambda: not psutil.Process(server.process.pid).children())


def test_a_worker_that_dies_is_reported_and_replaced(unruly, tmp_path):
    with Server(tmp_path / "db", [unruly]) as server:
        host = server.create("human", "easy", game="row.py", parameters={"width": 9})
        (tmp_path / "orders").write_text("die")
        host.play("a1")
        assert "ended unexpectedly" in host.wait_for(lambda state: state["fault"])["fault"]
        (tmp_path / "orders").unlink()
        host.do("step")
        assert host.wait_for(lambda state: state["turn"] == 0)["fault"] == ""


def test_searches_queue_for_a_fixed_number_of_workers_while_humans_play_on(unruly, tmp_path):
    with Server(tmp_path / "db", [unruly], workers=1, waiting=3) as server:
        wish = {"game": "row.py", "parameters": {"width": 9}}
        waiting = [server.create("human", "easy", **wish) for _ in range(3)]
        (tmp_path / "orders").write_text("wait")
        for host in waiting:
            host.play("a1")
        other = server.create()
        assert other.play("a1 a2 b1 b2")["turn"] == 0
        assert other.get("hint").status_code == 503
        assert waiting.pop(0).do("undo")["history"] == []
        until(lambda: searchers(server) == 1)
        (tmp_path / "orders").unlink()
        for host in waiting:
            host.wait_for(lambda state: len(state["history"]) == 2)
        assert searchers(server) == 1


def test_advice_on_a_board_that_has_changed_is_dropped(unruly, tmp_path):
    with Server(tmp_path / "db", [unruly, EXAMPLES / "sticks.py"]) as server:
        host = server.create(game="row.py", parameters={"width": 9})
        (tmp_path / "orders").write_text("wait")
        with ThreadPoolExecutor(1) as thread:
            hint = thread.submit(host.get, "hint")
            until(lambda: searchers(server) == 1)
            host.play("a1")
            (tmp_path / "orders").unlink()
        assert hint.result().status_code == 409

"""On a real Dask scheduler with two worker processes, on loopback."""

import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

import psutil
import pytest

from benchmarks.cluster import cluster, wait_for
from outplay import cli, learn, replay
from outplay.arena.solving import solve_all
from outplay.arena.tournament import plan, play
from outplay.engine.books import Book
from outplay.engine.model import parts_of
from outplay.errors import InvalidInput, OutplayError
from outplay.learning import session
from outplay.learning.checkpoint import Goal
from outplay.learning.crew import ClusterCrew
from outplay.loading import GameSpec
from outplay.workers import cluster as pool

pytest.importorskip("distributed")

BOTS = """
import random, time

def dawdler(position):
    time.sleep(0.01)
    return random.choice(list(position.moves()))
"""


def kill_half_way(worker, out):
    wait_for(lambda: out.exists() and out.read_text().count("\n") > 40)
    children = psutil.Process(worker.pid).children(recursive=True)
    worker.kill()
    return children, out.read_text().count("\n") - 1


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(tmp_path, monkeypatch):
    """One test, as a cluster is slow to start. The user's files exist on no worker."""
    folder = tmp_path / "mine"
    folder.mkdir()
    shutil.copy("examples/sticks.py", folder)
    (folder / "bots.py").write_text(BOTS)
    with cluster(2) as (address, (scheduler, *workers)):
        for process in (scheduler, *workers):
            sockets = psutil.Process(process.pid).net_connections()
            assert {connection.laddr.ip for connection in sockets} == {"127.0.0.1"}
        monkeypatch.chdir(folder)
        lines = ["1", "2", "3 1", "3 2"]
        solved = solve_all(GameSpec("sticks.py"), lines, replay, scheduler=address, nodes=2000)
        assert [one.solution.outcome for one in solved] == ["loss", "win", "win", "loss"]

        start = GameSpec("sticks.py").start()
        with closing(ClusterCrew(start, GameSpec("sticks.py"), address)) as crew:
            model, _ = session.carry_out(session.begin(start, 0), Goal(None, 50), crew, None, print)
        assert parts_of(model) == parts_of(learn(start, games=50))

        for name, place in (("local", ["--workers", "1"]), ("spread", ["--scheduler", address])):
            assert cli.main(["book", "sticks.py", "--plies=3", f"--out={name}.book", *place]) == 0
        ours, theirs = (Book(Path(f"{name}.book")) for name in ("local", "spread"))
        opening = [replay(start, line) for line in ("", "1", "2 3", "3 3 3", "1 2 1")]
        assert all(ours(position) == theirs(position) is not None for position in opening)

        event = plan("sticks.py", ["best", "easy", "bots.py:dawdler"], {"nodes": 40}, seed=3)
        local = list(play(event, 16, workers=2))
        assert len({game.moves for game in local}) > 60
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(folder)

        out = Path("games.jsonl")
        with ThreadPoolExecutor() as thread:
            killed = thread.submit(kill_half_way, workers[0], out)
            assert list(play(event, 16, scheduler=address, out=out)) == local
        orphans, played = killed.result()
        assert orphans and played < len(local)
        wait_for(lambda: not psutil.Process(workers[1].pid).children())
        wait_for(lambda: all(not p.is_running() or p.status() == "zombie" for p in orphans))

        games = play(event, 1000, scheduler=address, out=out)
        assert list(islice(games, 97))[:96] == local
        scheduler.kill()
        with pytest.raises(OutplayError, match="Lost the Dask scheduler"):
            list(games)


@pytest.mark.parametrize("form", ["{}", "http://{}", "tls://{}", "{}x", "127.0.0.1"])
@pytest.mark.parametrize("silent", [False, True])
def test_an_address_where_no_scheduler_answers_is_a_clear_error(monkeypatch, form, silent):
    monkeypatch.setattr(pool, "_CONNECT", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        address = form.format(f"127.0.0.1:{port.getsockname()[1]}")
        with pytest.raises(InvalidInput, match=f'No Dask scheduler answers at "{address}"'):
            next(play(plan("tictactoe", ["easy", "easy"]), 1, scheduler=address))

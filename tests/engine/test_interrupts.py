"""Time limits, `stop` and Ctrl-C break into a user's loops, and a strict clock does not wait."""

import os
import signal
import subprocess
import sys
import threading

import pytest

import outplay
from outplay import Engine, GameError, Unsolved
from outplay.compiler.emit import builder
from outplay.game import watchdog
from tests.compiler.probing import define

GAME = """
from typing import NamedTuple

def spin(n):
    while n % 2 == 0:
        n = n * 3 % 1024

def fib(n):
    return n if n < 2 else (fib(n - 1) + fib(n - 2)) % 1009

def count(n):
    return sum(i ^ j for i in range(n * 10**5) for j in range(n * 10**5) if i % 7 == j) % 2

class Line(NamedTuple):
    '''Random games end at once, so only a search comes to the step that never ends.'''
    step: int = 0
    over: bool = False
    def turn(self): return 0
    def moves(self): return range(9)
    def result(self): return -1 if self.over else 1 if self.step > 90 else None
    def play(self, move):
        if self.step == 20:
            {endless}
        return Line(self.step + 1, move > 0)
"""
ENDLESS = {"spin(self.step)": "[456]", "fib(self.step * 9)": "[89]", "count(self.step)": "1[12]"}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "LONG", 0.3)


@pytest.mark.parametrize("endless", ENDLESS)
def test_a_time_limit_stops_a_call_that_never_ends(endless, backend, caplog):
    line, engine = define(GAME.format(endless=endless))["Line"], Engine(backend=backend)
    with pytest.raises(Unsolved):
        engine.solve(line(), seconds=1)
    assert engine.statistics.backend == backend
    assert engine.best_move(line(), depth=30, seconds=0.2) == 0
    assert "was stopped" in caplog.text
    with pytest.raises(GameError, match=rf":{ENDLESS[endless]}: this was still running"):
        engine.best_move(line(20), depth=1, seconds=0.05)


def test_stop_ends_a_policy_that_never_does(backend):
    names = define(GAME.format(endless="pass") + "def policy(p, _): return fib(p.step * 9)")
    engine, stop = Engine([names["policy"]], backend=backend), threading.Event()
    stop.set()
    with pytest.raises(GameError, match="does not end"):
        engine.analyse(names["Line"](20), depth=2, stop=stop)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
def test_ctrl_c_stops_a_native_loop(tmp_path):
    (tmp_path / "line.py").write_text(GAME.format(endless="spin(self.step)"))
    source = """
import os, signal, sys, threading, time, outplay
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = outplay.Engine(backend="native")

def interrupt():
    while engine.statistics.nodes < 100 or engine.statistics.seconds < 0.5:
        time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGINT)

threading.Thread(target=interrupt, daemon=True).start()
try:
    engine.solve(outplay.load(sys.argv[1]))
finally:
    print(engine.statistics.backend)
"""
    command = [sys.executable, "-c", source, tmp_path / "line.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (-signal.SIGINT, "native\n")


def test_a_slow_policy_that_ends_still_searches_its_first_ply(monkeypatch):
    monkeypatch.setattr(watchdog, "LONG", 60)

    def slow(position, player):
        threading.Event().wait(0.1)
        return 1

    line = define(GAME.format(endless="pass"))["Line"]
    assert Engine([slow], backend="python").analyse(line(), depth=3, seconds=0.001)[0].value == 1


def test_a_strict_clock_has_a_move_while_the_compile_goes_on(monkeypatch, tmp_path):
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    build, allowed = builder.build, threading.Event()
    monkeypatch.setattr(builder, "build", lambda *all: allowed.wait() and build(*all))
    start, engine = (
        define(GAME.format(endless="pass"))["Line"](),
        Engine(backend="native", method="alphabeta", wait=False),
    )
    try:
        assert engine.prepare(start) == "python"
        assert engine.best_move(start, depth=1, seconds=0.2) == 0
        assert engine.statistics.backend == "python"
    finally:
        allowed.set()
    assert engine.best_move(start, depth=1, seconds=200) == 0
    assert engine.statistics.backend == "native"


@pytest.mark.parametrize(("wait", "expected"), [(False, ("f4", 1)), (True, ("b1", 42))])
def test_a_strict_clock_ends_pythons_first_ply_after_the_likeliest_move(
    monkeypatch, wait, expected
):
    monkeypatch.setattr("outplay.search.strategy._OVERTIME", -1)
    position = outplay.replay(outplay.load("gomoku", size=7), "b4 a4 c4 a1 d4 g1 e4")
    asked = set()

    def policy(position, player):
        asked.add(position)
        return 0

    engine = Engine([policy], backend="python", method="alphabeta", wait=wait)
    move = engine.best_move(position, seconds=1e-6)
    assert (outplay.move_text(position, move), len(asked)) == expected

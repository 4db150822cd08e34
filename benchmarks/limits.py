"""How closely the engine keeps to its limits of time and memory, and how quickly it starts."""

import os
import statistics
import subprocess
import sys
import tempfile

import outplay
from benchmarks.measuring import Stopwatch

PEAK = """
import sys, outplay
engine = outplay.Engine(memory=sys.argv[1], method=sys.argv[2], book=False)
engine.best_move(outplay.load("connect4"), seconds=float(sys.argv[3]))
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024)
"""


def run(*arguments, stdin="", **environment):
    watch = Stopwatch()
    with watch:
        done = subprocess.run(
            [sys.executable, *arguments],
            input=stdin,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=True,
        )
    return watch.seconds, done.stdout


def clock(share):
    for name, method in (("connect4", "auto"), ("gomoku", "auto"), ("reversi", "mcts")):
        start, engine, late = outplay.load(name), outplay.Engine(method=method, book=False), []
        engine.prepare(start)
        for seconds in (0.02, 0.1, 1):
            watches = [Stopwatch() for _ in range(max(1, int(5 * share)))]
            for watch in watches:
                with watch:
                    engine.best_move(start, seconds=seconds)
            longest = max(watch.seconds for watch in watches)
            late.append(f"{1000 * (longest - seconds):+.1f} ms at {seconds} s")
        yield f"Worst overrun, {name} ({method}): {', '.join(late)}"


def memory(share):
    for method in ("auto", "mcts"):
        run("-c", PEAK, "1MiB", method, "0.01")
        cases = (("1MiB", 0.01), ("64MiB", 1), ("64MiB", 10 * share))
        peaks = [int(run("-c", PEAK, size, method, str(seconds))[1]) for size, seconds in cases]
        yield "Peak MiB, {}: {} with 1 MiB; with 64 MiB, {} in 1 s and {} in {:g} s".format(
            method, *peaks, 10 * share
        )


def starting(share):
    play = ("-m", "outplay", "play", "--first", "best", "--second", "human")
    first = statistics.median(run(*play, stdin="quit\n")[0] for _ in range(5))
    yield f"outplay play, to the first tic-tac-toe move and out: {first:.2f} s"
    solve = ("-m", "outplay", "solve", "connect4", "--moves", "274552224131661")
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run(*solve, OUTPLAY_CACHE=cache)[0] for _ in range(2))
    yield f"outplay solve connect4, a middle game: {cold:.2f} s cold, {warm:.2f} s from the cache"
    start, watch = outplay.load("connect4"), Stopwatch()
    outplay.perft(start, 6)
    with watch:
        leaves = outplay.perft(start, 10)
    yield f"Connect Four perft 10: {leaves / watch.seconds / 1e6:.0f} M leaves/s"

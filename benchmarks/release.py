"""The same searches by this source and by the last release, in turns, so that noise hits both."""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

from benchmarks.compiling import ROOT, release
from benchmarks.measuring import Comparison, data_lines

SEARCHING = """
import functools, sys, time, outplay

@functools.lru_cache(maxsize=1)
def set_up(name, method):
    method = method.replace("solve", "auto")
    # The release has no models or books, and its tree search is by playouts alone.
    same = {"model": False, "book": False} if hasattr(outplay, "Model") else {}
    method = method.replace("mcts", "playouts") if same else method
    engine = outplay.Engine(method=method, backend="native", memory="64MiB", **same)
    return engine, outplay.load(name)

for line in sys.stdin:
    name, method, nodes = line.split()
    engine, start = set_up(name, method)
    engine.clear()
    begun = time.perf_counter()
    try:
        (engine.solve if method == "solve" else engine.best_move)(start, nodes=int(nodes))
    except outplay.Unsolved:
        pass
    print((time.perf_counter() - begun) / engine.statistics.nodes, flush=True)
"""

SOLVING = """
import sys, time, outplay

start, engine = outplay.load("reversi"), outplay.Engine(backend="native")
for line in sys.stdin:
    position = outplay.from_text(start, line)
    engine.clear()
    begun = time.perf_counter()
    margin = engine.solve(position).margin
    seconds = time.perf_counter() - begun
    assert margin == int(line.split(";")[1].split(":")[1])
    print(seconds, flush=True)
"""

TASKS = (
    "connect4 solve 1000000",
    "connect4 alphabeta 1000000",
    "connect4 mcts 3000000",
    "reversi solve 1000000",
    "reversi alphabeta 600000",
    "reversi mcts 2000000",
    "ultimate alphabeta 600000",
    "ultimate mcts 2000000",
    "kalah alphabeta 600000",
    "kalah mcts 3000000",
    "gomoku alphabeta 100000",
    "breakthrough alphabeta 1000000",
    "qubic mcts 1000000",
    f"{ROOT / 'examples' / 'hex.py'} mcts 500000",
)


@contextmanager
def both_running(script):
    """A function that gives a line to this source and then the release, and returns two times."""
    with release() as old, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        own = {"OUTPLAY_CACHE": folder, "OUTPLAY_DATA": folder}
        servers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", script],
                    env=os.environ | own | {"PYTHONPATH": str(source)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for source in (ROOT / "src", old)
        ]

        def answer(server, task):
            print(task, file=server.stdin, flush=True)
            return float(server.stdout.readline())

        yield lambda task: [answer(server, task) for server in servers]


def searches(share, tasks=TASKS):
    with both_running(SEARCHING) as seconds_a_node:
        ratios = []
        for task in tasks:
            turns = [seconds_a_node(task) for _ in range(3 + max(1, int(15 * share)))][3:]
            ratios.append(statistics.median(ours / theirs for ours, theirs in turns))
            name = " ".join(task.split()[:2]).rpartition(os.sep)[2]
            yield f"{name:28}{ratios[-1]:.2f}× the release's time a node"
        yield f"{'geometric mean':28}{statistics.geometric_mean(ratios):.2f}×"


def endgames(share):
    lines = data_lines("reversi/fforum-40-59.obf")[: max(1, int(5 * share))]
    with both_running(SOLVING) as seconds:
        seconds(lines[0])  # This only gets the compiling done.
        ours, theirs = map(sum, zip(*map(seconds, lines), strict=True))
    yield Comparison(f"Solve FFO 40–{39 + len(lines)}", "release 0fe39ca", ours, theirs)

"""How much the compiler gains on everyday Python, and how long it takes over each built-in game.

    python benchmarks/examples.py [--only speed|compile]

Speed is processor time for the same work on both back ends, with compiling left out: a perft, and a
depth-limited search with an empty table. A cold compile is all that `best_move` needs, in a new
process with an empty cache.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import outplay
from outplay.cli.output import print_table
from outplay.games import BUILT_IN

EXAMPLES = Path(__file__).parents[1] / "examples"

# Each game with a depth for perft and one for the search: about a second of interpreted work.
DEPTHS = {
    "hex": (5, 5),
    "dots_and_boxes": (7, 12),
    "chomp": (6, 12),
    "domineering": (5, 8),
    "order_and_chaos": (4, 4),
    "three_mens_morris": (8, 14),
}

COLD = """
import sys, time, outplay
start, begun = outplay.load(sys.argv[1]), time.process_time()
print(outplay.Engine(backend="native").prepare(start), time.process_time() - begun)
"""

Backend = Literal["native", "python"]


def perft(start: outplay.Position, depth: int, backend: Backend) -> tuple[object, float]:
    begun = time.process_time()
    return outplay.perft(start, depth, backend=backend), time.process_time() - begun


def search(start: outplay.Position, depth: int, backend: Backend) -> tuple[object, float]:
    engine = outplay.Engine(backend=backend, memory="16MiB")
    engine.analyse(start, depth=1)
    begun = time.process_time()
    rows = engine.analyse(start, depth=depth)
    return {row.move: row.value for row in rows}, time.process_time() - begun


def gain(work: Callable[[Backend], tuple[object, float]]) -> float:
    """The interpreted time over the native one. The first native run compiles."""
    answer, slow = work("python")
    runs = [work("native") for _ in range(4)][1:]
    if any(native != answer for native, _ in runs):
        raise SystemExit(f"The back ends differ: {work}")
    return slow / statistics.median(took for _, took in runs)


def speeds() -> None:
    gains = {}
    for name, (perft_depth, search_depth) in DEPTHS.items():
        start = outplay.load(EXAMPLES / f"{name}.py")
        counting = gain(partial(perft, start, perft_depth))
        gains[name] = counting, gain(partial(search, start, search_depth))
    gains["median"] = tuple(map(statistics.median, zip(*gains.values(), strict=True)))
    rows = [(name, *(f"{ratio:.0f}×" for ratio in pair)) for name, pair in gains.items()]
    print_table([("native against interpreted", "perft", "search"), *rows], "<>>")


def compile_times() -> None:
    rows = [("cold compile", "back end", "seconds")]
    for name in BUILT_IN:
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", COLD, name]
            printed = subprocess.check_output(command, env=os.environ | {"OUTPLAY_CACHE": cache})
        backend, seconds = printed.decode().split()
        rows.append((name, backend, f"{float(seconds):.1f}"))
    print_table(rows, "<<>")


if __name__ == "__main__":
    parts = {"speed": speeds, "compile": compile_times}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name, part in parts.items():
        if only in (None, name):
            part()

"""How much the compiler gains on everyday Python.

Speed is processor time for the same work on both back ends, with compiling left out: a perft, and a
depth-limited search with an empty table.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import outplay
from outplay.cli.output import print_table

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


if __name__ == "__main__":
    speeds()

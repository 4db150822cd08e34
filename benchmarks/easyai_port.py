"""Solves easyAI's Knights with easyAI, as it is with outplay, and as the manual ports it.

python benchmarks/easyai_port.py [--size 5] [--runs 3]

Times are the median CPU time of a solve.
"""

import argparse
import math
import re
import statistics
import tempfile
import time
from pathlib import Path

from easyAI import Human_Player, Negamax, TranspositionTable
from easyAI.games import Knights

import outplay
from outplay.adapters.easyai import adapt

PAGE = Path(__file__).parents[1] / "docs/writers/from-easyai.md"


def port(size, folder):
    """The page's own code, so that what is measured is what is shown."""
    source = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    path = Path(folder) / "knights.py"
    path.write_text(re.sub(r"SIZE = \d+", f"SIZE = {size}", source), "utf-8")
    return outplay.load(path)


def original(size):
    return Knights([Human_Player(), Human_Player()], (size, size))


def with_easyai(size, win_score):
    """With its table. It finds the quickest win, as `solve` does, or with `win_score` any win."""
    search = Negamax(size * size, win_score=win_score, tt=TranspositionTable())
    game, began = original(size), time.process_time()
    search(game)
    return "win" if search.alpha > 0 else "loss", time.process_time() - began


def with_outplay(position, backend):
    """The outcome and the distance to the end, with an empty table. Compiling is not counted."""
    engine = outplay.Engine(backend=backend)
    if backend == "native":
        engine.solve(position)
        engine.clear()
    began = time.process_time()
    return engine.solve(position).outcome, time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=5, choices=(4, 5, 6))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ported = port(options.size, folder)
        began = time.process_time()
        outplay.Engine(backend="native").solve(ported)
        print(f"The first solve, with compiling: {time.process_time() - began:.2f} s")
        ways = {
            "easyAI, the quickest win": lambda: with_easyai(options.size, math.inf),
            "easyAI, any win": lambda: with_easyai(options.size, 100),
            "outplay, the unedited class": lambda: with_outplay(
                adapt(original(options.size)), "native"
            ),
            "outplay, the port, interpreted": lambda: with_outplay(ported, "python"),
            "outplay, the port, compiled": lambda: with_outplay(ported, "native"),
        }
        outcomes, baseline = set(), None
        for name, solve in ways.items():
            runs = [solve() for _ in range(options.runs)]
            seconds = statistics.median(took for _, took in runs)
            baseline = baseline or seconds
            outcomes |= {outcome for outcome, _ in runs}
            print(
                f"{name:32}{runs[0][0]:6}{seconds:10.4f} s{baseline / seconds:10.1f}×", flush=True
            )
    if len(outcomes) != 1:
        raise SystemExit("The outcomes differ.")


if __name__ == "__main__":
    main()

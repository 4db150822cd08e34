"""Solves easyAI's Knights with easyAI, as it is with outplay, and as docs/from-easyai.md ports it.

python benchmarks/easyai_port.py [--size 5] [--runs 3]
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path

from easyAI import Human_Player, Negamax, TranspositionTable
from easyAI.games import Knights

import outplay
from outplay.adapters.easyai import adapt

PAGE = Path(__file__).parents[1] / "docs" / "from-easyai.md"


def port(size, folder):
    """The page's own code, so that what is measured is what is shown."""
    source = re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    path = Path(folder) / "knights.py"
    path.write_text(re.sub(r"SIZE = \d+", f"SIZE = {size}", source), "utf-8")
    return outplay.load(path)


def original(size):
    return Knights([Human_Player(), Human_Player()], (size, size))


def with_easyai(size):
    """At its fastest: with its table, and told the winning score, so that it stops at any win."""
    search = Negamax(size * size, win_score=100, tt=TranspositionTable())
    game, began = original(size), time.perf_counter()
    search(game)
    return "win" if search.alpha > 0 else "loss", time.perf_counter() - began


def with_outplay(position, backend):
    """The outcome and the distance to the end, with a new table. Compiling is not counted."""
    engine = outplay.Engine(backend=backend)
    engine.prepare(position)
    began = time.perf_counter()
    return engine.solve(position).outcome, time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=5, choices=(4, 5, 6))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ported = port(options.size, folder)
        began = time.perf_counter()
        outplay.Engine(backend="native").prepare(ported)
        print(f"Compiling, or loading from the cache: {time.perf_counter() - began:.2f} s")
        ways = {
            "easyAI, Negamax with a table": lambda: with_easyai(options.size),
            "outplay, the unedited class": lambda: with_outplay(
                adapt(original(options.size)), "python"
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

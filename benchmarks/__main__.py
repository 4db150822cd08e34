"""Runs outplay beside its peers and prints the ratios. The manual gives the method."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks import books, chance, compiling, limits, release, searching, signature, solving
from benchmarks.measuring import Absent, Comparison

HERE = Path(__file__).parent


def script(name):
    def run(share):
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True, cwd=HERE.parent)
        return ()

    return run


HEADLINE = {
    "connect4": solving.connect4,
    "empty-board": solving.empty_board,
    "tree-search": searching.tree_search,
    "depth-seven": searching.depth_seven,
}
PARTS = HEADLINE | {
    "drafts": searching.drafts,
    "without-bounds": solving.without_bounds,
    "threads": solving.threads,
    "every-score": solving.every_score,
    "ffo": solving.ffo,
    "signature": signature.report,
    "clock": limits.clock,
    "memory": limits.memory,
    "starting": limits.starting,
    "cold": compiling.cold_starts,
    "warm": compiling.warm_starts,
    "release": release.searches,
    "endgames": release.endgames,
    "circling": books.circling,
    "oware": books.oware,
    "perfect-play": books.perfect_play,
    "reviews": books.reviews,
    "pig-speed": chance.speed,
    "pig-strength": chance.strength,
    "pig-learning": chance.learning,
    "dice-solving": chance.solving,
    "growth": compiling.growth,
    **{
        n: script(n) for n in ("examples", "strength", "server", "cluster", "grhino", "easyai_port")
    },
    **{name: script(name) for name in ("easyai_games", "learning")},
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"all, or any of: {', '.join(PARTS)}. By default the first four, which draw the chart",
    )
    parser.add_argument("--share", type=float, default=1, help="do only this part of each, as 0.1")
    parser.add_argument("--chart", type=Path, default=HERE.parent / "docs/images/speed.svg")
    options = parser.parse_args()
    names = list(PARTS) if options.parts == ["all"] else options.parts or list(HEADLINE)
    if unknown := set(names) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}. Choose from: {', '.join(PARTS)}")

    comparisons, finished = [], set()
    for name in names:
        try:
            for row in PARTS[name](options.share):
                print(row, flush=True)
                comparisons += [row] if isinstance(row, Comparison) else []
            finished.add(name)
        except Absent as reason:
            print(f"{name} is skipped: {reason}")
    if finished >= set(HEADLINE) and options.share == 1:
        from benchmarks.chart import draw

        draw(comparisons, options.chart)
        print(f"Drew {options.chart}")


main()

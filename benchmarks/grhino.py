"""Plays Reversi against GRhino (Debian's grhino) over GTP.

python benchmarks/grhino.py [--levels 1 2 3] [--openings 10] [--seconds 0.05]

Each opening is four seeded random moves, and is played with either colour. GRhino searches to its
level's depth whatever the clock says, so both sides' mean time for a move is printed.
"""

import argparse
import statistics
import sys
import time

import outplay
from outplay.protocols import OutsideEngine


def openings(count):
    """Different positions, so that no game is counted twice."""
    found = {}
    for seed in range(100 * count):
        match = outplay.new_match("reversi", ("easy", "easy"), seed, auto=False)
        for _ in range(4):
            match.step()
        found.setdefault(match.position, match.history)
        if len(found) == count:
            break
    return list(found.values())


def play(grhino, engine, opening, seat, seconds, clocks):
    """Our margin. A fault of GRhino's ends the run: a forfeit would say nothing of strength."""
    players = ("best", grhino) if seat == 0 else (grhino, "best")
    engine.clear()
    match = outplay.new_match(
        "reversi", players, auto=False, moves=opening, seconds=seconds, engine=engine
    )
    grhino.follow(match)
    while not match.result:
        ours, began = match.turn == seat, time.perf_counter()
        match.step()
        clocks[ours].append(time.perf_counter() - began)
    margin = -match.result.margin if seat else match.result.margin
    print(f"{margin:+}", end=" ", file=sys.stderr, flush=True)  # A game at level 5 takes minutes.
    return margin


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--levels", type=int, nargs="+", default=[1, 2, 3], choices=range(1, 6))
    parser.add_argument("--openings", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=0.05, help="our time for a move")
    options = parser.parse_args()
    engine = outplay.Engine()
    print(f"outplay: best, {options.seconds} s a move, {engine.prepare(outplay.load('reversi'))}")
    print("level  won  drawn  lost  mean margin  our s/move  GRhino's s/move")
    for level in options.levels:
        clocks = {True: [], False: []}
        with OutsideEngine(f"gtp:gtp-rhino --level={level} --book=0", patience=600) as grhino:
            margins = [
                play(grhino, engine, opening, seat, options.seconds, clocks)
                for opening in openings(options.openings)
                for seat in (0, 1)
            ]
        won, drawn = sum(margin > 0 for margin in margins), margins.count(0)
        print(
            f"{level:5}{won:5}{drawn:7}{len(margins) - won - drawn:6}"
            f"{statistics.mean(margins):+13.1f}"
            f"{statistics.mean(clocks[True]):12.3f}{statistics.mean(clocks[False]):17.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""Retrograde analysis beside the last release, and Connect Four's book beside BitBully."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import bitbully

import outplay
from benchmarks.compiling import ROOT, release
from benchmarks.measuring import Comparison, Stopwatch
from benchmarks.release import both_running
from outplay import coach

CHASE = """
import resource, sys, time
from typing import NamedTuple
import outplay

STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 0))
size, memory, threads = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])

class Chase(NamedTuple):
    '''A hunter, who may rest, and a hare, who may not. It has 2 × size⁴ positions.'''
    hunter: tuple = (0, 0)
    hare: tuple = (size - 1, size - 1)
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        x, y = self.hare if self.player else self.hunter
        ways = range(4 if self.player else 5)
        return [n for n in ways if 0 <= x + STEPS[n][0] < size and 0 <= y + STEPS[n][1] < size]

    def play(self, move):
        (x, y), (dx, dy) = self.hare if self.player else self.hunter, STEPS[move]
        if self.player:
            return Chase(self.hunter, (x + dx, y + dy), 0)
        return Chase((x + dx, y + dy), self.hare, 1)

    def result(self):
        # A margin of 2 keeps the search for a near win out of it.
        return 2 if self.hunter == self.hare else None

def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

engine = outplay.Engine(memory=memory, threads=threads, backend="native")
try:
    engine.solve(Chase(), nodes=200_000)
except outplay.Unsolved:
    pass
before, begun = peak(), time.perf_counter()
assert engine.solve(Chase()).plies == 4 * size - 5
print(time.perf_counter() - begun, peak() - before, peak())
"""

REVIEWING = """
import sys, time, outplay
from outplay import coach

start, engine = outplay.load("connect4"), outplay.Engine()
for line in sys.stdin:
    begun = time.perf_counter()
    coach.review(start, line.split(), engine)
    print(time.perf_counter() - begun, flush=True)
"""


def circling(share):
    def chase(source, size, memory, threads=1):
        with tempfile.TemporaryDirectory() as folder:
            (script := Path(folder) / "chase.py").write_text(CHASE)
            command = [sys.executable, script, str(size), memory, str(threads)]
            own = {"PYTHONPATH": str(source), "OUTPLAY_CACHE": folder}
            seconds, grown, peak = map(
                float, subprocess.check_output(command, env=os.environ | own).split()
            )
        count = 2 * size**4
        figures = f"{seconds:.2f} s, {grown:.0f} MiB more, {peak:.0f} in all"
        return count / seconds, f"{count:>10,} positions, {memory}, {threads} thread(s): {figures}"

    with release() as old:
        base, words = chase(old, 15, "256MiB")
    yield f"release 0fe39ca {words}"
    runs = [(15, "256MiB", 1), (27, "256MiB", 1), (47, "512MiB", 1), (47, "512MiB", 2)]
    for run in runs[: 4 if share == 1 else 2]:
        rate, words = chase(ROOT / "src", *run)
        yield f"{'':15} {words}; {rate / base:.0f}× the release"


def oware(share):
    start, rng = outplay.load(ROOT / "examples/drafts/oware.py"), random.Random(0)
    engines = [outplay.Engine(backend="native", method=one) for one in ("auto", "playouts")]
    watches, position = [Stopwatch(), Stopwatch()], start
    for move in range(-20, int(400 * share)):
        for engine, watch in zip(engines, watches, strict=True):
            with watch if move >= 0 else Stopwatch():
                engine.best_move(position, nodes=20_000)
        position = outplay.replay(position, [rng.choice(list(position.moves()))])
        position = start if position.result() is not None else position
    yield Comparison("Oware, 20,000 nodes", "tree search", *(watch.seconds for watch in watches))


def scores_of(peer, moves):
    """BitBully's, for each legal column."""
    return peer.score_all_moves(bitbully.Board(list(moves)))


def perfect_play(share):
    start, peer = outplay.load("connect4"), bitbully.BitBully()
    for name, slack in (("its best moves", 0), ("moves within 2 points of its best", 2)):
        wins, games, proven, moved = 0, set(), 0, 0
        for seed in range(int(200 * share)):
            rng, engine, position, moves = random.Random(seed), outplay.Engine(), start, []
            while position.result() is None:
                if position.turn() == 0:
                    move = engine.best_move(position, seed=seed)
                    proven, moved = proven + engine.statistics.exact, moved + 1
                else:
                    scores = scores_of(peer, moves)
                    least = max(scores.values()) - slack
                    move = rng.choice(sorted(one for one in scores if scores[one] >= least))
                position, moves = position.play(move), [*moves, move]
            wins += position.result() > 0
            games.add(tuple(moves))
        yield (
            f"Against {name}: won {wins} of {int(200 * share)}, of which {len(games)} differ; "
            f"{proven / moved:.1%} of the moves were proven the quickest"
        )


def sloppy_game(peer, seed):
    """Each move is a best one, or else random. Gives the moves, and the scores before each."""
    rng, position, moves, scores = random.Random(seed), outplay.load("connect4"), [], []
    sloppiness = rng.choice((0.1, 0.2, 0.35))
    while position.result() is None:
        scores.append(offer := scores_of(peer, moves))
        least = -99 if rng.random() < sloppiness else max(offer.values())
        moves.append(rng.choice(sorted(one for one in offer if offer[one] >= least)))
        position = position.play(moves[-1])
    return moves, scores


def sign(score):
    return (score > 0) - (score < 0)


def reviews(share):
    start, peer, engine = outplay.load("connect4"), bitbully.BitBully(), outplay.Engine()
    tally, seconds = Counter(), []
    for seed in range(int(200 * share)):
        moves, scores = sloppy_game(peer, seed)
        with (watch := Stopwatch()):
            review = coach.review(start, moves, engine)
        seconds.append(watch.seconds)
        turns = []
        for step, offer in zip(review.steps, scores, strict=True):
            best, played = sign(max(offer.values())), sign(offer[step.played.move])
            thrown = (
                {1: "threw away a win", 0: "threw away a draw"}[best] if played < best else None
            )
            turns += [step.number] * bool(thrown)
            tally["missed"] += bool(thrown) and step.verdict != thrown
            if step.verdict:
                tally["threw"] += step.verdict.startswith("threw")
                tally["false"] += step.verdict.startswith("threw") and step.verdict != thrown
                tally["offered"] += 1
                tally["better"] += offer[step.better.move] > offer[step.played.move]
        tally["decided"] += bool(turns)
        tally["marked"] += bool(turns and review.decisive and review.decisive.number == turns[-1])
    yield f"{len(seconds)} reviews: {tally['false']} of {tally['threw']} throws are false"
    yield f"  {tally['missed']} were missed"
    yield f"  {tally['better']} of {tally['offered']} better moves are better"
    yield f"  the deciding move is marked in {tally['marked']} of {tally['decided']}"
    yield f"  {statistics.mean(seconds):.2f} s a review, and at most {max(seconds):.2f} s"

    lines = [
        " ".join(str(move + 1) for move in sloppy_game(peer, seed)[0])
        for seed in range(max(2, int(10 * share)))
    ]
    with both_running(REVIEWING) as timed:
        timed("4 4 4 4 4 4 3 3 3 3 3 3 5 5")  # This only gets the compiling done.
        ours, theirs = map(sum, zip(*map(timed, lines), strict=True))
    yield Comparison(f"Review {len(lines)} games", "release 0fe39ca", ours, theirs)

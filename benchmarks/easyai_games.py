"""Times `Algorithm` beside `Negamax` on every game that easyAI ships, unedited.

python benchmarks/easyai_games.py [GAME ...]

Each game has the depth, the board, the scoring and the table of its own `__main__`. Times are the
processor's, summed over the positions after 2, 4 and 6 seeded random moves. Every search is a whole
call of a new `Algorithm` or `Negamax`. The first call, with an empty cache, is timed apart.
"""

import argparse
import copy
import importlib
import os
import random
import statistics
import tempfile
import time
from typing import Any, NamedTuple

from easyAI import AI_Player, Negamax, TranspositionTable

from outplay.adapters.easyai import Algorithm


class Example(NamedTuple):
    depth: int
    settings: tuple[Any, ...] = ()
    scoring: Any = None
    has_table: bool = False


def lead(game):
    return game.player.score - game.opponent.score


def unless_lost(game):
    return -100 if game.lose() else 0


EXAMPLES = {
    "Awele": Example(6, scoring=lead),
    "AweleTactical": Example(6, scoring=lead),
    "Chopsticks": Example(4),
    "ConnectFour": Example(5),
    "Cram": Example(6, ((5, 5),)),
    "GameOfBones": Example(10),
    "Hexapawn": Example(10, scoring=unless_lost),
    "Knights": Example(11, ((5, 5),)),
    "Nim": Example(16, has_table=True),
    "Reversi": Example(4),
    "ThreeMusketeers": Example(5, has_table=True),
    "TicTacToe": Example(6),
}
PLIES = (2, 4, 6)


def positions(name):
    """Those of the first seeded game that lasts long enough."""
    maker = getattr(importlib.import_module(f"easyAI.games.{name}"), name)
    rng, line = random.Random(0), []
    while len(line) <= max(PLIES):
        game, line = maker([AI_Player(None), AI_Player(None)], *EXAMPLES[name].settings), []
        while not game.is_over() and len(line) <= max(PLIES):
            line.append(copy.deepcopy(game))
            game.play_move(rng.choice(game.possible_moves()))
    return [line[ply] for ply in PLIES]


def timed(kind, example, game):
    """The algorithm after its search, and the seconds."""
    game, began = copy.deepcopy(game), time.process_time()
    table = TranspositionTable() if example.has_table else None
    algorithm = kind(example.depth, example.scoring, tt=table)
    algorithm(game)
    return algorithm, time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(EXAMPLES))
    names = parser.parse_args().games or list(EXAMPLES)
    if unknown := set(names) - set(EXAMPLES):
        parser.error(f"easyAI ships no {', '.join(sorted(unknown))}")
    print(f"{'game':16}depth  back end  first call     Negamax   Algorithm    ratio  values")
    ratios = []
    for name in names:
        example, games = EXAMPLES[name], positions(name)
        first = timed(Algorithm, example, games[0])[1]
        ours, theirs = (
            [timed(kind, example, game) for game in games] for kind in (Algorithm, Negamax)
        )
        our_time, their_time = (sum(took for _, took in runs) for runs in (ours, theirs))
        our_values, their_values = ([one.alpha for one, _ in runs] for runs in (ours, theirs))
        backends = {one._engine.statistics.backend for one, _ in ours}
        ratios.append(their_time / our_time)
        print(
            f"{name:16}{example.depth:5}  {'/'.join(sorted(backends)):8}{first:10.1f} s"
            f"{their_time:10.3f} s{our_time:10.4f} s{ratios[-1]:8.1f}×  "
            + ("equal" if our_values == their_values else f"{our_values}, not {their_values}"),
            flush=True,
        )
    print(f"Median: {statistics.median(ratios):.1f}× Negamax's speed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OUTPLAY_CACHE"]:
        main()

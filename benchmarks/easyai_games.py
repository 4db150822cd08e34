"""Times `Algorithm` beside `Negamax` on every game that easyAI ships, unedited.

python benchmarks/easyai_games.py [GAME ...]

Each game is searched to two depths: that of its own `__main__`, and the one at which Negamax takes
nearest to a second a move, or else to its end. Negamax has no table. Times are the processor's,
for a whole call, and the mean of the positions after 2, 4 and 6 seeded random moves. The first
call, from the start and with an empty cache, compiles, and is timed apart.
"""

import argparse
import copy
import importlib
import os
import random
import statistics
import tempfile
import time

from easyAI import AI_Player, Negamax

from outplay.adapters.easyai import Algorithm

# The examples of Cram and Nim go deeper, on a smaller board and with a table.
DEPTHS = {
    "Awele": (6, 11),
    "AweleTactical": (6, 9),
    "Chopsticks": (4, 8),
    "ConnectFour": (5, 6),
    "Cram": (5, 5),
    "GameOfBones": (10, 20),
    "Hexapawn": (10, 20),
    "Knights": (11, 11),
    "Nim": (10, 10),
    "Reversi": (4, 5),
    "ThreeMusketeers": (5, 10),
    "TicTacToe": (6, 9),
}
# The two that have no scoring() get the one from their own __main__.
SCORINGS = {
    "Awele": lambda game: game.player.score - game.opponent.score,
    "Hexapawn": lambda game: -100 if game.lose() else 0,
}
PLIES = (0, 2, 4, 6)


def positions(name):
    """Those of the first seeded game that lasts long enough."""
    maker = getattr(importlib.import_module(f"easyAI.games.{name}"), name)
    rng, line = random.Random(0), []
    while len(line) <= max(PLIES):
        game, line = maker([AI_Player(None), AI_Player(None)]), []
        while not game.is_over() and len(line) <= max(PLIES):
            line.append(copy.deepcopy(game))
            game.play_move(rng.choice(game.possible_moves()))
    return [line[ply] for ply in PLIES]


def timed(algorithm, games):
    """The mean seconds of a call, and each game's move and value."""
    games, began = copy.deepcopy(games), time.process_time()
    answers = [(algorithm(game), algorithm.alpha) for game in games]
    return (time.process_time() - began) / len(games), answers


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(DEPTHS))
    names = parser.parse_args().games or list(DEPTHS)
    if unknown := set(names) - set(DEPTHS):
        parser.error(f"easyAI ships no {', '.join(sorted(unknown))}")
    print(f"{'game':16}back end  first call" + "   depth    Negamax  Algorithm    ratio" * 2)
    ratios, differing = ([], []), []
    for name in names:
        (start, *games), ours = positions(name), Algorithm(max(DEPTHS[name]), SCORINGS.get(name))
        first, row = timed(ours, [start])[0], ""
        for depth, column in zip(DEPTHS[name], ratios, strict=True):
            ours.depth = depth
            ours._engine.clear()
            our_time, our_answers = timed(ours, games)
            their_time, their_answers = timed(Negamax(depth, SCORINGS.get(name)), games)
            differing += [f"{name} at depth {depth}"] * (our_answers != their_answers)
            column.append(their_time / our_time)
            row += f"{depth:8}{their_time:9.3f} s{our_time:9.4f} s{column[-1]:8.1f}×"
        print(f"{name:16}{ours._engine.statistics.backend:8}{first:10.1f} s{row}", flush=True)
    print(f"{'median':36}" + "".join(f"{statistics.median(column):38.1f}×" for column in ratios))
    if differing:
        raise SystemExit(f"The move or the value differs: {', '.join(differing)}")
    print("Every move and value is Negamax's.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OUTPLAY_CACHE"]:
        main()

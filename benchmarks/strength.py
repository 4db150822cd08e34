"""`best` against OpenSpiel's C++ MCTS at equal time, and each level against the one below.

    python -m benchmarks.strength [--seconds 0.05] [--games 100] [--only GAME...] [--part PART]

Each side has one thread and the same time for a move, and both mean times are printed. OpenSpiel's
bot has solve=True, one random rollout a simulation and an exploration constant of 2.

An opening is four seeded random moves, and is played with either seat. Of three times as many as
are needed, those are kept that OpenSpiel's own seeded search finds nearest to even, so our engine
has no say in them. A draw is half a point, and the interval is Wilson's at 95%.
"""

import argparse
import itertools
import random
import statistics
import time
from functools import cache

import pyspiel

import outplay
from benchmarks.measuring import wilson
from outplay.game.rules import legal_moves

LEVELS = ("easy", "medium", "hard", "best")
PEERS = {
    "connect4": "connect_four",
    "reversi": "othello",
    "ultimate": "ultimate_tic_tac_toe",
    "kalah": "mancala",
}
WITH_LEVELS = ("connect4", "reversi")
OPENING_PLIES, JUDGE_SIMULATIONS = 4, 1500


def chooses_a_board(state):
    """In Ultimate, OpenSpiel makes a free choice of board a move of its own."""
    return state.action_to_string(state.legal_actions()[0]).startswith("Choose")


def state_after(game, moves):
    state = pyspiel.load_game(PEERS[game]).new_initial_state()
    for move in moves:
        if game == "kalah":
            move += 1 + 7 * state.current_player()
        elif game == "ultimate":
            if chooses_a_board(state):
                state.apply_action(move // 9)
            move %= 9
        state.apply_action(move)
    return state


def search(state, seed, simulations=10**9, seconds=-1.0):
    """The root of OpenSpiel's tree."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(
        state.get_game(), rollouts, 2, simulations, 1000, True, seed, False,
        max_wall_clock_time=seconds,
    )  # fmt: skip
    return bot.mcts_search(state)


def mcts_move(game, state, seed, seconds):
    root = search(state, seed, seconds=seconds)
    best = root.best_child()
    if game == "kalah":
        return best.action % 7 - 1
    if game != "ultimate":
        return best.action
    if chooses_a_board(state):
        # One search gives both halves of the move, unless it was too short to reach the second.
        below = best if best.children else search(state.child(best.action), seed, simulations=100)
        return 9 * best.action + below.best_child().action
    return (
        9 * int(state.action_to_string(best.action).removeprefix("Local board ")[0]) + best.action
    )


@cache
def openings(game, count):
    start, rng, found = outplay.load(game), random.Random(0), {}
    for _ in range(100 * count):
        position, line = start, []
        for _ in range(OPENING_PLIES):
            line.append(rng.choice(legal_moves(position)))
            position = position.play(line[-1])
        found.setdefault(position, line)
        if len(found) == 3 * count:
            break

    def imbalance(line):
        best = search(state_after(game, line), 1, JUDGE_SIMULATIONS).best_child()
        return abs(best.total_reward / best.explore_count)

    return sorted(found.values(), key=imbalance)[:count]


def play(game, players, opening, engines, seconds, clocks):
    """The first player's points. Each level has its own engine, so that no table is shared."""
    moves, position = list(opening), outplay.replay(outplay.load(game), opening)
    for engine in engines.values():
        engine.clear()
    while position.result() is None:
        player = players[position.turn()]
        if player == "mcts":
            state, begun = state_after(game, moves), time.perf_counter()
            move = mcts_move(game, state, len(moves), seconds)
        else:
            match = outplay.new_match(
                position, (player, player), auto=False, seconds=seconds, engine=engines[player]
            )
            begun = time.perf_counter()
            move = match.think()
        clocks[player].append(time.perf_counter() - begun)
        assert move in legal_moves(position)
        moves.append(move)
        position = position.play(move)
    return (1 + (position.result() > 0) - (position.result() < 0)) / 2


def pairing(game, ours, other, games, seconds):
    start = outplay.load(game)
    engines = {
        player: outplay.Engine(backend="native", book=False) for player in {ours, other} - {"mcts"}
    }
    for engine in engines.values():
        engine.prepare(start)
    clocks, points = {ours: [], other: []}, []
    for opening in openings(game, games // 2):
        points.append(play(game, (ours, other), opening, engines, seconds, clocks))
        points.append(1 - play(game, (other, ours), opening, engines, seconds, clocks))
    score = statistics.mean(points)
    low, high = wilson(score, len(points))
    print(
        f"{game:10}{ours:8}{other:8}{points.count(1):4}{points.count(0.5):7}{points.count(0):6}"
        f"{score:7.1%}{f'{low:.0%} to {high:.0%}':>14}"
        + "".join(f"{statistics.mean(clocks[player]):10.3f}" for player in (ours, other)),
        flush=True,
    )


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=0.05, help="the time for a move")
    parser.add_argument("--games", type=int, default=100, help="for each pairing; an even number")
    parser.add_argument("--only", nargs="+", choices=PEERS, default=list(PEERS), metavar="GAME")
    parser.add_argument("--part", choices=("mcts", "levels"))
    options = parser.parse_args(argv)
    if options.games < 2 or options.games % 2 or not options.seconds > 0:
        parser.error("--games is a positive even number, and --seconds is more than 0")

    print("game      player  against  won  drawn  lost  score  95% interval    s/move  opponent's")
    for game in options.only if options.part != "levels" else ():
        pairing(game, "best", "mcts", options.games, options.seconds)
    for game in options.only if options.part != "mcts" else ():
        for lower, higher in itertools.pairwise(LEVELS) if game in WITH_LEVELS else ():
            pairing(game, higher, lower, options.games, options.seconds)


if __name__ == "__main__":
    main()

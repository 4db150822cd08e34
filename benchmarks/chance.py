"""Games of chance: tree search beside OpenSpiel's, learning beside perfect play, and solving."""

import math
import random
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

import pyspiel

import outplay
from benchmarks.measuring import Comparison, Stopwatch, wilson
from benchmarks.strength import search
from outplay.games.pig import HOLD, ROLL

SECONDS = 0.005
THEIR_SECONDS = 0.0075
"""Our call costs about 2 ms beyond its search, and OpenSpiel must not have less in all."""
PAIRS = 300


def their_pig(players=2):
    return pyspiel.load_game("pig", {"players": players, "horizon": 10**6}).new_initial_state()


def speed(share):
    """The time for as many playouts from the start."""
    for players in (2, 3):
        start, engine = outplay.load("pig", players=players), outplay.Engine(method="playouts")
        engine.prepare(start)
        engine.best_move(start, seconds=2 * share)
        work, theirs = engine.statistics, Stopwatch()
        with theirs:
            search(their_pig(players), 1, simulations=work.simulations)
        task = f"Pig for {players}, {work.simulations:,} playouts"
        yield Comparison(task, "OpenSpiel", work.seconds, theirs.seconds)


def against_openspiel(number):
    """Whether we win a game, and each side's seconds. Two in a row have the same throws."""
    ours, theirs, seat = outplay.load("pig"), their_pig(), number % 2
    engine, watches = outplay.Engine(method="playouts", memory="16MiB"), (Stopwatch(), Stopwatch())
    engine.prepare(ours)
    dice, rng = [random.Random(f"{number // 2}/{n}") for n in (0, 1)], random.Random(number)
    while ours.result() is None:
        if ours.rolling:
            move = dice[ours.turn()].randint(1, 6)
        elif len(ours.moves()) == 1:
            move = HOLD
        elif ours.turn() == seat:
            with watches[0]:
                move = engine.best_move(ours, seconds=SECONDS, seed=rng.getrandbits(30))
        else:
            with watches[1]:
                move = (
                    search(theirs, rng.getrandbits(30), seconds=THEIR_SECONDS).best_child().action
                    - 1
                )
        theirs.apply_action(move - 1 if ours.rolling else move + 1)
        ours = ours.play(move)
    return (ours.result() > 0) == (seat == 0), watches[0].seconds, watches[1].seconds


def strength(share):
    with ProcessPoolExecutor(2) as pool:
        games = list(pool.map(against_openspiel, range(2 * math.ceil(PAIRS * share)), chunksize=10))
    wins, ours, theirs = map(sum, zip(*games, strict=True))
    low, high = wilson(wins / len(games), len(games))
    yield (
        f"Pig, tree search against OpenSpiel's: {wins} of {len(games)}, or {wins / len(games):.1%} "
        f"({low:.1%} to {high:.1%}), thinking {ours:.0f} s to its {theirs:.0f} s"
    )


def against_perfect_play(model, depth, games):
    """The wins, and each game's exact loss by the model's moves. A half less the mean loss is the
    chance of winning, with none of the noise of the throws."""
    perfect, learner, start = outplay.Engine(), outplay.Engine([model]), outplay.load("pig")
    perfect.solve(start)
    wins, losses, rng = 0, [], random.Random(0)
    for number in range(games):
        position, loss = start, 0
        while position.result() is None:
            move = rng.randint(1, 6)
            if not position.rolling:
                chances = {row.move: row.chance for row in perfect.analyse(position, seconds=60)}
                move = max(chances, key=chances.get)
                if position.turn() == number % 2 and ROLL in chances:
                    move = learner.best_move(position, depth=depth)
                loss += max(chances.values()) - chances[move]
            position = position.play(move)
        wins += (position.result() > 0) == (number % 2 == 0)
        losses.append(loss)
    return wins, losses


def learning(share):
    model = outplay.learn(outplay.load("pig"), seconds=600 * share)
    for depth in (1, 6):
        wins, losses = against_perfect_play(model, depth, 400)
        reach = 1.96 * statistics.stdev(losses) / math.sqrt(len(losses))
        yield (
            f"Pig after {10 * share:g} min and {model.games:,} games, {depth} plies deep: "
            f"{0.5 - statistics.fmean(losses):.2%} ± {reach:.2%} against perfect play; "
            f"won {wins} of {len(losses)}"
        )


def solved(name, seconds):
    engine, begun = outplay.Engine(memory="8GB", book=False), time.perf_counter()
    try:
        answer = f"{(1 + engine.solve(outplay.load(name), seconds=seconds).expected) / 2:.6f}"
    except outplay.Unsolved as error:
        answer = str(error)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{name}: {time.perf_counter() - begun:.1f} s, {peak:.2f} GiB. {answer}"


def solving(share):
    """Each in a process of its own, with 20 minutes and 8 GB."""
    for name in ("pig", *(f"ur:pieces={pieces}" for pieces in range(2, 7))):
        with ProcessPoolExecutor(1) as pool:
            yield pool.submit(solved, name, 1200 * share).result()

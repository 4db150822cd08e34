"""What a game learns from its rules alone, against what `best` is without a model.

    python -m benchmarks.learning [GAME...] [--minutes 10 ...] [--shipped] [--even] [--folder PATH]
    python -m benchmarks.learning --part cores|pons

Each game learns on all cores, and is measured after each of the given times, so several give a
curve. Both sides then have one thread and the same time for a move. Openings are random, and each
is played from both seats. A draw is half a point, and the interval is Wilson's at 95%.
"""

import argparse
import itertools
import shutil
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import outplay
from benchmarks.compiling import release
from benchmarks.measuring import Stopwatch, data_lines, wilson
from outplay import notation
from outplay.arena import openings
from outplay.engine.model_files import model_for
from outplay.game import rules

EXAMPLES = Path(__file__).parents[1] / "examples"
GAMES = {
    **{name: name for name in ("reversi", "breakthrough", "kalah", "ultimate")},
    "hex": "hex7.py",
    "oware": f"{EXAMPLES}/drafts/oware.py",
    "draughts": f"{EXAMPLES}/drafts/draughts.py",
    "quoridor": f"{EXAMPLES}/drafts/quoridor.py:size=5,walls=3",
    "chess": f"{EXAMPLES}/drafts/fullchess.py",
}
REFITTED = ("reversi", "kalah", "ultimate", "connect4")
"""These are measured against the last release's evaluation, which is a little the stronger."""
LONGEST = 400


@cache
def start_of(name, folder):
    if name == "hex":
        path = folder / GAMES[name]
        if not path.exists():
            path.write_text((EXAMPLES / "hex.py").read_text().replace("SIZE = 5", "SIZE = 7"))
        return outplay.load(path)
    return outplay.load(GAMES.get(name, name))


def released_policies(name, folder):
    """A built-in game's evaluation as the last release had it, or else none."""
    path = folder / f"released_{name}.py"
    if not path.exists():
        return []
    game = type(start := outplay.load(path))
    (policy,) = rules.default_policies(start)
    return [lambda position, player: policy(game(*position), player)]


@cache
def engines_for(name, folder, file):
    engines = (
        outplay.Engine([outplay.Model.load(file)], memory="32MiB"),
        outplay.Engine(released_policies(name, folder), model=False, memory="32MiB"),
    )
    for engine in engines:
        assert engine.prepare(start_of(name, folder)) == "native"
    return engines


def points(start, seats, opening, seconds):
    """The first player's. A seat is an engine or a function. A game that is too long is drawn."""
    players = [seat if callable(seat) else "best" for seat in seats]
    moves = map(notation.as_notation, opening)
    match = outplay.new_match(start, players, auto=False, moves=moves, seconds=seconds)
    while not match.result and len(match.history) < LONGEST:
        match.engine = seats[match.turn]
        match.step()
    return {0: 1, 1: 0, None: 0.5}[match.result and match.result.winner]


def from_both_seats(start, ours, theirs, opening, seconds):
    first = points(start, (ours, theirs), opening, seconds)
    return first, 1 - points(start, (theirs, ours), opening, seconds)


def pair(name, folder, file, seconds, opening):
    start, (new, old) = start_of(name, folder), engines_for(name, folder, file)
    return from_both_seats(start, new, old, opening, seconds)


def openings_for(name, folder, count, even):
    """With `even`, the tenth of them in which the rival sees the smallest lead."""
    start = start_of(name, folder)
    lines = openings.random_openings(start, openings.usual_plies(start), seed=1)
    if not even:
        return list(itertools.islice(lines, count))
    rival = outplay.Engine(released_policies(name, folder), model=False)

    def lead(line):
        position = outplay.replay(start, map(notation.as_notation, line))
        return abs(rival.analyse(position, nodes=100_000)[0].value)

    return sorted(itertools.islice(lines, 10 * count), key=lead)[:count]


def measure(name, folder, file, options):
    start = start_of(name, folder)
    lines = openings_for(name, folder, options.games // 2, options.even)
    with ProcessPoolExecutor() as pool:
        play = partial(pair, name, folder, file, options.seconds)
        won = [*itertools.chain(*pool.map(play, lines))]
    score = statistics.mean(won)
    low, high = wilson(score, len(won))
    rival = "its own evaluation" if rules.default_policies(start) else "tree search"
    record = f"{won.count(1)}–{won.count(0.5)}–{won.count(0)}"
    return f"{record} against {rival}: {score:.1%} ({low:.0%} to {high:.0%})"


def walker(position):
    """Quoridor's simplest player: it walks the shortest way, and never sets a wall."""
    me = position.player

    def steps_left(move):
        reached, steps = {position.play(move)}, 0
        while not any(one.result() is not None for one in reached):
            movers = [one._replace(player=me, left=(0, 0)) for one in reached]
            reached, steps = {one.play(step) for one in movers for step in one.moves()}, steps + 1
            if steps > 25:
                break  # The other pawn is in the way.
        return steps

    return min((move for move in position.moves() if move[0] == 0), key=steps_left)


def trial(name, folder, file):
    """What a game without an evaluation fails at."""
    start, (engine, _) = start_of(name, folder), engines_for(name, folder, file)
    if name == "chess":
        position = outplay.replay(start, "e2e4 e7e5 g1f3 d8h4")
        return f"; after Qh4 it plays {outplay.move_text(position, engine.best_move(position))}"
    first, second = from_both_seats(start, engine, walker, (), 1)
    return f"; against the walker it scores {first:g} first and {second:g} second"


def strength(options, folder):
    for name in options.names:
        for minutes in [0] if options.shipped else sorted(options.minutes):
            start, file = start_of(name, folder), folder / f"{name}.{minutes:g}.model"
            if options.shipped:
                model_for(start).save(file)
            elif not file.exists():
                kept = folder / f"{name}.checkpoint"
                outplay.learn(start, seconds=60 * minutes, resume=kept).save(file)
            said = measure(name, folder, file, options) if options.games else ""
            said += trial(name, folder, file) if name in ("chess", "quoridor") else ""
            learned = "shipped" if options.shipped else f"{minutes:g} min"
            print(
                f"{name}, {learned}, {outplay.Model.load(file).games:,} games: {said}", flush=True
            )


def cores(options, folder):
    """Both play the same games: in equal times, the quicker would go on to deeper, slower ones."""
    for name in options.names:
        start, one, two = start_of(name, folder), Stopwatch(), Stopwatch()
        outplay.learn(start, games=1)
        with two:
            games = outplay.learn(start, seconds=40, threads=2).games
        with one:
            outplay.learn(start, games=games, threads=1)
        ratio = one.seconds / two.seconds
        print(f"{name}: two cores play {games:,} games {ratio:.2f}× as fast as one", flush=True)


def pons(options, folder):
    """How often the move that looks best one ply ahead keeps a win or a draw."""
    start, solver = outplay.load("connect4"), outplay.Engine(book=False)
    judges = {
        "the model": outplay.Engine([model_for(start)]),
        "its own evaluation": outplay.Engine(model=False, book=False),
        "that of the release": outplay.Engine(released_policies("connect4", folder)),
    }
    for name in ("Test_L2_R1", "Test_L2_R2"):
        lines = [line.split() for line in data_lines(f"connect4/{name}")]
        cases = [(outplay.replay(start, moves), int(score)) for moves, score in lines]
        cases = [(position, score) for position, score in cases if score >= 0]
        for judge, engine in judges.items():
            kept = sum(
                solver.solve(position.play(engine.best_move(position, depth=1))).outcome
                == ("loss" if score else "draw")
                for position, score in cases
            )
            print(f"{name}, {judge}: {kept} of {len(cases)}, {kept / len(cases):.1%}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=list(GAMES), metavar="GAME")
    parser.add_argument("--part", choices=("strength", "cores", "pons"), default="strength")
    parser.add_argument("--minutes", type=float, nargs="+", default=[10])
    parser.add_argument("--shipped", action="store_true", help="measure the models that are in use")
    parser.add_argument("--even", action="store_true", help="play only the most even openings")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.02, help="the time for a move")
    parser.add_argument("--folder", type=Path, help="keep the models here, and go on from them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, release() as source:
        folder = options.folder or Path(temporary)
        for name in REFITTED:
            shutil.copy(source / f"outplay/games/{name}.py", folder / f"released_{name}.py")
        globals()[options.part](options, folder)


if __name__ == "__main__":
    main()

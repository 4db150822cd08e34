"""Exact solving: Connect Four beside BitBully, one thread beside two, and the FFO Reversi set."""

import bitbully

import outplay
import outplay.games.connect4
from benchmarks.measuring import Comparison, Stopwatch, data_lines

MEMORY = "64MiB"
"""Our largest table that is no larger than BitBully's, which is fixed at 96 MiB."""


def positions(name, count):
    lines = (line.split() for line in data_lines(f"connect4/{name}")[:count])
    return [(moves, int(score)) for moves, score in lines]


def score_of(solution, moves):
    """A solution in the form of Pascal Pons's scores."""
    return solution.margin * ((44 - len(moves) - (solution.plies or 0)) // 2)


def ready_engine(start, **options):
    """An engine that has compiled its solver and touched its table."""
    engine = outplay.Engine(backend="native", book=False, **options)
    position = start
    while (child := position.play(next(iter(position.moves())))).result() is None:
        position = child
    engine.solve(position)
    engine.clear()
    return engine


def against_bitbully(task, cases, start=None):
    """The two take turns, position by position, each from an empty table."""
    start = start or outplay.load("connect4")
    setting_up, clearing = Stopwatch(), [Stopwatch(), Stopwatch()]
    with setting_up:
        engine = ready_engine(start, memory=MEMORY)
    peer, ours, theirs = bitbully.BitBully(opening_book=None), Stopwatch(), Stopwatch()
    for moves, score in cases:
        position, board = outplay.replay(start, moves), bitbully.Board([int(m) - 1 for m in moves])
        with clearing[0]:
            engine.clear()
        with ours:
            solution = engine.solve(position)
        with clearing[1]:
            peer.reset_transposition_table()
        with theirs:
            answer = peer.mtdf(board)
        assert score_of(solution, moves) == answer == score, moves
    note = (
        f"(apart: our set-up {setting_up.seconds:.1f} s; "
        f"clearing {clearing[0].seconds:.1f} s and {clearing[1].seconds:.1f} s)"
    )
    return Comparison(task, "BitBully", ours.seconds, theirs.seconds, note)


def connect4(share):
    for name, count in (("Test_L2_R2", 1000), ("Test_L1_R2", 1000), ("Test_L1_R3", 50)):
        count = max(1, int(count * share))
        yield against_bitbully(f"Solve Connect Four, {name} ({count})", positions(name, count))


def without_bounds(share):
    """How much of the lead is the engine's, and how much the game's own knowledge."""
    bare = outplay.games.connect4.game()
    del bare.outlook
    for name, count in (("Test_L2_R2", 1000), ("Test_L1_R2", 200), ("Test_L1_R3", 10)):
        cases = positions(name, max(1, int(count * share)))
        for task, start in (("With", None), ("Without", bare())):
            yield str(against_bitbully(f"{task} bounds, {name} ({len(cases)})", cases, start))


def empty_board(share):
    yield against_bitbully("Solve Connect Four, empty board", [("", 1)])


def every_score(share):
    start = outplay.load("connect4")
    engine = ready_engine(start)
    for name in ("Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1", "Test_L1_R2"):
        cases, watch = positions(name, int(1000 * share)), Stopwatch()
        for moves, score in cases:
            position = outplay.replay(start, moves)
            with watch:
                solution = engine.solve(position)
            assert score_of(solution, moves) == score, moves
        yield f"{name}: {len(cases)} exact scores in {watch.seconds:.2f} s"


def threads(share):
    start, cases = outplay.load("connect4"), positions("Test_L1_R3", max(2, int(20 * share)))
    engines = {count: ready_engine(start, threads=count, memory=MEMORY) for count in (1, 2)}
    watches = {count: Stopwatch() for count in engines}
    for moves, score in cases * 3:
        for count, engine in engines.items():
            engine.clear()
            with watches[count]:
                solution = engine.solve(outplay.replay(start, moves))
            assert score_of(solution, moves) == score, moves
    task = f"Two threads, Test_L1_R3 ({len(cases)}, 3 times)"
    yield Comparison(task, "one thread", watches[2].seconds, watches[1].seconds)


def ffo(share):
    start = outplay.load("reversi")
    engine = ready_engine(start)
    lines = [
        line
        for part in ("1-19", "20-39", "40-59")
        for line in data_lines(f"reversi/fforum-{part}.obf")
    ]
    groups = [range(1, 20), range(20, 40), *([n] for n in range(40, 45))]
    for group in groups[: max(1, int(len(groups) * share))]:
        watch, nodes = Stopwatch(), 0
        for number in group:
            engine.clear()
            with watch:
                solution = engine.solve(outplay.from_text(start, lines[number - 1]))
            assert solution.margin == int(lines[number - 1].split(";")[1].split(":")[1]), number
            nodes += engine.statistics.nodes
        name = f"{group[0]}–{group[-1]}" if len(group) > 1 else group[0]
        yield (
            f"FFO {name}: exact in {watch.seconds:.2f} s, {nodes / 1e6:,.0f} M nodes, "
            f"{nodes / watch.seconds / 1e6:.1f} M nodes/s"
        )

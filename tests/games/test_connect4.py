import random

import pytest

import outplay
from outplay import Engine, InvalidInput, hooks
from tests import reference

START = outplay.load("connect4")


def test_the_move_counts_are_the_published_ones():
    counts = [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572]
    assert [outplay.perft(START, depth + 1) for depth in range(9)] == counts


@pytest.mark.parametrize(
    ("name", "step", "threads", "memory"),
    [
        ("Test_L3_R1", 1, 1, "256MiB"),
        ("Test_L2_R1", 1, 1, "256MiB"),
        ("Test_L2_R2", 2, 1, "256MiB"),
        ("Test_L1_R1", 2, 1, "256MiB"),
        ("Test_L1_R2", 25, 1, "256MiB"),
        ("Test_L1_R2", 40, 2, "4MiB"),
        # Too small for one-word entries, so that threads fight over a few wide ones.
        ("Test_L2_R2", 10, 4, "16KiB"),
    ],
)
def test_pascal_pons_positions_get_their_exact_scores(name, step, threads, memory):
    engine = Engine(threads=threads, memory=memory)
    for line in reference.shared_lines(f"connect4/{name}")[::step]:
        moves, score = line.split()
        solution = engine.solve(outplay.replay(START, [int(move) - 1 for move in moves]))
        assert solution.margin * ((44 - len(moves) - (solution.plies or 0)) // 2) == int(score), (
            moves
        )


@pytest.mark.parametrize(
    ("columns", "rows", "loses_on"),
    [
        (4, 4, None),
        (5, 4, None),
        (5, 5, None),
        (6, 5, None),
        (7, 4, None),
        (7, 5, None),
        (6, 4, 24),
        (8, 4, 32),
        (6, 6, 36),
    ],
)
def test_small_boards_solve_to_their_known_results(columns, rows, loses_on):
    solution = Engine().solve(outplay.load("connect4", columns=columns, rows=rows))
    assert (solution.outcome, solution.plies) == ("loss" if loses_on else "draw", loses_on)


def late_positions(start, empty, count):
    """Positions with that many empty cells, reached by moves that neither win nor lose at once."""
    rng, found = random.Random(0), []
    while len(found) < count:
        position = start
        while position.empty_cells() > empty and (safe := list(position.safe_moves())):
            position = position.play(rng.choice(safe))
        if position.empty_cells() == empty:
            found.append(position)
    return found


@pytest.mark.parametrize(("columns", "rows"), [(7, 6), (5, 5), (6, 5), (4, 7), (9, 7), (10, 7)])
def test_the_bounds_hold_and_the_solver_agrees_with_minimax_on_any_board(columns, rows):
    start, solve, engine = (
        outplay.load("connect4", columns=columns, rows=rows),
        reference.solver(),
        Engine(),
    )
    for root in late_positions(start, 10, 4) + late_positions(start, 11, 4):
        margin, plies = solve(root)
        assert engine.solve(root).plies == (plies if margin else None)
        assert engine.statistics.backend == "native"
        for position in reference.reachable(root):
            if position.result() is None and not position.can_win():
                margin, plies = solve(position)
                margin = -margin if position.turn() else margin
                worst, best = position.outlook()
                assert worst <= margin * hooks.win_in(plies) <= best, position


def test_depth_limited_values_are_those_of_minimax_whatever_the_hooks_see():
    engine, policy = Engine(backend="native"), type(START).prospects
    for position in late_positions(START, 22, 6):
        for depth in (1, 2, 3, 4):
            for row in engine.analyse(position, depth=depth):
                truth = reference.minimax(
                    position.play(row.move), depth - 1, policy, position.turn(), 1
                )
                assert reference.sortable(row) == pytest.approx(truth, abs=1e-4)


def test_a_board_too_big_for_its_integers_is_refused():
    with pytest.raises(InvalidInput, match="20×20 is no board"):
        outplay.load("connect4", columns=20, rows=20)

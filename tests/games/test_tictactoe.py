import outplay
from outplay import Engine
from tests import reference

START = outplay.load("tictactoe")


def test_the_move_counts_are_the_published_ones(backend):
    counts = [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]
    assert [outplay.perft(START, depth + 1, backend=backend) for depth in range(10)] == counts


def test_all_positions_agree_with_minimax_in_outcome_and_distance(backend):
    engine, solve, positions = (
        Engine(backend=backend),
        reference.solver(),
        reference.reachable(START),
    )
    assert len(positions) == 5478
    for position in positions:
        margin, plies = solve(position)
        solution = engine.solve(position)
        assert solution.margin == (-margin if position.turn() else margin)
        assert solution.plies == (plies if margin else None)

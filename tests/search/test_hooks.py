"""Hooks change no answer: random graphs with each hook alone and all together, against minimax."""

import pytest

from outplay import Engine, perft
from outplay.results import outcome_of
from tests import reference
from tests.search.hooked import hooked_game

SHARED = "key candidates promising priority bounds stuck"
GAMES = {
    "key": {"names": "key"},
    "candidates": {"names": "candidates"},
    "promising": {"names": "promising", "margins": True},
    "priority": {"names": "priority", "margins": True},
    "wins_now": {"names": "wins_now", "cycles": True},
    "plies_left": {"names": "plies_left"},
    "bounds": {"names": "bounds", "margins": True, "cycles": True},
    "stuck": {"names": "stuck", "cycles": True},
    "all": {"names": f"{SHARED} wins_now plies_left"},
    "all with cycles": {"names": f"{SHARED} wins_now", "cycles": True},
    "all with margins": {"names": f"{SHARED} plies_left", "margins": True},
}
# Each kernel costs a compile, so a hook alone is tried on those kernels that ask it.
SOLVED = [name for name in GAMES if name != "promising"]
SEARCHED = [name for name in GAMES if name not in ("key", "plies_left", "bounds")]
PLAYED_OUT = ["stuck", "all with margins"]


def after(game, position, move):
    """The mover's margin after this move, and the plies to it. A draw has no distance."""
    margin, plies = game.ends[position.play(move)]
    return -margin if position.turn() else margin, plies + 1 if margin else None


def best(game, position):
    ends = [after(game, position, move) for move in position.moves()]
    return max(ends, key=lambda end: reference.rank(*end))


def lines(position, depth):
    if depth == 0:
        return 1
    return sum(lines(position.play(move), depth - 1) for move in position.moves())


@pytest.mark.parametrize("name", SOLVED)
def test_hooks_change_no_solution(name, backend):
    game, engine = hooked_game(**GAMES[name]), Engine(backend=backend, memory="256KiB")
    # A circle is followed to the longest game, which is slow unless bounds cut it short.
    step = 3 if "cycles" not in GAMES[name] else 11 if "bounds" in GAMES[name]["names"] else 19
    for position in game.positions[::step]:
        solution, (margin, plies) = engine.solve(position), best(game, position)
        assert engine.statistics.backend == backend
        assert solution.outcome == outcome_of(margin), position
        assert (solution.margin, solution.plies) == (margin, plies), position
        assert after(game, position, solution.move) == (margin, plies), position


@pytest.mark.parametrize("name", SEARCHED)
def test_hooks_change_no_value_at_a_fixed_depth(name, backend):
    game = hooked_game(**GAMES[name])
    engine = Engine([game.policy], backend=backend, memory="256KiB")
    for n, position in enumerate(game.positions[::5]):
        depth, player, plain = 1 + n % 5, n // 5 % 2, game.plain(*position)
        values = {
            move: reference.minimax(plain.play(move), depth - 1, game.policy, player, 1)
            for move in plain.moves()
        }
        rows = engine.analyse(position, depth=depth, perspective=player)
        assert engine.statistics.backend == backend
        assert {row.move: reference.sortable(row) for row in rows} == values, position
        for row in rows:
            end = plain
            for move in row.line:
                end = end.play(move)
            reached = reference.minimax(end, 0, game.policy, player, len(row.line))
            assert reached == values[row.move], position
        move = engine.best_move(position, depth=depth, perspective=player)
        assert values[move] == (max if plain.turn() == player else min)(values.values()), position


@pytest.mark.parametrize(
    ("name", "method"),
    [(name, "alphabeta") for name in SEARCHED]
    + [(name, method) for name in PLAYED_OUT for method in ("auto", "mcts")],
)
def test_whatever_a_short_search_with_hooks_calls_proven_is_true(name, method, backend):
    game, proofs = hooked_game(**GAMES[name]), 0
    # With no policy, "auto" follows the solver with tree search.
    policies = [game.policy] if method == "alphabeta" else []
    engine = Engine(policies, backend=backend, method=method, memory="256KiB")
    for n, position in enumerate(game.positions[::2]):
        # So few nodes that the solver leaves many moves to the search that follows it.
        nodes = (10, 20, 40, 60, 90, 130, 200)[n % 7]
        for row in engine.analyse(position, nodes=nodes):
            margin, plies = after(game, position, row.move)
            proofs += row.outcome is not None
            assert row.outcome in (outcome_of(margin), None), (position, nodes)
            if row.exact:
                assert row.margin in (margin, None), (position, nodes)
                assert row.plies in (plies, None), (position, nodes)
        move = engine.best_move(position, nodes=nodes, seed=n % 2 or None)
        assert engine.statistics.backend == backend
        if engine.statistics.exact:
            assert after(game, position, move)[0] == best(game, position)[0], (position, nodes)
    assert proofs > 100


@pytest.mark.parametrize("name", PLAYED_OUT)
def test_hooks_change_no_count_of_lines(name, backend):
    game = hooked_game(**GAMES[name])
    for n, position in enumerate(game.positions[::31]):
        depth = 1 + n % 5
        assert perft(position, depth, backend=backend) == lines(game.plain(*position), depth)

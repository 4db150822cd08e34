"""Compiled = interpreted = plain minimax, on random graphs and with a table of 64 entries."""

import itertools

import pytest

import outplay
from outplay import Engine, Unsolved
from outplay.engine import best_row
from outplay.engine.limits import Limits
from tests import reference

# A native entry takes 24 bytes here, and an interpreted one is reckoned at about 330.
SMALL = {"native": 64 * 24, "python": 64 * 330}
GAMES = {
    "wins and losses": reference.graph_game(1, 25, 45, (-1, -1, 0, 1, 1)),
    "margins": reference.graph_game(2, 25, 45, (-7, -3, -2, -1, 0, 1, 2, 3, 7)),
}
CIRCLING = {
    "wins and losses": reference.graph_game(3, 20, 30, (-1, 0, 1), cycles=True),
    "margins": reference.graph_game(4, 20, 30, (-3, -1, 0, 1, 2), cycles=True),
}


def unfinished(game, firsts):
    positions = [one for first in firsts for one in reference.reachable(game(first))]
    return [position for position in positions if position.result() is None]


def assert_solution(solution, position, end_of):
    margin, plies = end_of(position)
    assert solution.margin == (-margin if position.turn() else margin), position
    assert solution.plies == (plies if margin else None), position
    after = end_of(position.play(solution.move))
    assert after[0] == margin and (margin == 0 or after[1] == plies - 1), position


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", GAMES)
def test_the_solver_agrees_with_minimax(name, backend, threads):
    engine, solve = (
        Engine(backend=backend, memory=SMALL[backend], threads=threads),
        reference.solver(),
    )
    for position in unfinished(*GAMES[name]):
        assert_solution(engine.solve(position), position, solve)
        assert engine.statistics.backend == backend


@pytest.mark.parametrize("games", [GAMES, CIRCLING], ids=["no cycles", "cycles"])
@pytest.mark.parametrize("name", GAMES)
def test_depth_limited_values_are_those_of_minimax(games, name, backend):
    engine = Engine([reference.hashed], backend=backend, memory=SMALL[backend])
    for n, position in enumerate(unfinished(*games[name])[::4]):
        depth, player = 1 + n % 7, n // 7 % 2
        values = {
            move: reference.minimax(position.play(move), depth - 1, reference.hashed, player, 1)
            for move in position.moves()
        }
        rows = engine.analyse(position, depth=depth, perspective=player)
        assert engine.statistics.backend == backend
        assert {row.move: reference.sortable(row) for row in rows} == values
        best = (max if position.turn() == player else min)(values.values())
        assert values[rows[0].move] == best
        assert values[engine.best_move(position, depth=depth, perspective=player)] == best
        for row in rows:
            end = position
            for move in row.line:
                end = end.play(move)
            assert (
                reference.minimax(end, 0, reference.hashed, player, len(row.line))
                == values[row.move]
            )


@pytest.mark.parametrize("name", CIRCLING)
def test_every_proof_on_a_graph_with_cycles_agrees_with_retrograde_analysis(name, backend):
    game, firsts = CIRCLING[name]
    ends = reference.retrograde(
        [one for first in firsts for one in reference.reachable(game(first))]
    )
    assert sum(end == (0, 0) and p.result() is None for p, end in ends.items()) > 50
    engine = Engine(backend=backend, memory="1MiB")
    for position in unfinished(game, firsts)[::2]:
        engine.clear()
        assert_solution(engine.solve(position), position, ends.get)


@pytest.mark.parametrize("method", ["alphabeta", "mcts", "auto"])
@pytest.mark.parametrize("games", [GAMES, CIRCLING], ids=["no cycles", "cycles"])
@pytest.mark.parametrize("name", GAMES)
def test_whatever_a_short_search_calls_proven_is_true(games, name, method, backend):
    game, firsts = games[name]
    ends = reference.retrograde(
        [one for first in firsts for one in reference.reachable(game(first))]
    )
    engine, proofs = Engine([reference.hashed], backend=backend, method=method, memory="1MiB"), 0
    for n, position in enumerate(unfinished(game, firsts)[::3]):
        for row in engine.analyse(position, nodes=20 + 75 * (n % 12), perspective=0):
            margin, plies = ends[position.play(row.move)]
            if row.outcome:
                proofs += 1
                assert row.outcome == ("win" if margin > 0 else "loss" if margin < 0 else "draw")
            if row.exact:
                assert row.margin in (margin, None) and row.plies in (plies + 1, None)
    assert proofs > 50


def test_a_circling_game_too_big_for_the_memory_is_refused_by_name():
    game, _ = reference.graph_game(5, 1, 3000, (0, 2), cycles=True)
    with pytest.raises(Unsolved, match="can circle"):
        Engine(backend="python", memory="8KiB").solve(game(), nodes=3_000_000)


@pytest.mark.parametrize("name", GAMES)
def test_seeds_choose_every_best_move_and_no_other(name, backend):
    engine, solve = Engine(backend=backend, memory="1MiB"), reference.solver()
    for position in unfinished(*GAMES[name])[::9]:
        ranks = {move: reference.rank(*solve(position.play(move))) for move in position.moves()}
        best = (min if position.turn() else max)(ranks.values())
        chosen = {engine.best_move(position, nodes=10**6, seed=seed) for seed in range(16)}
        assert chosen == {move for move in ranks if ranks[move] == best}, position


def test_a_value_that_leaves_its_aspiration_window_is_searched_again(backend):
    def leaping(position, player):
        return position.node % 7 + 1000 * (position.node % 100 > 24)

    game, firsts = reference.graph_game(6, 12, 100, (0,))
    engine = Engine([leaping], backend=backend, memory="1MiB")
    for first, depth in itertools.product(firsts, (5, 6, 7)):
        start = game(first)
        row = best_row(engine, start, Limits(depth, None, None, None), None)
        assert reference.sortable(row) == reference.minimax(start, depth, leaping, start.turn())


def test_a_table_is_not_used_again_under_other_weights():
    start, engine = outplay.load("connect4"), Engine(backend="native", memory="1MiB")

    def lead(position, player):
        return (position.mine * 2654435761 + position.theirs >> 9) % 101

    for weight in (1, -1, 3):
        engine.add_policy(lead, weight)
        fresh = Engine([(lead, weight)], backend="native", memory="1MiB")
        rows = (one.analyse(start, depth=6) for one in (engine, fresh))
        used, new = ({row.move: row.value for row in each} for each in rows)
        assert used == new

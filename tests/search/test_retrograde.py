"""Native = interpreted = plain retrograde analysis, by either way of working back."""

import logging
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import pytest

from outplay import Engine, GameError, Unsolved, hooks
from outplay.engine.limits import Limits
from outplay.engine.runner import Runner, SearchJob
from outplay.search import perft, retrograde
from outplay.search.primitives import Halt
from outplay.search.retrograde import Graph, driver
from tests import reference

GAMES = {
    "wins and losses": reference.graph_game(11, 12, 60, (-1, 0, 1), cycles=True),
    "margins": reference.graph_game(12, 12, 60, (-9, -3, -1, 0, 1, 2, 9), cycles=True),
    "fractions": reference.graph_game(13, 12, 60, (-6.5, -0.5, 0, 0.25, 999999), cycles=True),
    "no cycles": reference.graph_game(14, 12, 60, (-2, -1, 0, 1, 2)),
}


def tangle(size, levelled=False):
    """Wide enough for threads. Whose turn it is belongs to the node, so some turns are extra."""

    def mixed(number):
        return number * 2654435761 % 2**32 >> 9

    class Tangle(NamedTuple):
        node: int = 1
        level: int = 0

        def turn(self):
            return mixed(self.node + 7) % 2

        def moves(self):
            return range(2 + mixed(self.node) % 3)

        def play(self, move):
            return Tangle(mixed(self.node * 5 + move) % size, self.level + levelled)

        def result(self):
            if self.level == 10 or (self.node > 1 and mixed(self.node + 3) % 11 == 0):
                return mixed(self.node + 1) % 7 - 3
            return None

    return Tangle()


TANGLES = {"circling": tangle(9000), "levelled": tangle(6000, True)}


@cache
def truth(start, game):
    return reference.retrograde(reference.reachable(start))


def check(runner, start, room=2**24, nodes=None):
    """Every position's ending is the reference's. Gives how the graph came to it."""
    ends = truth(start, type(start))

    def work(root, threads, graphs, budget):
        graph, halts = Graph(root, graphs.workers, room), 0
        while not graph.is_solved:
            before = budget.meter.nodes
            with suppress(Halt):
                assert graph.complete(budget.capped(nodes) if nodes else budget)
            assert not nodes or budget.meter.nodes - before <= nodes
            halts += 1
        assert graph.count == len(ends)
        for position, (margin, plies) in ends.items():
            if position.result() is None:
                expected = -margin if position.turn() else margin, plies if margin else None
                assert graph.ending_of(position) == expected, position
        return graph.stage.sweeps, halts

    kernels = retrograde.KERNEL, perft.KERNEL
    found = runner.do(SearchJob(start, kernels, (), Limits(None, None, None, None), work))
    assert runner.run.backend == runner.backend
    return found


@pytest.fixture(params=["parents", "sweeps"])
def way(request, monkeypatch):
    if request.param == "sweeps":
        monkeypatch.setattr(Graph, "_make_room_for_parents", lambda graph: False)
    return request.param


@pytest.mark.parametrize("name", GAMES)
def test_every_entry_is_that_of_plain_retrograde_analysis(name, backend, way):
    (game, firsts), runner = GAMES[name], Runner(1, 2**20, backend)
    sweeps = [check(runner, game(first))[0] for first in firsts]
    assert any(sweeps) == (way == "sweeps")


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", TANGLES)
def test_threads_share_a_wide_graph_and_its_index_grows(name, threads, way, monkeypatch):
    monkeypatch.setattr(driver, "_WIDE", 64)
    monkeypatch.setattr(driver, "_FIRST_LIMIT", 16)
    sweeps, _ = check(Runner(threads, 2**20, "native"), TANGLES[name])
    assert bool(sweeps) == (way == "sweeps" and name == "circling")


@pytest.mark.parametrize(("threads", "backend"), [(1, "python"), (1, "native"), (3, "native")])
@pytest.mark.parametrize("name", TANGLES)
def test_a_graph_keeps_to_each_budget_and_goes_on_where_it_was(name, threads, backend, monkeypatch):
    monkeypatch.setattr(driver, "_WIDE", 64)
    monkeypatch.setattr(driver, "MAX_MOVES", 10)
    _, halts = check(Runner(threads, 2**20, backend), TANGLES[name], nodes=397)
    assert halts > 50


def test_a_graph_with_no_room_for_parents_is_swept_in_thirteen_bytes_beyond_each_position():
    start, runner = TANGLES["circling"], Runner(1, 2**20, "native")
    room = len(truth(start, type(start))) * (8 + 13)
    assert check(runner, start, room)[0] > 1
    with pytest.raises(GameError, match="complete"):
        check(runner, start, room - 1)


class Tug(NamedTuple):
    """The first player pulls by one or two, and the second pulls back by one or rests."""

    left: int = 3000
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return (1, 2) if self.player == 0 else (0, -1) if self.left < 4000 else (0,)

    def play(self, move):
        return Tug(self.left - move, 1 - self.player)

    def result(self):
        return 1 if self.left <= 0 else None


def test_a_win_may_be_further_off_than_any_search_can_look(backend):
    solution = Engine(backend=backend, memory="16MiB").solve(Tug(3000))
    assert (solution.outcome, solution.plies, solution.move) == ("win", 2 * 2999 - 1, 2)


def test_a_solved_graph_serves_later_searches_until_it_is_cleared():
    engine = Engine(backend="native", memory="16MiB", threads=2)
    engine.solve(Tug(3000))
    assert engine.solve(Tug(2500, 1)).plies == 2 * 2500
    assert engine.analyse(Tug(2000), seconds=5)[0].plies == 2 * 1999 - 1
    assert engine.statistics.nodes == 0
    engine.clear()
    assert engine.solve(Tug(2500, 1)).plies == 2 * 2500
    assert engine.statistics.nodes > 10_000


def test_a_search_by_nodes_repeats_whether_or_not_the_engine_has_met_the_circle():
    engine, seen = Engine(backend="native"), set()
    for _ in range(3):
        seen.add((engine.best_move(TANGLES["circling"], nodes=20_000), engine.statistics.nodes))
    assert len(seen) == 1 and seen.pop()[1] <= 20_000


def test_threads_that_share_a_graph_use_up_their_nodes_and_stop(monkeypatch):
    monkeypatch.setattr(driver, "_WIDE", 64)
    engine, start = Engine(backend="native", threads=3), tangle(3_000_000)
    for nodes in range(120_001, 120_013):
        with pytest.raises(Unsolved, match="Not solved after"):
            engine.solve(start, nodes=nodes)


def test_too_little_memory_is_refused_by_name():
    with pytest.raises(Unsolved, match="do not fit in the engine's memory"):
        Engine(backend="native", memory="64KiB").solve(TANGLES["circling"])


class Sticks(NamedTuple):
    left: int
    most: int
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return range(1, min(self.most, self.left) + 1)

    def play(self, move):
        return Sticks(self.left - move, self.most, 1 - self.player)

    def result(self):
        return None if self.left else 1 if self.player else -1


def test_a_near_win_in_a_wide_game_is_found_without_a_graph(monkeypatch):
    monkeypatch.setattr(Graph, "__init__", None)
    solution = Engine(backend="native", memory="32MiB").solve(Sticks(1250, 500), nodes=10**7)
    assert (solution.plies, solution.move) == (5, 248)


def test_a_wide_and_long_game_is_solved_to_the_ply():
    solution = Engine(backend="native", memory="32MiB").solve(Sticks(101 * 150 + 7, 100))
    assert (solution.plies, solution.move) == (301, 7)


class Counted(NamedTuple):
    """Without its key it would have no end of positions."""

    rope: Tug = Tug(1500)
    clock: int = 0

    def turn(self):
        return self.rope.player

    def moves(self):
        return self.rope.moves()

    def play(self, move):
        return Counted(self.rope.play(move), (self.clock * 3 + move + 1) % 1000003)

    def result(self):
        return self.rope.result()

    @hooks.key
    def rope_alone(self):
        assert self.result() is None
        return 2 * self.rope.left + self.rope.player


def test_positions_with_one_key_are_listed_once(backend):
    assert Engine(backend=backend, memory="16MiB").solve(Counted()).plies == 2 * 1499 - 1


def test_rules_that_change_while_a_graph_is_built_are_named():
    calls = []

    class Fickle(NamedTuple):
        node: int = 0

        def turn(self):
            return 0

        def moves(self):
            return (0,)

        def play(self, move):
            calls.append(move)
            return Fickle((self.node + 1) % 5 if len(calls) < limit else 99)

        def result(self):
            return None

    def work(root, threads, graphs, budget):
        nonlocal limit
        limit = len(calls) + 7
        Graph(root, graphs.workers, 2**20).complete(budget)

    limit, kernels = 10**9, (retrograde.KERNEL, perft.KERNEL)
    with pytest.raises(GameError, match="two different positions"):
        Runner(1, 2**20, "python").do(
            SearchJob(Fickle(), kernels, (), Limits(None, None, None, None), work)
        )


def test_a_prepared_engine_on_a_clock_does_not_wait_for_the_graph_to_compile(caplog):
    start, engine = tangle(9001), Engine(backend="native")
    engine.prepare(start)
    with caplog.at_level(logging.INFO, "outplay"):
        engine.best_move(start, seconds=0.5)
        assert engine.statistics.backend == "native"
        engine.solve(start)
    (told,) = [one for one in caplog.records if "retrograde" in one.message]
    assert told.threadName.startswith("outplay-compiler")

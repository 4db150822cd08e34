import functools
import gc
import os
import signal
import subprocess
import sys
import threading
import weakref
from typing import NamedTuple

import pytest

import outplay
from outplay import Engine, GameError, GameOver, InvalidInput, Solution, Unsolved, hooks
from outplay.engine.limits import read_memory
from tests import reference

TICTACTOE, CONNECT4 = outplay.load("tictactoe"), outplay.load("connect4")
STICKS = outplay.load("examples/sticks.py")


def own(position, player):
    return position.rings if player else position.crosses


def corners(position, player):
    return (own(position, player) & 0o505).bit_count()


def edges(position, player):
    return (own(position, player) & 0o252).bit_count()


def values(engine, position=TICTACTOE, **limits):
    return {row.move: row.value for row in engine.analyse(position, **limits)}


def test_policies_are_weighted_added_and_removed(backend):
    engine = Engine([corners], backend=backend)
    assert engine.best_move(TICTACTOE, depth=1) == 0
    engine.add_policy(edges, weight=2.5)
    assert values(engine, depth=1) == {4: 0} | dict.fromkeys((0, 2, 6, 8), 1) | dict.fromkeys(
        (1, 3, 5, 7), 2.5
    )
    assert values(engine, depth=4)[1] == 5
    engine.add_policy(edges, weight=-1)
    assert values(engine, depth=4)[1] == 0
    engine.remove_policy(edges)
    assert engine.policies == ((corners, 1),)
    assert values(engine, depth=4)[1] == 1
    assert engine.statistics.backend == backend


def test_perspective_changes_whom_a_value_speaks_for_and_not_who_moves(backend):
    engine, position = Engine([corners], backend=backend), outplay.replay(TICTACTOE, "a1 b2 c3")
    for player in (0, 1):
        truth = {
            m: reference.minimax(position.play(m), 1, corners, player, 1) for m in position.moves()
        }
        rows = engine.analyse(position, depth=2, perspective=player)
        assert {row.move: reference.sortable(row) for row in rows} == truth
        assert truth[rows[0].move] == (max if player == 1 else min)(truth.values())
    engine.perspective = 0
    rows = engine.analyse(position, nodes=10**6)
    assert [row.outcome for row in rows] == ["draw"] * 4 + ["win"] * 2


def test_a_sum_is_rounded_once_and_a_proof_outranks_any(backend):
    third = Engine([(corners, 1 / 3), (lambda position, player: 1 / 3, 1)], backend=backend)
    assert values(third, depth=1)[0] == 0.6667
    greedy = Engine(
        [lambda position, player: float("inf") if position.crosses & 256 else 0], backend=backend
    )
    assert greedy.best_move(outplay.replay(TICTACTOE, "a1 a2 b1 b2"), depth=1) == 2


def test_nan_is_an_error(backend):
    with pytest.raises(GameError, match="NaN"):
        Engine([lambda position, player: float("nan")], backend=backend).best_move(
            TICTACTOE, depth=2
        )


def test_a_partial_and_a_callable_object_are_policies_and_a_changed_one_is_noticed():
    class Likes:
        cell = 3

        def __call__(self, position, player):
            return own(position, player) >> self.cell & 1

    def likes(position, player, cell):
        return own(position, player) >> cell & 1

    assert (
        Engine([functools.partial(likes, cell=7)], backend="native").best_move(TICTACTOE, depth=1)
        == 7
    )
    engine = Engine([policy := Likes()], backend="native")
    assert values(engine, depth=2)[3] == 1
    policy.cell = 5
    assert values(engine, depth=2)[5] == 1 and engine.statistics.backend == "native"


def test_a_policy_that_breaks_the_symmetry_of_the_key_still_gets_minimax():
    def left(position, player):
        return (
            (position.mine if position.turn() == player else position.theirs) & 0x3FFF
        ).bit_count()

    rows = Engine([left], backend="native").analyse(CONNECT4, depth=5)
    assert {row.move: reference.sortable(row) for row in rows} == {
        move: reference.minimax(CONNECT4.play(move), 4, left, 0, 1) for move in range(7)
    }


def test_sticks_is_solved_as_the_theory_says(backend):
    engine = Engine(backend=backend)
    for sticks in range(1, 60):
        solution = engine.solve(STICKS._replace(sticks=sticks))
        assert solution.outcome == ("win" if sticks % 4 else "loss")
        assert solution.plies == sticks // 4 * 2 + (sticks % 4 > 0)
    assert engine.statistics.backend == backend


def test_a_game_longer_than_a_line_can_be_is_solved_from_its_end():
    assert Engine().solve(STICKS._replace(sticks=5001)) == Solution("win", 1, 2501, 1)


def test_a_finished_position_is_solved_but_has_no_move():
    over = outplay.replay(TICTACTOE, "a1 a2 b1 b2 c1")
    assert Engine().solve(over) == Solution("loss", -1, 0, None)
    with pytest.raises(GameOver):
        Engine().best_move(over)


def test_limits_end_a_search_and_leave_the_engine_fit_for_use(backend):
    engine, stop = Engine(backend=backend, book=False), threading.Event()
    with pytest.raises(Unsolved, match="after 5,000 nodes"):
        engine.solve(CONNECT4, nodes=5000)
    with pytest.raises(Unsolved):
        engine.solve(CONNECT4, seconds=0.01)
    threading.Timer(0.05, stop.set).start()
    with pytest.raises(Unsolved):
        engine.solve(CONNECT4, stop=stop)
    assert engine.best_move(outplay.replay(CONNECT4, "112233"), seconds=1000, stop=stop) == 3
    assert len(engine.analyse(CONNECT4, nodes=1)) == 7
    assert (
        engine.solve(outplay.replay(CONNECT4, "2252576253462244111563365343671351441")).plies == 4
    )


@pytest.mark.parametrize("method", ["auto", "mcts"])
def test_a_node_limited_answer_does_not_depend_on_earlier_searches(method):
    position, used = outplay.replay(CONNECT4, "143735643"), Engine(method=method)
    used.best_move(position, seconds=0.05)
    used.analyse(position, nodes=50_000)
    assert used.analyse(position, nodes=50_000) == Engine(method=method).analyse(
        position, nodes=50_000
    )
    assert used.statistics.backend == "native"


def test_a_game_with_no_evaluation_gets_tree_search_which_backs_up_proofs():
    engine = Engine()
    engine.best_move(outplay.load("examples/hex.py"), nodes=100_000)
    assert engine.statistics.method == "mcts" and engine.statistics.simulations > 1000
    rows = Engine(method="mcts", memory="1KiB").analyse(
        outplay.replay(CONNECT4, "4455"), nodes=300_000
    )
    assert rows[0].outcome == "win" and rows[0].move in (2, 5)


def test_a_small_guess_that_proves_wrong_moves_to_native_code():
    class Narrow(NamedTuple):
        """Nine random moves in ten lose at once, and the rest is a long draw."""

        path: int = 1

        def turn(self):
            return self.path.bit_length() & 1

        def moves(self):
            return range(20)

        def play(self, move):
            return Narrow(2 * self.path + move if move < 2 else self.turn() - 1)

        def result(self):
            return 2 * self.path + 1 if self.path <= 0 else 0 if self.path >> 28 else None

    engine = Engine()
    assert engine.solve(Narrow()).outcome == "draw" and engine.statistics.backend == "native"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: Engine().best_move(TICTACTOE, depth=121),
            "depth must be a whole number from 1 to 120",
        ),
        (lambda: Engine().best_move(TICTACTOE, depth=0), "depth must be"),
        (
            lambda: Engine().best_move(TICTACTOE, seconds=float("nan")),
            "seconds must be more than 0",
        ),
        (lambda: Engine().solve(TICTACTOE, nodes=-1), "nodes must be"),
        (lambda: Engine().analyse(TICTACTOE, perspective=2), "perspective must be"),
        (lambda: Engine(threads=0), "threads must be"),
        (lambda: Engine(memory="lots"), 'a size such as "256MiB"'),
        (lambda: Engine(method="mtcs"), "Did you mean mcts"),
        (lambda: Engine(method="mcts").best_move(TICTACTOE, depth=3), "has no depth"),
        (lambda: Engine([3]), "A policy is a function"),
        (lambda: Engine([lambda position: 0]), r"\(position, player\)"),
        (lambda: Engine().add_policy(corners, float("inf")), "finite"),
        (lambda: Engine().remove_policy(corners), "corners is not one"),
        (lambda: outplay.perft(TICTACTOE, 10**9), "depth must be"),
    ],
)
def test_a_bad_argument_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_a_size_is_read_as_people_write_it():
    assert [read_memory(size) for size in ("256MiB", " 64 mb ", "1.5G", 4096)] == [
        2**28,
        64_000_000,
        3 * 2**29,
        4096,
    ]


class Countdown(NamedTuple):
    left: int = 30
    fault: int = 0

    def turn(self):
        return 2 if (self.left, self.fault) == (3, 1) else self.left & 1

    def moves(self):
        return range(0 if (self.left, self.fault) == (3, 2) else 1)

    def play(self, move):
        if (self.left, self.fault) == (3, 3):
            raise ValueError(f"no way past {self.left}")
        return self._replace(
            left=self.left - (1, 1, 1)[0 if self.fault != 4 else self.left == 3 and 7]
        )

    def result(self):
        return None if self.left else 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, r"turn\(\) gave 2 for Countdown\(left=3"),
        (2, r"Countdown\(left=3, fault=2\) has no moves"),
        (3, r"test_engine.py:\d+: ValueError: no way past 3"),
        (4, r"test_engine.py:\d+: IndexError: tuple index out of range"),
    ],
)
def test_a_fault_deep_in_the_rules_is_an_error_that_names_it(fault, message, backend):
    with pytest.raises(GameError, match=message):
        Engine(backend=backend).solve(Countdown(300, fault))


def test_a_candidate_that_loses_in_one_does_not_hide_a_move_that_loses_in_two(backend):
    class Doomed(NamedTuple):
        node: int = 0

        def turn(self):
            return self.node // 2 & 1

        def moves(self):
            return (1, 2) if self.node == 0 else (3,)

        def play(self, move):
            return Doomed(move)

        def result(self):
            return -1 if self.node & 1 else None

        @hooks.candidates
        def safe(self):
            return (1,) if self.node == 0 else (3,)

    assert Engine(backend=backend).solve(Doomed()) == Solution("loss", -1, 2, 2)


def run_python(source, **options):
    return subprocess.Popen(
        [sys.executable, "-c", source], stdout=subprocess.PIPE, text=True, **options
    )


def test_tic_tac_toe_needs_no_compiler_and_no_big_table():
    source = """
import sys, tracemalloc, outplay
tracemalloc.start()
match = outplay.new_match(players=("best", "best"))
peak = tracemalloc.get_traced_memory()[1]
print(match.result.margin, {"llvmlite", "mmap"} & set(sys.modules), peak < 2**23)
"""
    assert run_python(source).communicate()[0] == "0 set() True\n"


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_stops_a_native_search_and_the_engine_goes_on():
    source = """
import signal, threading, time, outplay
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = outplay.Engine(threads=2)
def tell():
    while engine.statistics.nodes < 100_000:
        time.sleep(0.01)
    print(engine.statistics.backend, flush=True)
threading.Thread(target=tell).start()
try:
    engine.solve(outplay.load("connect4", columns=8))
except KeyboardInterrupt:
    print(engine.solve(outplay.load("connect4", columns=4, rows=4)).outcome)
"""
    with run_python(source) as process:
        try:
            assert process.stdout.readline() == "native\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[0] == "draw\n"
        finally:
            process.kill()


def test_the_tables_together_stay_within_the_memory():
    engine = Engine(memory="8MiB", book=False)
    for search in (engine.best_move, engine.analyse, functools.partial(engine.best_move, depth=9)):
        with pytest.raises(Unsolved):
            engine.solve(CONNECT4, seconds=0.05)
        search(CONNECT4, seconds=0.05)
        held = engine._runner._held._held.values()
        assert 2**20 <= sum(workspace.size for _, workspace in held) <= 2**23


def test_the_last_games_tables_are_freed_without_waiting_for_the_collector(backend):
    engine = Engine(backend=backend, memory="8MiB", book=False)
    for start in (CONNECT4, TICTACTOE):
        engine.prepare(start)
    gc.disable()
    try:
        engine.best_move(CONNECT4, nodes=20_000)
        tables = [weakref.ref(held) for _, held in engine._runner._held._held.values()]
        engine.best_move(TICTACTOE, nodes=20_000)
        assert [table() for table in tables] == [None, None]
    finally:
        gc.enable()

"""Ordinary classes, any move and fractional results, through the engine on both back ends."""

import copy
import operator
import os
import signal
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from outplay import Engine, GameError, perft
from outplay.engine.runner import Runner
from outplay.game import rules
from outplay.game.values import same


class Heaps:
    """Take one or two from either heap, for a point and a half each. The last costs four."""

    def __init__(self, komi=0.25):
        self.heaps, self.points, self.player, self.komi = [3, 4], [0.0, 0.0], 0, komi

    def turn(self):
        return self.player

    def choices(self):
        return [(heap, n) for heap in (0, 1) for n in (1, 2) if n <= self.heaps[heap]]

    def take(self, heap, n):
        self.heaps[heap] -= n
        self.points[self.player] += 1.5 * n - (0 if any(self.heaps) else 4)
        self.player = 1 - self.player

    def result(self):
        return None if any(self.heaps) else self.points[0] - self.points[1] - self.komi


class Strings(Heaps):
    def moves(self):
        return [f"{'ab'[heap]}-{n}" for heap, n in self.choices()]

    def play(self, move):
        heap, n = move.split("-")
        self.take("ab".index(heap), int(n))


@dataclass
class Take:
    heap: int
    n: int


class Objects(Heaps):
    def moves(self):
        return [Take(heap, n) for heap, n in self.choices()]

    def play(self, move):
        self.take(move.heap, move.n)


class Paths(Heaps):
    """The two moves on a heap differ only after their first twelve steps."""

    def moves(self):
        return [[heap] * (11 + n) for heap, n in self.choices()]

    def play(self, move):
        self.take(move[-1], len(move) - 11)


def after(position, move):
    child = copy.deepcopy(position)
    child.play(move)
    return child


def minimax(position):
    """The first player's margin."""
    if position.result() is not None:
        return position.result()
    margins = [minimax(after(position, move)) for move in position.moves()]
    return min(margins) if position.turn() else max(margins)


def lines(position, depth):
    moves = position.moves() if depth and position.result() is None else ()
    return sum(lines(after(position, move), depth - 1) for move in moves) if depth else 1


@pytest.mark.parametrize("game", [Strings, Objects, Paths])
def test_any_move_comes_back_as_it_was_listed_with_the_margin_of_minimax(game, backend, caplog):
    start, engine = game(), Engine(backend=backend)
    margins = [minimax(after(start, move)) for move in start.moves()]
    best = [move for n, move in enumerate(start.moves()) if margins[n] == max(margins)]
    assert len(best) < len(margins)

    solution = engine.solve(start)
    assert solution.margin == max(margins) and solution.move in best
    rows = engine.analyse(start, depth=7)
    assert len(rows) == len(margins)
    for row in rows:
        assert row.margin == margins[start.moves().index(row.move)]
        position = start
        for move in row.line:
            assert move in position.moves()
            position = after(position, move)
    assert Engine(backend=backend, method="mcts").best_move(start, nodes=500) in start.moves()
    assert perft(start, 4, backend=backend) == lines(start, 4)
    assert engine.statistics.backend == backend and not caplog.messages


@pytest.mark.parametrize("komi", [0.0, 0.1, -7.5, 1000.125, 1e-3])
def test_a_margin_with_a_fraction_is_that_of_minimax_for_either_side(komi, backend):
    engine = Engine(backend=backend)
    first = Objects(komi)
    for position, sign in ((first, 1), (after(first, Take(0, 1)), -1)):
        solution = engine.solve(position)
        assert solution.margin == pytest.approx(sign * minimax(position), rel=1e-6)
        assert solution.outcome == ("win" if solution.margin > 0 else "loss")
    assert engine.statistics.backend == backend


class Pick:
    """One move picks the margin."""

    def __init__(self, *margins):
        self.margins, self.picked = list(margins or (0.5, 1.5)), -1

    def turn(self):
        return 0

    def moves(self):
        return range(len(self.margins))

    def play(self, move):
        self.picked = move

    def result(self):
        return None if self.picked < 0 else self.margins[self.picked]


def test_close_and_tiny_margins_keep_their_order(backend):
    start, engine = Pick(0.0, 7.5, -1e-30, 7.501, 1e-30, 7.0), Engine(backend=backend)
    rows = engine.analyse(start, depth=1)
    assert [row.move for row in rows] == [3, 1, 5, 4, 0, 2]
    assert [row.outcome for row in rows[3:]] == ["win", "draw", "loss"]
    assert engine.solve(start).margin == 7.501


@pytest.mark.parametrize("margin", [float("nan"), float("inf"), 1e7])
def test_a_margin_that_is_no_number_in_range_is_an_error(margin, backend):
    with pytest.raises(GameError, match="It must be None while the game is on"):
        Engine(backend=backend).solve(Pick(0.5, margin))


class Forgetful:
    def __init__(self, sticks=9, player=0):
        self.sticks, self.player = sticks, player

    def turn(self):
        return self.player

    def moves(self):
        return [take for take in (1, 2) if take <= self.sticks]

    def play(self, move):
        child = Forgetful(self.sticks - move, 1 - self.player)
        if self.sticks != 4:
            return child

    def result(self):
        return None if self.sticks else 2 * self.player - 1


QUESTIONS = {
    "solve": lambda backend, start: Engine(backend=backend).solve(start),
    "best_move": lambda backend, start: Engine(backend=backend).best_move(start, depth=60),
    "analyse": lambda backend, start: Engine(backend=backend).analyse(start, depth=60),
    "tree search": lambda backend, start: Engine(backend=backend, method="mcts").best_move(
        start, seconds=200
    ),
    "perft": lambda backend, start: perft(start, 60, backend=backend),
}


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("sticks", [4, 9])
def test_a_forgotten_return_is_an_error_and_no_move(question, sticks, backend):
    with pytest.raises(GameError, match=r"gave None and changed nothing for .*sticks=4"):
        QUESTIONS[question](backend, Forgetful(sticks))


class Untidy:
    """Every method changes it. It is far too large to search to the end if `size` is."""

    def __init__(self, size=5):
        self.board, self.asked, self.player = [[0] * size], [0], 0

    def turn(self):
        self.asked[0] = 1
        return self.player

    def moves(self):
        self.asked[0] = 2
        return [cell for cell, mark in enumerate(self.board[0]) if not mark]

    def play(self, move):
        self.board[0][move] = 1 + self.player
        self.player = 1 - self.player

    def result(self):
        self.asked[0] = 3
        if 0 in self.board[0]:
            return None
        return sum(cell * mark for cell, mark in enumerate(self.board[0])) * 7 % 11 - 5


class InterruptedAtOnce(Untidy):
    def play(self, move):
        super().play(move)
        raise KeyboardInterrupt


class InterruptedLate(Untidy):
    """Random games are all but sure to miss this board, so it is the search that comes to it."""

    def play(self, move):
        super().play(move)
        if self.board[0][:7] == [1, 2, 1, 2, 1, 2, 0] and not any(self.board[0][7:]):
            raise KeyboardInterrupt


@contextmanager
def unchanged(position):
    """On leaving, the position must hold the very same lists, with the same in them."""
    before, lists = copy.deepcopy(vars(position)), [position.board, *position.board]
    yield position
    assert vars(position) == before
    assert all(map(operator.is_, [position.board, *position.board], lists))


@pytest.mark.parametrize("question", QUESTIONS)
def test_no_search_changes_the_callers_object(question, backend, caplog):
    with unchanged(Untidy()) as start:
        assert Engine(backend=backend).prepare(start) == backend
        QUESTIONS[question](backend, start)
    assert not caplog.messages


def test_an_analysis_holds_a_position_of_its_own():
    analysis = Engine().analyse(start := Untidy(), depth=1)
    start.play(0)
    assert same(analysis.position, Untidy())
    assert rules.legal_moves(analysis.position) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_interrupt_in_the_first_move_leaves_the_callers_object(question, backend):
    with unchanged(InterruptedAtOnce()) as start, pytest.raises(KeyboardInterrupt):
        QUESTIONS[question](backend, start)


@pytest.mark.parametrize("question", [name for name in QUESTIONS if name != "tree search"])
def test_an_interrupt_deep_in_a_search_leaves_the_callers_object(question, backend):
    with unchanged(InterruptedLate(size=20)) as start, pytest.raises(KeyboardInterrupt):
        QUESTIONS[question](backend, start)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
@pytest.mark.parametrize("question", QUESTIONS)
def test_ctrl_c_in_a_search_leaves_the_callers_object(question, backend, monkeypatch):
    runs, attempt = [], Runner._attempt
    monkeypatch.setattr(Runner, "_attempt", lambda *all: runs.append(all[0]) or attempt(*all))
    over = threading.Event()

    def interrupt():
        while not over.wait(0.01):
            if runs and sum(meter.live_nodes() for meter in runs[0].run.meters) > 2000:
                return os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with unchanged(Untidy(size=40)) as start, pytest.raises(KeyboardInterrupt):
            thread.start()
            QUESTIONS[question](backend, start)
    finally:
        over.set()
        thread.join()
        signal.signal(signal.SIGINT, handler)
    assert runs[0].run.backend == backend

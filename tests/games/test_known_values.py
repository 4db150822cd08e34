"""The built-in games against published counts and values, on the native back end."""

import itertools
import random
from functools import reduce
from operator import xor
from pathlib import Path

import pytest

import outplay
from outplay import hooks
from outplay.checking.lines import random_game
from outplay.game.playouts import playout
from tests import reference

FFO = Path(__file__).parents[3] / "shared" / "data" / "reversi" / "fforum-1-19.obf"


@pytest.mark.parametrize(
    ("game", "counts"),
    [
        ("mnk:columns=3,rows=3", [9, 72, 504, 3024, 15120, 54720, 148176]),
        ("reversi", [4, 12, 56, 244, 1396, 8200, 55092, 390216]),
        ("kalah", [6, 35, 185, 942, 4690, 23233, 114430, 563055]),
        ("ultimate", [81, 720, 6336, 55080]),
    ],
)
def test_move_counts(game, counts):
    start = outplay.load(game)
    assert [outplay.perft(start, depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.parametrize("misere", [False, True])
def test_nim_agrees_with_the_xor_rule(misere):
    start, engine = outplay.load("nim", heaps=(3, 4, 5, 6), misere=misere), outplay.Engine()
    for heaps in itertools.product(range(4), range(5), range(6), range(0, 7, 3)):
        if any(heaps):
            # Misère play differs only once no heap has more than one stick.
            wins = sum(heaps) % 2 == 0 if misere and max(heaps) == 1 else reduce(xor, heaps) != 0
            assert engine.solve(start._replace(heaps=heaps)).outcome == ("win" if wins else "loss")


@pytest.mark.parametrize(("k", "outcome"), [(3, "win"), (4, "draw")])
def test_four_by_four(k, outcome):
    assert outplay.Engine().solve(outplay.load("mnk", columns=4, rows=4, k=k)).outcome == outcome


@pytest.mark.skipif(not FFO.exists(), reason="the FFO problems are not in ../shared/data")
def test_ffo_problems_1_to_19_get_their_margins_and_moves():
    start, engine = outplay.load("reversi"), outplay.Engine()
    problems = FFO.read_text().strip().splitlines()
    assert len(problems) == 19
    for problem in problems:
        scores = dict(part.split(":") for part in problem.lower().replace(" ", "").split(";")[1:-1])
        position = outplay.from_text(start, problem)
        solution = engine.solve(position)
        assert solution.margin == max(map(int, scores.values()))
        assert solution.margin == int(scores[outplay.move_text(position, solution.move)])


def test_reversis_bounds_are_exact_with_one_square_left_and_hold_before():
    rng, solve, lengths = random.Random(0), reference.solver(), set()
    for _ in range(150):
        line = playout(outplay.load("reversi"), rng, 200)
        for position in (ply.position for ply in line if ply.position.result() is None):
            if (left := 64 - (position.mine | position.theirs).bit_count()) <= 3:
                margin, plies = solve(position)
                margin = -margin if position.turn() else margin
                score = hooks.win_in(plies, abs(margin)) * ((margin > 0) - (margin < 0))
                worst, best = position.outlook()
                assert worst <= score <= best and (worst == best) == (left == 1)
                lengths |= {plies} if left == 1 and margin else set()
    assert lengths == {1, 2}


def test_reversi_gives_the_empty_squares_to_the_winner():
    wipeout = outplay.replay(outplay.load("reversi"), "e6f4e3f6g5d6e7f5c5")
    assert wipeout.result() == 64


def test_reversi_passes_only_when_it_must():
    position = outplay.from_text(outplay.load("reversi"), "OX" + "-" * 62 + " X")
    assert [outplay.move_text(position, move) for move in position.moves()] == ["pass"]
    assert outplay.replay(position, "pass c1").result() == -64


def test_qubic_is_won_by_four_in_a_straight_line():
    cube = list(itertools.product(range(4), repeat=3))
    lines = {
        frozenset(line)
        for corner, step in itertools.product(cube, itertools.product((-1, 0, 1), repeat=3))
        for line in [
            [tuple(c + n * s for c, s in zip(corner, step, strict=True)) for n in range(4)]
        ]
        if any(step) and line[-1] in cube
    }
    assert len(lines) == 76
    start, rng = outplay.load("qubic"), random.Random(1)
    for _ in range(200):
        for position, moves in random_game(start, rng):
            last = {cube[move] for move in moves[::-2]}
            won = any(line <= last for line in lines)
            ending = (1 if len(moves) % 2 else -1) if won else 0 if len(moves) == 64 else None
            assert position.result() == ending


@pytest.mark.parametrize(("exact", "result"), [(False, 1), (True, None)])
def test_six_in_a_row_win_at_gomoku_unless_it_is_exact(exact, result):
    start = outplay.load("gomoku", exact=exact)
    six = outplay.replay(start, "a1 a9 b2 c9 c3 e9 e5 g9 f6 k9 d4")
    assert six.result() == result
    assert outplay.replay(start, "k15 a1 l15 a3 m15 a5 o15 a7 n15").result() == 1

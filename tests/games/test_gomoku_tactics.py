"""Gomoku's engine against plain reasoning about fours, on sets of points."""

import random
from functools import cache

import pytest

import outplay

SIZE = 15
WINDOWS = [
    frozenset((y + n * dy) * SIZE + x + n * dx for n in range(5))
    for y in range(SIZE)
    for x in range(SIZE)
    for dy, dx in ((0, 1), (1, 0), (1, 1), (1, -1))
    if y + 4 * dy < SIZE and 0 <= x + 4 * dx < SIZE
]
NODES = 300_000


def gaps(own, other, count):
    """The empty points of the windows that lack just that many of a side's stones."""
    lacking = (window - own for window in WINDOWS if window.isdisjoint(other))
    return {point for points in lacking if len(points) == count for point in points}


@cache
def wins_by_fours(own, other, fours):
    """Whether the side to move wins with no more than that many fours, one after another."""
    must = gaps(other, own, 1)
    if not fours or len(must) > 1:
        return False
    for point in gaps(own, other, 2) & must if must else gaps(own, other, 2):
        fives = gaps(own | {point}, other, 1)
        if len(fives) > 1 or wins_by_fours(own | {point}, other | fives, fours - 1):
            return True
    return False


def position_of(black, white):
    marks = ("X" if n in black else "O" if n in white else "." for n in range(SIZE * SIZE))
    return outplay.from_text(outplay.load("gomoku"), "".join(marks))


@pytest.fixture(scope="module")
def engine():
    return outplay.Engine(memory="32MiB")


@pytest.mark.parametrize(
    ("moves", "answers"),
    [
        pytest.param("h8 a1 i8 a15 j8", {"g8", "k8"}, id="open three"),
        pytest.param("f6 a15 g7 o1 i9", {"h8", "e5", "j10"}, id="broken three"),
        pytest.param("h8 g8 i8 a1 j8 a15 k8", {"l8"}, id="four"),
        pytest.param("h4 a1 h5 a15 h7 o1 h8", {"h6"}, id="broken four"),
        pytest.param("h8 c3 i8 c4 j8 c5 a15 c6 k8", {"c2", "c7"}, id="win before block"),
        pytest.param("h8 c3 i8 c4 a15 c5 j8", {"c2", "c6"}, id="open four before block"),
    ],
)
def test_threats_are_seen_and_blocked(engine, moves, answers):
    position = outplay.replay(outplay.load("gomoku"), moves)
    assert outplay.move_text(position, engine.best_move(position, nodes=NODES)) in answers


def scattered(seed):
    rng = random.Random(seed)
    points = rng.sample([y * SIZE + x for y in range(2, 13) for x in range(2, 13)], 44)
    return frozenset(points[::2]), frozenset(points[1::2])


# Black, to move, wins by that many fours and by no fewer.
LONG_WINS = [
    (
        7,
        "e2 m2 d3 h3 l3 e5 i5 f6 j6 e7 j8 k9 c10 e10 g10 b11 l11 j14",
        "c2 f2 l4 b5 n5 h6 d7 i7 m7 h8 i8 l8 h11 j11 c12 j12 h13 k14",
    ),
    (
        9,
        "n2 c3 g3 i3 l3 k4 g5 n5 d7 k7 g8 k8 h10 l11 h13 i14 k14 m14",
        "n3 d4 m4 c5 d5 e5 h8 j8 n8 e9 e10 g10 l10 c11 k11 b13 j13 d14",
    ),
    (
        15,
        "n2 b3 k3 h4 m4 b5 g5 d6 b7 j7 l7 d8 h8 j10 e11 h11 n12 f14",
        "c2 j2 l2 l3 d4 f4 k4 c5 f7 g7 b8 j8 g12 m12 b13 g14 k14 n14",
    ),
    (
        13,
        "g2 h2 k2 c3 m4 j5 j6 b7 e8 g8 g10 m10 b11 l11 f12 g12 h13 h14",
        "f2 b3 h3 g5 l5 i6 l6 j7 n7 d8 h8 j8 b9 i12 j12 g13 i13 d14",
    ),
]


def points_of(names):
    return frozenset(SIZE * (int(name[1:]) - 1) + ord(name[0]) - ord("a") for name in names.split())


@pytest.mark.parametrize(("fours", "black", "white"), LONG_WINS, ids=[n for n, *_ in LONG_WINS])
def test_a_long_win_by_fours_is_found_and_played_out(engine, fours, black, white):
    black, white = points_of(black), points_of(white)
    assert wins_by_fours(black, white, fours)
    assert not wins_by_fours(black, white, fours - 1)
    position = position_of(black, white)
    for _ in range(4 * fours):
        position = position.play(engine.best_move(position, nodes=NODES))
        if position.result() is not None:
            break
    assert position.result() == 1


def test_every_win_that_the_bounds_claim_is_real():
    claims = 0
    for seed in range(120):
        black, white = scattered(seed)
        if not gaps(black, white, 1) | gaps(black, white, 0) | gaps(white, black, 0):
            plies = position_of(black, white).forced_end()
            if 0 < plies < 12:
                assert wins_by_fours(black, white, plies // 2)
                claims += 1
    assert claims > 20

"""The example games against what is known of them. Hex and Dots and Boxes also meet OpenSpiel."""

import random
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest

import outplay

EXAMPLES = Path(__file__).parents[2] / "examples"


def load(name, **parameters):
    return outplay.load(EXAMPLES / f"{name}.py", **parameters)


def mover_wins(start):
    """For games in which the players alternate and nobody draws."""

    @cache
    def wins(position):
        if position.result() is not None:
            return (position.result() > 0) == (position.turn() == 0)
        return any(not wins(position.play(move)) for move in position.moves())

    return wins(start)


def test_sticks_is_lost_on_a_multiple_of_four():
    for sticks in range(1, 22):
        assert mover_wins(load("sticks", sticks=sticks)) == (sticks % 4 != 0)


def test_chomp_on_two_rows_is_lost_when_the_top_is_longer_by_one():
    for bottom, top in product(range(8), range(1, 8)):
        if bottom <= top:
            assert mover_wins(load("chomp", rows=(top, bottom))) == (top != bottom + 1)


def test_square_chomp_is_won_only_by_leaving_two_equal_arms():
    start = load("chomp", rows=(4, 4, 4, 4))
    assert [move for move in start.moves() if not mover_wins(start.play(move))] == [(1, 1)]


@pytest.mark.parametrize(
    ("rows", "columns", "vertical_starting_wins", "horizontal_starting_wins"),
    [(1, 1, False, False), (1, 4, False, True), (2, 2, True, True), (2, 3, True, True),
     (2, 4, False, True), (3, 3, True, True), (3, 4, False, True), (4, 4, True, True)],
)  # fmt: skip
def test_domineering_has_the_known_winners_on_small_boards(
    rows, columns, vertical_starting_wins, horizontal_starting_wins
):
    board = tuple(
        tuple(" " if r < rows and c < columns else "V" for c in range(5)) for r in range(5)
    )
    position = load("domineering")._replace(board=board)
    assert mover_wins(position) == vertical_starting_wins
    assert mover_wins(position._replace(player="H")) == horizontal_starting_wins


def test_order_wins_exactly_when_five_alike_stand_in_a_row():
    start, rng, ends = load("order_and_chaos"), random.Random(1), set()
    for _ in range(100):
        position, marks = start, {}
        while position.result() is None:
            assert position.turn() == len(marks) % 2
            assert len(position.moves()) == 2 * (36 - len(marks))
            square, mark = move = rng.choice(position.moves())
            position = position.play(move)
            y, x = divmod(square, 6)
            marks[y, x] = mark
            rays = (
                "".join(".XO"[marks.get((y + n * dy, x + n * dx), 0)] for n in range(-4, 5))
                for dy, dx in ((0, 1), (1, 0), (1, 1), (1, -1))
            )
            five = any("XXXXX" in ray or "OOOOO" in ray for ray in rays)
            assert position.result() == (1 if five else -1 if len(marks) == 36 else None)
        ends.add(position.result())
    assert ends == {1, -1}


MAGIC = (2, 7, 6, 9, 5, 1, 4, 3, 8)
"""Three squares are in a line if their numbers add up to 15."""


def test_morris_slides_along_lines_and_ends_on_a_mill():
    lines = [trio for trio in combinations(range(9), 3) if sum(MAGIC[n] for n in trio) == 15]
    steps = {step for a, b, c in lines for step in ((a, b), (b, a), (b, c), (c, b))}
    start = load("three_mens_morris")
    seen, waiting = {start}, [start]
    for position in waiting:
        men = {side: tuple(n for n in range(9) if position.board[n] == side) for side in (1, 0, -1)}
        assert position.result() == (1 if men[1] in lines else -1 if men[-1] in lines else None)
        if position.result() is None:
            own = men[position.side]
            legal = set(product(own, men[0])) & steps if len(own) == 3 else product([-1], men[0])
            assert sorted(position.moves()) == sorted(legal)
            fresh = {position.play(move) for move in position.moves()} - seen
            seen |= fresh
            waiting += fresh
    assert len(seen) > 5000


def test_morris_is_drawn_when_a_position_comes_a_third_time():
    match = outplay.new_match(str(EXAMPLES / "three_mens_morris.py"))
    for move in ("a1 b1 c1 a2 b3 c2" + " b3-a3 c2-c3 a3-b3 c3-c2" * 2).split():
        match.play(move)
    assert match.result.winner is None

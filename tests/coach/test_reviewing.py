"""The review's reasoning, on small games and on values that are given and not searched for."""

import random
import threading
from typing import NamedTuple

import pytest

from outplay import Engine, IllegalMove, coach, load
from outplay.coach import MoveValue, hindsight, reviewing
from outplay.game import playouts, rules
from tests.match.test_match import minimax

START = load("tictactoe")
SIGN = {"win": 1, "draw": 0, "loss": -1}


def test_a_review_finds_the_thrown_away_draw_and_win():
    review = coach.review(START, ["b2", "b1", "b3", "a1"], nodes=10**6)
    verdicts = [step.verdict for step in review.steps]
    assert verdicts == [None, "threw away a draw", "threw away a win", None]
    assert [step.number for step in review.mistakes] == [2, 3]
    assert [(point.value, point.proven) for point in review.graph] == [
        (value, True) for value in (0, 0, 1, 0, 0)
    ]
    assert review.steps[0].words == "b2 draws."
    assert review.steps[1].words.startswith("b1 threw away a draw: it loses in 6. Better was")


@pytest.mark.parametrize("game", ["tictactoe", "kalah:pits=2,seeds=2"])
@pytest.mark.parametrize("seed", range(5))
def test_verdicts_and_the_graph_agree_with_minimax(game, seed):
    start = load(game)
    plies = list(playouts.playout(start, random.Random(seed)))
    positions = [start, *(ply.position for ply in plies)]
    signs = [(minimax(one) > 0) - (minimax(one) < 0) for one in positions]
    review = coach.review(start, [ply.move for ply in plies], nodes=10**6)
    assert [(point.value, point.proven) for point in review.graph] == [(s, True) for s in signs]
    for step, position, before, after in zip(
        review.steps, positions, signs, signs[1:], strict=False
    ):
        mine = -1 if position.turn() else 1
        assert (step.player, SIGN[step.played.outcome]) == (position.turn(), after * mine)
        thrown = "threw away a win" if before * mine > 0 else "threw away a draw"
        assert step.verdict == (None if before == after else thrown)
        if step.verdict:
            assert SIGN[step.better.outcome] == before * mine


class Ladder(NamedTuple):
    """Moves 0 and 1 are always on offer. `turns` says who moves at each step."""

    turns: str = "010"
    step: int = 0

    def turn(self):
        return int(self.turns[self.step])

    def moves(self):
        return (0, 1)

    def play(self, move):
        return self._replace(step=self.step + 1)

    def result(self):
        return None


def worth(move, what, best):
    outcome, estimate = (what, None) if isinstance(what, str) else (None, what)
    return MoveValue(move, str(move), outcome, None, None, estimate, best)


@pytest.fixture
def reviewed(monkeypatch):
    """Reviews a game in which move 1 is always played. A row is move 0's value and move 1's."""

    def review(*rows, turns="010", **limits):
        def move_values(position, engine, seconds, nodes, stop):
            review.asked.append((position.step, seconds))
            row = rows[position.step]
            order = sorted(
                (0, 1),
                key=lambda move: -(SIGN[row[move]] * 1e9 if row[move] in SIGN else row[move]),
            )
            return tuple(worth(move, row[move], move == order[0]) for move in order)

        def with_solver(engine, position, limits, work, as_in_play):
            review.asked.append((position.step, limits.seconds))

        monkeypatch.setattr(hindsight, "move_values", move_values)
        monkeypatch.setattr(hindsight, "with_solver", with_solver)
        return coach.review(Ladder(turns), [1] * (len(rows) - 1), **limits)

    review.asked = []
    return review


@pytest.mark.parametrize(
    ("turns", "replies", "outcome"),
    [
        ("01", ("win", 0.1), "loss"),
        ("01", ("loss", "loss"), "win"),
        ("01", ("draw", "loss"), "draw"),
        ("00", ("win", 0.1), "win"),
        ("00", ("loss", "loss"), "loss"),
        ("01", ("draw", -0.1), None),
        ("01", (0.1, "loss"), None),
    ],
)
def test_hindsight_settles_a_move_by_what_is_proven_after_it(reviewed, turns, replies, outcome):
    (step,) = reviewed((0.1, 0.2), replies, turns=turns).steps
    assert (step.played.outcome, step.played.estimate) == (outcome, None if outcome else 0.2)
    assert step.played.best == (step.values[0] == step.played) == (outcome in ("win", None))


def test_a_proof_is_carried_back_over_several_moves(reviewed):
    review = reviewed(("loss", 0.1), (0.1, 0.2), ("loss", "loss"))
    assert [step.played.outcome for step in review.steps] == ["loss", "win"]
    assert [(point.value, point.proven) for point in review.graph] == [(-1, True)] * 3
    assert review.mistakes == ()


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ((0.5, -0.3), "likely a mistake"),
        ((0.3, -0.3), None),
        ((-0.9, "loss"), None),
        ((0.9, "loss"), None),
        ((0.9, "draw"), None),
        (("win", 0.1), "likely a mistake"),
        (("win", 0.9), None),
        (("win", "draw"), "threw away a win"),
        (("win", "loss"), "threw away a win"),
        (("draw", "loss"), "threw away a draw"),
        (("loss", "loss"), None),
        ((-0.3, 0.5), None),
    ],
)
def test_only_a_proof_accuses_and_an_estimate_suspects(reviewed, values, verdict):
    (step,) = reviewed(values, (0.0, 0.0)).steps
    assert (step.verdict, step.better and step.better.move) == (verdict, verdict and 0)


def test_a_likely_mistake_is_worded_as_an_estimate(reviewed):
    assert reviewed((0.5, -0.3), (0.0, 0.0)).steps[0].words == (
        "1 was likely a mistake: it is worth about -0.3 (estimate). "
        "Better was 0, which is worth about +0.5 (estimate)."
    )


def test_the_graph_is_the_first_players_and_keeps_estimates_off_its_edge(reviewed):
    review = reviewed((40, 38), (20, 0), (-10, -90))
    assert [(point.value, point.proven) for point in review.graph] == [
        (0.75, False),
        (-0.375, False),
        (-0.1875, False),
    ]
    assert review.mistakes == ()


def test_the_last_position_that_is_not_proven_gets_a_longer_look(reviewed):
    reviewed((0.1, 0.2), (0.1, 0.2), ("draw", "draw"), seconds=0.5)
    assert reviewed.asked == [(2, 0.5), (1, 0.5), (1, 4), (0, 0.5)]


def test_progress_counts_up_and_a_stopped_review_is_still_whole():
    stop, told = threading.Event(), []
    stop.set()
    review = coach.review(
        load("connect4"), [3, 3], seconds=1000, stop=stop, progress=lambda *done: told.append(done)
    )
    assert told == [(1, 3), (2, 3), (3, 3)]
    assert [len(step.values) for step in review.steps] == [
        len(rules.legal_moves(load("connect4")))
    ] * 2


def test_an_illegal_move_is_named_by_its_number():
    with pytest.raises(IllegalMove, match="Move 2: b2 is taken"):
        coach.review(START, ["b2", "b2"])


def test_a_thrown_away_draw_is_shown_by_the_move_that_is_proven_to_draw():
    values = (worth(0, 0.4, True), worth(2, "draw", False), worth(1, "loss", False))
    step = reviewing._step(1, 1, hindsight.Offer(Ladder(), values), 0.75)
    assert (step.verdict, step.better.move) == ("threw away a draw", 2)


@pytest.mark.parametrize(("guess", "verdict"), [(0.3, None), (-0.4, "likely a mistake")])
def test_a_move_that_loses_in_hindsight_is_weighed_as_the_others_were(reviewed, guess, verdict):
    (step,) = reviewed((0.4, guess), ("win", 0.1)).steps
    assert (step.played.outcome, step.verdict) == ("loss", verdict)


def test_a_proof_is_carried_forwards(reviewed):
    review = reviewed((0.1, "win"), (0.9, -0.9), (0.2, 0.3), turns="010")
    assert [(point.value, point.proven) for point in review.graph] == [(1, True)] * 3
    assert [value.outcome for value in review.steps[1].values] == ["loss", "loss"]
    assert review.mistakes == ()


@pytest.mark.parametrize(
    ("moves", "decisive"),
    [
        ("b2 b1 a1 c3 a3 a2 c1", 2),
        ("b2 b1 b3 a1 c1 a3 a2 c2 c3", 3),
        ("b2 b1 b3 a1 c3 c1", 5),
        ("b2 a1 c3 a3", None),
    ],
)
def test_the_decisive_move_is_the_last_that_changed_the_result(moves, decisive):
    review = coach.review(START, moves.split(), nodes=10**6)
    assert (review.decisive and review.decisive.number) == decisive
    told = [step.number for step in review.steps if "decided" in review.words_for(step)]
    assert told == ([decisive] if decisive else [])


def test_the_move_that_lost_a_game_of_connect_four_is_found_and_no_other_is_blamed_for_it():
    review = coach.review(load("connect4"), list("342443232245"), nodes=1_000_000)
    assert [(step.number, step.hastens_loss) for step in review.mistakes] == [
        (1, False),
        (3, False),
        (11, True),
    ]
    assert review.decisive.verdict == "threw away a draw" and review.decisive.number == 3
    assert review.steps[10].words == (
        "4 hastened the loss: it loses in 2. Better was 5, which loses in 14."
    )


def test_a_quick_loss_is_blamed_once_another_move_is_proven_to_last_longer():
    review = coach.review(load("gomoku"), ["h8", "a1", "i8", "a3", "j8", "a5", "k8"], nodes=300_000)
    step = review.steps[5]
    assert (step.verdict, step.played.plies, step.hastens_loss) == ("likely a mistake", 4, False)
    assert step.better.text in ("g8", "k8") and review.decisive is step


@pytest.mark.parametrize("seed", range(6))
def test_with_little_time_every_better_move_of_a_small_game_is_better(seed):
    start, solver = load("connect4:columns=5,rows=4"), Engine()
    plies = list(playouts.playout(start, random.Random(seed)))
    review = coach.review(start, [ply.move for ply in plies], Engine(backend="native"), nodes=4000)
    assert review.mistakes
    for step, position in zip(
        review.steps, [start, *(ply.position for ply in plies)], strict=False
    ):
        if step.verdict and (step.played.outcome or step.better.outcome):
            values = {row.move: row.value for row in solver.analyse(position, nodes=10**8)}
            assert values[step.better.move] > values[step.played.move]


def test_a_few_random_games_accuse_nobody():
    engine = Engine(method="playouts", backend="python")
    review = coach.review(load("mnk:k=4"), ["a1", "b1", "c1", "d1"], engine, nodes=200)
    assert {-1, 1} <= {value.estimate for step in review.steps for value in step.values}
    assert review.mistakes == ()
    assert max(abs(point.value) for point in review.graph) < 0.25

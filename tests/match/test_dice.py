"""Matches with throws, and with other than two seats."""

import copy
import math
import pickle
from collections import Counter
from pathlib import Path

import pytest

import outplay
from outplay import IllegalMove, InvalidInput, coach, new_match, records
from outplay.game import rules
from outplay.match import sheet_of
from outplay.match.dice import Dice
from outplay.match.players import split_players
from outplay.match.series import NotNow, Series
from outplay.match.words import result_words

SAMPLES = Path(__file__).parent / "samples"


def throws(match, seat):
    sheet = sheet_of(match)
    return [move for move, by in zip(sheet.history, sheet.throwers, strict=True) if by == seat]


def test_a_million_throws_fit_their_weights():
    dice, start = Dice.of(1), outplay.load("ur")
    faces, odds = zip(*rules.throws_of(start), strict=True)
    seen = Counter(dice.pick(odds, 0, number) for number in range(10**6))
    assert (faces, odds) == ((0, 1, 2, 3, 4), tuple(n / 16 for n in (1, 4, 6, 4, 1)))
    # One in a thousand fair samples has a larger chi-square, at four degrees of freedom.
    assert sum((seen[n] - 10**6 * p) ** 2 / (10**6 * p) for n, p in enumerate(odds)) < 18.47
    assert [dice.throw(start, n) for n in range(50)] == [dice.pick(odds, 0, n) for n in range(50)]


def test_a_match_throws_at_once_and_keeps_the_throw():
    match = new_match("ur")
    assert len(match.history) == 1 and match.position.throw == match.history[0]
    assert len({new_match("ur").history for _ in range(40)}) > 1


def test_nobody_can_choose_a_throw():
    match = new_match("pig", seed=1)
    match.play("roll")
    with pytest.raises(IllegalMove, match="Legal moves: roll hold"):
        match.play("6")
    with pytest.raises(IllegalMove, match="nobody chooses"):
        outplay.match.set_up("ur")[1].after("4")


@pytest.mark.parametrize("seed", [None, 3])
def test_undo_brings_no_new_throw_whatever_is_played_instead(seed):
    match = new_match("pig:goal=500", seed=seed)
    for _ in range(30):
        match.play("roll")
    before = throws(match, 0), throws(match, 1)
    twins = [pickle.loads(pickle.dumps(match)), copy.deepcopy(match)]
    for again in (match, *twins, records.resume(records.from_text(records.to_text(match)))):
        while again.history:
            again.undo()
        for ply in range(200):
            again.play("hold" if ply % 3 == 2 else "roll")
        assert all(throws(again, seat)[: len(before[seat])] == before[seat] for seat in (0, 1))


def test_a_seed_repeats_a_game_and_a_rematch_has_new_luck():
    one, other = (new_match("ur:pieces=2", ("easy", "medium"), seed=5) for _ in range(2))
    assert one.result and one.history == other.history
    series, firsts = Series(sheet_of(one)), set()
    for _ in range(12):
        series = series.rematch()
        firsts.add(series.sheet.history)
        series = series.resign([0])
    assert len(firsts) > 1


def test_a_record_that_ends_before_a_throw_goes_on_with_one():
    record = records.Record(outplay.loading.GameSpec("pig"), ("roll", "6", "roll"))
    assert len(records.resume(record).history) == 4


def test_a_repeated_position_is_no_draw_with_chance():
    assert new_match("pig", moves="hold " * 12).result is None


@pytest.mark.parametrize(
    "game", ["pig:players=6,goal=20", "rolit:size=4,players=4", "peg:triangle=true"]
)
def test_any_number_of_seats_is_played_saved_and_resumed(game):
    seats = len(new_match(game).players)
    match = new_match(game, (["easy", "medium", "aim:lose"] * 2)[:seats], seed=2, seconds=0.002)
    assert len(match.result.payoffs) == seats and match.result.payoffs == match.position.result()
    back = records.resume(records.from_text(records.to_text(match)))
    assert (back.history, back.result, back.players) == (match.history, match.result, match.players)


def test_a_record_of_version_2_opens_whole():
    record = records.load(SAMPLES / "three.json")
    match = records.resume(record)
    assert (record.names, match.players) == (("Ann", "", "Cy"), ("human", "hard", "human"))
    assert (match.position.scores, match.result.payoffs) == ((6, 0, 0), (1, 1, -1))
    assert (
        records.to_text(records.record_of(match, record.names))
        == (SAMPLES / "three.json").read_text()
    )
    assert result_words(match.result, "ABC") == "C resigns. A and B share the win."


def test_the_wrong_number_of_players_is_named():
    with pytest.raises(InvalidInput, match=r'takes 3 players, such as \("human", "best", "best"\)'):
        new_match("rolit", ("human", "best"))


def test_all_parties_must_agree_and_every_player_moves_up_a_seat():
    series = Series(sheet_of(new_match("rolit")), consent=True, parties=(0, 1, 2)).resign([1])
    series = series.rematch(2).answer(0, True)
    assert series.round == 1 and series.request.agreed == (0,)
    assert series.answer(1, False).declined.refuser == 1
    with pytest.raises(NotNow):
        series.answer(2, True)
    series = series.rematch(1)
    assert (series.round, series.seated("abc"), series.points) == (
        2,
        ("b", "c", "a"),
        (0, 0.5, 0.5),
    )


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("human, best ,hard", ["human", "best", "hard"]),
        ("best@nodes=9,seconds=2,Ann=human", ["best@nodes=9,seconds=2", "Ann=human"]),
        ("policies:a.py:b,c=0.5,easy,a.py:f", ["policies:a.py:b,c=0.5", "easy", "a.py:f"]),
    ],
)
def test_a_list_of_players_is_parted_only_between_players(text, players):
    assert split_players(text) == players


def test_the_levels_and_aims_go_by_the_chances_of_winning():
    engine, start = outplay.Engine(), outplay.load("pig", goal=30)
    engine.solve(start)
    greedy = outplay.replay(start, "roll 6 roll 6 roll 6 roll 6 hold roll 2")
    assert coach.move_values(greedy, engine)[0].text == "roll"
    for player, wanted in (
        ("best", "roll"),
        ("hard", "roll"),
        ("aim:lose", "hold"),
        ("aim:draw", "roll"),
    ):
        match = new_match(greedy, ("human", player), auto=False, engine=engine)
        assert outplay.move_text(greedy, match.think()) == wanted


def test_a_review_parts_luck_from_mistakes():
    start = outplay.load("pig", goal=20)
    moves = "hold roll 6 roll 6 roll 1 roll 6 roll 6 roll 6 roll 2 hold"
    review = coach.review(start, moves.split(), seconds=5)
    assert [step.number for step in review.mistakes] == [1] and review.decisive is None
    assert "hold was a mistake" in review.steps[0].words and "to win" in review.steps[0].words
    assert review.steps[6].words.startswith("The throw 1 was bad luck: -")
    # The first player's chances go from the start to 1 by just these steps.
    changes = [((step.luck or 0) - step.cost) * (-1) ** step.player for step in review.steps]
    assert math.isclose((1 + review.graph[0].value) / 2 + sum(changes), 1, abs_tol=1e-6)
    assert all(point.proven for point in review.graph)
    first, second = review.luck_words(["A", "B"])
    assert "mistakes -" in first and second.endswith("no mistake.")


@pytest.mark.parametrize("game", ["rolit:size=4", "peg:triangle=true", "pig:players=3,goal=10"])
def test_a_game_of_any_seats_is_reviewed(game):
    match = new_match(game, ["easy"] * len(new_match(game).players), seed=4)
    review = coach.review(match.start, match.history, nodes=20_000)
    assert len(review.graph) == len(match.positions) and all(
        -1 <= p.value <= 1 for p in review.graph
    )
    assert review.mistakes and all(step.cost > 0 and step.better.best for step in review.mistakes)

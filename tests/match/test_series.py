import random

import pytest

import outplay
from outplay import GameOver, InvalidInput, OutOfTurn, Result
from outplay.game import rules
from outplay.match.scoresheet import Scoresheet
from outplay.match.series import NotNow, Series
from outplay.match.words import refusal_words, request_words, result_words

START = outplay.load("tictactoe")
NAMES = ("Ann", "Ben")
X_WINS, DRAWN = "a1 a2 b1 b2 c1", "b2 a1 c3 a3 a2 c2 b1 b3 c1"


def series(moves="", start=START, **more):
    return Series(Scoresheet.of(start, moves), **more)


def played(series, moves):
    for move in moves.split():
        series = series.play(move, series.sheet.turn)
    return series


def test_a_move_out_of_turn_or_after_the_end_is_refused():
    with pytest.raises(OutOfTurn, match="X's turn, not O's"):
        series().play("b2", 1)
    with pytest.raises(GameOver):
        series(X_WINS).play("c3", 1)
    with pytest.raises(GameOver):
        series(X_WINS).resign([1])


def test_points_follow_the_players_from_seat_to_seat():
    first = series(X_WINS)
    second = played(first.rematch(), DRAWN)
    third = second.rematch().resign([0])
    assert [one.points for one in (first, second, third)] == [(1, 0), (0.5, 1.5), (1.5, 1.5)]
    assert [one.seated(NAMES)[0] for one in (first, second, third)] == ["Ann", "Ben", "Ann"]
    assert third.round == 3 and third.undo([0]).points == (1.5, 0.5)


def test_a_rematch_keeps_the_opening_even_if_it_was_undone():
    undone = series("b2 a1", opening=(4, 0)).undo([0])
    assert undone.sheet.history == ()
    assert undone.resign([0]).rematch().sheet.history == (4, 0)


def test_a_rematch_keeps_the_position_that_was_set_up():
    start = outplay.from_text(START, "XX.OO....")
    assert series("c1", start).rematch().sheet.positions == (start,)


def test_moves_that_were_a_whole_game_are_no_opening():
    again = series(X_WINS, opening=(0, 3, 1, 4, 2)).rematch()
    assert (again.sheet.history, again.points) == ((), (0, 1))


def test_a_rematch_waits_for_the_end():
    with pytest.raises(NotNow, match="still on"):
        series("b2").rematch()


def test_whoever_holds_both_seats_resigns_for_the_one_to_move():
    assert series("b2").resign([0, 1]).sheet.result == Result(0, 1, "resignation")
    assert series("b2").resign([0]).sheet.result == Result(1, -1, "resignation")


@pytest.mark.parametrize("moves", ["", "b2", "b2 a1"])
@pytest.mark.parametrize("seat", [0, 1])
def test_undoing_a_resignation_takes_back_no_move(moves, seat):
    alone, apart = series(moves), series(moves, consent=True)
    assert alone.resign([seat]).undo([seat]) == alone
    asked = apart.resign([seat]).undo([seat])
    assert (
        request_words(asked.request, NAMES) == f"{NAMES[seat]} asks to take back the resignation."
    )
    assert asked.answer(1 - seat, True) == apart


def test_a_winner_cannot_ask_to_undo_the_others_resignation():
    with pytest.raises(GameOver, match="Only the player who resigned"):
        series("b2 a1", consent=True).resign([0]).undo([1])


def test_after_a_computers_forfeit_an_undo_goes_back_to_the_humans_move():
    assert series("b2").forfeit(1, "crash").undo([0]).sheet == series().sheet


@pytest.mark.parametrize(
    ("game", "moves", "seat", "what", "left"),
    [
        ("tictactoe", "b2 a1 c3", 0, "1 move: c3", 2),
        ("tictactoe", "b2 a1 c3", 1, "2 moves: a1 c3", 1),
        ("tictactoe", X_WINS, 1, "2 moves: b2 c1", 3),
        ("kalah", "1 3 4", 0, "3 moves: 1 3 4", 0),
    ],
)
def test_a_request_names_exactly_what_a_yes_takes_back(game, moves, seat, what, left):
    before = series(moves, outplay.load(game), consent=True)
    asked = before.undo([seat])
    assert asked.sheet == before.sheet
    assert request_words(asked.request, NAMES, you=seat) == f"You asked to take back {what}."
    granted = asked.answer(1 - seat, True)
    assert (granted.sheet.history, granted.sheet.turn) == (before.sheet.history[:left], seat)
    assert granted.request is granted.declined is None


def test_a_refusal_is_kept_until_the_next_action():
    asked = series("b2", consent=True).undo([0])
    for refused in (asked.answer(1, False), asked.play("a1", 1)):
        assert refused.request is None and refused.sheet.history[0] == 4
        words = refusal_words(refused.declined, NAMES[refused.declined.refuser])
        assert words == "Ben declined your request to take back 1 move: b2."
        assert played(refused, "c3").declined is refused.undo([0]).declined is None


def test_a_request_that_its_maker_drops_was_not_refused():
    before = series("b2 a1", consent=True)
    assert before.undo([0]).answer(0, False) == before
    assert before.undo([0]).play("c3", 0) == before.play("c3", 0)


def test_one_request_is_open_at_a_time_and_only_the_other_seat_grants_it():
    asked = series(X_WINS, consent=True).undo([1])
    for act, words in (
        (lambda: asked.answer(1, True), "No request"),
        (lambda: asked.rematch(1), "still waits"),
        (lambda: asked.rematch(0), "Answer"),
        (lambda: asked.undo([0]), "Answer"),
        (lambda: series().answer(0, False), "No request"),
    ):
        with pytest.raises(NotNow, match=words):
            act()


def test_a_rematch_takes_a_yes_or_the_same_wish():
    asked = series(X_WINS, consent=True).rematch(1)
    assert asked.round == 1 and request_words(asked.request, NAMES) == "Ben asks for a rematch."
    assert asked.answer(0, True) == asked.rematch(0)
    assert (asked.rematch(0).round, asked.rematch(0).request) == (2, None)
    with pytest.raises(NotNow):
        asked.rematch(1)


@pytest.mark.parametrize("game", ["tictactoe", "kalah:pits=3,seeds=2"])
def test_whatever_is_done_the_points_add_up_and_the_sheet_replays(game):
    start, rng = outplay.load(game), random.Random(1)
    now = series(start=start, consent=True)
    for _ in range(3000):
        seat, moves = rng.randrange(2), rules.legal_moves(now.sheet.position) or [0]
        act, *arguments = rng.choices(
            [
                (now.play, rng.choice(moves), seat),
                (now.undo, [seat]),
                (now.answer, seat, rng.random() < 0.7),
                (now.rematch, seat),
                (now.resign, [seat]),
            ],
            (12, 2, 4, 2, 0.3),
        )[0]
        try:
            now = act(*arguments)
        except InvalidInput:
            continue
        assert sum(now.points) == now.round - (now.sheet.result is None)
        assert now.sheet == Scoresheet.of(start, now.sheet.history, now.sheet.forfeit)
    assert now.round > 20


@pytest.mark.parametrize(
    ("result", "you", "words"),
    [
        (Result(0, 1, "rules"), None, "Ann wins."),
        (Result(1, -8, "rules"), 0, "Ben wins by 8."),
        (Result(1, -2, "rules"), 1, "You win by 2."),
        (Result(0, 1, "resignation"), 0, "Ben resigns. You win."),
        (Result(1, -1, "time\x1b"), None, "Ann forfeits (time?). Ben wins."),
        (Result(None, 0, "rules"), None, "Draw."),
        (Result(None, 0, "repetition"), 0, "Draw by repetition."),
        (Result(None, 0, "length"), 0, "Draw: the game has gone on too long."),
    ],
)
def test_a_result_in_words(result, you, words):
    assert result_words(result, NAMES, you) == words

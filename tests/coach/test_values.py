import pytest

from outplay import Analysis, Engine, Row, coach, load, new_match, replay

START = load("tictactoe")


def test_every_move_is_worded():
    values = coach.move_values(replay(START, "a1 a2 b1 b2"), nodes=10**6)
    assert {value.text: value.words for value in values} == {
        "c1": "wins in 1",
        "c2": "draws",
        **dict.fromkeys(("a3", "b3", "c3"), "loses in 2"),
    }
    assert [value.short for value in values if value.best] == ["W1"]


def test_an_estimate_is_marked_as_one():
    values = coach.move_values(load("connect4"), Engine(book=False), nodes=500)
    assert len(values) == 7
    assert all(value.words.endswith("(estimate)") and not value.outcome for value in values)


def test_values_are_for_the_side_to_move_whatever_the_engines_perspective():
    values = coach.move_values(replay(START, "a1 a2 b1 b2 c3"), Engine(perspective=0), nodes=10**6)
    assert [(value.text, value.short) for value in values[:2]] == [("c2", "W1"), ("c1", "W3")]


def test_equal_moves_are_all_best_and_a_finished_game_has_none():
    values = coach.move_values(replay(START, "b2"), nodes=10**6)
    assert {value.text for value in values if value.best} == {"a1", "c1", "a3", "c3"}
    assert coach.move_values(replay(START, "a1 a2 b1 b2 c1")) == ()


@pytest.mark.parametrize(
    ("outcome", "margin", "plies", "estimate", "words", "short"),
    [
        ("win", 1, 3, None, "wins in 3", "W3"),
        ("loss", -8, None, None, "loses by 8", "L-8"),
        ("win", 2, 5, None, "wins by 2 in 5", "W+2"),
        ("win", 1, None, None, "wins by 1", "W"),
        ("loss", None, None, None, "loses", "L"),
        ("draw", 0, None, None, "draws", "D"),
        (None, None, None, 0.456, "about +0.46 (estimate)", "~+0.46"),
        (None, None, None, -4.56, "about -4.6 (estimate)", "~-4.6"),
        (None, None, None, 45.6, "about +46 (estimate)", "~+46"),
        (None, None, None, -0.001, "about 0 (estimate)", "~0"),
    ],
)
def test_a_value_in_words(outcome, margin, plies, estimate, words, short):
    value = coach.MoveValue(0, "a1", outcome, margin, plies, estimate, True)
    assert (value.words, value.short) == (words, short)


def test_a_distance_is_given_only_once_it_is_exact():
    analysis = Analysis(
        [Row(0, (0,), 3e9, False, "win", 1, 9), Row(1, (1,), 2e9, True, "win", 1, 7)]
    )
    analysis.position = START
    assert [value.words for value in coach.values_of(analysis)] == ["wins", "wins in 7"]


def test_a_hint_says_whether_it_is_proven():
    assert coach.hint(new_match(moves="a1", seed=1)).words == "b2"
    guess = coach.hint(new_match("connect4", seed=1, seconds=0.001, engine=Engine(book=False)))
    assert (guess.proven, guess.words) == (False, f"{guess.move + 1} (estimate)")

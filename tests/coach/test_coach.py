from outplay import coach, load, replay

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
    values = coach.move_values(load("connect4"), nodes=500)
    assert len(values) == 7
    assert all(value.words.endswith("(estimate)") and not value.outcome for value in values)


def test_a_review_finds_the_thrown_away_draw_and_win():
    review = coach.review(START, ["b2", "b1", "b3", "a1"], nodes=10**6)
    verdicts = [step.verdict for step in review.steps]
    assert verdicts == [None, "threw away a draw", "threw away a win", None]
    assert [(point.value, point.proven) for point in review.graph] == [
        (value, True) for value in (0, 0, 1, 0, 0)
    ]
    assert review.steps[1].better.text in ("a1", "c1", "a3", "c3")
    assert review.steps[1].words.startswith("b1 threw away a draw: it loses in 6. Better was")

"""English draughts against the published perft counts, and each rule by an example."""

import pytest

import outplay
from outplay import InvalidInput, notation

START = outplay.load("draughts")
PERFT = 7, 49, 302, 1469, 7361, 36_768, 179_740, 845_931, 3_963_680, 18_391_564


def at(fen):
    return outplay.from_text(START, fen)


def after(fen, moves):
    return outplay.replay(at(fen), moves)


@pytest.mark.parametrize(("backend", "deepest"), [("native", 10), ("python", 5)])
def test_perft_gives_the_published_counts(backend, deepest):
    counts = [outplay.perft(START, depth + 1, backend=backend) for depth in range(deepest)]
    assert counts == list(PERFT[:deepest])


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        pytest.param("B:W18,19,26:B1,15", "15x24 15x22x31", id="any path, but to its end"),
        pytest.param("B:W10,32:B15", "15-18 15-19", id="a man never goes backwards"),
        pytest.param("B:W10,32:BK15", "15x6", id="a king does"),
        pytest.param("B:W26,27:B22", "22x31", id="being crowned ends the move"),
        pytest.param("B:W26,27:BK22", "22x31x24", id="a king goes on"),
        pytest.param("W:WK22:B10,11,18,19", "22x15x6 22x15x8 22x15x24", id="paths fork"),
        pytest.param("B:W6,7,14,15:BK2", "2x9x18x11x2 2x11x18x9x2", id="a king comes round"),
    ],
)
def test_a_position_has_just_these_moves(fen, moves):
    assert sorted(notation.move_texts(at(fen)).values()) == sorted(moves.split())


@pytest.mark.parametrize(
    ("fen", "move", "reached"),
    [
        ("B:WK18,19,26:B15", "15x22x31", "W:W19:BK31"),
        ("B:W6,7,14,15,32:BK2:H9", "2x9x18x11x2", "W:W32:BK2"),
        ("B:W32:BK2,3:H9", "2-6", "W:W32:B3,K6:H10"),
        ("B:W32:BK2,3:H9", "3-7", "W:W32:BK2,7"),
    ],
)
def test_a_move_takes_crowns_and_counts(fen, move, reached):
    assert outplay.position_text(after(fen, move)) == reached


def test_a_side_that_is_taken_or_blocked_loses():
    assert after("B:W18:B15", "15x22").result() == 1
    assert at("B:W8,11:B4").result() == -1


def test_forty_quiet_moves_each_draw():
    assert at("B:WK32:BK1:H79").result() is None
    assert after("B:WK32:BK1:H79", "1-5").result() == 0


def test_a_fen_may_have_ranges_any_order_and_a_full_stop():
    assert at("b:B1-12:W21-32.") == START


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("X:W21:B1", "the side to move"),
        ("B:W21", "one list of squares after :W and one after :B"),
        ("B:W21:B1:B2", "one list of squares"),
        ("B:W33:B1", '"33" must be a square from 1 to 32'),
        ("B:W21,:B1", '"" must be a square'),
        ("B:W21:B21", "square 21 is named twice"),
        ("B:W2:B1", "White's man on 2 would be a king, K2"),
        ("B:W32:B1-13", "at most 12"),
        ("B:W:B1", "White has just moved"),
        ("B:W21:B1:Hx", ":H must give"),
    ],
)
def test_a_bad_fen_is_refused_with_the_reason(fen, reason):
    with pytest.raises(InvalidInput, match=reason):
        at(fen)


def test_the_evaluation_plays_out_the_jumps_that_are_due():
    fen = "B:W18,19,26:B1,15"
    assert at(fen).evaluation(0) == after(fen, "15x22x31").evaluation(0) > 0


def test_a_third_repetition_draws_whatever_the_count():
    match = outplay.new_match("draughts", start="B:WK32:BK1", moves="1-5 32-28 5-1 28-32 " * 2)
    assert match.result.reason == "repetition"

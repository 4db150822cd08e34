import pytest

from outplay import IllegalMove, InvalidInput, from_text, load, replay
from outplay.notation import line_texts, read_moves

WITH_A_PASS = "f5 f6 d3 g5 h5 h4 f7 h6 pass c5"
BOARD = "-" * 27 + "OX------XO" + "-" * 27 + " X"


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        ("reversi", "f5f6d3g5h5h4f7h6c5", WITH_A_PASS),
        ("reversi", "F5F6D3G5 H5H4F7H6PAC5", WITH_A_PASS),
        ("reversi", "f5-f6-d3-g5-h5-h4-f7-h6--c5", WITH_A_PASS),
        ("reversi", "1. f5 f6 2.d3 g5 # so far\n3. h5 h4 4. f7 h6 5... c5 33-31", WITH_A_PASS),
        ("gomoku", "h8i9 h10j1", "h8 i9 h10 j1"),
        ("connect4", "1. 4 4 2. 5 3", "4 4 5 3"),
        ("chess", "1. f3 e5 2. g4?? Qh4# 0-1", "f3 e5 g4 Qh4#"),
        ("draughts", "1. 11-15 23-19 *", "11-15 23-19"),
    ],
)
def test_a_line_is_read_as_people_write_it(game, text, moves):
    start = load(game)
    assert line_texts(start, read_moves(start, text)) == moves.split()


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("reversi", "f5f6d3g5h5h4f7h6a1", 'Move 9: "a1"'),
        ("reversi", "f5 pass", "Move 2: "),
        ("reversi", "f5 33-31 d6", "Move 2: "),
        ("gomoku", "h8h16", "Move 2: h16 is off the board"),
        ("connect4", "4453.", "Move 5: "),
        ("connect4", "4.4.5", "Move 2: "),
        ("connect4", "1. 2. 3.", "Move 2: "),
        ("connect4", "4-4", "Move 2: "),
        ("draughts", "11-15 23-20", "Move 2: "),
        ("tictactoe", "a1 1-1", "Move 2: a1 is taken"),
        ("chess", "e4 e5 0-0", "Move 3: "),
    ],
)
def test_an_illegal_move_is_never_taken_for_something_else(game, text, message):
    with pytest.raises(IllegalMove, match=message):
        read_moves(load(game), text)


def test_a_sequence_must_give_its_passes():
    with pytest.raises(IllegalMove, match="Move 9"):
        read_moves(load("reversi"), WITH_A_PASS.replace("pass ", "").split())


def test_moves_after_a_position_are_played_and_scores_are_not():
    start = load("reversi")
    assert from_text(start, f"{BOARD};F5d6") == replay(start, "f5 d6")
    assert from_text(start, f"{BOARD}; F5:+0; D3:+0;") == start
    with pytest.raises(InvalidInput, match="Move 1"):
        from_text(start, f"{BOARD};a1")

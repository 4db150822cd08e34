import pytest

from outplay import InvalidInput, from_text, load, replay
from outplay.records.problems import load_problems, read_problem


@pytest.mark.parametrize(
    ("game", "line", "moves"),
    [
        ("connect4", "4453 4", "4453"),
        ("connect4", "4453,-2", "4453"),
        ("connect4", "4 4 5 3", "4453"),
        ("connect4", "4 4 5 3 18", "4453"),
        ("connect4", "4 4 5 3 # 2 is best", "4453"),
        ("connect4", "44 53", "4453"),
        ("reversi", "1. f5 d6 2. c3", "f5 d6 c3"),
        ("reversi", "-" * 27 + "OX------XO" + "-" * 27 + " X;F5d6", "f5 d6"),
        ("tictactoe", "b2 a1", "b2 a1"),
        ("tictactoe", "B2 a1 3", "b2 a1"),
        ("tictactoe", "b2 a1 draw", "b2 a1"),
        ("tictactoe", "O...X.... a draw", "b2 a1"),
        ("reversi", "f5d6 c3 +2", "f5 d6 c3"),
    ],
)
def test_what_follows_the_position_is_ignored(game, line, moves):
    assert read_problem(load(game), line) == replay(load(game), moves)


def test_an_obf_line_is_a_position():
    board = "-" * 27 + "OX------XO" + "-" * 27 + " O"
    start = load("reversi")
    assert read_problem(start, f"{board}; E3:+0; F4:+0;") == from_text(start, board)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_scores_shows_that_a_lone_digit_is_one(tmp_path, encoding):
    path = tmp_path / "set"
    path.write_text("# Openings\n4453 4\n\n4 1\n", encoding=encoding, newline="\r\n")
    assert [text for text, _ in load_problems(load("connect4"), path)] == ["4453", "4"]


@pytest.mark.parametrize(
    ("game", "line", "words"),
    [
        ("connect4", "4458 1", "Move 4"),
        ("connect4", "4 4 9", "Move 3"),
        ("tictactoe", "b2 b2", "Move 2: b2 is taken"),
        ("tictactoe", "b2 z9", "Move 2: z9 is off the board"),
        ("kalah", "1,2,3,4,5,6,0/4,4 S", ".* is not a position"),
    ],
)
def test_a_bad_line_is_named(tmp_path, game, line, words):
    path = tmp_path / "set"
    path.write_text(f"# A remark\n\n{line}\n")
    with pytest.raises(InvalidInput, match=f"line 3: {words}"):
        load_problems(load(game), path)

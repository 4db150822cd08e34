from functools import cache
from itertools import islice, permutations

import pytest

import outplay
from outplay.arena.openings import random_openings, read_openings, usual_plies
from outplay.errors import InvalidInput

START = outplay.load("tictactoe")


@cache
def minimax(position):
    if position.result() is not None:
        return position.result()
    return (min if position.turn() else max)(minimax(position.play(m)) for m in position.moves())


def test_every_drawn_opening_is_used_before_any_is_used_again():
    drawn = {line for line in permutations(range(9), 2) if not minimax(outplay.replay(START, line))}
    lines = list(islice(random_openings(START, 2, seed=0), 2 * len(drawn)))
    assert len(drawn) == 24
    assert set(lines[:24]) == drawn and lines[24:] == lines[:24]


def test_the_seed_alone_settles_the_openings():
    first, again, other = (list(islice(random_openings(START, 3, n), 5)) for n in (1, 1, 2))
    assert first == again != other


def test_a_game_without_draws_still_has_openings():
    start = outplay.load("examples/sticks.py")
    lines = list(islice(random_openings(start, 2, seed=0), 5))
    assert {outplay.replay(start, line).sticks for line in lines} == {15, 16, 17, 18, 19}


def test_openings_longer_than_the_game_are_refused():
    with pytest.raises(InvalidInput, match="over within 9 moves"):
        next(random_openings(START, 9, seed=0))


@pytest.mark.parametrize(("game", "plies"), [("tictactoe", 2), ("connect4", 5), ("nim:heaps=1", 0)])
def test_the_usual_length_suits_the_game(game, plies):
    assert usual_plies(outplay.load(game)) == plies


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_of_openings_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "book.txt"
    path.write_bytes('# café\r\n\r\n B2  a1 \r\n"a1,b2"  # the same, swapped'.encode(encoding))
    assert read_openings(START, path) == ((4, 0), (0, 4))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("b2\nb2 b2\n", "line 2: Move 2: b2 is taken"),
        ("a1 a2 b1 b2 c1", "line 1: These moves end the game"),
        ("# nothing\n", "has no opening"),
        ("b2\n" * 4_000_000, "the limit"),
    ],
    ids=["illegal", "over", "empty", "huge"],
)
def test_a_bad_file_of_openings_is_refused(tmp_path, text, words):
    path = tmp_path / "book.txt"
    path.write_text(text)
    with pytest.raises(InvalidInput, match=words):
        read_openings(START, path)

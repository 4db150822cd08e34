"""What every built-in game owes: sound hooks, text that reads back, and clear refusals."""

import math
import random

import pytest

import outplay
from outplay.checking import check
from outplay.checking.lines import random_game
from outplay.game.rules import legal_moves


@pytest.mark.parametrize(
    ("game", "games"),
    [
        ("mnk", 5),
        ("mnk:columns=1,rows=1,k=1", 1),
        ("mnk:columns=1,rows=7,k=2", 5),
        ("mnk:columns=5,rows=2,k=3", 5),
        ("gomoku:size=5", 4),
        ("gomoku:size=7,exact=true", 2),
        ("gomoku:size=9", 1),
        ("reversi", 3),
        ("ultimate", 4),
        ("qubic", 3),
        ("kalah", 5),
        ("kalah:pits=1,seeds=127", 1),
        ("kalah:pits=2,seeds=9", 5),
        ("kalah:pits=10,seeds=12", 1),
        ("nim", 10),
        ("nim:heaps=1/1/2/6,misere=true", 10),
        ("breakthrough", 2),
        ("breakthrough:columns=2,rows=5", 20),
        ("breakthrough:columns=3,rows=3", 20),
        ("breakthrough:columns=3,rows=6", 5),
    ],
)
def test_no_hook_changes_a_value_and_all_text_reads_back(game, games):
    report = check(outplay.load(game), games=games, seconds=math.inf, backend="python")
    assert report.problems == []


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("mnk:k=5", "k must be from 1 to 4, not 5"),
        ("mnk:columns=0", "columns must be from 1 to 19"),
        ("mnk:rows=99999999999999999999", "rows must be from 1 to 19"),
        ("gomoku:size=4", "size must be from 5 to 20"),
        ("kalah:pits=-1", "pits must be from 1 to 10"),
        ("kalah:seeds=22", "seeds must be from 1 to 21"),
        ("nim:heaps=3/64", "a heap must be from 1 to 63"),
        ("nim:heaps=" + "1/" * 11, "the number of heaps must be from 1 to 10"),
        ("breakthrough:columns=1", "columns must be from 2 to 12"),
    ],
)
def test_a_parameter_out_of_range_is_refused(game, words):
    with pytest.raises(outplay.InvalidInput, match=words):
        outplay.load(game)


@pytest.mark.parametrize(
    ("game", "text", "words"),
    [
        ("mnk", "XX../..../..../....", "as many marks as O"),
        ("mnk", "XXX./OO../O.../....", "after the game had ended"),
        ("mnk", "X", "16 cells"),
        ("gomoku:size=5", "XXXXX/OOOO./O..../...../.....", "after the game had ended"),
        ("qubic", "XXXXOOO.O" + "." * 55, "after the game had ended"),
        ("reversi", "-" * 64, "side to move"),
        ("reversi", "X" * 64, "side to move"),
        ("reversi", "-" * 60 + " X", "64 cells"),
        ("ultimate", "." * 81 + " X", "board to play in"),
        ("ultimate", "XXX......OOO......" + "." * 63 + " 0 X", "had been won"),
        ("kalah", "4,4,4,4,4,4,0/4,4,4,4,4,4,207 S", "254 seeds at most"),
        ("kalah", "4,4,4,4,4,4,-1/4,4,4,4,4,4,1 S", "6 pits and a store"),
        ("kalah", "4,4,4 S", "6 pits and a store"),
        ("kalah", "4,4,4,4,4,x,0/4,4,4,4,4,4,0 S", "6 pits and a store"),
        ("nim", "3/4/5", "3 heaps and then the side"),
        ("nim", "a/b/c 1", "3 heaps and then the side"),
        ("nim", "3/4/6 1", "as many as at the start"),
        ("breakthrough:columns=2,rows=3", "XO/../.. X", "after the game had ended"),
        ("breakthrough:columns=2,rows=3", "OO/X./XX X", "at most 2 pawns"),
    ],
)
def test_a_text_that_is_no_position_is_refused(game, text, words):
    with pytest.raises(outplay.InvalidInput, match=words):
        outplay.from_text(outplay.load(game), text)


GAMES = ["mnk", "gomoku:size=7", "reversi", "ultimate", "qubic", "kalah", "nim", "breakthrough"]


@pytest.mark.parametrize("game", GAMES)
def test_position_text_reads_in_any_case_and_spacing(game):
    start = outplay.load(game)
    for position, _ in random_game(start, random.Random(1)):
        typed = outplay.position_text(position).lower().replace("/", " / ").replace(" ", "  ")
        assert outplay.from_text(start, f"\ufeff {typed}\r\n") == position


@pytest.mark.parametrize("game", GAMES)
def test_each_move_has_its_own_path_and_cells_keep_their_places(game):
    start = outplay.load(game)
    places = [(cell.x, cell.y) for cell in outplay.view_of(start).cells]
    for position, _ in random_game(start, random.Random(2)):
        view = outplay.view_of(position)
        assert [(cell.x, cell.y) for cell in view.cells] == places
        assert len(set(view.paths.values())) == len(legal_moves(position))
    assert bool(view.winning) == (
        game not in ("reversi", "kalah", "nim") and position.result() != 0
    )


@pytest.mark.parametrize(
    ("game", "moves", "text"),
    [
        ("mnk", "b2 d1", "...O/.X../..../...."),
        ("reversi", "f5d6", "-" * 27 + "OX------OXX-----O" + "-" * 20 + " X"),
        ("kalah", "3 6", "4,4,0,5,5,0,2/5,5,5,5,4,4,0 N"),
        ("nim", "c5 a1", "2/4/0 1"),
        ("qubic", "1a1 4d4", "X" + "." * 15 + ("/" + "." * 16) * 2 + "/" + "." * 15 + "O"),
        ("ultimate", "e4", "........./" * 3 + "....X...." + "/........." * 5 + " 2 O"),
        ("breakthrough:columns=3,rows=4", "a1-b2 c4-c3", "OO./..O/.X./.XX X"),
    ],
)
def test_moves_are_typed_and_positions_written_as_documented(game, moves, text):
    assert outplay.position_text(outplay.replay(outplay.load(game), moves)) == text


@pytest.mark.parametrize("backend", ["python", "native"])
def test_kalah_takes_any_number_of_seeds_and_one_table_tells_the_stores_apart(backend):
    def margin(position):
        if (result := position.result()) is not None:
            return result
        return (min if position.turn() else max)(map(margin, map(position.play, position.moves())))

    start, engine = outplay.load("kalah", pits=3, seeds=2), outplay.Engine(backend=backend)
    for stores in [(0, 0), (0, 4), (4, 0), (0, 3), (200, 46), (1, 245)]:
        position = outplay.from_text(start, "2,0,3,{}/1,2,0,{} S".format(*stores))
        assert engine.solve(position).margin == margin(position)

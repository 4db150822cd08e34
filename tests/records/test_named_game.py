import pytest

import outplay
from outplay import records
from outplay.loading import GameSpec
from outplay.records.formats import is_record, read_as
from tests.records.test_archives import ggf, pgn

FEN = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"


def read(game, text, **options):
    spec = GameSpec.parse(game)
    return read_as(text, spec, spec.start(), **options)


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        ("gomoku", "h8i9h9h10j8\r\n", "h8 i9 h9 h10 j8"),
        ("gomoku", "f5d6c3", "f5 d6 c3"),
        ("gomoku", "# Round 1\n1. h8 i9\n2. h9\n", "h8 i9 h9"),
        ("gomoku", "(;SZ[15];B[hh])", "h8"),
        ("connect4", "44 53", "4453"),
        ("connect4", "4453 -2", "4453"),
        ("connect4:columns=9", "49 53", "4953"),
        ("connect4", "......./" * 5 + "...X...", "4"),
        ("tictactoe", "5 1", "b2 a1"),
        ("tictactoe", "b2\na1\nc3", "b2 a1 c3"),
        ("tictactoe", "O..\n.X.\n...", "b2 a1"),
        ("tictactoe", "O..\n.X.\n...\nc3 a3", "b2 a1 c3 a3"),
        ("tictactoe", "O...X....; c3", "b2 a1 c3"),
        ("chess", f"{FEN} moves e7e5 g1f3", "e4 e5 Nf3"),
        ("chess", pgn("1. c4 c5"), "c4 c5"),
        ("draughts", pgn("1. 11-15 23-19"), "11-15 23-19"),
        ("reversi", ggf(), "f5 d6"),
    ],
)
def test_the_named_game_decides_how_a_text_is_read(game, text, moves):
    record = read(game, text.encode("utf-8-sig"))
    assert records.resume(record).position == outplay.replay(outplay.load(game), moves)


def test_the_game_is_not_loaded_by_its_name():
    record = read_as("b2 a1", GameSpec("absent.py"), outplay.load("tictactoe"))
    assert (record.game.name, record.moves, record.start) == ("absent.py", ("b2", "a1"), None)


def test_a_record_gives_the_parameters_that_the_caller_does_not():
    assert str(read("gomoku:exact=true", "(;GM[4]SZ[9])").game) == "gomoku:size=9,exact=true"
    assert "size=9 is read as gomoku:size=11" in read("gomoku:size=11", "(;GM[4]SZ[9])").notes[0]


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("tictactoe", "b2 a1 c3\nb2 c3 a1"),
        ("tictactoe", "X........\n....X...."),
        ("connect4:columns=9", "4453\n123"),
    ],
)
def test_each_line_may_be_a_game(game, text):
    assert read(game, text, number=2) == read(game, text.split("\n")[1])
    with pytest.raises(outplay.InvalidInput, match="holds 2 games"):
        read(game, text)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("connect4", ggf(), "of reversi, not of connect4"),
        ("gomoku", pgn("1. F5 D6"), "of reversi, not of gomoku"),
        ("reversi", pgn("1. e4 e5"), "of chess, not of reversi"),
        ("gomoku", "(;GM[1];B[hh])", "of Go"),
        ("tictactoe", "b2\na1\nb2", "Move 3: b2 is taken"),
        ("tictactoe", "O...X....; b2", "Move 1: b2 is taken"),
        ("chess", FEN.replace("4P3", "4P4"), "is not a position"),
        ("kalah", " \n", "empty"),
    ],
)
def test_a_text_of_another_game_or_with_a_fault_is_refused(game, text, message):
    with pytest.raises(outplay.InvalidInput, match=message):
        read(game, text)


def test_only_a_text_with_the_marks_of_a_format_is_a_record():
    assert all(map(is_record, [ggf(), pgn(""), "(;GM[1])", "Piskvorky", b"%PDF-"]))
    assert not any(map(is_record, ["f5d6", "4453", FEN, "[[0, 1], 2]", '{"board": 1}', ""]))

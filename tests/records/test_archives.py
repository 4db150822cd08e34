import struct

import pytest

import outplay
from outplay import records
from tests.records.test_formats import SHORTEST, WITH_A_PASS, opened, reversi, shared

START = "-" * 27 + "O*------*O" + "-" * 27
NO_PASS = WITH_A_PASS.replace("pass ", "")


def ggf(moves="B[f5]W[d6]", more="", board=f"8 {START} *"):
    return f"(;GM[Othello]PB[Ann]PW[Bo]{more}BO[{board}]{moves};)\n"


def pgn(moves, result="*", more=""):
    return f'[Event "A"]\n[Black "Ann"]\n[White "Bo"]\n[Result "{result}"]\n{more}\n{moves}\n\n'


def wtb(*games, board=8):
    data = struct.pack("<4BIHH4B", 20, 26, 1, 2, len(games), 0, 2026, board, 0, 22, 0)
    for moves, discs in games:
        codes = bytes(10 * int(row) + " abcdefgh".index(file) for file, row in moves.split())
        data += struct.pack("<3H2B60s", 0, 1, 0, discs, 0, codes)
    return data


@pytest.mark.parametrize(
    "text",
    [
        ggf("B[F5//1.0]W[f6/0.5]B[d3]W[g5]B[h5]W[h4]B[f7]W[h6]B[PA]W[c5]"),
        "1 " + ggf("B[f5]\nW[f6]B[d3]W[g5]B[h5]W[h4]B[f7]W[h6]W[c5]", "TY[s8]RE[?]"),
        pgn("1. F5 F6\n2. D3 G5\n3. H5 H4\n4. F7 H6\n5. C5"),
        pgn("1.f5 {so (far} f6?! $1 2.d3 g5 ; good\n3.h5 h4 4.f7 h6 5.pass c5 *"),
        pgn("1. f5 f6 2. d3 g5 3. h5 h4 4. f7 h6 5... c5").replace("\n", " "),
    ],
)
def test_ggf_and_pgn_give_moves_and_names(text):
    record = records.from_text(text)
    assert (record.names, record.start, record.result) == (("Ann", "Bo"), None, None)
    assert records.resume(record).history == reversi(WITH_A_PASS)


@pytest.mark.parametrize(
    "text",
    [
        ggf("W[f4]", board=f"8 *{START[1:]} O"),
        pgn("1. f4", more='[FEN "8/8/8/3pP3/3Pp3/8/8/p7 w - - 0 1"]'),
        f"X{START[1:]} O;F4",
        f"X{START[1:]} O\nf4\n",
    ],
)
def test_a_game_may_have_a_start_of_its_own(text):
    record = records.from_text(text)
    assert (record.start, record.moves) == (f"X{START[1:].replace('*', 'X')} O", ("f4",))


@pytest.mark.parametrize(
    "data",
    [
        "2 " + ggf() + ggf("B[f5]W[f6]"),
        pgn("") + pgn("1. F5 F6"),
        wtb(("f5 d6", 32), ("f5 f6", 32)),
        (ggf("B[a1]") + ggf("B[f5]W[f6]")).encode("utf-16"),
    ],
)
def test_one_game_of_an_archive_is_chosen_by_number(data):
    assert records.from_text(data, number=2).moves == ("f5", "f6")
    with pytest.raises(outplay.InvalidInput, match="holds 2 games"):
        records.from_text(data)


def test_an_archive_may_be_larger_than_any_other_record():
    text = pgn("1. F5 D6 {" + "-" * 300 + "}") * 10_000 + pgn("1. F5 F6")
    assert records.from_text(text, number=10_001).moves == ("f5", "f6")
    with pytest.raises(outplay.InvalidInput, match="larger than 1,000,000"):
        records.from_text("(;GM[4])" * 200_000, number=1)


def test_wthor_names_come_from_the_list_beside_the_file(tmp_path):
    (tmp_path / "a.wtb").write_bytes(wtb((NO_PASS, 32)))
    assert "WTHOR.JOU" in records.load(tmp_path / "a.wtb").notes[0]
    (tmp_path / "WTHOR.JOU").write_bytes(bytes(16) + b"Zo\xeb".ljust(20, b"\0") + b"Ann\0")
    record = records.load(tmp_path / "a.wtb")
    assert record.names == ("Ann", "Zoë")
    assert records.resume(record).history == reversi(WITH_A_PASS)


def test_each_game_of_1977_ends_with_the_score_that_its_file_gives():
    data = shared("reversi/WTH_1977.wtb").read_bytes()
    margins = [records.from_text(data, number=n).result.margin for n in range(1, 13)]
    assert margins == [2 * discs - 64 for discs in data[22::68]]


def test_a_chess_pgn_is_chess():
    text = pgn("1. f3 e5 (1... e6 2. g4) 2. g4?? Qh4# 0-1", "0-1")
    record = records.from_text(text)
    assert (record.game.name, record.names, record.result.winner) == ("chess", ("Bo", "Ann"), 1)
    assert "variations" in record.notes[0]


PSQ = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,40\n7,7,35\n"


@pytest.mark.parametrize(
    ("data", "winner", "reason"),
    [
        (ggf(more="RE[-40.00:r]"), 1, "resignation"),
        (ggf(more="RE[+64.000:t]"), 0, "timeout"),
        (pgn("1. F5 D6", "40-24"), 0, "recorded as 40-24"),
        (pgn("1. F5 D6 0-1", more='[Termination "time forfeit"]'), 1, "timeout"),
        (pgn("1. e4 e5", "1-0"), 0, "recorded as 1-0"),
        (wtb(("f5 d6", 20)), 1, "recorded as 20-44"),
        ("(;GM[4]RE[W+1]TE[White win by time forfeit])", 1, "timeout"),
        ("(;GM[4]RE[B+1]TE[Black win by opponent crash];B[hh])", 0, "crash"),
        ("(;GM[2]RE[W+12];B[f5])", 1, "recorded as W+12"),
        (PSQ + "a.exe\nb.exe\n15", 0, "timeout"),
        # White made the first move after the opening, so Black's win is a 2.
        (PSQ + "a.zip\nb.zip\n-1\n2,Freestyle1", 0, "forfeit"),
        (PSQ + "7,7,9\na.zip\nb.zip\n-1\n2,Freestyle1", 0, "forfeit"),
        (PSQ + "0,0,9\na.zip\nb.zip\n-1\n1,Freestyle1", 1, "forfeit"),
    ],
)
def test_a_stated_winner_ends_an_unfinished_game(data, winner, reason):
    result = opened(data).result
    assert (result.winner, result.reason) == (winner, reason)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (pgn(SHORTEST, "20-44"), "gives the result 20-44"),
        (pgn("1. F5", "32-32"), "gives a draw"),
        (pgn("1. c4 c5"), "--game chess"),
        (ggf(more="KM[2.50]"), "komi of 2.50"),
        ("f5d6 33-31", "gives the result 33-31"),
        ("4453 2", "taken for a score"),
        ("(;GM[4];B[hh](;W[aa])(;W[bb]))", "variations"),
        (PSQ + "a.zip\nb.zip\n-1\n0,Standard1", "gives a draw"),
        (f"{START} X; from the final", "remark"),
    ],
)
def test_what_is_not_kept_is_told(text, note):
    (told,) = records.from_text(text).notes
    assert note in told


def test_a_result_that_the_moves_bear_out_needs_no_note():
    assert records.from_text(pgn(SHORTEST, "64-0")).notes == ()


def test_play_after_an_overline_shows_that_the_rule_is_exactly_five():
    moves = "a1 a6 b1 b6 c1 c6 d1 d6 f1 j10 e1 e6"
    match = outplay.new_match("gomoku:exact=true", moves=moves)
    text = records.to_text(match, "psq")
    assert text.endswith("5,6,1\n_\n_\n-1\n2,Standard\n")
    for bare in (text.partition("_")[0], records.to_text(match, "sgf").replace("RU[Standard]", "")):
        record = records.from_text(bare)
        assert (str(record.game), record.result) == ("gomoku:exact=true", match.result)
    with pytest.raises(outplay.InvalidInput, match="after the end"):
        records.from_text(text.replace("Standard", "Freestyle"))


@pytest.mark.parametrize("loser", [0, 1])
def test_psq_keeps_the_winner_of_a_resigned_game(loser):
    match = outplay.new_match("gomoku", moves="h8 a1 b2")
    match.forfeit(loser, "resignation")
    assert opened(records.to_text(match, "psq")).result.winner == 1 - loser


@pytest.mark.parametrize(("closing", "winner"), [("0", None), ("1", 0), ("2", 1)])
def test_a_psq_of_an_earlier_release_has_the_winners_colour(closing, winner):
    record = records.from_text(f"Piskvorky 15x15, 0:0, 0\n8,8,0\n-1\n{closing},Standard\n")
    assert (record.result and record.result.winner, record.notes) == (winner, ())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ggf(more="TY[8a]"), "anti-Othello"),
        (ggf(board="10 " + "-" * 100 + " *"), "10×10"),
        (ggf().replace("Othello", "Amazons"), "GGF is of Amazons"),
        (ggf()[:-6], "not well-formed GGF"),
        (ggf("B[f5]W[a1]"), "Move 2: "),
        (pgn("1. F5 D6 2. A1"), "taken for Othello. Move 3: "),
        (pgn("1. e4 e5 2. Nf6"), "taken for chess. Move 3: "),
        (pgn("1. F5 {open D6"), "not well-formed PGN"),
        (pgn("1. F5 (D6"), "not well-formed PGN"),
        (pgn("1. e4", more='[Variant "Atomic"]'), "Atomic"),
        (pgn("1. 11-15 23-19"), "PDN, of draughts"),
        (wtb(("f5", 32))[:-1], "damaged"),
        (wtb(("f5 a9", 32)), "Move 2: 91 is not"),
        (wtb(board=10), "10×10"),
        (struct.pack("<4BIH6x20x", 20, 26, 1, 2, 0, 1), "list of players"),
        ("(;GM[11];B[a1])", "of Hex"),
        (b"PK\x03\x04" + bytes(30), "zip archive"),
        (b"BZh91AY", "bzip2 archive. Unpack"),
        (b"%PDF-1.4\n", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (bytes(range(1, 200)), "binary file"),
        ("<!DOCTYPE html><p>(; hello", "web page"),
        ("h8i9h9h10j8", "legal in gomoku"),
    ],
)
def test_what_is_not_read_is_named(data, message):
    with pytest.raises(outplay.InvalidInput, match=message):
        records.from_text(data)

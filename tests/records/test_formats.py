import contextlib
import random
from pathlib import Path

import pytest

import outplay
from outplay import records
from outplay.games import BUILT_IN

SAMPLES = Path(__file__).parent / "samples"
SHARED = Path(__file__).parents[3] / "shared" / "data"
NAMES = sorted(path.name for path in SAMPLES.iterdir())
SHORTEST = "f5 d6 c5 f4 e7 f6 g5 e6 e3"
"""A nine-move wipeout."""
WITH_A_PASS = "f5 f6 d3 g5 h5 h4 f7 h6 pass c5"


def opened(text, **options):
    return records.resume(records.from_text(text, **options))


def reversi(moves):
    return outplay.new_match("reversi", moves=moves).history


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip("the outside test data is absent")
    return SHARED / name


@pytest.mark.parametrize(
    "game",
    [
        *BUILT_IN,
        "gomoku:size=9,exact=true",
        "mnk:columns=7,rows=6,k=5",
        "connect4:columns=9,rows=5",
        "nim:heaps=4/,misere=true",
    ],
)
def test_a_game_comes_back_from_every_format_that_holds_it(game):
    players = ["easy"] * len(outplay.new_match(game).players)
    match = outplay.new_match(game, players, seed=1, auto=False)
    while not match.result and len(match.history) < 70:
        match.step()
    for name in records.formats_for(match):
        text = records.to_text(match, name)
        again = opened(text)
        assert (again.position, again.result) == (match.position, match.result), name
        assert again.history == (() if name == "obf" else match.history), name
        assert records.to_text(again, name) == text


@pytest.mark.parametrize(
    ("game", "start", "moves", "formats"),
    [
        ("tictactoe", None, "b2", ()),
        ("connect4", None, "4", ("digits",)),
        ("connect4", None, "", ()),
        ("connect4:rows=5", None, "4", ()),
        ("reversi", None, "f5", ("sgf", "transcript", "obf")),
        ("reversi", "-" * 27 + "OX------XXX" + "-" * 26 + " O", "d6", ("sgf", "obf")),
        ("reversi", "XO" + "-" * 62 + " X", "", ("sgf", "obf")),
        ("gomoku", None, "h8", ("sgf", "psq")),
        ("gomoku:size=5", "X..../..O../....X/...../.....", "b1", ("sgf",)),
        ("mnk", None, "a1", ()),
    ],
)
def test_only_a_format_that_loses_nothing_is_offered(game, start, moves, formats):
    match = outplay.new_match(game, start=start, moves=moves)
    assert records.formats_for(match) == ("outplay", *formats)
    for name in records.FORMATS:
        if name in ("outplay", *formats):
            assert opened(records.to_text(match, name)).position == match.position
        else:
            with pytest.raises(outplay.InvalidInput, match="can be saved as: outplay"):
                records.to_text(match, name)


@pytest.mark.parametrize(
    ("game", "moves", "name", "text"),
    [
        ("connect4", "4453", "digits", "4453\n"),
        ("reversi", WITH_A_PASS, "transcript", "f5f6d3g5h5h4f7h6c5\n"),
        ("reversi", "f5", "obf", "-" * 27 + "OX------XXX" + "-" * 26 + " O;\n"),
        ("gomoku", "b1 o3", "psq", "Piskvorky 15x15, 0:0, 0\n2,1,0\n15,3,0\n-1\n"),
        ("gomoku", "b1 o3", "sgf", "(;FF[4]CA[UTF-8]GM[4]RU[Freestyle]SZ[15];B[ba];W[oc])\n"),
    ],
)
def test_each_format_is_written_as_its_field_writes_it(game, moves, name, text):
    assert records.to_text(outplay.new_match(game, moves=moves), name) == text


@pytest.mark.parametrize(
    "text",
    [
        "F5F6D3G5H5H4F7H6C5",
        "f5f6d3g5h5h4f7h6PAc5",
        "1.f5f62.d3g5 3. h5 - h4 4. f7-h6 5. c5",
        "f5 f6 d3 g5 h5 h4 f7 h6 -- c5",
        "1. f5 f6\n2. d3 g5\n3. h5 h4\n4. f7 h6\n5. pass c5\n",
        "# round 1\nf5f6\nd3g5h5h4f7h6c5 33-31\n",
        "(;GM[2];B[fe];W[ff];B[dc];W[ge];B[he];W[hd];B[fg];W[hf];B[];W[ce])",
        "(;GM[2]AB[e4][d5]AW[d4][e5]PL[B];B[f5];W[f6];B[d3];W[g5];B[h5];W[h4];B[f7];W[h6];W[c5])",
    ],
)
def test_a_pass_may_be_written_or_left_out(text):
    assert opened(text).history == reversi(WITH_A_PASS)


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4 4 5 3",
        "4,4,5,3",
        "44 53",
        "1. 4 4\n2. 5 3",
        "4\n4\n5\n3",
        "4453 -2",
        '"4453"',
        "4453\t11\n",
    ],
)
def test_connect_four_digits(text):
    assert opened(text).history == (3, 3, 4, 2)


def test_the_sgf_sample_gives_its_main_line_and_names():
    record = records.load(SAMPLES / "othello.sgf")
    assert (record.names, record.start) == (("Zoë", "Second"), None)
    assert records.resume(record).history == reversi(SHORTEST)


def test_the_psq_sample():
    record = records.load(SAMPLES / "gomoku.psq")
    assert (str(record.game), record.names) == ("gomoku:size=20", ("first.zip", "second.zip"))
    assert (record.moves[:2], record.result.winner) == (("j9", "a20"), 0)


def test_psq_names_follow_the_side_that_began():
    assert records.from_text("Piskvorky 15x15, 0:1, 1\n8,8\na\nb\n0").names == ("b", "a")


@pytest.mark.parametrize("name", ["outplay", "sgf", "psq"])
@pytest.mark.parametrize("names", [("a]b\\", "(;B[aa])"), ("1,1,0", "李"), ("", "-1")])
def test_a_name_stays_a_name(name, names):
    record = records.record_of(outplay.new_match("gomoku", moves="h8"), names)
    assert records.from_text(records.to_text(record, name).encode()) == record


@pytest.mark.parametrize(("reason", "code"), [("resignation", "W+R"), ("timeout", "W+T")])
def test_sgf_keeps_an_end_outside_the_rules(reason, code):
    match = outplay.new_match("gomoku", moves="h8")
    match.forfeit(0, reason)
    text = records.to_text(match, "sgf")
    assert f"RE[{code}]" in text
    assert opened(text).result == match.result


def test_sgf_set_up_may_use_rectangles():
    match = opened("(;GM[4]SZ[5]AB[aa:ca]AW[ab:cb];AE[ca][cb];B[ee])")
    assert outplay.position_text(match.position) == "XX.../OO.../...../...../....X"


def test_sgf_names_its_character_set():
    assert records.from_text("(;GM[4]CA[gb2312]PB[黑方])".encode("gbk")).names[0] == "黑方"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4444444", "Move 7: "),
        ("4408", "Move 3: "),
        ("f5d6a1", "Move 3: "),
        ("f5f6d3g5h5h4f7h6c5a1", "Move 10: "),
        ("f5\nd6\nd6", "Move 3: "),
        ("f5d6z9", "Move 3: z9 is off the board"),
        ("f5d6 hello", 'Move 3: "hello"'),
        ("f5pa", "Move 2: "),
        (SHORTEST + " a1", "Move 10: a1 comes after the end"),
        ("(;GM[4];B[hh];W[hh])", "Move 2: h8 is taken"),
        ("(;GM[4];B[hh];B[ii])", "Move 2: Black plays .* White's turn"),
        ("(;GM[4];B[hh];W[zz])", r"Move 2: W\[zz\] is off the board"),
        ("(;GM[4];B[hh];W[h9])", r"Move 2: W\[h9\] is not a point"),
        ("(;GM[4];B[hh];AW[aa])", "in mid-game"),
        ("(;GM[4];B[hh]", "not well-formed"),
        ("(;GM[4]RU[Renju])", "Renju"),
        ("(;SZ[19];B[aa])", "of Go"),
        ("(;GM[2]SZ[10])", "8×8"),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n0,3,0", "Move 2: 0,3,0 is off the board"),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9;8;0\n7,7,0", 'Move 2: "9;8;0"'),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n9 8 0\n-1", 'Move 2: "9 8 0"'),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\n-1\n1,Renju", "Renju"),
        ("-" * 63 + " X;", "not an .obf position"),
        ("4453 2 1234", "not a game of Connect Four"),
        ("\n \n", "empty"),
        ("Dear reader", "begins no record"),
    ],
)
def test_a_fault_is_named_with_its_move(text, message):
    with pytest.raises(outplay.InvalidInput, match=message):
        opened(text)


@pytest.mark.parametrize(
    ("text", "second"),
    [("44\n45\n", ("4", "5")), ("f5d6\nf5f6", ("f5", "f6")), ("(;GM[4])(;GM[2];B[fe])", ("f5",))],
)
def test_one_of_several_games_is_chosen_by_number(text, second):
    assert records.from_text(text, number=2).moves == second
    with pytest.raises(outplay.InvalidInput, match="holds 2 games"):
        records.from_text(text)
    for number in (0, 3):
        with pytest.raises(outplay.InvalidInput, match=f"no game number {number}"):
            records.from_text(text, number=number)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r", " \n\n"])
def test_a_file_reads_the_same_however_it_was_saved(name, encoding, end):
    text = (SAMPLES / name).read_text("utf-8").replace("\n", end)
    assert records.from_text(text.encode(encoding)) == records.load(SAMPLES / name)


def test_the_ffo_positions_offer_the_moves_that_their_file_lists():
    path = shared("reversi/fforum-1-19.obf")
    for number, line in enumerate(path.read_text().splitlines()[:19], 1):
        match = records.resume(records.load(path, number=number))
        listed = {part.strip()[:2].lower() for part in line.split(";")[1:-1]}
        assert listed == {outplay.move_text(match.position, m) for m in match.position.moves()}
        assert records.to_text(match, "obf") == line[:67] + "\n"


def test_a_line_of_ponss_test_set_is_read_without_its_score():
    path = shared("connect4/Test_L3_R1")
    for number, line in enumerate(path.read_text().splitlines()[:20], 1):
        match = records.resume(records.load(path, number=number))
        assert records.to_text(match, "digits") == line.split()[0] + "\n"


@pytest.mark.parametrize("name", NAMES)
def test_a_mangled_file_is_read_or_refused_and_nothing_else(name):
    rng, original = random.Random(name), (SAMPLES / name).read_bytes()
    pieces = [*(bytes([byte]) for byte in b'[](){};:,"\\-09az \n\0\xff'), b"null", b"\xd9\xa3"]
    read = 0
    for _ in range(80):
        data = original
        for _ in range(rng.randint(1, 3)):
            at, source = rng.randrange(len(data) + 1), rng.randrange(len(original))
            piece = rng.choice([b"", rng.choice(pieces), original[source : source + 6]])
            data = data[:at] + piece + data[at + rng.choice((0, 1, 1, 5)) :]
        with contextlib.suppress(outplay.InvalidInput):
            match = opened(data)
            read += 1
            saved = records.to_text(match)
            assert opened(saved).positions == match.positions
    assert 0 < read < 150

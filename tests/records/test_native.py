import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import outplay
from outplay import hooks, records
from outplay.match import Result

SAMPLE = Path(__file__).parent / "samples" / "version-1.json"
STICKS = Path(__file__).parents[2] / "examples" / "sticks.py"


def text_with(**fields):
    return json.dumps(
        {"format": "outplay", "version": 1, "game": "tictactoe", "moves": []} | fields
    )


def reopened(match, **options):
    return records.resume(records.from_text(records.to_text(match)), **options)


def test_the_frozen_sample_is_read_and_written_as_it_was():
    record = records.load(SAMPLE)
    match = records.resume(record)
    assert outplay.position_text(match.position) == "XXO./.O../...."
    assert (match.players, match.seed, match.seconds) == (("human", "aim:70/20/10"), 7, 0.5)
    assert match.result == Result(1, -1, "resignation")
    assert records.to_text(records.record_of(match, record.names)) == SAMPLE.read_text("utf-8")


def test_a_seeded_game_goes_on_as_it_would_have():
    whole = outplay.new_match("connect4", ("easy", "easy"), seed=3)
    half = outplay.new_match("connect4", ("easy", "easy"), 3, auto=False, moves=whole.history[:4])
    assert len(reopened(half).history) == 4
    assert reopened(half, auto=True).history == whole.history


def test_a_resignation_can_be_undone_after_loading():
    match = outplay.new_match(moves="b2")
    match.resign(1)
    again = reopened(match)
    again.undo()
    assert (again.result, again.history) == (None, (4,))


def test_the_rules_outrank_a_claimed_result():
    claim = {"winner": 1, "margin": -1, "reason": "rules"}
    assert records.resume(records.from_text(text_with(result=claim))).result is None


def test_a_function_is_saved_as_a_human():
    match = outplay.new_match(players=(lambda position: 4, "hard"), auto=False)
    assert reopened(match).players == ("human", "hard")


def test_a_built_in_game_given_as_a_position_keeps_its_name():
    match = outplay.new_match(outplay.replay(outplay.load("reversi"), "f5"), moves="d6")
    assert reopened(match).positions == match.positions


def test_a_users_game_is_loaded_only_when_the_user_names_it():
    match = outplay.new_match(f"{STICKS}:sticks=9", moves=[3, 1])
    with pytest.raises(outplay.UnknownGame, match="may not load code"):
        reopened(match)
    assert reopened(match, game=STICKS).positions == match.positions


class Nim(NamedTuple):
    """It has a built-in game's name, and one notation for both of its moves."""

    left: int = 5

    def turn(self):
        return 0

    def moves(self):
        return [(1, 0), (2, 0)]

    def play(self, move):
        return Nim(self.left - move[0])

    def result(self):
        return None if self.left > 0 else 1

    @hooks.move_text
    def name(self, move):
        return "take"


def test_moves_that_share_a_notation_are_kept_apart():
    match = outplay.new_match(Nim(), moves=[(2, 0), (1, 0)])
    assert reopened(match, game=Nim()).history == ((2, 0), (1, 0))
    with pytest.raises(outplay.UnknownGame):
        reopened(match)


def test_the_wrong_game_is_refused():
    with pytest.raises(outplay.InvalidInput, match="record of connect4, not of tictactoe"):
        reopened(outplay.new_match("connect4", moves="44"), game="tictactoe")


@pytest.mark.parametrize(
    "fields",
    [
        {"game": "trap.py"},
        {"game": "TRAP.PY "},
        {"game": "trap.py:Game"},
        {"game": "trap.py:size=3"},
        {"game": "trap:Game"},
        {"game": "trap"},
        {"game": "openspiel:tic_tac_toe"},
        {"players": ["gtp:python trap.py", "human"]},
        {"players": ["human", "trap.py:move"]},
        {"parameters": {"game": "trap.py"}},
    ],
)
def test_a_record_runs_no_code(fields, tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text("open('sprung', 'w').close()\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(outplay.InvalidInput):
        record = records.from_text(text_with(**fields))
        records.formats_for(record)
        records.resume(record, auto=True)
    assert "trap" not in sys.modules
    assert not (tmp_path / "sprung").exists()


def test_a_record_hands_no_text_to_a_users_factory():
    record = records.from_text(text_with(game="mine.py", parameters={"board": "secret.txt"}))
    with pytest.raises(outplay.InvalidInput, match=r"give it yourself: mine\.py:board=secret\.txt"):
        records.resume(record, game="mine.py")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (text_with(moves=["b2", "a1", "b2"]), "Move 3: b2 is taken by X"),
        (text_with(moves=["b2", None]), "Move 2 must be a text"),
        (text_with(version=3), "version 3"),
        (text_with(moves="b2"), '"moves" must be a list'),
        (text_with(players=["human"]), "two texts"),
        (text_with(seconds=1e9), '"seconds"'),
        (text_with(seconds=float("nan")), '"seconds"'),
        (text_with(start="XXXXXXXXX"), "not a position"),
        (text_with(game="gomoku", parameters={"size": 10**8}), "size must be from"),
        (text_with(result={"winner": 2, "reason": "x"}), "winner of 0, 1 or null"),
        (text_with()[:-1] + ', "moves": ["b2"]}', '"moves" twice'),
        (text_with()[:-9], "Line 1, column"),
        ('{"name": "other"}', "not a saved game"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(text, message):
    with pytest.raises(outplay.InvalidInput, match=message):
        records.resume(records.from_text(text))


def test_a_bare_number_is_notation():
    record = records.from_text(text_with(game="connect4", moves=[4, 1]))
    assert records.resume(record).history == (3, 0)


def test_a_record_that_was_pasted_or_rewritten_by_another_tool():
    text = text_with(version=1.0, game="gomoku", parameters={"size": 9.0})
    assert str(records.from_text(f"```json\n{text}\n```\n").game) == "gomoku:size=9"


def test_names_carry_no_control_codes():
    record = records.from_text(text_with(names=["a\x1b[2J\nb", "\u202ec"]))
    assert record.names == ("a[2J b", "c")


@pytest.mark.parametrize(
    "text",
    [
        "[" * 900_000,
        '{"a":' * 150_000,
        '{"seed":' + "9" * 900_000 + "}",
        text_with(moves=["b2"] * 100_000),
        "(;" * 400_000,
        "(;GM[4]C" + "[" * 900_000,
        "(;GM[4]" + ";B[aa]" * 150_000 + ")",
        "(" + " " * 900_000,
        "4" * 900_000,
        "4 " * 400_000 + "x",
        "f5" * 400_000,
        "f5" + " " * 900_000 + "!",
        "-" * 64 + " " * 900_000 + "!",
        "Piskvorky 15x15\n" + "1,1,0\n" * 150_000,
        "Piskvorky 15x15\n1" + " " * 900_000 + ",",
        "4" * 5_000_000,
    ],
    ids=lambda text: text[:12],
)
def test_a_huge_or_nested_file_is_refused_without_long_work(text):
    """Work that grew with the square of the size would run for hours."""
    with pytest.raises(outplay.InvalidInput):
        records.resume(records.from_text(text))

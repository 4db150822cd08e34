"""The line dialogue and the table behind it, through the command as a user runs it."""

import io
import json
import sys
from pathlib import Path

import pytest

from outplay import records
from outplay.cli import main

TWO = "--second human"


@pytest.fixture
def play(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def play(options, typed, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed.replace(", ", "\n") + "\n"))
        assert main(["play", "--seed", "1", *options.split()]) == status
        out, err = capsys.readouterr()
        return out + err * bool(status)

    return play


def games(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_rematch_keeps_the_opening_swaps_the_names_and_adds_up_the_score(play):
    out = play("--first Ann=human --second Ben=human --moves b2a1", "resign, rematch, c3, resign")
    assert "X resigns. O wins." in out and "tictactoe, game 2. X: Ben, O: Ann" in out
    assert out.endswith(
        "O resigns. X wins.\nScore: Ben 2, Ann 0\nrematch, review, undo or quit: \n"
    )
    first, second = games(play(f"{TWO} --moves b2a1 --json", "undo, resign, rematch, c3, quit"))
    assert (first["moves"], second["moves"]) == (["b2"], ["b2", "a1", "c3"])


def test_the_computer_opens_a_rematch_and_the_seed_moves_on(play):
    play("--second easy --save game.json", "resign, rematch, quit")
    first, second = records.load("game.json"), records.load("game-2.json")
    assert (first.players, first.seed, first.result.winner) == (("human", "easy"), 1, 1)
    assert (second.players, second.seed, len(second.moves)) == (("easy", "human"), 2, 1)


def test_a_resumed_game_is_no_opening(play):
    play(f"{TWO} --save game.json", "b2, a1, quit")
    assert games(play("--resume game.json --json", "resign, rematch, quit"))[1]["moves"] == []


def test_undo_takes_back_the_computers_reply_too_but_a_resignation_alone(play):
    out = play("", "a1, resign, undo, undo, undo, quit")
    said = [line for line in out.splitlines() if line.startswith(("Taken", "There"))]
    assert said == [
        "Taken back: the resignation.",
        "Taken back: a1 b2.",
        "There is no move to undo.",
    ]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("rematch", "The game is still on."),
        ("yes", "Nobody has asked"),
        ("hnit", '"hnit" is not a move. Did you mean hint?'),
        ("resign, a1", "The game is over"),
        ("resign, hint", "no move to hint at"),
        ("b2, moves", "Legal moves: a1 b1 c1 a2 c2 a3 b3 c3\n"),
        ("resign, moves", "Legal moves: none"),
        ("?", "  resign   give up the game"),
        ("b2, U", "Taken back: b2."),
        ("b2, a1, review", "The coach found no mistake."),
        ("b2, b1, review", "Move 2, O: b1 threw away a draw"),
    ],
)
def test_each_command_answers_and_play_goes_on(play, typed, words):
    assert words in play(f"{TWO} --seconds 60", f"{typed}, quit")


def test_the_coach_speaks_before_each_move_until_it_is_switched_off(play):
    out = play(f"{TWO} --seconds 60 --moves a1a2b1b2", "coach, c2, coach, a3, quit")
    assert "  c1: wins in 1\n  c2: draws\n  a3 b3 c3: loses in 2\n" in out
    assert "  c1: draws\n" in out and "wins" not in out.partition("The coach is off.")[2]


def test_saving_never_overwrites_another_games_file(play):
    Path("mine.json").write_text("precious")
    out = play(TWO, "b2, save mine.json, save, a1, save, quit")
    assert "mine.json already exists" in out and Path("mine.json").read_text() == "precious"
    assert records.load("tictactoe.json").moves == ("b2", "a1")
    assert "Saved to tictactoe-2.json" in play(TWO, "save, quit")


def test_input_that_ends_in_mid_game_or_never_ends_its_line_is_an_error(play):
    assert "ended before the game did" in play(TWO, "b2", status=2)
    assert "longer than 10,000" in play(TWO, "b" * 20_000, status=2)


@pytest.mark.parametrize(
    ("player", "name", "move"),
    [
        ("best@depth=2", "Computer (best@depth=2)", "c1"),
        ("Max=bots.py:last", "Max", "c3"),
        ("policies:bots.py:edge@depth=1", "policies:bots.py:edge@depth=1", "b3"),
    ],
)
def test_any_player_of_the_arena_takes_a_seat(play, player, name, move):
    Path("bots.py").write_text(
        "def last(position): return max(position.moves())\n"
        "def edge(position, player): return position[player] >> 7 & 1\n"
    )
    out = play(f"--second {player} --moves a1b2b1", "quit")
    assert f"O: {name}\n" in out and f"O plays {move}." in out


def test_a_player_function_that_raises_ends_the_game_with_its_line(play):
    Path("bots.py").write_text("def broken(position):\n    return 1 // 0\n")
    assert "bots.py:2: ZeroDivisionError" in play("--second bots.py:broken", "b2", status=2)


def test_an_aim_owns_to_an_estimate_once_a_game(play):
    out = play("connect4:rows=7 --second aim:lose@nodes=50", "1, 2, resign, rematch, 1, quit")
    assert out.count("goes by an estimate") == 2
    assert "estimate" not in play("--second aim:lose", "b2, quit")


def test_names_are_saved_by_seat_and_come_back(play):
    play("--first Ann=human --second Bob=easy --save game.json", "resign, rematch, quit")
    assert records.load("game-2.json").names == ("Bob", "Ann")
    assert "X: Ann, O: Bob" in play("--resume game.json", "quit")
    assert "X: Ann, O: Computer (hard)" in play("--resume game.json --second hard", "quit")

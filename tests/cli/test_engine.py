import io
import subprocess
import sys

import pytest

from outplay.cli import main


def run(monkeypatch, typed, *arguments):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
    return main(["engine", *arguments])


def test_stdout_carries_the_protocol_alone_whatever_comes_in(monkeypatch, capsys):
    typed = b"\xef\xbb\xbf1 name\r\n" + b"\xff" * 100_000 + b"\n2 protocol_version"
    assert run(monkeypatch, typed, "--protocol", "GTP") == 0
    assert capsys.readouterr().out == "=1 outplay\n\n? unknown command\n\n=2 2\n\n"


HELD_BACK = """
import sys, threading
from outplay.cli import main
from outplay.search import compiling
compiling.native_kernel = lambda *_: threading.Event().wait()
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("arguments", "script", "answers"),
    [
        (
            "gomocup",
            "START 9;INFO rule 0;INFO timeout_turn 0;"
            "BOARD;1,4,1;2,4,2;8,8,1;3,4,2;0,8,1;4,4,2;8,0,1;5,4,2;DONE;END",
            "OK 6,4",
        ),
        (
            "gtp gomoku:size=9 --seconds 0.01",
            "play b b5;play w a5;play b c5;play w a1;play b d5;play w j1;play b e5;genmove w;quit",
            "= " * 8 + "F5 =",
        ),
    ],
)
def test_it_blocks_a_four_and_leaves_while_the_compiler_never_finishes(arguments, script, answers):
    command = [sys.executable, "-c", HELD_BACK, "engine", "--protocol", *arguments.split()]
    typed = script.replace(";", "\n")
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=50)
    assert (done.returncode, done.stdout.split(), done.stderr) == (0, answers.split(), "")


def test_the_time_before_the_command_runs_counts_towards_the_first_move(monkeypatch):
    spent = []
    monkeypatch.setattr("outplay.cli.engine.process_age", lambda: 1000)
    monkeypatch.setattr(
        "outplay.protocols.player.ClockedPlayer.move",
        lambda self, position, allowed, watch: spent.append(watch.spent) or min(position.moves()),
    )
    run(monkeypatch, b"START 5\nBEGIN\nEND\n", "--protocol", "gomocup")
    run(monkeypatch, b"genmove b\nquit\n", "--protocol", "gtp")
    assert [seconds >= 1000 for seconds in spent] == [True, True]


def test_the_game_sets_gtps_board(monkeypatch, capsys):
    assert run(monkeypatch, b"play b j9\nplay w k9\n", "--protocol", "gtp", "gomoku:size=9") == 0
    assert capsys.readouterr().out == "= \n\n? illegal move\n\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--protocol", "uci"], "Choose gomocup or gtp"),
        (["--protocol", "gtp", "connect4"], "no other game"),
        (["--protocol", "gomocup", "reversi"], "no other game"),
        (["--protocol", "gtp", "--player", "human"], "a level or an aim"),
        (["--protocol", "gtp", "--seconds", "0"], "more than 0"),
    ],
)
def test_bad_arguments(monkeypatch, capsys, arguments, message):
    assert run(monkeypatch, b"", *arguments) == 2
    assert message in capsys.readouterr().err

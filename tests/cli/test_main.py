"""The commands that play, solve, analyse and count, as a user runs them."""

import io
import json
import os
import re
import signal
import subprocess
import sys

import pytest

import outplay
from outplay.cli import main
from outplay.records import problems

OUTPLAY = [sys.executable, "-m", "outplay"]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = main(command.split())
        return status, *capsys.readouterr()

    return run


def test_version(run):
    assert run("--version") == (0, f"outplay {outplay.__version__}\n", "")


def test_a_game_goes_on_through_bad_input_to_its_end(run):
    typed = "A1\r\na1\nz9\nhint\n a2 \nundo\n2,1\nb1\nb2\nc1\nc3\nreview\n"
    status, out, _ = run("play --second human", typed)
    assert status == 0
    for words in (
        "a1 is taken by X",
        "z9 is off the board",
        "Hint: b2",
        "Taken back: a2.",
        "[X][X][X]",
        "X wins.",
        "The game is over",
        "a2 threw away a draw",
    ):
        assert words in out


def test_two_computers_play_with_no_input(run):
    status, out, _ = run("play --first best --second best --json")
    game = json.loads(out)
    assert (status, game["winner"], len(game["moves"])) == (0, None, 9)


def test_a_rematch_swaps_the_seats_and_keeps_the_score(run):
    out = run("play --second easy", "resign\nrematch\nresign\n")[1]
    assert "X: Computer (easy), O: You" in out
    assert "Score: Computer (easy) 2, You 0" in out


def test_a_saved_game_resumes_and_is_not_overwritten(run):
    status, _, err = run("play --second human --save game.json", "b2\na1\n")
    assert (status, err) == (2, "The input ended before the game did.\n")
    assert "already exists" in run("play --save game.json")[2]
    out = run("play --resume game.json --save game.json --json", "c3\nquit\n")[1]
    assert json.loads(out)["moves"] == ["b2", "a1", "c3"]


def test_solve_speaks_for_the_side_to_move(run):
    answer = json.loads(run("solve --position XX.OO.... --json")[1])
    assert [answer[key] for key in ("outcome", "margin", "plies", "move")] == ["win", 1, 1, "c1"]


def test_a_file_is_solved_in_order_and_resumes(run, tmp_path):
    (tmp_path / "set").write_text("b2 a1 0\nb2 b1\n")
    command = "solve --file set --workers 1 --out done.jsonl --json"
    first, second = run(command), run(command)
    assert [json.loads(line)["outcome"] for line in first[1].splitlines()] == ["draw", "win"]
    assert second[1] == first[1]
    assert "Resuming" in second[2]


def test_a_limit_that_leaves_a_position_unsolved_exits_with_1(run):
    status, out, err = run("solve --nodes 5")
    assert (status, out, err[:10]) == (1, "", "Not solved")


def test_perft_gives_the_known_counts(run):
    lines = run("perft tictactoe 4 --json")[1].splitlines()
    assert [json.loads(line)["positions"] for line in lines] == [9, 72, 504, 3024]


def test_analyse_explains_and_draws(run, tmp_path):
    out = run("analyse --moves b2 --explain --tree tree.dot")[1]
    assert "open_lines" in out
    assert "64 without" in out
    assert (tmp_path / "tree.dot").read_text().startswith("digraph")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("slove", "Did you mean solve"),
        ("play conect4", "Did you mean connect4"),
        ("play --second bset", "Did you mean best"),
        ("play --seconds 0", "more than 0"),
        ("play --resume missing.json", "Cannot read"),
        ("play --save no/such/folder.json", "Cannot write"),
        ("solve --moves b2b2", "Move 2: b2 is taken"),
        ("solve --file missing", "Cannot read"),
        ("solve --memory lots", "256MiB"),
        ("analyse --tree - --json", "name a file"),
        ("analyse --depth 9999", "whole number from 1"),
        ("analyse --moves a1a2b1b2c1", "game is over"),
        ("perft tictactoe 9999", "whole number from 0"),
    ],
)
def test_bad_input_is_one_line_and_exits_with_2(run, command, words):
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_tic_tac_toe_imports_nothing_heavy():
    script = "import sys, outplay.cli; outplay.cli.main(['play', '--first', 'best']); "
    script += "print('heavy:', {'llvmlite', 'textual', 'rich', 'fastapi'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", script], input=b"quit\n", capture_output=True)
    assert b"X plays" in done.stdout
    assert b"heavy: set()" in done.stdout


def test_an_ascii_locale_gets_no_traceback():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    typed = "ж\nquit\n".encode()
    done = subprocess.run(
        [*OUTPLAY, "play"], input=typed, env=os.environ | ascii_only, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b'"?" is not a legal move' in done.stdout


def test_an_ascii_locale_gets_the_nearest_characters(monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert (main(["games"]), main(["solve", "connect4:columns=20"])) == (0, 2)
    assert b"3x3 board" in sys.stdout.buffer.getvalue()
    assert b"misere play" in sys.stdout.buffer.getvalue()
    assert b"20x6 is no board" in sys.stderr.buffer.getvalue()


@pytest.mark.parametrize(
    ("term", "encoding", "redirected", "expected"),
    [
        ("xterm", "utf-8", None, True),
        ("dumb", "utf-8", None, False),
        ("xterm", "ascii", None, False),
        ("xterm", "utf-8", "stderr", False),
    ],
)
def test_the_app_opens_only_where_it_can_draw(monkeypatch, term, encoding, redirected, expected):
    monkeypatch.setenv("TERM", term)
    monkeypatch.setattr("outplay.cli.menu.run_app", lambda: print("the menu"))
    for name in ("stdin", "stdout", "stderr"):
        stream = io.TextIOWrapper(io.BytesIO(), encoding)
        stream.isatty = lambda name=name: name != redirected
        monkeypatch.setattr(sys, name, stream)
    assert main([]) == 0
    assert sys.stdout.buffer.getvalue().startswith(b"the menu" if expected else b"Usage")


def test_undoing_a_resignation_says_so(run):
    assert "Taken back: the resignation." in run("play", "resign\nundo\nquit\n")[1]


def test_hints_and_aims_say_when_they_are_estimates(run):
    solved = run("play --first aim:draw --seconds 30", "hint\nquit\n")[1]
    assert "Hint: " in solved
    assert "estimate" not in solved
    out = run("play connect4:rows=7 --first aim:draw --seconds 0.01", "hint\n1\nquit\n")[1]
    assert re.search(r"Hint: \d \(estimate\)", out)
    assert (out.count("Red plays"), out.count("aim:draw goes by an estimate")) == (2, 1)


def test_each_line_of_a_file_is_parsed_once(run, tmp_path, monkeypatch):
    lines, parse = [], problems._parse

    def counted(start, line, scored):
        lines.append(line)
        return parse(start, line, scored)

    monkeypatch.setattr(problems, "_parse", counted)
    (tmp_path / "set").write_text("b2 a1\nb2 b1\n")
    assert run("solve --file set --workers 1")[0] == 0
    assert lines == ["b2 a1", "b2 b1"]


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen([*OUTPLAY, *arguments], preexec_fn=heed_ctrl_c, **pipes)


def test_ctrl_c_is_quiet():
    with start("play") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_a_closed_pipe_is_quiet():
    with start("perft", "tictactoe", "3") as process:
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (1, b"")

import io

import pytest

from outplay.cli import main


def run(monkeypatch, typed, *arguments):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
    return main(["engine", *arguments])


def test_stdout_carries_the_protocol_alone_whatever_comes_in(monkeypatch, capsys):
    typed = b"\xef\xbb\xbf1 name\r\n" + b"\xff" * 100_000 + b"\n2 protocol_version"
    assert run(monkeypatch, typed, "--protocol", "GTP") == 0
    assert capsys.readouterr().out == "=1 outplay\n\n? unknown command\n\n=2 2\n\n"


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

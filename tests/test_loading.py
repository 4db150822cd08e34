import pytest

from outplay import GameError, InvalidInput, UnknownGame, load, new_match
from outplay.loading import GameSpec, registered_maker

COUNTDOWN = """\
from typing import NamedTuple

class Countdown(NamedTuple):
    left: int = 3

    def turn(self):
        return self.left % 2

    def moves(self):
        return [1]

    def play(self, move):
        return Countdown(self.left - move)

    def result(self):
        return None if self.left else 1
"""


def test_parameters_are_read_from_the_name_and_written_back():
    spec = GameSpec.parse(" connect4: Columns = 5, rows=4 ")
    assert str(spec) == "connect4:columns=5,rows=4"
    assert type(spec.start()) is type(load("connect4", columns=5, rows=4))
    assert len(list(spec.start().moves())) == 5


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("conect4", "Did you mean connect4"),
        ("connect4:colums=5", "Did you mean columns"),
        ("connect4:columns=five", "must be a whole number"),
        ("connect4:columns=900,rows=900", "connect4"),
        ("tictactoe:size=4", "takes none"),
        ("missing.py", "Cannot read missing.py"),
        ("no_such_module:Game", "Cannot load"),
    ],
)
def test_a_bad_name_is_explained(name, words):
    with pytest.raises(InvalidInput, match=words):
        load(name)


def test_a_file_with_a_bom_and_crlf_loads_and_an_edit_takes_effect(tmp_path):
    path = tmp_path / "count.py"
    path.write_text(COUNTDOWN, encoding="utf-8-sig", newline="\r\n")
    assert (load(path).left, load(path, left=5).left) == (3, 5)
    path.write_text(COUNTDOWN.replace("= 3", "= 4"))
    assert load(path).left == 4


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def turn", "def whose", r"lacks the method turn\(\)"),
        ("self.left - move", "1 // 0", r"count\.py:13: ZeroDivisionError"),
        ("return [1]", "return [1", "SyntaxError"),
        ("return [1]", "return []", "has no moves"),
        ("return [1]", "return ['a']", r"count\.py:13: TypeError"),
        ("self.left % 2", "2", "must be 0 or 1"),
        ("else 1", "else 'won'", "first player's margin"),
    ],
)
def test_a_broken_game_is_blamed_with_its_cause(tmp_path, old, new, words):
    path = tmp_path / "count.py"
    path.write_text(COUNTDOWN.replace(old, new))
    with pytest.raises(GameError, match=words):
        new_match(path, ("easy", "easy"))


def test_a_name_from_outside_never_loads_a_file(tmp_path):
    path = tmp_path / "count.py"
    path.write_text(COUNTDOWN)
    with pytest.raises(UnknownGame):
        registered_maker(str(path))

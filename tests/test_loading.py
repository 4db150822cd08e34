import shutil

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


THEIRS = """
class Pile:
    def __init__(self, size=3, share=0.5):
        self.left, self.share = [size], share
    def turn(self): return self.left[0] % 2
    def moves(self): return [1]
    def play(self, move): self.left[0] -= move
    def result(self): return None if self.left[0] else self.share
"""
HOLDER = """
class Game:
    def __init__(self, *args, **kwargs): self.pile = Pile(*args, **kwargs)
    def turn(self): return self.pile.turn()
    def moves(self): return self.pile.moves()
    def play(self, move): self.pile.play(move)
    def result(self): return self.pile.result()
"""


def test_each_load_gives_a_start_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "fresh_pile.py").write_text(THEIRS)
    monkeypatch.syspath_prepend(tmp_path)
    load("fresh_pile:Pile").play(1)
    assert load("fresh_pile:Pile").left == [3]


@pytest.mark.parametrize("imported", [False, True])
@pytest.mark.parametrize("adopter", [HOLDER, "class Game(Pile): pass"])
def test_the_game_is_the_class_that_adopts_another(tmp_path, adopter, imported):
    (tmp_path / "piles.py").write_text(THEIRS)
    (tmp_path / "adopt.py").write_text(
        ("from piles import Pile\n" if imported else THEIRS) + adopter
    )
    start = load(f"{tmp_path}/adopt.py:size=0,share=5.5")
    assert (type(start).__name__, start.result()) == ("Game", 5.5)


def test_two_games_do_not_get_each_others_neighbours(tmp_path):
    for size in (4, 5):
        (folder := tmp_path / str(size)).mkdir()
        (folder / "piles.py").write_text(THEIRS.replace("size=3", f"size={size}"))
        (folder / "adopt.py").write_text("from piles import Pile")
    assert [load(tmp_path / name / "adopt.py").left for name in "454"] == [[4], [5], [4]]


@pytest.mark.parametrize("neighbour", ["late_steps.py", "late_steps/all.py", "another.py"])
def test_a_neighbour_imported_in_a_method_is_refused_with_the_remedy(tmp_path, neighbour):
    (tmp_path / neighbour).parent.mkdir(exist_ok=True)
    (tmp_path / neighbour).touch()
    (file := tmp_path / "late.py").write_text(COUNTDOWN.replace("return [1]", "import late_steps"))
    with pytest.raises(GameError, match=r"late\.py:10: .*No module named 'late_steps'") as caught:
        new_match(load(file)).play("1")
    assert ("import it at the top" in str(caught.value)) == (neighbour != "another.py")


@pytest.mark.parametrize("late", ["own", "neighbour", "package"])
def test_a_game_that_would_give_another_its_neighbour_is_refused(tmp_path, late):
    steps, rules = f"steps_{late}", f"rules_{late}"
    text = COUNTDOWN.replace("return [1]", f"from {steps} import STEPS; return STEPS")
    file, module = {
        "own": ("game.py", None),
        "neighbour": (f"{rules}.py", rules),
        "package": (f"{rules}/inner.py", f"{rules}.inner"),
    }[late]
    for step in "12":
        (path := tmp_path / step / file).parent.mkdir(parents=True)
        path.write_text(f"import {steps}\n{text}")
        (tmp_path / step / f"{steps}.py").write_text(f"STEPS = [{step}]")
        if module:
            (tmp_path / step / "game.py").write_text(f"from {module} import Countdown")
    first = load(tmp_path / "1/game.py")
    assert first.moves() == load(tmp_path / "1/game.py").moves() == [1]
    with pytest.raises(GameError, match=f'imports "{steps}" in a function'):
        load(tmp_path / "2/game.py")
    assert first.moves() == [1]
    shutil.rmtree(tmp_path / "1")
    assert load(tmp_path / "2/game.py").moves() == [2]


def test_two_games_may_each_import_a_namesake_in_a_function_that_is_never_called(tmp_path):
    for left in "45":
        (folder := tmp_path / left).mkdir()
        (folder / "window.py").write_text("raise SystemExit")
        text = COUNTDOWN.replace("= 3", f"= {left}")
        (folder / "game.py").write_text(f"{text}\ndef main():\n    import window\n")
    assert [load(tmp_path / left / "game.py").left for left in "45"] == [4, 5]


def test_a_dataclass_is_given_its_fields_or_their_factories(tmp_path):
    (file := tmp_path / "data.py").write_text(
        f"from dataclasses import *\n{THEIRS}\n@dataclass\nclass Game(Pile):\n"
        "    left: list = field(default_factory=lambda: [3])\n    share: float = 0\n"
    )
    assert (load(file).left, load(f"{file}:left=5").left) == ([3], [5])
    assert load(f"{file}:share=.5").share == 0.5
    with pytest.raises(InvalidInput, match="share must be a number"):
        load(f"{file}:share=nan")

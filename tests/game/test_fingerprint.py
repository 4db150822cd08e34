import os
import subprocess
import sys
from pathlib import Path

import pytest

from outplay import loading
from outplay.errors import InvalidInput
from outplay.games import BUILT_IN
from outplay.peer import terms
from outplay.peer.messages import Refused, Terms
from tests.dice import DUELS

RULES = '''\
"""Take sticks."""
from pathlib import Path
from typing import NamedTuple

from outplay import hooks
from limits import most

START = int(Path(__file__).with_name("start.txt").read_text())


class Sticks(NamedTuple):
    sticks: int = START
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):  # in an order that changes from run to run
        return [int(take) for take in {"1", "2", "3"} if int(take) <= most(self.sticks)]

    def play(self, move):
        return Sticks(self.sticks - move, 1 - self.player)

    def result(self):
        if self.sticks == 987654 or self.lost():
            return 0
        return None if self.sticks else 1 if self.player else -1

    @hooks.wins_now
    def lost(self):
        return self.sticks == 123456

    @hooks.policy
    def guess(self, player):
        return 7

    def __str__(self):
        return f"é{self.sticks:>{self.player}}" "|" f"{self.player!r:{2}d}{'x'}{self.sticks=}{1:}"


if __name__ == "__main__":
    print("demo")
'''
FILES = {
    "sticks.py": RULES,
    "limits.py": "def most(sticks):\n    return 0 if sticks == 555555 else sticks\n",
    "start.txt": "21",
}
FROZEN = "14028c87bb0bf6c84cf4c725c64f39454e574118e993c94f3a89f1c3aaaac8c5"


@pytest.fixture
def write(tmp_path):
    def write(old="", new="", name="sticks.py", newline="\n", encoding="utf-8"):
        sys.modules.pop("limits", None)
        folder = tmp_path / f"copy {len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        assert any(old in text for text in FILES.values())
        for file, text in FILES.items():
            (folder / file.replace("sticks.py", name)).write_text(
                text.replace(old, new), encoding if file.endswith(".py") else None, newline=newline
            )
        return str(folder / name)

    yield write
    sys.modules.pop("limits", None)


def fingerprint(game):
    return terms.propose(game, 0)[0].rules


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"newline": "\r\n", "encoding": "utf-8-sig"},
        {"newline": "\r"},
        {"name": "Copy of my.game (2).py"},
        {"old": "    ", "new": "\t"},
        {"old": "Take sticks.", "new": "Other words."},
        {"old": "return self.player\n", "new": "return (self.player)  # whose turn\n"},
        {"old": "return 7", "new": "return 8"},
        {"old": "demo", "new": "another demo"},
    ],
    ids=str,
)
def test_the_same_rules_have_the_same_fingerprint_in_any_release(write, change):
    assert fingerprint(write(**change)) == FROZEN


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"3"}', '"4"}'),
        ("987654", "987655"),  # No sample game gets there.
        ("555555", "555556"),  # Nor there, and it is in another file.
        ("123456", "123457"),  # A hook that the rules call.
        ("21", "22"),  # Not in any source.
    ],
)
def test_other_rules_have_another_fingerprint(write, old, new):
    assert fingerprint(write(old, new)) != FROZEN


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_the_order_of_a_set_does_not_matter(write, hash_seed):
    code = (
        "import sys; from outplay.peer import terms; print(terms.propose(sys.argv[1], 0)[0].rules)"
    )
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    printed = subprocess.check_output([sys.executable, "-c", code, write()], env=environment)
    assert printed.decode().strip() == FROZEN


def test_a_package_is_followed_through_its_relative_imports(tmp_path, monkeypatch):
    def in_package(folder, limits):
        package = tmp_path / folder / "stickgames"
        package.mkdir(parents=True)
        changed = {"sticks.py": RULES.replace("from limits", "from .limits"), "limits.py": limits}
        for name, text in (FILES | changed | {"__init__.py": ""}).items():
            (package / name).write_text(text, encoding="utf-8")
        monkeypatch.syspath_prepend(package.parent)
        try:
            return fingerprint("stickgames.sticks:Sticks")
        finally:
            for name in ("stickgames", "stickgames.sticks", "stickgames.limits"):
                del sys.modules[name]

    limits = FILES["limits.py"]
    assert in_package("here", limits) == in_package("site-packages", limits)
    assert in_package("edited", limits.replace("555555", "555556")) != in_package("again", limits)


def test_a_neighbour_that_python_does_not_import_is_no_part_of_the_rules(write):
    game = write()
    Path(game).with_name("typing.py").write_text("stranger = True")
    assert fingerprint(game) == FROZEN


def test_a_file_that_only_wraps_a_game_counts_too(tmp_path):
    def wrapped(limit):
        text = f"from outplay.games import nim\ngame = nim.game\nnim_limit = {limit}\n"
        (tmp_path / "wrap.py").write_text(text)
        return fingerprint(str(tmp_path / "wrap.py"))

    assert wrapped(1) == wrapped(1) != wrapped(2)


def test_each_built_in_game_and_size_has_its_own():
    games = [*DUELS, "connect4:columns=8"]
    assert len(set(map(fingerprint, games))) == len(games)


def test_the_terms_hold_a_files_name_and_not_its_folder(write):
    offered, _ = terms.propose(write() + ":sticks=9", 1)
    assert (offered.game, offered.parameters) == ("sticks.py", {"sticks": 9})
    assert terms.meet(offered, write(name="mine.py")).sticks == 9
    with pytest.raises(Refused, match="other parameters"):
        terms.meet(offered, write() + ":sticks=8")


def test_a_built_in_game_is_offered_under_its_plain_name():
    offered, start = terms.propose("Tic-Tac-Toe", 0)
    assert offered.game == "tictactoe"
    assert terms.meet(offered, None) == start == loading.load("tictactoe")


@pytest.mark.parametrize("name", ["trap.py", "./trap.py:Game", "trap:Game", "trap"])
def test_a_host_cannot_make_the_guest_load_code(tmp_path, monkeypatch, name):
    (tmp_path / "trap.py").write_text("open('sprung', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Refused, match="unknown-game"):
        terms.meet(Terms(name, {}, FROZEN, 0), None)
    assert not (tmp_path / "sprung").exists()


def test_a_host_cannot_hand_text_to_the_guests_own_code(write):
    with pytest.raises(Refused, match="give it yourself"):
        terms.meet(Terms("sticks.py", {"sticks": "/etc/passwd"}, FROZEN, 0), write())


@pytest.mark.parametrize("game", BUILT_IN)
@pytest.mark.parametrize("value", [10**30, -1, "x", (10**9,) * 3])
def test_absurd_parameters_from_a_host_are_refused(game, value):
    for key in (*loading.parameters_of(loading.registered_maker(game)), "unheard_of"):
        with pytest.raises(Refused, match="other-rules"):
            terms.meet(Terms(game, {key: value}, FROZEN, 0), None)


def test_parameters_that_fit_in_no_message_are_refused_at_once(write):
    with pytest.raises(InvalidInput, match="too long"):
        terms.propose(
            write("player: int = 0", "player: int = 0\n    tag: str = ''") + ":tag=" + "x" * 5000, 0
        )

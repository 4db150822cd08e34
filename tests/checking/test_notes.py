"""What `check` says beside its problems, and what it makes of the wider contract."""

import math
from pathlib import Path

import pytest

import outplay
from outplay import hooks
from outplay.checking import check, contract
from outplay.checking.lines import nearest_first
from outplay.games import BUILT_IN

EXAMPLES = sorted(map(str, (Path(__file__).parents[2] / "examples").glob("*.py")))


def report_on(start, games=10):
    return check(start, games=games, seconds=math.inf, backend="python")


class Marks:
    """Two of one's own side by side win."""

    def __init__(self):
        self.board, self.player = [None] * 6, 0

    def turn(self):
        return self.player

    def moves(self):
        return [cell for cell in range(6) if self.board[cell] is None]

    def play(self, move):
        self.board[move], self.player = self.player, 1 - self.player

    def result(self):
        for one, other in zip(self.board, self.board[1:], strict=False):
            if one is not None and one == other:
                return 1 - 2 * one
        return None if None in self.board else 0


class WithHistory(Marks):
    history = ()

    def play(self, move):
        super().play(move)
        self.history = [*self.history, move]


class WithDict(Marks):
    def __init__(self):
        super().__init__()
        self.stones = {}

    def play(self, move):
        self.stones[move] = self.player
        super().play(move)


class Holder:
    def __init__(self):
        self.state = WithHistory()

    def turn(self):
        return self.state.turn()

    def moves(self):
        return self.state.moves()

    def play(self, move):
        self.state.play(move)

    def result(self):
        return self.state.result()


class Counted:
    def __init__(self):
        self.sticks, self.player, self.plies = 12, 0, 0

    def turn(self):
        return self.player

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.sticks]

    def play(self, move):
        self.sticks, self.player, self.plies = self.sticks - move, 1 - self.player, self.plies + 1

    def result(self):
        return None if self.sticks else 2 * self.player - 1


class Limited(Counted):
    def result(self):
        return 0 if self.plies >= 100 else super().result()


class Merged(Counted):
    @hooks.key
    def key(self):
        return self.sticks


@pytest.mark.parametrize(
    ("game", "named"),
    [
        (WithHistory, "history"),
        (WithDict, "the order of stones"),
        (Holder, "state.history"),
        (Counted, "plies"),
    ],
)
def test_an_attribute_that_keeps_equal_boards_apart_is_named_and_is_no_fault(game, named):
    report = report_on(game())
    (note,) = report.notes
    assert f"they differ in {named}." in note.message
    assert report.problems == []


@pytest.mark.parametrize("game", [Marks, Limited, Merged])
def test_what_the_rules_need_or_the_key_leaves_out_is_not_named(game):
    report = report_on(game())
    assert (report.problems, report.notes) == ([], [])


def test_a_game_of_any_moves_and_a_fractional_result_passes(varied):
    report = report_on(outplay.load(varied[0]))
    assert (report.problems, report.notes, report.unjudged) == ([], [], [])
    assert report.solved == report.positions == 35


def test_a_hook_that_was_never_put_to_the_test_is_not_passed():
    class Modest(Marks):
        @hooks.wins_now
        def wins(self):
            return False

    (note,) = report_on(Modest()).unjudged
    assert (note.kind, note.message) == ("wins_now", "it was true in 0 positions")


def test_a_glance_at_a_large_game_is_not_a_pass():
    report = report_on(outplay.load("connect4"), games=1)
    assert {"rules", "result"} <= {note.kind for note in report.unjudged}


class UpsideDown(Marks):
    @hooks.move_text
    def text(self, move):
        return "abc"[move % 3] + str(2 - move // 3)

    @hooks.view
    def picture(self):
        cells = ["." if seat is None else "XO"[seat] for seat in self.board]
        return outplay.grid(cells, 3, first_row="bottom")


class UpsideDownStrs(UpsideDown):
    text = None

    def moves(self):
        return [UpsideDown.text(self, move) for move in super().moves()]

    def play(self, move):
        super().play("abc".index(move[0]) + 3 * (2 - int(move[1])))


@pytest.mark.parametrize("game", [UpsideDown, UpsideDownStrs])
def test_notation_that_contradicts_the_view_is_a_fault(game):
    (problem,) = report_on(game()).problems
    assert "written a2 is drawn on a1" in problem.message


@pytest.mark.parametrize("game", [*BUILT_IN, *EXAMPLES])
def test_no_view_of_ours_contradicts_its_notation(game):
    for _, (position, _) in zip(range(30), nearest_first(outplay.load(game)), strict=False):
        assert contract.drawn(position) is None

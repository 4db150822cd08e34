import enum
import random
from typing import NamedTuple

import pytest

import outplay
from outplay import IllegalMove, InvalidInput, load, notation
from outplay.game import rules
from outplay.games import BUILT_IN


@pytest.mark.parametrize("typed", ["b2", "B2", " b2 ", "2,2", "2 2", "(2, 2)", "5", "\ufeffb2\r\n"])
def test_a_square_is_read_as_people_type_it(typed):
    assert notation.read_move(load("tictactoe"), typed) == 4


@pytest.mark.parametrize("line", ["b2 c1", "B2,C1", "b2c1", "53", "5; 3", "2,2 1,3"])
def test_a_line_of_moves_takes_any_separator(line):
    assert notation.read_moves(load("tictactoe"), line) == [4, 2]


def test_a_pair_that_could_be_one_move_or_two_is_not_guessed():
    assert notation.read_moves(load("tictactoe"), "2,2") == [4]
    assert notation.read_moves(load("connect4"), "1,2") == [0, 1]
    with pytest.raises(InvalidInput, match="Write b1 or 1 2"):
        notation.read_moves(load("tictactoe"), "1,2")


def test_an_illegal_move_is_named_by_its_number():
    with pytest.raises(IllegalMove, match=r"^Move 7: "):
        notation.replay(load("connect4"), "4444444")


def test_control_codes_do_not_reach_a_message():
    with pytest.raises(IllegalMove) as refusal:
        notation.read_move(load("tictactoe"), "\x1b[2J")
    assert "\x1b" not in str(refusal.value)


@pytest.mark.parametrize("text", ["XXX", "OO.......", "[" * 50_000, "." * 200_000], ids=len)
def test_a_bad_position_is_refused(text):
    with pytest.raises(InvalidInput, match="position"):
        notation.from_text(load("tictactoe"), text)


@pytest.mark.parametrize("game", BUILT_IN)
def test_moves_and_positions_round_trip(game):
    start = position = load(game)
    rng, line = random.Random(game), []
    while len(line) < 12 and (moves := rules.legal_moves(position)):
        line.append(rng.choice(moves))
        position = position.play(line[-1])
        text = notation.position_text(position)
        assert notation.position_text(notation.from_text(start, text)) == text
    assert notation.read_moves(start, " ".join(notation.line_texts(start, line))) == line


def test_enums_in_cells_that_start_empty_survive_the_default_position_text():
    class Mark(enum.Enum):
        X = 1
        O = 2  # noqa: E741

    class Row(NamedTuple):
        cells: tuple = ((None,) * 3,) * 2

        def turn(self):
            return sum(cell is not None for cell in self.cells[0]) % 2

        def moves(self):
            return [n for n in range(3) if self.cells[0][n] is None]

        def play(self, move):
            mark = Mark(self.turn() + 1)
            return Row((tuple(mark if n == move else c for n, c in enumerate(self.cells[0])),) * 2)

        def result(self):
            return None if self.moves() else 0

    position = outplay.replay(Row(), [2, 0])
    assert outplay.from_text(Row(), outplay.position_text(position)) == position

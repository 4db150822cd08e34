"""The notation, the paths and the stored form of moves that are no ints."""

import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

import outplay
from outplay import IllegalMove, hooks, notation
from outplay.game import rules
from outplay.game.moves import names_of
from outplay.game.values import same


def game_with(moves, **marked):
    """Each move is noted down, and the third ends the game."""

    class Game:
        def __init__(self):
            self.made = []

        def turn(self):
            return len(self.made) % 2

        def moves(self):
            return moves

        def play(self, move):
            self.made.append(move)

        def result(self):
            return 0 if len(self.made) == 3 else None

    for name, function in marked.items():
        setattr(Game, name, getattr(hooks, name)(function))
    return Game()


def test_a_move_is_written_as_its_parts_and_read_back_in_a_line(varied):
    file, texts = varied
    start = outplay.load(file)
    assert notation.move_texts(start).values() == texts
    line = notation.read_moves(start, ", ".join(texts))
    assert all(map(same, line, rules.legal_moves(start)))
    assert notation.line_texts(start, line) == texts
    assert all(map(same, notation.read_moves(start, notation.stored_line(start, line)), line))


def test_moves_with_the_same_parts_are_told_apart():
    moves = [1, "1", [1], (1, 2), [1, 2], [[1], 2], "1 2", "", None, (), "x" * 500, "x" * 501]
    start = game_with(moves)
    texts = notation.move_texts(start).values()
    assert (texts[0], texts[3], len(set(texts))) == ("1", "1-2", len(moves))
    assert max(map(len, texts)) < 120
    assert all(same(notation.read_moves(start, t)[0], m) for t, m in zip(texts, moves, strict=True))


def test_names_do_not_depend_on_the_order_of_a_set():
    source = (
        "from outplay.game.moves import names_of\n"
        "print(names_of([{'ab', 'cd', 'ef'}, frozenset({'ab', 'cd', 'ef'})]).values())"
    )
    said = {
        subprocess.check_output(
            [sys.executable, "-c", source], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(said) == 1 and b"ab-cd-ef:" in said.pop()


def test_a_board_that_a_move_carries_is_no_part_of_its_name():
    @dataclass
    class Jump:
        to: int
        board: list

    assert names_of([Jump(3, [0] * 64), Jump(4, [1] * 64)]).values() == ["3", "4"]


def test_a_legal_str_is_itself_and_typed_text_is_notation():
    start = game_with(["0", "1", "2"], move_text=lambda self, move: str(int(move) + 1))
    assert notation.read_move(start, "1") == "1"
    assert notation.read_moves(start, "1 2 3") == ["0", "1", "2"]
    assert notation.read_moves(start, notation.stored_line(start, "012")) == ["0", "1", "2"]
    with pytest.raises(IllegalMove):
        notation.read_moves(start, "0")


def test_moves_that_a_hook_writes_alike_are_stored_apart():
    start = game_with([[1], [2]], move_text=lambda self, move: "go")
    assert notation.read_moves(start, notation.stored_line(start, [[2], [1]])) == [[2], [1]]


def test_a_loose_spelling_that_fits_two_moves_is_refused():
    with pytest.raises(IllegalMove):
        notation.read_move(game_with(["Bc3", "bc3"]), "BC3")


def test_a_tuple_stands_for_a_list_and_nothing_else_for_a_move():
    start = game_with([[1, 2], 1])
    assert notation.read_move(start, (1, 2)) == [1, 2]
    for wrong in (None, True, 1.0, object(), [1]):
        with pytest.raises(IllegalMove, match=r"Legal moves: \[1, 2\] 1"):
            notation.read_move(start, wrong)


def test_a_str_that_names_cells_is_clicked_on_them():
    start = game_with(
        ["a1", "a1xb2", "b1a2q", "c9", "pass"], view=lambda _: outplay.grid("....", 2)
    )
    assert outplay.view_of(start).paths.values() == [(0,), (0, 3), (1, 2), (), ()]


@pytest.mark.parametrize("paths", [lambda move: (None, move[1]), {(9, 1): (1,), (9, 2): (2,)}])
def test_moves_that_cannot_be_keys_are_given_paths(paths):
    start = game_with([[9, 1], [9, 2]], view=lambda _: outplay.grid("....", 2, paths=paths))
    assert outplay.view_of(start).paths[[9, 2]] == (2,)
    assert notation.move_texts(start).values() == ["b1", "a2"]


def test_a_position_that_has_changed_is_drawn_again():
    position = game_with([1])
    assert outplay.view_of(position).caption == "made: []"
    position.play(1)
    assert outplay.view_of(position).caption == "made: 1"


def test_a_game_with_no_view_shows_its_grids_and_the_words_of_what_it_holds():
    class Theirs:
        def __str__(self):
            return "+-+\n|\x1b[31mx\x1b[0m|"

    position = game_with([1])
    position.rows, position.state = [[None, 10, 0]] * 2, Theirs()
    lines = ["made: []", "rows:", "   . 10  0", "   . 10  0", "state:", "  +-+", "  |x|"]
    assert outplay.view_of(position).caption.splitlines() == lines
    type(position).__str__ = lambda self: "my own"
    position.made.append(1)
    assert outplay.view_of(position).caption == "my own"


@pytest.mark.parametrize(
    ("before", "after", "path"),
    [
        ("....", "..x.", (2,)),
        ("xo..", "xxx.", (2,)),
        ("b...", "..b.", (0, 2)),
        ("bw..", "..b.", (0, 2)),
        ("bw..", "..B.", (0, 2)),
        ("bw..", ".b..", (0, 1)),
        ("bb..", "..b.", ()),
        ("....", "bb..", ()),
        ("b...", "b...", ()),
    ],
)
def test_a_move_that_names_no_cell_is_clicked_where_it_changes_the_picture(before, after, path):
    start = game_with([frozenset([7])], view=lambda p: outplay.grid(after if p.made else before, 4))
    assert outplay.view_of(start).paths.values() == [path]
    assert notation.move_texts(start).values() == ["7"]


def test_a_traced_move_can_be_typed_as_its_cells():
    start = game_with(["1-3"], view=lambda p: outplay.grid("..b" if p.made else "b..", 3))
    assert notation.read_move(start, "a1c1") == "1-3"


def test_a_swap_stays_a_button():
    start = game_with([1, "swap"], view=lambda p: outplay.grid("o." if p.made else "x.", 2))
    assert outplay.view_of(start).paths.values() == [(1,), ()]


def test_a_game_with_no_view_numbers_a_flat_board_and_names_the_parts_of_a_move():
    @dataclass
    class Step:
        to: int
        source: int | None = None

    position = game_with([Step(4), Step(4, 3)])
    position.made = [None] * 8 + ["x"]
    lines = ["0:. 1:. 2:.", "3:. 4:. 5:.", "6:. 7:. 8:x", "", "A move is to-source."]
    assert outplay.view_of(position).caption.splitlines() == lines


def marking(moves, cell_of):
    """On three columns and two rows."""

    def view(position):
        marked = [cell_of(*move) for move in position.made]
        return outplay.grid([int(cell in marked) for cell in range(6)], 3)

    return game_with(moves, view=view)


@pytest.mark.parametrize(
    ("moves", "cell_of"),
    [
        ([(0, 0), (1, 1), (0, 1), (1, 2), (-1, -1)], lambda row, column: 3 * row + column),
        ([[0, 0], [1, 1], [1, 0], [2, 1], [-1, -1]], lambda x, y: 3 * y + x),
    ],
)
def test_a_row_and_a_column_are_one_cell(moves, cell_of):
    start = marking(moves, cell_of)
    assert outplay.view_of(start).paths.values() == [(0,), (4,), (1,), (5,), ()]
    assert notation.move_texts(start).values()[:4] == ["a1", "b2", "b1", "c2"]


def test_a_row_and_a_column_are_still_read_as_older_records_write_them():
    start = marking([(0, 1), (1, 0)], lambda row, column: 3 * row + column)
    assert notation.read_moves(start, "b1-a1") == [(1, 0)]


def test_a_pair_that_puts_a_piece_elsewhere_is_a_path():
    start = marking([(0, 1), (0, 2), (1, 2)], lambda source, target: target)
    assert notation.move_texts(start).values() == ["a1-b1", "a1-c1", "b1-c1"]
    # The first of these would fit a row and a column.
    start = marking([(0, 0), (4, 4)], lambda source, target: target)
    assert notation.move_texts(start).values() == ["a1-a1", "b2-b2"]

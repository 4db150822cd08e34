from dataclasses import replace

from outplay import load, view_of
from outplay.view import seen_by, turned


def test_a_turned_board_keeps_each_square_by_its_labels():
    view = turned(view_of(load("chess")))
    assert (view.cells[0].name, view.cells[0].x, view.cells[0].y, view.facing) == ("a1", 7, 0, 1)
    labels = {(label.x, label.y): label.text for label in view.labels}
    assert all(labels[cell.x, 8] + labels[-1, cell.y] == cell.name for cell in view.cells)


def test_cells_of_any_size_turn_within_the_same_outline():
    view = replace(view_of(load("kalah")), facing=0)

    def outline(view):
        return sorted((round(c.x, 6), round(c.y, 6), c.width, c.height) for c in view.cells)

    assert outline(turned(view)) == outline(view)
    assert turned(view).cells != view.cells


def test_each_player_sees_their_own_pieces_at_the_bottom():
    for game in ("chess", "draughts"):
        for seat in (0, 1):
            cells = seen_by(view_of(load(game)), seat).cells
            assert {cell.piece.player for cell in cells if cell.piece and cell.y > 4} == {seat}


def test_a_board_that_faces_nobody_never_turns():
    view = view_of(load("reversi"))
    assert turned(view) == seen_by(view, 1) == view

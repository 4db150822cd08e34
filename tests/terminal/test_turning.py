"""Boards with sides and figures, in the app."""

from dataclasses import replace

import pytest

from outplay import load, notation
from outplay.terminal.board_screen import Told
from outplay.terminal.painting import Marks, fit, paint
from outplay.terminal.widgets import Board
from tests.terminal.test_app import by_mouse, shown, sit, until


def top_left(pilot):
    cells = pilot.app.screen.query_one(Board).seen.cells
    return min(cells, key=lambda cell: (cell.y, cell.x)).name


def played(table):
    return notation.line_texts(table.match.start, table.match.history)


def test_the_second_player_has_the_board_turned_and_can_turn_it_back():
    async def script(pilot, table):
        await until(pilot, lambda: pilot.app.screen.state.my_turn)
        assert top_left(pilot) == "h1"
        await by_mouse(pilot, notation.read_move(table.match.position, "Nf6"))
        await until(pilot, lambda: played(table)[1:2] == ["Nf6"])
        await pilot.press("t")
        assert top_left(pilot) == "a8"

    sit(script, "chess", ("easy", "human"), moves="e4")


def test_a_peer_sees_from_its_seat_even_if_a_computer_plays_it():
    async def script(pilot, _):
        screen = pilot.app.screen
        assert top_left(pilot) == "a8"
        screen.post_message(Told(replace(screen.state, mine=(), seat=1), ""))
        await until(pilot, lambda: top_left(pilot) == "h1")

    sit(script, "chess")


def test_the_arrows_follow_the_board_as_it_is_seen():
    async def script(pilot, _):
        board = pilot.app.screen.query_one(Board)
        await pilot.press("t", "up")
        before = board.marks.cursor
        await pilot.press("down")
        assert board.marks.cursor == before + 8

    sit(script, "chess")


def test_a_promotion_is_chosen_from_a_list():
    async def script(pilot, table):
        await by_mouse(pilot, notation.read_move(table.match.position, "a8=R+"))
        await until(pilot, lambda: played(table) == ["a8=R+"])

    sit(script, "chess", start="7k/P7/8/8/8/8/8/K7 w - - 0 1")


@pytest.mark.parametrize("typed", ["Qh5", "qh5", "a1a3"])
def test_a_mistaken_move_neither_quits_nor_plays_another(typed):
    async def script(pilot, table):
        await pilot.press(*typed, "enter")
        await until(pilot, lambda: f'"{typed}" is not a legal' in shown(pilot))
        assert played(table) == []

    sit(script, "chess")


def test_a_queens_move_may_be_typed_small_and_a_lone_q_still_quits():
    async def script(pilot, table):
        await pilot.press(*"qh5", "enter")
        await until(pilot, lambda: played(table)[2:] == ["Qh5+"])
        await pilot.press("q")
        await until(pilot, lambda: "enter quits" in shown(pilot))
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app._exit)

    sit(script, "chess", moves="e4 f6")


def test_a_queens_move_that_is_typed_out_of_turn_does_not_quit():
    async def script(pilot, table):
        screen = pilot.app.screen
        screen.post_message(Told(replace(screen.state, mine=(1,)), ""))
        await until(pilot, lambda: not screen.state.my_turn)
        await pilot.press(*"Qh4")
        assert not pilot.app._exit

    sit(script, "chess")


@pytest.mark.parametrize("room", [(28, 10), (52, 22), (70, 28), (100, 45)])
@pytest.mark.parametrize("colour", [True, False])
@pytest.mark.parametrize(
    ("game", "text"),
    [("chess", "rnbqk3/p7/8/8/8/8/P7/RNBQK3 w - -"), ("draughts", "B:W21,K22:B5,K6")],
)
def test_no_two_kinds_of_piece_look_alike(game, text, colour, room):
    view = notation.view_of(notation.from_text(load(game), text))
    layout = fit(view, *room, colour)
    pieces = {cell.piece for cell in view.cells}

    def picture(piece):
        cells = (replace(view.cells[0], piece=piece), *view.cells[1:])
        return tuple(map(tuple, paint(replace(view, cells=cells), layout, Marks(), colour)))

    assert len({picture(piece) for piece in pieces}) == len(pieces)

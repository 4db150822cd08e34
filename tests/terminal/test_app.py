"""Whole games in the app at 80×24, played by Textual's pilot."""

import asyncio
import random
import re
import time
from pathlib import Path

import pytest
from textual.widgets import Input, OptionList

from outplay import load, new_match, notation, records
from outplay.game import rules
from outplay.games import BUILT_IN
from outplay.terminal.app import Outplay
from outplay.terminal.local import LocalTable
from outplay.terminal.painting import fit
from outplay.terminal.widgets import Board
from tests.varied import write_game

EXAMPLES = Path(__file__).parents[2] / "examples"


def sit(script, game=None, players=("human", "human"), **options):
    table = game and LocalTable(new_match(game, players, auto=False, **options))

    async def run():
        async with Outplay(table).run_test(size=(80, 24)) as pilot:
            await pilot.pause()
            await script(pilot, table)

    asyncio.run(run())


async def until(pilot, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, shown(pilot)
        await pilot.pause(0.02)


def strips(pilot):
    return pilot.app.screen._compositor.render_strips()


def shown(pilot):
    return "\n".join(strip.text for strip in strips(pilot))


def place_of(board, cell):
    return board._corner + board._plan.cells[cell].centre - board.scroll_offset


async def by_mouse(pilot, move):
    screen = pilot.app.screen
    plies = len(screen.state.sheet.history)
    for cell in screen.picker.paths[move]:
        await pilot.click(Board, offset=place_of(screen.query_one(Board), cell))
    if len(screen.state.sheet.history) == plies and move in screen.picker.choices:
        await pilot.click(OptionList, offset=(1, screen.picker.choices.index(move)))


async def by_keys(pilot, move):
    screen = pilot.app.screen
    plies = len(screen.state.sheet.history)
    await pilot.press(*screen.picker.texts[move])
    if len(screen.table.match.history) == plies:
        await pilot.press("enter")


@pytest.mark.parametrize("game", [*BUILT_IN, "gomoku:size=20"])
@pytest.mark.parametrize("colour", [True, False])
def test_every_built_in_board_fits_beside_the_panel(game, colour):
    layout = fit(notation.view_of(load(game)), 52, 22, colour)
    assert layout.width <= 52 and layout.height <= 22
    assert [layout.cell_at(*rect.centre) for rect in layout.cells] == [*range(len(layout.cells))]


@pytest.mark.parametrize("game", [*BUILT_IN, "sticks.py", "hex.py", "order_and_chaos.py"])
def test_every_game_is_played_to_its_end_by_mouse_and_by_keys(game):
    game = str(EXAMPLES / game) if game.endswith(".py") else game
    rng, whole = random.Random(1), new_match(game, seed=1)
    while not whole.result:
        whole.play(rng.choice(rules.legal_moves(whole.position)))
    steps = enumerate(zip(whole.positions, whole.history, strict=False))
    last = [(ply, move) for ply, (before, move) in steps if not rules.is_throw(before)][-4:]

    async def script(pilot, table):
        for ply, move in last:
            await (by_mouse if ply % 2 else by_keys)(pilot, move)
            await until(pilot, lambda ply=ply: len(pilot.app.screen.state.sheet.history) > ply)
        assert (table.match.history, table.match.result) == (whole.history, whole.result)

    sit(script, game, whole.players, moves=whole.history[: last[0][0]], seed=1)


def test_from_the_menu_through_a_game_against_best_to_a_rematch():
    async def script(pilot, _):
        pilot.app.screen.query_one("#seconds", Input).value = "600"  # Enough on any machine.
        await pilot.press("enter")
        await until(pilot, lambda: getattr(pilot.app.screen, "ready", False))
        screen = pilot.app.screen
        while not screen.state.sheet.result:
            plies = len(screen.state.sheet.history)
            await by_mouse(
                pilot, next(move for move in (1, 7, *range(9)) if move in screen.picker.paths)
            )
            await until(
                pilot,
                lambda n=plies: (
                    screen.state.sheet.result or len(screen.state.sheet.history) == n + 2
                ),
            )
        assert screen.state.sheet.result.winner == 1
        await pilot.press("w")
        await until(pilot, lambda: "threw away a draw" in shown(pilot))
        await pilot.press("escape", "r")
        await until(pilot, lambda: screen.state.series.round == 2 and screen.state.my_turn)
        assert (screen.state.mine, screen.state.series.points) == ((1,), (1, 0))

    sit(script)


def test_arrows_coach_hint_undo_save_and_resign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def script(pilot, table):
        await pilot.press("up", "up", "left", "enter", "v", "?")
        await until(pilot, lambda: "Hint: b2" in shown(pilot) and "b2 draws" in shown(pilot))
        await pilot.press("5", "enter", "u", "s", "enter")
        await until(pilot, lambda: "Saved" in shown(pilot))
        assert records.load("tictactoe.json").moves == ("a1",)
        await pilot.press("x", "y")
        await until(pilot, lambda: "O resigns. X wins." in shown(pilot))
        await pilot.press("escape")
        await until(pilot, lambda: "breakthrough" in shown(pilot))

    sit(script, "tictactoe", seconds=600)


@pytest.mark.parametrize(
    ("game", "keys", "played", "words"),
    [
        ("tictactoe", "d4\n", [], "d4 is off the board"),
        ("tictactoe", "10\n", [], "10 is off the board"),
        ("tictactoe", "2,2\n1\n", ["b2", "a1"], "X to move"),
        ("tictactoe", "B2b2", ["b2"], "b2 is taken"),
        ("tictactoe", "a1\nb1\nc1\n", ["a1", "b1", "c1"], "O to move"),
        ("gomoku", "h1\b2", ["h2"], "to move"),
        ("connect4", "4\n48", ["4", "4"], "is not a legal move"),
        ("gomoku", "h1\nh10", ["h1", "h10"], "to move"),
    ],
)
def test_typing_plays_what_was_meant_and_nothing_else(game, keys, played, words):
    async def script(pilot, table):
        await pilot.press(*({"\n": "enter", "\b": "backspace"}.get(key, key) for key in keys))
        await until(pilot, lambda: words in shown(pilot))
        assert notation.line_texts(table.match.start, table.match.history) == played

    sit(script, game)


def test_a_second_choice_before_the_table_answers_is_not_played():
    async def script(pilot, table):
        screen = pilot.app.screen
        options = screen.query_one(OptionList)
        for _ in range(2):
            chosen = OptionList.OptionSelected(options, options.get_option_at_index(0), 0)
            screen.on_option_list_option_selected(chosen)
        assert table.match.history == (1,)

    sit(script, str(EXAMPLES / "sticks.py"))


def test_a_move_that_is_undone_leaves_the_list_of_moves():
    async def script(pilot, table):
        await pilot.press(*"a1c3u")
        await until(pilot, lambda: "O to move" in shown(pilot) and "c3" not in shown(pilot))
        await pilot.press(*"b2")
        await until(pilot, lambda: re.search("1 +a1 +b2", shown(pilot)))

    sit(script, "tictactoe")


def test_a_hint_is_marked_for_one_turn():
    async def script(pilot, table):
        board = pilot.app.screen.query_one(Board)
        await pilot.press("?")
        await until(pilot, lambda: board.marks.hint == {4})
        await pilot.press(*"c3")
        await until(pilot, lambda: "X to move" in shown(pilot))
        assert not board.marks.hint

    sit(script, "tictactoe", moves="a1", seconds=600)


@pytest.mark.parametrize("picked", [False, True])
def test_a_piece_is_dragged_whether_or_not_it_is_picked(picked):
    async def script(pilot, table):
        board = pilot.app.screen.query_one(Board)
        at = {cell.name: place_of(board, index) for index, cell in enumerate(board.view.cells)}
        if picked:
            await pilot.click(Board, offset=at["b2"])
        for origin, target in [("g2", "g5")] * (not picked) + [("b2", "c3")]:
            await pilot.mouse_down(Board, offset=at[origin])
            await pilot.mouse_up(Board, offset=at[target])
        await pilot.pause()
        assert notation.line_texts(table.match.start, table.match.history) == ["b2-c3"]

    sit(script, "breakthrough")


def test_the_menu_opens_a_record_of_a_game_file_once_that_is_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sticks.py").write_bytes((EXAMPLES / "sticks.py").read_bytes())
    records.save(new_match("sticks.py", ("human", "human"), moves="3"), "s.json")

    async def script(pilot, _):
        async def answer(key, text):
            await pilot.press(key)
            pilot.app.screen.query_one(Input).value = text
            await pilot.press("enter")
            await pilot.pause()

        games = pilot.app.screen.query_one(OptionList)
        count = games.option_count
        await answer("f", "nope.py")
        await until(pilot, lambda: "Cannot read nope.py" in shown(pilot))
        await answer("o", "s.json")
        await until(pilot, lambda: "This is a record of" in shown(pilot))
        for _ in range(2):
            await answer("f", str(tmp_path / "sticks.py"))
        assert games.option_count == count + 1
        await answer("o", "s.json")
        await until(pilot, lambda: getattr(pilot.app.screen, "ready", False))
        assert pilot.app.screen.state.sheet.history == (3,)

    sit(script)


def test_two_computers_pause_and_step():
    async def script(pilot, table):
        await pilot.press("p")
        plies = len(table.match.history)
        await pilot.press(".")
        await until(pilot, lambda: len(table.match.history) > plies)
        await pilot.pause(0.7)
        assert len(table.match.history) == plies + 1
        table.pace = 0
        await pilot.press("p")
        await until(pilot, lambda: pilot.app.screen.state.sheet.result)

    sit(script, "reversi", ("easy", "easy"))


def test_no_color_tells_the_players_apart_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")

    async def script(pilot, table):
        await until(pilot, lambda: "(○)" in shown(pilot))
        styles = {segment.style for strip in strips(pilot) for segment in strip if segment.style}
        assert all(c is None or c.is_default for s in styles for c in (s.color, s.bgcolor))

    sit(script, "gomoku", moves="h8 h9")


def test_the_review_opens_at_the_deciding_move_and_steps_between_mistakes():
    async def script(pilot, table):
        table.resign()
        await until(pilot, lambda: "resigns" in shown(pilot))
        await pilot.press("w")
        await until(pilot, lambda: "Move 3, X" in shown(pilot))
        assert "b1??" in shown(pilot) and "b3??" in shown(pilot) and "a1?" not in shown(pilot)
        for key, words in (("up", "Move 2, O"), ("down", "Move 3, X"), ("home", "2 mistakes")):
            await pilot.press(key)
            await until(pilot, lambda words=words: words in shown(pilot))

    sit(script, "tictactoe", moves="b2 b1 b3 a1", seconds=600)


@pytest.mark.parametrize(
    ("players", "praised"), [(("human", "easy"), True), (("easy", "human"), False)]
)
def test_only_a_human_who_beat_the_computer_is_praised(players, praised):
    async def script(pilot, table):
        await until(pilot, lambda: "X wins." in shown(pilot))
        assert ("Well played!" in shown(pilot)) == praised

    sit(script, "tictactoe", players, moves="a1 a2 b1 b2 c1")


def test_moves_of_any_kind_are_chosen_from_the_list_or_typed(varied):
    file, texts = varied

    async def script(pilot, table):
        await pilot.press("question_mark")
        await until(pilot, lambda: f"Hint: {texts[3]}" in shown(pilot))
        await pilot.press("enter")
        for made, way in enumerate((by_keys, by_mouse, by_mouse), 1):
            await until(pilot, lambda made=made: len(pilot.app.screen.state.sheet.history) == made)
            await way(pilot, list(pilot.app.screen.picker.texts)[-1])
        await until(pilot, lambda: "First wins by 1.5." in shown(pilot))

    sit(script, file, seconds=60)


def test_the_arrows_choose_from_a_list_that_typing_has_narrowed(tmp_path):
    async def script(pilot, table):
        await pilot.press(*"7-", "down", "enter")
        await until(pilot, lambda: table.match.history == ([7, 1],))
        assert str(tmp_path)[:8] not in shown(pilot) and "fill_list.py" in shown(pilot)

    sit(script, write_game(tmp_path, "list"))


def test_every_one_of_six_seats_is_shown():
    async def script(pilot, table):
        assert shown(pilot).count("●") == 6

    sit(script, "pig:players=6", ["human"] * 6)

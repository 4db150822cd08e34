"""The screen on which a game is played."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Button, Footer, OptionList, Static

from outplay.coach import Hint, MoveValue
from outplay.errors import OutplayError, printable
from outplay.game.moves import Stored
from outplay.game.rules import form_of
from outplay.match.players import HUMAN
from outplay.terminal import palette, panel
from outplay.terminal.advice import Adviser
from outplay.terminal.background import BackgroundTask
from outplay.terminal.dialogs import Ask, Confirm
from outplay.terminal.layout import neighbour
from outplay.terminal.local import LocalTable
from outplay.terminal.painting import Marks
from outplay.terminal.picking import Picker
from outplay.terminal.plain import move_words
from outplay.terminal.review_screen import ReviewScreen
from outplay.terminal.table import Table, TableState
from outplay.terminal.widgets import Board, Moves, moves_for

_PACE = {0: 0.6, 1: 0.2}
"""The least seconds for a computer's move, by the number of people who play a duel. In any other
game, several moves follow each other as if nobody played."""
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


@dataclass
class Told(Message):
    state: TableState
    message: str


class BoardScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "hint", "hint", key_display="?"),
        Binding("r,R", "rematch", "rematch"),
        Binding("w,W", "review", "review"),
        Binding("p,P,space", "pause", "pause"),
        Binding("full_stop", "step", "step", key_display="."),
        Binding("v,V", "coach", "coach"),
        Binding("t,T", "turn", "turn"),
        Binding("u,U", "undo", "undo"),
        Binding("x,X", "resign", "resign"),
        Binding("s,S", "save", "save"),
        Binding("escape", "menu", "menu", key_display="esc"),
        Binding("q,Q", "app.quit", "quit"),
        Binding("y,Y", "answer(True)", show=False),
        Binding("n,N", "answer(False)", show=False),
    ]

    state: TableState
    picker: Picker

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self._local = table if isinstance(table, LocalTable) else None
        self._adviser = Adviser(table)
        self._hinting, self._coaching = (
            BackgroundTask(self, self.note),
            BackgroundTask(self, self.note),
        )
        self.coach_on = False
        self.values: tuple[MoveValue, ...] = ()
        self._hint: Stored | None = None
        self._cursor: int | None = None
        self._last: frozenset[int] = frozenset()
        self._moves: list[tuple[int, str]] = []
        self._listed: list[Stored] = []
        self._lines: list[Text] = []
        self._typed = self._note = ""
        self._moved = self._spare_enter = self._browsing = False

    def compose(self) -> ComposeResult:
        with Horizontal(id="main"):
            yield Board()
            with Vertical(id="panel"):
                yield Static(id="title")
                yield Static(id="seats")
                yield Static(id="headline")
                yield Static(id="note")
                with Horizontal(id="consent", classes="buttons"):
                    yield Button("Yes (y)", compact=True, action="screen.answer(True)", id="yes")
                    yield Button("No (n)", compact=True, action="screen.answer(False)", id="no")
                yield OptionList(compact=True, markup=False)
                yield moves_for(self._local.match.start) if self._local else Moves()
        yield Footer(compact=True)

    def on_mount(self) -> None:
        for button in self.query(Button):
            button.can_focus = False
        if self._local:
            match = self._local.match
            people = match.players.count(HUMAN) if form_of(match.start).is_duel else 0
            self._local.pace = _PACE.get(people, 0)
        self.table.open(self._listen)

    def _listen(self, state: TableState, message: str) -> None:
        self.post_message(Told(state, message))

    def on_unmount(self) -> None:
        self._hinting.close()
        self._coaching.close()
        self.table.close()

    @property
    def ready(self) -> bool:
        """Whether the table has been heard from."""
        return hasattr(self, "picker")

    def on_told(self, told: Told) -> None:
        old, state = self.state if self.ready else None, told.state
        self.state, self._moved = state, False
        self.query_one(Board).seat = state.side
        if old is None or _moment(old) != _moment(state):
            self._begin_turn(old)
        asked = old is not None and state.series.request not in (None, old.series.request)
        self._note = told.message or ("" if asked else self._note)
        self.refresh_bindings()
        self._draw()

    def _begin_turn(self, old: TableState | None) -> None:
        state = self.state
        self.picker = Picker(state.sheet.position, active=state.my_turn)
        self._hint, self.values, self._typed, self._note = None, (), "", ""
        plies = len(state.sheet.history)
        grown = (
            old
            and old.series.round == state.series.round
            and state.sheet.line[: len(old.sheet.line)] == old.sheet.line
        )
        kept = len(self._moves) if grown else 0
        self._moves[kept:] = [move_words(state, ply) for ply in range(kept, plies)]
        sheet, self._last = state.sheet, frozenset()
        if chosen := [ply for ply, seat in enumerate(sheet.throwers) if seat is None]:
            self._last = panel.cells_of(sheet.positions[chosen[-1]], sheet.history[chosen[-1]])
        if self._cursor is not None and self._cursor >= len(self.picker.view.cells):
            self._cursor = None
        if old is None and state.my_turn:
            texts = list(self.picker.texts.values())
            example = printable(texts[len(texts) // 2], 24)
            how = (
                "Choose from the list"
                if self._only_buttons()
                else "Click, use the arrows and enter"
            )
            self._note = f"{how}, or type {example}."
        self._hinting.cancel()
        self._consult()
        self.set_focus(self.query_one(OptionList) if self._only_buttons() else None)

    def _only_buttons(self) -> bool:
        return bool(self.picker.choices) and not self.picker.open

    def note(self, text: str) -> None:
        """Show a passing message beside the board."""
        self._note = text
        if self.ready:
            self._draw()

    def _draw(self) -> None:
        state, picker = self.state, self.picker
        self._draw_board()
        title = printable(state.title) + (
            f" · game {state.series.round}" if state.series.round > 1 else ""
        )
        self.query_one("#title", Static).update(Text(title))
        seats = panel.seats_text(state, picker.view, not self.app.no_color)
        self.query_one("#seats", Static).update(seats)
        paused = bool(self._local and self._local.paused)
        self.query_one("#headline", Static).update(panel.headline(state, paused))
        verb = "quits" if self._asks_to_quit() else "plays"
        notes = [
            Text(printable(text, 400), style)
            for text, style in (
                (self._typed and f"> {self._typed}", "bold"),
                (self._typed and f"enter {verb}, esc clears", palette.MUTED),
                (state.question, f"bold {palette.GOLD}"),
                (state.asking and f"{state.asking} Waiting for an answer…", ""),
                (self._note, ""),
                (state.status, palette.MUTED),
            )
            if text
        ]
        self.query_one("#note", Static).update(Text("\n").join(notes))
        self.query_one("#consent").display = bool(state.question)
        self._draw_list()
        self.query_one(Moves).show(self._moves, len(self._moves))

    def _draw_board(self) -> None:
        picker = self.picker
        marks = Marks(
            last=self._last,
            hint=picker.cells_of(self._hint),
            picked=frozenset(picker.picked) | picker.going_with(self._cursor),
            open=picker.pointed_out,
            cursor=picker.aim(self._cursor) if self._cursor is not None and picker.paths else None,
            values=picker.placed(self.values),
        )
        self.query_one(Board).show(picker.view, marks)

    def _draw_list(self) -> None:
        """The moves to choose from, or else the coach's values. Either can be clicked."""
        picker, options = self.picker, self.query_one(OptionList)
        choices = picker.choices
        wanted = set(choices) if picker.picked and choices else None
        if self._typed and self._only_buttons():
            choices = picker.begun(self._typed)
            wanted = set(choices)
        values = [v for v in self.values if wanted is None or picker.stored[v.move] in wanted]
        # The coach also speaks to one who only watches, and then there is nothing to pick.
        listed = [picker.stored.get(v.move, v.text) for v in values] or choices
        lines = panel.value_lines(values) or [Text(printable(picker.texts[m])) for m in listed]
        options.display = bool(listed)
        if (listed, lines) != (self._listed, self._lines):
            self._listed, self._lines = listed, lines
            options.set_options(lines)
        if self.focused is options and listed and options.highlighted is None:
            options.highlighted = 0

    def on_board_hovered(self, event: Board.Hovered) -> None:
        if self.ready:
            self._cursor, self._spare_enter = event.cell, False
            self._draw_board()

    def on_board_pressed(self, event: Board.Pressed) -> None:
        if self.ready:
            self._click(event.cell)

    def on_board_dragged(self, event: Board.Dragged) -> None:
        if self.ready and self.picker.carry(event.origin, event.cell):
            self._click(event.cell)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._listed):
            self._play(self._listed[event.option_index])

    def _click(self, cell: int) -> None:
        picker = self.picker
        if not self.state.my_turn or self._moved or cell >= len(picker.view.cells):
            return
        was_picked, self._typed, self._note = picker.picked, "", ""
        move = picker.click(cell)
        if move is not None:
            self._play(move)
            return
        if not (picker.picked or was_picked):
            self._note = f"{printable(picker.view.cells[cell].name)} cannot be played."
        self._draw()
        self.set_focus(self.query_one(OptionList) if self._only_buttons() else None)
        self._draw_list()

    def _play(self, move: Stored) -> None:
        # Until the table answers, a second click would be a move in a position that is gone.
        if self.state.my_turn and not self._moved:
            self._moved = self._try(lambda: self.table.play(move))

    def _try(self, request: Callable[[], None]) -> bool:
        try:
            request()
        except OutplayError as error:
            self.note(str(error))
            return False
        return True

    def on_key(self, event: events.Key) -> None:
        if self.ready and self._takes(event.key, event.character if event.is_printable else None):
            event.stop()
            event.prevent_default()
            self._draw()

    def _takes(self, key: str, char: str | None) -> bool:
        """Use a key for the move in the making, if it is meant for that and not for a command."""
        picker, listing = self.picker, self.focused is not None
        # A typed move is played at its last key. An enter from habit must not play another.
        spare, self._spare_enter = self._spare_enter, False
        if spare and key == "enter":
            return True
        # After the arrows, enter takes the move that they came to, and not the half that is typed.
        browsing, self._browsing = self._browsing, listing and key in ("up", "down")
        if key == "escape" and (self._typed or picker.picked):
            self._typed, picker.picked = "", ()
            self.set_focus(self.query_one(OptionList) if self._only_buttons() else None)
        elif key == "enter" and self._asks_to_quit():
            self.app.call_later(self.app.run_action, "quit")
        elif key == "backspace":
            self._typed = self._typed[:-1]
        elif not self.state.my_turn:
            # A queen's move that is typed too early must not quit either.
            waiting = bool(self.state.mine) and not (self.state.sheet.result or self.state.closed)
            self._typed = key if waiting and key in ("q", "Q") and picker.starts_a_move(key) else ""
            if not self._typed:
                return False
        elif key == "enter" and self._typed and not browsing:
            self._submit()
        elif char and self._is_typing(char):
            self._typed, self._note = self._typed + char, ""
            if picker.is_whole(self._typed):
                self._spare_enter = True
                self._submit()
        elif key in ("tab", "shift+tab"):
            self.set_focus(None if listing or not self._listed else self.query_one(OptionList))
        elif listing or not picker.view.cells or key not in (*_ARROWS, "enter", "space"):
            return False
        elif self._cursor is None:
            cells = sorted(picker.open) or [0]
            self._cursor, self._typed = cells[len(cells) // 2], ""
        elif key in _ARROWS:
            self._typed = ""
            self._cursor = neighbour(self.query_one(Board).seen, self._cursor, *_ARROWS[key])
            self.query_one(Board).reveal(self._cursor)
        else:
            self._click(self._cursor)
        return True

    def _is_typing(self, char: str) -> bool:
        """A key that begins a legal move types it. Its capital is then still the command."""
        if self._typed:
            return True
        if char.lower() in "yn" and self.state.question:
            return False
        commands = " ?.rwpvuxsq" + "t" * (self.picker.view.facing is not None)
        return self.picker.starts_a_move(char) or char.lower() not in commands

    def _asks_to_quit(self) -> bool:
        """Where `q` begins a move, it is the command only if enter follows."""
        return self._typed in ("q", "Q") and "q" not in map(str.lower, self.picker.texts.values())

    def _submit(self) -> None:
        typed, self._typed = self._typed, ""
        self._try(lambda: self._play(self.picker.read(typed)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if not self.ready:
            return False
        state, helped = self.state, self.table.engine_help
        live = not (state.sheet.result or state.closed)
        return {
            "hint": live and helped and bool(state.mine),
            "coach": live and helped,
            "undo": not state.closed and bool(state.mine or self._local),
            "resign": live and bool(state.mine),
            "rematch": bool(state.sheet.result) and not state.closed,
            "review": bool(state.sheet.result),
            "pause": live and bool(self._local) and not state.mine,
            "step": live and bool(self._local) and not state.mine,
            "turn": self.picker.view.facing is not None,
            "save": bool(self._local),
            "menu": bool(self._local),
            "answer": bool(state.question),
        }.get(action, True)

    def action_hint(self) -> None:
        state = self.state

        def job(stop: threading.Event) -> None:
            self._hinting.report(stop, self._show_hint, self._adviser.hint(state, stop))

        if state.my_turn:
            self.note("Looking for a hint…")
            self._hinting.start(job)

    def _show_hint(self, hint: Hint) -> None:
        self._hint = self.picker.stored.get(hint.move)
        self.note(f"Hint: {hint.words}")
        if self._hint is not None and self._hint in self._listed:
            self.query_one(OptionList).highlighted = self._listed.index(self._hint)

    def action_coach(self) -> None:
        self.coach_on, self.values = not self.coach_on, ()
        self.note("The coach is looking…" if self.coach_on else "The coach is off.")
        self._consult()

    def _consult(self) -> None:
        """A quick look first, so that values appear at once, and then a longer one."""
        state = self.state

        def job(stop: threading.Event) -> None:
            for share in (0.2, 2):
                values = self._adviser.values(state, stop, share)
                self._coaching.report(stop, self._show_values, values)
                if stop.is_set() or all(value.outcome or value.exact for value in values):
                    return

        self._coaching.cancel()
        watching = not (state.mine or state.sheet.result)
        if self.coach_on and self.table.engine_help and (state.my_turn or watching):
            self._coaching.start(job)

    def _show_values(self, values: tuple[MoveValue, ...]) -> None:
        self.values = values
        self.note("" if self._note == "The coach is looking…" else self._note)

    def action_turn(self) -> None:
        self.query_one(Board).flip()

    def action_undo(self) -> None:
        self._try(self.table.undo)

    def action_resign(self) -> None:
        def decided(yes: bool | None) -> None:
            if yes:
                self._try(self.table.resign)

        self.app.push_screen(Confirm("Resign this game?"), decided)

    def action_rematch(self) -> None:
        self._try(self.table.rematch)

    def action_answer(self, yes: bool) -> None:
        self._try(lambda: self.table.answer(yes))

    def action_pause(self) -> None:
        if self._local:
            self._local.pause(not self._local.paused)

    def action_step(self) -> None:
        if self._local:
            self._local.step()

    def action_review(self) -> None:
        self.app.push_screen(ReviewScreen(self.state, self._adviser, self.query_one(Board).flipped))

    def action_save(self) -> None:
        local = self._local
        assert local

        def named(name: str | None) -> None:
            if name and self._try(lambda: local.save(Path(name))):
                self.note(f"Saved to {name}.")

        self.app.push_screen(Ask("Save the game as:", str(local.free_file())), named)

    def action_menu(self) -> None:
        def decided(yes: bool | None) -> None:
            if yes:
                self.app.call_later(self.app.run_action, "menu")

        if self.state.sheet.history and self.state.mine and not self.state.sheet.result:
            self.app.push_screen(Confirm("Leave this game unfinished?"), decided)
        else:
            decided(True)


def _moment(state: TableState) -> tuple[object, ...]:
    """A change in any of these begins a new turn; a change of status alone does not."""
    return state.series.round, state.sheet.line, state.sheet.result, state.my_turn

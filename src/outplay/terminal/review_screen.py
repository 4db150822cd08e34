"""The screen that steps through a finished game with the coach."""

import threading
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from outplay import notation
from outplay.coach import Review, Step
from outplay.errors import printable
from outplay.terminal import palette, panel
from outplay.terminal.advice import Adviser
from outplay.terminal.background import BackgroundTask
from outplay.terminal.painting import Marks
from outplay.terminal.plain import move_words, sides_of
from outplay.terminal.table import TableState
from outplay.terminal.widgets import Board, Moves, ValueGraph, moves_for


class ReviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "go(-1)", "back"),
        Binding("right,space", "go(1)", "forward"),
        Binding("up", "mistake(-1)", "previous mistake"),
        Binding("down", "mistake(1)", "next mistake"),
        Binding("home", "go(-100000)", show=False),
        Binding("end", "go(100000)", show=False),
        Binding("t,T", "turn", "turn"),
        Binding("escape,w", "dismiss", "game", key_display="esc"),
        Binding("q,Q", "app.quit", "quit"),
    ]

    def __init__(self, state: TableState, adviser: Adviser, flipped: bool = False) -> None:
        super().__init__()
        self._state, self._adviser = state, adviser
        self._board = Board()
        self._board.seat, self._board.flipped = state.side, flipped
        self._reviewing = BackgroundTask(self, self._say)
        self._moves = [move_words(state, ply) for ply in range(len(state.sheet.history))]
        self.review: Review | None = None
        self.number = len(state.sheet.history)
        """How many of the game's moves are on the board."""

    def compose(self) -> ComposeResult:
        with Horizontal(id="main"):
            yield self._board
            with Vertical(id="panel"):
                first = sides_of(self._state)[0]
                yield Static(Text(f"Review · up favours {first}"), id="title")
                yield ValueGraph()
                yield Static(id="verdict")
                yield moves_for(self._state.sheet.start)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        def job(stop: threading.Event) -> None:
            def progress(done: int, total: int) -> None:
                self._reviewing.report(stop, self._say, f"Reviewing… {done} of {total}")

            self._reviewing.report(
                stop, self._arrive, self._adviser.review(self._state, stop, progress)
            )

        self._say("Reviewing…")
        self._draw()
        self._reviewing.start(job)

    def on_unmount(self) -> None:
        self._reviewing.close()

    def _say(self, text: str | Text) -> None:
        self.query_one("#verdict", Static).update(Text.assemble(text))

    def _arrive(self, review: Review) -> None:
        self.review = review
        self._moves = [
            (mover, text + step.mark)
            for (mover, text), step in zip(self._moves, review.steps, strict=True)
        ]
        first = review.decisive or next(iter(review.mistakes), None)
        self._go_to(first.number if first else self.number)

    def _go_to(self, number: int) -> None:
        self.number = max(0, min(number, len(self._moves)))
        self._draw()

    def _draw(self) -> None:
        state, number, marks = self._state, self.number, Marks()
        step = self.review.steps[number - 1] if self.review and number else None
        if number:
            before = state.sheet.positions[number - 1]
            played = panel.cells_of(before, state.sheet.history[number - 1])
            marks = Marks(last=played)
            if step and step.better:
                better = panel.cells_of(before, step.better.move)
                values = dict.fromkeys(better, step.better) if len(better) == 1 else {}
                marks = Marks(wrong=played, hint=better, values=values)
        self._board.show(notation.view_of(state.sheet.positions[number]), marks)
        self.query_one(Moves).show(self._moves, number)
        if self.review:
            self.query_one(ValueGraph).show(self.review, number)
            self._say(self._words(step, self.review))

    def _words(self, step: Step | None, review: Review) -> Text:
        mistakes = len(review.mistakes)
        found = f"{mistakes or 'No'} mistake{'s' * (mistakes != 1)} found."
        luck = "".join(f"\n{line}" for line in review.luck_words(sides_of(self._state)))
        if step is None:
            return Text.assemble(("The start\n", "bold"), found, (luck, palette.MUTED))
        side = sides_of(self._state)[step.player]
        return Text.assemble(
            (f"Move {step.number}, {side}\n", f"bold {palette.BAD}" if step.verdict else "bold"),
            printable(review.words_for(step), 300),
            ("" if mistakes else f"\n{found}", palette.GOOD),
            (luck, palette.MUTED),
        )

    def on_moves_chosen(self, event: Moves.Chosen) -> None:
        self._go_to(event.number)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "turn" or notation.view_of(self._state.sheet.start).facing is not None

    def action_turn(self) -> None:
        self._board.flip()

    def action_go(self, moves: int) -> None:
        self._go_to(self.number + moves)

    def action_mistake(self, way: int) -> None:
        numbers = [step.number for step in self.review.mistakes][::way] if self.review else []
        self._go_to(next((n for n in numbers if (n - self.number) * way > 0), self.number))

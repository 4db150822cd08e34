"""A game as a dialogue of lines, for pipes, screen readers and `--plain`."""

import difflib
import queue
import sys
from collections import deque
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from outplay import notation
from outplay.errors import IllegalMove, InvalidInput, OutplayError, printable
from outplay.files.stdin import MAX_LINE, read_line_later
from outplay.game import rules
from outplay.match.scoresheet import moves_in_common
from outplay.match.words import points_text, result_words
from outplay.notation.drawing import stated_view
from outplay.terminal.local import LocalTable
from outplay.terminal.plain import board_text, move_words, sides_of
from outplay.terminal.table import Table, TableState
from outplay.view import seen_by

if TYPE_CHECKING:
    from outplay.terminal.advice import Adviser

_HELP = {
    "hint": "suggest a move",
    "coach": "switch on or off the value of every move",
    "undo": "take back your last move, or your resignation",
    "moves": "list the legal moves",
    "board": "show the board again",
    "resign": "give up the game",
    "review": "show where the game turned",
    "rematch": "play again, with the seats changed",
    "save": "write the game to a file: save, or save FILE",
    "quit": "leave",
}
_SHORT = {"q": "quit", "exit": "quit", "?": "help", "u": "undo", "y": "yes", "n": "no"}
_LISTED = 40


def _needs_a_list(state: TableState) -> bool:
    """Whether the picture gives no clue to the moves, and they are more than a number to type."""
    paths = stated_view(state.sheet.position).paths or {}
    return not any(paths.values()) and not all(isinstance(move, int) for move in paths)


def talk(table: Table) -> None:
    """Play at the table until `quit`, the end of the input, or the table's closing."""
    try:
        _Dialogue(table).run()
    finally:
        table.close()


class _Dialogue:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._local = table if isinstance(table, LocalTable) else None
        self._typed = sys.stdin is not None and sys.stdin.isatty()
        self._events: queue.SimpleQueue[tuple[TableState, str] | str | None] = queue.SimpleQueue()
        self._lines: deque[str | None] = deque()
        self._state: TableState | None = None
        self._reading = self._prompting = self._coaching = self._leaving = False

    @property
    def state(self) -> TableState:
        assert self._state
        return self._state

    @cached_property
    def _adviser(self) -> "Adviser":
        from outplay.terminal.advice import Adviser  # The first move need not wait for the coach.

        return Adviser(self._table)

    def run(self) -> None:
        self._table.open(lambda state, message: self._events.put((state, message)))
        try:
            self._hear()
            while True:
                while not self._events.empty():
                    self._hear()
                if self._is_done():
                    return
                self._advance()
        finally:
            self._end_prompt()

    def _is_done(self) -> bool:
        watched_out = self._local and not self.state.mine and self.state.sheet.result
        return bool(self._leaving or self.state.closed or watched_out)

    def _advance(self) -> None:
        state = self.state
        due = not state.asking and bool(state.my_turn or state.question or state.sheet.result)
        # A script is written ahead, so it waits its turn. A person need not wait for a friend.
        if not (due or (self._typed and not self._local)):
            self._hear()
            return
        if due and not self._prompting:
            print(self._prompt(), end="", flush=True)
            self._prompting = True
        if not self._lines:
            if not self._reading:
                read_line_later(self._events.put)
            self._reading = True
            self._hear()
            return
        line, self._reading = self._lines.popleft(), False
        if line is None:
            if not (self._typed or state.sheet.result):
                raise InvalidInput("The input ended before the game did.")
            self._leaving = True
            return
        if len(line) > MAX_LINE:
            raise InvalidInput(f"A line is longer than {MAX_LINE:,} characters, the limit.")
        if not (self._typed and sys.stdout.isatty()):
            print(printable(line.strip()))
        self._prompting = False
        try:
            self._obey(line.strip("\ufeff").strip())
        except OutplayError as error:
            self._say(str(error))

    def _prompt(self) -> str:
        if self.state.question:
            return "yes or no: "
        if self.state.sheet.turn is None:
            return "rematch, review, undo or quit: "
        return f"{sides_of(self.state)[self.state.sheet.turn]} to move: "

    def _end_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            print(flush=True)

    def _say(self, text: str) -> None:
        self._end_prompt()
        print(text, flush=True)

    def _hear(self) -> None:
        event = self._events.get()
        if isinstance(event, tuple):
            self._show(*event)
        else:
            self._lines.append(event)

    def _show(self, state: TableState, message: str) -> None:
        old, self._state = self._state, state
        sides = sides_of(state)
        if message:
            self._say(printable(message, 500))
        if old is None or old.series.round != state.series.round:
            self._introduce(first=old is None)
        elif old.sheet.line != state.sheet.line:
            kept = moves_in_common(old.sheet, state.sheet)
            if undone := [move_words(old, ply)[1] for ply in range(kept, len(old.sheet.history))]:
                self._say(f"Taken back: {' '.join(undone)}.")
            for ply in range(kept, len(state.sheet.history)):
                self._tell(ply)
        elif old.sheet.result and not state.sheet.result:
            resigned = old.sheet.result.reason == "resignation"
            self._say(f"Taken back: the {'resignation' if resigned else 'forfeit'}.")
        changed = old is None or (old.series.round, old.sheet.line) != (
            state.series.round,
            state.sheet.line,
        )
        # A computer's reply follows at once, and one board then shows both moves.
        if changed and (state.my_turn or state.sheet.result or not (self._local and state.mine)):
            self._board()
            if self._coaching and state.my_turn:
                self._values()
            elif state.my_turn and _needs_a_list(state):
                self._moves(_LISTED)
        if state.sheet.result and (changed or (old and old.sheet.result != state.sheet.result)):
            self._say(result_words(state.sheet.result, sides))
            if state.series.round > 1:
                pair = zip(state.names, state.series.points, strict=True)
                self._say(
                    "Score: " + ", ".join(f"{printable(n)} {points_text(s)}" for n, s in pair)
                )
        if state.status and not self._local and state.status != (old and old.status):
            self._say(printable(state.status, 500))
        request = state.question or state.asking
        if request and state.series.request != (old and old.series.request):
            self._say(printable(request, 200))
        if old and (old.question, old.sheet.result) != (state.question, state.sheet.result):
            self._end_prompt()

    def _tell(self, ply: int) -> None:
        mover, text = move_words(self.state, ply)
        done = f"plays {text}" if self.state.sheet.throwers[ply] is None else f"throws {text[1:-1]}"
        self._say(f"{sides_of(self.state)[mover]} {done}.")

    def _introduce(self, first: bool) -> None:
        state = self.state
        seats = zip(sides_of(state), state.names, strict=True)
        title = printable(state.title) + (
            f", game {state.series.round}" if state.series.round > 1 else ""
        )
        self._say(f"{title}. " + ", ".join(f"{side}: {printable(name)}" for side, name in seats))
        texts = list(notation.move_texts(state.sheet.position).values())
        if first and state.mine and texts:
            words = "hint, undo" if self._table.engine_help else "undo, resign"
            example = printable(texts[len(texts) // 2])
            self._say(f"Type a move such as {example}, or {words}, help or quit.")
        throwers = state.sheet.throwers
        chosen = max((ply for ply, seat in enumerate(throwers) if seat is None), default=-1)
        for ply in range(chosen + 1, len(throwers)):
            self._tell(ply)

    def _obey(self, line: str) -> None:
        if not line:
            return
        word, _, argument = line.partition(" ")
        name = _SHORT.get(word.lower(), word.lower())
        commands = self._commands(argument.strip())
        state = self.state
        try:
            move = notation.read_move(state.sheet.position, notation.as_notation(line))
        except IllegalMove:
            if name in commands and (name == "save" or not argument):
                return commands[name]()
            if nearest := difflib.get_close_matches(name, commands, n=1, cutoff=0.7):
                raise InvalidInput(
                    f'"{printable(line)}" is not a move. Did you mean {nearest[0]}?'
                ) from None
            if state.my_turn or state.sheet.result:
                raise
        else:
            if state.my_turn or state.sheet.result:
                return self._table.play(move)
        raise InvalidInput(f"It is {printable(state.names[state.sheet.turn or 0])}'s turn.")

    def _commands(self, argument: str) -> dict[str, Callable[[], None]]:
        table = self._table
        return {
            "hint": self._hint,
            "coach": self._coach,
            "undo": table.undo,
            "moves": self._moves,
            "board": self._board,
            "resign": table.resign,
            "review": self._review,
            "rematch": table.rematch,
            "save": lambda: self._save(argument),
            "yes": lambda: table.answer(True),
            "no": lambda: table.answer(False),
            "help": self._help,
            "quit": self._quit,
        }

    def _board(self) -> None:
        view = seen_by(notation.view_of(self.state.sheet.position), self.state.side)
        self._say(f"\n{board_text(view)}\n")

    def _moves(self, most: int = rules.MAX_MOVES) -> None:
        sheet = self.state.sheet
        texts = [] if sheet.result else notation.move_texts(sheet.position).values()
        listed = " ".join(printable(text, 200) for text in texts[:most]) or "none"
        rest = f" and {len(texts) - most:,} more, which moves lists" if len(texts) > most else ""
        self._say(f"Legal moves: {listed}{rest}")

    def _hint(self) -> None:
        self._say(f"Hint: {printable(self._adviser.hint(self.state).words, 100)}")

    def _coach(self) -> None:
        if not self._coaching:
            self._adviser.require_help(self.state)
        self._coaching = not self._coaching
        self._say(f"The coach is {'on' if self._coaching else 'off'}.")
        if self._coaching and self.state.my_turn:
            self._values()

    def _values(self) -> None:
        alike: dict[str, list[str]] = {}
        for value in self._adviser.values(self.state) if self._table.engine_help else ():
            alike.setdefault(value.words, []).append(printable(value.text))
        for words, texts in alike.items():
            self._say(f"  {' '.join(texts)}: {words}")

    def _review(self) -> None:
        review, sides = self._adviser.review(self.state), sides_of(self.state)
        for step in review.mistakes:
            words = printable(review.words_for(step), 400)
            self._say(f"Move {step.number}, {sides[step.player]}: {words}")
        if not review.mistakes:
            self._say("The coach found no mistake.")
        for line in review.luck_words(sides):
            self._say(line)

    def _save(self, name: str) -> None:
        if self._local is None:
            raise InvalidInput("To keep a record of a game with a friend, start it with --save.")
        path = Path(name.strip("\"'")) if name else self._local.free_file()
        self._local.save(path)
        self._say(f"Saved to {printable(str(path), 200)}.")

    def _help(self) -> None:
        self._moves()
        off = [] if self._table.engine_help else ["hint", "coach"]
        for name, text in _HELP.items():
            if name not in off and (self._local or name != "save"):
                self._say(f"  {name:<8} {text}")

    def _quit(self) -> None:
        self._leaving = True

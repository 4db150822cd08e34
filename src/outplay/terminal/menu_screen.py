"""The screen on which a game, its options and its players are chosen."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Button, Footer, Input, Label, OptionList, Select, Static

from outplay import loading, notation
from outplay.engine.limits import check_seconds
from outplay.errors import InvalidInput, OutplayError, printable
from outplay.game import Position
from outplay.loading import GameSpec
from outplay.match import Match
from outplay.match.players import HUMAN, SPECS
from outplay.match.scoresheet import Scoresheet
from outplay.terminal.dialogs import Ask
from outplay.terminal.local import LocalTable
from outplay.terminal.widgets import Board
from outplay.view import View

_ODDS = "aim by odds"
_SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")


@dataclass
class Chosen(Message):
    """A game is ready to be played."""

    table: LocalTable


class _Games(OptionList):
    """A click shows a game, and enter plays it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.play", "play")]


def _row(label: str, field: Input | Select[str], **options: str) -> Horizontal:
    return Horizontal(Label(Text(label)), field, classes=f"row {options.get('kind', '')}")


def _label(game: str) -> str:
    """A game's name without its folders."""
    return PureWindowsPath(game).name


class MenuScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "app.focus_next", "options"),
        Binding("o", "open", "open a record"),
        Binding("f", "file", "game file"),
        Binding("q,Q", "app.quit", "quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._names = list(loading.registered_games())
        self._game = self._names[0]
        self._shown: int | None = None
        self._seats = 2
        self._defaults: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        players = [(spec, spec) for spec in (*SPECS, _ODDS)]
        with Horizontal(id="main"):
            with Vertical(id="games"):
                yield Static("outplay", id="brand")
                yield _Games(*self._names, compact=True, markup=False)
            with Vertical(id="preview"):
                yield Board()
                yield Static(id="about")
            with VerticalScroll(id="form", can_focus=False):
                for seat in _SEATS:
                    player = HUMAN if seat == _SEATS[0] else "best"
                    choice = Select(players, value=player, allow_blank=False, compact=True, id=seat)
                    yield _row(seat, choice)
                    odds = Input("70/20/10", compact=True, id=f"{seat}-odds")
                    yield _row("w/d/l", odds, kind="odds")
                yield Vertical(id="parameters")
                yield _row("seconds", Input("1", compact=True, id="seconds"))
                yield _row("start", Input(placeholder="moves, position", compact=True, id="start"))
                yield Button(
                    "Play", variant="primary", compact=True, action="screen.play", id="play"
                )
                yield Static(id="problem")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.query_one(_Games).highlighted = 0

    async def on_option_list_option_highlighted(self) -> None:
        await self._follow_the_list()

    async def _follow_the_list(self) -> None:
        index = self.query_one(_Games).highlighted or 0
        if index == self._shown:
            return
        self._shown, self._game, self._defaults, about = index, self._names[index], {}, ""
        with suppress(OutplayError):  # The preview meets the same error, and shows it.
            maker = loading.find_maker(self._game)
            about = (maker.__doc__ or "").strip().partition("\n\n")[0]
            for key, value in loading.parameters_of(maker).items():
                text = str(GameSpec("", {key: value})).partition("=")[2]
                if GameSpec.parse(f":x={text.replace(',', '')}").parameters["x"] == value:
                    self._defaults[key] = text
        self.query_one("#about", Static).update(Text(printable(" ".join(about.split()), 200)))
        fields = self.query_one("#parameters")
        await fields.remove_children()
        await fields.mount_all(
            _row(key, Input(text, compact=True, name=key)) for key, text in self._defaults.items()
        )
        self.query_one("#start", Input).clear()
        self._preview()

    def on_select_changed(self) -> None:
        self._show_seats()

    def _show_seats(self) -> None:
        for number, seat in enumerate(_SEATS):
            choice = self.query_one(f"#{seat}", Select)
            row, odds = choice.parent, self.query_one(f"#{seat}-odds").parent
            assert row and odds
            row.display = number < self._seats
            odds.display = number < self._seats and choice.value == _ODDS

    def on_input_changed(self) -> None:
        self._preview()

    def on_input_submitted(self) -> None:
        self.action_play()

    def _complain(self, problem: object) -> None:
        self.query_one("#problem", Static).update(Text(printable(str(problem), 400)))

    def _preview(self) -> None:
        try:
            view, problem = notation.view_of(self._set_up()[1].position), ""
            self._seats = len(view.players)
        except OutplayError as error:
            view, problem = View(), str(error)
        self.query_one(Board).show(view)
        self._show_seats()
        self._complain(problem)

    def _set_up(self) -> tuple[GameSpec, Scoresheet, float]:
        changed = ",".join(
            f"{field.name}={field.value.replace(',', '/')}"
            for field in self.query("#parameters Input").results(Input)
            if field.value.strip() not in ("", self._defaults.get(field.name or ""))
        )
        game = GameSpec.parse(f"{self._game}:{changed}") if changed else GameSpec(self._game)
        text = self.query_one("#start", Input).value.strip()
        typed = self.query_one("#seconds", Input).value.strip() or "1"
        try:
            seconds = float(typed.replace(",", "."))
        except ValueError:
            raise InvalidInput(f'seconds must be a number, not "{printable(typed)}".') from None
        check_seconds(seconds)
        return game, _set_up(game.start(), text), seconds

    def _player(self, seat: str) -> str:
        spec = str(self.query_one(f"#{seat}", Select).value)
        return f"aim:{self.query_one(f'#{seat}-odds', Input).value}" if spec == _ODDS else spec

    def action_play(self) -> None:
        self.call_later(self._play)

    async def _play(self) -> None:
        # Enter can overtake the news that an arrow key has chosen another game.
        await self._follow_the_list()
        try:
            game, sheet, seconds = self._set_up()
            match = Match(sheet, game, [*map(self._player, _SEATS[: sheet.seats])], seconds=seconds)
        except OutplayError as error:
            self._complain(error)
        else:
            self.post_message(Chosen(LocalTable(match, opening=sheet.history)))

    def action_open(self) -> None:
        def named(path: str | None) -> None:
            from outplay import records

            if not path:
                return
            try:
                record = records.load(path)
                own = self._file_for(record.game.name)
                self.post_message(Chosen(LocalTable(records.resume(record, game=own))))
                if record.notes:
                    self.app.notify(
                        printable(" ".join(record.notes), 600), markup=False, timeout=15
                    )
            except OutplayError as error:
                self._complain(error)

        self.app.push_screen(Ask("Open the record in this file:"), named)

    def _file_for(self, game: str) -> str | None:
        """A record may not load code, but it may be of a file that the person has loaded."""
        label = _label(game)
        if not label.partition(":")[0].endswith(".py"):
            return game if game in self._names else None
        for name in (self._game, *reversed(self._names)):
            if _label(name) == label:
                return name
        raise InvalidInput(f"This is a record of {label}. Load that file first, with f.")

    def action_file(self) -> None:
        def named(path: str | None) -> None:
            if not path:
                return
            try:
                loading.find_maker(path)
            except OutplayError as error:
                self._complain(error)
                return
            games = self.query_one(_Games)
            if path not in self._names:
                self._names.append(path)
                games.add_option(printable(_label(path)))
            games.highlighted = self._names.index(path)
            self._preview()

        self.app.push_screen(Ask("Load a game of your own, such as my_game.py:"), named)


def _set_up(start: Position, text: str) -> Scoresheet:
    """From a position's text, or else from moves."""
    with suppress(InvalidInput):
        if text:
            return Scoresheet.of(notation.from_text(start, text))
    return Scoresheet.of(start, text)

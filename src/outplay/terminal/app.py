"""The full-screen app: a menu, the board and the review."""

import logging
import os
import sys
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import Theme

from outplay.terminal import palette
from outplay.terminal.board_screen import BoardScreen
from outplay.terminal.menu_screen import Chosen, MenuScreen
from outplay.terminal.table import Table

_THEME = Theme(
    "outplay",
    primary=palette.ACCENT,
    accent=palette.GOLD,
    foreground=palette.TEXT,
    background=palette.BACKGROUND,
    surface=palette.SURFACE,
    panel=palette.SURFACE,
    success=palette.GOOD,
    error=palette.BAD,
    variables={"footer-background": palette.BACKGROUND, "footer-key-foreground": palette.ACCENT},
)


class Outplay(App[None]):
    """Opens at a table's board, or with none, at the menu."""

    TITLE = "outplay"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False, priority=True)
    ]

    def __init__(self, table: Table | None = None) -> None:
        # Textual turns colours into greys for NO_COLOR, unless it is in ANSI mode: then into none.
        plain = "NO_COLOR" in os.environ
        super().__init__(ansi_color=plain or None)
        self.set_class(plain, "plain")
        self.register_theme(_THEME)
        self.theme = "outplay"
        self._table = table
        self._log_handler = _Notes(self)

    def on_mount(self) -> None:
        logging.getLogger("outplay").addHandler(self._log_handler)
        self.push_screen(BoardScreen(self._table) if self._table else MenuScreen())

    def on_unmount(self) -> None:
        logging.getLogger("outplay").removeHandler(self._log_handler)

    def on_chosen(self, event: Chosen) -> None:
        if isinstance(self.screen, MenuScreen):
            self.push_screen(BoardScreen(event.table))

    def action_menu(self) -> None:
        if any(isinstance(screen, MenuScreen) for screen in self.screen_stack):
            self.pop_screen()
        else:
            self.switch_screen(MenuScreen())

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def note(self, text: str) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, BoardScreen):
                screen.note(text)


class _Notes(logging.Handler):
    """Shows what the engine says, such as that it is compiling, beside the board."""

    def __init__(self, app: Outplay) -> None:
        super().__init__(logging.INFO)
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        self._app.call_later(self._app.note, record.getMessage())


def run_app(table: Table | None = None) -> None:
    """Take over the terminal until the person quits."""
    app, interval = Outplay(table), sys.getswitchinterval()
    # An interpreted search holds the GIL. Short turns keep the screen quick meanwhile.
    sys.setswitchinterval(0.0005)
    try:
        app.run()
    finally:
        sys.setswitchinterval(interval)
    if app.return_code:
        raise SystemExit(app.return_code)

"""Play in a terminal: a full-screen app, and a line dialogue for pipes. Both sit at a `Table`."""

import os
import sys

from outplay.terminal.table import Table, TableState

__all__ = ["Table", "TableState", "sit_at"]


def has_screen() -> bool:
    """Whether a person is at a terminal that can show the full-screen app."""
    # Textual draws on stderr, in characters that only Unicode has.
    return (
        all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
        and sys.stderr.encoding.lower().startswith("utf")
        and os.environ.get("TERM") != "dumb"
    )


def sit_at(table: Table, *, plain: bool = False) -> None:
    """Play until the person leaves: on the board if there is a screen, else line by line."""
    if plain or not has_screen():
        from outplay.terminal.dialogue import talk

        talk(table)
    else:
        from outplay.terminal.app import run_app

        run_app(table)

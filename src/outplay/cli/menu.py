"""`outplay` with no command."""

from outplay.terminal.app import run_app


def command() -> None:
    """Choose a game and its players."""
    run_app()

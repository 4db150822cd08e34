"""The errors that outplay raises. Each message names the cause and what would work."""

import importlib
from collections.abc import Iterable
from typing import Any


class OutplayError(Exception):
    """The base of every error that is meant to be shown to a user as it is."""


class InvalidInput(OutplayError, ValueError):
    """An argument, a name or a text that cannot be used."""


class UnknownGame(InvalidInput):
    """No game has this name."""


class IllegalMove(InvalidInput):
    """The move is not one of the legal moves."""


class OutOfTurn(IllegalMove):
    """The move came from the player who is not to move."""


class GameOver(IllegalMove):
    """The game has ended, so there is no move to make or to find."""


class GameError(OutplayError):
    """A game, a policy or a player function broke the contract, or raised."""


class Unsolved(OutplayError):
    """The solver reached a limit before it had a proof."""


class MissingExtra(OutplayError, ImportError):
    """An optional library is not installed."""


def require(module: str, extra: str) -> Any:
    """A library of an optional extra, or an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise MissingExtra(
            f'{module} is not installed. In outplay\'s folder, run: pip install ".[{extra}]"'
        ) from None


def printable(text: str, limit: int = 60) -> str:
    """Outside text, made safe to show: no control codes, and no longer than `limit`."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:limit])
    return shown + "…" if len(text) > limit else shown


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known names, or else all of them."""
    import difflib

    names = list(known)
    nearest = difflib.get_close_matches(given[:100].lower(), names, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(names)}."

"""Imports a library that is an optional extra."""

import importlib
from typing import Any

from outplay.errors import OutplayError


class MissingExtra(OutplayError, ImportError):
    """An optional library is not installed."""


def require(module: str, extra: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise MissingExtra(
            f'{module} is not installed. In outplay\'s folder, run: pip install ".[{extra}]"'
        ) from None

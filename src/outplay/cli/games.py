"""`outplay games`."""

import inspect
import sys

from outplay.cli.options import Json
from outplay.cli.output import print_json
from outplay.errors import OutplayError, printable
from outplay.loading import GameSpec, registered_games, registered_maker, settings_of


def command(as_json: Json = False) -> None:
    """List the built-in games and those of installed packages, with their parameters."""
    names = list(registered_games())
    width = max(map(len, names)) + 2
    for name in names:
        try:
            maker = registered_maker(name)
        except OutplayError as error:
            # One broken package must not hide the other games.
            print(f"{printable(name)} cannot be loaded: {error}", file=sys.stderr)
            continue
        about = (inspect.getdoc(maker) or "").partition("\n")[0]
        settings = {key: value for key, value in settings_of(maker).items() if _plain(value)}
        if as_json:
            print_json({"name": name, "description": about, "parameters": settings})
            continue
        print(f"{printable(name):<{width}}{printable(about, 200)}".rstrip())
        if settings:
            print(" " * width + printable(str(GameSpec(name, settings)), 200))


def _plain(value: object) -> bool:
    """Whether a default is one that could be typed."""
    parts = value if isinstance(value, tuple) else (value,)
    return all(isinstance(part, int | float | str) for part in parts)

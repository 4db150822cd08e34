"""Remembers how each game's class was last loaded, which the class itself does not show."""

from typing import NamedTuple

from outplay.game import Position

_MOST = 256


class Loaded(NamedTuple):
    name: str
    """As it is named from any folder."""
    file: str | None
    """The user's file, if it was named by one."""
    module: str
    parameters: str
    """Those that differ from their defaults, in the order of the alphabet."""
    start: Position


_loaded: dict[type, Loaded] = {}


def remember(loaded: Loaded) -> None:
    _loaded.pop(type(loaded.start), None)
    _loaded[type(loaded.start)] = loaded
    for game in list(_loaded)[:-_MOST]:
        _loaded.pop(game, None)


def last_loaded(game: type) -> Loaded | None:
    return _loaded.get(game)

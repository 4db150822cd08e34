"""The games that a browser may name, and the way from its choices to a `Match`."""

import inspect
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from outplay import loading, notation
from outplay.engine import Engine
from outplay.errors import InvalidInput, UnknownGame, printable, suggestion
from outplay.game import Position, consistency
from outplay.game.moves import Stored
from outplay.games import BUILT_IN
from outplay.loading import GameSpec, Maker
from outplay.match import Match
from outplay.match.scoresheet import Forfeit, Scoresheet
from outplay.web.limits import MAX_PARAMETER

Parameter: TypeAlias = bool | int | float | tuple[int, ...]


@dataclass(frozen=True)
class Setup:
    """A game as far as it has gone, as plain data."""

    game: str
    parameters: dict[str, Parameter] = field(default_factory=dict)
    start: str | None = None
    moves: tuple[Stored, ...] = ()
    seconds: float = 1
    forfeit: Forfeit | None = None


@dataclass(frozen=True)
class Catalogue:
    """The registered games, and the local user's own under their files' names."""

    own: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def of(games: Iterable[str]) -> "Catalogue":
        """Load the local user's games now, so that a fault in one stops the server's start."""
        own: dict[str, str] = {}
        for game in games:
            spec = GameSpec.parse(game)
            if spec.parameters:
                raise InvalidInput(f"Give {spec.name} alone. Its parameters are set on the page.")
            consistency.check_for_chance(loading.start_of(_own_maker(spec.name), spec.name, {}))
            if "." not in spec.name and ":" not in spec.name:
                continue
            name = Path(spec.name).name
            if own.setdefault(name, spec.name) != spec.name:
                raise InvalidInput(f"Two games are called {name}. Rename one of the files.")
        return Catalogue(own)

    def names(self) -> list[str]:
        return [*self.own, *_registered()]

    def maker(self, name: str) -> Maker:
        """A name from outside is only ever looked up, never opened or imported."""
        if name in self.own:
            return _own_maker(self.own[name])
        if name not in _registered():
            raise UnknownGame(f'Unknown game "{printable(name)}". {suggestion(name, self.names())}')
        return loading.registered_maker(name)

    def is_shipped(self, name: str) -> bool:
        """Whether its rules are outplay's own, and so are known to end."""
        return name in BUILT_IN and self.maker(name).__module__.startswith("outplay.games.")

    def rules(self, name: str) -> tuple[str, ...]:
        """The paragraphs of the docstring of its function, else of its class, else of its file."""
        module = inspect.getmodule(maker := self.maker(name))
        kind = maker if isinstance(maker, type) else type(self.start(name, {}))
        for about in (maker.__doc__, kind.__doc__, module and module.__doc__):
            # That of a NamedTuple or a dataclass is by default its signature.
            if about and not about.startswith(f"{kind.__name__}("):
                paragraphs = re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )", about.strip())
                return tuple(" ".join(paragraph.split()) for paragraph in paragraphs)
        return ()

    def title(self, name: str) -> str:
        """The first phrase of a registered game's module docstring, or else the name as words."""
        if name not in self.own and name in _registered():
            about = inspect.getdoc(inspect.getmodule(self.maker(name))) or ""
            if phrase := re.match(r"(.{1,30}?)(?:[.:,](?:\s|$))", about):
                return phrase[1]
        words = name.rpartition(":")[2].removesuffix(".py").replace("_", " ")
        return words[:1].upper() + words[1:]

    def parameters(self, name: str) -> dict[str, Parameter]:
        """What a browser may set, with the defaults.

        A text could name a file, so none is offered.
        """
        defaults = loading.settings_of(self.maker(name))
        return {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in defaults.items()
            if _numbers(value) is not None
        }

    def check(self, name: str, parameters: Mapping[str, Any]) -> None:
        """Refuse parameters that are not on offer or are too large, without running the game."""
        defaults = self.parameters(name)
        for key, value in parameters.items():
            if key not in defaults:
                offer = suggestion(key, defaults) if defaults else "It takes none."
                raise InvalidInput(f'{name} has no parameter "{printable(key)}". {offer}')
            numbers, usual = _numbers(value), _numbers(defaults[key]) or ()
            limit = max(MAX_PARAMETER, len(usual), *map(abs, usual))
            if numbers is None:
                raise InvalidInput(f"{name}'s {key} takes numbers, not {printable(repr(value))}.")
            if max([len(numbers), *map(abs, numbers)]) > limit:
                raise InvalidInput(f"{name}'s {key} is over {limit}, this server's limit.")

    def start(self, name: str, parameters: Mapping[str, Any]) -> Position:
        self.check(name, parameters)
        return loading.start_of(self.maker(name), name, parameters)

    def sheet(self, setup: Setup) -> Scoresheet:
        """The setup replayed, with every move checked. It has no dice."""
        start = self.start(setup.game, setup.parameters)
        first = start if setup.start is None else notation.from_text(start, setup.start)
        return Scoresheet.of(first, map(notation.as_notation, setup.moves), setup.forfeit)

    def match(self, setup: Setup, engine: Engine | None = None) -> Match:
        """Between humans, for a setup that does not stand at a throw."""
        game = GameSpec(setup.game, setup.parameters)
        return Match(self.sheet(setup), game, seconds=setup.seconds, engine=engine)


# A file is run once: each run would make a new class, with its own compiled code.
_own_maker = cache(loading.find_maker)
_registered = cache(loading.registered_games)


def _numbers(value: Any) -> tuple[float, ...] | None:
    if type(value) is float:
        return (value,) if math.isfinite(value) else None
    parts = tuple(value) if isinstance(value, tuple | list) else (value,)
    return parts if all(type(part) in (int, bool) for part in parts) else None

"""The players of an arena, as they are written on the command line: `[NAME=]WHAT[@LIMIT=N]`."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from outplay import protocols
from outplay.arena.sources import file_of
from outplay.errors import InvalidInput, printable
from outplay.limits import Limits
from outplay.players import HUMAN, read_player

MAX_PLAYERS = 32

OWN = "own"
"""In a set of policies, the game's own."""

_FORMS = "A player can also be bots.py:function, policies:mine.py:first,second=2 or gtp:COMMAND."


Budget: TypeAlias = Mapping[str, float]
"""What one move's search may use: the engine's limits, by name."""


def read_budget(
    depth: float | None = None, seconds: float | None = None, nodes: float | None = None
) -> Budget:
    limits = Limits.read(depth, seconds, nodes, None)
    return {name: value for name, value in vars(limits).items() if value is not None}


@dataclass(frozen=True)
class Entrant:
    """One player of an arena."""

    name: str
    text: str
    """As it was written, less the name."""
    kind: Literal["level", "function", "policies", "outside"]
    spec: str
    """The level, the function, or the protocol and command."""
    limits: Budget
    policies: tuple[tuple[str, float], ...] = ()

    @property
    def code(self) -> tuple[str, ...]:
        """The user's functions that it runs, as `file.py:name` or `module:name`."""
        named = [self.spec] if self.kind == "function" else [name for name, _ in self.policies]
        return tuple(name for name in named if name != OWN)


def read_entrants(texts: Sequence[str], limits: Budget) -> tuple[Entrant, ...]:
    """The players, each under a name of its own. `limits` serve those that state none."""
    if not 2 <= len(texts) <= MAX_PLAYERS:
        raise InvalidInput(
            f"An arena takes 2 to {MAX_PLAYERS} players, not {len(texts)}. "
            "Try: outplay arena tictactoe best medium easy"
        )
    entrants: dict[str, Entrant] = {}
    for text in texts:
        entrant = _read(text.strip(), limits)
        name, copy = entrant.name, 1
        while name in entrants:
            copy += 1
            name = f"{entrant.name} ({copy})"
        entrants[name] = replace(entrant, name=name)
    return tuple(entrants.values())


def _read(text: str, limits: Budget) -> Entrant:
    name = ""
    if named := re.fullmatch(r"([^:=@]+)=(.*)", text, re.DOTALL):
        name, text = named[1].strip(), named[2].strip()
    spec, own_limits = _split_limits(text)
    entrant = Entrant(printable(name or text), text, "level", spec, own_limits or limits)
    head, colon, rest = spec.partition(":")
    if protocols.is_outside(spec):
        if own_limits and set(own_limits) != {"seconds"}:
            raise InvalidInput(f'An outside engine takes only @seconds=: "{printable(text)}".')
        return replace(entrant, kind="outside")
    if colon and head.strip().lower() in ("policies", "policy"):
        return replace(entrant, kind="policies", spec="best", policies=_read_policies(rest))
    if file_of(spec) or (colon and head.strip().lower() != "aim"):
        entrant = replace(entrant, kind="function", spec=_function(spec))
    else:
        entrant = replace(entrant, spec=_level(spec))
    if own_limits and not (entrant.spec == "best" or entrant.spec.startswith("aim:")):
        raise InvalidInput(
            f'"{printable(spec)}" takes no limit. Limits are for best, an aim or policies.'
        )
    return entrant


def _level(spec: str) -> str:
    try:
        level = str(read_player(spec))
    except InvalidInput as error:
        raise InvalidInput(f"{error} {_FORMS}".replace(f"{HUMAN}, ", "")) from None
    if level == HUMAN:
        raise InvalidInput("An arena is for computers. To take a seat, use outplay play.")
    return level


def _split_limits(text: str) -> tuple[str, Budget | None]:
    spec, at, settings = text.rpartition("@")
    if not (at and re.match(r"\s*\w+\s*=", settings)):
        return text, None
    try:
        parts = (setting.lower().split("=") for setting in settings.split(","))
        return spec.strip(), read_budget(**{key.strip(): float(value) for key, value in parts})
    except InvalidInput:
        raise
    except (TypeError, ValueError):
        raise InvalidInput(
            f'"@{printable(settings)}" is not a limit. Write @nodes=1000, @depth=4 or @seconds=0.1.'
        ) from None


def _function(spec: str) -> str:
    place, _, name = (part.strip() for part in spec.rpartition(":"))
    if not (place and name.isidentifier()):
        example = printable(file_of(spec) or "bots.py")
        raise InvalidInput(f'"{printable(spec)}" names no function. Write {example}:my_function.')
    return f"{place}:{name}"


def _read_policies(text: str) -> tuple[tuple[str, float], ...]:
    """Read `own,mine.py:centre=2,threats`. A bare name is in the file that was named last."""
    policies, place = [], ""
    for part in text.split(","):
        name, equals, weight = (piece.strip() for piece in part.partition("="))
        if name.lower() == OWN:
            name = OWN
        else:
            name = _function(f"{place}:{name}" if place and name.isidentifier() else name)
            place = name.rpartition(":")[0]
        try:
            number = float(weight) if equals else 1.0
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InvalidInput(f'A weight is a number, as in centre=0.5, not "{printable(part)}".')
        policies.append((name, int(number) if number.is_integer() else number))
    return tuple(policies)

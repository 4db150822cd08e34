"""The one grammar of players, `[NAME=]WHAT[@LIMIT=N,...]`, and loading the code that one names."""

import importlib.util
import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from outplay.engine import Engine
from outplay.engine.limits import Limits
from outplay.engine.model import Model, check_fit
from outplay.errors import InvalidInput, UnknownGame, printable, suggestion
from outplay.game import Move, Policy, Position, rules
from outplay.loading import MODEL, absolute, file_of, find_maker, model_file_of

HUMAN = "human"
AIMS = {"aim:win": (1, 0, 0), "aim:draw": (0, 1, 0), "aim:lose": (0, 0, 1)}
SPECS = (HUMAN, "easy", "medium", "hard", "best", *AIMS)
OWN = "own"
"""In a set of policies, the game's own."""

_FORMS = (
    "A player can also be bots.py:function, policies:mine.py:first,second=2, learned:FILE "
    "or gtp:COMMAND."
)

MoveLimits: TypeAlias = Mapping[str, float]
"""What one move's search may use: the engine's limits, by name."""


@dataclass(frozen=True)
class PlayerSpec:
    """A player as it was written. Nothing has been loaded or run."""

    kind: Literal["level", "function", "policies", "outside"]
    spec: str
    """`human`, a level or an aim; a function; or a protocol and its command."""
    limits: MoveLimits = field(default_factory=dict)
    policies: tuple[tuple[str, float], ...] = ()
    name: str = ""
    text: str = ""
    """As it was written, less the name."""

    @property
    def code(self) -> tuple[str, ...]:
        """The user's functions that it runs, as `file.py:name` or `module:name`, and models."""
        named = [self.spec] if self.kind == "function" else [name for name, _ in self.policies]
        return tuple(name for name in named if name != OWN)

    def within(self, seconds: float) -> "PlayerSpec":
        """With a ceiling on the time for a move, if it has limits that replace the match's."""
        most = min(seconds, self.limits.get("seconds", seconds))
        return replace(self, limits={**self.limits, "seconds": most}) if self.limits else self

    def __str__(self) -> str:
        """A level in its plain spelling."""
        limits = ",".join(f"{name}={value:.15g}" for name, value in self.limits.items())
        return f"{self.spec}@{limits}" if limits else self.spec


@dataclass(frozen=True)
class LoadedPlayer:
    """A user's function, or an engine of its own that holds the user's policies."""

    spec: PlayerSpec
    """What loads it again, from any folder."""
    name: str
    code: Callable[[Any], Move | str] | Engine


Player: TypeAlias = str | LoadedPlayer | Callable[[Any], Move | str]
"""A text such as `"best"`, or a function from a position to a move or its notation."""


def read_player(text: str) -> PlayerSpec:
    """Any kind of player. It may name a file or a command, so it must be the local user's."""
    name, text = "", text.strip()
    if os.path.isfile(file_of(text) or ""):  # noqa: PTH113 (it never raises)
        return PlayerSpec("function", _function(text), text=text)  # Its path may hold = or @.
    if named := re.fullmatch(r"([^:=@]+)=(.*)", text, re.DOTALL):
        name, text = printable(named[1].strip()), named[2].strip()
    spec, limits = _split_limits(text)
    head, colon, rest = (part.strip() for part in spec.partition(":"))
    module = head == "policy" and rest.isidentifier() and rest.lower() != OWN
    if is_outside(spec):
        if set(limits) - {"seconds"}:
            raise InvalidInput(f'An outside engine takes only @seconds=: "{printable(text)}".')
        player = PlayerSpec("outside", spec, limits)
    elif _names_model(spec):
        player = PlayerSpec("policies", "best", limits, ((_model_file(spec), 1),))
    elif colon and head.lower() in ("policies", "policy") and not module:
        player = PlayerSpec("policies", "best", limits, read_policies(rest.split(",")))
    elif file_of(spec) or (colon and head.lower() != "aim"):
        player = PlayerSpec("function", _function(spec), _limits_for(spec, limits))
    else:
        player = read_level(text, otherwise=_FORMS)
    return replace(player, name=name, text=text)


def read_level(text: str, otherwise: str = "") -> PlayerSpec:
    """`human`, a level or an aim, with any limits: all that a browser, a peer or a record names."""
    given, limits = _split_limits(text)
    spec = "".join(given.lower().split()).replace("aim:loss", "aim:lose")
    if spec.startswith("aim:") and re.search(r"\d", spec):
        odds_of(spec)
    elif spec not in SPECS:
        offer = suggestion(spec, (*SPECS, "aim:70/20/10"))
        raise InvalidInput(f'Unknown player "{printable(given)}". {offer} {otherwise}'.rstrip())
    return PlayerSpec("level", spec, _limits_for(spec, limits))


def is_outside(player: object) -> bool:
    """Whether a player is given as `gtp:COMMAND` or `gomocup:COMMAND`."""
    return isinstance(player, str) and bool(re.match(r"\s*(gtp|gomocup)\s*:", player, re.I))


def odds_of(aim: str) -> tuple[float, ...]:
    """An aim's odds of playing for a win, a draw and a loss."""
    found = re.fullmatch("aim:" + "/".join([r"(\d{1,9}(?:\.\d{1,9})?)%?"] * 3), aim)
    odds = tuple(map(float, found.groups())) if found else AIMS.get(aim, ())
    if not any(odds):
        raise InvalidInput(
            f'"{printable(aim)}" needs three odds, for a win, a draw and a loss, '
            "not all zero: aim:70/20/10."
        )
    return odds


def read_limits(
    depth: float | None = None, seconds: float | None = None, nodes: float | None = None
) -> MoveLimits:
    limits = Limits.read(depth, seconds, nodes, None)
    return {name: value for name, value in vars(limits).items() if value is not None}


def _split_limits(text: str) -> tuple[str, MoveLimits]:
    spec, at, settings = text.rpartition("@")
    # A command may hold an @ of its own.
    key = "depth|seconds|nodes" if is_outside(text) else r"\w+"
    if not (at and re.match(rf"\s*({key})\s*=", settings, re.I)):
        return text, {}
    try:
        parts = (setting.lower().split("=") for setting in settings.split(","))
        return spec.strip(), read_limits(**{key.strip(): float(value) for key, value in parts})
    except InvalidInput:
        raise
    except (TypeError, ValueError):
        raise InvalidInput(
            f'"@{printable(settings)}" is not a limit. Write @nodes=1000, @depth=4 or @seconds=0.1.'
        ) from None


def _limits_for(spec: str, limits: MoveLimits) -> MoveLimits:
    if limits and not (spec == "best" or spec.startswith("aim:")):
        raise InvalidInput(
            f'"{printable(spec)}" takes no limit. Limits are for best, an aim or policies.'
        )
    return limits


def _names_model(spec: str) -> bool:
    """`learned:name` is a function, though, if the user has a module of that name."""
    head, colon, rest = (part.strip() for part in spec.partition(":"))
    if not (colon and head.lower() == "learned"):
        return False
    return not (rest.isidentifier() and (head in sys.modules or importlib.util.find_spec(head)))


def _model_file(spec: str) -> str:
    if not (path := spec.partition(":")[2].strip()):
        raise InvalidInput("learned: needs a model's file, as in learned:hex.model.")
    return MODEL + path


def _function(spec: str) -> str:
    place, _, name = (part.strip() for part in spec.rpartition(":"))
    if not (place and name.isidentifier()):
        example = printable(file_of(spec) or "bots.py")
        raise InvalidInput(f'"{printable(spec)}" names no function. Write {example}:my_function.')
    return f"{place}:{name}"


def read_policies(parts: Iterable[str]) -> tuple[tuple[str, float], ...]:
    """Read `own`, `mine.py:centre=2` and `threats`, which is in the file that was named last."""
    policies, place = [], ""
    for part in parts:
        name, equals, weight = (piece.strip() for piece in part.partition("="))
        if _names_model(part):  # Its file's name may hold a parameter, as hex.size=9.model does.
            name, equals, weight = part.strip().rpartition("=")
            if not re.fullmatch(r"\s*[-+]?[\d.]+(e[-+]?\d+)?", weight) or not equals:
                name, equals = part, ""
        if name.lower() == OWN:
            name = OWN
        elif _names_model(name):
            name = _model_file(name)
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


def load_player(player: PlayerSpec, start: Position, memory: str = "256MiB") -> Player:
    """What takes the seat in a game that begins there. This runs the files that are named."""
    if player.kind == "outside":
        raise InvalidInput(
            f'"{printable(player.spec)}" is a program, which has to be closed afterwards. '
            "Use outplay.protocols.open_match."
        )
    if player.kind == "function":
        again, name = replace(player, spec=absolute(player.spec)), player.spec.rpartition(":")[2]
        return LoadedPlayer(again, player.name or name, _find(player.spec, 1))
    if player.kind == "policies":
        again = replace(player, policies=tuple((absolute(at), by) for at, by in player.policies))
        engine = Engine(load_policies(player.policies, start), memory=memory)
        return LoadedPlayer(again, player.name or printable(player.text), engine)
    return str(player)


def load_policies(
    policies: tuple[tuple[str, float], ...], start: Position
) -> list[tuple[Policy, float]]:
    found: list[tuple[Policy, float]] = []
    for name, weight in policies:
        if file := model_file_of(name):
            check_fit(model := Model.load(file), start)
            found.append((model, weight))
            continue
        functions = rules.default_policies(start) if name == OWN else [_find(name, 2)]
        if not functions:
            raise InvalidInput(f'The game has no policy of its own. Leave out "{OWN}".')
        found += [(function, weight) for function in functions]
    return found


def _find(name: str, arguments: int) -> Callable[..., Any]:
    try:
        function = find_maker(name)
    except UnknownGame as error:
        raise InvalidInput(str(error).partition(" Write a game as")[0]) from None
    if rules.takes(function, arguments):
        return function
    shown = printable(name, 200)
    if arguments == 2:
        raise InvalidInput(f"{shown} is not a policy, which takes (position, player).")
    hint = f" For a policy, write policies:{shown}" if rules.takes(function, 2) else ""
    raise InvalidInput(f"{shown} is not a player, which takes (position).{hint}")


def split_players(text: str) -> list[str]:
    """`human,best,hard`. A comma that goes on with a player's limits or policies parts nothing."""
    players: list[str] = []
    for part in text.split(","):
        goes_on = re.match(r"\s*(depth|seconds|nodes)\s*=", part, re.I) or (
            players and _has_policies(players[-1]) and not _is_player(part)
        )
        players[-1:] = [f"{players[-1]},{part}"] if players and goes_on else [*players[-1:], part]
    return [player.strip() for player in players]


def _has_policies(text: str) -> bool:
    return bool(re.match(r"([^:=@]+=)?\s*polic(y|ies)\s*:", text, re.I))


def _is_player(text: str) -> bool:
    """Whether it can only begin a player, and is no further policy."""
    what = re.sub(r"^[^:=@]+=(?=\s*[A-Za-z])", "", text).strip().lower()
    return what.partition("@")[0] in SPECS or bool(re.match(r"(aim|polic(y|ies))\s*:", what))

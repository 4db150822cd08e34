"""Finds a game by its name, its file or its module, and gives its start position."""

import dataclasses
import importlib
import inspect
import linecache
import math
import re
import sys
import types
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from outplay.errors import GameError, InvalidInput, OutplayError, UnknownGame, printable, suggestion
from outplay.game import Position, neighbours, origins, rules
from outplay.game.values import copy_of, text_of
from outplay.games import BUILT_IN

ENTRY_POINTS = "outplay.games"

MODEL = "the model "
"""Stands before a model's file, among the names of policies. No module has a space."""

Maker = Callable[..., Any]
"""A game's class, or a function from parameters to the class or to the start position."""


@dataclass(frozen=True)
class GameSpec:
    """A game's name and parameters: what is stored or sent in place of its class."""

    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def parse(text: str) -> "GameSpec":
        """Read `connect4`, `connect4:columns=9,rows=5`, `my_game.py` or `module:Class`."""
        name, colon, settings = text.strip().rpartition(":")
        if not (colon and "=" in settings):
            return GameSpec(text.strip())
        parameters = {}
        for setting in filter(str.strip, settings.split(",")):
            key, equals, value = (part.strip() for part in setting.partition("="))
            if not equals:
                raise InvalidInput(f'"{printable(key)}" is not a parameter. Write name=value.')
            parameters[key if key.islower() or "." in name else key.lower()] = _value(value)
        return GameSpec(name.strip(), parameters)

    def __str__(self) -> str:
        settings = ",".join(f"{key}={_text(value)}" for key, value in self.parameters.items())
        return f"{self.name}:{settings}" if settings else self.name

    def start(self) -> Position:
        """The start position. This runs a file's code, so the name must be the local user's."""
        start = start_of(find_maker(self.name), self.name, self.parameters)
        _origins[type(start)] = GameSpec(absolute(self.name), self.parameters), text_of(start)
        return start


_origins: weakref.WeakKeyDictionary[type, tuple[GameSpec, str]] = weakref.WeakKeyDictionary()


def origin_of(position: Position) -> tuple[GameSpec, bool] | None:
    """What loads this position's game again, in any process, and whether this is its start."""
    origin = _origins.get(type(position))
    return origin and (origin[0], origin[1] == text_of(position))


def file_of(name: str) -> str | None:
    """The file in `my_game.py` or `bots.py:greedy`. None for a module or a registered game."""
    return next((p for p in (name, name.rpartition(":")[0]) if p.lower().endswith(".py")), None)


def model_file_of(name: str) -> str | None:
    return name.removeprefix(MODEL) if name.startswith(MODEL) else None


def absolute(name: str) -> str:
    """A game, a function or a model as it is named from any folder."""
    file = model_file_of(name) or file_of(name)
    return moved(name, Path(file).expanduser().resolve()) if file else name


def moved(name: str, file: Path) -> str:
    """The name, with another file in it."""
    return f"{MODEL}{file}" if model_file_of(name) else f"{file}{name[len(file_of(name) or '') :]}"


def names_code(name: str) -> bool:
    """Whether a game is a file or a module, which only the local user may name."""
    return ":" in name or name.lower().endswith(".py")


def _value(text: str) -> Any:
    if text.lower() in ("true", "yes", "false", "no"):
        return text.lower() in ("true", "yes")
    try:
        return tuple(map(int, filter(None, text.split("/")))) if "/" in text else int(text)
    except ValueError:
        return (
            float(text) if re.fullmatch(r"[-+]?(\d+\.\d*|\.\d+|\d+(?=e-))(e-?\d+)?", text) else text
        )


def _text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "/".join(map(str, value)) + "/" * (len(value) == 1)
    return str(value).lower() if isinstance(value, bool) else str(value)


def load(game: str | Path, /, **parameters: Any) -> Position:
    """The start of a game: a registered name, `"my_game.py"` or `"module:Class"`."""
    spec = GameSpec.parse(str(game))
    return GameSpec(spec.name, {**spec.parameters, **parameters}).start()


def registered_games() -> dict[str, str]:
    """The built-in games and those of installed packages, each with its `module:maker`."""
    from importlib.metadata import entry_points

    added = {entry.name.lower(): entry.value for entry in entry_points(group=ENTRY_POINTS)}
    return BUILT_IN | {name: added[name] for name in sorted(added) if name not in BUILT_IN}


def built_in_name(name: str) -> str | None:
    """`tictactoe` for `Tic-tac-toe`."""
    joined = re.sub(r"[-_\s]", "", name.lower())
    return joined if joined in BUILT_IN else None


def registered_maker(name: str) -> Maker:
    """A registered game's maker. Safe for a name from outside: it never opens a file."""
    known = built_in_name(name)
    target = BUILT_IN[known] if known else registered_games().get(name.strip().lower())
    if target is None:
        raise UnknownGame(
            f'Unknown game "{printable(name)}". {suggestion(name, registered_games())}'
        )
    return _from_module(target)


def find_maker(name: str) -> Maker:
    """The maker of a registered game, a file, a `module:Class` or another library's game."""
    # The adapters sit above this layer and need optional libraries, so they are found by name.
    library, _, rest = name.partition(":")
    maker: Maker
    if library.lower() == "openspiel" and rest:
        maker = importlib.import_module("outplay.adapters.openspiel").maker(rest)
    elif _is_easyai(maker := _find_member(name)):
        maker = importlib.import_module("outplay.adapters.easyai").maker(maker)
    return maker


def _is_easyai(maker: Maker) -> bool:
    marks = ("possible_moves", "make_move")
    theirs = isinstance(maker, type) and all(hasattr(maker, method) for method in marks)
    return theirs and _methods_of(maker) < len(rules.METHODS)


def _methods_of(game: Any) -> int:
    """How many of the contract's methods a class has."""
    return sum(callable(getattr(game, method, None)) for method in rules.METHODS)


def _find_member(name: str) -> Maker:
    if file := file_of(name):
        return _pick(_run_file(Path(file)), file, name[len(file) + 1 :])
    return _from_module(name) if ":" in name else registered_maker(name)


def _from_module(target: str) -> Maker:
    name, _, member = target.partition(":")
    with rules.blaming_the_game():
        try:
            module = importlib.import_module(name)
        except (ModuleNotFoundError, ValueError, TypeError) as error:
            if getattr(error, "name", None) is None and name.partition(".")[0]:
                raise
            raise UnknownGame(
                f'Cannot load "{printable(target)}": {printable(str(error), 200)}. '
                "Write a game as name, name:parameter=value, my_game.py or module:Class."
            ) from None
    return _pick(module, name, member)


def _run_file(path: Path) -> types.ModuleType:
    """Run a game's file from its text, as Python's bytecode cache can miss a quick edit."""
    try:
        path = path.expanduser()
        source = decode_source(path.read_bytes())
    except OSError as error:
        raise UnknownGame(f"Cannot read {printable(str(path), 200)}: {error.strerror}.") from None
    except (SyntaxError, ValueError):
        raise GameError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    filename = str(path.resolve())
    module = types.ModuleType(f"_outplay_game_{path.stem}")
    module.__file__ = filename
    sys.modules[module.__name__] = module
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    with neighbours.beside(Path(filename)):
        try:
            exec(compile(source, filename, "exec", dont_inherit=True), vars(module))
        except SyntaxError as error:
            raise GameError(f"{path.name}:{error.lineno or 1}: SyntaxError: {error.msg}") from None
        except (Exception, SystemExit) as error:
            raise rules.explain(error) from error
    return module


def _pick(module: types.ModuleType, name: str, member: str) -> Maker:
    """The named member; else `game`; else the one game class that the module defines."""
    members = vars(module)
    if member or callable(members.get("game")):
        if not callable(maker := members.get(member or "game")):
            offer = suggestion(member, [key for key in members if not key.startswith("_")])
            raise UnknownGame(f'{name} has no class or function "{printable(member)}". {offer}')
        return maker  # type: ignore[no-any-return]
    classes = list({id(one): one for one in members.values() if isinstance(one, type)}.values())
    own = [one for one in classes if one.__module__ == module.__name__]
    most = max(map(_methods_of, own), default=0)
    games = [game for game in own if most and _methods_of(game) == most]
    if most < len(rules.METHODS):
        imported = [game for game in classes if _methods_of(game) == len(rules.METHODS)]
        games = list(filter(_is_easyai, own)) or games or [*filter(_is_no_protocol, imported)]
    games = [game for game in games if not any(_adopts(other, game) for other in games)] or games
    if len(games) > 1:
        names = ", ".join(game.__name__ for game in games)
        raise GameError(f"{name} has several games: {names}. Name one: {name}:{games[0].__name__}")
    if not games:
        raise GameError(
            f"{name} defines no game. It needs a class with turn(), moves(), play(move) and "
            "result(), or a function game() that returns one."
        )
    return games[0]


def _is_no_protocol(game: type) -> bool:
    return not (getattr(game, "_is_protocol", False) or inspect.isabstract(game))


def _adopts(game: Any, other: type) -> bool:
    """Whether a class derives from another, or makes one of it to hold."""
    code = getattr(game.__init__, "__code__", None)
    held = [*getattr(game, "_field_defaults", {}).values()]
    made = [one.default_factory for one in getattr(game, "__dataclass_fields__", {}).values()]
    return game is not other and (
        other in (*game.__mro__, *map(type, held), *made)
        or other.__name__ in (code.co_names if code else ())
    )


def parameters_of(maker: Maker) -> dict[str, Any]:
    """A maker's parameters with their defaults. A class's are those of its constructor."""
    defaults = {
        name: parameter.default
        for name, parameter in _signature(maker).items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }
    for one in dataclasses.fields(maker) if dataclasses.is_dataclass(maker) else ():
        if repr(defaults.get(one.name)) == "<factory>" and callable(one.default_factory):
            with rules.blaming_the_game():
                defaults[one.name] = one.default_factory()
    return defaults


def settings_of(maker: Maker) -> dict[str, Any]:
    """The parameters to offer. Those of a NamedTuple or a dataclass are its position's fields."""
    fields = isinstance(maker, type) and (
        issubclass(maker, tuple) or dataclasses.is_dataclass(maker)
    )
    return {} if fields else parameters_of(maker)


def _signature(maker: Maker) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(maker).parameters
    except ValueError:
        return {}  # Its constructor is one of Python's own.


def start_of(maker: Maker, name: str, parameters: Mapping[str, Any]) -> Position:
    """A fresh start for these parameters, which are checked against the maker's defaults."""
    usual, signature = parameters_of(maker), _signature(maker)
    settings = dict(usual)
    takes_any = any(one.kind is one.VAR_KEYWORD for one in signature.values())
    for key, value in parameters.items():
        if key in settings:
            real = signature[key].annotation in (float, "float") and type(settings[key]) is int
            settings[key] = _like(0.0 if real else settings[key], value, f"{name}'s {key}")
        elif takes_any:
            settings[key] = value
        else:
            offer = suggestion(key, settings) if settings else "It takes none."
            raise InvalidInput(f'{name} has no parameter "{printable(key)}". {offer}')
    for key, value in settings.items():
        if value is inspect.Parameter.empty:
            raise GameError(f"{name} gives {key} no default. The defaults are the start position.")
    make: Maker = _make
    try:
        hash(tuple(settings.values()))
    except TypeError:
        make = _make.__wrapped__
    with rules.blaming_the_game():
        start: Position = make(maker, name, **settings)
        given = sorted((key, settings[key]) for key in parameters)
        changed = {key: value for key, value in given if _text(value) != _text(usual.get(key))}
        name, text = absolute(name), str(GameSpec("", changed)).removeprefix(":")
        origins.remember(origins.Loaded(name, file_of(name), maker.__module__, text, start))
        return copy_of(start)


def _like(default: Any, value: Any, what: str) -> Any:
    if isinstance(default, tuple) and isinstance(value, int | list):
        value = tuple(value) if isinstance(value, list) else (value,)
    if type(default) is list and isinstance(value, int | tuple):
        value = list(value) if isinstance(value, tuple) else [value]
    if isinstance(default, bool) and value in (0, 1):
        value = bool(value)
    if isinstance(default, str) and isinstance(value, float):
        value = str(value)
    finite = type(value) in (int, float) and abs(value) < math.inf
    if type(default) is float and not finite and value != default:
        raise InvalidInput(f"{what} must be a number, not {printable(repr(value))}.")
    kinds = {bool: "true or false", int: "a whole number", tuple: "a list such as 3/4/5"}
    if type(default) in kinds and type(value) is not type(default):
        raise InvalidInput(f"{what} must be {kinds[type(default)]}, not {printable(repr(value))}.")
    return value


# Equal parameters must give the same class, or its compiled code and its tables are not shared.
@lru_cache(maxsize=256, typed=True)
def _make(maker: Maker, name: str, /, **settings: Any) -> Position:
    with rules.blaming_the_game():
        try:
            start = maker(**settings)
        except ValueError as error:
            if isinstance(error, OutplayError):
                raise
            raise InvalidInput(f"{name}: {printable(str(error), 300)}") from None
        if isinstance(start, type):
            start = start()
    rules.check_position(start)
    with rules.blaming_the_game():
        return copy_of(start)  # type: ignore[no-any-return]

"""Where a game's model is kept, and finding it again.

It lies beside the game's file, under the same name and with any parameters: `hex.model` or
`hex.size=9.model`. An installed game may ship one there. What a user teaches such a game goes to
their data folder, and comes first.
"""

import logging
import os
import re
import sys
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import platformdirs

from outplay.engine.model import Model, is_made_for, misfit
from outplay.errors import InvalidInput, printable
from outplay.files.reading import short_name
from outplay.game import Position
from outplay.game.classes import is_users_file
from outplay.game.origins import last_loaded

_log = logging.getLogger("outplay")

SUFFIX = ".model"

_said: set[tuple[Path, int, str | None]] = set()


class _Places(NamedTuple):
    own: tuple[Path, ...]
    """The usual one last. Before it, one for a class that shares its file with another game."""
    shipped: tuple[Path, ...]


def _places(position: Position) -> _Places:
    game = type(position)
    if loaded := last_loaded(game):
        name, file, module, parameters, _ = loaded
    elif "<locals>" in game.__qualname__:
        return _Places((), ())  # A function has made it, and only that knows with what parameters.
    else:
        name, file, module, parameters = "", None, game.__module__, ""
    source = file or getattr(sys.modules.get(module), "__file__", None)
    if not source:
        return _Places((), ())
    beside = _named(str(Path(source).parent), Path(source).stem, game.__name__, parameters)
    if file or (is_users_file(source) and "-packages" not in source):
        return _Places(beside, ())
    data = os.environ.get("OUTPLAY_DATA") or platformdirs.user_data_dir("outplay", appauthor=False)
    # One adapter makes many games, which only their names tell apart.
    stem = name if module.startswith("outplay.adapters") else module.removeprefix("outplay.games.")
    return _Places(_named(f"{data}/models", stem, game.__name__, parameters), beside)


@lru_cache(maxsize=256)
def _named(folder: str, stem: str, cls: str, parameters: str) -> tuple[Path, ...]:
    names = (f"{one}.{parameters}".rstrip(".") for one in (f"{stem}.{cls}", stem))
    return tuple(Path(folder).expanduser().resolve() / _file_name(name) for name in names)


def _file_name(stem: str) -> str:
    plain = re.sub(r"[^\w.,= -]", "_", stem)
    if plain != stem or len(plain) > 100:
        plain = f"{plain[:100]}.{sha256(stem.encode(errors='replace')).hexdigest()[:8]}"
    return plain + SUFFIX


def place_for(position: Position) -> Path | None:
    """Where a model of this game must be saved to be used. None if it has no file."""
    places = _places(position).own
    if not places:
        return None
    other = _read(places[-1])[0]
    is_taken = places[0].exists() or (isinstance(other, Model) and not is_made_for(other, position))
    return places[0 if is_taken else -1]


def model_for(position: Position) -> Model | None:
    """The game's model, if it has one that fits. The log is told of each file once."""
    places = _places(position)
    for path in (*places.own, *places.shipped):
        model, stamp = _read(path)
        if model is None or (isinstance(model, Model) and not is_made_for(model, position)):
            continue
        if isinstance(model, InvalidInput):
            complaint: str | None = f"{model} Until then the computer plays without it."
        else:
            reason = misfit(model, position)
            complaint = reason and (
                f"{printable(path.name)} does not fit {type(position).__name__}, so the computer "
                f"plays without it: {reason}. Run `outplay learn` again."
            )
        if path in places.own and (path, stamp, complaint) not in _said:
            _said.add((path, stamp, complaint))
            if complaint:
                _log.warning("%s", complaint)
            else:
                _log.info("Using the model %s.", short_name(path))
        if isinstance(model, Model) and not complaint:
            return model
    return None


def _read(path: Path) -> tuple[Model | InvalidInput | None, int]:
    with suppress(OSError, ValueError):
        status = path.stat()
        return _loaded(path, status.st_mtime_ns, status.st_size), status.st_mtime_ns
    return None, 0


@lru_cache(maxsize=32)
def _loaded(path: Path, *stamp: int) -> Model | InvalidInput:
    try:
        return Model.load(path)
    except InvalidInput as error:
        return error.with_traceback(None)

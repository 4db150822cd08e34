"""Finds a game's model, and the place for a new one."""

import logging
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from outplay.engine.model import Model, is_made_for, misfit
from outplay.engine.places import places_of
from outplay.errors import InvalidInput, printable
from outplay.files.reading import short_name
from outplay.game import Position

_log = logging.getLogger("outplay")

_said: set[tuple[Path, int, str | None]] = set()


def place_for(position: Position) -> Path | None:
    """Where a model of this game must be saved to be used. None if it has no file."""
    places = places_of(position, "model").own
    if not places:
        return None
    other = _read(places[-1])[0]
    is_taken = places[0].exists() or (isinstance(other, Model) and not is_made_for(other, position))
    return places[0 if is_taken else -1]


def model_for(position: Position) -> Model | None:
    """The game's model, if it has one that fits. The log is told of each file once."""
    places = places_of(position, "model")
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

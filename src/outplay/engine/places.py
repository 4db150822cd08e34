"""Where a game's model and book are kept.

Each lies beside the game's file, under the same name and with any parameters: `hex.model` or
`hex.size=9.book`. An installed game may ship them there. What a user makes for such a game goes to
their data folder, and comes first.
"""

import os
import re
import sys
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import platformdirs

from outplay.game import Position
from outplay.game.classes import is_users_file
from outplay.game.origins import last_loaded


class Places(NamedTuple):
    own: tuple[Path, ...]
    """The usual one last. Before it, one for a class that shares its file with another game."""
    shipped: tuple[Path, ...]


def places_of(position: Position, kind: str) -> Places:
    """`kind` is "model" or "book"."""
    game = type(position)
    if loaded := last_loaded(game):
        name, file, module, parameters, _ = loaded
    elif "<locals>" in game.__qualname__:
        return Places((), ())  # A function has made it, and only that knows with what parameters.
    else:
        name, file, module, parameters = "", None, game.__module__, ""
    source = file or getattr(sys.modules.get(module), "__file__", None)
    if not source:
        return Places((), ())
    beside = _named(str(Path(source).parent), Path(source).stem, game.__name__, parameters, kind)
    if file or (is_users_file(source) and "-packages" not in source):
        return Places(beside, ())
    data = os.environ.get("OUTPLAY_DATA") or platformdirs.user_data_dir("outplay", appauthor=False)
    # One adapter makes many games, which only their names tell apart.
    stem = name if module.startswith("outplay.adapters") else module.removeprefix("outplay.games.")
    return Places(_named(f"{data}/{kind}s", stem, game.__name__, parameters, kind), beside)


@lru_cache(maxsize=256)
def _named(folder: str, stem: str, cls: str, parameters: str, kind: str) -> tuple[Path, ...]:
    names = (f"{one}.{parameters}".rstrip(".") for one in (f"{stem}.{cls}", stem))
    return tuple(Path(folder).expanduser().resolve() / f"{_safe(name)}.{kind}" for name in names)


def _safe(stem: str) -> str:
    plain = re.sub(r"[^\w.,= -]", "_", stem)
    if plain != stem or len(plain) > 100:
        plain = f"{plain[:100]}.{sha256(stem.encode(errors='replace')).hexdigest()[:8]}"
    return plain

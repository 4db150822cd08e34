"""Records on disk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from outplay.errors import InvalidInput, printable
from outplay.files.reading import read_bytes
from outplay.files.writing import write_text
from outplay.loading import GameSpec
from outplay.match import Match
from outplay.records import wthor
from outplay.records.formats import FORMATS, as_record, formats_for, from_text, read_as, to_text
from outplay.records.reading import MAX_BYTES
from outplay.records.record import Record


def load(path: str | Path, format: str | None = None, *, number: int | None = None) -> Record:
    """The game in a file, whose format is told from its content. `number` picks one of several."""
    return _load(path, number, partial(from_text, format=format, number=number))


def load_as(path: str | Path, game: GameSpec, number: int | None = None) -> Record:
    """The same, read as a game that the local user names."""
    return _load(path, number, partial(read_as, game=game, start=game.start(), number=number))


def _load(path: str | Path, number: int | None, read: Callable[[bytes], Record]) -> Record:
    content = read_bytes(path, MAX_BYTES)
    try:
        record = read(content)
    except InvalidInput as error:
        raise type(error)(f"{printable(str(path), 200)}: {error}") from None
    if wthor.has_header(content):
        for name in (wthor.PLAYERS, wthor.PLAYERS.lower()):
            if (players := Path(path).expanduser().with_name(name)).is_file():
                named = wthor.read(content, number, read_bytes(players, MAX_BYTES))
                return replace(named, game=record.game)
    return record


def save(game: Match | Record, path: str | Path, format: str | None = None) -> None:
    """Write a game, in the format of the file's extension. A failure leaves the old file whole."""
    record = as_record(game)
    write_text(path, to_text(record, format or _format_for(record, Path(path).suffix.lower())))


def _format_for(record: Record, extension: str) -> str:
    names = [name for name, format in FORMATS.items() if format.extension == extension]
    if len(names) == 1:
        return names[0]
    return next((name for name in formats_for(record) if name in names), "outplay")

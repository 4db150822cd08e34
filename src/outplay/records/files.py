"""Records on disk."""

from pathlib import Path

from outplay.errors import InvalidInput, printable
from outplay.files.reading import read_bytes
from outplay.files.writing import write_text
from outplay.match import Match
from outplay.records.formats import FORMATS, as_record, formats_for, from_text, to_text
from outplay.records.reading import MAX_BYTES
from outplay.records.record import Record


def load(path: str | Path, format: str | None = None, *, number: int | None = None) -> Record:
    """The game in a file, whose format is told from its content. `number` picks one of several."""
    content = read_bytes(path, MAX_BYTES)
    try:
        return from_text(content, format, number=number)
    except InvalidInput as error:
        raise type(error)(f"{printable(str(path), 200)}: {error}") from None


def save(game: Match | Record, path: str | Path, format: str | None = None) -> None:
    """Write a game, in the format of the file's extension. A failure leaves the old file whole."""
    record = as_record(game)
    write_text(path, to_text(record, format or _format_for(record, Path(path).suffix.lower())))


def _format_for(record: Record, extension: str) -> str:
    names = [name for name, format in FORMATS.items() if format.extension == extension]
    if len(names) == 1:
        return names[0]
    return next((name for name in formats_for(record) if name in names), "outplay")

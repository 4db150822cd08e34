"""Records on disk."""

import os
import secrets
import shutil
from pathlib import Path

from outplay.errors import InvalidInput, printable
from outplay.match import Match
from outplay.records.formats import FORMATS, as_record, formats_for, from_text, to_text
from outplay.records.reading import MAX_BYTES
from outplay.records.record import Record


def load(path: str | Path, format: str | None = None, *, number: int | None = None) -> Record:
    """The game in a file, whose format is told from its content. `number` picks one of several."""
    shown = printable(str(path), 200)
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInput(f"Cannot read {shown}: {_cause(error)}.") from None
    try:
        return from_text(content, format, number=number)
    except InvalidInput as error:
        raise type(error)(f"{shown}: {error}") from None


def save(game: Match | Record, path: str | Path, format: str | None = None) -> None:
    """Write a game, in the format of the file's extension. A failure leaves the old file whole."""
    record = as_record(game)
    text = to_text(record, format or _format_for(record, Path(path).suffix.lower()))
    try:
        _replace(Path(path).expanduser(), text.encode(errors="replace"))
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInput(f"Cannot write {printable(str(path), 200)}: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error).rstrip(".")


def _format_for(record: Record, extension: str) -> str:
    names = [name for name, format in FORMATS.items() if format.extension == extension]
    if len(names) == 1:
        return names[0]
    return next((name for name in formats_for(record) if name in names), "outplay")


def _replace(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must not be renamed over.
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f".outplay-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

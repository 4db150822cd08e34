"""Finds a game's book, and the place for a new one."""

import logging
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from outplay.engine.books import Book
from outplay.engine.places import places_of
from outplay.errors import InvalidInput
from outplay.files.reading import read_bytes
from outplay.game import Position

_log = logging.getLogger("outplay")

_said: set[tuple[str, int]] = set()


def place_for(position: Position) -> Path | None:
    """Where a book of this game must be saved to be used. None if it has no file."""
    places = places_of(position, "book").own
    if not places:
        return None
    is_taken = places[0].exists() or _is_anothers(_read(places[-1])[0], position)
    return places[0 if is_taken else -1]


def book_for(position: Position) -> Book | None:
    """The deepest of the game's books that still hold. The log is told of each file once."""
    places, usable = places_of(position, "book"), []
    for path in (*places.own, *places.shipped):
        book, stamp = _read(path)
        if book is None or _is_anothers(book, position) or (isinstance(book, Book) and book.fault):
            continue
        if complaint := book.misfit(position) if isinstance(book, Book) else str(book):
            _say_once(logging.WARNING, complaint, stamp)
        elif isinstance(book, Book):
            usable.append((book, stamp))
    if not usable:
        return None
    book, stamp = max(usable, key=lambda found: found[0].depth)
    if book.path in places.own:
        _say_once(logging.INFO, f"Using the book {book.name}.", stamp)
    return book


def _say_once(level: int, message: str, stamp: int) -> None:
    if (message, stamp) not in _said:
        _said.add((message, stamp))
        _log.log(level, "%s", message)


def book_at(path: Path, position: Position) -> Book:
    """One that was asked for by name, so it is an error if it cannot be used."""
    book = _read(path)[0]
    if book is None:
        read_bytes(path, 0)  # It says what is wrong.
        book = Book(path)
    if isinstance(book, InvalidInput):
        raise InvalidInput(str(book))
    if complaint := book.fault or book.misfit(position):
        raise InvalidInput(complaint)
    return book


def _is_anothers(book: Book | InvalidInput | None, position: Position) -> bool:
    """One file may have several games."""
    return isinstance(book, Book) and book.game != type(position).__name__


def _read(path: Path) -> tuple[Book | InvalidInput | None, int]:
    with suppress(OSError, ValueError):
        status = path.stat()
        return _opened(path, status.st_mtime_ns, status.st_size, status.st_ino), status.st_mtime_ns
    return None, 0


@lru_cache(maxsize=16)
def _opened(path: Path, *stamp: int) -> Book | InvalidInput:
    try:
        return Book(path)
    except InvalidInput as error:
        return error.with_traceback(None)

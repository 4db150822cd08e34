"""The formats by name: which one a text is in, and which ones can hold a game."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from outplay.errors import InvalidInput, printable, suggestion
from outplay.match import Match
from outplay.records import digits, native, othello, psq, sgf
from outplay.records.reading import decode, lines_of
from outplay.records.record import Record, record_of


@dataclass(frozen=True)
class Format:
    """A way to write a game down."""

    title: str
    extension: str
    _scope: str = field(repr=False)
    _holds: Callable[[Record], bool] = field(repr=False)
    _write: Callable[[Record], str] = field(repr=False)
    _read: Callable[[str, int | None], Record] = field(repr=False)


FORMATS: Mapping[str, Format] = {
    "outplay": Format(
        "outplay record", ".json", "any game", lambda _: True, native.write, native.read
    ),
    "sgf": Format("SGF", ".sgf", "Reversi and Gomoku", sgf.holds, sgf.write, sgf.read),
    "psq": Format(
        "Gomocup record", ".psq", "Gomoku from the empty board", psq.holds, psq.write, psq.read
    ),
    "transcript": Format(
        "Othello transcript",
        ".txt",
        "the moves of Reversi from its usual start",
        othello.holds_transcript,
        othello.write_transcript,
        othello.read_transcript,
    ),
    "obf": Format(
        "Othello position",
        ".obf",
        "a position of Reversi",
        othello.holds_position,
        othello.write_position,
        othello.read_position,
    ),
    "digits": Format(
        "Connect Four digits",
        ".txt",
        "the moves of Connect Four on the empty 7×6 board",
        digits.holds,
        digits.write,
        digits.read,
    ),
}


def as_record(game: Match | Record) -> Record:
    return game if isinstance(game, Record) else record_of(game)


def _named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InvalidInput(f'Unknown format "{printable(name)}". {suggestion(name, FORMATS)}')
    return FORMATS[name.lower()]


def formats_for(game: Match | Record) -> tuple[str, ...]:
    """The names of the formats that can hold this game, our own first."""
    record = as_record(game)
    return tuple(name for name, format in FORMATS.items() if format._holds(record))


def to_text(game: Match | Record, format: str = "outplay") -> str:
    """A game as the text of a file."""
    record, chosen = as_record(game), _named(format)
    if not chosen._holds(record):
        raise InvalidInput(
            f"The format {format} holds only {chosen._scope}. "
            f"This game can be saved as: {', '.join(formats_for(record))}."
        )
    return chosen._write(record)


def from_text(text: str | bytes, format: str | None = None, *, number: int | None = None) -> Record:
    """The game in a file's content. `number`, from 1, picks one of several."""
    content = decode(text)
    return _named(format or _format_of(content))._read(content, number)


def _format_of(text: str) -> str:
    first = next(iter(lines_of(text)), "")
    if first.startswith(("{", "[")):
        return "outplay"
    if first.lower().startswith("piskvorky"):
        return "psq"
    if re.match(r"[-.xo*bw]{16}", first, re.IGNORECASE):
        return "obf"
    if re.search(r"\(\s*;", text):
        return "sgf"
    if re.match(r"(1\.\s*)?[a-h][1-8]", first, re.IGNORECASE):
        return "transcript"
    if re.match(r"[\"']?\d", first):
        return "digits"
    if not first:
        raise InvalidInput("The record is empty.")
    titles = ", ".join(format.title for format in FORMATS.values())
    raise InvalidInput(f'"{printable(first, 40)}" begins no record. These are read: {titles}.')

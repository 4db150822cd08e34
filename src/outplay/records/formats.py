"""The formats by name: reading a text in any of them, and writing a game in those that hold it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

from outplay.errors import InvalidInput, printable, suggestion
from outplay.game import Position
from outplay.games import BUILT_IN
from outplay.loading import GameSpec, built_in_name
from outplay.match import Match
from outplay.records import bare, digits, ggf, kinds, native, othello, pgn, psq, sgf, wthor
from outplay.records.reading import MAX_GUESSED, check_size, decode, is_about_picking, is_slip
from outplay.records.record import Record, noted, record_of, registered_start, resume, spec_as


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


_ONLY_READ = {"ggf": ggf.read, "pgn": pgn.read}
_BARE = (("reversi", "transcript"), ("reversi", "obf"), ("connect4", "digits"))
"""The games that have a format of their own for bare moves or positions."""
_MAX_PARSED = 1_000_000
"""The limit for the formats that are parsed whole, and so are too slow for an archive."""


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
    check_size(text)
    name = format.lower() if format else kinds.marked_format(text)
    if name:
        return _read(name, text, number)
    content = decode(text)
    name = kinds.bare_format(content)
    try:
        if name is None:
            raise _no_record(content)
        return _read(name, content, number)
    except InvalidInput as error:
        if is_about_picking(error) or not (games := _games_that_read(content, name)):
            raise
        advice = f"is legal in {' or '.join(games)}. Name the game, as in --game {games[0]}."
        if name and is_slip(error):
            raise type(error)(f"{str(error).rstrip('.')}. The line {advice}") from None
        raise type(error)(f"The text names no game, and {advice}") from None


def read_as(
    text: str | bytes, game: GameSpec, start: Position, *, number: int | None = None
) -> Record:
    """A record, a position, moves, or a position and then moves, of the game that has this start.

    Parameters that a record states and `game` does not, such as a board's size, are in the result.
    """
    check_size(text)
    name, known = kinds.marked_format(text), built_in_name(game.name) or ""
    if name == "pgn":
        return pgn.read_as(decode(text), number, game, start)
    if name:
        return _as_game(_read(name, text, number, known), game, start)
    content = decode(text)
    name = kinds.bare_format(content)
    if name and (known, name) in _BARE and not game.parameters:
        return replace(_read(name, content, number), game=game)
    return bare.read_as(content, number, game, start)


def is_record(text: str | bytes) -> bool:
    """Whether it bears the marks of a format, read here or not. Bare moves and positions do not."""
    try:
        return kinds.marked_format(text) is not None
    except InvalidInput:
        return True


def _read(name: str, data: str | bytes, number: int | None, game: str = "") -> Record:
    if name == "wtb":
        return wthor.read(data.encode() if isinstance(data, str) else data, number)
    if name in ("outplay", "sgf", "psq"):
        check_size(data, _MAX_PARSED)
    if name == "sgf":
        return sgf.read(decode(data), number, game)
    return (_ONLY_READ.get(name) or _named(name)._read)(decode(data), number)


def _as_game(record: Record, game: GameSpec, start: Position) -> Record:
    stated, spec = record.game, spec_as(game, record)
    file, named = (PureWindowsPath(one.name).name for one in (stated, game))
    if (built_in_name(file) or file) != (built_in_name(named) or named):
        record = noted(record, f"This record of {printable(file)} is read as {named}.")
    if any(spec.parameters[key] != value for key, value in stated.parameters.items()):
        record = noted(record, f"This record of {printable(str(stated))} is read as {spec}.")
    if spec.parameters == game.parameters:
        resume(record, game=start)
    return replace(record, game=spec)


def _no_record(text: str) -> InvalidInput:
    first = kinds.first_line(text)
    if not first:
        return InvalidInput("The record is empty.")
    return InvalidInput(f'"{printable(first, 40)}" begins no record. {kinds.READ}')


def _games_that_read(text: str, tried: str | None) -> list[str]:
    """The built-in games in which a text that names none is legal."""
    games = []
    for name in BUILT_IN if len(text) < MAX_GUESSED else ():
        with suppress(InvalidInput):
            game = GameSpec(name)
            record = bare.read_as(text, None, game, registered_start(game))
            if (name, tried) in _BARE:
                return []
            games += [name] * bool(record.moves or record.start)
    return games

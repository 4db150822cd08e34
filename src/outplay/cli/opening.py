"""The game that a command is given: in a file, or as GAME, `--position` and `--moves`."""

import sys
from pathlib import Path

from outplay import records
from outplay.errors import InvalidInput
from outplay.loading import GameSpec
from outplay.match import Match
from outplay.records.files import load_as
from outplay.records.formats import is_record, read_as


def record_in(file: str | Path, game: str | None, number: int | None) -> records.Record:
    """`-` is standard input."""
    spec = None if game is None else GameSpec.parse(game)
    if file != "-":
        record = load_as(file, spec, number) if spec else records.load(file, number=number)
    elif spec:
        record = read_as(_standard_input(), spec, spec.start(), number=number)
    else:
        record = records.from_text(_standard_input(), number=number)
    return _with_notes_shown(record)


def pasted(game: str, position: str | None, moves: str, refusal: InvalidInput) -> Match:
    """The match of a whole record that was given as the moves or the position."""
    text = moves if position is None else position
    if (moves and position is not None) or not is_record(text):
        raise refusal
    spec = GameSpec.parse(game)
    return records.resume(_with_notes_shown(read_as(text, spec, spec.start())), game=spec)


def _standard_input() -> bytes:
    return sys.stdin.buffer.read(records.MAX_BYTES + 1)


def _with_notes_shown(record: records.Record) -> records.Record:
    for note in record.notes:
        print(note, file=sys.stderr)
    return record

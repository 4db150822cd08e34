"""Connect Four as a string of columns, `4453`, one game to a line."""

import re

from outplay.errors import InvalidInput, printable
from outplay.loading import GameSpec
from outplay.records.reading import lines_of, pick
from outplay.records.record import Record, registered_start

CONNECT4 = GameSpec("connect4")

# A run of columns, which the solvers' test sets follow with a score; or the columns one by one.
_GAME = re.compile(r"(?P<apart>\d(?:[\s,;]++\d)++)|(?P<run>\d++)(?:[\s,;]++[-+]?\d++)?", re.ASCII)


def holds(record: Record) -> bool:
    return (
        record.game.name == "connect4"
        and registered_start(record.game).__class__ is registered_start(CONNECT4).__class__
        and record.start is None
        and bool(record.moves)
    )


def write(record: Record) -> str:
    return "".join(map(str, record.moves)) + "\n"


def read(text: str, number: int | None) -> Record:
    line = pick(lines_of(text), number)
    game = _GAME.fullmatch(line.strip("\"',; "))
    if not game:
        raise InvalidInput(f'"{printable(line)}" is not a game of Connect Four, such as 4453.')
    return Record(CONNECT4, tuple(re.findall("[0-9]", game["run"] or game["apart"])))

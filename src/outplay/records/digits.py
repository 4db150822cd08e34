"""Connect Four as a string of columns, `4453`, one game to a line."""

import re

from outplay import notation
from outplay.errors import InvalidInput, printable
from outplay.loading import GameSpec
from outplay.records.reading import has_scores, in_groups, lines_of, pick
from outplay.records.record import Record, noted, record_from, registered_start

CONNECT4 = GameSpec("connect4")

_MOST_SCORE = 21
"""The solvers' test sets follow a run of columns with a score, which is at most a side's discs."""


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
    lines = lines_of(text)
    # Numbered moves go on over the lines, and so does a column of columns.
    wrapped = 1 < len(lines) <= 42 and (
        bool(re.match(r"[2-9]\.", lines[1])) or (number is None and max(map(len, lines)) == 1)
    )
    line = pick([" ".join(lines)] if wrapped else lines, number)
    *columns, last = words = re.split(r"[\s,;]+", line[: notation.MAX_TEXT].strip("\"',; "))
    scored = (
        not wrapped and len(words) == 2 and _is_score(columns[0], last, has_scores(lines[:1000]))
    )
    numbered = words[0].startswith("1.")
    if not (scored or numbered or len(words) < 3 or in_groups(words)):
        raise InvalidInput(f'"{printable(line)}" is not a game of Connect Four, such as 4453.')
    start = registered_start(CONNECT4)
    record = record_from(CONNECT4, start, start, " ".join(columns if scored else words))
    if scored and re.fullmatch("[1-7]+", last):
        both = printable(columns[0] + last)
        return noted(record, f"The closing {last} is taken for a score. For moves, write {both}.")
    return record


def _is_score(run: str, last: str, others_are: bool) -> bool:
    if not (re.fullmatch(r"[-+]?\d{1,2}", last) and run.isdigit()):
        return False
    if not last.isdigit():
        return True
    could_be = int(last) <= _MOST_SCORE
    return could_be and (others_are or (len(run) > 1 and not re.fullmatch("[1-7]+", last)))

"""Text that names no game: a position, moves, or a position and then moves."""

import re
from contextlib import suppress

from outplay import notation
from outplay.errors import IllegalMove, InvalidInput
from outplay.game import Position
from outplay.loading import GameSpec
from outplay.notation.positions import position_and_moves
from outplay.records.reading import check_lines, pick
from outplay.records.record import Record, noted, record_from

_SAMPLE = 5
"""How many lines are tried, to tell whether each is a game."""


def read_as(text: str, number: int | None, game: GameSpec, start: Position) -> Record:
    """The text is one game, or holds one on each line."""
    check_lines(text)
    # A board may be drawn with # and %, and mate is written Qf7#.
    remark = r"^[ \t]*[#%](?![#%.]).*" * (not re.search("[#%]", notation.position_text(start)))
    lines = list(filter(None, map(str.strip, re.sub(remark, "", text, flags=re.M).split("\n"))))
    each: list[Record] = []
    with suppress(InvalidInput):
        each = [_read(line, game, start) for line in lines[:_SAMPLE]] if len(lines) > 1 else []
    numbered = any(re.match(r"[2-9]\.", line) for line in lines[:_SAMPLE])
    if each and not numbered and (number or _are_games(lines, each)):
        return _read(pick(lines, number), game, start)
    # A move or two on each line is one game, and so is a position with moves below it.
    in_doubt = not numbered and any(len(one.moves) > 2 for one in each) and not each[0].start
    try:
        record = _read(pick(["\n".join(lines)] if lines else [], number), game, start)
    except InvalidInput:
        if in_doubt:
            return _read(pick(lines, number), game, start)
        raise
    note = f"The {len(lines)} lines are read as one game. For one of them, give its number."
    return noted(record, note) if in_doubt else record


def _are_games(lines: list[str], each: list[Record]) -> bool:
    """Positions are, and so are runs of digits, which nobody wraps."""
    if any(one.start or not one.moves for one in each[1:]):
        return True
    return all(map(str.isdigit, lines)) and any(len(one.moves) > 2 for one in each)


def _read(text: str, game: GameSpec, start: Position) -> Record:
    text = text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text
    try:
        first, moves = position_and_moves(start, text)
    except InvalidInput as error:
        refusal = error
    else:
        return record_from(game, start, first, moves)
    # A board may take several lines, and its moves follow on others.
    for end in [found.start() for found in re.finditer("\n", text[:2000])][:32]:
        try:
            first = notation.from_text(start, text[:end])
        except InvalidInput:
            continue
        return record_from(game, start, first, text[end:])
    try:
        return record_from(game, start, start, text)
    except IllegalMove:
        if looks_like_a_position(start, text):
            raise refusal from None
        raise


def looks_like_a_position(start: Position, text: str) -> bool:
    """Whether its first word has punctuation that the game's positions have and its moves lack."""
    marks = set(re.findall(r"[^\w\s,]", notation.position_text(start)))
    moves = "".join(notation.move_texts(start).values())
    first = re.sub(r"^\d+\.+", "", "".join(text.split(maxsplit=1)[:1]))
    return bool((marks - set(moves)) & set(first.rstrip(".")))

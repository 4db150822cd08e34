"""PGN, which Othello has from chess: for each game, `[Name "value"]` tags and numbered moves."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from outplay import notation
from outplay.errors import InvalidInput, printable
from outplay.game import Position
from outplay.loading import GameSpec, built_in_name
from outplay.records import endings, othello
from outplay.records.reading import check_size, pick, plain_name
from outplay.records.record import Record, noted, record_from, registered_start

# The standard allows a value 255 characters. Some programs leave the quotes in one unescaped.
_VALUE = r'\s*+"([^"\n]{0,255}+(?>"(?!\s*\])[^"\n]{0,255}+){0,4}+)"\s*+\]'
_TAG = re.compile(rf"\[\s*+(\w++){_VALUE}")
# A game may have no moves, and then the next begins where the first tag comes again.
_TAGS = re.compile(rf"{_TAG.pattern}(?>\s*+\[\s*+(?!\1\b)\w++{_VALUE})*+")
_REMARK = re.compile(r"\{[^}]*+\}|;.*|^%.*|\$\d+", re.MULTILINE)
_RESULT = re.compile(r"(?<!\S)(?:\*|1/2-1/2|½-½|(?!0-0)\d\d?\s?[-:]\s?\d\d?)$")
_CHESS = re.compile(r"\b[KQRBN][a-h1-8]?[a-h][1-8]|x[a-h][1-8]|O-O|^1\.\s*[de]4")
_KNOWN = ("reversi", "chess")
"""The games whose result is known to give the first player's points first."""
_FEW = 12
"""So few moves may be legal in both games, as `1. c4 c5` is."""


def read(text: str, number: int | None) -> Record:
    """A game of Othello or of chess, as its moves show."""
    tags, movetext = _game(text, number)
    moves = _main_line(movetext)[0]
    if "gametype" in tags or re.match(r"1\.+\s*\d+[-x]\d", moves):
        raise InvalidInput("This is PDN, of draughts. For English draughts, add --game draughts.")
    try:
        record = _read_in("reversi", tags, movetext)
    except InvalidInput as error:
        try:
            return _read_in("chess", tags, movetext)
        except InvalidInput as as_chess:
            is_chess = _CHESS.search(moves) or "k" in tags.get("fen", "").lower()
            title, fault = ("chess", as_chess) if is_chess else ("Othello", error)
            raise type(fault)(f"This PGN is taken for {title}. {fault}") from None
    if len(record.moves) < _FEW:
        with suppress(InvalidInput):
            _read_in("chess", tags, movetext)
            return noted(record, "This is read as Othello. For chess, add --game chess.")
    return record


def read_as(text: str, number: int | None, game: GameSpec, start: Position) -> Record:
    """PGN names no game. But moves that are legal in Othello are hardly Gomoku's, legal or not."""
    tags, movetext = _game(text, number)
    name = built_in_name(game.name)
    if name not in (None, *_KNOWN):
        _refuse_if_of(["reversi"], tags, movetext, game)
    try:
        return _record(tags, movetext, game, start)
    except InvalidInput:
        _refuse_if_of(_KNOWN, tags, movetext, game)
        raise


def _refuse_if_of(names: Iterable[str], tags: dict[str, str], text: str, game: GameSpec) -> None:
    for name in names:
        try:
            moves = _read_in(name, tags, text).moves
        except InvalidInput:
            continue
        if moves:
            raise InvalidInput(f"This is a record of {name}, not of {game}.")


def _read_in(name: str, tags: dict[str, str], movetext: str) -> Record:
    return _record(tags, movetext, GameSpec(name), registered_start(GameSpec(name)))


def _game(text: str, number: int | None) -> tuple[dict[str, str], str]:
    starts = [found.span() for found in _TAGS.finditer(text)]
    first, last = span = pick(starts, number)
    end = next((one[0] for one in starts[starts.index(span) + 1 :]), len(text))
    check_size(text[first:end], notation.MAX_TEXT)
    tags = _TAG.findall(text, first, last)
    return {key.lower(): re.sub(r'\\(["\\])', r"\1", one) for key, one in tags}, text[last:end]


def _main_line(movetext: str) -> tuple[str, bool]:
    """Without remarks and variations, and whether there were any of the latter."""
    if movetext.rfind("{") > movetext.rfind("}"):
        raise InvalidInput("This is not well-formed PGN: a { begins a remark that no } ends.")
    parts, depth, kept = re.split("([()])", _REMARK.sub(" ", movetext)), 0, []
    for part in parts:
        depth += (part == "(") - (part == ")")
        if depth < 0:
            break
        kept += [part] * (depth == 0 and part != ")")
    if depth:
        raise InvalidInput("This is not well-formed PGN: a variation's brackets do not match.")
    return " ".join(" ".join(kept).split()), len(parts) > 1


def _record(tags: dict[str, str], movetext: str, game: GameSpec, start: Position) -> Record:
    name = built_in_name(game.name)
    variant = tags.get("variant", "")
    if variant.lower() not in ("", "standard", "from position", "othello", game.name.lower()):
        raise InvalidInput(f"This PGN is of {printable(variant)}, whose rules outplay lacks.")
    moves, has_variations = _main_line(movetext)
    written = tags.get("result", "").strip()
    # In draughts, 9-13 is a move.
    if (closing := _RESULT.search(moves)) and (name in _KNOWN or closing[0] == written):
        moves = moves[: closing.start()]
        written = written if written.strip("*?") else closing[0]
    first = _position(tags["fen"], start, name) if "fen" in tags else start
    record = record_from(game, start, first, moves)
    sides = notation.view_of(start).players
    record = replace(record, names=tuple(plain_name(tags.get(one.lower(), "")) for one in sides))
    if has_variations:
        record = noted(record, "Only the main line is read, and not the variations.")
    if not written.strip("*?"):
        return record
    score = re.fullmatch(r"(\d\d?)\s?[-:]\s?(\d\d?)", written)
    if name not in _KNOWN or not (score or written in ("1/2-1/2", "½-½")):
        return endings.with_unkept(record, written)
    points = [int(one) for one in score.groups()] if score else [0, 0]
    reason = endings.reason_in(tags.get("termination", ""))
    lead = points[0] - points[1]
    return endings.with_stated(record, written, lead, reason, exact=sum(points) == 64)


def _position(fen: str, start: Position, game: str | None) -> Position:
    """Edax writes Othello's board as chess would: from row 8, with pawns for the discs."""
    found = re.match(r"((?:[pP1-8]{1,8}/){7}[pP1-8]{1,8}) ([bw])", fen)
    if not (found and game == "reversi"):
        return notation.from_text(start, fen)
    rows = re.sub(r"\d", lambda gap: "-" * int(gap[0]), found[1]).split("/")
    if any(len(row) != 8 for row in rows):
        raise InvalidInput(f'The FEN "{printable(fen)}" does not have 8 squares in each row.')
    return othello.position_from("".join(rows[::-1]).replace("p", "x").replace("P", "o"), found[2])

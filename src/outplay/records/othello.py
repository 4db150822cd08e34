"""Othello's own formats: a game's transcript, `f5d6c3`, and .obf positions."""

import re

from outplay.errors import InvalidInput, printable
from outplay.game import Position, rules
from outplay.notation.positions import begins_with_a_move
from outplay.records import endings, squares
from outplay.records.reading import lines_of, pick
from outplay.records.record import Record, noted, record_from, registered_start, resume
from outplay.records.squares import Geometry, Square

BOARD = Geometry("reversi", 8, 8)

POSITION = re.compile(r"([-.xo*bw]{64})\s*([xo*bw])(?:\s*;|\s|$)(.*)", re.IGNORECASE)
_PLAYERS = {"x": 0, "*": 0, "b": 0, "o": 1, "w": 1}

_OPENING = re.compile(r"(?:1\.\s*)?(?:d3|c4|f5|e6)")
_SCORE = re.compile(r"\s([-+]\d{1,2}|(\d{1,2})\s?[-:]\s?(\d{1,2}))$")
_LONGEST = 2000
"""In characters, for one game."""


def holds_position(record: Record) -> bool:
    return squares.board_of(record.game) == BOARD


def holds_transcript(record: Record) -> bool:
    return holds_position(record) and record.start is None and bool(record.moves)


def square_named(name: str) -> Square:
    """The square of `f5`. Othello counts its rows from the top."""
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def name_of(square: Square) -> str:
    return f"{chr(ord('a') + square[0])}{square[1] + 1}"


def write_transcript(record: Record) -> str:
    return "".join(name_of(square) for _, square in squares.placed(resume(record)) if square) + "\n"


def read_transcript(text: str, number: int | None) -> Record:
    lines = lines_of(text.lower())
    # A game may be wrapped over lines, and then it names no square twice.
    named = re.findall(r"[a-h][1-8]", " ".join(lines[:100])[: 2 * _LONGEST])
    several = len(set(named)) < len(named) and all(map(_OPENING.match, lines))
    game = pick(lines if several or not lines else [" ".join(lines)], number)
    return _played(registered_start(BOARD.spec), game)


def _played(first: Position, line: str) -> Record:
    if len(line) > _LONGEST:
        raise InvalidInput("This is too long for one game of Othello. Put each game on a line.")
    line = " ".join(line.split())
    score = _SCORE.search(line)
    moves = line[: score.start()] if score else line
    # A square has one digit, so `d62.c3` is plain. Two dashes are a pass, and one is nothing.
    moves = re.sub(r"(?<=[a-hA-H]\d)(?=\d+\.)|(?<!-)-(?!-)", " ", moves)
    record = record_from(BOARD.spec, registered_start(BOARD.spec), first, moves)
    if not score:
        return record
    lead = int(score[2]) - int(score[3]) if score[2] else int(score[1])
    agrees = record.result is not None and record.result.margin == lead
    return record if agrees else endings.with_unkept(record, score[1])


def write_position(record: Record) -> str:
    position = resume(record).position
    stones = squares.stones_of(position)
    cells = "".join("XO-"[stones.get((x, y), 2)] for y in range(8) for x in range(8))
    return f"{cells} {'XO'[rules.turn_of(position)]};\n"


def read_position(text: str, number: int | None) -> Record:
    """Edax writes the moves that were played from a position after it."""
    lines = lines_of(text)
    wrapped = len(lines) < 100 and not any(
        re.match(r"[-.xo*bw]{8}", one, re.I) for one in lines[1:]
    )
    line = pick([" ".join(lines)] if lines and wrapped else lines, number)
    found = POSITION.fullmatch(line)
    if not found:
        # Edax leaves out the usual start, in a file whose other games have their own.
        if _OPENING.match(line.lower()):
            return _played(registered_start(BOARD.spec), line)
        raise InvalidInput(
            f'"{printable(line, 70)}" is not an .obf position: 64 of X, O and -, then X or O.'
        )
    first, rest = position_from(found[1], found[2]), found[3].strip("; ")
    if begins_with_a_move(first, rest):
        return _played(first, rest)
    record = _played(first, "")
    only_scores = re.fullmatch(r"(?>\w\w:\s*[-+]?\d+[;\s]*)*+", rest)
    return record if only_scores else noted(record, f'"{printable(rest)}" is taken for a remark.')


def position_from(cells: str, side: str) -> Position:
    """From a mark for each of a1, b1 … h8, and that of the side to move."""
    stones = {
        (index % 8, index // 8): _PLAYERS[cell]
        for index, cell in enumerate(cells.lower())
        if cell in _PLAYERS
    }
    return squares.with_stones(BOARD, stones, _PLAYERS[side.lower()])

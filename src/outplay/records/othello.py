"""Othello's own formats: a game's transcript, `f5d6c3`, and .obf positions."""

import re

from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.game import rules
from outplay.match import new_match
from outplay.records import squares
from outplay.records.reading import lines_of, pick
from outplay.records.record import Record, record_of, resume
from outplay.records.squares import Geometry, Square

BOARD = Geometry("reversi", 8, 8)

POSITION = re.compile(r"([-.xo*bw]{64})\s*([xo*bw])\s*(?:;.*)?", re.IGNORECASE)
_PLAYERS = {"x": 0, "*": 0, "b": 0, "o": 1, "w": 1}

_OPENING = re.compile(r"(?:1\.\s*)?(?:d3|c4|f5|e6)")
_SCORE = re.compile(r"\s(?:[-+]\d{1,2}|\d{1,2}\s?[-:]\s?\d{1,2})$")
_WORD = re.compile(
    r"\d{1,3}\.|(?P<move>[a-z]\d|pass|pa|ps|--)|[\s,;-]|(?P<other>\S{1,20})", re.ASCII
)
_MOST_WORDS = 2000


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
    named = re.findall(r"[a-h][1-8]", " ".join(lines[:100]))
    several = len(set(named)) < len(named) and all(map(_OPENING.match, lines))
    game = pick(lines if several or not lines else [" ".join(lines)], number)
    if len(game) > _MOST_WORDS:
        raise InvalidInput("This is too long for one game of Othello. Put each game on a line.")
    moves: list[tuple[Square | None, str, int | None]] = []
    for word in _WORD.finditer(_SCORE.sub("", " ".join(game.split()))):
        if word["other"]:
            raise IllegalMove(
                f'Move {len(moves) + 1}: "{printable(word["other"])}" is not a square such as f5.'
            )
        if move := word["move"]:
            moves.append((square_named(move) if move[1].isdigit() else None, move, None))
    return record_of(squares.replayed(BOARD, moves))


def write_position(record: Record) -> str:
    position = resume(record).position
    stones = squares.stones_of(position)
    cells = "".join("XO-"[stones.get((x, y), 2)] for y in range(8) for x in range(8))
    return f"{cells} {'XO'[rules.turn_of(position)]};\n"


def read_position(text: str, number: int | None) -> Record:
    line = pick(lines_of(text), number)
    found = POSITION.fullmatch(line)
    if not found:
        raise InvalidInput(
            f'"{printable(line, 70)}" is not an .obf position: 64 of X, O and -, then X or O.'
        )
    stones = {
        (index % 8, index // 8): _PLAYERS[cell]
        for index, cell in enumerate(found[1].lower())
        if cell in _PLAYERS
    }
    start = squares.with_stones(BOARD, stones, _PLAYERS[found[2].lower()])
    return record_of(new_match(BOARD.spec, start=start))

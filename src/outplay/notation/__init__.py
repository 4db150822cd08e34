"""Moves and positions as text, and a position's view, from a game's hooks or the defaults."""

from outplay.notation.drawing import view_of
from outplay.notation.lines import read_moves, replay, words_of
from outplay.notation.moves import (
    MAX_TEXT,
    as_notation,
    line_texts,
    move_text,
    move_texts,
    read_move,
    stored_line,
    stored_move,
    stored_moves,
)
from outplay.notation.positions import from_text, position_text

__all__ = [
    "MAX_TEXT",
    "as_notation",
    "from_text",
    "line_texts",
    "move_text",
    "move_texts",
    "position_text",
    "read_move",
    "read_moves",
    "replay",
    "stored_line",
    "stored_move",
    "stored_moves",
    "view_of",
    "words_of",
]

"""The picture of a game that has no view: its own words, or else what it holds."""

import enum
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from outplay.errors import GameError
from outplay.game import Position, rules
from outplay.game.classes import Sort, fields_of, is_code, is_numpy, is_object, sort_of
from outplay.game.moves import names_of, naming_fields
from outplay.game.values import copy_of, is_plain, text_of

_LINES, _WIDTH = 60, 160
_DEEPEST, _LONGEST = 3, 3000
_ROW, _BRIEF = 8, 52
"""How many items, and how many characters, fit on a line beside the terminal's panel."""
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def caption_of(position: Position) -> str:
    with rules.blaming_the_game():
        picture = _picture(copy_of(position))
        return "\n\n".join(filter(None, [picture, _move_legend(position)]))


def _picture(position: Position) -> str:
    if own := _own_words(position):
        return own
    if is_plain(position) and (len(str(position)) <= _BRIEF or not fields_of(position)):
        return str(position)
    lines = islice(_attributes(position, {id(position)}, 1), _LINES)
    cut = (line[:_WIDTH] + "…" * (len(line) > _WIDTH) for line in lines)
    return "\n".join(cut)[:_LONGEST] or type(position).__name__


def _move_legend(position: Position) -> str:
    """What the parts of `4-3` are, where moves are objects that are written by their parts."""
    try:
        moves = [] if rules.hook(position, "move_text") else rules.legal_moves(position)
    except GameError:
        return ""
    if len(fields := {naming_fields(move) for move in moves}) != 1:
        return ""
    names = fields.pop()
    return f"A move is {'-'.join(names)}." if len(names) > 1 else ""


def _own_words(value: Any) -> str:
    """Its `__str__`, or a `__repr__` that draws a board. One that fails is passed over."""
    with suppress(Exception):
        text = _COLOURS.sub("", str(value)).strip("\n").rstrip()
        if any("__str__" in vars(cls) for cls in type(value).__mro__[:-1]) or "\n" in text:
            return text
    return ""


def _attributes(holder: Any, met: set[int], depth: int) -> Iterator[str]:
    held = holder if isinstance(holder, dict) else fields_of(holder)
    for name, value in list(held.items()):
        if is_code(value) or id(value) in met:
            continue
        lines = _lines(value, met, depth)
        if len(held) == 1 and len(lines) > 1:
            yield from lines
        elif len(lines) > 1:
            yield f"{name.lstrip('_')}:"
            yield from (f"  {line}" for line in lines)
        elif lines:
            yield f"{name.lstrip('_')}: {lines[0]}"


def _lines(value: Any, met: set[int], depth: int) -> list[str]:
    sort = sort_of(value)
    if is_object(value) and (own := _own_words(value)):
        return own.splitlines()
    named = sort is Sort.DICT and all(isinstance(key, str) for key in value)
    if depth < _DEEPEST and (is_object(value) or (named and any(map(_is_grid, value.values())))):
        return list(islice(_attributes(value, met | {id(value)}, depth + 1), _LINES))
    value = value.tolist() if sort is Sort.ARRAY else value
    if isinstance(value, list | tuple) and value and all(map(_is_grid, value[:_LINES])):
        return [line for layer in value[:_LINES] for line in (*_grid(layer), "")][:-1]
    if _is_grid(value):
        return _grid(value)
    if isinstance(value, list | tuple) and value:
        return _numbered(value) if len(value) > _ROW else [" ".join(map(_word, value))]
    return ["None" if value is None else _word(value)]


def _is_grid(value: Any) -> bool:
    """Rows of one length. Pairs are more likely squares or moves."""
    if not isinstance(value, list | tuple) or len(value) < 2:
        return False
    widths = {len(row) if isinstance(row, list | tuple) else 0 for row in value}
    return len(widths) == 1 and (min(widths) > 2 or widths == {len(value)})


def _grid(rows: Any) -> list[str]:
    words = [[_word(cell) for cell in row[:_WIDTH]] for row in rows[:_LINES]]
    width = max(len(word) for row in words for word in row)
    return [" ".join(word.rjust(width) for word in row) for row in words]


def _numbered(cells: Any) -> list[str]:
    """A flat board, square if it can be. Each cell has its index, by which a move may name it."""
    side = math.isqrt(len(cells))
    columns = side if side * side == len(cells) else _ROW
    words = [f"{n}:{_word(cell)}" for n, cell in enumerate(cells[: _LINES * columns])]
    return _grid([words[n : n + columns] for n in range(0, len(words), columns)])


def _word(value: Any) -> str:
    if is_numpy(type(value), "generic"):
        value = value.item()
    if isinstance(value, enum.Enum):
        return str(value.name)
    if isinstance(value, str | None):
        return " ".join((value or "").split()) or "."
    if isinstance(value, float):
        return f"{value:g}"
    if not is_object(value):
        return text_of(value)
    own = _own_words(value)
    return own if own and "\n" not in own else names_of([value]).values()[0]

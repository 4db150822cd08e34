"""Probes of one position: its rules, its notation, its view and its evaluation.

Each returns what is wrong, or None. An error that it raises is a finding too.
"""

import math
import numbers
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from outplay import notation
from outplay.checking.lines import some
from outplay.errors import GameError, printable
from outplay.game import Position, consistency, rules
from outplay.game.classes import fields_of, with_fields
from outplay.game.consistency import ADVICE
from outplay.game.values import copy_of, key_of, same, text_of
from outplay.notation.drawing import cell_names, cells_named, given_paths, own_view, stated_view

_CHILDREN = 12


def shown(value: object) -> str:
    """A value from a game, fit for a message."""
    return printable(text_of(value), 200)


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not math.isnan(value)


def _answers(position: Position) -> dict[str, object]:
    margin = rules.result_of(position)
    return {
        "result()": margin,
        "turn()": rules.turn_of(position) if margin is None else None,
        "moves()": rules.legal_moves(position),
        "chance": rules.throws_of(position) if margin is None else None,
    }


def unchanging(position: Position) -> str | None:
    """A position gives the same answers each time, whatever is done to copies of it."""
    if getattr(position, "_outplay_interpreted", False):
        # Another library's state does change, but only in an adapter's private copy.
        return None
    try:
        return _change(position)
    except consistency.Inconsistent as error:
        return str(error)
    except GameError:
        # That is for `lawful` to report.
        return None


def _change(position: Position) -> str | None:
    before, answers = key_of(position), _answers(position)
    for move in some(rules.legal_moves(position), _CHILDREN):
        child = key_of(rules.after(position, move))
        if key_of(position) != before:
            return f"play({shown(move)}) changed what all copies of the position share. {ADVICE}"
        if key_of(rules.after(position, move)) != child:
            return f"play({shown(move)}) gave two different positions. {ADVICE}"
    for method, answer in _answers(position).items():
        if _unordered(answer) != _unordered(answers[method]):
            return f"{method} gave {shown(answers[method])} and later {shown(answer)}. {ADVICE}"
    consistency.try_position(position, random.Random(0))
    return None


def _unordered(answer: object) -> object:
    return consistency.counted(answer) if isinstance(answer, list) else answer


def lawful(position: Position, children: int = _CHILDREN) -> str | None:
    """The four methods give what the contract asks of them. Only so many moves are played."""
    margin, moves = rules.result_of(position), rules.legal_moves(position)
    if _takes_zero_for_none(position):
        return (
            "result() takes the move 0 for no move, as any(self.moves()) does. "
            "Write any(True for _ in self.moves())."
        )
    if margin is not None:
        return None
    rules.turn_of(position)
    seats = rules.seats_of(position)
    counts = consistency.counted(moves)
    if len(counts) < len(moves):
        twice = next(move for move in moves if counts[key_of(move)] > 1)
        return f"moves() gives {shown(twice)} more than once."
    for move in some(moves, children):
        rules.check_position(child := rules.after(position, move))
        if rules.seats_of(child) != seats:
            return f"play({shown(move)}) changes the number of seats. It must stay {seats}."
    return None


class _TrueZero(int):
    def __bool__(self) -> bool:
        return True


def _takes_zero_for_none(position: Position) -> bool:
    """Whether the result is another in a twin of the game whose move 0 counts as true."""
    game: Any = type(position)
    if (
        rules.hook(position, "chance")
        and rules.result_of(position) is None
        and rules.is_throw(position)
    ):
        return False

    def moves(twin: Any) -> list[Any]:
        return [_TrueZero() if key_of(move) == 0 else move for move in game.moves(twin)]

    # A finished position need not be able to list its moves.
    with suppress(Exception):
        listed = rules.checked_moves(position, game.moves(copy_of(position)))
        if same(listed, [0]) and (margin := rules.ask(game.result, position)) is not None:
            other: Any = type(game.__name__, (game,), {"moves": moves})
            fields = fields_of(copy_of(position))
            return bool(fields and other.result(with_fields(other, fields)) != margin)
    return False


def notated(start: Position, position: Position) -> str | None:
    """Moves and positions come back from their text as they were."""
    texts = notation.move_texts(position)
    named: dict[str, Any] = {}
    for move, text in texts.items():
        if not text.isprintable() or not re.fullmatch(r"[^\s,;]+", text):
            return (
                f"The move {shown(move)} is written {shown(text)}. A move's text is one word, "
                "as spaces, commas and semicolons part the moves of a line."
            )
        if named.setdefault(text, move) is not move:
            return (
                f"The moves {shown(named[text])} and {shown(move)} are both written {shown(text)}."
            )
    for text in some(list(named), 2):
        read = notation.read_move(position, notation.as_notation(text))
        if not same(read, move := named[text]):
            return (
                f"The move {shown(move)} is written {shown(text)}, which is read as {shown(read)}."
            )

    if rules.hook(start, "position_text") and not rules.hook(start, "from_text"):
        return "The game marks position_text but not from_text, so its text cannot be read back."
    return read_back(start, position) if rules.hook(start, "from_text") else None


def read_back(start: Position, position: Position) -> str | None:
    """A position comes back from its text as it was."""
    text = notation.position_text(position)
    if not text.isprintable():
        return f"The position is written {shown(text)}. It must be one printable line."
    if not same(back := notation.from_text(start, text), position):
        return f"The position is written {shown(text)}, which is read as {shown(back)}."
    return None


def drawn(position: Position) -> str | None:
    """The view refers only to cells that it has, and they are those that the notation names."""
    if not rules.hook(position, "view"):
        return None
    view, legal = own_view(position), rules.legal_moves(position)

    def references() -> Iterator[tuple[str, int]]:
        yield from (("winning", cell) for cell in view.winning)
        yield from (("lines", cell) for pair in view.lines for cell in pair)
        yield from (("target", cell.target) for cell in view.cells if cell.target is not None)
        for move, path in zip(legal, given_paths(view, legal) or (), strict=False):
            strays = [cell for cell in path if cell not in range(len(view.cells))]
            yield from ((f"path for {shown(move)}", cell) for cell in strays)

    for part, cell in references():
        if cell not in range(len(view.cells)):
            return f"The view's {part} names cell {cell!r}, but it has {len(view.cells)} cells."
    return _contradiction(position, from_text=view.paths is None)


_SQUARES = re.compile(r"[A-Z]?((?:[a-z]\d+[-x:]?)+)[+#]?", re.IGNORECASE)


def _contradiction(position: Position, from_text: bool) -> str | None:
    """A move that is written with the names of some cells, and is drawn on others."""
    view = stated_view(position)
    names, paths = cell_names(view), view.paths or {}
    for move, text in some(notation.move_texts(position).items(), _CHILDREN):
        squares = _SQUARES.fullmatch(text)
        written = text if text in names else squares[1] if squares else ""
        named, cells = written and cells_named(names, written), paths[move]
        if not (named and all(_SQUARES.fullmatch(view.cells[n].name) for n in cells)):
            continue
        if not cells or (from_text and cells == named):
            # The path was itself read from the text, so see which cells the move changes.
            later = own_view(rules.after(position, move)).cells
            pairs = enumerate(zip(view.cells, later, strict=False))
            cells = tuple(n for n, (a, b) in pairs if (a.piece, a.text) != (b.piece, b.text))
        if cells and set(cells).isdisjoint(named):
            return (
                f"The move written {printable(text)} is drawn on "
                f"{' and '.join(printable(view.cells[n].name) for n in cells[:4])}, so the board "
                "and the notation disagree. grid() calls the first row that it is given 1, "
                "wherever first_row draws it: give it the rows, and the paths, in that order."
            )
    return None


def evaluated(position: Position) -> str | None:
    """Each default policy gives a number for each player, and the features hook raises nothing."""
    if rules.result_of(position) is None:
        if features := rules.hook(position, "features"):
            rules.ask(features, position)
        for policy in rules.default_policies(position):
            for player in range(rules.seats_of(position)):
                if not is_number(worth := rules.ask(policy, position, player)):
                    return f"{policy.__name__}({player}) gave {shown(worth)}. It must be a number."
    return None

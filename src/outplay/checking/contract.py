"""Probes of one position: its rules, its notation, its view and its evaluation.

Each returns what is wrong, or None. An error that it raises is a finding too.
"""

import math
import numbers
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from outplay import notation
from outplay.checking.lines import some
from outplay.errors import GameError, printable
from outplay.game import Move, Position, rules
from outplay.game.consistency import ADVICE
from outplay.game.values import key_of

_CHILDREN = 12


def shown(value: object) -> str:
    """A value from a game, fit for a message."""
    return printable(repr(value), 200)


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not math.isnan(value)


def _answers(position: Position) -> dict[str, object]:
    margin = rules.result_of(position)
    return {
        "result()": margin,
        "turn()": rules.turn_of(position) if margin is None else None,
        "moves()": rules.legal_moves(position),
    }


def unchanging(position: Position) -> str | None:
    """A position stays as it is, and gives the same answers each time."""
    if getattr(position, "_outplay_interpreted", False):
        # Another library's state does change, but only in an adapter's private copy.
        return None
    try:
        return _change(position)
    except GameError:
        # That is for `lawful` to report.
        return None


def _change(position: Position) -> str | None:
    before, answers = key_of(position), _answers(position)
    if key_of(position) != before:
        return "turn(), moves() or result() changed the position. They may only read it."
    for move in some(rules.legal_moves(position), _CHILDREN):
        child = key_of(rules.after(position, move))
        if key_of(position) != before:
            return f"play({move!r}) changed the position. Copy its fields, and change the copies."
        if key_of(rules.after(position, move)) != child:
            return f"play({move!r}) gave two different positions. {ADVICE}"
    for method, answer in _answers(position).items():
        if answer != answers[method]:
            return f"{method} gave {shown(answers[method])} and later {shown(answer)}. {ADVICE}"
    return None


def _shape(move: Move) -> int | None:
    return len(move) if isinstance(move, tuple) else None


def lawful(start: Position, position: Position, children: int = _CHILDREN) -> str | None:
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
    if len(set(moves)) < len(moves):
        twice = next(move for move in moves if moves.count(move) > 1)
        return f"moves() gives {twice!r} more than once."
    first = rules.legal_moves(start)[0]
    for move in moves:
        if _shape(move) != _shape(first):
            return (
                f"moves() gives both {first!r} and {move!r}. "
                "A game's moves are all ints, or all tuples of one length."
            )
    for move in some(moves, children):
        rules.check_position(rules.after(position, move))
    return None


class _TrueZero(int):
    def __bool__(self) -> bool:
        return True


def _takes_zero_for_none(position: Position) -> bool:
    """Whether the result is another in a twin of the game whose move 0 counts as true."""
    game: Any = type(position)

    def moves(twin: Any) -> list[Any]:
        return [_TrueZero() if move == 0 else move for move in game.moves(twin)]

    # A finished position need not be able to list its moves.
    with suppress(Exception):
        listed = rules.checked_moves(position, position.moves())
        if listed == [0] and (margin := position.result()) is not None:
            twin = game.__new__(type(game.__name__, (game,), {"moves": moves}), *position)  # type: ignore[misc]
            return bool(twin.result() != margin)
    return False


def notated(start: Position, position: Position) -> str | None:
    """Moves and positions come back from their text as they were."""
    texts = notation.move_texts(position)
    named: dict[str, Move] = {}
    for move, text in texts.items():
        if not text.isprintable() or not re.fullmatch(r"[^\s,;]+", text):
            return (
                f"The move {move!r} is written {shown(text)}. A move's text is one word, "
                "as spaces, commas and semicolons part the moves of a line."
            )
        if named.setdefault(text, move) != move:
            return f"The moves {named[text]!r} and {move!r} are both written {shown(text)}."
    for move in some(list(texts), 2):
        if (read := notation.read_move(position, texts[move])) != move:
            return f"The move {move!r} is written {shown(texts[move])}, which is read as {read!r}."

    if rules.hook(start, "position_text") and not rules.hook(start, "from_text"):
        return "The game marks position_text but not from_text, so its text cannot be read back."
    text = notation.position_text(position)
    if not text.isprintable():
        return f"The position is written {shown(text)}. It must be one printable line."
    if (back := notation.from_text(start, text)) != position:
        return f"The position is written {shown(text)}, which is read as {shown(back)}."
    return None


def drawn(position: Position) -> str | None:
    """The view refers only to cells that it has."""
    draw = rules.hook(position, "view")
    if draw is None:
        return None
    notation.view_of(position)
    view, legal = draw(position), set(rules.legal_moves(position))

    def references() -> Iterator[tuple[str, int]]:
        yield from (("winning", cell) for cell in view.winning)
        yield from (("lines", cell) for pair in view.lines for cell in pair)
        yield from (("target", cell.target) for cell in view.cells if cell.target is not None)
        for move, path in (view.paths or {}).items():
            yield from ((f"path for {move!r}", cell) for cell in path if move in legal)

    for part, cell in references():
        if cell not in range(len(view.cells)):
            return f"The view's {part} names cell {cell!r}, but it has {len(view.cells)} cells."
    return None


def evaluated(position: Position) -> str | None:
    """Each default policy gives a number for each player."""
    if rules.result_of(position) is None:
        for policy in rules.default_policies(position):
            for player in (0, 1):
                if not is_number(worth := policy(position, player)):
                    return f"{policy.__name__}({player}) gave {shown(worth)}. It must be a number."
    return None

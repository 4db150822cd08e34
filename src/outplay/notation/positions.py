"""A position as one line of text, and back."""

import json
import random
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from outplay.errors import GameError, InvalidInput, printable
from outplay.game import Position, rules
from outplay.game.playouts import playout
from outplay.game.values import copy_of, is_plain, same
from outplay.notation import fields, objects
from outplay.notation.drawing import remembering
from outplay.notation.lines import read_moves, replay, unnumbered, words_of
from outplay.notation.moves import MAX_TEXT

_BRIEF, _LONG = (3, 40), (12, 200)
"""How many random games are looked at, and for how many moves each."""


def position_text(position: Position) -> str:
    """The position as one line."""
    if write := rules.hook(position, "position_text"):
        return str(rules.ask(write, position))
    with rules.blaming_the_game():
        if is_plain(position):
            with suppress(TypeError):
                return json.dumps(fields.to_json(position))
        return exact_text(position)


def exact_text(position: Position) -> str:
    """All that it holds, which a game's own text need not give."""
    return json.dumps(objects.Writer().position(position))


def from_text(start: Position, text: str) -> Position:
    """The position that `position_text` wrote, in the same game as `start`.

    Moves that follow it after a semicolon are played.
    """
    position, moves = position_and_moves(start, text)
    return replay(position, moves) if moves else position


def position_and_moves(start: Position, text: str) -> tuple[Position, str]:
    """A position, and the moves that follow it after a semicolon or the word `moves`."""
    head, *rest = re.split(r";|\smoves\s", text, maxsplit=1)
    first = whole = None
    with suppress(InvalidInput):
        first = _read(start, head) if rest else None
    if first is not None and begins_with_a_move(first, rest[0]):
        with suppress(InvalidInput):
            whole = _read(start, text)
        # Otherwise the semicolon is a part of the game's own text.
        if whole is None or same(whole, first):
            return first, rest[0]
    return _read(start, text), ""


def begins_with_a_move(position: Position, text: str) -> bool:
    """As against a remark, or moves with their scores: `G8:+18; H1:+12`."""
    words = unnumbered(position, words_of(position, text[:200]))
    if not words or re.search(r":\s*[-+]?\d", text[:200]):
        return False
    with suppress(InvalidInput):
        return bool(read_moves(position, words[0]))
    return bool(re.match(r"(pass|pa|ps|--)?[a-z]\d", words[0], re.IGNORECASE))


def _read(start: Position, text: str) -> Position:
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"The position is longer than {MAX_TEXT:,} characters, the limit.")
    read = rules.hook(start, "from_text") or partial(from_exact_text, start)
    text = text.strip("\ufeff \t\r\n")
    try:
        position: Position = read(text)
        if type(position) is not type(start):
            raise ValueError("it does not give the game's fields")
        rules.check_position(position)
        rules.turn_of(position)
        rules.result_of(position)
        return copy_of(position)
    except Exception as error:
        raise InvalidInput(
            f'"{printable(text)}" is not a position: {printable(str(error), 200).rstrip(".")}. '
            f"The start is written {printable(position_text(start), 300)}"
        ) from None


def from_exact_text(start: Position, text: str) -> Any:
    """It reads the default `position_text` too. A bad text may raise any error."""
    data = json.loads(text)
    if not is_plain(start) and text == position_text(start):
        return start
    samples, seen = _known(start)
    if isinstance(start, tuple) and not objects.is_tagged(data):
        return fields.from_json(data, samples(_BRIEF))
    with suppress(objects.Unseen):
        return objects.Reader(seen(_BRIEF)).position(type(start), data)
    return objects.Reader(seen(_LONG)).position(type(start), data)


_Extent = tuple[int, int]


@remembering
def _known(
    start: Position,
) -> tuple[Callable[[_Extent], list[Position]], Callable[[_Extent], objects.Seen]]:
    """The positions of some random games, and what they hold. Each is found when first needed."""
    samples = cache(partial(_samples, copy_of(start)))
    return samples, cache(lambda extent: objects.Seen.among(samples(extent)))


def _samples(start: Position, extent: _Extent) -> list[Position]:
    (games, plies), rng, found = extent, random.Random(0), [start]
    for _ in range(games):
        # A fault further on in the rules is no reason to refuse this position.
        with suppress(GameError):
            found.extend(ply.position for ply in playout(start, rng, plies))
    return found

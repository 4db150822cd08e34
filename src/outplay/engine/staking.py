"""Finds the `Stakes` of a search, and keeps what random games have shown of each game."""

from collections.abc import Hashable
from functools import cache, partial

from outplay.engine.choosing import Policies
from outplay.engine.model import meaning_of, start_of
from outplay.game import Position, rules
from outplay.game.values import key_of
from outplay.search.stakes import Stakes, sampled, stakes_of

_MOST_KEPT = 64

_kept: dict[Hashable, tuple[object, Stakes]] = {}


def stakes_for(position: Position, policies: Policies, has_depth: bool) -> Stakes:
    """They come from the game's start if that is known, so that they are the same at each move."""
    seats, start, meaning = rules.seats_of(position), start_of(position), meaning_of(policies)
    if start is None or rules.seats_of(start) != seats or rules.result_of(start) is not None:
        start = position
    # A policy need not be hashable. It is kept, so that its id is not used again.
    key = type(start), key_of(start), tuple((id(one), by) for one, by in policies), has_depth
    if (found := _kept.get(key)) is None:
        seen, unit = cache(partial(sampled, start)), meaning.unit if meaning else 0
        with rules.blaming_the_game():
            found = _kept[key] = policies, stakes_of(seen, seats, policies, unit, has_depth)
        for old in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(old, None)
    return found[1]

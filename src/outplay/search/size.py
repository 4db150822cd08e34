"""A quick guess at how big a search is, which depends on nothing but the position and the depth."""

import marshal
import random
import time
from functools import lru_cache
from typing import Any

from outplay.game import MAX_PLIES, Position, rules
from outplay.game.cost import counting_calls
from outplay.game.playouts import playout
from outplay.game.values import text_of

_PLAYOUTS = 3
_SMALL_GAME = 3_000_000
_SLOW = 0.0002
_MOST_CALLS = 4000


def is_small_game(position: Position) -> bool:
    """Whether a whole game is about as small as tic-tac-toe.

    Its start is judged too, since random games from a tense position end far sooner than good ones.
    """
    return _starts_small(type(position)) and is_tree_within(position, None, _SMALL_GAME)


@lru_cache(maxsize=256)
def _starts_small(game: Any) -> bool:
    try:
        start, begun = game(), time.thread_time()
        rules.legal_moves(start)
        if time.thread_time() - begun < _SLOW:
            return is_tree_within(start, None, _SMALL_GAME)
        # Slow rules would keep every later run waiting for this, which only picks a back end.
        from hashlib import sha256

        from outplay.compiler.runtime import cache

        codes = [getattr(getattr(game, name), "__code__", None) for name in rules.METHODS]
        note = sha256(marshal.dumps((codes, text_of(start)), 2)).hexdigest()
        if cache.read(note):
            return False
        if not (small := is_tree_within(start, None, _SMALL_GAME)):
            cache.write(note, b"large")
        return small
    except Exception:
        return True  # It has no start of its own, so the position must speak for it.


def has_quick_rules(position: Position) -> bool:
    """Whether Python gets through some thousands of positions in the time of a compile."""
    rules.legal_moves(position)  # What is worked out once does not count.
    with counting_calls() as calls:
        rules.legal_moves(position)
    return calls[0] <= _MOST_CALLS


def is_tree_within(position: Position, depth: int | None, leaves: int) -> bool:
    """Knuth's estimate: the product of the numbers of moves along a random line."""
    rng, total = random.Random(0), 0
    for _ in range(_PLAYOUTS):
        product = 1
        for ply in playout(position, rng, depth or MAX_PLIES):
            product *= len(ply.choices)
            if total + product > leaves * _PLAYOUTS:
                return False
        total += product
    return True

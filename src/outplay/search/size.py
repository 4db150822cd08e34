"""A quick guess at how big a search is, which depends on nothing but the position and the depth."""

import random

from outplay import rules
from outplay.game import MAX_PLIES, Position

_PLAYOUTS = 3


def is_tree_within(position: Position, depth: int | None, leaves: int) -> bool:
    """Knuth's estimate: the product of the numbers of moves along a random line."""
    chance, total = random.Random(0), 0
    for _ in range(_PLAYOUTS):
        walker, product = position, 1
        for _ in range(depth or MAX_PLIES):
            moves = rules.legal_moves(walker)
            if not moves:
                break
            product *= len(moves)
            if total + product > leaves * _PLAYOUTS:
                return False
            walker = rules.after(walker, chance.choice(moves))
        total += product
    return True

"""Exact values in a game of chance, looked up in a book or a solved graph.

Moves of equal worth may lead round in a circle, and a lead that is never cashed is worth nothing.
So an ending here also has the plies to an end by the luckiest throws, and whoever is ahead takes
the move with the fewest.
"""

from collections.abc import Sequence

from outplay.game import Move, Position, rules
from outplay.results import Row, Solution
from outplay.search.endings import Ending, Lookup, ending_of_move
from outplay.search.margins import Margins

_EQUAL = 2e-7
"""In the largest margin. It allows for a book's 32-bit floats."""


def _endings(position: Position, moves: Sequence[Move], lookup: Lookup) -> list[Ending]:
    """Empty unless all are known."""
    found = [ending_of_move(position, move, lookup) for move in moves]
    return list(filter(None, found)) if all(found) else []


def rows_of(
    position: Position, moves: Sequence[Move], lookup: Lookup, margins: Margins
) -> list[Row]:
    """For the side to move, best first. Empty unless all are known."""
    if not (found := _endings(position, moves, lookup)):
        return []
    best = max(ending.margin for ending in found)
    least = best - _EQUAL * margins.largest

    def order(pair: tuple[Move, Ending]) -> tuple[float, int]:
        margin, plies = pair[1]
        return -best if margin >= least else -margin, (plies or 0) * (1 if margin > 0 else -1)

    has_chances = margins.largest == 1 and margins.form.seats == 2
    ranked = sorted(zip(moves, found, strict=True), key=order)
    values = [(move, best if margin >= least else margin) for move, (margin, _) in ranked]
    return [
        Row(move, (move,), value, True, chance=(1 + value) / 2 if has_chances else None)
        for move, value in values
    ]


def solution_of(position: Position, lookup: Lookup, margins: Margins) -> Solution | None:
    """None unless both the value and, if there is a choice, a best move are known."""
    if not (ending := lookup(position)):
        return None
    if rules.is_throw(position):
        return Solution(None, None, None, None, ending.margin)
    rows = rows_of(position, rules.legal_moves(position), lookup, margins)
    return Solution(None, None, None, rows[0].move, ending.margin) if rows else None


def contradicts(position: Position, lookup: Lookup, margins: Margins) -> bool:
    """Whether a position's value is not the mean, or the best, of those after it."""
    ending, found = lookup(position), _endings(position, rules.legal_moves(position), lookup)
    if not (ending and found):
        return False
    value = max(one.margin for one in found)
    if throws := rules.throws_of(position):
        value = sum(odds * one.margin for (_, odds), one in zip(throws, found, strict=True))
    return abs(value - ending.margin) > 4 * _EQUAL * margins.largest

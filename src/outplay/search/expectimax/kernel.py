"""The depth-limited kernel for a game that is no duel: expectiminimax with pruning and a table.

Values are the worth of the perspective's player, in steps of 1 / `GRID`. That player takes the
highest, every other the lowest, and a throw has the mean by its weights. A throw is a ply.

`search` returns that value if it lies between alpha and beta, and otherwise a bound on it.
`GUESSES` counts the values that rest on the horizon.
"""

import math
from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Packed, Work, kernel
from outplay.search.alphabeta.kernel import GUESSES
from outplay.search.bindings import GameFunctions
from outplay.search.primitives import OWN, PERSPECTIVE, STACK, TooLong, count_node
from outplay.search.stakes import worths_of
from outplay.search.table import EXACT, LOWER, UPPER, Table

BOUND = OWN + 1
"""In `work.counters`: a size that no value exceeds."""

GRID = 2**32

# An entry's data:   | value + _KEPT | guessed | move's place + 1 | depth | bound |
#                           46            1             8             7       2
_KEPT, _GUESSED = 2**45, 1 << 17


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, position, depth, alpha, beta) -> value`."""
    final, guessed, _ = worths_of(game)
    has_chance, payoffs = game.form.has_chance, game.payoffs
    assert payoffs

    @kernel
    def visit(work: Work, position: Any, depth: int, alpha: int, beta: int, top: int) -> int:
        count_node(work, position)
        counters = work.counters
        if game.result(position) is not None:
            payoffs(work, position)
            return round(GRID * final(work, counters[PERSPECTIVE]))
        if depth > 0:
            return search(work, position, depth, alpha, beta, top)
        counters[GUESSES] += 1
        worth = guessed(work, position, counters[PERSPECTIVE])
        return round(max(-1.0 * counters[BOUND], min(GRID * worth, 1.0 * counters[BOUND])))

    @kernel
    def search(work: Work, position: Any, depth: int, alpha: int, beta: int, top: int) -> int:
        counters = work.counters
        guesses = counters[GUESSES]

        # 1. An entry serves if it is of this depth, or if it came to the end of every line.
        slot = table.locate(position, 0)
        entry = table.read(work, slot)
        value, known = (entry >> 18) - _KEPT, entry >> 2 & 0x7F
        needed = LOWER if value >= beta else UPPER if value <= alpha else EXACT
        fits = known == depth or (known < depth and entry & _GUESSED == 0)
        if fits and entry & needed == needed:
            counters[GUESSES] += entry & _GUESSED != 0
            return int(value)

        end = game.moves(work, position, top)
        if end == top:
            game.no_moves(position)
        if end > STACK:
            raise TooLong
        place = 0
        if has_chance and work.odds[top]:
            value = mean(work, position, depth, alpha, beta, top, end)
        else:
            # 2. Alpha-beta, with the entry's move first. The sign makes every side a maximiser.
            sign = 1 if game.turn(position) == counters[PERSPECTIVE] else -1
            low, high = (alpha, beta) if sign == 1 else (-beta, -alpha)
            first, best = max(0, min((entry >> 9 & 0xFF) - 1, end - top - 1)), -(2**62)
            for tried in range(end - top):
                n = first if tried == 0 else tried - (tried <= first)
                child = game.play(position, work.moves[top + n])
                floor, ceiling = (low, high) if sign == 1 else (-high, -low)
                found = sign * visit(work, child, depth - 1, floor, ceiling, end)
                if found > best:
                    best, low, place = found, max(low, found), min(n + 1, 256) & 0xFF
                if best >= high or best == counters[BOUND]:
                    break
            value = sign * best

        bound = UPPER if value <= alpha else LOWER if value >= beta else EXACT
        if abs(value) < _KEPT:
            flag = _GUESSED if counters[GUESSES] != guesses else 0
            stored = (value + _KEPT) & 2**46 - 1
            table.write(work, slot, stored << 18 | flag | place << 9 | (depth & 0x7F) << 2 | bound)
        return int(value)

    @kernel
    def mean(
        work: Work, position: Any, depth: int, alpha: int, beta: int, top: int, end: int
    ) -> int:
        """Ballard's Star1: stop once the other throws could not bring the mean into the window."""
        bound, total, so_far = 1.0 * work.counters[BOUND], 0.0, 0.0
        for at in range(top, end):
            total += work.odds[at]
        left = total
        for at in range(top, end):
            share, left = work.odds[at] / total, left - work.odds[at]
            rest = bound * max(0.0, left / total) + 1  # The 1 allows for rounding.
            floor = math.floor(max(-bound - 1, min((alpha - so_far - rest) / share, bound)))
            ceiling = math.ceil(min(bound + 1, max((beta - so_far + rest) / share, -bound)))
            child = game.play(position, work.moves[at])
            value = visit(work, child, depth - 1, floor, ceiling, end)
            if value <= floor:
                return alpha
            if value >= ceiling:
                return beta
            so_far += share * value
        return round(so_far)

    @kernel
    def start(work: Work, position: Packed, depth: int, alpha: int, beta: int) -> int:
        return visit(work, position, depth, alpha, beta, 0)

    return start

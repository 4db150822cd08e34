"""Expectiminimax's driver: deepens until the depth, the budget or the game's end is reached."""

from collections.abc import Sequence
from contextlib import suppress

from outplay.game import MAX_MARGIN, Move, Position, rules
from outplay.results import Row
from outplay.search.alphabeta.kernel import GUESSES
from outplay.search.budget import Budget, SearchThread
from outplay.search.expectimax.kernel import BOUND, GRID
from outplay.search.primitives import MAX_DEPTH, PERSPECTIVE, Halt, TooLong, too_many_moves
from outplay.search.stakes import Stakes


def deepened(
    position: Position,
    moves: Sequence[Move],
    worker: SearchThread,
    budget: Budget,
    *,
    perspective: int,
    stakes: Stakes,
    depth: int | None,
    every_move: bool,
) -> list[Row]:
    """Rows for the mover, best first, all from the deepest search that was finished.

    Unless it is for `every_move`, only the first has its value. Of equal moves, the one that was
    better at a lesser depth stays ahead, so that a sure win is not put off.
    """
    margins, counters = worker.margins, worker.counters
    in_margins = stakes.by_margin or margins.form.seats == 1
    largest = MAX_MARGIN if margins.ranked or margins.form.seats == 1 else margins.largest
    bound = counters[BOUND] = round(GRID * (max(largest, stakes.top) if in_margins else 1))
    counters[PERSPECTIVE] = perspective
    stakes.load(worker)
    sign = 1 if rules.turn_of(position) == perspective else -1
    branches = [(move, worker.admit(rules.after(position, move))) for move in moves]

    def searched(child: object, plies: int, floor: int) -> tuple[int, bool]:
        window = (floor, bound + 1) if sign == 1 else (-bound - 1, -floor)
        counters[GUESSES] = 0
        try:
            # One ply is always searched, so that there is an answer however small the budget.
            value = budget.run(worker, child, plies - 1, *window, free=plies == 1)
        except TooLong:
            raise too_many_moves() from None
        return sign * value, counters[GUESSES] > 0

    rows: list[Row] = []
    with suppress(Halt):
        for plies in range(1, (depth or MAX_DEPTH) + 1):
            found, floor = list[tuple[int, bool]](), -bound - 1
            for _, child in branches:
                found.append(searched(child, plies, floor))
                floor = floor if every_move else max(floor, found[-1][0])
            is_guessed = any(guessed for _, guessed in found)
            order = sorted(range(len(found)), key=lambda n: -found[n][0])
            branches, rows = [branches[n] for n in order], []
            for (move, _), (value, guessed) in zip(
                branches, map(found.__getitem__, order), strict=True
            ):
                is_exact = in_margins and not (guessed if every_move else is_guessed)
                rows.append(Row(move, (move,), value / GRID, is_exact))
            budget.meter.depth = plies
            if not is_guessed or (floor == bound and depth is None):
                break
    return rows

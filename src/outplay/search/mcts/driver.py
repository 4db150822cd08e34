"""Tree search's driver: runs the kernel, and reads the tree that it leaves."""

import dataclasses
import random
from collections.abc import Callable, Iterator
from contextlib import suppress

from outplay.game import Position
from outplay.results import Row, outcome_of
from outplay.search.budget import Budget, SearchThread
from outplay.search.evaluation import SCALE
from outplay.search.margins import proven_value
from outplay.search.mcts.kernel import (
    CHILDREN,
    DRAWN,
    FIRST,
    HALF,
    LOST,
    MOVE,
    POINTS,
    PROOF,
    SIMULATIONS,
    VISITS,
    WON,
)
from outplay.search.mcts.seats import MOST
from outplay.search.primitives import PERSPECTIVE, SEED, UNIT, Halt
from outplay.search.stakes import Stakes


def _grow(position: Position, seed: int | None, worker: SearchThread, budget: Budget) -> None:
    counters, tree = worker.counters, worker.array("table")
    counters[SEED], counters[SIMULATIONS] = random.Random(seed or 0).getrandbits(62), 0
    tree[CHILDREN], root = 0, worker.admit(position)
    with suppress(Halt):
        budget.run(worker, root)
    if not tree[CHILDREN]:
        # Time ran out within the rules before the moves were listed, and an answer needs those.
        with suppress(Halt):
            budget.run(worker, root, needed=True)
    budget.meter.simulations += counters[SIMULATIONS]


def _rows(worker: SearchThread, rank: Callable[[int], int]) -> Iterator[tuple[int, Row]]:
    """Each move's node and its mean points: the lowest rank first, and then the most visited."""
    tree, step = worker.array("table"), MOVE + worker.move_words

    def ranked(node: int) -> list[int]:
        children = [tree[node + FIRST] + n * step for n in range(tree[node + CHILDREN])]
        return sorted(children, key=lambda at: (rank(at), -tree[at + VISITS], -tree[at + POINTS]))

    for number, first in enumerate(ranked(0)):
        node, line = first, [worker.move("table", first + MOVE)]
        while not number and len(line) < 8 and tree[node + CHILDREN]:
            node = ranked(node)[0]
            line.append(worker.move("table", node + MOVE))
        mean = tree[first + POINTS] / max(1, tree[first + VISITS]) / HALF
        yield first, Row(line[0], tuple(line), mean, False)


def ranked_moves(
    position: Position,
    seed: int | None,
    worker: SearchThread,
    budget: Budget,
    perspective: int,
    unit: float,
) -> list[Row]:
    """A row for each move of a duel, the one to play first: a proven win, or the most visited."""
    worker.counters[PERSPECTIVE], worker.counters[UNIT] = perspective, round(unit * SCALE)
    _grow(position, seed, worker, budget)
    tree, rows = worker.array("table"), []
    for node, row in _rows(worker, lambda at: {WON: -1, LOST: 1}.get(tree[at + PROOF], 0)):
        if proof := tree[node + PROOF]:
            sign = proof - DRAWN
            rows.append(
                Row(row.move, row.line, proven_value(sign, None), not sign, outcome_of(sign))
            )
        else:
            rows.append(dataclasses.replace(row, value=row.value - bool(tree[node + VISITS])))
    return rows


def sampled_moves(
    position: Position, seed: int | None, worker: SearchThread, budget: Budget, stakes: Stakes
) -> list[Row]:
    """The same for any other game, each with its worth. A puzzle's is the best that was found."""
    stakes.load(worker)
    _grow(position, seed, worker, budget)
    tree, form, rows = worker.array("table"), worker.margins.form, []

    def rank(node: int) -> int:
        return 2**62 if not tree[node + VISITS] else -tree[node + MOST] if form.is_puzzle else 0

    for node, row in _rows(worker, rank):
        mean = tree[node + MOST] / HALF if form.is_puzzle else row.value
        if not tree[node + VISITS]:
            mean = 2 / form.seats - 1 if form.seats > 1 else -1
        rows.append(dataclasses.replace(row, value=stakes.centre + stakes.spread * mean))
    return rows

"""Tree search's driver: runs the kernel, and reads the tree that it leaves."""

import dataclasses
import random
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
from outplay.search.primitives import PERSPECTIVE, SEED, UNIT, Halt


def ranked_moves(
    position: Position,
    seed: int | None,
    worker: SearchThread,
    budget: Budget,
    perspective: int,
    unit: float,
) -> list[Row]:
    """A row for each move, the one to play first: a proven win, or else the most visited."""
    counters, tree = worker.counters, worker.array("table")
    counters[SEED], counters[SIMULATIONS] = random.Random(seed or 0).getrandbits(62), 0
    counters[PERSPECTIVE], counters[UNIT] = perspective, round(unit * SCALE)
    tree[CHILDREN], root = 0, worker.admit(position)
    with suppress(Halt):
        budget.run(worker, root)
    if not tree[CHILDREN]:
        # Time ran out within the rules before the moves were listed, and an answer needs those.
        with suppress(Halt):
            budget.run(worker, root, needed=True)
    budget.meter.simulations += counters[SIMULATIONS]

    def ranked(node: int) -> list[int]:
        step = MOVE + worker.move_words
        children = [tree[node + FIRST] + n * step for n in range(tree[node + CHILDREN])]
        rank = {WON: -1, LOST: 1}
        return sorted(
            children,
            key=lambda at: (rank.get(tree[at + PROOF], 0), -tree[at + VISITS], -tree[at + POINTS]),
        )

    rows: list[Row] = []
    for node in ranked(0):
        proof, visits = tree[node + PROOF], tree[node + VISITS]
        value = tree[node + POINTS] / visits / HALF - 1 if visits else 0.0
        line = [worker.move("table", node + MOVE)]
        while not rows and len(line) < 8 and tree[node + CHILDREN]:
            node = ranked(node)[0]
            line.append(worker.move("table", node + MOVE))
        row = Row(line[0], tuple(line), value, False)
        if proof:
            sign = proof - DRAWN
            row = dataclasses.replace(
                row, value=proven_value(sign, None), exact=sign == 0, outcome=outcome_of(sign)
            )
        rows.append(row)
    return rows

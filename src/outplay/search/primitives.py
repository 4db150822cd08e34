"""What all kernels share: their first arrays, their signals, and the counting of nodes."""

from typing import Any

from outplay.compiler.primitives import Array, Storage, Work, kernel, now, publish, rarely
from outplay.errors import GameError
from outplay.game.payoffs import MAX_SEATS
from outplay.game.rules import MAX_MOVES

MAX_DEPTH = 120
"""The deepest depth-limited search."""

STACK = 65_536
"""The moves, summed over a line, that a search can hold."""

LEARNED = 2048
"""For how many moves of each player a search keeps a history."""

WITNESSES = 128
"""How many visited positions are kept for the audit."""

# The places in `work.counters`.
NODES, NODE_LIMIT, DEADLINE, PAUSE, WITNESSED, TABLE_SIZE, SEED, PERSPECTIVE, UNIT = range(9)
"""The policies speak for the perspective's player. The unit is `Question.unit`, in steps."""
OWN = 9
"""From here on, each kernel has counters of its own."""

MOVES = Array(STACK + MAX_MOVES, "move")
"""The moves of each position on the line, one list after another."""

COMMON: Storage = {
    "counters": Array(16),
    "moves": MOVES,
    "witnesses": Array(WITNESSES, "position"),
    "table": Array(0, "unsigned", shared=True),
    # The weight of each throw among the moves. It is 0 at the first move of a choice.
    "odds": Array(MOVES.length, "float"),
    "payoffs": Array(MAX_SEATS, "float"),
}


class Halt(Exception):
    """A limit was reached. A kernel stores nothing about the nodes that it leaves unfinished."""


class TooLong(Exception):
    """A line outran the stack, as one does when play can go round in a circle."""


def too_many_moves() -> GameError:
    """What `TooLong` means in a search of limited depth."""
    return GameError(f"One line of this game has more than {STACK:,} moves on offer.")


class Overtaken(Exception):
    """Another thread has answered a node on this thread's line."""


@kernel
def count_node(work: Work, position: Any) -> None:
    """Count a visited position. Halt at a limit, and ever more seldom keep one for the audit."""
    counters = work.counters
    if rarely(counters[NODES] >= counters[PAUSE] or now(work) >= counters[DEADLINE]):
        if counters[NODES] >= counters[NODE_LIMIT] or now(work) >= counters[DEADLINE]:
            raise Halt
        count = counters[WITNESSED]
        work.witnesses[count & WITNESSES - 1] = position
        publish(counters, WITNESSED, count + 1)
        gap = 1 + min(count * count >> 6, 2**16)
        counters[PAUSE] = min(counters[NODES] + gap, counters[NODE_LIMIT])
    counters[NODES] += 1

"""Counts the positions at a depth, to check a game's rules and time them."""

from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Packed, Work, kernel
from outplay.game import Position
from outplay.search.bindings import GameFunctions
from outplay.search.budget import Budget, SearchThread
from outplay.search.kernels import Kernel
from outplay.search.primitives import STACK, Halt, TooLong, count_node, too_many_moves
from outplay.search.table import Table


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, position, depth >= 1) -> count`. A finished game is not extended."""

    @kernel
    def count(work: Work, position: Any, depth: int, top: int) -> int:
        count_node(work, position)
        if game.result(position) is not None:
            return 0
        end = game.moves(work, position, top)
        if end == top:
            game.no_moves(position)
        if end > STACK:
            raise TooLong
        if depth == 1:
            return end - top
        total = 0
        for at in range(top, end):
            total += count(work, game.play(position, work.moves[at]), depth - 1, end)
        return total

    @kernel
    def start(work: Work, position: Packed, depth: int) -> int:
        return count(work, position, depth, 0)

    return start


KERNEL = Kernel("move count", build, lambda layout: {}, size=lambda layout, nodes, room: 8)


def count_lines(position: Position, depth: int, worker: SearchThread, budget: Budget) -> int:
    try:
        return budget.run(worker, worker.admit(position), depth)
    except TooLong:
        raise too_many_moves() from None
    except Halt:
        return 0  # Python's turn is up, and the runner goes on natively.

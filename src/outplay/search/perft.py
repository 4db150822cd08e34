"""The kernel that counts positions at a depth, to check a game's rules and time them."""

from collections.abc import Callable
from typing import Any

from outplay.search.bindings import Game
from outplay.search.primitives import STACK, TooLong, Work, count_node
from outplay.search.table import Table


def build(game: Game, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, position, depth >= 1) -> count`. A finished game is not extended."""

    def count(work: Work, position: Any, depth: int, top: int) -> int:
        count_node(work)
        if game.ending(position) is not None:
            return 0
        end = game.moves(work, position, top)
        if end == top:
            game.stuck(position)
        if end > STACK:
            raise TooLong
        if depth == 1:
            return end - top
        total = 0
        for at in range(top, end):
            total += count(work, game.play(position, work.moves[at]), depth - 1, end)
        return total

    def start(work: Work, position: Any, depth: int) -> int:
        return count(work, position, depth, 0)

    return start

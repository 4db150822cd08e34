"""Monte Carlo tree search. Its table is the tree, which each search begins anew."""

from collections.abc import Callable
from dataclasses import replace

from outplay.compiler.primitives import Array, Storage
from outplay.game import MAX_PLIES, rules
from outplay.game.payoffs import MAX_SEATS
from outplay.search import stakes
from outplay.search.bindings import GameFunctions
from outplay.search.kernels import Kernel
from outplay.search.mcts import kernel, seats
from outplay.search.mcts.driver import ranked_moves as ranked_moves
from outplay.search.mcts.driver import sampled_moves as sampled_moves
from outplay.search.table import Table, TableLayout

_STORAGE: Storage = {
    "table": Array(0, shared=True),
    "path": Array(MAX_PLIES + 2),
    "movers": Array(MAX_PLIES + 2),
    "points": Array(MAX_SEATS),
    **stakes.STORAGE,
}


def _build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    return kernel.build(game, table, threads) if game.form.is_duel else seats.build(game)


def _size(layout: TableLayout, nodes: int, room: int) -> int:
    return (
        max(min(room, nodes * 64) // 8, (rules.MAX_MOVES + 1) * (kernel.MOVE + layout.move_words))
        * 8
    )


KERNEL = Kernel(
    "tree search",
    _build,
    lambda layout: _STORAGE,
    lambda keys, room: TableLayout(move_words=keys.move_words),
    size=_size,
    python_entry=lambda _: 110,
)

GUIDED = replace(KERNEL, evaluates=True)
"""With an evaluation in place of playouts."""

"""Monte Carlo tree search. Its table is the tree, which each search begins anew."""

from dataclasses import replace

from outplay.compiler.primitives import Array, Storage
from outplay.game import MAX_PLIES, rules
from outplay.search.kernels import Kernel
from outplay.search.mcts import kernel
from outplay.search.mcts.driver import ranked_moves as ranked_moves
from outplay.search.table import TableLayout

_STORAGE: Storage = {
    "table": Array(0, shared=True),
    "path": Array(MAX_PLIES + 2),
    "movers": Array(MAX_PLIES + 2),
}


def _size(layout: TableLayout, nodes: int, room: int) -> int:
    return (
        max(min(room, nodes * 64) // 8, (rules.MAX_MOVES + 1) * (kernel.MOVE + layout.move_words))
        * 8
    )


KERNEL = Kernel(
    "tree search",
    kernel.build,
    lambda layout: _STORAGE,
    lambda keys, room: TableLayout(move_words=keys.move_words),
    size=_size,
    python_entry=lambda _: 110,
)

GUIDED = replace(KERNEL, evaluates=True)
"""With an evaluation in place of playouts."""

"""The depth-limited search."""

from outplay.compiler.primitives import Array, Storage
from outplay.search.alphabeta import kernel
from outplay.search.alphabeta.driver import Deepening as Deepening
from outplay.search.kernels import Kernel
from outplay.search.primitives import LEARNED, MOVES
from outplay.search.table import TableLayout

_STORAGE: Storage = {
    "ranks": Array(MOVES.length),
    "lines": Array(kernel.LINE * kernel.LINE, "move"),
    "lengths": Array(kernel.LINE + 1),
    "killers": Array(kernel.LINE),
    "history": Array(2 * LEARNED),
}

KERNEL = Kernel(
    "search",
    kernel.build,
    lambda layout: _STORAGE,
    lambda keys, room: TableLayout(keys.position_words),
    learned=("table", "killers", "history"),
    evaluates=True,
    threads=True,
)

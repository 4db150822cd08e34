"""The depth-limited search of a game with chance, or with other than two seats."""

from outplay.search import stakes
from outplay.search.expectimax import kernel
from outplay.search.expectimax.driver import deepened as deepened
from outplay.search.kernels import Kernel
from outplay.search.table import TableLayout

KERNEL = Kernel(
    "search",
    kernel.build,
    lambda layout: stakes.STORAGE,
    lambda keys, room: TableLayout(keys.position_words),
    learned=("table",),
    evaluates=True,
)
"""Its table holds only for one perspective and one `Stakes`, which `SearchJob.basis` names."""

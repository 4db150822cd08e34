"""Retrograde analysis: lists all that can be reached from a position, and works back from the ends.

It solves games in which play can circle, where endless play is a draw, and whole games for books.
"""

from outplay.search.kernels import Kernel
from outplay.search.retrograde import kernel
from outplay.search.retrograde.cache import GraphCache as GraphCache
from outplay.search.retrograde.cache import GraphWanted as GraphWanted
from outplay.search.retrograde.driver import Graph as Graph

KERNEL = Kernel(
    "retrograde analysis",
    kernel.build,
    lambda layout: kernel.STORAGE,
    size=lambda layout, nodes, room: 8,
    threads=True,
)

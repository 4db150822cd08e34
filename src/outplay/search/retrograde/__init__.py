"""Retrograde analysis: lists all that can be reached from a position, and works back from the ends.

It solves games in which play can circle, where endless play is a draw, and whole games for books.
A game of chance is solved in no other way.
"""

from collections.abc import Callable

from outplay.search.bindings import GameFunctions
from outplay.search.kernels import Kernel
from outplay.search.retrograde import averaging, kernel
from outplay.search.retrograde.cache import GraphCache as GraphCache
from outplay.search.retrograde.cache import GraphWanted as GraphWanted
from outplay.search.retrograde.chances import graph_from as graph_from
from outplay.search.retrograde.driver import Graph as Graph
from outplay.search.table import Table


def _build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    return averaging.build(game) if game.form.has_chance else kernel.build(game, table, threads)


KERNEL = Kernel(
    "retrograde analysis",
    _build,
    lambda layout: {**kernel.STORAGE, **averaging.STORAGE},
    size=lambda layout, nodes, room: 8,
    threads=True,
)

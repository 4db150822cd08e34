"""The one graph that an engine keeps between searches."""

from collections.abc import Sequence

from outplay.game import Position
from outplay.search.budget import Budget, SearchThread
from outplay.search.endings import Ending
from outplay.search.margins import Margins
from outplay.search.retrograde.chances import graph_from
from outplay.search.retrograde.driver import Graph


class GraphWanted(Exception):
    """A search needs retrograde analysis. Most games never do, so it is compiled only now."""


class GraphCache:
    """Whole or in part: the next search goes on with it. With no room, there never is one."""

    def __init__(self, room: int = 0) -> None:
        self.room = room
        self.workers: Sequence[SearchThread] = ()
        self._graph: Graph | None = None

    def clear(self) -> None:
        if self._graph:
            self._graph.release(*self._graph.arrays)
        self._graph = None

    def use(self, workers: Sequence[SearchThread], room: int) -> None:
        """Get ready for a search. A graph that has used up a smaller room may get a new chance."""
        graph = self._graph
        if graph and (workers is not self.workers or (graph.room < room and not graph.is_solved)):
            self.clear()
        self.workers, self.room = workers, room

    def reaches(self, position: Position) -> bool:
        return self._graph is not None and self._graph.reaches(position)

    @property
    def margins(self) -> Margins:
        return self._graph.margins if self._graph else self.workers[0].margins

    def ending_of(self, position: Position) -> Ending | None:
        return self._graph.ending_of(position) if self._graph else None

    def work_back(self, position: Position, budget: Budget, afresh: bool = False) -> bool:
        """Solve a graph that has the position. False if it does not fit."""
        if not self.room:
            return False
        if not self.workers:
            raise GraphWanted
        if afresh or not (self._graph and self._graph.reaches(position)):
            self.clear()
            self._graph = graph_from(position, self.workers, self.room)
        assert self._graph
        return self._graph.complete(budget)

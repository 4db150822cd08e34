"""The driver of value iteration: a graph whose positions may be throws."""

from collections.abc import Sequence

from outplay.errors import Unsolved
from outplay.game import Position
from outplay.game.rules import MAX_MOVES
from outplay.search.budget import Budget, SearchThread
from outplay.search.endings import Ending
from outplay.search.margins import Margins
from outplay.search.retrograde import averaging
from outplay.search.retrograde.averaging import SCORE, SOLVE
from outplay.search.retrograde.driver import SOLVED, Graph
from outplay.search.retrograde.kernel import LIST

_FOR_EACH = {"values": 8, "marks": 4, "stack": 4, "calls": 8}


class ChanceGraph(Graph):
    """It keeps four bytes for each move, as it goes over them many times."""

    _MORE_BYTES = sum(_FOR_EACH.values())

    def __init__(
        self, root: Position, workers: Sequence[SearchThread], room: int, merges: bool = True
    ) -> None:
        super().__init__(root, workers, room, merges)
        for name, size in _FOR_EACH.items():
            self._allot(name, size * self.capacity)
        # Memory is taken only as it is written, so either may have all the room.
        self._allot("edges", room + -room % 8 + 8 * MAX_MOVES)
        self._allot("shares", room + -room % 8 + 8 * MAX_MOVES)
        state = self.state
        state[averaging.SHARES] = state[averaging.LAST] = state[averaging.LARGEST] = 1
        self._begin(LIST, 0, 1, False)

    @property
    def margins(self) -> Margins:
        return Margins(self.state[averaging.LARGEST], True, self.workers[0].margins.form)

    @property
    def settled(self) -> int:
        """How many positions have their values."""
        return int(self.state[averaging.SETTLED])

    def ending_at(self, number: int) -> Ending:
        value = self.arrays["values"].words(8 * number, 1, "d")[0]
        return Ending(value + 0, super().ending_at(number).plies)

    def complete(self, budget: Budget) -> bool:
        self.state[averaging.SPARE], self.state[averaging.EACH] = self.room, self._size
        try:
            return super().complete(budget)
        except averaging.Crowded:
            self.is_full = True
            return False
        except averaging.Unsettled:
            raise Unsolved(
                "The values do not settle: the players can put off the end for ever, in a way "
                "that value iteration cannot weigh. Use analyse for an estimate."
            ) from None

    def _sizes(self) -> dict[str, int]:
        state, sizes = self.state, {name: size * self.count for name, size in _FOR_EACH.items()}
        sizes |= {"stack": 4 * state[averaging.HEIGHT], "calls": 8 * state[averaging.DEPTH]}
        return sizes | {"edges": 4 * state[averaging.EDGES], "shares": 8 * state[averaging.SHARES]}

    def _make_room_for_stage(self) -> bool:
        return sum(map(self._sizes().__getitem__, ("edges", "shares"))) <= self.room

    def _new_index(self, limit: int) -> None:
        super()._new_index(limit)
        for name in ("values", "marks", "edges") if self.is_large else ():
            self.arrays[name].use_huge_pages()

    def _go_on(self) -> None:
        if self.stage.phase == LIST:
            self._begin(SOLVE, 0, 1, False)
        elif self.stage.phase == SOLVE:
            self._begin(SCORE, 0, self.count, False)
        elif self.stage.phase == SCORE:
            self.release("edges", "shares", "marks", "stack", "calls")
            self.stage.phase = SOLVED


def graph_from(
    root: Position, workers: Sequence[SearchThread], room: int, merges: bool = True
) -> Graph:
    """A new one, of the kind that the game needs."""
    kind = ChanceGraph if workers[0].margins.form.has_chance else Graph
    return kind(root, workers, room, merges)

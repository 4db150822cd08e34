"""The depth-limited search's driver: deepens until the depth, the budget or a proof ends it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from outplay.game import Move, Position, rules
from outplay.hooks import SPAN
from outplay.results import Row, outcome_of
from outplay.search.alphabeta.kernel import GUESSES, INFINITE, LINE, PROVEN, SELECTIVE
from outplay.search.budget import Budget, SearchThread
from outplay.search.evaluation import SCALE
from outplay.search.margins import margin_of, proven_value
from outplay.search.primitives import MAX_DEPTH, PERSPECTIVE, UNIT, Halt, TooLong, too_many_moves


@dataclass
class _Branch:
    """A root move, and the last search of it."""

    move: Move
    child: Any = None
    """The position after it, as the worker takes it, from its first search on."""
    value: int = -INFINITE
    line: tuple[Move, ...] = ()
    guessed: bool = True


class Deepening:
    """Searches of one position. With no `depth` they are selective. Values are the mover's."""

    def __init__(
        self,
        position: Position,
        moves: Sequence[Move],
        worker: SearchThread,
        perspective: int,
        depth: int | None,
        unit: float = 0,
    ) -> None:
        self.position, self.worker, self.depth = position, worker, depth
        self.mover = rules.turn_of(position)
        self.branches = [_Branch(move) for move in moves]
        self.reached = 0
        worker.counters[PERSPECTIVE] = perspective
        worker.counters[SELECTIVE] = depth is None
        worker.counters[UNIT] = min(round(unit * SCALE), 2**31) if depth is None else 0

    def every_move(self, budget: Budget) -> list[Row]:
        """A row for each move, all from the deepest search that was finished."""
        rows: list[Row] = []
        with suppress(Halt):
            for depth in range(1, (self.depth or MAX_DEPTH) + 1):
                for n, branch in enumerate(self.branches):
                    if not (rows and rows[n].exact):
                        self._search(branch, depth, -INFINITE, INFINITE, budget)
                self.reached = budget.meter.depth = depth
                rows = [self._row(branch) for branch in self.branches]
                if all(map(self._final, rows)):
                    break
        return rows

    def best_move(self, budget: Budget, cutoff: int | None = None) -> Row:
        """The best move's row. Of equal moves it is the one that was given first.

        The row is exact only if the move is also proven best. At the `cutoff`, a time on the
        budget's clock, even the first ply ends, with the best of the moves that it has come to.
        """
        given = {id(branch): n for n, branch in enumerate(self.branches)}
        best = self.branches[0]
        row, values = self._row(best), [0, 0]
        with suppress(Halt):
            for depth in range(1, (self.depth or MAX_DEPTH) + 1):
                self.branches.sort(key=lambda branch: (branch is not best, -branch.value))
                self._aspire(best, depth, values, budget)
                row = self._row(best)
                for branch in self.branches[1:]:
                    if cutoff is not None and budget.clock() >= cutoff:
                        raise Halt
                    alpha = best.value - (given[id(branch)] < given[id(best)])
                    if depth > 1:
                        self._search(branch, depth, alpha, alpha + 1, budget)
                    if depth == 1 or branch.value > alpha:
                        self._search(branch, depth, alpha, INFINITE, budget)
                    if branch.value > alpha:
                        best, row = branch, self._row(branch)
                self.reached = budget.meter.depth = depth
                values.append(best.value)
                row = self._row(best, any(branch.guessed for branch in self.branches))
                if self._final(row):
                    break
            return row
        # The budget ran out among the moves, so one that was not reached may be better.
        return replace(row, exact=False)

    def _aspire(self, branch: _Branch, depth: int, values: list[int], budget: Budget) -> None:
        """Search in a window round the value of two plies ago, where the same side moved last."""
        if depth > 4 and abs(values[-1]) < PROVEN:
            width = max(abs(values[-2] - values[-4]), abs(values[-1] - values[-3])) * 2 + 2
            alpha, beta = max(values[-2] - width, -INFINITE), min(values[-2] + width, INFINITE)
            self._search(branch, depth, alpha, beta, budget)
            if alpha < branch.value < beta:
                return
        self._search(branch, depth, -INFINITE, INFINITE, budget)

    def _search(self, branch: _Branch, depth: int, alpha: int, beta: int, budget: Budget) -> None:
        worker = self.worker
        if branch.child is None:
            branch.child = worker.admit(rules.after(self.position, branch.move))
        worker.counters[GUESSES] = 0
        try:
            # One ply is always searched, so that there is an answer however small the budget.
            branch.value = budget.run(
                worker, branch.child, self.mover, depth - 1, alpha, beta, free=depth == 1
            )
        except TooLong:
            raise too_many_moves() from None
        branch.guessed = worker.counters[GUESSES] > 0
        if alpha < branch.value < beta:
            length = worker.array("lengths")[1]
            branch.line = tuple(worker.move("lines", LINE + n) for n in range(length))

    def _final(self, row: Row) -> bool:
        """Whether a deeper search could tell no more."""
        margins = self.worker.margins
        won = row.margin is not None and abs(margins.steps(row.margin)) == margins.largest
        return row.exact or (won and self.reached >= (row.plies or 0) + 2)

    def _row(self, branch: _Branch, guessed: bool | None = None) -> Row:
        value, line = branch.value, (branch.move, *branch.line)
        guessed = branch.guessed if guessed is None else guessed
        if abs(value) < PROVEN or abs(value) == INFINITE:
            if guessed:
                return Row(branch.move, line, value / SCALE, False)
            return Row(branch.move, line, 0.0, True, "draw", 0)
        size = margin_of(abs(value) - PROVEN)
        steps, plies = size if value > 0 else -size, size * SPAN - (abs(value) - PROVEN)
        # A search of every move to that depth would have found any quicker end.
        searched = plies <= (2 if self.depth is None else self.depth)
        exact = not guessed or (size == self.worker.margins.largest and searched)
        margin = self.worker.margins.margin(steps)
        return Row(
            branch.move, line, proven_value(steps, plies), exact, outcome_of(margin), margin, plies
        )

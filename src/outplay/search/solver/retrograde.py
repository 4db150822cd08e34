"""Solves a game in which play can circle, by working back from its ends. Endless play is a draw."""

from collections import deque

from outplay.game import Position, rules
from outplay.game.values import key_of
from outplay.search.budget import Budget

Ending = tuple[float, int]
"""The first player's margin under best play, and the moves to that end."""

_BYTES_A_MOVE = 12


class Graph:
    """Every position that can be reached from a root. It is built a budget at a time."""

    def __init__(self, root: Position, memory: int) -> None:
        self._numbers = {key_of(root): 0}
        self._waiting = deque([root])
        self._parents: list[list[int]] = [[]]
        self._movers: list[int] = []
        self._options: list[int] = []
        self._ends: dict[float, list[int]] = {}
        self._endings: dict[int, Ending] | None = None
        self._room = memory
        self._size = rules.size_of(key_of(root)) + 350

    def __contains__(self, position: Position) -> bool:
        return self._endings is not None and key_of(position) in self._numbers

    def reaches(self, position: Position) -> bool:
        """Whether finishing this graph is the way to solve the position."""
        number = self._numbers.get(key_of(position))
        return number is not None and (self._room >= 0 or number == 0)

    def __getitem__(self, position: Position) -> Ending:
        return (self._endings or {}).get(self._numbers[key_of(position)], (0, 0))

    def complete(self, budget: Budget) -> bool:
        """Build and solve. False if the graph outgrows its memory; `Halt` if out of budget."""
        while self._waiting:
            if self._room < 0:
                return False
            budget.charge()
            self._expand(self._waiting.popleft())
        if self._endings is None:
            self._endings = self._wins(0) | self._wins(1)
        return True

    def _expand(self, position: Position) -> None:
        number, margin = len(self._movers), rules.result_of(position)
        moves = rules.legal_moves(position)
        self._movers.append(rules.turn_of(position) if moves else 0)
        self._options.append(len(moves))
        if margin is not None:
            self._ends.setdefault(margin, []).append(number)
        for move in moves:
            child = rules.after(position, move)
            if (key := key_of(child)) not in self._numbers:
                self._numbers[key] = len(self._parents)
                self._parents.append([])
                self._waiting.append(child)
                self._room -= self._size
            self._parents[self._numbers[key]].append(number)
        self._room -= _BYTES_A_MOVE * len(moves)

    def _wins(self, winner: int) -> dict[int, Ending]:
        """The positions that one player wins, biggest margin first and then nearest end first.

        In that order, the winner's best move is the first to be reached, and the loser's the last.
        """
        endings: dict[int, Ending] = {}
        options = list(self._options)
        margins = [margin for margin in self._ends if (margin < 0 if winner else margin > 0)]
        for margin in sorted(margins, key=abs, reverse=True):
            queue = deque(self._ends[margin])
            endings.update(dict.fromkeys(queue, (margin, 0)))
            while queue:
                node = queue.popleft()
                for parent in self._parents[node]:
                    options[parent] -= 1
                    if parent not in endings and (
                        self._movers[parent] == winner or options[parent] == 0
                    ):
                        endings[parent] = (margin, endings[node][1] + 1)
                        queue.append(parent)
        return endings

"""Exact values that are looked up, in a book or a solved graph, and the moves that follow."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from outplay.game import MAX_PLIES, Move, Position, rules
from outplay.game.payoffs import Form, Payoffs
from outplay.game.values import key_of
from outplay.results import Row, Solution, outcome_of
from outplay.search.bindings import end_of
from outplay.search.budget import Budget
from outplay.search.margins import Margins

_LONGEST_DRAW = 200


class Ending(NamedTuple):
    """How a game ends under best play, for the side to move.

    With chance, the margin is the expected one, and the plies are those of `expectations`.
    """

    margin: float
    plies: int | None
    """None for a draw, and where it is not known."""

    def moved(self, plies: int, same_side: bool) -> "Ending":
        """As it is seen so many moves earlier, by the same side or the other."""
        margin = self.margin if same_side else 0 - self.margin
        return type(self)(margin, None if self.plies is None else self.plies + plies)

    def beats(self, other: "Ending") -> bool:
        """Whether it is known to be the better one."""
        if self.margin != other.margin or self.plies is None or other.plies is None:
            return self.margin > other.margin
        return self.plies < other.plies if self.margin > 0 else self.plies > other.plies

    def reaches(self, best: "Ending") -> bool:
        return self.margin == best.margin and best.plies in (None, self.plies)

    def solution(self, move: Move) -> Solution:
        return Solution(outcome_of(self.margin), self.margin, self.plies, move)


class Finish(Ending):
    """A puzzle's. Sooner is always better, and with no plies it never ends."""

    __slots__ = ()

    def beats(self, other: Ending) -> bool:
        if self.plies is None or other.plies is None:
            return self.plies is not None
        return (self.margin, other.plies) > (other.margin, self.plies)

    def reaches(self, best: Ending) -> bool:
        return self == best


def ending_at(margins: Margins, steps: int, plies: int | None) -> Ending:
    return (Finish if margins.lift else Ending)(margins.margin(steps), plies)


def ending_after(payoffs: Payoffs, seat: int, form: Form) -> Ending:
    """That of a finished game, for one of its seats."""
    margin = payoffs[seat]
    return Finish(margin, 0) if form.is_puzzle else Ending(margin, 0 if margin else None)


Lookup: TypeAlias = Callable[[Position], Ending | None]
"""It is asked only about unfinished positions."""


def ending_in(solution: Solution) -> Ending:
    return Ending(solution.expected, solution.plies)


def row_of(margins: Margins, line: tuple[Move, ...], ending: Ending) -> Row:
    """For a line whose first move has this ending."""
    return Row(line[0], line, margins.value(*ending), True, outcome_of(ending.margin), *ending)


def nothing_known(position: Position) -> None:
    return None


def ending_of_move(position: Position, move: Move, lookup: Lookup) -> Ending | None:
    """For the player who makes it."""
    child, mover = rules.after(position, move), rules.turn_of(position)
    if payoffs := end_of(child):
        return ending_after(payoffs, mover, rules.form_of(child)).moved(1, True)
    found = lookup(child)
    return found and found.moved(1, rules.turn_of(child) == mover)


def best_of(endings: Iterable[Ending]) -> Ending:
    """A position's ending, from those of all its moves."""
    best, *others = endings
    for other in others:
        if other.beats(best):
            best = other
        elif other.margin == best.margin and other.plies is None:
            best = other  # It may be the quickest or the slowest, so the distance is not known.
    return best


def best_moves(position: Position, moves: Iterable[Move], lookup: Lookup) -> Iterator[Move]:
    """Those of the moves that are known to be as good as any."""
    if best := lookup(position):
        for move in moves:
            if (found := ending_of_move(position, move, lookup)) and found.reaches(best):
                yield move


def solution_of(position: Position, lookup: Lookup) -> Solution | None:
    """None unless both the value and a best move are known."""
    if best := lookup(position):
        for move in best_moves(position, rules.legal_moves(position), lookup):
            return best.solution(move)
    return None


def line_from(position: Position, lookup: Lookup, budget: Budget) -> list[Move]:
    """Best play, as far as it is known and the budget goes. A draw's line may never end."""
    line: list[Move] = []
    seen = set()
    while end_of(position) is None and key_of(position) not in seen and not budget.spent:
        found = solution_of(position, lookup)
        if found is None or len(line) >= (MAX_PLIES if found.plies else _LONGEST_DRAW):
            break
        seen.add(key_of(position))
        line.append(found.move)
        position = rules.after(position, found.move)
    return line

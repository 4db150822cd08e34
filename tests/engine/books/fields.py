"""A frozen game, whose book is keyed by its fields."""

from typing import NamedTuple


class Pick(NamedTuple):
    left: frozenset = frozenset({1, 2, 3, 4, 5})
    lead: float = 0.5
    last: int | None = None
    side: str = "first"
    taken: tuple = ()

    def turn(self):
        return 0 if self.side == "first" else 1

    def moves(self):
        return [n for n in sorted(self.left) if self.last is None or abs(n - self.last) != 1]

    def play(self, n):
        lead = self.lead - n if self.turn() else self.lead + n
        side = "first" if self.turn() else "second"
        return Pick(self.left - {n}, lead, n, side, (*self.taken, n % 2))

    def result(self):
        return None if self.moves() else self.lead - sum(self.taken)

"""What a finished game gives each seat. Every result is read through this, whatever the seats."""

from typing import NamedTuple, TypeAlias

MAX_SEATS = 6

Payoffs: TypeAlias = tuple[float, ...]
"""By seat. With two, each has its margin: the first player's, and the opposite of that."""


class Form(NamedTuple):
    """What settles which searches suit a game."""

    seats: int = 2
    has_chance: bool = False

    @property
    def is_duel(self) -> bool:
        """Two players and no luck, so that one of them can force a win or both a draw."""
        return self.seats == 2 and not self.has_chance

    @property
    def is_puzzle(self) -> bool:
        return self.seats == 1 and not self.has_chance

    def __str__(self) -> str:
        """To follow "this game has": `chance and 3 players`."""
        players = {1: "one player", 2: ""}.get(self.seats, f"{self.seats} players")
        return " and ".join(filter(None, ("chance" * self.has_chance, players))) or "two players"


DUEL = Form()


def payoffs_in(result: float | Payoffs) -> Payoffs:
    """Those of what `result()` gave."""
    return result if isinstance(result, tuple) else (result, 0 - result)


def shares_of(payoffs: Payoffs) -> tuple[float, ...]:
    """Each seat's part of the win: the highest share it. Alone, it takes a payoff above 0."""
    if len(payoffs) == 1:
        return (int(payoffs[0] > 0),)
    best = max(payoffs)
    share = 1 if payoffs.count(best) == 1 else 1 / payoffs.count(best)
    return tuple(share if payoff == best else 0 for payoff in payoffs)


def winner_of(payoffs: Payoffs) -> int | None:
    """The seat that has the win to itself."""
    shares = shares_of(payoffs)
    return shares.index(1) if 1 in shares else None


def lead_of(payoffs: Payoffs, seat: int) -> float:
    """A seat's margin. Among three or more, that is over the best of the others."""
    others = payoffs[:seat] + payoffs[seat + 1 :]
    return payoffs[seat] - max(others) if len(others) > 1 else payoffs[seat]

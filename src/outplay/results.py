"""What the engine answers with."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from outplay.game import Move, Position

Outcome: TypeAlias = Literal["win", "draw", "loss"]


@dataclass(frozen=True)
class Solution:
    """A position's exact value for the side to move. With chance, that is `expected` alone."""

    outcome: Outcome | None
    margin: float | None
    """With one seat, the best payoff."""
    plies: int | None
    """Moves to the end when the winner hurries and the loser holds out. None for a draw, and in a
    game of margins where finding it would slow the solver."""
    move: Move | None
    """A best move. None if the game is over, or if the next step is a throw."""
    expected: float = field(default=math.nan, repr=False)
    """The margin on average, over all throws. Without chance it is the margin."""

    def __post_init__(self) -> None:
        if self.margin is not None:
            object.__setattr__(self, "expected", self.margin)

    def __repr__(self) -> str:
        names = ("outcome", "margin", "plies", "move") if self.outcome else ("expected", "move")
        return f"Solution({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


@dataclass(frozen=True)
class Row:
    """One legal move's worth, for the perspective's player."""

    move: Move
    line: tuple[Move, ...]
    """The expected play, starting with `move`."""
    value: float
    """The policies' sum at the end of the line, or from tree search the expected result in -1..1.
    A draw is 0, and a proven win or loss lies beyond any sum.

    With chance it is the expected margin if it is exact or a `depth` was given, and else the
    expected result. With one seat it is the payoff."""
    exact: bool
    """True if the value is proven; else it is an estimate."""
    outcome: Outcome | None = None
    """Set once it is proven, which in a game of margins can be before the value is."""
    margin: float | None = None
    plies: int | None = None
    """Moves to a proven win or loss, this one included."""
    chance: float | None = None
    """The chance of winning, from 0 to 1, where that is known. A shared win counts its share."""


class Analysis(tuple[Row, ...]):
    """A row for every legal move, the mover's best first."""

    position: Position
    perspective: int


@dataclass(frozen=True)
class Statistics:
    """The work of an engine's running or last search."""

    nodes: int = 0
    """Positions visited."""
    simulations: int = 0
    """Playouts of a finished tree search."""
    seconds: float = 0.0
    """Searching alone: compiling is not counted."""
    depth: int = 0
    backend: Literal["native", "python"] = "python"
    method: Literal["alphabeta", "mcts", "solver"] = "alphabeta"
    exact: bool = False
    """Whether the answer is proven."""
    book: bool = False
    """Whether all of it was looked up. `backend` is then the one that made the book."""


def outcome_of(margin: float) -> Outcome:
    """A margin's sign, in words."""
    return "win" if margin > 0 else "loss" if margin < 0 else "draw"

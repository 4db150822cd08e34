"""What the engine answers with."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from outplay.game import Move, Position

Outcome: TypeAlias = Literal["win", "draw", "loss"]


@dataclass(frozen=True)
class Solution:
    """A position's exact value for the side to move."""

    outcome: Outcome
    margin: float
    plies: int | None
    """Moves to the end when the winner hurries and the loser holds out. None for a draw, and in a
    game of margins where finding it would slow the solver."""
    move: Move | None
    """A best move. None if the game is over."""


@dataclass(frozen=True)
class Row:
    """One legal move's worth, for the perspective's player."""

    move: Move
    line: tuple[Move, ...]
    """The expected play, starting with `move`."""
    value: float
    """The policies' sum at the end of the line, or from tree search the expected result in -1..1.
    A draw is 0, and a proven win or loss lies beyond any sum."""
    exact: bool
    """True if the value is proven; else it is an estimate."""
    outcome: Outcome | None = None
    """Set once it is proven, which in a game of margins can be before the value is."""
    margin: float | None = None
    plies: int | None = None
    """Moves to a proven win or loss, this one included."""
    chance: float | None = None
    """A model's estimate of the chance of winning, from 0 to 1. A draw counts a half."""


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

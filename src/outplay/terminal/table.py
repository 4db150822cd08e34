"""What the board screen and the line dialogue need from a game, be it here or far away."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from outplay import rules
from outplay.game import Move, Position
from outplay.match import Match, Result


@dataclass(frozen=True)
class State:
    """All that is shown at one moment. Pairs are by seat."""

    positions: tuple[Position, ...]
    history: tuple[Move, ...]
    result: Result | None
    mine: tuple[int, ...]
    """The seats that are played from this keyboard."""
    names: tuple[str, str]
    title: str = ""
    round: int = 1
    """Which game of the sitting this is. A rematch adds one."""
    score: tuple[float, float] = (0, 0)
    """Points so far, this game's included once it is over."""
    status: str = ""
    """A lasting remark, such as "Reconnecting…"."""
    question: str = ""
    """Waits for `Table.answer`, such as "Ann asks to take back a move. Agree?"."""
    asking: bool = False
    """A request from this keyboard waits for the other side's answer."""
    closed: bool = False
    """Nothing more can happen here, and `status` says why."""

    @staticmethod
    def of(match: Match, **fields: Any) -> "State":
        """The match as it stands. `fields` are the rest, from `mine` on."""
        return State(match.positions, match.history, match.result, **fields)

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def turn(self) -> int | None:
        return None if self.result else rules.turn_of(self.position)

    @property
    def my_turn(self) -> bool:
        return not self.closed and self.turn in self.mine


Listener = Callable[[State, str], None]
"""Takes the new state, and a passing message such as "Ann declined." or else ""."""


class Table(Protocol):
    """A sitting of one or more games. No method may block for long, except `close`.

    A request that cannot be met raises an `OutplayError`, which is shown, and play goes on.
    """

    @property
    def engine_help(self) -> bool:
        """Whether hints and the coach may be used. A finished game can always be reviewed."""

    def open(self, listener: Listener) -> None:
        """Tell the listener the state now, and after every change, in order, from any thread."""

    def play(self, move: Move) -> None:
        """Make a move for this keyboard. The listener has heard of it when this returns."""

    def undo(self) -> None:
        """Take back this keyboard's last move, or ask to."""

    def resign(self) -> None:
        """Give up the game."""

    def rematch(self) -> None:
        """Start the next game, or ask to."""

    def answer(self, yes: bool) -> None:
        """Answer the state's `question`."""

    def close(self) -> None:
        """Leave. Called once, however the sitting ends."""

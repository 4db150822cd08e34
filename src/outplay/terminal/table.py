"""What the board screen and the line dialogue need from a game, be it here or far away."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from outplay.game import Move
from outplay.match.scoresheet import Scoresheet
from outplay.match.series import Series
from outplay.match.words import request_words


@dataclass(frozen=True)
class TableState:
    """All that is shown at one moment. Tuples are by seat."""

    series: Series
    mine: tuple[int, ...]
    """The seats that are played from this keyboard."""
    names: tuple[str, ...]
    title: str = ""
    status: str = ""
    """A lasting remark, such as "Reconnecting…"."""
    seat: int | None = None
    """This keyboard's, if it is one of two parties. A computer may play it."""
    closed: bool = False
    """Nothing more can happen here, and `status` says why."""

    @property
    def sheet(self) -> Scoresheet:
        return self.series.sheet

    @property
    def asking(self) -> str:
        """This keyboard's open request, in words."""
        request = self.series.request_of(self.seat)
        return request_words(request, self.names, self.seat) if request else ""

    @property
    def question(self) -> str:
        """The other party's, which waits for `Table.answer`. A computer answers about an undo."""
        request = self.series.request
        if request is None or self.asking or (request.kind == "undo" and not self.mine):
            return ""
        return f"{request_words(request, self.names)} Agree?"

    @property
    def side(self) -> int | None:
        """The seat from which this keyboard sees the board, unless it has both or neither."""
        return self.mine[0] if len(self.mine) == 1 else self.seat

    @property
    def my_turn(self) -> bool:
        return not self.closed and self.sheet.turn in self.mine


Listener = Callable[[TableState, str], None]
"""Takes the new state, and a passing message such as "Ann declined." or else ""."""


class Table(Protocol):
    """A series of one or more games. No method may block for long, except `close`.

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
        """Leave. Called once, however the series ends."""

"""The game contract: what a position is, and the integer types that its fields may declare."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeAlias

from outplay.hooks import MAX_PLIES as MAX_PLIES

Move: TypeAlias = Any
"""Any value that a position may hold: an int, a str, a path, an Enum, an object."""

MAX_MARGIN = 1_000_000
"""The largest size of a `result()`."""


class Position(Protocol):
    """An instance of any class with these four methods. Made with no arguments, it is the start."""

    def turn(self) -> int:
        """0 for the first player, 1 for the second, and so on. One may move twice in a row."""

    def moves(self) -> Iterable[Any]:
        """The legal moves. Never called on a finished position."""

    def play(self, move: Any, /) -> "Position | None":
        """The position after a legal move; or None, having made the move on `self`."""

    def result(self) -> Any:
        """None while the game is on; else the first player's margin, 0 for a draw.

        If `@hooks.seats` gives another number than two, it is a tuple of each seat's payoff.
        """


Policy: TypeAlias = Callable[[Any, int], float]
"""`(position, player) -> number`; higher is better for `player`."""


@dataclass(frozen=True)
class Unsigned:
    """Declares a field's width: `board: Annotated[int, Unsigned(81)]`."""

    bits: int


U64: TypeAlias = Annotated[int, Unsigned(64)]
U128: TypeAlias = Annotated[int, Unsigned(128)]
U256: TypeAlias = Annotated[int, Unsigned(256)]

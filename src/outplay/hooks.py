"""Decorators that mark a game's optional methods. A hook is never found by its name.

The speed hooks (`key`, `candidates`, `priority`, `wins_now`, `plies_left`, `bounds`) change how
long a search takes and never a solved value. They are asked only about unfinished positions.
"""

from typing import Any, TypeVar

__all__ = [
    "DRAW",
    "at_least",
    "at_most",
    "bounds",
    "candidates",
    "chance",
    "features",
    "from_text",
    "key",
    "loss_in",
    "move_text",
    "plies_left",
    "policy",
    "position_text",
    "priority",
    "promising",
    "repetition",
    "seats",
    "stuck",
    "view",
    "win_in",
    "wins_now",
]

_Method = TypeVar("_Method")


def _mark(name: str, method: _Method) -> _Method:
    function: Any = getattr(method, "__func__", method)
    if not callable(function):
        raise TypeError(f"@hooks.{name} marks a method, not a {type(method).__name__}")
    function.__outplay_hook__ = name
    return method


def chance(method: _Method) -> _Method:
    """`(self) -> (move, weight) pairs` if the next step is luck, and else nothing.

    The move that is thrown goes to `play`, and `moves()` is not asked. `turn()` is whoever throws.
    """
    return _mark("chance", method)


def seats(method: _Method) -> _Method:
    """`(self) -> int`. The number of players, from 1 to 6. It is 2 without this.

    With any other number, `result()` is a tuple of each seat's payoff, and the highest wins.
    """
    return _mark("seats", method)


def key(method: _Method) -> _Method:
    """`(self) -> int`. Positions with equal keys have equal value for the side to move.

    `outplay book` tries it on finished positions too, only to count them. It may fail there.
    """
    return _mark("key", method)


def candidates(method: _Method) -> _Method:
    """`(self) -> moves`. The legal moves, less any after which the opponent can win at once.

    It may be empty. It is not asked when `wins_now` is true; a game with no `wins_now` must keep
    its winning moves in.
    """
    return _mark("candidates", method)


def promising(method: _Method) -> _Method:
    """`(self) -> moves`. The moves worth a look when playing against the clock on a wide board.

    A guess, unlike `candidates`: the solver and `depth=` searches ignore it, and no value that
    rests on a move left out is called exact. Empty means all moves.
    """
    return _mark("promising", method)


def priority(method: _Method) -> _Method:
    """`(self, move) -> number`. Higher is tried first."""
    return _mark("priority", method)


def wins_now(method: _Method) -> _Method:
    """`(self) -> bool`. True only if one move wins for the side to move, by a margin of 1.

    For games that are won or lost by no other margin.
    """
    return _mark("wins_now", method)


def plies_left(method: _Method) -> _Method:
    """`(self) -> int`. The game is over after at most this many more moves."""
    return _mark("plies_left", method)


def bounds(method: _Method) -> _Method:
    """`(self) -> (worst, best)`. What best play gives the side to move lies between the two.

    Build them from `DRAW`, `win_in`, `loss_in`, `at_least` and `at_most`. It is not asked when
    `wins_now` is true.
    """
    return _mark("bounds", method)


def policy(method: _Method) -> _Method:
    """`(self, player) -> number`. A default evaluation. If there are several, they are summed."""
    return _mark("policy", method)


def features(method: _Method) -> _Method:
    """`(self) -> value`. More inputs for `outplay learn`, beside the position's own fields.

    The value may be anything that a field may be, such as a tuple of distances.
    """
    return _mark("features", method)


def stuck(method: _Method) -> _Method:
    """`(self) -> result`. The result when `result()` is None and no move is left."""
    return _mark("stuck", method)


def repetition(method: _Method) -> _Method:
    """`(self) -> value`. What a match compares to find a repeated position, if not all of it."""
    return _mark("repetition", method)


def move_text(method: _Method) -> _Method:
    """`(self, move) -> str`. A move's notation. Typed moves are matched against it."""
    return _mark("move_text", method)


def position_text(method: _Method) -> _Method:
    """`(self) -> str`. The position as one line."""
    return _mark("position_text", method)


def from_text(method: _Method) -> _Method:
    """A class or static method `(text) -> position`. It raises ValueError for a bad text."""
    return _mark("from_text", method)


def view(method: _Method) -> _Method:
    """`(self) -> outplay.View`. What to draw."""
    return _mark("view", method)


# A score orders the ends of a game for one side: by margin first, then a quick win above a slow
# one and a slow loss above a quick one.
#
#    loss by 2   |  loss by 1    draw    win by 1   |   win by 2
#   quick  slow  | quick  slow    0    slow  quick  | slow  quick
#              -SPAN                               SPAN
SPAN = 4096
MAX_PLIES = 1000
"""The longest line that a search follows."""

DRAW = 0


def win_in(plies: int, margin: int = 1) -> int:
    """The score of a win that many moves from now."""
    return margin * SPAN - plies


def loss_in(plies: int, margin: int = 1) -> int:
    """The score of a loss that many moves from now. `margin` is its size."""
    return plies - margin * SPAN


def at_least(margin: int) -> int:
    """The lowest score with this margin, however long the game."""
    return win_in(MAX_PLIES, margin) if margin > 0 else margin * SPAN


def at_most(margin: int) -> int:
    """The highest score with this margin, however long the game."""
    return -at_least(-margin)

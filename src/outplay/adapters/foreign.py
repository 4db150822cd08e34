"""Makes another library's state, which can change, into a position, which cannot."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, Self

from outplay import hooks, notation
from outplay.errors import GameError
from outplay.game import MAX_MARGIN, Move, Position
from outplay.game.payoffs import DUEL, Form, Payoffs
from outplay.view import View

_START = "start"


class ForeignState(Protocol):
    """A private copy of a library's state, on which no move is ever made.

    One that can be compiled also has a method `stand_in()`, which gives the engine a `StandIn`.
    One of a game of chance has `throws()`, which is as `hooks.chance`.
    """

    def key(self) -> Hashable:
        """Equal only for states from which the same play follows."""

    def turn(self) -> int: ...

    def moves(self) -> Sequence[Move]: ...

    def after(self, move: Move) -> Self: ...

    def result(self) -> float | Payoffs | None: ...

    def move_text(self, move: Move) -> str: ...

    def picture(self) -> str: ...


class HashedState:
    """A state that can be hashed, with the moves that led to it."""

    __slots__ = ("_hash", "_key", "line", "state")
    _outplay_atom = True

    def __init__(self, state: ForeignState, line: tuple[Move, ...] = ()) -> None:
        self.state = state
        self.line = line
        self._key = state.key()
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, HashedState) and self._hash == other._hash and self._key == other._key
        )

    def __repr__(self) -> str:
        return f"<after moves {list(self.line)}>"


def game_from(
    root: ForeignState, name: str, estimate: Callable[[Any, int], float] | None, form: Form = DUEL
) -> Position:
    """A game of its own that starts at `root`. `estimate(state, player)` is its policy."""
    start = HashedState(root)

    class Foreign(NamedTuple):
        node: HashedState = start

        def turn(self) -> int:
            return self.node.state.turn()

        def moves(self) -> Sequence[Move]:
            return self.node.state.moves()

        def play(self, move: Move) -> "Foreign":
            return Foreign(HashedState(self.node.state.after(move), (*self.node.line, move)))

        def result(self) -> float | Payoffs | None:
            return self.node.state.result()

        @hooks.move_text
        def name(self, move: Move) -> str:
            return self.node.state.move_text(move)

        @hooks.position_text
        def text(self) -> str:
            """The moves from the start: no other text can rebuild a state that we do not know."""
            return " ".join([_START, *notation.line_texts(Foreign(), self.node.line)])

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> Position:
            return notation.replay(cls(), text.removeprefix(_START).split())

        @hooks.view
        def board(self) -> View:
            return View(caption=self.node.state.picture().strip("\n"))

    game: Any = Foreign
    game.__name__ = game.__qualname__ = name
    game._outplay_interpreted = True
    game._outplay_key = property(lambda position: position.node.state.key())
    if hasattr(root, "stand_in"):
        game._outplay_stand_in = lambda position: position.node.state.stand_in()
    if form.seats != 2:
        game.seats = hooks.seats(lambda position: form.seats)
    if form.has_chance:
        game.throws = hooks.chance(lambda position: position.node.state.throws())
    if estimate:
        game.estimate = hooks.policy(lambda position, player: estimate(position.node.state, player))
    return Foreign()


def moved_to(position: Position, state: ForeignState) -> Position:
    """Another state in the same game, so that an engine can use what it has learned."""
    game: Any = type(position)
    return game(HashedState(state))  # type: ignore[no-any-return]


def state_of(position: Position) -> Any:
    node = getattr(position, "node", None)
    if not isinstance(node, HashedState):
        raise GameError(f"{type(position).__name__} is not another library's game.")
    return node.state


def margin_of(score: float) -> int:
    """A final score as a margin: rounded away from zero, so that no win becomes a draw."""
    if score != score:
        raise GameError("A finished game's score is NaN.")
    size = math.ceil(min(abs(score), MAX_MARGIN))
    return size if score > 0 else -size


def one_word(parts: Iterable[str]) -> str:
    """A move's parts as one word, since spaces, commas and semicolons part the moves of a line."""
    return "-".join(" ".join(parts).replace(",", " ").replace(";", " ").split())

"""Positions that hold an easyAI game and play its own moves, in the Python that compiles."""

import copy
import operator
import threading
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Protocol, Self, TypeAlias

from outplay import hooks
from outplay.adapters import foreign
from outplay.errors import GameError
from outplay.game import MAX_MARGIN, Move, Unsigned
from outplay.game.values import copy_of
from outplay.search.primitives import MAX_DEPTH

Scoring: TypeAlias = Callable[[Any], float]
"""easyAI's evaluation: a game's worth to its current player."""

_SHRINK = 2.0**-64
"""Brings scores as large as `sys.maxsize` within a margin's range. A power of 2 loses no digit."""

_MOST_KEPT = 32
_kept: dict[object, tuple[Scoring | None, type["Holder"]]] = {}
_keeping = threading.Lock()


class Holder(Protocol):
    game: Any
    left: int
    """The plies to the horizon, if it has one."""

    def __init__(self, game: Any = None, left: int = MAX_DEPTH) -> None: ...

    def copy(self) -> Self: ...

    def turn(self) -> int: ...

    def moves(self) -> Any: ...

    def play(self, move: Move) -> None: ...

    def result(self) -> float | None: ...

    def score(self, player: int) -> float: ...


def holder_for(game: Any, scoring: Scoring | None, win_score: float | None = None) -> type[Holder]:
    """The class for games like this one. It is kept, as the compiler knows a game by its class.

    With a `win_score` it has a horizon, and its tree and its values are Negamax's.
    """
    players = tuple(map(type, getattr(game, "players", None) or ()))
    # A scoring need not be hashable. It is kept too, so that its id is not used again.
    key = type(game), players, _counts_moves(game), id(scoring), win_score
    with _keeping:
        _kept[key] = (
            _kept.pop(key) if key in _kept else (scoring, _holder(game, scoring, win_score))
        )
        if len(_kept) > _MOST_KEPT:
            del _kept[next(iter(_kept))]
        return _kept[key][1]


def _counts_moves(game: Any) -> bool:
    return type(vars(game).get("nmove")) is int


def _copier(game: Any) -> Callable[[Any], Any]:
    """Ours is quicker than the `deepcopy` that easyAI uses, but a game may know better."""
    is_easyais = getattr(game.copy, "__module__", None) == "easyAI.TwoPlayerGame"
    plain = is_easyais and not hasattr(game, "__deepcopy__")
    return copy_of if plain else operator.methodcaller("copy")


def own_scoring(game: Any) -> float:
    return game.scoring()  # type: ignore[no-any-return]


def _won_or_lost(game: Any) -> float:
    won = hasattr(game, "win") and bool(game.win())
    lost = hasattr(game, "lose") and bool(game.lose())
    return won - lost


def with_bonus(score: float, left: int) -> float:
    """Negamax's value of a line's end: a thousandth more for each ply to spare."""
    return score * (1 + 0.001 * left)


def _holder(first: Any, scoring: Scoring | None, win_score: float | None) -> type[Holder]:
    judge, counts_moves = scoring or _won_or_lost, _counts_moves(first)
    start, copier = partial(copy.deepcopy, copy.deepcopy(first)), _copier(first)
    has_horizon, certain = win_score is not None, min(win_score or 1, MAX_MARGIN / _SHRINK)

    class Held:
        left: Annotated[int, Unsigned(MAX_DEPTH.bit_length())]
        nmove: Annotated[int, Unsigned(31)]

        def __init__(self, game: Any = None, left: int = MAX_DEPTH) -> None:
            """The compiler guesses types from the start's playouts, so its horizon is far off."""
            self.game = start() if game is None else game
            self.left = left if has_horizon else 0
            self.nmove = self.game.nmove if counts_moves else 0
            self.over = bool(self.game.is_over())

        def copy(self) -> Self:
            twin = object.__new__(type(self))
            vars(twin).update(vars(self), game=copier(self.game))
            return twin

        def turn(self) -> int:
            return int(self.game.current_player) - 1

        def moves(self) -> Any:
            return self.game.possible_moves()

        def play(self, move: Move) -> None:
            game = self.game
            if counts_moves:
                # Only easyAI's loop counts nmove. This shows the compiler how far it may go.
                game.nmove = self.nmove
            game.make_move(move)
            game.switch_player()
            if has_horizon:
                self.left -= 1
            # Asked once, and before scoring(), since it may leave a note for that to read.
            self.over = bool(game.is_over())
            if counts_moves:
                self.nmove = game.nmove

        def result(self) -> float | None:
            if not has_horizon:
                return foreign.margin_of(self.score(0)) if self.over else None
            if self.left and not self.over:
                return None
            value = with_bonus(self.score(0), self.left)
            if value != value:
                raise GameError("scoring() gave NaN.")
            # No margin is larger, so the search stops at the first such win, as Negamax does.
            if abs(value) >= certain:
                return MAX_MARGIN if value > 0 else -MAX_MARGIN
            return value * _SHRINK

        def score(self, player: int) -> float:
            score = float(judge(self.game))
            return score if player == self.turn() else -score

    if scoring:
        hooks.policy(Held.score)
    Held.__name__ = Held.__qualname__ = type(first).__name__
    return Held

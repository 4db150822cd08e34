"""easyAI's games in our engine, and our engine as an easyAI algorithm."""

import contextlib
import copy
import inspect
import io
import operator
import threading
import types
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Self, TypeAlias

from outplay.adapters import foreign
from outplay.engine import Engine
from outplay.errors import GameError, require
from outplay.game import Move, Position, rules

__all__ = ["Algorithm", "adapt", "original_move"]

Scoring: TypeAlias = Callable[[Any], float]
"""easyAI's evaluation: a game's worth to its current player."""

_METHODS = ("possible_moves", "make_move", "is_over")
_ATOMS = frozenset({int, float, bool, str, bytes, type(None)})
_CODE = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)
_SHOWING = threading.Lock()


class _EasyState:
    """A move is a place among the sorted moves that `possible_moves()` gives."""

    def __init__(self, game: Any, scoring: Scoring | None) -> None:
        self._game = game
        self._scoring = scoring

    def key(self) -> Hashable:
        # Not ttentry(): it often leaves out the side to move or a score, which is a silent error.
        return _frozen(self._game, ())

    def turn(self) -> int:
        return int(self._game.current_player) - 1

    @cached_property
    def options(self) -> list[Any]:
        # Games shuffle their moves for variety, and a place must always mean the same move.
        return sorted(self._game.possible_moves(), key=lambda move: (len(t := repr(move)), t))

    def moves(self) -> Sequence[int]:
        return range(len(self.options))

    def after(self, move: int) -> Self:
        game = self._game.copy()
        game.make_move(copy.deepcopy(self.options[move]))
        game.switch_player()
        return type(self)(game, self._scoring)

    def result(self) -> int | None:
        return self._margin

    @cached_property
    def _margin(self) -> int | None:
        game = self._game
        if not game.is_over():
            return None
        if self._scoring:
            return foreign.margin_of(self.score(0))
        won, lost = (hasattr(game, end) and bool(getattr(game, end)()) for end in ("win", "lose"))
        return lost - won if self.turn() else won - lost

    def score(self, player: int) -> float:
        assert self._scoring
        score = float(self._scoring(self._game))
        return score if player == self.turn() else -score

    def move_text(self, move: int) -> str:
        return foreign.one_word(_parts(self.options[move]))

    def picture(self) -> str:
        with _SHOWING, contextlib.redirect_stdout(io.StringIO()) as shown:
            if hasattr(self._game, "show"):
                self._game.show()
        return shown.getvalue()


def _parts(move: Any) -> Iterator[str]:
    plain = move.tolist() if hasattr(move, "tolist") else move
    if isinstance(plain, list | tuple):
        for part in plain:
            yield from _parts(part)
    else:
        yield str(plain)


def _frozen(value: Any, owners: tuple[int, ...]) -> Hashable:
    """All that a value holds, as something to hash. `owners` are the objects that hold it."""
    kind = type(value)
    if kind in _ATOMS or isinstance(value, _CODE):
        return value  # type: ignore[no-any-return]
    if id(value) in owners:
        return "owner", owners.index(id(value))
    owners = (*owners, id(value))
    if kind in (list, tuple):
        return tuple([part if type(part) in _ATOMS else _frozen(part, owners) for part in value])
    if kind is dict:
        return tuple([(name, _frozen(part, owners)) for name, part in value.items()])
    if kind in (set, frozenset):
        return frozenset(_frozen(part, owners) for part in value)
    if hasattr(value, "dtype") and not value.dtype.hasobject:
        return value.shape, value.dtype.char, value.tobytes()
    # Anything else is what deepcopy would rebuild it from: its class, its state and its items.
    recipe = value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return recipe
    parts = [list(part) if isinstance(part, Iterator) else part for part in recipe[1:]]
    return _frozen(parts, owners)


def _private(game: Any, scoring: Scoring | None) -> _EasyState:
    name = type(game).__name__
    for member in (*_METHODS, "current_player", "switch_player", "copy"):
        if isinstance(game, type) or not hasattr(game, member):
            raise GameError(f"{name} is not an easyAI game in progress: it has no {member}.")
    if scoring is None and hasattr(game, "scoring"):
        scoring = operator.methodcaller("scoring")
    if not (scoring or hasattr(game, "win") or hasattr(game, "lose")):
        raise GameError(f"{name} does not say who has won. Give it scoring(), win() or lose().")
    # The players may hold part of the state, but their algorithms and tables are none of it.
    players = getattr(game, "players", None) or ()
    left_out = {id(player.AI_algo): None for player in players if hasattr(player, "AI_algo")}
    with rules.blaming_the_game():
        private = copy.deepcopy(game, left_out)
    vars(private).pop("ai_move", None)
    return _EasyState(private, scoring)


def adapt(game: Any, scoring: Scoring | None = None) -> Position:
    """An easyAI game, as it stands, as a position. The game itself is left untouched.

    `scoring`, by default the game's own, is the policy, and at the end of the game the margin.
    With none, `win()` and `lose()` tell the result.
    """
    state = _private(game, scoring)
    judged = scoring or hasattr(game, "scoring")
    with rules.blaming_the_game():
        return foreign.game_from(state, type(game).__name__, _EasyState.score if judged else None)


def original_move(position: Position, move: Move) -> Any:
    """One of our moves in an adapted position, as the game's `possible_moves()` gives it."""
    return copy.deepcopy(foreign.state_of(position).options[move])


class Algorithm:
    """Stands in for easyAI's `Negamax`: `AI_Player(Algorithm(6))` or `Algorithm(seconds=1)`."""

    def __init__(
        self,
        depth: int | None = None,
        scoring: Scoring | None = None,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
    ) -> None:
        self._scoring = scoring
        self._limits: dict[str, Any] = {"depth": depth, "seconds": seconds, "nodes": nodes}
        self._engine = Engine(method="auto" if depth is None else "alphabeta")
        self._games: dict[type, Position] = {}

    def __call__(self, game: Any) -> Any:
        if type(game) not in self._games:
            self._games[type(game)] = adapt(game, self._scoring)
        position = foreign.moved_to(self._games[type(game)], _private(game, self._scoring))
        return original_move(position, self._engine.best_move(position, **self._limits))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_games": {}}

    def __deepcopy__(self, memo: object) -> Self:
        """easyAI copies a game with its players at every step. An engine is not to be copied."""
        return self


@lru_cache(maxsize=64)
def maker(game: type) -> Callable[..., Position]:
    """What the command line loads for an easyAI class. Its parameters follow `players`."""

    def make(**settings: Any) -> Position:
        human = require("easyAI", "easyai").Human_Player
        seats = [[human(), human()]] if parameters else []
        return adapt(game(*seats, **settings))

    parameters = list(inspect.signature(game).parameters.values())
    make.__signature__ = inspect.Signature(parameters[1:])  # type: ignore[attr-defined]
    make.__doc__ = game.__doc__
    return make

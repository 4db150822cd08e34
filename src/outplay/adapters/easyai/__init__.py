"""easyAI's games in our engine, and our engine as an easyAI algorithm."""

import copy
import inspect
import math
import random
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any, Self

from outplay.adapters import foreign
from outplay.adapters.easyai.holders import Holder, Scoring, holder_for, own_scoring, with_bonus
from outplay.adapters.easyai.state import EasyState, NumberedState
from outplay.engine import Engine, best_row
from outplay.engine.limits import Limits
from outplay.errors import GameError, InvalidInput, printable, require
from outplay.game import Move, Position, rules
from outplay.results import Row

__all__ = ["Algorithm", "adapt", "original_move"]

_METHODS = ("possible_moves", "make_move", "is_over")
_TABLE_TO_A_DEPTH = "32MiB"
"""Filling a larger table's pages with zeros would take longer than most such searches."""


def _private(game: Any, scoring: Scoring | None) -> tuple[Any, Scoring | None]:
    """A copy of the game, and the scoring that applies."""
    name = type(game).__name__
    for member in (*_METHODS, "current_player", "switch_player", "copy"):
        if isinstance(game, type) or not hasattr(game, member):
            raise GameError(f"{name} is not an easyAI game in progress: it has no {member}.")
    if scoring is None and hasattr(game, "scoring"):
        scoring = own_scoring
    if not (scoring or hasattr(game, "win") or hasattr(game, "lose")):
        raise GameError(f"{name} does not say who has won. Give it scoring(), win() or lose().")
    # The players may hold part of the state, but their algorithms and tables are none of it.
    players = getattr(game, "players", None) or ()
    left_out = {id(player.AI_algo): None for player in players if hasattr(player, "AI_algo")}
    private = copy.deepcopy(game, left_out)
    vars(private).pop("ai_move", None)
    return private, scoring


def _check_scoring(scoring: Any) -> None:
    if scoring is not None and not rules.takes(scoring, 1):
        given = printable(getattr(scoring, "__name__", repr(scoring)))
        raise InvalidInput(f"scoring is a function (game) -> number, and {given} is not.")


def _game_from(state: EasyState, scoring: Scoring | None) -> Position:
    name = type(state.holder.game).__name__
    return foreign.game_from(state, name, EasyState.score if scoring else None)


def adapt(game: Any, scoring: Scoring | None = None) -> Position:
    """An easyAI game, as it stands, as a position. The game itself is left untouched.

    `scoring`, by default the game's own, is the policy, and at the end of the game the margin.
    With none, `win()` and `lose()` tell the result.
    """
    _check_scoring(scoring)
    with rules.blaming_the_game():
        private, scoring = _private(game, scoring)
        return _game_from(NumberedState(holder_for(private, scoring)(private)), scoring)


def original_move(position: Position, move: Move) -> Any:
    """One of our moves in an adapted position, as the game's `possible_moves()` gives it."""
    return foreign.state_of(position).original(move)


class Algorithm:
    """Stands in for easyAI's `Negamax`: `AI_Player(Algorithm(6))` or `Algorithm(seconds=1)`.

    After a call, `alpha` is the move's value. `tt` is not used, as the engine has its own table.
    With a `seed`, the choice among equal moves is random and repeatable.
    """

    def __init__(
        self,
        depth: int | None = None,
        scoring: Scoring | None = None,
        win_score: float = math.inf,
        tt: object = None,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        seed: int | None = None,
    ) -> None:
        self.depth, self.scoring, self.win_score, self.tt = depth, scoring, win_score, tt
        self.alpha: float | None = None
        self._seconds, self._nodes = seconds, nodes
        self._rng = None if seed is None else random.Random(seed)
        self._engine = Engine(memory=_TABLE_TO_A_DEPTH) if depth else Engine()
        self._start: tuple[type, Position] | None = None
        self._limits()

    def _limits(self) -> Limits:
        """Checks the settings, which a caller may change between moves as with Negamax."""
        _check_scoring(self.scoring)
        if not (isinstance(self.win_score, Real) and self.win_score > 0):
            given = printable(repr(self.win_score))
            raise InvalidInput(f"win_score must be a number more than 0, not {given}.")
        return Limits.read(self.depth, self._seconds, self._nodes, None)

    def __call__(self, game: Any) -> Any:
        limits = self._limits()
        with rules.blaming_the_game():
            position = self._position(game, limits.depth)
            seed = self._rng.getrandbits(32) if self._rng else None
            row = best_row(self._engine, position, limits, seed)
            value = _value(foreign.state_of(position).holder, row)
        self.alpha = max(-self.win_score, min(self.win_score, value))
        game.ai_move = row.move
        return game.ai_move

    def _position(self, game: Any, depth: int | None) -> Position:
        private, scoring = _private(game, self.scoring)
        held = holder_for(private, scoring, float(self.win_score) if depth else None)
        state = EasyState(held(private, depth or 0))
        if self._start is None or self._start[0] is not held:
            self._start = held, _game_from(state, scoring)
        return foreign.moved_to(self._start[1], state)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_start": None}

    def __deepcopy__(self, memo: object) -> Self:
        """easyAI copies a game with its players at every step. An engine is not to be copied."""
        return self


def _value(root: Holder, row: Row) -> float:
    """A row's value on the scale of the game's scoring."""
    if row.margin is None:
        return row.value
    if not root.left:
        return row.margin
    # The search keeps seven digits of a score. The end of its line gives them all.
    end = root.copy()
    for move in copy.deepcopy(row.line):
        end.play(move)
    return with_bonus(end.score(root.turn()), end.left) + 0.0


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

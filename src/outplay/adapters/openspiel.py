"""OpenSpiel's games in our engine, and our engine as an OpenSpiel bot."""

import inspect
import random
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Self, TypeAlias

from outplay.adapters import foreign
from outplay.engine import Engine
from outplay.errors import InvalidInput, UnknownGame, printable, require, suggestion
from outplay.game import Position

__all__ = ["Bot", "adapt"]

pyspiel = require("pyspiel", "openspiel")

Evaluate: TypeAlias = Callable[[Any, int], float]
"""`(state, player) -> number`; higher is better for `player`."""

Key: TypeAlias = Callable[[Any], Hashable]


class _SpielState:
    """A move is OpenSpiel's action."""

    def __init__(self, state: Any, key: Key | None) -> None:
        self.state = state
        self._key = key

    def key(self) -> Hashable:
        # A state's text may leave out what the rules remember, such as a ko or a count of moves.
        if self._key is None:
            return tuple(self.state.history())
        return self._key(self.state), self.state.current_player()

    def turn(self) -> int:
        return max(0, int(self.state.current_player()))

    @cached_property
    def _actions(self) -> Sequence[int]:
        return tuple(self.state.legal_actions())

    def moves(self) -> Sequence[int]:
        return self._actions

    def after(self, move: int) -> Self:
        return type(self)(self.state.child(move), self._key)

    def result(self) -> int | None:
        if not self.state.is_terminal():
            return None
        first, second = self.state.returns()
        return foreign.margin_of((first - second) / 2)

    def move_text(self, move: int) -> str:
        return foreign.one_word([self.state.action_to_string(self.turn(), move)]) or str(move)

    def picture(self) -> str:
        return str(self.state)


def _check(kind: Any, players: range) -> None:
    """Refuse a game that minimax does not fit, with every reason."""
    types = pyspiel.GameType
    reasons = {
        "it is not for two players": 2 not in players,
        "its players do not take turns": kind.dynamics != types.Dynamics.SEQUENTIAL,
        "it has chance": kind.chance_mode != types.ChanceMode.DETERMINISTIC,
        "it has hidden information": kind.information != types.Information.PERFECT_INFORMATION,
        "one player's gain is not the other's loss": kind.utility
        not in (types.Utility.ZERO_SUM, types.Utility.CONSTANT_SUM),
    }
    if found := [reason for reason, holds in reasons.items() if holds]:
        raise InvalidInput(f"outplay cannot play {kind.short_name}: {', and '.join(found)}.")


def _kind_named(name: str) -> Any:
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        raise UnknownGame(f'OpenSpiel has no game "{printable(name)}". {suggestion(name, kinds)}')
    return kinds[name]


def _load(*arguments: Any) -> Any:
    try:
        return pyspiel.load_game(*arguments)
    except (pyspiel.SpielError, TypeError) as error:
        cause = printable(" ".join(str(error).split()), 200)
        raise InvalidInput(f"OpenSpiel cannot load {printable(arguments[0])}: {cause}") from None


def _state_of(game: Any) -> Any:
    if isinstance(game, str):
        _kind_named(game.partition("(")[0])
        game = _load(game)
    given = game if isinstance(game, pyspiel.State) else None
    game = game if given is None else given.get_game()
    if not isinstance(game, pyspiel.Game):
        raise InvalidInput(f"{type(game).__name__} is not an OpenSpiel game, state or name.")
    _check(game.get_type(), range(game.num_players(), game.num_players() + 1))
    return game.new_initial_state() if given is None else given.clone()


def adapt(game: Any, evaluate: Evaluate | None = None, *, key: Key | None = None) -> Position:
    """An OpenSpiel game, its name or one of its states, as a position. Moves are its actions.

    `evaluate(state, player)` is the policy. Two states are the same position only if they have the
    same history, or the same `key(state)`: `key=str` is far faster where the text tells all.
    """
    state = _state_of(game)
    estimate = (lambda held, player: evaluate(held.state, player)) if evaluate else None
    return foreign.game_from(
        _SpielState(state, key), state.get_game().get_type().short_name, estimate
    )


class Bot(pyspiel.Bot):  # type: ignore[misc,name-defined]
    """An OpenSpiel bot for either seat. The limits are for each move, and default to a second."""

    def __init__(
        self,
        evaluate: Evaluate | None = None,
        *,
        key: Key | None = None,
        depth: int | None = None,
        seconds: float | None = None,
        nodes: int | None = None,
        seed: int | None = None,
    ) -> None:
        pyspiel.Bot.__init__(self)
        self._evaluate = evaluate
        self._key = key
        self._limits: dict[str, Any] = {"depth": depth, "seconds": seconds, "nodes": nodes}
        self._rng = random.Random(seed)
        self._engine = Engine()
        self._last: tuple[str, Position] | None = None

    def step(self, state: Any) -> int:
        """The action to play."""
        # Histories tell states apart only if they begin at the same one, and a FEN can set that.
        if self._key is None or self._last is None or self._last[0] != str(state.get_game()):
            self._last = str(state.get_game()), adapt(state, self._evaluate, key=self._key)
        position = foreign.moved_to(self._last[1], _SpielState(state.clone(), self._key))
        move = self._engine.best_move(position, seed=self._rng.getrandbits(32), **self._limits)
        assert isinstance(move, int)
        return move

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), vars(self) | {"_last": None}

    def restart(self) -> None:
        """Nothing is kept of a game: each `step` is given its state."""

    def restart_at(self, state: Any) -> None:
        """Nothing is kept of a game: each `step` is given its state."""


@lru_cache(maxsize=64)
def maker(name: str) -> Callable[..., Position]:
    """What the command line loads for `openspiel:NAME`, with the game's own parameters."""
    kind = _kind_named(name.strip().lower())
    _check(kind, range(kind.min_num_players, kind.max_num_players + 1))
    usual = kind.parameter_specification

    def make(**settings: Any) -> Position:
        given = {key: value for key, value in settings.items() if value != usual[key]}
        typed = {key: _like(usual[key], value) for key, value in given.items()}
        return adapt(_load(kind.short_name, typed))

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [inspect.Parameter(key, keyword, default=value) for key, value in usual.items()]
    make.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    make.__doc__ = kind.long_name
    return make


def _like(usual: Any, value: Any) -> Any:
    """The command line reads no floats, and takes a text of digits for a number."""
    return type(usual)(value) if isinstance(usual, float | str) else value

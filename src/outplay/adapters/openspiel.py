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
from outplay.game.payoffs import MAX_SEATS, Form, Payoffs

__all__ = ["Bot", "adapt"]

pyspiel = require("pyspiel", "openspiel")

Evaluate: TypeAlias = Callable[[Any, int], float]
"""`(state, player) -> number`; higher is better for `player`."""

Key: TypeAlias = Callable[[Any], Hashable]

_MOST_THROWS = 8


class _SpielState:
    """A move is OpenSpiel's action."""

    def __init__(self, state: Any, key: Key | None, last: int = 0) -> None:
        """`last` is the seat that was to move before this."""
        self.state = state
        self._key = key
        self._last = last

    def key(self) -> Hashable:
        # A state's text may leave out what the rules remember, such as a ko or a count of moves.
        if self._key is None:
            return tuple(self.state.history())
        return self._key(self.state), self.state.current_player(), self.turn()

    def turn(self) -> int:
        """OpenSpiel gives a throw to nobody. It is taken to be made by whoever can act on it."""
        return self._turn

    @cached_property
    def _turn(self) -> int:
        state = self.state
        for _ in range(_MOST_THROWS if state.is_chance_node() else 0):
            if state.is_chance_node():
                state = state.child(state.chance_outcomes()[-1][0])
        player = int(state.current_player())
        return player if player >= 0 else 0 if self.state.is_terminal() else self._last

    def throws(self) -> Sequence[tuple[int, float]]:
        return self.state.chance_outcomes() if self.state.is_chance_node() else ()

    @cached_property
    def _actions(self) -> Sequence[int]:
        return tuple(self.state.legal_actions())

    def moves(self) -> Sequence[int]:
        return self._actions

    def after(self, move: int) -> Self:
        return type(self)(self.state.child(move), self._key, self.turn())

    def result(self) -> float | Payoffs | None:
        if not self.state.is_terminal():
            return None
        if len(returns := self.state.returns()) != 2:
            return tuple(returns)
        margin: float = (returns[0] - returns[1]) / 2
        # With chance, margins are averaged, so their sizes count.
        return margin if _form_of(self.state.get_game()).has_chance else foreign.margin_of(margin)

    def move_text(self, move: int) -> str:
        player = self.state.current_player()
        return foreign.one_word([self.state.action_to_string(player, move)]) or str(move)

    def picture(self) -> str:
        return str(self.state)


def _form_of(game: Any) -> Form:
    is_fixed = game.get_type().chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC
    return Form(game.num_players(), not is_fixed)


def _check(kind: Any, players: range) -> None:
    """Refuse a game that the contract does not fit, with every reason."""
    types = pyspiel.GameType
    reasons = {
        f"it has more than {MAX_SEATS} players": players[0] > MAX_SEATS,
        "its players do not take turns": kind.dynamics != types.Dynamics.SEQUENTIAL,
        "it does not list its throws": kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC,
        "it has hidden information": kind.information != types.Information.PERFECT_INFORMATION,
        "one player's gain is not the other's loss": players == range(2, 3)
        and kind.utility not in (types.Utility.ZERO_SUM, types.Utility.CONSTANT_SUM),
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
    name, form = state.get_game().get_type().short_name, _form_of(state.get_game())
    return foreign.game_from(_SpielState(state, key), name, estimate, form)


class Bot(pyspiel.Bot):  # type: ignore[misc,name-defined]
    """An OpenSpiel bot for any seat. The limits are for each move, and default to a second."""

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

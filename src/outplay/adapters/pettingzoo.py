"""Any of our games as a PettingZoo environment."""

import operator
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from outplay import notation
from outplay.adapters import encoding
from outplay.errors import GameError, IllegalMove, InvalidInput, printable, require
from outplay.game import Move, Position, rules
from outplay.game.moves import ByMove, numbers_of
from outplay.game.rules import require_duel
from outplay.game.values import copy_of, text_of
from outplay.match import Match, new_match

__all__ = ["Environment"]

pettingzoo = require("pettingzoo", "pettingzoo")
spaces = require("gymnasium", "pettingzoo").spaces
numpy = require("numpy", "pettingzoo")

_AGENTS = ("player_0", "player_1")


def _plain(move: Move) -> Move:
    numbers = numbers_of(move)
    return copy_of(move) if numbers is None else numbers


class Environment(pettingzoo.AECEnv):  # type: ignore[misc,name-defined]
    """A game in PettingZoo's turn-based (AEC) interface, with an action mask.

    Action `n` is the move `actions[n]`. The actions, and an observation made from the game's view,
    are worked out from random games, unless they are given: `actions` as every move that can
    occur, and `observe(position, player)` as a function to an array of one shape. Where
    random games cannot find every move, spare actions follow, for a position's unlisted moves.
    """

    def __init__(
        self,
        game: str | Path | Position = "tictactoe",
        *,
        actions: Iterable[Move] | None = None,
        observe: Callable[[Position, int], Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise InvalidInput(f'render_mode is None or "ansi", not {render_mode!r}.')
        self.match = new_match(game)
        start = self.match.start
        require_duel(start, "The PettingZoo environment")
        if self.match.result:
            raise InvalidInput("The game is over at its start.")
        sample = encoding.sample(start) if actions is None or observe is None else []
        moves, spare = encoding.all_moves(sample) if actions is None else (actions, 0)
        self.actions = tuple(map(_plain, moves))
        self._size = len(self.actions) + spare
        self._numbers = ByMove((move, number) for number, move in enumerate(self.actions))
        self._observe = observe or encoding.observer(sample)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"outplay_{type(start).__name__.lower()}",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.possible_agents = list(_AGENTS)
        shape = numpy.shape(self._observe(self.match.start, 0))
        reach = numpy.finfo(numpy.float32).max
        self.action_spaces = {agent: spaces.Discrete(self._size) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-reach, reach, shape, numpy.float32),
                action_mask=spaces.Box(0, 1, (self._size,), numpy.int8),
            )
            for agent in _AGENTS
        }
        self.reset()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Go back to the start. The games have no chance, so the seed changes nothing."""
        self.match = Match(self.match.start, self.match.game, auto=True)
        self.agents = list(_AGENTS)
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}
        self.agent_selection = _AGENTS[self.match.turn or 0]

    def observe(self, agent: str) -> dict[str, Any]:
        player, position = _AGENTS.index(agent), self.match.position
        mask = numpy.zeros(self._size, numpy.int8)
        if player == self.match.turn:
            mask[list(self._legal_actions())] = 1
        observation = numpy.asarray(self._observe(position, player), numpy.float32)
        return {"observation": observation, "action_mask": mask}

    def _legal_actions(self) -> dict[int, Move]:
        legal = rules.legal_moves(self.match.position)
        found = {self._numbers[move]: move for move in legal if move in self._numbers}
        unlisted = encoding.by_name(move for move in legal if move not in self._numbers)
        if len(self.actions) + len(unlisted) > self._size:
            shown = printable(text_of(unlisted[-1]), 200)
            raise GameError(f"The move {shown} has no action. List every move in actions=.")
        return found | dict(enumerate(unlisted, len(self.actions)))

    def step(self, action: Any) -> None:
        """Play an action. An illegal one raises `IllegalMove` and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if not hasattr(action, "__index__") or not 0 <= action < self._size:
            raise IllegalMove(f"An action is from 0 to {self._size - 1}, not {action!r}.")
        if (number := operator.index(action)) < len(self.actions):
            self.match.play(self.actions[number])
        elif number in (legal := self._legal_actions()):
            self.match.play(legal[number])
        else:
            raise IllegalMove(f"The spare action {number} stands for no move in this position.")
        self._cumulative_rewards[agent] = 0
        if result := self.match.result:
            for name, margin in zip(_AGENTS, result.payoffs, strict=True):
                self.rewards[name] = (margin > 0) - (margin < 0)
                self.terminations[name] = True
                self.infos[name] = {"margin": margin, "reason": result.reason}
        turn = self.match.turn
        self.agent_selection = _AGENTS[1 - _AGENTS.index(agent) if turn is None else turn]
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The position as one line."""
        return notation.position_text(self.match.position) if self.render_mode else None

    def close(self) -> None:
        """PettingZoo asks for it wherever there is a `render`. Nothing is held open."""

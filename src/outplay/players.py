"""Who picks a move: the levels, the outcome selector, and a user's own function."""

import math
import random
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from outplay import rules
from outplay.engine import Engine
from outplay.errors import InvalidInput, printable, suggestion
from outplay.game import Move, Position
from outplay.results import Row

Player: TypeAlias = str | Callable[[Any], Move | str]
"""A spec such as `"best"`, or a function from a position to a move or its notation."""

HUMAN = "human"
LEVELS = ("easy", "medium", "hard", "best")
_AIMS = {"aim:win": (1, 0, 0), "aim:draw": (0, 1, 0), "aim:lose": (0, 0, 1)}
SPECS = (HUMAN, *LEVELS, *_AIMS)

_SECONDS = 1.0
_NODES_A_SECOND = {"native": 2_000_000, "python": 100_000}


@dataclass(frozen=True)
class Turn:
    """What a computer needs to make one move."""

    positions: Sequence[Position]
    engine: Engine
    chance: random.Random
    repeatable: bool
    seconds: float | None
    stop: threading.Event | None

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def limits(self) -> dict[str, Any]:
        seconds = self.seconds or _SECONDS
        if self.repeatable:
            speed = _NODES_A_SECOND[self.engine.prepare(self.position)]
            return {"nodes": math.ceil(seconds * speed), "stop": self.stop}
        return {"seconds": seconds, "stop": self.stop}


@dataclass(frozen=True)
class _Sight:
    """A level errs as people do: it looks only so far ahead, and misjudges close calls."""

    depths: tuple[int, ...]
    """How far it looks; one of these, drawn anew for each move."""
    blur: float
    """The error in its judgement, as a share of the spread of the moves' values."""
    nodes: int


_SIGHTS = {
    "medium": _Sight(depths=(1, 2, 2, 2, 2, 2, 2, 2), blur=0.25, nodes=20_000),
    "hard": _Sight(depths=(3, 4, 4, 5, 5, 6), blur=0.06, nodes=200_000),
}


def read_player(player: Player) -> Player:
    """A player function as it is, or a spec checked and in its plain spelling."""
    if callable(player):
        return player
    spec = "".join(str(player).lower().split()).replace("aim:loss", "aim:lose")
    if spec.startswith("aim:") and spec not in _AIMS and re.search(r"\d", spec):
        _odds(spec)
    elif spec not in SPECS:
        offer = suggestion(spec, (*SPECS, "aim:70/20/10"))
        raise InvalidInput(f'Unknown player "{printable(str(player))}". {offer}')
    return spec


def _odds(spec: str) -> Sequence[float]:
    if spec in _AIMS:
        return _AIMS[spec]
    found = re.fullmatch("aim:" + "/".join([r"(\d{1,9}(?:\.\d{1,9})?)%?"] * 3), spec)
    odds = [float(part) for part in found.groups()] if found else []
    if not any(odds):
        raise InvalidInput(
            f'"{printable(spec)}" needs three odds, for a win, a draw and a loss, '
            "not all zero: aim:70/20/10."
        )
    return odds


def choose(player: Player, turn: Turn) -> Move | str:
    """The move of a computer or a player function."""
    if callable(player):
        with rules.blaming_the_game():
            return player(turn.position)
    moves = rules.legal_moves(turn.position)
    if player == "easy":
        return turn.chance.choice(moves)
    if player in _SIGHTS:
        return _glance(_SIGHTS[player], turn)
    aim = 1 if player == "best" else turn.chance.choices((1, 0, -1), _odds(player))[0]
    return _best(turn) if aim == 1 else _aim(aim, turn)


def _best(turn: Turn) -> Move:
    position, engine = turn.position, turn.engine
    move = engine.best_move(position, seed=turn.chance.getrandbits(32), **turn.limits())
    if engine.statistics.exact or rules.after(position, move) not in turn.positions:
        return move
    # The engine sees no history. Going round again heads for a draw, so weigh it as one.
    rows = engine.analyse(position, perspective=rules.turn_of(position), **turn.limits())
    return max(rows, key=lambda row: _worth(row, turn)).move


def _worth(row: Row, turn: Turn) -> float:
    repeats = row.outcome is None and rules.after(turn.position, row.move) in turn.positions
    return 0 if repeats else row.value


def _glance(sight: _Sight, turn: Turn) -> Move:
    rows = turn.engine.analyse(
        turn.position,
        perspective=rules.turn_of(turn.position),
        depth=turn.chance.choice(sight.depths),
        nodes=sight.nodes,
        seconds=None if turn.repeatable else turn.seconds or _SECONDS,
        stop=turn.stop,
    )
    open_values = [row.value for row in rows if row.outcome in (None, "draw")] or [0]
    blur = sight.blur * (max(open_values) - min(open_values))

    def judged(row: Row) -> tuple[float, float]:
        error = turn.chance.gauss(0, blur) if row.outcome in (None, "draw") else 0
        return _worth(row, turn) + error, turn.chance.random()

    return max(rows, key=judged).move


def _aim(aim: int, turn: Turn) -> Move:
    """Play for a draw (0) or a loss (-1): the nearest outcome on offer, or the nearest estimate."""
    mover = rules.turn_of(turn.position)
    rows = turn.engine.analyse(turn.position, perspective=mover, **turn.limits())

    def distance(row: Row) -> tuple[float, ...]:
        if aim < 0:
            return row.value, turn.chance.random()
        # With no draw on offer, a win is as near as a loss, and a slow one leaves more chances.
        kind = {"draw": 0, None: 1, "win": 2, "loss": 3}[row.outcome]
        return kind, abs(row.value), turn.chance.random()

    return min(rows, key=distance).move

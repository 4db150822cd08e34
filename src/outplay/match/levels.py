"""How each computer picks its move: the levels, the aims, and a user's own code."""

import math
import random
import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from outplay.engine import Engine, analyse_as_level, best_row
from outplay.engine.limits import Limits
from outplay.game import Move, Position, rules
from outplay.match.players import LoadedPlayer, MoveLimits, Player, odds_of, read_level
from outplay.results import Analysis, Row
from outplay.search.margins import MAX_SUM

_SECONDS = 1.0
_NODES_A_SECOND = {"native": 2_000_000, "python": 100_000}


class Choice(NamedTuple):
    move: Move | str
    proven: bool = False
    """Whether the search behind it left nothing to an estimate."""


@dataclass(frozen=True)
class Turn:
    """What a computer needs to make one move."""

    position: Position
    keys: Sequence[Hashable]
    """Those of the game's positions so far."""
    engine: Engine
    rng: random.Random
    repeatable: bool
    seconds: float | None = None
    stop: threading.Event | None = None
    given: MoveLimits = field(default_factory=dict)
    """Limits that replace `seconds`."""

    def repeats(self, move: Move) -> bool:
        """Only in a duel is that worth what a draw is."""
        if not rules.form_of(self.position).is_duel:
            return False
        return rules.repetition_key(rules.after(self.position, move)) in self.keys

    def limits(self) -> Limits:
        seconds = self.seconds or _SECONDS
        given = self.given or {"seconds": seconds}
        if self.repeatable and not self.given:
            speed = _NODES_A_SECOND[self.engine.prepare(self.position)]
            given = {"nodes": math.ceil(seconds * speed)}
        return Limits.read(given.get("depth"), given.get("seconds"), given.get("nodes"), self.stop)

    def analyse(self, limits: Limits) -> Analysis:
        mover = rules.turn_of(self.position)
        return self.engine.analyse(self.position, perspective=mover, **vars(limits))


@dataclass(frozen=True)
class _Level:
    """A level errs as people do: it looks only so far ahead, and misjudges close calls."""

    depths: tuple[int, ...]
    """How far it looks; one of these, drawn anew for each move."""
    noise: float
    """The error in its judgement, as a share of the spread of the moves' values."""
    nodes: int
    time: float
    """Where the game is no duel: its search, as a part of `best`'s."""
    doubt: float
    """And its error in the chance of winning."""


_LEVELS = {
    "medium": _Level(
        depths=(1, 2, 2, 2, 2, 2, 2, 2), noise=0.25, nodes=20_000, time=0.02, doubt=0.05
    ),
    "hard": _Level(depths=(3, 4, 4, 5, 5, 6), noise=0.06, nodes=200_000, time=0.2, doubt=0.01),
}


def choose(player: Player, turn: Turn) -> Choice:
    """The move of a computer or a player function."""
    if isinstance(player, LoadedPlayer):
        if isinstance(player.code, Engine):
            return _best(replace(turn, engine=player.code, given=player.spec.limits))
        player = player.code
    if callable(player):
        return Choice(rules.ask(player, turn.position))
    level = read_level(player)
    turn = replace(turn, given=level.limits or turn.given)
    if level.spec == "easy":
        return Choice(turn.rng.choice(rules.legal_moves(turn.position)))
    if level.spec in _LEVELS:
        judge = _shallow if rules.form_of(turn.position).is_duel else _hasty
        return judge(_LEVELS[level.spec], turn)
    aim = 1 if level.spec == "best" else turn.rng.choices((1, 0, -1), odds_of(level.spec))[0]
    return _best(turn) if aim == 1 else _aim(aim, turn)


def _best(turn: Turn) -> Choice:
    row = best_row(turn.engine, turn.position, turn.limits(), turn.rng.getrandbits(32))
    if row.exact or not turn.repeats(row.move):
        return Choice(row.move, row.exact)
    # The engine sees no history. Going round again heads for a draw, so weigh it as one.
    rows = turn.analyse(turn.limits())
    return _choice(max(rows, key=lambda row: _worth(row, turn)), rows)


def _choice(row: Row, rows: Analysis) -> Choice:
    return Choice(row.move, all(other.exact for other in rows))


def _worth(row: Row, turn: Turn) -> float:
    return 0 if row.outcome is None and turn.repeats(row.move) else row.value


def _shallow(level: _Level, turn: Turn) -> Choice:
    seconds = None if turn.repeatable else turn.seconds or _SECONDS
    limits = Limits(turn.rng.choice(level.depths), seconds, level.nodes, turn.stop)
    rows = analyse_as_level(turn.engine, turn.position, limits)
    open_values = [row.value for row in rows if row.outcome in (None, "draw")] or [0]
    noise = level.noise * (max(open_values) - min(open_values))

    def judged(row: Row) -> tuple[float, float]:
        error = turn.rng.gauss(0, noise) if row.outcome in (None, "draw") else 0
        return _worth(row, turn) + error, turn.rng.random()

    return _choice(max(rows, key=judged), rows)


def _hasty(level: _Level, turn: Turn) -> Choice:
    """It goes by the chances of winning. Alone, it goes by payoffs, whose spread sets its error."""
    nodes = math.ceil(level.time * _NODES_A_SECOND[turn.engine.prepare(turn.position)])
    seconds = None if turn.repeatable else turn.seconds or _SECONDS
    rows = turn.analyse(Limits(None, seconds, nodes, turn.stop))
    noise = 2 * level.doubt
    if rules.seats_of(turn.position) == 1:
        ending = [row.value for row in rows if row.value > -MAX_SUM] or [0]
        noise = 2 * level.noise * (max(ending) - min(ending))
    return _choice(max(rows, key=lambda row: row.value + turn.rng.gauss(0, noise)), rows)


def _aim(aim: int, turn: Turn) -> Choice:
    """Play for a draw (0) or a loss (-1): the nearest outcome on offer, or the nearest estimate.

    With chance or more players, to play for a draw is to keep an even share of the chances.
    """
    rows, form = turn.analyse(turn.limits()), rules.form_of(turn.position)

    def distance(row: Row) -> tuple[float, ...]:
        if aim < 0:
            return row.value, turn.rng.random()
        if not form.is_duel:
            even = 2 / form.seats - 1 if form.seats > 1 else 0
            return abs(row.value - even), turn.rng.random()
        # With no draw on offer, a win is as near as a loss, and a slow one leaves more chances.
        kind = {"draw": 0, None: 1, "win": 2, "loss": 3}[row.outcome]
        return kind, abs(row.value), turn.rng.random()

    return _choice(min(rows, key=distance), rows)

"""The review of a game: each move judged, and where the game turned."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, count
from typing import Literal, TypeAlias

from outplay import notation
from outplay.coach.values import MoveValue, move_values
from outplay.engine import Engine
from outplay.game import Move, Position, rules
from outplay.game.values import same
from outplay.results import Outcome, outcome_of

Verdict: TypeAlias = Literal["threw away a win", "threw away a draw", "likely a mistake"]
"""The first two are proven. The third rests on an estimate."""

_SIGN: dict[Outcome | None, int] = {"win": 1, "draw": 0, "loss": -1}
_ESTIMATES_REACH = 0.75
"""How far from the middle of the graph an estimate may lie. Only a proof reaches the edge."""
_SECOND_LOOK = 8
_SLIP = 0.5
"""The fall on the graph, against the best move, that marks an estimate as a likely mistake."""
_DOUBT = 10
"""Tree search's estimates are drawn as if each move had had this many drawn playouts as well."""


@dataclass(frozen=True)
class Point:
    """A position's value for the first player, to be drawn on a graph."""

    value: float
    """1 is a proven win and -1 a proven loss. Estimates are scaled to lie well inside."""
    proven: bool


@dataclass(frozen=True)
class Step:
    """One move of a reviewed game."""

    number: int
    """From 1. The move leads from `graph[number - 1]` to `graph[number]`."""
    player: int
    played: MoveValue
    verdict: Verdict | None
    better: MoveValue | None
    """Set whenever there is a verdict."""
    values: tuple[MoveValue, ...]
    """All the moves that were on offer, best first."""

    @property
    def words(self) -> str:
        """`b1 threw away a draw: it loses in 6. Better was a1, which draws.`"""
        played, better = self.played, self.better
        if better is None:
            return f"{played.text} {_worth(played)}."
        verdict = f"was {self.verdict}" if self.verdict == "likely a mistake" else self.verdict
        return (
            f"{played.text} {verdict}: it {_worth(played)}. "
            f"Better was {better.text}, which {_worth(better)}."
        )


def _worth(value: MoveValue) -> str:
    verb = "is worth" if value.chance is None else "leaves"
    return value.words if value.outcome else f"{verb} {value.words}"


@dataclass(frozen=True)
class Review:
    """A game, move by move."""

    steps: tuple[Step, ...]
    graph: tuple[Point, ...]
    """The start, and the position after each move."""

    @property
    def mistakes(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.verdict)


def review(
    start: Position,
    moves: Iterable[Move],
    engine: Engine | None = None,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: threading.Event | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Judge every move of a game, finished or not.

    The limits are for each position, and default to a quarter of a second; the last position that
    is not proven in that time gets eight times as long. `progress` is told how many positions are
    done, out of how many. Once `stop` is set, the rest get one ply each.
    """
    line = notation.read_moves(start, list(moves))
    positions = list(accumulate(line, rules.after, initial=start))
    movers = [rules.turn_of(position) for position in positions]
    if seconds is None and nodes is None:
        seconds = 0.25
    engine = engine or Engine()

    # From the end backwards: what is proven about a position then settles the move before it.
    offers: list[tuple[MoveValue, ...]] = [()] * len(positions)
    trust = [1.0] * len(positions)

    def look(ply: int, seconds: float | None) -> None:
        offers[ply] = move_values(positions[ply], engine, seconds=seconds, nodes=nodes, stop=stop)
        # One random game a move gives values of ±1 that say nothing, and must accuse nobody.
        if offers[ply] and (playouts := engine.statistics.simulations):
            trust[ply] = playouts / (playouts + _DOUBT * len(offers[ply]))

    for ply in reversed(range(len(positions))):
        look(ply, seconds)
        if ply < len(line):
            # Where the proofs give out, a longer look often carries them back to the start.
            if seconds and _all_proven(offers[ply + 1]) and not _all_proven(offers[ply]):
                look(ply, seconds * _SECOND_LOOK)
            same_side = movers[ply] == movers[ply + 1]
            offers[ply] = _with_hindsight(offers[ply], line[ply], offers[ply + 1], same_side)
        if progress:
            progress(len(positions) - ply, len(positions))

    # Policies have no unit, so the game's own widest estimate sets the scale.
    estimates = [abs(values[0].estimate or 0) for values in offers if values]
    scale = _ESTIMATES_REACH / max([1.0, *estimates])
    scales = [scale * share for share in trust]
    steps = map(_step, count(1), movers, line, offers, scales)
    graph = map(_point, positions, movers, offers, scales)
    return Review(tuple(steps), tuple(graph))


def _all_proven(values: tuple[MoveValue, ...]) -> bool:
    return all(value.outcome for value in values)


def _proven(values: tuple[MoveValue, ...]) -> bool:
    """Whether the position's outcome is known: one move wins, or none is in doubt."""
    return values[0].outcome == "win" or _all_proven(values)


def _with_hindsight(
    values: tuple[MoveValue, ...], move: Move, replies: tuple[MoveValue, ...], same_side: bool
) -> tuple[MoveValue, ...]:
    played = next(value for value in values if same(value.move, move))
    if played.outcome or not replies or not _proven(replies):
        return values
    outcome = outcome_of(_SIGN[replies[0].outcome] * (1 if same_side else -1))
    settled = replace(played, outcome=outcome, estimate=None, chance=None)
    ranked = sorted((settled if value is played else value for value in values), key=_rank)
    return tuple(replace(value, best=_rank(value) == _rank(ranked[0])) for value in ranked)


def _rank(value: MoveValue) -> tuple[float, ...]:
    sign = _SIGN.get(value.outcome, 0)
    return -sign, -(value.estimate or value.margin or 0), sign * (value.plies or 10**6)


def _height(value: MoveValue, scale: float) -> float:
    if value.estimate is None:
        return _SIGN[value.outcome]
    if value.chance is not None:
        return _ESTIMATES_REACH * (2 * value.chance - 1)
    return max(-_ESTIMATES_REACH, min(_ESTIMATES_REACH, value.estimate * scale))


def _point(position: Position, mover: int, values: tuple[MoveValue, ...], scale: float) -> Point:
    if not values:
        return Point(_SIGN[outcome_of(rules.result_of(position) or 0)], True)
    height = _height(values[0], scale)
    return Point(height if mover == 0 else 0 - height, _proven(values))


def _step(
    number: int, player: int, move: Move, values: tuple[MoveValue, ...], scale: float
) -> Step:
    played = next(value for value in values if same(value.move, move))
    better = values[0]
    drawing = next((value for value in values if value.outcome == "draw"), None)
    verdict: Verdict | None = None
    if better.outcome == "win" and played.outcome in ("draw", "loss"):
        verdict = "threw away a win"
    elif drawing and played.outcome == "loss":
        verdict, better = "threw away a draw", drawing
    elif _height(better, scale) - _height(played, scale) >= _SLIP or (
        played.outcome == "loss" and better.outcome != "loss" and better.chance is None
    ):
        verdict = "likely a mistake"
    return Step(number, player, played, verdict, better if verdict else None, values)

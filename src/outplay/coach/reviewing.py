"""The review of a game: each move judged, and where the game turned."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, TypeAlias

from outplay import notation
from outplay.coach.hindsight import SIGN, Offer, Study
from outplay.coach.values import MoveValue
from outplay.engine import Engine
from outplay.game import Move, Position, rules

Verdict: TypeAlias = Literal["threw away a win", "threw away a draw", "likely a mistake"]
"""The first two are proven. The third is any mistake that is not proven to change the result."""

_ESTIMATES_REACH = 0.75
"""How far from the middle of the graph an estimate may lie. Only a proof reaches the edge."""
_SLIP = 0.5
"""The fall on the graph, against the best move, that marks an estimate as a likely mistake."""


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
    hastens_loss: bool = False
    """Whether the game was lost already, and `better` is proven to last much longer."""

    @property
    def mark(self) -> str:
        """Chess's marks: two if a result was thrown away, and one for any other mistake."""
        return "" if not self.verdict else "??" if self.verdict.startswith("threw") else "?"

    @property
    def words(self) -> str:
        """`b1 threw away a draw: it loses in 6. Better was a1, which draws.`"""
        played, better = self.played, self.better
        if better is None:
            return f"{played.text} {_worth(played)}."
        verdict = f"was {self.verdict}" if self.verdict == "likely a mistake" else self.verdict
        verdict = "hastened the loss" if self.hastens_loss else verdict
        longer = self.hastens_loss and better.plies is None
        return (
            f"{played.text} {verdict}: it {_worth(played)}. "
            f"Better was {better.text}, which {'holds out longer' if longer else _worth(better)}."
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

    def words_for(self, step: Step) -> str:
        """A step's own words, and whether it decided the game."""
        if step is not self.decisive:
            return step.words
        return (
            f"{step.words} This {'likely ' * (step.verdict == 'likely a mistake')}decided the game."
        )

    @property
    def decisive(self) -> Step | None:
        """The move that decided the game: the last mistake from which there was no way back."""
        lead = self.graph[-1].value
        for step in reversed(self.mistakes):
            is_ahead = lead > 0 if step.player == 0 else lead < 0
            if not (step.hastens_loss or is_ahead):
                return step
        return None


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

    The limits are for each position, and default to a quarter of a second; where the proofs give
    out, a position gets up to eight times as long. `progress` is told how many positions are done,
    out of how many. Once `stop` is set, the rest get one ply each.
    """
    line = notation.read_moves(start, list(moves))
    positions = list(accumulate(line, rules.after, initial=start))
    if seconds is None and nodes is None:
        seconds = 0.25
    offers = Study(engine or Engine(), seconds, nodes, stop).offers(
        positions, line, lambda done: progress(done, len(positions)) if progress else None
    )
    # Policies have no unit, so the game's own widest estimate sets the scale.
    estimates = [abs(offer.values[0].estimate or 0) for offer in offers if offer.values]
    scale = _ESTIMATES_REACH / max([1.0, *estimates])
    steps = (_step(n + 1, move, offers[n], scale) for n, move in enumerate(line))
    return Review(tuple(steps), tuple(_point(offer, scale) for offer in offers))


def _height(value: MoveValue, scale: float) -> float:
    if value.estimate is None:
        return SIGN[value.outcome]
    if value.chance is not None:
        return _ESTIMATES_REACH * (2 * value.chance - 1)
    return max(-_ESTIMATES_REACH, min(_ESTIMATES_REACH, value.estimate * scale))


def _point(offer: Offer, scale: float) -> Point:
    height = SIGN[offer.outcome] if offer.outcome else _height(offer.values[0], scale * offer.trust)
    return Point(0 - height if rules.turn_of(offer.position) else height, bool(offer.outcome))


def _step(number: int, move: Move, offer: Offer, scale: float) -> Step:
    played = offer.value_of(move)
    verdict, better = _judged(played, offer, scale * offer.trust) or (None, None)
    player, hastens = rules.turn_of(offer.position), bool(verdict) and offer.outcome == "loss"
    return Step(number, player, played, verdict, better, offer.values, hastens)


def _judged(played: MoveValue, offer: Offer, scale: float) -> tuple[Verdict, MoveValue] | None:
    best = offer.values[0]
    drawing = next((value for value in offer.values if value.outcome == "draw"), None)
    if best.outcome == "win" and played.outcome in ("draw", "loss"):
        return "threw away a win", best
    if drawing and played.outcome == "loss":
        return "threw away a draw", drawing
    if offer.escape:
        return "likely a mistake", offer.escape
    if best is played or (played.outcome and played.outcome == offer.outcome):
        return None
    # An estimate is not better than a proof for being unproven, so it must beat an estimate.
    guess = offer.guess if played.outcome else played
    if guess and not guess.outcome and _height(best, scale) - _height(guess, scale) >= _SLIP:
        return "likely a mistake", best
    return None

"""The review of a game: each move judged, and where the game turned."""

import threading
from collections.abc import Callable, Iterable
from itertools import accumulate

from outplay import notation
from outplay.coach import luck
from outplay.coach.hindsight import SIGN, Offer, Study
from outplay.coach.steps import Point, Review, Step, Verdict
from outplay.coach.values import MoveValue
from outplay.engine import Engine
from outplay.game import Move, Position, rules

_ESTIMATES_REACH = 0.75
"""How far from the middle of the graph an estimate may lie. Only a proof reaches the edge."""
_SLIP = 0.5
"""The fall on the graph, against the best move, that marks an estimate as a likely mistake."""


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

    With chance or other than two seats, the default is at most 20 seconds for the whole game.
    """
    line = notation.read_moves(start, list(moves))
    positions = list(accumulate(line, rules.after, initial=start))
    is_duel = rules.form_of(start).is_duel
    if seconds is None and nodes is None:
        seconds = usual_seconds(start, len(line))

    def advance(done: int) -> None:
        if progress:
            progress(done, len(positions))

    study = Study(engine or Engine(), seconds, nodes, stop)
    if not is_duel:
        return luck.review(study, positions, line, advance)
    offers = study.offers(positions, line, advance)
    # Policies have no unit, so the game's own widest estimate sets the scale.
    estimates = [abs(offer.values[0].estimate or 0) for offer in offers if offer.values]
    scale = _ESTIMATES_REACH / max([1.0, *estimates])
    steps = (_step(n + 1, move, offers[n], scale) for n, move in enumerate(line))
    return Review(tuple(steps), tuple(_point(offer, scale) for offer in offers))


def usual_seconds(start: Position, plies: int) -> float:
    """For each position. Throws and more seats make for games of hundreds."""
    return 0.25 if rules.form_of(start).is_duel else min(0.25, 20 / (plies + 1))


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

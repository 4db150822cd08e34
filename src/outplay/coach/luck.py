"""The review of a game that is no duel. What a throw changes is luck, and what a move loses is not.

Both are measured within one analysis: a throw against the mean of all throws, and a move against
the best move. So an estimate's drift from one position to the next is blamed on nobody.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from outplay.coach.hindsight import Study
from outplay.coach.steps import Point, Review, Step
from outplay.coach.values import MoveValue, move_values
from outplay.errors import Unsolved
from outplay.game import Move, Position, rules
from outplay.game.moves import ByMove
from outplay.game.payoffs import shares_of
from outplay.game.values import same

_EXACT_SLIP, _GUESSED_SLIP = 0.005, 0.05
"""The least loss that is called a mistake, as a share of the distance from a loss to a win."""
_SURE = 3
"""A loss that rests on playouts must also be this many times their error."""
_SOLVING = 0.4
"""The share of the time that may go to solving the game from its start."""


def review(
    study: Study,
    positions: Sequence[Position],
    line: Sequence[Move],
    progress: Callable[[int], None],
) -> Review:
    limits = {"seconds": study.seconds, "nodes": study.nodes, "stop": study.stop}
    form = rules.form_of(positions[0])
    if form.has_chance and form.seats <= 2 and study.seconds and not study.nodes:
        with suppress(Unsolved):
            seconds = _SOLVING * study.seconds * len(positions)
            study.engine.solve(positions[0], seconds=seconds, stop=study.stop)
    offers, errors = [], []
    for done, position in enumerate(positions, 1):
        offers.append(values := move_values(position, study.engine, **limits))  # type: ignore[arg-type]
        playouts = study.engine.statistics.simulations
        errors.append(0.5 * math.sqrt(len(values) / playouts) if playouts else 0)
        progress(done)
    worths = [_worth(value) for values in offers for value in values if _ends(value)]
    span = max(worths, default=0) - min(worths, default=0) or 1
    steps = map(_step, range(1, len(line) + 1), positions, line, offers, errors, [span] * len(line))
    return Review(tuple(steps), _graph(positions, offers))


def _ends(value: MoveValue) -> bool:
    return value.outcome is None or value.plies is not None


def _worth(value: MoveValue) -> float:
    """A chance of winning, if it has one."""
    known = (value.chance, value.estimate, value.margin if _ends(value) else -math.inf)
    return next(number for number in known if number is not None)


def _expected(position: Position, values: Sequence[MoveValue]) -> float:
    if odds := ByMove(rules.throws_of(position)):
        return sum(odds[value.move] * _worth(value) for value in values)
    return _worth(values[0])


def _step(
    number: int,
    position: Position,
    move: Move,
    values: tuple[MoveValue, ...],
    error: float,
    span: float,
) -> Step:
    played, player = next(one for one in values if same(one.move, move)), rules.turn_of(position)
    gain, span = _worth(played) - _expected(position, values), span if played.chance is None else 1
    if rules.is_throw(position):
        return Step(number, player, played, None, None, values, luck=round(gain, 9))
    best = values[0]
    is_exact = all(value.exact or value.outcome for value in (played, best))
    slip = _EXACT_SLIP if is_exact else max(_GUESSED_SLIP, _SURE * error)
    # An estimate is not better than a proof for being unproven.
    if not -gain > slip * span or (played.outcome and not is_exact):
        return Step(number, player, played, None, None, values)
    return Step(number, player, played, "likely a mistake", best, values, cost=min(-gain, span))


def _graph(
    positions: Sequence[Position], offers: Sequence[tuple[MoveValue, ...]]
) -> tuple[Point, ...]:
    """Among three or more seats only the mover's value is known, so the first player's carries."""
    seats, heights = rules.seats_of(positions[0]), list[tuple[float, bool]]()
    is_scaled = any(values[0].chance is None for values in offers if values)
    for position, values in zip(positions, offers, strict=True):
        if payoffs := rules.payoffs_of(position):
            in_margins = seats == 1 or (is_scaled and seats == 2)
            heights.append((payoffs[0] if in_margins else 2 * shares_of(payoffs)[0] - 1, True))
        elif (mover := rules.turn_of(position)) and seats > 2:
            heights.append((heights[-1][0] if heights else 2 / seats - 1, False))
        else:
            worth, best = _expected(position, values), values[0]
            height = worth if best.chance is None else 2 * worth - 1
            heights.append((0 - height if mover else height, best.exact or bool(best.outcome)))
    scale = max([1, *(abs(height) for height, _ in heights if math.isfinite(height))])
    return tuple(Point(max(-1, height / scale), is_proven) for height, is_proven in heights)

"""A slow solver that uses the four methods and nothing else, to hold hooks and the engine to."""

from collections.abc import Callable, Hashable
from itertools import count
from operator import mul
from typing import Any

from outplay.game import MAX_MARGIN, Position, rules
from outplay.game.payoffs import DUEL, Form, payoffs_in
from outplay.game.values import key_of
from outplay.hooks import SPAN
from outplay.search.margins import Fractional, Margins, margin_of

_WHOLE = Margins(MAX_MARGIN)
_GRAIN, _MOST_SWEEPS = 10**6, 500


class Reference:
    """Exact scores of positions with few others below them.

    They are on the scale of `outplay.hooks`, until a result has a fraction. Then they go by rank.
    With chance they are the expected margin in millionths. Three or more seats have none.
    """

    def __init__(self, form: Form = DUEL) -> None:
        self.form = form
        self.scores: dict[Hashable, Any] = {}
        """For the first player, by the position's key."""
        self.margins = Margins.of(form, MAX_MARGIN)
        self.has_time: Callable[[], bool] = lambda: True

    def score(self, position: Position, limit: int) -> int | None:
        """The score for the side to move, or None past `limit` new positions or the time."""
        key = key_of(position)
        try:
            if key not in self.scores and (self.form.seats > 2 or not self._solve(position, limit)):
                return None
        except Fractional:
            whole, self.margins = self.margins, Margins.of(self.form, None)
            for known, score in self.scores.items():
                steps = margin_of(score)
                ranked = steps and self.margins.steps(whole.margin(steps))
                self.scores[known] = score + (ranked - steps) * SPAN
            return self.score(position, limit)
        return round(payoffs_in(self.scores[key])[rules.turn_of(position)])

    def differ(self, one: int, other: int) -> bool:
        return abs(one - other) > (10 if self.form.has_chance else 0)

    def in_words(self, score: int) -> str:
        if self.form.has_chance:
            return f"an expected margin of {score / _GRAIN:g}"
        margin, plies = margin_and_plies(score, self.margins)
        alone = f"a score of {margin} in {plies}" if plies else "no end"
        return alone if self.form.is_puzzle else in_words(score, self.margins)

    def _solve(self, root: Position, limit: int) -> bool:
        waiting = [(key_of(root), root)]
        found: dict[Hashable, float] = {waiting[0][0]: 0}
        below: dict[Hashable, tuple[int, list[Hashable], list[float]]] = {}
        for key, position in waiting:
            if key in self.scores:
                found[key] = self.scores[key]
            elif payoffs := rules.payoffs_of(position):
                is_mean, margin = self.form.has_chance, payoffs[0]
                found[key] = margin * _GRAIN if is_mean else self.margins.steps(margin) * SPAN
            else:
                made = [rules.after(position, move) for move in rules.legal_moves(position)]
                keys = list(map(key_of, made))
                odds = [odds for _, odds in rules.throws_of(position)]
                below[key] = (rules.turn_of(position), keys, odds)
                children = dict(zip(keys, made, strict=True))
                fresh = {its: child for its, child in children.items() if its not in found}
                found.update(dict.fromkeys(fresh, 0))
                waiting += fresh.items()
                if len(waiting) > limit or not self.has_time():
                    return False

        # Play may circle, so each position starts as a draw and is raised or lowered by what is
        # proven below it, until nothing changes.
        for sweeps in count():
            changed = False
            for key, (mover, keys, odds) in reversed(below.items()):
                scores = [found[child] for child in keys]
                score = sum(map(mul, odds, scores)) if odds else (min if mover else max)(scores)
                score += 0 if self.form.has_chance else (score < 0) - (score > 0)
                changed |= abs(score - found[key]) > 0.001
                found[key] = score
            if not changed or (self.form.has_chance and sweeps > _MOST_SWEEPS):
                break
        self.scores.update({} if changed else found)
        return not changed


def margin_and_plies(score: int, margins: Margins = _WHOLE) -> tuple[float, int | None]:
    """A score's two parts. A draw has no distance."""
    steps = margin_of(score)
    return margins.margin(steps), abs(steps) * SPAN - abs(score) if score else None


def in_words(score: int, margins: Margins = _WHOLE) -> str:
    margin, plies = margin_and_plies(score, margins)
    by = f" by {abs(margin)}" if abs(margin) != 1 else ""
    return f"a {'win' if margin > 0 else 'loss'}{by} in {plies}" if margin else "a draw"

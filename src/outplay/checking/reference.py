"""A slow solver that uses the four methods and nothing else, to hold hooks and the engine to."""

from collections.abc import Hashable

from outplay.game import MAX_MARGIN, Position, rules
from outplay.game.values import key_of
from outplay.hooks import SPAN
from outplay.search.margins import RANKED, Fractional, Margins, margin_of

_WHOLE = Margins(MAX_MARGIN)


class Reference:
    """Exact scores of positions with few others below them.

    They are on the scale of `outplay.hooks`, until a result has a fraction. Then they go by rank.
    """

    def __init__(self) -> None:
        self.scores: dict[Hashable, int] = {}
        """For the first player, by the position's key."""
        self.margins = _WHOLE

    def score(self, position: Position, limit: int) -> int | None:
        """The score for the side to move, or None if it rests on over `limit` new positions."""
        key = key_of(position)
        try:
            if key not in self.scores and not self._solve(position, limit):
                return None
        except Fractional:
            self.margins = RANKED
            for known, score in self.scores.items():
                margin = margin_of(score)
                self.scores[known] = score + (RANKED.steps(margin) - margin) * SPAN
            return self.score(position, limit)
        return self.scores[key] * (-1 if rules.turn_of(position) else 1)

    def _solve(self, root: Position, limit: int) -> bool:
        waiting = [(key_of(root), root)]
        found = {waiting[0][0]: 0}
        below: dict[Hashable, tuple[int, list[Hashable]]] = {}
        for key, position in waiting:
            if key in self.scores:
                found[key] = self.scores[key]
            elif (margin := rules.result_of(position)) is not None:
                found[key] = self.margins.steps(margin) * SPAN
            else:
                made = (rules.after(position, move) for move in rules.legal_moves(position))
                children = {key_of(child): child for child in made}
                below[key] = rules.turn_of(position), list(children)
                fresh = {its: child for its, child in children.items() if its not in found}
                found.update(dict.fromkeys(fresh, 0))
                waiting += fresh.items()
                if len(waiting) > limit:
                    return False

        # Play may circle, so each position starts as a draw and is raised or lowered by what is
        # proven below it, until nothing changes.
        changed = True
        while changed:
            changed = False
            for key, (mover, keys) in reversed(below.items()):
                best = (min if mover else max)(found[child] for child in keys)
                score = best - (best > 0) + (best < 0)
                changed |= score != found[key]
                found[key] = score
        self.scores.update(found)
        return True


def margin_and_plies(score: int, margins: Margins = _WHOLE) -> tuple[float, int | None]:
    """A score's two parts. A draw has no distance."""
    steps = margin_of(score)
    return margins.margin(steps), abs(steps) * SPAN - abs(score) if score else None


def in_words(score: int, margins: Margins = _WHOLE) -> str:
    margin, plies = margin_and_plies(score, margins)
    by = f" by {abs(margin)}" if abs(margin) != 1 else ""
    return f"a {'win' if margin > 0 else 'loss'}{by} in {plies}" if margin else "a draw"

"""A slow solver that uses the four methods and nothing else, to hold hooks and the engine to."""

from outplay.game import Position, rules
from outplay.hooks import SPAN
from outplay.search.margins import margin_of


class Reference:
    """Exact scores, on the scale of `outplay.hooks`, of positions with few others below them."""

    def __init__(self) -> None:
        self.scores: dict[Position, int] = {}
        """For the first player."""

    def score(self, position: Position, limit: int) -> int | None:
        """The score for the side to move, or None if it rests on over `limit` new positions."""
        if position not in self.scores and not self._solve(position, limit):
            return None
        return self.scores[position] * (-1 if rules.turn_of(position) else 1)

    def _solve(self, root: Position, limit: int) -> bool:
        found, waiting = {root: 0}, [root]
        below: dict[Position, list[Position]] = {}
        for position in waiting:
            if position in self.scores:
                found[position] = self.scores[position]
            elif (margin := rules.result_of(position)) is not None:
                found[position] = margin * SPAN
            else:
                moves = rules.legal_moves(position)
                below[position] = [rules.after(position, move) for move in moves]
                fresh = [child for child in dict.fromkeys(below[position]) if child not in found]
                found.update(dict.fromkeys(fresh, 0))
                waiting += fresh
                if len(waiting) > limit:
                    return False

        # Play may circle, so each position starts as a draw and is raised or lowered by what is
        # proven below it, until nothing changes.
        choose = {position: min if rules.turn_of(position) else max for position in below}
        changed = True
        while changed:
            changed = False
            for position, children in reversed(below.items()):
                best = choose[position](found[child] for child in children)
                score = best - (best > 0) + (best < 0)
                changed |= score != found[position]
                found[position] = score
        self.scores.update(found)
        return True


def margin_and_plies(score: int) -> tuple[int, int | None]:
    """A score's two parts. A draw has no distance."""
    margin = margin_of(score)
    return margin, abs(margin) * SPAN - abs(score) if score else None


def in_words(score: int) -> str:
    margin, plies = margin_and_plies(score)
    by = f" by {abs(margin)}" if abs(margin) > 1 else ""
    return f"a {'win' if margin > 0 else 'loss'}{by} in {plies}" if margin else "a draw"

"""Probes of what the speed hooks claim about a position, against the rules alone."""

import operator
import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from outplay import notation
from outplay.checking.contract import is_number, shown
from outplay.checking.lines import random_game, some
from outplay.checking.reference import Reference
from outplay.game import Move, Position, rules
from outplay.game.payoffs import Form
from outplay.game.values import key_of
from outplay.search.bindings import HOOKS, hooks_for
from outplay.search.margins import lifted


def is_idle(position: Position, name: str) -> bool:
    """Whether it is a speed hook that no search of such a game asks."""
    return name in HOOKS and name not in hooks_for(rules.form_of(position))


def _asked(position: Position, name: str) -> Callable[..., Any] | None:
    """The hook, to be called on copies, if a search would ask it about this position."""
    hook = rules.hook(position, name)
    if hook is None or is_idle(position, name) or rules.result_of(position) is not None:
        return None
    wins = rules.hook(position, "wins_now") if name in ("candidates", "bounds") else None
    return None if wins and rules.ask(wins, position) else partial(rules.ask, hook)


def tried(position: Position) -> list[str]:
    """The hooks that the probes put to the test in this position."""
    names = ["candidates", "promising", "priority", "plies_left", "policy"]
    names = [name for name in names if _asked(position, name)]
    if (wins := _asked(position, "wins_now")) and wins(position):
        names.append("wins_now")
    if rules.hook(position, "stuck") and rules.ask(type(position).result, position) is None:
        names += ["stuck"] * (not rules.legal_moves(position))
    return names


def _margin_after(position: Position, move: Move) -> float | None:
    payoffs = rules.payoffs_of(rules.after(position, move))
    return payoffs[rules.turn_of(position)] if payoffs else None


def _wins_at_once(position: Position) -> bool:
    return any((_margin_after(position, move) or 0) > 0 for move in rules.legal_moves(position))


def wins_now(position: Position) -> str | None:
    margin = (rules.payoffs_of(position) or (0,))[0]
    if (
        rules.hook(position, "wins_now")
        and not is_idle(position, "wins_now")
        and margin not in (-1, 0, 1)
    ):
        return f"The result is {margin}, but a game with wins_now is won or lost by 1."
    hook = _asked(position, "wins_now")
    if hook and hook(position) and not _wins_at_once(position):
        return "wins_now is true, but no move wins at once."
    return None


def _unlawful(position: Position, name: str, moves: list[Move]) -> str | None:
    legal = set(map(key_of, rules.legal_moves(position)))
    strays = [move for move in moves if key_of(move) not in legal]
    return f"{name} gives {shown(strays[0])}, which is not a legal move." if strays else None


def candidates(position: Position) -> str | None:
    if not (hook := _asked(position, "candidates")):
        return None
    kept = rules.checked_moves(position, hook(position))
    if fault := _unlawful(position, "candidates", kept):
        return fault
    claim, mover = rules.hook(position, "wins_now"), rules.turn_of(position)
    keys = set(map(key_of, kept))
    for move in some([one for one in rules.legal_moves(position) if key_of(one) not in keys], 12):
        child, margin = rules.after(position, move), _margin_after(position, move)
        if margin is not None:
            loses = margin < 0
        else:
            # wins_now has a probe of its own, so here it may save a look at every reply.
            won = (claim and rules.ask(claim, child)) or _wins_at_once(child)
            loses = won and rules.turn_of(child) != mover
        if not loses:
            text = notation.move_text(position, move)
            return f"candidates leaves out {text}, after which the opponent cannot win at once."
    return None


def promising(position: Position) -> str | None:
    hook = _asked(position, "promising")
    return hook and _unlawful(position, "promising", rules.checked_moves(position, hook(position)))


def priority(position: Position) -> str | None:
    if hook := _asked(position, "priority"):
        for move in some(rules.legal_moves(position), 12):
            if not is_number(rank := hook(position, move)):
                return f"priority({shown(move)}) gave {shown(rank)}. It must be a number."
    return None


def plies_left(position: Position) -> str | None:
    """A count that falls with every move is sound. Where it does not, look for a longer game."""
    if not (hook := _asked(position, "plies_left")):
        return None
    left, rng = operator.index(hook(position)), random.Random(0)
    for move in some(rules.legal_moves(position), 12):
        child = rules.after(position, move)
        if left <= (0 if rules.result_of(child) is not None else hook(child)):
            for _ in range(3):
                if (plies := sum(1 for _ in random_game(child, rng))) > left:
                    return f"plies_left is {left}, but the game can go on for {plies} more."
    return None


class ValueProbes:
    """Probes of the hooks that speak of a position's value, wherever that can be worked out."""

    LIMIT = 1500

    def __init__(self, form: Form) -> None:
        self.reference = Reference(form)
        self.counts = Counter[str]()
        """How many positions each probe has judged."""
        self._keyed: dict[int, Position] = {}

    def work_out(self, position: Position) -> None:
        """Solve the position if it is small enough. This objects only by the rules' own errors."""
        self.reference.score(position, self.LIMIT)

    def bounds(self, position: Position) -> str | None:
        if not (hook := _asked(position, "bounds")):
            return None
        worst, best = map(operator.index, hook(position))
        if worst > best:
            return f"bounds gives {worst} as the worst and {best} as the best. The worst is lower."
        score = self.reference.score(position, self.LIMIT)
        if self.reference.margins.ranked:
            return "A result has a fraction, but a game with bounds ends by whole margins."
        self.counts["bounds"] += score is not None
        worst, best = lifted(worst, best, self.reference.margins.lift)
        words = self.reference.in_words
        if score is None or worst <= score <= best:
            return None
        claim = f"at least {words(worst)}" if score < worst else f"at most {words(best)}"
        return f"bounds promises {claim}, but best play gives {words(score)}."

    def key(self, position: Position) -> str | None:
        if not (hook := _asked(position, "key")):
            return None
        if not hasattr(key := hook(position), "__index__"):
            return f"key gave {shown(key)}. It must be an int."
        if (score := self.reference.score(position, self.LIMIT)) is None:
            return None
        self.counts["key"] += 1
        twin = self._keyed.setdefault(key, position)
        other = self.reference.score(twin, self.LIMIT)
        if other is None or not self.reference.differ(other, score):
            return None
        words = self.reference.in_words
        return (
            f"key is {shown(key)} here, where the side to move has {words(score)}, and also "
            f"in {rules.describe(twin)}, where it has {words(other)}."
        )

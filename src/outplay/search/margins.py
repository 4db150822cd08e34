"""Margins: within a score, as a row's value, and the largest that a game can end with."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from outplay.compiler.errors import Outgrown
from outplay.compiler.primitives import kernel
from outplay.compiler.source.definitions import definition_of
from outplay.game import MAX_MARGIN, Position, rules
from outplay.game.payoffs import DUEL, Form
from outplay.hooks import MAX_PLIES, SPAN

MAX_SUM = 1e9
"""A policy sum beyond this size counts as this size."""


class Fractional(Outgrown):
    """A result has a fraction, and the search was counting whole margins."""


class Margins(NamedTuple):
    """How a kernel counts a game's margins: as they are, or if they have fractions by rank.

    A puzzle's are all lifted above 0. So each is a win, which a search wants by the shortest way,
    and endless play is worse than any of them.
    """

    largest: int
    """In steps."""
    ranked: bool = False
    form: Form = DUEL

    @staticmethod
    def of(form: Form, size: int | None) -> "Margins":
        """For whole margins up to a size, or with None for any."""
        if not form.is_puzzle:
            return Margins(size or RANKED.largest, size is None, form)
        return Margins(2 * (size or squeezed(RANKED.largest)) + 1, size is None, form)

    @property
    def lift(self) -> int:
        return (self.largest + 1) // 2 if self.form.is_puzzle else 0

    def steps(self, margin: float) -> int:
        if self.ranked:
            rank = rules.rank_of(margin)
            return squeezed(rank) + self.lift if self.lift else rank
        if margin != int(margin):
            raise Fractional
        return int(margin) + self.lift

    def margin(self, steps: int) -> float:
        steps -= self.lift if steps else 0
        if self.ranked and self.lift and steps:
            steps += _TINY if steps > 0 else -_TINY
        return rules.margin_at(steps) if self.ranked else steps

    def value(self, margin: float, plies: int | None) -> float:
        """As a `Row` has it."""
        if self.form.is_duel:
            return proven_value(self.steps(margin), plies)
        return -MAX_SUM if plies is None and self.lift else margin


RANKED = Margins(rules.rank_of(MAX_MARGIN), True)

_TINY = rules.rank_of(2**-63)


@kernel
def squeezed(rank: int) -> int:
    """Without the ranks of the tiniest floats, which leaves room to lift the others."""
    size = max(abs(rank) - _TINY, 1)
    return size if rank > 0 else -size if rank < 0 else 0


@kernel
def lifted(worst: int, best: int, lift: int) -> tuple[int, int]:
    """A puzzle's bounds. One that is not won is to be ended soon too, which a loss does not say."""
    if not lift:
        return worst, best
    worst = worst + lift * SPAN if worst > 0 else (worst // SPAN + lift) * SPAN - MAX_PLIES
    return worst, best + lift * SPAN if best > 0 else (best // SPAN + lift) * SPAN - 1


@kernel
def later(score: int) -> int:
    """A score seen from one move earlier: a win is a little less good, a loss less bad."""
    return score - (score > 0) + (score < 0)


def margin_of(score: int) -> int:
    """In steps."""
    size = -(-abs(score) // SPAN)
    return size if score > 0 else -size


def proven_value(margin: int, plies: int | None) -> float:
    """A row's value for a forced result: beyond any sum, by margin and then by distance."""
    size = 2 * MAX_SUM + abs(margin) * 10**6 - min(10**6 - 1, plies or 10**6)
    return 0.0 if margin == 0 else size if margin > 0 else -size


def largest_margin(start: Position) -> int:
    """What a reading of `result()` proves, or the contract's limit if it proves nothing.

    A search may stop only at a win by that much.
    """
    if rules.hook(start, "wins_now") and rules.form_of(start).is_duel:
        return 1
    endings = [type(start).result, rules.hook(start, "stuck")]
    return max(1, *(_returned(ending) for ending in endings if ending))


def _returned(function: Callable[..., Any]) -> int:
    tree = definition_of(function)
    if not isinstance(tree, ast.FunctionDef):
        return MAX_MARGIN
    sizes = [_size(node.value) for node in ast.walk(tree) if isinstance(node, ast.Return)]
    return min(MAX_MARGIN, max(sizes, default=MAX_MARGIN))


def _size(node: ast.expr | None) -> int:
    match node:
        case None | ast.Constant(value=None):
            return 0
        case ast.Constant(value=int(value)):
            return abs(value)
        case ast.Tuple(elts=[payoff]):
            return _size(payoff)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
            return _size(node.operand)
        case ast.IfExp():
            return max(_size(node.body), _size(node.orelse))
        case ast.BinOp(left=ast.Compare(), op=ast.Sub(), right=ast.Compare()):
            return 1
        case ast.Subscript(value=ast.Tuple(elts=parts) | ast.Dict(values=parts)):
            return max(map(_size, parts), default=0)
    return MAX_MARGIN

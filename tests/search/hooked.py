"""Random graph games with hooks whose answers are lawful but as unhelpful as the contract allows.

A hook or policy raises if it is asked about a position that the contract says it is spared.
"""

import random
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from outplay import hooks
from tests import reference

GRAPHS, SIZE = 12, 40


class Hooked(NamedTuple):
    positions: list
    """The unfinished positions of the game with hooks."""
    plain: type
    """The same game with no hook, in which `result()` tells every end."""
    ends: dict
    """The first player's margin and the plies to it, for each position of either game."""
    policy: Callable


def plain_game(rng, margins, cycles):
    """Nodes `2n` and `2n + 1` are twins: the players are swapped and the moves are reversed.

    An edge leads to either twin, so one search meets both. With `cycles`, half the graphs circle.
    """
    edges, movers, results = [], [], []
    for graph in range(GRAPHS):
        first, back = graph * SIZE, 4 if cycles and graph % 2 else -1
        for pair in range(first, first + SIZE):
            over = pair > first + SIZE - 5 or (pair > first + 3 and rng.random() < 0.2)
            ahead = range(2 * max(first, pair - back), 2 * min(first + SIZE, pair + 9))
            children = rng.sample(ahead, 0 if over else rng.choice((1, 2, 2, 3, 3, 4, 6)))
            mover, margin = rng.randrange(2), rng.choice(margins)
            edges += [tuple(children), tuple(child ^ 1 for child in reversed(children))]
            movers += [mover, 1 - mover]
            results += [margin, -margin] if over else [None, None]

    return reference.game_on(edges, movers, results), tuple(edges), tuple(movers)


def score(end, player):
    margin, plies = -end[0] if player else end[0], end[1]
    if margin == 0:
        return hooks.DRAW
    return hooks.win_in(plies, margin) if margin > 0 else hooks.loss_in(plies, -margin)


def can_win_at_once(position):
    margins = [position.play(move).result() or 0 for move in position.moves()]
    return any(margin < 0 if position.turn() else margin > 0 for margin in margins)


def some_candidates(rng, position):
    """Most of the moves that may be left out are, even if the rest lose sooner."""

    def may_go(child):
        if margin := child.result():
            return (margin > 0) == (position.turn() == 1) and rng.random() < 0.3
        return child.turn() != position.turn() and can_win_at_once(child)

    moves = position.moves()
    return tuple(m for m in moves if not may_go(position.play(m)) or rng.random() < 0.15)


def poor_moves(rng, position, ends):
    """Usually the worst move or two, so that the only good one is left out."""
    moves = sorted(position.moves(), key=lambda m: score(ends[position.play(m)], position.turn()))
    return tuple(moves[: rng.choice((0, 1, 1, 1, 2, 6))])


def some_bounds(rng, position, ends, largest):
    """Each is exact, a ply or two out, right only in its margin, or no help at all."""
    true = score(ends[position], position.turn())
    margin = -ends[position][0] if position.turn() else ends[position][0]
    slack = rng.randrange(2) if margin else 0
    lows = (true, true - slack, hooks.at_least(margin), hooks.at_least(margin - 1))
    highs = (true, true + slack, hooks.at_most(margin), hooks.at_most(margin + 1))
    return (
        rng.choice((*lows, hooks.at_least(-largest), *[hooks.at_least(-9)] * 3)),
        rng.choice((*highs, hooks.at_most(largest), *[hooks.at_most(9)] * 3)),
    )


@cache
def hooked_game(names, margins=False, cycles=False):
    """A game with the hooks named in one string. Without `margins` it is won or lost by 1."""
    used, rng = names.split(), random.Random(names)
    plain, edges, movers = plain_game(rng, range(-3, 4) if margins else (-1, -1, 0, 1, 1), cycles)
    every = [plain(node) for node in range(len(edges))]
    ends = {}
    for first in range(0, len(every), 2 * SIZE):
        ends |= reference.retrograde(every[first : first + 2 * SIZE])

    @cache
    def longest(node):
        return max((1 + longest(child) for child in edges[node]), default=0)

    over = tuple(p.result() is not None for p in every)
    # The search reads the largest margin from the source, so a result is a place in a literal.
    literal = (None, -1, 0, 1, -2, 2, -3, 3)
    endings = tuple(literal.index(p.result()) for p in every)
    told = tuple(0 if "stuck" in used and rng.random() < 0.7 else code for code in endings)
    winning = tuple("wins_now" in used and can_win_at_once(p) and rng.random() < 0.8 for p in every)
    safe = tuple(some_candidates(rng, p) for p in every)
    hopeful = tuple(poor_moves(rng, p, ends) for p in every)
    limits = tuple(some_bounds(rng, p, ends, 3 if margins else 1) for p in every)
    left = tuple(0 if cycles else longest(p.node) + rng.choice((0, 0, 0, 1, 9)) for p in every)

    def unfinished(node):
        if over[node]:
            raise ValueError("asked about a finished position")
        return node

    def not_winning(node):
        if winning[node]:
            raise ValueError("asked although wins_now is true")
        return unfinished(node)

    class Graph(NamedTuple):
        node: int = 0

        def turn(self):
            return movers[self.node]

        def moves(self):
            return range(len(edges[self.node]))

        def play(self, move):
            return Graph(edges[self.node][move])

        if margins:

            def result(self):
                return (None, -1, 0, 1, -2, 2, -3, 3)[told[self.node]]

            def blocked(self):
                return (0, -1, 0, 1, -2, 2, -3, 3)[endings[self.node]]
        else:

            def result(self):
                return (None, -1, 0, 1)[told[self.node]]

            def blocked(self):
                return (0, -1, 0, 1)[endings[self.node]]

        def key(self):
            return unfinished(self.node) // 2

        def candidates(self):
            return safe[not_winning(self.node)]

        def promising(self):
            return hopeful[unfinished(self.node)]

        def priority(self, move):
            return (unfinished(self.node) * 7 + move * 5) % 9 / 2 - 2

        def wins_now(self):
            return winning[unfinished(self.node)]

        def plies_left(self):
            return left[unfinished(self.node)]

        def bounds(self):
            return limits[not_winning(self.node)]

    for name in used:
        getattr(hooks, name)(getattr(Graph, "blocked" if name == "stuck" else name))

    def policy(position, player):
        return reference.hashed((unfinished(position.node),), player)

    return Hooked([Graph(p.node) for p in every if not over[p.node]], plain, ends, policy)

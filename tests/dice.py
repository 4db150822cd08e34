"""Random games of chance and of other numbers of seats, and plain ways to their values."""

import itertools
import random
from functools import cache
from typing import NamedTuple

import numpy

from outplay import hooks, load
from outplay.game import rules
from outplay.games import BUILT_IN


class Tables(NamedTuple):
    """Many small graphs in one, so that they are compiled once. Each begins at a `start`."""

    edges: tuple
    weights: tuple
    """Empty where a player chooses."""
    movers: tuple
    results: tuple
    guesses: tuple
    starts: tuple


def tables(seed, graphs, size, results, *, seats=2, cycles=True, luck=0.4):
    rng, nodes = random.Random(seed), []
    for first in range(0, graphs * size, size):
        for node in range(first, first + size):
            is_over = node >= first + size - 3
            ahead = range(first if cycles else node + 1, first + size)
            edges = () if is_over else tuple(rng.choices(ahead, k=rng.choice((1, 2, 2, 3))))
            weights = (rng.choice((1, 2, 5, 0.3)) for _ in edges) if rng.random() < luck else ()
            result = rng.choice(results) if is_over else None
            guess = rng.randrange(-9, 10) / 10
            nodes.append((edges, tuple(weights), rng.randrange(seats), result, guess))
    return Tables(*zip(*nodes, strict=True), tuple(range(0, graphs * size, size)))


def game_of(found, seats=2):
    edges, weights, movers, results, guesses, _ = found

    class Graph(NamedTuple):
        node: int = 0

        @hooks.seats
        def count(self):
            return seats

        def turn(self):
            return movers[self.node]

        def moves(self):
            assert not weights[self.node]
            return range(len(edges[self.node]))

        def play(self, move):
            return type(self)(edges[self.node][move])

        def result(self):
            return results[self.node]

        def guess(self, player):
            return -guesses[self.node] if player else guesses[self.node]

    if any(weights):

        def throws(self):
            yield from enumerate(weights[self.node])

        Graph.throws = hooks.chance(throws)
    return Graph


def exact_values(found, first, size):
    """The first player's, by trying every pair of strategies. Endless play is worth 0."""
    nodes = range(first, first + size)
    own = [
        [n for n in nodes if found.edges[n] and not found.weights[n] and found.movers[n] == side]
        for side in (0, 1)
    ]
    plans = [list(itertools.product(*(set(found.edges[n]) for n in side))) for side in own]
    answers = [
        [played_out(found, nodes, dict(zip(own[0] + own[1], a + b, strict=True))) for b in plans[1]]
        for a in plans[0]
    ]
    return dict(zip(nodes, numpy.array(answers).min(axis=1).max(axis=0), strict=True))


def played_out(found, nodes, choices):
    """The first player's expected margin from each node, if these moves are always made."""
    steps, ends = numpy.zeros((len(nodes), len(nodes))), numpy.zeros(len(nodes))
    for n, node in enumerate(nodes):
        if not found.edges[node]:
            steps[n, n], ends[n] = 1, numpy.ravel(found.results[node])[0]
        elif node in choices:
            steps[n, choices[node] - nodes[0]] = 1
        for child, weight in zip(found.edges[node], found.weights[node], strict=False):
            steps[n, child - nodes[0]] += weight / sum(found.weights[node])
    return numpy.linalg.matrix_power(steps, 2**16) @ ends


def expectiminimax(found, node, depth, player, guessing):
    """A throw is a ply. Among three or more, all others play against the player."""

    @cache
    def value(node, depth):
        if (result := found.results[node]) is not None:
            if not isinstance(result, tuple):
                return -result if player else result
            if len(result) == 1:
                return result[0]
            return 2 * (result[player] == max(result)) / result.count(max(result)) - 1
        if depth == 0:
            return guessing * (-found.guesses[node] if player else found.guesses[node])
        values = [value(child, depth - 1) for child in found.edges[node]]
        if weights := found.weights[node]:
            return sum(v * w for v, w in zip(values, weights, strict=True)) / sum(weights)
        return (max if found.movers[node] == player else min)(values)

    return value(node, depth)


DUELS = [name for name in BUILT_IN if rules.form_of(load(name)).is_duel]

"""Independent truth for the searches: plain minimax, retrograde analysis and random game graphs."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

DATA = Path(__file__).parents[2] / "shared" / "data"


def shared_lines(name):
    if not (DATA / name).exists():
        pytest.skip(f"../shared/data/{name} is absent")
    return (DATA / name).read_text().splitlines()


def rank(margin, plies):
    """Orders ends for the first player: margin first, then a quick win and a slow loss."""
    return margin, -plies if margin > 0 else plies if margin < 0 else 0


def solver():
    """A function from a position to the first player's margin and the plies to it."""

    @cache
    def solve(position):
        if position.result() is not None:
            return position.result(), 0
        ends = [solve(position.play(move)) for move in position.moves()]
        margin, plies = (min if position.turn() else max)(ends, key=lambda end: rank(*end))
        return margin, plies + 1

    return solve


def minimax(position, depth, policy, player, ply=0):
    """A value for `player`, as a tuple that sorts: a win above any sum, and a loss below."""
    margin = position.result()
    if margin is not None:
        return (*rank(-margin if player else margin, ply), 0)
    if depth == 0:
        return 0, 0, policy(position, player)
    values = [
        minimax(position.play(m), depth - 1, policy, player, ply + 1) for m in position.moves()
    ]
    return max(values) if position.turn() == player else min(values)


def sortable(row):
    """An engine's row in the form that `minimax` gives."""
    return (*rank(row.margin, row.plies), 0) if row.margin else (0, 0, row.value)


def reachable(start):
    seen, waiting = {start: None}, [start]
    while waiting:
        position = waiting.pop()
        if position.result() is None:
            fresh = [child for child in map(position.play, position.moves()) if child not in seen]
            seen |= dict.fromkeys(fresh)
            waiting += fresh
    return list(seen)


def retrograde(positions):
    """Each position's end, by backing values up until none changes. Endless play is a draw."""
    ends = {position: (position.result() or 0, 0) for position in positions}
    while True:
        before = dict(ends)
        for position in positions:
            if position.result() is None:
                options = [before[position.play(move)] for move in position.moves()]
                margin, plies = (min if position.turn() else max)(options, key=lambda e: rank(*e))
                ends[position] = (margin, plies + 1 if margin else 0)
        if ends == before:
            return ends


def game_on(edges, movers, results):
    """The game whose nodes have these children, sides to move and results."""
    edges, movers, results = tuple(edges), tuple(movers), tuple(results)

    class Graph(NamedTuple):
        node: int = 0

        def turn(self):
            return movers[self.node]

        def moves(self):
            return range(len(edges[self.node]))

        def play(self, move):
            return Graph(edges[self.node][move])

        def result(self):
            return results[self.node]

    return Graph


def graph_game(seed, graphs, size, margins, cycles=False):
    """Many random graphs as one game, so that one compile serves them all.

    Returns its class and each graph's first node. Edges skip ahead by different amounts, so a node
    is met at different plies, and whose turn it is belongs to the node, so some turns are extra.
    """
    rng = random.Random(seed)
    edges, movers, results = [], [], []
    for first in range(0, graphs * size, size):
        for node in range(first, first + size):
            over = node > first + size - 5 or (node > first + 3 and rng.random() < 0.15)
            ahead = range(max(first, node - 5) if cycles else node + 1, min(first + size, node + 9))
            count = 0 if over else rng.randint(1, min(4, len(ahead)))
            edges.append(tuple(rng.sample(ahead, count)))
            movers.append(rng.randrange(2))
            results.append(rng.choice(margins) if over else None)
    return game_on(edges, movers, results), range(0, graphs * size, size)


def hashed(position, player):
    """An evaluation with no pattern, and not zero-sum."""
    return (position[0] * 2654435761 + player * 40503 >> 7) % 201 - 100

"""The kernel of tree search for a game that is no duel: a worth for each seat, and throws by lot.

Each player chooses by what its own moves have brought it. A node is laid out as in `kernel`, but
that nothing is proven. In place of a proof, a throw has its mark: the draw below which it, or one
before it, is thrown. In a puzzle that word has the most points that any playout has found.
"""

import math
from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Packed, Work, kernel, load_move, store_move
from outplay.game import MAX_PLIES
from outplay.search.bindings import GameFunctions
from outplay.search.mcts.kernel import (
    CHILDREN,
    FIRST,
    HALF,
    MOVE,
    POINTS,
    PROOF,
    SIMULATIONS,
    TREE_TOP,
    VISITS,
    doubt_after,
)
from outplay.search.primitives import TABLE_SIZE, count_node
from outplay.search.randomness import below, random_mover
from outplay.search.stakes import CENTRE, SPREAD, worths_of

MARK = MOST = PROOF

_DRAWS = 2**30
_EXPLORATION, _GUIDED_EXPLORATION = 1.4 * HALF, 0.4 * HALF
_RIPE = 4


def build(game: GameFunctions) -> Callable[..., int]:
    """The kernel: `(work, unfinished position) -> 0`. It runs until it is halted."""
    seats, has_chance, is_puzzle = game.form.seats, game.form.has_chance, game.form.is_puzzle
    node_words, guided = MOVE + game.move_words, game.evaluate is not None
    exploration, ripe = (_GUIDED_EXPLORATION, 1) if guided else (_EXPLORATION, _RIPE)
    longest = MAX_PLIES * (10 if has_chance else 1)
    (final, guessed, endless), random_move = worths_of(game), random_mover(game)
    payoffs: Any = game.payoffs

    @kernel
    def points_for(work: Work, worth: float) -> int:
        return round(HALF * (worth - work.stakes[CENTRE]) / work.stakes[SPREAD])  # type: ignore[no-any-return]

    @kernel
    def judge(work: Work, position: Any) -> None:
        """Leave each seat's points in `work.points`: by the evaluation, or else by a playout."""
        is_over = game.result(position) is not None
        for _ in range(0 if guided else longest):
            if is_over:
                break
            at = random_move(work, position)
            count_node(work, position)
            position = game.play(position, work.moves[at])
            is_over = game.result(position) is not None
        if is_over:
            payoffs(work, position)
        for seat in range(seats):
            worth = final(work, seat) if is_over else endless(work)
            if guided and not is_over:
                worth = guessed(work, position, seat)
            work.points[seat] = points_for(work, worth)

    @kernel
    def expand(work: Work, node: int, position: Any) -> None:
        tree, first, count = work.table, work.counters[TREE_TOP], game.moves(work, position, 0)
        if count == 0:
            game.no_moves(position)
        if first + count * node_words > work.counters[TABLE_SIZE] and node != 0:
            return
        total = reached = 0.0
        for n in range(count if has_chance and work.odds[0] else 0):
            total += work.odds[n]
        for n in range(count):
            # Choices are shuffled as they are laid out, so that untried ones can be taken in order.
            child = first + n * node_words
            other = child if total else first + below(work, n + 1) * node_words
            if other != child:
                store_move(tree, child + MOVE, load_move(tree, other + MOVE))
            store_move(tree, other + MOVE, work.moves[n])
            for part in range(MOVE):
                tree[child + part] = 0
            if total:
                reached += work.odds[n]
                tree[child + MARK] = max(1, round(_DRAWS * (reached / total)))
        tree[node + FIRST], tree[node + CHILDREN] = first, count
        work.counters[TREE_TOP] = first + count * node_words

    @kernel
    def select(work: Work, node: int) -> int:
        """A throw by lot, or the choice with the highest upper confidence bound."""
        tree = work.table
        first = found = tree[node + FIRST]
        if has_chance and tree[first + MARK]:
            draw = below(work, _DRAWS)
            for n in range(tree[node + CHILDREN] - 1):
                found += node_words * (tree[first + n * node_words + MARK] <= draw)
            return int(found)
        doubt, highest = exploration * doubt_after(tree[node + VISITS]), -math.inf
        for n in range(tree[node + CHILDREN]):
            child = first + n * node_words
            visits = tree[child + VISITS]
            if visits == 0:
                return int(child)
            hope = (tree[child + POINTS] + doubt * math.sqrt(visits)) / visits
            if hope > highest:
                found, highest = child, hope
        return int(found)

    @kernel
    def simulate(work: Work, position: Any) -> None:
        tree, path, movers = work.table, work.path, work.movers
        node = ply = path[0] = movers[0] = 0
        while ply < MAX_PLIES:
            count_node(work, position)
            is_ripe = node == 0 or tree[node + VISITS] >= ripe
            if tree[node + CHILDREN] == 0 and is_ripe and game.result(position) is None:
                expand(work, node, position)
            if tree[node + CHILDREN] == 0:
                break
            node, ply = select(work, node), ply + 1
            path[ply], movers[ply] = node, game.turn(position)
            position = game.play(position, load_move(tree, node + MOVE))
        judge(work, position)
        for above in range(ply + 1):
            node, points = path[above], work.points[movers[above]]
            if is_puzzle and (points > tree[node + MOST] or tree[node + VISITS] == 0):
                tree[node + MOST] = points
            tree[node + VISITS] += 1
            tree[node + POINTS] += points
        work.counters[SIMULATIONS] += 1

    @kernel
    def start(work: Work, position: Packed) -> int:
        for part in range(MOVE):
            work.table[part] = 0
        work.counters[TREE_TOP] = node_words
        expand(work, 0, position)
        while work.table[CHILDREN]:
            simulate(work, position)
        return 0

    return start

"""The kernel of Monte Carlo tree search: UCT with random playouts, backing up proofs.

A node is a move and what is known of it, for the player who makes it. Its words in `work.table`:

    | visits | points | first child | children | proof | move ... |

A playout gives `2 * HALF` points for a win and `HALF` for a draw. A proof is 0 until the result is
certain. Once the tree has `TABLE_SIZE` words it grows no more.

Where there is an evaluation, it takes the place of playouts: a leaf is given its children at once,
each is evaluated, and the best of them is the leaf's result.
"""

import math
from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Packed, Work, kernel, load_move, store_move
from outplay.game import MAX_PLIES
from outplay.search.bindings import GameFunctions
from outplay.search.primitives import OWN, PERSPECTIVE, TABLE_SIZE, UNIT, count_node
from outplay.search.randomness import below, random_mover
from outplay.search.table import Table

SIMULATIONS, TREE_TOP, EVALUATED, SIZES = range(OWN, OWN + 4)
"""Places in `work.counters`."""

VISITS, POINTS, FIRST, CHILDREN, PROOF, MOVE = range(6)
LOST, DRAWN, WON = 1, 2, 3

HALF = 2**12

_EXPLORATION, _GUIDED_EXPLORATION = 1.6 * HALF, 0.4 * HALF
# Most leaves are never seen this often, so waiting keeps the tree small enough for the cache.
_RIPE = 6
_MEASURED = 2000
_LOG_2 = math.log(2)


@kernel
def doubt_after(visits: int) -> float:
    """The root of their logarithm. To the nearest power of two is near enough, and far quicker."""
    return math.sqrt(_LOG_2 * (visits & 2**62 - 1).bit_length())


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, unfinished position) -> 0`. It runs until the root is proven."""
    node_words, guided = MOVE + game.move_words, game.evaluate is not None
    exploration, ripe = (_GUIDED_EXPLORATION, 0) if guided else (_EXPLORATION, _RIPE)
    random_move = random_mover(game)

    @kernel
    def points_for_first(margin: int) -> int:
        return HALF * (1 + (margin > 0) - (margin < 0))

    @kernel
    def judged(work: Work, position: Any) -> int:
        """The first player's points by the evaluation.

        Policies have no unit, so unless one is known, it goes by the size of their values so far.
        """
        counters = work.counters
        value = game.evaluate(work, position, counters[PERSPECTIVE] & 1)
        if counters[UNIT] == 0 and counters[EVALUATED] < _MEASURED:
            counters[EVALUATED] += 1
            counters[SIZES] += abs(value)
        unit = counters[UNIT] or 1 + 3 * counters[SIZES] // counters[EVALUATED]
        lead = round(HALF * math.tanh(value / unit))
        return HALF + (-lead if counters[PERSPECTIVE] else lead)

    @kernel
    def judge_children(work: Work, node: int, position: Any) -> int:
        """Give each new child its first visit. The first player's points after the best."""
        tree, mover, best = work.table, game.turn(position), 0
        for n in range(tree[node + CHILDREN]):
            child = tree[node + FIRST] + n * node_words
            count_node(work, position)
            after = game.play(position, load_move(tree, child + MOVE))
            margin = game.result(after)
            points = judged(work, after) if margin is None else points_for_first(margin)
            points = 2 * HALF - points if mover else points
            tree[child + VISITS], tree[child + POINTS], best = 1, points, max(best, points)
            tree[child + PROOF] = 0 if margin is None else LOST + points // HALF
        return 2 * HALF - best if mover else best

    @kernel
    def play_out(work: Work, position: Any) -> int:
        for _ in range(MAX_PLIES):
            margin = game.result(position)
            if margin is not None:
                return points_for_first(margin)
            at = random_move(work, position)
            count_node(work, position)
            position = game.play(position, work.moves[at])
        return HALF

    @kernel
    def expand(work: Work, node: int, count: int) -> None:
        tree, first = work.table, work.counters[TREE_TOP]
        if first + count * node_words > work.counters[TABLE_SIZE] and node != 0:
            return
        for n in range(count):
            # Shuffled as they are laid out, so that untried moves can be taken in order.
            child, other = first + n * node_words, first + below(work, n + 1) * node_words
            if other != child:
                store_move(tree, child + MOVE, load_move(tree, other + MOVE))
            store_move(tree, other + MOVE, work.moves[n])
            for part in range(MOVE):
                tree[child + part] = 0
        tree[node + FIRST], tree[node + CHILDREN] = first, count
        work.counters[TREE_TOP] = first + count * node_words

    @kernel
    def select(work: Work, node: int) -> int:
        """The child with the highest upper confidence bound. A proven loss is passed over."""
        tree = work.table
        first = found = tree[node + FIRST]
        doubt, highest = exploration * doubt_after(tree[node + VISITS]), -1.0
        for n in range(tree[node + CHILDREN]):
            child = first + n * node_words
            visits = tree[child + VISITS]
            if visits == 0:
                return int(child)
            hope = (tree[child + POINTS] + doubt * math.sqrt(visits)) / visits
            hope = -1.0 if tree[child + PROOF] == LOST else hope
            if hope > highest:
                found, highest = child, hope
        return int(found)

    @kernel
    def proof_of(work: Work, node: int) -> int:
        """What the children prove for the player who chooses among them, or 0."""
        best, unproven = LOST, False
        for n in range(work.table[node + CHILDREN]):
            proof = work.table[work.table[node + FIRST] + n * node_words + PROOF]
            best, unproven = max(best, proof), unproven or proof == 0
        return 0 if unproven and best != WON else best

    @kernel
    def simulate(work: Work, position: Any) -> None:
        tree, path, movers = work.table, work.path, work.movers
        node, ply, points = 0, 0, -1
        path[0], movers[0] = 0, game.turn(position)

        # 1. Walk down the tree. A leaf is given children once it is ripe.
        while tree[node + PROOF] == 0 and ply < MAX_PLIES:
            if tree[node + CHILDREN] == 0:
                margin = game.result(position)
                if margin is None and (node == 0 or tree[node + VISITS] >= ripe):
                    count = game.moves(work, position, 0)
                    if count == 0:
                        game.no_moves(position)
                    expand(work, node, count)
                if margin is not None:
                    own = points_for_first(-margin if movers[ply] else margin)
                    tree[node + PROOF] = LOST + own // HALF
                if tree[node + CHILDREN] == 0:
                    break
                if guided:
                    points = judge_children(work, node, position)
                    if proof := proof_of(work, node):
                        same = movers[ply] == game.turn(position)
                        tree[node + PROOF] = proof if same else 4 - proof
                    break
            count_node(work, position)
            node, ply = select(work, node), ply + 1
            path[ply], movers[ply] = node, game.turn(position)
            position = game.play(position, load_move(tree, node + MOVE))

        # 2. Play on at random, unless the result is certain.
        proof = tree[node + PROOF]
        if proof:
            points = HALF * (WON - proof if movers[ply] else proof - LOST)
        elif not guided:
            points = play_out(work, position)
        elif points < 0:
            margin = game.result(position)
            points = judged(work, position) if margin is None else points_for_first(margin)

        # 3. Credit the line, and carry a proof up for as long as it settles the parent too.
        for above in range(ply, -1, -1):
            node = path[above]
            tree[node + VISITS] += 1
            tree[node + POINTS] += 2 * HALF - points if movers[above] else points
            if proof and above < ply:
                proof = proof_of(work, node)
                if proof:
                    tree[node + PROOF] = proof if movers[above] == movers[above + 1] else 4 - proof
        work.counters[SIMULATIONS] += 1

    @kernel
    def start(work: Work, position: Packed) -> int:
        for part in range(MOVE):
            work.table[part] = 0
        work.counters[TREE_TOP], work.counters[EVALUATED], work.counters[SIZES] = node_words, 0, 0
        while work.table[PROOF] == 0:
            simulate(work, position)
        return 0

    return start

"""The solver's kernel: one yes-or-no question about a position, answered with a proof.

`prove(position, goal)` asks whether best play scores at least `goal` for the side to move. If so
it returns a lower bound that is at least `goal`; if not, an upper bound below it. Scores are those
of `outplay.hooks`, counted from the position itself, so an entry holds wherever it is met again.

No line is cut short by a repetition, so no value rests on one. Where play can circle, a question
with a distance in it still ends, and one without raises `TooLong`.
"""

import math
from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Packed, Work, kernel, load, move_hash, store
from outplay.game import MAX_PLIES
from outplay.hooks import SPAN, loss_in
from outplay.search.alphabeta.kernel import INFINITE, SELECTIVE, searching
from outplay.search.bindings import GameFunctions
from outplay.search.evaluation import SCALE
from outplay.search.margins import later
from outplay.search.primitives import LEARNED, NODES, STACK, Overtaken, TooLong, count_node
from outplay.search.table import EXACT, LOWER, NO_TABLE, UPPER, Table

_NEXT_LOOK, AIM = range(SELECTIVE + 1, SELECTIVE + 3)
"""In `work.counters`: the node at which to look up the line again; and the model's value, for the
first player, that the goal amounts to."""

GUIDED_PLIES = 64

_LOOK_FROM = (200, 4_000, 40_000, 400_000)
"""The size of subtree from which a model judges its root's children 0, 1, 2 and 3 plies deep."""

BUSY = 8192
WORST = -(2**44)
_TAKEN = -(2**60)
"""The rank of a child that is no longer open."""

# An entry's data:   | score + bias | move's place + 1 | log2(nodes) | bound |
#                                            8               7           2
_SCORE_SHIFT = 17
_FIRST = 2**45
# Threads share out the nodes this near the root. Deeper, marking them costs more than it saves.
SHARED_PLIES = 14


@kernel
def sooner(goal: int) -> int:
    """What the position after a move must score for the one before to score `goal`."""
    return goal + (goal > 0) - (goal < 0)


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel for one game: `(work, unfinished position, goal, 0) -> bound`.

    A move that reaches the goal is left in `work.choice`. With a model, and a depth in place of
    the 0, it gives the model's value at that depth instead.
    """
    turn, result, play, bounds = game.turn, game.result, game.play, game.bounds
    candidates, priority, plies_left = game.candidates, game.priority, game.plies_left
    bias = (game.largest_margin + 1) * SPAN
    # A game of margins is played out to the end, so most of its nodes lie in the last plies.
    shallow = 2 if game.largest_margin == 1 else 10

    visit = searching(game, NO_TABLE) if game.evaluate else None

    @kernel
    def slot_of(position: Any) -> Any:
        return table.locate(position if game.key is None else game.key(position), 0)

    @kernel
    def static_bounds(child: Any, mover: int) -> tuple[int, int]:
        """Bounds for the player who moved into `child`, from the rules and hooks alone."""
        margin = result(child)
        if margin is not None:
            score = later((margin if mover == 0 else -margin) * SPAN)
            return score, score
        worst, best = bounds(child)
        if turn(child) == mover:
            return later(worst), later(best)
        return later(-best), later(-worst)

    @kernel
    def score_in(entry: int) -> int:
        return (entry >> _SCORE_SHIFT) - bias

    @kernel
    def answers(entry: int, goal: int) -> bool:
        return entry & (LOWER if score_in(entry) >= goal else UPPER) != 0

    @kernel
    def goal_for(child: Any, mover: int, goal: int) -> int:
        return sooner(goal) if turn(child) == mover else 1 - sooner(goal)

    @kernel
    def seen_by(mover: int, child: Any, score: int) -> int:
        return later(score if turn(child) == mover else -score)

    @kernel
    def finish(work: Work, position: Any, goal: int, ply: int, top: int) -> int:
        """The last few plies, where a table and an order of moves cost more than they save."""
        mover, end = turn(position), game.moves(work, position, top)
        if end == top:
            game.no_moves(position)
        if ply >= MAX_PLIES or end > STACK:
            raise TooLong
        best = WORST
        for at in range(top, end):
            count_node(work, position)
            child = play(position, work.moves[at])
            low, score = static_bounds(child, mover)
            if low >= goal:
                return low
            if score >= goal:
                score = finish(work, child, goal_for(child, mover, goal), ply + 1, end)
                score = seen_by(mover, child, score)
                if score >= goal:
                    return score
            best = max(best, score)
        return best

    @kernel
    def prove(work: Work, node: int, goal: int, ply: int, top: int, narrow: bool) -> int:
        position = work.children[node]
        begun = work.counters[NODES]

        # 1. The table may have the answer, or at least the move that was best before.
        entry = table.read(work, work.slots[node])
        if ply > 0 and answers(entry, goal):
            return score_in(entry)
        if threads and ply < SHARED_PLIES:
            work.line[ply] = node
            work.goals[ply] = goal
            look_up_the_line(work, ply)

        # 2. List the moves, without those that lose at once if any other is left.
        mover, end = turn(position), top
        if candidates is not None and narrow:
            end = candidates(work, position, top)
        narrowed = end > top
        if not narrowed:
            end = game.moves(work, position, top)
            if end == top:
                game.no_moves(position)
        if ply >= MAX_PLIES or end > STACK:
            raise TooLong

        # 3. Enhanced transposition cutoffs: a child's bounds or entry may settle the question.
        #    Keep the open ones, and have their entries fetched while the rest are made.
        best, choice, kept = WORST, top, top
        for at in range(top, end):
            count_node(work, position)
            move = work.moves[at]
            child = play(position, move)
            low, high = static_bounds(child, mover)
            if low >= goal:
                if ply == 0:
                    work.choice[0] = move
                return low
            if high < goal:
                best = max(best, high)
                continue
            slot = slot_of(child)
            table.fetch(work, slot)
            if priority is not None:
                rank = priority(position, move)
            else:
                rank = work.history[mover * LEARNED + move_hash(move, LEARNED)]
            work.children[kept], work.slots[kept] = child, slot
            if at - top + 1 == entry >> 9 & 0xFF:
                rank = _FIRST
            work.ranks[kept] = rank * 8192 + 8191 - (at - top)
            kept += 1

        # 4. Read the children's entries first: one cutoff here saves a whole subtree.
        for at in range(top, kept):
            known = table.read(work, work.slots[at])
            if answers(known, goal_for(work.children[at], mover, goal)):
                score = seen_by(mover, work.children[at], score_in(known))
                if score > best:
                    best, choice = score, top + 8191 - (work.ranks[at] & 8191)
                work.ranks[at] = _TAKEN

        #    Near the root, a model then ranks those that are left.
        if visit is not None and best < goal and kept > top + 1 and ply < GUIDED_PLIES:
            rank_by_model(work, mover, ply, top, kept, end)

        # 5. Search the rest, likeliest first, until one reaches the goal.
        eldest = True
        while best < goal:
            at = next_child(work, top, kept, threads and ply < SHARED_PLIES and not eldest)
            if at < 0:
                break
            place, eldest = top + 8191 - (work.ranks[at] & 8191), False
            child = work.children[at]
            wanted = goal_for(child, mover, goal)
            if plies_left is not None and plies_left(child) <= shallow:
                score = finish(work, child, wanted, ply + 1, end)
            elif threads and ply < SHARED_PLIES:
                mark = work.slots[at][0]
                store(work.busy, mark >> 20 & BUSY - 1, mark)
                score = prove(work, at, wanted, ply + 1, end, True)
                store(work.busy, mark >> 20 & BUSY - 1, 0)
            else:
                score = prove(work, at, wanted, ply + 1, end, True)
            work.ranks[at] = _TAKEN
            score = seen_by(mover, work.children[at], score)
            if score > best:
                best, choice = score, place

        # 6. A move that was left out loses in two, which beats a candidate that loses in one.
        if candidates is not None and narrowed and best < goal and best < loss_in(2):
            return prove(work, node, goal, ply, top, False)

        # 7. Remember the bound, weighted by the work that it would take to find again.
        if -abs(best) % SPAN > 2 * MAX_PLIES:
            raise TooLong
        nodes = work.counters[NODES] - begun
        if visit is not None and ply < GUIDED_PLIES:
            usual = work.subtrees[ply] or nodes
            work.subtrees[ply] = max(1, usual + (nodes - usual >> 4))
        weight = nodes.bit_length()
        data = (best + bias) << _SCORE_SHIFT | weight << 2
        if best >= goal:
            data |= (min(choice - top + 1, 256) & 0xFF) << 9 | LOWER
            if priority is None:
                work.history[mover * LEARNED + move_hash(work.moves[choice], LEARNED)] += weight
            if ply == 0:
                work.choice[0] = work.moves[choice]
        else:
            data |= entry & 0xFF << 9 | UPPER
        if score_in(entry) == best:
            data |= entry & EXACT
        table.write(work, work.slots[node], data)
        return best

    @kernel
    def rank_by_model(work: Work, mover: int, ply: int, top: int, kept: int, end: int) -> None:
        """First comes the move with the best chance of reaching the goal for the replies that it
        leaves. The larger the subtrees at this ply have been, the deeper it pays to look."""
        usual, depth = work.subtrees[ply] or _LOOK_FROM[1], -1
        for size in _LOOK_FROM:
            depth += usual >= size
        if visit is None or depth < 0:
            return
        aim = -work.counters[AIM] if mover else work.counters[AIM]
        for at in range(top, kept):
            if _TAKEN < work.ranks[at] < _FIRST * 8192:
                child = work.children[at]
                value = visit(work, child, mover, depth, -INFINITE, INFINITE, 1, end)
                lead = 8 * max(-5.0, min(5.0, (value - aim) / SCALE))
                log_chance = (lead - math.sqrt(lead * lead + 4)) / 2
                replies = game.moves(work, child, end) - end if turn(child) != mover else 1
                rank = round(1000 * (log_chance - math.log(replies + 3.0)))
                work.ranks[at] = rank * 8192 + (work.ranks[at] & 8191)

    @kernel
    def next_child(work: Work, top: int, kept: int, avoid_busy: bool) -> int:
        """The open child of highest rank, or -1.

        A node whose first move has failed will likely need them all. So with `avoid_busy` a
        thread takes a child that no other is in, and the threads share out the work (ABDADA).
        """
        found, highest = -1, _TAKEN
        for at in range(top, kept):
            rank = work.ranks[at]
            if threads and avoid_busy and rank > _TAKEN:
                mark = work.slots[at][0]
                if load(work.busy, mark >> 20 & BUSY - 1) == mark:
                    rank -= 2**59
            if rank > highest:
                found, highest = at, rank
        return found

    @kernel
    def look_up_the_line(work: Work, ply: int) -> None:
        """Now and then, see whether another thread has answered a node that this one is under."""
        if work.counters[NODES] < work.counters[_NEXT_LOOK]:
            return
        work.counters[_NEXT_LOOK] = work.counters[NODES] + 2048
        for above in range(1, ply):
            node = work.line[above]
            if answers(table.read(work, work.slots[node]), work.goals[above]):
                for left in range(1, ply + 1):
                    store(work.busy, work.slots[work.line[left]][0] >> 20 & BUSY - 1, 0)
                raise Overtaken

    @kernel
    def start(work: Work, position: Packed, goal: int, depth: int) -> int:
        if visit is not None and depth > 0:
            return visit(work, position, turn(position), depth, -INFINITE, INFINITE, 1, 0)
        if visit is not None:
            for ply in range(GUIDED_PLIES):
                work.subtrees[ply] = 0
        work.children[0] = position
        work.slots[0] = slot_of(position)
        work.counters[_NEXT_LOOK] = 0
        # Candidates are not asked of a position that has a win in hand.
        narrow = game.wins_now is None or not game.wins_now(position)
        return prove(work, 0, goal, 0, 1, narrow)

    return start

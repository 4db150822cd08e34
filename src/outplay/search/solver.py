"""The solver's kernel: one yes-or-no question about a position, answered with a proof.

`prove(position, goal)` asks whether best play scores at least `goal` for the side to move. If so
it returns a lower bound that is at least `goal`; if not, an upper bound below it. Scores are those
of `outplay.hooks`, counted from the position itself, so an entry holds wherever it is met again.

No line is cut short by a repetition, so no value rests on one. Where play can circle, a question
with a distance in it still ends, and one without raises `TooLong`.
"""

from collections.abc import Callable
from typing import Any

from outplay.game import MAX_PLIES
from outplay.hooks import SPAN, loss_in
from outplay.search.bindings import Game
from outplay.search.primitives import (
    BUSY,
    CHOICE,
    LEARNED,
    NODES,
    STACK,
    Overtaken,
    TooLong,
    Work,
    count_node,
    load,
    move_number,
    store,
)
from outplay.search.table import EXACT, LOWER, UPPER, Table

WORST = -(2**40)

# An entry's data:   | score + bias | move's place + 1 | log2(nodes) | bound |
#                                            8               7           2
_SCORE_SHIFT = 17
_FIRST = 2**45
# Threads share out the nodes this near the root. Deeper, marking them costs more than it saves.
_SHARED_PLIES = 14


def later(score: int) -> int:
    """A score seen from one move earlier: a win is a little less good, a loss less bad."""
    return score - (score > 0) + (score < 0)


def sooner(goal: int) -> int:
    """What the position after a move must score for the one before to score `goal`."""
    return goal + (goal > 0) - (goal < 0)


def build(game: Game, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel for one game: `(work, unfinished position, goal) -> bound`."""
    turn, ending, play, bounds = game.turn, game.ending, game.play, game.bounds
    candidates, priority, plies_left = game.candidates, game.priority, game.plies_left
    bias = (game.largest_margin + 1) * SPAN
    # A game of margins is played out to the end, so most of its nodes lie in the last plies.
    shallow = 2 if game.largest_margin == 1 else 10

    def slot_of(position: Any) -> Any:
        return table.locate(game.key(position), 0)

    def glance(child: Any, mover: int) -> tuple[int, int]:
        """Bounds for the player who moved into `child`, from the rules and hooks alone."""
        margin = ending(child)
        if margin is not None:
            score = later((margin if mover == 0 else -margin) * SPAN)
            return score, score
        worst, best = bounds(child)
        if turn(child) == mover:
            return later(worst), later(best)
        return later(-best), later(-worst)

    def score_in(entry: int) -> int:
        return (entry >> _SCORE_SHIFT) - bias

    def answers(entry: int, goal: int) -> bool:
        return entry & (LOWER if score_in(entry) >= goal else UPPER) != 0

    def goal_for(child: Any, mover: int, goal: int) -> int:
        return sooner(goal) if turn(child) == mover else 1 - sooner(goal)

    def seen_by(mover: int, child: Any, score: int) -> int:
        return later(score if turn(child) == mover else -score)

    def finish(work: Work, position: Any, goal: int, ply: int, top: int) -> int:
        """The last few plies, where a table and an order of moves cost more than they save."""
        mover, end = turn(position), game.moves(work, position, top)
        if end == top:
            return game.stuck(position) * (SPAN if mover == 0 else -SPAN)
        if ply >= MAX_PLIES or end > STACK:
            raise TooLong
        best = WORST
        for at in range(top, end):
            count_node(work)
            child = play(position, work.moves[at])
            low, score = glance(child, mover)
            if low >= goal:
                return low
            if score >= goal:
                score = finish(work, child, goal_for(child, mover, goal), ply + 1, end)
                score = seen_by(mover, child, score)
                if score >= goal:
                    return score
            best = max(best, score)
        return best

    def prove(work: Work, node: int, goal: int, ply: int, top: int, narrow: bool) -> int:
        position = work.children[node]
        begun = work.counters[NODES]

        # 1. The table may have the answer, or at least the move that was best before.
        entry = table.read(work, work.slots[node])
        if ply > 0 and answers(entry, goal):
            return score_in(entry)
        if threads and ply < _SHARED_PLIES:
            work.path[ply] = node
            work.order[node] = goal
            look_up_the_line(work, ply)

        # 2. List the moves, without those that lose at once if any other is left.
        mover, end = turn(position), top
        if candidates is not None and narrow:
            end = candidates(work, position, top)
        narrowed = end > top
        if not narrowed:
            end = game.moves(work, position, top)
            if end == top:
                return game.stuck(position) * (SPAN if mover == 0 else -SPAN)
        if ply >= MAX_PLIES or end > STACK:
            raise TooLong

        # 3. Glance at every child before searching any: one may settle the question for nothing.
        #    Keep the open ones, and have their entries fetched while the rest are made.
        best, choice, kept = WORST, top, top
        for at in range(top, end):
            count_node(work)
            move = work.moves[at]
            child = play(position, move)
            low, high = glance(child, mover)
            if low >= goal:
                if ply == 0:
                    work.counters[CHOICE] = move
                return low
            if high < goal:
                best = max(best, high)
                continue
            slot = slot_of(child)
            table.fetch(work, slot)
            if priority is not None:
                rank = priority(position, move)
            else:
                rank = work.history[mover * (LEARNED // 2) + move_number(move)]
            work.children[kept], work.slots[kept] = child, slot
            if at - top + 1 == entry >> 9 & 0xFF:
                rank = _FIRST
            work.order[kept] = rank * 8192 + 8191 - (at - top)
            kept += 1

        # 4. Read the children's entries first: one cutoff here saves a whole subtree.
        for at in range(top, kept):
            known = table.read(work, work.slots[at])
            if answers(known, goal_for(work.children[at], mover, goal)):
                score = seen_by(mover, work.children[at], score_in(known))
                if score > best:
                    best, choice = score, top + 8191 - (work.order[at] & 8191)
                work.order[at] = WORST * 2**20

        # 5. Search the rest, likeliest first, until one reaches the goal.
        eldest = True
        while best < goal:
            at = next_child(work, top, kept, threads and ply < _SHARED_PLIES and not eldest)
            if at < 0:
                break
            place, eldest = top + 8191 - (work.order[at] & 8191), False
            child = work.children[at]
            wanted = goal_for(child, mover, goal)
            if plies_left is not None and plies_left(child) <= shallow:
                score = finish(work, child, wanted, ply + 1, end)
            elif threads and ply < _SHARED_PLIES:
                mark = work.slots[at][0]
                store(work.busy, mark >> 20 & BUSY - 1, mark)
                score = prove(work, at, wanted, ply + 1, end, True)
                store(work.busy, mark >> 20 & BUSY - 1, 0)
            else:
                score = prove(work, at, wanted, ply + 1, end, True)
            work.order[at] = WORST * 2**20
            score = seen_by(mover, work.children[at], score)
            if score > best:
                best, choice = score, place

        # 6. A move that was left out loses in two, which beats a candidate that loses in one.
        if candidates is not None and narrowed and best < goal and best < loss_in(2):
            return prove(work, node, goal, ply, top, False)

        # 7. Remember the bound, weighted by the work that it would take to find again.
        if -abs(best) % SPAN > 2 * MAX_PLIES:
            raise TooLong
        weight = (work.counters[NODES] - begun).bit_length()
        data = (best + bias) << _SCORE_SHIFT | weight << 2
        if best >= goal:
            data |= (min(choice - top + 1, 256) & 0xFF) << 9 | LOWER
            if priority is None:
                work.history[mover * (LEARNED // 2) + move_number(work.moves[choice])] += weight
            if ply == 0:
                work.counters[CHOICE] = work.moves[choice]
        else:
            data |= entry & 0xFF << 9 | UPPER
        if score_in(entry) == best:
            data |= entry & EXACT
        table.write(work, work.slots[node], data)
        return best

    def next_child(work: Work, top: int, kept: int, polite: bool) -> int:
        """The open child of highest rank, or -1.

        A node whose first move has failed will likely need them all. So a polite thread takes a
        child that no other thread is in, and the threads share out the work.
        """
        found, highest = -1, WORST * 2**20
        for at in range(top, kept):
            rank = work.order[at]
            if threads and polite and rank > WORST * 2**20:
                mark = work.slots[at][0]
                if load(work.busy, mark >> 20 & BUSY - 1) == mark:
                    rank -= 2**59
            if rank > highest:
                found, highest = at, rank
        return found

    def look_up_the_line(work: Work, ply: int) -> None:
        """Now and then, see whether another thread has answered a node that this one is under."""
        if work.counters[NODES] < work.path[MAX_PLIES]:
            return
        work.path[MAX_PLIES] = work.counters[NODES] + 2048
        for above in range(1, ply):
            node = work.path[above]
            if answers(table.read(work, work.slots[node]), work.order[node]):
                for left in range(1, ply + 1):
                    store(work.busy, work.slots[work.path[left]][0] >> 20 & BUSY - 1, 0)
                raise Overtaken

    def start(work: Work, position: Any, goal: int) -> int:
        work.children[0] = position
        work.slots[0] = slot_of(position)
        work.path[MAX_PLIES] = 0
        # Candidates are not asked of a position that has a win in hand.
        narrow = game.wins_now is None or not game.wins_now(position)
        return prove(work, 0, goal, 0, 1, narrow)

    return start

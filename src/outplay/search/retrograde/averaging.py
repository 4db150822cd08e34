"""The kernel of value iteration, for a game of chance. It is driven like that of the other games.

`LIST` numbers the positions and writes down their moves. `SOLVE` finds the groups within which play
can circle (Tarjan's strongly connected components), those nearest the end first, and sweeps each
until its values stand still. So a game that cannot circle takes one pass. `SCORE` then leaves each
cell as `kernel` does, with a value's rank for a margin.

    a cell, until then:   | where its moves end | where its throws' shares begin, or 0 |
    a move:               | the position that it leads to | whether another side is to move |

Endless play is worth 0, and sweeps alone do not see that: a circle of positions can hold any value
that it once had. So each group is checked. Whoever is ahead must be able to make progress, which is
to come nearer an end with some luck, by moves that keep the value. Positions where that fails are
set back to 0, and the sweeps go on.
"""

import math
from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Array, Packed, Storage, Work, kernel, prefetch, rank_of
from outplay.search.bindings import GameFunctions
from outplay.search.primitives import count_node
from outplay.search.retrograde.kernel import ADD, AT, END, ENTER, LIST, SPAN, SPREAD, known
from outplay.search.retrograde.numbering import COUNT, numbering_of

SOLVE, SCORE = SPREAD + 1, SPREAD + 2

EDGES, SHARES, LAST, SPARE, EACH, LARGEST = range(COUNT + 1, COUNT + 7)
"""In `work.state`: the moves and the shares so far; where the last throw's begin; the bytes of the
graph, and of each position; and the largest margin, which is 1 only if every win is by 1."""
HEIGHT, DEPTH, GROUP, SETBACKS, SETTLED = range(COUNT + 7, COUNT + 12)
"""Those of `stack` and `calls`; where on the stack the group in hand begins, plus 1; how often that
has been set back; and how many positions are done."""

STORAGE: Storage = {
    "edges": Array(0, "half", shared=True),
    "shares": Array(0, "float", shared=True),
    # For the side to move; in a finished position, for the first player.
    "values": Array(0, "float", shared=True),
    # 0 until it is met; then the lowest place on the stack that it reaches, plus 1; at last `_DONE`
    # plus its plies to an end.
    "marks": Array(0, "half", shared=True),
    "stack": Array(0, "half", shared=True),
    # For each position on the way down: | its place on the stack | its next move |
    "calls": Array(0, "int", shared=True),
}

_HALF, _DONE, _NEVER = 2**32 - 1, 2**31, 2**30
_STILL, _CLOSE, _EQUAL = 1e-15, 1e-11, 1e-8
"""In the largest margin: a change that is only rounding; the error at which sweeps end; and the
difference within which two moves are equally good."""
_MOST_SETBACKS = 10_000
_CACHED = 1024


class Crowded(Exception):
    """The moves leave no room for more positions."""


class Unsettled(Exception):
    """The values of a group keep being set back."""


def build(game: GameFunctions) -> Callable[..., int]:
    """The kernel: `(work, position, phase, anything)`."""
    locate, find, enter = numbering_of(game, False)
    payoffs: Any = game.payoffs

    @kernel
    def note_end(work: Work, number: int) -> None:
        payoffs(work, work.positions[number])
        work.values[number] = margin = work.payoffs[0]
        size = math.ceil(abs(margin))
        work.state[LARGEST] = max(work.state[LARGEST], size + (size != abs(margin)))

    @kernel
    def note_moves(work: Work, position: Any) -> int:
        """It may be halted until it has written them all. Gives where their shares begin."""
        state, mover, count = work.state, game.turn(position), game.moves(work, position, 0)
        if count == 0:
            game.no_moves(position)
        used = 4 * state[EDGES] + 8 * state[SHARES] + state[EACH] * state[COUNT]
        if used + 12 * count > state[SPARE] or state[EDGES] + count >= _DONE:
            raise Crowded
        for at in range(count):
            count_node(work, position)
            work.children[at] = child = game.play(position, work.moves[at])
            work.end_scores[at] = is_open = game.result(child) is None
            work.sides[at] = (game.turn(child) if is_open else 0) != mover
            work.places[at] = locate(work, child, is_open)
        for at in range(count):
            number = find(work, work.children[at], work.places[at], True, work.end_scores[at] != 0)
            work.edges[state[EDGES] + at] = 2 * number + work.sides[at] & _HALF
        state[EDGES] += count
        return note_shares(work, count) if work.odds[0] else 0

    @kernel
    def start(work: Work, position: Packed, phase: int, unused: int) -> int:
        counters = work.counters
        if phase <= ADD:
            is_open = game.result(position) is None
            return find(work, position, locate(work, position, is_open), phase == ADD, is_open)
        if phase == SOLVE:
            solve(work, position)
            return 0
        while counters[AT] != (work.state[COUNT] if phase == LIST else counters[END]):
            number, shares = counters[AT], 0
            count_node(work, listed := work.positions[number])
            if phase == SCORE:
                work.cells[number] = known(score_of(work, number))
            elif phase == ENTER:
                enter(work, locate(work, listed, game.result(listed) is None), number)
            else:
                if game.result(listed) is None:
                    shares = note_moves(work, listed)
                else:
                    note_end(work, number)
                work.cells[number] = work.state[EDGES] << 32 | shares
            counters[AT] += 1
        return 0

    return start


@kernel
def note_shares(work: Work, count: int) -> int:
    """Most throws are of the same dice as the last, and use its shares."""
    state, total, is_new = work.state, 0.0, False
    for at in range(count):
        total += work.odds[at]
    for at in range(count):
        work.shares[state[SHARES] + at] = share = work.odds[at] / total
        is_new |= state[LAST] + at >= state[SHARES] or work.shares[state[LAST] + at] != share
    if is_new:
        state[LAST] = state[SHARES]
        state[SHARES] += count
    return int(state[LAST])


@kernel
def score_of(work: Work, number: int) -> int:
    rank, plies = rank_of(work.values[number]), work.marks[number] - _DONE
    return int(rank * SPAN - (plies if rank > 0 else -plies if rank < 0 else 0))


@kernel
def first_move(work: Work, number: int) -> int:
    return int(work.cells[number - 1] >> 32 if number else 0)


@kernel
def value_after(work: Work, at: int) -> float:
    edge = work.edges[at]
    return float(work.values[edge >> 1] * (1 - 2 * (edge & 1)))


@kernel
def meet(work: Work, number: int) -> None:
    state = work.state
    work.stack[state[HEIGHT]], work.marks[number] = number & _HALF, state[HEIGHT] + 1 & _HALF
    work.calls[state[DEPTH]] = state[HEIGHT] << 32 | first_move(work, number)
    state[HEIGHT] += 1
    state[DEPTH] += 1


@kernel
def solve(work: Work, root: Any) -> None:
    state = work.state
    if work.marks[0] == 0:
        meet(work, 0)
    while state[DEPTH]:
        count_node(work, root)
        place, at = work.calls[state[DEPTH] - 1] >> 32, work.calls[state[DEPTH] - 1] & _HALF
        number = work.stack[place]
        if state[GROUP]:
            settle(work, root)
            state[SETTLED] += state[HEIGHT] - place
            state[HEIGHT], state[GROUP], state[SETBACKS] = place, 0, 0
            state[DEPTH] -= 1
        elif at < work.cells[number] >> 32:
            child = work.edges[at] >> 1
            if work.marks[child] == 0:
                meet(work, child)
            else:
                work.marks[number] = min(work.marks[number], work.marks[child])
                work.calls[state[DEPTH] - 1] += 1
        elif work.marks[number] == place + 1:
            state[GROUP] = place + 1
            if state[HEIGHT] - place > _CACHED + state[COUNT] // _CACHED:
                put_in_order(work)
        else:
            state[DEPTH] -= 1


@kernel
def put_in_order(work: Work) -> None:
    """A large group is swept by its numbers, so that memory is read in order."""
    place = least = work.state[GROUP]
    for number in range(work.state[COUNT]):
        if least <= work.marks[number] < _DONE:
            work.stack[place - 1], place = number & _HALF, place + 1


@kernel
def settle(work: Work, root: Any) -> None:
    """Give the group on top of the stack its values and its plies."""
    state = work.state
    while True:
        converge(work, root)
        while find_progress(work, root):
            pass
        is_sound = True
        for place in range(state[GROUP] - 1, state[HEIGHT]):
            if work.marks[work.stack[place]] < _DONE:
                work.values[work.stack[place]], is_sound = 0.0, False
        if is_sound:
            return
        for place in range(state[GROUP] - 1, state[HEIGHT]):
            work.marks[work.stack[place]] = 1
        state[SETBACKS] += 1
        if state[SETBACKS] > _MOST_SETBACKS:
            raise Unsettled


@kernel
def converge(work: Work, root: Any) -> None:
    """Changes shrink by a steady ratio, from which the sum of all that are still to come follows.

    If they do not shrink, values may be chasing each other round a circle. Half a step ends that.
    """
    last, step, scale = 0.0, 1.0, work.state[LARGEST]
    while (change := sweep(work, root, step)) > _STILL * scale:
        if change < last and max(change, change * change / (last - change)) <= _CLOSE * scale:
            return
        step = 0.5 if 0 < 0.999 * last <= change else 1.0
        last = change if step == 1 else 0.0


@kernel
def fetch_ahead(work: Work, place: int) -> None:
    """In a large group: a later position's cell, a nearer one's moves, and the next's children."""
    if place - work.state[GROUP] > _CACHED:
        prefetch(work.cells, work.stack[place - 24])
        prefetch(work.values, work.stack[place - 24])
        prefetch(work.edges, first_move(work, work.stack[place - 16]))
        first = first_move(work, work.stack[place - 8])
        for at in (first, first + 1, first + 2, first + 3, first + 4):
            prefetch(work.values, work.edges[at] >> 1)


@kernel
def sweep(work: Work, root: Any, step: float) -> float:
    """Gives the largest change that was called for."""
    largest = 0.0
    for place in range(work.state[HEIGHT] - 1, work.state[GROUP] - 2, -1):
        count_node(work, root)
        fetch_ahead(work, place)
        number = work.stack[place]
        first, end = first_move(work, number), work.cells[number] >> 32
        shares, old = work.cells[number] & _HALF, work.values[number]
        value = 0.0 if shares else old if first == end else -math.inf
        for at in range(first, end):
            if shares:
                value += work.shares[shares + at - first] * value_after(work, at)
            else:
                value = max(value, value_after(work, at))
        work.values[number] = value if step == 1 else old + step * (value - old)
        largest = max(largest, abs(value - old))
    return largest


@kernel
def find_progress(work: Work, root: Any) -> bool:
    """One sweep of the plies to an end. Whether any have fallen.

    A throw may be lucky, and the side that is ahead hurries. The other holds out.
    """
    slack, has_fallen = _EQUAL * work.state[LARGEST], False
    for place in range(work.state[HEIGHT] - 1, work.state[GROUP] - 2, -1):
        count_node(work, root)
        fetch_ahead(work, place)
        number = work.stack[place]
        first, end = first_move(work, number), work.cells[number] >> 32
        value, is_throw = work.values[number], work.cells[number] & _HALF != 0
        holds_out = value < 0 and not is_throw
        plies = 0 if holds_out or first == end or abs(value) <= slack else _NEVER
        for at in range(first, end if abs(value) > slack else first):
            if is_throw or value_after(work, at) >= value - slack:
                mark = work.marks[work.edges[at] >> 1]
                through = mark - _DONE + 1 if mark >= _DONE else _NEVER
                plies = max(plies, through) if holds_out else min(plies, through)
        if plies < _NEVER and not _DONE <= work.marks[number] <= _DONE + plies:
            work.marks[number], has_fallen = _DONE + plies & _HALF, True
    return has_fallen

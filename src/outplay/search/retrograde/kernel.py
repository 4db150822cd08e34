"""The kernel of retrograde analysis. A call does one phase for some span of the positions.

`LIST` numbers the positions, breadth first. There are then two ways to their values:

- `SWEEP` gives each the best that its children have so far. If every move leads one level down, a
  single sweep from the last is exact. If not, sweeps are repeated until none changes anything.
- `PLACE` and `LINK` write down each position's parents, and `SPREAD` hands each value up to them
  once. That takes four bytes a move, and a time that does not grow with the length of the game.

A position has one cell, whose lowest two bits say what it holds:

    open:      | moves into it; then where its parents are | moves still in doubt |  0  |
    waiting:   |          where its parents are            |  the next that waits | 1, 2 if lost
                                  32                                  30
    known:     | its score for the side to move: ±(margin × SPAN - plies)         |  3  |

What is never known is a draw. A phase that is halted leaves no position half done.
"""

from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import (
    Array,
    Packed,
    Storage,
    Work,
    exchange,
    kernel,
    load,
    prefetch,
    store,
)
from outplay.game.rules import MAX_MOVES
from outplay.search.bindings import GameFunctions
from outplay.search.margins import later
from outplay.search.primitives import OWN, count_node
from outplay.search.retrograde.numbering import COUNT, MERGES, numbering_of
from outplay.search.table import Table

FIND, ADD, ENTER, LIST, SWEEP, PLACE, LINK, SPREAD = range(8)
"""`FIND` and `ADD` are for the position that is given. `ENTER` fills a new index."""

AT, END, MOVES, ENDS = range(OWN, OWN + 4)
"""In `work.counters`: the span that is left, which may run backwards; and the tallies of the moves
and of the finished positions that a call has listed."""

LEVEL, CIRCLES, CHANGED, PLACED, SEEDS, HEAD, NEXT, SIZE = range(MERGES + 1, MERGES + 9)
"""In `work.state`: where the level being listed ends; whether some move does not lead to a later
one; whether a sweep has changed a score; the last parent's place; the size of the heap of ends;
the first that waits at this distance and at the next; and the size of the score at this one."""

SPAN = 2**30
NOBODY = SPAN - 1
"""No position has this number or a higher one."""

_WON, _LOST, _KNOWN = 1, 2, 3
_A_PLACE = 2**32
_LAST, _SAME_SIDE = 1, 2
"""A parent is its number, and below that these bits."""

_BATCH = 48
"""About so many children are made before any is looked up, so that their slots come in together."""
_MOST_CHILDREN = _BATCH + MAX_MOVES

STORAGE: Storage = {
    "state": Array(0, "int", shared=True),
    "positions": Array(0, "position", shared=True),
    "index": Array(0, "half", shared=True),
    "cells": Array(0, "int", shared=True),
    "parents": Array(0, "half", shared=True),
    "seeds": Array(0, "int", shared=True),
    # For each child of the positions in hand, and where those of each position begin.
    "children": Array(_MOST_CHILDREN, "position"),
    "places": Array(_MOST_CHILDREN, "unsigned"),
    "numbers": Array(_MOST_CHILDREN),
    "end_scores": Array(_MOST_CHILDREN),
    "sides": Array(_MOST_CHILDREN),
    "firsts": Array(_BATCH + 1),
}

_UNFINISHED = 1
"""In `end_scores`, where any other is a multiple of `SPAN`."""


class Unlisted(Exception):
    """A move has led somewhere else than it did before."""


@kernel
def score_in(cell: int) -> int:
    return cell >> 2 if cell & 3 == _KNOWN else 0


@kernel
def known(score: int) -> int:
    return score * 4 + _KNOWN


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, position, phase, narrow)`.

    `LIST` goes on to the next level for as long as that has fewer positions than `narrow`.
    """
    locate, find, enter = numbering_of(game, threads)

    @kernel
    def add_to(work: Work, number: int, amount: int) -> int:
        """Gives the cell as it then is."""
        while True:
            cell = load(work.cells, number)
            if not threads:
                work.cells[number] = cell + amount
                return cell + amount
            if exchange(work.cells, number, cell, cell + amount):
                return cell + amount

    @kernel
    def add_children(work: Work, phase: int, position: Any, first: int) -> int:
        """Gives where they end. A finished one's score is taken to be the first player's."""
        end = game.moves(work, position, first)
        if end == first:
            game.no_moves(position)
        for at in range(first, end):
            count_node(work, position)
            work.children[at] = child = game.play(position, work.moves[at])
            margin = game.result(child)
            work.end_scores[at] = _UNFINISHED if margin is None else margin * SPAN
            work.sides[at] = game.turn(child) if margin is None and phase != LIST else 0
            work.places[at] = locate(work, child, margin is None)
        return end

    @kernel
    def find_children(work: Work, phase: int, end: int) -> None:
        for at in range(end):
            is_open = work.end_scores[at] == _UNFINISHED
            if is_open or phase != SWEEP:
                number = find(work, work.children[at], work.places[at], phase == LIST, is_open)
                if number < 0:
                    raise Unlisted
                work.numbers[at] = number
                prefetch(work.cells, number)

    @kernel
    def count_moves(work: Work, number: int, first: int, end: int) -> None:
        add_to(work, number, end - first << 2)
        work.counters[MOVES] += end - first
        for at in range(first, end):
            add_to(work, work.numbers[at], _A_PLACE)
            goes_back = work.numbers[at] < work.state[LEVEL] and work.end_scores[at] == _UNFINISHED
            if goes_back and not load(work.state, CIRCLES):
                store(work.state, CIRCLES, 1)

    @kernel
    def take_the_best(work: Work, number: int, first: int, end: int) -> None:
        best, mover = -(2**62), game.turn(work.positions[number])
        for at in range(first, end):
            score = work.end_scores[at]
            if score == _UNFINISHED:
                score = score_in(load(work.cells, work.numbers[at]))
            best = max(best, later(score if work.sides[at] == mover else -score))
        if best != score_in(load(work.cells, number)):
            store(work.cells, number, known(best))
            if not load(work.state, CHANGED):
                store(work.state, CHANGED, 1)

    @kernel
    def link(work: Work, number: int, first: int, end: int) -> None:
        mover = game.turn(work.positions[number])
        for at in range(first, end):
            place = add_to(work, work.numbers[at], -_A_PLACE) >> 32
            parent = number << 2 | (_SAME_SIDE if work.sides[at] == mover else 0)
            store(work.parents, place, load(work.parents, place) | parent)

    @kernel
    def place(work: Work, number: int, margin: int) -> None:
        """Leave room for a position's parents, and put an end that somebody wins on the heap."""
        cell, last = work.cells[number], work.state[PLACED]
        if cell >> 32:  # Else it is the root, and place 0 gives it itself for a parent.
            work.state[PLACED] = last = last + (cell >> 32)
            work.cells[number] = (last + 1) * _A_PLACE + cell % _A_PLACE
            store(work.parents, last, _LAST)
        if margin:
            push(work, (abs(margin) * SPAN + NOBODY - number) * 2 + (margin < 0))

    @kernel
    def gather(work: Work, phase: int, way: int) -> int:
        """The part of a batch that can be halted, and is harmless to do twice. Gives its size."""
        number, count, end = work.counters[AT], 0, 0
        while number != work.counters[END] and count < _BATCH and end < _BATCH:
            position = work.positions[number]
            is_open = game.result(position) is None
            if phase in (ENTER, PLACE):
                count_node(work, position)
                work.places[count] = locate(work, position, is_open) if phase == ENTER else 0
            elif is_open:
                end = add_children(work, phase, position, end)
            number, count = number + way, count + 1
            work.firsts[count] = end
        find_children(work, phase, end)
        return count

    @kernel
    def finish(work: Work, phase: int, number: int, n: int) -> None:
        """The rest, for its nth position. Once that writes, it runs none of the game's code."""
        first, end = work.firsts[n], work.firsts[n + 1]
        if phase == ENTER:
            enter(work, work.places[n], number)
        elif phase == PLACE:
            place(work, number, game.result(work.positions[number]) or 0)
        elif first == end:
            work.counters[ENDS] += 1
        elif phase == LIST:
            count_moves(work, number, first, end)
        elif phase == SWEEP:
            take_the_best(work, number, first, end)
        else:
            link(work, number, first, end)

    @kernel
    def start(work: Work, position: Packed, phase: int, narrow: int) -> int:
        if phase <= ADD:
            is_open = game.result(position) is None
            return find(work, position, locate(work, position, is_open), phase == ADD, is_open)
        if phase == SPREAD:
            spread(work, position)
            return 0
        counters = work.counters
        while counters[AT] != counters[END]:
            way = 1 if counters[AT] < counters[END] else -1
            for n in range(gather(work, phase, way)):
                finish(work, phase, counters[AT], n)
                counters[AT] += way
            if counters[AT] == counters[END] and load(work.state, COUNT) < counters[END] + narrow:
                counters[END] = work.state[LEVEL] = load(work.state, COUNT)
        return 0

    return start


@kernel
def spread(work: Work, root: Any) -> None:
    """Settle positions by the size of their scores: largest margin first, and then nearest end.

    In that order, the winner's best move is the first to be reached, and the loser's the last.
    """
    state = work.state
    while True:
        count_node(work, root)
        margin = work.seeds[0] // (2 * SPAN) if state[SEEDS] else 0
        if state[HEAD] != NOBODY:
            settle(work, state[HEAD])
        elif margin and (state[NEXT] == NOBODY or state[SIZE] == margin * SPAN + 1):
            seed, state[SIZE] = pop(work), margin * SPAN + 1
            wait(work, NOBODY - (seed >> 1 & NOBODY), _LOST if seed & 1 else _WON)
        elif state[NEXT] != NOBODY:
            state[HEAD], state[NEXT] = state[NEXT], NOBODY
            state[SIZE] -= 1
        else:
            return


@kernel
def settle(work: Work, number: int) -> None:
    cell = work.cells[number]
    is_won, at = cell & 3 == _WON, cell >> 32
    work.state[HEAD] = cell >> 2 & NOBODY
    work.cells[number] = known(work.state[SIZE] if is_won else -work.state[SIZE])
    while True:
        link = load(work.parents, at)
        parent, wins = link >> 2, is_won == (link & _SAME_SIDE != 0)
        cell = work.cells[parent]
        if cell & 3 == 0:
            if wins or cell >> 2 & NOBODY == 1:
                wait(work, parent, _WON if wins else _LOST)
            else:
                work.cells[parent] = cell - 4
        if link & _LAST:
            return
        at += 1


@kernel
def wait(work: Work, number: int, outcome: int) -> None:
    work.cells[number] = (work.cells[number] >> 32) * _A_PLACE + work.state[NEXT] * 4 + outcome
    work.state[NEXT] = number


@kernel
def push(work: Work, seed: int) -> None:
    at = work.state[SEEDS]
    work.state[SEEDS] += 1
    while at and work.seeds[at - 1 >> 1] < seed:
        work.seeds[at] = work.seeds[at - 1 >> 1]
        at = at - 1 >> 1
    work.seeds[at] = seed


@kernel
def pop(work: Work) -> int:
    """The largest on the heap."""
    size = work.state[SEEDS] = work.state[SEEDS] - 1
    largest, moved, at = work.seeds[0], work.seeds[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and work.seeds[child + 1] > work.seeds[child]
        if work.seeds[child] <= moved:
            break
        work.seeds[at], at = work.seeds[child], child
    work.seeds[at] = moved
    return int(largest)

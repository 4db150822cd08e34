"""The kernel that plays games against itself, and leaves each position with what it was worth.

A move is that of plain minimax to a depth, the first of equals in a shuffled order. So a game
depends on its number and the evaluation alone, and not on the back end, the thread or a table.

A sample is some words that describe a position, and then a tag:

    | half of a side | the value to learn, for that side | the game's outcome + 1 | side % 2 |
            2                        16                              2                 1
"""

import math
from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Array, Packed, Storage, Work, kernel
from outplay.hooks import SPAN
from outplay.search import alphabeta
from outplay.search.alphabeta.kernel import INFINITE, PROVEN, searching
from outplay.search.bindings import GameFunctions
from outplay.search.evaluation import SCALE
from outplay.search.kernels import Kernel
from outplay.search.margins import RANKED
from outplay.search.network.worth import worth_of
from outplay.search.primitives import PERSPECTIVE, count_node
from outplay.search.randomness import below, sow
from outplay.search.table import NO_TABLE, Table, TableLayout

LONGEST = 400
"""A game is broken off after so many plies, as play may circle for ever."""

ROOM = 2**17
"""The words of samples that one call can leave."""

UNTOLD = 2
"""The outcome of a sample from the opening, whose random moves no value could foresee."""

_FULL, _TAG = 2**15 - 1, 2**21 - 1

MOST_TERMS = 256

# Places in `work.settings`.
DEPTH, OPENING, EXPLORING, MEMORY, MARGIN, WORDS, TERMS = range(7)
# Places in `work.tally`.
FILLED, PLIES, POINTS = range(3)

A_WIN = 2**12
"""In `POINTS`."""

PATIENCE = 0.997
"""What is left of a value one ply earlier. It makes a quick win worth more than a slow one."""


@kernel
def tag_of(value: float, outcome: int, side: int) -> int:
    return (
        side >> 1 << 19 | round(_FULL + _FULL * value) << 3 | outcome + 1 << 1 | side & 1
    ) & _TAG


@kernel
def value_of(tag: int) -> float:
    """From -1 to 1."""
    return (tag >> 3 & 0xFFFF) / _FULL - 1


def outcome_of(tag: int) -> int:
    return (tag >> 1 & 3) - 1


@kernel
def side_of(tag: int) -> int:
    return tag >> 18 & 6 | tag & 1


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, start, seed, number of the first game, games) -> games played`.

    It stops early when there may be no room for another game's samples. Two games in a row have
    the same opening. The first player of an even one has the first half of `work.factors`.
    """
    visit, is_ranked = searching(game, NO_TABLE), game.largest_margin == RANKED.largest

    @kernel
    def worth(work: Work, steps: int) -> float:
        size = abs(steps)
        # A rank is a float's bits, which are nearly its logarithm.
        margin = math.exp((size / 2**23 - 127) * math.log(2)) if is_ranked and size else 1.0 * size
        return worth_of(margin if steps > 0 else -margin, work.settings[MARGIN])

    @kernel
    def expected(work: Work, value: int) -> float:
        if abs(value) < PROVEN:
            return math.tanh(value / SCALE)
        steps = (abs(value) - PROVEN + SPAN - 1) // SPAN
        return worth(work, steps if value > 0 else -steps)

    @kernel
    def weigh(work: Work, player: int) -> None:
        terms = int(work.settings[TERMS])
        for n in range(terms):
            work.weights[n] = work.factors[player * MOST_TERMS + n]

    @kernel
    def describe(work: Work, position: Any, mover: int, at: int) -> None:
        """The network's inputs; or with no network, what each policy says."""
        words = int(work.settings[WORDS])
        if words:
            game.evaluate(work, position, mover)
        for n in range(words):
            work.samples[at + n] = work.inputs[n]
        for n in range(0 if words else int(work.settings[TERMS])):
            for other in range(int(work.settings[TERMS])):
                work.weights[other] = 1.0 if other == n else 0.0
            work.samples[at + n] = game.evaluate(work, position, mover) & 2**64 - 1

    @kernel
    def shuffled_moves(work: Work, position: Any) -> int:
        count = 0 if game.promising is None else game.promising(work, position, 0)
        count = count or game.moves(work, position, 0)
        if count == 0:
            game.no_moves(position)
        for n in range(1, count):
            other = below(work, n + 1)
            move = work.moves[n]
            work.moves[n] = work.moves[other]
            work.moves[other] = move
        return count

    @kernel
    def best_move(work: Work, position: Any, count: int, depth: int) -> tuple[int, int]:
        """Its place in `work.moves`, and its value. A glance at each move settles their order."""
        mover, best, choice = game.turn(position), -INFINITE, 0
        work.counters[PERSPECTIVE] = mover
        for at in range(count):
            child = game.play(position, work.moves[at])
            work.ranks[at] = visit(work, child, mover, 0, -INFINITE, INFINITE, 1, count)
        for _ in range(count if depth > 1 else 1):
            at = 0
            for other in range(1, count):
                at = other if work.ranks[other] > work.ranks[at] else at
            value, work.ranks[at] = work.ranks[at], -INFINITE
            if depth > 1:
                child = game.play(position, work.moves[at])
                value = visit(work, child, mover, depth - 1, best, INFINITE, 1, count)
            if value > best:
                best, choice = value, at
        return choice, best

    @kernel
    def play_game(work: Work, position: Any, number: int, width: int) -> None:
        settings, first, plies = work.settings, work.tally[FILLED], 0
        opening = int(settings[OPENING])
        opening -= below(work, opening + 1) if settings[EXPLORING] else 0
        margin = game.result(position)
        while margin is None and plies < LONGEST:
            count_node(work, position)
            mover, count = game.turn(position), shuffled_moves(work, position)
            at = first + plies * width
            weigh(work, mover ^ number & 1)
            describe(work, position, mover, at)
            weigh(work, mover ^ number & 1)
            choice, value = best_move(work, position, count, int(settings[DEPTH]))
            strays = plies < opening or below(work, 10_000) < 10_000 * settings[EXPLORING]
            work.values[plies], work.strayed[plies] = expected(work, value), strays and choice != 0
            work.samples[at + width - 1] = mover
            position = game.play(position, work.moves[0 if strays else choice])
            margin, plies = game.result(position), plies + 1

        # From the end back, each value is mixed with what came of it, unless the move was random.
        outcome = 0 if margin is None else (margin > 0) - (margin < 0)
        later = 0.0 if margin is None else worth(work, margin)
        for ply in range(plies - 1, -1, -1):
            at = first + (ply + 1) * width - 1
            side = side_of(work.samples[at])
            sign = 1 - 2 * side
            cut = work.strayed[ply] or (margin is None and ply == plies - 1)
            kept = 0.0 if cut else settings[MEMORY]
            value = PATIENCE * (kept * sign * later + (1 - kept) * work.values[ply])
            work.samples[at] = tag_of(value, sign * outcome if ply >= opening else UNTOLD, side)
            later = sign * value
        work.tally[FILLED] += plies * width
        work.tally[PLIES] += plies
        work.tally[POINTS] += A_WIN // 2 * (1 + (-outcome if number & 1 else outcome))

    @kernel
    def start(work: Work, position: Packed, seed: int, first: int, games: int) -> int:
        width = int(work.settings[WORDS] or work.settings[TERMS]) + 1
        work.tally[FILLED] = work.tally[PLIES] = work.tally[POINTS] = 0
        for n in range(games):
            if work.tally[FILLED] + LONGEST * width > ROOM:
                return n
            sow(work, seed, first + n if work.settings[EXPLORING] else first + n >> 1)
            play_game(work, position, first + n, width)
        return games

    return start


STORAGE: Storage = {
    **alphabeta.KERNEL.storage(TableLayout()),
    "settings": Array(8, "float"),
    "factors": Array(2 * MOST_TERMS, "float"),
    "tally": Array(3),
    "values": Array(LONGEST, "float"),
    "strayed": Array(LONGEST),
    "samples": Array(ROOM, "unsigned"),
}

KERNEL = Kernel(
    "self-play", build, lambda layout: STORAGE, size=lambda layout, nodes, room: 8, evaluates=True
)

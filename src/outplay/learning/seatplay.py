"""The kernel of self-play for a game that is no duel. It is driven like `selfplay`, one ply deep.

A position gives a sample for each seat, or with two seats for the side to move. Its target is what
one ply shows: the mean over the throws, or the best move's worth. To that is added a part of what
the later plies changed in *their* values. So the luck of the throws never enters a target.
"""

from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Array, Packed, Work, kernel
from outplay.game.payoffs import MAX_SEATS
from outplay.learning import selfplay
from outplay.learning.selfplay import (
    A_WIN,
    EXPLORING,
    FILLED,
    MEMORY,
    MOST_TERMS,
    OPENING,
    PATIENCE,
    PLIES,
    POINTS,
    ROOM,
    TERMS,
    UNTOLD,
    WORDS,
    side_of,
    tag_of,
)
from outplay.search import stakes
from outplay.search.bindings import GameFunctions
from outplay.search.kernels import Kernel
from outplay.search.primitives import count_node
from outplay.search.randomness import below, sow, thrown
from outplay.search.stakes import squashed, worths_of
from outplay.search.table import Table

LONGEST = 1500


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, start, seed, number of the first game, games) -> games played`.

    Two games in a row single out the same seat. In the even one it alone has the first half of
    `work.factors`, and in the odd one it alone has the second.
    """
    (seats, has_chance), (final, guessed, endless) = game.form, worths_of(game)
    payoffs: Any = game.payoffs
    tracked = 1 if seats == 2 else seats
    """With two seats, the first player's worth tells both."""
    patience = 1.0 if has_chance else PATIENCE

    @kernel
    def worth(work: Work, position: Any, seat: int) -> float:
        count_node(work, position)
        if game.result(position) is None:
            return guessed(work, position, seat)
        payoffs(work, position)
        return final(work, seat)

    @kernel
    def unit_of(work: Work, value: float) -> float:
        return squashed(work, value) if seats == 1 else max(-1.0, min(value, 1.0))

    @kernel
    def best_move(work: Work, position: Any, count: int) -> int:
        """Of equals, the first from a random place on."""
        mover, first, best, choice = game.turn(position), below(work, count), 0.0, -1
        for n in range(count if count > 1 else 0):
            at = (first + n) % count
            value = worth(work, game.play(position, work.moves[at]), mover)
            if choice < 0 or value > best:
                best, choice = value, at
        return max(choice, 0)

    @kernel
    def look_ahead(work: Work, position: Any, ply: int, first: int, end: int) -> None:
        """The mean worth after these moves."""
        total = 0.0
        for seat in range(tracked):
            work.ahead[ply * tracked + seat] = 0.0
        for at in range(first, end):
            child = game.play(position, work.moves[at])
            weight = work.odds[at] if end > first + 1 else 1.0
            total += weight
            for seat in range(tracked):
                work.ahead[ply * tracked + seat] += weight * worth(work, child, seat)
        for seat in range(tracked):
            work.ahead[ply * tracked + seat] /= total

    @kernel
    def describe(work: Work, position: Any, ply: int, at: int, width: int) -> None:
        for seat in range(tracked):
            work.values[ply * tracked + seat] = guessed(work, position, seat)
            side = game.turn(position) if seats == 2 else seat
            for n in range(width - 1):
                work.samples[at + seat * width + n] = work.inputs[n]
            work.samples[at + (seat + 1) * width - 1] = tag_of(0.0, UNTOLD, side)

    @kernel
    def play_game(work: Work, position: Any, number: int, width: int, longest: int) -> None:
        settings, first, plies = work.settings, work.tally[FILLED], 0
        singled, opening = number // 2 % seats, int(settings[OPENING])
        opening -= below(work, opening + 1) if settings[EXPLORING] else 0
        while game.result(position) is None and plies < longest:
            half = (game.turn(position) != singled) ^ number & 1
            for n in range(int(settings[TERMS])):
                work.weights[n] = work.factors[half * MOST_TERMS + n]
            describe(work, position, plies, first + plies * tracked * width, width)
            count = game.moves(work, position, 0)
            if count == 0:
                game.no_moves(position)
            if has_chance and work.odds[0]:
                look_ahead(work, position, plies, 0, count)
                choice = taken = thrown(work, count)
            else:
                choice = best_move(work, position, count)
                look_ahead(work, position, plies, choice, choice + 1)
                strays = plies < opening or below(work, 10_000) < 10_000 * settings[EXPLORING]
                taken = below(work, count) if strays else choice
            work.strayed[plies] = taken != choice
            position, plies = game.play(position, work.moves[taken]), plies + 1

        for seat in range(tracked):
            surprise, even = 0.0, endless(work)
            for ply in range(plies - 1, -1, -1):
                at = first + (ply * tracked + seat + 1) * width - 1
                kept = 0.0 if work.strayed[ply] else settings[MEMORY]
                value = work.ahead[ply * tracked + seat] + kept * surprise
                value = even + patience * (value - even)
                surprise = value - work.values[ply * tracked + seat]
                side = side_of(work.samples[at])
                sign = -1 if seats == 2 and side else 1
                work.samples[at] = tag_of(sign * unit_of(work, value), UNTOLD, side)
        is_over = game.result(position) is not None
        won = unit_of(work, worth(work, position, singled) if is_over else endless(work))
        work.tally[FILLED] += plies * tracked * width
        work.tally[PLIES] += plies * tracked
        work.tally[POINTS] += round(A_WIN / 2 * (1 - won if number & 1 else 1 + won))

    @kernel
    def start(work: Work, position: Packed, seed: int, first: int, games: int) -> int:
        width = int(work.settings[WORDS]) + 1
        longest = min(LONGEST, ROOM // (tracked * width))
        work.tally[FILLED] = work.tally[PLIES] = work.tally[POINTS] = 0
        for n in range(games):
            if work.tally[FILLED] + longest * tracked * width > ROOM:
                return n
            sow(work, seed, first + n if work.settings[EXPLORING] else first + n >> 1)
            play_game(work, position, first + n, width, longest)
        return games

    return start


_STORAGE = {
    **{name: selfplay.STORAGE[name] for name in ("settings", "factors", "tally", "samples")},
    **dict.fromkeys(("values", "ahead"), Array(LONGEST * MAX_SEATS, "float")),
    "strayed": Array(LONGEST),
    **stakes.STORAGE,
}

KERNEL = Kernel(
    "self-play", build, lambda layout: _STORAGE, size=lambda layout, nodes, room: 8, evaluates=True
)

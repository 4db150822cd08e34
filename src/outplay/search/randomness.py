"""Random numbers for kernels, the same in Python and natively."""

from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Work, kernel
from outplay.game.rules import MAX_MOVES
from outplay.search.bindings import GameFunctions
from outplay.search.primitives import SEED

_MASK = 2**63 - 1


@kernel
def sow(work: Work, seed: int, number: int) -> None:
    """Begin one of a seed's many sequences. Those of neighbouring numbers are unalike."""
    state = seed + number * 0x1E37_79B9_7F4A_7C15 & _MASK
    for _ in range(2):
        state = (state ^ state >> 31) * 0x3F58_476D_1CE4_E5B9 & _MASK
    work.counters[SEED] = state ^ state >> 31


@kernel
def below(work: Work, count: int) -> int:
    """A random number below `count`, from the high bits of a linear congruential sequence."""
    state: int = (work.counters[SEED] * 6364136223846793005 + 1442695040888963407) & _MASK
    work.counters[SEED] = state
    return (state >> 31) * (count & 0x7FFF_FFFF) >> 32


@kernel
def thrown(work: Work, count: int) -> int:
    """The place of one of so many throws, drawn by `work.odds`."""
    total, reached, uneven = 0.0, 0.0, 0
    for at in range(1, count):
        uneven += work.odds[at] != work.odds[0]
    if not uneven:  # A fair die, whose throw then need not wait for the sums.
        return below(work, count)
    for at in range(count):
        total += work.odds[at]
    mark, found = total * (below(work, 2**30) + 0.5) / 2**30, 0
    for at in range(count - 1):
        reached += work.odds[at]
        found += reached <= mark
    return found


def random_mover(game: GameFunctions) -> Callable[[Work, Any], int]:
    has_chance = game.form.has_chance

    @kernel
    def random_move(work: Work, position: Any) -> int:
        """The place in `work.moves` of a legal move. All but throws are equally likely."""
        if game.some_moves is not None:
            # Rejection sampling: draw among the sure moves and the candidates until one is legal.
            sure, candidates = game.some_moves(work, position, 0)
            for _ in range(2 + candidates // 4 if sure + candidates <= MAX_MOVES else 0):
                n = below(work, sure + candidates)
                if n < sure:
                    return n
                if game.some_moves(work, position, n - sure + 1)[0] > sure:
                    at = 0
                    while at < sure and work.moves[at] == work.moves[MAX_MOVES + at]:
                        at += 1
                    return MAX_MOVES + at
        count = game.moves(work, position, 0)
        if count == 0:
            game.no_moves(position)
        return thrown(work, count) if has_chance and work.odds[0] else below(work, count)

    return random_move

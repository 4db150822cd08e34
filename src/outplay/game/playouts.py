"""Random games, which repeat from a seed."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from outplay.game import MAX_PLIES, Move, Position, rules


class Ply(NamedTuple):
    """One move of a playout: those on offer, the one that was drawn, and where it led."""

    choices: list[Move]
    move: Move
    position: Position


def playout(
    position: Position,
    rng: random.Random,
    plies: int = MAX_PLIES,
    choices: Callable[[Position], list[Move]] = rules.legal_moves,
) -> Iterator[Ply]:
    """Play until the game ends, or for so many moves. Throws go by their weights.

    An arena that resumes draws its openings again, so each ply takes one `choice` and no more.
    """
    for _ in range(plies):
        if not (moves := choices(position)):
            return
        if throws := rules.throws_of(position):
            moves, odds = map(list, zip(*throws, strict=True))
        move = rng.choices(moves, odds)[0] if throws else rng.choice(moves)
        position = rules.after(position, move)
        yield Ply(moves, move, position)

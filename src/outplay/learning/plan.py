"""What is settled about a game before any learning: its network, and how its games are played."""

import math
import random
import statistics
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from outplay.compiler.primitives import Work
from outplay.errors import InvalidInput
from outplay.game import Position, rules
from outplay.game.cost import counting_calls
from outplay.game.playouts import playout
from outplay.game.values import copy_of
from outplay.learning.survey import inputs_for
from outplay.learning.symmetries import images_of
from outplay.learning.wandering import Wanderings, wander
from outplay.search.bindings import end_of
from outplay.search.network.inputs import Parts
from outplay.search.network.kernel import MOST_INPUTS, Design, reading, storage_for

_WIDTH, _STAGES = 128, 8
_FEATURES = MOST_INPUTS // 4
_COUNTED = 30
_ASKED = 2000
"""So many positions are looked at more closely, in Python."""


class Habits(NamedTuple):
    """What random games show."""

    choices: float
    plies: float
    usual_margin: float
    """0 if all wins are alike."""
    calls: int
    """What a move costs: Python's calls and returns, rounded up to a power of two."""
    is_duel: bool = True


class Plan(NamedTuple):
    habits: Habits
    design: Design
    images: list[list[int]]


def habits_from(start: Position, games: Wanderings) -> Habits:
    sizes = [abs(margin) for margin in games.margins if margin]
    is_duel = rules.form_of(start).is_duel
    usual_margin = statistics.fmean(sizes) if len(set(sizes)) > 1 and is_duel else 0.0
    return Habits(games.choices, games.plies, usual_margin, _calls(start), is_duel)


def _calls(start: Position) -> int:
    """They are counted, and not timed, so that every run finds the same."""
    game, line = type(start), list(playout(start, random.Random(0), _COUNTED))
    before = [start, *(ply.position for ply in line)]
    copies = [(copy_of(one), copy_of(ply.move)) for one, ply in zip(before, line, strict=False)]
    with suppress(Exception), counting_calls() as calls:
        for position, move in copies:
            child = game.play(position, move)
            game.result(position if child is None else child)
    return 1 << (calls[0] // len(line)).bit_length()


def plan_for(start: Position, design: Design | None = None) -> Plan:
    games = wander(start)
    design = design or _design_for(start, games.positions)
    images = images_of(start, bits_of(design, start), design.inputs)
    return Plan(habits_from(start, games), design, images)


def _design_for(start: Position, positions: list[Position]) -> Design:
    """A network is never asked about a finished position, and a hook may not be."""
    unfinished = (one for one in positions if end_of(one) is None)
    some, hook = list(islice(unfinished, _ASKED)), rules.hook(start, "features")
    features = inputs_for([rules.ask(hook, one) for one in some], _FEATURES) if hook else None
    fields = inputs_for(positions, MOST_INPUTS - 1 - (features.size if features else 0))
    if not (fields or features):
        raise InvalidInput(
            f"No field of {type(start).__name__} can be learned from. Keep the board in numbers, "
            "strs, containers or objects, or return it from a @hooks.features method."
        )
    design = Design(fields or Parts(()), features, _WIDTH, (), rules.seats_of(start))
    counts = [bits.bit_count() for bits in map(bits_of(design, start), some[::3])]
    cuts = {math.ceil(cut) for cut in statistics.quantiles(2 * counts, n=_STAGES)}
    return replace(design, stages=tuple(sorted(cuts - {min(counts)})))


def bits_of(design: Design, start: Position) -> Callable[[Position], int]:
    """A function that gives a position's inputs as the bits of an int."""
    read, work = reading(design, rules.hook(start, "features")), Work(storage_for([design]))

    def inputs_of(position: Position) -> int:
        with rules.blaming_the_game():
            read(work, copy_of(position))
        return sum(word << 64 * n for n, word in enumerate(work.inputs))

    return inputs_of

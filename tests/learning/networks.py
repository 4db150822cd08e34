"""Models with random weights, and a plain evaluation that every faster one must agree with."""

import random
from array import array

from outplay import Model
from outplay.engine.model import Learned, parts_of, subject_of
from outplay.game import rules
from outplay.game.playouts import playout
from outplay.learning.plan import bits_of, plan_for


def random_model(start, seed=0, size=40, usual_margin=None):
    plan, rng = plan_for(start), random.Random(seed)
    design = plan.design
    sizes = ([size] * design.inputs + [60] * (design.bank - design.inputs)) * 2
    weights = array("h", [rng.randint(-n, n) for n in sizes for _ in range(design.width)])
    usual = plan.habits.usual_margin if usual_margin is None else usual_margin
    return Model(design, weights.tobytes(), subject_of(start), Learned(0, seed, 1.0, usual))


def plain_value(model, position, player):
    design, weights = parts_of(model).design, memoryview(parts_of(model).weights).cast("h")
    inputs, side = bits_of(design, position)(position), rules.turn_of(position)

    def row(number):
        first = (side * design.bank + number) * design.width
        return weights[first : first + design.width]

    rows = [row(number) for number in range(design.inputs) if inputs >> number & 1]
    sums = [(sum(column) + 2**15) % 2**16 - 2**15 for column in zip(*rows, strict=True)]
    head = row(design.inputs + sum(len(rows) >= first for first in design.stages))
    total = sum(min(max(0, unit), 181) ** 2 * by for unit, by in zip(sums, head, strict=True))
    return (total if player == side else -total) / (181**2 * 128)


def unfinished_positions(start, games, plies=1000):
    lines = (playout(start, random.Random(seed), plies) for seed in range(games))
    positions = (ply.position for line in lines for ply in line)
    return [position for position in positions if rules.result_of(position) is None]

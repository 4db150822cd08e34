"""The kernel that fits a network to samples, in 32-bit floats.

Each row of the network is a sum of *parameter* rows, as `kinship` says. A step adds up the gradient
of a batch of samples, hands it on to the parameters, moves each by RMSprop, and forms the rows
anew. What plays is a running average of the rows, which is steadier than they are.
"""

import math
from collections.abc import Callable

from outplay.compiler.lanes import clamp, dot, load_lanes, roots, rounded, store_lanes, under
from outplay.compiler.primitives import Array, Packed, Storage, Work, kernel, prefetch
from outplay.learning.selfplay import side_of, value_of
from outplay.search.network.kernel import HEAD, HEAD_ONE, MOST_INPUTS, ONE, WIDEST
from outplay.search.randomness import below, sow

# Places in `work.sizes`, and in `work.rates`.
INPUTS, WORDS, BANK, PARAMETERS, IMAGES, BATCH, CAPACITY, OLDEST, HELD, ROWS = range(10)
RATE, BLEND, LOSS = range(3)

_BLOCK = 64
"""So many floats stay in registers."""

_FORGETTING, _DECAY = 0.005, 0.01

_LEAST_SQUARE = 1e-4
"""It keeps a rare input's steps small, and keeps the floats from becoming slow subnormal ones."""

_LARGEST_WEIGHT = 8.0

STORAGE: Storage = {
    "counters": Array(16),
    "sizes": Array(10),
    "rates": Array(3, "float"),
    "active": Array(MOST_INPUTS + 1),
    "units": Array(WIDEST, "single"),
    # As the network is laid out.
    **dict.fromkeys(("rows", "slopes", "average"), Array(0, "single", shared=True)),
    "network": Array(0, "short", shared=True),
    # A row for each parameter.
    **dict.fromkeys(("parameters", "shares", "squares"), Array(0, "single", shared=True)),
    # A row's terms begin at its place in `firsts`. Each is a parameter and a degree.
    **dict.fromkeys(("firsts", "sources"), Array(0, shared=True)),
    "degrees": Array(0, "float", shared=True),
    # Where each symmetry takes each input, and the head's row for each count of inputs.
    **dict.fromkeys(("images", "heads"), Array(0, shared=True)),
    # A ring, of which `HELD` from `OLDEST` on are learned from.
    "samples": Array(0, "unsigned", shared=True),
}


def build(width: int) -> Callable[..., int]:
    """The kernel: `(work, anything, seed, round, steps) -> 0`. It leaves `work.network`."""
    block = min(_BLOCK, width)

    @kernel
    def list_inputs(work: Work, at: int, image: int) -> int:
        """A sample's rows in a mirror, and then its head's. 0 if an input has no image there."""
        words, count, known = work.sizes[WORDS], 0, True
        bank = side_of(work.samples[at + words]) * work.sizes[BANK]
        for word in range(words):
            bits = work.samples[at + word]
            while bits:
                bit = ((bits & -bits) - 1).bit_count() & 63
                bits &= bits - 1
                found = work.images[64 * (image * words + word) + bit]
                known &= found >= 0
                work.active[count] = (bank + found) * width
                count += 1
        work.active[count] = (bank + work.heads[count]) * width
        return count if known else 0

    @kernel
    def study(work: Work, at: int) -> None:
        """Add one sample's gradient to `work.slopes`."""
        count = list_inputs(work, at, below(work, work.sizes[IMAGES])) or list_inputs(work, at, 0)
        head, value = work.active[count], 0.0
        for part in range(0, width, block):
            sums = load_lanes(work.rows, work.active[0] + part, block)
            for n in range(1, count):
                sums = sums + load_lanes(work.rows, work.active[n] + part, block)
            units = clamp(sums, 0.0, 1.0)
            store_lanes(work.units, part, units)
            value += dot(units * units, load_lanes(work.rows, head + part, block))
        # This is also the slope of the cross-entropy, which is what descends.
        error = math.tanh(value) - value_of(work.samples[at + work.sizes[WORDS]])
        work.rates[LOSS] += error * error
        for part in range(0, width, block):
            units = load_lanes(work.units, part, block)
            slope = load_lanes(work.slopes, head + part, block) + units * units * error
            store_lanes(work.slopes, head + part, slope)
            slope = load_lanes(work.rows, head + part, block) * units * under(units, 1.0)
            slope = slope * (2 * error)
            for n in range(count):
                row = work.active[n] + part
                store_lanes(work.slopes, row, load_lanes(work.slopes, row, block) + slope)

    @kernel
    def descend(work: Work) -> None:
        for row in range(work.sizes[ROWS]):
            for part in range(0, width, block):
                slope = load_lanes(work.slopes, row * width + part, block)
                for term in range(work.firsts[row], work.firsts[row + 1]):
                    at = work.sources[term] * width + part
                    share = load_lanes(work.shares, at, block) + slope * work.degrees[term]
                    store_lanes(work.shares, at, share)
                store_lanes(work.slopes, row * width + part, slope * 0.0)
        rate = work.rates[RATE]
        for at in range(0, work.sizes[PARAMETERS] * width, 16):
            share, square = load_lanes(work.shares, at, 16), load_lanes(work.squares, at, 16)
            square = square + (share * share + _LEAST_SQUARE - square) * _FORGETTING
            kept = load_lanes(work.parameters, at, 16) * (1 - _DECAY * rate)
            store_lanes(work.parameters, at, kept - share * rate / roots(square))
            store_lanes(work.squares, at, square)
            store_lanes(work.shares, at, share * 0.0)

    @kernel
    def form_rows(work: Work) -> None:
        sizes = work.sizes
        for row in range(sizes[ROWS]):
            limit = _LARGEST_WEIGHT if row % sizes[BANK] < sizes[INPUTS] else HEAD / HEAD_ONE
            for part in range(0, width, block):
                sums = load_lanes(work.slopes, row * width + part, block)  # All zeros.
                for term in range(work.firsts[row], work.firsts[row + 1]):
                    source = load_lanes(work.parameters, work.sources[term] * width + part, block)
                    sums = sums + source * work.degrees[term]
                store_lanes(work.rows, row * width + part, clamp(sums, -limit, limit))

    @kernel
    def round_off(work: Work) -> None:
        sizes = work.sizes
        for row in range(sizes[ROWS]):
            one = ONE if row % sizes[BANK] < sizes[INPUTS] else HEAD_ONE
            for at in range(row * width, (row + 1) * width, 16):
                average = load_lanes(work.average, at, 16)
                average = average + (load_lanes(work.rows, at, 16) - average) * work.rates[BLEND]
                store_lanes(work.average, at, average)
                store_lanes(work.network, at, rounded(average * one))

    @kernel
    def draw(work: Work) -> int:
        """The first word of a sample."""
        place: int = work.sizes[OLDEST] + below(work, work.sizes[HELD])
        place -= work.sizes[CAPACITY] if place >= work.sizes[CAPACITY] else 0
        return place * int(work.sizes[WORDS] + 1)

    @kernel
    def train(work: Work, nothing: Packed, seed: int, number: int, steps: int) -> int:
        sow(work, seed, number)
        form_rows(work)
        coming = draw(work)
        for _ in range(steps):
            for _ in range(work.sizes[BATCH]):
                at, coming = coming, draw(work)
                prefetch(work.samples, coming)
                prefetch(work.samples, coming + work.sizes[WORDS])
                study(work, at)
            descend(work)
            form_rows(work)
        round_off(work)
        return 0

    return train

"""The network, in whole numbers: one hidden layer, kept up to date by the inputs that change.

Each side to move has a bank of rows, and a row has a 16-bit weight for each hidden unit:

    | side 0: a row for each input | a head for each stage | side 1: the same |

With other than two seats, each seat has a bank, which gives its value whoever is to move.

A unit is the sum of the rows of the inputs that are on, cut to 0..`ONE` and squared. The value, for
the side to move, is the units weighed by the head of the stage. Input 0 is always on, and the stage
goes by how many are on, which in most games is the number of pieces.

A thread keeps the inputs and the sums of the last position that it evaluated for each side. The
next is nearly always a close relative, so few rows are added, and no position need carry any sums.
Sums wrap, so they come out the same by whatever way they were reached.
"""

import random
from array import array
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from outplay.compiler.lanes import clamp, dot, load_lanes, store_lanes
from outplay.compiler.primitives import Array, Storage, Work, kernel
from outplay.search.network.inputs import Inputs

ONE = 181
"""A unit's sum at which it is full. Its square just fits in 16 bits."""

HEAD, HEAD_ONE = 255, 128
"""The largest weight in a head, with which `WIDEST` units fit in 32 bits, and that for 1."""

WIDEST, MOST_INPUTS = 256, 8192


@dataclass(frozen=True)
class Design:
    """All of a network that is compiled. Its weights are data."""

    fields: Inputs
    features: Inputs | None
    """How the `features` hook's value is read."""
    width: int
    stages: tuple[int, ...]
    """The number of inputs that are on at which each stage after the first begins."""
    seats: int = 2

    @cached_property
    def inputs(self) -> int:
        return 1 + self.fields.size + (self.features.size if self.features else 0)

    @property
    def words(self) -> int:
        return -(-self.inputs // 64)

    @property
    def bank(self) -> int:
        """In rows."""
        return self.inputs + len(self.stages) + 1

    @property
    def length(self) -> int:
        """In weights."""
        return self.seats * self.bank * self.width

    @property
    def usually_on(self) -> int:
        """About how many inputs are on."""
        return self.stages[len(self.stages) // 2] if self.stages else 16

    @property
    def heads(self) -> tuple[int, ...]:
        """The head's row, by the number of inputs that are on."""
        return tuple(self.inputs + bisect(self.stages, n) for n in range(64 * self.words + 1))


def arbitrary_weights(design: Design) -> bytes:
    """Weights with which nearly every input sways the value, to try out new code."""
    small = bytes(n % 8 for n in range(256))
    return array("h", list(random.Random(0).randbytes(design.length).translate(small))).tobytes()


def storage_for(designs: list[Design]) -> Storage:
    """The arrays of some networks, one after another. All zeros is a right start for the sums."""
    return {
        "inputs": Array(max((design.words for design in designs), default=0), "unsigned"),
        "networks": Array(sum(design.length for design in designs), "short"),
        "seen": Array(sum(design.seats * design.words for design in designs), "unsigned"),
        "sums": Array(sum(design.seats * design.width for design in designs), "short"),
    }


def reading(design: Design, hook: Callable[[Any], Any] | None) -> Callable[[Work, Any], None]:
    """A function that leaves a position's inputs in `work.inputs`."""
    read_fields, words, first = design.fields.reader(), design.words, 1 + design.fields.size
    read_features = design.features.reader() if design.features else None

    def read_position(work: Work, position: Any) -> None:
        for word in range(words):
            work.inputs[word] = int(word == 0)
        read_fields(work, position, 1)
        if read_features is not None and hook is not None:
            read_features(work, hook(position), first)

    return read_position


def judging(design: Design, before: list[Design]) -> Callable[[Work, int], float]:
    """A function that gives the value of `work.inputs` for the side to move.

    It is half the logarithm of the odds, so its tanh is the expected result in -1..1.
    """
    width, words, heads, bank = design.width, design.words, design.heads, design.bank
    first_weight, first_word, first_sum = (
        storage_for(before)[name].length for name in ("networks", "seen", "sums")
    )

    @kernel
    def judge(work: Work, side: int) -> float:
        rows, own_sums = first_weight + side * bank * width, first_sum + side * width
        sums, count = load_lanes(work.sums, own_sums, width), 0
        for word in range(words):
            now, own_word = work.inputs[word], first_word + side * words + word
            changed = now ^ work.seen[own_word]
            work.seen[own_word] = now
            count += now.bit_count()
            while changed:
                bit = ((changed & -changed) - 1).bit_count() & 63
                changed &= changed - 1
                row = load_lanes(work.networks, rows + (64 * word + bit) * width, width)
                sums = sums + row * (2 * (now >> bit & 1) - 1)
        store_lanes(work.sums, own_sums, sums)
        units = clamp(sums, 0, ONE)
        head = load_lanes(work.networks, rows + heads[count] * width, width)
        value: float = dot(units * units, head) * (1 / (ONE * ONE * HEAD_ONE))
        return value

    return judge

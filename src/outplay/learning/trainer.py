"""A network in training: the memory that `descent` works on, and the samples that it holds."""

import logging
import math
import random
from array import array
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from outplay.compiler.compilation import BuildSpec, Code, Compilation
from outplay.compiler.runtime.context import code_of
from outplay.compiler.runtime.memory import Memory
from outplay.files.archive import little_endian
from outplay.learning import descent
from outplay.learning.descent import STORAGE
from outplay.learning.kinship import Traits, traits_of
from outplay.search.network.kernel import HEAD_ONE, ONE, Design

_log = logging.getLogger("outplay")

_SAMPLE_BYTES = 2**25

# To what degree a row has each of its parameters, and so how fast it follows them.
_OWN, _TRAIT, _ANY_STAGE = 0.5, 0.25, 3.0

_KEPT = ("parameters", "squares", "average", "network", "samples")
"""The arrays from which a trainer can go on as if it had never stopped."""


class _NoGame(NamedTuple):
    """The compiler builds code for a game. The trainer is the same for all, and asks none."""

    over: bool = True

    def turn(self) -> int:
        return 0

    def moves(self) -> list[int]:
        return []

    def play(self, move: int) -> "_NoGame":
        return self

    def result(self) -> int:
        return 0


@cache
def _compiled(width: int) -> Code:
    def announce() -> None:
        _log.info("Compiling the trainer…")

    request = BuildSpec({"entry": descent.build(width)}, STORAGE, lambda *_: 0.0, announce)
    return Compilation().code_for(request, _NoGame())


def _terms(design: Design) -> list[dict[Hashable, float]]:
    """Each row's parameters, by name. All sides share one, which suits `mine` and `theirs`."""
    traits: list[Traits] = [{}]
    for n, tree in enumerate(filter(None, (design.fields, design.features))):
        traits += [{(n, k): _TRAIT * v for k, v in own.items()} for own in traits_of(tree)]
    traits += [{"head": _ANY_STAGE}] * (design.bank - design.inputs)
    return [
        {("both", row): 1, ("own", side, row): _OWN} | {(side, k): v for k, v in own.items()}
        for side in range(design.seats)
        for row, own in enumerate(traits)
    ]


class Trainer:
    """`images` are the game's symmetries: where each takes each input, or -1 if that is unknown."""

    def __init__(self, design: Design, images: Sequence[Sequence[int]], seed: int) -> None:
        self._context = _compiled(design.width).context()
        self._design, self._seed = design, seed
        self._capacity = _SAMPLE_BYTES // (8 * (design.words + 1))
        self.added = 0
        """The samples so far. Only the last are held."""
        self._arrays: dict[str, Any] = {}
        terms = _terms(design)
        names = dict.fromkeys(name for row in terms for name in row)
        numbers = self._numbers = {name: n for n, name in enumerate(names)}
        for name in ("rows", "slopes", "average", "network"):
            self._allocate(name, design.length)
        for name in ("parameters", "shares"):
            self._allocate(name, len(numbers) * design.width)
        self._allocate("samples", self._capacity * (design.words + 1))
        self._fill("squares", array("f", [1]) * (len(numbers) * design.width))
        self._fill("firsts", list(accumulate(map(len, terms), initial=0)))
        self._fill("sources", [numbers[name] for row in terms for name in row])
        self._fill("degrees", [degree for row in terms for degree in row.values()])
        spare = [0] * (64 * design.words - design.inputs)
        self._fill("images", [n for one in (range(design.inputs), *images) for n in (*one, *spare)])
        self._fill("heads", design.heads)
        # A step goes over all the parameters, which must not cost more than its samples do.
        self._batch = max(512, len(numbers) // 4)
        sizes = self._context.array("sizes")
        sizes[descent.INPUTS], sizes[descent.WORDS] = design.inputs, design.words
        sizes[descent.BANK], sizes[descent.PARAMETERS] = design.bank, len(numbers)
        sizes[descent.IMAGES], sizes[descent.BATCH] = 1 + len(images), self._batch
        sizes[descent.CAPACITY], sizes[descent.ROWS] = self._capacity, design.seats * design.bank

    def _allocate(self, name: str, length: int) -> None:
        code = code_of(STORAGE[name])
        memory = Memory(length * array(code).itemsize, huge=True)
        self._context.share(name, memory)
        self._arrays[name] = memory.words(0, length, code)

    def _fill(self, name: str, values: Sequence[Any]) -> None:
        self._allocate(name, len(values))
        self._arrays[name][:] = array(code_of(STORAGE[name]), values)

    def _set(self, name: Hashable, values: list[float]) -> None:
        at = self._numbers[name] * self._design.width
        self._arrays["parameters"][at : at + len(values)] = array("f", values)

    def begin_at_random(self) -> None:
        """Small weights, so that the units differ and most of them are a little on."""
        design, rng = self._design, random.Random(self._seed)

        def draws(middle: float, spread: float) -> list[float]:
            return [middle + spread * (draw / 127.5 - 1) for draw in rng.randbytes(design.width)]

        for row in range(design.inputs):
            self._set(("both", row), draws(0.25 * (row == 0), 0.5 / math.sqrt(design.usually_on)))
        head = draws(0, 0.05 / _ANY_STAGE)
        for side in range(design.seats):
            self._set((side, "head"), head)
        self.train(0, 0, 1, 0, 1)

    def begin_with(self, weights: bytes) -> None:
        design, numbers = self._design, array("h", weights)
        for n in range(design.seats * design.bank):
            side, row = divmod(n, design.bank)
            one = _OWN * (ONE if row < design.inputs else HEAD_ONE)
            values = numbers[n * design.width : (n + 1) * design.width]
            self._set(("own", side, row), [value / one for value in values])
        self.train(0, 0, 1, 0, 1)

    def add(self, samples: bytes) -> None:
        ring, size = self._arrays["samples"].cast("B"), 8 * (self._design.words + 1)
        while samples:
            at = self.added % self._capacity * size
            part, samples = samples[: len(ring) - at], samples[len(ring) - at :]
            ring[at : at + len(part)] = part
            self.added += len(part) // size

    def train(self, number: int, draws: int, window: int, rate: float, blend: float) -> float:
        """Learn from at least so many draws among the last `window` samples.

        Gives their mean squared error. The average moves by `blend` towards the new rows.
        """
        sizes, rates = self._context.array("sizes"), self._context.array("rates")
        held = sizes[descent.HELD] = min(self.added, self._capacity, window)
        sizes[descent.OLDEST] = (self.added - held) % self._capacity
        rates[descent.RATE], rates[descent.BLEND], rates[descent.LOSS] = rate, blend, 0.0
        steps = -(-draws // self._batch)
        self._context.call("entry", bytes(8), self._seed, number, steps)
        return float(rates[descent.LOSS] / max(1, steps * self._batch))

    def weights(self) -> bytes:
        return bytes(self._arrays["network"])

    def _kept(self) -> dict[str, memoryview]:
        held = min(self.added, self._capacity) * (self._design.words + 1)
        return {name: self._arrays[name][: held if name == "samples" else None] for name in _KEPT}

    def dump(self) -> dict[str, bytes]:
        return {name: little_endian(bytes(one), one.format) for name, one in self._kept().items()}

    def restore(self, added: int, dumped: Mapping[str, bytes]) -> None:
        """Raises ValueError or KeyError unless `dump` gave it, with the same design."""
        self.added = added
        for name, one in self._kept().items():
            one.cast("B")[:] = little_endian(dumped[name], one.format)

"""Which inputs have something in common, so that what is learned of one helps the others.

A queen is worth much on any square, and nine seeds are much like ten. So in training, an input's
row is the sum of a row of its own and of the rows of its *traits*, each of which it has to some
degree. A model keeps only the sums.
"""

import math
from collections.abc import Hashable
from itertools import product
from typing import TypeAlias

from outplay.search.network.inputs import (
    Bag,
    Bits,
    Cases,
    Choice,
    Inputs,
    Joint,
    Parts,
    Row,
    Scale,
    Table,
)

Traits: TypeAlias = dict[Hashable, float]

_NEAR = 4


def traits_of(inputs: Inputs) -> list[Traits]:
    """Those of each input in turn."""
    match inputs:
        case Choice():
            return [{} for _ in inputs.values]
        case Scale():
            return [_of_step(step, inputs.size) for step in range(inputs.size)]
        case Bits():
            return [{"any": 1} for _ in range(inputs.size)]
        case Bag():
            return [{"any": 1, **traits} for traits in traits_of(inputs.member)]
        case Row():
            return _repeated(inputs.item, inputs.length)
        case Table():
            return _repeated(inputs.entry, inputs.key.size)
        case Parts():
            return _side_by_side([part for _, part in inputs.parts])
        case Cases():
            return _side_by_side([case for _, case in inputs.cases])
        case Joint():
            options = [
                [{}, *(_under(n, {m: 1, **own}) for m, own in enumerate(traits_of(part)))]
                for n, (_, part) in enumerate(inputs.parts)
            ]
            joined = [{k: v for own in some for k, v in own.items()} for some in product(*options)]
            return joined[inputs.has_blank :]


def _of_step(step: int, size: int) -> Traits:
    """An amount, and two marks along the scale between which it lies."""
    mark, past = divmod(step, _NEAR)
    near = {("mark", mark): 1 - past / _NEAR, ("mark", mark + 1): past / _NEAR}
    return {"amount": 4 * step / size - 1, **{key: share for key, share in near.items() if share}}


def _under(name: Hashable, traits: Traits) -> Traits:
    return {(name, trait): degree for trait, degree in traits.items()}


def _side_by_side(parts: list[Inputs]) -> list[Traits]:
    return [_under(n, traits) for n, part in enumerate(parts) for traits in traits_of(part)]


def _repeated(item: Inputs, count: int) -> list[Traits]:
    # The more kinds of piece there are, the more it says which of them are on the board at all.
    inner, degree = traits_of(item), min(4, math.sqrt(item.size))
    return [
        _under(place, traits) | _under("anywhere", {n: degree, **traits})
        for place in range(count)
        for n, traits in enumerate(inner)
    ]

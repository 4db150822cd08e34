"""Vectors for kernels: a row of 16-bit ints or of 32-bit floats, worked on all at once.

This is the Python meaning. Natively each operation is a few vector instructions, and gives the same
bits on every processor: ints wrap, floats are rounded at each step, and a sum has a fixed order.
"""

import math
import operator
from array import array
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

CODES: dict[Any, Any] = {"short": "h", "single": "f"}
"""The elements of the arrays that hold lanes, each with its code in `array` and `memoryview`."""


class Lanes:
    """`+`, `-`, `*` and, for floats, `/` work lane by lane. The right side may be one number."""

    __slots__ = ("items",)

    def __init__(self, code: str, values: Iterable[Any]) -> None:
        self.items: array[Any]
        listed = list(values)
        try:
            self.items = array(code, listed)
        except OverflowError:
            self.items = array(code, [(value + 2**15) % 2**16 - 2**15 for value in listed])

    def _with(self, how: Callable[[Any, Any], Any], other: "Lanes | float") -> "Lanes":
        code = self.items.typecode
        right = other.items if isinstance(other, Lanes) else repeat(Lanes(code, [other]).items[0])
        return Lanes(code, map(how, self.items, right))

    def __add__(self, other: "Lanes | float") -> "Lanes":
        return self._with(operator.add, other)

    def __sub__(self, other: "Lanes | float") -> "Lanes":
        return self._with(operator.sub, other)

    def __mul__(self, other: "Lanes | float") -> "Lanes":
        return self._with(operator.mul, other)

    def __truediv__(self, other: "Lanes | float") -> "Lanes":
        return self._with(operator.truediv, other)


def load_lanes(values: memoryview, index: int, count: int) -> Lanes:
    """So many elements from that index on. The count is a constant power of two."""
    return Lanes(values.format, values[index : index + count])


def store_lanes(values: memoryview, index: int, lanes: Lanes) -> None:
    values[index : index + len(lanes.items)] = lanes.items


def clamp(lanes: Lanes, low: float, high: float) -> Lanes:
    return lanes._with(max, low)._with(min, high)


def under(lanes: Lanes, limit: float) -> Lanes:
    """Floats: 1 in the lanes that are below the limit, and 0 in the rest."""
    return lanes._with(operator.lt, limit)


def roots(lanes: Lanes) -> Lanes:
    """The square roots of floats that are not negative."""
    return Lanes("f", map(math.sqrt, lanes.items))


def rounded(lanes: Lanes) -> Lanes:
    """Floats that fit in 16 bits, as the nearest ints."""
    return Lanes("h", map(round, lanes.items))


def dot(a: Lanes, b: Lanes) -> Any:
    """The sum of the products. That of ints must fit in 32 bits. Floats are added half to half."""
    if a.items.typecode == "h":
        return sum(map(operator.mul, a.items, b.items))
    items = (a * b).items
    while half := len(items) // 2:
        items = array("f", map(operator.add, items[:half], items[half:]))
    return items[0]

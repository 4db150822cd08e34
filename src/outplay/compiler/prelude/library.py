"""The less common functions of `itertools`, and those of `heapq`, `bisect` and `math`."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.iterables import count
from outplay.compiler.prelude.primitives import each, listed_ahead, same_item, unset


def accumulate(values: Any, /, func: Any = operator.add) -> Iterator[Any]:
    begun, total = False, unset()
    for value in values:
        begun, total = True, func(total, value) if begun else value
        yield total


def takewhile(test: Any, values: Any, /) -> Iterator[Any]:
    for value in values:
        if not test(value):
            return
        yield value


def dropwhile(test: Any, values: Any, /) -> Iterator[Any]:
    dropping = True
    for value in values:
        dropping = dropping and bool(test(value))
        if not dropping:
            yield value


def filterfalse(test: Any, values: Any, /) -> Iterator[Any]:
    for value in values:
        if not (value if test is None else test(value)):
            yield value


def starmap(function: Any, values: Any, /) -> Iterator[Any]:
    for value in values:
        yield function(*value)


def compress(values: Any, selectors: Any, /) -> Iterator[Any]:
    for value, chosen in zip(values, selectors):  # noqa: B905
        if chosen:
            yield value


def cycle(values: Any, /) -> Iterator[Any]:
    kept = []
    for value in values:
        kept.append(value)
        yield value
    for n in count():
        if not kept:
            return
        yield kept[n % len(kept)]


def zip_longest(*sources: Any, fillvalue: Any = None) -> Iterator[Any]:
    columns = each(listed_ahead, sources)
    for n in count():
        if not any(each(lambda column: n < len(column), columns)):  # noqa: B023
            return
        yield each(lambda column: column[n] if n < len(column) else fillvalue, columns)  # noqa: B023


def groupby(values: Any, /, key: Any = None) -> Iterator[Any]:
    """A group is an iterator, and so cannot be kept once the next has begun, as in Python."""
    pairs = listed_ahead((value if key is None else key(value), value) for value in values)
    end = 0
    for first in range(len(pairs)):
        if first == end:
            end += 1
            while end < len(pairs) and same_item(pairs[first][0], pairs[end][0]):
                end += 1
            yield pairs[first][0], second_of_each(pairs[first:end])


def second_of_each(pairs: Any) -> Iterator[Any]:
    for pair in pairs:
        yield pair[1]


def rise(heap: Any, at: int, item: Any) -> None:
    """Put an item in the hole at a place, or as far above it as it belongs."""
    while at > 0 and item < heap[at - 1 >> 1]:
        heap[at], at = heap[at - 1 >> 1], at - 1 >> 1
    heap[at] = item


def heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    rise(heap, len(heap) - 1, item)


def heappop(heap: Any, /) -> Any:
    """The hole sinks to the bottom first, so that equal items come in Python's order."""
    last = heap.pop()
    if not heap:
        return last
    least, at = heap[0], 0
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], at = heap[child], child
    rise(heap, at, last)
    return least


def bisected(values: Any, item: Any, right: bool) -> int:
    low, high = 0, len(values)
    while low < high:
        middle = low + high >> 1
        if item < values[middle] if right else not values[middle] < item:
            high = middle
        else:
            low = middle + 1
    return low


def bisect_left(values: Any, item: Any, /) -> int:
    return bisected(values, item, False)


def bisect_right(values: Any, item: Any, /) -> int:
    return bisected(values, item, True)


def insort_right(values: Any, item: Any, /) -> None:
    values.insert(bisected(values, item, True), item)


def gcd(a: int, b: int, /) -> int:
    a, b = abs(operator.index(a)), abs(operator.index(b))
    while b:
        a, b = b, a % b
    return a


def isqrt(number: int, /) -> int:
    number = operator.index(number)
    if number < 0:
        raise ValueError
    root = 0
    for bit in range(number.bit_length() // 2, -1, -1):
        if (root | 1 << bit) ** 2 <= number:
            root |= 1 << bit
    return root


def fabs(number: Any, /) -> float:
    return abs(float(number))


def isinf(number: Any, /) -> bool:
    return fabs(number) == math.inf


def float_power(base: Any, exponent: Any, /) -> Any:
    return float(base) ** float(exponent)


def got(value: Any, names: Any) -> Any:
    """What an `attrgetter` gives."""
    found = each(lambda name: getattr(value, name), names)
    return found[0] if len(names) == 1 else found

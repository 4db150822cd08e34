"""The built-in and library functions of iterables."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import (
    append_if,
    assume,
    backwards,
    can_change,
    can_index,
    each,
    first_lazy,
    heed_the_clock,
    is_array,
    is_constant,
    is_stored,
    listed_ahead,
    may_be,
    private_list,
    published,
    sealed,
    unset,
    view,
)
from outplay.compiler.prelude.sequences import sort_by


def any_(values: Any, /) -> bool:
    for value in values:  # noqa: SIM110
        if value:
            return True
    return False


def all_(values: Any, /) -> bool:
    for value in values:  # noqa: SIM110
        if not value:
            return False
    return True


def sum_(values: Any, /, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError
    for value in values:
        start = start + value
    return start


def compensated_sum(values: Any, /, start: Any = 0) -> Any:
    """`sum` from Python 3.12 on, which keeps what adding floats has rounded away (Neumaier)."""
    if isinstance(start, str):
        raise TypeError
    lost, mixed = 0.0, False
    for value in values:
        total = start + value
        if may_be(total, float):
            large, small = (start, value) if abs(start) >= abs(value) else (value, start)
            lost += large - total + small
            mixed = mixed or may_be(value, int) or may_be(value, bool)
        start = total
    if not may_be(start, float) or lost == 0 or not abs(lost) < math.inf:
        return start
    assume(not mixed, "a rounded sum of ints and floats together", "Make them all floats.")
    return start + lost


def prod(values: Any, /, *, start: Any = 1) -> Any:
    for value in values:
        start = start * value
    return start


def extreme(values: Any, largest: bool, key: Any, default: Any) -> Any:
    found, best, rank = False, unset(), unset()
    for value in values:
        own = value if key is None else key(value)
        if not found or (own > rank if largest else own < rank):
            found, best, rank = True, value, own
    if found:
        return best
    if len(default) == 0:
        raise ValueError
    return default[0]


def next_(values: Any, default: Any) -> Any:
    for value in values:
        return value
    if len(default) == 0:
        raise StopIteration
    return default[0]


def iter_(values: Any, /) -> Iterator[Any]:
    yield from values


class Cases:
    """A loop over this runs once, and is compiled for each class that the value may have."""


def dispatched(receiver: Any, name: str, arguments: Any) -> Iterator[Any]:
    """A generator method of one of several classes."""
    for known in view(receiver, Cases):
        yield from getattr(known, name)(*arguments)


def by_index(values: Any) -> Iterator[Any]:
    """A loop over an instance that has `__getitem__` and no `__iter__`."""
    for n in count():
        try:
            value = values[n]
        except (IndexError, StopIteration):
            return
        yield value


def fixed(values: Any) -> Any:
    """The values as they are now, as itertools takes them."""
    return values if can_index(values) and not can_change(values) else tuple(values)


def enumerate_(values: Any, /, start: int = 0) -> Iterator[Any]:
    return enumerated(values, operator.index(start))


def enumerated(values: Any, start: int) -> Iterator[Any]:
    if is_stored(values):
        for n in range(len(values)):
            yield start + n, values[n]
    elif can_change(values):
        for n in range(2**24):
            if n >= len(values):
                return
            yield start + n, values[n]
    else:
        for value in values:
            yield start, value
            start += 1


def zip_(*sources: Any, strict: bool = False) -> Iterator[Any]:
    """One lazy source sets the pace. The rest are indexed, each just when Python would ask it."""
    lazy = first_lazy(sources)
    if lazy is None or strict:
        yield from side_by_side(each(listed_ahead, sources), strict)
        return
    before, after, n = sources[:lazy], each(listed_ahead, sources[lazy + 1 :]), 0
    if not reach(before, n):
        return
    heads = items_at(before, n)
    for value in sources[lazy]:
        if not reach(after, n):
            return
        yield (*heads, value, *items_at(after, n))
        n += 1
        if not reach(before, n):
            return
        heads = items_at(before, n)


def side_by_side(columns: Any, strict: bool) -> Iterator[Any]:
    if len(columns) == 0:
        return
    growing = any(each(can_change, columns))
    count = min(each(lambda column: 2**24 if can_change(column) else len(column), columns))
    for n in range(count):
        if growing and not reach(columns, n):
            count = n
            break
        yield items_at(columns, n)
    if strict and count != max(each(len, columns)):
        raise ValueError


def transposed(rows: Any) -> Iterator[Any]:
    """`zip(*rows)`, where it is not known how many rows there are."""
    return columns_of(tuple(rows))


def columns_of(rows: Any) -> Iterator[Any]:
    for n in range(2**24 if rows else 0):
        for row in rows:
            assume(can_index(row) or is_array(row), "zip of so many iterators", "Make each a list.")
            if n >= len(row):
                return
        yield tuple([row[n] for row in rows])


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        heed_the_clock()
        yield start
        start += step


def repeat(object: Any, times: Any = None) -> Iterator[Any]:
    for _ in count() if times is None else range(times):
        yield object


def islice(values: Any, first: Any, /, *rest: Any) -> Iterator[Any]:
    assume(len(rest) < 2, "islice with a step", "Slice a list.")
    start, stop = (first or 0, rest[0]) if rest else (0, first)
    if start < 0 or (stop is not None and stop < 0):
        raise ValueError
    return cut_from(values, start, stop)


def cut_from(values: Any, start: int, stop: Any) -> Iterator[Any]:
    if stop is not None and max(start, stop) == 0:
        return
    for n, value in enumerate(values):
        if n >= start and (stop is None or n < stop):
            yield value
        if stop is not None and n + 1 >= max(start, stop):
            return


def reach(columns: Any, n: int) -> bool:
    return len(columns) == 0 or n < min(each(len, columns))


def items_at(columns: Any, n: int) -> Any:
    return each(lambda column: column[n], columns)


def reversed_(values: Any, /) -> Any:
    return from_the_end(values, len(values)) if can_index(values) else backwards(values)


def from_the_end(values: Any, count: int) -> Iterator[Any]:
    for n in range(count - 1, -1, -1):
        if can_change(values) and n >= len(values):
            return
        yield values[n]


def map_(function: Any, first: Any, /, *others: Any) -> Iterator[Any]:
    if len(others) == 0:
        for value in first:
            yield function(value)
    else:
        for values in zip_(first, *others):
            yield function(*values)


def filter_(function: Any, values: Any, /) -> Iterator[Any]:
    for value in values:
        if value if function is None else function(value):
            yield value


def sorted_(values: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    items = list(values)
    sort_by(items, items if key is None else [key(item) for item in items], reverse)
    return items


def collect(values: Any) -> Any:
    items = private_list()
    for value in values:
        items.append(value)
    return published(items)


def collect_true(pairs: Any) -> Any:
    items = private_list()
    for item, test in pairs:
        append_if(items, item, test)
    return published(items)


def lines_through(by_point: Any, sought: Any) -> Iterator[Any]:
    point = sought()
    if 0 <= point < len(by_point):
        for line in by_point[point]:
            yield line
            assume(sought() == point, "a change to what this filter seeks", "Make it a list first.")


def power(base: int, exponent: int) -> int:
    result = 1
    for _ in range(exponent):
        result *= base
    return result


def bin_(number: int) -> Any:
    digits = list("-0b" if number < 0 else "0b")
    for n in range(max(1, number.bit_length()) - 1, -1, -1):
        digits.append("1" if abs(number) >> n & 1 else "0")
    return sealed(digits, str)


def chain(*sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def from_iterable(sources: Any, /) -> Iterator[Any]:
    for source in sources:
        yield from source


def product(*sources: Any, repeat: int = 1) -> Iterator[Any]:
    assume(is_constant(repeat), "product with a repeat that varies", "Write it as a recursion.")
    if repeat < 0:
        raise ValueError
    return crossed(each(fixed, sources) * repeat if repeat else ())


def crossed(pools: Any) -> Iterator[Any]:
    if len(pools) == 0:
        yield ()
    else:
        for first in pools[0]:
            for rest in crossed(pools[1:]):
                yield (first, *rest)


def counted_off(r: Any) -> Any:
    if operator.index(r) < 0:
        raise ValueError
    return r


def chosen(pool: Any, places: Any, r: int) -> Any:
    """The tuple of a pool's items at the first `r` of some places."""

    def item(n: int) -> Any:
        return pool[max(0, min(places[n], len(pool) - 1))]

    return each(item, range(r)) if is_constant(r) and r <= 16 else tuple(map(item, range(r)))


def combinations(iterable: Any, r: int) -> Iterator[Any]:
    return rising_choices(fixed(iterable), counted_off(r))


def rising_choices(pool: Any, r: int) -> Iterator[Any]:
    places, spare = list(range(r)), len(pool) - r
    for _ in range(2**62 if spare >= 0 else 0):
        yield chosen(pool, places, r)
        # Move on the last place that has room, and close the later ones up behind it.
        last = r - 1
        while last >= 0 and places[last] == last + spare:
            last -= 1
        if last < 0:
            return
        for n in range(r - 1, last - 1, -1):
            places[n] = min(places[last] + 1 + n - last, len(pool))


def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = fixed(iterable)
    return ordered_choices(pool, len(pool) if r is None else counted_off(r))


def ordered_choices(pool: Any, r: int) -> Iterator[Any]:
    places, count = list(range(len(pool))), len(pool)
    for _ in range(2**62 if r <= count else 0):
        yield chosen(pool, places, r)
        # The unused places rise. Find the last used one that a later one exceeds, and swap them.
        for at in range(r - 1, -1, -1):
            higher = next((n for n in range(at + 1, count) if places[n] > places[at]), 0)
            if higher:
                places[at], places[higher] = places[higher], places[at]
                break
            places.append(places.pop(at))
        else:
            return


def reduce(function: Any, values: Any, /, *start: Any) -> Any:
    if len(start) > 1:
        raise TypeError
    begun, total = len(start) == 1, unset()
    if begun:
        total = start[0]
    for value in values:
        begun, total = True, function(total, value) if begun else value
    if not begun:
        raise TypeError
    return total


def picked(value: Any, keys: Any) -> Any:
    return value[keys[0]] if len(keys) == 1 else each(lambda key: value[key], keys)


def pairwise(values: Any, /) -> Iterator[Any]:
    begun, last = False, unset()
    for value in values:
        if begun:
            yield last, value
        begun, last = True, value

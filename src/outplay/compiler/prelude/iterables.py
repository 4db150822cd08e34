"""The built-in and library functions of iterables."""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import each, is_stored, sealed, unset


def any_(values: Any) -> bool:
    for value in values:  # noqa: SIM110
        if value:
            return True
    return False


def all_(values: Any) -> bool:
    for value in values:  # noqa: SIM110
        if not value:
            return False
    return True


def sum_(values: Any, start: Any = 0) -> Any:
    for value in values:
        start = start + value
    return start


def product_of(values: Any, start: Any = 1) -> Any:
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


def next_(values: Any, *default: Any) -> Any:
    for value in values:
        return value
    if len(default) == 0:
        raise StopIteration
    return default[0]


def iter_(values: Any) -> Iterator[Any]:
    yield from values


def indexable(values: Any) -> Any:
    return values if isinstance(values, tuple | list | str | range) else list(values)


def fixed(values: Any) -> Any:
    """The values as they are now, as itertools takes them."""
    return values if isinstance(values, tuple | str | range) else tuple(values)


def enumerate_(values: Any, start: int = 0) -> Iterator[Any]:
    if is_stored(values):
        for n in range(len(values)):
            yield start + n, values[n]
    else:
        for value in values:
            yield start, value
            start += 1


def zip_(*sources: Any, strict: bool = False) -> Iterator[Any]:
    columns = each(indexable, sources)
    count = min(each(len, columns))
    for n in range(count):
        yield each(lambda column: column[n], columns)  # noqa: B023
    if count != min(each(len, columns)):
        raise ValueError  # Python goes on through a list that grew, so the game is interpreted.
    if strict and count != max(each(len, columns)):
        raise ValueError


def reversed_(values: Any) -> Iterator[Any]:
    values = indexable(values)
    for n in range(len(values) - 1, -1, -1):
        yield values[n]


def map_(function: Any, *sources: Any) -> Iterator[Any]:
    if len(sources) == 1:
        for value in sources[0]:
            yield function(value)
    else:
        for values in zip(*sources, strict=False):
            yield function(*values)


def filter_(function: Any, values: Any) -> Iterator[Any]:
    for value in values:
        if value if function is None else function(value):
            yield value


def sorted_(values: Any, key: Any = None, reverse: bool = False) -> Any:
    items = list(values)
    items.sort(key=key, reverse=reverse)
    return items


def collect(values: Any) -> Any:
    items = []
    for value in values:
        items.append(value)
    return items


def stepped(start: int, stop: int, step: int) -> Iterator[int]:
    while start < stop if step > 0 else start > stop:
        yield start
        start += step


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


def product(*sources: Any, repeat: int = 1) -> Iterator[Any]:
    pools = each(fixed, sources) * repeat
    if len(pools) == 0:
        yield ()
    else:
        for first in pools[0]:
            for rest in product(*pools[1:]):
                yield (first, *rest)


def combinations(values: Any, r: int, first: int = 0) -> Iterator[Any]:
    pool = fixed(values)
    if r == 0:
        yield ()
    else:
        for n in range(first, len(pool)):
            for rest in combinations(pool, r - 1, n + 1):
                yield (pool[n], *rest)


def flattened(sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def permutations(values: Any, r: Any = None) -> Iterator[Any]:
    pool = fixed(values)
    for places in product(range(len(pool)), repeat=len(pool) if r is None else r):
        if all(places[n] not in places[:n] for n in range(len(places))):
            yield each(lambda place: pool[place], places)


def reduce(function: Any, values: Any, *start: Any) -> Any:
    begun, total = len(start) == 1, unset()
    if begun:
        total = start[0]
    for value in values:
        begun, total = True, function(total, value) if begun else value
    return total if begun else next(iter(()))


def picked(value: Any, keys: Any) -> Any:
    return value[keys[0]] if len(keys) == 1 else each(lambda key: value[key], keys)


def pairwise(values: Any) -> Iterator[Any]:
    begun, last = False, unset()
    for value in values:
        if begun:
            yield last, value
        begun, last = True, value

"""The less common functions of the standard library, which the prelude writes out."""

import bisect
import functools
import heapq
import itertools
import math
import operator
import typing
from collections import deque

from tests.compiler.agreeing import agrees_or_falls_back, compiles


class Task:
    def __init__(self, cost, name):
        self.cost, self.name = cost, name

    def __lt__(self, other):
        return self.cost < other.cost

    def __repr__(self):
        return f"T{self.name}"


@compiles
def test_a_heap_gives_equal_items_in_pythons_order(a, b):
    heap = []
    for n in range(9):
        heapq.heappush(heap, Task((n * a + b) % 3, n))
    return tuple(heapq.heappop(heap).name for _ in range(a + 6))


@compiles
def test_bisect_goes_to_either_side_of_equal_items(a, b):
    cells = [-1, 0, 0, 2, 2]
    bisect.insort(cells, a)
    return bisect.bisect_left(cells, b), bisect.bisect(cells, b), tuple(cells)


@compiles
def test_lazy_functions_ask_no_more_than_they_need(a, b):
    asked = []

    def source():
        for n in range(5):
            asked.append(n)
            yield n

    first = sum(itertools.takewhile(lambda n: n < a, source()))
    second = sum(itertools.islice(itertools.accumulate(source()), max(b, 0)))
    return first, second, len(asked)


@compiles
def test_runs_of_equal_cells(a, b):
    return tuple((key, len(list(run))) for key, run in itertools.groupby([1, a, a, b, 1]))


@agrees_or_falls_back
def test_a_group_that_is_kept_is_empty(a, b):
    return tuple(len(list(run)) for _, run in list(itertools.groupby([1, a, b])))


@agrees_or_falls_back
def test_groupby_reads_its_list_as_it_goes(a, b):
    cells, total = [0, 1, 2, 3, 4], 0
    for key, _ in itertools.groupby(cells):
        cells[4] = a
        total += key
    return total


@compiles
def test_gcd_and_signs(a, b):
    return math.gcd(a * 6, b * 4), math.copysign(2, a * -0.0), math.fabs(b), math.pow(2, a)


@compiles
def test_merged_dicts_keep_the_first_place_and_the_last_value(a, b):
    table = same = {0: 1, 1: 2}
    merged = {a: 5, **table, b: 6} | {2: 7}
    table |= {a: 8}
    return tuple(merged.items()), same.popitem(), len(table)


@compiles
def test_a_deque_turns_either_way(a, b):
    queue = deque([1, 2, 3, 1])
    queue.rotate(a)
    queue.remove(b)
    return tuple(queue), queue.count(1)


@compiles
def test_repr(a, b):
    return repr(a * 40), repr(Task(a, b)), repr("xo"[a % 2]), repr(a > b)


@compiles
def test_cycle_and_zip_longest(a, b):
    sown = tuple(itertools.islice(itertools.cycle(range(a)), 5))
    return sown, tuple(itertools.zip_longest(range(a), [7] * b, fillvalue=-1))


@compiles
def test_roots_are_exact_past_floats(a, b):
    return math.isqrt(b), math.isqrt((2**60 + a) ** 2 - 1)


@compiles
def test_attrgetter_and_cast(a, b):
    tasks = [Task(a, 0), Task(typing.cast(int, b), 1)]
    return operator.attrgetter("name", "cost")(min(tasks, key=operator.attrgetter("cost")))


@functools.total_ordering
class Rank:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __gt__(self, other):
        return self.n > other.n


@compiles
def test_total_ordering(a, b):
    return Rank(a) <= Rank(b), Rank(a) >= Rank(b), Rank(a) < Rank(b)

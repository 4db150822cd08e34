"""Each kind of ordinary Python compiles, and gives Python's answers and Python's errors."""

# ruff: noqa: E501

import ast
import itertools
import re
from collections import Counter, defaultdict, deque
from pathlib import Path

import pytest

from outplay.compiler import subset
from tests.compiler.probing import answers, define, in_python, natively

HEAD = """
import functools, itertools, math, operator
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple

@dataclass(frozen=True)
class Piece:
    reach: int

PIECES = {0: Piece(1), 1: Piece(2)}
WEIGHTS = [0.5, True, 2]

class Colour(IntEnum):
    NONE = 0
    RED = 1
    BLUE = 2

class Side(Enum):
    LEFT = "l"
    RIGHT = "r"

    @property
    def other(self):
        return Side.RIGHT if self is Side.LEFT else Side.LEFT

class Letter(str, Enum):
    X = "X"
    O = "O"

class Point(NamedTuple):
    x: int
    y: int = 3

    def moved(self, dx):
        return self._replace(x=self.x + dx)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)

    def __times(self, __by):
        return self.x * __by

    def area(self):
        return self.__times(self.y)

    @functools.cache
    def far(self):
        return self.size > 5

    @staticmethod
    def origin():
        return Point(0, 0)

    @classmethod
    def diagonal(cls, n):
        return cls(n, y=n)

GRID = ((1, 2, 3), (4, 5, 6), (7, 8, 9))
RAGGED = [[1], [2, 3], [], [4, 5, 6]]
NAMES = {0: "none", 1: "one", 2: "two", 5: "five"}
STEPS = {"n": (0, -1), "s": (0, 1), "e": (1, 0)}
PAIRS = {(0, 1): 5, (2, 2): 7, (-1, 3): 9}
FAR = {10**9: 1, 3: 2}
CORNERS = {(0, 0), (0, 2), (2, 0), (2, 2)}
BANNED = {((1, 1), (2, 2)), ((3, 3), (0, 0))}
PAIRS_OF_PAIRS = [((1, 1), (2, 2))]
AFTER = {(None, 1): 4, ((2, 2), 3): 5}
WORDS = frozenset(x + y * n for x in "abcdefgh" for y in "abcdefgh" for n in (1, 3))
LENGTHS = {word: len(word) for word in sorted(WORDS)}
BOOK = {n * 1000003 + n % 3: n for n in range(-300, 300)}
TALLY = Counter([1, 1, 2])
NEAR = [{(i + 1) % 16, (i + 5) % 16} for i in range(16)]
SPANS = (range(-1, 2), range(1, -2, -1), range(7, 13))
MIXED = (None, "X", "O", None, "X")

@functools.cache
def triangle(n):
    return 0 if n <= 0 else n + triangle(n - 1)

@functools.cache
def paths(x, y):
    return 1 if x == 0 or y == 0 else paths(x - 1, y) + paths(x, y - 1)

@functools.lru_cache(maxsize=None)
def rows(n):
    return [tuple(range(i, i + n)) for i in range(n)]

def near(v):
    out = []
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            for dz in (0, 1, 2):
                if (v + dx * 3 + dy + dz) % 7 and (v + dy) % 5 != 4:
                    out.append(v + dx * 20 + dy + 21)
    return out

def scaled(x, factor=2, *rest, offset=0):
    return x * factor + sum(rest) + offset

def evens(n):
    for i in range(n):
        if i % 2:
            continue
        if i > 4:
            return
        yield i

def either(n):
    if n < 0:
        return []
    if n == 0:
        return (k for k in (7, 8))
    return range(n)
"""

BODIES = {
    "arithmetic": "return a // b, a % b, divmod(-a, b), a ** 2, 2 ** abs(b), abs(b) ** abs(a), -a >> 1",
    "negative shift": "return 1 << a",
    "floats": "return round(a / 2), int(b * 1.5), math.floor(a / 3), max(a, 0.5) * 2 > b, math.sqrt(a) > 1",
    "float total": "t = 0\nfor i in range(a):\n    t += 0.5 * i if i % 2 else i\nreturn int(t * 2)",
    "infinity": "best = float('-inf')\nfor i in range(3):\n    best = max(best, i * a)\nreturn best == 0",
    "bools": "return (a > 0) + (b > 0), (a > 0) & (b > 0), (a > 0) is True, not a, bool(a and b)",
    "nested tables": "return GRID[a][b], RAGGED[a][b]",
    "ragged loop": "return sum(RAGGED[a]), len(RAGGED[b]), max(RAGGED[a], default=-1)",
    "constant dicts": "return NAMES.get(a, 'many') == 'two', len(NAMES[b]), PAIRS.get((a, b), 0), FAR.get(a, 0)",
    "dict of pairs": "dx, dy = STEPS['nse'[a]]\nreturn dx + dy, (a, b) in PAIRS, sum(x for x, _ in STEPS.values())",
    "constant set": "return (a, b) in CORNERS, a in {1, 2}, sum(x for x, y in CORNERS if y == b)",
    "none among cells": "c = MIXED[a]\nreturn c is None, c == 'X', bool(c), (c or '.') in 'X.', MIXED.count(c)",
    "none or int": "w = a if a > b else None\nreturn (w or 0) + (w is None), w == 2, w + 1",
    "int or str": "w = (0, 'X', 1)[a]\nreturn w == 0, w != 'X', 1 if w else 2",
    "int enum": "c = Colour(a)\nreturn c is Colour.RED, c.value, c + 1, c.name == 'BLUE', Colour(3 - c) == 2",
    "plain enum": "s = Side.LEFT if a > b else Side.RIGHT\nreturn s.other is Side.LEFT, s.value == 'l', len(list(Side))",
    "named tuples": "p = Point(a).moved(b)\nx, y = p\nreturn p.size, x, p[1], p == (a + b, 3), Point.diagonal(a).y, Point.origin().x",
    "string board": "s = 'X.O..O.X.'\ns = s[:a] + 'X' + s[a + 1:]\nreturn len(s), s.count('X'), s.index('O'), 'XX' in s, s[b].lower() == 'x'",
    "string methods": "s = ''.join('XO.'[(i * a + b) % 3] for i in range(6))\nreturn s.startswith('XO'), s.endswith('.'), s.replace('X', 'OO').count('OO'), s[::-1] == s, s[1::2] == 'O' * 3, s.lower().find('o'), s < 'O'",
    "bin": "return bin(a * b).count('1'), len(bin(a))",
    "splice": "t = tuple(range(10))\nt = t[:a] + (99,) + t[a + 1:]\nu = (*t[:b], 7, *t[b + 1:])\nreturn len(t), sum(t), len(u), sum(u)",
    "slices": "t = tuple(range(10))\nreturn sum(t[a:b]), len(t[:a]), sum(t[b::3]), len(t[a:b:-1]), t[a:][b]",
    "list of lists": "g = [list(r) for r in GRID]\nrow = g[a]\nrow[b] += 10\nt = tuple(tuple(r) for r in g)\nreturn t[a][b], sum(map(sum, t))",
    "shared rows": "g = [[0] * 3] * 2\ng[0][a] = 5\nreturn g[1][a], g[0] is g[1]",
    "transpose": "return sum(a * c[0] + b * c[-1] for c in zip(*GRID)), max(map(max, GRID[:a]))",
    "list methods": "x = [3, 1, 2]\nx.insert(a, 9)\nx.extend(x)\nx.remove(1)\ny = x.pop(b)\nx.reverse()\ndel x[0]\nx += [a]\nreturn y, x.index(9), x[0], x[-1], len(x)",
    "slice assignment": "x = list(range(6))\nx[a:b] = [7, 8]\nreturn len(x), sum(i * v for i, v in enumerate(x))",
    "copies are apart": "x = [1, 2, 3]\ny, t = x[:], tuple(x)\nx[a] = 9\nreturn y[a], t[a], x == y",
    "a row outlives its place": "rows = [tuple(range(i, i + 9)) for i in range(3)]\nrow = rows[a]\nrows[a] = rows[b]\nreturn row[0], rows[a][0]",
    "sorting": "x = sorted([(a, 1), (b, 0), (a, 0)], key=lambda p: p[0], reverse=a > 0)\nreturn x[0], x[1], sorted((b, a, 0))[1], min(x)",
    "min and max": "return max(range(5), key=lambda i: (i * a) % 3), min((v for v in (a, b) if v > 0), default=0), max(v for v in (a, b) if v > 1)",
    "zip and friends": "return sum(x * y for x, y in zip(range(a), reversed(GRID[0]))), len(list(filter(None, (a, b, 0)))), math.prod(GRID[0][:b])",
    "itertools": "return sum(x * y for x, y in itertools.product(range(a), (b, 1))), len(list(itertools.combinations(range(a), 2))), sum(itertools.chain((a,), [b]))",
    "next": "return next((i for i in range(9) if i * a > 5), -1), next(i for i in range(b) if i > 1)",
    "generators": "return sum(evens(a * 2)), [*evens(b), 1][-1]",
    "unlike iterables": "t = 0\nfor v in either(a):\n    t += v + 1\nreturn t",
    "a list that grows as it is walked": "x = [a]\nfor v in x:\n    if v < 6:\n        x.append(v + 2)\nreturn len(x)",
    "loop else": "for i in range(a):\n    if i == b:\n        break\nelse:\n    return -1\nreturn i",
    "unset variable": "if a > 0:\n    x = 1\nelif b > 0:\n    x = 2\nreturn x",
    "a name used twice": "for x in ('a', 'b'):\n    pass\nfor i in range(a):\n    x = (i, b)\n    b = x[0] + x[1]\nreturn b",
    "while": "n, steps = abs(a) + 1, 0\nwhile n != 1:\n    n = n // 2 if n % 2 == 0 else 3 * n + 1\n    steps += 1\nreturn steps",
    "any step": "return sum(range(a, 5 * b, b)), len(range(a, 9, 2)), range(2, 20, 3)[b], b in range(a)",
    "growing number": "x = 1\nfor _ in range(abs(a) * 9):\n    x = x * 7 + b\nreturn x % 1000003, x.bit_length()",
    "masked hash": "h = 0\nfor i in range(a + 9):\n    h = (h * 6364136223846793005 + i + b) & 2**64 - 1\nreturn h",
    "sets": "s = {i * 2 for i in range(a)}\nt = frozenset(range(b))\ns |= {7}\ns.discard(2)\nreturn len(s - t), len(s ^ t), s >= t, s.isdisjoint(t), sorted(s | t)[-1], t == set(), min(s & t)",
    "far members": "s = {a * 50, -b}\ns.remove(0)\nreturn sum(s)",
    "flood fill": "seen, todo = {(0, 0)}, deque([(0, 0)])\nwhile todo:\n    r, c = todo.popleft()\n    for n in ((r + 1, c), (r, c + 1), (r - 1, c)):\n        if 0 <= n[0] < a and 0 <= n[1] < b and n not in seen:\n            seen.add(n)\n            todo.append(n)\nreturn len(seen)",
    "labelled edges": "s = frozenset(('h', i) for i in range(a)) | {('v', b)}\nreturn ('v', 1) in s, sum(n for kind, n in s if kind == 'h')",
    "scratch dict": "d = {}\nfor i in range(6):\n    d[i * a % 3] = d.get(i * a % 3, 0) + i\nreturn len(d), max(d.values()), d[b], sum(k for k in {k: 1 for k in d})",
    "recursion": "return triangle(a)",
    "recursive closure": "seen = set()\ndef walk(n):\n    if n in seen or not 0 <= n < 9:\n        return 0\n    seen.add(n)\n    return 1 + walk(n + a) + walk(n - b)\nreturn walk(4), len(seen)",
    "nonlocal and walrus": "total = 0\ndef add(n):\n    nonlocal total\n    total += n\nfor i in range(a):\n    add(i)\nreturn total, any((last := v) > b for v in (1, 2, 3)), last",
    "arguments": "return scaled(a), scaled(a, b, 1, 2, offset=3), scaled(*(a, b)), (lambda x, k=2: x * k)(b)",
    "starred": "first, *rest = tuple(range(a))\nreturn first, len(rest)",
    "match": "match a:\n    case 0 | 1:\n        return 5\n    case 2 if b:\n        return 6\n    case _:\n        return 7",
    "assert and raise": "assert a != 1, f'no {a}'\nif b == 2:\n    raise KeyError(b)\nreturn a",
    "extremes of a range or a dict": "d = {a: 1, b: 2}\nreturn max(range(a, 9, 4)), min(d), max(d), len({*d}), tuple(range(a, 7))[b]",
    "f-string": "s = 'X.O..O.X.'\ns = f'{s[:a]}{\"XO\"[b % 2]}{s[a + 1:]}-{b % 3}'\nreturn len(s), s.count('O'), s[-1] == '2'",
    "padding": "s = 'x' * a + '..'\nreturn len(s.ljust(b)), s.rjust(b, '-').count('-'), len(s.strip('.')), max(len(p) for p in s.split('.'))",
    "counter": "n = Counter(i * a % 4 for i in range(b + 4))\nreturn n[0], n[7], len(n), n.most_common(1)[0]",
    "default dict": "g = defaultdict(list)\nfor i in range(6):\n    g[i * a % 3].append(i)\nreturn len(g), len(g[b]), len(g)",
    "more itertools": "return sum(x - 2 * y for x, y in itertools.permutations((a, b, 1), 2) if x > 0), sum(itertools.chain.from_iterable(GRID[:a]))",
    "operator": "return functools.reduce(operator.xor, range(a)), Point(*map(operator.sub, (a, b), (1, 2))).y, max(GRID[:b], key=operator.itemgetter(1))[0]",
    "match a tuple": "match (a, b):\n    case (0, y):\n        return y\n    case (x, 1 | 2) if x > 0:\n        return 10 * x\n    case other:\n        return sum(other)",
    "several sets": "return sorted(set(range(6)).difference({a}, (b,)))[1], len(frozenset(range(a)).intersection(range(b), {1, 2}))",
    "dict views": "d = {0: a, 1: b, 2: 0}\nfor k, v in d.items():\n    if k < 2:\n        d[k + 1] += v\nreturn d[2], next(reversed(d)), next(reversed(NAMES)), a in d.values(), b in NAMES.keys()",
    "itertools copies first": "x = [a, b, 1]\nt = 0\nfor p, q in itertools.combinations(x, 2):\n    x[2] += 1\n    t += p * q\nreturn t, sum(q - p for p, q in itertools.pairwise(x))",
    "enum of strs": "m = Letter.X if a > 0 else Letter.O\nreturn 'XO.XO.XO.'[b:b + 1] == m, m == 'X', m is Letter.O",
    "views as values": "d = {i: i * b for i in range(a)}\nv = d.values()\nreturn len(d.keys()), max(v) - min(v) if v else -1, sum(map(max, zip(*STEPS.values())))",
    "a constant set or a new one": "s = set()\nif a > 0:\n    s = CORNERS\nreturn len(s), (0, b) in s",
    "lists that meet": "def chain(n, acc):\n    return acc if n <= 0 else chain(n - 1, acc + [acc[-1] * 5])\nreturn chain(a * 5, [3])[-1] % 1000",
    "zip over a growing list": "x = [a]\nfor v, _ in zip(x, range(4)):\n    x.append(v)\nreturn len(x)",
    # The timing of iterators
    "zip asks no more than it needs": "seen, n = set(), 0\nfor _, c in zip(range(4), (c % 3 for c in range(a, a + 8) if c % 3 not in seen)):\n    seen.add(c)\n    n += 1\nreturn n",
    "zip reads a dict as it goes": "d, t = {0: 1, 1: 1, 2: 1}, 0\nfor k, v in zip(range(3), d.values()):\n    t += v\n    if k < 2:\n        d[k + 1] += v + a\nreturn t",
    "zip stops before the generator": "log = []\ndef noisy():\n    for i in range(5):\n        log.append(i)\n        yield i\nreturn len(list(zip(range(a), noisy(), range(b)))), len(log)",
    "zip of two generators": "return sum(x * y for x, y in zip(evens(a), (i + b for i in range(4))))",
    "iterators take their size at once": "x = [a, 1, 2]\np, r, q = itertools.combinations(x, 2), reversed(x), itertools.product(x, x)\nx.append(9)\nreturn sum(1 for _ in p), sum(r), len(list(q))",
    "a dict changes before its iterator starts": "d = {0: 1}\ng = (k for k in d)\nd[a] = 2\nreturn sum(g)",
    "a deque turns as it is walked": "q, t = deque([1, 2]), 0\nfor v in q:\n    t += v\n    if v == a:\n        q.append(q.popleft())\nreturn t",
    "a list is empty while it is sorted": "x = [2, a, b, 2]\nx.sort(key=x.count)\nreturn tuple(x)",
    "choices in order": "x = range(abs(a))\nreturn tuple(sum(n * (i + 1) * (k + 1) for k, p in enumerate(f(x, b)) for i, n in enumerate(p)) for f in (itertools.permutations, itertools.combinations))",
    # Keys
    "a key with None or a tuple in it": "last = (a, a) if a > 0 else None\nreturn (last, (b, b)) in BANNED, (last, (b, b)) in set(PAIRS_OF_PAIRS), AFTER.get((last, b), 0)",
    "a key of any length": "return tuple(range(a)) in {(0, 1), (0, 1, 2)}, tuple(range(b)) in set([(0, 1)])",
    "many words": "w = 'ab'[a % 2] + 'abcdefghij'[b] * (a % 3)\nreturn w in WORDS, LENGTHS.get(w, -1)",
    "many far keys": "return BOOK.get(a * 1000003 + b, -1), a * 1000003 in BOOK, (a > 0) in BOOK",
    "a constant counter": "return TALLY[a], TALLY.get(b), TALLY.most_common(1)[0]",
    # Aliases
    "a union of three classes": "return isinstance(a, str | tuple | int), isinstance(a, str | list | float)",
    "a copy of a table's set": "s = NEAR[a].copy()\nt = s\ns -= {a + 1}\nreturn len(t), isinstance(NEAR[b] | s, set), isinstance(frozenset(NEAR[b]), set)",
    "a table's row or a new list": "x = RAGGED[1] if a > 0 else [b]\nif a <= 0:\n    x.append(1)\nreturn sum(x)",
    "a splice whose middle changes its list": "def sow(x, i):\n    x[i + 1] += 1\n    return 0\nx, i = [a, 1, 2, 3], b % 3\nreturn sum((*x[:i], sow(x, i), *x[i + 1:]))",
    "a splice whose middle moves its index": "t, i = tuple(range(10)), a\ndef step():\n    nonlocal i\n    i += b\n    return 7\nreturn sum(t[:i] + (step(),) + t[i + 1:])",
    "a slice's ends are worked out once": "x, ends = [1, 2, 3], [a, b]\nx[: ends.pop()] += [9]\nreturn tuple(x), len(ends)",
    # Small things
    "match a deque": "match deque([a, 2]):\n    case [x, y]:\n        return x + y\nreturn -1",
    "a pattern that fails binds nothing": "x = 9\nmatch (a, 1), (b, 2):\n    case (x, 1), (0, 2):\n        pass\nreturn x",
    "most common of less than none": "return len(Counter([5, 6, 7]).most_common(a))",
    "a square by pow": "return sum(y**2 == y * y for y in ((a * 2000 + k) / 7.3 for k in range(2000)))",
    "a sum of floats": "return sum(0.1 * (i + a) for i in range(10))",
    "range or list": "steps = range(1, 4) if a > 0 else [b] if a else (7, 8)\nreturn sum(steps), len(steps), steps[-1], 3 in steps",
    "a list among ranges is still itself": "x = [1]\nsteps = x if a > 0 else range(b)\nx.append(5)\nreturn sum(steps)",
    "private and cached methods": "return Point(a, b).area(), Point(a).far()",
    "partial": "return functools.partial(scaled, a)(b), sum(map(functools.partial(max, a, 0), (b, 1)))",
    "a method as a function": "return ''.join(map(str.upper, 'xo.'[:a])) == 'XO'",
    "a global that is only read": "global GRID\nreturn GRID[0][a]",
    "cached recursion": "return paths(a + 40, b + 40) % 1009, len(rows(abs(a))), rows(3)[b]",
    "a table of ranges": "return len(SPANS[a & 1]), sum(SPANS[b]), (range(3) if a else range(2, 5)).start",
    "members of an enum of strs as text": "m = Letter.X if a > 0 else Letter.O\ns = ''.join(m if i == b else Letter.O for i in range(3))\nreturn s.replace('O', m), 'a' + m, s.count(m), m in s",
    "a bare annotation makes a name local": "GRID: int\nreturn GRID[0][0] if a else 0",
    "a helper's list that meets the caller's": "x, n = [1, 2, 3], 0\nfor i in range(b & 3):\n    n = 300\nnear(0)\ny = near(n) if a else x\nreturn y[0], y[-1]",
    "a table of dataclasses": "p = PIECES.get(a)\nreturn p.reach if p else 0, p is None, sum(x.reach for x in PIECES.values())",
    "a table of floats and bools": "return WEIGHTS[b] + 1",
    "a set of the empty tuple": "s = {()} if a else set()\nreturn len(s | {()})",
    "a method of None that is never called": "x = Point(a) if a else None\nm = x._replace\nreturn 1",
    "a loop over a helper's text": "s = 'XO.'[a % 3]\nfor c in '.'.replace('XO.'[b % 3], s):\n    t = set([{(0, 2)}, {(1, 1), (2, 2)}][b % 2])\n    t ^= t\n    a = (a * 3 + len(t)) % 1009\nreturn a",
    "find from None": "s = 'xo.x o..X'[a:]\nreturn s.find('x', None), s.index('.', b or None)",
    "a set or a frozenset": "s = frozenset({1}) if a > 0 else {1}\nt = s\ns |= {2}\nreturn len(t)",
    "a set of tuples of several lengths": "return len({tuple(range(a)), (b,)})",
    "None among the numbers in a set": "return len({(b, a * 1000), (b, None if b else a * 1000)})",
    "chosen function": "f = min if a > 0 else max\nreturn f(a, b)",
}  # fmt: skip

INPUTS = list(itertools.product(range(-4, 6), repeat=2))


def function_of(body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return define(f"{HEAD}\ndef f(a, b):\n{lines}")["f"]


@pytest.mark.parametrize("name", BODIES)
def test_it_compiles_and_agrees_with_python(name):
    function = function_of(BODIES[name])
    expected = [in_python(function, *pair) for pair in INPUTS]
    assert not all(isinstance(answer, str) for answer in expected)
    assert answers(function, INPUTS) == expected


def test_the_manual_lists_just_what_compiles():
    page = (Path(__file__).parents[2] / "docs/writers/compiler.md").read_text(encoding="utf-8")
    page = page.partition("## What does not")[0]
    rows = {
        kind: set(re.findall(r"\w+", " ".join(re.findall("`(.+?)`", text))))
        for kind, text in re.findall(r"(?m)^\| (.+?) \| (.+) \|$", page)
    }
    assert rows["built-ins"] == {function.__name__ for function in subset.BUILT_INS}
    library = " ".join(f"{module.__name__} {names}" for module, names in subset.LIBRARY.items())
    assert rows["library"] | rows["scratch values"] | {"collections"} == set(library.split())
    assert set(" ".join(subset.STATEMENTS.values()).split()) - {"x[i]"} <= rows["statements"]
    assert rows["NumPy"] == {*subset.NUMPY.split(), *subset.NUMPYS_OPERATORS}
    assert rows["of an array"] == {*subset.OF_ARRAYS.split(), "dtype", "ndim", "shape"}
    for classes, row in {
        (int,): "methods of an int",
        (str,): "of a str",
        (tuple, list): "of a tuple or list",
        (frozenset, set): "of a frozenset or set",
        (dict, Counter, defaultdict): "of a dict",
        (deque,): "of a deque",
        (re.Match,): "of a match",
    }.items():
        assert rows[row] == {name for cls in classes for name in subset.METHODS[cls].split()}


@pytest.mark.parametrize(
    ("listing", "without", "body"),
    [
        ("FUNCTIONS", subset.FUNCTIONS - {abs}, "return abs(a)"),
        ("METHODS", subset.METHODS | {list: "append"}, "return [a, b].pop()"),
        ("STATEMENTS", {ast.Return: "", ast.Assign: "", ast.If: ""}, "while a:\n    return 1\nreturn 0"),
    ],
)  # fmt: skip
def test_what_is_taken_off_the_list_no_longer_compiles(listing, without, body, monkeypatch):
    monkeypatch.setattr(subset, listing, without)
    assert natively(function_of(body), INPUTS) is None

"""What cannot be compiled exactly is refused, with its true cause and line and a remedy that works.

Each case is a program with `# here` on the line to blame, the words of its cause and its remedy,
and the edit that the remedy asks for.
"""

# ruff: noqa: E501

import itertools
import textwrap

import pytest

from outplay.compiler.errors import Unsupported
from tests.compiler.probing import answers, define, in_python

HEAD = "import functools, re\nfrom collections import *\nfrom enum import *\nfrom typing import NamedTuple\n"
INPUTS = list(itertools.product(range(-1, 3), repeat=2))

CASES = {
    "a special method of an IntEnum": (
        """
        class Side(IntEnum):
            WHITE = 0
            BLACK = 1
            def __abs__(self): return Side(1 - self)  # here
        def f(a, b): return int(abs(Side(a % 2)))
        """,
        "Side.__abs__", "ordinary name", {"__abs__": "other", "abs(Side(a % 2))": "Side(a % 2).other()"},
    ),
    "a special method of a constant": (
        """
        class Vec(NamedTuple):
            r: int
            def __rlshift__(self, other): return 7  # here
        ONE = Vec(1)
        def f(a, b): return (a,) << ONE
        """,
        "Vec.__rlshift__", "ordinary name", {"__rlshift__": "after", "(a,) << ONE": "ONE.after((a,))"},
    ),
    "a nonlocal write from a recursion": (
        """
        def walk(n, visit):
            if n >= 0:
                visit(n)
                walk(n - 2, visit)
        def f(a, b):
            found = False
            def visit(n):
                nonlocal found
                found = found or n == 1  # here
            walk(a, visit)
            return found
        """,
        "changing found from within a recursion", "list of one item",
        {"found = False": "found = [False]", "found = found or": "found[0] = found[0] or", "return found": "return found[0]"},
    ),
    "a change to a table's set": (
        """
        NEAR = [{1, 2}, {3}]
        def f(a, b):
            cells = NEAR[a % 2]
            cells -= {b}  # here
            return len(cells)
        """,
        "outlives the call", "a copy", {"[a % 2]": "[a % 2].copy()"},
    ),
    "a change to a constant list on one path": (
        """
        ROW = [1]
        def f(a, b):
            row = ROW if a > 1 else []
            row.append(b)  # here
            return len(row)
        """,
        "outlives the call", "a copy", {"ROW if": "ROW.copy() if"},
    ),
    "a change to the larger of two constant lists": (
        """
        A, B = [1], [2]
        def f(a, b):
            max(A, B).append(a)  # here
            return len(B)
        """,
        "outlives the call", "a copy", {"max(A, B)": "list(max(A, B))"},
    ),
    "a change to a cached list": (
        """
        @functools.cache
        def row(n): return [n]
        def f(a, b):
            row(a).append(b)  # here
            return len(row(a))
        """,
        "outlives the call", "a copy", {"row(a).append": "row(a).copy().append"},
    ),
    "a missing key of a constant defaultdict": (
        """
        TABLE = defaultdict(int, {0: 4})
        def f(a, b):
            return TABLE[5 * len(TABLE)]  # here
        """,
        "defaultdict", "get", {"[5 * len(TABLE)]": ".get(5 * len(TABLE), 0)"},
    ),
    "two lazy iterators over a list that changes": (
        """
        def f(a, b):
            cells, total = [a, b, 1], 0
            for x, y in zip(iter(range(3)), (c for c in cells)):  # here
                cells[2] += 1
                total += x * y
            return total
        """,
        "lazy iterator", "a list", {"(c for c in cells)": "[c for c in cells]"},
    ),
    "a dict's keys beside a tuple": (
        """
        TABLE = {1: 2, 3: 4}
        def f(a, b):
            return TABLE.keys() == (1, a)  # here
        """,
        "dict_keys == tuple", "both sets", {"TABLE.keys() == (1, a)": "set(TABLE) == {1, a}"},
    ),
    "the identity of a str": (
        """
        def f(a, b):
            cell, empty = "xo"[a % 2].upper(), "X"
            return cell is empty  # here
        """,
        "`is` on a str", "==", {" is empty": " == empty"},
    ),
    "a closure from the last round": (
        """
        def make(k): return lambda: k
        def f(a, b):
            t, last = 0, make(0)
            for i in range(a):
                t += last()  # here
                last = make(i)
            return t
        """,
        "kept from one round", "results", {"make(0)": "make(0)()", "last()": "last", "make(i)": "make(i)()"},
    ),
    "a class that makes up attributes": (
        """
        class Lenient:
            def __getattr__(self, name): return 0  # here
        def f(a, b): return Lenient().x + a
        """,
        "Lenient.__getattr__", "Do without", {"def __getattr__(self, name): return 0": "x = 0"},
    ),
    "an error from a recursion": (
        """
        def down(n): return (1, 2)[n] if n < 1 else down(n - 2)  # here
        def f(a, b):
            try: return down(a + 2 * b)
            except IndexError: return 0
        """,
        "recursive", "with if", {"(1, 2)[n] if n < 1": "((1, 2)[n] if n > -3 else 0) if n < 1"},
    ),
    "a cached_property": (
        """
        class Options:
            @functools.cached_property
            def most(self): return 3
        OPTIONS = Options()
        def f(a, b):
            return a + (OPTIONS.most if a * b == 3 else 0)  # here
        """,
        "cached_property", "plain property", {"functools.cached_property": "property"},
    ),
    "a decorator inside a function": (
        """
        def f(a, b):
            @functools.cache
            def double(n): return 2 * n  # here
            return double(a)
        """,
        "decorator", "top of the file",
        {"def f(a, b):\n    @functools.cache\n    def double(n): return 2 * n": "@functools.cache\ndef double(n): return 2 * n\ndef f(a, b):"},
    ),
    "a method that is not listed": (
        """
        def f(a, b):
            queue = deque([a, b])
            queue.reverse()  # here
            return queue[0]
        """,
        "deque.reverse", "Write it out", {"queue.reverse()": "queue.appendleft(queue.pop())"},
    ),
    "an int in an Enum": (
        """
        Colour = IntEnum("Colour", "RED BLUE")
        def f(a, b):
            return a in Colour  # here
        """,
        "looking for a int", "in a tuple", {"in Colour": "in tuple(Colour)"},
    ),
    "an Enum of tuples": (
        """
        class Way(tuple, Enum):
            UP = (0, 1)
        def f(a, b):
            return Way.UP is Way.UP  # here
        """,
        "the class Way", "Enum or IntEnum alone", {"tuple, Enum": "Enum"},
    ),
    "a cached function of a closure": (
        """
        @functools.cache
        def called(h): return h()  # here
        def f(a, b):
            x = a
            def h(): return x
            first, x = called(h), b
            return first, called(h)
        """,
        "cached function that is given a function", "cache off", {"@functools.cache": ""},
    ),
    "a cached function of 1 and of 1.0": (
        """
        @functools.cache
        def times(x, y): return x * y  # here
        def f(a, b): return times(a, 1), times(a, 1.0)
        """,
        "y is float or int", "one type", {"1.0": "2"},
    ),
    "a cached function of (1,) and of (1.0,)": (
        """
        @functools.cache
        def ints(t): return sum(type(x) is int for x in t)  # here
        def f(a, b): return ints((1, a)), ints((1.0, a))
        """,
        "t holds float or int", "one type", {"1.0": "2"},
    ),
    "long keys in a deep cached recursion": (
        """
        @functools.cache
        def down(t, n): return n and (t[n % 300] + down(t, n - 1)) % 1000  # here
        def f(a, b): return down(tuple([i * 10**10 for i in range(301 + a)]), 300)
        """,
        "4 MiB", "fewer", {"@functools.cache": ""},
    ),
    "a subscript of a class": (
        """
        class Row:
            def __class_getitem__(cls, i): return i + 1
        def f(a, b): return Row[1] + a  # here
        """,
        "subscript of the class Row", "a function", {"def __class_getitem__(cls, i)": "def at(i)", "Row[1]": "Row.at(1)"},
    ),
    "a name that a module makes up": (
        """
        made = type(re)("made")
        made.__getattr__ = lambda name: 3
        def f(a, b): return made.size + a  # here
        """,
        "size, which the module does not hold", "Give it a value", {"__getattr__ = lambda name: 3": "size = 3"},
    ),
    "flags": (
        """
        class Right(IntFlag):
            SHORT = 1
        def f(a, b): return int(a & Right.SHORT)  # here
        """,
        "the class Right", "IntEnum", {"IntFlag": "IntEnum"},
    ),
    "a chain of tuples": (
        """
        def f(a, b):
            chain = None
            for i in range(a): chain = (i, chain)  # here
            return chain is None
        """,
        "nested ever deeper", "a list", {"= None": "= []", "chain = (i, chain)": "chain.append(i)", "chain is None": "not chain"},
    ),
    "+= on a list or a tuple": (
        """
        def f(a, b):
            x = [a, b] if a > 0 else (7, 8)
            x += (1,)  # here
            return len(x)
        """,
        "+= on a list or tuple", "a list on every path", {"(7, 8)": "[7, 8]"},
    ),
    "a zip that would fail further on": (
        """
        def f(a, b):
            return len(list(zip((i for i in range(1)), (6 // (2 - j) for j in range(a + 1)))))  # here
        """,
        "would fail later", "end before", {"range(a + 1)": "range(min(a + 1, 2))"},
    ),
    "a deep recursion": (
        """
        def down(n):
            return n and 1 + down(n - 1)  # here
        def f(a, b): return down(600 + a)
        """,
        "over 500 calls deep", "a list", {"return n and 1 + down(n - 1)": "return len([1 for _ in range(n)])"},
    ),
}  # fmt: skip


@pytest.mark.filterwarnings("ignore:in 3.12 __contains__")
@pytest.mark.parametrize("name", CASES)
def test_a_refusal_names_its_cause_and_line_and_its_remedy_works(name):
    program, cause, remedy, edits = CASES[name]
    source = HEAD + textwrap.dedent(program)
    with pytest.raises(Unsupported) as refusal:
        answers(define(source)["f"], INPUTS)
    line = next(n for n, text in enumerate(source.splitlines(), 1) if "# here" in text)
    assert refusal.value.place.line == line
    assert cause in refusal.value.cause and remedy in refusal.value.remedy

    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    function = define(source)["f"]
    assert answers(function, INPUTS) == [in_python(function, *pair) for pair in INPUTS]

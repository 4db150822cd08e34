"""The one list of the Python that compiles. Whatever is not here is left to Python.

The compiler asks this list before it tries anything, and a test holds the manual to it.
"""

import ast
import bisect
import collections
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
import re
import types
import typing
from collections.abc import Callable
from typing import Any

STATEMENTS: dict[type[ast.stmt], str] = {
    ast.If: "if", ast.For: "for", ast.While: "while", ast.Break: "break", ast.Continue: "continue",
    ast.Return: "return", ast.Raise: "raise", ast.Assert: "assert", ast.Delete: "del x[i]",
    ast.Nonlocal: "nonlocal", ast.Match: "match", ast.Global: "", ast.FunctionDef: "", ast.Pass: "",
    ast.Try: "try", ast.Assign: "", ast.AugAssign: "", ast.AnnAssign: "", ast.Expr: "",
}  # fmt: skip
"""Each with its name in the manual, unless it goes without saying."""

EXPRESSIONS: tuple[type[ast.expr], ...] = (
    ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp,
    ast.BoolOp, ast.Compare, ast.IfExp, ast.NamedExpr, ast.Tuple, ast.List, ast.Set, ast.Dict,
    ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.JoinedStr,
    ast.Slice,
)  # fmt: skip

BUILT_INS: tuple[Callable[..., Any], ...] = (
    abs, all, any, bin, bool, chr, dict, divmod, enumerate, filter, float, format, frozenset,
    getattr, hasattr, hash, int, isinstance, iter, len, list, map, max, min, next, ord, pow, print,
    range, repr, reversed, round, set, setattr, sorted, str, sum, super, tuple, type, zip,
)  # fmt: skip

LIBRARY: dict[types.ModuleType, str] = {
    math: "ceil copysign exp fabs floor gcd isinf isqrt log log2 pow prod sqrt tanh",
    itertools: "accumulate chain combinations compress count cycle dropwhile filterfalse groupby "
    "islice pairwise permutations product repeat starmap takewhile zip_longest",
    heapq: "heappop heappush",
    bisect: "bisect bisect_left bisect_right insort insort_right",
    copy: "copy deepcopy",
    dataclasses: "replace",
    functools: "partial reduce",
    collections: "Counter defaultdict deque",
    operator: "add and_ attrgetter eq floordiv ge gt index invert itemgetter le lshift lt mod mul "
    "ne neg or_ pos pow rshift sub truediv xor",
    re: "compile findall finditer fullmatch match search split sub",
    typing: "cast",
}

FUNCTIONS: frozenset[Callable[..., Any]] = frozenset(
    [
        *BUILT_INS,
        *(getattr(module, name) for module, names in LIBRARY.items() for name in names.split()),
        itertools.chain.from_iterable,
        dict.fromkeys,
    ]
)

_OF_DICTS = "clear copy get items keys pop popitem setdefault values"
_OF_FROZENSETS = (
    "copy difference intersection isdisjoint issubset issuperset symmetric_difference union"
)
METHODS: dict[type, str] = {
    int: "bit_count bit_length",
    str: "count endswith find format index isalnum isalpha isdigit islower isnumeric isspace "
    "isupper join ljust lower lstrip partition replace rfind rjust rstrip split startswith strip "
    "swapcase upper zfill",
    tuple: "count index",
    list: "append clear copy count extend index insert pop remove reverse sort",
    frozenset: _OF_FROZENSETS,
    set: f"{_OF_FROZENSETS} add clear difference_update discard intersection_update pop remove "
    "update",
    dict: f"{_OF_DICTS} update",
    collections.defaultdict: f"{_OF_DICTS} update",
    collections.Counter: f"{_OF_DICTS} most_common",
    collections.deque: "append appendleft clear copy count extend pop popleft remove rotate",
    re.Match: "end group groups span start",
}

NUMPY = (
    "absolute all amax amin any append arange argmax argmin argwhere array array_equal asarray "
    "clip column_stack concatenate convolve copy count_nonzero cumsum delete diag diagonal dot "
    "empty expand_dims eye flatnonzero flip fliplr flipud full full_like hstack identity isin "
    "logical_and logical_not logical_or matmul max maximum min minimum ndenumerate ndindex "
    "negative nonzero ones ones_like pad prod ravel reshape roll rot90 shape sign size sort stack "
    "sum swapaxes trace transpose unique unravel_index vstack where zeros zeros_like"
)
NUMPYS_OPERATORS = {
    "add": "+", "subtract": "-", "multiply": "*", "bitwise_and": "&", "bitwise_or": "|",
    "bitwise_xor": "^", "equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=",
    "greater": ">", "greater_equal": ">=",
}  # fmt: skip
OF_ARRAYS = (
    "T all any argmax argmin astype copy cumsum diagonal dot fill flat flatten item max min "
    "nonzero prod ravel reshape size sum swapaxes tolist trace transpose"
)
"""Beside `dtype`, `ndim` and `shape`."""

FOR_THINGS = (
    "T array array_equal asarray copy diag diagonal expand_dims fill flat flatten flip fliplr "
    "flipud full full_like ndenumerate ravel reshape roll rot90 shape size swapaxes tolist "
    "transpose"
)
"""Those of NumPy's functions and methods that take an array of strs or of objects."""

ATOMS: frozenset[type] = frozenset({type(None), bool, int, float, str, bytes, range})
TABLES: frozenset[type] = frozenset(
    {dict, collections.Counter, collections.defaultdict, collections.OrderedDict}
)
VIEWS: frozenset[type] = frozenset({type({}.keys()), type({}.values()), type({}.items())})
CONTAINERS: frozenset[type] = frozenset({tuple, list, set, frozenset}) | TABLES | VIEWS

ANY_METHOD: frozenset[type] = frozenset({bool, int, float, str, range})
"""A constant of these classes may use all its methods, as Python then works the call out."""

BASES: frozenset[type] = frozenset(
    {object, int, str, tuple, enum.Enum, enum.ReprEnum, enum.IntEnum, enum.StrEnum}
)
"""The classes of Python's own that a game's classes may rest on."""

SPECIAL_METHODS: frozenset[str] = frozenset(
    f"__{name}__"
    for name in (
        "annotate", "annotate_func", "call", "class_getitem", "dict", "format", "getnewargs",
        "hash", "init_subclass", "new_member", "reduce", "reduce_ex", "replace", "repr", "str",
        "weakref",
    )
)  # fmt: skip
"""Those that a class may define: each is compiled where it applies, or never applies."""

SIGNS: frozenset[str] = frozenset({"__invert__", "__neg__", "__pos__"})
"""A NamedTuple or an Enum may define these too."""

ARITHMETIC: frozenset[str] = frozenset(
    f"__{side}{name}__"
    for name in ("add", "and", "floordiv", "mod", "mul", "or", "sub", "truediv", "xor")
    for side in ("", "i", "r")
)
"""And these, unless it is an int or a str."""

MEDDLING_METHODS: frozenset[str] = frozenset(
    f"__{name}__" for name in ("del", "get", "getattr", "getattribute", "new", "set")
)
"""An ordinary class may define any special method but these."""

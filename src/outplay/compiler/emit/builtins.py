"""Calls of Python's built-in functions and classes."""

import bisect
import collections
import enum
import heapq
import itertools
import math
import operator
import sys
import types
import typing
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import (
    classes,
    comparisons,
    containers,
    floats,
    flow,
    hashes,
    integers,
    iteration,
    operators,
    scalars,
    sequences,
    support,
    text,
)
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.folding import constants_in, folded, is_long
from outplay.compiler.emit.inlining import takes
from outplay.compiler.emit.integers import literal
from outplay.compiler.emit.members import is_array, is_instance
from outplay.compiler.emit.queries import (
    index_of,
    is_number,
    is_open,
    size,
    special,
    truth,
)
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_named_tuple, makes_named_tuples
from outplay.compiler.source.signs import COMPARISONS, PYTHON
from outplay.compiler.types.kinds import (
    NONE,
    Float,
    Generator,
    Method,
    Value,
    classes_of,
    const,
    items_of,
    name_of,
    record,
)
from outplay.compiler.types.lattice import is_text

_FOLDED = {
    abs, all, any, bin, bool, chr, divmod, float, frozenset, int, len, max, min, ord, format,
    operator.attrgetter, operator.itemgetter, pow, range, round, sorted, str, sum,
}  # fmt: skip
"""Given constants, these are left to Python, as are all of `math`'s."""

_WRITTEN: dict[Any, Callable[..., Any]] = {
    any: prelude.any_, all: prelude.all_, sum: prelude.sum_, enumerate: prelude.enumerate_,
    zip: prelude.zip_, reversed: prelude.reversed_, map: prelude.map_, filter: prelude.filter_,
    sorted: prelude.sorted_, iter: prelude.iter_, math.prod: prelude.prod,
    itertools.chain: prelude.chain, itertools.product: prelude.product,
    itertools.combinations: prelude.combinations, itertools.pairwise: prelude.pairwise,
    itertools.chain.from_iterable: prelude.from_iterable,
    itertools.count: prelude.count, itertools.repeat: prelude.repeat,
    itertools.islice: prelude.islice, dict.fromkeys: prelude.from_keys,
    itertools.permutations: prelude.permutations, reduce: prelude.reduce,
    math.pow: prelude.float_power,
    **{
        function: getattr(prelude, function.__name__) for function in (
            itertools.accumulate, itertools.compress, itertools.dropwhile, itertools.filterfalse,
            itertools.groupby, itertools.starmap, itertools.takewhile, heapq.heappop,
            heapq.heappush, bisect.bisect_left, bisect.bisect_right, bisect.insort_right,
            math.fabs, math.gcd, math.isinf, math.isqrt, itertools.cycle,
            itertools.zip_longest,
        )
    },
}  # fmt: skip
if sys.version_info >= (3, 12):
    _WRITTEN[sum] = prelude.compensated_sum

_FIRST_BEGUN = {
    enumerate: slice(1), zip: slice(None), map: slice(1, None), filter: slice(1, None),
    iter: slice(1), itertools.islice: slice(1),
    itertools.pairwise: slice(1), itertools.chain.from_iterable: slice(1),
    itertools.accumulate: slice(1), itertools.compress: slice(2), itertools.groupby: slice(1),
    itertools.dropwhile: slice(1, 2), itertools.filterfalse: slice(1, 2),
    itertools.starmap: slice(1, 2), itertools.takewhile: slice(1, 2),
    itertools.cycle: slice(1), itertools.zip_longest: slice(None),
}  # fmt: skip
"""The arguments on which a lazy function calls `iter` at once."""

_BY_CASES = {abs, bin, chr, float, format, int, isinstance, ord, repr, round, str, type}
_ONE, _EMPTY = const(1), const(())


def call(em: Emitter, target: Any, arguments: list[Value], keywords: Keywords) -> Value | None:
    """The result, or None if the target is no built-in that compiles."""
    if isinstance(target, enum.EnumType):
        return classes.enum_member(em, target, arguments, keywords)
    if is_named_tuple(target):
        return classes.named_tuple(em, target, arguments, keywords)
    if makes_named_tuples(target):
        return classes.made_by(em, target, arguments, keywords)
    if type(target) not in (types.BuiltinFunctionType, types.FunctionType, type):
        return None
    plain = not keywords and not any(is_array(one) or is_instance(one) for one in arguments)
    known = constants_in(arguments) if plain else None
    foldable = target in _FOLDED or getattr(target, "__self__", None) is math
    adds_up = known and target in (sum, math.prod) and not _are_numbers(*known)
    if adds_up or (known and text.own_text(em, arguments[0], target)):
        known = None  # Python would run a user's code.
    if foldable and known is not None and (target is len or not any(map(is_long, known))):
        return folded(em, target, *known)
    if target not in subset.FUNCTIONS and target not in support.PRIMITIVES:
        return None
    if arguments and _goes_by_cases(target, arguments[0]):
        return flow.split(
            em,
            arguments[0],
            lambda first: em.apply(const(target), [first, *arguments[1:]], keywords),
        )
    if target in _FIRST_BEGUN:
        arguments = list(arguments)
        for n in range(len(arguments))[_FIRST_BEGUN[target]]:
            with em.inside(n):
                arguments[n] = iteration.begin(em, arguments[n])
    if target in _WRITTEN:
        return em.apply(const(_WRITTEN[target]), arguments, keywords)
    handler = _HANDLERS.get(target) or support.PRIMITIVES.get(target)
    if handler is None:
        cause = f"{target.__name__} of something that is not a constant, or one of a few,"
        raise Unsupported(cause, "Look it up in a tuple or a dict.")
    if not takes(handler, len(arguments), *keywords):
        cause = f"{target.__name__} with these arguments"
        raise Unsupported(cause, "Give it only the usual ones, and by position.")
    return handler(em, *arguments, **keywords)


def _are_numbers(values: Any, *start: Any) -> bool:
    listed = type(values) in subset.CONTAINERS
    return subset.ATOMS.issuperset(map(type, [*(values if listed else [values]), *start]))


def _goes_by_cases(target: Any, first: Value) -> bool:
    """Whether to let Python work a call out for each thing that its first argument can be."""
    if is_open(first):
        return target in _BY_CASES
    return target is chr and flow.can_split(first)


def _abs(em: Emitter, value: Value, /) -> Value:
    if found := special(em, value, "__abs__"):
        return found
    if scalars.is_numpys(value):
        return scalars.unary(em, abs, value, partial(_abs, em))
    if isinstance(value.type, Float):
        return Value(floats.plain(value.type), (floats.function(em, "llvm.fabs", value.regs[0]),))
    return integers.value_of(integers.absolute(em, index_of(em, value)))


def _rounding(instruction: str) -> Callable[..., Value]:
    def rounded(em: Emitter, value: Value, /) -> Value:
        if floats.is_float(value):
            return floats.to_int(em, value, instruction)
        if is_open(value):
            return flow.split(em, value, lambda known: rounded(em, known))
        return integers.value_of(index_of(em, value))

    return rounded


def _int(em: Emitter, value: Value, base: Value | None = None, /) -> Value:
    if is_text(value.type):
        return em.helper(prelude.parsed, value, base or const(10))
    em.require(base is None, TypeError)
    own = special(em, value, "__int__") if is_instance(value) else None
    return own or _rounding("trunc")(em, value)


def _ord(em: Emitter, letter: Value, /) -> Value:
    em.require(is_text(letter.type) and em.compare("==", size(em, letter), const(1)), TypeError)
    return em.helper(ord, sequences.element(em, letter, "0"))


def _chr(em: Emitter, code: Value, /) -> Value:
    """Any other than a printable letter would have to be listed in the type."""
    number = index_of(em, code)
    why = "chr of a number outside 32 to 126", "Look the letter up in a str."
    em.guess(integers.is_between(em, number, 32, 126), None, why)
    number = integers.within(em, number, 32, 126)
    letters = em.lattice.symbol(map(chr, range(number.low, number.high + 1)))
    return Value(letters, (number.reg,))


def _float(em: Emitter, value: Value, /) -> Value:
    if is_open(value):
        return flow.split(em, value, lambda known: _float(em, known))
    if not is_number(value):
        raise Unsupported(f"a {name_of(value.type)} as a float", "Keep numbers as ints or floats.")
    return Value(Float(), (floats.register_of(em, value),))


def _copysign(em: Emitter, size: Value, sign: Value, /) -> Value:
    regs = (_float(em, part).regs[0] for part in (size, sign))
    return Value(Float(), (floats.function(em, "llvm.copysign", *regs),))


def _mathematical(name: str) -> Callable[..., Value]:
    why = f"math.{name.removeprefix('llvm.')} of NaN or infinity", "Test for the case beforehand."

    def function(em: Emitter, value: Value, /) -> Value:
        reg = floats.function(em, name, _float(em, value).regs[0])
        if not em.trusted:
            em.guess(floats.is_below(em, reg, math.inf), None, why)
        return Value(Float(), (reg,))

    return function


def _extreme(op: str) -> Callable[..., Value]:
    def extreme(em: Emitter, *values: Value, key: Value = NONE, default: Any = None) -> Value:
        em.require(len(values) == 1 or (len(values) > 1 and default is None))
        items = list(values) if len(values) > 1 else items_of(values[0])
        if items and key == NONE and all(classes_of(item.type) == {int} for item in items):
            numbers = [index_of(em, item) for item in items]
            return integers.value_of(reduce(partial(integers.extreme, em, op), numbers))
        source = record(items) if len(values) > 1 and items else values[0]
        fallback = record([default] if default else [])
        return em.helper(prelude.extreme, source, const(op == ">"), key, fallback)

    return extreme


def _divmod(em: Emitter, a: Value, b: Value, /) -> Value:
    if scalars.is_numpys(a, b):
        return record([operators.binary(em, op, a, b) for op in ("//", "%")])
    if floats.is_float(a) or floats.is_float(b):
        raise Unsupported("divmod of floats", "Use ints here, or / and math.floor.")
    parts = integers.divide(em, index_of(em, a), index_of(em, b))
    return record([integers.value_of(part) for part in parts])


def _range(em: Emitter, first: Value, stop: Value | None = None, step: Value = _ONE, /) -> Value:
    ends = [index_of(em, end) for end in ((first, stop) if stop else (const(0), first))]
    stride = index_of(em, step)
    em.require(integers.compare(em, "!=", stride, literal(0)), ValueError)
    return record([integers.value_of(part) for part in (*ends, stride)], range)


def _operator(op: str) -> Callable[..., Value]:
    def applied(em: Emitter, a: Value, b: Value, /) -> Value:
        if op in COMPARISONS.values():
            return comparisons.compared(em, op, a, b)
        return operators.binary(em, op, a, b)

    return applied


def _next(em: Emitter, values: Value, default: Value | None = None, /) -> Value:
    if not isinstance(values.type, Generator):
        raise Unsupported(f"next of a {name_of(values.type)}", "Keep the items in a list.")
    return em.helper(prelude.next_, values, record([default] if default else []))


def _partial(em: Emitter, function: Value, /, *arguments: Value) -> Value:
    return reduce(lambda callee, first: Value(Method(first, callee)), arguments, function)


def _index(em: Emitter, value: Value, /) -> Value:
    return integers.value_of(index_of(em, value))


_HANDLERS: dict[Any, Callable[..., Value]] = {
    len: lambda em, value, /: size(em, value),
    bool: lambda em, value, /: integers.from_test(em, truth(em, value)),
    abs: _abs,
    hash: hashes.hash_,
    int: _int,
    ord: _ord,
    chr: _chr,
    round: _rounding("rint"),
    math.floor: _rounding("floor"),
    math.ceil: _rounding("ceil"),
    operator.index: _index,
    float: _float,
    math.copysign: _copysign,
    repr: lambda em, value, /: text.shown(em, value),
    math.sqrt: _mathematical("llvm.sqrt"),
    **{f: _mathematical(f.__name__) for f in (math.log, math.log2, math.exp, math.tanh)},
    min: _extreme("<"),
    max: _extreme(">"),
    divmod: _divmod,
    pow: _operator("**"),
    range: _range,
    isinstance: classes.is_instance_of,
    type: classes.type_of,
    str: lambda em, value, /: text.text_of(em, value, function=str),
    format: text.text_of,
    bin: lambda em, value, /: em.helper(prelude.bin_, _index(em, value)),
    next: _next,
    tuple: lambda em, values=_EMPTY, /: iteration.as_tuple(em, values),
    list: containers.list_of,
    frozenset: containers.frozenset_of,
    set: containers.set_of,
    dict: containers.dict_of,
    collections.Counter: lambda em, values=_EMPTY, /: em.helper(
        prelude.counted, containers.new(em, prelude.Counter), values
    ),
    collections.defaultdict: lambda em, factory=NONE, /: containers.new(
        em, prelude.DefaultDict, default_factory=factory
    ),
    collections.deque: lambda em, values=None, /: containers.new(
        em, prelude.Deque, items=containers.list_of(em, values)
    ),
    partial: _partial,
    typing.cast: lambda em, cls, value, /: value,
    operator.neg: lambda em, value, /: operators.unary(em, "-", value),
    operator.pos: lambda em, value, /: operators.unary(em, "+", value),
    operator.invert: lambda em, value, /: operators.unary(em, "~", value),
    **{function: _operator(op) for op, function in PYTHON.items()},
}

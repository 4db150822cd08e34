"""Calls of Python's built-in functions and classes, and of the prelude's primitives."""

from __future__ import annotations

import collections
import enum
import inspect
import itertools
import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from outplay.compiler import (
    calls,
    floats,
    flow,
    integers,
    intrinsics,
    iteration,
    lowering,
    operators,
    prelude,
    sequences,
    sets,
    subscripts,
)
from outplay.compiler.emitter import Emitter
from outplay.compiler.integers import literal
from outplay.compiler.lattice import check_class
from outplay.compiler.signs import COMPARISONS, PYTHON
from outplay.compiler.types import (
    NONE,
    Bits,
    Const,
    Float,
    Generator,
    Never,
    Run,
    Unsupported,
    Value,
    classes_of,
    const,
    items_of,
    name_of,
    record,
)

_PURE = {
    abs, all, any, bin, bool, chr, divmod, float, frozenset, int, isinstance, len, max, min, ord,
    format, operator.itemgetter, pow, range, round, sorted, str, sum, type, callable,
}  # fmt: skip
_WRITTEN: dict[Any, Callable[..., Any]] = {
    any: prelude.any_, all: prelude.all_, sum: prelude.sum_, enumerate: prelude.enumerate_,
    zip: prelude.zip_, reversed: prelude.reversed_, map: prelude.map_, filter: prelude.filter_,
    sorted: prelude.sorted_, iter: prelude.iter_, math.prod: prelude.product_of,
    itertools.chain: prelude.chain, itertools.product: prelude.product,
    itertools.combinations: prelude.combinations, itertools.pairwise: prelude.pairwise,
    itertools.chain.from_iterable: prelude.flattened, itertools.permutations: prelude.permutations,
    reduce: prelude.reduce,
}  # fmt: skip
_ONE, _EMPTY = const(1), const(())
_BY_CASES = {abs, bin, chr, float, format, int, isinstance, ord, round, str, type}


def remedy(target: Any) -> str:
    module = str(
        getattr(target, "__module__", None) or type(getattr(target, "__self__", 0)).__module__
    )
    if "random" in module:
        return "Rules and policies must give the same answer each time."
    if target is print:
        return "Take it out once the game works."
    return "Compare the cells directly." if module == "re" else "Write it out in plain Python."


def call(
    em: Emitter, target: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value | None:
    """The result, or None if the target is no built-in."""
    if not (inspect.isroutine(target) or isinstance(target, type)) or inspect.ismethod(target):
        return None
    known = [one.type.value for one in arguments if isinstance(one.type, Const)]
    is_enum = isinstance(target, enum.EnumType)
    pure = target in _PURE or is_enum or getattr(target, "__module__", "") == "math"
    if pure and len(known) == len(arguments) and not keywords and not any(map(_is_iterator, known)):
        return operators.folded(em, target, *known)
    if arguments and _goes_by_cases(target, arguments[0]):

        def case(first: Value) -> Value:
            return calls.call(em, const(target), [first, *arguments[1:]], keywords)

        return flow.split(em, arguments[0], case)
    if target in _WRITTEN:
        return calls.call(em, const(_WRITTEN[target]), arguments, keywords)
    handler = _HANDLERS.get(target) or intrinsics.HANDLERS.get(target)
    if is_enum:
        handler = partial(_member, cls=target)
    if handler:
        try:
            inspect.signature(handler).bind(em, *arguments, **keywords)
        except TypeError:
            raise Unsupported(f"{target.__name__} with these arguments") from None
        return handler(em, *arguments, **keywords)
    if isinstance(target, type) and issubclass(target, tuple) and hasattr(target, "_fields"):
        return _construct(em, target, arguments, keywords)
    return None


def _goes_by_cases(target: Any, first: Value) -> bool:
    """Whether to let Python work a call out for each thing that its first argument can be."""
    is_enum = isinstance(target, enum.EnumType)
    if operators.is_open(first):
        return is_enum or target in _BY_CASES
    makes_symbol = target in (chr, format, str) or (is_enum and int not in target.__mro__)
    return makes_symbol and flow.can_split(first)


def _is_iterator(value: Any) -> bool:
    return hasattr(type(value), "__next__")


def _construct(em: Emitter, cls: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    check_class(cls)
    given = dict(zip(cls._fields, arguments, strict=False))
    em.require(
        len(given) == len(arguments) and all(n in cls._fields and n not in given for n in keywords)
    )
    defaults = zip(cls._fields[::-1], (cls.__new__.__defaults__ or ())[::-1], strict=False)
    given = {name: const(default) for name, default in defaults} | given | keywords
    em.require(len(given) == len(cls._fields))
    return record([given[name] for name in cls._fields], cls)


def _member(em: Emitter, value: Value, cls: Any) -> Value:
    check_class(cls)
    if not issubclass(cls, int):
        raise Unsupported(f"{cls.__name__} of a {name_of(value.type)}", "Use an IntEnum.")
    numbers, number = tuple(int(member) for member in cls), subscripts.index_of(em, value)
    em.require(subscripts.contains(em, const(numbers), value))
    return integers.value_of(
        integers.within(em, number, min(numbers), max(numbers)), frozenset({cls})
    )


def _abs(em: Emitter, value: Value) -> Value:
    if floats.is_float(value):
        return Value(value.type, (floats.function(em, "llvm.fabs", value.regs[0]),))
    return integers.value_of(integers.absolute(em, subscripts.index_of(em, value)))


def _rounded(em: Emitter, value: Value, *, rounding: str) -> Value:
    if floats.is_float(value):
        return floats.to_int(em, value, rounding)
    if em.lattice.is_text(value.type):
        raise Unsupported("reading a number from a str", "Keep numbers as ints.")
    return integers.value_of(subscripts.index_of(em, value))


def _float(em: Emitter, value: Value) -> Value:
    if operators.is_open(value):
        return flow.split(em, value, lambda known: _float(em, known))
    if not operators.is_number(value):
        raise Unsupported(f"a {name_of(value.type)} as a float")
    return Value(Float(), (floats.register_of(em, value),))


def _mathematical(em: Emitter, value: Value, *, name: str) -> Value:
    reg = floats.function(em, name, _float(em, value).regs[0])
    if not em.trusted:
        em.require(floats.is_below(em, reg, math.inf))
    return Value(Float(), (reg,))


def _extreme(
    em: Emitter, *values: Value, op: str, key: Value = NONE, default: Value | None = None
) -> Value:
    items = list(values) if len(values) > 1 else items_of(values[0])
    if items and key == NONE and all(classes_of(item.type) == {int} for item in items):
        numbers = [subscripts.index_of(em, item) for item in items]
        return integers.value_of(reduce(partial(integers.extreme, em, op), numbers))
    source, fallback = record(items) if items else values[0], record([default] if default else [])
    return calls.helper(em, prelude.extreme, source, const(op == ">"), key, fallback)


def _divmod(em: Emitter, a: Value, b: Value) -> Value:
    parts = integers.divide(em, subscripts.index_of(em, a), subscripts.index_of(em, b))
    return record([integers.value_of(part) for part in parts])


def _range(em: Emitter, first: Value, stop: Value | None = None, step: Value = _ONE) -> Value:
    ends = [subscripts.index_of(em, end) for end in ((first, stop) if stop else (const(0), first))]
    stride = subscripts.index_of(em, step)
    em.require(integers.compare(em, "!=", stride, literal(0)))
    return record([integers.value_of(part) for part in (*ends, stride)], range)


def _classes(value: Value) -> set[type]:
    seen: dict[type, type] = {
        prelude.Dict: dict,
        prelude.Deque: collections.deque,
        prelude.Counter: collections.Counter,
        prelude.DefaultDict: collections.defaultdict,
    }
    return {seen.get(cls, cls) for cls in classes_of(value.type)}


def _isinstance(em: Emitter, value: Value, classes: Value) -> Value:
    if isinstance(classes.type, Const):
        answers = {issubclass(cls, classes.type.value) for cls in _classes(value)}
        if len(answers) == 1:
            return const(answers.pop())
    raise Unsupported(
        f"isinstance of a value that is {name_of(value.type)}", "Keep it to one type."
    )


def _type(em: Emitter, value: Value) -> Value:
    if len(_classes(value)) > 1:
        raise Unsupported(f"the type of a value that is {name_of(value.type)}", "Keep it to one.")
    return const(_classes(value).pop())


def _list(em: Emitter, values: Value | None = None) -> Value:
    if values is None:
        return sequences.new_list(em)
    if sequences.is_sequence(em, values):
        return sequences.list_from(em, values)
    return calls.helper(em, prelude.collect, values)


def _frozenset(em: Emitter, values: Value = _EMPTY) -> Value:
    if isinstance(values.type, Const):
        return sets.frozen(em, operators.folded(em, frozenset, values.type.value))
    items = items_of(values) if sequences.is_sequence(em, values) else None
    if items is None:
        return sets.frozen(
            em, values if sets.is_set(values) else calls.helper(em, prelude.set_of, values)
        )
    kind = em.lattice.bits(em.lattice.join_all(em.lattice.opened(item.type) for item in items))
    return reduce(partial(sets.combine, em, "|"), [sets.single(em, item, kind) for item in items])


def _table(em: Emitter, cls: type, *more: Value) -> Value:
    columns = []
    for name in prelude.Dict._fields:
        with em.inside(name):
            columns.append(sequences.new_list(em))
    return record([*columns, *more], cls)


def _dict(em: Emitter, pairs: Value = _EMPTY) -> Value:
    return calls.helper(em, prelude.filled, _table(em, prelude.Dict), pairs)


def _counter(em: Emitter, values: Value = _EMPTY) -> Value:
    return calls.helper(em, prelude.counted, _table(em, prelude.Counter), values)


def _operator(em: Emitter, a: Value, b: Value, *, op: str) -> Value:
    if op in COMPARISONS.values():
        return integers.from_test(em, operators.compare(em, op, a, b))
    return operators.binary(em, op, a, b)


def _next(em: Emitter, values: Value, *default: Value) -> Value:
    if not isinstance(values.type, Generator):
        raise Unsupported(f"next of a {name_of(values.type)}")
    return calls.helper(em, prelude.next_, values, *default)


def _text(em: Emitter, value: Value) -> Value:
    if not em.lattice.is_text(value.type):
        raise Unsupported(f"str of a {name_of(value.type)}", "Keep text for notation and views.")
    return value


def _bin(em: Emitter, value: Value) -> Value:
    return calls.helper(em, prelude.bin_, integers.value_of(subscripts.index_of(em, value)))


def _is_stored(em: Emitter, values: Value) -> Value:
    kind = values.type
    constant = isinstance(kind, Const) and isinstance(kind.value, tuple | list | str | range)
    return const(
        isinstance(kind, Run) or (constant and iteration.unrolled_items(em, values) is None)
    )


def _each(em: Emitter, function: Value, values: Value) -> Value:
    results = []
    for n, item in enumerate(items_of(values) or ()):
        with em.inside(n):
            results.append(calls.call(em, function, [item]))
    return record(results)


def _member_at(em: Emitter, members: Value, bit: Value) -> Value:
    members = sets.frozen(em, members)
    assert isinstance(members.type, Bits)
    last = sets.number_of(members).high.bit_length() - 1
    return sets.member(
        em, members.type.element, integers.within(em, subscripts.index_of(em, bit), 0, last)
    )


def _truncate(em: Emitter, items: Value, length: Value) -> Value:
    sequences.resize(em, items, subscripts.index_of(em, length))
    return NONE


def _replace_members(em: Emitter, members: Value, others: Value) -> Value:
    sets.assign(em, members, sets.frozen(em, others))
    return NONE


_HANDLERS: dict[Any, Callable[..., Value]] = {
    len: lambda em, value: subscripts.size(em, value),
    bool: lambda em, value: integers.from_test(em, operators.truth(em, value)),
    abs: _abs,
    int: partial(_rounded, rounding="trunc"),
    round: partial(_rounded, rounding="rint"),
    math.floor: partial(_rounded, rounding="floor"),
    math.ceil: partial(_rounded, rounding="ceil"),
    operator.index: lambda em, value: integers.value_of(subscripts.index_of(em, value)),
    float: _float,
    math.sqrt: partial(_mathematical, name="llvm.sqrt"),
    **{
        f: partial(_mathematical, name=f.__name__)
        for f in (math.log, math.log2, math.exp, math.tanh)
    },
    min: partial(_extreme, op="<"),
    max: partial(_extreme, op=">"),
    divmod: _divmod,
    pow: lambda em, a, b: operators.binary(em, "**", a, b),
    range: _range,
    isinstance: _isinstance,
    type: _type,
    str: _text,
    bin: _bin,
    next: _next,
    tuple: lambda em, values=_EMPTY: iteration.as_tuple(em, values),
    list: _list,
    frozenset: _frozenset,
    set: lambda em, values=_EMPTY: sets.boxed(em, _frozenset(em, values)),
    dict: _dict,
    format: _text,
    collections.Counter: _counter,
    collections.defaultdict: lambda em, factory: _table(em, prelude.DefaultDict, factory),
    **{function: partial(_operator, op=op) for op, function in PYTHON.items()},
    collections.deque: lambda em, values=None: record([_list(em, values)], prelude.Deque),
    lowering.splice: lambda em, *parts: subscripts.splice(em, *parts),
    prelude.unset: lambda em: Value(Never()),
    prelude.is_stored: _is_stored,
    prelude.sealed: lambda em, items, cls: sequences.finished(em, items, cls.type.value),
    prelude.truncate: _truncate,
    prelude.view: lambda em, *parts: record(list(parts), prelude.View),
    prelude.each: _each,
    prelude.bits_in: lambda em, members: integers.value_of(
        sets.number_of(sets.frozen(em, members))
    ),
    prelude.member_at: _member_at,
    prelude.replace_members: _replace_members,
}

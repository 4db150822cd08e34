"""Calls of Python's built-in functions and classes, and of the prelude's primitives."""

import abc
import collections
import enum
import itertools
import math
import operator
import sys
import types
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import (
    arrays,
    comparisons,
    containers,
    filters,
    floats,
    flow,
    integers,
    intrinsics,
    iteration,
    lookahead,
    operators,
    probing,
    scalars,
    sequences,
    sets,
    sifting,
    tables,
    text,
)
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.folding import constants_in, folded
from outplay.compiler.emit.inlining import takes
from outplay.compiler.emit.integers import literal
from outplay.compiler.emit.members import class_of, is_array, is_instance
from outplay.compiler.emit.queries import (
    check_hashable,
    index_of,
    is_number,
    is_open,
    size,
    special,
    truth,
)
from outplay.compiler.errors import Unsupported
from outplay.compiler.source import emptiness, lowering
from outplay.compiler.source.classes import check_class, is_library, is_named_tuple
from outplay.compiler.source.signs import COMPARISONS, PYTHON
from outplay.compiler.types.kinds import (
    LONG,
    NONE,
    AnySequence,
    Bits,
    Const,
    Float,
    Generator,
    List,
    Method,
    Never,
    Run,
    Value,
    classes_of,
    const,
    holds_scope,
    is_scratch,
    items_of,
    name_of,
    parts_of,
    record,
)
from outplay.compiler.types.lattice import is_text

_FOLDED = {
    abs, all, any, bin, bool, chr, divmod, float, frozenset, int, len, max, min, ord, format,
    operator.itemgetter, pow, range, round, sorted, str, sum,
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
}  # fmt: skip
if sys.version_info >= (3, 12):
    _WRITTEN[sum] = prelude.compensated_sum

_FIRST_BEGUN = {
    enumerate: slice(1), zip: slice(None), map: slice(1, None), filter: slice(1, None),
    iter: slice(1), itertools.islice: slice(1),
    itertools.pairwise: slice(1), itertools.chain.from_iterable: slice(1),
}  # fmt: skip
"""The arguments on which a lazy function calls `iter` at once."""

_BY_CASES = {abs, bin, chr, float, format, int, isinstance, ord, round, str, type}
_ONE, _EMPTY, _EMPTY_SET = const(1), const(()), const(frozenset())


def call(em: Emitter, target: Any, arguments: list[Value], keywords: Keywords) -> Value | None:
    """The result, or None if the target is no built-in that compiles."""
    if isinstance(target, enum.EnumType):
        return _member(em, target, arguments, keywords)
    if is_named_tuple(target):
        return _construct(em, target, arguments, keywords)
    if type(target) not in (types.BuiltinFunctionType, types.FunctionType, type):
        return None
    plain = not keywords and not any(is_array(one) or is_instance(one) for one in arguments)
    known = constants_in(arguments) if plain else None
    foldable = target in _FOLDED or getattr(target, "__self__", None) is math
    if foldable and known is not None and (target is len or not any(map(_is_long, known))):
        return folded(em, target, *known)
    if target not in subset.FUNCTIONS and target not in _PRIMITIVES:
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
    handler = _HANDLERS.get(target) or _PRIMITIVES.get(target)
    if handler is None:
        cause = f"{target.__name__} of something that is not a constant, or one of a few,"
        raise Unsupported(cause, "Look it up in a tuple or a dict.")
    if not takes(handler, len(arguments), *keywords):
        cause = f"{target.__name__} with these arguments"
        raise Unsupported(cause, "Give it only the usual ones, and by position.")
    return handler(em, *arguments, **keywords)


def _is_long(value: Any) -> bool:
    return type(value) is range and bool(value[LONG : LONG + 1])


def _goes_by_cases(target: Any, first: Value) -> bool:
    """Whether to let Python work a call out for each thing that its first argument can be."""
    if is_open(first):
        return target in _BY_CASES
    return target is chr and flow.can_split(first)


def _construct(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    em.program.derived(cls, check_class)
    given = dict(zip(cls._fields, arguments, strict=False))
    em.require(
        len(given) == len(arguments) and all(n in cls._fields and n not in given for n in keywords)
    )
    defaults = zip(cls._fields[::-1], (cls.__new__.__defaults__ or ())[::-1], strict=False)
    given = {name: const(default) for name, default in defaults} | given | keywords
    em.require(len(given) == len(cls._fields))
    return record([given[name] for name in cls._fields], cls)


def _member(em: Emitter, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """An Enum's member with a value."""
    em.program.derived(cls, check_class)
    if len(arguments) != 1 or keywords:
        raise Unsupported(f"{cls.__name__} with these arguments", "Give it one value.")
    (value,), members = arguments, list(cls)
    number = integers.number_of(value)
    if number and members and all(issubclass(cls, int) and one._value_ == one for one in members):
        found = em.compare("in", value, const(tuple(map(int, members))))
        _require_member(em, cls, found)
        number = integers.within(em, number, int(min(members)), int(max(members)))
        if number.fixed:
            return const(cls(number.low))
        return integers.value_of(number, frozenset({cls}))
    if classes_of(value.type) == {cls}:
        return value
    if flow.can_split(value):
        return flow.split(em, value, lambda known: _member(em, cls, [known], {}))
    if not isinstance(value.type, Const):
        cause = f"{cls.__name__} of a {name_of(value.type)} with many possible values"
        raise Unsupported(cause, "Look the member up in a dict.")
    matches = [one for one in members if em.compare("==", const(one._value_), value)]
    _require_member(em, cls, bool(matches))
    return const(matches[0])


def _require_member(em: Emitter, cls: Any, found: str | bool) -> None:
    if is_library(cls._missing_.__func__):
        em.require(found, ValueError)
    else:
        em.guess(found, None, (f"{cls.__name__}._missing_", "Test for the value beforehand."))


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


def _dict(em: Emitter, pairs: Value = _EMPTY, /, **others: Value) -> Value:
    if is_scratch(pairs.type) and classes_of(pairs.type) == {dict} and not others:
        lists = {}
        for name, items in zip(("names", "entries"), parts_of(pairs) or (), strict=False):
            with em.inside(name):
                lists[name] = sequences.list_from(em, items)
        return containers.new(em, prelude.Dict, **lists)
    table = em.helper(prelude.filled, containers.new(em, prelude.Dict), pairs)
    with em.inside(dict):
        more = record([record([const(name), value]) for name, value in others.items()])
        return em.helper(prelude.filled, table, more)


def _float(em: Emitter, value: Value, /) -> Value:
    if is_open(value):
        return flow.split(em, value, lambda known: _float(em, known))
    if not is_number(value):
        raise Unsupported(f"a {name_of(value.type)} as a float", "Keep numbers as ints or floats.")
    return Value(Float(), (floats.register_of(em, value),))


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


def _isinstance(em: Emitter, value: Value, classes: Value, /) -> Value:
    wanted = _classes_in(classes.type.value) if isinstance(classes.type, Const) else None
    # Of a generator or a method it is only known that it is no kind of data.
    vague = holds_scope(value.type) and not items_of(value)
    if wanted is None or (vague and not subset.ATOMS.union(subset.METHODS).issuperset(wanted)):
        raise Unsupported("isinstance with such a class", "Ask about a built-in type or your own.")
    answers = {issubclass(cls, wanted) for cls in classes_of(value.type)}
    if len(answers) > 1:
        cause = f"isinstance of a value that is {name_of(value.type)}"
        raise Unsupported(cause, "Keep it to one type.")
    return const(answers.pop())


def _classes_in(given: Any) -> tuple[type, ...] | None:
    """The classes that `isinstance` is given, if none has a test of its own."""
    if (
        type(given) in (type, enum.EnumType)
        or _is_plain_base(given)
        or (isinstance(given, type) and is_library(given))
    ):
        return (given,)
    if not isinstance(given, tuple | types.UnionType):
        return None
    parts = [_classes_in(part) for part in (given if isinstance(given, tuple) else given.__args__)]
    return None if None in parts else tuple(cls for part in parts for cls in part or ())


def _is_plain_base(given: Any) -> bool:
    """Whether a class derives from `ABC`, and has only those subclasses that derive from it."""
    if type(given) is not abc.ABCMeta or "__subclasshook__" in vars(given):
        return False
    return not abc._get_dump(given)[0]  # type: ignore[attr-defined]


def _type(em: Emitter, value: Value, /) -> Value:
    classes = classes_of(value.type)
    if len(classes) > 1 or (holds_scope(value.type) and not items_of(value)):
        raise Unsupported(f"the type of a value that is {name_of(value.type)}", "Keep it to one.")
    return const(*classes)


def _list(em: Emitter, values: Value | None = None, /) -> Value:
    if values is None:
        return sequences.new_list(em)
    if sequences.is_sequence(values):
        return sequences.list_from(em, values)
    return filters.collected(em, values)


def _listed_set(em: Emitter, cls: type) -> Value:
    return containers.new(em, prelude.ListedSet if cls is set else prelude.ListedFrozenSet)


def _set(em: Emitter, values: Value = _EMPTY, /) -> Value:
    if em.lattice.lists_sets:
        return em.helper(prelude.added_to, _listed_set(em, set), values)
    return sets.boxed(em, _frozenset(em, values))


def _frozenset(em: Emitter, values: Value = _EMPTY, /) -> Value:
    if sets.is_set(values):
        return sets.frozen(em, values)
    if em.lattice.lists_sets and not isinstance(values.type, Const):
        return em.helper(prelude.added_to, _listed_set(em, frozenset), values)
    if isinstance(values.type, Const) and not _is_long(values.type.value):
        return sets.frozen(em, folded(em, frozenset, values.type.value))
    items = items_of(values)
    if items is None:
        return sets.frozen(em, em.helper(prelude.set_of, values))
    check_hashable(em, values)
    return sets.of_items(em, items)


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
    int: _int,
    ord: _ord,
    chr: _chr,
    round: _rounding("rint"),
    math.floor: _rounding("floor"),
    math.ceil: _rounding("ceil"),
    operator.index: _index,
    float: _float,
    math.sqrt: _mathematical("llvm.sqrt"),
    **{f: _mathematical(f.__name__) for f in (math.log, math.log2, math.exp, math.tanh)},
    min: _extreme("<"),
    max: _extreme(">"),
    divmod: _divmod,
    pow: _operator("**"),
    range: _range,
    isinstance: _isinstance,
    type: _type,
    str: lambda em, value, /: text.text_of(em, value, function=str),
    format: text.text_of,
    bin: lambda em, value, /: em.helper(prelude.bin_, _index(em, value)),
    next: _next,
    tuple: lambda em, values=_EMPTY, /: iteration.as_tuple(em, values),
    list: _list,
    frozenset: _frozenset,
    set: _set,
    dict: _dict,
    collections.Counter: lambda em, values=_EMPTY, /: em.helper(
        prelude.counted, containers.new(em, prelude.Counter), values
    ),
    collections.defaultdict: lambda em, factory=NONE, /: containers.new(
        em, prelude.DefaultDict, default_factory=factory
    ),
    collections.deque: lambda em, values=None, /: containers.new(
        em, prelude.Deque, items=_list(em, values)
    ),
    partial: _partial,
    operator.neg: lambda em, value, /: operators.unary(em, "-", value),
    operator.pos: lambda em, value, /: operators.unary(em, "+", value),
    operator.invert: lambda em, value, /: operators.unary(em, "~", value),
    **{function: _operator(op) for op, function in PYTHON.items()},
}


def _is_stored(em: Emitter, values: Value) -> Value:
    kind = values.type
    constant = isinstance(kind, Const) and lookahead.can_index(values)
    return const(isinstance(kind, Run) or (constant and not iteration.unrolled_items(em, values)))


def _can_change(em: Emitter, values: Value) -> Value:
    kind = values.type.inner if isinstance(values.type, AnySequence) else values.type
    return const(isinstance(kind, List))


def _each(em: Emitter, function: Value, values: Value) -> Value:
    results = []
    for n, item in enumerate(items_of(iteration.as_tuple(em, values)) or ()):
        with em.inside(n):
            results.append(em.apply(function, [item]))
    return record(results)


def _first_lazy(em: Emitter, sources: Value) -> Value:
    places = (n for n, one in enumerate(items_of(sources) or ()) if not lookahead.can_index(one))
    return const(next(places, None))


def _member_at(em: Emitter, members: Value, bit: Value) -> Value:
    members = sets.frozen(em, members)
    assert isinstance(members.type, Bits)
    last = sets.number_of(members).high.bit_length() - 1
    return sets.member(em, members.type.element, integers.within(em, index_of(em, bit), 0, last))


def _assume(em: Emitter, test: Value, cause: Any, remedy: Any) -> Value:
    em.guess(truth(em, test), None, (cause.type.value, remedy.type.value))
    return NONE


def _done(action: Callable[..., None]) -> Callable[..., Value]:
    return lambda *arguments: action(*arguments) or NONE  # type: ignore[func-returns-value]


_PRIMITIVES: dict[Any, Callable[..., Value]] = {
    lowering.begun: iteration.begin,
    lowering.holding: filters.holding,
    prelude.append_if: filters.append_if,
    prelude.same_item: lambda em, a, b: integers.from_test(em, comparisons.same_item(em, a, b)),
    prelude.private_list: lambda em: sequences.new_list(em, private=True),
    prelude.published: sequences.published,
    prelude.unset: lambda em: Value(Never()),
    prelude.assume: _assume,
    prelude.hashable: _done(check_hashable),
    prelude.is_constant: lambda em, value: const(isinstance(value.type, Const)),
    prelude.is_stored: _is_stored,
    prelude.is_lazy: lambda em, values: const(isinstance(values.type, Generator)),
    prelude.may_be: lambda em, value, cls: const(cls.type.value in classes_of(value.type)),
    prelude.can_index: lambda em, values: const(lookahead.can_index(values)),
    prelude.can_change: _can_change,
    prelude.first_lazy: _first_lazy,
    prelude.listed_ahead: lookahead.listed_ahead,
    prelude.without_effects: lookahead.without_effects,
    prelude.backwards: iteration.backwards,
    prelude.sealed: lambda em, items, cls: sequences.finished(em, items, cls.type.value),
    prelude.truncate: _done(lambda em, items, n: sequences.truncate(em, items, index_of(em, n))),
    prelude.view: lambda em, table, cls: record([table], cls.type.value),
    prelude.each: _each,
    prelude.bits_in: lambda em, members: integers.value_of(
        sets.number_of(sets.frozen(em, members))
    ),
    prelude.member_at: _member_at,
    prelude.replace_members: _done(sets.assign),
    emptiness.surely: probing.surely,
    prelude.bit_set: lambda em: sets.boxed(em, _EMPTY_SET),
    prelude.empty_like: lambda em, members: _listed_set(em, class_of(members)),
    lowering.interpolated: text.joined,
    prelude.hash_of: tables.hash_among,
    prelude.heed_the_clock: _done(Emitter.poll),
    prelude.replace_items: _done(sequences.replace_items),
    **arrays.PRIMITIVES,
    **intrinsics.HANDLERS,
    **sifting.HANDLERS,
}

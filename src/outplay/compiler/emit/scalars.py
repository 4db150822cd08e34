"""NumPy's numbers. They are ints and floats with other classes, which bring other rules.

NumPy itself is asked what class a result has. An int wraps as NumPy's does. Where NumPy would warn
or round, or where only the value's past could tell its class, Python takes over.
"""

import enum
import sys
from collections.abc import Callable
from typing import Any

from outplay.compiler.emit import floats, flow, integers
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.queries import index_of, is_number, is_open, truth
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.signs import PYTHON
from outplay.compiler.types.kinds import (
    PLAIN,
    REAL,
    TRUTH,
    Float,
    Value,
    classes_of,
    is_real,
    is_scalar,
    name_of,
)

_OVERFLOW = "a number that does not fit its NumPy type", "Give the array a wider dtype."
_BY_ZERO = "a NumPy number divided by zero", "Test for the case beforehand."
_ROUNDED = "a float32 that is rounded", "Make the array's dtype float."


def numpy() -> Any:
    """Only a game that has imported it comes here."""
    return sys.modules["numpy"]


def is_numpys(*values: Value) -> bool:
    """Whether any of them may be one of NumPy's numbers."""
    return any(is_scalar(cls) for value in values for cls in classes_of(value.type))


def bounds(cls: type) -> tuple[int, int]:
    if cls is numpy().bool_:
        return 0, 1
    limits = numpy().iinfo(cls)
    return int(limits.min), int(limits.max)


def class_after(function: Callable[..., Any], *classes: Any) -> type:
    """The class of a result, for operands of these classes."""
    samples = [max(cls) if issubclass(cls, enum.Enum) else cls(1) for cls in classes]
    try:
        with numpy().errstate(all="ignore"):
            return type(function(*samples))
    except Exception:
        names = " and ".join(cls.__name__ for cls in classes)
        raise Unsupported(f"{function.__name__} of {names}", "Make them ints.") from None


def bare(value: Value) -> Value:
    """The number as Python's int or float."""
    if number := integers.number_of(value):
        return integers.value_of(number)
    if isinstance(kind := value.type, Float):
        return Value(Float(REAL | {int} if kind.maybe_int else REAL), value.regs)
    return value


def typed(em: Emitter, value: Value, cls: type) -> Value:
    """A number that is known to fit a class, as one of it."""
    if is_real(cls):
        return Value(Float(frozenset({cls})), (floats.register_of(em, value),))
    return integers.value_of(
        integers.within(em, index_of(em, value), *bounds(cls)), frozenset({cls})
    )


def cast(em: Emitter, value: Value, cls: type, wraps: bool = False) -> Value:
    """A number as an array of that class stores it. Only `astype` wraps one that is too large."""
    if is_open(value):
        return flow.split(em, value, lambda known: cast(em, known, cls, wraps))
    em.guess(
        is_number(value), None, (f"a {name_of(value.type)} in an array", "Keep numbers there.")
    )
    if cls is numpy().bool_:
        return integers.from_test(em, truth(em, value), PLAIN)
    if is_real(cls):
        _check_exact(em, reg := floats.register_of(em, value), {cls})
        return Value(Float(), (reg,))
    number = integers.number_of(value) or index_of(em, floats.to_int(em, value, "trunc"))
    if wraps and not floats.is_float(value):
        return integers.value_of(_wrapped(em, number, cls))
    return integers.value_of(_fitted(em, number, cls))


def _fitted(em: Emitter, number: Number, cls: type) -> Number:
    em.guess(integers.is_between(em, number, *bounds(cls)), None, _OVERFLOW)
    return integers.within(em, number, *bounds(cls))


def _wrapped(em: Emitter, number: Number, cls: type) -> Number:
    low, high = bounds(cls)
    if low <= number.low and number.high <= high:
        return number
    raised = integers.subtract(em, number, literal(low))
    return integers.add(em, integers.bit_and(em, raised, literal(high - low)), literal(low))


def _check_exact(em: Emitter, reg: str, classes: Any) -> None:
    if numpy().float32 in classes:
        back = em.op(f"fpext float {em.op(f'fptrunc double {reg} to float')} to double")
        em.guess(em.op(f"fcmp oeq double {reg}, {back}"), None, _ROUNDED)


def truths(em: Emitter, a: Value, b: Value) -> frozenset[type]:
    """The classes that a comparison of two values may give."""
    if not is_numpys(a, b):
        return TRUTH
    if is_number(a) and is_number(b):
        for side in (a, b):
            _check_exact(em, floats.register_of(em, side), classes_of(a.type) | classes_of(b.type))
    plain = all(not all(map(is_scalar, classes_of(side.type))) for side in (a, b))
    numbers = is_number(a) and is_number(b)
    return frozenset({numpy().bool_}) | (TRUTH if plain or not numbers else frozenset())


def binary(
    em: Emitter, op: str, a: Value, b: Value, plain: Callable[[Value, Value], Value]
) -> Value:
    """An operator between two numbers. `plain` works it out for Python's."""
    pairs = [(x, y) for x in classes_of(a.type) for y in classes_of(b.type)]
    classes = frozenset(class_after(PYTHON[op], *pair) for pair in pairs)
    whole = sorted((cls for cls in classes if is_scalar(cls) and not is_real(cls)), key=repr)
    if op in ("/", "//", "%"):
        em.guess(truth(em, b), None, _BY_ZERO)
    if any(map(is_real, classes)):
        exact = not all(map(is_real, classes))
        regs = [floats.register_of(em, side, exact) for side in (a, b)]
        value = plain(*(Value(Float(REAL | {int} if exact else REAL), (reg,)) for reg in regs))
        for reg in (*regs, value.regs[0]):
            _check_exact(em, reg, classes)
        for cls in whole:
            _fitted(em, index_of(em, floats.to_int(em, value, "trunc")), cls)
        return Value(Float(classes), value.regs)
    x, y = index_of(em, a), index_of(em, b)
    for cls in whole:
        # An int of Python's takes the other side's type, which must hold it.
        x, y = _fitted(em, x, cls), _fitted(em, y, cls)
        if op in ("<<", ">>"):
            em.guess(
                integers.is_between(em, y, 0, bounds(cls)[1].bit_length() - 1), None, _OVERFLOW
            )
            y = integers.within(em, y, 0, 63)
    if op == "+" and classes == {numpy().bool_}:
        return integers.value_of(integers.bit_or(em, x, y), classes)
    return _as_any_of(em, index_of(em, plain(integers.value_of(x), integers.value_of(y))), classes)


def _as_any_of(em: Emitter, number: Number, classes: frozenset[type]) -> Value:
    for cls in sorted(filter(is_scalar, classes), key=repr):
        number = _wrapped(em, number, cls) if len(classes) == 1 else _fitted(em, number, cls)
    return integers.value_of(number, classes)


def unary(em: Emitter, function: Any, value: Value, plain: Callable[[Value], Value]) -> Value:
    """A sign, `~` or `abs`."""
    classes = frozenset(class_after(function, cls) for cls in classes_of(value.type))
    if floats.is_float(value):
        return Value(Float(classes), plain(bare(value)).regs)
    if classes == {numpy().bool_} and function is not abs:
        return integers.from_test(em, em.negate(truth(em, value)), classes)
    return _as_any_of(em, index_of(em, plain(bare(value))), classes)

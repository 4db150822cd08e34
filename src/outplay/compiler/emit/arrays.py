"""NumPy's arrays: records of a list, a start, a shape and steps, which the prelude works on.

The dtype and the number of axes belong to the type. The list holds Python's own numbers, each as
narrow as its range allows, so that a board of int64 takes a byte a cell. An array of text or of
objects holds *things*, which are moved about and compared, but never worked with.
"""

import ast
import sys
from collections.abc import Callable
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import dtypes, flow, integers, iteration, scalars, sequences
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.members import is_array
from outplay.compiler.emit.queries import index_of, is_number, is_open
from outplay.compiler.emit.scalars import numpy
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.scopes import own_nodes
from outplay.compiler.source.signs import PYTHON
from outplay.compiler.types.flat import OF_ARRAYS, is_known_array, name_of_dtype
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Method,
    Value,
    classes_of,
    const,
    is_scalar,
    items_of,
    named,
    parts_of,
    record,
)

_JOINING = ("column_stack", "concatenate", "hstack", "stack", "vstack")


def opened(em: Emitter, value: Value) -> Value:
    if isinstance(kind := value.type, Const):
        if not is_known_array(kind.value):
            cause = f"a constant array of {kind.value.dtype} with {kind.value.ndim} axes"
            raise Unsupported(cause, "Keep numbers or strs in it, or use lists.")
        return em.convert(value, em.lattice.opened(kind))
    return value


def attribute(em: Emitter, value: Value, name: str) -> Value:
    value = opened(em, value)
    fields = dict(zip(OF_ARRAYS, parts_of(value) or (), strict=True))
    dtype, axes = dtypes.variant_of(value.type)
    if name == "shape" or (name in fields and em.frame.in_prelude):
        return _settled(fields[name])
    if name in ("dtype", "ndim"):
        return const(axes if name == "ndim" else dtype)
    if name not in subset.OF_ARRAYS.split():
        raise Unsupported(f"an array's {name}", "Write it out as a loop.")
    if dtypes.is_of_things(dtype) and name not in subset.FOR_THINGS.split():
        raise Unsupported(f"the {name} of an array of strs or objects", dtypes.COMPARE_FIRST)
    if name == "flat" and _is_indexed(em):
        return em.helper(prelude.as_one_row, value)
    found = vars(prelude.NDArray)[name]
    if isinstance(found, property):
        return em.helper(found.fget, value)  # type: ignore[arg-type]
    return Value(Method(value, const(found)))


def _is_indexed(em: Emitter) -> bool:
    """Whether the expression in hand is given an index at once, and not a slice."""
    return any(
        isinstance(node, ast.Subscript)
        and node.value is em.frame.node
        and not isinstance(node.slice, ast.Slice | ast.Tuple)
        for node in own_nodes(em.frame.scope.node)
    )


def _settled(value: Value) -> Value:
    """Numbers that have one value, as constants."""
    if (items := items_of(value)) is not None:
        return record([_settled(item) for item in items])
    return integers.value_of(number) if (number := integers.number_of(value)) else value


def _numpys_name(target: Any) -> str | None:
    if "numpy" not in sys.modules:
        return None
    name = getattr(target, "__name__", "")
    module = (
        target.__module__ if isinstance(target, type) else getattr(target, "__module__", "numpy")
    )
    is_theirs = str(module).startswith("numpy") and getattr(numpy(), name, None) is target
    return name if is_theirs else None


def joins_arrays(target: Any) -> bool:
    name = getattr(target, "__name__", None)
    return name in _JOINING and _numpys_name(target) is not None


def call(em: Emitter, target: Any, arguments: list[Value], keywords: Keywords) -> Value | None:
    """One of NumPy's functions or classes of numbers. None for anything else."""
    if (name := _numpys_name(target)) is None:
        return None
    for n, argument in enumerate(arguments):
        if is_open(argument):

            def known(one: Value, n: int = n) -> Value:
                return em.apply(const(target), [*arguments[:n], one, *arguments[n + 1 :]], keywords)

            return flow.split(em, argument, known)
    if isinstance(target, type) and is_scalar(target) and len(arguments) == 1 and not keywords:
        cls = dtypes.dtype_named(em, const(target)).type.value.type  # type: ignore[union-attr]
        return scalars.typed(em, scalars.cast(em, arguments[0], cls), cls)
    if sign := subset.NUMPYS_OPERATORS.get(name):
        return em.apply(const(prelude.as_operator), [const(PYTHON[sign]), *arguments], keywords)
    if name not in subset.NUMPY.split():
        raise Unsupported(f"numpy.{name}", "Write it out as a loop.")
    given = [*arguments, *keywords.values()]
    if name not in subset.FOR_THINGS.split() and any(dtypes.has_things(em, one) for one in given):
        raise Unsupported(f"numpy.{name} of strs or objects", dtypes.COMPARE_FIRST)
    return em.apply(const(vars(prelude.NumPy)[name]), arguments, keywords)


def _made(em: Emitter, data: Value, start: Value, shape: Value, steps: Value, dtype: Any) -> Value:
    parts = dict(zip(OF_ARRAYS, (data, start, shape, steps), strict=True))
    variant = name_of_dtype(dtype.type.value), len(items_of(shape) or ())
    return named(numpy().ndarray, parts, variant)


def _as_parts(em: Emitter, values: Value, likely: Value) -> Value:
    """A shape or an index as a tuple of known length."""
    if not sequences.is_sequence(values):
        return record([values])
    return record(
        iteration.unpack(em, values, None, None if likely == NONE else index_of(em, likely).low)
    )


def _rolled(em: Emitter, count: Value) -> Value:
    numbers = em.helper(range, count)
    return (
        numbers
        if index_of(em, count).high <= 2
        else em.convert(numbers, em.lattice.opened(numbers.type))
    )


PRIMITIVES: dict[Any, Callable[..., Value]] = {
    prelude.array_of: _made,
    prelude.dtype_named: dtypes.dtype_named,
    prelude.dtype_of: dtypes.dtype_of,
    prelude.dtype_after: dtypes.dtype_after,
    prelude.kind_of: lambda em, dtype: const(dtype.type.value.kind),
    prelude.axes_of: lambda em, values: const(dtypes.nested(em, values.type)[1]),
    prelude.is_array: lambda em, value: const(is_array(value)),
    prelude.is_item: lambda em, value: const(dtypes.is_item(em, value.type)),
    prelude.is_number: lambda em, value: const(is_number(value)),
    prelude.is_slice: lambda em, value: const(classes_of(value.type) == {slice}),
    prelude.counts_in_int64: lambda em: const(type(numpy().count_nonzero([1])) is not int),
    prelude.as_parts: _as_parts,
    prelude.rolled: _rolled,
    prelude.typed: lambda em, value, dtype: dtypes.typed(em, value, dtype.type.value),
    prelude.cast: lambda em, value, dtype: dtypes.cast(em, value, dtype.type.value),
    prelude.wrapped: lambda em, value, dtype: dtypes.cast(em, value, dtype.type.value, True),
    prelude.item_at: lambda em, data, place: sequences.element(
        em, data, integers.sized(em, index_of(em, place), 64)
    ),
}

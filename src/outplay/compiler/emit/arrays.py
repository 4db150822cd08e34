"""NumPy's arrays: records of a list, a start, a shape and steps, which the prelude works on.

The dtype and the number of axes belong to the type. The list holds Python's own numbers, each as
narrow as its range allows, so that a board of int64 takes a byte a cell.
"""

import ast
from collections.abc import Callable
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import flow, integers, iteration, scalars, sequences
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.members import is_array
from outplay.compiler.emit.queries import for_reading, index_of, is_number, is_open, range_parts
from outplay.compiler.emit.scalars import numpy
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.scopes import own_nodes
from outplay.compiler.source.signs import PYTHON
from outplay.compiler.types.flat import DTYPES, OF_ARRAYS, is_known_array
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Float,
    Int,
    List,
    Method,
    Never,
    Record,
    Run,
    Symbol,
    Type,
    Value,
    classes_of,
    const,
    is_scalar,
    items_of,
    name_of,
    named,
    parts_of,
    record,
)

_JOINING = ("column_stack", "concatenate", "hstack", "stack", "vstack")
_EMPTY = "an array of a list that is always empty", "Use np.zeros."


def opened(em: Emitter, value: Value) -> Value:
    if isinstance(kind := value.type, Const):
        if not is_known_array(kind.value):
            cause = f"an array of {kind.value.dtype} with {kind.value.ndim} axes"
            raise Unsupported(cause, "Keep bools, ints or floats in it, or use lists.")
        return em.convert(value, em.lattice.opened(kind))
    return value


def _variant(kind: Type) -> tuple[type, int]:
    """An array's class of numbers, and how many axes it has."""
    name, axes = kind.variant  # type: ignore[union-attr, misc]
    return numpy().dtype(name).type, axes


def attribute(em: Emitter, value: Value, name: str) -> Value:
    value = opened(em, value)
    fields = dict(zip(OF_ARRAYS, parts_of(value) or (), strict=True))
    cls, axes = _variant(value.type)
    if name == "shape" or (name in fields and em.frame.in_prelude):
        return _settled(fields[name])
    if name in ("dtype", "ndim"):
        return const(axes if name == "ndim" else numpy().dtype(cls))
    if name not in subset.OF_ARRAYS.split():
        raise Unsupported(f"an array's {name}", "Write it out as a loop.")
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
        cls = _dtype(em, const(target)).type.value.type  # type: ignore[union-attr]
        return scalars.typed(em, scalars.cast(em, arguments[0], cls), cls)
    if sign := subset.NUMPYS_OPERATORS.get(name):
        return em.apply(const(prelude.as_operator), [const(PYTHON[sign]), *arguments], keywords)
    if name not in subset.NUMPY.split():
        raise Unsupported(f"numpy.{name}", "Write it out as a loop.")
    return em.apply(const(vars(prelude.NumPy)[name]), arguments, keywords)


def _dtype(em: Emitter, given: Value) -> Value:
    known: Any = given.type.value if isinstance(given.type, Const) else None
    plain = known in (bool, int, float) or isinstance(known, str | numpy().dtype)
    if plain or (isinstance(known, type) and is_scalar(known)):
        try:
            if (name := numpy().dtype(known).name) in DTYPES.split():
                return const(numpy().dtype(name))
        except TypeError:
            em.fail(TypeError)
    raise Unsupported("an array with this dtype", "Keep bools, ints or floats in it.")


def _class(dtype: Any) -> type:
    return dtype.type.value.type  # type: ignore[no-any-return]


def _made(em: Emitter, data: Value, start: Value, shape: Value, steps: Value, dtype: Any) -> Value:
    parts = dict(zip(OF_ARRAYS, (data, start, shape, steps), strict=True))
    return named(numpy().ndarray, parts, (dtype.type.value.name, len(items_of(shape) or ())))


def _nested(em: Emitter, kind: Type) -> tuple[frozenset[type], int]:
    """The classes of the numbers in some nested sequences, and how deep they lie."""
    kind = em.lattice.opened(for_reading(Value(kind)).type)
    if is_array(Value(kind)):
        cls, axes = _variant(kind)
        return frozenset({cls}), axes
    if isinstance(kind, Int | Float):
        return kind.classes, 0
    if range_parts(Value(kind, ("0",) * 3)):
        return frozenset({int}), 1
    if isinstance(kind, Record) and issubclass(kind.cls, tuple):
        inner = [_nested(em, item) for item in kind.items or [Never()]]
    elif isinstance(kind, List | Run):
        inner = [_nested(em, kind.cell.type if isinstance(kind, List) else kind.element)]
    else:
        em.guess(not isinstance(kind, Never), None, _EMPTY)
        inner = []
    if len({depth for _, depth in inner}) != 1 or isinstance(kind, Symbol):
        raise Unsupported(f"an array of {name_of(kind)}", "Keep numbers in it.")
    return frozenset().union(*(classes for classes, _ in inner)), inner[0][1] + 1


def _one_dtype(em: Emitter, dtypes: set[Any]) -> Value:
    if len(dtypes) > 1:
        names = " or ".join(sorted(dtype.name for dtype in dtypes))
        raise Unsupported(f"an array whose dtype may be {names}", "Name its dtype.")
    return _dtype(em, const(dtypes.pop()))


def _dtype_of(em: Emitter, values: Value) -> Value:
    plain = (
        int if issubclass(cls, int) and cls is not bool else cls
        for cls in _nested(em, values.type)[0]
    )
    return _one_dtype(em, set(map(numpy().dtype, plain)))


def _dtype_after(em: Emitter, function: Any, *operands: Value) -> Value:
    """Of what a function gives for the items of arrays, or for numbers."""
    choices: list[tuple[type, ...]] = [()]
    for operand in operands:
        choices = [(*some, cls) for some in choices for cls in _nested(em, operand.type)[0]]
    known = function.type.value
    known = getattr(numpy(), known) if isinstance(known, str) else known
    return _one_dtype(em, {numpy().dtype(scalars.class_after(known, *one)) for one in choices})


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
    prelude.dtype_named: _dtype,
    prelude.dtype_of: _dtype_of,
    prelude.dtype_after: _dtype_after,
    prelude.kind_of: lambda em, dtype: const(dtype.type.value.kind),
    prelude.axes_of: lambda em, values: const(_nested(em, values.type)[1]),
    prelude.is_array: lambda em, value: const(is_array(value)),
    prelude.is_number: lambda em, value: const(is_number(value)),
    prelude.is_slice: lambda em, value: const(classes_of(value.type) == {slice}),
    prelude.counts_in_int64: lambda em: const(type(numpy().count_nonzero([1])) is not int),
    prelude.as_parts: _as_parts,
    prelude.rolled: _rolled,
    prelude.typed: lambda em, value, dtype: scalars.typed(em, value, _class(dtype)),
    prelude.cast: lambda em, value, dtype: scalars.cast(em, value, _class(dtype)),
    prelude.wrapped: lambda em, value, dtype: scalars.cast(em, value, _class(dtype), True),
    prelude.item_at: lambda em, data, place: sequences.element(
        em, data, integers.sized(em, index_of(em, place), 64)
    ),
}

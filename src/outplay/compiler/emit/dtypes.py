"""Which dtype NumPy gives an array, and what becomes of an item that is stored in it.

Of things, only those are stored that NumPy keeps as they are. It cuts a long str short, makes an
IntEnum an int and takes a tuple for a row, and in such cases Python takes over.
"""

from typing import Any

from outplay.compiler.emit import flow, scalars, sequences
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.members import is_array, member
from outplay.compiler.emit.queries import for_reading, is_open, range_parts, size
from outplay.compiler.emit.scalars import numpy
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_library
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.flat import name_of_dtype
from outplay.compiler.types.kinds import (
    Const,
    List,
    Never,
    Record,
    Run,
    Symbol,
    Type,
    Value,
    classes_of,
    const,
    inner_types,
    is_scalar,
    name_of,
)

COMPARE_FIRST = "Compare the array with == first, or keep numbers in it."

_PLAIN = frozenset({type(None), bool, int, float, str})
_OF_ROWS = (
    "__len__", "__getitem__", "__array__", "__array_interface__", "__array_priority__",
    "__array_ufunc__",
)  # fmt: skip
"""With one of these, NumPy takes an object for more than an item."""

_EMPTY = "an array of a list that is always empty", "Use np.zeros."
_CUT = "a str that is too long for its array", "Give the array a wider dtype, such as U8."


def variant_of(kind: Type) -> tuple[Any, int]:
    """An array's dtype, and how many axes it has."""
    name, axes = kind.variant  # type: ignore[union-attr, misc]
    return numpy().dtype(name), axes


def is_of_things(dtype: Any) -> bool:
    return dtype.kind in "OU"


def _is_numeric(cls: type) -> bool:
    return issubclass(cls, int | float) or is_scalar(cls)


def _is_kept(em: Emitter, cls: type) -> bool:
    """Whether an array of objects holds one of this class as it is, however it gets there."""
    if is_library(cls) or cls.__module__.startswith(("numpy", "outplay.compiler")):
        return cls in _PLAIN
    return not _is_numeric(cls) and all(member(em, cls, name) is MISSING for name in _OF_ROWS)


def is_item(em: Emitter, kind: Type) -> bool:
    return all(_is_numeric(cls) or _is_kept(em, cls) for cls in classes_of(kind))


def has_things(em: Emitter, value: Value) -> bool:
    """Whether a value is an array or a sequence with more than numbers in it."""
    value = for_reading(value)
    if is_item(em, value.type) or not (is_array(value) or sequences.is_sequence(value)):
        return False
    return any(
        is_of_things(variant_of(part.type)[0])
        if is_array(part) and isinstance(part.type, Record)
        else is_item(em, part.type) and not all(map(_is_numeric, classes_of(part.type)))
        for part in map(Value, inner_types(em.lattice.opened(value.type)))
    )


def dtype_named(em: Emitter, given: Value) -> Value:
    known: Any = given.type.value if isinstance(given.type, Const) else None
    classes = bool, int, float, str, object, numpy().str_, numpy().object_
    plain = isinstance(known, str | numpy().dtype) or any(known is cls for cls in classes)
    if plain or (isinstance(known, type) and is_scalar(known)):
        try:
            dtype = numpy().dtype(known)
        except TypeError:
            em.fail(TypeError)
        if name := name_of_dtype(_text(0) if dtype == numpy().dtype(str) else dtype):
            return const(numpy().dtype(name))
    raise Unsupported("an array with this dtype", "Keep numbers, strs or objects in it.")


def _text(width: int) -> Any:
    """Text of no known width is taken to be of single letters, which each store checks."""
    return numpy().dtype(f"U{max(1, width)}")


def nested(em: Emitter, kind: Type) -> tuple[list[Any], int]:
    """The types of the items in nested sequences, or an array's dtype; and how deep they lie."""
    if is_item(em, kind):
        return [kind], 0
    kind = em.lattice.opened(for_reading(Value(kind)).type)
    if is_array(Value(kind)) and isinstance(kind, Record):
        dtype, axes = variant_of(kind)
        return [dtype], axes
    if range_parts(Value(kind, ("0",) * 3)):
        return [numpy().dtype(int)], 1
    if isinstance(kind, Record) and issubclass(kind.cls, tuple):
        inner = [nested(em, item) for item in kind.items or [Never()]]
    elif isinstance(kind, List | Run) and classes_of(kind) != {str}:
        inner = [nested(em, kind.cell.type if isinstance(kind, List) else kind.element)]
    else:
        em.guess(not isinstance(kind, Never), None, _EMPTY)
        inner = []
    if len({depth for _, depth in inner}) != 1:
        raise Unsupported(f"an array of {name_of(kind)}", "Keep numbers in it.")
    return [leaf for leaves, _ in inner for leaf in leaves], inner[0][1] + 1


def _one_dtype(em: Emitter, dtypes: set[Any]) -> Value:
    if len(dtypes) > 1:
        names = " or ".join(sorted(map(str, dtypes)))
        raise Unsupported(f"an array whose dtype may be {names}", "Name its dtype.")
    return dtype_named(em, const(dtypes.pop()))


def _texts_in(kind: Type) -> list[str]:
    choices = (
        part.values if isinstance(part, Symbol) else [part.value]
        for part in inner_types(kind)
        if isinstance(part, Const | Symbol)
    )
    return [one for values in choices for one in values if type(one) is str]


def _dtypes_for(leaf: Any, cls: type) -> list[Any]:
    if cls is str:
        return [_text(len(one)) for one in _texts_in(leaf) or [""]]
    whole = issubclass(cls, int) and cls is not bool
    return [numpy().dtype(int if whole else cls if _is_numeric(cls) else object)]


def dtype_of(em: Emitter, values: Value) -> Value:
    found = set()
    for leaf in nested(em, values.type)[0]:
        if isinstance(leaf, numpy().dtype):
            found.add(leaf)
        else:
            found.update(dtype for cls in classes_of(leaf) for dtype in _dtypes_for(leaf, cls))
    return _one_dtype(em, found)


def dtype_after(em: Emitter, function: Any, *operands: Value) -> Value:
    """Of what a function gives for the items of arrays, or for numbers."""
    choices: list[tuple[type, ...]] = [()]
    for operand in operands:
        classes = {
            cls
            for leaf in nested(em, operand.type)[0]
            for cls in ([leaf.type] if isinstance(leaf, numpy().dtype) else classes_of(leaf))
        }
        if not all(map(_is_numeric, classes)):
            raise Unsupported("arithmetic on an array of strs or objects", COMPARE_FIRST)
        choices = [(*some, cls) for some in choices for cls in classes]
    known = function.type.value
    known = getattr(numpy(), known) if isinstance(known, str) else known
    return _one_dtype(em, {numpy().dtype(scalars.class_after(known, *one)) for one in choices})


def typed(em: Emitter, value: Value, dtype: Any) -> Value:
    """An item as an array gives it out."""
    if not is_of_things(dtype):
        return scalars.typed(em, value, dtype.type)
    em.program.reads_numpys_text |= dtype.kind == "U"
    return value


def cast(em: Emitter, value: Value, dtype: Any, wraps: bool = False) -> Value:
    """An item as an array holds it."""
    if not is_of_things(dtype):
        return scalars.cast(em, value, dtype.type, wraps)
    classes = classes_of(value.type)
    fits = classes == {str} if dtype.kind == "U" else all(_is_kept(em, cls) for cls in classes)
    if not fits and is_open(value):
        return flow.split(em, value, lambda known: cast(em, known, dtype))
    # NumPy takes a NUL at the end of a str for padding.
    padded = str in classes and "\0" in "".join(_texts_in(value.type))
    why = f"this {name_of(value.type)} in an array of {dtype}", "Use lists."
    em.guess(fits and not padded, None, why)
    if dtype.kind == "U":
        em.guess(em.compare("<=", size(em, value), const(dtype.itemsize // 4)), None, _CUT)
    return value

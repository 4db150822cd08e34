"""How an array's items are found, made and combined. A function here recurses once an axis."""

import math
import operator
from collections.abc import Iterator
from itertools import repeat
from types import NoneType
from typing import Any

from outplay.compiler.prelude.primitives import (
    array_of,
    as_parts,
    assume,
    axes_of,
    cast,
    dtype_after,
    dtype_named,
    dtype_of,
    each,
    is_array,
    is_constant,
    is_item,
    is_number,
    is_slice,
    item_at,
    kind_of,
    may_be,
    rolled,
    typed,
    wrapped,
)
from outplay.compiler.prelude.sequences import ends_of

_FANCY = "Index with ints and slices, with a mask, or with lists of one length."


def steps_for(shape: Any) -> Any:
    return () if len(shape) == 0 else (math.prod(shape[1:]), *steps_for(shape[1:]))


def laid_out(data: Any, shape: Any, dtype: Any) -> Any:
    return array_of(data, 0, shape, steps_for(shape), dtype)


def listed(data: Any, dtype: Any) -> Any:
    return laid_out(data, (len(data),), dtype)


def viewed(a: Any, start: Any, shape: Any, steps: Any) -> Any:
    """Part of an array, or with no axes one of its numbers."""
    if len(shape) == 0:
        return typed(item_at(a.data, start), a.dtype)
    return array_of(a.data, start, shape, steps, a.dtype)


def places(start: Any, shape: Any, steps: Any) -> Iterator[Any]:
    if len(shape) == 0:
        yield start
    else:
        for n in rolled(shape[0]):
            yield from places(start + n * steps[0], shape[1:], steps[1:])


def paired_places(shape: Any, at: Any, steps: Any, other: Any, other_steps: Any) -> Iterator[Any]:
    if len(shape) == 0:
        yield at, other
    else:
        for n in rolled(shape[0]):
            further = other + n * other_steps[0]
            yield from paired_places(
                shape[1:], at + n * steps[0], steps[1:], further, other_steps[1:]
            )


def is_by_rows(a: Any) -> Any:
    return a.steps == steps_for(a.shape)


def stride_of(a: Any) -> Any:
    """Whether an array's items lie evenly apart, row after row, and how far."""
    long = [axis for axis in range(a.ndim) if a.shape[axis] > 1]
    stride, dense = a.steps[long[-1]] if long else 1, steps_for(a.shape)
    return all(a.steps[axis] == stride * dense[axis] for axis in long), stride


def places_in(a: Any) -> Iterator[Any]:
    if is_constant(by_rows := is_by_rows(a)) and by_rows:
        return places(a.start, (math.prod(a.shape),), (1,))
    return places(a.start, a.shape, a.steps)


def stored(a: Any) -> Any:
    """A new list of an array's numbers, by rows."""
    if is_constant(by_rows := is_by_rows(a)) and by_rows:
        return a.data[a.start : a.start + math.prod(a.shape)]
    return [item_at(a.data, at) for at in places_in(a)]


def by_rows(a: Any) -> Any:
    """The array as a position holds it."""
    whole = is_by_rows(a) and a.start == 0 and len(a.data) == math.prod(a.shape)
    return laid_out(a.data if whole else stored(a), a.shape, a.dtype)


def numbers_in(a: Any) -> Iterator[Any]:
    for at in places_in(a):
        yield typed(item_at(a.data, at), a.dtype)


def shape_of(values: Any) -> Any:
    if is_array(values):
        return values.shape
    if is_item(values):
        return ()
    assume(axes_of(values) == 1 or len(values) > 0, "an array of no rows", "Use np.zeros.")
    return (len(values), *shape_of(values[0])) if axes_of(values) > 1 else (len(values),)


def holds_things(a: Any) -> Any:
    return is_array(a) and kind_of(a.dtype) in "OU"


def check_change(values: Any, dtype: Any) -> None:
    """NumPy has ways of its own to make text of numbers, and numbers of objects."""
    if is_array(values) and (holds_things(values) or kind_of(dtype) in "OU"):
        same = kind_of(values.dtype) == kind_of(dtype)
        assume(same, "a change to or from a dtype of strs or objects", "Keep to one dtype.")


def gather(values: Any, shape: Any, dtype: Any, data: Any) -> None:
    if is_item(values):
        data.append(cast(values, dtype))
        return
    check_change(values, dtype)
    if len(values) != shape[0]:
        raise ValueError
    for value in values:
        gather(value, shape[1:], dtype, data)


def new_array(values: Any, dtype: Any) -> Any:
    if is_array(values):
        check_change(values, dtype)
        data = [wrapped(item_at(values.data, at), dtype) for at in places_in(values)]
        return laid_out(data, values.shape, dtype)
    assume(not is_item(values), "an array with no axes", "Use the item itself.")
    data, shape = [], shape_of(values)
    gather(values, shape, dtype, data)
    return laid_out(data, shape, dtype)


def as_array(values: Any) -> Any:
    if is_array(values):
        return values
    assume(is_item(values) or len(values) > 0, "an array of an empty list", "Name its dtype.")
    return new_array(values, dtype_of(values))


def operand(values: Any) -> Any:
    return values if is_number(values) else as_array(values)


def comparand(values: Any) -> Any:
    """What an array of strs or of objects is compared with."""
    if is_item(values):
        return cast(values, dtype_named(object))
    a = as_array(values)
    assume(holds_things(a), "comparing arrays of numbers and of other things", "Use one dtype.")
    return a


def padded(a: Any, axes: int) -> Any:
    """The shape of an array that is given more axes, and steps that stretch an axis of one."""
    more = axes - a.ndim
    steps = each(lambda n: 0 if a.shape[n] == 1 else a.steps[n], range(a.ndim))
    return (1,) * more + a.shape, (0,) * more + steps


def stretched(size: int, other: int) -> int:
    if size != other and size != 1 and other != 1:
        raise ValueError
    return other if size == 1 else size


def mapped(function: Any, a: Any, dtype: Any) -> Any:
    return laid_out([cast(function(number), dtype) for number in numbers_in(a)], a.shape, dtype)


def combined(function: Any, first: Any, second: Any) -> Any:
    """An operator, item by item."""
    if holds_things(first) or holds_things(second):
        is_equality = function is operator.eq or function is operator.ne
        assume(is_equality, "this operator on an array of strs or objects", "Use == and != alone.")
        a, b, dtype = comparand(first), comparand(second), dtype_named(bool)
    else:
        assume(first is not None and second is not None, "an array beside None", "Use `is`.")
        a, b = operand(first), operand(second)
        dtype = dtype_after(function, a, b)
    if not is_array(a):
        return mapped(lambda y: function(a, y), b, dtype) if is_array(b) else function(a, b)
    if not is_array(b):
        return mapped(lambda x: function(x, b), a, dtype)
    axes = max(a.ndim, b.ndim)
    (sizes, steps), (other_sizes, other_steps) = padded(a, axes), padded(b, axes)
    shape = each(lambda n: stretched(sizes[n], other_sizes[n]), range(axes))
    data = [
        cast(function(viewed(a, at, (), ()), viewed(b, other, (), ())), dtype)
        for at, other in paired_places(shape, a.start, steps, b.start, other_steps)
    ]
    return laid_out(data, shape, dtype)


def spread(values: Any, shape: Any, dtype: Any) -> Any:
    """A new list of what is assigned to the places of a shape."""
    if is_item(values):
        return [cast(values, dtype)] * math.prod(shape)
    a = new_array(values, dtype)
    assume(a.ndim <= len(shape), "assigning an array with more axes", "Reshape it first.")
    sizes, steps = padded(a, len(shape))
    if each(lambda n: stretched(sizes[n], shape[n]), range(len(shape))) != shape:
        raise ValueError
    return [item_at(a.data, at) for at in places(0, shape, steps)]


def assign(a: Any, start: Any, shape: Any, steps: Any, values: Any) -> None:
    if is_item(values):
        number = cast(values, a.dtype)
        for at in places(start, shape, steps):
            a.data[at] = number
        return
    assume(len(shape) > 0 or not holds_things(a), "a sequence as an item of an array", "Use lists.")
    data = spread(values, shape, a.dtype)
    for n, at in enumerate(places(start, shape, steps)):
        a.data[at] = data[n]


def updated(function: Any, a: Any, other: Any) -> Any:
    """`a += other` and its kin."""
    result = combined(function, a, other)
    assume(kind_of(result.dtype) == kind_of(a.dtype), "an operator that casts", "Use astype.")
    assign(a, a.start, a.shape, a.steps, result)
    return a


def along(index: Any, size: int) -> Any:
    """An index from either end as one from the start."""
    assume(kind_of(dtype_of(index)) in "iu", "an index of an array that is no int", _FANCY)
    n = operator.index(index)
    if not -size <= n < size:
        raise IndexError
    return n + size if n < 0 else n


def sliced(start: Any, shape: Any, steps: Any, parts: Any) -> Any:
    """The start, shape and steps of what ints and slices pick."""
    if len(parts) == 0:
        return start, shape, steps
    if len(shape) == 0:
        raise IndexError
    part = parts[0]
    if not is_slice(part):
        return sliced(start + along(part, shape[0]) * steps[0], shape[1:], steps[1:], parts[1:])
    picked = ends_of(shape[0], part.start, part.stop, part.step)
    start, rest, others = sliced(start + picked.start * steps[0], shape[1:], steps[1:], parts[1:])
    return start, (len(picked), *rest), (picked.step * steps[0], *others)


def parts_of(a: Any, index: Any) -> Any:
    return each(narrowed, as_parts(index, a.ndim) if isinstance(index, tuple) else (index,))


def narrowed(part: Any) -> Any:
    """Part of an index. One that has the type of another kind of move too is an int just here."""
    is_pass = may_be(part, str) or may_be(part, NoneType)
    if not (is_pass or (may_be(part, tuple) and may_be(part, int))):
        return part
    if isinstance(part, str):
        raise IndexError
    assume(
        part is not None and not isinstance(part, (bool, tuple)), "this index of an array", _FANCY
    )
    return operator.index(part)


def is_basic(parts: Any) -> Any:
    return len(parts) == 0 or ((is_slice(parts[0]) or is_number(parts[0])) and is_basic(parts[1:]))


def chosen_places(a: Any, parts: Any) -> Any:
    """The places that a mask picks, or lists and ints for the first axes, and their shape."""
    assume(not any(each(is_slice, parts)), "an index with both a list and a slice", _FANCY)
    indices = each(operand, parts)
    if len(parts) == 1 and kind_of(indices[0].dtype) == "b":
        used, starts = indices[0].ndim, masked(a, indices[0])
        shape = (len(starts),)
    else:
        used, shape = len(parts), first_shape(indices)
        starts = looked_up(a, indices, shape)
    if used == a.ndim:
        return starts, shape
    rest, steps = a.shape[used:], a.steps[used:]
    return [at for start in starts for at in places(start, rest, steps)], shape + rest


def masked(a: Any, mask: Any) -> Any:
    if mask.ndim > a.ndim or mask.shape != a.shape[: mask.ndim]:
        raise IndexError
    pairs = paired_places(mask.shape, a.start, a.steps, mask.start, mask.steps)
    return [at for at, other in pairs if item_at(mask.data, other)]


def first_shape(indices: Any) -> Any:
    return first_shape(indices[1:]) if is_number(indices[0]) else indices[0].shape


def looked_up(a: Any, indices: Any, shape: Any) -> Any:
    if len(indices) > a.ndim:
        raise IndexError
    starts = [a.start] * math.prod(shape)

    def move(axis: int) -> None:
        index, size, step = indices[axis], a.shape[axis], a.steps[axis]
        assume(is_number(index) or index.shape == shape, "indices of unlike shapes", _FANCY)
        numbers = repeat(index, len(starts)) if is_number(index) else numbers_in(index)
        for n, number in enumerate(numbers):
            starts[n] += along(number, size) * step

    each(move, range(len(indices)))
    return starts


def axis_of(a: Any, axis: Any) -> Any:
    assume(
        is_constant(axis) and is_number(axis), "an axis that is not one constant", "Write it out."
    )
    return along(axis, a.ndim)


def without(values: Any, n: int) -> Any:
    return each(lambda m: values[m + (m >= n)], range(len(values) - 1))


def reduced(function: Any, a: Any, axis: Any, dtype: Any) -> Any:
    """A function of all the numbers, or of those along an axis."""
    if axis is None or (axis_of(a, axis) == 0 and a.ndim == 1):
        return typed(wrapped(function(a), dtype), dtype)
    n = axis_of(a, axis)
    shape, size, step = without(a.shape, n), (a.shape[n],), (a.steps[n],)
    starts = places(a.start, shape, without(a.steps, n))
    return laid_out(
        [wrapped(function(viewed(a, at, size, step)), dtype) for at in starts], shape, dtype
    )


def total_of(a: Any) -> Any:
    total = 0.0 if kind_of(a.dtype) == "f" else 0
    for at in places_in(a):
        number = item_at(a.data, at)
        total += number
        if kind_of(a.dtype) == "f":
            # NumPy adds in an order of its own, which only a sum with no rounding does not show.
            exact = abs(number) < 4096 and abs(total) < 4096 and number * 256 == int(number * 256)
            assume(
                exact,
                "NumPy's sum of floats that are large or have long fractions",
                "Use sum of its flat.",
            )
    return total


def extremes(a: Any, axis: Any, largest: bool, as_places: bool) -> Any:
    if axis is not None and a.shape[axis_of(a, axis)] == 0:
        raise ValueError
    dtype = dtype_named(int) if as_places else a.dtype
    return reduced(
        lambda run: place_of_extreme(run, largest)[0 if as_places else 1], a, axis, dtype
    )


def place_of_extreme(a: Any, largest: bool) -> Any:
    if math.prod(a.shape) == 0:
        raise ValueError
    found, best = 0, item_at(a.data, a.start)
    for n, at in enumerate(places_in(a)):
        number = item_at(a.data, at)
        if number > best if largest else number < best:
            found, best = n, number
    return found, best

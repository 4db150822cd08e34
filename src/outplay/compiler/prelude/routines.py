"""NumPy's functions."""

import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.arrays import each_of, matrix_product, true_places
from outplay.compiler.prelude.primitives import (
    as_parts,
    assume,
    cast,
    counts_in_int64,
    dtype_after,
    dtype_named,
    dtype_of,
    each,
    is_array,
    is_item,
    is_number,
    kind_of,
    typed,
)
from outplay.compiler.prelude.strides import (
    along,
    as_array,
    assign,
    axis_of,
    combined,
    laid_out,
    listed,
    new_array,
    numbers_in,
    operand,
    spread,
    steps_for,
    stored,
    viewed,
    without,
)

_CONVOLVE = "this use of np.convolve", "Give it two rows, and the mode full or valid."


def filled_with(shape: Any, value: Any, dtype: Any) -> Any:
    sizes = each(operator.index, as_parts(shape, None))
    if min(sizes) < 0:
        raise ValueError
    dtype = dtype_named(dtype)
    assume(is_item(value) or kind_of(dtype) != "O", "np.full of objects with a row", "Assign it.")
    return laid_out(spread(value, sizes, dtype), sizes, dtype)


def truths_in(values: Any) -> Any:
    return operand(values) != 0


def flipped(a: Any, axis: int) -> Any:
    steps = each(lambda n: -a.steps[n] if n == axis else a.steps[n], range(a.ndim))
    return viewed(a, a.start + max(0, a.shape[axis] - 1) * a.steps[axis], a.shape, steps)


def flipped_from(a: Any, axis: int) -> Any:
    return a if axis == a.ndim else flipped_from(flipped(a, axis), axis + 1)


def run_of(values: Any) -> Any:
    return as_array((values,)) if is_number(values) else as_array(values)


class NumPy:
    """Never made: it only keeps these names apart from Python's own."""

    def array(values: Any, /, dtype: Any = None) -> Any:
        if dtype is not None:
            return new_array(values, dtype_named(dtype))
        return values.copy() if is_array(values) else as_array(values)

    def asarray(values: Any, /) -> Any:
        return as_array(values)

    def copy(values: Any, /) -> Any:
        return NumPy.array(values)

    def zeros(shape: Any, dtype: Any = float) -> Any:
        return filled_with(shape, "" if kind_of(dtype_named(dtype)) == "U" else 0, dtype)

    def empty(shape: Any, dtype: Any = float) -> Any:
        if kind_of(dtype_named(dtype)) == "O":
            return filled_with(shape, None, dtype)
        return NumPy.zeros(shape, dtype)

    def ones(shape: Any, dtype: Any = float) -> Any:
        return filled_with(shape, 1, dtype)

    def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
        return filled_with(shape, fill_value, dtype_of(fill_value) if dtype is None else dtype)

    def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
        a = as_array(a)
        return filled_with(a.shape, fill_value, a.dtype if dtype is None else dtype)

    def zeros_like(a: Any, dtype: Any = None) -> Any:
        return NumPy.full_like(a, 0, dtype)

    def ones_like(a: Any, dtype: Any = None) -> Any:
        return NumPy.full_like(a, 1, dtype)

    def arange(first: Any, /, *others: Any) -> Any:
        return new_array(range(first, *others), dtype_named(int))

    def all(a: Any, axis: Any = None) -> Any:
        return run_of(a).all(axis)

    def any(a: Any, axis: Any = None) -> Any:
        return run_of(a).any(axis)

    def sum(a: Any, axis: Any = None) -> Any:
        return run_of(a).sum(axis)

    def min(a: Any, axis: Any = None) -> Any:
        return run_of(a).min(axis)

    def max(a: Any, axis: Any = None) -> Any:
        return run_of(a).max(axis)

    amin, amax = min, max

    def argmin(a: Any, axis: Any = None) -> Any:
        return as_array(a).argmin(axis)

    def argmax(a: Any, axis: Any = None) -> Any:
        return as_array(a).argmax(axis)

    def count_nonzero(a: Any, axis: Any = None) -> Any:
        count = truths_in(run_of(a)).sum(axis)
        # It gave an int of Python's until NumPy 2.3.
        return count if axis is not None or counts_in_int64() else int(count)

    def flatnonzero(a: Any) -> Any:
        return listed(true_places(as_array(a)), dtype_named(int))

    def nonzero(a: Any) -> Any:
        return as_array(a).nonzero()

    def argwhere(a: Any) -> Any:
        a = as_array(a)
        found, steps = true_places(a), steps_for(a.shape)
        data = [n // steps[axis] % a.shape[axis] for n in found for axis in range(a.ndim)]
        return laid_out(data, (len(found), a.ndim), dtype_named(int))

    def where(condition: Any, /, *choices: Any) -> Any:
        tests = as_array(condition)
        if len(choices) == 0:
            return tests.nonzero()
        yes, no = each(operand, choices)
        dtype = dtype_after("maximum", yes, no)
        data, others = spread_over(yes, tests, dtype), spread_over(no, tests, dtype)
        for n, test in enumerate(numbers_in(tests)):
            if not test:
                data[n] = others[n]
        return laid_out(data, tests.shape, dtype)

    def diagonal(a: Any, offset: int = 0) -> Any:
        return as_array(a).diagonal(offset)

    def diag(v: Any, k: int = 0) -> Any:
        return as_array(v).diagonal(k)

    def trace(a: Any, offset: int = 0) -> Any:
        return as_array(a).trace(offset)

    def flip(m: Any, axis: Any = None) -> Any:
        a = as_array(m)
        return flipped_from(a, 0) if axis is None else flipped(a, axis_of(a, axis))

    def flipud(m: Any) -> Any:
        return NumPy.flip(m, 0)

    def fliplr(m: Any) -> Any:
        return NumPy.flip(m, 1)

    def rot90(m: Any, k: int = 1) -> Any:
        a = as_array(m)
        assume(a.ndim == 2, "rot90 of an array that has not two axes", "Turn each plane.")
        if k % 2 == 0:
            return a if k % 4 == 0 else flipped_from(a, 0)
        return flipped(a, 1).T if k % 4 == 1 else flipped(a.T, 1)

    def transpose(a: Any) -> Any:
        return as_array(a).T

    def reshape(a: Any, shape: Any, /) -> Any:
        return as_array(a).reshape(shape)

    def ravel(a: Any) -> Any:
        return as_array(a).ravel()

    def array_equal(a: Any, b: Any, /) -> bool:
        a, b = as_array(a), as_array(b)
        return a.shape == b.shape and stored(a) == stored(b)  # type: ignore[no-any-return]

    def logical_and(a: Any, b: Any, /) -> Any:
        return each_of(bool, combined(operator.and_, truths_in(a), truths_in(b)), "logical_not")

    def logical_or(a: Any, b: Any, /) -> Any:
        return each_of(bool, combined(operator.or_, truths_in(a), truths_in(b)), "logical_not")

    def logical_not(a: Any, /) -> Any:
        return each_of(lambda number: not number, a, "logical_not")

    def absolute(a: Any, /) -> Any:
        return each_of(abs, a, "absolute")

    def sign(a: Any, /) -> Any:
        return each_of(lambda number: int(number > 0) - int(number < 0), a, "sign")

    def append(a: Any, values: Any, /) -> Any:
        a, b = run_of(a), run_of(values)
        dtype = dtype_after(operator.add, a, b)
        return listed(stored(new_array(a, dtype)) + stored(new_array(b, dtype)), dtype)

    def eye(size: Any, /, *, dtype: Any = float) -> Any:
        made = NumPy.zeros((size, size), dtype)
        for n in range(size):
            made[n, n] = 1
        return made

    def identity(n: Any, dtype: Any = float) -> Any:
        return NumPy.eye(n, dtype=dtype)

    def shape(a: Any) -> Any:
        return as_array(a).shape

    def size(a: Any) -> Any:
        return as_array(a).size

    def swapaxes(a: Any, first: Any, second: Any, /) -> Any:
        return as_array(a).swapaxes(first, second)

    def prod(a: Any, axis: Any = None) -> Any:
        return run_of(a).prod(axis)

    def cumsum(a: Any) -> Any:
        return as_array(a).cumsum()

    def dot(a: Any, b: Any) -> Any:
        return matrix_product(a, b)

    matmul = dot

    def convolve(a: Any, v: Any, mode: str = "full") -> Any:
        a, v = as_array(a), as_array(v)
        assume(a.ndim == v.ndim == 1 and mode in ("full", "valid"), *_CONVOLVE)
        if len(a) == 0 or len(v) == 0:
            raise ValueError
        skipped = 0 if mode == "full" else min(len(a), len(v)) - 1
        made = NumPy.zeros(len(a) + len(v) - 1 - 2 * skipped, dtype_after(operator.mul, a, v))
        for n in range(skipped, skipped + len(made)):
            low, high = max(0, n - len(v) + 1), min(len(a), n + 1)
            made[n - skipped] = matrix_product(a[low:high], v[n - high + 1 : n - low + 1][::-1])
        return made

    def ndindex(*shape: Any) -> Any:
        sizes = as_parts(shape[0], None) if len(shape) == 1 else shape
        if min(sizes) < 0:
            raise ValueError
        return itertools.product(*each(range, sizes))

    def ndenumerate(arr: Any) -> Any:
        return with_indices(as_array(arr))

    def unravel_index(indices: Any, shape: Any) -> Any:
        assume(is_number(indices), "unravel_index of an array", "Use // and %.")
        sizes, place, dtype = as_parts(shape, None), operator.index(indices), dtype_named(int)
        if not 0 <= place < math.prod(sizes):
            raise ValueError
        steps = steps_for(sizes)
        return each(lambda n: typed(place // steps[n] % sizes[n], dtype), range(len(sizes)))

    def concatenate(arrays: Any, /, axis: Any = 0) -> Any:
        return end_to_end(each(as_array, as_parts(arrays, None)), axis)

    def stack(arrays: Any, axis: Any = 0) -> Any:
        parts = each(as_array, as_parts(arrays, None))
        n = axis_of(with_axis(parts[0], 0), axis)
        return end_to_end(each(lambda a: with_axis(a, n), parts), n)

    def hstack(tup: Any) -> Any:
        parts = each(run_of, as_parts(tup, None))
        return end_to_end(parts, min(1, parts[0].ndim - 1))

    def vstack(tup: Any) -> Any:
        return end_to_end(each(lambda a: as_table(run_of(a), 0), as_parts(tup, None)), 0)

    def column_stack(tup: Any) -> Any:
        return end_to_end(each(lambda a: as_table(run_of(a), 1), as_parts(tup, None)), 1)

    def expand_dims(a: Any, axis: Any) -> Any:
        a = as_array(a)
        return with_axis(a, axis_of(with_axis(a, 0), axis))

    def roll(a: Any, shift: Any, axis: Any = None) -> Any:
        a = as_array(a)
        assume(is_number(shift), "np.roll by several shifts", "Roll each axis in turn.")
        if axis is None:
            return laid_out(NumPy.roll(a.flatten(), shift, 0).data, a.shape, a.dtype)
        n, made = axis_of(a, axis), a.copy()
        size = a.shape[n]
        moved = operator.index(shift) % max(1, size)
        part_of(made, n, moved, size)[:] = part_of(a, n, 0, size - moved)
        part_of(made, n, 0, moved)[:] = part_of(a, n, size - moved, size)
        return made

    def pad(array: Any, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Any:
        a = as_array(array)
        plain = is_number(pad_width) and is_number(constant_values) and mode == "constant"
        assume(plain, "np.pad with more than one width and one value", "Assign into np.full.")
        if pad_width < 0:
            raise ValueError
        width = operator.index(pad_width)
        made = filled_with(each(lambda size: size + 2 * width, a.shape), constant_values, a.dtype)
        assign(made, width * sum(made.steps), a.shape, made.steps, a)
        return made

    def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
        assume(is_number(obj), "np.delete of several places", "Index with a mask.")
        a = as_array(arr).flatten() if axis is None else as_array(arr)
        n = axis_of(a, axis or 0)
        at = along(obj, a.shape[n])
        return end_to_end((part_of(a, n, 0, at), part_of(a, n, at + 1, a.shape[n])), n)

    def sort(a: Any) -> Any:
        a = as_array(a)
        assume(a.ndim == 1, "sorting an array of several axes", "Sort each row.")
        return listed(sorted(stored(a)), a.dtype)

    def unique(ar: Any) -> Any:
        a = as_array(ar)
        return listed([number for number, _ in itertools.groupby(sorted(stored(a)))], a.dtype)

    def isin(element: Any, test_elements: Any) -> Any:
        members = run_of(test_elements)
        return each_of(lambda number: number in members, element, "logical_not")

    def negative(a: Any, /) -> Any:
        return -as_array(a)

    def maximum(a: Any, b: Any, /) -> Any:
        return chosen_by(operator.ge, operand(a), operand(b))

    def minimum(a: Any, b: Any, /) -> Any:
        return chosen_by(operator.le, operand(a), operand(b))

    def clip(a: Any, low: Any, high: Any, /) -> Any:
        return NumPy.minimum(NumPy.maximum(a, low), high)


def as_operator(function: Any, a: Any, b: Any, /) -> Any:
    """`np.add` and its kin."""
    assume(not (is_number(a) and is_number(b)), "NumPy's function of two numbers", "Use its sign.")
    return combined(function, a, b)


def chosen_by(prefers: Any, a: Any, b: Any) -> Any:
    """The larger or the smaller of each pair."""
    if not (is_number(a) and is_number(b)):
        return NumPy.where(combined(prefers, a, b), a, b)
    dtype = dtype_after("maximum", a, b)
    first, second = cast(a, dtype), cast(b, dtype)
    return typed(first if prefers(first, second) else second, dtype)


def with_indices(a: Any) -> Iterator[Any]:
    for index in NumPy.ndindex(a.shape):
        yield index, a[index]


def with_axis(a: Any, n: int) -> Any:
    """A view with one more axis, which is one long."""
    step = math.prod(a.shape[n:])
    return viewed(a, a.start, (*a.shape[:n], 1, *a.shape[n:]), (*a.steps[:n], step, *a.steps[n:]))


def as_table(a: Any, axis: int) -> Any:
    return with_axis(a, axis) if a.ndim == 1 else a


def resized(shape: Any, n: int, size: int) -> Any:
    return (*shape[:n], size, *shape[n + 1 :])


def part_of(a: Any, n: int, start: int, stop: int) -> Any:
    return viewed(a, a.start + start * a.steps[n], resized(a.shape, n, stop - start), a.steps)


def end_to_end(parts: Any, axis: Any) -> Any:
    a, n = parts[0], axis_of(parts[0], axis)
    if len(parts) == 1:
        return a.copy()
    b = parts[1] if len(parts) == 2 else end_to_end(parts[1:], n)
    if a.ndim != b.ndim or without(a.shape, n) != without(b.shape, n):
        raise ValueError
    size = a.shape[n] + b.shape[n]
    made = filled_with(resized(a.shape, n, size), 0, dtype_after("maximum", a, b))
    assign(made, 0, a.shape, made.steps, a)
    assign(made, a.shape[n] * made.steps[n], b.shape, made.steps, b)
    return made


def spread_over(values: Any, tests: Any, dtype: Any) -> Any:
    fits = is_number(values) or values.shape == tests.shape
    assume(fits, "np.where with arrays of unlike shapes", "Give them one shape.")
    return spread(values, tests.shape, dtype)

"""The methods of NumPy's arrays, and its functions."""

import math
import operator
from collections.abc import Iterator
from typing import Any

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
    is_number,
    item_at,
    kind_of,
    typed,
)
from outplay.compiler.prelude.strides import (
    as_array,
    assign,
    axis_of,
    chosen_places,
    combined,
    extremes,
    is_basic,
    is_by_rows,
    laid_out,
    listed,
    mapped,
    new_array,
    numbers_in,
    operand,
    parts_of,
    places_in,
    reduced,
    sliced,
    spread,
    steps_for,
    stored,
    stride_of,
    total_of,
    viewed,
)


class NDArray:
    def __len__(self: Any) -> Any:
        return self.shape[0]

    def __bool__(self: Any) -> bool:
        assume(self.size == 1, "the truth of an array", "Use its any or all.")
        return bool(item_at(self.data, self.start))

    def __abs__(self: Any) -> Any:
        return NumPy.absolute(self)

    def __iter__(self: Any, backwards: bool = False) -> Iterator[Any]:
        for n in range(len(self) - 1, -1, -1) if backwards else range(len(self)):
            yield viewed(self, self.start + n * self.steps[0], self.shape[1:], self.steps[1:])

    def __contains__(self: Any, item: Any) -> bool:
        return any(numbers_in(self == item))

    def __getitem__(self: Any, index: Any) -> Any:
        parts = parts_of(self, index)
        if is_basic(parts):
            return viewed(self, *sliced(self.start, self.shape, self.steps, parts))
        chosen, shape = chosen_places(self, parts)
        return laid_out([item_at(self.data, at) for at in chosen], shape, self.dtype)

    def __setitem__(self: Any, index: Any, values: Any) -> None:
        parts = parts_of(self, index)
        if is_basic(parts):
            start, shape, steps = sliced(self.start, self.shape, self.steps, parts)
            assign(self, start, shape, steps, values)
            return
        chosen, shape = chosen_places(self, parts)
        for at, number in zip(chosen, spread(values, shape, self.dtype)):  # noqa: B905
            self.data[at] = number

    @property
    def size(self: Any) -> Any:
        return math.prod(self.shape)

    @property
    def T(self: Any) -> Any:
        return viewed(self, self.start, self.shape[::-1], self.steps[::-1])

    @property
    def flat(self: Any) -> Any:
        return numbers_in(self)

    def copy(self: Any) -> Any:
        return laid_out(stored(self), self.shape, self.dtype)

    def astype(self: Any, dtype: Any) -> Any:
        return new_array(self, dtype_named(dtype))

    def tolist(self: Any) -> Any:
        if self.ndim > 1:
            return [row.tolist() for row in self]
        return [bool(number) for number in self] if kind_of(self.dtype) == "b" else stored(self)

    def fill(self: Any, value: Any) -> None:
        assume(is_number(value), "filling an array with another", "Assign to its [:].")
        assign(self, self.start, self.shape, self.steps, value)

    def flatten(self: Any) -> Any:
        return laid_out(stored(self), (self.size,), self.dtype)

    def ravel(self: Any) -> Any:
        if is_by_rows(self) or stride_of(self) == (True, 1):
            return viewed(self, self.start, (self.size,), (1,))
        return self.flatten()

    def reshape(self: Any, first: Any, /, *others: Any) -> Any:
        sizes = each(operator.index, (first, *others) if others else as_parts(first, None))
        known = math.prod(each(lambda size: 1 if size == -1 else size, sizes))
        assume(min(sizes) >= -1 and known > 0, "reshaping to no size", "Use np.zeros.")
        shape = each(lambda size: self.size // known if size == -1 else size, sizes)
        if math.prod(shape) != self.size or sizes.count(-1) > 1:
            raise ValueError
        if is_by_rows(self):
            return viewed(self, self.start, shape, steps_for(shape))
        is_even, stride = stride_of(self)
        if is_even:
            return viewed(self, self.start, shape, each(lambda n: n * stride, steps_for(shape)))
        # Only to a single row or column is NumPy sure to copy such an array.
        assume(max(shape) == self.size, "reshaping a part of an array", "Reshape its copy().")
        return laid_out(stored(self), shape, self.dtype)

    def transpose(self: Any) -> Any:
        return self.T

    def diagonal(self: Any, offset: int = 0) -> Any:
        assume(self.ndim == 2, "a diagonal of an array that has not two axes", "Index it first.")
        (rows, columns), (down, across) = self.shape, self.steps
        row, column = max(0, -offset), max(0, offset)
        count = max(0, min(rows - row, columns - column))
        return viewed(self, self.start + row * down + column * across, (count,), (down + across,))

    def trace(self: Any, offset: int = 0) -> Any:
        return self.diagonal(offset).sum()

    def all(self: Any, axis: Any = None) -> Any:
        return reduced(lambda a: all(numbers_in(a)), self, axis, dtype_named(bool))

    def any(self: Any, axis: Any = None) -> Any:
        return reduced(lambda a: any(numbers_in(a)), self, axis, dtype_named(bool))

    def sum(self: Any, axis: Any = None) -> Any:
        return reduced(total_of, self, axis, dtype_after("sum", self))

    def min(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=False, as_places=False)

    def max(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=True, as_places=False)

    def argmin(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=False, as_places=True)

    def argmax(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=True, as_places=True)

    def nonzero(self: Any) -> Any:
        found, steps = NumPy.flatnonzero(self).data, steps_for(self.shape)

        def indices(axis: int) -> Any:
            return listed([n // steps[axis] % self.shape[axis] for n in found], dtype_named(int))

        return each(indices, range(self.ndim))


def as_one_row(a: Any) -> Any:
    """An array's `flat`, where that is only indexed."""
    assume(is_by_rows(a) or stride_of(a)[0], "the flat of a part of an array", "Index each axis.")
    return a.reshape(a.size)


def as_pythons(number: Any) -> Any:
    """A number's `item`."""
    kind = kind_of(dtype_of(number))
    return bool(number) if kind == "b" else float(number) if kind == "f" else int(number)


def filled_with(shape: Any, value: Any, dtype: Any) -> Any:
    sizes = each(operator.index, as_parts(shape, None))
    if min(sizes) < 0:
        raise ValueError
    return laid_out(spread(value, sizes, dtype_named(dtype)), sizes, dtype_named(dtype))


def truths_in(values: Any) -> Any:
    return operand(values) != 0


def each_of(function: Any, values: Any, name: str) -> Any:
    """One of NumPy's functions of a number, for a number or for many."""
    dtype = dtype_after(name, a := operand(values))
    return typed(cast(function(a), dtype), dtype) if is_number(a) else mapped(function, a, dtype)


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
        return filled_with(shape, 0, dtype)

    empty = zeros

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
        a = as_array(a)
        found = [n for n, at in enumerate(places_in(a)) if item_at(a.data, at)]
        return listed(found, dtype_named(int))

    def nonzero(a: Any) -> Any:
        return as_array(a).nonzero()

    def argwhere(a: Any) -> Any:
        a = as_array(a)
        found, steps = NumPy.flatnonzero(a).data, steps_for(a.shape)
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


def spread_over(values: Any, tests: Any, dtype: Any) -> Any:
    fits = is_number(values) or values.shape == tests.shape
    assume(fits, "np.where with arrays of unlike shapes", "Give them one shape.")
    return spread(values, tests.shape, dtype)

"""The methods of NumPy's arrays."""

import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import (
    as_parts,
    assume,
    cast,
    dtype_after,
    dtype_named,
    dtype_of,
    each,
    is_item,
    is_number,
    item_at,
    kind_of,
    typed,
    wrapped,
)
from outplay.compiler.prelude.strides import (
    as_array,
    assign,
    axis_of,
    chosen_places,
    extremes,
    holds_things,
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
        has_one = self.size == 1 and not holds_things(self)
        assume(has_one, "the truth of an array", "Use its any or all.")
        return bool(item_at(self.data, self.start))

    def __abs__(self: Any) -> Any:
        return each_of(abs, self, "absolute")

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

    def item(self: Any, *index: Any) -> Any:
        if len(index) == 0 and self.size != 1:
            raise ValueError
        if len(index) > 1 or (len(index) == 1 and isinstance(index[0], tuple)):
            return as_pythons(self[index if len(index) > 1 else index[0]])
        return as_pythons(self.flatten()[index[0] if index else 0])

    def copy(self: Any) -> Any:
        return laid_out(stored(self), self.shape, self.dtype)

    def astype(self: Any, dtype: Any) -> Any:
        return new_array(self, dtype_named(dtype))

    def tolist(self: Any) -> Any:
        if self.ndim > 1:
            return [row.tolist() for row in self]
        return [bool(number) for number in self] if kind_of(self.dtype) == "b" else stored(self)

    def fill(self: Any, value: Any) -> None:
        assume(is_item(value), "filling an array with another", "Assign to its [:].")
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

    def swapaxes(self: Any, first: Any, second: Any, /) -> Any:
        m, n = axis_of(self, first), axis_of(self, second)

        def swapped(parts: Any) -> Any:
            return each(lambda k: parts[n if k == m else m if k == n else k], range(self.ndim))

        return viewed(self, self.start, swapped(self.shape), swapped(self.steps))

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

    def prod(self: Any, axis: Any = None) -> Any:
        return reduced(product_of, self, axis, dtype_after("prod", self))

    def cumsum(self: Any) -> Any:
        dtype = dtype_after("sum", self)
        totals = itertools.accumulate(numbers_in(self.astype(dtype)))
        return listed([cast(total, dtype) for total in totals], dtype)

    def dot(self: Any, other: Any, /) -> Any:
        return matrix_product(self, other)

    def min(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=False, as_places=False)

    def max(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=True, as_places=False)

    def argmin(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=False, as_places=True)

    def argmax(self: Any, axis: Any = None) -> Any:
        return extremes(self, axis, largest=True, as_places=True)

    def nonzero(self: Any) -> Any:
        found, steps = true_places(self), steps_for(self.shape)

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


def each_of(function: Any, values: Any, name: str) -> Any:
    """One of NumPy's functions of a number, for a number or for many."""
    dtype = dtype_after(name, a := operand(values))
    return typed(cast(function(a), dtype), dtype) if is_number(a) else mapped(function, a, dtype)


def true_places(a: Any) -> Any:
    return [n for n, at in enumerate(places_in(a)) if item_at(a.data, at)]


def product_of(a: Any) -> Any:
    """NumPy multiplies in order, so floats round as they do here."""
    dtype = dtype_after("prod", a)
    total = typed(cast(1, dtype), dtype)
    for number in numbers_in(a):
        total *= number
    return total


def matrix_product(first: Any, second: Any) -> Any:
    a, b = as_array(first), as_array(second)
    assume(a.ndim < 3 and b.ndim < 3, "a product of arrays with three axes", "Use * and sum.")
    if a.shape[-1] != b.shape[0]:
        raise ValueError
    dtype = dtype_after(operator.mul, a, b)
    rows, columns = a if a.ndim == 2 else (a,), b.T if b.ndim == 2 else (b,)
    data = [wrapped(total_of(row * column), dtype) for row in rows for column in columns]
    shape = a.shape[:-1] + b.shape[1:]
    return laid_out(data, shape, dtype) if shape else typed(data[0], dtype)

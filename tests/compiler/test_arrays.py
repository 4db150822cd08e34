"""Small NumPy arrays, with NumPy's own rules for numbers, views and copies."""

from collections import namedtuple
from copy import copy, deepcopy

import pytest

from tests.compiler.agreeing import agrees_or_falls_back, compiles

np = pytest.importorskip("numpy")
pytestmark = pytest.mark.filterwarnings("ignore:overflow", "ignore:divide by zero")

TABLE = np.array([[3, -1, 4], [1, 5, -9]])
Square = namedtuple("Square", "row column")


def grid(a, b):
    return np.array([[a, 1, 0], [2, b, -1], [0, a * b, 3]])


def shown(values):
    return tuple(values.flatten().tolist())


@compiles
def test_small_ints_wrap(a, b):
    x = np.array([100, a, b], dtype=np.int8)
    y = x.astype(np.uint8)
    return shown(x * 3), shown(y - 3), (x[0] + x[0], -y[1], ~y[2], abs(x[0] + 28)), shown(y << 6)


@compiles
def test_sums_are_wider_than_their_items_but_pythons_are_not(a, b):
    x = np.array([100, 100, a], dtype=np.int8)
    return x.sum(), int(sum(x)), (x > b).sum(), (int(sum(x > b)), x.astype(np.uint8).sum() - 1000)


@compiles
def test_int64_wraps(a, b):
    x = np.array([a, b])
    return x[0] * 2**62, (1 << (x[1] + 58)) * 4, shown(x * 2**61 * 3), (x + 2**62).sum()


@compiles
def test_unlike_types_are_promoted(a, b):
    x, y = np.array([a, 127], dtype=np.int8), np.array([b % 3, 255], dtype=np.uint8)
    return (x + y)[1], (x * 0.5)[0], (x / 2)[0], (x + np.array([1, b]))[1]


@compiles
def test_an_int_too_large_for_the_dtype_raises(a, b):
    x = np.zeros(2, dtype=np.int8)
    x[0] = a * 40
    return x[0], x[1] + b * 40


@compiles
def test_a_comparison_with_a_large_int_does_not_wrap(a, b):
    x = np.array([a % 3, 255], dtype=np.uint8)
    return shown(x == -1), shown(x < 300), x[1] > b * 100


@compiles
def test_division_rounds_down(a, b):
    x = np.array([a, -7, 7])
    return shown(x // (b or 2)), shown(x % (b or -3)), divmod(x[0], 3), shown(x**2)


@compiles
def test_bools_have_their_own_arithmetic(a, b):
    x, y = np.array([a > 0, True, False]), np.array([b > 0, True, True])
    return (
        shown(x + y),
        shown(~x * y),
        (x[0] + y[0], x[0] + 1, ~x[0], x[0] ^ True),
        shown(x * 2 - y),
    )


@compiles
def test_a_numpy_number_is_no_int_or_bool(a, b):
    x = np.array([a, b])
    return (
        isinstance(x[0], int),
        (x[0] > 0) is True,
        type(x[1].item()) is int,
        isinstance(x[0] / 2, float),
    )


@compiles
def test_a_numpy_number_is_an_index_and_a_key(a, b):
    n = np.array([a, b])[0]
    return (
        (1, 2, 3)[n],
        {0: 5, 1: 6}.get(n),
        n in {1, 2},
        (len([0] * n), sum(range(n)), f"{n}", bool(max(n, 1) == b)),
    )


@compiles
def test_a_numpy_bool_is_no_index(a, b):
    return (1, 2)[(np.array([a]) > b)[0]] if a > 3 else 0


@agrees_or_falls_back
def test_a_numpy_number_beside_a_tuple_makes_an_array(a, b):
    n = np.array([a, b])[0]
    return bool(n == (1,)), bool(n == [2])


@agrees_or_falls_back
def test_a_number_that_may_be_numpys_or_pythons(a, b):
    n = np.int8(100) if a > 0 else 100
    return int(n + b * 10)


@agrees_or_falls_back
def test_a_total_that_starts_as_pythons(a, b):
    x, total = np.array([100, 20, 5], dtype=np.int8), 0
    for n in range(a):
        total += x[n % 3]
    return int(total + b)


@compiles
def test_a_float_is_cut_when_it_is_stored(a, b):
    x, y, z = np.zeros(2, dtype=int), np.zeros(2, dtype=bool), np.zeros(2)
    x[0], y[0], z[0] = a * 0.7, b, a
    return x[0], y[0], z[0], shown(np.array([a / 2, 1.0]).astype(int))


@compiles
def test_views_see_changes_and_copies_do_not(a, b):
    x = grid(a, b)
    row, column, turned, corner, line = x[1], x[:, 1], x.T, x[::-1, 1:], x.diagonal()
    copies = x.copy(), x.flatten(), x[x > 0], np.array(x), x + 0, copy(row), deepcopy(column)
    x[1, 1] = 9
    corner[0, 0] = 7
    return shown(row), shown(column), shown(turned), (shown(line), sum(one.sum() for one in copies))


@compiles
def test_flips_and_turns_are_views(a, b):
    x = grid(a, b)[:2]
    np.fliplr(x)[0, 0] = 7
    np.rot90(x, a)[0, 1] = 8
    np.flip(x)[0] += 10
    x.reshape(3, 2)[1, 1] = 5
    x.ravel()[1] = 6
    return shown(x), shown(np.flipud(x)), shown(np.rot90(x, -1))


@compiles
def test_a_reshaped_column_is_still_a_view(a, b):
    x = grid(a, b)
    column = x[:, 0].reshape(3, 1)
    x[0, 0] = 9
    return shown(column)


@compiles
def test_the_ravel_of_a_column_is_a_copy(a, b):
    x = grid(a, b)
    column = x[:, 0].ravel()
    x[0, 0] = 9
    return shown(column)


@compiles
def test_the_ravel_of_one_row_is_a_view(a, b):
    x = grid(a, b)
    row = x[:1, :2].ravel()
    x[0, 0] = 9
    return shown(row)


@compiles
def test_an_assignment_between_parts_that_overlap(a, b):
    x = grid(a, b)
    x[1:] = x[:-1]
    x[:, ::-1] += x
    x[0], x[2] = x[2], x[0]
    return shown(x)


@compiles
def test_an_operator_in_place_is_seen_by_every_name(a, b):
    x = y = np.array([a, 100], dtype=np.int8)
    x += np.array([b, 100])
    x *= -1
    x = x + 1
    return shown(x), shown(y)


@compiles
def test_indices_count_from_either_end(a, b):
    x = grid(a, b)
    return x[a, b], x[a][b], TABLE[b, a], x[(a, b)[::-1]]


@compiles
def test_a_named_tuple_is_an_index_for_each_axis(a, b):
    x = grid(a, b)
    x[Square(b, 0)] += 7
    return x[Square(a, b)], shown(x[(0, 1), (a, b)])


@compiles
def test_an_index_may_have_the_type_of_a_pass(a, b):
    move = "None" if a > 2 else [a, b]
    last = None if b > 2 else b
    return -1 if move == "None" or last is None else int(grid(a, b)[move[0], last])


@compiles
def test_slices_may_be_empty(a, b):
    part = grid(a, b)[a:b, b::-1]
    return part.shape, part.sum(), (part.all(), part.any()), shown(part)


@compiles
def test_masks_and_lists_of_indices(a, b):
    x = grid(a, b)
    x[x < 0] = 5
    x[[0, 0, 1], [b, b, 2]] += 1
    return shown(x), shown(x[np.where(x > a)]), shown(x[0][[2, 0]]), shown(x[:, 1][x[0] > 0])


@compiles
def test_rows_are_chosen_by_a_list(a, b):
    x = grid(a, b)
    x[[0, b]] += 1
    x[x[:, 1] > 1] = [a, 0, 1]
    x[TABLE % 2, 1] = 4
    return shown(x[[2, 0]]), shown(x[x[:, 0] > 0]), shown(x[0][TABLE % 3])


@compiles
def test_where_and_its_kin(a, b):
    x = grid(a, b)
    rows, columns = np.where(x == 0)
    return (
        tuple(zip(rows.tolist(), columns.tolist(), strict=True)),
        shown(np.argwhere(x > b)),
        shown(np.where(x > 0, x, -1)),
        np.count_nonzero(x),
    )


@compiles
def test_where_of_two_bools_gives_bools(a, b):
    return (~np.where(grid(a, b) > 0, True, False))[0, 0]


@compiles
def test_reductions_along_an_axis(a, b):
    x = grid(a, b)
    return (
        shown(x.sum(axis=0)),
        shown((x > 0).all(axis=1)),
        (shown(x.argmax(axis=-1)), x.argmin(), x.max(), np.min(x[0])),
        x.trace(a),
    )


@compiles
def test_diagonals_of_a_board_that_is_not_square(a, b):
    return (
        shown(TABLE.diagonal(a)),
        shown(np.diag(np.fliplr(TABLE), b)),
        shown(np.diagonal(TABLE.T, offset=a)),
    )


@compiles
def test_shapes_are_broadcast(a, b):
    x = grid(a, b)
    return (
        shown(x + x[0]),
        shown(x[:, :1] * x[:1]),
        shown(x[0] == [a, 1, b]),
        shown(x[0, : a + 1] + x[1, :2]),
    )


@agrees_or_falls_back
def test_a_list_plus_an_array_is_an_array_even_in_place(a, b):
    cells = [1]
    cells += np.array([a, b])
    return len(cells)


@compiles
def test_the_truth_of_an_array_and_in(a, b):
    x = grid(a, b)
    return (
        4 in x,
        bool(x[0, :1]),
        np.array_equal(x[0], [2, 1, 0]),
        (all(x[1]), any(x[0] == b), np.all(x == x.T)),
    )


@compiles
def test_an_array_is_walked_as_it_changes(a, b):
    x, total = grid(a, b), 0
    for row in x:
        x[-1] += row
        for n, value in enumerate(row):
            row[n - 1] += 1
            total += int(value)
    return total, shown(x)


@compiles
def test_flat_is_indexed(a, b):
    x = grid(a, b)
    x.flat[a] = 9
    return x[::-1, ::-1].flat[b * 3], shown(x), len(list(x.flat))


@compiles
def test_arrays_are_made(a, b):
    x = np.full((2, a % 3), b)
    return (
        shown(x),
        shown(np.arange(a, 5, 2)),
        (
            np.ones(2)[0],
            np.zeros_like(TABLE)[0, 0],
            np.full(2, a > 0)[0],
            np.full_like(TABLE, 2.7)[0, 0],
        ),
        shown(np.append(x, 3)),
    )


@agrees_or_falls_back
def test_an_array_of_ints_and_floats(a, b):
    return np.array([a, b / 2])[0], np.array([a > 0, b])[0]


@agrees_or_falls_back
def test_an_array_of_ints_too_large_for_int64(a, b):
    return np.array([a * 2**62, b])[0] if a > 1 else np.int64(0)


@compiles
def test_ragged_rows_raise(a, b):
    return shown(np.array([[1] * (a % 2 + 1), [2] * (b % 2 + 1)]))


@agrees_or_falls_back
def test_a_constant_array_is_not_changed_in_silence(a, b):
    row = TABLE[0]
    before = row[0]
    row[0] += 1
    after = TABLE[0, 0]
    row[0] -= 1
    return after - before


@agrees_or_falls_back
def test_a_list_of_arrays_is_compared_by_identity_first(a, b):
    x, y = np.array([a, b]), np.array([a, b])
    return x in [x], x is y, x[:] is x, np.asarray(x) is x


@agrees_or_falls_back
def test_a_deep_copy_parts_a_view_from_its_base(a, b):
    x = grid(a, b)
    whole, row, again = deepcopy((x, x[0], x))
    whole[0, 0] = 9
    return row[0], again[0, 0]


@compiles
def test_min_of_nothing_raises(a, b):
    return grid(a, b)[0, a:b].min(), len(grid(a, b)[:0, : a + 1].max(axis=1))


@compiles
def test_numpys_numbers_round_and_convert(a, b):
    x = np.array([a / 2, b], dtype=float)
    return (
        round(x[0]),
        int(x[0]),
        np.sign(x[1]),
        (abs(x[0]), float(x[1]), np.int8(a) + np.int16(b), x.sum()),
    )


@compiles
def test_a_negative_power_raises(a, b):
    return np.array([2, a])[0] ** b


@agrees_or_falls_back
def test_uint64_beside_int64_is_a_float(a, b):
    return np.uint64(2**63 + a % 2) + np.int64(b), np.uint64(2**63 + 1) > np.int64(a)


@agrees_or_falls_back
def test_a_numpy_int_is_compared_with_a_float_as_a_float(a, b):
    return np.int64(2**53 + a) == float(2**53)


@agrees_or_falls_back
def test_nan_is_the_largest(a, b):
    x = np.array([a, float("nan"), b])
    return x.argmax(), x.argmin()


@compiles
def test_arrays_are_joined_along_any_axis(a, b):
    x, small = grid(a, b), np.array([b, 1, 2], dtype=np.int8)
    rows = np.concatenate([x, x[1:]]), np.vstack((x, small)), np.stack([x[0], small])
    columns = np.concatenate((x, x.T), axis=-1), np.column_stack([x, small]), np.stack([x, x], 2)
    return [(one.shape, shown(one)) for one in (*rows, *columns)][a % 2], np.hstack([small, a])[3]


@compiles
def test_every_way_of_joining_gives_numpys_numbers(a, b):
    x = grid(a, b)
    beside = np.hstack((x, x[:, ::-1], x * 0.5))
    return shown(beside), shown(np.stack([x, -x], 2)), shown(np.column_stack([x, x[0]]))


@compiles
def test_arrays_of_unlike_shapes_are_not_joined(a, b):
    return shown(np.concatenate([grid(a, b), grid(b, a)[:, : a + 2]]))


@compiles
def test_rolling_padding_and_deleting(a, b):
    x = grid(a, b)
    rolled = shown(np.roll(x, a)), shown(np.roll(x, b, axis=1)), shown(np.roll(x.T, -a, 0))
    return rolled, shown(np.pad(x[1:], 1, constant_values=b)), shown(np.delete(x, a, 1))


@compiles
def test_products_of_rows_and_tables(a, b):
    x = grid(a, b)
    narrow = (x * 7).astype(np.int8)
    return x[0] @ x[1], shown(x @ x.T), shown(np.dot(x, [1, b, 2])), shown(narrow[2].dot(narrow))


@compiles
def test_a_window_slides_over_a_row(a, b):
    row, window = np.array([1, a, b, 0, 3]), np.array([1, 2, b])[: a + 1]
    return shown(np.convolve(row, window, "valid")), shown(np.convolve(window, row))


@compiles
def test_running_totals_and_products_are_wide(a, b):
    x = np.array([100, 100, a, b], dtype=np.int8)
    return shown(x.cumsum()), x.prod(), shown(np.prod(grid(a, b), axis=0)), np.cumsum(x > 1)[3]


@compiles
def test_indices_are_listed_by_rows(a, b):
    x = grid(a, b).T[1:]
    cells = tuple((place, int(number)) for place, number in np.ndenumerate(x))
    return cells, tuple(np.ndindex(a, 2)), np.unravel_index(b, x.shape), x.item(a), x.item(1, 2)


@compiles
def test_sorted_and_distinct_numbers(a, b):
    x = grid(a, b)
    members = shown(np.isin(x, [b, 3])), bool(np.isin(a, x[2]))
    return shown(np.unique(x)), shown(np.sort(x[1])), members, shown(x)


@compiles
def test_operators_by_name(a, b):
    x = grid(a, b)
    bounded = shown(np.clip(x, 0, b)), shown(np.maximum(x, x.T)), np.minimum(a, x[1, 1])
    return shown(np.equal(x, a)), shown(np.subtract(1, x)), shown(np.negative(x)), bounded


@compiles
def test_new_axes_are_views(a, b):
    x = grid(a, b)
    np.expand_dims(x, 1)[2, 0, 1] = 7
    x.swapaxes(0, 1)[0, 1] = 8
    return shown(x * np.eye(3)), shown(x), np.shape(np.expand_dims(x, -1)), np.size(x)


@compiles
def test_an_index_may_come_from_a_move_of_two_shapes(a, b):
    move = (a % 3, b % 3) if a < 2 else ((0, 1), (b % 3, 2))
    row, column = move if a < 2 else move[1]
    return int(grid(a, b)[row, column])

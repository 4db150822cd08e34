"""`try` catches what Python's would, where it would, and leaves things as Python leaves them.

The compiler needs the asserts as they are written: PYTEST_DONT_REWRITE
"""

# ruff: noqa: E722, SIM105

import functools
from collections import deque
from enum import IntEnum

from tests.compiler.agreeing import agrees_or_falls_back, compiles

ROW = (5, 6, 7)
NAMES = {0: 3, 1: 4}
Colour = IntEnum("Colour", "RED BLUE")
PREPARED = KeyError("no")


class Illegal(ValueError):
    pass


def down(n, row):
    return row[n] if n > 2 or n < 0 else down(n + 2, row) + 1


@functools.cache
def cached(n):
    return sum(ROW[i] for i in range(n))


def guarded(n):
    for i in range(n):
        try:
            yield ROW[i]
        except IndexError:
            yield -1


@compiles
def test_the_first_clause_that_fits_is_taken(a, b):
    try:
        x = ROW[a] + NAMES[b] + 6 // (a - 1)
    except KeyError:
        return 1
    except LookupError:
        return 2
    except (ZeroDivisionError, IndexError):
        return 3
    else:
        return x


@compiles
def test_what_was_done_before_the_error_stays_done(a, b):
    x, cells = 0, [0, 0, 0]
    try:
        x = 1
        cells[a] = 9
        x = 2
        cells[0], cells[b] = 7, 8
        x = 3
    except IndexError:
        x += 10
    return x, tuple(cells)


@compiles
def test_else_and_a_handler_are_not_guarded(a, b):
    try:
        try:
            ROW[a]
        except IndexError:
            return ROW[b] + 100
        else:
            return ROW[b + 1]
    except IndexError:
        return -1


@compiles
def test_a_loop_goes_on_after_an_error(a, b):
    total = 0
    for i in range(-4, 5):
        try:
            total += 1
            total += ROW[i + a]
            if i == b:
                break
        except IndexError:
            continue
        total *= 2
    return total


@compiles
def test_a_generator_does_not_catch_what_its_consumer_raises(a, b):
    total = 0
    try:
        for value in guarded(a):
            total += value + ROW[b]
    except IndexError:
        total += 1000
    return total


@compiles
def test_a_consumer_does_not_catch_what_its_generator_raises_later(a, b):
    total = 0
    try:
        values = (ROW[i] for i in range(a))
    except IndexError:
        return -1
    for value in values:
        try:
            total += value + ROW[b]
        except IndexError:
            total += 100
    return total


@agrees_or_falls_back
def test_an_error_comes_out_of_a_recursion(a, b):
    try:
        return down(a, [1, 2, 3, b])
    except IndexError:
        return -1


@agrees_or_falls_back
def test_an_error_comes_out_of_a_cached_function(a, b):
    try:
        return cached(a) + cached(b)
    except IndexError:
        return -1


@compiles
def test_a_class_of_ones_own_is_caught_by_its_base(a, b):
    try:
        if a > b:
            raise Illegal(f"not {a}")
        if a == b:
            raise ValueError
        assert a != 0
    except Illegal:
        return 1
    except ValueError:
        return 2
    except:
        return 3
    return 0


@compiles
def test_the_arguments_of_a_raise_are_worked_out(a, b):
    cells = [1, 2, 3]
    try:
        raise ValueError(cells.pop(), ROW[a])
    except ValueError:
        return len(cells)
    except IndexError:
        return -len(cells)


@compiles
def test_the_message_of_an_assert_is_worked_out(a, b):
    cells = [1, 2, 3]
    try:
        assert a > b, cells.pop()
    except AssertionError:
        pass
    return len(cells)


@agrees_or_falls_back
def test_a_bare_raise_keeps_its_class(a, b):
    try:
        try:
            return ROW[a] + NAMES[b]
        except LookupError:
            raise
    except KeyError:
        return -1
    except Exception:
        return -2


@agrees_or_falls_back
def test_a_prepared_exception_keeps_its_class(a, b):
    try:
        if a > b:
            raise PREPARED
    except KeyError:
        return 1
    except Exception:
        return 2
    return 0


@agrees_or_falls_back
def test_an_exception_is_unbound_after_its_handler(a, b):
    error = 5
    try:
        ROW[a]
    except IndexError as error:  # noqa: F841
        pass
    return error


@compiles
def test_the_built_ins_raise_their_own_classes(a, b):
    cells, found = [1, 2, 3][: max(a, 0)], 0
    for n in range(9):
        try:
            if n == 0:
                cells.index(b)
            elif n == 1:
                max(cells)
            elif n == 2:
                {1, 2}.remove(b)
            elif n == 3:
                deque(cells).popleft()
            elif n == 4:
                next(c for c in cells if c > b)
            elif n == 5:
                Colour(b)
            elif n == 6:
                _, _ = cells
            elif n == 7:
                1 << b
            else:
                cells.pop(b)
            code = 0
        except ValueError:
            code = 1
        except KeyError:
            code = 2
        except IndexError:
            code = 3
        except StopIteration:
            code = 4
        found = found * 5 + code
    return found


@compiles
def test_a_list_keeps_what_it_was_given_before_the_error(a, b):
    cells, members, table = [0], {0}, {0: 0}
    try:
        cells.extend(ROW[i] for i in range(a))
    except IndexError:
        pass
    try:
        members.update(ROW[i] for i in range(a))
    except IndexError:
        pass
    try:
        table.update((ROW[i], 1) for i in range(b))
    except IndexError:
        pass
    return tuple(cells), tuple(sorted(members)), tuple(table)


@agrees_or_falls_back
def test_a_sort_whose_key_fails_keeps_its_list(a, b):
    cells = [2, a, b, 0]
    try:
        cells.sort(key=lambda n: ROW[n])
    except IndexError:
        pass
    return tuple(cells)


@agrees_or_falls_back
def test_a_stop_in_a_generator_is_a_runtime_error(a, b):
    def first():
        yield next(i for i in range(a))

    try:
        return sum(first())
    except StopIteration:
        return -1
    except RuntimeError:
        return -2


@agrees_or_falls_back
def test_a_stop_in_a_map_ends_it(a, b):
    try:
        return len(list(map(lambda n: next(i for i in range(n)), (1, a, b))))  # noqa: C417
    except StopIteration:
        return -1


@agrees_or_falls_back
def test_none_and_unset_names_raise_their_own_classes(a, b):
    try:
        if a > 0:
            x = None if b > 1 else b
        return x + 1 if a > 2 else x.bit_length()
    except TypeError:
        return -1
    except AttributeError:
        return -2
    except NameError:
        return -3


@compiles
def test_a_closure_changes_a_name_before_it_fails(a, b):
    count = 0

    def step(n):
        nonlocal count
        count += 1
        return ROW[n]

    try:
        step(a), step(b), step(a + b)
    except IndexError:
        count += 10
    return count


@compiles
def test_an_unused_index_still_raises(a, b):
    grid = [[0] * 3 for _ in range(2)]
    try:
        grid[a][b]
        _ = NAMES[a]
    except IndexError:
        return 1
    except KeyError:
        return 2
    return 0


@compiles
def test_an_error_in_what_is_printed_is_still_caught(a, b):
    try:
        print(ROW[a])
    except IndexError:
        return 1
    return 0


@agrees_or_falls_back
def test_a_dict_that_grows_in_its_loop_raises(a, b):
    table = {0: 1, 1: 2}
    try:
        for key in table:
            table[key + a] = b
    except RuntimeError:
        return -len(table)
    return len(table)


@agrees_or_falls_back
def test_a_set_that_grows_in_its_loop_raises(a, b):
    members = {1}
    try:
        for key in members:
            members.add(key + a % 3)
    except RuntimeError:
        return -len(members)
    return len(members)


@agrees_or_falls_back
def test_floats_raise_their_own_classes(a, b):
    try:
        return int(1e308 * a) % 7 + int(1.0 / b) + int(10.0 ** (b * 100)) % 3
    except OverflowError:
        return -1
    except ZeroDivisionError:
        return -2


@compiles
def test_a_list_made_in_a_failed_try_outlives_it(a, b):
    rows = []
    for i in range(4):
        try:
            row = [i, a]
            rows.append(row)
            row.append(ROW[i + b])
        except IndexError:
            row.append(-1)
    return tuple(sum(row) for row in rows)

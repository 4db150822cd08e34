"""Dicts and sets whose keys are too far apart for an array, so that they are hashed."""

from collections import Counter, defaultdict
from copy import copy, deepcopy
from dataclasses import dataclass
from enum import Enum

from tests.compiler.agreeing import agrees_or_falls_back, compiles

FAR = 10**9 + 7
Side = Enum("Side", "LEFT RIGHT")


@dataclass(frozen=True)
class Square:
    row: int
    column: int


class Piece:
    def __init__(self, n):
        self.n = n


@compiles
def test_a_key_that_comes_back_goes_to_the_end(a, b):
    table = {n * FAR: n for n in range(5)}
    table.pop(a * FAR, None)
    table[b * FAR] = 9
    table[a * FAR] = 8
    return tuple(table.values()), next(reversed(table)) // FAR


@compiles
def test_many_keys_come_and_go(a, b):
    table, total = {}, 0
    for n in range(300):
        key = (n * (a + 3) % 67) * FAR
        if n % (b + 4) == 0 and key in table:
            del table[key]
        else:
            table[key] = table.get(key, 0) + n
    for key, value in table.items():
        total = (total * 31 + key + value) % 1000003
    return len(table), total


@compiles
def test_keys_that_differ_only_in_high_bits(a, b):
    table = {n << 64: n for n in range(a + 20)}
    return table.get(b << 64), table.get(b), len(table), -(b << 64) in table


@compiles
def test_equal_keys_of_unlike_types_are_one(a, b):
    table = {n * FAR: n for n in range(40)}
    table[1] = 5
    return table.get(a > 0), table.get(float(b * FAR)), table.get(b / 2), (a > b) in set(table)


@compiles
def test_float_keys(a, b):
    table = {n / 2: n for n in range(-20, 20)}
    return table.get(a), table.get(-0.0 * b), table.get(b / 4), len({a / 2, b * 1.0, 0.0, -0.0})


@compiles
def test_strs_of_any_length_as_keys(a, b):
    table = {f"{n}-{n * a}": n for n in range(30)}
    return (
        table.get(f"{b}-{b * 2}"),
        table.get("0-0"),
        "" in table,
        table.get("xo"[a % 2]),
        table.get("10-20"[: b + 1], -1),
    )


@compiles
def test_a_letter_and_a_str_of_one_letter_are_one_key(a, b):
    table = {str(n): n for n in range(30)}
    return (
        table.get("0123456"[a]),
        "0123456"[b] in set(table),
        table.get("1"),
        len({"012"[a % 3], str(b * 5), "5"}),
    )


@compiles
def test_tuples_of_any_length_as_keys(a, b):
    table = {tuple(range(n)): n for n in range(20)}
    return table.get((0, 1)), table.get((a, b)), table.get(tuple(range(a))), table.get(())


@compiles
def test_none_and_enums_in_keys(a, b):
    table = {(Side(n % 2 + 1), None if n % 3 == 0 else n * FAR): n for n in range(20)}
    return table.get((Side.LEFT, None)), table.get((Side(a % 2 + 1), b * FAR)), len(table)


@compiles
def test_frozensets_as_keys(a, b):
    table = {frozenset({n, n * 2 % 7}): n for n in range(20)}
    return table.get(frozenset({a % 7, b % 7})), table.get(frozenset([b, a])), len(table)


@compiles
def test_dataclasses_as_keys(a, b):
    table = {Square(n % 5, n // 5): n for n in range(25)}
    seen = {Square(a, b), Square(b, a)}
    return table.get(Square(a, b)), table.get((a, b)), len(seen), len(seen & set(table))


@compiles
def test_objects_are_keys_by_identity(a, b):
    pieces = [Piece(n % 2) for n in range(20)]
    table = {piece: n for n, piece in enumerate(pieces)}
    pieces[a].n = 7
    return table[pieces[a]], Piece(0) in table, len({pieces[a], pieces[b]})


@compiles
def test_a_deep_copy_of_a_dict_with_objects_for_keys(a, b):
    pieces = [Piece(n) for n in range(20)]
    twins, table = deepcopy((pieces, {piece: piece.n for piece in pieces}))
    return table.get(twins[a]), table.get(pieces[b])


@compiles
def test_copies_of_a_dict_are_apart(a, b):
    table = {n * FAR: [n] for n in range(20)}
    shallow, deep, other = copy(table), deepcopy(table), dict(table)
    shallow.pop(a * FAR, None)
    other[FAR * 50] = [1]
    deep[0].append(b)
    shallow[10 * FAR].append(b)
    return len(table), len(table[0]), len(table[10 * FAR]), a * FAR in other


@compiles
def test_dicts_are_equal_in_any_order(a, b):
    one, other = {a * FAR: 1, b * FAR: 2}, {b * FAR: 2, a * FAR: 1}
    return one == other, one != {FAR: 1, 2 * FAR: 2}


@compiles
def test_a_cleared_dict_is_filled_again(a, b):
    table = dict.fromkeys(range(0, 30 * FAR, FAR), a)
    table.clear()
    table.update({b * FAR: 1, a * FAR: 2})
    table.update(table)
    return table.get(5 * FAR), table.setdefault(FAR, 7), tuple(table.values())


@compiles
def test_a_value_changes_while_its_dict_is_walked(a, b):
    table, total = {n * FAR: n for n in range(20)}, 0
    for key, value in table.items():
        total += value
        if key + FAR in table:
            table[key + FAR] += a
    return total


@compiles
def test_a_key_is_swapped_while_its_dict_is_walked(a, b):
    table, total = {n * FAR: n for n in range(3)}, 0
    for key in table:
        total += 1
        if key == a * FAR:
            del table[key]
            table[b * FAR + 1] = 0
    return total


@compiles
def test_the_value_is_worked_out_before_its_key_is_looked_for(a, b):
    table = {n * FAR: n for n in range(20)}
    table[5 * FAR] += table.pop(a * FAR, 0)
    table[b * FAR] = table.setdefault(30 * FAR, len(table))
    table[FAR * 7] -= table.pop(FAR * 7)
    return tuple(table.values())


@compiles
def test_counters_and_default_dicts(a, b):
    tally = Counter(f"{n * a % 13}" for n in range(40))
    groups = defaultdict(set)
    for n in range(30):
        groups[n * b % 17 * FAR].add(f"{n % 4}x")
    return tally["20"], len(tally), tally.most_common(1)[0], len(groups[FAR]) + len(groups)


@compiles
def test_the_algebra_of_hashed_sets(a, b):
    s, t = {f"{n}x" for n in range(a)}, frozenset(f"{n * 2}x" for n in range(b))
    return (
        tuple(sorted(s ^ t)),
        len(s | t),
        len(t - s),
        s <= t,
        s > t,
        s == t,
        s.isdisjoint(t),
        isinstance(t | s, frozenset),
        isinstance(s & t, set),
    )


@compiles
def test_a_hashed_set_changes_by_itself(a, b):
    s = t = {n * FAR for n in range(a + 3)}
    if b == 0:
        s -= s
    elif b == 1:
        s ^= s
    elif b == 2:
        s &= s
    elif b == 3:
        s.update(s)
    else:
        s |= {b * FAR}
    return len(t), len(s)


@compiles
def test_a_hashed_set_beside_a_set_of_bits(a, b):
    far, near = {a * FAR, b}, {b, 1}
    either = far if a > b else near
    either.add(2)
    return len(far & near), near <= far, len(near | far), far == {0, 1, 2}


@compiles
def test_a_missing_member_raises(a, b):
    s = {f"{a}x", "1x"}
    s.remove(f"{b}x")
    s.discard("none")
    return s.pop()


@agrees_or_falls_back
def test_a_hashed_set_is_no_dict(a, b):
    s = {f"{a}x", f"{b}x"}
    return s == dict.fromkeys(s, True), isinstance(s, dict), s[f"{a}x"] if a == 4 else 0


@agrees_or_falls_back
def test_a_list_is_no_key(a, b):
    return len({(a, [b]): 1}) if a == 4 else 0


@dataclass
class Unhashable:
    n: int


@agrees_or_falls_back
def test_a_dataclass_that_may_change_is_no_key(a, b):
    return len({Unhashable(a): 1}) if a == 4 else 0


@agrees_or_falls_back
def test_a_set_of_frozensets(a, b):
    groups = {frozenset({a * FAR, b}), frozenset({b, a * FAR}), frozenset({1, 0})}
    return len(groups), frozenset({0, 1}) in groups

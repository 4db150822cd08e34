"""Copies that share nothing which can change, and sameness by value."""

import collections
import enum
import logging
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

from outplay.game.moves import ByMove, digest_of
from outplay.game.values import copy_of, is_plain, key_of, same, text_of


class Box:
    def __init__(self, **held):
        vars(self).update(held)


class Slotted:
    __slots__ = ("cells", "unset")

    def __init__(self, cells):
        self.cells = cells


class Pair(NamedTuple):
    cells: object
    player: int = 0


@dataclass(frozen=True)
class Frozen:
    cells: object = field(compare=False)


class Colour(enum.Enum):
    RED = 1


def numpy_row(cells):
    array = pytest.importorskip("numpy").empty(1, object)
    array[0] = cells
    return array


HOLDERS = {
    "object": (lambda cells: Box(cells=cells), lambda one: one.cells),
    "slots": (Slotted, lambda one: one.cells),
    "named tuple": (Pair, lambda one: one.cells),
    "frozen dataclass": (Frozen, lambda one: one.cells),
    "list": (lambda cells: [cells], lambda one: one[0]),
    "dict": (lambda cells: {"a": cells}, lambda one: one["a"]),
    "defaultdict": (lambda cells: collections.defaultdict(list, a=cells), lambda one: one["a"]),
    "deque": (lambda cells: collections.deque([cells], 3), lambda one: one[0]),
    "set": (lambda cells: {Box(cells=cells)}, lambda one: next(iter(one)).cells),
    "array of objects": (numpy_row, lambda one: one[0]),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_copy_is_the_same_until_it_is_changed_and_then_leaves_the_original_alone(holder):
    hold, cells_of = HOLDERS[holder]
    original = hold([0, 0])
    made, key = copy_of(original), key_of(original)
    assert type(made) is type(original)
    assert same(made, original) and hash(key_of(made)) == hash(key)
    assert digest_of(made) == digest_of(original)
    cells_of(made)[1] = 7
    assert cells_of(original) == [0, 0]
    assert not same(made, original)
    assert digest_of(made) != digest_of(original)


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_key_stays_as_it_was_when_its_value_changes(holder):
    hold, cells_of = HOLDERS[holder]
    original = hold([0, 0])
    key = key_of(original)
    cells_of(original).append(1)
    assert key == key_of(hold([0, 0]))


@pytest.mark.parametrize("value", [3, "a1", None, (1, (2, "x")), Pair(frozenset({1})), Colour.RED])
def test_a_value_that_cannot_change_is_its_own_copy_and_its_own_key(value):
    assert is_plain(value)
    assert copy_of(value) is value and key_of(value) is value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([1, 2], (1, 2)),
        ([1, 2], [2, 1]),
        ([[1], [2]], [[1, 2], []]),
        ({1}, frozenset({1})),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (Box(a=1), Box(b=1)),
        (Box(a=None), Box()),
        (Box(cells=1), Slotted(1)),
        (Frozen(1), Frozen(2)),
        (collections.deque([1], 2), collections.deque([1], 3)),
    ],
    ids=text_of,
)
def test_values_that_could_play_differently_are_not_the_same(one, other):
    assert not same(one, other)


def test_the_order_of_attributes_and_of_a_set_does_not_count():
    assert same(Box(a=1, b={0, 8}), Box(b={8, 0}, a=1))


def test_arrays_are_the_same_by_shape_type_and_content():
    numpy = pytest.importorskip("numpy")
    board = numpy.zeros((2, 3))
    assert same(board, -board) and same(board, numpy.zeros((3, 2)).T)
    assert not same(board, board.reshape(3, 2)) and not same(board, board.astype(int))
    copy_of(board)[0, 0] = 1
    assert not board.any()


def test_no_method_of_the_class_is_run():
    class Touchy(Box):
        def refuse(self, *_):
            raise AssertionError

        __eq__ = __hash__ = __copy__ = __setattr__ = __repr__ = refuse

    one = Touchy(cells=[1])
    assert same(copy_of(one), one) and not same(one, Touchy(cells=[2]))
    assert text_of(one) == "Touchy(cells=[1])"


def test_a_list_that_is_held_twice_is_still_one_list_in_the_copy():
    row = [0]
    made = copy_of(Box(rows=[row, row], last=Pair(row)))
    assert made.rows[0] is made.rows[1] is made.last.cells is not row


def test_one_list_held_twice_is_not_the_same_as_two_equal_lists():
    row = [0]
    assert not same(Box(a=row, b=row), Box(a=[0], b=[0]))
    assert same(Box(a=row, b=row), Box(a=(other := [0]), b=other))


def ring(size):
    boxes = [Box(mark=0) for _ in range(size)]
    for number, box in enumerate(boxes):
        box.before = boxes[number - 1]
    return boxes[0]


def test_a_cycle_is_copied_compared_and_written():
    made = copy_of(original := ring(2))
    assert made.before.before is made and made.before is not original.before
    assert same(made, original) and not same(made, ring(3))
    assert text_of(made) == "Box(mark=0, before=Box(mark=0, before=<Box>))"


def test_a_bound_method_follows_its_object_into_the_copy():
    class Counter(Box):
        def add(self):
            self.count += 1

    original = Counter(count=0)
    original.actions = {"add": original.add}
    made = copy_of(original)
    made.actions["add"]()
    assert (original.count, made.count) == (0, 1)


def test_what_cannot_be_copied_is_shared():
    original = Box(log=logging.getLogger("game"), lock=threading.Lock(), cells=[])
    made = copy_of(original)
    assert made.log is original.log and made.lock is original.lock
    assert same(made, original)


WHITE = Box(name="white")


def test_an_object_that_the_rules_name_keeps_its_identity():
    class Game(Box):
        def turn(self):
            return 0 if self.mover is WHITE else 1

    assert copy_of(Game(mover=WHITE)).turn() == 0


def test_moves_are_looked_up_by_value_and_handed_out_as_copies():
    values = ByMove([([1, 2], "list"), ((1, 2), "tuple"), (None, "pass"), (Box(to=1), "object")])
    assert [values[move] for move in (None, Box(to=1), (1, 2))] == ["pass", "object", "tuple"]
    next(iter(values)).clear()
    assert next(iter(values)) == [1, 2]
    assert Box(to=2) not in values

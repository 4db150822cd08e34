"""The operators that a NamedTuple or an Enum defines, and the copies that a class makes itself."""

import copy
import math
from collections import namedtuple
from enum import Enum, IntEnum

import outplay
from tests.compiler.agreeing import agrees_or_falls_back, compiles


class Point(namedtuple("Point", "row column")):
    def __add__(self, other):
        return Point(self.row + other[0], self.column + other[1])

    __radd__ = __add__

    def __mul__(self, times):
        return Point(self.row * times, self.column * times)

    __rmul__ = __mul__

    def __neg__(self):
        return self * -1


class Shy(namedtuple("Shy", "n")):
    def __add__(self, other):
        return NotImplemented


class Colour(Enum):
    WHITE = 0
    BLACK = 1

    def __invert__(self):
        return Colour(1 - self.value)


class Side(IntEnum):
    FIRST = 1
    SECOND = 2

    def __neg__(self):
        return Side(3 - self)


STEPS = (Point(0, 1), Point(1, -1))


@compiles
def test_points_add_and_scale_as_their_class_says(a, b):
    here = Point(a, b)
    here += STEPS[a % 2] * b
    return here, 2 * here, -here, (1, 1) + here, STEPS[0] + STEPS[1]  # noqa: RUF005


@compiles
def test_a_sum_of_constant_points(a, b):
    return sum(STEPS, Point(0, 0)), sum(STEPS, (a, b)), math.prod((2, 3), start=STEPS[1])


@compiles
def test_a_point_or_a_plain_tuple(a, b):
    either = Point(a, b) if a > b else (a, b)
    return tuple(either + (1, 2))  # noqa: RUF005


@agrees_or_falls_back
def test_an_operator_that_declines(a, b):
    return tuple(Shy(a) + (b,)) if a > 3 else a  # noqa: RUF005


@agrees_or_falls_back
def test_a_point_is_not_spliced_into_a_tuple(a, b):
    cells, at = tuple(range(a + 4)), 2
    return tuple(cells[:at] + Point(a, b) + cells[at + 1 :])


@compiles
def test_the_other_colour(a, b):
    side = Side(a % 2 + 1)
    return (~Colour(a % 2)).name, (~Colour.WHITE).value, int(-side), int(-Side.FIRST), side - b


class Group(namedtuple("Group", "stones")):
    def __deepcopy__(self, memo):
        """All copies share it."""
        return self


class Board:
    def __init__(self):
        self.cells, self.notes = [0, 0], []

    def __deepcopy__(self, memo):
        other = Board()
        other.cells = copy.deepcopy(self.cells)
        return other


class Linked:
    def __init__(self):
        self.first = self.second = [0]

    def __deepcopy__(self, memo):
        other = Linked()
        other.first = copy.deepcopy(self.first, memo)
        other.second = copy.deepcopy(self.second, memo)
        return other


@compiles
def test_a_tuple_that_is_its_own_copy(a, b):
    groups = [Group([a])]
    copy.deepcopy(groups)[0].stones.append(b)
    return tuple(groups[0].stones)


@compiles
def test_a_class_copies_itself_once_for_all_its_places(a, b):
    board = Board()
    board.cells[0] = a
    board.notes.append(b)
    first, second = copy.deepcopy([board, board])
    first.cells[1] = b
    return tuple(second.cells), len(second.notes), tuple(board.cells)


@agrees_or_falls_back
def test_a_memo_keeps_what_is_shared(a, b):
    other = copy.deepcopy(Linked())
    other.first[0] = a
    return other.second[0]


class Pile(namedtuple("Pile", "sticks player")):
    def __new__(cls, taken=0, *, player=0):
        return super().__new__(cls, 4 - taken, player=player)

    def turn(self):
        return self.player

    def moves(self):
        return range(1, self.sticks + 1)

    def play(self, move):
        return Pile(4 - self.sticks + move, player=1 - self.player)

    def result(self):
        return None if self.sticks else 1 if self.player else -1


@compiles
def test_a_named_tuple_with_its_own_new(a, b):
    return tuple(Pile(a, player=b)), tuple(Pile()._replace(player=a))


def test_a_position_never_goes_through_its_own_new():
    engine = outplay.Engine(backend="native")
    rows = engine.analyse(Pile(), depth=4)
    assert engine.statistics.backend == "native"
    assert {row.move: row.outcome for row in rows} == {1: "loss", 2: "loss", 3: "loss", 4: "win"}
    assert [outplay.perft(Pile(), depth, backend="native") for depth in (1, 2, 3)] == [4, 6, 4]


class Doubled(namedtuple("Doubled", "n")):
    def __new__(cls, n):
        return super().__new__(cls, 2 * n)


@agrees_or_falls_back
def test_a_copy_goes_through_new_again(a, b):
    return copy.deepcopy([Doubled(a)])[0].n, copy.copy(Doubled(b)).n


class Tally(namedtuple("Tally", "n")):
    def __add__(self, other):
        return Tally(self.n + other)

    def __iadd__(self, other):
        return Tally(self.n + 10 * other)


@compiles
def test_an_augmented_assignment_prefers_its_own_method(a, b):
    tally = Tally(a)
    tally += b
    return tally, tally + b

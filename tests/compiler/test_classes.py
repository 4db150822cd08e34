"""Ordinary classes and dataclasses mean what they mean in Python."""

# ruff: noqa: B010, RUF012

import abc
import functools
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace

from tests.compiler.agreeing import agrees_or_falls_back, compiles


class Base:
    LIMIT = 3

    def __init__(self, n):
        self.n, self.__own = n, n + 1

    def size(self):
        return self.n + self.LIMIT

    def own(self):
        return self.__own

    @classmethod
    def made(cls, n):
        return cls(n * 2)

    @staticmethod
    def twice(n):
        return 2 * n

    @property
    def half(self):
        return self.n // 2

    @half.setter
    def half(self, value):
        self.n = value * 2


class Left(Base):
    LIMIT = 5

    def __init__(self, n):
        super().__init__(n + 1)
        self.__own = -n

    def size(self):
        return super().size() * 2 + self.__own


class Right(Base):
    def __init__(self, n):
        super().__init__(n * 3)

    def size(self):
        return super().size() + 100

    @property
    def half(self):
        return super().half + 1

    @classmethod
    def made(cls, n):
        return super().made(n + 1)


class Both(Left, Right):
    pass


class Box:
    def __init__(self, value=0):
        self.value = value


@compiles
def test_super_follows_the_order_of_the_instances_class(a, b):
    one = Both(a)
    return one.size(), one.own(), one.half, Both.made(b).size(), one.twice(b), Left(a).size()


@compiles
def test_a_method_is_chosen_by_the_class_at_run_time(a, b):
    things = [Base(a), Left(b), Right(a), Both(b)]
    one = things[a]
    return (
        one.size(),
        one.made(b).n,
        isinstance(one, Right),
        type(one) is Left,
        one.LIMIT,
        sum(t.half for t in things),
    )


@compiles
def test_a_property_sets_unless_a_subclass_dropped_its_setter(a, b):
    one = Base(a) if b else Right(a)
    one.half += b
    return one.n


@compiles
def test_an_instance_hides_its_classs_attribute_only_once_set(a, b):
    one, other = Base(a), Base(b)
    if a > b:
        one.LIMIT += 10
    return one.size(), other.size(), Base.LIMIT


@compiles
def test_two_names_for_one_object(a, b):
    x, y = Box(1), Box(2)
    z = x if a > b else y
    before = x.value
    z.value += 10
    return before, x.value, y.value, z is x, z == y, z in [x], [x, y].index(z)


@compiles
def test_an_attribute_is_read_before_the_call_that_changes_it(a, b):
    box = Box(a)

    def bump():
        box.value += 10
        return b

    first = box.value + bump() + box.value
    box.value += bump()
    return first, box.value


@compiles
def test_the_holder_of_an_attribute_is_worked_out_once(a, b):
    boxes = [Box(1), Box(2), Box(3)]
    kept = boxes[:]
    boxes.pop().value += a
    x = boxes[0]
    x, x.value = boxes[1], b
    return tuple(box.value for box in kept), len(boxes)


@compiles
def test_objects_made_in_a_loop_are_apart(a, b):
    boxes, last = [], Box(-1)
    for i in range(a):
        box = Box(i)
        box.value += last.value
        last.value = b
        last = box
        if i != b:
            boxes.append(box)
    return tuple(box.value for box in boxes), last.value


@compiles
def test_an_object_from_the_last_round_is_not_this_rounds(a, b):
    old, total = Box(0), 0
    for i in range(a):
        new = Box(i + 5)
        total = total * 10 + old.value
        old = new
    return total


@compiles
def test_an_attribute_that_may_be_missing(a, b):
    total = 0
    for i in range(3):
        box = Box()
        if i == a:
            box.extra = b
        if i == b:
            setattr(box, "more", 7)
        total = total * 20 + getattr(box, "extra", 9) + hasattr(box, "more")
    return total, box.extra


@compiles
def test_an_attribute_changes_its_type(a, b):
    box = Box(None)
    if a > 0:
        box.value = b
    if a > 1:
        box.value = "xo"[b % 2]
    if a > 2:
        box.value = (a, b)
    if a > 3:
        box.value = b > 0
    return box.value, isinstance(box.value, int), box.value == 1


@agrees_or_falls_back
def test_an_int_attribute_is_not_made_a_float(a, b):
    x, y = Box(a), Box(b / 2)
    return x.value == a, y.value, x.value * 3 == a * 3, (1, 2, 3)[Box(a).value]


@compiles
def test_a_chain_of_objects(a, b):
    head = None
    for i in range(a):
        node = Box(i * b)
        node.next, head = head, node
    total = 0
    while head:
        total, head = total * 3 + head.value, head.next
    return total


class Slotted:
    __slots__ = ("__y", "x")

    def __init__(self, x):
        self.x = x
        if x > 0:
            self.__y = x + 1

    def y(self):
        return self.__y


@compiles
def test_slots_may_be_unset_and_take_no_others(a, b):
    one = copy(Slotted(a))
    if b == 4:
        one.z = 1
    return one.x, hasattr(one, "_Slotted__y"), one.y() if b else 0


class Lazy:
    def __init__(self, n):
        self.n, self.count = n, 0

    @functools.cached_property
    def double(self):
        self.count += 1
        return self.n * 2

    @property
    def broken(self):
        return self.missing if self.n > 1 else 1


@compiles
def test_a_cached_property_goes_stale_and_is_copied(a, b):
    one = Lazy(a)
    first = one.double if b > 0 else 0
    one.n += 1
    twin = copy(one)
    return first, one.double, one.double, one.count, twin.double, twin.count, hasattr(one, "broken")


class Vec:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __rmul__(self, k):
        return Vec(k * self.x, k * self.y)

    def __neg__(self):
        return Vec(-self.x, -self.y)

    def __isub__(self, other):
        self.x -= other.x
        return self

    def __eq__(self, other):
        return self.x == other.x if isinstance(other, Vec) else NotImplemented

    def __lt__(self, other):
        return self.y < other.y

    def __hash__(self):
        return hash(self.x)

    def __bool__(self):
        return self.x != 0

    def __iter__(self):
        yield self.x
        yield self.y

    def __call__(self, k):
        return self.x * k


@compiles
def test_operators_and_their_reflections(a, b):
    v = w = u = Vec(a, b)
    v += 2 * -w
    u -= Vec(1, 1)
    return tuple(v), tuple(w), v > w, v != w, v == 3, not v, (v or w)(2), b in v


@compiles
def test_containers_use_an_objects_own_equality(a, b):
    vs = [Vec(1, 0), Vec(a, 1), Vec(b, 2)]
    wanted = Vec(b, 9)
    found = (
        wanted in vs[:2],
        vs.count(wanted),
        vs.index(wanted),
        vs[:1] == [wanted],
        (1, vs[1]) == (1, wanted),
    )
    vs.remove(wanted)
    return found, tuple(v.y for v in vs)


@compiles
def test_sorting_uses_an_objects_own_order(a, b):
    vs = [Vec(0, a), Vec(1, b), Vec(2, 1)]
    return (
        tuple(v.x for v in sorted(vs)),
        tuple(v.x for v in sorted(vs, reverse=True)),
        max(vs).x,
        min(vs).x,
    )


@compiles
def test_a_set_uses_an_objects_own_equality(a, b):
    return len({Vec(a, 0), Vec(b, 1)}), {Vec(a, 0): 1}.get(Vec(b, 1), 0)


ORIGIN = Vec(0, 1)


@compiles
def test_a_constant_has_its_own_truth_and_operators(a, b):
    return a if ORIGIN else b, tuple(ORIGIN + Vec(a, b)), Vec(a, b) == ORIGIN


class Never:
    def __eq__(self, other):
        return False


@compiles
def test_a_list_finds_the_very_object_without_asking_it(a, b):
    x, y = Never(), Never()
    z = x if a > b else y
    return z == x, z in [x], [z] == [x], (z,) == (y,), [x, z].count(x)


class Row:
    def __init__(self, *cells):
        self.cells = list(cells)

    def __len__(self):
        return len(self.cells)

    def __getitem__(self, n):
        return self.cells[n] * 2

    def __setitem__(self, n, value):
        self.cells[n] = value + 1


@compiles
def test_a_sequence_of_ones_own(a, b):
    row = Row(1, a, 3)
    row[b] += 5
    return tuple(row.cells), len(row), bool(Row()), bool(row), row[-1]


@agrees_or_falls_back
def test_getitem_alone_makes_an_iterable(a, b):
    return sum(Row(a, b)), 4 in Row(a, b), tuple(reversed(Row(a, b)))


@dataclass(order=True)
class Score:
    points: int
    bonus: int = field(default=1, compare=False)
    cards: list = field(default_factory=list)
    total: int = field(init=False, default=0)

    def __post_init__(self):
        self.total = self.points + self.bonus


@dataclass
class Ranked(Score):
    rank: int = field(default=2, kw_only=True)


@dataclass(frozen=True, order=True)
class Square:
    row: int
    column: int = 0
    note: int = field(default=0, compare=False)


@compiles
def test_a_dataclass_compares_its_fields_in_their_order(a, b):
    return (
        Score(a, 5) == Score(b, 6),
        Score(a) < Score(b),
        Score(a) == Ranked(a),
        Square(a, b) < Square(b, a),
        Square(a, 0, 1) == Square(b),
        Square(a, b) == (a, b),
    )


@compiles
def test_replace_shares_fields_and_runs_post_init(a, b):
    one, other = Ranked(a, rank=b), Ranked(b)
    twin = replace(one, bonus=b)
    twin.cards.append(1)
    return twin.total, twin.rank, len(one.cards), len(other.cards), replace(Square(a), column=b)


@compiles
def test_frozen_dataclasses_as_keys_leave_out_what_is_not_compared(a, b):
    table = {Square(a, 0, 1): 1}
    table[Square(b, 0, 2)] = 2
    return (
        len(table),
        next(iter(table)).note,
        len({Square(a, 1, 1), Square(b, 1, 2)}),
        Square(a, 0, 3) in [Square(b)],
    )


@compiles
def test_frozen_dataclasses_sort_by_their_fields_order(a, b):
    squares = [Square(a, b), Square(b, a), Square(1, 1)]
    return tuple(sorted(squares)), max(squares), (0, squares[0]) < (0, squares[1])


@compiles
def test_a_frozen_dataclass_cannot_be_set(a, b):
    square = Square(a)
    try:
        square.row = b
    except AttributeError:
        return square.row
    return -9


@compiles
def test_a_shallow_copy_shares_and_a_deep_one_keeps_the_sharing(a, b):
    one = Box([a])
    one.other = one.value if a > b else [a]
    one.me = one
    shallow, deep = copy(one), deepcopy(one)
    shallow.value.append(1)
    deep.value.append(2)
    deep.value.append(3)
    return len(one.other), len(deep.other), len(one.value), deep.me is deep, shallow.me is one


@compiles
def test_a_deep_copy_of_shared_rows(a, b):
    row = [0, 0]
    grid = deepcopy([row, row if a > 0 else [0, 0], (row,)[0]])
    grid[0][0] = b
    return grid[1][0], grid[2][0], row[0]


@compiles
def test_a_deep_copy_of_one_dict_under_two_names(a, b):
    box = Box({0: [1]})
    box.other = box.value if a > 0 else {0: box.value[0]}
    twin = deepcopy(box)
    twin.value[1] = [b]
    twin.value[0].append(2)
    return len(twin.other), len(twin.other[0]), len(box.value)


ROWS = [[1, 2], [3, 4]]


@agrees_or_falls_back
def test_a_deep_copy_of_a_table_in_an_object_is_no_longer_the_table(a, b):
    twin = deepcopy(Box(ROWS))
    return twin.value is ROWS, twin.value[a % 2][0]


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...
    def double(self):
        return 2 * self.area()


class Tile(Shape):
    def __init__(self, side=1, **options):
        self.side, self.scale = side, options.get("scale", 1)
        self.rule = self.area

    def area(self):
        return self.side**2 * self.scale


@compiles
def test_keywords_and_a_bound_method_in_an_attribute(a, b):
    tile = Tile(side=a, scale=b)
    method = tile.area
    tile.side += 1
    return tile.double(), method(), Tile(a).double()


@agrees_or_falls_back
def test_a_deep_copy_binds_a_method_to_the_copy(a, b):
    tile = Tile(a)
    deep, shallow = deepcopy(tile), copy(tile)
    deep.side = shallow.side = b
    return deep.rule(), shallow.rule()


class Counted:
    made = 0
    everything = []

    def __init__(self, a):
        if a == 4:
            Counted.made += 1
        if a == 3:
            self.everything.append(a)


@agrees_or_falls_back
def test_a_change_to_a_class_is_not_lost(a, b):
    before = Counted.made + len(Counted.everything)
    Counted(a)
    return Counted.made + len(Counted.everything) - before


class Doubling:
    def __init__(self, n):
        self.n = n

    def __setattr__(self, name, value):
        object.__setattr__(self, name, value * 2)

    def __copy__(self):
        return Doubling(self.n + 1)


@compiles
def test_a_classs_own_setattr_and_copy_are_used(a, b):
    one = Doubling(a)
    one.n += b
    return one.n, copy(one).n, deepcopy(one).n


@functools.total_ordering
class Level:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __lt__(self, other):
        return self.n < other.n

    def __index__(self):
        return self.n

    def __str__(self):
        return f"L{self.n}"


@agrees_or_falls_back
def test_total_ordering(a, b):
    return Level(a) >= Level(b)


@compiles
def test_an_object_as_an_index_and_as_text(a, b):
    return (1, 2, 3)[Level(a)], f"{Level(b)}", int(Level(b))


@agrees_or_falls_back
def test_an_attribute_is_deleted(a, b):
    one = Lazy(a)
    first = one.double
    one.n = b
    del one.double
    return first, one.double


@agrees_or_falls_back
def test_an_objects_dict(a, b):
    one = Box.__new__(Box)
    one.__dict__.update(Box(a).__dict__)
    return one.value


@agrees_or_falls_back
def test_hasattr_of_a_dict_or_a_class(a, b):
    return (
        hasattr(Box(a), "__dict__"),
        hasattr([a], "append"),
        hasattr(a, "real"),
        hasattr(Base, "LIMIT"),
        hasattr({a: b}, "items"),
        getattr(Square(a), "nothing", b),
    )


@functools.cache
def value_of(box):
    return sum(box.value for _ in range(2))


@agrees_or_falls_back
def test_a_cached_function_of_an_object_goes_stale(a, b):
    box = Box(a)
    first = value_of(box)
    box.value = b
    return first, value_of(box)


def grown(n, box):
    if n <= 0:
        return Box(box.value)
    box.value += n
    return grown(n - 1, grown(n - 2, box))


@compiles
def test_a_recursion_makes_and_changes_objects(a, b):
    box = Box(b)
    return grown(a, box).value, box.value

"""NumPy's arrays of text and of objects."""

from copy import copy, deepcopy
from enum import Enum, IntEnum

import pytest

from tests.compiler.agreeing import agrees_or_falls_back, compiles

np = pytest.importorskip("numpy")

LETTERS = np.array([["X", "O", " "], [" ", "X", "O"]])


class Colour(Enum):
    RED = 1
    BLUE = 2


class Mark(str, Enum):  # noqa: UP042
    X = "X"


class Side(IntEnum):
    FIRST = 1


class Piece:
    def __init__(self, steps):
        self.steps = steps


def shown(values):
    return tuple(values.flatten().tolist())


def board(a, b, dtype=None):
    made = np.full((3, 3), " ", dtype=dtype)
    made[a % 3, b % 3] = "XO"[a % 2]
    made[b % 3][1] = "X"
    return made


@compiles
def test_text_is_stored_compared_and_turned(a, b):
    x = board(a, b)
    lines = [*x, *x.T, np.diag(x), np.fliplr(x).diagonal()]
    counts = tuple(int(np.count_nonzero(line == "X")) for line in lines)
    return shown(np.rot90(x)), counts, shown(np.argwhere(x != " ")), "O" in x, "".join(x[0])


@compiles
def test_an_array_of_objects_holds_strs_as_well(a, b):
    x = board(a, b, object)
    x[0, 0] = None
    x[2] = [a, Colour.RED, "long"]
    same = bool(np.array_equal(x, x.T))
    return shown(x == None), shown(x == Colour.RED), shown(x[1]), x[2, 2], same  # noqa: E711


@compiles
def test_each_way_to_make_one(a, b):
    made = np.array([["XO"[a % 2], " "], [" ", "XO"[b % 2]]]), np.array(["wP", "bK"])
    blank = np.empty(2, dtype=str), np.zeros(2, "U3"), np.full_like(LETTERS, "XO"[b % 2])
    others = np.empty(2, dtype=object), np.zeros(2, object), np.full(2, None), np.array([None])
    return tuple(map(shown, made)), tuple(map(shown, blank)), tuple(map(shown, others))


@compiles
def test_arrays_of_text_are_compared_with_one_another(a, b):
    x, y = board(a, b), LETTERS.copy()
    y[a % 2].fill("O")
    return shown(x[:2] == y), shown(x[0] != ["X", "X", " "]), shown(x == 0), shown(y[y != "O"])


@compiles
def test_only_a_deep_copy_has_objects_of_its_own(a, b):
    x = np.empty((2, 2), dtype=object)
    x[0, 0] = x[1, 1] = Piece(a)
    x[0, 1] = Piece(b)
    shallow, deep = copy(x), deepcopy(x)
    x[0, 0].steps += 1
    deep[1, 1].steps += 10
    return shallow[1, 1].steps, deep[0, 0].steps, deep[0, 1].steps, deep[1, 0] is None


def stored(value, dtype):
    x = np.full(2, "a", dtype=dtype)
    x[0] = value
    return shown(x), shown(x == value), shown(np.full(2, value, dtype=dtype))


@pytest.mark.parametrize("dtype", ["U1", str, object])
@pytest.mark.parametrize("value", ["long", "\0", 7, None, Mark.X, Side.FIRST, np.int8(3), ("b",)])
def test_what_numpy_changes_on_the_way_in_is_not_stored_as_it_is(value, dtype):
    def program(a, b):
        return repr(stored(value, dtype)) if a else ""

    agrees_or_falls_back(program)()


@pytest.mark.parametrize(
    "use",
    [
        lambda x: str(list(x[0])),
        lambda x: type(x[0, 0]) is str,
        lambda x: shown(x + x),
        lambda x: shown(x < "P"),
        lambda x: int(np.count_nonzero(x)),
        lambda x: bool(x.any()),
        lambda x: shown(np.array(x == "X", dtype=object)),
        lambda x: shown(np.array([1, "a"])),
        lambda x: shown(np.array(["ab", x[0, 0]], dtype=str)),
        lambda x: shown(np.array([x[0, 0] + x[1, 1]])),
        lambda x: shown(np.where(x == "X", "yes", x)),
    ],
)
def test_the_rest_of_numpys_ways_with_text(use):
    def program(a, b):
        return use(board(a, b))

    agrees_or_falls_back(program)()


class Row:
    """Three in a row of four."""

    def __init__(self, dtype):
        self.board, self.player = np.full(4, ".", dtype=dtype), "X"

    def turn(self):
        return "XO".index(self.player)

    def moves(self):
        return [n for n in range(4) if self.board[n] == "."]

    def play(self, move):
        self.board[move], self.player = self.player, "XO"[self.player == "X"]

    def result(self):
        return None if "." in self.board else int(np.all(self.board[:2] == "X"))


@compiles
def test_a_position_holds_text():
    return Row(str)


@compiles
def test_a_position_holds_strs_as_objects():
    return Row(object)


class Race:
    """Each piece is on the board and in a list too."""

    def __init__(self):
        self.pieces, self.player = [Piece(0), Piece(0)], 0
        self.board = np.full((2, 4), None)
        self.board[0, 0], self.board[1, 0] = self.pieces

    def turn(self):
        return self.player

    def moves(self):
        return [n for n in (1, 2) if self.pieces[self.player].steps + n < 4]

    def play(self, move):
        row, at = self.board[self.player], self.pieces[self.player].steps
        row[at + move], row[at] = row[at], None
        row[at + move].steps += move
        self.player = 1 - self.player

    def result(self):
        return 1 if self.board[0, 3] else -1 if self.board[1, 3] is not None else None


@compiles
def test_a_position_holds_objects_that_it_has_elsewhere_too():
    return Race()

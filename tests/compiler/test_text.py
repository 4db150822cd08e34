"""Numbers as text and text as numbers, and the output that native code leaves out."""

# ruff: noqa: UP031, UP032

import logging
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple

from tests.compiler.agreeing import agrees_or_falls_back, compiles

LOG = logging.getLogger("a game")
MIXED = "{0}{}"
Colour = IntEnum("Colour", "RED BLUE")
Side = Enum("Side", "LEFT RIGHT")
Mark = StrEnum("Mark", "X O")


class Letter(str, Enum):  # noqa: UP042
    X = "x"
    Y = "y"


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Square:
    n: int

    def __str__(self):
        return "abc"[self.n % 3] + str(self.n // 3 + 1)


@compiles
def test_ints_of_any_size_and_sign(a, b):
    return (
        f"{a},{b * 37}",
        str(a * 10**19 + b),
        f"{a * 50:03d}|{b:04b}|{a * 100:d}",
        "%d:%s" % (a * 33, b * 25),
    )


@compiles
def test_format_with_empty_and_numbered_fields(a, b):
    return "{}{{{}}}".format(a * 20, "xo"[b % 2]), "{1}-{0}-{1}".format(a, b * 11), format(a * 31)


@compiles
def test_format_with_both_kinds_of_field_is_an_error(a, b):
    return MIXED.format(a, b) if a > 3 else ""


@agrees_or_falls_back
def test_format_with_names_and_widths(a, b):
    return (
        "{x}:{y:02d}".format(x=a, y=b * 9),
        f"{a * 40:3}|{b * 40:>4}|{a * 7:<3}|{b * 30:2d}",
        "%2d%%%03d" % (a * 30, b * 30),
        f"{'xo'[: a % 3]:3}|{'xo'[: b % 3]:>3}",
    )


@compiles
def test_bools_and_none_are_words(a, b):
    return f"{a > b}", "%s" % (a if a > 0 else None), "{}".format(a < b), f"{a > b:d}"


@agrees_or_falls_back
def test_a_bool_among_ints_is_still_a_word(a, b):
    return str([a * 100, a > b][b % 2])


@agrees_or_falls_back
def test_an_int_among_floats_has_no_point(a, b):
    return str(a / 2 if b > 0 else a)


@compiles
def test_each_kind_of_enum_has_its_own_text(a, b):
    colour, side = Colour(a % 2 + 1), Side(b % 2 + 1)
    return (
        f"{colour} {side} {colour.name}",
        str(side) + "%s" % colour,
        f"{Mark.X if a > 0 else Mark.O}",
    )


@compiles
def test_an_enum_of_strs_is_written_by_its_name(a, b):
    letter = Letter.X if a > 0 else Letter.Y
    return str(letter), f"{letter}", "%s" % letter, "{}".format(letter) + letter


@compiles
def test_a_named_tuple_is_spread_by_percent(a, b):
    return "%d,%d" % Point(a, b * 20)


@agrees_or_falls_back
def test_a_named_tuple_is_too_many_for_one_percent(a, b):
    return "%s" % Point(a % 2, b % 2) if a > 3 else ""


@compiles
def test_a_tuple_or_an_int_after_percent(a, b):
    return "%s" % ((1,) if a > 0 else 2)


@compiles
def test_an_object_writes_itself(a, b):
    return f"{Square(a)}-{Square(b)!s}", "%s" % Square(a), "".join(map(str, (Square(a), Square(b))))


@compiles
def test_the_parts_of_an_f_string_are_worked_out_in_order(a, b):
    cells = [a, b, 7]
    return f"{cells.pop()}{len(cells)}{cells.pop()}"


class Counter:
    def __init__(self):
        self.n = 0

    def __str__(self):
        return str(self.n)

    def next(self):
        self.n += 1
        return self.n


@agrees_or_falls_back
def test_each_part_of_an_f_string_is_written_before_the_next_is_worked_out(a, b):
    counter = Counter()
    return f"{counter}{counter.next()}{counter}", "%s%s" % (counter, counter.next())


@compiles
def test_int_reads_signs_and_zeros(a, b):
    return int(f"{a * 17}"), int("+007"[b % 4 :]), int(f"{b:b}", 2), int("-12x"[: a + 1])


@agrees_or_falls_back
def test_int_reads_spaces_and_underscores(a, b):
    return int(" 1_0 "[a % 2 : b + 2])


@agrees_or_falls_back
def test_int_reads_the_digits_of_other_scripts(a, b):
    return "1٣²"[a % 3].isdigit(), int("1٣"[b % 2] + str(a % 2))


@compiles
def test_a_move_is_taken_apart(a, b):
    move = f"{chr(97 + a % 3)}{b + 9}-{a * b}" if b else "pass"
    if move == "pass" or not move[1:3].isdigit():
        return move.isdigit(), "".isdigit()
    first, _, rest = move.partition("-")
    row, *others = map(int, move[1:].replace("--", "-").split("-"))
    return ord(first[0]) - ord("a"), row, sum(others), rest


@compiles
def test_a_bad_number_can_be_caught(a, b):
    try:
        return int("12-x"[a:b])
    except ValueError:
        return -1


@compiles
def test_printing_and_logging_change_nothing(a, b):
    print("at", a, f"{b / 3:.2f}", end="")
    LOG.debug("%s of %r", a, [b])
    return a + b


@compiles
def test_what_is_printed_still_has_its_effects(a, b):
    cells, counter = [a, b, 1], Counter()
    print(cells.pop(), f"{counter.next()}")
    LOG.debug("%d", x := cells.pop())
    return len(cells), counter.n, x


class Ticket:
    def __init__(self):
        self.n = 0

    @property
    def next(self):
        self.n += 1
        return self.n

    def join(self, n):
        self.n += n


@compiles
def test_a_property_that_is_printed_still_has_its_effects(a, b):
    ticket = Ticket()
    print(ticket.next)
    return ticket.n


@compiles
def test_a_method_of_ones_own_called_join_still_has_its_effects(a, b):
    ticket = Ticket()
    print(ticket.join(a))
    return ticket.n


@compiles
def test_a_key_that_is_printed_is_still_added_to_a_defaultdict(a, b):
    table = defaultdict(int)
    print(table[a])
    return len(table)


class Turn(Enum):
    WHITE = 0
    BLACK = 1

    def __str__(self):
        return self.name[0].lower()


@compiles
def test_classes_of_letters(a, b):
    word = "aB1 .\u01c5"[max(a, 0) : a + b + 1]
    tests = word.isalpha(), word.isalnum(), word.isnumeric(), word.isspace()
    return tests, word.islower(), word.isupper(), (word + "x").islower(), (word + "X").isupper()


@compiles
def test_searching_from_the_right_and_leading_zeros(a, b):
    word = "xo" * (a + 2)
    return word.rfind("ox"), word.rfind("xox"[:b]), str(a).zfill(b), bin(b)[2:].zfill(4)


@compiles
def test_a_board_as_its_own_key(a, b):
    rows = [[a, None, "XO"[b % 2]], []]
    return str(rows), repr((a > b,)), f"{tuple(range(b))}", str([])


@compiles
def test_named_fields(a, b):
    return "{row}:{}{column}".format(a, row=b, column="xy"[a % 2])


@compiles
def test_an_enum_with_its_own_text(a, b):
    turn = Turn(a % 2)
    return str(turn), f"{turn}{b}", str(Turn.BLACK)

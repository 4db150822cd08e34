"""The default text of a position of any class."""

import collections
import enum
import json
import logging
import operator
import sys
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import pytest

from outplay import InvalidInput, from_text, position_text, replay
from outplay.game.values import same

numpy = pytest.importorskip("numpy")

Colour = enum.Enum("Colour", "RED BLUE")


class Side:
    def __init__(self, name):
        self.name = name


WHITE, BLACK = Side("w"), Side("b")


@dataclass(frozen=True)
class Square:
    row: int
    column: int


class Crown:
    pass


class Laden:
    def __init__(self):
        self.row = [0, 0]
        self.rows = [self.row, self.row]
        self.owner, self.side, self.count = self, WHITE, 0
        self.array = numpy.zeros((2, 2), numpy.int8)
        self.seen = {Square(0, 0)}
        self.table = {(0, 1): Colour.RED, 2: frozenset("ab"), "$ref": b"\0"}
        self.lists = collections.defaultdict(list)
        self.last = collections.deque(maxlen=2)
        self.others = (Fraction(1, 3), range(3), numpy.uint8(200), float("inf"))
        self.code = [self.moves, operator.add, logging.getLogger("laden")]

    def turn(self):
        return 0 if self.side is WHITE else 1

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.count += 1
        self.rows[0][move] += 1
        self.array[move, 0] -= 1
        self.seen.add(Square(self.count, move))
        self.lists[move].append(Colour.BLUE)
        self.last.append(move)
        self.side = BLACK if self.side is WHITE else WHITE
        if self.count == 50:
            self.crown = Crown()

    def result(self):
        return 0 if self.count == 55 else None


@pytest.mark.parametrize("plies", [0, 3, 51])
def test_all_that_a_position_holds_and_shares_comes_back(plies):
    position = replay(Laden(), [ply % 3 % 2 for ply in range(plies)])
    back = from_text(Laden(), position_text(position))
    assert same(back, position) and back.owner is back and back.rows[1] is back.row
    assert back.side in (WHITE, BLACK) and back.last.maxlen == 2
    assert same(replay(back, [1]), replay(position, [1]))


def test_a_named_tuple_keeps_its_lists_and_tuples_apart():
    class Mixed(NamedTuple):
        cells: list = [0]  # noqa: RUF012
        pair: tuple = (0, 0)

        turn, result = (lambda self: 0), (lambda self: None)

        def moves(self):
            return [0]

        def play(self, move):
            return Mixed([self.cells[0] + 1])

    assert same(from_text(Mixed(), position_text(Mixed([7], (1, 2)))), Mixed([7], (1, 2)))
    with pytest.raises(InvalidInput):
        from_text(Mixed(), '{"cells": [7], "pair": [1, 2]}')


@pytest.mark.parametrize(
    "change",
    [
        {"count": {"$Popen": {"args": "true"}}},
        {"count": {"$known": "antigravity"}},
        {"count": {"$antigravity.fly": []}},
        {"count": {"$ref": 10**6}},
        {"count": {"$array": ["V1000000000", [1], [0]]}},
        {"count": {"$array": ["int8", [10**12], [0]]}},
        {"count": {"$range": [0, 10**12, 1]}},
        {"count": {"$Colour": "GREEN"}},
        {"count": {"$set": [{"$ref": 0}], "x": 1}},
        {"count": {"$Square": {"row": 1}}},
        {"result": 1},
        {"__class__": "dict"},
    ],
)
def test_a_text_that_names_what_the_game_never_holds_is_refused(change):
    text = json.dumps(json.loads(position_text(Laden())) | change)
    with pytest.raises(InvalidInput, match="is not a position"):
        from_text(Laden(), text)
    assert "antigravity" not in sys.modules


@pytest.mark.parametrize("text", ["", "[]", "7", "{}", '{"$ref": 0}', "[" * 50_000])
def test_a_text_of_another_shape_is_refused(text):
    with pytest.raises(InvalidInput, match="is not a position"):
        from_text(Laden(), text)


def test_references_that_multiply_are_refused():
    layers = [[0]] + [[{"$ref": number}] * 9 for number in range(2, 30)]
    text = json.dumps(json.loads(position_text(Laden())) | {"row": layers})
    with pytest.raises(InvalidInput, match="too many parts"):
        from_text(Laden(), text)

"""Whole games whose positions hold lists, dicts, sets and objects, some of them under two names."""

import logging
from collections import Counter, defaultdict, deque
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import pytest

from tests.compiler.agreeing import agrees_or_falls_back, compiles


class Short:
    """Four plies of three moves. A subclass says what a move does."""

    plies = 0

    def turn(self):
        return self.plies % 2

    def moves(self):
        return [0, 1, 2]

    def play(self, move):
        self.step(move)
        self.plies += 1

    def result(self):
        return self.score() if self.plies == 4 else None

    def score(self):
        return 0


class Box:
    def __init__(self, value=0):
        self.value = value


@compiles
def test_two_attributes_share_one_list():
    class Game(Short):
        def __init__(self):
            self.left = self.right = [0, 0, 0]

        def step(self, move):
            self.left[move] += 1

        def score(self):
            return self.right[0]

    return Game()


@compiles
def test_two_attributes_come_to_share_a_list_and_part_again():
    class Game(Short):
        def __init__(self):
            self.left, self.right = [0, 0], [0, 0]

        def step(self, move):
            if move == 0:
                self.right = self.left
            elif move == 1:
                self.left = self.left[:]
            self.left[0] += 1

        def score(self):
            return self.right[0]

    return Game()


@compiles
def test_sharing_that_no_sample_shows():
    class Game(Short):
        def __init__(self):
            self.left, self.right, self.line = [0, 0], [0, 0], 0

        def step(self, move):
            self.line = self.line * 3 + move
            if self.line == 19 and self.plies == 2:
                self.right = self.left
            self.left[0] += 1

        def score(self):
            return self.right[0]

    return Game()


@compiles
def test_rows_that_are_one_list():
    class Game(Short):
        def __init__(self):
            self.grid = [[0] * 2] * 3

        def step(self, move):
            self.grid[move][0] += 1
            if move == 2:
                self.grid[1] = [5, 5]

        def score(self):
            return self.grid[1][0]

    return Game()


@compiles
def test_the_current_player_is_one_of_the_players():
    class Game(Short):
        def __init__(self):
            self.players = [Box(), Box()]
            self.current = self.players[0]

        def step(self, move):
            self.current.value += move
            self.current = self.players[move % 2]

        def score(self):
            return self.players[0].value - self.current.value

    return Game()


@compiles
def test_two_players_are_swapped():
    class Game(Short):
        def __init__(self):
            self.mover, self.other = Box([0]), Box([0])

        def step(self, move):
            self.mover.value[0] += move
            self.mover, self.other = self.other, self.mover

        def score(self):
            return self.mover.value[0]

    return Game()


@compiles
def test_a_part_knows_its_owner():
    class Board:
        def __init__(self, game):
            self.game, self.cells = game, [0, 0, 0]

        def put(self, n):
            self.cells[n] = self.game.plies

    class Game(Short):
        def __init__(self):
            self.board = Board(self)

        def step(self, move):
            self.board.put(move)

        def score(self):
            return self.board.cells[1]

    return Game()


@compiles
def test_pieces_are_on_a_board_and_in_a_list():
    class Game(Short):
        def __init__(self):
            self.pieces = [Box(0), Box(1)]
            self.board = [self.pieces[0], None, self.pieces[1]]

        def step(self, move):
            if piece := self.board[move]:
                piece.value += 2
                self.board[move], self.board[move - 1] = None, piece

        def score(self):
            return sum(piece.value for piece in self.pieces)

    return Game()


@compiles
def test_a_dict_keeps_its_order_from_move_to_move():
    class Game(Short):
        def __init__(self):
            self.table = {2: 0}

        def step(self, move):
            if self.table.pop(move, None) is None:
                self.table[move] = self.plies

        def score(self):
            return sum(n * key for n, key in enumerate(self.table))

    return Game()


@compiles
def test_a_dict_of_lists_one_of_which_has_another_name():
    class Game(Short):
        def __init__(self):
            self.hands = {"x": [1], "o": [2]}
            self.hand = self.hands["x"]

        def step(self, move):
            self.hand.append(move)
            self.hand = self.hands["xo"[move % 2]]

        def score(self):
            return len(self.hands["x"])

    return Game()


@compiles
def test_two_attributes_share_one_dict_and_one_set():
    class Game(Short):
        def __init__(self):
            self.table = self.same = {}
            self.seen = self.met = set()

        def step(self, move):
            self.table[move] = 1
            self.seen.add(move)
            if move == 2:
                self.same, self.met = dict(self.same), set(self.met)

        def score(self):
            return len(self.same) * 5 + len(self.met)

    return Game()


@agrees_or_falls_back
def test_a_set_that_is_sometimes_frozen():
    class Game(Short):
        def __init__(self):
            self.seen = frozenset({1})

        def step(self, move):
            same = self.seen
            same |= {self.plies + 3}
            if move == 2:
                self.seen = set(self.seen)

        def score(self):
            return len(self.seen)

    return Game()


@compiles
def test_a_deque_a_counter_and_a_default_dict():
    class Game(Short):
        def __init__(self):
            self.queue, self.tally, self.groups = deque([1]), Counter(), defaultdict(list)

        def step(self, move):
            self.queue.append(move)
            self.tally[self.queue.popleft()] += 1
            self.groups[move].append(self.plies)

        def score(self):
            return self.tally[1] + len(self.groups[0])

    return Game()


@agrees_or_falls_back
def test_a_set_of_the_boards_seen():
    class Game(Short):
        def __init__(self):
            self.cells, self.seen, self.repeats = [0, 0, 0], set(), Counter()

        def step(self, move):
            self.cells[move] ^= 1
            self.seen.add("".join(map(str, self.cells)))
            self.repeats[tuple(self.cells)] += 1

        def score(self):
            return len(self.seen) + max(self.repeats.values())

    return Game()


@compiles
def test_baggage_is_left_out():
    class Game(Short):
        def __init__(self):
            self.total, self.history, self.log, self.window = (
                0,
                [],
                logging.getLogger("a"),
                iter([]),
            )

        def step(self, move):
            self.history.append((move, self.total))
            self.log.debug("played %s", move)
            self.total += move

        def score(self):
            return self.total

    return Game()


@compiles
def test_a_history_that_is_read_only_at_the_end():
    class Game(Short):
        def __init__(self):
            self.history = []

        def step(self, move):
            self.history.append(move)

        def score(self):
            return self.history[-3] if self.history[0] == 2 else 0

    return Game()


@compiles
def test_a_history_is_read_by_another_name():
    class Game(Short):
        def __init__(self):
            self.history = []
            self.box = Box((self.history,))

        def step(self, move):
            self.history.append(move)

        def score(self):
            return sum(self.box.value[0])

    return Game()


@compiles
def test_a_history_is_given_a_list_that_is_read():
    class Game(Short):
        def __init__(self):
            self.history, self.cells = [], [0, 0]

        def step(self, move):
            if move == 2 and self.plies == 2:
                self.history = self.cells
            self.history.append(move)

        def score(self):
            return len(self.cells)

    return Game()


@compiles
def test_a_table_that_is_seldom_changed():
    class Game(Short):
        def __init__(self):
            self.weights, self.line = [[n, 2 * n, 1, 1] for n in range(4)], 0

        def step(self, move):
            self.line = self.line * 3 + move
            if self.line == 19:
                self.weights[1][0] = 9

        def score(self):
            return self.weights[1][0]

    return Game()


START = [0, 0, 0]


@compiles
def test_an_attribute_that_is_a_constant_is_copied_with_the_position():
    class Game(Short):
        def __init__(self):
            self.cells = START

        def step(self, move):
            self.cells[move] += 1
            if move == 2:
                self.cells = START

        def score(self):
            return self.cells[0] + 5 * START[0]

    return Game()


@compiles
def test_an_attribute_appears_in_play():
    class Game(Short):
        def step(self, move):
            if move == 2:
                self.last = self.plies

        def score(self):
            return getattr(self, "last", -1)

    return Game()


@compiles
def test_a_cached_property_is_carried_from_move_to_move():
    class Game(Short):
        def __init__(self):
            self.total = 0

        @cached_property
        def first(self):
            return self.total

        def step(self, move):
            self.total += move + (self.first if move == 2 else 0)

        def score(self):
            return self.first

    return Game()


@compiles
def test_moves_notes_something_that_play_reads():
    class Game(Short):
        def __init__(self):
            self.total, self.offered = 0, 0

        def moves(self):
            self.offered = 2 + self.total % 2
            return list(range(self.offered))

        def step(self, move):
            self.total += move + self.offered

        def score(self):
            return self.total

    return Game()


@compiles
def test_moves_tries_each_move_and_takes_it_back():
    class Game(Short):
        def __init__(self):
            self.cells = [0, 0, 0]

        def moves(self):
            found = []
            for n in range(3):
                self.cells[n] += 1
                if max(self.cells) < 3:
                    found.append(n)
                self.cells[n] -= 1
            return found

        def step(self, move):
            self.cells[move] += 1

        def result(self):
            return None if self.moves() and self.plies < 5 else self.cells[0] - 1.5

    return Game()


@compiles
def test_play_returns_a_shallow_copy():
    @dataclass
    class Game:
        cells: list = field(default_factory=lambda: [0, 0, 0])
        box: Box = field(default_factory=Box)
        plies: int = 0

        def turn(self):
            return self.plies % 2

        def moves(self):
            return (0, 1, 2)

        def play(self, move):
            after = (
                replace(self, plies=self.plies + 1, cells=self.cells[:]) if move else deepcopy(self)
            )
            after.cells[move] += 1
            after.box = copy(after.box)
            after.box.value += move
            return after

        def result(self):
            return self.box.value if sum(self.cells) == 4 else None

    return Game()


@compiles
def test_play_changes_self_and_returns_it():
    class Game(Short):
        def __init__(self):
            self.cells = [0, 0, 0]

        def play(self, move):
            self.cells[move] += 1
            self.plies += 1
            return self if move else None

    return Game()


@compiles
def test_a_named_tuple_holds_a_list():
    class Game(NamedTuple):
        cells: list

        def turn(self):
            return sum(self.cells) % 2

        def moves(self):
            return range(3)

        def play(self, move):
            self.cells[move] += 1

        def result(self):
            return self.cells[0] / 2 if sum(self.cells) == 4 else None

    return Game([0, 0, 0])


Way = Enum("Way", "UP DOWN")


@dataclass(frozen=True)
class Jump:
    way: Way
    path: tuple = ()


@compiles
def test_moves_of_unlike_kinds():
    class Game(Short):
        def __init__(self):
            self.last, self.total = None, 0

        def moves(self):
            return ["pass", None, (self.plies, "x"), Jump(Way.UP, tuple(range(self.plies))), 7]

        def step(self, move):
            self.total += len(move.path) if isinstance(move, Jump) else move == self.last
            self.last = move

        def score(self):
            return self.total

    return Game()


@compiles
def test_a_move_is_a_list_that_the_position_keeps():
    class Game(Short):
        def __init__(self):
            self.path = [0]

        def moves(self):
            return [[*self.path, n] for n in range(2)] + [[5]]

        def step(self, move):
            self.path = move
            move[0] += 1

        def score(self):
            return sum(self.path)

    return Game()


@compiles
def test_a_move_names_a_piece_of_the_position():
    class Game(Short):
        def __init__(self):
            self.pieces = [Box(0), Box(1)]

        def moves(self):
            return [(piece, 1) for piece in self.pieces]

        def step(self, move):
            self.pieces[move[0].value % 2].value += move[1] + (move[0] in self.pieces)

        def score(self):
            return self.pieces[0].value

    return Game()


@compiles
def test_numbers_grow_past_their_guess():
    class Game(Short):
        def __init__(self):
            self.box, self.cells, self.half = Box({"n": 1}), [], 0

        def step(self, move):
            self.box.value["n"] *= 1000**move
            self.cells += [-self.box.value["n"]] * move * 3
            self.half += 0.5 if move == 2 else 1

        def score(self):
            return sum(self.cells) % 7 + self.half

    return Game()


@compiles
def test_an_array_and_a_view_of_it():
    np = pytest.importorskip("numpy")

    class Game(Short):
        def __init__(self):
            self.board = np.zeros((2, 3), dtype=np.int8)

        def moves(self):
            return [tuple(one) for one in np.argwhere(self.board <= 0)]

        def step(self, move):
            self.board[move] = 100
            self.board = -np.fliplr(self.board) * 2 if move[0] else self.board[::-1]

        def score(self):
            return self.board.sum()

    return Game()


@agrees_or_falls_back
def test_two_attributes_share_one_array():
    np = pytest.importorskip("numpy")

    class Game(Short):
        def __init__(self):
            self.board = self.same = np.zeros(3, dtype=int)

        def step(self, move):
            self.board[move] += 1
            if move == 2:
                self.same = self.board[::-1]

        def score(self):
            return self.same[0]

    return Game()


@agrees_or_falls_back
def test_two_attributes_are_always_one_array():
    np = pytest.importorskip("numpy")

    class Game(Short):
        def __init__(self):
            self.board = self.same = np.zeros(3, dtype=int)

        def step(self, move):
            self.board[move] += 1

        def score(self):
            return self.same[0]

    return Game()


@agrees_or_falls_back
def test_an_attribute_is_a_view_of_another():
    np = pytest.importorskip("numpy")

    class Game(Short):
        def __init__(self):
            self.board = np.zeros((1, 3), dtype=int)
            self.row = self.board[0]

        def step(self, move):
            self.row = self.board[0] if move else self.row
            self.board[0, move] += 1

        def score(self):
            return self.row[0]

    return Game()


@compiles
def test_a_function_and_a_bound_method_in_attributes():
    class Game(Short):
        def __init__(self):
            self.total, self.choose = 0, max
            self.phase = self.opening

        def opening(self, move):
            self.total += move
            if move == 2:
                self.phase, self.choose = self.ending, min

        def ending(self, move):
            self.total -= self.choose(move, 1)

        def step(self, move):
            self.phase(move)

        def score(self):
            return self.total

    return Game()

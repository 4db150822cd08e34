"""Gomoku. Five or more in a row win, or with `exact` just five. No move is forbidden.

A move is a point's number, row by row from 0. Each side's stones are the bits of one int, with an
unused bit after each row so that no line runs on into the next. On 15×15:

          a   b  ..   o
     1    0   1  ..  14  (15)
     2   16  17  ..  30  (31)
     :
    15  224 225  .. 238

A *window* is five points in a line, and has the bit of its first point. A *four* threatens to win
with the next move, and an *open three* threatens a four that cannot be stopped.
"""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from outplay import hooks
from outplay.game import Position, Unsigned
from outplay.games._boards import bits_of, board_of, in_rows, marks_of, read_alternating, require
from outplay.view import DISCS, View, grid

CHAIN_STEPS = 100
"""How many positions a search for a chain of fours may look at."""


def game(size: int = 15, exact: bool = False) -> Position:
    """Five or more stones in a row on a 15×15 board.

    Black starts, and the players take turns to put a stone on any free crossing. Five of your
    stones next to each other win, across, upright or on a diagonal.

    With "exact", a line of six or more does not count. No move is forbidden, and a full board is a
    draw.
    """
    require("size", size, 5, 20)
    stride = size + 1
    steps = (1, stride - 1, stride, stride + 1)
    points = tuple(move + move // size for move in range(size * size))
    full = board_of(points)
    centre = 1 << size // 2 * (stride + 1)
    width = Unsigned(size * stride)
    spots = [(first, step) for step in steps for first in points]
    laid = [(board_of(range(first, first + 5 * step, step)), step) for first, step in spots]
    # Each window with the two points beyond its ends, and for each bit the windows that hold it.
    every_window = tuple(
        (bits, (bits << step | bits >> step) & ~bits & full if exact else 0)
        for bits, step in laid
        if bits & full == bits
    )
    through: list[list[int]] = [[] for _ in range(size * stride)]
    for number, (window, _) in enumerate(every_window):
        for bit in bits_of(window):
            through[bit].append(number)

    class Side(NamedTuple):
        """A side's stones, and the empty points where one more would make each kind of threat."""

        stones: Annotated[int, width] = 0
        fives: Annotated[int, width] = 0
        fours: Annotated[int, width] = 0
        open_fours: Annotated[int, width] = 0
        threes: Annotated[int, width] = 0
        forks: Annotated[int, width] = 0
        """Two threats at once, in different lines."""
        worth: int = 0
        won: bool = False

    def covered(windows: int, step: int) -> int:
        """The first four points of each window."""
        pairs = (windows | windows << step) & full
        return (pairs | pairs << 2 * step) & full

    def windows_in(area: int, stones: int, step: int) -> int:
        """The windows that lie within the area, and in which five stones would win."""
        pairs = area & area >> step
        windows = pairs & pairs >> 2 * step & area >> 4 * step
        return windows & ~(stones << step | stones >> 5 * step) if exact else windows

    def survey(stones: int, empty: int) -> Side:
        fives = fours = open_fours = threes = forks = lines = worth = 0
        for step in steps:
            room = windows_in(stones | empty, stones, step)
            # Count the stones of every window at once, in binary, with two full adders.
            a, b, c = stones, stones >> step, stones >> 2 * step
            first_carry, a = a & b | c & (a ^ b), a ^ b ^ c
            b, c = stones >> 3 * step, stones >> 4 * step
            second_carry, odd = a & b | c & (a ^ b), a ^ b ^ c
            four = room & first_carry & second_carry
            two_or_three = room & (first_carry ^ second_carry)
            three, two = two_or_three & odd, two_or_three & ~odd
            if four:
                lines |= four & odd
                fives |= covered(four | four << step & full, step)
            ends = empty & empty >> 5 * step
            open_two = two & two >> step & ends
            making_three = covered(open_two << step & full, step)
            making_four = 0
            if three:
                making_four = covered(three | three << step & full, step)
                open_fours |= covered((three & three >> step & ends) << step & full, step)
            forks |= (fours | threes) & (making_four | making_three)
            fours |= making_four
            threes |= making_three
            worth += 2 * two.bit_count() + 3 * open_two.bit_count() + 9 * three.bit_count()
            worth += (room & odd).bit_count() // 2
        return Side(
            stones,
            fives & empty,
            fours & empty,
            open_fours & empty,
            threes & empty,
            forks & empty,
            worth,
            lines != 0,
        )

    def made_by(stone: int, stones: int, others: int) -> tuple[int, int]:
        """The points for a five and for a four, in the windows of one stone among `stones`."""
        fives = fours = 0
        for number in through[stone.bit_length() - 1]:
            window, beyond = every_window[number]
            count = (window & stones).bit_count()
            if count >= 3 and not window & others and not beyond & stones:
                fives |= window if count == 4 else 0
                fours |= window if count == 3 else 0
        return fives & ~stones, fours & ~stones

    def win_by_fours(attacker: int, defender: int, choices: int) -> int:
        """The plies of a win by one four after another, or 0 if a short search finds none.

        The attacker starts on one of the choices, and each later four builds on the chain.
        """
        waiting = [(attacker, defender, choices, 0, 3)]
        for _ in range(CHAIN_STEPS):
            if not waiting:
                break
            attacker, defender, choices, made, plies = waiting.pop()
            while choices:
                stone = choices & -choices
                choices ^= stone
                block, fours = made_by(stone, attacker | stone, defender)
                if block & (block - 1):
                    return plies
                if not block:
                    continue
                stones, others = attacker | stone, defender | block
                fours = (fours | made) & ~(stones | others)
                # The block may be a four too, which the next stone must answer.
                must, _ = made_by(block, others, stones)
                if (must or fours) and not must & (must - 1):
                    waiting.append((stones, others, must or fours, fours, plies + 2))
        return 0

    def moves_at(bits: int) -> Iterator[int]:
        for bit in bits_of(bits):
            yield bit - bit // stride

    class Gomoku(NamedTuple):
        """Five or more stones in a row."""

        mine: Side = Side()
        """The side to move."""
        theirs: Side = Side()
        placed: int = 0

        def turn(self) -> int:
            return self.placed & 1

        def empty(self) -> int:
            return full & ~(self.mine.stones | self.theirs.stones)

        def moves(self) -> Iterator[int]:
            yield from moves_at(self.empty())

        def play(self, move: int) -> "Gomoku":
            stone = 1 << points[move]
            empty = self.empty() & ~stone
            # A loop over a list is not unrolled, so the wide code of `survey` is compiled once.
            sides = [self.mine.stones | stone, self.theirs.stones]
            mine, theirs = [survey(stones, empty) for stones in sides]
            return Gomoku(theirs, mine, self.placed + 1)

        def result(self) -> int | None:
            if self.theirs.won:
                return 1 if self.placed & 1 else -1
            return 0 if self.placed == size * size else None

        @hooks.key
        def stones(self) -> int:
            return self.mine.stones << size * stride | self.theirs.stones

        @hooks.plies_left
        def empty_points(self) -> int:
            return size * size - self.placed

        @hooks.wins_now
        def has_four(self) -> bool:
            return self.mine.fives != 0

        @hooks.candidates
        def blocks(self) -> Iterator[int]:
            must = self.theirs.fives
            if not must & (must - 1):
                yield from moves_at(must or self.empty())

        @hooks.promising
        def near_the_action(self) -> Iterator[int]:
            mine, theirs = self.mine, self.theirs
            chosen = mine.fives or theirs.fives or mine.open_fours
            if not chosen and theirs.open_fours:
                chosen = mine.fours | theirs.fours
            elif not chosen:
                stones = mine.stones | theirs.stones
                wide = (stones | stones << 1 | stones >> 1) & full
                near = (wide | wide << stride | wide >> stride) & self.empty() if stones else centre
                chosen = near | mine.fours | mine.threes | theirs.fours | theirs.threes
            yield from moves_at(chosen)

        @hooks.priority
        def threats_first(self, move: int) -> int:
            mine, theirs, bit = self.mine, self.theirs, points[move]
            return (
                32 * (mine.open_fours >> bit & 1)
                + 16 * (theirs.open_fours >> bit & 1)
                + 8 * (mine.forks >> bit & 1)
                + 4 * (theirs.forks >> bit & 1)
                + 2 * ((mine.fours | mine.threes) >> bit & 1)
                + ((theirs.fours | theirs.threes) >> bit & 1)
            )

        def forced_end(self) -> int:
            """The plies within which fours decide the game: negative for a loss, 0 if unknown."""
            mine, theirs = self.mine, self.theirs
            if mine.fives:
                return 1
            if theirs.fives & (theirs.fives - 1):
                return -2
            attacker, defender, sign = mine.stones, theirs.stones, 1
            choices = mine.fours & (theirs.fives or full)
            if theirs.fives and not choices:
                attacker, defender, sign = defender, attacker | theirs.fives, -1
                choices = theirs.fours & ~theirs.fives
            plies = win_by_fours(attacker, defender, choices) if choices else 0
            return plies and sign * (plies + (sign < 0))

        @hooks.bounds
        def chains_of_fours(self) -> tuple[int, int]:
            plies = self.forced_end()
            return (
                hooks.win_in(plies) if plies > 0 else hooks.loss_in(2),
                hooks.loss_in(-plies) if plies < 0 else hooks.win_in(3),
            )

        @hooks.policy
        def threats(self, player: int) -> int:
            # Threats are worth more to the side that has the move.
            lead = 3 * self.mine.worth - 2 * self.theirs.worth
            if plies := self.forced_end():
                lead = (1000 if plies > 0 else -1000) - plies
            return lead if player == self.turn() else -lead

        def marks(self) -> str:
            black, white = (self.theirs, self.mine) if self.turn() else (self.mine, self.theirs)
            return marks_of(black.stones, white.stones, points)

        @hooks.position_text
        def text(self) -> str:
            return in_rows(self.marks(), size)

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Gomoku":
            mine, theirs = read_alternating(text, points)
            empty, placed = full & ~(mine | theirs), (mine | theirs).bit_count()
            position = cls(survey(mine, empty), survey(theirs, empty), placed)
            if position.mine.won:
                raise ValueError("a stone was placed after the game had ended")
            return position

        @hooks.view
        def board(self) -> View:
            stones, line = self.theirs.stones, 0
            for step in steps:
                five = windows_in(stones, stones, step)
                line |= covered(five | five << step, step)
            return grid(
                self.marks(),
                size,
                pieces=dict(zip("XO", DISCS, strict=True)),
                shape="point",
                winning=moves_at(line),
                players=("Black", "White"),
                theme="wood",
            )

    return Gomoku()

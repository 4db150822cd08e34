"""Qubic: four in a row in a 4×4×4 cube.

Each side's marks are the bits of one int, and a move is a bit's number: 16 × layer + 4 × row +
column, each from 0. It is written as layer, column and row: `1a1` is 0 and `4d4` is 63.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from outplay import hooks
from outplay.game import U64
from outplay.games._boards import bits_of, board_of, in_rows, marks_of, read_alternating
from outplay.view import CROSS, RING, Cell, Label, View

FULL = 2**64 - 1
# Along a line, each coordinate stays as it is, rises or falls.
COURSES = (*((n,) * 4 for n in range(4)), (0, 1, 2, 3), (3, 2, 1, 0))
PATHS = (
    board_of(16 * z + 4 * y + x for z, y, x in zip(*courses, strict=True))
    for courses in product(COURSES, repeat=3)
)
LINES = tuple(sorted({path for path in PATHS if path.bit_count() == 4}))
THROUGH = tuple(tuple(line for line in LINES if line >> cell & 1) for cell in range(64))
WORTH = (0, 2, 7, 10, 10)
"""Of a line, by the number of marks in it, as long as they are all one side's."""


def worth(mine: int, theirs: int, line: int) -> int:
    own, other = (mine & line).bit_count(), (theirs & line).bit_count()
    return (0 if other else WORTH[own]) - (0 if own else WORTH[other])


def with_marks(marks: int, number: int) -> int:
    """The cells of the lines that hold that many of the marks."""
    found = 0
    for line in LINES:
        if (marks & line).bit_count() == number:
            found |= line
    return found


class Qubic(NamedTuple):
    """Four in a row in a 4×4×4 cube."""

    mine: U64 = 0
    """The marks of the side to move."""
    theirs: U64 = 0
    my_wins: U64 = 0
    """The empty cells that would complete a line of mine."""
    their_wins: U64 = 0
    lead: int = 0
    """The worth of all lines to the side to move."""
    lost: bool = False

    def turn(self) -> int:
        return (self.mine | self.theirs).bit_count() & 1

    def empty(self) -> int:
        return FULL & ~(self.mine | self.theirs)

    def moves(self) -> Iterator[int]:
        yield from bits_of(self.empty())

    def gain(self, move: int) -> int:
        marked = self.mine | 1 << (move & 63)
        total = 0
        for line in THROUGH[move]:
            total += worth(marked, self.theirs, line) - worth(self.mine, self.theirs, line)
        return total

    def play(self, move: int) -> "Qubic":
        mark = 1 << (move & 63)
        mine, empty, wins = self.mine | mark, self.empty() & ~mark, self.my_wins
        for line in THROUGH[move]:
            wins |= line if (mine & line).bit_count() == 3 else 0
        lead, won = self.lead + self.gain(move), self.my_wins & mark != 0
        return Qubic(self.theirs, mine, self.their_wins & empty, wins & empty, -lead, won)

    def result(self) -> int | None:
        if self.lost:
            return 1 if self.turn() else -1
        return None if self.empty() else 0

    @hooks.key
    def both(self) -> int:
        return self.mine << 64 | self.theirs

    @hooks.plies_left
    def empty_cells(self) -> int:
        return self.empty().bit_count()

    @hooks.wins_now
    def can_complete(self) -> bool:
        return self.my_wins != 0

    @hooks.candidates
    def blocks(self) -> Iterator[int]:
        must = self.their_wins
        if not must & (must - 1):
            yield from bits_of(must or self.empty())

    @hooks.priority
    def greatest_gain_first(self, move: int) -> int:
        return self.gain(move)

    @hooks.policy
    def open_lines(self, player: int) -> int:
        return self.lead if player == self.turn() else -self.lead

    def marks(self) -> str:
        first, second = (self.theirs, self.mine) if self.turn() else (self.mine, self.theirs)
        return marks_of(first, second, range(64))

    @hooks.position_text
    def text(self) -> str:
        return in_rows(self.marks(), 16)

    @classmethod
    @hooks.from_text
    def parse(cls, text: str) -> "Qubic":
        mine, theirs = read_alternating(text, range(64))
        if with_marks(mine, 4):
            raise ValueError("a mark was made after the game had ended")
        empty = FULL & ~(mine | theirs)
        wins = with_marks(mine, 3) & empty, with_marks(theirs, 3) & empty
        lead = sum(worth(mine, theirs, line) for line in LINES)
        return cls(mine, theirs, *wins, lead, with_marks(theirs, 4) != 0)

    @hooks.view
    def board(self) -> View:
        """The four layers, two above and two below."""
        marks, pieces = self.marks(), {"X": CROSS, "O": RING}
        cells, labels = [], []
        for n, place in enumerate((0, 1, 2, 3, 5, 6, 7, 8)):
            labels += [Label("abcd"[n % 4], place, 9), Label(str(n % 4 + 1), -1, place)]
        for layer in range(4):
            left, top = 5 * (layer % 2), 5 * (layer // 2)
            labels.append(Label(f"Layer {layer + 1}", left + 1.5, top - 1))
            for y, x in product(range(4), repeat=2):
                piece = pieces.get(marks[16 * layer + 4 * y + x])
                cells.append(Cell(f"{layer + 1}{'abcd'[x]}{y + 1}", left + x, top + y, piece))
        winning = tuple(bits_of(with_marks(self.theirs, 4)))
        return View(tuple(cells), winning=winning, players=("X", "O"), labels=tuple(labels))


def game() -> Qubic:
    """Four in a row in a 4×4×4 cube.

    The cube is drawn as its four layers. X starts, and the players take turns to mark an empty
    cell.

    Four of your marks in a straight line win. The line may lie in one layer, or pass through all
    four, straight down or on a slant. There are 76 such lines.
    """
    return Qubic()

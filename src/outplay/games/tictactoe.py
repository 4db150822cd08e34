"""Tic-tac-toe.

Each player's marks are the bits of one int, and a move is a bit's number:

        a b c
    1   0 1 2
    2   3 4 5
    3   6 7 8
"""

from collections.abc import Iterator
from typing import NamedTuple

from outplay import hooks
from outplay.view import View, grid

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
FULL = 0o777


def lined_up(marks: int) -> int:
    """Those of the marks that are part of a whole line."""
    found = 0
    for line in LINES:
        if marks & line == line:
            found |= line
    return found


class TicTacToe(NamedTuple):
    """Three in a row on a 3×3 board."""

    crosses: int = 0
    rings: int = 0

    def turn(self) -> int:
        return (self.crosses | self.rings).bit_count() & 1

    def moves(self) -> Iterator[int]:
        taken = self.crosses | self.rings
        for cell in range(9):
            if not taken >> cell & 1:
                yield cell

    def play(self, move: int) -> "TicTacToe":
        if self.turn() == 0:
            return TicTacToe(self.crosses | 1 << move, self.rings)
        return TicTacToe(self.crosses, self.rings | 1 << move)

    def result(self) -> int | None:
        if lined_up(self.crosses):
            return 1
        if lined_up(self.rings):
            return -1
        return 0 if self.crosses | self.rings == FULL else None

    @hooks.plies_left
    def empty_squares(self) -> int:
        return 9 - (self.crosses | self.rings).bit_count()

    @hooks.policy
    def open_lines(self, player: int) -> int:
        """The lines that the player can still make, less those that the opponent can."""
        lead = 0
        for line in LINES:
            lead += (self.rings & line == 0) - (self.crosses & line == 0)
        return lead if player == 0 else -lead

    @hooks.position_text
    def text(self) -> str:
        return "".join(
            "X" if self.crosses >> cell & 1 else "O" if self.rings >> cell & 1 else "."
            for cell in range(9)
        )

    @classmethod
    @hooks.from_text
    def parse(cls, text: str) -> "TicTacToe":
        cells = "".join(text.upper().replace("/", "").replace("-", ".").split())
        if len(cells) != 9 or set(cells) - set("XO."):
            raise ValueError("it needs nine of X, O and .")
        crosses, rings = (sum(1 << i for i in range(9) if cells[i] == mark) for mark in "XO")
        position = cls(crosses, rings)
        if cells.count("X") - cells.count("O") not in (0, 1):
            raise ValueError("X has as many marks as O, or one more")
        if lined_up(position[position.turn()]):
            raise ValueError("a mark was made after the game had ended")
        return position

    @hooks.view
    def board(self) -> View:
        line = lined_up(self.crosses) | lined_up(self.rings)
        return grid(self.text(), 3, winning=(cell for cell in range(9) if line >> cell & 1))


def game() -> TicTacToe:
    """Three in a row on a 3×3 board.

    X starts, and the players take turns to mark an empty square. Three of your marks in a row, a
    column or a diagonal win. A full board with no such line is a draw.
    """
    return TicTacToe()

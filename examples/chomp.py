"""Chomp, with the bar as the length of each row and a move as (row, column)."""

from typing import NamedTuple

from outplay import Piece, grid, hooks


class Chomp(NamedTuple):
    """Eat a square and all below and right of it. Whoever eats the top left square loses."""

    rows: tuple = (7, 7, 7, 7)
    second_to_move: bool = False

    def turn(self):
        return int(self.second_to_move)

    def moves(self):
        for row, length in enumerate(self.rows):
            for column in range(length):
                yield (row, column)

    def play(self, move):
        row, column = move
        eaten = tuple(min(length, column) for length in self.rows[row:])
        return Chomp(self.rows[:row] + eaten, not self.second_to_move)

    def result(self):
        if any(self.rows):
            return None
        # The other player has just eaten the poison.
        return -1 if self.second_to_move else 1

    @hooks.view
    def picture(self):
        width = max(7, *self.rows)
        bar = [["#" if c < length else "." for c in range(width)] for length in self.rows]
        if self.rows[0]:
            bar[0][0] = Piece("!")
        paths = {(r, c): (r * width + c,) for r, c in self.moves()}
        return grid(bar, paths=paths, players=("First", "Second"))

"""Domineering, with the board as a tuple of rows and a move as the two squares that it covers."""

from typing import NamedTuple

from outplay import Piece, grid, hooks

N = 5
DIRECTION = {"V": (1, 0), "H": (0, 1)}
OTHER = {"V": "H", "H": "V"}
PIECES = {"V": Piece("V", 0, "disc"), "H": Piece("H", 1, "disc")}


class Domineering(NamedTuple):
    """V lays dominoes upright and H lays them flat. Whoever has no room loses."""

    board: tuple[tuple[str, ...], ...] = ((" ",) * N,) * N
    player: str = "V"

    def turn(self):
        return "VH".index(self.player)

    def is_free(self, r, c):
        return r < N and c < N and self.board[r][c] == " "

    def moves(self):
        dr, dc = DIRECTION[self.player]
        found = []
        for r in range(N):
            for c in range(N):
                if self.is_free(r, c) and self.is_free(r + dr, c + dc):
                    found.append((r * N + c, (r + dr) * N + c + dc))
        return found

    def play(self, move):
        board = [list(row) for row in self.board]
        for square in move:
            board[square // N][square % N] = self.player
        return Domineering(tuple(tuple(row) for row in board), OTHER[self.player])

    def result(self):
        if len(self.moves()) == 0:
            return -1 if self.player == "V" else 1
        return None

    @hooks.view
    def picture(self):
        return grid(self.board, pieces=PIECES, players=("Vertical", "Horizontal"))

"""Hex, with the board as one string and a flood fill to find the winner."""

from typing import NamedTuple

from outplay import grid, hooks

SIZE = 5
EMPTY = "."


def neighbours(cell):
    row, col = divmod(cell, SIZE)
    for dr, dc in [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]:
        r, c = row + dr, col + dc
        if 0 <= r < SIZE and 0 <= c < SIZE:
            yield r * SIZE + c


TOP = list(range(SIZE))
BOTTOM = {SIZE * (SIZE - 1) + i for i in range(SIZE)}
LEFT = [SIZE * i for i in range(SIZE)]
RIGHT = {SIZE * i + SIZE - 1 for i in range(SIZE)}


class Hex(NamedTuple):
    """Hex on a 5×5 board. X joins top to bottom, O joins left to right."""

    board: str = EMPTY * (SIZE * SIZE)
    to_move: str = "X"

    def turn(self):
        return 0 if self.to_move == "X" else 1

    def moves(self):
        return [i for i, stone in enumerate(self.board) if stone == EMPTY]

    def play(self, move):
        board = self.board[:move] + self.to_move + self.board[move + 1 :]
        return Hex(board, "O" if self.to_move == "X" else "X")

    def connects(self, stone, start, goal):
        stack = [cell for cell in start if self.board[cell] == stone]
        seen = set(stack)
        while stack:
            cell = stack.pop()
            if cell in goal:
                return True
            for other in neighbours(cell):
                if other not in seen and self.board[other] == stone:
                    seen.add(other)
                    stack.append(other)
        return False

    def result(self):
        if self.connects("X", TOP, BOTTOM):
            return 1
        if self.connects("O", LEFT, RIGHT):
            return -1
        return None

    @hooks.view
    def picture(self):
        return grid(self.board, SIZE, shape="hex")

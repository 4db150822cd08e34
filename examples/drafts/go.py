"""Go on a small board: area scoring, simple ko, no suicide."""

from typing import NamedTuple, Optional

import outplay
from outplay import hooks

PASS = -1


def game(size=7, komi=7.5):
    def neighbours(point):
        r, c = divmod(point, size)
        return [
            y * size + x
            for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
            if 0 <= y < size and 0 <= x < size
        ]

    around = [neighbours(p) for p in range(size * size)]

    def group(board, point):
        """The connected points of one colour, and the points that border them."""
        stones, border, stack = {point}, set(), [point]
        while stack:
            for n in around[stack.pop()]:
                if board[n] != board[point]:
                    border.add(n)
                elif n not in stones:
                    stones.add(n)
                    stack.append(n)
        return stones, border

    def place(board, point, colour):
        board = list(board)
        board[point] = colour
        captured = set()
        for n in around[point]:
            if board[n] not in (".", colour):
                stones, border = group(board, n)
                if all(board[b] != "." for b in border):
                    captured |= stones
        for stone in captured:
            board[stone] = "."
        return "".join(board), captured

    class Go(NamedTuple):
        board: str = "." * (size * size)
        player: int = 0
        ko: Optional[int] = None
        passes: int = 0

        def turn(self):
            return self.player

        def legal(self, point):
            if self.board[point] != "." or point == self.ko:
                return False
            if any(self.board[n] == "." for n in around[point]):
                return True
            board, _ = place(self.board, point, "XO"[self.player])
            return any(board[b] == "." for b in group(board, point)[1])

        def moves(self):
            return [p for p in range(size * size) if self.legal(p)] + [PASS]

        def play(self, move):
            if move == PASS:
                return Go(self.board, 1 - self.player, None, self.passes + 1)
            board, captured = place(self.board, move, "XO"[self.player])
            ko = None
            if len(captured) == 1:
                stones, border = group(board, move)
                if len(stones) == 1 and sum(board[b] == "." for b in border) == 1:
                    ko = next(iter(captured))
            return Go(board, 1 - self.player, ko, 0)

        def result(self):
            if self.passes < 2:
                return None
            score = self.board.count("X") - self.board.count("O") - komi
            seen = set()
            for point, stone in enumerate(self.board):
                if stone == "." and point not in seen:
                    region, border = group(self.board, point)
                    seen |= region
                    colours = {self.board[b] for b in border}
                    if colours == {"X"}:
                        score += len(region)
                    elif colours == {"O"}:
                        score -= len(region)
            return score

        @hooks.move_text
        def vertex(self, move):
            if move == PASS:
                return "pass"
            return "abcdefghj"[move % size] + str(size - move // size)

        @hooks.view
        def picture(self):
            pieces = {"X": outplay.Piece("●", 0, "disc"), "O": outplay.Piece("○", 1, "disc")}
            return outplay.grid(
                self.board, size, shape="point", pieces=pieces, first_row="bottom", theme="wood"
            )

    return Go

"""Quoridor. A move is (kind, row, column): kind 0 walks, 1 is a horizontal wall, 2 a vertical."""

from collections import deque
from itertools import product
from typing import NamedTuple

import outplay
from outplay import hooks

WALK, HORIZONTAL, VERTICAL = range(3)
DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def game(size=9, walls=10):
    """Race to the far side; walls slow the other pawn down."""
    goals = (0, size - 1)

    def blocked(placed, a, b):
        (r1, c1), (r2, c2) = sorted([a, b])
        if r1 < 0 or c1 < 0 or r2 >= size or c2 >= size:
            return True
        if c1 == c2:
            return (HORIZONTAL, r1, c1) in placed or (HORIZONTAL, r1, c1 - 1) in placed
        return (VERTICAL, r1, c1) in placed or (VERTICAL, r1 - 1, c1) in placed

    def distance(placed, start, goal):
        seen = {start: 0}
        queue = deque([start])
        while queue:
            here = queue.popleft()
            if here[0] == goal:
                return seen[here]
            for dr, dc in DIRECTIONS:
                there = (here[0] + dr, here[1] + dc)
                if there not in seen and not blocked(placed, here, there):
                    seen[there] = seen[here] + 1
                    queue.append(there)
        return None

    class Quoridor(NamedTuple):
        pawns: tuple = ((size - 1, size // 2), (0, size // 2))
        placed: frozenset = frozenset()
        left: tuple = (walls, walls)
        player: int = 0

        def turn(self):
            return self.player

        def walks(self):
            me, other = self.pawns[self.player], self.pawns[1 - self.player]
            for dr, dc in DIRECTIONS:
                step = (me[0] + dr, me[1] + dc)
                if blocked(self.placed, me, step):
                    continue
                if step != other:
                    yield step
                    continue
                jump = (step[0] + dr, step[1] + dc)
                if not blocked(self.placed, step, jump):
                    yield jump
                else:
                    for side in ((step[0] + dc, step[1] + dr), (step[0] - dc, step[1] - dr)):
                        if not blocked(self.placed, step, side):
                            yield side

        def fits(self, wall):
            kind, r, c = wall
            dr, dc = (0, 1) if kind == HORIZONTAL else (1, 0)
            clashes = {
                (HORIZONTAL, r, c),
                (VERTICAL, r, c),
                (kind, r + dr, c + dc),
                (kind, r - dr, c - dc),
            }
            if clashes & self.placed:
                return False
            placed = self.placed | {wall}
            return all(
                distance(placed, pawn, goal) is not None for pawn, goal in zip(self.pawns, goals)
            )

        def moves(self):
            moves = [(WALK, r, c) for r, c in self.walks()]
            if self.left[self.player]:
                spots = product((HORIZONTAL, VERTICAL), range(size - 1), range(size - 1))
                moves += [wall for wall in spots if self.fits(wall)]
            return moves

        def play(self, move):
            kind, r, c = move
            if kind == WALK:
                pawns = list(self.pawns)
                pawns[self.player] = (r, c)
                return self._replace(pawns=tuple(pawns), player=1 - self.player)
            left = list(self.left)
            left[self.player] -= 1
            return self._replace(
                placed=self.placed | {move}, left=tuple(left), player=1 - self.player
            )

        def result(self):
            if self.pawns[0][0] == goals[0]:
                return 1
            if self.pawns[1][0] == goals[1]:
                return -1
            return None

        @hooks.move_text
        def notation(self, move):
            kind, r, c = move
            return f"{chr(ord('a') + c)}{r + 1}" + ["", "h", "v"][kind]

        @hooks.view
        def picture(self):
            cells = [["."] * size for _ in range(size)]
            for mark, (r, c) in zip("XO", self.pawns):
                cells[r][c] = mark
            paths = {m: (m[1] * size + m[2],) for m in self.moves()}
            return outplay.grid(cells, paths=paths, caption=f"walls left: {self.left}")

    return Quoridor

"""Nine Men's Morris, with flying."""

import copy
from dataclasses import dataclass
from typing import Optional

MILLS = [
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (9, 10, 11),
    (12, 13, 14),
    (15, 16, 17),
    (18, 19, 20),
    (21, 22, 23),
    (0, 9, 21),
    (3, 10, 18),
    (6, 11, 15),
    (1, 4, 7),
    (16, 19, 22),
    (8, 12, 17),
    (5, 13, 20),
    (2, 14, 23),
]
NEIGHBOURS = {point: [] for point in range(24)}
for a, b, c in MILLS:
    NEIGHBOURS[a].append(b)
    NEIGHBOURS[b] += [a, c]
    NEIGHBOURS[c].append(b)


@dataclass(frozen=True)
class Move:
    to: int
    source: Optional[int] = None
    remove: Optional[int] = None


class Morris:
    def __init__(self):
        self.board = [None] * 24
        self.in_hand = [9, 9]
        self.player = 0
        self.quiet = 0

    def turn(self):
        return self.player

    def men(self, player):
        return [p for p, owner in enumerate(self.board) if owner == player]

    def in_mill(self, point, player, vacated=None):
        return any(
            all(p == point or (self.board[p] == player and p != vacated) for p in mill)
            for mill in MILLS
            if point in mill
        )

    def moves(self):
        me, other = self.player, 1 - self.player
        empty = self.men(None)
        if self.in_hand[me]:
            steps = [(None, to) for to in empty]
        elif len(self.men(me)) == 3:
            steps = [(source, to) for source in self.men(me) for to in empty]
        else:
            steps = [
                (s, to) for s in self.men(me) for to in NEIGHBOURS[s] if self.board[to] is None
            ]
        moves = []
        for source, to in steps:
            if self.in_mill(to, me, source):
                victims = [p for p in self.men(other) if not self.in_mill(p, other)] or self.men(
                    other
                )
                moves.extend(Move(to, source, victim) for victim in victims)
            else:
                moves.append(Move(to, source))
        return moves

    def play(self, move):
        new = copy.deepcopy(self)
        if move.source is None:
            new.in_hand[self.player] -= 1
        else:
            new.board[move.source] = None
        new.board[move.to] = self.player
        new.quiet += 1
        if move.remove is not None:
            new.board[move.remove] = None
            new.quiet = 0
        new.player = 1 - self.player
        return new

    def result(self):
        if len(self.men(self.player)) + self.in_hand[self.player] < 3 or not self.moves():
            return 1 if self.player else -1
        return 0 if self.quiet >= 100 else None

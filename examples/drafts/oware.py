"""Oware (abapa). A grand slam captures nothing."""

from typing import NamedTuple

import outplay
from outplay import hooks


class Oware(NamedTuple):
    pits: tuple[int, ...] = (4,) * 12
    scores: tuple[int, int] = (0, 0)
    player: int = 0

    def turn(self):
        return self.player

    def side(self, player):
        return range(6 * player, 6 * player + 6)

    def moves(self):
        moves = [pit for pit in self.side(self.player) if self.pits[pit]]
        if not any(self.pits[pit] for pit in self.side(1 - self.player)):
            moves = [pit for pit in moves if pit % 6 + self.pits[pit] >= 6]
        return moves

    def play(self, move):
        pits, scores = list(self.pits), list(self.scores)
        seeds, pits[move] = pits[move], 0
        pit = move
        while seeds:
            pit = (pit + 1) % 12
            if pit != move:
                pits[pit] += 1
                seeds -= 1
        theirs = self.side(1 - self.player)
        taken = []
        while pit in theirs and pits[pit] in (2, 3):
            taken.append(pit)
            pit -= 1
        if sum(pits[p] for p in taken) < sum(pits[p] for p in theirs):
            for p in taken:
                scores[self.player] += pits[p]
                pits[p] = 0
        return Oware(tuple(pits), tuple(scores), 1 - self.player)

    def result(self):
        first, second = self.scores
        if max(self.scores) > 24 or first == second == 24:
            return first - second
        if not self.moves():
            return first + sum(self.pits[:6]) - second - sum(self.pits[6:])
        return None

    @hooks.move_text
    def letter(self, move):
        return "ABCDEFabcdef"[move]

    @hooks.view
    def picture(self):
        cells = [
            outplay.Cell(
                "ABCDEFabcdef"[p],
                p if p < 6 else 11 - p,
                1 if p < 6 else 0,
                seeds=n,
                shape="circle",
            )
            for p, n in enumerate(self.pits)
        ]
        return outplay.View(cells, caption=f"{self.scores[0]} : {self.scores[1]}", facing=0)

"""Pig. A move is `ROLL` or `HOLD`, and a throw is the face of the die."""

import re
from typing import NamedTuple

from outplay import hooks
from outplay.game import Position
from outplay.games._boards import require
from outplay.view import Cell, Label, Piece, View

ROLL, HOLD = -1, 0
NAMES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")
TRACK = 10


def game(players: int = 2, goal: int = 100) -> Position:
    """Roll as often as you dare, then hold to keep the points. A 1 loses those of this turn.

    Each roll of 2 to 6 adds to the points at stake. Holding adds those to your score and ends your
    turn, and a 1 ends it with nothing.

    Whoever holds with as many points as the goal wins. With so many in hand, one may only hold.
    """
    require("players", players, 2, len(NAMES))
    require("goal", goal, 1, 500)

    class Pig(NamedTuple):
        """Roll as often as you dare."""

        scores: tuple[int, ...] = (0,) * players
        at_stake: int = 0
        player: int = 0
        rolling: bool = False

        @hooks.seats
        def seats(self) -> int:
            return players

        @hooks.chance
        def die(self) -> list[tuple[int, int]]:
            return [(face, 1) for face in range(1, 7)] if self.rolling else []

        def turn(self) -> int:
            return self.player

        def moves(self) -> list[int]:
            return [HOLD] if self.scores[self.player] + self.at_stake >= goal else [ROLL, HOLD]

        def play(self, move: int) -> "Pig":
            if move == ROLL:
                return Pig(self.scores, self.at_stake, self.player, True)
            if move > 1:
                return Pig(self.scores, self.at_stake + move, self.player)
            won = self.at_stake if move == HOLD else 0
            scores = tuple(s + won * (n == self.player) for n, s in enumerate(self.scores))
            return Pig(scores, 0, (self.player + 1) % players)

        def result(self) -> int | tuple[int, ...] | None:
            if max(self.scores) < goal:
                return None
            if players == 2:
                return 1 if self.scores[0] >= goal else -1
            return tuple(int(score >= goal) for score in self.scores)

        @hooks.key
        def from_the_movers_side(self) -> int:
            """Points past the goal make no difference."""
            own, other = self.scores[self.player], self.scores[(self.player + 1) % players]
            at_stake = min(self.at_stake, max(0, goal - own))
            return ((own & 511) << 19 | (other & 511) << 10 | (at_stake & 511) << 1) + self.rolling

        @hooks.move_text
        def name(self, move: int) -> str:
            return "roll" if move == ROLL else "hold" if move == HOLD else str(move)

        @hooks.position_text
        def text(self) -> str:
            words = "/".join(map(str, self.scores)), self.at_stake, self.player + 1
            return " ".join(map(str, words)) + " rolling" * self.rolling

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Pig":
            words = re.findall(r"[^\s,/]+", text.lower())
            rolling = words[-1:] == ["rolling"]
            numbers = words[: len(words) - rolling]
            if len(numbers) != players + 2 or not all(map(str.isdecimal, numbers)):
                raise ValueError(f"it needs {players} scores, the points at stake and the player")
            *scores, at_stake, player = map(int, numbers)
            require("the player", player, 1, players)
            require("a score with the points at stake", scores[player - 1] + at_stake, 0, goal + 5)
            require("a score", max(scores), 0, goal + 5)
            if sum(score >= goal for score in scores) > 1:
                raise ValueError("only one player can have reached the goal")
            return cls(tuple(scores), at_stake, player - 1, rolling)

        @hooks.view
        def board(self) -> View:
            """A track for each player: a disc for each tenth of the goal, a ring if at stake."""
            cells, labels, rows = [], [], 2 if players < 4 else 1
            columns = TRACK // rows
            for seat, score in enumerate(self.scores):
                hoped = score + self.at_stake * (seat == self.player)
                top = seat * (1.5 * rows - 0.5)
                for step in range(TRACK):
                    shape = "disc" if score * TRACK >= (step + 1) * goal else "ring"
                    reached = hoped * TRACK >= (step + 1) * goal
                    symbol = "#" if shape == "disc" else "+"
                    piece = Piece(symbol, seat, shape) if reached else None  # type: ignore[arg-type]
                    name = f"{NAMES[seat]} {(step + 1) * goal / TRACK:g}"
                    y, x = divmod(step, columns)
                    cells.append(Cell(name, x, top + y, piece, shaded=seat != self.player))
                name, left = f"{NAMES[seat]}'s score", columns + 0.25
                cells.append(Cell(name, left, top, width=rows, height=rows, text=str(score)))
                labels.append(Label(NAMES[seat], -1, top))
            at_stake = f"{NAMES[self.player]} has {self.at_stake} at stake. "
            caption = at_stake * (max(self.scores) < goal) + f"The goal is {goal}."
            names, shown = NAMES[:players], tuple(labels)
            return View(tuple(cells), {}, players=names, labels=shown, caption=caption)

    return Pig()

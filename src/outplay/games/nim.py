"""Nim. A move is (heap, number taken), with heaps from 0, and `b2` takes two from heap b."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from outplay import hooks
from outplay.game import Move, Position
from outplay.games._boards import require
from outplay.view import Cell, Label, Piece, View

LETTERS = "abcdefghij"
STICK = Piece("|", shape="stick")


def game(heaps: tuple[int, ...] = (3, 4, 5), misere: bool = False) -> Position:
    """Take any number of sticks from one heap. The last stick wins, or in misère play loses.

    Each row is a heap. On your turn, take at least one stick, and as many as you like, but all from
    the same heap. Pick the leftmost of the sticks that you want.
    """
    require("the number of heaps", len(heaps), 1, len(LETTERS))
    for size in heaps:
        if type(size) is not int:
            raise ValueError("heaps must be whole numbers, such as 3/4/5.")
        require("a heap", size, 1, 63)
    start = tuple(heaps)

    class Nim(NamedTuple):
        """Take any number of sticks from one heap."""

        heaps: tuple[int, ...] = start
        player: int = 0

        def turn(self) -> int:
            return self.player

        def moves(self) -> Iterator[tuple[int, int]]:
            for heap, size in enumerate(self.heaps):
                for take in range(1, size + 1):
                    yield heap, take

        def play(self, move: tuple[int, int]) -> "Nim":
            heap, take = move
            left = tuple(size - take if n == heap else size for n, size in enumerate(self.heaps))
            return Nim(left, 1 - self.player)

        def result(self) -> int | None:
            if any(self.heaps):
                return None
            first_took_last = self.player == 1
            return 1 if first_took_last != misere else -1

        @hooks.key
        def sizes(self) -> int:
            """The order of the heaps does not matter."""
            key = 0
            for size in sorted(self.heaps):
                key = (key << 6 | size) & (2**60 - 1)
            return key

        @hooks.plies_left
        def sticks(self) -> int:
            return sum(self.heaps)

        @hooks.policy
        def nim_sum(self, player: int) -> int:
            """Bouton's rule: the side to move wins unless the heaps' xor is 0."""
            xor = 0
            for size in self.heaps:
                xor ^= size
            mover_wins = (xor != 0) != (misere and max(self.heaps) <= 1)
            return 1 if mover_wins == (player == self.player) else -1

        @hooks.move_text
        def name(self, move: tuple[int, int]) -> str:
            return f"{LETTERS[move[0]]}{move[1]}"

        @hooks.position_text
        def text(self) -> str:
            return f"{'/'.join(map(str, self.heaps))} {self.player + 1}"

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Nim":
            words = re.findall(r"[^\s,/]+", text)
            *sizes, side = map(int, words) if "".join(words).isdecimal() else [0]
            if len(sizes) != len(start) or side not in (1, 2):
                raise ValueError(f"it needs {len(start)} heaps and then the side to move, 1 or 2")
            if not all(size <= most for size, most in zip(sizes, start, strict=True)):
                raise ValueError("a heap has from no sticks to as many as at the start")
            return cls(tuple(sizes), side - 1)

        @hooks.view
        def board(self) -> View:
            """A click on a stick takes it and all to its right."""
            cells: list[Cell] = []
            paths: dict[Move, tuple[int, ...]] = {}
            takes: dict[Move, tuple[int, ...]] = {}
            for heap, size in enumerate(self.heaps):
                for x in range(start[heap]):
                    if x < size:
                        paths[heap, size - x] = (len(cells),)
                        takes[heap, size - x] = tuple(len(cells) + n for n in range(1, size - x))
                    name = self.name((heap, size - x)) if x < size else f"{LETTERS[heap]}, gap {x}"
                    cells.append(Cell(name, x, heap, STICK if x < size else None))
            labels = tuple(Label(LETTERS[heap], -1, heap) for heap in range(len(start)))
            caption = (
                f"A stick goes with all to its right. The last one {'loses' if misere else 'wins'}."
            )
            return View(tuple(cells), paths, labels=labels, caption=caption, takes=takes)

    return Nim()

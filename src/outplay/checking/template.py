"""The game that `outplay new` writes."""

import keyword
import re
import sys
from pathlib import Path

from outplay.errors import InvalidInput, printable

_SOURCE = '''\
"""A game for outplay. Change the rules, then run `outplay check` on this file."""

from outplay import grid, hooks

SIZE = 4

# Every block of 2×2 squares. Squares are numbered row by row, from 0.
BLOCKS = [
    (square, square + 1, square + SIZE, square + SIZE + 1)
    for square in range(SIZE * (SIZE - 1))
    if square % SIZE < SIZE - 1
]


class GAME:
    """Take turns to mark a square. Three of your marks in a 2×2 block win."""

    def __init__(self):
        """The start. The attributes are all that there is to know about a position."""
        self.board = ["."] * (SIZE * SIZE)
        self.player = 0

    def turn(self):
        """Who is to move: 0 for the first player, 1 for the second."""
        return self.player

    def moves(self):
        """The legal moves, which may be ints, strings, tuples or any other values."""
        return [square for square, mark in enumerate(self.board) if mark == "."]

    def play(self, move):
        """Make a move. outplay calls this on a copy, so there is nothing to undo."""
        self.board[move] = "XO"[self.player]
        self.player = 1 - self.player

    def result(self):
        """None while the game is on. Then 1 if the first player won, -1 if the second, else 0."""
        for block in BLOCKS:
            if self.marks("X", block) == 3:
                return 1
            if self.marks("O", block) == 3:
                return -1
        return None if "." in self.board else 0

    def marks(self, mark, block):
        return sum(self.board[square] == mark for square in block)

    @hooks.view
    def picture(self):
        """Optional. It draws the board, and lets you type moves such as b2."""
        return grid(self.board, SIZE)
'''


def write_game(name: Path) -> Path:
    """Write the game to a new file of that name, and return its path."""
    stem = name.name[:-3] if name.name.lower().endswith(".py") else name.name
    if not (re.fullmatch(r"[\w -]{1,100}", stem) and re.search(r"[^\W_]", stem)):
        raise InvalidInput(
            f'"{printable(str(name))}" cannot name a game. Use letters and digits: my_game.'
        )
    if stem == "outplay" or stem in sys.stdlib_module_names:
        raise InvalidInput(f"{stem}.py would hide the module {stem}. Try {stem}_game.")
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", stem))
    if not title.isidentifier() or keyword.iskeyword(title) or title in ("SIZE", "BLOCKS"):
        title = "Game"
    path = name.expanduser().with_name(f"{stem}.py")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(_SOURCE.replace("GAME", title))
    except FileExistsError:
        raise InvalidInput(
            f"{printable(str(path), 200)} exists already. Pick another name."
        ) from None
    except OSError as error:
        raise InvalidInput(f"Cannot write {printable(str(path), 200)}: {error.strerror}.") from None
    return path

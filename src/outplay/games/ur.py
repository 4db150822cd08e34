"""The Royal Game of Ur, by Irving Finkel's rules.

Each side has a track of 14 squares, of which 5 to 12 are shared. A side's pieces on it are bits 1
to 14 of an int. A throw is the marks that four dice show, and a move is the square that a piece
leaves: 0 for a new one. `a3-b1` names both ends.

    a   4* 3  2  1        14* 13          * a rosette, which gives another throw
    b   5  6  7  8* 9  10 11  12
    c   4* 3  2  1        14* 13
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from outplay import hooks
from outplay.game import Position
from outplay.games._boards import bits_of, board_of, require
from outplay.view import Cell, Label, Piece, View

HOME, SAFE, PASS, UNTHROWN = 15, 8, 15, 5
ROSETTES = board_of((4, 8, 14))
SHARED = board_of(range(5, 13))
DICE = ((0, 1), (1, 4), (2, 6), (3, 4), (4, 1))

NAMES = ("Light", "Dark")
COLUMNS = (4, 3, 2, 1, 0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5)
"""By square. New pieces wait in the gap, and those that are home lie beside them."""


def _place(side: int, square: int) -> tuple[int, int]:
    return COLUMNS[square], 1 if SHARED >> square & 1 else 2 - 2 * side


def _name(side: int, square: int) -> str:
    x, y = _place(side, square)
    return {0: "in", HOME: "out"}.get(square) or f"{'abc'[y]}{x + 1}"


def game(pieces: int = 7) -> Position:
    """Race all your pieces home. Landing on an enemy sends it back, and a rosette throws again.

    Four dice show 0 to 4, and one piece moves that many squares. It comes in at column 4 of your
    own row, runs to column 1, along the middle row to column 8, and back to column 7 of your row.

    A square holds one piece, and one on the middle rosette is safe. It takes an exact throw to
    leave the board, and who can move must.
    """
    require("pieces", pieces, 1, 7)

    class Ur(NamedTuple):
        """Race all your pieces home."""

        mine: int = 0
        theirs: int = 0
        my_home: int = 0
        their_home: int = 0
        player: int = 0
        throw: int = UNTHROWN

        @hooks.chance
        def dice(self) -> tuple[tuple[int, int], ...] | None:
            return DICE if self.throw == UNTHROWN else None

        def turn(self) -> int:
            return self.player

        def movable(self) -> int:
            """The squares from which the throw can be played."""
            waits = self.mine.bit_count() + self.my_home < pieces
            free = ~(self.mine | self.theirs & 1 << SAFE) & (2 << HOME) - 1
            return ((self.mine | waits) << self.throw & free) >> self.throw if self.throw else 0

        def moves(self) -> Iterator[int]:
            yield from bits_of(self.movable() or 1 << PASS)

        def play(self, move: int) -> "Ur":
            mine, theirs, my_home, their_home, player, throw = self
            if throw == UNTHROWN:
                return Ur(mine, theirs, my_home, their_home, player, move)
            target = 1 << move + throw & (1 << HOME) - 1 if move != PASS else 0
            mine, theirs = mine & ~(1 << move) | target, theirs & ~(target & SHARED)
            my_home += move != PASS and move + throw == HOME
            if target & ROSETTES:
                return Ur(mine, theirs, my_home, their_home, player)
            return Ur(theirs, mine, their_home, my_home, 1 - player)

        def result(self) -> int | None:
            return None if self.their_home < pieces else 1 if self.player else -1

        @hooks.key
        def from_the_movers_side(self) -> int:
            homes = (self.my_home & 7) << 6 | (self.their_home & 7) << 3 | self.throw & 7
            return ((self.mine & 0x7FFF) << 15 | self.theirs & 0x7FFF) << 9 | homes

        def sides(self) -> list[tuple[int, int]]:
            """Each player's pieces on the track, and how many are home."""
            own = [(self.mine, self.my_home), (self.theirs, self.their_home)]
            return own[::-1] if self.player else own

        @hooks.move_text
        def name(self, move: int) -> str:
            if self.throw == UNTHROWN:
                return str(move)
            ends = (_name(self.player, square) for square in (move, move + self.throw))
            return "pass" if move == PASS else "-".join(ends)

        @hooks.position_text
        def text(self) -> str:
            """Each side's squares, with 15 for a piece that is home; the player; and any throw."""
            sides = ([*bits_of(track), *[HOME] * home] for track, home in self.sides())
            words = [",".join(map(str, squares)) or "-" for squares in sides]
            thrown = f" {self.throw}" * (self.throw != UNTHROWN)
            return f"{'/'.join(words)} {self.player + 1}{thrown}"

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Ur":
            side = r"(-|\d\d?(?:,\d\d?)*)"
            tidy = re.sub(r"\s*([,/])\s*", r"\1", text.strip())
            if not (found := re.fullmatch(rf"{side}/{side}\s+([12])(?:\s+([0-4]))?", tidy)):
                raise ValueError("it needs both sides' squares, the player and any throw")
            sides = [list(map(int, re.findall(r"\d+", one))) for one in found.group(1, 2)]
            for squares in sides:
                require("the number of a side's pieces", len(squares), 0, pieces)
                for square in squares:
                    require("a square", square, 1, HOME)
            player = int(found[3]) - 1
            tracks = [board_of(one for one in squares if one != HOME) for squares in sides]
            homes = [squares.count(HOME) for squares in sides]
            counted = sum(map(int.bit_count, tracks)) + sum(homes)
            if tracks[0] & tracks[1] & SHARED or counted < sum(map(len, sides)):
                raise ValueError("two pieces cannot share a square")
            if homes[player] == pieces:
                raise ValueError("the side that has won cannot be to move")
            own = tracks[player], tracks[1 - player], homes[player], homes[1 - player]
            return cls(*own, player, UNTHROWN if found[4] is None else int(found[4]))

        @hooks.view
        def board(self) -> View:
            cells: dict[tuple[int, int], Cell] = {}
            for side, (track, home) in enumerate(self.sides()):
                piece = Piece(NAMES[side][0], side, "disc")
                counts = {0: pieces - home - track.bit_count(), HOME: home}
                for square in range(HOME + 1):
                    (x, y), name = _place(side, square), _name(side, square)
                    if square in counts:
                        name = f"{NAMES[side]} {name}"
                        cells[x, y] = Cell(name, x, y, None, "circle", text=str(counts[square]))
                    elif track >> square & 1 or (x, y) not in cells:
                        held = piece if track >> square & 1 else None
                        is_rosette = ROSETTES >> square & 1
                        cells[x, y] = Cell(
                            name, x, y, held, text="✿" * is_rosette, shaded=bool(is_rosette)
                        )
            places, has_moves = list(cells), self.throw != UNTHROWN
            paths = {
                move: tuple(places.index(_place(self.player, n)) for n in (move, move + self.throw))
                for move in bits_of(self.movable() if has_moves else 0)
            }
            labels = [Label(row, -1, y) for y, row in enumerate("abc")]
            labels += [Label(str(x + 1), x, -1) for x in range(8)]
            caption = f"{NAMES[self.player]} has thrown {self.throw}. " * has_moves
            caption += "Pieces come in from column 5 and go out to column 6."
            shown = tuple(cells.values())
            return View(shown, paths, (), NAMES, tuple(labels), (), caption, "ivory", facing=0)

    return Ur()

"""English draughts, or checkers.

The dark squares have their usual numbers, and square n is bit n of a side's int. A move is the
squares that a piece stands on in turn: (11, 15) is a step, and (22, 15, 8) two jumps.

    .  1  .  2  .  3  .  4      Black's home row; Black moves first
    5  .  6  .  7  .  8  .
    :
    . 25  . 26  . 27  . 28
   29  . 30  . 31  . 32  .      White's home row
"""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

from outplay import hooks
from outplay.game import Position
from outplay.games._boards import bits_of, board_of
from outplay.view import Cell, Label, Piece, View

Move: TypeAlias = tuple[int, ...]

BLACK, WHITE, KING = range(3)
"""The players, and with `KING` the three ways to move: as a black man, a white man or a king."""
SIDES = "Black", "White"
DRAWN_AFTER = 80
"""Plies with no capture and no move of a man: forty moves each."""

PLACES = {4 * y + x // 2 + 1: (x, y) for y in range(8) for x in range(8) if (x + y) % 2}
SQUARE_AT = {place: square for square, place in PLACES.items()}
ALL = board_of(PLACES)
ROWS = tuple(0b11110 << 4 * row for row in range(8))
HOME = ROWS[0], ROWS[7]
CENTRE = board_of((10, 11, 14, 15, 18, 19, 22, 23))


def diagonals(square: int, way: int, length: int) -> Iterator[int]:
    """The squares that many steps away, in the directions that such a piece may take."""
    if square in PLACES:
        x, y = PLACES[square]
        for right, down in product((-1, 1), ((1,), (-1,), (1, -1))[way]):
            if found := SQUARE_AT.get((x + right * length, y + down * length)):
                yield found


STEPS, JUMPS = (
    tuple(tuple(board_of(diagonals(n, way, length)) for n in range(33)) for way in range(3))
    for length in (1, 2)
)
"""Where a piece lands, by its way to move and its square."""


def jumped(source: int, target: int) -> int:
    """The square between the ends of a jump, as a bit. Nothing lies between those of a step."""
    return STEPS[KING][source] & STEPS[KING][target]


class Draughts(NamedTuple):
    """Take or block every piece."""

    mine: int = sum(ROWS[:3])
    """The pieces of the side to move."""
    theirs: int = sum(ROWS[5:])
    kings: int = 0
    player: int = BLACK
    quiet_plies: int = 0
    """Since the last capture or move of a man."""

    # The rules

    def turn(self) -> int:
        return self.player

    def moves(self) -> Iterator[Move]:
        must_jump = False
        for path in self.jumps():
            must_jump = True
            yield path
        if not must_jump:
            yield from self.steps()

    def play(self, move: Move) -> "Draughts":
        left, reached = 1 << move[0] & ALL, 1 << move[-1] & ALL
        taken = sum(jumped(source, target) for source, target in pairwise(move)) & ALL
        was_king = self.kings & left
        crowned = reached if was_king else reached & HOME[1 - self.player]
        return Draughts(
            mine=self.theirs & ~taken,
            theirs=self.mine & ~left | reached,
            kings=self.kings & ~left & ~taken | crowned,
            player=1 - self.player,
            quiet_plies=self.quiet_plies + 1 if was_king and not taken else 0,
        )

    def result(self) -> int | None:
        if not any(self.steps()) and not any(self.jumps()):
            return 1 if self.player == WHITE else -1
        return 0 if self.quiet_plies >= DRAWN_AFTER else None

    @hooks.repetition
    def without_count(self) -> "Draughts":
        return self._replace(quiet_plies=0)

    def way_of(self, square: int) -> int:
        return KING if self.kings >> square & 1 else self.player

    def steps(self) -> Iterator[Move]:
        for source in bits_of(self.mine):
            for target in bits_of(STEPS[self.way_of(source)][source] & ~(self.mine | self.theirs)):
                yield source, target

    def jumps(self) -> Iterator[Move]:
        """Each path of jumps, to its end. A man that is crowned has no jump left, so it stops."""
        for source in bits_of(self.mine):
            way = self.way_of(source)
            if not STEPS[way][source] & self.theirs:
                continue
            # A king may come round to the square that it left, but takes no piece twice.
            blocked = (self.mine | self.theirs) & ~(1 << source)
            unfinished: list[tuple[Move, int]] = [((source,), self.theirs)]
            while unfinished:
                path, prey = unfinished.pop()
                goes_on = False
                for target in bits_of(JUMPS[way][path[-1]] & ~blocked):
                    if taken := jumped(path[-1], target) & prey:
                        unfinished.append(((*path, target), prey & ~taken))
                        goes_on = True
                if len(path) > 1 and not goes_on:
                    yield path

    # The evaluation

    @hooks.policy
    def evaluation(self, player: int) -> float:
        lead = self.after_jumps()
        return (lead if player == self.player else -lead) / 100

    def after_jumps(self) -> int:
        """My lead once no jump is due, since counting in the middle of an exchange misleads."""
        replies = [self.play(path).after_jumps() for path in self.jumps()]
        if replies:
            return -min(replies)
        lead = self.standing(self.player, self.mine) - self.standing(1 - self.player, self.theirs)
        # A lead counts for more on an emptier board, so whoever has it seeks exchanges.
        return round(lead * 48 / (24 + (self.mine | self.theirs).bit_count()))

    def standing(self, player: int, own: int) -> int:
        """A side's material and how well it is placed, in hundredths of a man."""
        men, kings = own & ~self.kings, own & self.kings
        total = 100 * men.bit_count() + 140 * kings.bit_count() + 5 * (own & CENTRE).bit_count()
        total += 10 * (men & HOME[player]).bit_count()
        for steps in range(1, 7):
            total += steps * (men & ROWS[7 - steps if player == WHITE else steps]).bit_count()
        return total

    # Notation and the view

    @hooks.move_text
    def pdn(self, move: Move) -> str:
        return ("x" if jumped(move[0], move[1]) else "-").join(map(str, move))

    def pieces_of(self, player: int) -> int:
        return self.mine if player == self.player else self.theirs

    @hooks.position_text
    def fen(self) -> str:
        """PDN's FEN, which has no count of quiet plies. If there are any, `:H` gives them."""
        white, black = (
            ",".join("K" * (self.kings >> n & 1) + str(n) for n in bits_of(self.pieces_of(player)))
            for player in (WHITE, BLACK)
        )
        count = f":H{self.quiet_plies}" if self.quiet_plies else ""
        return f"{'BW'[self.player]}:W{white}:B{black}{count}"

    @classmethod
    @hooks.from_text
    def from_fen(cls, text: str) -> "Draughts":
        side, *parts = "".join(text.upper().split()).removesuffix(".").split(":")
        if side not in ("B", "W"):
            raise ValueError("it must begin with the side to move, B or W, and a colon")
        fields = {part[:1]: part[1:] for part in parts}
        if len(fields) < len(parts) or set(fields) - {"H"} != {"B", "W"}:
            raise ValueError("it needs one list of squares after :W and one after :B")
        if not re.fullmatch(r"[0-9]{1,4}", quiet_plies := fields.get("H", "0")):
            raise ValueError(":H must give the number of plies with no capture or move of a man")

        sides, kings = [0, 0], 0
        for player, name in enumerate(SIDES):
            for square, is_king in read_squares(fields[name[0]]):
                if (sides[BLACK] | sides[WHITE]) >> square & 1:
                    raise ValueError(f"square {square} is named twice")
                if HOME[1 - player] >> square & 1 and not is_king:
                    raise ValueError(f"{name}'s man on {square} would be a king, K{square}")
                sides[player] |= 1 << square
                kings |= is_king << square
            if sides[player].bit_count() > 12:
                raise ValueError(f"{name} may have at most 12 pieces")
        player = "BW".index(side)
        if not sides[1 - player]:
            raise ValueError(f"{SIDES[1 - player]} has just moved, so it needs a piece")
        return cls(sides[player], sides[1 - player], kings, player, int(quiet_plies))

    def piece_at(self, square: int) -> Piece | None:
        for player, man in enumerate(MEN):
            if self.pieces_of(player) >> square & 1:
                return KINGS[player] if self.kings >> square & 1 else man
        return None

    @hooks.view
    def board(self) -> View:
        dark = (Cell(str(n), *place, self.piece_at(n), shaded=True) for n, place in PLACES.items())
        return View(
            (*dark, *LIGHT_SQUARES),
            paths={move: tuple(square - 1 for square in move) for move in self.moves()},
            players=SIDES,
            labels=LABELS,
            theme="wood",
            facing=WHITE,
        )


MEN = Piece("b", BLACK, "disc"), Piece("w", WHITE, "disc")
KINGS = Piece("B", BLACK, "crowned"), Piece("W", WHITE, "crowned")
LIGHT_SQUARES = tuple(Cell("light square", 7 - x, y) for x, y in PLACES.values())
LABELS = (
    *(Label(str(4 * y + n), x, y) for y in range(8) for n, x in ((1, -1), (4, 8))),
    *(Label(str(n), x, 8 if y else -1) for n, (x, y) in PLACES.items() if y in (0, 7)),
)
"""As in a book's diagram, the edge has the numbers of the nearest squares."""


def read_squares(text: str) -> Iterator[tuple[int, bool]]:
    """Each square of a list such as `1-4,K10`, and whether a king stands on it."""
    for item in text.split(",") if text else ():
        found = re.fullmatch(r"(K?)([0-9]{1,2})(?:-([0-9]{1,2}))?", item)
        if not found or not 1 <= int(found[2]) <= int(found[3] or found[2]) <= 32:
            raise ValueError(f'"{item}" must be a square from 1 to 32, such as 9, K9 or 9-12')
        for square in range(int(found[2]), int(found[3] or found[2]) + 1):
            yield square, found[1] == "K"


def game() -> Position:
    """English draughts, or checkers. Take or block every piece; a jump must be made.

    Black starts. A man steps one square diagonally forward. It takes an enemy by jumping over it to
    the free square behind, and must go on while it can jump again. If you can jump you must, but
    you may choose which way.

    A man that reaches the far row is crowned, which ends the move. A king also steps and jumps
    backwards.

    A player with no move loses. Forty moves each with no capture or move of a man draw, and so does
    a position that comes for the third time.
    """
    return Draughts()

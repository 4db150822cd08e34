"""Kalah, the mancala game.

A side is one int with a byte for each of its pits, in the order of sowing, and then its store. A
move is a pit's number from 0, and is written from 1. With six pits:

                 North
         5   4   3   2   1   0
     6                           6
         0   1   2   3   4   5
                 South

One addition to each side sows all of a pit's seeds. As no byte can overflow, a side modulo 255 is
the sum of its bytes.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from outplay import hooks
from outplay.game import Move, Position, Unsigned
from outplay.games._boards import bits_of, require, weighed
from outplay.view import Cell, Label, View

WEIGHTS = (0.0471, 0.0278, -0.199, -0.0167, -0.0696)
"""From `outplay learn kalah --weights --policy outplay.games.kalah:terms --games 40000`."""


def terms(position: Any, player: int) -> tuple[int, ...]:
    """What the weights are for."""
    return position.leads(player)  # type: ignore[no-any-return]


def game(pits: int = 6, seeds: int = 4) -> Position:
    """Sow seeds around the board and gather the most in your store.

    Pick one of your pits. Its seeds are sown one by one, anticlockwise, into the next pits and your
    own store, which is on your right. The other store is skipped.

    If the last seed falls in your store, you move again. If it falls in an empty pit of yours and
    there are seeds opposite, you store it and them.

    The game ends when one side's pits are empty. Each player then stores what is left on theirs.
    """
    require("pits", pits, 1, 10)
    require("seeds", seeds, 1, 127 // pits)
    usual, store, lap = 2 * pits * seeds, 8 * pits, 2 * pits + 1
    in_play, whole = (1 << store) - 1, (1 << store + 8) - 1
    width = Unsigned(store + 8)
    ones = in_play // 255
    start = seeds * ones

    def sown(pit: int, held: int) -> tuple[int, int, int]:
        """What sowing adds to the mover's side and to the other, and where the last seed falls."""
        added = sum(1 << 8 * ((pit + n) % lap) for n in range(1, held + 1))
        return added & whole, added >> store + 8, (pit + held) % lap

    sowing = tuple(tuple(sown(pit, held) for held in range(256)) for pit in range(pits))

    def assets(side: int) -> tuple[int, ...]:
        """Seeds stored and in pits; and the pits that overflow, give a turn more, or are empty."""
        over = exact = empty = 0
        for pit in range(pits):
            held = side >> 8 * pit & 255
            over, exact = over + (pit + held > pits), exact + (pit + held == pits)
            empty += held == 0
        return side >> store, (side & in_play) % 255, over, exact, empty

    class Kalah(NamedTuple):
        """Sow seeds around the board and gather the most in your store."""

        mine: Annotated[int, width] = start
        """The side to move."""
        theirs: Annotated[int, width] = start
        player: int = 0

        def turn(self) -> int:
            return self.player

        def moves(self) -> Iterator[int]:
            # Adding 127 to a byte's low seven bits carries into its top bit unless they are all 0.
            for bit in bits_of(((self.mine & 127 * ones) + 127 * ones | self.mine) & 128 * ones):
                yield bit >> 3

        def play(self, move: int) -> "Kalah":
            to_mine, to_theirs, last = sowing[move][self.mine >> 8 * move & 255]
            mine = (self.mine & ~(255 << 8 * move)) + to_mine & whole
            theirs = self.theirs + to_theirs & whole
            if last == pits:
                return Kalah(mine, theirs, self.player)
            if last < pits and mine >> 8 * last & 255 == 1:
                opposite = 8 * (pits - 1 - last)
                captured = theirs >> opposite & 255
                if captured:
                    mine = (mine ^ 1 << 8 * last) + (captured + 1 << store) & whole
                    theirs &= ~(255 << opposite)
            return Kalah(theirs, mine, self.player ^ 1)

        def result(self) -> int | None:
            if self.mine & in_play and self.theirs & in_play:
                return None
            margin = self.mine % 255 - self.theirs % 255
            return -margin if self.player else margin

        def total(self) -> int:
            return (self.mine + self.theirs) % 255

        @hooks.key
        def sides(self) -> int:
            """The other store follows from the rest, and from how the total differs from usual."""
            return (
                (self.total() ^ usual) << store + 8 | self.mine
            ) << store | self.theirs & in_play

        @hooks.bounds
        def stores_are_safe(self) -> tuple[int, int]:
            total = self.total()
            least, most = 2 * (self.mine >> store) - total, total - 2 * (self.theirs >> store)
            return hooks.at_least(least), hooks.at_most(most)

        @hooks.priority
        def extra_turns_then_captures(self, move: int) -> int:
            after = self.play(move)
            if after.player == self.player:
                return 1000 + move
            return 16 * ((after.theirs >> store) - (self.mine >> store)) + move

        def leads(self, player: int) -> tuple[int, ...]:
            own, other = (
                (self.mine, self.theirs) if player == self.player else (self.theirs, self.mine)
            )
            a, b, c, d, e = (x - y for x, y in zip(assets(own), assets(other), strict=True))
            return a, b, c, d, e

        @hooks.policy
        def stores_and_pits(self, player: int) -> float:
            """In seeds."""
            return weighed(WEIGHTS, self.leads(player)) / WEIGHTS[0]

        @hooks.move_text
        def name(self, move: int) -> str:
            return str(move + 1)

        def rows(self) -> list[list[int]]:
            """South's pits and store, and North's."""
            sides = (self.theirs, self.mine) if self.player else (self.mine, self.theirs)
            return [list(side.to_bytes(pits + 1, "little")) for side in sides]

        @hooks.position_text
        def text(self) -> str:
            south, north = (",".join(map(str, row)) for row in self.rows())
            return f"{south}/{north} {'SN'[self.player]}"

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Kalah":
            *numbers, side = re.findall(r"[^\s,/]+", text.upper()) or [""]
            counted = len(numbers) == lap + 1 and all(map(str.isdecimal, numbers))
            if not counted or side not in ("S", "N"):
                raise ValueError(f"it needs {pits} pits and a store for each side, and then S or N")
            held = list(map(int, numbers))
            if sum(held) > 254:
                raise ValueError("there can be 254 seeds at most")
            south, north = (int.from_bytes(held[n : n + pits + 1], "little") for n in (0, pits + 1))
            return cls(south, north, 0) if side == "S" else cls(north, south, 1)

        @hooks.view
        def board(self) -> View:
            rows = self.rows()
            if self.result() is not None:
                rows = [[0] * pits + [sum(row)] for row in rows]
            cells, labels = [], []
            for north, (side, row) in enumerate(zip(("South", "North"), rows, strict=True)):
                for pit, held in enumerate(row[:pits]):
                    x, y = (pits - pit, 0) if north else (pit + 1, 1.5)
                    cells.append(
                        Cell(f"{side} {pit + 1}", x, y, None, "circle", 1, 1.5, seeds=held)
                    )
                    labels.append(Label(str(pit + 1), x, -1 if north else 3))
                x = 0 if north else pits + 1
                cells.append(Cell(f"{side}'s store", x, 0, None, "circle", 1, 3, seeds=row[pits]))
            first = self.player * (pits + 1)
            paths: dict[Move, tuple[int, ...]] = {pit: (first + pit,) for pit in range(pits)}
            return View(
                tuple(cells),
                paths,
                players=("South", "North"),
                labels=tuple(labels),
                caption=f"South {rows[0][pits]}, North {rows[1][pits]}",
                theme="wood",
                facing=0,
            )

    return Kalah()

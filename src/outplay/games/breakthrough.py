"""Breakthrough: a race of pawns.

Each side's pawns are the bits of one int, and a move is (source, target). Black moves first, up
the board. On 8×8:

    8   56 57 58 59 60 61 62 63     White's home row
    :
    2    8  9 10 11 12 13 14 15
    1    0  1  2  3  4  5  6  7     Black's home row
         a  b  c  d  e  f  g  h
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, NamedTuple

from outplay import hooks
from outplay.game import Position, Unsigned
from outplay.games._boards import (
    bits_of,
    in_rows,
    marks_of,
    plain_marks,
    read_boards,
    read_side,
    require,
)
from outplay.view import DISCS, View, grid


def game(columns: int = 8, rows: int = 8) -> Position:
    """Race a pawn to the far row. Pawns step forward or diagonally, and capture diagonally.

    Black starts. A pawn steps one square ahead, straight or diagonally, onto an empty square. It
    may take an enemy pawn that is diagonally ahead, but never one straight ahead.

    Reach the far row, or take every enemy pawn, to win. There are no draws.
    """
    require("columns", columns, 2, 12)
    require("rows", rows, 3, 12)
    squares = columns * rows
    full, width = (1 << squares) - 1, Unsigned(squares)
    ranks = tuple((1 << columns) - 1 << columns * row for row in range(rows))
    left_edge = full // ranks[0]
    not_left, not_right = full ^ left_edge, full ^ left_edge << columns - 1
    camp = 2 if rows >= 6 else 1
    from_the_top = tuple(bit for rank in reversed(ranks) for bit in bits_of(rank))

    def rank(player: int, steps: int) -> int:
        """The row that many steps from the player's home."""
        return ranks[rows - 1 - steps] if player else ranks[steps]

    def ahead(player: int, pawns: int) -> int:
        return pawns >> columns if player else pawns << columns & full

    def attacks(player: int, pawns: int) -> int:
        return ahead(player, (pawns & not_left) >> 1 | (pawns & not_right) << 1)

    def worth(player: int, own: int, other: int) -> int:
        """Pawns, a guard at home, and advanced pawns that cannot be taken for nothing."""
        safe = own & (attacks(player, own) | ~attacks(1 - player, other))
        total = 20 * own.bit_count() + 5 * (own & rank(player, 0)).bit_count()
        for steps in range(1, rows - 1):
            total += steps * steps // 2 * (safe & rank(player, steps)).bit_count()
        return total

    class Breakthrough(NamedTuple):
        """Race a pawn to the far row."""

        mine: Annotated[int, width] = sum(ranks[:camp])
        """The pawns of the side to move."""
        theirs: Annotated[int, width] = sum(ranks[-camp:])
        player: int = 0

        def turn(self) -> int:
            return self.player

        def moves_to(self, targets: int) -> Iterator[tuple[int, int]]:
            front = ahead(self.player, self.mine)
            step = -columns if self.player else columns
            targets &= ~self.mine
            for target in bits_of((front & not_left) >> 1 & targets):
                yield target - step + 1, target
            for target in bits_of(front & ~self.theirs & targets):
                yield target - step, target
            for target in bits_of((front & not_right) << 1 & targets):
                yield target - step - 1, target

        def moves(self) -> Iterator[tuple[int, int]]:
            yield from self.moves_to(full)

        def play(self, move: tuple[int, int]) -> "Breakthrough":
            source, target = 1 << move[0] & full, 1 << move[1] & full
            return Breakthrough(self.theirs & ~target, self.mine ^ source | target, self.player ^ 1)

        def result(self) -> int | None:
            if self.theirs & rank(self.player, 0) or not self.mine:
                return 1 if self.player else -1
            return None

        @hooks.plies_left
        def steps_left(self) -> int:
            total = 0
            for steps in range(rows - 1):
                pawns = self.mine & rank(self.player, steps)
                pawns |= self.theirs & rank(1 - self.player, steps)
                total += (rows - 1 - steps) * pawns.bit_count()
            return min(total, 1000)

        @hooks.wins_now
        def can_finish(self) -> bool:
            last_pawn = self.theirs if self.theirs.bit_count() == 1 else 0
            return attacks(self.player, self.mine) & (rank(self.player, rows - 1) | last_pawn) != 0

        @hooks.candidates
        def defences(self) -> Iterator[tuple[int, int]]:
            """A pawn one step from my home must be taken, and my last pawn must not be."""
            runners = self.theirs & rank(self.player, 1)
            targets = runners or full
            if self.mine.bit_count() == 1:
                targets &= ~attacks(1 - self.player, self.theirs)
            if runners.bit_count() < 2:
                yield from self.moves_to(targets)

        @hooks.priority
        def captures_first(self, move: tuple[int, int]) -> int:
            target = 1 << move[1] & full
            attacked = attacks(1 - self.player, self.theirs) & target != 0
            return 2 * (self.theirs & target != 0) - attacked

        @hooks.policy
        def pawns_and_progress(self, player: int) -> float:
            lead = worth(self.player, self.mine, self.theirs)
            lead -= worth(1 - self.player, self.theirs, self.mine)
            return (lead if player == self.player else -lead) / 20

        def sides(self) -> tuple[int, int]:
            return (self.theirs, self.mine) if self.player else (self.mine, self.theirs)

        @hooks.position_text
        def text(self) -> str:
            return f"{in_rows(marks_of(*self.sides(), from_the_top), columns)} {'XO'[self.player]}"

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Breakthrough":
            marks = plain_marks(text)
            player = read_side(marks[-1:] if len(marks) != squares else "")
            sides = read_boards(marks[:-1], from_the_top)
            mine, theirs = sides[player], sides[1 - player]
            if mine & rank(player, rows - 1) or not theirs:
                raise ValueError("a move was made after the game had ended")
            if max(mine.bit_count(), theirs.bit_count()) > camp * columns:
                raise ValueError(f"a side has at most {camp * columns} pawns")
            return cls(mine, theirs, player)

        @hooks.view
        def board(self) -> View:
            view = grid(
                marks_of(*self.sides(), range(squares)),
                columns,
                pieces=dict(zip("XO", DISCS, strict=True)),
                first_row="bottom",
                winning=bits_of(self.theirs & rank(self.player, 0)),
                players=("Black", "White"),
                theme="wood",
            )
            cells = (
                replace(cell, shaded=sum(divmod(square, columns)) % 2 == 0)
                for square, cell in enumerate(view.cells)
            )
            return replace(view, cells=tuple(cells), facing=0)

    return Breakthrough()

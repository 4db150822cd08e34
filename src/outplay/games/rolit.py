"""Rolit, which is Reversi for three or four. A move is a cell, numbered row by row from a1."""

from collections.abc import Iterator
from typing import NamedTuple

from outplay import hooks
from outplay.game import Position
from outplay.games._boards import bits_of, board_of, in_rows, plain_marks, require
from outplay.view import Piece, View, grid, grid_name

NAMES = ("Red", "Blue", "Green", "Gold")
MARKS = "RBGY"


def game(players: int = 3, size: int = 8) -> Position:
    """Put a ball beside another. Those in a line between it and one of yours become yours.

    You must take some if you can. All four colours begin in the middle, and the most balls win.
    """
    require("players", players, 3, 4)
    if size not in (4, 6, 8):
        raise ValueError(f"size must be 4, 6 or 8, not {size}.")
    cells = range(size * size)
    whole = board_of(cells)
    not_left = board_of(cell for cell in cells if cell % size)
    not_right = board_of(cell for cell in cells if cell % size < size - 1)
    # Each direction's step, and the cells that it can arrive at.
    ways = (
        *((1, not_left), (size - 1, not_right), (size, whole), (size + 1, not_left)),
        *((-1, not_right), (1 - size, not_left), (-size, whole), (-size - 1, not_right)),
    )
    middle = (size + 1) * (size // 2 - 1)
    start = tuple(1 << middle + step for step in (0, 1, size + 1, size))

    def shifted(board: int, step: int, onto: int) -> int:
        return (board << step if step > 0 else board >> -step) & onto

    def run_from(board: int, through: int, step: int, onto: int) -> int:
        """The unbroken lines of `through` that begin next to the board's cells."""
        run = shifted(board, step, onto) & through
        for _ in range(size - 3):
            run |= shifted(run, step, onto) & through
        return run

    class Rolit(NamedTuple):
        """Reversi for three or four."""

        balls: tuple[int, ...] = start
        player: int = 0

        @hooks.seats
        def seats(self) -> int:
            return players

        def turn(self) -> int:
            return self.player

        def taken(self) -> int:
            return self.balls[0] | self.balls[1] | self.balls[2] | self.balls[3]

        def moves(self) -> Iterator[int]:
            mine, taken = self.balls[self.player], self.taken()
            taking = beside = 0
            for step, onto in ways:
                taking |= shifted(run_from(mine, taken & ~mine, step, onto), step, onto)
                beside |= shifted(taken, step, onto)
            yield from bits_of(taking & ~taken or beside & ~taken)

        def play(self, move: int) -> "Rolit":
            mine, won = self.balls[self.player], 1 << move & whole
            for step, onto in ways:
                run = run_from(1 << move & whole, self.taken() & ~mine, step, onto)
                won |= run if shifted(run, step, onto) & mine else 0
            balls = tuple(
                own | won if seat == self.player else own & ~won
                for seat, own in enumerate(self.balls)
            )
            return Rolit(balls, (self.player + 1) % players)

        def result(self) -> tuple[int, ...] | None:
            if self.taken() != whole:
                return None
            return tuple(self.balls[seat].bit_count() for seat in range(players))

        def marks(self) -> str:
            owners = {cell: MARKS[n] for n, own in enumerate(self.balls) for cell in bits_of(own)}
            return "".join(owners.get(cell, ".") for cell in cells)

        @hooks.move_text
        def name(self, move: int) -> str:
            return grid_name(*divmod(move, size))

        @hooks.position_text
        def text(self) -> str:
            return f"{in_rows(self.marks(), size)} {MARKS[self.player]}"

        @classmethod
        @hooks.from_text
        def parse(cls, text: str) -> "Rolit":
            marks, side = plain_marks(text)[:-1], plain_marks(text)[-1:]
            if len(marks) != len(cells) or set(marks) - {*MARKS, "."} or set(marks) == {"."}:
                raise ValueError(
                    f"it needs {len(cells)} cells, each R, B, G, Y or ., not all empty"
                )
            if side not in MARKS[:players]:
                raise ValueError(f"it must end with the side to move, one of {MARKS[:players]}")
            balls = (board_of(cell for cell in cells if marks[cell] == mark) for mark in MARKS)
            return cls(tuple(balls), MARKS.index(side))

        @hooks.view
        def board(self) -> View:
            pieces = {
                mark: Piece(mark, seat if seat < players else None, "disc")
                for seat, mark in enumerate(MARKS)
            }
            counts = zip(NAMES[:players], map(int.bit_count, self.balls), strict=False)
            caption = ", ".join(f"{name} {count}" for name, count in counts)
            return grid(self.marks(), size, pieces=pieces, players=NAMES[:players], caption=caption)

    return Rolit()

"""Turns clicks and typed keys into a move, from the view's paths alone."""

from collections.abc import Iterable

from outplay import notation
from outplay.coach import MoveValue
from outplay.errors import IllegalMove
from outplay.game import Position
from outplay.game.moves import ByMove, Stored
from outplay.terminal.sprites import FIGURES
from outplay.view import taken_by


class Picker:
    """One move in the making. With `active` false, nothing can be picked.

    Moves are in the form that is saved, which is never None and can be a key.
    """

    def __init__(self, position: Position, active: bool = True) -> None:
        self.position = position
        self.view = notation.view_of(position)
        self.stored: ByMove[Stored] = notation.stored_moves(position) if active else ByMove()
        paths, texts = self.view.paths or {}, notation.move_texts(position)
        self.paths = {stored: paths[move] for move, stored in self.stored.items()}
        self.texts = {stored: texts[move] for move, stored in self.stored.items()}
        self.takes = {stored: taken_by(self.view, move) for move, stored in self.stored.items()}
        self.picked: tuple[int, ...] = ()

    def cells_of(self, move: Stored | None) -> frozenset[int]:
        """Its path, and all that it takes."""
        if move is None or move not in self.paths:
            return frozenset()
        return frozenset((*self.paths[move], *self.takes[move]))

    def going_with(self, cell: int | None) -> frozenset[int]:
        """What a click on this cell would take."""
        moves = (move for move, path in self.paths.items() if path == (*self.picked, cell))
        return frozenset(taken for move in moves for taken in self.takes[move])

    def aim(self, cell: int) -> int:
        """The cell that a click on this one counts for."""
        target = self.view.cells[cell].target
        return target if target is not None and 0 <= target < len(self.view.cells) else cell

    def click(self, cell: int) -> Stored | None:
        """Add a cell to the path, or begin a new path with it. The move, once there is just one."""
        cell = self.aim(cell)
        if self._through((*self.picked, cell)):
            self.picked = (*self.picked, cell)
        else:
            self.picked = (cell,) if self._through((cell,)) and self.picked != (cell,) else ()
        moves = self._through(self.picked) if self.picked else []
        if len(moves) == 1 and self.paths[moves[0]] == self.picked:
            self.picked = ()
            return moves[0]
        return None

    def carry(self, origin: int, cell: int) -> bool:
        """Whether a drag leads on to this cell. A piece that its press put down is picked again."""
        if not self.picked and self._through((origin, cell)):
            self.picked = (origin,)
        return bool(self.picked) and cell in self.open

    def _through(self, start: tuple[int, ...]) -> list[Stored]:
        return [move for move, path in self.paths.items() if path[: len(start)] == start]

    @property
    def choices(self) -> list[Stored]:
        """The moves that no further click can tell apart: buttons, or those that share a path."""
        return [move for move, path in self.paths.items() if path == self.picked]

    @property
    def open(self) -> frozenset[int]:
        """The cells that can be clicked next."""
        paths = (self.paths[move][len(self.picked) :] for move in self._through(self.picked))
        return frozenset(path[0] for path in paths if path)

    @property
    def pointed_out(self) -> frozenset[int]:
        """The open cells, unless they are plain to see."""
        empty = {
            self.aim(index)
            for index, cell in enumerate(self.view.cells)
            if not (cell.piece or cell.shaded)
        }
        return frozenset() if self.open >= empty and not self.picked else self.open

    def placed(self, values: Iterable[MoveValue]) -> dict[int, MoveValue]:
        """For each open cell, the best of the values (given best first) that it leads to."""
        found: dict[int, MoveValue] = {}
        for value in values:
            path = self.paths[self.stored[value.move]] if self.stored else ()
            if path[: len(self.picked)] == self.picked and len(path) > len(self.picked):
                found.setdefault(path[len(self.picked)], value)
        return found

    def is_whole(self, typed: str) -> bool:
        """Whether this can be played or refused now, with no enter.

        Anything else waits: refusing the `d` of `d4` would leave `4` to be played as a cell's
        number, and `2` may be the start of `2,2`. Where pieces travel, a cell is no whole move
        either: refusing the `g1` of `g1f3` would leave `f3` to move a pawn.
        """
        typed, texts = _bare(typed), [*map(_bare, self.texts.values())]
        if all(len(text) == 1 for text in texts):
            return True
        travel = any(len(path) > 1 for path in self.paths.values())
        cells = [] if travel or typed in texts else [_bare(c.name) for c in self.view.cells]
        known = texts + cells
        return {text for text in known if text.startswith(typed)} == {typed}

    def begun(self, typed: str) -> list[Stored]:
        """The moves whose notation begins so."""
        return [move for move, text in self.texts.items() if _bare(text).startswith(_bare(typed))]

    def starts_a_move(self, key: str) -> bool:
        """A figure's letter does even if it cannot move, or a mistaken `qh5` would quit."""
        figures = any(cell.piece and cell.piece.shape in FIGURES for cell in self.view.cells)
        if figures and key.upper() in "KQRBN":
            return True
        return any(text.startswith(key) for text in self.texts.values())

    def read(self, typed: str) -> Stored:
        """The move that was typed. Its separators may be left out."""
        try:
            return self.stored[notation.read_move(self.position, notation.as_notation(typed))]
        except IllegalMove:
            alike = [move for move, text in self.texts.items() if _bare(text) == _bare(typed)]
            if len(alike) == 1:
                return alike[0]
            raise


def _bare(text: str) -> str:
    return "".join(text.casefold().replace("-", " ").split()) or text

"""What to draw, as data. Front ends draw any game from a `View` and know no rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from outplay.game import Move

Shape: TypeAlias = Literal["square", "hex", "circle", "point"]
"""`circle` is a hole or a pit; `point` is a crossing of lines, as on a Go board."""

Theme: TypeAlias = Literal["paper", "wood", "felt", "frame", "ivory"]
"""Ink on paper; dark and light stones on wood or on green felt; red and yellow in a blue frame.
`ivory` is a wooden board too, on which the first player has the light pieces."""

Figure: TypeAlias = Literal["pawn", "knight", "bishop", "rook", "queen", "king"]


@dataclass(frozen=True)
class Piece:
    """A piece. `symbol` is one character, which stands for it wherever there is only text."""

    symbol: str
    player: int | None = None
    shape: Literal["cross", "ring", "disc", "crowned", "stick", "text"] | Figure = "text"
    """`crowned` is a disc with a crown on it."""


@dataclass(frozen=True)
class Cell:
    """A place on the board. `x` and `y` are its top left corner, in cells, with y downwards."""

    name: str
    x: float
    y: float
    piece: Piece | None = None
    shape: Shape = "square"
    width: float = 1
    height: float = 1
    text: str = ""
    """Shown where there is no piece, such as a pit's number of seeds."""
    shaded: bool = False
    """Drawn a tone apart: a dark square, or a part of the board that is out of play."""
    target: int | None = None
    """A click here counts as a click on that cell, as when a disc drops down a column."""
    seeds: int | None = None
    """Drawn as so many seeds, which a move is seen to sow. By default `text` is their number."""

    def __post_init__(self) -> None:
        if self.seeds is not None and not self.text:
            object.__setattr__(self, "text", str(self.seeds))


@dataclass(frozen=True)
class Label:
    """Text beside the board. It takes the room of a cell at `x`, `y`."""

    text: str
    x: float
    y: float


@dataclass(frozen=True)
class View:
    """A drawing of one position. Cells are referred to by their index in `cells`."""

    cells: tuple[Cell, ...] = ()
    paths: Mapping[Move, tuple[int, ...]] | None = None
    """The cells to click for each legal move. Moves that share a path open a chooser, and a move
    with none is a button. By default a move is a cell's index, or a tuple of them."""
    winning: tuple[int, ...] = ()
    players: tuple[str, ...] = ("First", "Second")
    """By seat. Any that are left out are called Third, Fourth and so on."""
    labels: tuple[Label, ...] = ()
    lines: tuple[tuple[int, int], ...] = ()
    """Pairs of cells joined by a drawn line."""
    caption: str = ""
    """A line under the board, such as the score. With no cells, it is the whole picture."""
    theme: Theme = "paper"
    facing: int | None = None
    """The player whose side is at the bottom. If given, the board is turned for the other one."""
    takes: Mapping[Move, tuple[int, ...]] | None = None
    """Further cells that go with a move, and are marked with it, such as the sticks it takes."""
    regions: Mapping[tuple[int, ...], Piece] | None = None
    """One large piece in the place of those on these cells, as on a small board that is won."""


def taken_by(view: View, move: Move) -> tuple[int, ...]:
    return view.takes.get(move, ()) if view.takes else ()


def turned(view: View) -> View:
    """The board from the other side. Each cell keeps its index, and each label its neighbours."""
    if view.facing is None or not view.cells:
        return view
    across = min(c.x for c in view.cells) + max(c.x + c.width for c in view.cells)
    down = min(c.y for c in view.cells) + max(c.y + c.height for c in view.cells)
    cells = (replace(c, x=across - c.x - c.width, y=down - c.y - c.height) for c in view.cells)
    labels = (Label(label.text, across - label.x - 1, down - label.y - 1) for label in view.labels)
    return replace(view, cells=tuple(cells), labels=tuple(labels), facing=1 - view.facing)


def seen_by(view: View, seat: int | None) -> View:
    """The board from that player's side, if it has sides. With no seat, it is as it was drawn."""
    return view if seat in (None, view.facing) else turned(view)


SEAT_COLOURS = ("#e0483a", "#2f7fdc", "#2aa35c", "#e5ab12", "#a160e0", "#14aab4")
"""Those of three or more players, on any theme: red, blue, green, gold, purple and teal."""

CROSS = Piece("X", 0, "cross")
RING = Piece("O", 1, "ring")
DISCS = (Piece("X", 0, "disc"), Piece("O", 1, "disc"))

_EMPTY = (None, 0, "", " ", ".", "-", "_")
_USUAL: dict[object, Piece] = {
    **dict.fromkeys((1, "X", "x"), CROSS),
    **dict.fromkeys((2, -1, "O", "o"), RING),
}


def grid(
    cells: Iterable[Any],
    columns: int | None = None,
    *,
    pieces: Mapping[Any, Piece] | None = None,
    shape: Shape = "square",
    first_row: Literal["top", "bottom"] = "top",
    paths: Mapping[Any, tuple[int, ...]] | None = None,
    winning: Iterable[int] = (),
    players: tuple[str, ...] = ("X", "O"),
    caption: str = "",
    theme: Theme = "paper",
) -> View:
    """A square or hex board, with cells named a1, b1 and so on.

    `cells` is flat, row by row, or a sequence of rows if `columns` is left out. `pieces` maps a
    cell's content to a piece, and anything else is empty. Without it 1 and "X" are crosses, 2, -1
    and "O" are rings, None, 0, " ", ".", "-" and "_" are empty, and the rest shows as text.
    """
    contents = list(cells)
    if columns is None:
        columns = len(contents[0])
        contents = [content for row in contents for content in row]
    rows = len(contents) // columns
    slant, step = (0.5, 0.866) if shape == "hex" else (0, 1)
    levels: Sequence[int] = range(rows) if first_row == "top" else range(rows - 1, -1, -1)

    drawn = []
    for index, content in enumerate(contents):
        row, column = divmod(index, columns)
        piece = _usual_piece(content) if pieces is None else pieces.get(content)
        x, y = column + slant * levels[row], step * levels[row]
        drawn.append(_grid_cell(column, row, x, y, piece, shape))
    labels = [Label(_letters(column), column, -1) for column in range(columns)]
    labels += [Label(str(row + 1), slant * y - 1, step * y) for row, y in enumerate(levels)]
    return View(tuple(drawn), paths, tuple(winning), players, tuple(labels), (), caption, theme)


# From one position to the next nearly every cell is the same, and a frozen one is slow to build.
@lru_cache(maxsize=8192)
def _grid_cell(
    column: int, row: int, x: float, y: float, piece: Piece | None, shape: Shape
) -> Cell:
    return Cell(grid_name(row, column), x, y, piece, shape)


def grid_name(row: int, column: int) -> str:
    """`b1` for row 0 and column 1."""
    return f"{_letters(column)}{row + 1}"


def _usual_piece(content: Any) -> Piece | None:
    if isinstance(content, Piece):
        return content
    if content in _EMPTY:
        return None
    return _USUAL.get(content) or Piece(str(content)[0])


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("a") + column % 26)

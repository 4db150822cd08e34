"""Paints any view as styled characters, as large as the room allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from outplay.coach import MoveValue
from outplay.terminal import palette
from outplay.terminal.layout import Layout, Rect, Scale, lay_out, links
from outplay.terminal.palette import blend, palette_of
from outplay.terminal.plain import content_of
from outplay.terminal.sprites import FIGURES, FIGURINES, sprite
from outplay.view import Cell, Piece, View

_RULED = [Scale(16, 8, 1), Scale(12, 6, 1), Scale(8, 4, 1), Scale(4, 2, 1)]
_TILED = [Scale(11, 5), Scale(9, 4), Scale(7, 3), Scale(6, 3), Scale(5, 2), Scale(4, 2)]
_SMALL = [Scale(3, 1), Scale(2, 1)]
_STROKES = {"-": "─", "|": "│", "/": "\u2571", "\\": "\u2572"}
_JOINTS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"
"""By the sum of its arms: up 1, down 2, left 4, right 8."""


@dataclass(frozen=True)
class Marks:
    """What is drawn over a view. Each is a set of cells."""

    last: frozenset[int] = frozenset()
    wrong: frozenset[int] = frozenset()
    hint: frozenset[int] = frozenset()
    picked: frozenset[int] = frozenset()
    open: frozenset[int] = frozenset()
    cursor: int | None = None
    values: Mapping[int, MoveValue] = field(default_factory=dict)


class _Char(NamedTuple):
    text: str = " "
    ink: str | None = None
    paper: str | None = None
    bold: bool = False
    reverse: bool = False


def fit(view: View, width: int, height: int, colour: bool) -> Layout:
    """The largest layout that fits, or else the smallest there is."""
    shapes = {cell.shape for cell in view.cells}
    plain_squares = "square" in shapes and (view.theme == "paper" or not colour)
    ruled = plain_squares or view.lines or shapes & {"point", "hex"}
    longest = max(len(content_of(cell)) for cell in view.cells)
    scales = [s for s in (_RULED if ruled else _TILED) + _SMALL if s.columns > longest]
    for scale in scales or [Scale(longest + 1, 1)]:
        layout = lay_out(view, scale)
        if layout.width <= width and layout.height <= height:
            break
    return layout


def paint(view: View, layout: Layout, marks: Marks, colour: bool) -> list[list[Segment]]:
    """The picture, row by row. Without colour, every mark is a character instead."""
    painter = _Painter(view, layout, marks, colour)
    painter.draw()
    return [
        [
            Segment("".join(char.text for char in run), _style(*look, colour))
            for look, run in groupby(row, key=lambda char: char[1:])
        ]
        for row in painter.rows
    ]


def symbol_of(piece: Piece, colour: bool) -> str:
    """A piece as one character."""
    if piece.shape == "disc" and (colour or piece.player in (0, 1)):
        return "○" if piece.player == 1 and not colour else "●"
    if piece.shape == "crowned" and colour:
        return FIGURINES["king"]
    if piece.shape in FIGURINES and colour:
        return FIGURINES[piece.shape]
    return content_of(Cell("", 0, 0, piece))


@lru_cache(maxsize=1024)
def _style(ink: str | None, paper: str | None, bold: bool, reverse: bool, colour: bool) -> Style:
    if not colour:
        return Style(bold=bold, reverse=reverse)
    if reverse:
        ink, paper = paper, ink
    return Style(color=ink, bgcolor=paper, bold=bold)


class _Painter:
    def __init__(self, view: View, layout: Layout, marks: Marks, colour: bool) -> None:
        self.view, self.layout, self.marks, self.colour = view, layout, marks, colour
        self.colours = palette_of(view)
        self.rows = [[_Char()] * layout.width for _ in range(layout.height)]
        self.checked = not any(cell.shaded for cell in view.cells) and view.theme != "paper"

    def draw(self) -> None:
        cells = list(enumerate(zip(self.view.cells, self.layout.cells, strict=True)))
        if self.view.theme != "paper":
            self.fill(_bounds(self.layout.cells), self.colours.board)
        self.rule()
        for index, (cell, rect) in cells:
            self.fill(rect, self.ground(index, cell))
        for x, y, stroke in links(self.view, self.layout):
            self.write(x, y, _STROKES[stroke], self.colours.line)
        for x, y, text in self.layout.labels:
            self.write(x, y, text, self.colours.ink if self.paper_at(x, y) else palette.MUTED)
        for index, (cell, rect) in cells:
            self.content(index, cell, rect)
            self.value(index, cell, rect)
            if not self.colour:
                self.flank(index, cell, rect)

    def paper_at(self, x: int, y: int) -> str | None:
        return self.rows[y][x].paper

    def fill(self, rect: Rect, paper: str) -> None:
        for x, y in rect.places():
            self.rows[y][x] = self.rows[y][x]._replace(paper=paper)

    def write(
        self, x: int, y: int, text: str, ink: str, paper: str | None = None, bold: bool = False
    ) -> None:
        for at, char in enumerate(text, x):
            if 0 <= at < self.layout.width:
                self.rows[y][at] = _Char(char, ink, paper or self.paper_at(at, y), bold)
                # A wide character, such as an emoji, covers the next place too.
                if cell_len(char) != 1:
                    if cell_len(char) == 2 and len(text) == 1 and at + 1 < self.layout.width:
                        self.rows[y][at + 1] = self.rows[y][at]._replace(text="")
                    else:
                        self.rows[y][at] = self.rows[y][at]._replace(text="?")

    def centre(
        self,
        rect: Rect,
        row: int,
        text: str,
        ink: str,
        paper: str | None = None,
        bold: bool = False,
    ) -> None:
        self.write(rect.left + (rect.width - len(text)) // 2, row, text, ink, paper, bold)

    def rule(self) -> None:
        """Lines between squares that touch, and through points."""
        gutter, arms = self.layout.scale.gutter, dict[tuple[int, int], int]()

        def line(x0: int, y0: int, x1: int, y1: int) -> None:
            for x in range(x0, x1):
                arms[x, y0] = arms.get((x, y0), 0) | 8
                arms[x + 1, y0] = arms.get((x + 1, y0), 0) | 4
            for y in range(y0, y1):
                arms[x0, y] = arms.get((x0, y), 0) | 2
                arms[x0, y + 1] = arms.get((x0, y + 1), 0) | 1

        shapes = dict(zip(self.layout.cells, (cell.shape for cell in self.view.cells), strict=True))
        for rect, shape in shapes.items():
            right = rect._replace(left=rect.left + rect.width + gutter)
            below = rect._replace(top=rect.top + rect.height + gutter)
            for other in (right, below):
                if shapes.get(other) != shape or self.view.lines:
                    continue
                if shape == "point":
                    line(*rect.centre, *other.centre)
                elif shape == "square" and gutter:
                    span = Rect(right.left - 1, rect.top, 1, rect.height)
                    if other is below:
                        span = Rect(rect.left, below.top - 1, rect.width, 1)
                    arms |= dict.fromkeys(span.places(), 3 if other is right else 12)
            corner = Rect(right.left, below.top, rect.width, rect.height)
            if gutter and all(shapes.get(r) == "square" for r in (rect, right, below, corner)):
                arms[right.left - 1, below.top - 1] = 0 if self.view.lines else 15
        shaded = {
            place
            for cell, rect in zip(self.view.cells, self.layout.cells, strict=True)
            if cell.shaded
            for place in Rect(rect.left, rect.top, rect.width + 1, rect.height + 1).places()
        }
        for (x, y), joint in arms.items():
            paper = self.colours.shade if (x, y) in shaded else self.colours.board
            self.write(x, y, _JOINTS[joint], self.colours.line, paper)

    def ground(self, index: int, cell: Cell) -> str:
        colours, marks, scale = self.colours, self.marks, self.layout.scale
        ground = colours.shade if cell.shaded else colours.board
        if cell.shape == "hex" and not cell.shaded:
            ground = blend(colours.hole, colours.board, 0.3)
        elif cell.shape == "square" and self.checked and not scale.gutter:
            ground = colours.shade if round(cell.x + cell.y) % 2 else ground
        strength = 0.55 if self.view.theme == "paper" else 1
        for cells, tint, share in (
            (marks.last, "#ffffff" if self.view.theme in ("paper", "frame") else "#b5e04a", 0.35),
            (self.view.winning, palette.GOOD if self.view.theme != "felt" else palette.GOLD, 0.85),
            (marks.wrong, palette.BAD, 0.8),
            (marks.hint, "#35d0a0", 0.8),
            (marks.picked, palette.ACCENT, 0.9),
            ((marks.cursor,), "#4fd8ff", 0.75),
        ):
            if index in cells:
                ground = blend(ground, tint, share * strength)
        return ground

    def content(self, index: int, cell: Cell, rect: Rect) -> None:
        colours, piece, row = self.colours, cell.piece, rect.centre[1]
        large = rect.height >= 2 and rect.width >= 4
        if piece is not None and piece.shape in FIGURES:
            self.figure(rect, piece)
        elif piece is not None and piece.shape in ("disc", "crowned") and large:
            self.disc(rect, piece)
        elif piece is not None and piece.shape in ("cross", "ring") and large:
            self.stamp(rect, piece.shape, self.ink(piece))
        elif piece is None and cell.shape == "circle" and large and self.colour:
            self.stamp(rect, "pit" if cell.text else "disc", colours.hole)
            if cell.text:
                self.centre(rect, row, content_of(cell), "#fffdf6", colours.hole, bold=True)
        elif piece is not None and piece.symbol in "|-" and min(rect.width, rect.height) >= 3:
            bar = Rect(rect.centre[0], rect.top, 1, rect.height)
            for x, y in (
                bar if piece.symbol == "|" else Rect(rect.left, row, rect.width, 1)
            ).places():
                self.write(x, y, "█" if piece.symbol == "|" else "━", self.ink(piece))
        elif piece is not None:
            self.centre(rect, row, symbol_of(piece, self.colour), self.ink(piece), bold=True)
        elif cell.text:
            self.centre(rect, row, content_of(cell), colours.ink, bold=True)
        elif index in self.marks.open:
            self.centre(rect, row, "•", blend(colours.ink, colours.board, 0.3))
        elif self.needs_a_dot(cell):
            self.centre(rect, row, "·", colours.line)
        if piece is not None and index in self.marks.open and self.marks.picked:
            self.write(rect.left, rect.top, "•", colours.ink)

    def needs_a_dot(self, cell: Cell) -> bool:
        """Whether nothing else shows where this empty cell is."""
        if cell.shape == "point":
            return bool(self.view.lines)
        if cell.shape == "square" and self.layout.scale.gutter and not self.view.lines:
            return False
        return not self.colour or self.view.theme == "paper" or cell.shape == "circle"

    def ink(self, piece: Piece) -> str:
        return dict(enumerate(self.colours.players)).get(piece.player, self.colours.ink)  # type: ignore[arg-type]

    def figure(self, rect: Rect, piece: Piece) -> None:
        """As large as fits. Without colour, only its symbol can tell whose it is."""
        rows, ink = FIGURES[piece.shape], self.ink(piece)
        if self.colour and rect.height >= len(rows) and rect.width >= len(rows[0]):
            for y, text in enumerate(rows, rect.top + (rect.height - len(rows)) // 2):
                self.centre(rect, y, text, ink)
            return
        self.centre(rect, rect.centre[1], symbol_of(piece, self.colour), ink, bold=True)
        # In a small font the figurines look much alike.
        if self.colour and rect.height > 1 and piece.shape != "pawn":
            letter = content_of(Cell("", 0, 0, piece)).upper()
            self.centre(rect, rect.centre[1] + 1, letter, ink, bold=True)

    def disc(self, rect: Rect, piece: Piece) -> None:
        hollow = piece.player == 1 and not self.colour
        self.stamp(rect, "ring" if hollow else "disc", self.ink(piece))
        if not self.colour and len(self.view.players) > 2:
            self.centre(
                rect, rect.centre[1], f" {content_of(Cell('', 0, 0, piece))} ", palette.TEXT
            )
        if piece.shape == "crowned":
            crown = f" {symbol_of(piece, self.colour)} "
            self.centre(rect, rect.centre[1], crown, palette.BACKGROUND, palette.GOLD, bold=True)

    def stamp(self, rect: Rect, shape: str, ink: str) -> None:
        for y, glyphs in enumerate(sprite(shape, rect.width, rect.height), rect.top):
            for x, (char, reverse) in enumerate(glyphs, rect.left):
                self.rows[y][x] = _Char(char, ink, self.paper_at(x, y), reverse=reverse)

    def value(self, index: int, cell: Cell, rect: Rect) -> None:
        value = self.marks.values.get(index)
        if value is None:
            return
        taken = cell.piece is not None or bool(cell.text)
        if taken and rect.height == 1:
            return
        texts = [value.short, value.short[0]]
        if value.chance is not None:
            texts = [value.short, value.short[:-1], "~" * value.best]
        elif value.outcome is None:
            whole = f"~{round(value.estimate or 0):+}"
            texts = [value.short, whole] if rect.width > 3 else ["~" * value.best]
        elif rect.width >= 11:
            texts.insert(0, value.words)
        text = next((text for text in texts if len(text) <= rect.width), "~")
        row = rect.top + rect.height - 1 if taken else rect.centre[1]
        tone = (
            palette.ACCENT if value.best and not value.outcome else palette.OUTCOMES[value.outcome]
        )
        if self.view.theme == "paper":
            self.centre(rect, row, text, tone, bold=value.best)
        else:
            self.centre(rect, row, text, palette.BACKGROUND, tone, bold=value.best)

    def flank(self, index: int, cell: Cell, rect: Rect) -> None:
        marks, row = self.marks, rect.centre[1]
        for cells, (left, right) in (
            (marks.last, "()"),
            (self.view.winning, "**"),
            (marks.wrong, "??"),
            (marks.hint, "!!"),
            (marks.picked, "<>"),
            ((marks.cursor,), "[]"),
        ):
            if index in cells:
                self.write(rect.left + rect.width - 1, row, right, palette.TEXT, bold=True)
                if rect.width > 2:
                    self.write(rect.left, row, left, palette.TEXT, bold=True)


def _bounds(rects: tuple[Rect, ...]) -> Rect:
    left, top = min(rect.left for rect in rects), min(rect.top for rect in rects)
    right = max(rect.left + rect.width for rect in rects)
    return Rect(left, top, right - left, max(rect.top + rect.height for rect in rects) - top)

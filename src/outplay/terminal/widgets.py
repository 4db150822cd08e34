"""The board, the list of moves and the value graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from outplay.coach import Review
from outplay.errors import printable
from outplay.game import Position
from outplay.game.rules import form_of
from outplay.notation import view_of
from outplay.terminal import palette
from outplay.terminal.layout import Layout
from outplay.terminal.painting import Marks, fit, paint
from outplay.terminal.plain import caption_of
from outplay.view import View, seen_by, turned


class Board(ScrollView, can_focus=False):
    """Draws a view and reports the cells that the mouse visits. It knows no rules."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Board { width: 1fr; height: 1fr; overflow: auto auto; scrollbar-size: 1 1; }"

    @dataclass
    class Pressed(Message):
        cell: int

    @dataclass
    class Dragged(Message):
        origin: int
        cell: int

    @dataclass
    class Hovered(Message):
        cell: int | None

    def __init__(self) -> None:
        super().__init__()
        self.view, self.marks = View(), Marks()
        self.seat: int | None = None
        """Whose side a board that turns is seen from."""
        self.flipped = False
        """Whether it has been turned from there by hand."""
        self._plan: Layout | None = None
        self._strips: list[Strip] = []
        self._corner = Offset(0, 0)
        self._hovered: int | None = None
        self._held: int | None = None

    @property
    def seen(self) -> View:
        """The view, the way up that it is drawn."""
        view = seen_by(self.view, self.seat)
        return turned(view) if self.flipped else view

    def flip(self) -> None:
        self.flipped = not self.flipped
        self.show(self.view, self.marks)

    def show(self, view: View, marks: Marks | None = None) -> None:
        self.view, self.marks = view, marks or Marks()
        view = self.seen
        width, height = self.size
        colour = not self.app.no_color
        caption = [Strip([Segment(line)]) for line in caption_of(self.view).splitlines()]
        if view.cells:
            self._plan = fit(view, width, height - len(caption), colour)
            picture = [Strip(row) for row in paint(view, self._plan, self.marks, colour)]
            gap = [Strip([])] if caption and self._plan.height + len(caption) < height else []
            caption = [
                Strip([Segment(" " * max(0, (self._plan.width - line.cell_length) // 2)), *line])
                for line in caption
            ]
            self._strips = picture + gap + caption
        else:
            self._plan, self._strips = None, caption
        size = Size(
            max((strip.cell_length for strip in self._strips), default=0), len(self._strips)
        )
        self._corner = Offset(
            max(0, (width - size.width) // 2), max(0, (height - size.height) // 2)
        )
        self.virtual_size = size
        self.refresh()

    def on_resize(self) -> None:
        self.show(self.view, self.marks)

    def render_line(self, y: int) -> Strip:
        row, left = y + self.scroll_offset.y - self._corner.y, self.scroll_offset.x
        drawn = self._strips[row] if 0 <= row < len(self._strips) else ()
        strip = Strip([Segment(" " * self._corner.x), *drawn]).apply_style(self.rich_style)
        return strip.crop_extend(left, left + self.size.width, self.rich_style)

    def reveal(self, cell: int) -> None:
        """Scroll to a cell, if the board is larger than its room."""
        if self._plan:
            self.scroll_to_region(Region(*self._plan.cells[cell]), animate=False)

    def _cell_under(self, event: events.MouseEvent) -> int | None:
        place = event.offset + self.scroll_offset - self._corner
        return self._plan.cell_at(*place) if self._plan else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._held = self._cell_under(event) if event.button <= 1 else None
        if self._held is not None:
            self.post_message(self.Pressed(self._held))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        cell, held, self._held = self._cell_under(event), self._held, None
        if cell is not None and held is not None and held != cell:
            self.post_message(self.Dragged(held, cell))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self._cell_under(event))

    def on_leave(self) -> None:
        self._hover(None)

    def _hover(self, cell: int | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.post_message(self.Hovered(cell))


class Moves(Widget):
    """The game's moves in two columns, scrolled to the current one."""

    DEFAULT_CSS = "Moves { height: 1fr; }"

    @dataclass
    class Chosen(Message):
        number: int

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[tuple[int, str] | None]] = []
        self._current = 0

    def show(self, moves: Sequence[tuple[int, str]], current: int) -> None:
        """`moves` are each mover and text; `current` counts from 1."""
        self._rows, self._current, previous = [], current, 1
        for number, (mover, text) in enumerate(moves, 1):
            if mover <= previous:
                self._rows.append([None, None])
            self._rows[-1][mover], previous = (number, text), mover
        self.refresh()

    def _shown(self) -> list[list[tuple[int, str] | None]]:
        at = sum(any(move and 0 < move[0] <= self._current for move in row) for row in self._rows)
        height = self.size.height
        top = max(0, min(at - (height + 1) // 2, len(self._rows) - height))
        return self._rows[top : top + height]

    def render(self) -> Text:
        lines, width = [], max(4, (self.size.width - 4) // 2)
        for row in self._shown():
            line = Text.assemble((f"{next(filter(None, row))[0]:>3} ", palette.MUTED))
            for number, text in (move or (-1, "…" * (move is row[0])) for move in row):
                style = "bold reverse" if number == self._current else ""
                tone = palette.BAD if text.endswith("?") else ""
                shown = f" {text[: width - 2]} "
                line.append(shown, f"{style} {tone}".strip()).append(" " * (width - len(shown)))
            lines.append(line)
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self, event: events.Click) -> None:
        rows = self._shown()
        if event.y < len(rows) and (move := rows[event.y][event.x > self.size.width // 2 + 1]):
            self.post_message(self.Chosen(move[0]))


class Turns(Moves):
    """The same for a game that is no duel: a line or more for each turn, after whose it was."""

    def __init__(self, sides: Sequence[str]) -> None:
        super().__init__()
        self._marks = [printable(side)[:3].ljust(3) for side in sides]
        self._moves: Sequence[tuple[int, str]] = ()

    def show(self, moves: Sequence[tuple[int, str]], current: int) -> None:
        self._moves, self._current = moves, current
        self.refresh()

    def _shown(self) -> list[list[tuple[int, str] | None]]:
        self._rows, previous, room = [], None, 0
        for number, (mover, text) in enumerate(self._moves, 1):
            if mover != previous or len(text) >= room:
                self._rows.append([(0, self._marks[mover] if mover != previous else "   ")])
                room = self.size.width - 3
            self._rows[-1].append((number, text))
            previous, room = mover, room - len(text) - 1
        return super()._shown()

    def render(self) -> Text:
        lines = []
        for row in self._shown():
            lines.append(line := Text())
            for number, text in filter(None, row):
                tone = palette.BAD if text.endswith("?") else "" if number else palette.MUTED
                style = "bold reverse" if number and number == self._current else ""
                line.append(text, f"{style} {tone}".strip()).append(" ")
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        rows, left = self._shown(), 0
        for number, text in filter(None, rows[event.y] if event.y < len(rows) else ()):
            if number and left <= event.x <= left + len(text):
                self.post_message(self.Chosen(number))
            left += len(text) + 1


def moves_for(start: Position) -> Moves:
    return Moves() if form_of(start).is_duel else Turns(view_of(start).players)


class ValueGraph(Widget):
    """The value through a game: light rises for the first player, dark falls for the second."""

    DEFAULT_CSS = "ValueGraph { height: 7; }"

    def __init__(self) -> None:
        super().__init__()
        self._review: Review | None = None
        self._current = 0

    def show(self, review: Review, current: int) -> None:
        self._review, self._current = review, current
        self.refresh()

    def _span(self, x: int) -> range:
        """The positions that a column of characters stands for."""
        count, width = len(self._review.graph) if self._review else 1, self.size.width
        first = x * count // width
        return range(first, max(first + 1, (x + 1) * count // width))

    def render(self) -> Text:
        if self._review is None:
            return Text()
        height, wrong = self.size.height - 1, {step.number for step in self._review.mistakes}
        lines = [Text() for _ in range(height + 1)]
        for x in range(self.size.width):
            span = self._span(x)
            here = self._current in span
            point = self._review.graph[self._current if here else span[-1]]
            light = "#e8e4dc" if point.proven else "#a8a49c"
            light, dark = (
                palette.blend(c, palette.ACCENT, 0.45 * here) for c in (light, "#0c0b09")
            )
            eighths = round((point.value + 1) * height * 4)
            for row in range(height):
                filled = min(8, max(0, eighths - 8 * (height - 1 - row)))
                if filled == 8 and not self.app.no_color:
                    lines[row].append(" ", f"on {light}")
                else:
                    lines[row].append(" ▁▂▃▄▅▆▇█"[filled], f"{light} on {dark}")
            first = x == 0 or span != self._span(x - 1)
            mistake = first and not wrong.isdisjoint(span)
            lines[-1].append(
                "?" if mistake else "▔" if here else " ", palette.BAD if mistake else palette.ACCENT
            )
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self, event: events.Click) -> None:
        self.post_message(Moves.Chosen(self._span(event.x)[-1]))

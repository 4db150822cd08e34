"""Where a view's cells and labels fall on a grid of characters."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from outplay.errors import printable
from outplay.view import Label, View

_Box = tuple[float, float, float, float]
_SLACK = 0.2
_FURTHEST = 200
"""Cells further out than this are drawn at this distance, so that no view needs a huge canvas."""


class Scale(NamedTuple):
    """The characters from one cell to the next. With a gutter, the last of them is left free."""

    columns: int
    rows: int
    gutter: int = 0


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def centre(self) -> tuple[int, int]:
        return self.left + (self.width - 1) // 2, self.top + (self.height - 1) // 2

    def places(self) -> Iterator[tuple[int, int]]:
        for y in range(self.top, self.top + self.height):
            for x in range(self.left, self.left + self.width):
                yield x, y


@dataclass(frozen=True)
class Layout:
    scale: Scale
    width: int
    height: int
    cells: tuple[Rect, ...]
    labels: tuple[tuple[int, int, str], ...]

    def cell_at(self, x: int, y: int) -> int | None:
        """The cell under a character, or else the one whose gutter that is."""
        for reach in (0, self.scale.gutter):
            for index, (left, top, width, height) in enumerate(self.cells):
                if left <= x < left + width + reach and top <= y < top + height + reach:
                    return index
        return None


def lay_out(view: View, scale: Scale) -> Layout:
    """The smallest picture of a view with cells, at that scale."""
    boxes = tuple((cell.x, cell.y, cell.width, cell.height) for cell in view.cells)
    return _lay_out(boxes, tuple(view.labels), scale)


@lru_cache(maxsize=64)
def _lay_out(boxes: tuple[_Box, ...], labels: tuple[Label, ...], scale: Scale) -> Layout:
    xs = _axis([box[0] for box in boxes], scale.columns)
    ys = _axis([box[1] for box in boxes], scale.rows)

    def rect(x: float, y: float, width: float, height: float) -> Rect:
        columns = round(min(width, _FURTHEST) * scale.columns) - scale.gutter
        rows = round(min(height, _FURTHEST) * scale.rows) - scale.gutter
        left, top = _along(xs, x, scale.columns), _along(ys, y, scale.rows)
        return Rect(left, top, max(1, columns), max(1, rows))

    cells = [rect(*box) for box in boxes]
    texts = [_hug(label, rect(label.x, label.y, 1, 1), boxes) for label in labels]
    everything = cells + [Rect(x, y, len(text), 1) for x, y, text in texts]
    left, top = min(r.left for r in everything), min(r.top for r in everything)
    return Layout(
        scale,
        max(r.left + r.width for r in everything) - left,
        max(r.top + r.height for r in everything) - top,
        tuple(Rect(r.left - left, r.top - top, r.width, r.height) for r in cells),
        tuple((x - left, y - top, text) for x, y, text in texts),
    )


def _axis(places: Iterable[float], step: int) -> dict[float, int]:
    """Whole numbers for the places. Gaps round up, so that no half cell of space is lost."""
    found: dict[float, int] = {}
    for place in sorted(set(places)):
        found[place] = max(
            (
                at + math.ceil(min(place - earlier, _FURTHEST) * step - _SLACK)
                for earlier, at in found.items()
            ),
            default=0,
        )
    return found


def _along(axis: dict[float, int], place: float, step: int) -> int:
    """Any place on an axis, measured from the nearest that it has."""
    anchor = place if place in axis else min(axis, key=lambda known: abs(known - place))
    reach = math.ceil(min(abs(place - anchor), _FURTHEST) * step - _SLACK)
    return axis[anchor] + (reach if place > anchor else -reach)


def _hug(label: Label, room: Rect, boxes: Sequence[_Box]) -> tuple[int, int, str]:
    """A label has a whole cell's room, but sits on the side of it that is nearest to the board."""
    text = printable(label.text, 20)
    dx, dy = min(
        ((x - label.x, y - label.y) for x, y, _, _ in boxes),
        key=lambda way: (abs(way[0]) + abs(way[1]), -way[0] - way[1]),
    )
    x, y = room.left + (room.width - len(text)) // 2, room.centre[1]
    corners = {box[:2] for box in boxes}
    beside = {(label.x - 1, label.y), (label.x + 1, label.y)} & corners
    if beside and {(label.x, label.y - 1), (label.x, label.y + 1)} & corners:
        return x, y, text  # It is part of the board, as a dot between the lines of a box is.
    if dx:
        x = room.left + room.width - len(text) - 1 if dx > 0 else room.left + 1
    if dy:
        y = room.top + room.height - 1 if dy > 0 else room.top
    return x, y, text


def links(view: View, layout: Layout) -> Iterator[tuple[int, int, str]]:
    """The characters of the view's drawn lines, from centre to centre."""
    for ends in view.lines:
        if all(0 <= end < len(layout.cells) for end in ends):
            (x0, y0), (x1, y1) = (layout.cells[end].centre for end in ends)
            dx, dy = x1 - x0, y1 - y0
            flat = abs(dx) > 5 * abs(dy)
            stroke = "-" if flat else "|" if abs(dx) < abs(dy) else "\\" if dx * dy > 0 else "/"
            steps = abs(dx) if flat else abs(dy)
            for n in range(1, steps):
                yield x0 + round(dx * n / steps), y0 + round(dy * n / steps), stroke


def neighbour(view: View, index: int, dx: int, dy: int) -> int:
    """The nearest cell in a direction, or the same one at the edge."""
    here, ranked = view.cells[index], []
    for other, cell in enumerate(view.cells):
        x, y = cell.x - here.x, cell.y - here.y
        ahead, aside = x * dx + y * dy, abs(x * dy + y * dx)
        if ahead > 0.01:
            ranked.append((ahead + 2 * aside, other))
    return min(ranked)[1] if ranked else index

"""Draws a `View` as SVG, for the page and for notebooks.

A drawing has no ids, style sheet or script, so any number can share a document. Its colours are
attributes, which the page's style sheet overrides by class.
"""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from outplay.view import Cell, Label, Piece, View
from outplay.view.figures import FIGURES
from outplay.view.notes import Note, drawn_notes
from outplay.view.pieces import drawn_piece, drawn_pieces, is_held, regions_of
from outplay.view.shapes import LETTER, Box, around, escaped, outline, remembered, text_at
from outplay.view.themes import Colours, colours_of

_FONT = "system-ui,-apple-system,'Segoe UI',Roboto,sans-serif"
_UNIT = Box(0, 0, 100, 100)


def render(
    view: View,
    *,
    last: Sequence[int] = (),
    notes: Iterable[Note] = (),
    footer: Iterable[str] = (),
    clickable: bool = False,
    ghost: Piece | None = None,
) -> str:
    """The view as a self-contained SVG.

    `last` is the path of the last move, and `footer` has lines of text for under the board. Of
    `notes` that share a path the first is shown. With `clickable` each cell gets a named area for
    the page to listen on, and `ghost`, the piece that a click would place, goes in `<defs>`.
    """
    colours = colours_of(view)
    boxes = tuple(_box(cell) for cell in view.cells)
    if boxes:
        frame, labels, size = _layout(boxes, tuple(view.labels))
        layers = [
            _group("ground", _ground(view, boxes, colours)),
            _group("labels", (text_at(text, x, y, size, colours.ink) for text, x, y in labels)),
            _group("pieces", drawn_pieces(view, boxes, colours)),
            _group("marks", _marks(view, boxes, last, colours)),
            _group("notes", drawn_notes(notes, view, boxes, frame)),
        ]
    else:
        frame, picture = _picture(view.caption, colours)
        layers, size = [picture], 16
    players = tuple(view.players)
    if clickable and boxes:
        role, name = "group", "Board"
        layers.append(f"<defs>{drawn_piece(ghost, _UNIT, colours) if ghost else ''}</defs>")
        layers.append(_group("cells", (_area(*place, players) for place in enumerate(view.cells))))
    else:
        held = ", ".join(_describe(cell, players) for cell in view.cells if is_held(cell))
        role, name = "img", f"Board: {(held or 'empty') if boxes else view.caption}"

    left, top = frame.x - frame.width / 2, frame.y - frame.height / 2
    lines = [part for line in footer for part in _wrap(line, frame.width / size / LETTER)]
    for number, line in enumerate(lines):
        y = top + frame.height + size * (1.4 * number + 0.3)
        layers.append(text_at(line, frame.x, y, size, colours.ink))
    height = frame.height + (size * (1.4 * len(lines) + 0.4) if lines else 0)
    scale = min(0.75 if boxes else 1, 460 / frame.width, 560 / frame.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="outplay {escaped(view.theme)}" '
        f'viewBox="{left:g} {top:g} {frame.width:g} {height:g}" '
        f'width="{frame.width * scale:.0f}" height="{height * scale:.0f}" '
        f'role="{role}" aria-label="{escaped(name)}" '
        f'font-family="{_FONT}" text-anchor="middle" stroke-linecap="round">'
        f'<rect class="slab" x="{left:g}" y="{top:g}" width="{frame.width:g}" height="{height:g}" '
        f'rx="{size * 0.8:g}" fill="{colours.board}"/>{"".join(layers)}</svg>'
    )


def icon(view: View, piece: Piece) -> str:
    """A piece alone, to stand beside its player's name."""
    colours = colours_of(view)
    drawn = drawn_piece(piece, _UNIT, colours)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="outplay {escaped(view.theme)}" '
        f'viewBox="-46 -46 92 92" aria-hidden="true" text-anchor="middle" stroke-linecap="round">'
        f"{drawn}</svg>"
    )


def _group(name: str, parts: Iterable[str]) -> str:
    return f'<g class="{name}">{"".join(parts)}</g>'


def _wrap(line: str, columns: float) -> list[str]:
    return textwrap.wrap(line, max(int(columns), 8), drop_whitespace=True) or [""]


@remembered
def _box(cell: Cell) -> Box:
    width, height = cell.width * 100, cell.height * 100
    return Box(cell.x * 100 + width / 2, cell.y * 100 + height / 2, width, height)


@lru_cache(maxsize=64)
def _layout(
    boxes: tuple[Box, ...], labels: tuple[Label, ...]
) -> tuple[Box, list[tuple[str, float, float]], float]:
    """The board's outline, the labels' places and their font size.

    A label has a whole cell's room, which a phone cannot spare, so it moves up to its neighbour.
    """
    cells = around(boxes)
    size = min(max(12, round(max(cells.width, cells.height) * 0.029)), 48)
    rooms, placed = [], []
    for label in labels:
        x, y = label.x * 100 + 50, label.y * 100 + 50
        width = max(len(label.text) * LETTER, 1) * size
        near = _neighbour(boxes, x, y)
        across = abs(near.x - x) - near.width / 2
        down = abs(near.y - y) - near.height / 2
        if across >= max(down, 0):
            x += (min(across, 50) - width / 2 - size * 0.3) * math.copysign(1, near.x - x)
        elif down >= 0:
            y += (min(down, 50) - size * 0.8) * math.copysign(1, near.y - y)
        rooms.append(Box(x, y, width, size))
        placed.append((label.text, x, y))
    whole = around([*boxes, *rooms], size * 0.45)
    # Where the labels are narrow, the far sides get the same margin, so the cells stay centred.
    across, down = (
        min(size * 1.75, (whole[2 + axis] - cells[2 + axis]) / 2 + abs(whole[axis] - cells[axis]))
        for axis in (0, 1)
    )
    margin = max(across, down, size)
    return around([whole, around(boxes, margin)]), placed, size


def _neighbour(boxes: Sequence[Box], x: float, y: float) -> Box:
    """The cell that a label stands by: one in line with it, and of two as near the one after it."""

    def distance(box: Box) -> tuple[float, ...]:
        across, down = abs(box.x - x), abs(box.y - y)
        is_aside = across > box.width / 2 and down > box.height / 2
        return is_aside, round(max(across, down) + min(across, down) / 2), -box.y, -box.x

    return min(boxes, key=distance)


def _shape(cell: Cell, view: View) -> str:
    return "circle" if view.theme == "frame" and cell.shape == "square" else cell.shape


@lru_cache(maxsize=64)
def _mesh(points: frozenset[tuple[float, float]]) -> str:
    """The lines between neighbouring points."""
    return "".join(
        f"M{x * 100 + 50:g} {y * 100 + 50:g}{stroke}"
        for x, y in sorted(points)
        for neighbour, stroke in (((x + 1, y), "h100"), ((x, y + 1), "v100"))
        if neighbour in points
    )


def _ground(view: View, boxes: Sequence[Box], colours: Colours) -> Iterator[str]:
    strokes = [(boxes[one], boxes[other]) for one, other in view.lines]
    path = "".join(f"M{a.x:g} {a.y:g}L{b.x:g} {b.y:g}" for a, b in strokes)
    path = path or _mesh(frozenset((c.x, c.y) for c in view.cells if c.shape == "point"))
    lines = f'<path class="line" d="{path}" stroke="{colours.line}" stroke-width="4" fill="none"/>'
    yield lines if path else ""
    for cell, box in zip(view.cells, boxes, strict=True):
        shape = _shape(cell, view)
        if shape == "point":
            if view.lines or cell.shaded:
                yield outline(shape, box, box.size * 0.39, f'class="dot" fill="{colours.line}"')
            continue
        tiles = view.theme == "paper"
        is_dark = cell.shaded or (cell.seeds is not None and not tiles)
        kind, fill = ("shaded", colours.shaded) if is_dark else ("plain", colours.cell)
        inset = 8 if shape == "circle" else 3 if tiles else 1.5
        yield outline(shape, box, inset, f'class="{kind}" fill="{fill}"', 9 if tiles else 2)


def _marks(
    view: View, boxes: Sequence[Box], last: Sequence[int], colours: Colours
) -> Iterator[str]:
    """The last move and the winning line, each by a shape and not by colour alone."""
    whole = {index: box for cells, box, _ in regions_of(view, boxes) for index in cells}
    for index in (index for index in last if index < len(boxes)):
        cell, box = view.cells[index], whole.get(index, boxes[index])
        if cell.piece and cell.piece.shape == "disc":
            paint = f'class="last" fill="{colours.last}"'
            yield f'<circle cx="{box.x:g}" cy="{box.y:g}" r="{box.size * 0.11:g}" {paint}/>'
        elif index not in view.winning:
            paint = f'class="last" fill="none" stroke="{colours.last}" stroke-width="2.5"'
            shape = _shape(cell, view)
            yield outline(shape, box, 8 if shape == "circle" else 4, paint, 8)
    shapes = {
        whole.get(index, boxes[index]): _shape(view.cells[index], view)
        for index in view.winning
        if 0 <= index < len(boxes)
    }
    winning = sorted(shapes)
    colour = "#fff" if view.theme == "frame" else "#1b9a4b" if view.theme == "paper" else "#e8452b"
    pen = f'class="winning" fill="none" stroke="{colour}" stroke-width='
    if len(winning) > 2 and _in_line(winning):
        a, b = winning[0], winning[-1]
        reach = 22 / math.hypot(b.x - a.x, b.y - a.y)
        dx, dy = (b.x - a.x) * reach, (b.y - a.y) * reach
        line = f"M{a.x - dx:g} {a.y - dy:g}L{b.x + dx:g} {b.y + dy:g}"
        width = (7 if view.theme == "paper" else 12) * max(a.size / 100, 1)
        yield f'<path {pen}"{width:g}" pathLength="1" d="{line}"/>'
        return
    for box, shape in shapes.items():
        yield outline(shape, box, 6, f'{pen}"7"', 8)


def _in_line(boxes: Sequence[Box]) -> bool:
    """Whether the sorted cells are neighbours along one straight line."""
    steps = {(round(b.x - a.x), round(b.y - a.y)) for a, b in pairwise(boxes)}
    return len(steps) == 1 and math.hypot(*steps.pop()) < 1.75 * max(boxes[0].size, 86)


def _describe(cell: Cell, players: Sequence[str]) -> str:
    piece = cell.piece
    if piece is None:
        return f"{cell.name} {cell.text or 'empty'}"
    owner = players[piece.player or 0] if piece.player in range(len(players)) else ""
    symbol = piece.symbol if piece.shape == "text" and piece.symbol != owner else ""
    kind = piece.shape if piece.shape in (*FIGURES, "crowned", "stick") else symbol
    return " ".join(filter(None, (cell.name, owner, kind)))


@remembered
def _area(index: int, cell: Cell, players: tuple[str, ...]) -> str:
    box, target = _box(cell), "" if cell.target is None else f' data-target="{int(cell.target)}"'
    area = outline("hex" if cell.shape == "hex" else "square", box, 0, 'fill="none"', 8)
    return (
        f'<g class="cell" data-cell="{index}" data-x="{box.x:g}" data-y="{box.y:g}"{target} '
        f'role="button" aria-label="{escaped(_describe(cell, players))}">{area}</g>'
    )


def _picture(caption: str, colours: Colours) -> tuple[Box, str]:
    """A game with no cells is its caption, with the spaces and line breaks kept."""
    lines = [
        part
        for line in caption.expandtabs().splitlines() or [""]
        for part in ([line] if len(line) <= 48 else _wrap(line, 48))
    ]
    width, height = max(map(len, lines)) * 20 * LETTER, len(lines) * 26
    fixed = ' font-family="ui-monospace,Menlo,Consolas,monospace" text-anchor="start"'
    texts = (
        text_at(line, -width / 2, 13 + 26 * row, 20, colours.ink, f'{fixed} xml:space="preserve"')
        for row, line in enumerate(lines)
    )
    return Box(0, height / 2, max(width + 48, 320), height + 64), _group("labels", texts)

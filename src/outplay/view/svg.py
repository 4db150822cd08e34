"""Draws a `View` as SVG, for the page and for notebooks.

A drawing has no ids, style sheet or script, so any number can share a document. Its colours are
attributes, which the page's style sheet overrides by class. One cell is 100 units wide.
"""

import html
import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from outplay.results import Outcome
from outplay.view import SEAT_COLOURS, Cell, Label, Piece, View
from outplay.view.figures import CROWN, FIGURES


@dataclass(frozen=True)
class Note:
    """A move's worth, shown where the move ends, as `brief` if there is no room for `text`.

    The best moves' notes are filled in, and the rest are outlines.
    """

    path: tuple[int, ...]
    text: str
    brief: str
    outcome: Outcome | None
    best: bool


class _Colours(NamedTuple):
    board: str
    cell: str
    shaded: str
    line: str
    ink: str
    players: tuple[str, ...]
    last: str


_STONES = ("#23211f", "#f8f5ee")
_THEMES = {
    "paper": _Colours(
        "#e7e2d6", "#fffdf8", "#d6d0c1", "#8d8675", "#575143", ("#d9482b", "#1d6fc2"), "#f2b705"
    ),
    "wood": _Colours("#ddb372", "#ecce9a", "#bd8d51", "#70502a", "#43300f", _STONES, "#d9482b"),
    "felt": _Colours("#17583a", "#2c8c5c", "#237349", "#17583a", "#e2f3e9", _STONES, "#f2b705"),
    "frame": _Colours(
        "#2458c5", "#eef2fa", "#b4c3e4", "#17398a", "#eef2fa", ("#e23d32", "#f7c626"), "#17398a"
    ),
    "ivory": _Colours(
        "#ddb372", "#f0d9ae", "#b5864f", "#70502a", "#43300f", _STONES[::-1], "#d9482b"
    ),
}
_OUTCOMES = {"win": "#1b7a3d", "draw": "#5d6470", "loss": "#b3261e", None: "#33527f"}
_FONT = "system-ui,-apple-system,'Segoe UI',Roboto,sans-serif"
_LETTER = 0.62
"""A letter's usual width, as a share of the font's size."""

# A server draws after every move, and nearly all of a board is as it was the move before.
_remembered = lru_cache(maxsize=8192)


class _Box(NamedTuple):
    """A rectangle by its centre."""

    x: float
    y: float
    width: float
    height: float

    @property
    def size(self) -> float:
        return min(self.width, self.height)


_UNIT = _Box(0, 0, 100, 100)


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
    colours = _colours_of(view)
    boxes = tuple(_box(cell) for cell in view.cells)
    if boxes:
        frame, labels, size = _layout(boxes, tuple(view.labels))
        layers = [
            _group("ground", _ground(view, boxes, colours)),
            _group("labels", (_text(text, x, y, size, colours.ink) for text, x, y in labels)),
            _group("pieces", _pieces(view, boxes, colours)),
            _group("marks", _marks(view, boxes, last, colours)),
            _group("notes", _notes(notes, view, boxes, frame)),
        ]
    else:
        frame, picture = _picture(view.caption, colours)
        layers, size = [picture], 16
    players = tuple(view.players)
    if clickable and boxes:
        role, name = "group", "Board"
        layers.append(f"<defs>{_piece(ghost, _UNIT, colours) if ghost else ''}</defs>")
        layers.append(_group("cells", (_area(*place, players) for place in enumerate(view.cells))))
    else:
        held = ", ".join(_describe(cell, players) for cell in view.cells if _holds(cell))
        role, name = "img", f"Board: {(held or 'empty') if boxes else view.caption}"

    left, top = frame.x - frame.width / 2, frame.y - frame.height / 2
    lines = [part for line in footer for part in _wrap(line, frame.width / size / _LETTER)]
    for number, line in enumerate(lines):
        y = top + frame.height + size * (1.4 * number + 0.3)
        layers.append(_text(line, frame.x, y, size, colours.ink))
    height = frame.height + (size * (1.4 * len(lines) + 0.4) if lines else 0)
    scale = min(0.75 if boxes else 1, 460 / frame.width, 560 / frame.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="outplay {_escape(view.theme)}" '
        f'viewBox="{left:g} {top:g} {frame.width:g} {height:g}" '
        f'width="{frame.width * scale:.0f}" height="{height * scale:.0f}" '
        f'role="{role}" aria-label="{_escape(name)}" '
        f'font-family="{_FONT}" text-anchor="middle" stroke-linecap="round">'
        f'<rect class="slab" x="{left:g}" y="{top:g}" width="{frame.width:g}" height="{height:g}" '
        f'rx="{size * 0.8:g}" fill="{colours.board}"/>{"".join(layers)}</svg>'
    )


def icon(view: View, piece: Piece) -> str:
    """A piece alone, to stand beside its player's name."""
    colours = _colours_of(view)
    drawn = _piece(piece, _UNIT, colours)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="outplay {_escape(view.theme)}" '
        f'viewBox="-46 -46 92 92" aria-hidden="true" text-anchor="middle" stroke-linecap="round">'
        f"{drawn}</svg>"
    )


def _colours_of(view: View) -> _Colours:
    colours = _THEMES.get(view.theme, _THEMES["paper"])
    return colours if len(view.players) <= 2 else colours._replace(players=SEAT_COLOURS)


def _escape(text: str) -> str:
    """A game's text as XML, which has no way to write most control codes."""
    return html.escape("".join(char if char.isprintable() else " " for char in str(text)))


def _group(name: str, parts: Iterable[str]) -> str:
    return f'<g class="{name}">{"".join(parts)}</g>'


def _text(text: str, x: float, y: float, size: float, fill: str, more: str = "") -> str:
    return (
        f'<text x="{x:g}" y="{y + size * 0.35:g}" font-size="{size:g}" fill="{fill}"{more}>'
        f"{_escape(text)}</text>"
    )


def _fitted(text: str, box: _Box, share: float) -> float:
    return min(box.size * share, box.width * 0.8 / _LETTER / max(len(text), 1))


def _wrap(line: str, columns: float) -> list[str]:
    return textwrap.wrap(line, max(int(columns), 8), drop_whitespace=True) or [""]


@_remembered
def _box(cell: Cell) -> _Box:
    width, height = cell.width * 100, cell.height * 100
    return _Box(cell.x * 100 + width / 2, cell.y * 100 + height / 2, width, height)


def _around(boxes: Sequence[_Box], margin: float = 0) -> _Box:
    left = min(box.x - box.width / 2 for box in boxes) - margin
    right = max(box.x + box.width / 2 for box in boxes) + margin
    top = min(box.y - box.height / 2 for box in boxes) - margin
    bottom = max(box.y + box.height / 2 for box in boxes) + margin
    return _Box((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


@lru_cache(maxsize=64)
def _layout(
    boxes: tuple[_Box, ...], labels: tuple[Label, ...]
) -> tuple[_Box, list[tuple[str, float, float]], float]:
    """The board's outline, the labels' places and their font size.

    A label has a whole cell's room, which a phone cannot spare, so it moves up to its neighbour.
    """
    cells = _around(boxes)
    size = min(max(12, round(max(cells.width, cells.height) * 0.029)), 48)
    rooms, placed = [], []
    for label in labels:
        x, y = label.x * 100 + 50, label.y * 100 + 50
        width = max(len(label.text) * _LETTER, 1) * size
        near = _neighbour(boxes, x, y)
        across = abs(near.x - x) - near.width / 2
        down = abs(near.y - y) - near.height / 2
        if across >= max(down, 0):
            x += math.copysign(min(across - width / 2 - size * 0.3, 50), near.x - x)
        elif down >= 0:
            y += math.copysign(min(down - size * 0.8, 50), near.y - y)
        rooms.append(_Box(x, y, width, size))
        placed.append((label.text, x, y))
    whole = _around([*boxes, *rooms], size * 0.45)
    # Where the labels are narrow, the far sides get the same margin, so the cells stay centred.
    across, down = (
        min(size * 1.75, (whole[2 + axis] - cells[2 + axis]) / 2 + abs(whole[axis] - cells[axis]))
        for axis in (0, 1)
    )
    margin = max(across, down, size)
    return _around([whole, _around(boxes, margin)]), placed, size


def _neighbour(boxes: Sequence[_Box], x: float, y: float) -> _Box:
    """The cell that a label stands by: one in line with it, and of two as near the one after it."""

    def distance(box: _Box) -> tuple[float, ...]:
        across, down = abs(box.x - x), abs(box.y - y)
        return round(max(across, down) + min(across, down) / 2), -box.y, -box.x

    return min(boxes, key=distance)


@_remembered
def _outline(shape: str, box: _Box, inset: float, paint: str, rounding: float = 0) -> str:
    width, height = box.width - 2 * inset, box.height - 2 * inset
    if shape == "hex":
        corners = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
        points = (f"{box.x + i * width / 2:g},{box.y + j * height * 0.2887:g}" for i, j in corners)
        return f'<polygon points="{" ".join(points)}" {paint}/>'
    if shape != "square":
        rounding = min(width, height) / 2
    return (
        f'<rect x="{box.x - width / 2:g}" y="{box.y - height / 2:g}" width="{width:g}" '
        f'height="{height:g}" rx="{rounding:g}" {paint}/>'
    )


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


def _ground(view: View, boxes: Sequence[_Box], colours: _Colours) -> Iterator[str]:
    strokes = [(boxes[one], boxes[other]) for one, other in view.lines]
    path = "".join(f"M{a.x:g} {a.y:g}L{b.x:g} {b.y:g}" for a, b in strokes)
    path = path or _mesh(frozenset((c.x, c.y) for c in view.cells if c.shape == "point"))
    lines = f'<path class="line" d="{path}" stroke="{colours.line}" stroke-width="4" fill="none"/>'
    yield lines if path else ""
    for cell, box in zip(view.cells, boxes, strict=True):
        shape = _shape(cell, view)
        if shape == "point":
            if view.lines or cell.shaded:
                yield _outline(shape, box, box.size * 0.39, f'class="dot" fill="{colours.line}"')
            continue
        kind, fill = ("shaded", colours.shaded) if cell.shaded else ("plain", colours.cell)
        tiles = view.theme == "paper"
        inset = 8 if shape == "circle" else 3 if tiles else 1.5
        yield _outline(shape, box, inset, f'class="{kind}" fill="{fill}"', 9 if tiles else 2)


@_remembered
def _piece(piece: Piece, box: _Box, colours: _Colours) -> str:
    x, y, size = box.x, box.y, box.size
    side = piece.player if piece.player in range(len(colours.players)) else None
    owner = "player" if len(colours.players) == 2 else "seat"
    colour = colours.line if side is None else colours.players[side]
    name = f'class="{piece.shape} {"neutral" if side is None else f"{owner}{side}"}"'
    pen = f'fill="none" stroke="{colour}" stroke-width="{size * 0.115:g}"'
    if piece.shape == "cross":
        arm = size * 0.23
        return (
            f'<path {name} d="M{x - arm:g} {y - arm:g}L{x + arm:g} {y + arm:g}'
            f'M{x + arm:g} {y - arm:g}L{x - arm:g} {y + arm:g}" {pen}/>'
        )
    if piece.shape == "ring":
        return f'<circle {name} cx="{x:g}" cy="{y:g}" r="{size * 0.255:g}" {pen}/>'
    place = f'transform="translate({x:g} {y:g}) scale({size / 100:g})" stroke-linejoin="round"'
    if piece.shape in FIGURES:
        outline, lines = FIGURES[piece.shape]
        dark, light = _STONES
        return (
            f'<g {place} stroke-width="3">'
            f'<path {name} d="{outline}" fill="{colour}" stroke="{dark}"/>'
            f'<path d="{lines}" fill="none" stroke="{light if colour == dark else dark}"/></g>'
        )
    if piece.shape == "crowned":
        crown = f'<path {place} d="{CROWN}" fill="#f2b705" stroke="#5c4300" stroke-width="2.5"/>'
        return _piece(replace(piece, shape="disc"), box, colours) + crown
    if piece.shape == "disc":
        return (
            f'<circle {name} cx="{x:g}" cy="{y:g}" r="{size * 0.41:g}" fill="{colour}" '
            f'stroke="#000" stroke-opacity=".35" stroke-width="{size * 0.025:g}"/>'
            f'<circle cx="{x:g}" cy="{y:g}" r="{size * 0.29:g}" fill="none" stroke="#777" '
            f'stroke-opacity=".25" stroke-width="{size * 0.03:g}"/>'
        )
    colour = "#33302a" if side is None else colour
    edge = ' stroke="#23211f" stroke-width="3" paint-order="stroke"' * (colour == _STONES[1])
    size = _fitted(piece.symbol, box, 0.6)
    return _text(piece.symbol, x, y, size, colour, f' {name} font-weight="700"{edge}')


def _holds(cell: Cell) -> bool:
    return bool(cell.piece or cell.text)


def _pieces(view: View, boxes: Sequence[_Box], colours: _Colours) -> Iterator[str]:
    for index, (cell, box) in enumerate(zip(view.cells, boxes, strict=True)):
        if cell.piece:
            drawn = _piece(cell.piece, box, colours)
        elif cell.text:
            size = _fitted(cell.text, box, 0.42)
            ink = "#fff" if view.theme == "felt" else "#33302a"
            drawn = _text(cell.text, box.x, box.y, size, ink, ' class="count" font-weight="600"')
        else:
            continue
        yield f'<g class="piece" data-piece="{index}">{drawn}</g>'


def _marks(
    view: View, boxes: Sequence[_Box], last: Sequence[int], colours: _Colours
) -> Iterator[str]:
    """The last move and the winning line, each by a shape and not by colour alone."""
    for index in (index for index in last if index < len(boxes)):
        cell, box = view.cells[index], boxes[index]
        if cell.piece and cell.piece.shape == "disc":
            paint = f'class="last" fill="{colours.last}"'
            yield f'<circle cx="{box.x:g}" cy="{box.y:g}" r="{box.size * 0.11:g}" {paint}/>'
        elif index not in view.winning:
            paint = f'class="last" fill="none" stroke="{colours.last}" stroke-width="2.5"'
            shape = _shape(cell, view)
            yield _outline(shape, box, 8 if shape == "circle" else 4, paint, 8)
    winning = sorted({boxes[index] for index in view.winning if 0 <= index < len(boxes)})
    colour = "#fff" if view.theme == "frame" else "#1b9a4b" if view.theme == "paper" else "#e8452b"
    pen = f'class="winning" fill="none" stroke="{colour}" stroke-width='
    if len(winning) > 2 and _in_line(winning):
        a, b = winning[0], winning[-1]
        reach = 22 / math.hypot(b.x - a.x, b.y - a.y)
        dx, dy = (b.x - a.x) * reach, (b.y - a.y) * reach
        line = f"M{a.x - dx:g} {a.y - dy:g}L{b.x + dx:g} {b.y + dy:g}"
        yield f'<path {pen}"{7 if view.theme == "paper" else 12}" pathLength="1" d="{line}"/>'
        return
    for index in (index for index in view.winning if 0 <= index < len(boxes)):
        yield _outline(_shape(view.cells[index], view), boxes[index], 6, f'{pen}"7"', 8)


def _in_line(boxes: Sequence[_Box]) -> bool:
    """Whether the sorted cells are neighbours along one straight line."""
    steps = {(round(b.x - a.x), round(b.y - a.y)) for a, b in pairwise(boxes)}
    return len(steps) == 1 and math.hypot(*steps.pop()) < 150


def _notes(notes: Iterable[Note], view: View, boxes: Sequence[_Box], frame: _Box) -> Iterator[str]:
    shown: dict[tuple[int, ...], Note] = {}
    for note in notes:
        if note.path:
            shown.setdefault(note.path, note)
    roomy = frame.width < 500
    for path, note in shown.items():
        end, before = boxes[path[-1]], boxes[path[max(len(path) - 2, 0)]]
        x, y, size = end.x, end.y, 11.5 if roomy else 28.0
        if before != end:
            # Several moves may end on one cell, so each note leans towards where its move began.
            lean = 33 / max(abs(before.x - x), abs(before.y - y), 1)
            dx, dy = (before.x - x) * lean, (before.y - y) * lean
            x, y, size = x + dx * 0.75, y + dy * (0.1 if dx else 1), min(size, 19)
        elif _holds(view.cells[path[-1]]):
            y, size = y + end.height * 0.38, min(size, 17)
        # At this size a tilde and a minus look alike.
        brief = note.brief.replace("~+", "~").replace("~", "≈")
        text = note.text if roomy and before == end and note.outcome else brief
        width = max(len(text) * _LETTER + 0.9, 1.7)
        size = min(size, (48 if before != end else 92) / width)
        colour = _OUTCOMES[note.outcome]
        fill, ink = (colour, "#fff") if note.best else ("#fff", colour)
        paint = f'fill="{fill}" fill-opacity=".92" stroke="{colour}" stroke-width="{size / 14:g}"'
        yield (
            f'<g class="note {note.outcome or "estimate"}">'
            + _outline("circle", _Box(x, y, width * size, size * 1.7), 0, paint)
            + _text(text, x, y, size, ink, ' font-weight="600"')
            + "</g>"
        )


def _describe(cell: Cell, players: Sequence[str]) -> str:
    piece = cell.piece
    if piece is None:
        return f"{cell.name} {cell.text or 'empty'}"
    owner = players[piece.player or 0] if piece.player in range(len(players)) else ""
    symbol = piece.symbol if piece.shape == "text" and piece.symbol != owner else ""
    kind = piece.shape if piece.shape in (*FIGURES, "crowned") else symbol
    return " ".join(filter(None, (cell.name, owner, kind)))


@_remembered
def _area(index: int, cell: Cell, players: tuple[str, ...]) -> str:
    box, target = _box(cell), "" if cell.target is None else f' data-target="{int(cell.target)}"'
    outline = _outline("hex" if cell.shape == "hex" else "square", box, 0, 'fill="none"', 8)
    return (
        f'<g class="cell" data-cell="{index}" data-x="{box.x:g}" data-y="{box.y:g}"{target} '
        f'role="button" aria-label="{_escape(_describe(cell, players))}">{outline}</g>'
    )


def _picture(caption: str, colours: _Colours) -> tuple[_Box, str]:
    """A game with no cells is its caption, with the spaces and line breaks kept."""
    lines = [
        part
        for line in caption.expandtabs().splitlines() or [""]
        for part in ([line] if len(line) <= 48 else _wrap(line, 48))
    ]
    width, height = max(map(len, lines)) * 20 * _LETTER, len(lines) * 26
    fixed = ' font-family="ui-monospace,Menlo,Consolas,monospace" text-anchor="start"'
    texts = (
        _text(line, -width / 2, 13 + 26 * row, 20, colours.ink, f'{fixed} xml:space="preserve"')
        for row, line in enumerate(lines)
    )
    return _Box(0, height / 2, max(width + 48, 320), height + 64), _group("labels", texts)

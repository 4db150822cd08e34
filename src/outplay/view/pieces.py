"""What stands on the cells, as SVG: pieces, seeds, text, and one large piece on a region."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from outplay.view import Cell, Piece, View
from outplay.view.figures import CROWN, FIGURES
from outplay.view.shapes import Box, around, fitted, outline, remembered, text_at
from outplay.view.themes import STONES, Colours

_SEEDS = ("#b5321f", "#1f5fa8", "#23793f", "#6d3a9c", "#f3d03e")
_MOST_SEEDS = 60
"""Any more would be hidden under these."""
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def is_held(cell: Cell) -> bool:
    return bool(cell.piece or cell.text)


def regions_of(view: View, boxes: Sequence[Box]) -> list[tuple[tuple[int, ...], Box, Piece]]:
    """Those that lie on the board, each with the box around its cells."""
    return [
        (cells, around([boxes[index] for index in cells]), piece)
        for cells, piece in (view.regions or {}).items()
        if cells and all(0 <= index < len(boxes) for index in cells)
    ]


def drawn_pieces(view: View, boxes: Sequence[Box], colours: Colours) -> Iterator[str]:
    regions = regions_of(view, boxes)
    covered = {index for cells, _, _ in regions for index in cells}
    for index, (cell, box) in enumerate(zip(view.cells, boxes, strict=True)):
        if is_held(cell) and index not in covered:
            drawn = _content(cell, box, colours, "#fff" if view.theme == "felt" else "#33302a")
            yield f'<g class="piece" data-piece="{index}">{drawn}</g>'
    for cells, box, piece in regions:
        tile = outline("square", box, 1, f'class="plain" fill="{colours.cell}"', 12)
        mark = drawn_piece(piece, Box(box.x, box.y, box.width * 1.2, box.height * 1.2), colours)
        yield f'<g class="piece region" data-piece="{cells[0]}">{tile}{mark}</g>'


def _content(cell: Cell, box: Box, colours: Colours, ink: str) -> str:
    if cell.piece:
        return drawn_piece(cell.piece, box, colours)
    look = ' class="count" font-weight="600"'
    if cell.seeds is None:
        return text_at(cell.text, box.x, box.y, fitted(cell.text, box, 0.42), ink, look)
    size = fitted(cell.text, box, 0.27)
    y = box.y + box.height / 2 - 8 - size * 0.75
    return _seeds(cell.seeds, box) + text_at(cell.text, box.x, y, size, ink, look)


@remembered
def _seeds(number: int, box: Box) -> str:
    """Above their number. A seed stays where it lies when more are sown."""
    unit, drawn = box.size / 100, []
    reach = box.width / 2 - 21 * unit, box.height / 2 - 34 * unit
    for n, (x, y) in enumerate(islice(_heap(*reach, unit), min(max(number, 0), _MOST_SEEDS))):
        colour = _SEEDS[(n + round(box.x + 2 * box.y) // 100) % len(_SEEDS)]
        place = f'cx="{box.x + x:.0f}" cy="{box.y + y - 13 * unit:.0f}" r="{10 * unit:g}"'
        drawn.append(f'<circle class="seed" {place} fill="{colour}"/>')
    return f'<g class="seeds" stroke="#fff9" stroke-width="1.5">{"".join(drawn)}</g>'


def _heap(across: float, down: float, unit: float) -> Iterator[tuple[float, float]]:
    """Places in an ellipse, as in a sunflower from the middle out, and then layer upon layer."""
    for layer in count():
        for n in count():
            radius, angle = 12 * unit * math.sqrt(n + 0.3), n * _GOLDEN_ANGLE + 1.3 * layer
            x, y = radius * math.cos(angle), radius * math.sin(angle)
            if not n or math.hypot(x / across, y / down) <= 1:
                yield x, y
            elif radius > max(across, down):
                break


@remembered
def drawn_piece(piece: Piece, box: Box, colours: Colours) -> str:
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
    if piece.shape == "stick":
        head = "#c8372d" if side is None else colour
        return (
            f'<g {place} stroke="#5c4300" stroke-opacity=".5" stroke-width="2">'
            f'<rect {name} x="-6" y="-28" width="12" height="68" rx="3" fill="#e9bf72"/>'
            f'<ellipse cy="-28" rx="10" ry="13" fill="{head}"/></g>'
        )
    if piece.shape in FIGURES:
        figure, lines = FIGURES[piece.shape]
        dark, light = STONES
        return (
            f'<g {place} stroke-width="3">'
            f'<path {name} d="{figure}" fill="{colour}" stroke="{dark}"/>'
            f'<path d="{lines}" fill="none" stroke="{light if colour == dark else dark}"/></g>'
        )
    if piece.shape == "crowned":
        crown = f'<path {place} d="{CROWN}" fill="#f2b705" stroke="#5c4300" stroke-width="2.5"/>'
        return drawn_piece(replace(piece, shape="disc"), box, colours) + crown
    if piece.shape == "disc":
        return (
            f'<circle {name} cx="{x:g}" cy="{y:g}" r="{size * 0.41:g}" fill="{colour}" '
            f'stroke="#000" stroke-opacity=".35" stroke-width="{size * 0.025:g}"/>'
            f'<circle cx="{x:g}" cy="{y:g}" r="{size * 0.29:g}" fill="none" stroke="#777" '
            f'stroke-opacity=".25" stroke-width="{size * 0.03:g}"/>'
        )
    colour = "#33302a" if side is None else colour
    edge = ' stroke="#23211f" stroke-width="3" paint-order="stroke"' * (colour == STONES[1])
    size = fitted(piece.symbol, box, 0.6)
    return text_at(piece.symbol, x, y, size, colour, f' {name} font-weight="700"{edge}')

"""Boxes, outlines and text as SVG. One cell is 100 units wide."""

import html
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

LETTER = 0.62
"""A letter's usual width, as a share of the font's size."""

# A server draws after every move, and nearly all of a board is as it was the move before.
remembered = lru_cache(maxsize=8192)


class Box(NamedTuple):
    """A rectangle by its centre."""

    x: float
    y: float
    width: float
    height: float

    @property
    def size(self) -> float:
        return min(self.width, self.height)


def around(boxes: Sequence[Box], margin: float = 0) -> Box:
    left = min(box.x - box.width / 2 for box in boxes) - margin
    right = max(box.x + box.width / 2 for box in boxes) + margin
    top = min(box.y - box.height / 2 for box in boxes) - margin
    bottom = max(box.y + box.height / 2 for box in boxes) + margin
    return Box((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


@remembered
def outline(shape: str, box: Box, inset: float, paint: str, rounding: float = 0) -> str:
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


def escaped(text: str) -> str:
    """A game's text as XML, which has no way to write most control codes."""
    return html.escape("".join(char if char.isprintable() else " " for char in str(text)))


def text_at(text: str, x: float, y: float, size: float, fill: str, more: str = "") -> str:
    return (
        f'<text x="{x:g}" y="{y + size * 0.35:g}" font-size="{size:g}" fill="{fill}"{more}>'
        f"{escaped(text)}</text>"
    )


def fitted(text: str, box: Box, share: float) -> float:
    return min(box.size * share, box.width * 0.8 / LETTER / max(len(text), 1))

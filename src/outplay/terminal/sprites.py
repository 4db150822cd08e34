"""Pieces drawn with block characters, at any size."""

import math
from collections.abc import Callable
from functools import lru_cache

Glyph = tuple[str, bool]
"""A character, and whether the piece is its background and not its ink."""

_SAMPLES = [(x, y) for y in range(8) for x in range(4)]

_SHAPES: dict[str, Callable[[float, float], bool]] = {
    "disc": lambda x, y: math.hypot(x, y) < 0.84,
    "ring": lambda x, y: 0.5 < math.hypot(x, y) < 0.84,
    "cross": lambda x, y: abs(abs(x) - abs(y)) < 0.26 and abs(x) + abs(y) < 1.42,
    "pit": lambda x, y: abs(x) ** 3 + abs(y) ** 3 < 0.72,
}

FIGURINES = {"pawn": "♟", "knight": "♞", "bishop": "♝", "rook": "♜", "queen": "♛", "king": "♚"}
"""The solid characters serve both sides, since the colour tells them apart."""

_FIGURE_ROWS = (
    ("       ", "  ▄ ▄  ", "   ▄   ", " ▄ ▄ ▄ ", "▄ ▄ ▄ ▄", "  ▄█▄  "),
    ("  ▄█▄  ", "▄█▀███ ", " ▄█▀█▄ ", " █████ ", "█▄█▄█▄█", "▄▄ █ ▄▄"),
    ("  ▀█▀  ", "▀▀ ███ ", " ▀███▀ ", "  ███  ", " █████ ", "▀█████▀"),
    (" ▄███▄ ", " ▄████ ", " ▄███▄ ", " █████ ", " ▄███▄ ", " ▄███▄ "),
)
FIGURES = dict(zip(FIGURINES, zip(*_FIGURE_ROWS, strict=True), strict=True))
"""The same figures for a cell that has the room, row by row."""


def _mask(inked: Callable[[int, int], bool]) -> int:
    return sum(1 << n for n, (x, y) in enumerate(_SAMPLES) if inked(x, y))


def _blocks() -> dict[Glyph, int]:
    """The samples that each character covers: lower eighths, quadrants, and their negatives."""
    blocks = {
        char: _mask(lambda x, y, eighths=eighths: y >= 8 - eighths)  # type: ignore[misc]
        for eighths, char in enumerate(" ▁▂▃▄▅▆▇")
    }
    blocks |= {
        char: _mask(lambda x, y, bits=bits: bool(bits >> (x // 2 + 2 * (y // 4)) & 1))  # type: ignore[misc]
        for bits, char in {1: "▘", 2: "▝", 4: "▖", 8: "▗", 5: "▌"}.items()
    }
    full = _mask(lambda x, y: True)
    plain = {(char, False): mask for char, mask in blocks.items()}
    return plain | {(char, True): full ^ mask for char, mask in blocks.items()}


_BLOCKS = _blocks()


@lru_cache(maxsize=128)
def sprite(shape: str, width: int, height: int) -> tuple[tuple[Glyph, ...], ...]:
    """A `disc`, `ring`, `cross` or `pit`: for each character, the block that is most like it."""
    inside = _SHAPES[shape]

    def glyph(column: int, row: int) -> Glyph:
        wanted = _mask(
            lambda x, y: inside(
                (2 * (4 * column + x) + 1 - 4 * width) / (4 * width),
                (2 * (8 * row + y) + 1 - 8 * height) / (8 * height),
            )
        )
        return min(_BLOCKS, key=lambda block: (_BLOCKS[block] ^ wanted).bit_count())

    return tuple(tuple(glyph(column, row) for column in range(width)) for row in range(height))

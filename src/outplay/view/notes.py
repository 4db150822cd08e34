"""The coach's labels on a drawing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from outplay.results import Outcome
from outplay.view import View
from outplay.view.pieces import is_held
from outplay.view.shapes import LETTER, Box, outline, text_at

_OUTCOMES = {"win": "#1b7a3d", "draw": "#5d6470", "loss": "#b3261e", None: "#33527f"}
_CROWD, _FEW = 16, 4
"""Of more than a crowd of notes, all but the first few are minor: a small screen hides them."""
_FINE = 1200
"""On a wider board a small screen cannot read even those, and shows their rank in their place."""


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


def drawn_notes(
    notes: Iterable[Note], view: View, boxes: Sequence[Box], frame: Box
) -> Iterator[str]:
    shown: dict[tuple[int, ...], Note] = {}
    for note in notes:
        if note.path:
            shown.setdefault(note.path, note)
    roomy = frame.width < 500
    for rank, (path, note) in enumerate(shown.items()):
        end, before = boxes[path[-1]], boxes[path[max(len(path) - 2, 0)]]
        x, y, size = end.x, end.y, 11.5 if roomy else 28.0
        if before != end:
            # Several moves may end on one cell, so each note leans towards where its move began.
            lean = 33 / max(abs(before.x - x), abs(before.y - y), 1)
            dx, dy = (before.x - x) * lean, (before.y - y) * lean
            x, y, size = x + dx * 0.75, y + dy * (0.1 if dx else 1), min(size, 19)
        elif is_held(view.cells[path[-1]]):
            above = view.cells[path[-1]].seeds is not None  # Their number is below.
            y, size = y + end.height * (-0.42 if above else 0.38), min(size, 17 + 5 * above)
        # At this size a tilde and a minus look alike.
        brief = note.brief.replace("~+", "~").replace("~", "≈")
        text = note.text if roomy and before == end and note.outcome else brief
        width = max(len(text) * LETTER + 0.9, 1.7)
        size = min(size, (48 if before != end else 92) / width)
        colour = _OUTCOMES[note.outcome]
        fill, ink = (colour, "#fff") if note.best else ("#fff", colour)
        paint = f'fill="{fill}" fill-opacity=".92" stroke="{colour}" stroke-width="{size / 14:g}"'
        minor = " minor" * (len(shown) > _CROWD and rank >= _FEW)
        badge = ""
        if frame.width > _FINE and rank < _FEW and before == end:
            disc = outline("circle", end, 3, f'fill="{colour}"')
            number = text_at(str(rank + 1), end.x, end.y, 70, "#fff", ' font-weight="700"')
            badge = f'<g class="rank" display="none">{disc}{number}</g>'
        yield (
            f'<g class="note {note.outcome or "estimate"}{minor}">'
            + outline("circle", Box(x, y, width * size, size * 1.7), 0, paint)
            + text_at(text, x, y, size, ink, ' font-weight="600"')
            + f"{badge}</g>"
        )

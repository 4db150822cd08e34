"""Shows a position, a match or an analysis as a board in Jupyter.

A user's game has no base class of ours, so the display is registered
with the running IPython, and for every object. Outside IPython this module does nothing.
"""

import sys
from typing import Any

from outplay import notation
from outplay.errors import GameError
from outplay.game import rules
from outplay.match import Match, sheet_of
from outplay.results import Analysis
from outplay.view import View
from outplay.view.notes import Note

_MAX_LISTED = 24


def svg_of(shown: object) -> str | None:
    """The board of a position, a match or an analysis; None for anything else."""
    from outplay.view import svg

    if isinstance(shown, Analysis):
        return _analysis(shown)
    if isinstance(shown, Match):
        sheet = sheet_of(shown)
        view = notation.view_of(sheet.position)
        before = notation.view_of(sheet.positions[-2]).paths if sheet.history else None
        last = before[sheet.history[-1]] if before else ()
        return svg.render(view, last=last, footer=_caption(view))
    position: Any = shown
    try:
        rules.check_position(position)
    except GameError:
        return None
    view = notation.view_of(position)
    return svg.render(view, footer=_caption(view))


def _caption(view: View) -> list[str]:
    return view.caption.splitlines() if view.cells else []


def _analysis(analysis: Analysis) -> str:
    """Each value on its cell. The best, and those with no cell of their own, are listed below."""
    from outplay import coach
    from outplay.view import svg

    view = notation.view_of(analysis.position)
    paths = view.paths or {}
    notes = []
    lines: list[str] = []
    taken: set[tuple[int, ...]] = {()}
    for value in coach.values_of(analysis):
        path = paths[value.move]
        notes.append(Note(path, value.words, value.short, value.outcome, value.best))
        if path in taken or not lines:
            lines.append(f"{value.text}: {value.words}")
        taken.add(path)
    if len(lines) > _MAX_LISTED:
        lines[_MAX_LISTED:] = [f"and {len(lines) - _MAX_LISTED} more"]
    heading = f"Values for {view.players[analysis.perspective]}"
    return svg.render(view, notes=notes, footer=[*_caption(view), heading, *lines])


def _register() -> None:
    get_shell = getattr(sys.modules.get("IPython"), "get_ipython", None)
    shell = get_shell() if get_shell else None
    if shell is None:
        return
    formatter = shell.display_formatter.formatters["image/svg+xml"]

    get_method = sys.modules["IPython.utils.dir2"].get_real_method

    def register(kind: type) -> None:
        def draw(shown: Any) -> Any:
            # This printer hides a subclass's own method and any earlier printer, so ask them.
            own = get_method(shown, "_repr_svg_")
            return own() if own else svg_of(shown) or (earlier(shown) if earlier else None)

        earlier = formatter.for_type(kind, draw)

    register(object)
    register(tuple)
    formatter.for_type(Match, svg_of)


_register()

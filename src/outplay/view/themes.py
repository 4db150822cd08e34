"""The colours of each theme in a drawing."""

from typing import NamedTuple

from outplay.view import SEAT_COLOURS, View


class Colours(NamedTuple):
    board: str
    cell: str
    shaded: str
    line: str
    ink: str
    players: tuple[str, ...]
    last: str


STONES = ("#23211f", "#f8f5ee")
_THEMES = {
    "paper": Colours(
        "#e7e2d6", "#fffdf8", "#d6d0c1", "#8d8675", "#575143", ("#d9482b", "#1d6fc2"), "#f2b705"
    ),
    "wood": Colours("#ddb372", "#ecce9a", "#bd8d51", "#70502a", "#43300f", STONES, "#d9482b"),
    "felt": Colours("#17583a", "#2c8c5c", "#237349", "#17583a", "#e2f3e9", STONES, "#f2b705"),
    "frame": Colours(
        "#2458c5", "#eef2fa", "#b4c3e4", "#17398a", "#eef2fa", ("#e23d32", "#f7c626"), "#17398a"
    ),
    "ivory": Colours(
        "#ddb372", "#f0d9ae", "#b5864f", "#70502a", "#43300f", STONES[::-1], "#d9482b"
    ),
}


def colours_of(view: View) -> Colours:
    colours = _THEMES.get(view.theme, _THEMES["paper"])
    return colours if len(view.players) <= 2 else colours._replace(players=SEAT_COLOURS)

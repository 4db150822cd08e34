"""The colours of the app and of each board theme."""

from dataclasses import dataclass, replace
from functools import lru_cache

from outplay.results import Outcome
from outplay.view import SEAT_COLOURS, View

BACKGROUND = "#161512"
SURFACE = "#262421"
TEXT = "#d6d3cd"
MUTED = "#8f8b84"
ACCENT = "#4a9fe8"
GOOD = "#6fae35"
BAD = "#e0524d"
GOLD = "#f0c040"

OUTCOMES: dict[Outcome | None, str] = {"win": GOOD, "draw": "#a9b4c0", "loss": BAD, None: MUTED}


@dataclass(frozen=True)
class Palette:
    board: str
    shade: str
    hole: str
    line: str
    ink: str
    players: tuple[str, ...]


PALETTES = {
    "paper": Palette("#2e2b27", "#1e1c19", "#423e38", "#6b665e", "#e8e4dc", ("#5eb1f5", "#f7a34f")),
    "wood": Palette("#d3a765", "#b4864a", "#8c6232", "#8c6232", "#1c1812", ("#15130f", "#fffdf6")),
    "felt": Palette("#2f8552", "#297748", "#1d5a36", "#1d5a36", "#f2f5ef", ("#121212", "#f6f6f0")),
    "frame": Palette("#2458c4", "#1d48a3", "#12151f", "#163a86", "#f2f5ff", ("#ef4a42", "#fad23c")),
    "ivory": Palette("#c39a5e", "#9a6d3a", "#8c6232", "#8c6232", "#1c1812", ("#ffffff", "#0d0b08")),
}


def palette_of(view: View) -> Palette:
    colours = PALETTES.get(view.theme, PALETTES["paper"])
    return colours if len(view.players) <= 2 else replace(colours, players=SEAT_COLOURS)


@lru_cache(maxsize=512)
def blend(base: str, tint: str, share: float) -> str:
    """A colour that lies that share of the way from `base` to `tint`."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes(round(old + (new - old) * share) for old, new in pairs).hex()

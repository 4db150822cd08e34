"""The built-in games. Each uses only what a user's game may use."""

_NAMES = (
    "tictactoe",
    "connect4",
    "mnk",
    "gomoku",
    "reversi",
    "ultimate",
    "qubic",
    "kalah",
    "nim",
    "breakthrough",
    "chess",
    "draughts",
    "pig",
    "ur",
    "rolit",
    "peg",
)

BUILT_IN = {name: f"outplay.games.{name}:game" for name in _NAMES}

"""Write a game's rules in plain Python; get a native-speed opponent and solver."""

from outplay import hooks
from outplay import notebook as notebook
from outplay.engine import Engine, perft
from outplay.engine.model import Model
from outplay.errors import (
    GameError,
    GameOver,
    IllegalMove,
    InvalidInput,
    OutOfTurn,
    OutplayError,
    UnknownGame,
    Unsolved,
)
from outplay.game import U64, U128, U256, Move, Position, Unsigned
from outplay.learning import learn
from outplay.loading import load
from outplay.match import Match, Result, new_match
from outplay.notation import from_text, move_text, position_text, replay, view_of
from outplay.results import Analysis, Row, Solution, Statistics
from outplay.view import Cell, Label, Piece, View, grid

__version__ = "0.1.0"

__all__ = [
    "U64",
    "U128",
    "U256",
    "Analysis",
    "Cell",
    "Engine",
    "GameError",
    "GameOver",
    "IllegalMove",
    "InvalidInput",
    "Label",
    "Match",
    "Model",
    "Move",
    "OutOfTurn",
    "OutplayError",
    "Piece",
    "Position",
    "Result",
    "Row",
    "Solution",
    "Statistics",
    "UnknownGame",
    "Unsigned",
    "Unsolved",
    "View",
    "from_text",
    "grid",
    "hooks",
    "learn",
    "load",
    "move_text",
    "new_match",
    "perft",
    "position_text",
    "replay",
    "view_of",
]

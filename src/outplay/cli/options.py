"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from outplay.game import Position
from outplay.loading import load
from outplay.notation import from_text, replay

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A name such as connect4 or connect4:columns=9,rows=5, or my_game.py."
    ),
]
Moves = Annotated[
    str, typer.Option("--moves", metavar="MOVES", help='Play these first: 4453 or "b2 a1".')
]
Start = Annotated[
    str | None,
    typer.Option("--position", metavar="TEXT", help="Start from this position, as one line."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
Plain = Annotated[bool, typer.Option("--plain", help="Talk line by line, as through a pipe.")]
Seconds = Annotated[
    float | None, typer.Option("--seconds", metavar="S", help="Limit each search to this time.")
]
Nodes = Annotated[
    int | None,
    typer.Option("--nodes", metavar="N", help="Limit each search to this many positions."),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="Make the computer's choices repeat.")
]
Threads = Annotated[int, typer.Option("--threads", metavar="N", help="Threads for each search.")]
Memory = Annotated[
    str, typer.Option("--memory", metavar="SIZE", help="The most memory for a search's tables.")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
]
Workers = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", help="Processes to use. The default is all cores."),
]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Add results to this file, and resume from it."),
]


def position_of(game: str, position: str | None = None, moves: str = "") -> Position:
    """The position that GAME, `--position` and `--moves` name together."""
    start = load(game)
    return replay(start if position is None else from_text(start, position), moves)

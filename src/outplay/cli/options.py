"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from outplay.errors import InvalidInput
from outplay.game import Position
from outplay.loading import load
from outplay.notation import from_text, replay


def option(usage: str, text: str) -> Any:
    """`usage` is as --help shows it: `--nodes N`."""
    name, _, value = usage.partition(" ")
    return typer.Option(name, metavar=value or None, help=text)


def argument(usage: str, text: str) -> Any:
    return typer.Argument(metavar=usage, help=text)


Game = Annotated[
    str, argument("GAME", "A name such as connect4 or connect4:columns=9,rows=5, or my_game.py.")
]
Moves = Annotated[str, option("--moves MOVES", 'Play these first: 4453 or "b2 a1".')]
Start = Annotated[str | None, option("--position TEXT", "Start from this position, as one line.")]
Json = Annotated[bool, option("--json", "Print JSON, one object a line.")]
Plain = Annotated[bool, option("--plain", "Talk line by line, as through a pipe.")]
Seconds = Annotated[float | None, option("--seconds S", "Limit each search to this time.")]
Nodes = Annotated[int | None, option("--nodes N", "Limit each search to this many positions.")]
Seed = Annotated[int | None, option("--seed N", "Make the computer's choices repeat.")]
Threads = Annotated[int, option("--threads N", "Threads for each search.")]
Memory = Annotated[str, option("--memory SIZE", "The most memory for a search's tables.")]
UseBook = Annotated[bool, option("--book/--no-book", "Look positions up in the game's book.")]
Scheduler = Annotated[str | None, option("--scheduler ADDRESS", "Run on this Dask cluster.")]
Workers = Annotated[
    int | None, option("--workers N", "Processes to use. The default is all cores.")
]
Out = Annotated[Path | None, option("--out FILE", "Add results to this file, and resume from it.")]


def position_of(game: str, position: str | None = None, moves: str = "") -> Position:
    """The position that GAME, `--position` and `--moves` name together."""
    start = load(game)
    try:
        return replay(start if position is None else from_text(start, position), moves)
    except InvalidInput as error:
        from outplay.cli.opening import pasted

        return pasted(game, position, moves, error).position

"""`outplay perft`."""

import time
from typing import Annotated

from outplay.cli import options
from outplay.cli.options import argument
from outplay.cli.output import print_json, progress
from outplay.engine import perft
from outplay.engine.limits import whole_number
from outplay.search.primitives import MAX_DEPTH


def command(
    game: options.Game,
    depth: Annotated[int, argument("DEPTH", "The longest lines to count.")],
    moves: options.Moves = "",
    position: options.Start = None,
    as_json: options.Json = False,
) -> None:
    """Count the lines of play of each length up to DEPTH. A finished game is not extended."""
    start = options.position_of(game, position, moves)
    whole_number("DEPTH", depth, 0, MAX_DEPTH)
    if not as_json:
        print(f"{'depth':>5}  {'positions':>17}  {'seconds':>8}")
    for length in range(min(1, depth), depth + 1):
        began = time.perf_counter()
        with progress(f"Counting to depth {length}"):
            count = perft(start, length)
        seconds = time.perf_counter() - began
        if as_json:
            print_json({"depth": length, "positions": count, "seconds": round(seconds, 6)})
        else:
            print(f"{length:>5}  {count:>17,}  {seconds:>8.2f}", flush=True)

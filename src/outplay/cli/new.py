"""`outplay new`."""

import shlex
from pathlib import Path
from typing import Annotated

from outplay.checking.template import write_game
from outplay.cli.options import argument


def command(
    name: Annotated[str, argument("NAME", "The game's name, such as my_game, or a path.")],
) -> None:
    """Write a small working game to NAME.py, as a start for your own."""
    path = write_game(Path(name))
    typed = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    print(f"Wrote {path}. Next:\n  outplay play {typed}\n  outplay check {typed}")

"""`outplay engine --protocol gomocup|gtp`"""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from outplay.cli.options import Threads
from outplay.errors import InvalidInput, printable
from outplay.loading import GameSpec
from outplay.match import new_match
from outplay.protocols.brain import Brain
from outplay.protocols.gomocup_engine import GomocupEngine
from outplay.protocols.gomocup_manager import GomocupManager
from outplay.protocols.gtp_engine import GtpEngine
from outplay.records.record import spec_of
from outplay.records.squares import board_of

_LONGEST_LINE = 10_000


def command(
    protocol: Annotated[str, typer.Option("--protocol", metavar="NAME", help="gomocup or gtp.")],
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="GAME", help="reversi (GTP's default), gomoku or gomoku:exact=true."
        ),
    ] = None,
    player: Annotated[
        str, typer.Option("--player", metavar="LEVEL", help="easy, medium, hard or best.")
    ] = "best",
    seconds: Annotated[
        float | None,
        typer.Option(
            "--seconds", metavar="S", help="The most time for a move, whatever the clock."
        ),
    ] = None,
    threads: Threads = 1,
) -> None:
    """Play for a board or a tournament manager, over stdin and stdout.

    A move takes the time that the manager allows, or a second if it sets no limit.
    """
    protocol = protocol.strip().lower()
    if protocol not in ("gomocup", "gtp"):
        raise InvalidInput(f'Unknown protocol "{printable(protocol)}". Choose gomocup or gtp.')
    brain = Brain(player, seconds, threads)
    match = new_match(GameSpec.parse(game or ("reversi" if protocol == "gtp" else "gomoku")))
    board = board_of(spec_of(match))
    engine: GtpEngine | GomocupEngine
    if protocol == "gomocup":
        engine = GomocupEngine(brain, GomocupManager.check(board, match).exact)
    elif board and board.columns == board.rows:
        engine = GtpEngine(brain, board)
    else:
        raise InvalidInput("GTP carries reversi and gomoku, and no other game.")
    for answer in engine.answers(_commands()):
        print(answer, end="", flush=True)


def _commands() -> Iterator[str]:
    """The lines of stdin. An endless one is cut short."""
    while line := sys.stdin.buffer.readline(_LONGEST_LINE):
        tail = line
        while tail and not tail.endswith(b"\n"):
            tail = sys.stdin.buffer.readline(_LONGEST_LINE)
        yield line.decode(errors="replace")

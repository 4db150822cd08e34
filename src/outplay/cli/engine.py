"""`outplay engine --protocol gomocup|gtp`"""

import os
import sys
from typing import Annotated

from outplay.cli.options import Threads, argument, option
from outplay.errors import InvalidInput, printable
from outplay.files.stdin import read_line
from outplay.game.rules import require_duel
from outplay.loading import GameSpec
from outplay.match import new_match
from outplay.protocols.gomocup_engine import GomocupEngine
from outplay.protocols.gomocup_manager import GomocupManager
from outplay.protocols.gtp_engine import GtpEngine
from outplay.protocols.player import ClockedPlayer
from outplay.protocols.stopwatch import process_age
from outplay.records.record import spec_of
from outplay.records.squares import board_of


def command(
    protocol: Annotated[str, option("--protocol NAME", "gomocup or gtp.")],
    game: Annotated[
        str | None, argument("GAME", "reversi (GTP's default), gomoku or gomoku:exact=true.")
    ] = None,
    player: Annotated[str, option("--player LEVEL", "easy, hard, best@depth=4, an aim…")] = "best",
    seconds: Annotated[
        float | None, option("--seconds S", "The most time for a move, whatever the clock.")
    ] = None,
    threads: Threads = 1,
) -> None:
    """Play for a board or a tournament manager, over stdin and stdout.

    A move takes the time that the manager allows, or a second if it sets no limit.
    """
    protocol = protocol.strip().lower()
    if protocol not in ("gomocup", "gtp"):
        raise InvalidInput(f'Unknown protocol "{printable(protocol)}". Choose gomocup or gtp.')
    computer = ClockedPlayer(player, seconds, threads)
    match = new_match(GameSpec.parse(game or ("reversi" if protocol == "gtp" else "gomoku")))
    require_duel(match.start, "GTP" if protocol == "gtp" else "The Gomocup protocol")
    board = board_of(spec_of(match))
    engine: GtpEngine | GomocupEngine
    if protocol == "gomocup":
        engine = GomocupEngine(computer, GomocupManager.check(board, match).exact, process_age())
    elif board and board.columns == board.rows:
        engine = GtpEngine(computer, board, process_age())
    else:
        raise InvalidInput("GTP carries reversi and gomoku, and no other game.")
    for answer in engine.answers(iter(read_line, None)):
        print(answer, end="", flush=True)
    # Python would wait for the compiler, and a manager does not wait that long for its process.
    if engine.dismissed and sys.stdin is sys.__stdin__:
        os._exit(0)

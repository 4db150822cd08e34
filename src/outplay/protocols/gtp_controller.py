"""Asks an outside engine for its moves over GTP, version 2."""

import math
import re

from outplay.errors import InvalidInput, printable
from outplay.match import Match
from outplay.protocols import vertices
from outplay.protocols.process import Process
from outplay.records import squares
from outplay.records.record import registered_start
from outplay.records.squares import Geometry, Square

_COLOURS = ("black", "white")


class GtpController:
    """Keeps one engine's board in step with a match."""

    FAREWELL = "quit\n"

    def __init__(self, process: Process, seconds: float) -> None:
        self._process = process
        self._seconds = seconds
        self._board: Geometry | None = None
        self._told: list[tuple[int, Square | None]] = []

    @staticmethod
    def check(board: Geometry | None, match: Match) -> Geometry:
        """The match's board, if the protocol can carry its game."""
        if board is None or not board.columns == board.rows <= vertices.MAX_GTP_SIZE:
            raise InvalidInput(
                f"A gtp: engine plays reversi, or gomoku on a square board of up to "
                f"{vertices.MAX_GTP_SIZE} lines, and no other game."
            )
        if board.exact:
            raise InvalidInput("GTP cannot ask for exactly five in a row. A gomocup: engine can.")
        if match.start != registered_start(board.spec):
            raise InvalidInput("GTP cannot set up a position. Give the moves that lead to it.")
        return board

    def prepare(self, board: Geometry, match: Match) -> bool:
        """Make the engine ready for the match's position. False if it must be run anew for that."""
        played = list(squares.placed(match))
        if self._board != board or self._told != played[: len(self._told)]:
            self._begin(board)
        for player, square in played[len(self._told) :]:
            command = f"play {_COLOURS[player]} {vertices.vertex(board, square)}"
            # Some Othello engines must be told of a pass; others pass by themselves and refuse it.
            self._ask(command, optional=square is None)
            self._told.append((player, square))
        return True

    def move(self, board: Geometry, match: Match) -> tuple[Square | None, str]:
        """The engine's move, and how it wrote it."""
        assert match.turn is not None
        answer = self._ask(f"genmove {_COLOURS[match.turn]}")
        if answer.lower() == "resign":
            raise self._process.fault("resigned", "resignation")
        square = vertices.read_vertex(board, answer)
        self._told.append((match.turn, square))
        return square, answer

    def _begin(self, board: Geometry) -> None:
        if self._board is None:
            self._process.name = printable(self._ask("name")) or self._process.name
        if self._board != board:
            self._ask(f"set_game {'Othello' if board.game == 'reversi' else 'Gomoku'}", True)
            self._ask(f"boardsize {board.columns}")
        self._ask("clear_board")
        seconds = math.ceil(self._seconds)
        # Edax takes the main time for that of each move. Any other engine would add it on.
        main = seconds if self._process.name.lower().startswith("edax") else 0
        self._ask(f"time_settings {main} {seconds} 1", optional=True)
        self._board, self._told = board, []

    def _ask(self, command: str, optional: bool = False) -> str:
        self._process.send(command + "\n")
        # Engines print banners and logs among their answers.
        while not (answer := re.fullmatch(r"([=?])\d*(?:\s+(.*))?", self._process.receive())):
            pass
        while self._process.receive():
            pass
        if answer[1] == "?" and not optional:
            raise self._process.fault(f'refused "{command}": {printable(answer[2] or "no reason")}')
        return answer[2] or ""

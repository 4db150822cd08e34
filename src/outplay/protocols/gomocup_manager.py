"""Asks an outside brain for its moves over Gomocup's protocol."""

import re

from outplay.errors import InvalidInput, printable
from outplay.match import Match
from outplay.protocols import vertices
from outplay.protocols.process import Process
from outplay.records import squares
from outplay.records.squares import Geometry, Square

UNLIMITED = 2_147_483_647
"""The `time_left` of a match with no limit."""

_ANSWER = re.compile(r"OK\b|ERROR\b|UNKNOWN\b|SUGGEST\b|-?\d", re.IGNORECASE)


class GomocupManager:
    """Keeps one brain's board in step with a match."""

    FAREWELL = "END\r\n"

    def __init__(self, process: Process, seconds: float) -> None:
        self._process = process
        self._seconds = seconds
        self._board: Geometry | None = None
        self._told: dict[Square, int] = {}
        """The stones that the brain knows of: 1 for its own, 2 for the opponent's."""

    @staticmethod
    def check(board: Geometry | None, match: Match) -> Geometry:
        """The match's board, if the protocol can carry its game."""
        if board is None or board.game != "gomoku":
            raise InvalidInput("A gomocup: engine plays gomoku, and no other game.")
        return board

    def prepare(self, board: Geometry, match: Match) -> bool:
        """Make the brain ready for the match's position. False if it must be run anew for that."""
        if self._board is None:
            size = f"{board.columns},{board.rows}"
            command = f"START {board.rows}" if board.columns == board.rows else f"RECTSTART {size}"
            if not (answer := self._ask(command)).upper().startswith("OK"):
                raise self._process.fault(f'refused "{command}": {printable(answer)}')
        elif self._board != board:
            return False
        elif self._only_new_stone(_stones(match)):
            return True
        elif not self._ask("RESTART").upper().startswith("OK"):
            return False
        self._board, self._told = board, {}
        self._send(
            f"INFO timeout_turn {max(1, round(self._seconds * 1000))}",
            "INFO timeout_match 0",
            f"INFO rule {int(board.exact)}",
        )
        return True

    def move(self, board: Geometry, match: Match) -> tuple[Square | None, str]:
        """The brain's move, and how it wrote it."""
        stones = _stones(match)
        self._send(f"INFO time_left {UNLIMITED}")
        if new := self._only_new_stone(stones):
            answer = self._ask(f"TURN {vertices.point(new)}")
        elif stones:
            lines = [f"{vertices.point(square)},{whose}" for square, whose in stones.items()]
            answer = self._ask("BOARD", *lines, "DONE")
        else:
            answer = self._ask("BEGIN")
        if answer.upper().startswith("SUGGEST"):
            answer = self._ask(f"PLAY {vertices.point(vertices.read_point(answer[7:]))}")
        square = vertices.read_point(answer)
        self._told = {**stones, square: 1}
        return square, answer

    def _only_new_stone(self, stones: dict[Square, int]) -> Square | None:
        new = stones.items() - self._told.items()
        if len(new) != 1 or len(stones) != len(self._told) + 1:
            return None
        square, whose = new.pop()
        return square if whose == 2 else None

    def _send(self, *lines: str) -> None:
        self._process.send("".join(line + "\r\n" for line in lines))

    def _ask(self, *lines: str) -> str:
        self._send(*lines)
        # What is no answer is a MESSAGE, a DEBUG line or a banner.
        while not _ANSWER.match(answer := self._process.receive()):
            pass
        return answer


def _stones(match: Match) -> dict[Square, int]:
    """The stones in the order of play, as the player to move sees them."""
    played = {square: player for player, square in squares.placed(match) if square}
    stones = squares.stones_of(match.start) | played
    return {square: 1 if player == match.turn else 2 for square, player in stones.items()}

"""outplay as a Gomocup brain."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version

from outplay.errors import InvalidInput, OutplayError, printable
from outplay.game import rules
from outplay.protocols import vertices
from outplay.protocols.gomocup_manager import UNLIMITED
from outplay.protocols.player import ClockedPlayer, share_of
from outplay.protocols.stopwatch import Stopwatch
from outplay.records import squares
from outplay.records.record import registered_start
from outplay.records.squares import Geometry, Square

_OWN, _OPPONENTS = 1, 2


class GomocupEngine:
    """Answers a manager's commands.

    It keeps the stones, not a line of play: BOARD gives them in any order, and the rule may come
    after them.
    """

    def __init__(self, computer: ClockedPlayer, exact: bool = False, spent: float = 0) -> None:
        """`spent` is the seconds that have gone already, and count towards the first move."""
        self._computer = computer
        self._board: Geometry | None = None
        self._stones: dict[Square, int] = {}
        self.dismissed = False
        self._exact = exact
        self._info: dict[str, int] = {}
        self._prepared: Geometry | None = None
        self._watch = Stopwatch(spent)

    def answers(self, lines: Iterable[str]) -> Iterator[str]:
        """The reply to each command that has one, up to END."""
        lines = self._watch.stopped_for(lines)
        stream = filter(None, (line.strip("\ufeff \t\r\n") for line in lines))
        commands: dict[str, Callable[[str], str | None]] = {
            "START": lambda size: self._start(f"{size},{size}"),
            "RECTSTART": self._start,
            "RESTART": lambda _: self._restart(),
            "BEGIN": lambda _: self._reply(self._stones),
            "TURN": lambda point: self._reply(self._with(self._stones, point, _OPPONENTS)),
            "BOARD": lambda _: self._set_board(stream),
            "PLAY": self._play,
            "TAKEBACK": self._take_back,
            "INFO": self._note,
            "ABOUT": lambda _: f'name="outplay", version="{version("outplay")}"',
            "SWAP2BOARD": lambda _: self._decline_swap2(stream),
        }
        for line in stream:
            word, rest = (*line.split(maxsplit=1), "", "")[:2]
            if word.upper() == "END":
                self.dismissed = True
                return
            try:
                command = commands.get(word.upper())
                answer = command(rest) if command else f"UNKNOWN {printable(word)}"
            except OutplayError as error:
                answer = f"ERROR {error}"
            if answer:
                yield answer + "\n"
            # Compiling cannot be called off, so it waits for the rule, which may follow START.
            if self._exact or "rule" in self._info:
                self._prepare()
        self._prepare()

    def _prepare(self) -> None:
        with suppress(InvalidInput):  # The next move reports it.
            if (board := self._under_the_rule()) != self._prepared:
                self._prepared = board
                self._computer.prepare(registered_start(board.spec))

    def _started(self) -> Geometry:
        if self._board is None:
            raise InvalidInput("There is no board yet. Send START first.")
        return self._board

    def _under_the_rule(self) -> Geometry:
        rule = self._info.get("rule", int(self._exact))
        if rule not in (0, 1):
            raise InvalidInput("Only rules 0 and 1 are played: no renju, caro or continuous game.")
        return replace(self._started(), exact=rule == 1)

    def _start(self, size: str) -> str:
        if not re.fullmatch(r"\s*[0-9]{1,4}\s*,\s*[0-9]{1,4}", size):
            raise InvalidInput("Give the board's size, as in START 20 or RECTSTART 20,15.")
        board = Geometry("gomoku", *vertices.read_point(size))
        registered_start(board.spec)  # It refuses a size that cannot be played.
        # A limit may come before the first START, and is then kept.
        if self._board:
            self._restart()
        self._board = board
        return "OK"

    def _restart(self) -> str:
        self._started()
        self._stones = {}
        self._info.pop("time_left", None)
        return "OK"

    def _note(self, text: str) -> None:
        """The manager reads no reply to INFO, so a limit that we cannot keep is reported later."""
        found = re.fullmatch(r"(\w+)\s+(-?[0-9]{1,20})", text.lower())
        if found and found[1] == "max_memory":
            self._computer.limit_memory(max(0, int(found[2])))
        elif found and found[1] in ("rule", "timeout_turn", "timeout_match", "time_left"):
            self._info[found[1]] = int(found[2])

    def _with(self, stones: dict[Square, int], point: str, whose: int) -> dict[Square, int]:
        board, square = self._started(), vertices.read_point(point)
        if not (0 <= square[0] < board.columns and 0 <= square[1] < board.rows):
            raise InvalidInput(f"{vertices.point(square)} is off the board.")
        if square in stones:
            raise InvalidInput(f"{vertices.point(square)} is taken.")
        return {**stones, square: whose}

    def _set_board(self, stream: Iterator[str]) -> str | None:
        lines = _up_to_done(stream)
        if lines is None:
            return None
        stones: dict[Square, int] = {}
        for line in lines:
            point, _, whose = line.rpartition(",")
            if whose.strip() not in ("1", "2"):
                raise InvalidInput(f'"{printable(line)}" is not a stone: x,y,1 or x,y,2.')
            stones = self._with(stones, point, int(whose))
        return self._reply(stones)

    def _decline_swap2(self, stream: Iterator[str]) -> str:
        _up_to_done(stream)
        return "UNKNOWN SWAP2BOARD"

    def _play(self, point: str) -> str:
        self._stones = self._with(self._stones, point, _OWN)
        return vertices.point(vertices.read_point(point))

    def _take_back(self, point: str) -> str:
        if not self._stones.pop(vertices.read_point(point), None):
            raise InvalidInput(f"{printable(point)} is empty.")
        return "OK"

    def _reply(self, stones: dict[Square, int]) -> str:
        board, us = self._under_the_rule(), len(stones) % 2
        seats = {square: us if whose == _OWN else 1 - us for square, whose in stones.items()}
        position = squares.with_stones(board, seats, us)
        if rules.result_of(position) is not None:
            raise InvalidInput("The game is over.")
        allowed = self._allowance(board.columns * board.rows - len(stones))
        square = squares.squares_of(position)[self._computer.move(position, allowed, self._watch)]
        assert square
        self._stones = {**stones, square: _OWN}
        spent = self._watch.lap()
        if (left := self._time_left()) is not None:
            self._info["time_left"] = left - round(spent * 1000)
        return vertices.point(square)

    def _time_left(self) -> int | None:
        left = self._info.get("time_left", self._info.get("timeout_match") or UNLIMITED)
        return None if left >= UNLIMITED or self._info.get("timeout_match") == 0 else left

    def _allowance(self, empty_squares: int) -> float | None:
        # A slow start comes out of the whole game's time, not out of one move's share of it.
        left, spent = self._time_left(), self._watch.spent * 1000
        limits = [] if left is None else [spent + share_of(left - spent, empty_squares)]
        limits += [self._info["timeout_turn"]] if "timeout_turn" in self._info else []
        return min(limits) / 1000 if limits else None


def _up_to_done(stream: Iterator[str]) -> list[str] | None:
    """The lines before DONE, or None if the input ends first."""
    lines: list[str] = []
    for line in stream:
        if line.upper() == "DONE":
            return lines
        if len(lines) < 10_000:
            lines.append(line)
    return None

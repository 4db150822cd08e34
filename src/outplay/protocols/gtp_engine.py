"""outplay as a GTP engine, for Othello and Gomoku. It follows version 2 of the protocol."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version

from outplay.errors import IllegalMove, InvalidInput, OutplayError
from outplay.match import new_match
from outplay.protocols import vertices
from outplay.protocols.player import ClockedPlayer, share_of
from outplay.protocols.stopwatch import Stopwatch
from outplay.records import othello, squares
from outplay.records.squares import Geometry

_GAMES = {"othello": othello.BOARD, "reversi": othello.BOARD, "gomoku": Geometry("gomoku", 15, 15)}
_COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}


@dataclass
class _Clock:
    """One side's time: main time, then periods of so many seconds for so many stones."""

    left: float
    period: float
    period_stones: int
    stones: int = 0
    """The stones still to play in `left`, or 0 in main time."""

    def allowance(self, empty_squares: int) -> float:
        if self.stones:
            return self.left / self.stones
        overtime = self.period / self.period_stones if self.period_stones else 0
        return share_of(self.left, empty_squares) + overtime

    def charge(self, seconds: float) -> None:
        """Keep the time ourselves, as a controller need not send `time_left`."""
        self.left -= seconds
        if not self.stones and self.left <= 0 and self.period_stones:
            self.left, self.stones = self.left + self.period, self.period_stones
        if self.stones == 1:
            self.left, self.stones = self.period, self.period_stones
        elif self.stones:
            self.stones -= 1


class GtpEngine:
    """Answers a controller's commands."""

    def __init__(self, computer: ClockedPlayer, board: Geometry, spent: float = 0) -> None:
        """`spent` is the seconds that have gone already, and count towards the first move."""
        self._computer = computer
        self._watch = Stopwatch(spent)
        self.dismissed = False
        self._time: _Clock | None = None
        self._begin(board)
        self._commands: dict[str, tuple[int, Callable[..., str | None]]] = {
            "protocol_version": (0, lambda: "2"),
            "name": (0, lambda: "outplay"),
            "version": (0, lambda: version("outplay")),
            "known_command": (1, lambda name: str(name in self._commands).lower()),
            "list_commands": (0, lambda: "\n".join(self._commands)),
            "quit": (0, lambda: None),
            "list_games": (0, lambda: "Othello\nGomoku"),
            "set_game": (1, self._set_game),
            "boardsize": (1, self._boardsize),
            "clear_board": (0, self._clear_board),
            "komi": (1, self._komi),
            "play": (2, self._play),
            "genmove": (1, self._genmove),
            "reg_genmove": (1, self._reg_genmove),
            "undo": (0, self._undo),
            "time_settings": (3, self._time_settings),
            "time_left": (3, self._time_left),
            "final_score": (0, self._final_score),
            "showboard": (0, self._showboard),
        }

    def answers(self, lines: Iterable[str]) -> Iterator[str]:
        """The response to each command, up to `quit`."""
        for line in self._watch.stopped_for(lines):
            words = re.sub(r"[\0-\x08\n-\x1f\x7f\ufeff]", "", line).partition("#")[0].split()
            if not words:
                continue
            number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
            try:
                yield f"={number} {self._run(words) or ''}\n\n"
            except OutplayError as error:
                yield f"?{number} {error}\n\n"
            if words[:1] == ["quit"]:
                self.dismissed = True
                return

    def _run(self, words: list[str]) -> str | None:
        if not words or words[0] not in self._commands:
            raise InvalidInput("unknown command")
        count, command = self._commands[words[0]]
        if len(words) <= count:
            raise InvalidInput("syntax error")
        return command(*words[1 : count + 1])

    def _begin(self, board: Geometry) -> None:
        self._match = new_match(board.spec)
        self._board = board
        self._undo_to: list[int] = []
        self._wind_clocks()

    def _wind_clocks(self) -> None:
        self._clocks = {player: replace(self._time) for player in (0, 1) if self._time}

    def _clear_board(self) -> None:
        self._begin(self._board)
        self._computer.prepare(self._match.position)

    def _set_game(self, name: str) -> None:
        if name.lower() not in _GAMES:
            raise InvalidInput("unsupported game")
        if _GAMES[name.lower()].game != self._board.game:
            self._begin(_GAMES[name.lower()])

    def _boardsize(self, text: str) -> None:
        size = _whole(text)
        if size > vertices.MAX_GTP_SIZE or (self._board.game == "reversi" and size != 8):
            raise InvalidInput("unacceptable size")
        try:
            self._begin(replace(self._board, columns=size, rows=size))
        except InvalidInput:
            raise InvalidInput("unacceptable size") from None
        self._computer.prepare(self._match.position)

    def _komi(self, text: str) -> None:
        """The protocol requires it, and neither game has one."""
        _number(text)

    def _play(self, colour: str, vertex: str) -> None:
        player, plies = _player(colour), len(self._match.history)
        try:
            squares.place(self._match, vertices.read_vertex(self._board, vertex), vertex, player)
        except IllegalMove:
            raise InvalidInput("illegal move") from None
        except InvalidInput:
            raise InvalidInput("syntax error") from None
        self._undo_to.append(plies)

    def _genmove(self, colour: str) -> str:
        vertex = self._suggest(colour)
        self._play(colour, vertex)
        spent = self._watch.lap()
        if clock := self._clocks.get(_player(colour)):
            clock.charge(spent)
        return vertex

    def _reg_genmove(self, colour: str) -> str:
        vertex = self._suggest(colour)
        self._watch.lap()
        return vertex

    def _suggest(self, colour: str) -> str:
        player = _player(colour)
        match = new_match(self._match.position)
        if match.turn not in (player, None) and squares.must_pass(match.position):
            squares.place(match, None, "pass")
        if match.result or (match.turn == player and squares.must_pass(match.position)):
            return "pass"
        if match.turn != player:
            raise InvalidInput(f"it is {squares.COLOURS[1 - player].lower()}'s turn")
        empty = self._board.columns * self._board.rows - len(squares.stones_of(match.position))
        clock = self._clocks.get(player)
        allowed = clock.allowance(empty) if clock else None
        move = self._computer.move(match.position, allowed, self._watch)
        return vertices.vertex(self._board, squares.squares_of(match.position)[move])

    def _undo(self) -> None:
        if not self._undo_to:
            raise InvalidInput("cannot undo")
        plies = self._undo_to.pop()
        while len(self._match.history) > plies:
            self._match.undo()

    def _time_settings(self, main: str, period: str, stones: str) -> None:
        clock = _Clock(_number(main), _number(period), _whole(stones))
        # Overtime for no stones means no limit; controllers send three zeros for that too.
        unlimited = (clock.period and not clock.period_stones) or not (clock.left or clock.period)
        if not clock.period:
            clock.period_stones = 0
        self._time = None if unlimited else clock
        self._wind_clocks()

    def _time_left(self, colour: str, seconds: str, stones: str) -> None:
        player, left, count = _player(colour), _number(seconds), _whole(stones)
        clock = self._clocks.setdefault(player, _Clock(0, 0, 0))
        clock.left, clock.stones = left, count

    def _final_score(self) -> str:
        result = self._match.result
        if result is None:
            raise InvalidInput("cannot score")
        return "0" if result.winner is None else f"{'BW'[result.winner]}+{abs(result.margin)}"

    def _showboard(self) -> str:
        board, stones = self._board, squares.stones_of(self._match.position)
        lines = ["   " + " ".join(vertices.vertex(board, (x, 0))[0] for x in range(board.columns))]
        for y in range(board.rows):
            row = " ".join("XO."[stones.get((x, y), 2)] for x in range(board.columns))
            lines.append(f"{vertices.vertex(board, (0, y))[1:]:>2} {row}")
        return "\n" + "\n".join(lines)


def _player(colour: str) -> int:
    if colour.lower() not in _COLOURS:
        raise InvalidInput("syntax error")
    return _COLOURS[colour.lower()]


def _whole(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise InvalidInput("syntax error")
    return int(text)


def _number(text: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,10}(\.[0-9]*)?|\.[0-9]+)", text):
        raise InvalidInput("syntax error")
    return float(text)

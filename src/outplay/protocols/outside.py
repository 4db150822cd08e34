"""An outside engine in a seat."""

import math
import os
import shlex
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.game import Move, Position
from outplay.game.rules import require_duel
from outplay.game.values import same
from outplay.loading import GameSpec
from outplay.match import Match, new_match
from outplay.match.players import Player, read_player
from outplay.match.players import is_outside as is_outside
from outplay.protocols.gomocup_manager import GomocupManager
from outplay.protocols.gtp_controller import GtpController
from outplay.protocols.process import EngineFault, Process
from outplay.records import squares
from outplay.records.record import spec_of

_PROTOCOLS: dict[str, type[GtpController | GomocupManager]] = {
    "gtp": GtpController,
    "gomocup": GomocupManager,
}


class OutsideEngine:
    """A player function that asks another program. Close it, or use it in a `with`.

    The spec is `gtp:COMMAND` or `gomocup:COMMAND`. It runs that command, so it must be the local
    user's. The engine is told that it has `seconds` for a move, and is waited for until
    `patience`. When it gives no legal move, it is ended and `EngineFault` is raised.
    """

    def __init__(self, spec: str, seconds: float = 1.0, patience: float | None = None) -> None:
        if not is_outside(spec):
            raise InvalidInput(f'"{printable(spec)}" is neither gtp:COMMAND nor gomocup:COMMAND.')
        self._spec, self._seconds = spec, seconds
        self._patience = 3 * seconds + 10 if patience is None else patience
        if not (0 < seconds < math.inf and self._patience > 0):
            raise InvalidInput("An outside engine's seconds and patience must be more than 0.")
        protocol, _, command = spec.partition(":")
        self._protocol = _PROTOCOLS[protocol.strip().lower()]
        self._command = _words(command)
        self._game: tuple[Match, squares.Geometry] | None = None
        self._running: tuple[Process, GtpController | GomocupManager] | None = None
        self._lock = threading.Lock()

    @property
    def name(self) -> str:
        """What the engine calls itself, once it has said so; else its program's name."""
        return self._running[0].name if self._running else Path(self._command[0]).name

    def follow(self, match: Match) -> None:
        """Play in this match from now on. A protocol needs the moves, not the position alone."""
        require_duel(match.start, "An outside engine")
        self._game = match, self._protocol.check(squares.board_of(spec_of(match)), match)
        if not (self._running and self._running[0].running):
            self._run()

    def __call__(self, position: Position) -> Move:
        if self._game is None or not same(self._game[0].position, position):
            raise InvalidInput(f"{self.name} is not in this match. Call follow(match) first.")
        if squares.must_pass(position):
            return squares.move_at(position, None, "pass")
        try:
            return self._ask(*self._game)
        except BaseException:
            # After Ctrl-C too: its answer would be taken for that to the next question.
            self._end("")
            raise

    def close(self) -> None:
        """End the program. A wait for its move, on another thread, ends with `EngineFault`."""
        self._game = None
        self._end(self._protocol.FAREWELL)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy runs a program of its own, once it is told to `follow` a match."""
        return type(self), (self._spec, self._seconds, self._patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, match: Match, board: squares.Geometry) -> Move:
        assert self._running
        process, speaker = self._run() if self._running[0].ended else self._running
        process.allow(self._patience)
        if not speaker.prepare(board, match):
            process, speaker = self._run()
            process.allow(self._patience)
            speaker.prepare(board, match)
        process.allow(self._patience)
        try:
            square, written = speaker.move(board, match)
            return squares.move_at(match.position, square, written)
        except IllegalMove as error:
            raise EngineFault(
                f"{self.name} made an illegal move: {error}", "illegal move"
            ) from None
        except InvalidInput as error:
            raise EngineFault(f"{self.name} gave no move: {error}", "protocol error") from None

    def _run(self) -> tuple[Process, GtpController | GomocupManager]:
        self._end(self._protocol.FAREWELL)
        with self._lock:
            if self._game is None:
                raise EngineFault(f"{self.name} was closed.", "crash")
            process = Process(self._command, self.name)
            self._running = process, self._protocol(process, self._seconds)
            return self._running

    def _end(self, farewell: str) -> None:
        with self._lock:
            if self._running:
                self._running[0].end(farewell)


def _words(command: str) -> list[str]:
    """A command's words, split as a shell would. No shell runs it."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InvalidInput(f'Cannot read the command "{printable(command)}": {error}.') from None
    if not words:
        raise InvalidInput('An outside engine needs its command, as in "gtp:gtp-rhino -l 3".')
    name = os.path.expanduser(words[0])  # noqa: PTH111 (a Path would drop a leading "./")
    # Debian installs engines in /usr/games, which is not on every user's PATH.
    program = shutil.which(name) or shutil.which(name, path="/usr/games")
    if program is None:
        hint = f" For the file in this folder, write ./{name}" if Path(name).is_file() else ""
        cause = "it is not executable" if os.sep in name and hint else "there is no such program"
        raise InvalidInput(
            f"Cannot run {printable(name, 200)}: {cause}.{hint * (os.sep not in name)}"
        )
    return [program, *words[1:]]


def opened(player: Player, seconds: float | None, engines: ExitStack) -> Player:
    """An outside engine, which the stack will close, if the text names one; else the player."""
    if not isinstance(player, str) or (named := read_player(player)).kind != "outside":
        return player
    seconds = named.limits.get("seconds", seconds or 1.0)
    return engines.enter_context(OutsideEngine(named.spec, seconds))


@contextmanager
def open_match(
    game: str | Path | GameSpec | Position,
    players: Sequence[Player],
    seed: int | None = None,
    *,
    auto: bool = True,
    **options: Any,
) -> Iterator[Match]:
    """`new_match` whose players may be outside engines, which are closed on leaving the `with`."""
    with ExitStack() as engines:
        seats = [opened(player, options.get("seconds"), engines) for player in players]
        match = new_match(game, seats, seed, auto=False, **options)
        for seat in seats:
            if isinstance(seat, OutsideEngine):
                seat.follow(match)
        match.auto = auto
        while auto and match.computer_to_move:
            match.step()
        yield match

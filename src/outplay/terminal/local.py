"""A table on this machine: one `Match` after another, with computers thinking on a thread."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from outplay.errors import InvalidInput, OutplayError, printable
from outplay.game import Move
from outplay.match import Match, new_match
from outplay.players import HUMAN, Player
from outplay.terminal.table import Listener, State


class LocalTable:
    """A `Table` that can also be paused, stepped and saved.

    A rematch swaps the seats and begins with the `opening` again; `welcome` is told of it first.
    """

    engine_help = True

    def __init__(
        self,
        match: Match,
        *,
        opening: Sequence[Move] = (),
        welcome: Callable[[Match], None] = lambda match: None,
    ) -> None:
        self.match = match
        self.finished: list[Match] = []
        """The games before this one."""
        self.pace = 0.0
        """The least time that a computer's move takes, so that a person can follow it."""
        self.paused = False
        self.fault: Exception | None = None
        """What a game or a player raised, which closed the table."""
        self._opening, self._welcome = tuple(opening), welcome
        self._points = (0.0, 0.0)
        self._names = _names(match.players)
        self._steps = 0
        self._cautioned: Match | None = None
        self._autosave: Path | None = None
        self._file: Path | None = None
        self._closed = False
        self._listener: Listener = lambda state, message: None
        self._changed = threading.Condition()
        self._stale = threading.Event()
        self._thinker = threading.Thread(target=self._think, daemon=True)

    def open(self, listener: Listener) -> None:
        with self._changed:
            self._listener = listener
            listener(self._state(), "")
        self._thinker.start()

    def play(self, move: Move) -> None:
        with self._changed:
            self.match.play(move)
            self._tell()

    def undo(self) -> None:
        with self._changed:
            self.match.undo()
            self.paused = HUMAN not in self.match.players
            self._tell()

    def resign(self) -> None:
        with self._changed:
            mine, turn = self._state().mine, self.match.turn
            if not mine:
                raise InvalidInput("Two computers are playing, so there is no seat to give up.")
            self.match.resign(turn if turn is not None and turn in mine else mine[0])
            self._tell()

    def rematch(self) -> None:
        with self._changed:
            last = self.match
            if not last.result:
                raise InvalidInput("The game is still on. Finish it or resign first.")
            match = new_match(
                last.start,
                last.players[::-1],
                None if last.seed is None else last.seed + 1,
                auto=False,
                moves=self._opening,
                seconds=last.seconds,
                engine=last.engine,
            )
            match.game = last.game
            self._welcome(match)
            self._points, self._names = self._score()[::-1], self._names[::-1]
            self.finished.append(last)
            self.match = match
            self._file = self._autosave and _unused(self._autosave)
            self._tell()

    def answer(self, yes: bool) -> None:
        raise InvalidInput("Nobody has asked a question.")

    def pause(self, paused: bool) -> None:
        """Hold the computers, or let them go on."""
        with self._changed:
            self.paused, self._steps = paused, 0
            self._tell()

    def step(self) -> None:
        """Pause after one more move."""
        with self._changed:
            self.paused, self._steps = True, self._steps + 1
            self._listener(self._state(), "")
            self._changed.notify()

    def free_file(self) -> Path:
        """Where this game was last saved, or else a name that no file has."""
        name = Path(self.match.game.name.partition(":")[0]).stem if self.match.game else "game"
        return self._file or _unused(Path(f"{name}.json"))

    def save(self, path: Path, *, replace: bool = False, keep_saving: bool = False) -> None:
        """Write the game's record. Only `replace` lets it overwrite a file of another game."""
        from outplay import records

        with self._changed:
            if not replace and path != self._file and _is_taken(path):
                raise InvalidInput(
                    f"{printable(str(path), 200)} already exists. Choose another name."
                )
            records.save(self.match, path)
            self._file = path
            if keep_saving:
                self._autosave = path

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._stale.set()
            self._changed.notify()
        if self._thinker.ident:
            # A search stops at once. A compile or a player function cannot, and is left behind.
            self._thinker.join(0.5)

    def _score(self) -> tuple[float, float]:
        result = self.match.result
        if result is None:
            return self._points
        first = 0.5 if result.winner is None else 1 - result.winner
        return self._points[0] + first, self._points[1] + 1 - first

    def _state(self) -> State:
        return State.of(
            self.match,
            mine=tuple(seat for seat in (0, 1) if self.match.players[seat] == HUMAN),
            names=self._names,
            title=str(self.match.game or type(self.match.start).__name__),
            round=len(self.finished) + 1,
            score=self._score(),
            status=str(self.fault or ""),
            closed=self.fault is not None,
        )

    def _tell(self, message: str = "") -> None:
        """After each change: drop the thinking that it has made stale, save, and show it."""
        self._stale.set()
        self._changed.notify()
        if self._autosave and self._file:
            try:
                self.save(self._file)
            except OutplayError as error:
                message = f"{message} {error}".strip()
        self._listener(self._state(), message)

    def _wanted(self) -> bool:
        return self._closed or (
            self.match.computer_to_move and (not self.paused or self._steps > 0)
        )

    def _think(self) -> None:
        while not self.fault:
            with self._changed:
                self._changed.wait_for(self._wanted)
                if self._closed:
                    return
                match, stale = self.match, threading.Event()
                self._stale, due = stale, time.monotonic() + (0 if self.paused else self.pace)
            try:
                move = match.think(stop=stale)
                stale.wait(due - time.monotonic())
                with self._changed:
                    if not stale.is_set():
                        caveat = self._caveat()
                        match.play(move, match.turn)
                        self._steps = 0 if match.result else max(0, self._steps - 1)
                        self._tell(caveat)
            except Exception as error:
                with self._changed:
                    if not stale.is_set():
                        self._fail(error)

    def _caveat(self) -> str:
        """Said once in a game, when a computer that has just thought could not prove its aim."""
        match = self.match
        player = match.players[match.turn or 0]
        aims = isinstance(player, str) and player.startswith("aim:")
        if not aims or match.engine.statistics.exact or self._cautioned is match:
            return ""
        self._cautioned = match
        return f"{player} goes by an estimate until it can solve the game."

    def _fail(self, error: Exception) -> None:
        """An outside engine's fault has a `reason`, and forfeits. Any other ends the sitting."""
        reason, turn = getattr(error, "reason", None), self.match.turn
        if isinstance(error, OutplayError) and reason and turn is not None:
            self.match.forfeit(turn, reason)
            self._tell(str(error))
        else:
            self.fault = error
            self._listener(self._state(), "")


def _names(players: Sequence[Player]) -> tuple[str, str]:
    if all(player == HUMAN for player in players):
        return "Player 1", "Player 2"

    def name(player: Player) -> str:
        if isinstance(player, str):
            return "You" if player == HUMAN else f"Computer ({player})"
        return str(getattr(player, "name", None) or getattr(player, "__name__", "Computer"))

    return name(players[0]), name(players[1])


def _is_taken(path: Path) -> bool:
    try:
        return path.expanduser().is_file() and path.expanduser().stat().st_size > 0
    except (OSError, RuntimeError):
        return False  # Writing it will fail too, and name the cause.


def _unused(path: Path) -> Path:
    """The path, or else game-2.json, game-3.json and so on."""
    free, number = path, 1
    while _is_taken(free):
        number += 1
        free = path.with_stem(f"{path.stem}-{number}")
    return free

"""A table on this machine: a series, with computers thinking on a thread."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from outplay.errors import InvalidInput, OutOfTurn, OutplayError, printable
from outplay.game import Move
from outplay.match import Match, decide, sheet_of
from outplay.match.players import HUMAN, Player
from outplay.match.series import Series
from outplay.terminal.table import Listener, TableState


class LocalTable:
    """A `Table` that can also be paused, stepped and saved. `names` replace the usual ones."""

    engine_help = True

    def __init__(
        self, match: Match, *, opening: Sequence[Move] = (), names: Sequence[str] = ()
    ) -> None:
        self.finished: list[Match] = []
        """The games before this one."""
        self.pace = 0.0
        """The least time that a computer's move takes, so that a person can follow it."""
        self.paused = False
        self.fault: Exception | None = None
        """What a game or a player raised, which closed the table."""
        self._first, self._series = match, Series(sheet_of(match), tuple(opening))
        self._names = names or [""] * len(match.players)
        self._steps = self._cautioned_round = 0
        self._autosave: Path | None = None
        self._file: Path | None = None
        self._closed = False
        self._listener: Listener = lambda state, message: None
        self._changed = threading.Condition()
        self._stale = threading.Event()
        self._thinker = threading.Thread(target=self._think, daemon=True)

    @property
    def match(self) -> Match:
        """A copy of the game as it stands."""
        first, series = self._first, self._series
        seed = None if first.seed is None else first.seed + series.round - 1
        players = series.seated(first.players)
        return Match(series.sheet, first.game, players, seed, first.seconds, first.engine)

    def open(self, listener: Listener) -> None:
        with self._changed:
            self._listener = listener
            listener(self._state(), "")
        self._thinker.start()

    def play(self, move: Move) -> None:
        with self._changed:
            seat = self._series.sheet.mover()
            if seat not in self._humans():
                raise OutOfTurn("It is the computer's turn.")
            self._tell(self._series.play(move, seat))

    def undo(self) -> None:
        with self._changed:
            series = self._series.undo(self._humans() or range(len(self._names)))
            self.paused = not self._humans()
            self._tell(series)

    def resign(self) -> None:
        with self._changed:
            if not self._humans():
                raise InvalidInput("Only computers are playing, so there is no seat to give up.")
            self._tell(self._series.resign(self._humans()))

    def rematch(self) -> None:
        with self._changed:
            series = self._series.rematch()
            self.finished.append(self.match)
            self._file = self._autosave and _unused(self._autosave)
            self._tell(series)

    def answer(self, yes: bool) -> None:
        raise InvalidInput("Nobody has asked a question.")

    def pause(self, paused: bool) -> None:
        """Hold the computers, or let them go on."""
        with self._changed:
            self.paused, self._steps = paused, 0
            self._tell(self._series)

    def step(self) -> None:
        """Pause after one more move."""
        with self._changed:
            self.paused, self._steps = True, self._steps + 1
            self._listener(self._state(), "")
            self._changed.notify()

    def free_file(self) -> Path:
        """Where this game was last saved, or else a name that no file has."""
        game = self._first.game
        name = Path(game.name.partition(":")[0]).stem if game else "game"
        return self._file or _unused(Path(f"{name}.json"))

    def save(self, path: Path, *, replace: bool = False, keep_saving: bool = False) -> None:
        """Write the game's record. Only `replace` lets it overwrite a file of another game."""
        from outplay import records

        with self._changed:
            if not replace and path != self._file and _is_taken(path):
                raise InvalidInput(
                    f"{printable(str(path), 200)} already exists. Choose another name."
                )
            records.save(records.record_of(self.match, self._series.seated(self._names)), path)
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

    def _humans(self) -> tuple[int, ...]:
        players = self._series.seated(self._first.players)
        return tuple(seat for seat, player in enumerate(players) if player == HUMAN)

    def _state(self) -> TableState:
        return TableState(
            self._series,
            mine=self._humans(),
            names=self._series.seated(_shown(self._first.players, self._names)),
            title=_title(self._first),
            status=str(self.fault or ""),
            closed=self.fault is not None,
        )

    def _tell(self, series: Series, message: str = "") -> None:
        """Take a change: drop the thinking that it has made stale, save, and show it."""
        self._series = series
        self._stale.set()
        self._changed.notify()
        if self._autosave and self._file:
            try:
                self.save(self._file)
            except OutplayError as error:
                message = f"{message} {error}".strip()
        self._listener(self._state(), message)

    def _wanted(self) -> bool:
        due = self._series.sheet.turn not in (None, *self._humans())
        return self._closed or (due and (not self.paused or self._steps > 0))

    def _think(self) -> None:
        while not self.fault:
            stale = threading.Event()
            try:
                with self._changed:
                    self._changed.wait_for(self._wanted)
                    if self._closed:
                        return
                    self._stale, due = stale, time.monotonic() + (0 if self.paused else self.pace)
                    match, seat = self.match, self._series.sheet.mover()
                    show_to_engines(match)
                move, proven = decide(match, match.players[seat], stale)
                stale.wait(due - time.monotonic())
                with self._changed:
                    if not stale.is_set():
                        series = self._series.play(move, seat)
                        self._steps = 0 if series.sheet.result else max(0, self._steps - 1)
                        self._tell(series, "" if proven else self._caveat(match.players[seat]))
            except Exception as error:
                with self._changed:
                    if not stale.is_set():
                        self._fail(error)

    def _caveat(self, player: Player) -> str:
        """Said once in a game, when a computer could not prove its aim."""
        aims = isinstance(player, str) and player.startswith("aim:")
        if not aims or self._cautioned_round == self._series.round:
            return ""
        self._cautioned_round = self._series.round
        return f"{player} goes by an estimate until it can solve the game."

    def _fail(self, error: Exception) -> None:
        """An outside engine's fault has a `reason`, and forfeits. Any other ends the series."""
        reason, turn = getattr(error, "reason", None), self._series.sheet.turn
        if isinstance(error, OutplayError) and reason and turn is not None:
            self._tell(self._series.forfeit(turn, reason), str(error))
        else:
            self.fault = error
            self._listener(self._state(), "")


def show_to_engines(match: Match) -> None:
    """An outside engine needs the match, and refuses one that its protocol cannot carry."""
    for player in match.players:
        if follow := getattr(player, "follow", None):
            follow(match)


def _shown(players: Sequence[Player], names: Sequence[str]) -> list[str]:
    def usual(seat: int, player: Player) -> str:
        if not isinstance(player, str):
            return str(getattr(player, "name", None) or getattr(player, "__name__", "Computer"))
        if player == HUMAN:
            return f"Player {seat + 1}" if players.count(HUMAN) > 1 else "You"
        return f"Computer ({player})"

    return [names[seat] or usual(seat, player) for seat, player in enumerate(players)]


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


def _title(match: Match) -> str:
    """A file's folder is left out, or there would be no room for its name."""
    if match.game is None:
        return type(match.start).__name__
    return str(replace(match.game, name=Path(match.game.name).name))

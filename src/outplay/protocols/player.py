"""Our side of either protocol: one computer player that keeps to a time and a memory limit."""

import contextlib
import importlib

import psutil

from outplay.engine import Engine
from outplay.engine.limits import check_seconds
from outplay.errors import InvalidInput
from outplay.game import Move, Position
from outplay.match import Match
from outplay.match.players import HUMAN, read_level
from outplay.protocols.stopwatch import Stopwatch

_MIB = 1 << 20
_TABLES = 128 * _MIB
"""It fits Gomocup's 350 MB."""
_HEADROOM = 72 * _MIB
"""What a search takes beside its tables, with some to spare. A 20×20 board takes the most."""
_COMPILER = 96 * _MIB
"""What compiling takes while it goes on."""
_USUAL_SECONDS = 1.0
_SHORTEST = 0.001
_LAG = 0.03
"""What the pipes, the scheduler and the search's last steps take."""
_LAG_IN_PYTHON = 0.25
"""Its first ply cannot be cut short, and it shares the interpreter with the compiler."""


class ClockedPlayer:
    """Chooses the moves that `outplay engine` gives."""

    def __init__(
        self, player: str = "best", seconds: float | None = None, threads: int = 1
    ) -> None:
        self._player = read_level(player)
        if self._player.spec == HUMAN:
            raise InvalidInput("An engine's player is a level or an aim, such as best.")
        check_seconds(seconds)
        if self._player.spec != "easy":
            # Managers allow more time for the start than for a move, which would have to load it.
            importlib.import_module("outplay.search.compiling")
        self._seconds = seconds
        self._threads = threads
        self._engine = Engine(threads=threads, memory=_TABLES)
        self._memory_limit = 0
        self._fitted_for = 0, 0
        """The limit and the compiler's reserve for which the tables were sized."""

    def prepare(self, position: Position) -> None:
        """Start to compile the game. A manager's patience may be short, so this does not wait."""
        with contextlib.suppress(InvalidInput):
            self._prepare(position, wait=False)

    def _prepare(self, position: Position, wait: bool) -> bool:
        """Whether the search is native. Raises `InvalidInput` if the memory limit is too small."""
        if self._player.spec == "easy":
            return True
        self._engine.wait = wait
        compiled = self._engine.prepare(position) == "native" or wait
        # Only once the code is compiled is it known how much that takes.
        wanted = self._memory_limit, 0 if compiled or not self._memory_limit else _COMPILER
        if wanted != self._fitted_for:
            self._fit_memory(*wanted)
            self._fitted_for = wanted
        return compiled

    def limit_memory(self, size: int) -> None:
        """Keep the whole process within so many bytes from the next move on; 0 is no limit."""
        self._memory_limit = size

    def move(self, position: Position, allowed: float | None, watch: Stopwatch) -> Move:
        """A move, before the stopwatch shows `allowed` seconds."""
        timed = allowed is not None or self._seconds
        lag = _LAG if self._prepare(position, wait=not timed) else _LAG_IN_PYTHON
        seconds = self._seconds or _USUAL_SECONDS
        if allowed is not None:
            safe = 0.9 * allowed - lag - watch.spent
            seconds = max(_SHORTEST, min(safe, self._seconds or safe))
        player = str(self._player.within(seconds) if timed else self._player)
        return Match(position, None, (player, player), None, seconds, self._engine).think()

    def _fit_memory(self, limit: int, reserve: int) -> None:
        self._resize(_TABLES)  # The old tables go first, so that they are not counted.
        needed = psutil.Process().memory_info().rss + _HEADROOM
        spare = limit - needed if limit else _TABLES
        if spare < _MIB:
            raise InvalidInput(f"max_memory is too small: outplay needs {needed // _MIB + 2} MiB.")
        self._resize(max(_MIB, min(spare - reserve, _TABLES)))

    def _resize(self, memory: int) -> None:
        self._engine = Engine(threads=self._threads, memory=memory, wait=self._engine.wait)


def share_of(seconds: float, empty_squares: int) -> float:
    """One move's share of the time for a whole game."""
    return seconds / (min(empty_squares // 2, 25) + 2)

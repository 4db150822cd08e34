"""Each kind of entrant at the board.

A user's function or policies run in a process of their own, so whatever they do costs only a game.
"""

import random
import sys
import threading
import time
from collections.abc import Hashable, Sequence
from types import FrameType
from typing import TypeAlias

from outplay import notation
from outplay.engine import Engine
from outplay.errors import IllegalMove, InvalidInput, OutplayError
from outplay.game import Move, Position, rules
from outplay.game.moves import Stored
from outplay.game.values import copy_of, key_of
from outplay.loading import GameSpec
from outplay.match import Match, sheet_of
from outplay.match.levels import Turn, choose
from outplay.match.players import LoadedPlayer, MoveLimits, Player, PlayerSpec, load_player
from outplay.protocols import EngineFault, OutsideEngine
from outplay.workers.child import Child, Died, TimedOut, pulse

_START = 120.0
"""The seconds that a user's code gets to load and to compile."""


Seat: TypeAlias = "_LevelSeat | _Outside | _Guarded"
"""A player function that serves game after game. `begin` shows it each match, and `close` ends it.
A move that it fails to give is an `EngineFault`."""


def seat_for(
    entrant: PlayerSpec, game: GameSpec, memory: str, timeout: float, book: bool = True
) -> Seat:
    if entrant.kind == "outside":
        return _Outside(entrant, timeout)
    if entrant.kind == "level":
        return _LevelSeat(entrant, Engine(memory=memory, book=book))
    return _Guarded(entrant, game, memory, timeout)


def _search(
    player: Player,
    limits: MoveLimits,
    engine: Engine,
    position: Position,
    keys: Sequence[Hashable],
    seed: str,
) -> Move | str:
    rng = random.Random(f"{seed}/{len(keys)}")
    return choose(player, Turn(position, keys, engine, rng, repeatable=True, given=limits)).move


class _LevelSeat:
    def __init__(self, entrant: PlayerSpec, engine: Engine) -> None:
        self._entrant, self._engine = entrant, engine

    def begin(self, match: Match, seed: str) -> None:
        self._match, self._seed = match, seed
        self._engine.clear()

    def __call__(self, position: Position, /) -> Move | str:
        level, keys = self._entrant, sheet_of(self._match).keys
        return _search(level.spec, level.limits, self._engine, position, keys, self._seed)

    def close(self) -> None:
        pass


class _Outside(OutsideEngine):
    def __init__(self, entrant: PlayerSpec, timeout: float) -> None:
        seconds = entrant.limits.get("seconds", 1.0)
        super().__init__(entrant.spec, seconds, seconds + timeout)

    def begin(self, match: Match, seed: str) -> None:
        self.follow(match)


class _Guarded:
    def __init__(self, entrant: PlayerSpec, game: GameSpec, memory: str, timeout: float) -> None:
        self._setup = (entrant, game, memory)
        self._timeout = timeout
        self._child: Child | None = None

    def begin(self, match: Match, seed: str) -> None:
        self._match, self._seed, self._told = match, seed, 0

    def __call__(self, position: Position, /) -> Move | str:
        news = sheet_of(self._match).stored(self._told)
        self._told += len(news)
        fresh = not (self._child and self._child.alive)
        child = self._child = Child() if fresh or not self._child else self._child
        try:
            if fresh:
                child.call(_Mover, *self._setup, timeout=_START)
                news = sheet_of(self._match).stored()
            move = child.call(_Mover.move, self._seed, news, timeout=self._timeout)
            return notation.read_move(position, move)
        except OutplayError as error:
            # Whatever went wrong may have left its state broken, so the next game starts afresh.
            child.close(gently=False)
            reasons = {TimedOut: "timeout", Died: "crash", IllegalMove: "illegal move"}
            raise EngineFault(str(error), reasons.get(type(error), "error")) from None
        finally:
            child.log_warnings()

    def close(self) -> None:
        if self._child:
            self._child.close(gently=False)


class _Mover:
    """In the child: a user's function, or an engine with the user's policies."""

    def __init__(self, entrant: PlayerSpec, game: GameSpec, memory: str) -> None:
        random.seed(0)
        self._start = self._position = game.start()
        self._keys, self._seed = [key_of(self._start)], ""
        self._asked: float | None = None
        self._player = load_player(entrant, self._start, memory)
        assert isinstance(self._player, LoadedPlayer)
        self._code = self._player.code
        if isinstance(self._code, Engine):
            self._engine = self._code
            threading.Thread(target=self._watch, daemon=True).start()

    def move(self, seed: str, news: Sequence[Stored]) -> Stored:
        keys, begins = self._keys, seed != self._seed
        if begins:
            self._seed, self._position, keys[1:] = seed, self._start, []
        for move in news:
            self._position = rules.after(self._position, notation.read_move(self._position, move))
            keys.append(key_of(self._position))
        position = self._position
        random.seed(f"{seed}/{len(keys)}")
        if callable(self._code):
            found = self._code(copy_of(position))
        else:
            if begins:
                self._engine.clear()
            self._asked = time.monotonic()
            found = _search(self._player, {}, self._engine, position, keys, seed)
            self._asked = None
        return notation.stored_move(position, notation.read_move(position, found))

    def _watch(self) -> None:
        """A search that still counts positions is slow, not hung. So is one that is compiling."""
        before, call_before = self._engine.statistics, None
        while True:
            time.sleep(0.1)
            now, call, asked = self._engine.statistics, self._policy_call(), self._asked
            if asked is not None:
                # A search's clock stands still until its code is compiled. The compiler tries the
                # policies out, and can hang in one too.
                compiling = now.seconds == before.seconds and time.monotonic() - asked < _START
                if now.nodes != before.nodes or (compiling and not (call and call is call_before)):
                    pulse()
            before, call_before = now, call

    def _policy_call(self) -> FrameType | None:
        """The call of a policy that Python is in the middle of, if any."""
        codes = [getattr(policy, "__code__", None) for policy, _ in self._engine.policies]
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        while frame and frame.f_code not in codes:
            frame = frame.f_back
        return frame


def _try_loading(entrant: PlayerSpec, game: GameSpec) -> None:
    load_player(entrant, game.start())


def check_entrant(entrant: PlayerSpec, match: Match) -> None:
    """Refuse a player that could never take its seat: a slip of the user's is no forfeit."""
    if entrant.kind == "outside":
        with _Outside(entrant, _START) as seat:
            seat.follow(match)
    elif entrant.kind != "level":
        child = Child(leader=True)
        try:
            child.call(_try_loading, entrant, match.game, timeout=_START)
        except (Died, TimedOut) as error:
            raise InvalidInput(f"{entrant.name} could not be loaded: {error}.") from None
        finally:
            child.close(gently=False)

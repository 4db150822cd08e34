"""Each kind of entrant at the board.

A user's function or policies run in a process of their own, so whatever they do costs only a game.
"""

import inspect
import logging
import random
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any, Protocol

from outplay import notation, players, protocols, rules
from outplay.arena.child import Child, Died, Hung, pulse
from outplay.arena.entrants import OWN, Budget, Entrant
from outplay.engine import Engine
from outplay.errors import IllegalMove, InvalidInput, OutplayError, UnknownGame, printable
from outplay.game import Move, Position
from outplay.loading import GameSpec, find_maker
from outplay.match import Match

_log = logging.getLogger("outplay")

_START = 120.0
"""The seconds that a user's code gets to load and to compile."""


class Forfeit(OutplayError):
    """The player to move loses the game."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class Seat(Protocol):
    """A player function that serves game after game."""

    def begin(self, match: Match, seed: str) -> None: ...

    def __call__(self, position: Position, /) -> Move | str:
        """The move in the match that has begun, or a `Forfeit`."""

    def close(self) -> None: ...


def seat_for(entrant: Entrant, game: GameSpec, memory: str, timeout: float) -> Seat:
    if entrant.kind == "outside":
        return _Outside(entrant, timeout)
    if entrant.kind == "level":
        return _Level(entrant, Engine(memory=memory))
    return _Guarded(entrant, game, memory, timeout)


def plain(move: Move) -> Move:
    """A move in built-in ints, as a game's own enums mean nothing in another process."""
    return tuple(map(int, move)) if isinstance(move, tuple) else int(move)


@dataclass(frozen=True)
class _Turn(players.Turn):
    budget: Budget

    def limits(self) -> dict[str, Any]:
        return dict(self.budget)


def _search(entrant: Entrant, engine: Engine, line: Sequence[Position], seed: str) -> Move | str:
    chance = random.Random(f"{seed}/{len(line)}")
    return players.choose(
        entrant.spec, _Turn(line, engine, chance, True, None, None, entrant.limits)
    )


class _Level:
    def __init__(self, entrant: Entrant, engine: Engine) -> None:
        self._entrant, self._engine = entrant, engine

    def begin(self, match: Match, seed: str) -> None:
        self._match, self._seed = match, seed
        self._engine.clear()

    def __call__(self, position: Position, /) -> Move | str:
        return _search(self._entrant, self._engine, self._match.positions, self._seed)

    def close(self) -> None:
        pass


class _Outside:
    def __init__(self, entrant: Entrant, timeout: float) -> None:
        seconds = entrant.limits.get("seconds", 1.0)
        self._engine = protocols.OutsideEngine(entrant.spec, seconds, seconds + timeout)

    def begin(self, match: Match, seed: str) -> None:
        self._engine.follow(match)

    def __call__(self, position: Position, /) -> Move | str:
        try:
            return self._engine(position)
        except protocols.EngineFault as fault:
            raise Forfeit(fault.reason, str(fault)) from None

    def close(self) -> None:
        self._engine.close()


class _Guarded:
    def __init__(self, entrant: Entrant, game: GameSpec, memory: str, timeout: float) -> None:
        self._setup = (entrant, game, memory)
        self._timeout = timeout
        self._child: Child | None = None

    def begin(self, match: Match, seed: str) -> None:
        self._match, self._seed, self._told = match, seed, 0

    def __call__(self, position: Position, /) -> Move | str:
        news = [plain(move) for move in self._match.history[self._told :]]
        self._told += len(news)
        fresh = not (self._child and self._child.alive)
        child = self._child = Child() if fresh or not self._child else self._child
        try:
            if fresh:
                child.make(_Mover, *self._setup, timeout=_START)
                news = [plain(move) for move in self._match.history]
            move = child.call("move", self._seed, news, timeout=self._timeout)
            return notation.read_move(position, move)
        except OutplayError as error:
            # Whatever went wrong may have left its state broken, so the next game starts afresh.
            child.close(gently=False)
            reasons = {Hung: "timeout", Died: "crash", IllegalMove: "illegal move"}
            raise Forfeit(reasons.get(type(error), "error"), str(error)) from None
        finally:
            while child.warnings:
                _log.warning("%s", child.warnings.pop(0))

    def close(self) -> None:
        if self._child:
            self._child.close(gently=False)


class _Mover:
    """In the child: a user's function, or an engine with the user's policies."""

    def __init__(self, entrant: Entrant, game: GameSpec, memory: str) -> None:
        random.seed(0)
        self._entrant, self._line, self._seed = entrant, [game.start()], ""
        self._asked: float | None = None
        self._code = _load(entrant, self._line[0])
        if entrant.kind == "policies":
            self._engine = Engine(memory=memory)
            for policy, weight in self._code:
                self._engine.add_policy(policy, weight)
            threading.Thread(target=self._watch, daemon=True).start()

    def move(self, seed: str, news: Sequence[Move]) -> Move:
        line, begins = self._line, seed != self._seed
        if begins:
            self._seed, line[1:] = seed, []
        for move in news:
            line.append(rules.after(line[-1], notation.read_move(line[-1], move)))
        random.seed(f"{seed}/{len(line)}")
        if self._entrant.kind == "function":
            return plain(notation.read_move(line[-1], self._code[0][0](line[-1])))
        if begins:
            self._engine.clear()
        self._asked = time.monotonic()
        found = _search(self._entrant, self._engine, line, seed)
        self._asked = None
        return plain(notation.read_move(line[-1], found))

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
        codes = [getattr(policy, "__code__", None) for policy, _ in self._code]
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        while frame and frame.f_code not in codes:
            frame = frame.f_back
        return frame


def _load(entrant: Entrant, start: Position) -> list[tuple[Callable[..., Any], float]]:
    if entrant.kind == "function":
        return [(_find(entrant.spec, policy=False), 1)]
    found: list[tuple[Callable[..., Any], float]] = []
    for name, weight in entrant.policies:
        functions = rules.default_policies(start) if name == OWN else [_find(name, policy=True)]
        if not functions:
            raise InvalidInput(f'The game has no policy of its own. Leave out "{OWN}".')
        found += [(function, weight) for function in functions]
    return found


def _find(name: str, *, policy: bool) -> Callable[..., Any]:
    try:
        function = find_maker(name)
    except UnknownGame as error:
        raise InvalidInput(str(error).partition(" Write a game as")[0]) from None
    if not _takes(function, 2 if policy else 1):
        shown = printable(name, 200)
        if policy:
            raise InvalidInput(f"{shown} is not a policy, which takes (position, player).")
        hint = f" For a policy, write policies:{shown}" if _takes(function, 2) else ""
        raise InvalidInput(f"{shown} is not a player, which takes (position).{hint}")
    return function


def _takes(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:
        pass  # A built-in that does not say.
    return True


def _try_loading(entrant: Entrant, game: GameSpec) -> None:
    _load(entrant, game.start())


def check_entrant(entrant: Entrant, match: Match) -> None:
    """Refuse a player that could never take its seat: a slip of the user's is no forfeit."""
    if entrant.kind == "outside":
        seat = _Outside(entrant, _START)
        try:
            seat.begin(match, "")
        finally:
            seat.close()
    elif entrant.kind != "level":
        child = Child(leader=True)
        try:
            child.make(_try_loading, entrant, match.game, timeout=_START)
        except (Died, Hung) as error:
            raise InvalidInput(f"{entrant.name} could not be loaded: {error}.") from None
        finally:
            child.close(gently=False)

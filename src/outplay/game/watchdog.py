"""Breaks into a call of a user's code that outlasts its time, in Python or in native code."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any, TypeAlias

from outplay.game.classes import is_users_file

Patience: TypeAlias = Callable[[bool], float | None]
"""Told whether the call is native, the seconds that it may take from now on. None is for ever."""

LONG = 2.0
"""The patience for a call without which there is no answer."""

_TICK, _IDLE_TICKS = 0.02, 50


class Overdue(BaseException):
    """Not an Exception, so that neither the game's code nor outplay's swallows it by accident."""

    @property
    def place(self) -> str:
        if self.args:
            return str(self.args[0])
        frames = traceback.extract_tb(self.__traceback__)
        theirs = [frame for frame in frames if is_users_file(frame.filename)] or frames
        return f"{os.path.basename(theirs[-1].filename)}:{theirs[-1].lineno}"  # noqa: PTH119


native_calls: dict[int, Callable[[], None]] = {}
"""By thread, what stops the native call that it is in. Each call has an object of its own."""


class Watch:
    """Within a `with`, a call that outlasts the patience raises `Overdue`."""

    def __init__(self, patience: Patience, clock: Callable[[], float] = time.monotonic) -> None:
        self._patience, self._clock = patience, clock
        self._call: object = None
        self._since = 0.0

    def __enter__(self) -> None:
        self._thread, self._base = threading.get_ident(), sys._getframe(1)
        _dog.add(self)

    def __exit__(self, kind: Any, error: Any, trace: TracebackType | None) -> None:
        _dog.remove(self)
        del self._base, self._call  # A frame that holds this would keep a search's tables alive.

    def look(self) -> None:
        stop = native_calls.get(self._thread)
        patience = self._patience(stop is not None)
        call = None if patience is None else stop or self._users_call()
        if call is not self._call:
            self._call, self._since = call, self._clock()
        elif call and patience is not None and self._clock() - self._since >= patience:
            self._call = None
            if stop:
                stop()
            else:
                _raise_in(self._thread)

    def _users_call(self) -> FrameType | None:
        """The outermost frame of a user's code that has begun within the `with`."""
        frame, found = sys._current_frames().get(self._thread), None
        while frame and frame is not self._base:
            found = frame if is_users_file(frame.f_code.co_filename) else found
            frame = frame.f_back
        return found if frame else None


def _raise_in(thread: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


class _Dog:
    """One thread serves every watch, and ends once there has been none for a while."""

    def __init__(self) -> None:
        self._watches: set[Watch] = set()
        self._lock = threading.Lock()
        self._awake = False

    def add(self, watch: Watch) -> None:
        with self._lock:
            self._watches.add(watch)
            if not self._awake:
                threading.Thread(target=self._run, name="outplay-watchdog", daemon=True).start()
                self._awake = True

    def remove(self, watch: Watch) -> None:
        with self._lock:
            self._watches.discard(watch)

    def _run(self) -> None:
        idle = 0
        while True:
            time.sleep(_TICK)
            with self._lock:
                idle = 0 if self._watches else idle + 1
                if idle > _IDLE_TICKS:
                    self._awake = False
                    return
                for watch in self._watches:
                    watch.look()


_dog = _Dog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_dog.__init__)  # type: ignore[misc]

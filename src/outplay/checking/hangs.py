"""Breaks into a game's method that never returns."""

import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from outplay.game import watchdog
from outplay.game.classes import is_users_file

PATIENCE = 3.0
"""Seconds of processor time, so a busy machine raises no false alarm."""

_TICK = 0.05


def watch() -> watchdog.Watch:
    """Within it, a call of the game's that lasts raises `Overdue`."""
    return watchdog.Watch(lambda _: PATIENCE, time.process_time)


def complaint(overdue: watchdog.Overdue) -> str:
    frames = traceback.extract_tb(overdue.__traceback__)
    call = next((f"{frame.name}()" for frame in frames if is_users_file(frame.filename)), "A call")
    return f"{call} had not returned after {PATIENCE:g} seconds. Look for a loop that never ends."


@contextmanager
def pausing_regexes() -> Iterator[None]:
    """A regex's match lets no other thread run, not even the watchdog, except in a signal's
    handler. Windows has no such timer, and only the main thread handles a signal."""
    if sys.platform == "win32" or threading.current_thread() != threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, lambda *_: None)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)

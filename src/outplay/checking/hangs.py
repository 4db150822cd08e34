"""Breaks into a game's method that never returns. A signal does, even within a regex's match."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from outplay.game import Position

PATIENCE = 3.0
"""Seconds of processor time, so a busy machine raises no false alarm."""


class Hung(BaseException):
    """Not an Exception, so that neither the game's code nor a probe swallows it."""


@contextmanager
def watching(start: Position) -> Iterator[None]:
    """Raise `Hung` if one call of a method of the game lasts. Unix, and the main thread only."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    members = (member for base in type(start).__mro__ for member in vars(base).values())
    methods = {getattr(getattr(m, "__func__", m), "__code__", None) for m in members}
    running: FrameType | None = None

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal running
        before, running = running, None
        while frame:
            running = frame if frame.f_code in methods else running
            frame = frame.f_back
        if running and running is before:
            raise Hung(
                f"{running.f_code.co_name}() had not returned after {PATIENCE:g} seconds. "
                "Look for a loop that never ends."
            )

    handler = signal.signal(signal.SIGVTALRM, look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)

"""The time that a manager may hold against our next move."""

import sys
import time
from collections.abc import Iterable, Iterator

import psutil


class Stopwatch:
    """Like a chess clock, it runs whenever the engine is not waiting for a command.

    A command does not say when it was sent, and may have lain in the pipe while the process started
    or did something else. So all such time since the last move counts towards the next.
    """

    def __init__(self, spent: float = 0) -> None:
        self._zero = time.monotonic() - spent

    @property
    def spent(self) -> float:
        return time.monotonic() - self._zero

    def lap(self) -> float:
        """The seconds of the move that has just been made. The next one's begin."""
        spent = self.spent
        self._zero += spent
        return spent

    def stopped_for(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines. The wait for each does not count."""
        spent = self.spent
        for line in lines:
            self._zero = time.monotonic() - spent
            yield line
            spent = self.spent


def process_age() -> float:
    """The seconds since this process was created, before Python had started."""
    created: float = psutil.Process().create_time()
    if sys.platform == "linux":
        # Linux counts from the boot, whose date it gives only in whole seconds.
        age: float = time.clock_gettime(time.CLOCK_BOOTTIME) - (created - psutil.boot_time())
    else:
        age = time.time() - created
    return max(age, time.process_time())

"""Engine work off the screen's thread."""

import threading
from collections.abc import Callable
from typing import Any

from textual.message_pump import MessagePump

from outplay.errors import OutplayError


class BackgroundTask:
    """One job at a time. Starting the next, or cancelling, stops the last and drops its answers.

    Textual's own workers are awaited at exit, and a compile cannot be cut short; these are not.
    """

    def __init__(self, screen: MessagePump, failed: Callable[[str], None]) -> None:
        self._screen, self._failed = screen, failed
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, job: Callable[[threading.Event], None]) -> None:
        self.cancel()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(job, self._stop), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.cancel()
        if self._thread:
            self._thread.join(0.2)

    def report(self, stop: threading.Event, show: Callable[..., None], *answer: Any) -> None:
        """From the job: call `show` on the screen's thread, unless the job is cancelled by then."""
        if not stop.is_set():
            self._screen.call_later(lambda: None if stop.is_set() else show(*answer))

    def _run(self, job: Callable[[threading.Event], None], stop: threading.Event) -> None:
        try:
            job(stop)
        except OutplayError as error:
            self.report(stop, self._failed, str(error))

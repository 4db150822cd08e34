"""Reads standard input on a thread, a line at a time and only when asked."""

import codecs
import os
import sys
import threading
from collections.abc import Callable, Iterator

MAX_LINE = 10_000


class LineReader:
    """Hands each line that is asked for to `deliver`, and None at the end of the input."""

    def __init__(self, deliver: Callable[[str | None], None]) -> None:
        self._deliver = deliver
        self._lines = _lines()
        self._asked = False

    def ask(self) -> None:
        """Have the next line delivered, unless one is on its way or has not been taken."""
        if not self._asked:
            self._asked = True
            threading.Thread(target=self._read, daemon=True).start()

    def taken(self) -> None:
        self._asked = False

    def _read(self) -> None:
        try:
            line = next(self._lines, None)
        except (OSError, ValueError):
            line = None
        self._deliver(line)


def _lines() -> Iterator[str]:
    """A line that is longer than `MAX_LINE` comes in pieces that are longer than it too."""
    pending = ""
    for chunk in _chunks():
        *whole, pending = (pending + chunk).split("\n")
        yield from whole
        if len(pending) > MAX_LINE:
            yield pending
            pending = ""
    if pending:
        yield pending


def _chunks() -> Iterator[str]:
    try:
        descriptor = sys.stdin.fileno()
    except (AttributeError, OSError):
        yield from sys.stdin or ()
        return
    # Not through sys.stdin: Python aborts if it exits while a thread holds that buffer's lock.
    data = os.read(descriptor, 4096)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")("replace")
    while data:
        yield decoder.decode(data)
        data = os.read(descriptor, 4096)

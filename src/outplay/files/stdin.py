"""Reads standard input by lines, as a shell, Notepad or PowerShell may have written them."""

import codecs
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

MAX_LINE = 10_000


def read_line() -> str | None:
    """The next line, or None at the end. One that is too long is cut just past `MAX_LINE`."""
    try:
        return next(_lines(sys.stdin), None) if sys.stdin else None
    except (OSError, ValueError):
        return None


def read_line_later(deliver: Callable[[str | None], None]) -> None:
    """`read_line` on a thread. Wait for the line before asking for another."""
    threading.Thread(target=lambda: deliver(read_line()), daemon=True).start()


# What one reader has taken from the stream and not used is there for the next.
@lru_cache(maxsize=1)
def _lines(stream: object) -> Iterator[str]:
    pending, cut = "", False
    for chunk in _chunks(stream):
        *whole, pending = (pending + chunk).split("\n")
        yield from (line[: MAX_LINE + 1] for line in whole[cut:])
        if (cut := cut and not whole) or len(pending) > MAX_LINE:
            if not cut:
                yield pending[: MAX_LINE + 1]
            pending, cut = "", True
    if pending:
        yield pending


def _chunks(stream: Any) -> Iterator[str]:
    try:
        # Not through its buffer: Python aborts if it exits while a thread holds that one's lock.
        read: Any = partial(os.read, stream.fileno())
    except (AttributeError, OSError):
        read = stream.buffer.read if hasattr(stream, "buffer") else lambda _: stream.read().encode()
    data = read(4096)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")("replace")
    while data:
        yield decoder.decode(data)
        data = read(4096)

"""What Python code costs, in a measure that is the same in every run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def counting_calls() -> Iterator[list[int]]:
    """Count this thread's calls and returns, unless a profiler is at work."""
    calls = [0]

    def note(*_: Any) -> None:
        calls[0] += 1

    if free := sys.getprofile() is None:
        sys.setprofile(note)
    try:
        yield calls
    finally:
        if free:
            sys.setprofile(None)

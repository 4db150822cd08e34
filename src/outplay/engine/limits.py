"""Reads and checks the limits that a caller gives an engine."""

import math
import re
import threading
from dataclasses import dataclass
from typing import Any

from outplay.errors import InvalidInput, printable
from outplay.search.primitives import MAX_DEPTH

MAX_THREADS = 256
MIN_MEMORY = 1024

_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def read_memory(memory: str | int) -> int:
    """Bytes, from a number of them or from text such as `256MiB`, `64 mb` or `1.5G`."""
    found = re.fullmatch(
        r"(\d{1,15}(?:\.\d+)?)([kmgt]?)(i?b)?", "".join(str(memory).lower().split())
    )
    if not found:
        raise InvalidInput(
            f'memory must be a size such as "256MiB", not {printable(repr(memory))}.'
        )
    unit = _UNITS[found[2]]
    if found[3] == "b":
        unit = 1000 ** (unit.bit_length() // 10)
    size = int(float(found[1]) * unit)
    if not MIN_MEMORY <= size <= 2**40:
        raise InvalidInput(f'memory must be from "1KiB" to "1TiB", not {printable(repr(memory))}.')
    return size


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """An int in a range. A float such as 1e6 will do."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise InvalidInput(
            f"{name} must be a whole number from {least} to {most:,}, not {printable(repr(value))}."
        )
    return int(value)


def check_seconds(seconds: float | None) -> None:
    """A computer's time for a move, if one is given."""
    if seconds is not None and not 0 < seconds < math.inf:
        raise InvalidInput(f"seconds must be more than 0, not {seconds!r}.")


@dataclass(frozen=True)
class Limits:
    depth: int | None
    seconds: float | None
    nodes: int | None
    stop: threading.Event | None

    @staticmethod
    def read(depth: Any, seconds: Any, nodes: Any, stop: threading.Event | None) -> "Limits":
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise InvalidInput(f"seconds must be more than 0, not {printable(repr(seconds))}.")
        if stop is not None and not hasattr(stop, "is_set"):
            raise InvalidInput(f"stop must be a threading.Event, not {printable(repr(stop))}.")
        return Limits(
            None if depth is None else whole_number("depth", depth, 1, MAX_DEPTH),
            None if seconds is None else min(seconds, 10**9),
            None if nodes is None else whole_number("nodes", nodes, 1, 10**18),
            stop,
        )

    @property
    def repeatable(self) -> bool:
        """Whether the answer must depend on the arguments alone."""
        return self.nodes is not None and self.seconds is None

    def expected_nodes(self, branching: int) -> int:
        """An upper guess at the nodes that the search will visit, to size its table."""
        guesses = [self.nodes or math.inf, (self.seconds or math.inf) * 30e6, 1e18]
        if self.depth is not None:
            guesses.append(8 * (branching + 1) ** min(40, 0.6 * self.depth))
        return int(min(guesses))

"""What the server takes on, and the error with which it refuses the rest."""

import os
from dataclasses import dataclass

from outplay.errors import OutplayError

MAX_MESSAGE = 32_768
"""Bytes in a request's body. A record may be as long as `records.MAX_BYTES`."""
MAX_CELLS = 1024
MAX_CAPTION = 4000
MAX_PARAMETER = 100
"""The size of a number among a game's parameters, unless its default is larger."""
MAX_OPENING = 1000
"""Moves that a new match may begin with."""
MAX_SECONDS = 10
MAX_NAME = 40


@dataclass(frozen=True)
class LoadLimits:
    """The limits on load."""

    open_matches: int = 500
    idle_seconds: float = 300
    """A match that nobody watches is open for this long after its last request."""
    watchers: int = 100
    """Of one match."""
    sockets: int = 2000
    rate: float = 50
    """Requests a second from one address, after a first `burst` of them."""
    burst: float = 400
    workers: int = max(2, min(4, (os.cpu_count() or 1) - 1))
    waiting: int = 256
    """Searches in the queue, past which hints, the coach and reviews are refused."""
    trial_seconds: float = 5
    """To set up a game from parameters, a position or a record."""
    patience: float = 120
    """Seconds that a search may overrun, as it does when it compiles, before it is ended."""
    pace: float = 0.7
    """The least time for a move between two computers. A reply to a human takes half of it."""


class HttpError(OutplayError):
    """A request that cannot be met, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

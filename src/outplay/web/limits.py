"""What the server takes on, and the error with which it refuses the rest."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from outplay.errors import GameOver, InvalidInput, OutplayError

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
MAX_LISTED = 50
"""Matches that one request may ask about."""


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
    """To set up a game, or for a user's rules to make a move."""
    patience: float = 120
    """Seconds that a search may overrun, as it does when it compiles, before it is ended."""
    pace: float = 0.7
    """The least time for a move between two computers. A reply to a human takes half of it."""


class HttpError(OutplayError):
    """A request that cannot be met, with its HTTP status and any field that is to blame."""

    def __init__(self, status: int, message: str, field: str = "") -> None:
        super().__init__(message)
        self.status, self.field = status, field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Bad input within is that field's."""
    try:
        yield
    except (InvalidInput, GameOver) as error:
        raise HttpError(422, str(error), field) from None

"""A computer in this side's seat."""

import threading
from contextlib import suppress

from outplay.engine import Engine
from outplay.errors import InvalidInput
from outplay.match import Match, new_match
from outplay.peer.session import Session, Snapshot


class Computer:
    """Moves on a thread of its own, and declines every take-back."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._engine = Engine()
        self._match: Match | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="computer", daemon=True)
        self._thread.start()

    def dismiss(self) -> None:
        """Call once the session has ended."""
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        session = self._session
        try:
            while not (now := session.wait(_is_wanted)).ended:
                if _is_asked(now):
                    # The request may have lapsed in the meantime.
                    with suppress(InvalidInput):
                        session.answer(False)
                else:
                    session.play(self._follow(now).think(stop=self._stop), at=now)
        except Exception as error:
            session.end(error)

    def _follow(self, now: Snapshot) -> Match:
        """A match of its own to think in, as the session's may change under it."""
        match, seating = self._match, self._session.saved.seating
        seed = None if seating.seed is None else seating.seed + now.round - 1
        if not match or match.seed != seed or now.history[: len(match.history)] != match.history:
            match = self._match = new_match(
                now.positions[0],
                (seating.player, seating.player),
                seed,
                auto=False,
                seconds=seating.seconds,
                engine=self._engine,
            )
        for move in now.history[len(match.history) :]:
            match.play(move, match.turn)
        return match


def _is_asked(now: Snapshot) -> bool:
    return now.request == "takeback" and not now.asking


def _is_wanted(now: Snapshot) -> bool:
    return now.friend is not None and (now.my_turn or _is_asked(now))

"""A computer in this side's seat."""

import threading
from contextlib import suppress

from outplay.engine import Engine
from outplay.errors import InvalidInput
from outplay.game import Move
from outplay.match import Match
from outplay.peer.session import Session, Snapshot


class Computer:
    """Moves on a thread of its own, and declines every take-back."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._engine = Engine()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="computer", daemon=True)
        self._thread.start()

    def dismiss(self) -> None:
        """Call once the session has ended."""
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        session = self._session

        def asked(now: Snapshot) -> bool:
            return now.asked is not None and now.asked.kind == "undo"

        def wanted(now: Snapshot) -> bool:
            return now.friend is not None and (now.my_turn or asked(now))

        try:
            while not (now := session.wait(wanted)).ended:
                if asked(now):
                    # The request may have lapsed in the meantime.
                    with suppress(InvalidInput):
                        session.answer(False)
                else:
                    session.play(self._think(now), at=now)
        except Exception as error:
            session.end(error)

    def _think(self, now: Snapshot) -> Move:
        seating = self._session.saved.seating
        seed = None if seating.seed is None else seating.seed + now.series.round - 1
        match = Match(now.sheet, None, [seating.player] * 2, seed, seating.seconds, self._engine)
        return match.think(stop=self._stop)

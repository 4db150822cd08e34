"""A game with a friend, as a front end and the network each see it. Any thread may call.

An action is saved before it is shown, sent or acknowledged. That is why a process can be killed
at any moment with no move lost: whatever the friend lacks is still in a file, and is sent again.
"""

import dataclasses
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from outplay import notation
from outplay.errors import OutOfTurn
from outplay.game import Move, Position
from outplay.match.scoresheet import Scoresheet
from outplay.match.series import Request, Series
from outplay.match.words import refusal_words
from outplay.peer import messages
from outplay.peer.ledger import Ledger
from outplay.peer.messages import Action, Answer, PeerError, Play, Refused, Takeback
from outplay.peer.saved import SIDES, Saved, SessionFile


@dataclass(frozen=True)
class Snapshot:
    """A session at one moment."""

    series: Series
    seat: int
    """This side's, in this round."""
    friend: messages.Person | None
    """None until the two have sat down together."""
    friend_name: str
    """The name that the friend gave, or else Host or Guest."""
    hints: bool
    """Both sides agree to the engine's help."""
    delivered: bool
    """The friend has saved all that this side did."""
    connected: bool = False
    status: str = ""
    ended: str | None = None
    """Why nothing more can happen, once that is so."""

    @property
    def sheet(self) -> Scoresheet:
        return self.series.sheet

    @property
    def my_turn(self) -> bool:
        return self.sheet.turn == self.seat

    @property
    def asking(self) -> Request | None:
        return self.series.request_of(self.seat)

    @property
    def asked(self) -> Request | None:
        """The friend's request, if one waits for this side."""
        return self.series.request_of(1 - self.seat)

    def by_seat(self, mine: str, theirs: str) -> tuple[str, str]:
        return (theirs, mine) if self.seat else (mine, theirs)


Watcher = Callable[[Snapshot, str], None]
"""Takes each new snapshot, with a passing message or "". It must not block."""


class Session:
    def __init__(self, saved: Saved, file: SessionFile, start: Position) -> None:
        self.saved, self.file = saved, file
        self.fault: Exception | None = None
        """What ended the session, unless someone simply left."""
        self._ledger = Ledger(start, saved.terms.host_seat, saved.side, saved.mine, saved.theirs)
        self._lock = threading.Condition()
        self._watchers: list[Watcher] = []
        self.now = self._snapshot()

    def watch(self, watcher: Watcher) -> None:
        """Tell the watcher how things stand, and then of every change, in order."""
        with self._lock:
            self._watchers.append(watcher)
            watcher(self.now, "")

    def unwatch(self, watcher: Watcher) -> None:
        with self._lock:
            self._watchers.remove(watcher)

    def wait(self, until: Callable[[Snapshot], object], seconds: float | None = None) -> Snapshot:
        """The snapshot once the condition holds, the session has ended, or the time is up."""
        with self._lock:
            self._lock.wait_for(lambda: self.now.ended or until(self.now), seconds)
            return self.now

    def play(self, move: Move | str, at: Snapshot | None = None) -> None:
        """Make this side's move. With `at`, it is dropped if the board has changed since then."""
        with self._lock:
            now = self.now
            if at and (at.series.round, at.sheet) != (now.series.round, now.sheet):
                return
            if now.sheet.mover() != now.seat:
                raise OutOfTurn("It is your friend's turn.")
            legal = notation.read_move(now.sheet.position, move)
            stored = notation.stored_move(now.sheet.position, legal)
            self._act(Play, ply=len(now.sheet.history) + 1, move=stored)

    def resign(self) -> None:
        self._act(messages.Resign)

    def take_back(self) -> None:
        """Ask to take back this side's last move, or its resignation."""
        with self._lock:
            self._act(Takeback, ply=len(self.now.sheet.history))

    def rematch(self) -> None:
        """Ask for another game with the seats swapped, or agree to one."""
        self._act(messages.Rematch)

    def answer(self, yes: bool) -> None:
        with self._lock:
            self._act(Answer, to=self._ledger.agreed.asked, yes=yes)

    def _act(self, kind: type[Action], **fields: Any) -> None:
        with self._lock:
            self._require_open()
            self._ledger.act(kind, **fields)
            self._commit()

    # The network's side.

    def seen(self) -> tuple[int, str]:
        """How many of the friend's actions are saved here, and their digest."""
        with self._lock:
            return len(self.saved.theirs), messages.digest(self.saved.theirs)

    def outgoing(self, sent: int) -> tuple[list[Action], int]:
        """This side's actions after the first `sent`, and how many of the friend's it has."""
        with self._lock:
            return self.saved.mine[sent:], len(self.saved.theirs)

    def meet(
        self, friend: messages.Person, seen: int, digest: str, key: bytes | None = None
    ) -> None:
        """Sit down with a friend who has `seen` of our actions. The host pins the guest's key."""
        with self._lock:
            self._require_open()
            mine = self.saved.mine
            if not self.saved.confirmed <= seen <= len(mine) or (
                digest != messages.digest(mine[:seen])
            ):
                raise Refused(
                    "other-history",
                    "The two saved games disagree, as when one is an old copy. Host a new game.",
                )
            self.saved.friend, self.saved.guest_key = friend, key
            self._commit()

    def receive(self, action: Action) -> None:
        """Take the friend's action, or raise `Refused` and change nothing."""
        with self._lock:
            self._require_open()
            old = self.now
            self._ledger.receive(action, self.saved.confirmed)
            self.saved.confirmed = action.seen
            news, new = "", self._snapshot()
            if old.asking and not new.asking:
                # A move that crossed the request passes it over just as a later one does.
                if new.series.declined or isinstance(action, Play):
                    news = refusal_words(old.asking, old.friend_name)
                elif isinstance(action, Answer) or new.series.round > old.series.round:
                    news = f"{old.friend_name} agreed."
            self._commit(news)

    def turned_away(self) -> None:
        """The first release refuses to take back a resignation, and would at every resuming."""
        with self._lock:
            now = self.now
            unconfirmed = self._ledger.mine[self.saved.confirmed :]
            if now.sheet.forfeit and unconfirmed and isinstance(unconfirmed[-1], Takeback):
                self._ledger.retract()
                self._commit()

    def confirm(self, seen: int) -> None:
        with self._lock:
            self._require_open()
            if not self.saved.confirmed <= seen <= len(self.saved.mine):
                raise Refused("out-of-order", f'"seen" cannot be {seen} here.')
            if seen > self.saved.confirmed:
                self.saved.confirmed = seen
                self._commit()

    def report(self, *, connected: bool, status: str) -> None:
        with self._lock:
            if not self.now.ended and (connected, status) != (self.now.connected, self.now.status):
                self._publish(dataclasses.replace(self.now, connected=connected, status=status))

    def tell(self, message: str) -> None:
        with self._lock:
            self._publish(self.now, message)

    def end(self, why: str | Exception) -> None:
        with self._lock:
            if not self.now.ended:
                self.fault = why if isinstance(why, Exception) else None
                ended = str(why) or type(why).__name__
                self._publish(dataclasses.replace(self.now, connected=False, ended=ended))

    def _require_open(self) -> None:
        if self.now.ended:
            raise PeerError(self.now.ended)

    def _commit(self, message: str = "") -> None:
        mine, theirs = list(self._ledger.mine), list(self._ledger.theirs)
        try:
            self.file.write(dataclasses.replace(self.saved, mine=mine, theirs=theirs))
        except PeerError as error:
            self.end(error)
            raise
        self.saved.mine, self.saved.theirs = mine, theirs
        link: dict[str, Any] = {"connected": self.now.connected, "status": self.now.status}
        self._publish(dataclasses.replace(self._snapshot(), **link), message)

    def _publish(self, snapshot: Snapshot, message: str = "") -> None:
        self.now = snapshot
        for watcher in self._watchers:
            watcher(snapshot, message)
        self._lock.notify_all()

    def _snapshot(self) -> Snapshot:
        saved = self.saved
        return Snapshot(
            self._ledger.agreed.series,
            self._ledger.seat,
            saved.friend,
            (saved.friend and saved.friend.name) or SIDES[1 - saved.side].title(),
            hints=saved.seating.hints and saved.friend is not None and saved.friend.hints,
            delivered=saved.confirmed == len(self._ledger.mine),
        )

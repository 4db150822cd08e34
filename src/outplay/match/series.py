"""Game after game between the same players: seats, score, undo, rematch and consent.

A series is a value, with no network, clock or file. Each action gives the next one or raises, so a
front end that stores a series before it shows it can never show half a change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from outplay import notation
from outplay.errors import GameOver, InvalidInput, printable
from outplay.game import Move
from outplay.match.scoresheet import Scoresheet

_Each = TypeVar("_Each")


class NotNow(InvalidInput):
    """A request or an answer that does not fit the moment."""


@dataclass(frozen=True)
class Request:
    """An undo or a rematch that waits for the other seat's consent."""

    kind: Literal["undo", "rematch"]
    seat: int
    what: str
    """All that a yes would do, to follow "asks": `to take back 2 moves: b2 a1`."""


@dataclass(frozen=True)
class Series:
    """Pairs are by seat in this round. The players swap seats for each rematch."""

    sheet: Scoresheet
    opening: tuple[Move, ...] = ()
    """The moves that every round begins with."""
    consent: bool = False
    """Whether two parties hold the seats, so that each must agree to an undo or a rematch."""
    round: int = 1
    earlier: tuple[float, float] = (0, 0)
    """The points from earlier rounds."""
    request: Request | None = None
    declined: Request | None = None
    """Set if the last action was a no, or a move that passed a request over."""

    @property
    def points(self) -> tuple[float, float]:
        """One for each game won and a half for each drawn, this one included."""
        result = self.sheet.result
        if result is None:
            return self.earlier
        first = 0.5 if result.winner is None else 1 - result.winner
        return self.earlier[0] + first, self.earlier[1] + 1 - first

    def seated(self, pair: Sequence[_Each]) -> tuple[_Each, _Each]:
        """Something of each player, given by seat in the first round, by seat in this one."""
        return (pair[0], pair[1]) if self.round % 2 else (pair[1], pair[0])

    def request_of(self, seat: int | None) -> Request | None:
        return self.request if self.request and self.request.seat == seat else None

    def play(self, move: Move | str, seat: int) -> "Series":
        return self._with(self.sheet.after(move, seat), self.request_of(1 - seat))

    def resign(self, seats: Sequence[int]) -> "Series":
        """Give up for one of these seats: the one to move, or else the first."""
        turn = self.sheet.mover()
        return self.forfeit(turn if turn in seats else seats[0], "resignation")

    def forfeit(self, seat: int, reason: str) -> "Series":
        return self._with(self.sheet.forfeited(seat, reason))

    def undo(self, seats: Sequence[int]) -> "Series":
        """Take back the last decision of these seats, or ask to. With `consent` there is one."""
        sheet = self.sheet
        if self.consent and sheet.forfeit and sheet.forfeit[0] not in seats:
            raise GameOver("Only the player who resigned can ask to take that back.")
        before = sheet.undone(seats)
        if not self.consent:
            return self._with(before)
        texts = notation.line_texts(before.position, sheet.history[len(before.history) :])
        moves = f"{len(texts)} move{'s' * (len(texts) > 1)}: {printable(' '.join(texts), 100)}"
        what = moves if texts else "the resignation"
        return self._ask(Request("undo", seats[0], f"to take back {what}"))

    def rematch(self, seat: int = 0) -> "Series":
        """Begin the next round, or ask to. If both ask, that is consent."""
        if not self.sheet.result:
            raise NotNow("The game is still on. Finish it or resign first.")
        theirs = self.request_of(1 - seat)
        if self.consent and not (theirs and theirs.kind == "rematch"):
            return self._ask(Request("rematch", seat, "for a rematch"))
        sheet = Scoresheet.of(self.sheet.start, self.opening)
        if sheet.result:  # These moves were a whole game to look at, and no opening.
            sheet = Scoresheet.of(sheet.start)
        return replace(self._with(sheet), round=self.round + 1, earlier=self.points[::-1])

    def answer(self, seat: int, yes: bool) -> "Series":
        """Grant or decline the other seat's request. A no to one's own withdraws it."""
        request = self.request
        if request is None or (yes and request.seat == seat):
            raise NotNow("No request waits for your answer.")
        if not yes:
            return self._with(self.sheet, None if request.seat == seat else request)
        if request.kind == "undo":
            return self._with(self.sheet.undone([request.seat]))
        return self.rematch(seat)

    def _ask(self, request: Request) -> "Series":
        if self.request_of(request.seat):
            raise NotNow("Your last request still waits for an answer.")
        if self.request:
            raise NotNow("Answer the other player's request first.")
        return replace(self, request=request, declined=None)

    def _with(self, sheet: Scoresheet, declined: Request | None = None) -> "Series":
        return replace(self, sheet=sheet, request=None, declined=declined)

"""Game after game between the same players: seats, score, undo, rematch and consent.

A series is a value, with no network, clock or file. Each action gives the next one or raises, so a
front end that stores a series before it shows it can never show half a change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from outplay import notation
from outplay.errors import GameOver, InvalidInput, printable
from outplay.game import Move
from outplay.game.payoffs import shares_of
from outplay.match.scoresheet import Scoresheet

_Each = TypeVar("_Each")


def moved_up(each: Sequence[_Each], rounds: int) -> tuple[_Each, ...]:
    """By seat, so many rematches later. Whoever was first is then last."""
    first = rounds % len(each)
    return (*each[first:], *each[:first])


class NotNow(InvalidInput):
    """A request or an answer that does not fit the moment."""


@dataclass(frozen=True)
class Request:
    """An undo or a rematch that waits for the other parties' consent."""

    kind: Literal["undo", "rematch"]
    seat: int
    what: str
    """All that a yes would do, to follow "asks": `to take back 2 moves: b2 a1`."""
    agreed: tuple[int, ...] = ()
    """The parties that have said yes, while another has yet to."""
    seats: tuple[int, ...] = field(default=(), compare=False)
    """For an undo: all that the party plays."""
    refuser: int = field(default=0, compare=False)
    """Once it is declined: by whom."""


@dataclass(frozen=True)
class Series:
    """Tuples are by seat in this round. For each rematch, every player moves one seat up."""

    sheet: Scoresheet
    opening: tuple[Move, ...] = ()
    """The moves that every round begins with."""
    consent: bool = False
    """Whether several parties hold the seats, so that all must agree to an undo or a rematch."""
    round: int = 1
    earlier: tuple[float, ...] = ()
    """The points from earlier rounds, if there were any."""
    request: Request | None = None
    declined: Request | None = None
    """Set if the last action was a no, or a move that passed a request over."""
    parties: tuple[int, ...] = (0, 1)
    """With `consent`, the seat that speaks for each party."""

    @property
    def points(self) -> tuple[float, ...]:
        """One for each game won and a part of one for each shared, this one included."""
        nothing, result = (0,) * self.sheet.seats, self.sheet.result
        shares = shares_of(result.payoffs) if result else nothing
        return tuple(a + b for a, b in zip(self.earlier or nothing, shares, strict=True))

    def seated(self, each: Sequence[_Each]) -> tuple[_Each, ...]:
        """Something of each player, given by seat in the first round, by seat in this one."""
        return moved_up(each, self.round - 1)

    def request_of(self, seat: int | None) -> Request | None:
        return self.request if self.request and self.request.seat == seat else None

    def play(self, move: Move | str, seat: int) -> "Series":
        asked = self.request
        theirs = None if not asked or seat in (asked.seat, *asked.seats) else asked
        return self._with(self.sheet.after(move, seat), theirs and replace(theirs, refuser=seat))

    def resign(self, seats: Sequence[int]) -> "Series":
        """Give up for one of these seats: the one to move, or else the first."""
        turn = self.sheet.mover()
        return self.forfeit(turn if turn in seats else seats[0], "resignation")

    def forfeit(self, seat: int, reason: str) -> "Series":
        return self._with(self.sheet.forfeited(seat, reason))

    def undo(self, seats: Sequence[int]) -> "Series":
        """Take back the last decision of these seats, or ask to. They are one party's."""
        sheet = self.sheet
        if self.consent and sheet.forfeit and sheet.forfeit[0] not in seats:
            raise GameOver("Only the player who resigned can ask to take that back.")
        before = sheet.undone(seats)
        if not self.consent:
            return self._with(before)
        since = len(before.history)
        texts = notation.line_texts(before.position, sheet.history[since:])
        texts = [text for text, by in zip(texts, sheet.throwers[since:], strict=True) if by is None]
        moves = f"{len(texts)} move{'s' * (len(texts) > 1)}: {printable(' '.join(texts), 100)}"
        what = moves if texts else "the resignation"
        return self._ask(Request("undo", seats[0], f"to take back {what}", seats=tuple(seats)))

    def rematch(self, seat: int = 0) -> "Series":
        """Begin the next round, or ask to. To ask as well is to agree."""
        if not self.sheet.result:
            raise NotNow("The game is still on. Finish it or resign first.")
        if self.request and self.request.kind == "rematch" and self.request.seat != seat:
            return self.answer(seat, True)
        return (
            self._ask(Request("rematch", seat, "for a rematch")) if self.consent else self._next()
        )

    def _next(self) -> "Series":
        sheet = Scoresheet.of(self.sheet.start, self.opening)
        if sheet.result:  # These moves were a whole game to look at, and no opening.
            sheet = Scoresheet.of(sheet.start)
        if dice := self.sheet.dice:
            sheet = sheet.with_dice(dice.for_rematch())
        return replace(self._with(sheet), round=self.round + 1, earlier=moved_up(self.points, 1))

    def answer(self, seat: int, yes: bool) -> "Series":
        """Grant or decline another party's request. A no to one's own withdraws it."""
        request = self.request
        if request is None or (yes and request.seat == seat):
            raise NotNow("No request waits for your answer.")
        if not yes:
            declined = None if request.seat == seat else replace(request, refuser=seat)
            return self._with(self.sheet, declined)
        agreed = tuple(sorted({*request.agreed, seat}))
        if {*self.parties} - {request.seat, *agreed}:
            return replace(self, request=replace(request, agreed=agreed))
        if request.kind == "undo":
            return self._with(self.sheet.undone(request.seats or [request.seat]))
        return self._next()

    def _ask(self, request: Request) -> "Series":
        if self.request_of(request.seat):
            raise NotNow("Your last request still waits for an answer.")
        if self.request:
            raise NotNow("Answer the other player's request first.")
        return replace(self, request=request, declined=None)

    def _with(self, sheet: Scoresheet, declined: Request | None = None) -> "Series":
        return replace(self, sheet=sheet, request=None, declined=declined)

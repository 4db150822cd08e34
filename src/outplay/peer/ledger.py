"""Both sides' actions, and the games that they add up to. No network, no clock and no file.

Each side numbers its own actions and says how many of the other's it had seen. Nearly always
that is all of them, and the action is simply applied. Now and then two cross on the way, such as
a move and a resignation. Both sides then replay everything in one order that they can each work
out, and skip an action that no longer fits. So equal lists of actions always give equal games,
and neither side is the other's referee.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from outplay.errors import GameOver, IllegalMove, InvalidInput, OutOfTurn
from outplay.game import Position
from outplay.match.scoresheet import Scoresheet
from outplay.match.series import Series
from outplay.notation import as_notation
from outplay.peer.messages import Action, Answer, Play, Refused, Rematch, Resign, Takeback

HOST, GUEST = 0, 1
MAX_ACTIONS = 50_000
"""The most that one side may do in a session."""


_REASONS: dict[type, str] = {
    GameOver: "game-over",
    OutOfTurn: "out-of-turn",
    IllegalMove: "illegal-move",
}


class Agreed(NamedTuple):
    series: Series
    asked: int = 0
    """The number of the action that made the series' open request."""


def _applied(agreed: Agreed, seat: int, action: Action) -> Agreed:
    """After an action of that seat, or `Refused`. What is checked here is only the wire's own."""
    series, plies = agreed.series, len(agreed.series.sheet.history)
    if action.round != series.round:
        raise Refused("out-of-order", f"This is game {series.round}, not {action.round}.")
    try:
        match action:
            case Play(ply=ply) if ply <= plies:
                raise Refused("repeated", f"Move {ply} has been played already.")
            case Play(ply=ply) if ply > plies + 1 and not series.sheet.result:
                raise Refused("out-of-order", f"Move {plies + 1} is next, not {ply}.")
            case Play():
                return Agreed(series.play(as_notation(action.move), seat))
            case Resign():
                return Agreed(series.resign([seat]))
            case Takeback(ply=ply) if ply != plies:
                raise Refused("out-of-order", f"Move {ply} is not the last one.")
            case Takeback():
                return Agreed(series.undo([seat]), action.number)
            case Rematch():
                return Agreed(series.rematch(seat), action.number)
            case Answer() if action.to == agreed.asked and series.request_of(1 - seat):
                return Agreed(series.answer(seat, action.yes))
    except InvalidInput as error:
        raise Refused(_REASONS.get(type(error), "bad-request"), str(error)) from None
    raise Refused("bad-request", "No request waits for your answer.")


class Ledger:
    """One side's copy of all that was done."""

    def __init__(
        self,
        start: Position,
        host_seat: int,
        side: int,
        mine: Iterable[Action] = (),
        theirs: Iterable[Action] = (),
    ) -> None:
        self._first = Agreed(Series(Scoresheet.of(start), consent=True))
        self.side, self._first_seat = side, (host_seat + side) % 2
        self.mine, self.theirs = list(mine), list(theirs)
        self.agreed = self._replay(self.mine, self.theirs)

    @property
    def seat(self) -> int:
        """This side's, in this round."""
        return self._seat(self.agreed, self.side)

    def act(self, kind: type[Action], **fields: Any) -> Action:
        """Do something on this side. If it is not allowed, nothing changes."""
        if len(self.mine) >= MAX_ACTIONS:
            raise InvalidInput("This session is full. Host a new one.")
        action = kind(len(self.mine) + 1, len(self.theirs), self.agreed.series.round, **fields)
        try:
            self.agreed = self._after(self.agreed, self.side, action)
        except Refused as refusal:
            raise InvalidInput(refusal.detail) from None
        self.mine.append(action)
        return action

    def retract(self) -> None:
        """Drop this side's last action, which the other has refused and so never saved."""
        self.mine.pop()
        self.agreed = self._replay(self.mine, self.theirs)

    def receive(self, action: Action, confirmed: int = 0) -> None:
        """Take the other side's action, or raise `Refused` and change nothing.

        `confirmed` is how many of ours it has already owned to: it cannot act as if it had fewer.
        """
        due = len(self.theirs) + 1
        if action.number < due:
            raise Refused("repeated", f"Action {action.number} has been received already.")
        if action.number > due:
            raise Refused("out-of-order", f"Action {due} is next, not {action.number}.")
        if due > MAX_ACTIONS:
            raise Refused("oversized", f"A session holds {MAX_ACTIONS:,} actions from each side.")
        least = max(confirmed, self.theirs[-1].seen if self.theirs else 0)
        if not least <= action.seen <= len(self.mine):
            raise Refused("out-of-order", f'"seen" cannot be {action.seen} here.')
        if action.seen == len(self.mine):
            self.agreed = self._after(self.agreed, 1 - self.side, action)
        else:
            # It crossed some of ours, so it is judged by what its author could know.
            self._after(self._replay(self.mine[: action.seen], self.theirs), 1 - self.side, action)
            self.agreed = self._replay(self.mine, [*self.theirs, action])
        self.theirs.append(action)

    def _seat(self, agreed: Agreed, side: int) -> int:
        return agreed.series.seated((0, 1))[self._first_seat ^ (side != self.side)]

    def _after(self, agreed: Agreed, side: int, action: Action) -> Agreed:
        return _applied(agreed, self._seat(agreed, side), action)

    def _replay(self, mine: list[Action], theirs: list[Action]) -> Agreed:
        actions = [(self.side, action) for action in mine]
        actions += [(1 - self.side, action) for action in theirs]
        agreed = self._first
        for side, action in sorted(actions, key=lambda entry: _order(*entry)):
            with suppress(Refused):
                agreed = self._after(agreed, side, action)
        return agreed


def _order(side: int, action: Action) -> tuple[int, bool, int]:
    """An action follows all that its author had seen. Of two that crossed, a move comes first."""
    return action.number + action.seen, not isinstance(action, Play), side

"""Both sides' actions, and the games that they add up to. No network, no clock and no file.

Each side numbers its own actions and says how many of the other's it had seen. Nearly always
that is all of them, and the action is simply applied. Now and then two cross on the way, such as
a move and a resignation. Both sides then replay everything in one order that they can each work
out, and skip an action that no longer fits. So equal lists of actions always give equal games,
and neither side is the other's referee.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from outplay import notation, rules
from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.game import Position
from outplay.match import Match, new_match
from outplay.peer.messages import Action, Answer, Play, Refused, Rematch, Resign, Takeback

HOST, GUEST = 0, 1
MAX_ACTIONS = 50_000
"""The most that one side may do in a session."""


@dataclass(frozen=True)
class Request:
    """A take-back or a rematch that waits for consent."""

    side: int
    action: Takeback | Rematch


class Sitting:
    """A run of games between the host and the guest."""

    def __init__(self, start: Position, host_seat: int) -> None:
        self.match: Match = new_match(start, auto=False)
        self.round = 1
        self.request: Request | None = None
        self._host_seat = host_seat
        self._earlier = (0.0, 0.0)

    def seat(self, side: int) -> int:
        return (self._host_seat + side + self.round - 1) % 2

    def points(self, side: int) -> float:
        """One for each game won and a half for each drawn, this one included."""
        result = self.match.result
        if result is None:
            return self._earlier[side]
        won = 0.5 if result.winner is None else result.winner == self.seat(side)
        return self._earlier[side] + won

    def apply(self, side: int, action: Action) -> None:
        """Carry out an action, or raise `Refused` and change nothing."""
        if action.round != self.round:
            raise Refused("out-of-order", f"This is game {self.round}, not {action.round}.")
        match action:
            case Play():
                self._play(side, action)
            case Resign():
                self._require_game_on()
                self.match.resign(self.seat(side))
                self.request = None
            case Takeback() | Rematch():
                self._ask(side, action)
            case Answer():
                self._answer(side, action)

    def _require_game_on(self) -> None:
        if self.match.result:
            raise Refused("game-over", "The game is over.")

    def _play(self, side: int, action: Play) -> None:
        due = len(self.match.history) + 1
        if action.ply < due:
            raise Refused("repeated", f"Move {action.ply} has been played already.")
        self._require_game_on()
        if action.ply > due:
            raise Refused("out-of-order", f"Move {due} is next, not {action.ply}.")
        if self.match.turn != self.seat(side):
            raise Refused("out-of-turn", "It is the other player's turn.")
        try:
            move = notation.read_move(self.match.position, action.move)
        except IllegalMove:
            shown = printable(repr(action.move))
            raise Refused("illegal-move", f"{shown} is not legal as move {due}.") from None
        self.match.play(move, self.seat(side))
        self.request = None

    def _ask(self, side: int, action: Takeback | Rematch) -> None:
        if self.request and self.request.side == side:
            raise Refused("bad-request", "The last request still waits for an answer.")
        if isinstance(action, Takeback):
            self._check_takeback(side, action)
        elif not self.match.result:
            raise Refused("bad-request", "The game is still on. Finish it, or resign.")
        elif self.request and isinstance(self.request.action, Rematch):
            self._next_round()
            return
        if self.request:
            raise Refused("bad-request", "Answer the other player's request first.")
        self.request = Request(side, action)

    def _check_takeback(self, side: int, action: Takeback) -> None:
        match = self.match
        if match.result and match.result.reason == "resignation":
            raise Refused("game-over", "A resignation cannot be taken back.")
        if action.ply != len(match.history):
            raise Refused("out-of-order", f"Move {action.ply} is not the last one.")
        if self.seat(side) not in map(rules.turn_of, match.positions[:-1]):
            raise Refused("bad-request", "There is no move to take back.")

    def _answer(self, side: int, action: Answer) -> None:
        request = self.request
        if request is None or request.side == side or request.action.number != action.to:
            raise Refused("bad-request", "No request waits for an answer.")
        self.request = None
        if action.yes and isinstance(request.action, Takeback):
            self.match.undo(self.seat(request.side))
        elif action.yes:
            self._next_round()

    def _next_round(self) -> None:
        self._earlier = (self.points(HOST), self.points(GUEST))
        self.match = new_match(self.match.start, auto=False, engine=self.match.engine)
        self.round += 1
        self.request = None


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
        self._start, self._host_seat, self.side = start, host_seat, side
        self.mine, self.theirs = list(mine), list(theirs)
        self.sitting = self._replay(self.mine, self.theirs)

    def act(self, kind: type[Action], **fields: Any) -> Action:
        """Do something on this side. If it is not allowed, nothing changes."""
        if len(self.mine) >= MAX_ACTIONS:
            raise InvalidInput("This session is full. Host a new one.")
        action = kind(len(self.mine) + 1, len(self.theirs), self.sitting.round, **fields)
        try:
            self.sitting.apply(self.side, action)
        except Refused as refusal:
            raise InvalidInput(refusal.detail) from None
        self.mine.append(action)
        return action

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
            self.sitting.apply(1 - self.side, action)
        else:
            # It crossed some of ours, so it is judged by what its author could know.
            self._replay(self.mine[: action.seen], self.theirs).apply(1 - self.side, action)
            self.sitting = self._replay(self.mine, [*self.theirs, action])
        self.theirs.append(action)

    def _replay(self, mine: list[Action], theirs: list[Action]) -> Sitting:
        actions = [(self.side, action) for action in mine]
        actions += [(1 - self.side, action) for action in theirs]
        sitting = Sitting(self._start, self._host_seat)
        for side, action in sorted(actions, key=lambda entry: _order(*entry)):
            try:
                sitting.apply(side, action)
            except Refused:
                continue
        return sitting


def _order(side: int, action: Action) -> tuple[int, bool, int]:
    """An action follows all that its author had seen. Of two that crossed, a move comes first."""
    return action.number + action.seen, not isinstance(action, Play), side

"""One game so far, as a value: its positions, its moves and how it ended."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from outplay import loading, notation
from outplay.errors import GameOver, InvalidInput, OutOfTurn
from outplay.game import Move, Position, consistency, rules
from outplay.game.moves import Stored
from outplay.game.payoffs import Payoffs, lead_of, payoffs_in, winner_of
from outplay.game.values import copy_of, key_of, same
from outplay.match.dice import Dice

MAX_GAME = 10_000
"""Endless play is a draw: a game that is still on after this many moves is one."""

Forfeit: TypeAlias = tuple[int, str]
"""The seat that lost outside the rules, and the reason."""


@dataclass(frozen=True)
class Result:
    """How a match ended."""

    winner: int | None
    """None if the win is shared; with one seat, unless its payoff is above 0."""
    margin: float
    """The first player's margin. Among three or more, that is over the best of the others."""
    reason: str
    """`rules`, `repetition`, `length`, `resignation`, or the reason given for a forfeit."""

    @property
    def payoffs(self) -> Payoffs:
        """By seat."""
        return payoffs_in(self.margin)


@dataclass(frozen=True)
class SeatsResult(Result):
    """With other than two seats, where a margin does not tell all."""

    each: Payoffs

    @property
    def payoffs(self) -> Payoffs:
        return self.each


def result_from(payoffs: Payoffs, reason: str = "rules") -> Result:
    told = winner_of(payoffs), lead_of(payoffs, 0), reason
    return Result(*told) if len(payoffs) == 2 else SeatsResult(*told, payoffs)


def fields_of(result: Result) -> dict[str, Any]:
    """As it is written in JSON."""
    fields = {"winner": result.winner, "margin": result.margin, "reason": result.reason}
    return fields | ({"payoffs": result.payoffs} if isinstance(result, SeatsResult) else {})


@dataclass(frozen=True)
class Scoresheet:
    """Each change gives a new sheet, or raises. Make the first with `Scoresheet.of`.

    Its positions and moves are its own. A user's code may be given only copies of them.

    Once it has `dice`, it makes every throw itself, and so it never stands at one.
    """

    positions: tuple[Position, ...] = field(compare=False)
    """The start, and the position after each move."""
    history: tuple[Move, ...] = field(compare=False)
    keys: tuple[Hashable, ...] = field(repr=False)
    """The positions' keys, which compare by value."""
    line: tuple[Hashable, ...] = field(repr=False)
    """The moves' keys."""
    result: Result | None = None
    forfeit: Forfeit | None = None
    throwers: tuple[int | None, ...] = field(default=(), compare=False, repr=False)
    """For each move, the seat that threw it, or None if it was chosen."""
    dice: Dice | None = field(default=None, compare=False, repr=False)

    @staticmethod
    def of(
        start: Position, moves: str | Iterable[Move | str] = (), forfeit: Forfeit | None = None
    ) -> "Scoresheet":
        """A game from what is stored or sent of it, with every move checked."""
        rules.check_position(start)
        consistency.check_for_chance(start)
        with rules.blaming_the_game():
            start = copy_of(start)
            sheet = _judged(Scoresheet((start,), (), (rules.repetition_key(start),), ()))
        for number, move in enumerate(notation.read_moves(start, moves), 1):
            if sheet.result:
                reason = sheet.result.reason
                raise GameOver(f"Move {number}: the game is already drawn by {reason}.")
            sheet = sheet._with(move)
        return sheet.forfeited(*forfeit) if forfeit and not sheet.result else sheet

    def with_dice(self, dice: Dice) -> "Scoresheet":
        """And with any throws that are due. A game without chance stays as it is."""
        if not rules.hook(self.start, "chance"):
            return self
        steps = zip(self.positions, self.history, strict=False)
        return replace(self, dice=dice.after(steps))._thrown()

    @property
    def seats(self) -> int:
        return rules.seats_of(self.start)

    @property
    def start(self) -> Position:
        return self.positions[0]

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return None if self.result else rules.turn_of(self.position)

    def mover(self) -> int:
        """The seat to move, in a game that must still be on."""
        if self.result:
            raise GameOver("The game is over, so no move can be played.")
        return rules.turn_of(self.position)

    def last_throws(self) -> dict[int, str]:
        """The notation of each seat's latest."""
        plies = {seat: ply for ply, seat in enumerate(self.throwers) if seat is not None}
        return {
            seat: notation.move_text(self.positions[ply], self.history[ply])
            for seat, ply in plies.items()
        }

    def side(self, seat: int) -> str:
        """The game's name for a seat, such as X."""
        return notation.view_of(self.position).players[seat]

    def after(self, move: Move | str, seat: int | None = None) -> "Scoresheet":
        """With a move or its notation. If a seat is named, it must be the one to move."""
        turn = self.mover()
        if seat not in (None, turn):
            raise OutOfTurn(f"It is {self.side(turn)}'s turn, not {self.side(seat or 0)}'s.")
        if rules.is_throw(self.position):
            raise OutOfTurn("The next step is a throw, and nobody chooses that.")
        return self._with(notation.read_move(self.position, move))._thrown()

    def forfeited(self, seat: int, reason: str) -> "Scoresheet":
        """It ends the game for all. The others share the win."""
        self.mover()
        if seat not in range(self.seats):
            raise InvalidInput(f"This game has no seat {seat}, so that cannot lose it.")
        payoffs = tuple(-1 if one == seat else 1 for one in range(self.seats))
        return replace(self, result=result_from(payoffs, reason), forfeit=(seat, reason))

    def undone(self, seats: Collection[int]) -> "Scoresheet":
        """Before the last decision of one of these seats. A resignation is a decision too."""
        if self.forfeit and (self.forfeit[0] in seats or rules.turn_of(self.position) in seats):
            return replace(self, result=None, forfeit=None)._thrown()
        for ply in reversed(range(len(self.history))):
            if self.throwers[ply] is None and rules.turn_of(self.positions[ply]) in seats:
                positions, keys = self.positions[: ply + 1], self.keys[: ply + 1]
                kept = Scoresheet(positions, self.history[:ply], keys, self.line[:ply])
                return replace(kept, throwers=self.throwers[:ply], dice=self.dice)
        raise InvalidInput("There is no move to undo.")

    def _thrown(self) -> "Scoresheet":
        sheet = self
        while self.dice and not sheet.result and rules.is_throw(sheet.position):
            number = sheet.throwers.count(sheet.mover())
            sheet = sheet._with(self.dice.throw(sheet.position, number))
        return sheet

    def _with(self, move: Move) -> "Scoresheet":
        with rules.blaming_the_game():
            position = copy_of(consistency.after(self.position, move))
            keys, line = (*self.keys, rules.repetition_key(position)), (*self.line, key_of(move))
        throwers = *self.throwers, self.mover() if rules.is_throw(self.position) else None
        positions, history = (*self.positions, position), (*self.history, move)
        return _judged(Scoresheet(positions, history, keys, line, None, None, throwers, self.dice))

    def stored(self, since: int = 0) -> tuple[Stored, ...]:
        """The moves from that ply on, as they are saved or sent."""
        return tuple(map(notation.stored_move, self.positions[since:], self.history[since:]))

    def __deepcopy__(self, memo: object) -> "Scoresheet":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A class that a function or a file made cannot be imported, so its game is named."""
        start, rest = self.start, (self.stored(), self.forfeit)
        origin = loading.origin_of(start)
        if origin is None:
            return Scoresheet.of, (start, *rest), {"dice": self.dice}
        (game, usual), text = origin, notation.position_text(start)
        if not usual and not same(notation.from_text(start, text), start):
            raise TypeError(f"Cannot pickle {rules.describe(start)}: its text reads as another.")
        return _unpickled, (game, text, *rest), {"dice": self.dice}


def _unpickled(
    game: loading.GameSpec, text: str, moves: Iterable[Move], forfeit: Forfeit | None
) -> Scoresheet:
    start = game.start()
    usual = notation.position_text(start) == text
    return Scoresheet.of(start if usual else notation.from_text(start, text), moves, forfeit)


def _judged(sheet: Scoresheet) -> Scoresheet:
    """A position that comes back by luck is no draw, and nor is one in a puzzle."""
    result, (seats, has_chance) = None, rules.form_of(sheet.start)
    if payoffs := rules.payoffs_of(sheet.position):
        result = result_from(payoffs)
    elif seats > 1 and not has_chance and sheet.keys.count(sheet.keys[-1]) >= 3:
        result = result_from((0,) * seats, "repetition")
    elif len(sheet.history) >= MAX_GAME:
        result = result_from((0,) * seats, "length")
    return replace(sheet, result=result) if result else sheet


def moves_in_common(one: Scoresheet, other: Scoresheet) -> int:
    """How many moves two games share before they part."""
    pairs = enumerate(zip(one.line, other.line, strict=False))
    return next((ply for ply, (a, b) in pairs if a != b), min(len(one.line), len(other.line)))

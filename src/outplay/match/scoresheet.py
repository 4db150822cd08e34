"""One game so far, as a value: its positions, its moves and how it ended."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from outplay import loading, notation
from outplay.errors import GameOver, InvalidInput, OutOfTurn
from outplay.game import Move, Position, consistency, rules
from outplay.game.moves import Stored
from outplay.game.values import copy_of, key_of, same

MAX_GAME = 10_000
"""Endless play is a draw: a game that is still on after this many moves is one."""

Forfeit: TypeAlias = tuple[int, str]
"""The seat that lost outside the rules, and the reason."""


@dataclass(frozen=True)
class Result:
    """How a match ended."""

    winner: int | None
    margin: float
    """The first player's margin."""
    reason: str
    """`rules`, `repetition`, `length`, `resignation`, or the reason given for a forfeit."""


@dataclass(frozen=True)
class Scoresheet:
    """Each change gives a new sheet, or raises. Make the first with `Scoresheet.of`.

    Its positions and moves are its own. A user's code may be given only copies of them.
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

    def side(self, seat: int) -> str:
        """The game's name for a seat, such as X."""
        return notation.view_of(self.position).players[seat]

    def after(self, move: Move | str, seat: int | None = None) -> "Scoresheet":
        """With a move or its notation. If a seat is named, it must be the one to move."""
        turn = self.mover()
        if seat not in (None, turn):
            raise OutOfTurn(f"It is {self.side(turn)}'s turn, not {self.side(1 - turn)}'s.")
        return self._with(notation.read_move(self.position, move))

    def forfeited(self, seat: int, reason: str) -> "Scoresheet":
        self.mover()
        result = Result(1 - seat, 1 if seat else -1, reason)
        return replace(self, result=result, forfeit=(seat, reason))

    def undone(self, seats: Collection[int]) -> "Scoresheet":
        """Before the last decision of one of these seats. A resignation is a decision too."""
        if self.forfeit and (self.forfeit[0] in seats or rules.turn_of(self.position) in seats):
            return replace(self, result=None, forfeit=None)
        for ply in reversed(range(len(self.history))):
            if rules.turn_of(self.positions[ply]) in seats:
                positions, keys = self.positions[: ply + 1], self.keys[: ply + 1]
                return Scoresheet(positions, self.history[:ply], keys, self.line[:ply])
        raise InvalidInput("There is no move to undo.")

    def _with(self, move: Move) -> "Scoresheet":
        with rules.blaming_the_game():
            position = copy_of(consistency.after(self.position, move))
            keys, line = (*self.keys, rules.repetition_key(position)), (*self.line, key_of(move))
        return _judged(Scoresheet((*self.positions, position), (*self.history, move), keys, line))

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
            return Scoresheet.of, (start, *rest)
        (game, usual), text = origin, notation.position_text(start)
        if not usual and not same(notation.from_text(start, text), start):
            raise TypeError(f"Cannot pickle {rules.describe(start)}: its text reads as another.")
        return _unpickled, (game, text, *rest)


def _unpickled(
    game: loading.GameSpec, text: str, moves: Iterable[Move], forfeit: Forfeit | None
) -> Scoresheet:
    start = game.start()
    usual = notation.position_text(start) == text
    return Scoresheet.of(start if usual else notation.from_text(start, text), moves, forfeit)


def _judged(sheet: Scoresheet) -> Scoresheet:
    result = None
    if (margin := rules.result_of(sheet.position)) is not None:
        result = result_by_the_rules(margin)
    elif sheet.keys.count(sheet.keys[-1]) >= 3:
        result = Result(None, 0, "repetition")
    elif len(sheet.history) >= MAX_GAME:
        result = Result(None, 0, "length")
    return replace(sheet, result=result) if result else sheet


def moves_in_common(one: Scoresheet, other: Scoresheet) -> int:
    """How many moves two games share before they part."""
    pairs = enumerate(zip(one.line, other.line, strict=False))
    return next((ply for ply, (a, b) in pairs if a != b), min(len(one.line), len(other.line)))


def result_by_the_rules(margin: float) -> Result:
    return Result(None if margin == 0 else int(margin < 0), margin, "rules")

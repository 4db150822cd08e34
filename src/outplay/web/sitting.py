"""A match as a value: what is stored, the series that this stands for, and its drawing.

Each action gives the next sitting or raises. It runs the game's rules and touches nothing else, so
it can be tried in another process first.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from outplay import notation
from outplay.errors import GameOver, InvalidInput
from outplay.game.moves import Stored
from outplay.match.dice import Dice
from outplay.match.players import HUMAN
from outplay.match.scoresheet import Scoresheet, moves_in_common
from outplay.match.series import Series, moved_up
from outplay.view import Piece
from outplay.web import boards, seating
from outplay.web.catalogue import Catalogue
from outplay.web.limits import HttpError
from outplay.web.schemas import Board, Played
from outplay.web.seating import invite_fields, seats_of
from outplay.web.store import GUESTS, Offer, Role, Standing, StoredSeries


@dataclass(frozen=True)
class Sitting:
    stored: StoredSeries
    series: Series
    history: tuple[Played, ...]
    board: Board
    sides: tuple[str, ...]
    pieces: tuple[Piece | None, ...]
    icons: tuple[str, ...]

    @staticmethod
    def of(stored: StoredSeries, catalogue: Catalogue) -> "Sitting":
        """Replayed. A new match makes its first throws."""
        sheet = catalogue.sheet(stored.setup)
        if sheet.seats != len(stored.seats):
            raise InvalidInput(f"It now has {sheet.seats} seats.")
        sheet = sheet.with_dice(Dice(stored.dice) if stored.dice else Dice.of())
        series, sides = _series_of(sheet, stored), tuple(notation.view_of(sheet.start).players)
        setup = replace(stored.setup, moves=sheet.stored()) if sheet.dice else stored.setup
        stored = _in_step(replace(stored, setup=setup), series, sides)
        pieces = boards.pieces_of(sheet.start)
        history = tuple(map(boards.played, sheet.positions, sheet.history))
        board, icons = _drawn(sheet, history, pieces), boards.icons_of(sheet.start, pieces)
        return Sitting(stored, series, history, board, sides, pieces, icons)

    def mover(self, role: Role) -> int | None:
        """The seat to move, which must be this role's."""
        turn = self.series.sheet.turn
        if turn is not None and turn not in seats_of(self.stored, role):
            raise HttpError(403, f"It is {self.sides[turn]}'s turn, and that is not your seat.")
        return turn

    def check_seen(self, revision: int) -> None:
        if not self.stored.board_revision <= revision <= self.stored.revision:
            raise HttpError(409, "The board has changed since you saw it, so nothing was done.")

    # Coming and going

    def join(self, invite: str, token: str, name: str) -> "Sitting":
        """Seat a guest. Whoever held that seat before holds it no more."""
        stored = self.stored
        if seating.holder_of(stored, token):
            return self  # It was sent twice.
        role = seating.invited_by(stored, invite)
        is_first = role not in stored.keys  # Then the name is the host's for this guest.
        seats = tuple(
            replace(seat, name=name or seat.name * is_first) if seat.holder == role else seat
            for seat in stored.seats
        )
        invites = {other: own for other, own in stored.invites.items() if other != role}
        keys = {**stored.keys, role: seating.key_of(token)}
        return self._with(self.series, seats=seats, keys=keys, **invite_fields(invites))

    def invite_again(self, role: Role, seat: int, invite: str) -> "Sitting":
        """The guest keeps the seat, and their say, until the new invite is used."""
        seating.require_host(role)
        if seat not in seats_of(self.stored, *GUESTS):
            raise HttpError(409, "That seat is not a guest's.")
        invites = {**self.stored.invites, self.stored.seats[seat].holder: invite}
        return self._with(self.series, **invite_fields(invites))

    def leave(self, role: Role) -> "Sitting":
        """For good. It resigns a game that is still on."""
        series, own = replace(self.series, request=None), seats_of(self.stored, role)
        keys = {other: key for other, key in self.stored.keys.items() if other != role}
        invites = {} if role == "host" else self.stored.invites
        series = series.resign(own) if own and not series.sheet.result else series
        return self._with(series, keys=keys, **invite_fields(invites))

    # Playing

    def play(self, role: Role, revision: int, move: Stored) -> "Sitting":
        self.check_seen(revision)
        self.mover(role)
        # Reading a notation draws the position, which on a large board is most of a move's cost.
        return self.after(next((one.move for one in self.board.moves if one.text == move), move))

    def after(self, move: Stored) -> "Sitting":
        return self._with(self.series.play(notation.as_notation(move), self.series.sheet.mover()))

    def resign(self, role: Role, revision: int, seat: int | None) -> "Sitting":
        self.check_seen(revision)
        seats = [mine for mine in seats_of(self.stored, role) if seat in (None, mine)]
        if not seats:
            raise HttpError(403, "You can resign only for a seat that you play.")
        return self._with(self.series.resign(seats))

    def propose(self, role: Role, revision: int, kind: Literal["undo", "rematch"]) -> "Sitting":
        """Undo, or start a rematch. Against a guest or a host, it takes their consent."""
        self.check_seen(revision)
        stored, series = self.stored, self.series
        if stored.offer == Offer(kind, role):
            return self  # It was sent twice.
        humans = seats_of(stored, "host", *GUESTS)
        if humans != seats_of(stored, *stored.keys, *stored.invites):
            raise HttpError(409, "A player has left, so the match stays as it is.")
        seats = seats_of(stored, role) if series.consent else humans or range(len(self.sides))
        if series.request_of(seats[0]):
            series = series.answer(seats[0], False)  # A new offer withdraws one's own last.
        if kind == "undo":
            return self._with(series.undo(seats), paused=not humans)
        return self._with(series.rematch(seats[0]))

    def answer(self, role: Role, revision: int, accept: bool) -> "Sitting":
        offer = self.stored.offer
        if offer is None or revision != self.stored.revision:
            raise HttpError(409, "That offer no longer stands.")
        if accept and offer.by == role:
            raise HttpError(403, "Only the others can accept your offer.")
        return self._with(self.series.answer(seats_of(self.stored, role)[0], accept))

    def pause(self, role: Role, paused: bool) -> "Sitting":
        if paused and any(seat.player == HUMAN for seat in self.stored.seats):
            raise HttpError(409, "Only a game between computers can be paused.")
        return self._with(self.series, paused=paused)

    def _with(self, series: Series, **changes: Any) -> "Sitting":
        old, sheet, history, board = self.stored, series.sheet, self.history, self.board
        new = replace(old, revision=old.revision + 1, **changes)
        if series.round != old.round:
            moved_on = zip(moved_up(old.seats, 1), series.earlier, strict=True)
            seats = tuple(replace(seat, points=points) for seat, points in moved_on)
            new = replace(new, round=series.round, seats=seats)
        if sheet is not self.series.sheet:
            kept = moves_in_common(self.series.sheet, sheet)
            moves = (*old.setup.moves[:kept], *sheet.stored(kept))
            setup = replace(old.setup, moves=moves, forfeit=sheet.forfeit)
            new = replace(new, setup=setup, board_revision=new.revision)
            history = self._history_of(sheet, kept)
            board = _drawn(sheet, history, self.pieces)
        new, series = _in_step(new, series, self.sides), _among(series, new)
        return replace(self, stored=new, series=series, history=history, board=board)

    def _history_of(self, sheet: Scoresheet, kept: int) -> tuple[Played, ...]:
        old = self.series.sheet
        if kept == len(old.history) == len(sheet.history) - 1 and not old.result:
            # A move that was on offer has been drawn already.
            (last,) = sheet.stored(kept)
            move = next(one for one in self.board.moves if one.move == last)
            return (*self.history, Played(move.text, old.mover(), move.path, takes=move.takes))
        rest = map(boards.played, sheet.positions[kept:], sheet.history[kept:])
        return (*self.history[:kept], *rest)


def _drawn(
    sheet: Scoresheet, history: tuple[Played, ...], pieces: tuple[Piece | None, ...]
) -> Board:
    over = sheet.result is not None
    return boards.board_of(sheet.positions, history, len(history), pieces, over=over)


def _series_of(sheet: Scoresheet, stored: StoredSeries) -> Series:
    opening = tuple(map(notation.as_notation, stored.opening))
    points = tuple(seat.points for seat in stored.seats)
    series = _among(Series(sheet, opening, round=stored.round, earlier=points), stored)
    # The first release let a winner ask to undo a resignation. Such an offer has lapsed.
    with suppress(GameOver):
        if offer := stored.offer:
            seats = seats_of(stored, offer.by)
            series = series.undo(seats) if offer.kind == "undo" else series.rematch(seats[0])
            for role in stored.agreed:
                series = series.answer(seats_of(stored, role)[0], True)
    return series


def _among(series: Series, stored: StoredSeries) -> Series:
    """With the parties that have taken their seats, each spoken for by its first."""
    firsts = sorted(seats[0] for role in stored.keys if (seats := seats_of(stored, role)))
    return replace(series, consent=len(firsts) > 1, parties=tuple(firsts))


def _in_step(stored: StoredSeries, series: Series, sides: tuple[str, ...]) -> StoredSeries:
    """With the series' offer, dice and standing."""
    request, sheet, seats = series.request, series.sheet, stored.seats
    end = (sheet.result.payoffs, sheet.result.reason) if sheet.result else ((), "")
    return replace(
        stored,
        offer=Offer(request.kind, seats[request.seat].holder) if request else None,
        agreed=tuple(seats[seat].holder for seat in request.agreed) if request else (),
        dice=sheet.dice.secret if sheet.dice else "",
        standing=Standing(sides, sheet.turn, *end),
    )

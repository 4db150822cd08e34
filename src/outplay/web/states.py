"""A match as it is told: whole to those who watch it, and in brief for a list."""

from collections.abc import Sequence
from datetime import datetime

from outplay.match import words
from outplay.match.players import HUMAN
from outplay.match.scoresheet import result_from
from outplay.web.schemas import Opponent, Reader, SeatState, State, Summary, Words
from outplay.web.seating import seats_of
from outplay.web.sitting import Sitting
from outplay.web.store import Role, StoredSeat, StoredSeries


def state_of(sitting: Sitting, title: str, thinking: bool, fault: str) -> State:
    stored, sheet = sitting.stored, sitting.series.sheet
    readers: list[Reader] = ["host", "guest", *(seat.holder for seat in stored.seats), "watcher"]
    each = zip(stored.seats, sitting.sides, sitting.icons, sitting.series.points, strict=True)
    seats = tuple(
        SeatState(
            side=side,
            icon=icon,
            player=seat.player,
            name=seat.name,
            holder=seat.holder,
            vacant=_is_vacant(seat, stored),
            score=score,
            invited=seat.holder in stored.invites,
        )
        for seat, side, icon, score in each
    )
    return State(
        id=stored.id,
        revision=stored.revision,
        round=stored.round,
        game=stored.setup.game,
        title=title,
        parameters=stored.setup.parameters,
        seats=seats,
        board=sitting.board,
        history=sitting.history,
        turn=sheet.turn,
        result=sheet.result,
        offer=stored.offer,
        paused=stored.paused,
        thinking=thinking,
        fault=fault,
        words={reader: _words(sitting, reader) for reader in dict.fromkeys(readers)},
        agreed=stored.agreed,
        payoffs=sheet.result.payoffs if sheet.result else None,
        start=stored.setup.start,
        notes=stored.notes if stored.round == 1 else (),
    )


def summary_of(stored: StoredSeries, role: Role, title: str, changed: datetime) -> Summary:
    own, standing = seats_of(stored, role), stored.standing
    others = tuple(
        Opponent(
            seat.player,
            seat.name,
            _is_vacant(seat, stored),
            seat.holder in stored.invites,
            seat.holder == role,
        )
        for number, seat in enumerate(stored.seats)
        if number not in own[:1]
    )
    turn, status = standing and standing.turn, "Its game has changed or is no longer served."
    if standing:
        names, you = _names(stored, standing.sides), _you(stored, role)
        if standing.turn is None:
            status = words.result_words(result_from(standing.payoffs, standing.reason), names, you)
        else:
            status = "Your move." if standing.turn == you else f"{names[standing.turn]} to move."
    over = standing is not None and standing.turn is None
    side = standing.sides[own[0]] if standing and own else ""
    return Summary(stored.id, role, title, side, others, status, turn in own, over, changed)


def _is_vacant(seat: StoredSeat, stored: StoredSeries) -> bool:
    return seat.player == HUMAN and seat.holder not in stored.keys


def _names(stored: StoredSeries, sides: Sequence[str]) -> list[str]:
    return [seat.name or side for seat, side in zip(stored.seats, sides, strict=True)]


def _you(stored: StoredSeries, reader: Reader) -> int | None:
    own = seats_of(stored, reader)
    return own[0] if len(own) == 1 else None


def _words(sitting: Sitting, reader: Reader) -> Words:
    series, stored = sitting.series, sitting.stored
    names, you = _names(stored, sitting.sides), _you(stored, reader)
    result, request, declined = series.sheet.result, series.request, series.declined
    is_told = declined and declined.seat in seats_of(stored, reader)
    return Words(
        words.result_words(result, names, you) if result else "",
        words.request_words(request, names, you) if request else "",
        words.refusal_words(declined, names[declined.refuser]) if declined and is_told else "",
    )

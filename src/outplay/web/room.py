"""An open match: who may do what, its computers' moves, and telling those who watch.

No method that changes a match awaits anything. So each change is checked, stored and published as
one step, and two requests can never interleave.
"""

import asyncio
import hashlib
import secrets
import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any, Literal

from pydantic import TypeAdapter

from outplay import notation
from outplay.errors import GameOver, InvalidInput, OutplayError
from outplay.game.moves import Stored
from outplay.loading import GameSpec
from outplay.match import Match, words
from outplay.match.dice import Dice
from outplay.match.players import HUMAN
from outplay.match.scoresheet import Scoresheet, moves_in_common
from outplay.match.series import Series, moved_up
from outplay.web import boards, jobs
from outplay.web.advice import Advice, SharedEngines
from outplay.web.catalogue import Catalogue
from outplay.web.limits import HttpError
from outplay.web.schemas import Board, Hint, Played, Reader, SeatState, State, Words
from outplay.web.store import GUESTS, Offer, Role, Store, StoredSeries, invite_fields

_STATE = TypeAdapter(State)


def new_token() -> tuple[str, str]:
    """A token, and the key under which it is stored."""
    token = secrets.token_urlsafe(24)
    return token, _key(token)


def _key(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _among(series: Series, stored: StoredSeries) -> Series:
    """With the parties that have taken their seats, each spoken for by its first."""
    firsts: dict[Role, int] = {}
    for number, seat in enumerate(stored.seats):
        if seat.player == HUMAN and seat.holder in stored.keys:
            firsts.setdefault(seat.holder, number)
    return replace(series, consent=len(firsts) > 1, parties=tuple(firsts.values()))


class Room:
    def __init__(
        self, stored: StoredSeries, catalogue: Catalogue, store: Store, engines: SharedEngines
    ) -> None:
        self.stored = stored
        self.watchers: set[asyncio.Event] = set()
        self.used = time.monotonic()
        self._catalogue = catalogue
        self._store = store
        self._engines = engines
        self._title = catalogue.title(stored.setup.game)
        self._thinking: asyncio.Task[None] | None = None
        self._fault = ""
        self.series = self._restored()
        sheet = self.series.sheet
        if sheet.dice:  # A new match has made its first throws.
            setup = replace(stored.setup, moves=sheet.stored())
            self.stored = replace(stored, setup=setup, dice=sheet.dice.secret)
        self.advice = Advice(engines, self.stored.setup)
        self._pieces = boards.pieces_of(sheet.start)
        self._history = tuple(map(boards.played, sheet.positions, sheet.history))
        self._board = self._draw(sheet, self._history)
        self._sides = notation.view_of(sheet.start).players
        self._icons = boards.icons_of(sheet.start, self._pieces)

    @property
    def match(self) -> Match:
        setup, players = self.stored.setup, [seat.player for seat in self.stored.seats]
        game = GameSpec(setup.game, setup.parameters)
        return Match(self.series.sheet, game, players, seconds=setup.seconds)

    def open(self) -> None:
        """Let a computer that is to move begin, and tell everybody how things stand."""
        if not (self.stored.paused or self._fault):
            self._start_thinking()
        self._publish()

    def close(self) -> None:
        self._stop_thinking()
        self.advice.close()

    # Who is who

    def role_of(self, token: str) -> Role:
        for role, key in self.stored.keys.items():
            if secrets.compare_digest(key, _key(token)):
                return role
        raise HttpError(403, "You are watching this match. Only its players can do that.")

    def invite_for(self, role: Role, seat: int | None) -> str:
        invites, holders = self.stored.invites, enumerate(one.holder for one in self.stored.seats)
        free = [holder for n, holder in holders if holder in invites and seat in (None, n)]
        if not free:
            raise HttpError(
                409, "This match has no free seat." if seat is None else "That seat is not free."
            )
        if role != "host":
            raise HttpError(403, "Only the host can invite.")
        return invites[free[0]]

    def join(self, invite: str, name: str) -> tuple[str, Role]:
        """Seat a guest, and return their token."""
        stored, invites = self.stored, self.stored.invites
        fitting = (
            r for r, own in invites.items() if secrets.compare_digest(_key(own), _key(invite))
        )
        if not (role := next(fitting, None)):
            raise HttpError(403, "This invite is wrong or has been used, but you can watch.")
        token, key = new_token()
        seats = tuple(
            replace(seat, name=name or seat.name) if seat.holder == role else seat
            for seat in stored.seats
        )
        del invites[role]
        keys = {**stored.keys, role: key}
        self._commit(self.series, seats=seats, keys=keys, **invite_fields(invites))
        return token, role

    def _seats_of(self, *roles: str) -> list[int]:
        seats = enumerate(self.stored.seats)
        return [n for n, seat in seats if seat.holder in roles and seat.player == HUMAN]

    def _mover(self, role: Role) -> int | None:
        turn = self.series.sheet.turn
        if turn is not None and turn not in self._seats_of(role):
            raise HttpError(403, f"It is {self._sides[turn]}'s turn, and that is not your seat.")
        return turn

    def _check_seen(self, revision: int) -> None:
        if not self.stored.board_revision <= revision <= self.stored.revision:
            raise HttpError(409, "The board has changed since you saw it, so nothing was done.")

    # What a player can do

    def play(self, role: Role, revision: int, move: Stored) -> None:
        self._check_seen(revision)
        self._mover(role)
        # Reading a notation draws the position, which on a large board is most of a move's cost.
        move = next((option.move for option in self._board.moves if option.text == move), move)
        self._commit(self.series.play(notation.as_notation(move), self.series.sheet.mover()))

    def resign(self, role: Role, revision: int, seat: int | None) -> None:
        self._check_seen(revision)
        seats = [mine for mine in self._seats_of(role) if seat in (None, mine)]
        if not seats:
            raise HttpError(403, "You can resign only for a seat that you play.")
        self._commit(self.series.resign(seats))

    def propose(self, kind: Literal["undo", "rematch"], role: Role, revision: int) -> None:
        """Undo, or start a rematch. Against a guest or a host, it takes their consent."""
        self._check_seen(revision)
        series, humans = self.series, self._seats_of("host", *GUESTS)
        if self._offer(series) == Offer(kind, role):
            return  # It was sent twice.
        seats = self._seats_of(role) if series.consent else humans or range(len(self._sides))
        if series.request_of(seats[0]):
            series = series.answer(seats[0], False)  # A new offer withdraws one's own last.
        if kind == "undo":
            self._commit(series.undo(seats), paused=not humans)
        else:
            self._commit(series.rematch(seats[0]))

    def answer(self, role: Role, revision: int, accept: bool) -> None:
        offer = self._offer(self.series)
        if offer is None or revision != self.stored.revision:
            raise HttpError(409, "That offer no longer stands.")
        if accept and offer.by == role:
            raise HttpError(403, "Only the others can accept your offer.")
        self._commit(self.series.answer(self._seats_of(role)[0], accept))

    def pause(self, paused: bool) -> None:
        if paused and any(seat.player == HUMAN for seat in self.stored.seats):
            raise HttpError(409, "Only a game between computers can be paused.")
        self._commit(self.series, paused=paused)

    def step(self, revision: int) -> None:
        self._check_seen(revision)
        if not self._computer_to_move():
            raise HttpError(409, "No computer is to move.")
        self._fault = ""
        self._start_thinking()
        self._publish()

    async def hint(self, role: Role) -> Hint:
        if self._mover(role) is None:
            raise HttpError(409, "The game is over, so there is no move to hint at.")
        legal = self._board.moves
        hint = await self.advice.hint()
        option = next(option for option in legal if option.move == hint.move)
        return Hint(option.move, option.text, option.path, hint.proven)

    async def board(self, ply: int, coach: bool) -> Board:
        """The board as it was after that many moves. A finished review adds its verdict."""
        sheet, history, advice = self.series.sheet, self._history, self.advice
        if not 0 <= ply < len(sheet.positions):
            raise HttpError(404, f"The game has {len(history)} moves, so it has no board {ply}.")
        over = ply == len(history) and sheet.result is not None
        is_throw = ply < len(history) and history[ply].thrown
        values = await advice.values(ply) if coach and not (over or is_throw) else ()
        step = advice.reviewed.steps[ply - 1] if advice.reviewed and ply else None
        return boards.board_of(
            sheet.positions, history, ply, self._pieces, over=over, values=values, step=step
        )

    # Storing and publishing

    def _restored(self) -> Series:
        stored = self.stored
        sheet = self._catalogue.sheet(stored.setup)
        if sheet.seats != len(stored.seats):
            raise InvalidInput(f"It now has {sheet.seats} seats.")
        sheet = sheet.with_dice(Dice(stored.dice) if stored.dice else Dice.of())
        opening, points = (
            map(notation.as_notation, stored.opening),
            (s.points for s in stored.seats),
        )
        series = _among(
            Series(sheet, tuple(opening), round=stored.round, earlier=tuple(points)), stored
        )
        # The first release let a winner ask to undo a resignation. Such an offer has lapsed.
        with suppress(GameOver):
            if offer := stored.offer:
                seats = self._seats_of(offer.by)
                series = series.undo(seats) if offer.kind == "undo" else series.rematch(seats[0])
                for role in stored.agreed:
                    series = series.answer(self._seats_of(role)[0], True)
        return series

    def _offer(self, series: Series) -> Offer | None:
        request = series.request
        return Offer(request.kind, self.stored.seats[request.seat].holder) if request else None

    def _agreed(self, series: Series) -> tuple[Role, ...]:
        seats = series.request.agreed if series.request else ()
        return tuple(self.stored.seats[seat].holder for seat in seats)

    def _history_of(self, sheet: Scoresheet) -> tuple[Played, ...]:
        old = self.series.sheet
        kept = moves_in_common(old, sheet)
        if kept == len(old.history) == len(sheet.history) - 1 and not old.result:
            # A move that was on offer has been drawn already.
            (last,) = sheet.stored(kept)
            option = next(one for one in self._board.moves if one.move == last)
            return (*self._history, Played(option.text, old.mover(), option.path))
        rest = map(boards.played, sheet.positions[kept:], sheet.history[kept:])
        return (*self._history[:kept], *rest)

    def _draw(self, sheet: Scoresheet, history: tuple[Played, ...]) -> Board:
        over = sheet.result is not None
        return boards.board_of(sheet.positions, history, len(history), self._pieces, over=over)

    def _commit(self, series: Series, **changes: Any) -> None:
        """Draw, store and then show. If anything fails, nothing has changed."""
        old, sheet, history, board = self.stored, series.sheet, self._history, self._board
        new = replace(old, revision=old.revision + 1, offer=self._offer(series), **changes)
        new = replace(new, agreed=self._agreed(series))
        if series.round != old.round:
            moved_on = zip(moved_up(old.seats, 1), series.earlier, strict=True)
            seats = tuple(replace(seat, points=points) for seat, points in moved_on)
            new = replace(
                new, round=series.round, seats=seats, dice=sheet.dice.secret if sheet.dice else ""
            )
        if moved := sheet is not self.series.sheet:
            kept = moves_in_common(self.series.sheet, sheet)
            moves = (*old.setup.moves[:kept], *sheet.stored(kept))
            setup = replace(old.setup, moves=moves, forfeit=sheet.forfeit)
            new = replace(new, setup=setup, board_revision=new.revision)
            history = self._history_of(sheet)
            board = self._draw(sheet, history)
        self._store.save(new)
        self.stored, self.series, self._history, self._board = (
            new,
            _among(series, new),
            history,
            board,
        )
        self._fault = ""
        if moved:
            self.close()
            self.advice = Advice(self._engines, new.setup)
        if new.paused:
            self._stop_thinking()
        self.open()

    def _words(self, reader: Reader) -> Words:
        series, own = self.series, self._seats_of(reader)
        names = [seat.name or self._sides[n] for n, seat in enumerate(self.stored.seats)]
        you = own[0] if len(own) == 1 else None
        result, request, declined = series.sheet.result, series.request, series.declined
        return Words(
            words.result_words(result, names, you) if result else "",
            words.request_words(request, names, you) if request else "",
            words.refusal_words(declined, names[declined.refuser])
            if declined and declined.seat == you
            else "",
        )

    def _publish(self) -> None:
        stored = self.stored
        readers: list[Reader] = [
            "host",
            "guest",
            *(seat.holder for seat in stored.seats),
            "watcher",
        ]
        seats = tuple(
            SeatState(
                side=self._sides[n],
                icon=self._icons[n],
                player=seat.player,
                name=seat.name,
                holder=seat.holder,
                vacant=seat.holder not in stored.keys,
                score=score,
            )
            for n, (seat, score) in enumerate(zip(stored.seats, self.series.points, strict=True))
        )
        self.state = State(
            id=stored.id,
            revision=stored.revision,
            round=stored.round,
            game=stored.setup.game,
            title=self._title,
            parameters=stored.setup.parameters,
            seats=seats,
            board=self._board,
            history=self._history,
            turn=self.series.sheet.turn,
            result=self.series.sheet.result,
            offer=self._offer(self.series),
            paused=stored.paused,
            thinking=self._thinking is not None,
            fault=self._fault,
            words={reader: self._words(reader) for reader in readers},
            agreed=self._agreed(self.series),
            payoffs=result.payoffs if (result := self.series.sheet.result) else None,
        )
        self.json = _STATE.dump_json(self.state).decode()
        for watcher in self.watchers:
            watcher.set()

    # Computers

    def _computer_to_move(self) -> bool:
        turn = self.series.sheet.turn
        return turn is not None and self.stored.seats[turn].player != HUMAN

    def _start_thinking(self) -> None:
        if self._thinking is None and self._computer_to_move():
            self._thinking = asyncio.create_task(self._think())

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()
        self._thinking = None

    async def _think(self) -> None:
        stored, seat = self.stored, self.series.sheet.mover()
        players = tuple(seat.player for seat in stored.seats)
        # A single reply may come sooner than one of several, which a person must be able to follow.
        is_reply = HUMAN in players and len(players) == 2 and not stored.dice
        pace = 0 if stored.paused else self._engines.limits.pace / (1 + is_reply)
        due = time.monotonic() + pace
        try:
            async with nullcontext() if HUMAN in players else self._engines.exhibitions:
                move = await self._engines.run(jobs.think, stored.setup, players[seat])
            await asyncio.sleep(due - time.monotonic())
            self._thinking = None
            self._commit(self.series.play(move, seat))
        except OutplayError as error:
            if self._thinking in (None, asyncio.current_task()):
                self._thinking, self._fault = None, str(error)
                self._publish()

"""An open match: who may do what, its computers' moves, and telling those who watch.

No method that changes a match awaits anything. So each change is checked, stored and published as
one step, and two requests can never interleave.
"""

import asyncio
import hashlib
import secrets
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from outplay import notation, rules, svg
from outplay.errors import OutplayError
from outplay.game import Move
from outplay.match import Match
from outplay.players import HUMAN
from outplay.web import boards, jobs
from outplay.web.advice import Advice, Engines
from outplay.web.catalogue import Catalogue, plain
from outplay.web.limits import Refused
from outplay.web.schemas import Board, Hint, Played, SeatState, State
from outplay.web.store import Offer, Role, Sitting, Store

_STATE = TypeAdapter(State)


def new_token() -> tuple[str, str]:
    """A token, and the key under which it is stored."""
    token = secrets.token_urlsafe(24)
    return token, _key(token)


def _key(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Room:
    def __init__(
        self, sitting: Sitting, catalogue: Catalogue, store: Store, engines: Engines
    ) -> None:
        self.sitting = sitting
        self.watchers: set[asyncio.Event] = set()
        self.used = time.monotonic()
        self._catalogue = catalogue
        self._store = store
        self._engines = engines
        self._title = catalogue.title(sitting.setup.game)
        self._thinking: asyncio.Task[None] | None = None
        self._fault = ""
        self.match = self._replay(sitting)
        self.advice = Advice(engines, sitting.setup)
        self._pieces = pieces = boards.pieces_of(self.match.start)
        self._history = tuple(map(boards.played, self.match.positions, self.match.history))
        self._board = self._draw(self.match, self._history)
        view = notation.view_of(self.match.start)
        self._sides = view.players
        self._icons = [svg.icon(view, piece) if piece else "" for piece in pieces]

    def open(self) -> None:
        """Let a computer that is to move begin, and tell everybody how things stand."""
        if not (self.sitting.paused or self._fault):
            self._start_thinking()
        self._publish()

    def close(self) -> None:
        self._stop_thinking()
        self.advice.close()

    # Who is who

    def role_of(self, token: str) -> Role:
        for role, key in self.sitting.keys.items():
            if secrets.compare_digest(key, _key(token)):
                return role
        raise Refused(403, "You are watching this match. Only its players can do that.")

    def join(self, invite: str, name: str) -> str:
        """Seat the guest, and return their token."""
        sitting = self.sitting
        if not sitting.invite or not secrets.compare_digest(_key(sitting.invite), _key(invite)):
            raise Refused(403, "This invite is wrong or has been used, but you can watch.")
        token, key = new_token()
        seats = tuple(
            replace(seat, name=name or seat.name) if seat.holder == "guest" else seat
            for seat in sitting.seats
        )
        self._commit(seats=seats, keys={**sitting.keys, "guest": key}, invite=None)
        return token

    def _seats_of(self, role: Role) -> list[int]:
        seats = enumerate(self.sitting.seats)
        return [n for n, seat in seats if seat.holder == role and seat.player == HUMAN]

    def _mover(self, role: Role) -> int | None:
        turn = self.match.turn
        if turn is not None and turn not in self._seats_of(role):
            raise Refused(403, f"It is {self._sides[turn]}'s turn, and that is not your seat.")
        return turn

    def _check_seen(self, revision: int) -> None:
        if not self.sitting.board_revision <= revision <= self.sitting.revision:
            raise Refused(409, "The board has changed since you saw it, so nothing was done.")

    # What a player can do

    def play(self, role: Role, revision: int, move: Move | str) -> None:
        self._check_seen(revision)
        seat = self._mover(role)
        # Reading a notation draws the position, which on a large board is most of a move's cost.
        move = next((option.move for option in self._board.moves if option.text == move), move)
        self._change(lambda match: match.play(move, seat))

    def resign(self, role: Role, revision: int, seat: int | None) -> None:
        self._check_seen(revision)
        mine = self._seats_of(role)
        if seat is None and mine:
            seat = self.match.turn if self.match.turn in mine else mine[0]
        if seat is None or seat not in mine:
            raise Refused(403, "You can resign only for a seat that you play.")
        loser = seat
        self._change(lambda match: match.resign(loser), forfeit=(loser, "resignation"))

    def propose(self, offer: Offer, revision: int) -> None:
        """Undo, or start a rematch. Against a guest or a host, it takes their consent."""
        self._check_seen(revision)
        if offer.kind == "rematch" and self.match.result is None:
            raise Refused(409, "A rematch must wait until this game is over.")
        both_want_it = self.sitting.offer not in (None, offer) and all(
            wish and wish.kind == "rematch" for wish in (offer, self.sitting.offer)
        )
        if both_want_it or "guest" not in self.sitting.keys:
            self._grant(offer)
        elif self.sitting.offer != offer:
            if offer.kind == "undo":
                self._undo(self._replay(self.sitting), offer.by)
            self._commit(offer=offer)

    def answer(self, role: Role, revision: int, accept: bool) -> None:
        offer = self.sitting.offer
        if offer is None or revision != self.sitting.revision:
            raise Refused(409, "That offer no longer stands.")
        if not accept:
            self._commit(offer=None)
        elif offer.by == role:
            raise Refused(403, "Only the other player can accept your offer.")
        else:
            self._grant(offer)

    def pause(self, paused: bool) -> None:
        if paused and any(seat.player == HUMAN for seat in self.sitting.seats):
            raise Refused(409, "Only a game between two computers can be paused.")
        self._commit(paused=paused)

    def step(self, revision: int) -> None:
        self._check_seen(revision)
        if not self.match.computer_to_move:
            raise Refused(409, "No computer is to move.")
        self._fault = ""
        self._start_thinking()
        self._publish()

    async def hint(self, role: Role) -> Hint:
        if self._mover(role) is None:
            raise Refused(409, "The game is over, so there is no move to hint at.")
        legal = self._board.moves
        hint = await self.advice.hint()
        option = next(option for option in legal if option.move == hint.move)
        return Hint(option.move, option.text, option.path, hint.proven)

    async def board(self, ply: int, coach: bool) -> Board:
        """The board as it was after that many moves. A finished review adds its verdict."""
        positions, history, advice = self.match.positions, self._history, self.advice
        if not 0 <= ply < len(positions):
            raise Refused(404, f"The game has {len(history)} moves, so it has no board {ply}.")
        over = ply == len(history) and self.match.result is not None
        values = await advice.values(ply) if coach and not over else ()
        step = advice.reviewed.steps[ply - 1] if advice.reviewed and ply else None
        return boards.board_of(
            positions, history, ply, self._pieces, over=over, values=values, step=step
        )

    def _grant(self, offer: Offer) -> None:
        if offer.kind == "undo":
            alone = not self._seats_of("host") and not self._seats_of("guest")
            self._change(lambda match: self._undo(match, offer.by), paused=alone)
            return
        seats = zip(self.sitting.seats, self._scores(), strict=True)
        swapped = tuple(replace(seat, points=points) for seat, points in seats)[::-1]
        self._change(None, seats=swapped, round=self.sitting.round + 1)

    def _undo(self, match: Match, role: Role) -> None:
        match.undo(self._seats_of(role)[0] if "guest" in self.sitting.keys else None)

    # Storing and publishing

    def _replay(self, sitting: Sitting) -> Match:
        first, second = sitting.seats
        return self._catalogue.match(sitting.setup, (first.player, second.player))

    def _history_of(self, match: Match) -> tuple[Played, ...]:
        """The history after a change, which takes moves away or adds one of those on offer."""
        if len(match.history) <= len(self._history):
            return self._history[: len(match.history)]
        last, seat = match.history[-1], rules.turn_of(match.positions[-2])
        option = next(option for option in self._board.moves if option.move == last)
        return (*self._history, Played(option.text, seat, option.path))

    def _draw(self, match: Match, history: tuple[Played, ...]) -> Board:
        over = match.result is not None
        return boards.board_of(match.positions, history, len(history), self._pieces, over=over)

    def _change(
        self,
        act: Callable[[Match], None] | None,
        forfeit: tuple[int, str] | None = None,
        **changes: Any,
    ) -> None:
        """Change the board, or with no `act` clear it. If anything fails, nothing has changed."""
        old, match, result = self.sitting, self.match, self.match.result
        try:
            if act:
                act(match)
            moves = tuple(map(plain, match.history)) if act else ()
            setup = replace(old.setup, moves=moves, forfeit=forfeit)
            revision = old.revision + 1
            new = replace(
                old, setup=setup, offer=None, revision=revision, board_revision=revision, **changes
            )
            match = match if act else self._replay(new)
            history = self._history_of(match)
            board = self._draw(match, history)
            self._store.save(new)
        except BaseException:
            if (len(self.match.history), self.match.result) != (len(old.setup.moves), result):
                self.match = self._replay(old)
            raise
        self.close()
        self.sitting, self.match, self._history, self._board = new, match, history, board
        self.advice, self._fault = Advice(self._engines, setup), ""
        self.open()

    def _commit(self, **changes: Any) -> None:
        """Change anything but the board."""
        new = replace(self.sitting, revision=self.sitting.revision + 1, **changes)
        self._store.save(new)
        self.sitting, self._fault = new, ""
        if new.paused:
            self._stop_thinking()
        self.open()

    def _scores(self) -> list[float]:
        result = self.match.result
        won = {0: (1, 0), 1: (0, 1), None: (0.5, 0.5)}[result.winner] if result else (0, 0)
        return [seat.points + won[n] for n, seat in enumerate(self.sitting.seats)]

    def _publish(self) -> None:
        sitting = self.sitting
        seats = tuple(
            SeatState(
                side=self._sides[n],
                icon=self._icons[n],
                player=seat.player,
                name=seat.name,
                holder=seat.holder,
                vacant=seat.holder not in sitting.keys,
                score=score,
            )
            for n, (seat, score) in enumerate(zip(sitting.seats, self._scores(), strict=True))
        )
        self.state = State(
            id=sitting.id,
            revision=sitting.revision,
            round=sitting.round,
            game=sitting.setup.game,
            title=self._title,
            parameters=sitting.setup.parameters,
            seats=seats,
            board=self._board,
            history=self._history,
            turn=self.match.turn,
            result=self.match.result,
            offer=sitting.offer,
            paused=sitting.paused,
            thinking=self._thinking is not None,
            fault=self._fault,
        )
        self.json = _STATE.dump_json(self.state).decode()
        for watcher in self.watchers:
            watcher.set()

    # Computers

    def _start_thinking(self) -> None:
        if self._thinking is None and self.match.computer_to_move:
            self._thinking = asyncio.create_task(self._think())

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()
        self._thinking = None

    async def _think(self) -> None:
        sitting, seat = self.sitting, self.match.turn
        players = tuple(seat.player for seat in sitting.seats)
        pace = 0 if sitting.paused else self._engines.limits.pace / (1 + (HUMAN in players))
        due = time.monotonic() + pace
        try:
            async with nullcontext() if HUMAN in players else self._engines.exhibitions:
                move = await self._engines.run(jobs.think, sitting.setup, players)
            await asyncio.sleep(due - time.monotonic())
            self._thinking = None
            self._change(lambda match: match.play(move, seat))
        except OutplayError as error:
            if self._thinking in (None, asyncio.current_task()):
                self._thinking, self._fault = None, str(error)
                self._publish()

"""Makes matches, and keeps the open ones in memory. The rest are in the store until asked for."""

import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from outplay.errors import InvalidInput, OutplayError
from outplay.match.players import HUMAN, read_level
from outplay.web import boards, jobs
from outplay.web.advice import SharedEngines
from outplay.web.catalogue import Catalogue, Setup
from outplay.web.limits import MAX_SECONDS, HttpError, LoadLimits
from outplay.web.queue import JobQueue
from outplay.web.room import Room, new_token
from outplay.web.schemas import Game, NewMatch, Seated, Variant, tidy_name
from outplay.web.store import GUESTS, Role, Store, StoredSeat, StoredSeries, invite_fields

_Answer = TypeVar("_Answer")
_WAITING_TRIALS = 32


class Lobby:
    def __init__(self, catalogue: Catalogue, store: Store, limits: LoadLimits) -> None:
        self.limits = limits
        self._catalogue = catalogue
        self._store = store
        self._rooms: dict[str, Room] = {}
        self._engines = SharedEngines(JobQueue(catalogue, limits.workers), limits)
        self._trials = JobQueue(catalogue, 1, trials=True)

    @cached_property
    def games(self) -> list[Game]:
        games = []
        for name in self._catalogue.names():
            try:
                games.append(boards.game_of(self._catalogue, name))
            except OutplayError as error:
                logging.getLogger("outplay").warning("%s is left out: %s", name, error)
        return games

    @property
    def sockets(self) -> int:
        return sum(len(room.watchers) for room in self._rooms.values())

    def room(self, id: str) -> Room:
        room = self._rooms.get(id)
        if room is None:
            stored = self._store.load(id)
            if stored is None:
                raise HttpError(404, "There is no such match on this server.")
            self._make_space()
            try:
                room = Room(stored, self._catalogue, self._store, self._engines)
            except OutplayError as error:
                problem = f"This match's game has changed or is no longer served. {error}"
                raise HttpError(410, problem) from None
            self._rooms[id] = room
            room.open()
        room.used = time.monotonic()
        return room

    async def create(self, wish: NewMatch) -> Seated:
        guests = iter(GUESTS)
        seats = tuple(
            StoredSeat(
                str(read_level(seat.player)),
                seat.name,
                next(guests, "host") if seat.invite else "host",
            )
            for seat in wish.seats
        )
        if any(
            read_level(seat.player).limits.get("seconds", 0) > MAX_SECONDS for seat in wish.seats
        ):
            raise InvalidInput(f"A move may take {MAX_SECONDS} seconds, this server's limit.")
        kinds = {
            (given.invite, seat.player == HUMAN)
            for given, seat in zip(wish.seats, seats, strict=True)
        }
        if (True, False) in kinds or ((True, True) in kinds and (False, True) not in kinds):
            raise InvalidInput(
                "An invite is for a human's seat, and one seat at least must be your own."
            )
        if wish.paused and (not seats or any(is_human for _, is_human in kinds)):
            raise InvalidInput("Only a game between computers can be paused.")
        setup = replace(self._setup(wish), start=wish.start, seconds=wish.seconds)
        self._make_space()
        if setup.parameters or wish.start or wish.moves:
            setup = await self._try(jobs.try_setup, setup, wish.moves)
        count = self._catalogue.sheet(replace(setup, moves=())).seats
        if seats and len(seats) != count:
            raise InvalidInput(f"This game has {count} seat{'s' * (count > 1)}, not {len(seats)}.")
        seats = seats or (StoredSeat(HUMAN),) * count
        return self._seat(setup, seats, paused=wish.paused, opening=setup.moves)

    async def sides(self, variant: Variant) -> tuple[str, ...]:
        return await self._try(jobs.sides, self._setup(variant))

    def _setup(self, variant: Variant) -> Setup:
        self._catalogue.check(variant.game, variant.parameters)
        usual, given = self._catalogue.parameters(variant.game), variant.parameters.items()
        return Setup(variant.game, {key: value for key, value in given if value != usual[key]})

    async def open_record(self, data: bytes, number: int | None) -> Seated:
        self._make_space()
        setup, players, names = await self._try(jobs.try_record, data, number)
        seats = tuple(map(StoredSeat, map(str, map(read_level, players)), map(tidy_name, names)))
        return self._seat(setup, seats, paused=HUMAN not in players)

    async def _try(self, job: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """Run a game on a browser's numbers where it cannot hold up or exhaust the server."""
        if self._trials.waiting >= _WAITING_TRIALS:
            raise HttpError(503, "The server is setting up too many games. Try again in a moment.")
        return await self._trials.run(job, *arguments, seconds=self.limits.trial_seconds)

    def _seat(self, setup: Setup, seats: tuple[StoredSeat, ...], **more: Any) -> Seated:
        self._make_space()
        token, key = new_token()
        invites: dict[Role, str] = {
            seat.holder: secrets.token_urlsafe(16) for seat in seats if seat.holder != "host"
        }
        id = secrets.token_urlsafe(9)
        stored = StoredSeries(id, setup, seats, {"host": key}, **invite_fields(invites), **more)
        room = Room(stored, self._catalogue, self._store, self._engines)
        self._store.save(room.stored)
        self._rooms[id] = room
        room.open()
        return Seated(token, "host", room.state)

    def _make_space(self) -> None:
        if len(self._rooms) < self.limits.open_matches:
            return
        idle_since = time.monotonic() - self.limits.idle_seconds
        for id, room in list(self._rooms.items()):
            if not room.watchers and (room.series.sheet.result or room.used < idle_since):
                self._rooms.pop(id).close()
        if len(self._rooms) >= self.limits.open_matches:
            limit = self.limits.open_matches
            raise HttpError(
                503, f"The server has {limit} matches open, its limit. Try again later."
            )

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()
        self._engines.queue.close()
        self._trials.close()

"""Makes matches, and keeps the open ones in memory. The rest are in the store until asked for."""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from outplay.errors import InvalidInput, OutplayError
from outplay.match.dice import Dice
from outplay.match.players import HUMAN, read_level
from outplay.web import boards, seating, setups
from outplay.web.advice import SharedEngines
from outplay.web.catalogue import Catalogue, Setup
from outplay.web.limits import MAX_SECONDS, HttpError, LoadLimits, blaming
from outplay.web.queue import JobQueue
from outplay.web.room import Room, Services
from outplay.web.schemas import Game, HeldSeat, NewMatch, Seated, Summary, Variant, tidy_name
from outplay.web.sitting import Sitting
from outplay.web.states import summary_of
from outplay.web.store import GUESTS, Role, Store, StoredSeat, StoredSeries
from outplay.web.trials import Trials


class Lobby:
    def __init__(self, catalogue: Catalogue, store: Store, limits: LoadLimits) -> None:
        self.limits = limits
        self.catalogue = catalogue
        self._store = store
        self._rooms: dict[str, Room] = {}
        self._trials = Trials(catalogue, limits.trial_seconds)
        engines = SharedEngines(JobQueue(catalogue, limits.workers), limits)
        self._services = Services(store, engines, self._trials)
        self._games: dict[str, Game | None] = {}

    async def games(self) -> list[Game]:
        for name in self.catalogue.names():
            if name not in self._games:
                self._games[name] = await self._game(name)
        return list(filter(None, self._games.values()))

    async def _game(self, name: str) -> Game | None:
        try:
            if self.catalogue.is_shipped(name):
                return boards.game_of(self.catalogue, name, under_way=True)
            with suppress(OutplayError):  # A fault further on is reported if a match gets there.
                return await self._trials.run(setups.game, name, True)
            return await self._trials.run(setups.game, name, False)
        except OutplayError as error:
            if isinstance(error, HttpError) and error.status == 503:
                raise
            logging.getLogger("outplay").warning("%s is left out: %s", name, error)
            return None

    @property
    def sockets(self) -> int:
        return sum(len(room.watchers) for room in self._rooms.values())

    # Matches that there are

    async def room(self, id: str) -> Room:
        while id not in self._rooms:
            self._make_space()
            sitting = await self._reopened(stored := self._stored(id))
            # Another request may have opened, changed or deleted it meanwhile.
            if id not in self._rooms and self._stored(id).revision == stored.revision:
                self._open(sitting)
        self._rooms[id].used = time.monotonic()
        return self._rooms[id]

    def _stored(self, id: str) -> StoredSeries:
        if stored := self._store.load(id):
            return stored
        raise HttpError(404, "There is no such match on this server.")

    async def _reopened(self, stored: StoredSeries) -> Sitting:
        try:
            await self._trials.rehearse(stored)
            return Sitting.of(stored, self.catalogue)
        except OutplayError as error:
            if isinstance(error, HttpError) and error.status == 503:
                raise
            problem = f"This match's game has changed or is no longer served. {error}"
            raise HttpError(410, problem) from None

    def _open(self, sitting: Sitting) -> Room:
        title = self.catalogue.title(sitting.stored.setup.game)
        room = self._rooms[sitting.stored.id] = Room(sitting, title, self._services)
        room.open()
        return room

    async def _with_standing(self, id: str) -> StoredSeries:
        """It stays without one if its game cannot be replayed."""
        if (stored := self._stored(id)).standing is None:
            await asyncio.sleep(0)  # Between two replays, others get their turn.
            with suppress(HttpError):
                standing = (await self._reopened(stored)).stored.standing
                if standing and self._stored(id).standing is None:
                    self._store.add_standing(id, standing)
            stored = self._stored(id)
        return stored

    async def summaries(self, seats: Iterable[HeldSeat]) -> list[Summary]:
        """It opens no match, so no computer begins to think."""
        found = []
        for seat in seats:
            with suppress(HttpError):
                role = seating.role_of(self._stored(seat.id), seat.token)
                stored = await self._with_standing(seat.id)
                title = self.catalogue.title(stored.setup.game)
                found.append(summary_of(stored, role, title, self._store.changed(seat.id)))
        return found

    async def leave(self, id: str, token: str) -> None:
        """The match is deleted once nobody holds a seat in it."""
        stored = self._stored(id)
        seating.role_of(stored, token)
        if len(stored.keys) > 1:
            room = await self.room(id)
            await room.act(token, None, Sitting.leave)
            if room.sitting.stored.keys:
                return
        self._delete(id)

    async def prune(self, days: float) -> int:
        """Delete the matches that are over and have not changed for so long, and count them."""
        count = 0
        for id in self._store.unchanged_for(days):
            with suppress(HttpError):
                standing = (await self._with_standing(id)).standing
                if standing and standing.turn is None:
                    self._delete(id)
                    count += 1
        return count

    def _delete(self, id: str) -> None:
        self._store.delete(id)
        if room := self._rooms.pop(id, None):
            room.close()

    # New matches

    async def create(self, wish: NewMatch) -> Seated:
        seats = _seats_for(wish)
        setup = replace(self._setup(wish), start=wish.start, seconds=wish.seconds)
        self._make_space()
        opened = setups.Opened(setup)
        is_plain = not (setup.parameters or wish.start or wish.moves)
        if not (is_plain and self.catalogue.is_shipped(setup.game)):
            opened = await self._trials.run(setups.wished, setup, wish.moves)
        count = self.catalogue.sheet(replace(opened.setup, moves=())).seats
        if seats and len(seats) != count:
            problem = f"This game has {count} seat{'s' * (count > 1)}, not {len(seats)}."
            raise HttpError(422, problem, "seats")
        seats = seats or (StoredSeat(HUMAN),) * count
        return await self._seat(opened, seats, paused=wish.paused, opening=opened.setup.moves)

    async def sides(self, variant: Variant) -> tuple[str, ...]:
        return await self._trials.run(setups.sides, self._setup(variant))

    def _setup(self, variant: Variant) -> Setup:
        with blaming("game"):
            usual, given = self.catalogue.parameters(variant.game), variant.parameters.items()
        with blaming("parameters"):
            self.catalogue.check(variant.game, variant.parameters)
        return Setup(variant.game, {key: value for key, value in given if value != usual[key]})

    async def open_record(self, data: bytes, number: int | None, variant: Variant | None) -> Seated:
        self._make_space()
        opened = await self._trials.run(
            setups.record, data, number, variant and self._setup(variant)
        )
        players = map(str, map(read_level, opened.players))
        seats = tuple(map(StoredSeat, players, map(tidy_name, opened.names)))
        return await self._seat(opened, seats, paused=HUMAN not in opened.players)

    async def _seat(
        self, opened: setups.Opened, seats: tuple[StoredSeat, ...], **more: Any
    ) -> Seated:
        id, token = secrets.token_urlsafe(9), seating.new_secret()
        invites: dict[Role, str] = {
            seat.holder: secrets.token_urlsafe(16) for seat in seats if seat.holder != "host"
        }
        more |= {"dice": Dice.of().secret, "notes": opened.notes, **seating.invite_fields(invites)}
        stored = StoredSeries(id, opened.setup, seats, {"host": seating.key_of(token)}, **more)
        await self._trials.rehearse(stored)
        self._make_space()
        sitting = Sitting.of(stored, self.catalogue)
        self._store.save(sitting.stored)
        return Seated(token, "host", self._open(sitting).state)

    def _make_space(self) -> None:
        limit = self.limits.open_matches
        if len(self._rooms) < limit:
            return
        idle_since = time.monotonic() - self.limits.idle_seconds
        for id, room in list(self._rooms.items()):
            if not room.in_use and (room.state.result or room.used < idle_since):
                self._rooms.pop(id).close()
        if len(self._rooms) >= limit:
            problem = f"The server has {limit} matches open, its limit. Try again later."
            raise HttpError(503, problem)

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()
        self._services.engines.queue.close()
        self._trials.close()


def _seats_for(wish: NewMatch) -> tuple[StoredSeat, ...]:
    guests, seats = iter(GUESTS), []
    for number, seat in enumerate(wish.seats):
        with blaming(f"seats.{number}"):
            player = read_level(seat.player)
            if player.limits.get("seconds", 0) > MAX_SECONDS:
                raise InvalidInput(f"A move may take {MAX_SECONDS} seconds, this server's limit.")
        holder: Role = next(guests, "host") if seat.invite else "host"
        seats.append(StoredSeat(str(player), seat.name, holder))
    kinds = {
        (one.invite, seat.player == HUMAN) for one, seat in zip(wish.seats, seats, strict=True)
    }
    if (True, False) in kinds or ((True, True) in kinds and (False, True) not in kinds):
        problem = "An invite is for a human's seat, and one seat at least must be your own."
        raise HttpError(422, problem, "seats")
    if wish.paused and (not seats or any(is_human for _, is_human in kinds)):
        raise HttpError(422, "Only a game between computers can be paused.", "paused")
    return tuple(seats)

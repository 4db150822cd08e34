"""An open match: its changes one at a time, its computers' moves, and telling those who watch."""

import asyncio
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Concatenate, ParamSpec

from pydantic import TypeAdapter

from outplay.errors import OutplayError
from outplay.loading import GameSpec
from outplay.match import Match
from outplay.match.players import HUMAN
from outplay.web import boards, jobs, seating
from outplay.web.advice import Advice, SharedEngines
from outplay.web.limits import HttpError
from outplay.web.schemas import Board, Hint, State
from outplay.web.sitting import Sitting
from outplay.web.states import state_of
from outplay.web.store import Role, Store
from outplay.web.trials import Trials

_STATE = TypeAdapter(State)
_Details = ParamSpec("_Details")


@dataclass(frozen=True)
class Services:
    """What all rooms share."""

    store: Store
    engines: SharedEngines
    trials: Trials


class Room:
    def __init__(self, sitting: Sitting, title: str, services: Services) -> None:
        self.sitting = sitting
        self.watchers: set[asyncio.Event] = set()
        self.used = time.monotonic()
        self.closed = False
        self.advice = Advice(services.engines, sitting.stored.setup)
        self._title = title
        self._services = services
        self._changing = asyncio.Lock()
        self._thinking: asyncio.Task[None] | None = None
        self._fault = ""

    @property
    def match(self) -> Match:
        stored = self.sitting.stored
        setup, players = stored.setup, [seat.player for seat in stored.seats]
        game = GameSpec(setup.game, setup.parameters)
        return Match(self.sitting.series.sheet, game, players, seconds=setup.seconds)

    @property
    def in_use(self) -> bool:
        return bool(self.watchers) or self._changing.locked()

    def open(self) -> None:
        """Let a computer that is to move begin, and tell everybody how things stand."""
        if not (self.sitting.stored.paused or self._fault):
            self._start_thinking()
        self._publish()

    def close(self) -> None:
        self.closed = True
        self._stop_thinking()
        self.advice.close()
        self._wake_watchers()

    async def act(
        self,
        token: str,
        key: str | None,
        action: Callable[Concatenate[Sitting, Role, _Details], Sitting],
        *details: _Details.args,
        **_: _Details.kwargs,
    ) -> None:
        """A player's change. If it has the idempotency key of their last, it is done already."""
        async with self._changing:
            stored = self.sitting.stored
            role = seating.role_of(stored, token)
            if key is None or stored.done.get(role) != key:
                done = {**stored.done, role: key} if key else stored.done
                await self._change(action, (role, *details), done)

    async def join(self, invite: str, token: str, name: str) -> Role:
        async with self._changing:
            self._commit(self.sitting.join(invite, token, name))
            return seating.role_of(self.sitting.stored, token)

    def step(self, revision: int) -> None:
        self.sitting.check_seen(revision)
        if not self._computer_to_move():
            raise HttpError(409, "No computer is to move.")
        self._fault = ""
        self._start_thinking()
        self._publish()

    async def hint(self, role: Role) -> Hint:
        if self.sitting.mover(role) is None:
            raise HttpError(409, "The game is over, so there is no move to hint at.")
        legal = self.sitting.board.moves
        hint = await self.advice.hint()
        option = next(option for option in legal if option.move == hint.move)
        return Hint(option.move, option.text, option.path, hint.proven, takes=option.takes)

    async def board(self, ply: int, coach: bool) -> Board:
        """The board as it was after that many moves. A finished review adds its verdict."""
        sitting, advice = self.sitting, self.advice
        sheet, history = sitting.series.sheet, sitting.history
        if not 0 <= ply < len(sheet.positions):
            raise HttpError(404, f"The game has {len(history)} moves, so it has no board {ply}.")
        over = ply == len(history) and sheet.result is not None
        is_throw = ply < len(history) and history[ply].thrown
        values = await advice.values(ply) if coach and not (over or is_throw) else ()
        step = advice.reviewed.steps[ply - 1] if advice.reviewed and ply else None
        return boards.board_of(
            sheet.positions, history, ply, sitting.pieces, over=over, values=values, step=step
        )

    async def _change(
        self, action: Callable[..., Sitting], details: tuple[object, ...], done: dict[Role, str]
    ) -> None:
        await self._services.trials.rehearse(self.sitting.stored, action, *details)
        new = action(self.sitting, *details)
        self._commit(replace(new, stored=replace(new.stored, done=done)))

    def _commit(self, new: Sitting) -> None:
        """Store and then show. If that fails, nothing has changed."""
        if self.closed:
            raise HttpError(503, "The match has just been closed. Try again.")
        self._services.store.save(new.stored)
        moved = new.series.sheet is not self.sitting.series.sheet
        self.sitting, self._fault = new, ""
        if moved:
            self.advice.close()
            self.advice = Advice(self._services.engines, new.stored.setup)
        if moved or new.stored.paused:
            self._stop_thinking()
        self.open()

    def _publish(self) -> None:
        self.state = state_of(self.sitting, self._title, self._thinking is not None, self._fault)
        self.json = _STATE.dump_json(self.state).decode()
        self._wake_watchers()

    def _wake_watchers(self) -> None:
        for watcher in self.watchers:
            watcher.set()

    def _computer_to_move(self) -> bool:
        turn = self.sitting.series.sheet.turn
        return turn is not None and self.sitting.stored.seats[turn].player != HUMAN

    def _start_thinking(self) -> None:
        if self._thinking is None and self._computer_to_move():
            self._thinking = asyncio.create_task(self._think())

    def _stop_thinking(self) -> None:
        if self._thinking and self._thinking is not asyncio.current_task():
            self._thinking.cancel()
        self._thinking = None

    async def _think(self) -> None:
        """Any other change of the board cancels this."""
        stored, seat = self.sitting.stored, self.sitting.series.sheet.mover()
        players, engines = tuple(seat.player for seat in stored.seats), self._services.engines
        # A single reply may come sooner than one of several, which a person must be able to follow.
        again = any(last.seat == seat for last in self.sitting.history[-1:])
        is_reply = HUMAN in players and len(players) == 2 and not (stored.dice or again)
        due = time.monotonic() + (0 if stored.paused else engines.limits.pace / (1 + is_reply))
        try:
            async with nullcontext() if HUMAN in players else engines.exhibitions:
                move = await engines.run(jobs.think, stored.setup, players[seat])
            await asyncio.sleep(due - time.monotonic())
            async with self._changing:
                await self._change(Sitting.after, (move,), self.sitting.stored.done)
        except OutplayError as error:
            if self._thinking is asyncio.current_task():
                self._thinking, self._fault = None, str(error)
                self._publish()

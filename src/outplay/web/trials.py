"""Runs a game's rules on what a browser sent, where they cannot hold up or exhaust the server.

The server plays and draws on its own event loop. With rules that it does not ship, it first has a
worker do the very same, and goes ahead only if that ends in time.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any, TypeVar, cast

from outplay import notation, records
from outplay.errors import GameOver, InvalidInput
from outplay.game.moves import Stored
from outplay.records.record import forfeit_of, seats_in
from outplay.web import boards
from outplay.web.catalogue import Catalogue, Setup
from outplay.web.jobs import JobContext
from outplay.web.limits import (
    MAX_CAPTION,
    MAX_CELLS,
    MAX_OPENING,
    MAX_SECONDS,
    HttpError,
    blaming,
)
from outplay.web.queue import JobQueue
from outplay.web.schemas import Game
from outplay.web.sitting import Sitting
from outplay.web.store import StoredSeries

_Answer = TypeVar("_Answer")
_WORKERS = 2
"""One that hangs leaves the other to everybody else."""
_WAITING = 32
_KEPT = 64

_sittings: dict[str, Sitting] = {}
"""In a worker: the latest that were rehearsed, so that a move does not cost a whole replay."""


class Trials:
    def __init__(self, catalogue: Catalogue, seconds: float) -> None:
        self._catalogue, self._seconds = catalogue, seconds
        self._queue = JobQueue(catalogue, _WORKERS, trials=True)

    async def run(self, job: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """One of the functions below."""
        if self._queue.waiting >= _WAITING:
            raise HttpError(503, "The server is setting up too many games. Try again in a moment.")
        answer, refusal = await self._queue.run(_attempt, job, *arguments, seconds=self._seconds)
        if refusal:
            raise HttpError(*refusal)
        return cast(_Answer, answer)

    async def rehearse(
        self, stored: StoredSeries, action: Callable[..., Sitting] | None = None, *arguments: Any
    ) -> None:
        """Raise if the rules fail or hang on opening this match, or on that action in it."""
        if not self._catalogue.is_shipped(stored.setup.game):
            seconds = self._seconds * (1 + len(stored.setup.moves) // 50)
            await self._queue.run(_rehearse, stored, action, *arguments, seconds=seconds)

    def close(self) -> None:
        self._queue.close()


def _attempt(
    context: JobContext, job: Callable[..., _Answer], *arguments: Any
) -> tuple[_Answer | None, tuple[int, str, str] | None]:
    """An error that is raised would lose its field on the way back."""
    try:
        return job(context, *arguments), None
    except HttpError as error:
        return None, (error.status, str(error), error.field)


def _rehearse(
    context: JobContext,
    stored: StoredSeries,
    action: Callable[..., Sitting] | None,
    *arguments: Any,
) -> None:
    sitting = _sittings.pop(stored.id, None)
    if sitting is None or replace(sitting.stored, done=stored.done) != stored:
        sitting = Sitting.of(stored, context.catalogue)
    if action:
        with suppress(HttpError, InvalidInput, GameOver):  # The server will refuse it too.
            sitting = action(sitting, *arguments)
    _sittings[stored.id] = sitting
    if len(_sittings) > _KEPT:
        del _sittings[next(iter(_sittings))]


def game(context: JobContext, name: str, under_way: bool) -> Game:
    return boards.game_of(context.catalogue, name, under_way)


def sides(context: JobContext, setup: Setup) -> tuple[str, ...]:
    with blaming("parameters"):
        return tuple(notation.view_of(context.catalogue.sheet(setup).start).players)


def checked(context: JobContext, setup: Setup, moves: str | tuple[Stored, ...]) -> Setup:
    """The setup with its moves read, if the game can be built and drawn within the limits."""
    catalogue = context.catalogue
    with blaming("parameters"):
        catalogue.start(setup.game, setup.parameters)
    with blaming("start"):
        start = catalogue.sheet(setup).start
    with blaming("moves"):
        given = moves if isinstance(moves, str) else map(notation.as_notation, moves)
        line = notation.read_moves(start, given)
        if len(line) > MAX_OPENING:
            problem = f"The game has more than {MAX_OPENING:,} moves, this server's limit."
            raise InvalidInput(problem)
        text = None if setup.start is None else notation.position_text(start)
        setup = replace(setup, start=text, moves=notation.stored_line(start, line))
        view = notation.view_of(catalogue.sheet(setup).position)
    if len(view.cells) > MAX_CELLS or len(view.caption) > MAX_CAPTION:
        limit = f"{MAX_CELLS:,} cells, or {MAX_CAPTION:,} characters of text"
        raise HttpError(
            422, f"The board is too large. This server's limit is {limit}.", "parameters"
        )
    return setup


def opened(
    context: JobContext, data: bytes, number: int | None
) -> tuple[Setup, tuple[str, ...], tuple[str, ...]]:
    """A record's game, players and names."""
    record = records.from_text(data, number=number)
    # The record of a user's game holds its path, of which only the file's name is looked up.
    game = PureWindowsPath(record.game.name).name
    game = game if game in context.catalogue.own else record.game.name.lower()
    context.catalogue.check(game, record.game.parameters)
    seconds = min(record.seconds or 1, MAX_SECONDS)
    setup = Setup(game, dict(record.game.parameters), record.start, seconds=seconds)
    setup = checked(context, setup, record.moves)
    sheet = context.catalogue.sheet(setup)
    if forfeit := None if sheet.result else forfeit_of(record):
        sheet.forfeited(*forfeit)
    return replace(setup, forfeit=forfeit), *seats_in(record, sheet.seats)

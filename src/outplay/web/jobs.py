"""The work that is kept out of the server's process: searches, and setting up what a user sent."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

from outplay import coach, notation, records
from outplay.engine import Engine
from outplay.errors import InvalidInput
from outplay.game import Position
from outplay.game.moves import Stored
from outplay.match import Match, decide
from outplay.match.players import read_level
from outplay.records.record import forfeit_of, seats_in
from outplay.results import Outcome
from outplay.web.catalogue import Catalogue, Setup
from outplay.web.limits import MAX_CAPTION, MAX_CELLS, MAX_OPENING, MAX_SECONDS
from outplay.workers.child import pulse, stopping

REVIEW_SECONDS = 20
"""For a whole review, so a long game gets less for each position."""
_TABLE, _TRIAL_MEMORY = "64MiB", 2 << 30


class JobContext:
    """What a worker process lends to its jobs."""

    def __init__(self, catalogue: Catalogue, trials: bool) -> None:
        """A search leaves the processor to the server, and a trial leaves it the memory."""
        self.catalogue, self.engine = catalogue, Engine(memory=_TABLE)
        if sys.platform != "win32":
            import resource

            with suppress(OSError, ValueError):
                if trials:
                    resource.setrlimit(resource.RLIMIT_DATA, (_TRIAL_MEMORY, _TRIAL_MEMORY))
                else:
                    os.nice(10)

    def match(self, setup: Setup) -> Match:
        return self.catalogue.match(setup, engine=self.engine)


@dataclass(frozen=True)
class Value:
    """What a move is worth to the player who makes it. `outcome` is set only if it is proven."""

    move: Stored
    text: str
    words: str
    short: str
    outcome: Outcome | None
    best: bool


@dataclass(frozen=True)
class Step:
    """One move of a reviewed game. `better` is set whenever there is a verdict."""

    words: str
    verdict: coach.Verdict | None
    played: Value
    better: Value | None


@dataclass(frozen=True)
class Reviewed:
    steps: tuple[Step, ...]
    graph: tuple[coach.Point, ...]
    values: tuple[tuple[Value, ...], ...]
    """The moves that were on offer at each step."""
    decisive: int | None
    luck: tuple[str, ...]


def _value(position: Position, value: coach.MoveValue) -> Value:
    move = notation.stored_move(position, value.move)
    return Value(move, value.text, value.words, value.short, value.outcome, value.best)


def _values(position: Position, values: Iterable[coach.MoveValue]) -> tuple[Value, ...]:
    return tuple(_value(position, value) for value in values)


def _step(position: Position, step: coach.Step, words: str) -> Step:
    better = _value(position, step.better) if step.better else None
    return Step(words, step.verdict, _value(position, step.played), better)


def think(context: JobContext, setup: Setup, player: str) -> Stored:
    bounded, match = str(read_level(player).within(MAX_SECONDS)), context.match(setup)
    return notation.stored_move(match.position, decide(match, bounded, stopping())[0])


def hint(context: JobContext, setup: Setup) -> coach.Hint:
    found = coach.hint(match := context.match(setup), stop=stopping())
    return replace(found, move=notation.stored_move(match.position, found.move))


def values(context: JobContext, setup: Setup) -> tuple[Value, ...]:
    position = context.match(setup).position
    found = coach.move_values(position, context.engine, seconds=setup.seconds, stop=stopping())
    return _values(position, found)


def review(context: JobContext, setup: Setup) -> Reviewed:
    sheet = context.catalogue.sheet(setup)
    positions = sheet.positions
    found = coach.review(
        sheet.start,
        sheet.history,
        context.engine,
        seconds=min(0.25, REVIEW_SECONDS / len(positions)),
        stop=stopping(),
        progress=pulse,
    )
    offers = tuple(map(_values, positions, (step.values for step in found.steps)))
    steps = tuple(map(_step, positions, found.steps, map(found.words_for, found.steps)))
    luck = tuple(found.luck_words(notation.view_of(sheet.start).players))
    decisive = found.decisive.number if found.decisive else None
    return Reviewed(steps, found.graph, offers, decisive, luck)


def sides(context: JobContext, setup: Setup) -> tuple[str, ...]:
    return tuple(notation.view_of(context.catalogue.sheet(setup).start).players)


def try_setup(context: JobContext, setup: Setup, moves: str | tuple[Stored, ...]) -> Setup:
    """The setup with its moves read, if the game can be built and drawn within the limits."""
    start = context.catalogue.sheet(setup).start
    line = notation.read_moves(
        start, moves if isinstance(moves, str) else map(notation.as_notation, moves)
    )
    if len(line) > MAX_OPENING:
        raise InvalidInput(f"The game has more than {MAX_OPENING:,} moves, this server's limit.")
    text = None if setup.start is None else notation.position_text(start)
    setup = replace(setup, start=text, moves=notation.stored_line(start, line))
    view = notation.view_of(context.catalogue.sheet(setup).position)
    if len(view.cells) > MAX_CELLS or len(view.caption) > MAX_CAPTION:
        raise InvalidInput(
            f"The board is too large. This server's limit is {MAX_CELLS:,} cells, "
            f"or {MAX_CAPTION:,} characters of text."
        )
    return setup


def try_record(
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
    setup = try_setup(context, setup, record.moves)
    sheet = context.catalogue.sheet(setup)
    if forfeit := None if sheet.result else forfeit_of(record):
        sheet.forfeited(*forfeit)
    return replace(setup, forfeit=forfeit), *seats_in(record, sheet.seats)

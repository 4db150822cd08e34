"""The work that is kept out of the server's process: the searches."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import psutil

from outplay import coach, notation
from outplay.engine import Engine
from outplay.errors import OutplayError
from outplay.game import Position
from outplay.game.moves import Stored
from outplay.match import Match, decide
from outplay.match.players import read_level
from outplay.results import Outcome
from outplay.web.catalogue import Catalogue, Setup
from outplay.web.limits import MAX_SECONDS
from outplay.workers.child import pulse, stopping

REVIEW_SECONDS = 20
"""For a whole review, so a long game gets less for each position."""
_TABLE, _TRIAL_MEMORY = "64MiB", 2 << 30


class JobContext:
    """What a worker process lends to its jobs."""

    def __init__(self, catalogue: Catalogue, trials: bool) -> None:
        """A search leaves the processor to the server, and a trial leaves it the memory."""
        self.catalogue, self.engine = catalogue, Engine(memory=_TABLE)
        for name in catalogue.own if trials else ():
            with suppress(OutplayError):  # What a game imports counts against no trial's limits.
                catalogue.maker(name)
        if sys.platform != "win32":
            import resource

            with suppress(OSError, ValueError):
                if trials:
                    most = getattr(psutil.Process().memory_info(), "data", 0) + _TRIAL_MEMORY
                    resource.setrlimit(resource.RLIMIT_DATA, (most, most))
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

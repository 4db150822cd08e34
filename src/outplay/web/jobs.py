"""The work that is kept out of the server's process: searches, and setting up what a user sent."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

from outplay import coach, notation, records
from outplay.engine import Engine
from outplay.errors import InvalidInput
from outplay.game import Move
from outplay.match import Match
from outplay.results import Outcome
from outplay.web.catalogue import Catalogue, Setup, plain
from outplay.web.limits import MAX_CAPTION, MAX_CELLS, MAX_OPENING, MAX_SECONDS

REVIEW_SECONDS = 20
"""For a whole review, so a long game gets less for each position."""


@dataclass(frozen=True)
class Bench:
    """What a worker lends to a job."""

    catalogue: Catalogue
    engine: Engine
    stop: threading.Event
    progress: Callable[[int, int], None]

    def match(self, setup: Setup, players: tuple[str, str] = ("human", "human")) -> Match:
        return self.catalogue.match(setup, players, self.engine)


@dataclass(frozen=True)
class Value:
    """What a move is worth to the player who makes it. `outcome` is set only if it is proven."""

    move: int | tuple[int, ...]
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


def _value(value: coach.MoveValue) -> Value:
    return Value(plain(value.move), value.text, value.words, value.short, value.outcome, value.best)


def _step(step: coach.Step) -> Step:
    better = _value(step.better) if step.better else None
    return Step(step.words, step.verdict, _value(step.played), better)


def think(bench: Bench, setup: Setup, players: tuple[str, str]) -> Move:
    return plain(bench.match(setup, players).think(stop=bench.stop))


def hint(bench: Bench, setup: Setup) -> coach.Hint:
    found = coach.hint(bench.match(setup), stop=bench.stop)
    return replace(found, move=plain(found.move))


def values(bench: Bench, setup: Setup) -> tuple[Value, ...]:
    position = bench.match(setup).position
    found = coach.move_values(position, bench.engine, seconds=setup.seconds, stop=bench.stop)
    return tuple(map(_value, found))


def review(bench: Bench, setup: Setup) -> Reviewed:
    match = bench.match(setup)
    found = coach.review(
        match.start,
        match.history,
        bench.engine,
        seconds=min(0.25, REVIEW_SECONDS / len(match.positions)),
        stop=bench.stop,
        progress=bench.progress,
    )
    offers = tuple(tuple(map(_value, step.values)) for step in found.steps)
    return Reviewed(tuple(map(_step, found.steps)), found.graph, offers)


def try_setup(bench: Bench, setup: Setup, moves: str | tuple[Move | str, ...]) -> Setup:
    """The setup with its moves read, if the game can be built and drawn within the limits."""
    start = bench.match(setup).start
    line = notation.read_moves(start, moves)
    if len(line) > MAX_OPENING:
        raise InvalidInput(f"The game has more than {MAX_OPENING:,} moves, this server's limit.")
    text = None if setup.start is None else notation.position_text(start)
    setup = replace(setup, start=text, moves=tuple(map(plain, line)))
    view = notation.view_of(bench.match(setup).position)
    if len(view.cells) > MAX_CELLS or len(view.caption) > MAX_CAPTION:
        raise InvalidInput(
            f"The board is too large. This server's limit is {MAX_CELLS:,} cells, "
            f"or {MAX_CAPTION:,} characters of text."
        )
    return setup


def try_record(
    bench: Bench, data: bytes, number: int | None
) -> tuple[Setup, tuple[str, str], tuple[str, str]]:
    """A record's game, players and names."""
    record = records.from_text(data, number=number)
    # The record of a user's game holds its path, of which only the file's name is looked up.
    game = PureWindowsPath(record.game.name).name
    game = game if game in bench.catalogue.own else record.game.name.lower()
    bench.catalogue.check(game, record.game.parameters)
    seconds = min(record.seconds or 1, MAX_SECONDS)
    setup = Setup(game, dict(record.game.parameters), record.start, seconds=seconds)
    setup = try_setup(bench, setup, record.moves)
    start = bench.catalogue.start(game, setup.parameters)
    end = records.resume(record, game=start).result
    if end and end.winner is not None and bench.match(setup).result is None:
        setup = replace(setup, forfeit=(1 - end.winner, end.reason))
    return setup, record.players, record.names

"""Whether a new model is stronger than `best` is now: an arena, at equal time a move."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from outplay.arena import tournament
from outplay.arena.ratings import Rating
from outplay.arena.sequential import SequentialTest
from outplay.arena.standings import Standings, Tally
from outplay.engine.model_files import model_for
from outplay.errors import GameError, printable
from outplay.game import Position, rules

_NEW, _OLD = "new", "old"
_GAIN = 60
"""The sequential test tells this many Elo from none."""

MOST_GAMES = 400
_SECONDS_A_GAME = 1.0


class Verdict(NamedTuple):
    rival: str
    """What `best` goes by, in words."""
    seconds: float
    """For each move."""
    tally: Tally
    rating: Rating
    is_stronger: bool


def rival_of(start: Position) -> str:
    if model := model_for(start):
        return f"the model {model.__name__}"
    return "the game's own evaluation" if rules.default_policies(start) else "tree search"


def judge(
    game: str,
    model: Path,
    plies: float,
    patience: float,
    workers: int | None,
    scheduler: str | None,
    report: Callable[[Tally], None],
) -> Verdict:
    """Play until the sequential test ends, or for about `patience` seconds."""
    seconds = round(min(0.05, max(0.01, _SECONDS_A_GAME / plies)), 3)
    players = [f"{_NEW}=learned:{model}@seconds={seconds}", f"{_OLD}=best@seconds={seconds}"]
    event = tournament.plan(game, players, memory="32MiB")
    # A book would serve the new model as it serves the old, so it must not decide between them.
    event = replace(event, job=replace(event.job, uses_book=False))
    standings, end = Standings(event.names, SequentialTest(0, _GAIN)), None
    played = tournament.play(event, MOST_GAMES // 2, workers=workers, scheduler=scheduler)
    with closing(played):
        for one in played:
            if one.fault is not None:
                raise GameError(f"The new model could not play: {printable(one.fault, 600)}")
            standings.add(one)
            report(standings.tally(_NEW))
            end = end or time.monotonic() + patience  # The first game waits for the compiler.
            if standings.decided or (time.monotonic() > end and len(standings.rounds) >= 10):
                break
    assert standings.test
    rating = dict(standings.ranking())[_NEW]
    is_clear = standings.test.verdict == "passed" or (rating.low or 0) > 0
    return Verdict(rival_of(event.start), seconds, standings.tally(_NEW), rating, is_clear)

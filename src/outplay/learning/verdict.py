"""Whether a new model is stronger than `best` is now: an arena, at equal time a move."""

import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from outplay.arena import tournament
from outplay.arena.ratings import Rating, Round, rate
from outplay.arena.sequential import SequentialTest
from outplay.arena.singling import play_pairs
from outplay.arena.standings import Standings, Tally
from outplay.arena.tournament import Tournament
from outplay.engine.model_files import model_for
from outplay.errors import GameError, printable
from outplay.game import Position, rules
from outplay.workers.processes import worker_count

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
    is_lucky: bool,
    patience: float,
    workers: int | None,
    scheduler: str | None,
    report: Callable[[Tally], None],
) -> Verdict:
    """Play until the sequential test ends, or for about `patience` seconds."""
    seconds = round(min(0.05, max(0.01, _SECONDS_A_GAME / plies)), 3)
    if is_lucky:  # Luck hides a gain, so it takes many quick games to show.
        seconds = round(seconds / 4, 4)
    players = [f"{_NEW}=learned:{model}@seconds={seconds}", f"{_OLD}=best@seconds={seconds}"]
    event = tournament.plan(game, players, memory="32MiB", any_seats=True)
    # A book would serve the new model as it serves the old, so it must not decide between them.
    event = replace(event, job=replace(event.job, uses_book=False))
    test, rounds, end = SequentialTest(0, _GAIN), list[Round](), None
    pairs = _in_an_arena if rules.seats_of(event.start) == 2 else _singled_out
    with closing(pairs(event, workers, scheduler)) as played:
        for points, tally in played:
            test.add(points)
            rounds.append((points,))
            report(tally)
            end = end or time.monotonic() + patience  # The first game waits for the compiler.
            if test.verdict != "undecided" or (time.monotonic() > end and len(rounds) >= 10):
                break
    rating = rate(2, rounds)[0]
    is_clear = test.verdict == "passed" or (rating.low or 0) > 0
    return Verdict(rival_of(event.start), seconds, tally, rating, is_clear)


_Pairs: TypeAlias = Generator[tuple[float, Tally], None, None]
"""For each pair of games, the new model's points in it, and its tally so far."""


def _most_pairs(event: Tournament) -> int:
    return MOST_GAMES // 2 * (10 if rules.form_of(event.start).has_chance else 1)


def _in_an_arena(event: Tournament, workers: int | None, scheduler: str | None) -> _Pairs:
    standings = Standings(event.names)
    with closing(
        tournament.play(event, _most_pairs(event), workers=workers, scheduler=scheduler)
    ) as games:
        for one in games:
            if one.fault is not None:
                raise GameError(f"The new model could not play: {printable(one.fault, 600)}")
            standings.add(one)
            if one.number % 2 == 0:
                yield standings.rounds[-1][0], standings.tally(_NEW)


def _singled_out(event: Tournament, workers: int | None, scheduler: str | None) -> _Pairs:
    """Here the tally is of pairs."""
    size, seats = worker_count(workers, scheduler, 0), rules.seats_of(event.start)
    seen = Counter[float]()
    with closing(play_pairs(event.job, seats, _most_pairs(event), size, scheduler)) as pairs:
        for points in pairs:
            seen[points] += 1
            yield points, Tally(seen[2], seen[1], seen[0])

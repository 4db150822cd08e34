"""A round robin: in each round, every two players play one opening from both seats.

In a game of chance, each seat also has the same throws in all the games of a round.
"""

import hashlib
import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import Any

from outplay.arena import openings
from outplay.arena.entrants import read_entrants
from outplay.arena.journal import Journal, header_of
from outplay.arena.ratings import pairings
from outplay.arena.referee import Fixture, Games, PlayedGame
from outplay.arena.seats import check_entrant
from outplay.engine.limits import read_memory
from outplay.errors import InvalidInput
from outplay.game import Position, rules
from outplay.loading import GameSpec
from outplay.match import new_match
from outplay.match.players import MoveLimits
from outplay.workers.pools import in_order, pool_for
from outplay.workers.processes import worker_count
from outplay.workers.sources import Sources

_log = logging.getLogger("outplay")

DEFAULT_LIMITS: MoveLimits = {"nodes": 20_000}
MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Tournament:
    """Who plays what. Unless a clock is involved, this settles every move of every game."""

    job: Games
    start: Position
    limits: MoveLimits
    plies: int
    book: tuple[openings.Opening, ...]
    """The user's openings. With none, they are `plies` random moves."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.job.entrants)

    @property
    def round(self) -> list[tuple[int, int]]:
        """The seating of each game in a round."""
        return [seats for a, b in pairings(len(self.names)) for seats in ((a, b), (b, a))]

    def settings(self) -> dict[str, Any]:
        """What the games depend on, so what a results file must share to be resumed."""
        book = hashlib.sha256(repr(self.book).encode()).hexdigest()[:16]
        return {
            "game": str(self.job.game),
            "players": [[entrant.name, entrant.text] for entrant in self.job.entrants],
            "limits": self.limits,
            "seed": self.job.seed,
            "openings": {"book": book} if self.book else {"plies": self.plies},
            "memory": read_memory(self.job.memory),
            "files": self.job.sources.digests(),
        }

    def fixtures(self) -> Iterator[Fixture]:
        """The games of round after round, without end."""
        start, seating = self.start, self.round
        lines = cycle(self.book) if self.book else None
        for n, line in enumerate(
            lines or openings.random_openings(start, self.plies, self.job.seed)
        ):
            for number, seats in enumerate(seating, n * len(seating) + 1):
                yield Fixture(number, seats, line, luck=n)


def plan(
    game: str,
    players: Sequence[str],
    limits: MoveLimits = DEFAULT_LIMITS,
    *,
    seed: int = 0,
    plies: int | None = None,
    book: Path | None = None,
    memory: str = "64MiB",
    timeout: float = 10.0,
    out: Path | None = None,
    any_seats: bool = False,
) -> Tournament:
    """Check all that the user gave, before any game is played. `out` may hold earlier ones.

    With `any_seats` only the job is of use, for `singling`.
    """
    spec = GameSpec.parse(game)
    match = new_match(spec, auto=False)
    if len(match.players) != 2 and not any_seats:
        raise InvalidInput(
            f"An arena rates players in games of two, and this one has {len(match.players)}. "
            "To see how much better play counts in it, use outplay study."
        )
    has_chance = rules.form_of(match.start).has_chance
    limits = limits or DEFAULT_LIMITS
    entrants = read_entrants(players, limits)
    read_memory(memory)
    if rules.result_of(match.start) is not None:
        raise InvalidInput("The game is over at its start, so there is nothing to play.")
    if not 0 < timeout <= 1e6:
        raise InvalidInput(f"--timeout must be more than 0 and at most 1e6 seconds, not {timeout}.")
    if plies is not None and book is not None:
        raise InvalidInput("Give --plies for random openings or --openings for a file, not both.")
    if plies is not None and not 0 <= plies <= openings.MAX_PLIES:
        raise InvalidInput(f"--plies must be from 0 to {openings.MAX_PLIES}, not {plies}.")
    lines = openings.read_openings(match.start, book) if book else ()
    match header_of(out):  # The usual number can change with a game's order of moves.
        case {"openings": {"plies": int(used)}} if plies is None and not lines:
            plies = min(used, openings.MAX_PLIES)
    if plies is None:
        plies = 0 if lines or has_chance else openings.usual_plies(match.start)
    sources = Sources.collect([spec.name, *(name for one in entrants for name in one.code)])
    for entrant in entrants:
        check_entrant(entrant, match)
    job = Games(spec, entrants, sources, seed, memory, timeout)
    return Tournament(job, match.start, limits, plies, lines)


def rounds_for(games: int) -> int:
    """The rounds that give each two players at least this many games."""
    if not 1 <= games <= MAX_GAMES:
        raise InvalidInput(f"--games must be from 1 to {MAX_GAMES:,}, not {games}.")
    return (games + 1) // 2


def play(
    tournament: Tournament,
    rounds: int,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    out: Path | None = None,
) -> Generator[PlayedGame, None, None]:
    """The games in the order of their numbers, which does not depend on who finished first.

    Each is added to `out` as it ends, and those that are there already are not played again.
    """
    job, seating = tournament.job, tournament.round
    count = rounds * len(seating)
    size = worker_count(workers, scheduler, read_memory(job.memory) * len(job.entrants))

    def read(fields: dict[str, Any]) -> PlayedGame:
        game = PlayedGame.read(fields)
        seats = seating[(game.number - 1) % len(seating)]
        if game.players != tuple(job.entrants[seat].name for seat in seats):
            raise ValueError(game.players)
        return game

    with closing(Journal(out, "arena", tournament.settings(), read)) as journal:
        known = {game.number - 1: game for game in journal.entries if game.number <= count}
        if known:
            _log.info("Resuming: %s holds %s of the games.", out, f"{len(known):,}")
        # A round that was begun keeps its opening, even if the engine would now draw another.
        begun = {index // len(seating): game for index, game in known.items()}

        def fixtures() -> Iterator[Fixture]:
            for index, fixture in enumerate(tournament.fixtures()):
                if index not in known:
                    game = begun.get(index // len(seating))
                    yield replace(fixture, opening=game.moves[: game.opening]) if game else fixture

        def keep(fixture: Fixture, game: PlayedGame) -> int:
            journal.add(asdict(game))
            return game.number - 1

        yield from in_order(pool_for(job, size, scheduler), fixtures(), count, known, keep)

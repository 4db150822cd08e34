"""Plays an arena's games, on a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from outplay import notation
from outplay.arena.journal import field
from outplay.arena.seats import Seat, seat_for
from outplay.errors import OutplayError
from outplay.game.moves import Stored
from outplay.loading import GameSpec
from outplay.match import Match
from outplay.match.dice import Dice
from outplay.match.players import PlayerSpec
from outplay.match.scoresheet import Scoresheet
from outplay.protocols import EngineFault
from outplay.workers.processes import close_all
from outplay.workers.sources import Sources, Unpacked


@dataclass(frozen=True)
class Fixture:
    """A game to be played. With the arena's seed, its number settles every random choice in it."""

    number: int
    seats: tuple[int, ...]
    opening: Sequence[Stored]
    luck: int = 0
    """Games with the same have the same throws."""


@dataclass(frozen=True)
class PlayedGame:
    """A game that was played. Its fields are those of a line in the results file."""

    number: int
    players: tuple[str, ...]
    opening: int
    """How many of the moves were given."""
    moves: tuple[str, ...]
    winner: int | None
    margin: float
    reason: str
    fault: str | None
    """What the loser did to forfeit."""

    @staticmethod
    def read(fields: Mapping[str, Any]) -> "PlayedGame":
        (first, second), moves = field(fields, "players", list), field(fields, "moves", list)
        game = PlayedGame(
            field(fields, "number", int),
            (first, second),
            field(fields, "opening", int),
            tuple(moves),
            field(fields, "winner", int, None),
            field(fields, "margin", int, float),
            field(fields, "reason", str),
            field(fields, "fault", str, None),
        )
        texts = all(isinstance(text, str) for text in (first, second, *moves))
        winner = None if game.margin == 0 else int(game.margin < 0)
        if not texts or game.number < 1 or game.winner != winner or (game.fault and winner is None):
            raise ValueError(fields)
        return game


@dataclass(frozen=True)
class Games:
    """The job of playing fixtures."""

    game: GameSpec
    entrants: tuple[PlayerSpec, ...]
    sources: Sources
    seed: int
    memory: str
    timeout: float
    uses_book: bool = True
    """Whether the levels and aims may consult the game's book."""

    def start(self) -> "Referee":
        return Referee(self)


class Referee:
    """Keeps each player at hand from game to game."""

    def __init__(self, job: Games) -> None:
        self._job = job
        self._files = Unpacked(job.sources)
        self._game = self._files.game(job.game)
        self._start = self._game.start()
        self._seats: dict[int, Seat] = {}
        self._closed = False

    def run(self, fixture: Fixture) -> PlayedGame:
        match, fault = self.play(fixture)
        result = match.result
        assert result
        return PlayedGame(
            fixture.number,
            tuple(self._job.entrants[index].name for index in fixture.seats),
            len(fixture.opening),
            tuple(notation.line_texts(match.start, match.history)),
            result.winner,
            result.margin,
            result.reason,
            fault,
        )

    def play(self, fixture: Fixture) -> tuple[Match, str | None]:
        """The finished match, and what its loser did to forfeit."""
        seats = [self._seat(index) for index in fixture.seats]
        opening = map(notation.as_notation, fixture.opening)
        dice = Dice.of(f"{self._job.seed}/{fixture.luck}")
        match = Match(Scoresheet.of(self._start, opening).with_dice(dice), self._game, seats)
        for seat in seats:
            seat.begin(match, f"{self._job.seed}/{fixture.number}")
        fault = None
        while (turn := match.turn) is not None:
            try:
                match.step()
            except EngineFault as forfeit:
                match.forfeit(turn, forfeit.reason)
                fault = None if forfeit.reason == "resignation" else str(forfeit)
        if self._closed:  # The players were ended from outside, which is no fault of theirs.
            raise OutplayError("The run was stopped.")
        return match, fault

    def close(self) -> None:
        self._closed = True
        close_all(seat.close for seat in list(self._seats.values()))
        self._files.close()

    def _seat(self, index: int) -> Seat:
        if index not in self._seats:
            entrant, here = self._job.entrants[index], self._files.name
            if entrant.kind == "function":
                entrant = replace(entrant, spec=here(entrant.spec))
            policies = tuple((here(name), weight) for name, weight in entrant.policies)
            job, entrant = self._job, replace(entrant, policies=policies)
            self._seats[index] = seat_for(
                entrant, self._game, job.memory, job.timeout, job.uses_book
            )
        return self._seats[index]

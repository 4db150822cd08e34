"""Compares two players in a game of any number of seats, by pairs of games with the same throws.

In one game of a pair, a seat is the first player's and all the others are the second's. In the
other game they change places. Whoever did better in that seat wins the pair.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from outplay.arena.referee import Fixture, Games, Referee
from outplay.errors import GameError, printable
from outplay.game.payoffs import shares_of
from outplay.workers.pools import pool_for, spread


@dataclass(frozen=True)
class _Pairs:
    """The job. An item is a pair's number, and its result is the first player's points, of 2."""

    games: Games
    seats: int

    def start(self) -> "_PairReferee":
        return _PairReferee(Referee(self.games), self.seats)


@dataclass(frozen=True)
class _PairReferee:
    referee: Referee
    seats: int

    def run(self, number: int) -> float:
        singled, results = number % self.seats, []
        for player in (0, 1):
            seats = tuple(player ^ (seat != singled) for seat in range(self.seats))
            match, fault = self.referee.play(Fixture(2 * number + player, seats, (), number))
            if fault is not None:
                raise GameError(f"A player could not play: {printable(fault, 600)}")
            assert match.result
            payoffs = match.result.payoffs
            results.append((payoffs if self.seats == 1 else shares_of(payoffs))[singled])
        return 1 + (results[0] > results[1]) - (results[0] < results[1])

    def close(self) -> None:
        self.referee.close()


def play_pairs(
    games: Games, seats: int, pairs: int, workers: int, scheduler: str | None
) -> Generator[float, None, None]:
    """The first player's points in each pair, as it is finished."""
    with closing(pool_for(_Pairs(games, seats), workers, scheduler)) as pool:
        for _, points in spread(pool, range(pairs), pairs):
            yield points

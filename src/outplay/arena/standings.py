"""The score so far: each player's games, points and rating, and each pairing's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from outplay.arena.ratings import Rating, Round, pairings, rate
from outplay.arena.referee import PlayedGame
from outplay.arena.sequential import BOUND, SequentialTest
from outplay.errors import InvalidInput


@dataclass(frozen=True)
class Tally:
    wins: int
    draws: int
    losses: int

    @property
    def score(self) -> float:
        """The share of the points."""
        return (self.wins + self.draws / 2) / max(1, self.wins + self.draws + self.losses)


class Standings:
    """Takes an arena's games in order. Only whole rounds count, so that the seats are even."""

    def __init__(self, names: Sequence[str], test: SequentialTest | None = None) -> None:
        if test and len(names) != 2:
            raise InvalidInput("--sprt compares two players: name the new one, then the old.")
        self.names, self.test = tuple(names), test
        self.rounds: list[Round] = []
        self.forfeits: Counter[tuple[str, str]] = Counter()
        """By player and reason."""
        self._outcomes: Counter[tuple[str, str, int | None]] = Counter()
        self._distinct: set[int] = set()
        self._open: list[PlayedGame] = []
        self._size = 2 * len(pairings(len(names)))

    def add(self, game: PlayedGame) -> None:
        self._open.append(game)
        if len(self._open) < self._size:
            return
        games, self._open = self._open, []
        for one in games:
            self._outcomes[one.players[0], one.players[1], one.winner] += 1
            self._distinct.add(hash((one.players, one.moves)))
            if one.fault is not None:
                self.forfeits[one.players[one.winner == 0], one.reason] += 1
        firsts = [0.5 if one.winner is None else 1.0 - one.winner for one in games]
        self.rounds.append(tuple(a + 1 - b for a, b in zip(firsts[::2], firsts[1::2], strict=True)))
        if self.test:
            self.test.add(self.rounds[-1][0])

    @property
    def games(self) -> int:
        return len(self.rounds) * self._size

    @property
    def distinct_games(self) -> int:
        return len(self._distinct)

    @property
    def decided(self) -> bool:
        return self.test is not None and self.test.verdict != "undecided"

    def tally(self, name: str, opponent: str | None = None) -> Tally:
        """A player's games against one opponent, or against all."""
        seen, others = self._outcomes, self.names if opponent is None else [opponent]
        return Tally(
            *(
                sum(seen[name, other, first] + seen[other, name, second] for other in others)
                for first, second in ((0, 1), (None, None), (1, 0))
            )
        )

    def first_seat(self) -> Tally:
        """The games as whoever moved first had them."""
        seen = self._outcomes.items()
        return Tally(*(sum(n for key, n in seen if key[2] == winner) for winner in (0, None, 1)))

    def ranking(self) -> list[tuple[str, Rating]]:
        """The strongest first."""
        rated = zip(self.names, rate(len(self.names), self.rounds), strict=True)
        return sorted(rated, key=lambda entry: -round(entry[1].elo, 6))

    def summary(self) -> dict[str, Any]:
        """All of it, as JSON."""
        test = self.test and {
            "low": self.test.low,
            "high": self.test.high,
            "verdict": self.test.verdict,
            "llr": round(self.test.path[-1], 3),
            "bound": round(BOUND, 3),
            "pairs": self.test.counts,
        }
        players = [
            {
                "name": name,
                **{key: x if x is None else round(x, 1) for key, x in vars(rating).items()},
                **vars(self.tally(name)),
                "forfeits": {why: n for (who, why), n in self.forfeits.items() if who == name},
            }
            for name, rating in self.ranking()
        ]
        met = [(self.names[a], self.names[b]) for a, b in pairings(len(self.names))]
        return {
            "games": self.games,
            "distinct_games": self.distinct_games,
            "players": players,
            "pairings": [{"players": pair, **vars(self.tally(*pair))} for pair in met],
            "first_seat": vars(self.first_seat()),
            "sprt": test,
        }

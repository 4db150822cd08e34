"""Batches of self-play games, and what plays them: a thread here, or a worker of a cluster."""

import threading
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from outplay.engine.limits import Limits
from outplay.engine.runner import Runner, SearchJob
from outplay.engine.staking import stakes_for
from outplay.game import Policy, Position, rules
from outplay.learning import seatplay, selfplay
from outplay.search.budget import Budget, SearchThread
from outplay.search.primitives import Halt, TooLong, too_many_moves
from outplay.search.retrograde import GraphCache
from outplay.search.strategy import Threads

_MEMORY = 2**20


class Manner(NamedTuple):
    """How games are played and described. The fields are `work.settings`, in order."""

    depth: int
    opening: int
    """The random plies at the start: up to so many if `exploring`, and else just so many."""
    exploring: float
    """The share of later moves that are random."""
    memory: float
    """How much of a position's value comes from later in the game: the λ of TD(λ)."""
    usual_margin: float
    words: int
    """Those of the network's inputs. With 0, a sample has each policy's value."""


class Batch(NamedTuple):
    """Some games by their numbers, which with the seed settle every move."""

    seed: int
    numbers: range
    manner: Manner
    factors: tuple[Sequence[float], Sequence[float]]
    """The two players' weights of the policies. They change seats from game to game."""


class Played(NamedTuple):
    samples: bytes
    plies: int
    """One for each sample."""
    points: float
    """Those of the player with the first of the factors."""


def summed(parts: Sequence[Played]) -> Played:
    samples, plies, points = zip(*parts, strict=True)
    return Played(b"".join(samples), sum(plies), sum(points))


class SelfPlayer:
    """Plays one batch at a time. Once `stop` is set it raises `Halt`."""

    def __init__(self, start: Position, stop: threading.Event, backend: str = "native") -> None:
        self._runner, self._start, self._stop = Runner(1, _MEMORY, backend), start, stop
        self._kernel = selfplay.KERNEL if rules.form_of(start).is_duel else seatplay.KERNEL

    def play(self, policies: Sequence[Policy], batch: Batch) -> Played:
        return self.take(policies, batch, iter([batch.numbers]))[batch.numbers]

    def take(
        self, policies: Sequence[Policy], batch: Batch, parts: Iterator[range]
    ) -> dict[range, Played]:
        """Play parts of a batch until none is left. Other threads may draw from `parts` too."""
        taken: list[range] = []
        played: dict[range, Played] = {}

        def run(root: Position, threads: Threads, _: GraphCache, budget: Budget) -> bool:
            worker = threads[self._kernel]
            if self._kernel is seatplay.KERNEL:
                stakes_for(self._start, (), False)._replace(is_learned=True).load(worker)
            try:
                # The runner begins again if it has to fall back, so a part may be half done.
                for part in chain([one for one in taken[-1:] if one not in played], parts):
                    taken.append(part)
                    own = batch._replace(numbers=part)
                    played[part] = _play(root, len(policies), own, worker, budget)
            except Halt:
                return False
            except TooLong:
                raise too_many_moves() from None
            return True

        weighted = tuple((policy, 1.0) for policy in policies)
        limits = Limits(None, None, None, self._stop)
        if not self._runner.do(SearchJob(self._start, (self._kernel,), weighted, limits, run)):
            raise Halt
        return played


def _play(
    start: Position, terms: int, batch: Batch, worker: SearchThread, budget: Budget
) -> Played:
    for n, setting in enumerate((*batch.manner, terms)):
        worker.array("settings")[n] = float(setting)
    for player, factors in enumerate(batch.factors):
        for n, factor in enumerate(factors, player * selfplay.MOST_TERMS):
            worker.array("factors")[n] = float(factor)
    parts, numbers = [], batch.numbers
    while numbers:
        done = budget.run(worker, worker.admit(start), batch.seed, numbers[0], len(numbers))
        filled, plies, points = worker.array("tally")
        parts.append(
            Played(_words(worker.array("samples"), filled), plies, points / selfplay.A_WIN)
        )
        numbers = numbers[done:]
    return summed(parts)


def _words(samples: memoryview | dict[int, int], count: int) -> bytes:
    if isinstance(samples, memoryview):
        return bytes(samples[:count])
    return array("Q", map(samples.__getitem__, range(count))).tobytes()

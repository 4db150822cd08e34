"""Plays a study's games on the arena's workers, until it has enough or the time is up."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count

from outplay import notation
from outplay.engine.limits import read_memory
from outplay.errors import InvalidInput, printable
from outplay.game import consistency, rules
from outplay.loading import GameSpec
from outplay.studying.findings import Evidence
from outplay.studying.trials import Kind, Trial, Trials
from outplay.workers.pools import pool_for, spread
from outplay.workers.processes import worker_count
from outplay.workers.sources import Sources

MAX_VARIANTS = 8

_ROUND: tuple[Kind, ...] = (
    *("even", "hasty", "opening", "even", "random", "opening"),
    *("even", "hasty", "opening", "even"),
)
_SOLVING_ONE, _SOLVING_ALL = 0.2, 0.5
"""The shares of the time that solving may take: a variant, on one worker; and all, on all."""


def study(
    names: Sequence[str],
    *,
    seconds: float | None,
    games: int | None,
    nodes: int | None,
    seed: int,
    memory: str,
    workers: int | None,
    scheduler: str | None,
    report: Callable[[int], None],
) -> list[Evidence]:
    """`games` counts those between equals. With no `seconds`, a study repeats exactly."""
    if not 1 <= len(names) <= MAX_VARIANTS:
        raise InvalidInput(f"A study takes 1 to {MAX_VARIANTS} games, not {len(names)}.")
    specs = tuple(map(GameSpec.parse, names))
    size = worker_count(workers, scheduler, read_memory(memory))
    variants = [*map(_unstudied, specs)]
    sources = Sources.collect(spec.name for spec in specs)
    solving = seconds and seconds * min(_SOLVING_ONE, _SOLVING_ALL * size / len(specs))
    job = Trials(specs, sources, seed, nodes, memory, solving)
    rounds = -(-(games or 10**9) // _ROUND.count("even"))
    pool = pool_for(job, size, scheduler)
    stop = threading.Event()
    timer = threading.Timer(seconds or threading.TIMEOUT_MAX, stop.set)
    timer.daemon = True
    timer.start()
    try:
        with closing(pool):
            total = len(specs) * (1 + rounds * len(_ROUND))
            for trial, outcome in spread(pool, _trials(len(specs)), total, stop):
                variants[trial.variant].add(trial, outcome)
                report(len(outcome) if outcome and trial.kind != "solving" else 0)
    finally:
        timer.cancel()
    return variants


def _unstudied(spec: GameSpec) -> Evidence:
    consistency.check_game(start := spec.start())
    if rules.result_of(start) is not None:
        raise InvalidInput(f"{printable(str(spec))} is over at its start, so it cannot be studied.")
    sides = [printable(side, 20) for side in notation.view_of(start).players]
    return Evidence(printable(str(spec), 100), rules.form_of(start), sides)


def _trials(variants: int) -> Iterator[Trial]:
    """The variants and the kinds take turns, so that they have all had their share at any time."""
    yield from (Trial(variant, "solving", 0) for variant in range(variants))
    numbers = {kind: count() for kind in _ROUND}
    while True:
        for kind in _ROUND:
            number = next(numbers[kind])
            yield from (Trial(variant, kind, number) for variant in range(variants))

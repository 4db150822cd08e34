"""Solves many positions of one game, on as many workers as the work repays."""

import logging
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from outplay import notation
from outplay.arena.journal import Journal, field
from outplay.engine import Engine
from outplay.engine.limits import read_memory
from outplay.errors import Unsolved
from outplay.game import Position, rules
from outplay.loading import GameSpec
from outplay.results import Solution, outcome_of
from outplay.workers.cluster import ClusterPool
from outplay.workers.pools import LocalPool, in_order
from outplay.workers.processes import worker_count
from outplay.workers.sources import Sources, Unpacked

_log = logging.getLogger("outplay")

_PATIENCE = 1.0
"""The seconds of searching after which other workers are worth their start."""


@dataclass(frozen=True)
class Solved:
    """What became of one position."""

    solution: Solution | None
    """None if a limit was reached first. Its move is in the form that is saved."""
    nodes: int
    seconds: float
    backend: Literal["native", "python"]
    resumed: bool = False
    """True if it was read from the results file."""


@dataclass(frozen=True)
class _Positions:
    """The job of solving lines."""

    game: GameSpec
    sources: Sources
    read: Callable[[Position, str], Position]
    limits: Mapping[str, Any]
    engine: Mapping[str, Any]

    def start(self) -> "_Solver":
        return _Solver(self)


class _Solver:
    def __init__(self, job: _Positions, positions: Sequence[Position] = ()) -> None:
        self._job, self._positions = job, positions
        self._engine = Engine(**job.engine)
        self._files = Unpacked(job.sources)
        self._start = self._files.game(job.game).start()
        self._stop = threading.Event()
        self._seconds = 0.0

    def run(self, item: tuple[int, str]) -> Solved:
        (index, line), solution = item, None
        position = self._positions[index] if self._positions else self._job.read(self._start, line)
        with suppress(Unsolved):
            solution = self._engine.solve(position, stop=self._stop, **self._job.limits)
        if solution and rules.has_choice(position):
            solution = replace(solution, move=notation.stored_move(position, solution.move))
        work = self._engine.statistics
        self._seconds += work.seconds
        return Solved(solution, work.nodes, work.seconds, work.backend)

    def has_worked_long(self) -> bool:
        return max(self._seconds, self._engine.statistics.seconds) > _PATIENCE

    def close(self) -> None:
        self._stop.set()
        self._files.close()


def solve_all(
    game: GameSpec,
    lines: Sequence[str],
    read: Callable[[Position, str], Position],
    *,
    positions: Sequence[Position] = (),
    seconds: float | None = None,
    nodes: int | None = None,
    memory: str = "256MiB",
    threads: int = 1,
    backend: Literal["auto", "native", "python"] = "auto",
    book: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    out: Path | None = None,
) -> Generator[Solved, None, None]:
    """The result for each line, in order. `read(start, line)`, which must pickle, is its position.

    The limits are for each position, and `memory` and `threads` for each worker. Results are added
    to `out` as they come, and a line that is there already is not searched again. Closing the
    generator ends the workers. A caller that has read the lines passes their `positions`, which
    spares this process from reading them again.
    """
    limits = {"seconds": seconds, "nodes": nodes}
    engine = {"memory": memory, "threads": threads, "backend": backend, "book": book}
    job = _Positions(game, Sources.collect([game.name]), read, limits, engine)
    tried = {**limits, "memory": read_memory(memory)}
    settings = {"game": str(game), "files": job.sources.digests(models=False)}
    with closing(_Solver(job, positions)) as here:
        size = worker_count(workers, scheduler, read_memory(memory), threads)
        with closing(Journal(out, "solve", settings, _read_entry)) as journal:
            stored = {
                line: solved
                for line, solved, its_limits in journal.entries
                if solved.solution or its_limits == tried
            }
            known = {n: stored[line] for n, line in enumerate(lines) if line in stored}
            if known:
                _log.info("Resuming: %s holds %s of the positions.", out, f"{len(known):,}")
            items = [(n, line) for n, line in enumerate(lines) if n not in known]

            def keep(item: tuple[int, str], solved: Solved) -> int:
                journal.add(_entry(item[1], solved, tried))
                return item[0]

            local = partial(LocalPool, job, size, here, here.has_worked_long)
            pool = local() if scheduler is None else ClusterPool(job, scheduler)
            yield from in_order(pool, items, len(lines), known, keep)


def _entry(line: str, solved: Solved, limits: Mapping[str, Any]) -> dict[str, Any]:
    answer = asdict(solved.solution) if solved.solution else {"outcome": None, "limits": limits}
    if solved.solution and solved.solution.outcome:
        del answer["expected"]
    work = {"nodes": solved.nodes, "seconds": round(solved.seconds, 6), "backend": solved.backend}
    return {"position": line, **answer, **work}


def _read_entry(fields: dict[str, Any]) -> tuple[str, Solved, object]:
    solution = None
    if fields["outcome"] is not None or "expected" in fields:
        move = field(fields, "move", int, list, str, None)
        move = tuple(map(int, move)) if isinstance(move, list) else notation.as_notation(move)
        if "expected" in fields:
            solution = Solution(None, None, None, move, field(fields, "expected", int, float))
        else:
            margin = field(fields, "margin", int, float)
            solution = Solution(outcome_of(margin), margin, field(fields, "plies", int, None), move)
        if solution.outcome != fields["outcome"]:
            raise ValueError(fields)
    nodes, seconds = field(fields, "nodes", int), field(fields, "seconds", float, int)
    solved = Solved(solution, nodes, seconds, field(fields, "backend", str), resumed=True)
    return field(fields, "position", str), solved, fields.get("limits")

"""Takes a run from its beginning, or from a checkpoint, to its goal."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from outplay.engine.limits import whole_number
from outplay.engine.model import Learned, Model, check_fit, parts_of, searched, subject_of
from outplay.errors import InvalidInput, printable
from outplay.game import Position, consistency, rules
from outplay.learning import checkpoint
from outplay.learning.checkpoint import Goal
from outplay.learning.crew import Crew
from outplay.learning.plan import plan_for
from outplay.learning.run import Milestone, Run
from outplay.learning.trainer import Trainer
from outplay.search.primitives import Halt

_Done = TypeVar("_Done")

USUAL_GOAL = Goal(600, None)
_CHECKPOINT_GAP = 30


def read_goal(seconds: Any, games: Any) -> Goal | None:
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < 1e9):
        raise InvalidInput(
            f"The time to learn must be more than 0, not {printable(repr(seconds))}."
        )
    games = None if games is None else whole_number("games", games, 1, 10**12)
    return Goal(seconds, games) if seconds or games else None


def read_seed(seed: Any) -> int:
    return 0 if seed is None else whole_number("seed", seed, 0, 2**62)


def check_start(start: Position) -> None:
    rules.check_position(start)
    consistency.check_for_chance(start)
    if rules.result_of(start) is not None:
        raise InvalidInput("The game is over at its start, so there is nothing to learn.")


def begin(start: Position, seed: int | None, model: Model | None = None) -> Run:
    """A new run, from nothing or from a model's weights."""
    check_start(start)
    if model:
        check_fit(model, start)
    plan = plan_for(searched(start), parts_of(model).design if model else None)
    trainer = Trainer(plan.design, plan.images, read_seed(seed))
    if model:
        trainer.begin_with(parts_of(model).weights)
    else:
        trainer.begin_at_random()
    learned = Learned(0, read_seed(seed), 1.0, plan.habits.usual_margin)
    first = Model(plan.design, trainer.weights(), subject_of(start), learned)
    return Run(plan, trainer, first, first)


def resume(start: Position, seed: int | None, path: Path) -> tuple[Run, Goal]:
    check_start(start)
    run, goal = checkpoint.load(path)
    run.player.__name__ = printable(path.name)
    check_fit(run.player, start)
    if seed is not None and seed != run.seed:
        raise InvalidInput(f"{run.player.__name__} is a run with seed {run.seed}, not {seed}.")
    return run, goal


def carry_out(
    run: Run, goal: Goal, crew: Crew, path: Path | None, report: Callable[[Milestone], None]
) -> tuple[Model, Milestone]:
    """Keeps a checkpoint at `path`: now and then, at the end, and on Ctrl-C."""

    def work() -> tuple[Model, Milestone]:
        run.compile(crew)
        saved = mark = time.monotonic()
        try:
            while not goal.is_met(run.counts):
                milestone, now = run.advance(crew), time.monotonic()
                run.counts.seconds, mark = run.counts.seconds + now - mark, now
                if milestone:
                    report(milestone)
                if path and now - saved > _CHECKPOINT_GAP:
                    checkpoint.save(path, run, goal)
                    saved = now
        finally:
            if path and run.counts.games:
                checkpoint.save(path, run, goal)
        return run.finish(crew)

    return shielded(work, crew.stop)


def shielded(work: Callable[[], _Done], stop: threading.Event) -> _Done:
    """Do it on another thread, so that Ctrl-C can only ask it to stop, and breaks nothing off."""
    with ThreadPoolExecutor(1, "outplay-learn") as pool:
        future = pool.submit(work)
        try:
            while not wait([future], 0.2).done:
                pass
        except KeyboardInterrupt:
            stop.set()
            with suppress(Halt):
                future.result()
            raise
        return future.result()

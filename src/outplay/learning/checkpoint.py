"""Saves a run whole, so that it goes on exactly as if it had never stopped."""

import dataclasses
import math
from pathlib import Path
from typing import Any, NamedTuple

from outplay.engine.model import header_of, model_from, parts_of
from outplay.errors import InvalidInput
from outplay.files.archive import Format, little_endian
from outplay.learning.plan import Habits, Plan
from outplay.learning.run import Counts, Milestone, Run
from outplay.learning.trainer import Trainer

FORMAT = Format("checkpoint", 1, 2**28)


class Goal(NamedTuple):
    """A run ends at whichever comes first. Both count from its very beginning."""

    seconds: float | None
    games: int | None

    def is_met(self, counts: Counts) -> bool:
        return counts.seconds >= (self.seconds or math.inf) or counts.games >= (
            self.games or math.inf
        )


def save(path: str | Path, run: Run, goal: Goal) -> None:
    header = {
        **header_of(run.player),
        "goal": goal,
        "habits": run.plan.habits,
        "images": run.plan.images,
        "counts": dataclasses.astuple(run.counts),
        "milestones": run.milestones,
        "samples": run.trainer.added,
    }
    models = {"player": run.player, "yardstick": run.yardstick}
    members = {name: little_endian(parts_of(one).weights, "h") for name, one in models.items()}
    FORMAT.write(path, header, (members | run.trainer.dump()).items(), pack=False)


def load(path: str | Path) -> tuple[Run, Goal]:
    header, members = FORMAT.read(path)
    with FORMAT.checking(path):
        player, yardstick = (model_from(header, members[name]) for name in ("player", "yardstick"))
        design, _, _, learned = parts_of(player)
        choices, plies, margin, calls = _numbers(header["habits"][:4], "fffi")
        habits = Habits(choices, plies, margin, calls, all(header["habits"][4:]))
        plan = Plan(habits, design, header["images"])
        counts = Counts(*_numbers(header["counts"], "iiifff"))
        (added,) = _numbers([header["samples"]], "i")
        goal = Goal(
            *(
                one and _numbers([one], code)[0]
                for one, code in zip(header["goal"], "fi", strict=True)
            )
        )
        if not (plan.habits.plies > 0 and counts.fresh <= added and len(plan.images) < 48):
            raise ValueError
        for image in plan.images:
            if len(image) != design.inputs or not set(image) <= set(range(-1, design.inputs)):
                raise ValueError
        trainer = Trainer(design, plan.images, learned.seed)
        trainer.restore(added, members)
        milestones = [Milestone(*_numbers(one, "ifff")) for one in header["milestones"]]
    return Run(plan, trainer, player, yardstick, counts, milestones), goal


def is_unfinished(path: Path) -> bool:
    """Whether a file holds a run that could go on to its goal."""
    try:
        run, goal = load(path)
    except InvalidInput:
        return False
    return not goal.is_met(run.counts)


def _numbers(values: Any, codes: str) -> list[Any]:
    """`i` is a count, and `f` any finite number."""
    for value, code in zip(values, codes, strict=True):
        is_count = type(value) is int and value >= 0
        if not (abs(value) < 2**53 and (is_count or code == "f")):
            raise ValueError
    return list(values)

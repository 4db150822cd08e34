"""A run of learning: round after round of games, each played while the last is learned from."""

import math
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import NamedTuple

from outplay.arena.ratings import ELO
from outplay.engine.model import Learned, Model, Parts, parts_of
from outplay.learning import schedule
from outplay.learning.crew import Crew
from outplay.learning.games import Batch
from outplay.learning.plan import Plan
from outplay.learning.selfplay import UNTOLD, outcome_of, value_of
from outplay.learning.trainer import Trainer

_FIRST_TEST, _TEST_GAP = 100, 1.25
_FAR_AHEAD = 0.7
"""With this score the model becomes the next one's yardstick, as a lopsided match measures ill."""

_CALIBRATING_GAMES, _CALIBRATING_SAMPLES = 400, 6000


class Milestone(NamedTuple):
    """How far a run had come."""

    games: int
    seconds: float
    loss: float
    """The mean squared error of the values, which lie from -1 to 1."""
    elo: float
    """Over the untrained network, both looking one ply ahead. It is a sum of short matches."""


@dataclass
class Counts:
    games: int = 0
    rounds: int = 0
    fresh: int = 0
    """The samples that have not been learned from."""
    loss: float = 0.0
    seconds: float = 0.0
    yardstick_elo: float = 0.0


@dataclass
class Run:
    """Whenever `advance` is not running, this can be saved, even if that was stopped."""

    plan: Plan
    trainer: Trainer
    player: Model
    """The network as it was a round ago, which plays this round's games."""
    yardstick: Model
    counts: Counts = field(default_factory=Counts)
    milestones: list[Milestone] = field(default_factory=list)

    @property
    def seed(self) -> int:
        return parts_of(self.player).learned.seed

    def compile(self, crew: Crew) -> None:
        """Play a game that counts for nothing, so that no round waits for the compiler."""
        manner = schedule.for_learning(self.plan.habits, self.plan.design.words, 1)
        crew.play([self.player] * 2, Batch(self.seed, range(1), manner, _ALONE))

    def advance(self, crew: Crew) -> Milestone | None:
        """One round, and a test if one is due. Raises `Halt` if the crew is stopped."""
        counts, habits = self.counts, self.plan.habits
        depth = schedule.depth_after(self.trainer.added, habits)
        size = schedule.games_in_round(counts.games, depth, habits)
        numbers = range(counts.games, counts.games + size)
        manner = schedule.for_learning(habits, self.plan.design.words, depth)
        training = crew.meanwhile(self._train)
        try:
            played = crew.play([self.player] * 2, Batch(self.seed, numbers, manner, _ALONE))
        finally:
            wait([training])
        training.result()
        latest, last = self._model(numbers.stop), self.milestones[-1:]
        is_due = numbers.stop >= (last[0].games * _TEST_GAP if last else _FIRST_TEST)
        score = self._score(latest, crew) if is_due else None

        self.trainer.add(played.samples)
        self.player, counts.games, counts.fresh = latest, numbers.stop, played.plies
        counts.rounds += 1
        if score is None:
            return None
        self.milestones.append(self._milestone(score))
        if score >= _FAR_AHEAD:
            self.yardstick, counts.yardstick_elo = latest, self.milestones[-1].elo
        return self.milestones[-1]

    def finish(self, crew: Crew) -> tuple[Model, Milestone]:
        """The model of all games so far. More rounds can follow as if this had not been asked."""
        self._train()
        model = self._model(self.counts.games)
        calibrated = self._model(self.counts.games, self._sharpness(model, crew))
        return calibrated, self._milestone(self._score(model, crew))

    def _train(self) -> None:
        counts = self.counts
        if counts.fresh:
            lesson = schedule.lesson(counts.fresh, self.trainer.added, self.plan)
            loss = self.trainer.train(counts.rounds, *lesson)
            counts.loss += (loss - counts.loss) * lesson.blend
            counts.fresh = 0

    def _model(self, games: int, sharpness: float = 1.0) -> Model:
        design, _, subject, learned = parts_of(self.player)
        learned = Learned(games, learned.seed, sharpness, learned.usual_margin)
        return Model(*Parts(design, self.trainer.weights(), subject, learned))

    def _score(self, model: Model, crew: Crew) -> float:
        """Its share of the points against the yardstick, with a draw added to keep it inside."""
        games = 2 * min(500, max(30, model.games // 200))
        manner = schedule.for_testing(self.plan.habits, self.plan.design.words)
        batch = Batch(~self.seed, range(games), manner, ((1, 0), (0, 1)))
        return (crew.play([model, self.yardstick], batch).points + 0.5) / (games + 1)

    def _milestone(self, score: float) -> Milestone:
        counts, gain = self.counts, ELO * math.log(score / (1 - score))
        return Milestone(counts.games, counts.seconds, counts.loss, counts.yardstick_elo + gain)

    def _sharpness(self, model: Model, crew: Crew) -> float:
        """The factor by which the model's values best foretell who wins: a logistic regression."""
        if not self.plan.habits.is_duel:
            return 1.0  # Its targets were chances already.
        words = self.plan.design.words
        manner = schedule.for_calibrating(self.plan.habits, words)
        batch = Batch(~self.seed, range(_CALIBRATING_GAMES), manner, _ALONE)
        tags = memoryview(crew.play([model] * 2, batch).samples).cast("Q")[words :: words + 1]
        tags = tags[:: 1 + len(tags) // _CALIBRATING_SAMPLES]
        seen = [(math.atanh(0.999 * value_of(tag)), outcome_of(tag)) for tag in tags]
        seen = [(value, outcome) for value, outcome in seen if outcome != UNTOLD]
        low, high = 0.25, 8.0
        for _ in range(10):
            middle = math.sqrt(low * high)
            slope = sum(value * (outcome - math.tanh(middle * value)) for value, outcome in seen)
            low, high = (middle, high) if slope > 0 else (low, middle)
        return round(low, 2)


_ALONE = ((1, 0), (1, 0))
"""The kernel is compiled for two networks, and in self-play both sides use the first."""

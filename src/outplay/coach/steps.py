"""A reviewed game, as it is handed out: its steps, its graph and their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from outplay.coach.values import MoveValue

Verdict: TypeAlias = Literal["threw away a win", "threw away a draw", "likely a mistake"]
"""The first two are proven. The third is any mistake that is not proven to change the result."""


@dataclass(frozen=True)
class Point:
    """A position's value for the first player, to be drawn on a graph."""

    value: float
    """1 is a proven win and -1 a proven loss. Estimates are scaled to lie well inside.

    With chance or more seats it is twice the chance of winning, less 1."""
    proven: bool


@dataclass(frozen=True)
class Step:
    """One move of a reviewed game."""

    number: int
    """From 1. The move leads from `graph[number - 1]` to `graph[number]`."""
    player: int
    played: MoveValue
    verdict: Verdict | None
    better: MoveValue | None
    """Set whenever there is a verdict."""
    values: tuple[MoveValue, ...]
    """All the moves that were on offer, best first."""
    hastens_loss: bool = False
    """Whether the game was lost already, and `better` is proven to last much longer."""
    luck: float | None = None
    """Set if it was a throw: how much more it gave the thrower than could be expected. That is in
    the chance of winning if `played` has one, and else in the unit of its estimate."""
    cost: float = 0
    """In the same unit, what a mistake gave away. It is 0 in a duel."""

    @property
    def mark(self) -> str:
        """Chess's marks: two if a result was thrown away, and one for any other mistake."""
        return "" if not self.verdict else "??" if self.verdict.startswith("threw") else "?"

    @property
    def words(self) -> str:
        """`b1 threw away a draw: it loses in 6. Better was a1, which draws.`"""
        played, better = self.played, self.better
        if self.luck is not None:
            kind = "good luck" if self.luck > 0 else "bad luck"
            size = _amount(self.luck, played)
            return f"The throw {played.text} was " + (
                f"{kind}: {size}." if self.luck else "as expected."
            )
        if better is None:
            return f"{played.text} {_worth(played)}."
        verdict = f"was {self.verdict}" if self.verdict == "likely a mistake" else self.verdict
        verdict = "hastened the loss" if self.hastens_loss else verdict
        verdict = "was a mistake" if self.cost and (played.exact or played.outcome) else verdict
        longer = self.hastens_loss and better.plies is None
        return (
            f"{played.text} {verdict}: it {_worth(played)}. "
            f"Better was {better.text}, which {'holds out longer' if longer else _worth(better)}."
        )


def _amount(size: float, value: MoveValue) -> str:
    return f"{size:+.2g}" if value.chance is None else f"{size:+.1%}"


def _worth(value: MoveValue) -> str:
    verb = "is worth" if value.chance is None else "leaves"
    return value.words if value.outcome else f"{verb} {value.words}"


@dataclass(frozen=True)
class Review:
    """A game, move by move."""

    steps: tuple[Step, ...]
    graph: tuple[Point, ...]
    """The start, and the position after each move."""

    @property
    def mistakes(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.verdict)

    def luck_words(self, names: Sequence[str]) -> list[str]:
        """For each seat of a game with throws, what they gave it and what its mistakes cost."""
        throws = [step for step in self.steps if step.luck is not None]
        lines = []
        for seat, name in enumerate(names) if throws else ():
            luck = sum(step.luck or 0 for step in throws if step.player == seat)
            cost = sum(step.cost for step in self.steps if step.player == seat)
            unit = throws[0].played
            mistakes = f"mistakes {_amount(-cost, unit)}" if cost else "no mistake"
            lines.append(f"{name}: luck {_amount(luck, unit)}, {mistakes}.")
        return lines

    def words_for(self, step: Step) -> str:
        """A step's own words, and whether it decided the game."""
        if step is not self.decisive:
            return step.words
        likely = "likely " * (step.verdict == "likely a mistake")
        return f"{step.words} This {likely}decided the game."

    @property
    def decisive(self) -> Step | None:
        """The move that decided the game: the last mistake from which there was no way back.

        With chance or more seats, no one move does.
        """
        if any(step.cost for step in self.steps):
            return None
        lead = self.graph[-1].value
        for step in reversed(self.mistakes):
            is_ahead = lead > 0 if step.player == 0 else lead < 0
            if not (step.hastens_loss or is_ahead):
                return step
        return None

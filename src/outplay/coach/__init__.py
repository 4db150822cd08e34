"""The coach: move values, hints and reviews; and for teachers, explanations and trees."""

from outplay.coach.reviewing import review
from outplay.coach.steps import Point, Review, Step, Verdict
from outplay.coach.values import Hint, MoveValue, hint, move_values, values_of

__all__ = ["Hint", "MoveValue", "Review", "Step", "hint", "move_values", "review", "values_of"]
__all__ += ["Point", "Verdict"]

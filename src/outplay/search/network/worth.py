"""What a network's value means: its tanh is the *worth* that the side to move can expect.

Where all wins are alike, a win is worth 1. Where they have margins, a larger one is worth more,
which teaches far more from each game than who won it.
"""

import math
from typing import NamedTuple

from outplay.compiler.primitives import kernel

_JUST_A_WIN = 0.2
_FIRMER = 1.15
"""Best play keeps more of a lead than the hasty games that a network learns from."""


@kernel
def worth_of(margin: float, usual: float) -> float:
    """`usual` is a common margin, or 0 if all wins are alike."""
    size = _JUST_A_WIN + (1 - _JUST_A_WIN) * math.tanh(abs(margin) / usual / 2) if usual else 1.0
    return size if margin > 0 else -size if margin < 0 else 0.0


class Meaning(NamedTuple):
    """How to read a sum of policies that is one model, times a weight."""

    weight: float
    sharpness: float
    usual_margin: float

    @property
    def unit(self) -> float:
        """The sum at which the expected result, from -1 to 1, is tanh(1)."""
        return self.weight / self.sharpness

    @property
    def margin_unit(self) -> float:
        """About the margin under best play that a sum of 1 stands for. 0 if all wins are alike."""
        return _FIRMER * 2 * self.usual_margin / self.weight

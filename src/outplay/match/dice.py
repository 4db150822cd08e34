"""The luck of one game. It is settled before the first move, and nobody is shown it.

Each seat's first, second and later throws are draws that a secret gives. So a throw that is taken
back, or made again after a restart, falls as it did; and in two games with one secret, each seat
has the same luck whatever the moves are.
"""

import hmac
import secrets
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from outplay.game import Move, Position, rules
from outplay.game.moves import outline_of
from outplay.game.values import same


@dataclass(frozen=True)
class Dice:
    secret: str = field(repr=False)
    given: Mapping[tuple[int, int], float] = field(default_factory=dict, repr=False)
    """Draws that stand for the throws of a record, by seat and number."""

    @staticmethod
    def of(seed: object = None) -> "Dice":
        """From a seed, or else from the system's randomness."""
        return Dice(secrets.token_hex(16) if seed is None else f"seed/{seed}")

    def after(self, steps: Iterable[tuple[Position, Move]]) -> "Dice":
        """Dice that throw again what was thrown in these steps."""
        given, counts = dict(self.given), Counter[int]()
        for position, move in steps:
            seat, low = rules.turn_of(position), 0.0
            for thrown, odds in _in_order(position):
                if same(thrown, move):
                    given[seat, counts[seat]] = low + odds / 2
                    counts[seat] += 1
                low += odds
        return replace(self, given=given)

    def for_rematch(self) -> "Dice":
        return Dice(self._digest("rematch").hex())

    def throw(self, position: Position, number: int) -> Move:
        """For the seat that is to throw, which has thrown so many times."""
        moves, odds = zip(*_in_order(position), strict=True)
        return moves[self.pick(odds, rules.turn_of(position), number)]

    def pick(self, odds: Sequence[float], seat: int, number: int) -> int:
        fresh = int.from_bytes(self._digest(f"{seat}/{number}")[:7]) / 2**56
        return bisect(list(accumulate(odds[:-1])), self.given.get((seat, number), fresh))

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self.secret.encode(), text.encode(), "sha256")


def _in_order(position: Position) -> list[tuple[Move, float]]:
    """One that is the same in every process, as a set's is not."""
    return sorted(rules.throws_of(position), key=lambda throw: outline_of(throw[0]))

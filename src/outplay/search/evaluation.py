"""The question `evaluate`: a weighted sum of policies, each a user's function or a network."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias

from outplay.compiler.primitives import Array, Between, Packed, Storage, Work, boundary, unpack
from outplay.errors import GameError
from outplay.game import Policy, rules
from outplay.search.margins import MAX_SUM
from outplay.search.network.kernel import Design, judging, reading, storage_for

SCALE = 10_000
"""Policy sums are rounded to this many steps a unit."""

Term: TypeAlias = Policy | Design
"""A policy as it is compiled."""


class Weights(NamedTuple):
    """The data of an evaluation. Other weights need no other code."""

    factors: tuple[float, ...] = ()
    """One for each term."""
    networks: bytes = b""

    def load(self, array: Callable[[str], Any]) -> None:
        """Put them in a thread's arrays, which are given by name."""
        for n, factor in enumerate(self.factors):
            array("weights")[n] = factor
        if self.networks:
            array("networks").cast("B")[:] = self.networks
            for kept in map(array, ("seen", "sums")):
                for n in range(len(kept)):
                    kept[n] = 0


def designs_in(terms: Sequence[Term]) -> list[Design]:
    return [term for term in terms if isinstance(term, Design)]


def storage_of(terms: Sequence[Term]) -> Storage:
    return {"weights": Array(len(terms), "float"), **storage_for(designs_in(terms))}


def evaluation_of(terms: Sequence[Term], game: Any, seats: int = 2) -> Callable[..., int]:
    """The sum, by the factors in `work.weights`."""
    adders = tuple(
        share_of_network(n, term, designs_in(terms[:n]), game)
        if isinstance(term, Design)
        else _share_of_function(n, term)
        for n, term in enumerate(terms)
    )

    @boundary
    def evaluate(
        work: Work, position: Packed, player: Annotated[int, Between(0, seats - 1)]
    ) -> int:
        total = 0.0
        for share_of in adders:
            total += share_of(work, position, player)
        if total != total:
            raise GameError(f"The policies sum to NaN for {rules.describe(unpack(position))}.")
        total = MAX_SUM if total > MAX_SUM else -MAX_SUM if total < -MAX_SUM else total
        return round(total * SCALE)

    return evaluate


def _share_of_function(number: int, policy: Policy) -> Callable[[Work, Any, int], float]:
    def functions_share(work: Work, position: Any, player: int) -> float:
        return work.weights[number] * policy(unpack(position), player)  # type: ignore[no-any-return]

    return functions_share


def share_of_network(
    number: int, design: Design, before: list[Design], game: Any
) -> Callable[[Work, Any, int], float]:
    read, judge = reading(design, rules.hook_of(game, "features")), judging(design, before)

    by_mover = design.seats == 2

    def networks_share(work: Work, position: Any, player: int) -> float:
        if work.weights[number] == 0:
            return 0.0
        side = (1 if game.turn(unpack(position)) else 0) if by_mover else player
        read(work, unpack(position))
        value: float = work.weights[number] * judge(work, side)
        return value if player == side else -value

    return networks_share

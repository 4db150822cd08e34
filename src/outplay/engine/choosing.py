"""Which kernels answer a question, by the game's form, the policies and the caller's method."""

from outplay.engine.model import meaning_of
from outplay.errors import InvalidInput
from outplay.game import Policy, Position, rules
from outplay.search import alphabeta, expectimax, mcts, retrograde, solver
from outplay.search.kernels import Kernel

Policies = tuple[tuple[Policy, float], ...]


def kernels_for(
    position: Position, method: str, policies: Policies, depth: int | None
) -> tuple[Kernel, ...]:
    """The last one estimates. One before it proves."""
    form = rules.form_of(position)
    deepening = alphabeta.KERNEL if form.is_duel else expectimax.KERNEL
    if method in ("mcts", "playouts"):
        if depth is not None:
            raise InvalidInput("Tree search has no depth. Limit it by seconds or nodes.")
        return (mcts.GUIDED if policies and method == "mcts" else mcts.KERNEL,)
    if depth is not None or (form.seats > 2 and method == "alphabeta"):
        return (deepening,)
    if form.seats > 2:
        return (mcts.GUIDED if policies else mcts.KERNEL,)
    estimating = deepening if policies or method == "alphabeta" else mcts.KERNEL
    return prover_for(position, policies), estimating


def require_solvable(position: Position) -> None:
    form = rules.form_of(position)
    if form.seats > 2:
        raise InvalidInput(
            f"A game of {form.seats} players has no exact value: what is best for one depends on "
            "whom the others choose to favour when it is all the same to them. "
            "Use analyse for an estimate."
        )


def prover_for(position: Position, policies: Policies) -> Kernel:
    require_solvable(position)
    form = rules.form_of(position)
    if form.has_chance:
        return retrograde.KERNEL
    return solver.kernel_for(position, meaning_of(policies) if form.is_duel else None)

"""Which searches answer a question, and how they share its budget."""

import dataclasses
import random
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from outplay.game import Move, Position, rules
from outplay.game.values import key_of
from outplay.results import Row, Solution, outcome_of
from outplay.search import alphabeta, mcts, solver
from outplay.search.alphabeta import Deepening
from outplay.search.bindings import end_of
from outplay.search.budget import Budget, SearchThread
from outplay.search.kernels import Kernel
from outplay.search.margins import proven_value
from outplay.search.network.worth import Meaning
from outplay.search.primitives import Halt, TooLong
from outplay.search.solver import GraphCache, Proof, proof_of

# A search with a quarter less time is a fraction of a ply shallower. That buys perfect play from
# the moment the end is in reach, with no guess at when that will be.
_SOLVER_SHARE = 0.25


@dataclass(frozen=True)
class Question:
    position: Position
    perspective: int
    depth: int | None
    seed: int | None
    meaning: Meaning | None = None

    @property
    def unit(self) -> float:
        """0 if the policies have none."""
        return self.meaning.unit if self.meaning else 0


Threads: TypeAlias = Mapping[Kernel, SearchThread]


def best_move(question: Question, threads: Threads, graphs: GraphCache, budget: Budget) -> Row:
    """The best move's row, for the mover."""
    position, moves = question.position, rules.legal_moves(question.position)
    if question.seed is not None:
        random.Random(question.seed).shuffle(moves)
    proof = proof_of(position, threads, graphs, question.meaning) if _has_solver(threads) else None
    if proof and (solution := _attempt(proof, budget.share(_SOLVER_SHARE))):
        return _solved(question, proof, solution, moves, budget)

    depth = 1 if len(moves) == 1 and question.depth is None else question.depth
    if alphabeta.KERNEL not in threads:
        row, *others = _by_tree_search(question, threads, budget)
        # A proven draw is not proven best while another move might win.
        row = dataclasses.replace(row, exact=row.exact and all(other.outcome for other in others))
    else:
        row = _deepening(question, moves, threads, depth).best_move(budget)
    if proof and not row.exact:
        # The search has seen the end, so the solver has a good chance in the time that is left.
        if row.outcome and (solution := _attempt(proof, budget)):
            return _solved(question, proof, solution, moves, budget)
        if proof.low > 0 and proof.moves and row.outcome != "win":
            return Row(proof.moves[0], proof.moves, proven_value(1, None), False, "win")
    return row


def _has_solver(threads: Threads) -> bool:
    return any(kernel in threads for kernel in solver.KERNELS)


def _deepening(
    question: Question, moves: list[Move], threads: Threads, depth: int | None
) -> Deepening:
    worker = threads[alphabeta.KERNEL]
    return Deepening(question.position, moves, worker, question.perspective, depth, question.unit)


def _by_tree_search(question: Question, threads: Threads, budget: Budget) -> list[Row]:
    worker = threads.get(mcts.GUIDED) or threads[mcts.KERNEL]
    return mcts.ranked_moves(
        question.position, question.seed, worker, budget, question.perspective, question.unit
    )


def _attempt(proof: Proof, budget: Budget) -> Solution | None:
    with suppress(Halt, TooLong):
        return proof.solve(budget)
    return None


def _solved(
    question: Question, proof: Proof, solution: Solution, moves: list[Move], budget: Budget
) -> Row:
    move = solution.move
    if question.seed is not None:
        move = proof.first_as_good(moves, budget.share(0.5))
    return _exact_row(proof.worker, (move,), solution.margin, solution.plies)


def _exact_row(
    worker: SearchThread, line: tuple[Move, ...], margin: float, plies: int | None
) -> Row:
    plies = plies if margin else None
    value = worker.margins.value(margin, plies)
    return Row(line[0], line, value, True, outcome_of(margin), margin, plies)


def analyse(question: Question, threads: Threads, graphs: GraphCache, budget: Budget) -> list[Row]:
    """A row for every move, for the mover, best first."""
    moves = rules.legal_moves(question.position)
    rows = (
        _solve_each(question, moves, threads, graphs, budget.share(0.6))
        if _has_solver(threads)
        else {}
    )
    rest = [move for move in moves if key_of(move) not in rows]
    if rest and alphabeta.KERNEL not in threads:
        ranked = _by_tree_search(question, threads, budget)
        rows = {key_of(row.move): row for row in ranked} | rows
        moves = [row.move for row in ranked]
    elif rest:
        search = _deepening(question, rest, threads, question.depth)
        rows |= {key_of(row.move): row for row in search.every_move(budget)}
    return sorted((rows[key_of(move)] for move in moves), key=lambda row: -row.value)


def _solve_each(
    question: Question, moves: list[Move], threads: Threads, graphs: GraphCache, budget: Budget
) -> dict[Hashable, Row]:
    """Exact rows for as many moves as the budget allows. The easy ones do not wait for the hard."""
    position, worker = question.position, threads.get(solver.GUIDED) or threads[solver.KERNEL]
    mover, rows, proofs = rules.turn_of(position), {}, []
    for move in moves:
        child = rules.after(position, move)
        margin = end_of(child)
        if margin is None:
            proofs.append((move, proof_of(child, threads, graphs, question.meaning)))
        else:
            rows[key_of(move)] = _exact_row(worker, (move,), -margin if mover else margin, 1)
    for fairly in (True, False):
        for n, (_, proof) in enumerate(proofs):
            if not budget.spent:
                _attempt(proof, budget.share(0.5 / (len(proofs) - n)) if fairly else budget)
    for move, proof in proofs:
        if solution := proof.solution:
            same = rules.turn_of(proof.position) == mover
            plies = None if solution.plies is None else solution.plies + 1
            margin = solution.margin if same else -solution.margin
            rows[key_of(move)] = _exact_row(worker, (move, *proof.line(budget)), margin, plies)
    return rows

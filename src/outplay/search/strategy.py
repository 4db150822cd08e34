"""Which searches answer a question, and how they share its budget."""

import dataclasses
import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from outplay import rules
from outplay.game import Move, Position
from outplay.results import Row, Solution, outcome_of
from outplay.search import mcts
from outplay.search.budget import Budget, Worker
from outplay.search.deepening import Deepening, proven_value
from outplay.search.exact import Memory, Proof
from outplay.search.kernels import Kind
from outplay.search.primitives import SEED, SIMULATIONS, Halt, TooLong

# A search with a quarter less time is a fraction of a ply shallower. That buys perfect play from
# the moment the end is in reach, with no guess at when that will be.
_SOLVER_SHARE = 0.25


@dataclass(frozen=True)
class Question:
    position: Position
    perspective: int
    depth: int | None
    seed: int | None


Workers: TypeAlias = Mapping[Kind, Worker]


def best_move(question: Question, workers: Workers, memory: Memory, budget: Budget) -> Row:
    """The best move's row, for the mover."""
    position, moves = question.position, rules.legal_moves(question.position)
    if question.seed is not None:
        random.Random(question.seed).shuffle(moves)
    proof = Proof(position, workers["solver"], memory) if "solver" in workers else None
    if proof and (solution := _attempt(proof, budget.share(_SOLVER_SHARE))):
        return _solved(question, proof, solution, moves, budget)

    depth = 1 if len(moves) == 1 and question.depth is None else question.depth
    if "mcts" in workers:
        row, *others = _tree_search(question, workers["mcts"], budget)
        # A proven draw is not proven best while another move might win.
        row = dataclasses.replace(row, exact=row.exact and all(other.outcome for other in others))
    else:
        row = Deepening(
            position, moves, workers["alphabeta"], question.perspective, depth
        ).best_move(budget)
    if proof and not row.exact:
        # The search has seen the end, so the solver has a good chance in the time that is left.
        if row.outcome and (solution := _attempt(proof, budget)):
            return _solved(question, proof, solution, moves, budget)
        if proof.low > 0 and proof.move is not None and row.outcome != "win":
            return Row(proof.move, (proof.move,), proven_value(1, None), False, "win")
    return row


def _attempt(proof: Proof, budget: Budget) -> Solution | None:
    with suppress(Halt, TooLong):
        return proof.solve(budget)
    return None


def _solved(
    question: Question, proof: Proof, solution: Solution, moves: list[Move], budget: Budget
) -> Row:
    move = solution.move
    if question.seed is not None or move is None:
        move = proof.first_as_good(moves, budget.share(0.5))
    return _exact_row(move, (), solution.margin, solution.plies)


def _exact_row(move: Move, rest: tuple[Move, ...], margin: int, plies: int | None) -> Row:
    plies = plies if margin else None
    value = proven_value(margin, plies)
    return Row(move, (move, *rest), value, True, outcome_of(margin), margin, plies)


def analyse(question: Question, workers: Workers, memory: Memory, budget: Budget) -> list[Row]:
    """A row for every move, for the mover, best first."""
    position, moves = question.position, rules.legal_moves(question.position)
    rows = (
        _solve_each(position, moves, workers, memory, budget.share(0.6))
        if "solver" in workers
        else {}
    )
    rest = [move for move in moves if move not in rows]
    if rest and "mcts" in workers:
        ranked = _tree_search(question, workers["mcts"], budget)
        rows = {row.move: row for row in ranked} | rows
        moves = [row.move for row in ranked]
    elif rest:
        search = Deepening(
            position, rest, workers["alphabeta"], question.perspective, question.depth
        )
        rows |= {row.move: row for row in search.every_move(budget)}
    return sorted((rows[move] for move in moves), key=lambda row: -row.value)


def _solve_each(
    position: Position, moves: list[Move], workers: Workers, memory: Memory, budget: Budget
) -> dict[Move, Row]:
    """Exact rows for as many moves as the budget allows. The easy ones do not wait for the hard."""
    mover, rows, proofs = rules.turn_of(position), {}, {}
    for move in moves:
        child = rules.after(position, move)
        margin = rules.result_of(child)
        if margin is None:
            proofs[move] = Proof(child, workers["solver"], memory)
        else:
            rows[move] = _exact_row(move, (), -margin if mover else margin, 1)
    for fairly in (True, False):
        for n, proof in enumerate(proofs.values()):
            if not budget.spent:
                _attempt(proof, budget.share(0.5 / (len(proofs) - n)) if fairly else budget)
    for move, proof in proofs.items():
        if solution := proof.solution:
            same = rules.turn_of(proof.position) == mover
            plies = None if solution.plies is None else solution.plies + 1
            margin = solution.margin if same else -solution.margin
            rows[move] = _exact_row(move, tuple(proof.line(budget)), margin, plies)
    return rows


def _tree_search(question: Question, worker: Worker, budget: Budget) -> list[Row]:
    """A row for each move, the one to play first: a proven win, or else the most visited."""
    counters, tree = worker.counters, worker.tree
    counters[SEED], counters[SIMULATIONS] = random.Random(question.seed or 0).getrandbits(62), 0
    with suppress(Halt):
        budget.run(worker, worker.admit(question.position))
    budget.meter.simulations += counters[SIMULATIONS]

    def ranked(node: int) -> list[int]:
        children = [
            tree[node + mcts.FIRST] + n * mcts.NODE for n in range(tree[node + mcts.CHILDREN])
        ]
        rank = {mcts.WON: -1, mcts.LOST: 1}
        return sorted(
            children, key=lambda at: (rank.get(tree[at + mcts.PROOF], 0), -tree[at + mcts.VISITS])
        )

    rows: list[Row] = []
    for node in ranked(0):
        proof, visits = tree[node + mcts.PROOF], tree[node + mcts.VISITS]
        value = tree[node + mcts.POINTS] / visits - 1 if visits else 0.0
        line = [worker.move(tree[node + mcts.MOVE])]
        while not rows and len(line) < 8 and tree[node + mcts.CHILDREN]:
            node = ranked(node)[0]
            line.append(worker.move(tree[node + mcts.MOVE]))
        row = Row(line[0], tuple(line), value, False)
        if proof:
            sign = proof - mcts.DRAWN
            row = dataclasses.replace(
                row, value=proven_value(sign, None), exact=sign == 0, outcome=outcome_of(sign)
            )
        rows.append(row)
    return rows

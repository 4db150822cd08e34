"""Which searches answer a question about a duel, and how they share its budget."""

import dataclasses
import math
import random
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from outplay.game import Move, Position, rules
from outplay.game.values import key_of
from outplay.results import Row, Solution
from outplay.search import alphabeta, endings, expectations, mcts, solver
from outplay.search.alphabeta import Deepening
from outplay.search.budget import Budget, SearchThread
from outplay.search.endings import Ending, Lookup, ending_in, row_of
from outplay.search.kernels import Kernel
from outplay.search.margins import Margins, proven_value
from outplay.search.network.worth import Meaning
from outplay.search.primitives import Halt, TooLong
from outplay.search.retrograde import GraphCache
from outplay.search.solver import Proof, proof_of
from outplay.search.stakes import Stakes

# A search with a quarter less time is a fraction of a ply shallower. That buys perfect play from
# the moment the end is in reach, with no guess at when that will be.
SOLVER_SHARE = 0.25

_OVERTIME = 50_000
"""The microseconds by which a first ply may overrun a strict clock."""


@dataclass(frozen=True)
class Question:
    position: Position
    perspective: int
    depth: int | None
    seed: int | None
    meaning: Meaning | None = None
    book: Lookup = endings.nothing_known
    stakes: Stakes = field(default_factory=Stakes)
    strict: bool = False
    """Whether a late answer is worse than a poor one."""

    @property
    def unit(self) -> float:
        """0 if the policies have none."""
        return self.meaning.unit if self.meaning else 0


Threads: TypeAlias = Mapping[Kernel, SearchThread]


def best_move(question: Question, threads: Threads, graphs: GraphCache, budget: Budget) -> Row:
    """The best move's row, for the mover."""
    position, moves = question.position, in_order(question)
    proof = proof_of(position, threads, graphs, question.meaning) if has_solver(threads) else None
    if proof and (solution := _attempt(proof, budget.share(SOLVER_SHARE))):
        return _solved(question, proof, solution, moves, budget)

    depth = 1 if len(moves) == 1 and question.depth is None else question.depth
    if alphabeta.KERNEL not in threads:
        row, *others = _by_tree_search(question, threads, budget)
        # A proven draw is not proven best while another move might win.
        row = dataclasses.replace(row, exact=row.exact and all(other.outcome for other in others))
    elif likeliest := _in_a_hurry(question, moves, threads):
        search = _deepening(question, likeliest, threads, depth)
        row = search.best_move(budget, budget.deadline + _OVERTIME)
    else:
        row = _deepening(question, moves, threads, depth).best_move(budget)
    if proof and not row.exact:
        # The search has seen the end, so the solver has a good chance in the time that is left.
        if row.outcome and (solution := _attempt(proof, budget)):
            return _solved(question, proof, solution, moves, budget)
        if proof.low > 0 and proof.moves and row.outcome != "win":
            return Row(proof.moves[0], proof.moves, proven_value(1, None), False, "win")
    return row


def solved(question: Question, threads: Threads, graphs: GraphCache, budget: Budget) -> Row | None:
    """The best move's row, if there is a solver and it has the time."""
    if not has_solver(threads):
        return None
    proof = proof_of(question.position, threads, graphs, question.meaning)
    if solution := _attempt(proof, budget):
        return _solved(question, proof, solution, in_order(question), budget)
    return None


def in_order(question: Question) -> list[Move]:
    moves = rules.legal_moves(question.position)
    if question.seed is not None:
        random.Random(question.seed).shuffle(moves)
    return moves


def _in_a_hurry(question: Question, moves: list[Move], threads: Threads) -> list[Move] | None:
    """The moves with the likeliest first, if the search may have to stop before it has tried all.

    On a wide board Python can take seconds over one ply. Only the game can say what to leave out.
    """
    position, in_python = question.position, not threads[alphabeta.KERNEL].position_bytes
    promising, priority = rules.hook(position, "promising"), rules.hook(position, "priority")
    if not (question.strict and in_python and promising and question.depth is None):
        return None
    chosen = set(map(key_of, rules.ask(lambda own: list(promising(own)), position)))

    def rank(move: Move) -> tuple[bool, float]:
        is_chosen = key_of(move) in chosen
        return is_chosen, rules.ask(priority, position, move) if priority and is_chosen else 0

    return sorted(moves, key=rank, reverse=True) if chosen else None


def looked_up(question: Question, margins: Margins, every_move: bool, budget: Budget) -> list[Row]:
    """The rows of `analyse`, or that of `best_move`, if the book has them all. Else none."""
    position, book = question.position, question.book
    if not (best := book(position)):
        return []
    if margins.form.has_chance:
        rows = expectations.rows_of(position, in_order(question), book, margins)
        return rows if every_move else rows[:1]
    if not every_move:
        first = islice(endings.best_moves(position, in_order(question), book), 1)
        return [row_of(margins, (move,), best) for move in first]
    moves = rules.legal_moves(position)
    if not all(endings.ending_of_move(position, move, book) for move in moves):
        return []
    return _best_first(_known_rows(question, moves, margins, budget).values())


def _known_rows(
    question: Question, moves: list[Move], margins: Margins, budget: Budget
) -> dict[Hashable, Row]:
    """For the moves that end the game, or that lead to a position in the book."""
    position, book, rows = question.position, question.book, {}
    for move in moves:
        if ending := endings.ending_of_move(position, move, book):
            line = endings.line_from(rules.after(position, move), book, budget)
            rows[key_of(move)] = row_of(margins, (move, *line), ending)
    return rows


def _best_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (-row.value, row.plies or 0))


def has_solver(threads: Threads) -> bool:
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
    return row_of(proof.worker.margins, (move,), ending_in(solution))


def analyse(question: Question, threads: Threads, graphs: GraphCache, budget: Budget) -> list[Row]:
    """A row for every move, for the mover, best first."""
    moves = rules.legal_moves(question.position)
    rows = (
        solve_each(question, moves, threads, graphs, budget.share(0.6))
        if has_solver(threads)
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
    ranked = [rows[key_of(move)] for move in moves]
    if best := question.book(question.position):
        ceiling = next(iter(threads.values())).margins.value(*best)
        ranked = [row if row.exact else _below(row, best, ceiling) for row in ranked]
    return _best_first(ranked)


def _below(row: Row, best: Ending, ceiling: float) -> Row:
    """An estimate is no reason to rank a move above the one that a book has proven best."""
    outcome = "loss" if best.margin < 0 else row.outcome
    value = min(row.value, math.nextafter(ceiling, -math.inf))
    return dataclasses.replace(row, value=value, outcome=outcome)


def solve_each(
    question: Question, moves: list[Move], threads: Threads, graphs: GraphCache, budget: Budget
) -> dict[Hashable, Row]:
    """Exact rows for as many moves as the budget allows. The easy ones do not wait for the hard."""
    position, worker = question.position, threads.get(solver.GUIDED) or threads[solver.KERNEL]
    rows = _known_rows(question, moves, worker.margins, budget.share(0.1))
    proofs = [
        (move, proof_of(rules.after(position, move), threads, graphs, question.meaning))
        for move in moves
        if key_of(move) not in rows
    ]
    for fairly in (True, False):
        for n, (_, proof) in enumerate(proofs):
            if not budget.spent:
                _attempt(proof, budget.share(0.5 / (len(proofs) - n)) if fairly else budget)
    for move, proof in proofs:
        if solution := proof.solution:
            same_side = rules.turn_of(proof.position) == rules.turn_of(position)
            ending = ending_in(solution).moved(1, same_side)
            rows[key_of(move)] = row_of(worker.margins, (move, *proof.line(budget)), ending)
    return rows

"""Which searches answer a question about a game that is no duel, and how they share its budget."""

import dataclasses
from collections.abc import Hashable
from contextlib import suppress

from outplay.game import Move, Position, rules
from outplay.game.values import key_of
from outplay.results import Row, Solution
from outplay.search import expectations, expectimax, mcts, retrograde, strategy
from outplay.search.budget import Budget
from outplay.search.primitives import Halt
from outplay.search.retrograde import GraphCache
from outplay.search.strategy import SOLVER_SHARE, Question, Threads

_A_GLANCE = 2000
"""The nodes for a move that is forced."""


def solution_of(position: Position, graphs: GraphCache, budget: Budget) -> Solution | None:
    """In a game of chance. None if its graph does not fit, and `Halt` if out of budget.

    One from an earlier root may lack a move of this position, if a `key` has merged the two.
    """
    for afresh in (False, True):
        if not graphs.work_back(position, budget, afresh):
            break
        if found := expectations.solution_of(position, graphs.ending_of, graphs.margins):
            return found
    return None


def rows_for(
    question: Question, threads: Threads, graphs: GraphCache, budget: Budget, every_move: bool
) -> list[Row]:
    """For the mover, best first. Unless it is for `every_move`, there is just the first."""
    position, moves = question.position, strategy.in_order(question)
    proven: list[Row] = []
    if retrograde.KERNEL in threads:
        # A graph that fits is kept from move to move, so the time for a forced one is not lost.
        with suppress(Halt):
            if solution_of(position, graphs, budget.share(SOLVER_SHARE)):
                proven = expectations.rows_of(position, moves, graphs.ending_of, graphs.margins)
    elif strategy.has_solver(threads) and every_move:
        proven = [
            *strategy.solve_each(question, moves, threads, graphs, budget.share(0.6)).values()
        ]
        proven.sort(key=_order)
    elif row := strategy.solved(question, threads, graphs, budget.share(0.6)):
        return [row]
    if len(proven) == len(moves):
        return proven if every_move else proven[:1]

    if len(moves) == 1 and not (every_move or question.depth):
        budget = budget.capped(_A_GLANCE)
    rows = _estimated(question, moves, threads, budget, every_move)
    if not every_move:
        return rows[:1]
    known = {key_of(row.move): row for row in proven}
    return sorted((known.get(key_of(row.move), row) for row in rows), key=_order)


def _order(row: Row) -> tuple[float, int]:
    return -row.value, row.plies or 0


def _estimated(
    question: Question, moves: list[Move], threads: Threads, budget: Budget, every_move: bool
) -> list[Row]:
    position, stakes = question.position, question.stakes
    if worker := threads.get(expectimax.KERNEL):
        rows = expectimax.deepened(
            position,
            moves,
            worker,
            budget,
            perspective=question.perspective,
            stakes=stakes,
            depth=question.depth,
            every_move=every_move,
        )
    else:
        worker = threads.get(mcts.GUIDED) or threads[mcts.KERNEL]
        found = mcts.sampled_moves(position, question.seed, worker, budget, stakes)
        rows = _without_twins(found)
    is_calibrated = stakes.is_learned or mcts.KERNEL in threads
    if not is_calibrated or stakes.by_margin or rules.seats_of(position) == 1:
        return rows
    return [dataclasses.replace(row, chance=(1 + row.value) / 2) for row in rows]


def _without_twins(rows: list[Row]) -> list[Row]:
    """A hook may list one throw many times, as for the sum of two dice. The first is the surest."""
    firsts: dict[Hashable, Row] = {}
    for row in rows:
        firsts.setdefault(key_of(row.move), row)
    return list(firsts.values())

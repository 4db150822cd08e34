"""Random games, played natively, whose positions show what a game's fields hold."""

from collections.abc import Callable
from typing import NamedTuple

from outplay.compiler.primitives import Array, Packed, Storage, Work, kernel
from outplay.engine.limits import Limits
from outplay.engine.runner import Runner, SearchJob
from outplay.game import Position
from outplay.search.bindings import GameFunctions, end_of
from outplay.search.budget import Budget
from outplay.search.kernels import Kernel
from outplay.search.primitives import count_node
from outplay.search.randomness import below, sow, thrown
from outplay.search.retrograde import GraphCache
from outplay.search.strategy import Threads
from outplay.search.table import Table

_LONGEST = {True: 200, False: 1000}
"""In a duel, and in any other game, where throws and more seats make for more steps."""
_ENOUGH = {"native": (24, 5000), "python": (8, 600)}
"""The fewest games and positions."""


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, start, number of the game) -> positions left in work.line`."""
    longest, has_chance = _LONGEST[game.form.is_duel], game.form.has_chance

    @kernel
    def start(work: Work, position: Packed, number: int) -> int:
        sow(work, 0, number)
        for ply in range(longest):
            count_node(work, position)
            work.line[ply] = position
            if game.result(position) is not None:
                return ply + 1
            count = game.moves(work, position, 0)
            if count == 0:
                game.no_moves(position)
            work.choices[0] += count
            at = thrown(work, count) if has_chance and work.odds[0] else below(work, count)
            position = game.play(position, work.moves[at])
        return longest

    return start


_STORAGE: Storage = {"line": Array(_LONGEST[False], "position"), "choices": Array(1)}

KERNEL = Kernel("random games", build, lambda layout: _STORAGE, size=lambda layout, nodes, room: 8)


class Wanderings(NamedTuple):
    positions: list[Position]
    """Game after game. Natively they lack what the rules never read, such as a list of moves."""
    margins: list[float]
    choices: float
    """The mean number of legal moves."""
    plies: float
    """The mean length of a game."""


def wander(start: Position) -> Wanderings:
    runner = Runner(1, 2**20, "native")

    def play(root: Position, threads: Threads, graphs: GraphCache, budget: Budget) -> Wanderings:
        worker, (fewest_games, fewest) = threads[KERNEL], _ENOUGH[runner.run.backend]
        positions: list[Position] = []
        margins, games, worker.array("choices")[0] = [], 0, 0
        while games < fewest_games or len(positions) < fewest:
            length = budget.run(worker, worker.admit(root), games)
            positions += (worker.position("line", ply) for ply in range(length))
            if payoffs := end_of(positions[-1]):
                margins.append(payoffs[0])
            games += 1
        plies = len(positions) - len(margins)
        return Wanderings(positions, margins, worker.array("choices")[0] / plies, plies / games)

    return runner.do(SearchJob(start, (KERNEL,), (), Limits(None, None, None, None), play))

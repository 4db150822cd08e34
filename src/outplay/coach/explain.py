"""For teachers: where a depth-limited value comes from, and how much work pruning saved."""

from dataclasses import dataclass

from outplay import notation
from outplay.engine import Engine, perft, policies_for
from outplay.game import Position, rules
from outplay.results import Analysis, Row

_COUNTED = {"python": 300_000, "native": 50_000_000}
"""The widest level of minimax's tree that is counted. Wider ones are extrapolated."""


@dataclass(frozen=True)
class Share:
    """One policy's part of a value: its weight times its answer."""

    policy: str
    weight: float
    value: float


@dataclass(frozen=True)
class Pruning:
    """The positions visited to find the best move at one depth."""

    with_pruning: int
    """By the engine: alpha-beta with its table, the shallower passes included."""
    without_pruning: int
    """By plain minimax."""
    extrapolated: bool
    """True if minimax's tree was too large to count to its end."""


def shares_at(engine: Engine, position: Position, player: int) -> tuple[Share, ...]:
    """What each policy of a search to a depth says of a position, for that player."""
    with rules.blaming_the_game():
        return tuple(
            Share(getattr(one, "__name__", "policy"), by, by * rules.ask(one, position, player))
            for one, by in policies_for(engine, position, depth=1)
        )


def shares_of(engine: Engine, analysis: Analysis, row: Row) -> tuple[Share, ...]:
    """The shares of a row of an analysis with `depth=`. Empty if its line ends the game."""
    end = notation.replay(analysis.position, row.line)
    if row.outcome or rules.result_of(end) is not None:
        return ()
    return shares_at(engine, end, analysis.perspective)


def pruning(engine: Engine, position: Position, depth: int, perspective: int) -> Pruning:
    """Search afresh to that depth, and count what plain minimax would have visited."""
    engine.clear()
    engine.best_move(position, depth=depth, perspective=perspective)
    visited = engine.statistics.nodes
    levels, extrapolated = [1, perft(position, 1)], False
    while len(levels) <= depth and levels[-1]:
        expected = levels[-1] ** 2 // levels[-2]
        extrapolated = extrapolated or (
            expected > _COUNTED["python"] and expected > _COUNTED[engine.prepare(position)]
        )
        levels.append(expected if extrapolated else perft(position, len(levels)))
    return Pruning(visited, sum(levels[1:]), extrapolated)

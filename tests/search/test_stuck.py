"""A position that `@hooks.stuck` ends is as finished as one that `result()` ends."""

from typing import NamedTuple

from outplay import Engine, hooks


class Sticks(NamedTuple):
    """Take one to three sticks. Whoever cannot loses."""

    sticks: int = 21
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        for take in (1, 2, 3):
            if take <= self.sticks:
                yield take

    def play(self, move):
        return Sticks(self.sticks - move, 1 - self.player)

    def result(self):
        return None

    @hooks.stuck
    def cannot_move(self):
        return 1 if self.player == 1 else -1


def sticks_left(position, player):
    return position.sticks


def test_the_distance_to_a_stuck_position_is_exact(backend):
    engine = Engine([sticks_left], backend=backend)
    assert engine.solve(Sticks(5)).plies == 3
    rows = engine.analyse(Sticks(6), nodes=10_000)
    assert {row.move: (row.margin, row.plies) for row in rows} == {
        1: (-1, 4),
        2: (1, 3),
        3: (-1, 2),
    }
    assert engine.statistics.backend == backend


def test_a_stuck_position_on_the_horizon_is_a_win_and_not_an_estimate(backend):
    row = Engine([sticks_left], backend=backend).analyse(Sticks(3), depth=1)[0]
    assert (row.move, row.outcome, row.plies, row.exact) == (3, "win", 1, True)

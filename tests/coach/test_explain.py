import pytest

from outplay import Engine, load, replay
from outplay.coach import explain


def centre(position, player):
    return position[player] >> 4 & 1


def corners(position, player):
    return (position[player] & 0o505).bit_count()


def test_the_shares_add_up_to_the_value():
    engine = Engine([(centre, 2.5), corners])
    analysis = engine.analyse(replay(load("tictactoe"), "b1"), depth=3)
    for row in analysis:
        shares = explain.shares_of(engine, analysis, row)
        assert [share.policy for share in shares] == ["centre", "corners"]
        assert sum(share.value for share in shares) == pytest.approx(row.value)


def test_pruning_is_set_against_the_known_size_of_the_tree():
    work = explain.pruning(Engine(), load("tictactoe"), 4, 0)
    assert (work.without_pruning, work.extrapolated) == (9 + 72 + 504 + 3024, False)
    assert 0 < work.with_pruning < work.without_pruning

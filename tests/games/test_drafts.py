"""Games written with no thought for the compiler are native as they stand, and count right."""

import pytest

import outplay
from tests.reference import DATA

COUNTS = {
    "games/draughts.py": (6, 36_768),
    "games/fullchess.py": (4, 197_281),
    "games/go.py": (2, 2451),
    "games/go.py:size=3": (5, 33_384),
    "games/morris.py": (4, 255_024),
    "games/oware.py": (6, 27_332),
    "games/quoridor.py": (1, 131),
    "games/quoridor.py:size=5,walls=3": (2, 1109),
    "cases/engine/private_method.py": (3, 27),
    "cases/engine/range_or_list.py": (3, 25),
}


@pytest.mark.parametrize("name", COUNTS)
def test_a_first_draft_is_native(name, caplog):
    if not (DATA.parent / name.partition(":")[0]).exists():
        pytest.skip(f"../shared/{name} is absent")
    depth, count = COUNTS[name]
    assert outplay.perft(outplay.load(DATA.parent / name), depth, backend="native") == count
    assert not caplog.messages

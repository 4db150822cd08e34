"""Every example and built-in game compiles as it stands, and then gives Python's answers."""

import random
from pathlib import Path

import pytest

import outplay
from outplay.checking.backends import BothBackends
from outplay.checking.lines import random_game
from outplay.checking.reference import Reference
from outplay.games import BUILT_IN

EXAMPLES = {path.name: path for path in sorted(Path(__file__).parents[2].glob("examples/*.py"))}
WIDE = ["connect4:columns=10,rows=7", "kalah:pits=9", "breakthrough:columns=9,rows=9"]


@pytest.mark.parametrize("game", [*EXAMPLES, *BUILT_IN, *WIDE])
def test_a_game_is_native_and_agrees_with_python(game, caplog):
    start = outplay.load(EXAMPLES.get(game, game))
    reference = Reference(outplay.game.rules.form_of(start))
    engines, rng = BothBackends(reference, "native"), random.Random(1)
    assert engines.fastest.prepare(start) == "native"
    for _ in range(3):
        positions = [position for position, _ in random_game(start, rng)]
        for position in rng.sample(positions, min(3, len(positions))):
            assert engines.agree(position) is None
        for position in positions[-5:]:
            if reference.score(position, 300) is not None:
                assert engines.solves(position) is None
    assert engines.fastest.statistics.backend == "native"
    assert not [record.message for record in caplog.records if record.levelname == "WARNING"]

"""Inputs come from whatever the fields hold, and the network over them is the same everywhere."""

import logging
import random

import pytest

import outplay
from outplay import Engine, InvalidInput
from outplay.game import rules
from outplay.learning.plan import bits_of, plan_for
from outplay.learning.survey import inputs_for
from outplay.search.network import stored
from outplay.search.network.inputs import Bits, Choice, Parts, Scale
from tests.learning import holding
from tests.learning.networks import plain_value, random_model, unfinished_positions


def native_values(model, position):
    engine = Engine([model], backend="native")
    rows = engine.analyse(position, depth=1)
    assert engine.statistics.backend == "native"
    return [(rules.after(position, row.move), row.value) for row in rows if not row.outcome]


@pytest.mark.parametrize("game", holding.GAMES)
def test_any_way_to_hold_a_board_is_read_whole_and_natively(game):
    model, positions = random_model(game()), unfinished_positions(game(), 12)
    design = plan_for(game()).design
    assert stored.design_from(stored.as_json(design)) == design
    inputs_of = bits_of(design, game())
    boards = {inputs_of(one): tuple(map(one.owner, range(holding.CELLS))) for one in positions}
    assert set(boards.values()) == {tuple(map(p.owner, range(holding.CELLS))) for p in positions}
    for position in positions[::9]:
        mover = position.turn()
        for child, value in native_values(model, position):
            assert model(child, mover) == pytest.approx(plain_value(model, child, mover), abs=1e-12)
            assert value == round(model(child, mover) * 10_000) / 10_000


def test_sums_that_wrap_come_out_the_same_by_any_way():
    start = outplay.load("kalah")
    model = random_model(start, size=30_000)
    for position in unfinished_positions(start, 1)[::4]:
        for child, value in native_values(model, position):
            assert value == pytest.approx(plain_value(model, child, position.turn()), abs=6e-5)


def test_what_the_rules_never_read_is_no_input():
    assert plan_for(holding.WithBaggage()).design == plan_for(holding.InAList()).design


def test_the_features_hook_adds_inputs():
    plain, more = (plan_for(game()).design for game in (holding.InAList, holding.WithFeatures))
    assert more.fields == plain.fields and more.inputs > plain.inputs


def test_games_of_one_length_hide_no_field():
    for length in range(2, 12):
        line = [(ply, ply % 2) for ply in range(length)]
        assert inputs_for(line * 1000, 999) == inputs_for(line * 10, 999) is not None


def walk(step, first=0, length=60):
    rng, values = random.Random(0), []
    for _ in range(40):
        values.append(first)
        for _ in range(length):
            values.append(step(values[-1], rng))
    return values


def test_an_int_is_read_by_how_it_changes():
    assert inputs_for(walk(lambda n, rng: n | 1 << rng.randrange(50)), 999) == Bits(50)
    assert isinstance(inputs_for(walk(lambda n, rng: n + rng.randrange(6)), 999), Scale)
    clock = walk(lambda n, rng: 0 if rng.random() < 0.05 else n + 1, length=200)
    assert isinstance(inputs_for(clock, 999), Scale)
    packed = inputs_for(walk(lambda n, rng: n + (1 << 8 * rng.randrange(6))), 999)
    assert isinstance(packed, Parts) and [step.place for step, _ in packed.parts] == [
        *range(0, 48, 8)
    ]
    assert inputs_for(walk(lambda n, rng: n ^ rng.getrandbits(64)), 999) is None


def test_a_value_that_no_sample_showed_is_no_fault():
    assert Choice(("X", "O"), (".",)).coder()("Q") == 0
    scale = Scale(0, 1, 5).coder()
    assert [scale(n) for n in (-7, 0, 4, 10**30, None, float("nan"))] == [1, 1, 5, 5, 0, 0]
    assert [Scale(0.0, 0.5, 4).coder()(n) for n in (-1e999, 0.6, 1e999)] == [1, 2, 4]


def test_a_field_with_too_many_inputs_is_left_out_and_named(caplog):
    rng, Wide = random.Random(0), holding.collections.namedtuple("Wide", "huge small")
    samples = [Wide(tuple(rng.choices("abcdefgh", k=200)), rng.randrange(3)) for _ in range(50)]
    with caplog.at_level(logging.WARNING, "outplay"):
        assert inputs_for(samples, 1000).size == 2
    assert "huge holds too much" in caplog.text


def test_a_game_with_nothing_to_read_is_refused_unless_it_has_features(tmp_path):
    class Opaque:
        def __init__(self):
            self.done = bytearray()

        def turn(self):
            return 0

        def moves(self):
            return [1]

        def play(self, move):
            self.done.append(move)

        def result(self):
            return 1 if len(self.done) > 3 else None

    with pytest.raises(InvalidInput, match="No field of Opaque"):
        outplay.learn(Opaque(), games=10)

    class Described(Opaque):
        @outplay.hooks.features
        def count(self):
            return len(self.done)

    outplay.learn(Described(), games=200).save(tmp_path / "described.model")
    model = outplay.Model.load(tmp_path / "described.model")
    assert model(Described(), 0) > 0.5


@pytest.mark.parametrize(
    ("name", "count"), [("tictactoe", 7), ("connect4", 1), ("reversi", 3), ("kalah", 0)]
)
def test_the_symmetries_that_keep_the_start_are_found(name, count):
    assert len(plan_for(outplay.load(name)).images) == count


def test_an_image_is_that_of_the_mirrored_game():
    start = outplay.load("connect4")
    plan = plan_for(start)
    inputs_of, (image,) = bits_of(plan.design, start), plan.images
    inputs, mirrored = (inputs_of(outplay.replay(start, line)) for line in ("11223", "77665"))
    assert sum(1 << image[n] for n in range(len(image)) if inputs >> n & 1) == mirrored


def test_a_picture_that_is_symmetric_is_not_enough():
    class Lopsided(holding.InAList):
        def result(self):
            return 1 if self.cells[0] == self.cells[7] == 0 else super().result()

        @outplay.hooks.view
        def picture(self):
            return outplay.grid(self.cells, 4)

    class Even(Lopsided):
        def result(self):
            return holding.Three.result(self)

    assert (len(plan_for(Lopsided()).images), len(plan_for(Even()).images)) == (0, 3)

"""A model as a file, and as the policy that a game's searches find and use."""

import json
import logging
import math
import pickle
import random
import shutil
import zipfile
from pathlib import Path

import pytest

import outplay
from outplay import Engine, InvalidInput, Model, coach
from outplay.engine.model_files import model_for, place_for
from outplay.game import rules
from outplay.game.payoffs import DUEL
from outplay.search import compiling
from tests.learning import holding
from tests.learning.networks import random_model, unfinished_positions

SAMPLES = Path(__file__).parent / "samples"
HEX = (Path(__file__).parents[2] / "examples" / "hex.py").read_text()


@pytest.fixture(scope="module")
def model():
    return random_model(holding.InAList())


def test_a_model_of_version_1_gives_the_values_that_it_gave():
    model, start = Model.load(SAMPLES / "v1.model"), outplay.load("tictactoe")
    found = [model(outplay.replay(start, line), 0) for line in ("b2", "b2 b1", "b1 b2 b3")]
    assert found == json.loads((SAMPLES / "v1.json").read_text())


def test_a_saved_or_pickled_model_is_the_same(model, tmp_path):
    model.save(tmp_path / "a.model")
    position = unfinished_positions(holding.InAList(), 1)[2]
    for again in (Model.load(tmp_path / "a.model"), pickle.loads(pickle.dumps(model))):
        assert again(position, 0) == model(position, 0) == -model(position, 1) != 0


def test_no_damage_to_a_file_goes_unnoticed(tmp_path):
    whole, path, rng = (SAMPLES / "v1.model").read_bytes(), tmp_path / "a.model", random.Random(0)
    start = outplay.replay(outplay.load("tictactoe"), "b2")
    value, refused = Model.load(SAMPLES / "v1.model")(start, 0), 0
    for n in range(300):
        at = rng.choice((rng.randrange(len(whole)), rng.randrange(99), len(whole) - 1 - n % 140))
        path.write_bytes(
            whole[:at] + (bytes([whole[at] ^ 1 << n % 8]) + whole[at + 1 :]) * (n % 3 > 0)
        )
        try:
            assert Model.load(path)(start, 0) == value  # Some bytes of a zip file mean nothing.
        except InvalidInput as error:
            assert "a.model" in str(error)
            refused += 1
    assert refused > 150


def edited(tmp_path, edit, weights=lambda data: data):
    with zipfile.ZipFile(SAMPLES / "v1.model") as old:
        header, data = json.loads(old.read("header.json")), old.read("weights")
    edit(header)
    with zipfile.ZipFile(tmp_path / "edited.model", "w", zipfile.ZIP_DEFLATED) as new:
        new.writestr("header.json", json.dumps(header))
        new.writestr("weights", weights(data))
    return tmp_path / "edited.model"


def with_fields(tree):
    return lambda header: header["design"].update(fields=tree)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda header: header.update(version=2), "version 2.*Upgrade outplay"),
        (lambda header: header.update(version="1"), "damaged"),
        (lambda header: header.update(format="outplay checkpoint"), "not an outplay model"),
        (lambda header: header.pop("subject"), "damaged"),
        (lambda header: header["learned"].update(sharpness=math.nan), "damaged"),
        (lambda header: header["design"].update(width=2**20), "damaged"),
        (lambda header: header["design"].update(stages=[]), "damaged"),
        (with_fields(["Bits", 10**12]), "damaged"),
        (with_fields(["Row", ["Row", ["Bits", 8000], 8000, True], 8000, True]), "damaged"),
        (with_fields(["Parts", [[["attribute", "__class__", 0, 0], ["Bits", 18]]]]), "damaged"),
        (with_fields(["eval", "print(1)"]), "damaged"),
    ],
)
def test_a_file_that_outplay_could_not_have_written_is_refused(tmp_path, edit, words):
    with pytest.raises(InvalidInput, match=words):
        Model.load(edited(tmp_path, edit))


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        (lambda data: data[:-2], "damaged"),
        (lambda data: data[:-2] + b"\xff\x7f", "damaged"),
        (lambda data: bytes(2**25), "larger than 16,777,216 bytes"),
    ],
)
def test_weights_of_the_wrong_number_or_size_are_refused(tmp_path, weights, words):
    with pytest.raises(InvalidInput, match=words):
        Model.load(edited(tmp_path, lambda header: None, weights))


def test_a_pickle_a_huge_file_and_a_missing_one_are_named(tmp_path):
    (tmp_path / "pickle").write_bytes(pickle.dumps(print))
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**33)
    cases = {"pickle": "not an outplay model", "huge": "the limit", "none": "Cannot read"}
    for name, words in cases.items():
        with pytest.raises(InvalidInput, match=words):
            Model.load(tmp_path / name)


@pytest.fixture(scope="module")
def hex_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("hex") / "hex.py"
    path.write_text(HEX)
    random_model(outplay.load(path)).save(path.with_suffix(".model"))
    return path.with_suffix(".model")


@pytest.fixture
def hex_file(tmp_path, hex_model):
    shutil.copy(hex_model, tmp_path)
    (tmp_path / "hex.py").write_text(HEX)
    return tmp_path / "hex.py"


def chances(engine, start, **limits):
    return [row.chance for row in engine.analyse(start, **limits)]


def test_the_model_beside_a_game_is_used_and_named_once(hex_file, caplog):
    start = outplay.load(hex_file)
    with caplog.at_level(logging.INFO, "outplay"):
        assert all(0 < chance < 1 for chance in chances(Engine(), start, nodes=300))
        assert coach.move_values(start, nodes=300)[0].words.endswith("% to win (estimate)")
    assert caplog.text.count("Using the model") == 1 and "hex.model" in caplog.text


def test_policies_a_depth_or_a_switch_leave_the_model_out(hex_file):
    start = outplay.load(hex_file)
    assert not any(chances(Engine(model=False), start, nodes=300))
    assert not any(chances(Engine(lambda position, player: 0), start, nodes=300))
    assert {(row.value, row.chance) for row in Engine().analyse(start, depth=1)} == {(0, None)}


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_the_levels_go_by_the_model(hex_file, level):
    def moves(engine):
        matches = (
            outplay.new_match(hex_file, (level, "human"), seed, engine=engine) for seed in range(3)
        )
        return [match.history[0] for match in matches]

    given = Engine([Model.load(hex_file.with_suffix(".model"))], backend="native")
    assert moves(Engine(backend="native")) == moves(given) != moves(Engine(model=False))


def test_a_model_outlives_an_edit_to_the_rules(hex_file):
    hex_file.write_text(HEX.replace("return 1\n", "return 2\n"))
    assert model_for(outplay.load(hex_file))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("SIZE = 5", "SIZE = 6", "Hex.board has 36 items, and not 25"),
        ("board", "cells", "there is no Hex.board"),
        ('"X"', '"B"', "holds values that it has never seen"),
    ],
)
def test_a_model_that_no_longer_fits_is_refused_or_set_aside(hex_file, caplog, old, new, words):
    hex_file.write_text(HEX.replace(old, new))
    start = outplay.load(hex_file)
    with pytest.raises(InvalidInput, match=f"hex.model does not fit Hex: .*{words}"):
        Engine([Model.load(hex_file.with_suffix(".model"))]).best_move(start, nodes=9)
    for _ in range(2):
        assert not any(chances(Engine(), start, nodes=99))
    assert caplog.text.count(words) == 1


def test_a_damaged_model_beside_a_game_is_named_and_play_goes_on(hex_file, caplog):
    hex_file.with_suffix(".model").write_bytes(b"PK and no more")
    assert Engine().best_move(outplay.load(hex_file), nodes=99) in range(25)
    assert "hex.model is damaged" in caplog.text


def test_a_model_of_another_game_or_other_parameters_is_refused():
    small = random_model(outplay.load("breakthrough:rows=5,columns=4"))
    with pytest.raises(InvalidInput, match="made for columns=4,rows=5"):
        small(outplay.load("breakthrough:columns=4,rows=6"), 0)
    with pytest.raises(InvalidInput, match="made for Breakthrough"):
        small(outplay.load("kalah"), 0)


def test_each_set_of_parameters_has_a_place_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_DATA", str(tmp_path))
    names = ("Connect4", "connect4:rows=6", "connect4:rows=5,columns=6", "nim:heaps=1/2")
    places = [place_for(outplay.load(name)) for name in names]
    assert {place.parent for place in places} == {tmp_path / "models"}
    expected = ["connect4.model", "connect4.model", "connect4.columns=6,rows=5.model"]
    assert [place.name for place in places[:3]] == expected
    assert model_for(outplay.load(names[2])) is None


def test_a_users_model_of_a_built_in_game_comes_first(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_DATA", str(tmp_path))
    start = outplay.load("kalah")
    (tmp_path / "models").mkdir()
    random_model(start).save(place_for(start))
    assert model_for(start).games == 0


def test_new_weights_need_no_compile_and_leave_no_stale_value(model):
    start, other = holding.InAList(), random_model(holding.InAList(), seed=1)
    engine = Engine([model], backend="native")
    first = engine.analyse(start, depth=3)
    kernels = len(compiling._games[holding.InAList, DUEL].slots)
    engine.remove_policy(model)
    engine.add_policy(other)
    assert engine.analyse(start, depth=3) == Engine([other], backend="python").analyse(
        start, depth=3
    )
    assert engine.analyse(start, depth=3) != first
    assert len(compiling._games[holding.InAList, DUEL].slots) == kernels


def test_models_are_policies_among_others(model, backend):
    def centre(position, player):
        return position.cells[5] == player

    other, start = random_model(holding.InAList(), seed=1), holding.InAList()
    engine = Engine([(model, 2), centre, (other, -0.5)], backend=backend)

    def total(position, player):
        value = 2 * model(position, player) + centre(position, player) - other(position, player) / 2
        return round(value, 4)

    for row in engine.analyse(start, depth=2):
        child = rules.after(start, row.move)
        truth = min(total(rules.after(child, reply), 0) for reply in child.moves())
        assert (row.value, row.chance) == (pytest.approx(truth), None)


def test_chances_are_the_perspectives(model):
    engine, start = Engine([(model, 3)]), holding.InAList()
    ours, theirs = (engine.analyse(start, depth=1, perspective=side) for side in (0, 1))
    for one, other in zip(ours, theirs, strict=True):
        assert one.chance == pytest.approx(1 - other.chance)
        assert one.chance == pytest.approx(model.chance(one.value / 3))


@pytest.mark.parametrize(("name", "left"), [("reversi", 9), ("kalah:pits=3,seeds=3", 99)])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_model_that_is_all_wrong_changes_no_solution(name, left, threads):
    start = outplay.load(name)
    guided = Engine([random_model(start)], threads, backend="native")
    plain = Engine(model=False, backend="native")
    for seed in range(4):
        line = [ply.position for ply in outplay.game.playouts.playout(start, random.Random(seed))]
        for position in (line[-min(len(line), left)], line[-min(len(line), left + 6)]):
            solution = guided.solve(position)
            assert solution.margin == plain.solve(position).margin
            child = position.play(solution.move)
            sign = 1 if child.turn() == position.turn() else -1
            assert sign * plain.solve(child).margin == solution.margin


@pytest.mark.parametrize("method", ["auto", "alphabeta", "mcts"])
def test_what_a_search_with_a_model_calls_proven_is_true(model, method):
    engine, exact, proven = Engine([model], method=method, backend="native"), Engine(), 0
    for position in unfinished_positions(holding.InAList(), 8):
        for row in engine.analyse(position, nodes=1500):
            if row.outcome:
                after = exact.solve(rules.after(position, row.move)).outcome
                assert row.outcome == {"win": "loss", "loss": "win"}.get(after, after)
                proven += 1
    assert proven > 100


@pytest.mark.parametrize("perspective", [0, 1])
def test_tree_search_goes_by_the_policies(backend, perspective):
    def corner(position, player):
        return 5 * (position.board[24] == "XO"[player]) - 5 * (position.board[24] == "OX"[player])

    start = outplay.load(Path(__file__).parents[2] / "examples" / "hex.py")
    engine = Engine([corner], method="mcts", backend=backend, perspective=perspective)
    assert engine.best_move(start, nodes=2000) == 24
    assert Engine([corner], method="playouts", backend=backend).best_move(start, nodes=2000) != 24

"""The commands, in games with chance or with other than two seats."""

import csv
import io
import json
import random
import re
import sys
from pathlib import Path

import pytest

import outplay
from outplay import Engine
from outplay.cli import main
from outplay.game import rules
from outplay.game.playouts import playout
from outplay.peer import terms
from tests.bookmaking.making import book, written
from tests.studying.test_study import COIN


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OUTPLAY_DATA", str(tmp_path))

    def run(command, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert main(command.split()) == status
        out, err = capsys.readouterr()
        return err if status == 2 else out

    return run


def test_a_dialogue_tells_the_throws_and_a_saved_game_keeps_them(run):
    out = run("play pig --players human,human,easy --save a.json", "roll\nroll\nquit\n")
    faces = re.findall(r"throws (\d)", out)
    assert len(faces) >= 2 and "Third: Computer (easy)" in out
    again = run("play --resume a.json", "undo\nroll\nquit\n")
    assert re.search(r"Taken back: .*\n(?s:.*)throws (\d)", again)[1] in faces[1:]


def test_computers_play_any_seats_to_the_end(run):
    game = json.loads(run("play rolit:size=4 --players easy,medium,best --seconds 0.01 --json"))
    assert len(game["moves"]) == 12 and len(game["payoffs"]) == 3
    assert "The score is 1." in run("play peg:triangle=true --first best --seconds 30")


def test_solve_gives_the_expected_margin_and_resumes_a_file(run, tmp_path):
    found = json.loads(run("solve ur:pieces=2 --json"))
    assert found["expected"] == pytest.approx(2 * 0.518573 - 1, abs=2e-6)
    assert [found[name] for name in ("outcome", "margin", "plies", "move")] == [None] * 4
    (tmp_path / "lines").write_text("roll\nroll 6\n")
    first, again = (run("solve pig:goal=10 --file lines --out out.jsonl --json") for _ in range(2))
    assert first == again and [json.loads(line)["move"] for line in first.splitlines()] == [
        None,
        "roll",
    ]


@pytest.mark.parametrize("name", ["pig:goal=12", "ur:pieces=1", "peg:triangle=true"])
def test_a_book_gives_what_the_solver_does(run, name):
    made = json.loads(run(f"book {name} --csv table.csv --json"))
    start, engine, solver = outplay.load(name), Engine(), Engine(book=False)
    with Path("table.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == made["positions"]
    for row in rows[:: len(rows) // 60]:
        position = outplay.from_text(start, row["position"])
        found, truth = engine.solve(position), solver.solve(position)
        assert (found.expected, found.plies) == (
            pytest.approx(truth.expected, abs=1e-6),
            truth.plies,
        )
        assert float(row.get("expected", row.get("margin"))) == pytest.approx(
            truth.expected, abs=1e-6
        )
        assert engine.statistics.book or rules.result_of(position) is not None


def test_other_weights_retire_a_book(tmp_path, capsys, caplog):
    assert book(capsys, game := written(tmp_path, COIN))["expected"] == 0.5
    written(tmp_path, COIN.replace("(1, 3)", "(1, 4)"))
    assert Engine().solve(outplay.load(game)).expected == pytest.approx(0.6)
    assert "is not used" in caplog.text


def test_both_games_of_an_arenas_pair_have_the_same_luck(run):
    run("arena pig:goal=40 easy best --games 6 --nodes 4000 --workers 1 --out games.jsonl")
    with Path("games.jsonl").open() as file:
        games = sorted([json.loads(line) for line in file][1:], key=lambda game: game["number"])
    firsts = []
    for game in games:
        match = outplay.new_match("pig:goal=40", moves=game["moves"])
        steps = zip(match.positions, match.history, strict=False)
        firsts.append([face for one, face in steps if one.rolling and one.player == 0])
    for one, other in zip(firsts[::2], firsts[1::2], strict=True):
        assert one and other and all(a == b for a, b in zip(one, other, strict=False))
    assert len({tuple(faces[:4]) for faces in firsts}) > 2


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve rolit", "3 players has no exact value"),
        ("book pig:players=4", "4 players has no exact value"),
        ("book pig --plies 2", "Pig has chance"),
        ("arena rolit best easy", "games of two, and this one has 3"),
        ("engine ur --protocol gtp", "GTP takes only games of two players without chance"),
        ("play pig --second gtp:none", "Pig has chance"),
        ("play rolit:players=3 --players human,best", "this game has 3: --players human,best,best"),
        ("play peg --second best", "has one player"),
        ("learn pig --weights", "Pig has chance"),
        ("analyse rolit --tree -", "Rolit has 3 players"),
    ],
)
def test_what_cannot_take_such_a_game_says_so(run, command, words):
    assert words in run(command, status=2)


def test_the_peer_link_refuses_before_it_opens_anything():
    with pytest.raises(outplay.InvalidInput, match=r"Ur has chance. .* outplay serve"):
        terms.propose("ur", 0)


@pytest.mark.parametrize(
    "name",
    ["pig:winscore=6,players=3", "einstein_wurfelt_nicht", "2048", "chinese_checkers:players=3"],
)
def test_openspiels_games_load_and_are_searched(name):
    pytest.importorskip("pyspiel")
    start = outplay.load(f"openspiel:{name}")
    line = [ply.position for ply in playout(start, random.Random(0), 12)]
    position = next(one for one in line if rules.has_choice(one))
    assert not rules.form_of(start).is_duel
    assert Engine().best_move(position, nodes=300) in position.moves()


@pytest.mark.parametrize("name", ["pig:goal=20", "pig:goal=20,players=3", "peg:triangle=true"])
def test_learning_beats_random_moves(name):
    start = outplay.load(name)
    model = outplay.learn(start, games=4000, threads=1)
    engine, seats, gains = Engine([model]), rules.seats_of(start), []
    for seed in range(30):
        players = ["easy"] * seats
        players[seed % seats] = lambda position: engine.best_move(position, depth=1)
        gains.append(outplay.new_match(start, players, seed).result.payoffs[seed % seats])
    assert sum(gain > (0 if seats > 1 else -3) for gain in gains) >= 20

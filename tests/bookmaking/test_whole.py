"""Books of whole games, against published counts and plain retrograde analysis."""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import outplay
from outplay import Engine
from outplay.bookmaking import whole
from outplay.bookmaking.checkpoint import Checkpoint
from outplay.engine.books import Book, file
from outplay.game import playouts, rules
from outplay.search.retrograde import Graph, driver, kernel
from tests import reference
from tests.bookmaking.making import (
    FOUR,
    STICKS,
    book,
    expected,
    graph_source,
    in_python,
    refusal,
    written,
)

EXAMPLES = Path(__file__).parents[2] / "examples"


def assert_whole(made, start):
    ends, found = reference.retrograde(reference.reachable(start)), Book(Path(made["book"]))
    unfinished = [one for one in ends if one.result() is None]
    assert {one: found(one) for one in unfinished} == {
        one: expected(one, ends) for one in unfinished
    }
    assert (made["margin"], made["plies"]) == expected(start, ends)
    return ends


@pytest.mark.parametrize(("columns", "positions"), [(4, 161_029), (5, 3_945_711)])
def test_connect_four_has_its_published_counts_and_values(tmp_path, capsys, columns, positions):
    game = f"{written(tmp_path, FOUR)}:columns={columns}"
    made = book(capsys, game)
    assert (made["positions"], made["outcome"]) == (positions, "draw")
    assert made["bytes"] < positions
    start, found, solver = outplay.load(game), Book(Path(made["book"])), Engine(book=False)
    for seed in range(40):
        for *_, position in list(playouts.playout(start, random.Random(seed)))[3:-1]:
            solution = solver.solve(position)
            assert found(position) == (solution.margin, solution.plies)


@pytest.mark.parametrize("backend", ["native", "python"])
@pytest.mark.parametrize(
    ("seed", "margins", "cycles"),
    [(1, (-1, 0, 1), True), (3, (-7, -2, 0, 1, 5), True), (4, (-1.5, 0, 0.25, 3), False)],
)
def test_every_entry_of_a_random_graph_is_right(
    tmp_path, capsys, monkeypatch, backend, seed, margins, cycles
):
    monkeypatch.setattr(file, "_MOST_ENTRIES", 7)
    source = graph_source(seed, 400, margins, cycles)
    game = written(tmp_path, in_python(source) if backend == "python" else source)
    made = book(capsys, game)
    assert len(assert_whole(made, outplay.load(game))) == made["positions"] > 100
    assert Book(Path(made["book"])).backend == backend


NOUGHTS = """\
from typing import NamedTuple

from outplay import hooks

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
TURNS = [tuple(range(9))]
for _ in range(3):
    TURNS.append(tuple(TURNS[-1][n] for n in (6, 3, 0, 7, 4, 1, 8, 5, 2)))
IMAGES = TURNS + [tuple(turn[n] for n in (2, 1, 0, 5, 4, 3, 8, 7, 6)) for turn in TURNS]


class Noughts(NamedTuple):
    cells: tuple = (0,) * 9

    def turn(self):
        return (9 - self.cells.count(0)) % 2

    def moves(self):
        return [n for n in range(9) if not self.cells[n]]

    def play(self, move):
        return Noughts((*self.cells[:move], 1 + self.turn(), *self.cells[move + 1 :]))

    def result(self):
        for a, b, c in LINES:
            if self.cells[a] == self.cells[b] == self.cells[c] != 0:
                return 3 - 2 * self.cells[a]
        return None if 0 in self.cells else 0

    @hooks.key
    def any_way_round(self):
        keys = [sum(self.cells[at] << 2 * n for n, at in enumerate(way)) for way in IMAGES]
        return {key}
"""


@pytest.mark.parametrize("backend", ["native", "python"])
@pytest.mark.parametrize(
    ("key", "least", "most"),
    [
        ("min(keys)", 765, 765),
        ("-min(keys) << 70", 765, 765),
        ("min(keys) // (self.result() is None)", 766, 627 + 958),
        # Equal keys, whose moves lead to keys that differ.
        ("min(keys) if self.cells.count(0) > 6 else keys[0]", 5478 - 8 - 58, 5478 - 6 - 60),
    ],
)
def test_a_key_merges_positions_and_none_goes_missing(tmp_path, capsys, backend, key, least, most):
    source = NOUGHTS.replace("{key}", key)
    game = written(tmp_path, in_python(source) if backend == "python" else source)
    made = book(capsys, game)
    assert_whole(made, outplay.load(game))
    assert least <= made["positions"] <= most


@pytest.mark.parametrize("backend", ["native", "python"])
def test_a_key_that_is_found_to_be_untrue_is_refused(tmp_path, capsys, backend):
    source = NOUGHTS.replace(
        "{key}", "keys[0] if self.cells.count(0) != 5 else self.cells[4] + 2**30"
    )
    game = written(tmp_path, in_python(source) if backend == "python" else source)
    assert "another value" in refusal(capsys, game)
    assert not list(tmp_path.glob("*.book"))


def assert_as_the_solver_says(start, games=3):
    engine, solver = Engine(), Engine(book=False)
    for seed in range(games):
        for position in [
            start,
            *(ply.position for ply in playouts.playout(start, random.Random(seed), 30)),
        ]:
            if rules.result_of(position) is not None:
                break
            found, solved = engine.solve(position), solver.solve(position)
            assert engine.statistics.book
            assert found.margin == solved.margin and solved.plies in (None, found.plies)


def test_a_game_of_any_style_has_a_book(varied, capsys):
    assert book(capsys, varied[0])["positions"] == 35
    assert_as_the_solver_says(outplay.load(varied[0]))


BAGGAGE = """\
import enum
import logging
from dataclasses import dataclass

Side = enum.Enum("Side", "RED BLUE")


@dataclass(frozen=True)
class Stone:
    side: Side
    weight: float


class Scales:
    def __init__(self):
        self.pans = {"left": [], "right": []}
        self.spare = {1, 2, 3, 4}
        self.last = None
        self.word = ""
        self.side = Side.RED
        self.names = ["one", "two", "three", "four"] * 3
        self.history = []
        self.log = logging.getLogger("scales")

    def turn(self):
        return 0 if self.side is Side.RED else 1

    def moves(self):
        return [(size, pan) for size in sorted(self.spare) for pan in ("left", "right")]

    def play(self, move):
        size, pan = move
        self.history.append(move)
        self.spare.remove(size)
        self.pans[pan].append(Stone(self.side, size / 2))
        self.last = pan if size > 2 else size
        self.word = self.names[size - 1]
        self.side = Side.BLUE if self.side is Side.RED else Side.RED

    def result(self):
        if self.spare:
            return None
        tilt = sum(s.weight if s.side is Side.RED else -s.weight for s in self.pans["left"])
        return tilt + (self.last == "left") + len(self.word) % 2
"""


@pytest.mark.parametrize("backend", ["native", "python"])
def test_fields_of_every_kind_make_a_key_and_baggage_does_not(tmp_path, capsys, backend):
    game = written(tmp_path, in_python(BAGGAGE) if backend == "python" else BAGGAGE)
    made = book(capsys, game)
    assert Book(Path(made["book"])).backend == backend
    assert_as_the_solver_says(start := outplay.load(game))
    start.history.append("a remark")
    assert (Book(Path(made["book"]))(start) is not None) == (backend == "native")


def test_nameless_objects_that_a_book_cannot_tell_apart_are_refused(tmp_path, capsys):
    source = STICKS.replace("TAKES =", "A, B = object(), object()\nTAKES =").replace(
        "player: int = 0", "player: object = A"
    )
    source = (
        source.replace("return self.player", "return int(self.player is B)")
        .replace("1 - self.player", "A if self.player is B else B")
        .replace("1 if self.player else", "1 if self.player is B else")
    )
    for variant in (source, in_python(source)):
        assert "nameless" in refusal(capsys, written(tmp_path, variant))
    assert "nameless" in refusal(capsys, written(tmp_path, source), "--plies", 4)


def test_a_circling_example_is_solved_whole(tmp_path, capsys):
    game = shutil.copy(EXAMPLES / "three_mens_morris.py", tmp_path)
    book(capsys, game)
    assert_as_the_solver_says(outplay.load(game))


def test_a_vast_game_is_refused_before_any_of_it_is_listed(capsys, monkeypatch):
    monkeypatch.setattr(Graph, "complete", None)
    for game in ("connect4", "reversi"):
        assert "random games meet at ply" in refusal(capsys, game)


def test_a_game_that_outgrows_the_memory_is_told_what_would_work(tmp_path, capsys):
    said = refusal(capsys, written(tmp_path, FOUR), "--memory", "2MiB")
    assert "99,864 positions that fit in 2 MiB" in said and "--plies" in said


class Killed(BaseException):
    pass


@pytest.mark.parametrize("backend", ["native", "python"])
def test_a_run_goes_on_from_any_phase(tmp_path, capsys, monkeypatch, backend):
    source = graph_source(3, 400, (-7, -2, 0, 1, 5), True)
    game = written(tmp_path, in_python(source) if backend == "python" else source)
    complete, save, phases = Graph.complete, Checkpoint.save, []

    def save_and_die(checkpoint, graph):
        save(checkpoint, graph)
        phases.append(graph.stage.phase)
        if phases.count(driver.SOLVED) < 2:
            raise Killed

    monkeypatch.setattr(whole, "CHECKPOINT_GAP", -1)
    monkeypatch.setattr(Checkpoint, "save", save_and_die)
    monkeypatch.setattr(
        Graph,
        "complete",
        lambda graph, budget: complete(
            graph, type(budget)(budget.meter, budget.clock).capped(graph.count + 150)
        ),
    )
    for _ in range(50):
        try:
            made = book(capsys, game)
            break
        except Killed:
            continue
    assert {kernel.LIST, kernel.PLACE, kernel.LINK, kernel.SPREAD} <= set(phases)
    assert "Resuming" in made["err"]
    assert_whole(made, outplay.load(game))
    assert not list(tmp_path.glob("*.checkpoint"))


def started(game):
    """A run that keeps a checkpoint all the time, once it has one."""
    script = (
        "import sys; from outplay import cli; from outplay.bookmaking import whole;"
        "whole.CHECKPOINT_GAP = 0.02; cli.main(sys.argv[1:])"
    )
    process = subprocess.Popen([sys.executable, "-c", script, "book", game])
    kept = Path(game.partition(":")[0]).parent
    while not list(kept.glob("*.checkpoint")) and process.poll() is None:
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("damage", ["none", "a byte", "the rules"])
def test_a_killed_run_is_taken_up_only_if_its_checkpoint_holds(tmp_path, capsys, damage):
    game = f"{written(tmp_path, FOUR)}:columns=5"
    process = started(game)
    process.kill()
    process.wait()
    (kept,) = tmp_path.glob("*.checkpoint")
    if damage == "a byte":
        data = bytearray(kept.read_bytes())
        data[len(data) // 2] ^= 1
        kept.write_bytes(data)
    elif damage == "the rules":
        written(tmp_path, FOUR.replace("1 if self.turn() else -1", "-1 if not self.turn() else 1"))
    made = book(capsys, game)
    assert ("Resuming" if damage == "none" else "begun anew") in made["err"]
    assert (made["positions"], made["outcome"]) == (3_945_711, "draw")
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".book", ".py"]

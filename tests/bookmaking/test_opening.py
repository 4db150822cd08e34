"""Books of openings, and what is listed from any book."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import outplay
from outplay import Engine, cli
from outplay.bookmaking.order import Order, plain_key
from outplay.bookmaking.solvers import LocalSolvers
from outplay.engine import with_solver
from outplay.engine.books import Book
from outplay.engine.books.finding import book_for, place_for
from outplay.engine.limits import Limits
from outplay.search import endings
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


def within(start, plies):
    found, level = {start}, {start}
    for _ in range(plies):
        level = {one.play(move) for one in level if one.result() is None for move in one.moves()}
        found |= level
    return found


@pytest.mark.parametrize(("backend", "workers"), [("native", 1), ("native", 3), ("python", 2)])
@pytest.mark.parametrize(
    ("seed", "margins", "cycles"), [(1, (-1, 0, 1), True), (4, (-1.5, 0, 0.25, 3), False)]
)
def test_every_position_of_an_opening_has_its_value_and_a_best_move(
    tmp_path, capsys, backend, workers, seed, margins, cycles
):
    source = graph_source(seed, 200, margins, cycles)
    game = written(tmp_path, in_python(source) if backend == "python" else source)
    made, start = book(capsys, game, "--plies", 4, "--workers", workers), outplay.load(game)
    ends, found = reference.retrograde(reference.reachable(start)), Book(Path(made["book"]))
    assert made["positions"] == len(within(start, 4)) > 20
    for position in ends:
        if position.result() is None and (found(position) or position in within(start, 4)):
            assert found(position) == expected(position, ends)
    for position in (one for one in within(start, 4) if one.result() is None):
        after = position.play(endings.solution_of(position, found).move)
        assert ends[after][0] == ends[position][0]


def test_mirror_images_count_once_and_both_have_their_move(tmp_path, capsys):
    game, out = "connect4:columns=5,rows=4", tmp_path / "small.book"
    assert book(capsys, game, "--plies", 2, "--out", out)["positions"] == 1 + 3 + 13
    engine, solver = Engine(book=out), Engine(book=False)
    for position in within(outplay.load(game), 2):
        found, solved = engine.solve(position), solver.solve(position)
        assert engine.statistics.book and (found.margin, found.plies) == (
            solved.margin,
            solved.plies,
        )
        assert solver.solve(position.play(found.move)).margin == -solved.margin


def test_following_leaves_only_positions_that_a_small_search_decides(tmp_path, capsys):
    game = f"{written(tmp_path, FOUR)}:columns=4"
    start, found = (
        outplay.load(game),
        Book(Path(book(capsys, game, "--plies", 1, "--follow", 3000)["book"])),
    )
    level, left, engine = {start}, set(), Engine(backend="native", book=False, memory="32MiB")
    while level := {one for one in level if one.result() is None}:
        moves = {one: list(endings.best_moves(one, one.moves(), found)) for one in level}
        left |= {one for one in level if not moves[one]}
        replied = (one.play(move) for one in level for move in moves[one])
        level = {one.play(move) for one in replied if one.result() is None for move in one.moves()}
    assert max(one.both.bit_count() for one in left) >= 4
    for position in left:
        limits = Limits(None, None, 2 * 3000, None)  # The book may have counted in Python.
        assert with_solver(
            engine, position, limits, lambda root, prove, budget: prove(root).decide(budget)
        )


class Killed(BaseException):
    pass


def count_solved(monkeypatch, dies_after=None):
    solve, solved = LocalSolvers.solve, []

    def counting(solvers, nodes, keep):
        def keep_or_die(entries):
            if len(solved) == dies_after:
                raise Killed
            solved.append(keep(entries))

        solve(solvers, nodes, keep_or_die)

    monkeypatch.setattr(LocalSolvers, "solve", counting)
    return solved


def interrupted(tmp_path, capsys, monkeypatch):
    game = written(tmp_path, FOUR)
    with monkeypatch.context() as patched, pytest.raises(Killed):
        count_solved(patched, dies_after=20)
        book(capsys, game, "--plies", 3, "--workers", 1)
    return game, tmp_path / "game.book.journal"


def test_an_interrupted_opening_solves_nothing_twice(tmp_path, capsys, monkeypatch):
    game, journal = interrupted(tmp_path, capsys, monkeypatch)
    with journal.open("a") as file:
        file.write('{"key": "0x1')
    solved = count_solved(monkeypatch)
    made = book(capsys, game, "--plies", 3)
    assert (len(solved), made["positions"], journal.exists()) == (52 - 20, 1 + 4 + 16 + 52, False)


def test_a_journal_of_other_rules_is_dropped(tmp_path, capsys, monkeypatch):
    game, _ = interrupted(tmp_path, capsys, monkeypatch)
    written(tmp_path, FOUR.replace("1 if self.turn() else -1", "-1 if self.turn() else 1"))
    solved = count_solved(monkeypatch)
    assert "rules have changed" in book(capsys, game, "--plies", 3)["err"]
    assert len(solved) == 52


def test_an_altered_line_of_a_journal_is_not_believed(tmp_path, capsys, monkeypatch):
    game, journal = interrupted(tmp_path, capsys, monkeypatch)
    journal.write_text(journal.read_text().replace('"margin": 0', '"margin": 1', 1))
    assert "is damaged" in refusal(capsys, game, "--plies", 3)


def test_a_book_is_not_made_again_nor_replaced_by_a_shallower_one(tmp_path, capsys, monkeypatch):
    game = written(tmp_path, FOUR)
    book(capsys, game, "--plies", 3)
    solved = count_solved(monkeypatch)
    assert [book(capsys, game, "--plies", plies)["positions"] for plies in (3, 2)] == [73, 73]
    book(capsys, game, "--plies", 3, "--follow", 10**9)
    assert not solved


def test_a_shallow_book_of_ones_own_does_not_hide_a_deeper_one_that_is_shipped(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("OUTPLAY_DATA", str(tmp_path))
    start = outplay.load("connect4")
    shipped, own = book_for(start), place_for(start)
    own.parent.mkdir()
    order = Order(start, own, 2**20, plies=0)
    order.save_entries(
        {plain_key(start): shipped(start)}, positions=1, merges=False, backend="native"
    )
    assert not Book(own).misfit(start) and book_for(start) is shipped


def test_too_many_plies_are_refused_before_any_is_solved(capsys, monkeypatch):
    monkeypatch.setattr(LocalSolvers, "solve", None)
    assert "Ask for fewer" in refusal(capsys, "connect4", "--plies", 20, "--memory", "8MiB")


def test_a_table_has_a_row_for_each_position_that_reads_back(tmp_path, capsys):
    assert cli.main(["book", "tictactoe", "--out", str(tmp_path / "t.book"), "--csv", "-"]) == 0
    rows, start = (
        list(csv.DictReader(io.StringIO(capsys.readouterr().out))),
        outplay.load("tictactoe"),
    )
    ends = reference.retrograde(reference.reachable(start))
    assert len(rows) == 5478
    for row in rows:
        position = outplay.from_text(start, row["position"])
        margin, plies = expected(position, ends)
        assert (row["margin"], row["plies"]) == (str(margin), "" if plies is None else str(plies))
        assert bool(row["move"]) == (position.result() is None)
        if row["move"]:
            assert ends[outplay.replay(position, row["move"])][0] == ends[position][0]


def test_a_table_keeps_text_from_being_a_formula(tmp_path, capsys):
    hook = "\n    @hooks.position_text\n    def text(self):\n        return "
    source = STICKS + hook + """f'={self.left},"{self.player}"'"""
    made = book(capsys, written(tmp_path, source), "--csv", tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert (len(rows) - 1, rows[1][0]) == (made["positions"], ' =21,"0"')


@pytest.mark.parametrize("plies", [1, 3, 5])
def test_puzzles_are_the_positions_with_just_one_move_that_wins_so_soon(tmp_path, capsys, plies):
    out, start = tmp_path / "t.book", outplay.load("tictactoe")
    assert (
        cli.main(["book", "tictactoe", "--out", str(out), "--puzzles", str(plies), "--json"]) == 0
    )
    *puzzles, _ = map(json.loads, capsys.readouterr().out.splitlines())
    ends, wanted = reference.retrograde(reference.reachable(start)), {}
    for position in (one for one in ends if expected(one, ends) == (1, plies)):
        after = ends[position][0], plies - 1
        moves = [move for move in position.moves() if ends[position.play(move)] == after]
        if len(moves) == 1:
            wanted[position] = outplay.move_text(position, moves[0])
    assert {outplay.replay(start, one["moves"]): one["move"] for one in puzzles} == wanted != {}
    assert all(outplay.from_text(start, one["position"]) in wanted for one in puzzles)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--plies", "-1"], "--plies must be"),
        (["--follow", "5"], "go with --plies"),
        (["--scheduler", "tcp://127.0.0.1:1"], "go with --plies"),
        (["--puzzles", "0"], "--puzzles must be"),
        (["--csv", "-", "--puzzles", "1"], "Give it a file"),
        (["--memory", "lots"], "memory must be"),
        (["--csv", "{folder}/game.py"], "is not a table"),
        (["--csv", "{folder}/game.book"], "is not a table"),
        (["--out", "{folder}/missing/a.book"], "Cannot write"),
        (["--csv", "{folder}"], "Cannot write"),
        (["--out", "{folder}/game.py"], "is not a book"),
        (["--out", "{folder}/a.model"], "is not a book"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_lost(tmp_path, capsys, arguments, words):
    game = written(tmp_path, STICKS)
    shutil.copy(Path(outplay.__file__).parent / "games" / "kalah.model", tmp_path / "a.model")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert words in refusal(capsys, game, *(one.format(folder=tmp_path) for one in arguments))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_listing_of_an_opening_says_that_it_is_one(tmp_path, capsys):
    game = written(tmp_path, STICKS)
    book(capsys, game, "--plies", 1)
    listed = book(capsys, game, "--puzzles", 3)
    assert listed["within"] == 1 and "all those within 1 move." in listed["err"]


def test_an_opening_that_the_game_ships_is_not_made_again(capsys):
    assert book(capsys, "connect4", "--plies", 2)["within"] == 8

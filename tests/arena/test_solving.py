import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from outplay.arena import solving
from outplay.arena.solving import solve_all
from outplay.errors import InvalidInput
from outplay.loading import GameSpec
from outplay.results import Solution
from outplay.workers.processes import worker_count
from tests.arena import reading

STICKS, TICTACTOE = GameSpec("examples/sticks.py"), GameSpec("tictactoe")
TAKES = [" ".join("1" * count) for count in (9, 2, 17, 1, 13, 4, 20, 5, 11, 8)] * 3


def outcomes(results):
    return [solved.solution and solved.solution.outcome for solved in results]


def truth(lines):
    """Whoever faces a multiple of four sticks loses."""
    return ["loss" if (21 - len(line.split())) % 4 == 0 else "win" for line in lines]


def test_an_easy_file_starts_no_worker(processes, monkeypatch):
    monkeypatch.setattr(solving, "_PATIENCE", 100)
    results = solve_all(STICKS, TAKES, reading.signed, workers=2, backend="python")
    assert outcomes(results) == truth(TAKES)
    assert processes.seen() == [os.getpid()]


def test_lines_that_the_caller_has_read_are_not_read_again(processes):
    positions = [reading.moves(STICKS.start(), line) for line in TAKES[:1]]
    results = solve_all(STICKS, TAKES[:1], reading.signed, positions=positions, nodes=2000)
    assert (outcomes(results), processes.seen()) == (["loss"], [])


def test_a_long_file_is_shared_out_and_comes_back_in_order(processes, monkeypatch):
    monkeypatch.setattr(solving, "_PATIENCE", -1)
    results = solve_all(STICKS, TAKES, reading.signed, workers=3, backend="python")
    assert outcomes(results) == truth(TAKES)
    assert os.getpid() in processes.seen() and len(processes.seen()) > 1


def test_one_hard_position_does_not_hold_up_the_next(processes, monkeypatch):
    monkeypatch.setattr(solving, "_PATIENCE", 0.05)
    lines, options = ["4", "3"], {"seconds": 1.5, "workers": 2, "backend": "python", "book": False}
    assert outcomes(solve_all(GameSpec("connect4"), lines, reading.signed, **options)) == [None] * 2
    assert len(processes.seen()) == 2


def test_a_second_run_searches_only_what_the_first_left(tmp_path):
    out, lines = tmp_path / "out.jsonl", ["b2 b1 a1 c3", "b2", "b2 a1 b1"]
    with closing(solve_all(TICTACTOE, lines[:2], reading.moves, nodes=2, out=out)) as first:
        assert outcomes(first)[1] is None
    again = list(solve_all(TICTACTOE, lines[1:2], reading.moves, nodes=2, out=out))
    assert [(solved.solution, solved.resumed) for solved in again] == [(None, True)]
    whole = list(solve_all(TICTACTOE, lines[1:], reading.moves, out=out))
    assert [solved.resumed for solved in whole] == [False, False]
    last = list(solve_all(TICTACTOE, lines[::-1], reading.moves, out=out))
    assert outcomes(last) == ["draw", "draw", "win"]
    assert [solved.resumed for solved in last[:2]] == [True, True]


def test_version_one_of_the_format_is_read(tmp_path):
    out = Path(shutil.copy(Path(__file__).with_name("samples") / "solve-v1.jsonl", tmp_path))
    nim = GameSpec("nim", {"heaps": (1, 2)})
    first, second = solve_all(nim, ["a1", "b1"], reading.moves, nodes=1, out=out)
    assert (first.solution, first.nodes, first.resumed) == (Solution("win", 1, 1, (1, 2)), 3, True)
    assert (second.solution, second.resumed) == (None, True)
    with pytest.raises(InvalidInput, match="game was"):
        next(solve_all(TICTACTOE, ["b2"], reading.moves, out=out))


def test_workers_are_fewer_when_their_tables_would_not_fit():
    assert worker_count(None, None, 1 << 60) == 1
    assert worker_count(None, None, 1, threads=256) == 1
    assert worker_count(5, None, 1 << 60) == 5

"""Random programs mean the same compiled as in Python, and the fuzzer that says so is sound."""

import ast
import multiprocessing
import re
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from outplay import Engine
from tests.compiler.fuzzer import comparing
from tests.compiler.fuzzer.__main__ import main
from tests.compiler.fuzzer.comparing import Verdict, compare, python_answers, report
from tests.compiler.fuzzer.games import write_game
from tests.compiler.fuzzer.shrinking import shrink
from tests.compiler.fuzzer.subjects import SUBJECTS, grammar_with
from tests.compiler.fuzzer.worker import Worker
from tests.compiler.fuzzer.writing import Program, subjects_of, write
from tests.compiler.playing import tree_of
from tests.compiler.probing import define
from tests.compiler.spelling import spelled

MANUAL = Path(__file__).parents[2] / "docs/writers/compiler.md"
SUM = Program("def f(a, b):\n    return a + b, a > b\n", ((1, 2), (5, 3)))


@pytest.mark.parametrize("first", [0, 30])
def test_random_programs_mean_what_they_mean_in_python(first):
    with closing(Worker(seconds=200)) as worker:
        verdicts = {seed: worker.compare(write(seed)) for seed in range(first, first + 30)}
    failures = [
        f"seed {seed}: {report(write(seed), verdict)}"
        for seed, verdict in verdicts.items()
        if verdict.is_failure
    ]
    assert not failures, "\n\n".join(failures)
    kinds = Counter(verdict.kind for verdict in verdicts.values())
    assert kinds["native"] >= 25, kinds


@pytest.mark.parametrize("seed", range(6))
def test_random_kinds_of_moves_are_searched_as_in_python(seed):
    start = define(write_game(seed))["Game"]()
    engines = [Engine(backend=backend, memory="1MiB") for backend in ("native", "python")]
    native, python = (
        {spelled(row.move): row.value for row in engine.analyse(start, depth=5)}
        for engine in engines
    )
    assert native == python and engines[0].statistics.backend == "native"


def test_the_grammar_has_every_name_in_the_manual():
    table = re.search(r"## What compiles\n+((?:\|.*\n)+)", MANUAL.read_text(encoding="utf-8"))[1]
    quoted = " ".join(re.findall(r"`(.+?)`", table)).replace("del x[i]", "del")
    wanted = set(re.findall(r"\w+|:=", quoted))
    assert {"zip", "nonlocal", "pairwise", "swapcase", "fliplr"} <= wanted
    rules = repr(vars(grammar_with(tuple(SUBJECTS)))).replace("\\n", " ")
    # The writer itself declares what a closure changes.
    assert wanted - set(re.findall(r"\w+|:=", rules)) == {"nonlocal"}


def test_a_seed_always_gives_the_same_program():
    seeds = range(40)
    with multiprocessing.get_context("spawn").Pool(1) as elsewhere:
        assert elsewhere.map(write, seeds) == [write(seed) for seed in seeds]
    assert len({write(seed).source for seed in seeds}) == len(seeds)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_programs_end_and_seldom_raise():
    functions = [write(seed) for seed in range(400) if "games" not in subjects_of(seed)]
    runs = [python_answers(program) for program in functions]
    assert None not in runs
    raised = Counter(answer for run in runs for answer in run if not answer.startswith("("))
    assert not comparing.MISTAKES & set(raised)
    assert 0 < raised.total() < sum(map(len, runs)) / 10


def test_answers_are_compared_with_their_types():
    assert len({spelled((one,)) for one in (1, True, 1.0, "1", (1,), frozenset({1}))}) == 6
    assert spelled(frozenset([0, 8])) == spelled(frozenset([8, 0]))


def test_a_wrong_answer_is_reported_with_its_input(monkeypatch):
    monkeypatch.setattr(comparing, "answers", lambda function, inputs: [(3, False), (8, 1)])
    assert compare(SUM) == Verdict("differs", "", (5, 3), "(8, True)", "(8, 1)")


def test_a_wrong_position_is_reported_with_its_line_of_play(monkeypatch):
    source = """
class Game:
    def __init__(self): self.cells = [0, 0]
    def turn(self): return 0
    def moves(self): return [0, 1]
    def play(self, move): self.cells[move] += 1
    def result(self): return 0 if sum(self.cells) == 2 else None
def f(): return Game()
"""
    assert compare(Program(source, ())).kind == "native"
    monkeypatch.setattr(comparing, "tree_of", tree_with_a_wrong_leaf)
    assert compare(Program(source, ())) == Verdict(
        "differs", "in play", (1, 0), "Game(cells=list(2, 1))", "Game(cells=list(1, 1))"
    )


def tree_with_a_wrong_leaf(start, most):
    tree = tree_of(start, most)
    tree.children[1].children[0].position.cells[0] += 1
    return tree


def test_an_exception_in_the_compiler_is_a_failure(monkeypatch):
    monkeypatch.setattr(comparing, "answers", lambda function, inputs: [][0])
    verdict = compare(SUM)
    assert (verdict.kind, verdict.is_failure) == ("compiler error", True)


def test_no_audit_hides_a_difference_from_the_fuzzer():
    # Native code walks a set in ascending order, and CPython walks this one from the 8.
    source = "def f(a, b):\n    return [n for n in {a + 8, a + 1}][0]\n"
    assert compare(Program(source, ((0, 0),))).kind == "differs"


def test_a_refusal_is_no_failure_and_names_its_cause():
    source = "import re\ndef f(a, b):\n    return bool(re.escape('XO'[a]))\n"
    verdict = compare(Program(source, ((0, 0), (1, 0))))
    assert (verdict.kind, verdict.is_failure) == ("fell back", False)
    assert "re.escape" in verdict.detail


def test_a_worker_outlives_a_crash_and_a_hang():
    with closing(Worker(seconds=200)) as worker:
        assert worker.compare(SUM._replace(source="import os\nos._exit(3)")).kind == "crash"
        assert worker.compare(SUM).kind == "native"
    with closing(Worker(seconds=0.1)) as worker:
        waiting = "import threading\nthreading.Event().wait()"
        assert worker.compare(SUM._replace(source=waiting)).kind == "hang"


def test_the_shrinker_keeps_only_what_a_fault_needs():
    def judge(program):
        """As if the compiler took each // for a %."""
        wrong = program._replace(source=program.source.replace("//", "%"))
        answers = zip(program.inputs, python_answers(program), python_answers(wrong), strict=True)
        differences = (Verdict("differs", "", *one) for one in answers if one[1] != one[2])
        return next(differences, Verdict("native"))

    source = """
import math
TABLE = [4, 9, 2]
def unrelated(n):
    return math.floor(n / 2)
def f(a, b):
    cells = [unrelated(a), TABLE[b % 3]]
    for n in range(3):
        if a > 2:
            b = max(cells) + a // 7
        cells.append(n)
    return tuple(sorted(cells)), b
"""
    program = Program(source, ((0, 1), (1, 5), (20, 2), (4, 4)))
    small, verdict = shrink(program, judge(program), judge)
    (function,) = ast.parse(small.source).body
    assert len(function.body) <= 2
    assert "a // 7" in small.source
    assert "cells" not in small.source
    assert small.inputs == ((20, 2),)
    assert verdict == judge(small)


@pytest.mark.parametrize(("kind", "status"), [("native", 0), ("fell back", 0), ("differs", 1)])
def test_a_long_run_fails_only_on_a_difference(kind, status, monkeypatch, capsys):
    monkeypatch.setenv("OUTPLAY_CACHE", "")  # So that it is put back afterwards.
    monkeypatch.setattr(Worker, "compare", lambda worker, program: Verdict(kind))
    assert main(["--programs", "3", "--first", "7", "--no-shrink", "--stop"]) == status
    printed = capsys.readouterr().out
    assert f"{kind}: {1 if status else 3} (100%)" in printed
    assert ("=== seed 7: differs" in printed) == bool(status)

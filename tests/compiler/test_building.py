"""Numbers that outgrow a guess, rules that cannot compile, and the cache."""

import logging
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

import outplay
from outplay import U64, U256, Engine
from outplay.compiler.runtime import machine
from tests import reference
from tests.compiler.probing import define

GAME = """
from typing import NamedTuple
{imports}
MOST = 3

def takes():
    return range(1, MOST + 1)

def few(position, player):
    return -position.sticks

class Sticks(NamedTuple):
    sticks: int = 21
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return [take for take in takes() if take <= self.sticks]

    def play(self, move):
        {extra}
        return Sticks(self.sticks - move, 1 - self.player)

    def result(self):
        return None if self.sticks else 1 if self.player else -1
"""


def game_text(imports="", extra="pass"):
    return GAME.format(imports=imports, extra=extra)


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]


class Doubling(NamedTuple):
    """Random games end within a few moves, so only a search sees how large the number gets."""

    number: int = 1
    left: int = 200

    def turn(self):
        return self.left & 1

    def moves(self):
        return range(6)

    def play(self, move):
        return Doubling(0, 0) if move else Doubling(3 * self.number + 1, self.left - 1)

    def result(self):
        if self.left:
            return None
        return self.number % 1009 + 1 if self.number else 0


def test_an_undeclared_overflow_deep_in_a_search_is_caught_and_widened():
    engine = Engine(backend="native")
    row = engine.analyse(Doubling(1, 110), depth=110)
    assert engine.statistics.backend == "native"
    assert {one.value for one in row} == {0}

    class Alone(Doubling):
        def turn(self):
            return 0

        def play(self, move):
            return Alone(*Doubling.play(self, move))

    assert engine.solve(Alone()).margin == (3**201 - 1) // 2 % 1009 + 1
    assert engine.statistics.backend == "native"


def test_a_number_past_every_width_is_left_to_python(caplog):
    class Squaring(NamedTuple):
        number: int = 3
        left: int = 13

        def turn(self):
            return 0

        def moves(self):
            return range(6)

        def play(self, move):
            return Squaring(0, 0) if move else Squaring(self.number**2, self.left - 1)

        def result(self):
            return None if self.left else self.number % 1009

    engine = Engine(backend="native")
    assert engine.solve(Squaring()).margin == 3**2**13 % 1009
    assert engine.statistics.backend == "python" and len(warnings_in(caplog)) == 1


def test_declared_fields_hold_their_whole_width_with_one_compile(caplog):
    class Rotating(NamedTuple):
        word: U64 = 1
        wide: U256 = 1
        left: int = 5

        def turn(self):
            return self.left & 1

        def moves(self):
            return (13, 63)

        def play(self, move):
            word = (self.word << move | self.word >> 64 - move) & 2**64 - 1
            return Rotating(word, (self.wide << move ^ ~word) & 2**256 - 1, self.left - 1)

        def result(self):
            return None if self.left else (self.wide >> 250) - (self.word >> 60) - 20

    engine = Engine(backend="native")
    with caplog.at_level(logging.INFO, "outplay"):
        for start in (Rotating(), Rotating(2**64 - 1, 2**256 - 1), Rotating(2**63, 2**255)):
            assert -engine.solve(start).margin == reference.solver()(start)[0]
    assert engine.statistics.backend == "native"
    assert sum("Compiling the rules" in record.getMessage() for record in caplog.records) <= 1


@pytest.mark.parametrize(
    ("imports", "extra", "cause"),
    [
        ("import re", "re.escape('a')", "re.escape cannot be compiled"),
        ("import random", "random.random()", "same answer each time"),
        ("SEEN = []", "SEEN.append(move)", "append on something that outlives the call"),
        ("", "try: pass\n        finally: pass", "finally cannot be compiled"),
        ("", "(self.moves if move > 1 else self.turn)()", "a choice between a method and a method"),
    ],
)
def test_what_cannot_compile_runs_in_python_with_one_message(
    tmp_path, caplog, imports, extra, cause
):
    (tmp_path / "my_game.py").write_text(game_text(imports, extra))
    start, engine = outplay.load(tmp_path / "my_game.py"), Engine(backend="native")
    assert engine.solve(start) == outplay.Solution("win", 1, 11, 1)
    assert engine.best_move(start, depth=12) == 1 and engine.statistics.backend == "python"
    (message,) = warnings_in(caplog)
    assert (
        message.startswith("my_game.py:23: ") and cause in message and "runs in Python" in message
    )


def test_a_crash_of_the_compiler_leaves_the_game_to_python_and_asks_for_a_report(
    monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    monkeypatch.setattr(machine, "assemble", lambda text: [][0])
    assert Engine(backend="native").solve(define(game_text())["Sticks"]()).plies == 11
    (message,) = warnings_in(caplog)
    assert "the compiler failed (IndexError" in message and "please report" in message


def test_rules_that_change_a_constant_on_some_path_are_not_compiled_for_ever(caplog):
    text = game_text("SEEN = [0]", "(SEEN if move > 1 else []).append(move)")
    assert Engine(backend="native").solve(define(text)["Sticks"]()).plies == 11
    assert "outlives the call" in warnings_in(caplog)[0]


def test_rules_that_depend_on_the_order_of_a_set_are_left_to_python(caplog):
    start = define(game_text(extra="move = min(next(iter({8 * move, 1})), move, self.sticks)"))[
        "Sticks"
    ]()
    engine = Engine(backend="native")
    assert engine.solve(start).plies == reference.solver()(start)[1]
    assert "sort them first" in warnings_in(caplog)[0]


def test_a_game_from_a_notebook_is_native_and_follows_a_changed_constant():
    names, engine = define(game_text()), Engine(backend="native")
    assert engine.solve(names["Sticks"]()).outcome == "win"
    names["MOST"] = 2
    assert engine.solve(names["Sticks"]()).outcome == "loss"
    names["takes"] = define("TAKES = [1, 2]\ndef takes(): return TAKES")["takes"]
    assert engine.solve(names["Sticks"]()).outcome == "loss"
    names["takes"].__globals__["TAKES"].append(3)
    assert engine.solve(names["Sticks"]()).outcome == "win"
    assert engine.statistics.backend == "native"


def test_a_game_in_an_ipython_cell_is_native():
    cell = game_text("import math", "move = math.floor(move)")
    cell += "import outplay\nprint(outplay.Engine(backend='native').prepare(Sticks()))"
    source = f"from IPython import InteractiveShell; InteractiveShell.instance().run_cell({cell!r})"
    assert python(source).stdout.strip() == "native"


def test_a_game_with_no_source_is_played_by_python_and_says_why(caplog):
    exec(game_text(), names := {"__name__": "typed"})
    assert Engine(backend="native").solve(names["Sticks"]()).plies == 11
    assert "whose source is lost" in warnings_in(caplog)[0]


def test_a_file_edited_after_it_was_imported_is_not_mistaken_for_the_running_code(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text(game_text())
    exec(compile(game_text(), path, "exec"), names := {"__name__": "edited"})
    path.write_text(game_text().replace("MOST + 1", "MOST + 0"))
    assert Engine(backend="native").solve(names["Sticks"]()).outcome == "win"


def python(source, **environment):
    command = [sys.executable, "-c", source]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    )


@pytest.fixture
def run(tmp_path):
    """Search a game's text in a new process; gives the values and whether it had to compile."""
    source = f"""
import logging, sys, outplay
logging.basicConfig(level=logging.INFO)
start = outplay.load({str(tmp_path / "sticks.py")!r})
engine = outplay.Engine([sys.modules[type(start).__module__].few], backend="native")
print([int(row.value) for row in engine.analyse(start, depth=1)], engine.statistics.backend)
"""

    def run(text, cache=tmp_path / "cache"):
        (tmp_path / "sticks.py").write_text(text)
        done = python(source, OUTPLAY_CACHE=str(cache))
        return done.stdout.removesuffix(" native\n"), "Compiling" in done.stderr

    return run


def test_a_second_run_loads_from_the_cache_and_any_edit_takes_effect(run):
    text = game_text()
    assert run(text) == ("[-18, -19, -20]", True)
    assert run(text) == ("[-18, -19, -20]", False)
    assert run(text.replace("sticks - move", "sticks - move - 1")) == ("[-17, -18, -19]", True)
    assert run(text.replace("range(1, ", "range(2, ")) == ("[-18, -19]", True)
    assert run(text.replace("MOST = 3", "MOST = 1")) == ("[-20]", True)
    assert run(text.replace("-position", "+position")) == ("[20, 19, 18]", True)


def test_a_damaged_foreign_or_unusable_cache_does_no_harm(run, tmp_path):
    right = ("[-18, -19, -20]", True)
    assert run(game_text()) == right
    for damage in (lambda data: data[: len(data) // 2], lambda data: data[:40] + b"?" + data[41:]):
        for path in (tmp_path / "cache").iterdir():
            path.write_bytes(damage(path.read_bytes()))
        assert run(game_text()) == right
    if os.name == "posix":
        for path in (tmp_path / "cache").iterdir():
            path.chmod(0o666)
        assert run(game_text()) == right
    assert run(game_text(), cache=path / "under a file") == right


@pytest.mark.parametrize("table", ["{'most': 3}", "collections.Counter(most=3)"])
def test_a_changed_table_or_method_is_noticed_on_either_back_end(table, backend):
    text = game_text(f"import collections; TABLE = {table}").replace(
        "MOST + 1", "TABLE['most'] + 1"
    )
    names, engine = define(text), Engine(backend=backend)
    assert engine.solve(names["Sticks"]()).outcome == "win"
    names["TABLE"]["most"] = 2
    assert engine.solve(names["Sticks"]()).outcome == "loss"
    names["Sticks"].moves = define("def moves(self): return [1]")["moves"]
    assert engine.solve(names["Sticks"]()).plies == 21
    assert engine.statistics.backend == backend


LONG_GAME = """
from typing import NamedTuple

class Long(NamedTuple):
    t: tuple = (2**40,) * 400
    left: int = 995

    def turn(self): return self.left & 1
    def moves(self): return [0]
    def result(self): return None if self.left else 1

    def play(self, move):
        t = self.t
        for i in range(8):
            t = t[:i] + (t[i] + 1,) + t[i + 1:]
        return Long(t, self.left - 1)
"""


def test_the_longest_line_of_large_positions_fits_the_stack(tmp_path):
    (tmp_path / "long.py").write_text(LONG_GAME)
    source = f"""
import outplay
engine = outplay.Engine(backend="native")
print(engine.solve(outplay.load({str(tmp_path / "long.py")!r})).plies, engine.statistics.backend)
"""
    assert python(source).stdout == "995 native\n"


def test_a_built_in_method_as_a_function_compiles_in_a_process_without_numpy(tmp_path):
    source = GAME.format(imports="", extra="").replace(
        "MOST + 1", "len(list(map(str.upper, 'abcd'[:MOST]))) + 1"
    )
    (tmp_path / "plain.py").write_text(source)
    script = """import sys, outplay
print(outplay.Engine(backend="native").prepare(outplay.load("plain.py")), "numpy" in sys.modules)"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "native False\n", done.stderr

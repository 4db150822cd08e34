"""A second start runs no front end, and yet no change to a game goes unnoticed.

A game that is defined again is a new class, which only the cache on disk can know.
"""

import logging

import pytest

import outplay
from outplay.compiler.primitives import kernel
from outplay.games import BUILT_IN
from tests.compiler.probing import define
from tests.compiler.test_building import python

GAME = """
import enum, functools, types
from typing import NamedTuple

class Step(enum.IntEnum):
    ONE = 1
    MORE = 2

class Options:
    shared = 1

OPTIONS = Options()
OPTIONS.own = 1
HELPERS = types.ModuleType("helpers")
HELPERS.number = 1
ORDER, NESTED, MEMBERS, FLAG = {1: 0, 2: 0}, [(0, [1])], {1}, 1
PART, PAIRS = slice(0, 1), {1: 1}.items()

def with_default(n=1): return n
def closed(n=1): return lambda: n
CLOSURE, PARTIAL = closed(), functools.partial(with_default, 1)

class Part(NamedTuple):
    size: int = 1
    def width(self): return self.size

class Game(NamedTuple):
    left: int = 3
    part: Part = Part()
    def turn(self): return self.left % 2
    def play(self, move): return self._replace(left=self.left - 1)
    def result(self): return None if self.left else 0
    def moves(self):
        count = next(iter(ORDER)) + NESTED[0][1][0] + sum(MEMBERS) + (FLAG is True) + max(Step)
        count += OPTIONS.shared + OPTIONS.own + HELPERS.number + with_default() + CLOSURE()
        count += len("abc"[PART]) + sum(value for _, value in PAIRS)
        return range(count + PARTIAL() + self.part.width() + Part().size + abs(-1))
"""

EDITS = {
    "a dict's order": ("{1: 0, 2: 0}", "{2: 0, 1: 0}", "ORDER[1] = ORDER.pop(1)"),
    "deep in a table": ("[(0, [1])]", "[(0, [2])]", "NESTED[0][1][0] = 2"),
    "a slice": ("slice(0, 1)", "slice(0, 2)", "PART = slice(0, 2)"),
    "a dict's items": ("{1: 1}.items", "{1: 2}.items", "PAIRS = {1: 2}.items()"),
    "a set": ("{1}, 1", "{2}, 1", "MEMBERS.clear(); MEMBERS.add(2)"),
    "1 to True": ("{1}, 1", "{1}, True", "FLAG = True"),
    "an enum": ("MORE = 2", "MORE = 3", "Step = enum.IntEnum('Step', {'ONE': 1, 'MORE': 3})"),
    "a class attribute": ("shared = 1", "shared = 2", "Options.shared = 2"),
    "a hidden class attribute": ("own = 1", "own = 1; OPTIONS.shared = 2", "OPTIONS.shared = 2"),
    "an attribute": ("own = 1", "own = 2", "OPTIONS.own = 2"),
    "another module": ("number = 1", "number = 2", "HELPERS.number = 2"),
    "a default": ("with_default(n=1)", "with_default(n=2)", "with_default.__defaults__ = (2,)"),
    "a closure": ("closed(n=1)", "closed(n=2)", "CLOSURE.__closure__[0].cell_contents = 2"),
    "a partial": ("default, 1)", "default, 2)", "PARTIAL = functools.partial(with_default, 2)"),
    "a field's method": ("self.size", "self.size + 1", "Part.width = lambda self: 2"),
    "a hidden built-in": ("number = 1", "number = 1; abs = lambda n: 2", "abs = lambda n: 2"),
}  # fmt: skip


@pytest.fixture
def count(monkeypatch, tmp_path, caplog):
    """Gives a game's perft, which must be Python's, and whether it had to be compiled."""
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))

    def count(names):
        caplog.clear()
        with caplog.at_level(logging.INFO, "outplay"):
            found = outplay.perft(names["Game"](), 2, backend="native")
        assert found == outplay.perft(names["Game"](), 2, backend="python")
        assert all(message.startswith("Compiling") for message in caplog.messages)
        return found, bool(caplog.messages)

    return count


def test_every_change_is_noticed_in_the_next_run_and_in_this_one(count):
    usual, compiled = count(define(GAME, name="<game>"))
    assert compiled
    for name, (old, new, change) in EDITS.items():
        names = define(GAME, name="<game>")
        assert count(names) == (usual, False), name
        define(change, names)
        assert count(names)[0] != usual, name
        assert GAME.count(old) == 1
        assert count(define(GAME.replace(old, new), name="<game>"))[0] != usual, name


def test_a_change_that_no_search_reads_compiles_nothing(count):
    names = define(GAME, name="<game>")
    usual, _ = count(names)
    define("OPTIONS.left = moves = []; Options.turn = 5", names)
    assert count(names) == (usual, False)


def test_a_refusal_gives_way_once_its_helper_is_mended():
    names, engine = (
        define(GAME.replace("return n", "return eval('n')")),
        outplay.Engine(backend="native"),
    )
    assert engine.prepare(names["Game"]()) == "python"
    define("def with_default(n=1): return n\nPARTIAL = with_default", names)
    assert engine.prepare(names["Game"]()) == "native"


def test_a_refusal_that_is_due_to_samples_is_not_kept(count):
    wide = GAME.replace("left=self.left - 1", "left=self.left - 1, part=Part(big()[0])")
    wide = wide.replace("Part(big()[0])", "big()") + "def big(): return {}"
    start = define(wide.replace("return {}", "return Part(frozenset({0, 10**9}))"), name="<game>")[
        "Game"
    ]()
    assert outplay.Engine(backend="native").prepare(start._replace(left=1)) == "python"
    assert count(define(wide.replace("return {}", "return Part()"), name="<game>"))[1]


def test_a_new_process_loads_no_part_of_the_front_end():
    source = f"""
import sys, outplay
for name in {list(BUILT_IN)[:4]}:
    assert outplay.Engine(backend="native").prepare(outplay.load(name)) == "native"
print([name for name in sys.modules if ".emit" in name or ".lattice" in name or ".prelude" in name])
"""
    python(source)
    assert python(source).stdout == "[]\n"


def test_the_rules_are_compiled_once_for_all_kernels(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    start = define(GAME)["Game"]()
    with caplog.at_level(logging.INFO, "outplay"):
        outplay.perft(start, 2, backend="native")
        outplay.Engine(backend="native").prepare(start)
        outplay.Engine([lambda position, player: 0], backend="native").prepare(start)
    assert [message.split()[2] for message in caplog.messages] == [
        "rules", "move", "solver", "tree", "search"
    ]  # fmt: skip


def test_only_its_mark_makes_a_function_a_kernels(count):
    """Its ints wrap then, and under no other name or in no other module."""
    source = (
        GAME.replace("abs(-1)", "grown(self.left)") + "def grown(n): return (n << 63) * 4 >> 65"
    )
    names = {"__name__": "outplay.search.moved"}
    usual, _ = count(define(source, names))
    define("def grown(n): return 0", names)
    assert count(names)[0] != usual
    kernel(define(source, names)["grown"])
    assert outplay.Engine(backend="native").prepare(names["Game"]()) == "python"

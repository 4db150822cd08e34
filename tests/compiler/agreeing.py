"""Makes a test of a small program, which is run as native code and in Python.

A program is a function of two ints, or one with no parameters that gives a game's start.
"""

import itertools
import re
from contextlib import suppress

from outplay.compiler.errors import Unsupported
from tests.compiler.playing import difference, tree_of
from tests.compiler.probing import answers, in_python
from tests.compiler.spelling import spelled

INPUTS = list(itertools.product(range(-2, 5), repeat=2))
_MISTAKES = {"NameError", "ModuleNotFoundError"}


def check(program):
    """Raises `Unsupported` if the program falls back."""
    if program.__code__.co_argcount == 0:
        tree = tree_of(program())
        assert tree.children and not tree.errors(), tree.errors()
        assert (found := difference(tree)) is None, found
        return
    expected = [in_python(program, *pair) for pair in INPUTS]
    raised = [one for one in expected if isinstance(one, str) and one.endswith("Error")]
    assert len(raised) < len(expected) and not _MISTAKES & set(raised), raised[0]
    for pair, python, native in zip(INPUTS, expected, answers(program, INPUTS), strict=True):
        assert _spelled(native) == _spelled(python), f"{pair}: {native!r}, not {python!r}"


def _spelled(answer):
    """The field that carries an answer out may keep True as 1."""
    return re.sub(r"\bFalse\b", "0", re.sub(r"\bTrue\b", "1", spelled(answer)))


def compiles(program):
    """It must be native, and give what Python gives."""

    def test():
        check(program)

    test.program = program
    return test


def agrees_or_falls_back(program):
    def test():
        with suppress(Unsupported):
            check(program)

    test.program, test.may_fall_back = program, True
    return test

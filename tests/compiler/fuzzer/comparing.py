"""Runs a program in Python and as native code, and says whether they agree."""

import logging
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple
from unittest.mock import patch

from outplay.compiler.emit import calls, generators
from tests.compiler.fuzzer.writing import Program
from tests.compiler.probing import define, in_python, natively

_MOST_LINES = 3_000_000
MISTAKES = {"None", "'TypeError'", "'NameError'", "'UnboundLocalError'", "'AttributeError'"}
"""Answers that no written program gives. Most that the shrinker tries do, and need no compile."""


class Verdict(NamedTuple):
    kind: str
    """Either "native", "fell back" or "too long", or a failure such as "differs" or "crash"."""
    detail: str = ""
    pair: tuple[int, int] | None = None
    """The input, where one is to blame."""
    python: str = ""
    native: str = ""

    @property
    def is_failure(self) -> bool:
        return self.kind not in ("native", "fell back", "too long")


class _TooLong(BaseException):
    """Not an `Exception`, which would count as the program's answer."""


def spelled(value: object) -> str:
    """A value with its types, so that True is not 1. Classes go by name: each side has its own."""
    if isinstance(value, frozenset | set):
        return f"{type(value).__name__}({{{', '.join(sorted(map(spelled, value)))}}})"
    if isinstance(value, tuple):
        name = "" if type(value) is tuple else type(value).__name__
        return f"{name}({', '.join(map(spelled, value))}{',' * (len(value) == 1)})"
    return repr(value)


def python_answers(program: Program) -> list[str] | None:
    """The answers from a fresh module, or None if they take too many lines to work out."""
    left = _MOST_LINES

    def count(frame, event, argument):
        nonlocal left
        left -= 1
        if left < 0:
            raise _TooLong
        return count

    function, before = _function(program.source), sys.gettrace()
    sys.settrace(count)
    try:
        answers = [in_python(function, *pair) for pair in program.inputs]
    except _TooLong:
        return None
    finally:
        sys.settrace(before)
    return list(map(spelled, answers))


def compare(program: Program) -> Verdict:
    expected = python_answers(program)
    if expected is None:
        return Verdict("too long")
    if mistakes := MISTAKES.intersection(expected):
        return Verdict("bad program", python=min(mistakes))
    try:
        with _warnings() as said, _as_if_large() if program.as_if_large else nullcontext():
            found = natively(_function(program.source), list(program.inputs))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Verdict(
            "compiler error",
            f"{type(error).__name__} in {place.name}",
            native="".join(traceback.format_exception(error, limit=-4)),
        )
    if found is None:
        return Verdict("fell back", _cause(said[-1]))
    for pair, python, native in zip(program.inputs, expected, map(spelled, found), strict=True):
        if python != native:
            return Verdict("differs", "", pair, python, native)
    return Verdict("native")


def _function(source: str):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        return define(source)["f"]


def _cause(warning: str) -> str:
    cause = warning.partition(": ")[2].partition(" cannot be compiled")[0] or warning
    return re.sub(r"(?<=[a-zA-Z])\d+", "", cause)


@contextmanager
def _as_if_large() -> Iterator[None]:
    with patch.object(calls, "_HUGE", 0), patch.multiple(generators, _MOST_COPIED=0, _HUGE=0):
        yield


@contextmanager
def _warnings() -> Iterator[list[str]]:
    said, log = [], logging.getLogger("outplay")
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: said.append(record.getMessage())
    log.addHandler(handler)
    try:
        yield said
    finally:
        log.removeHandler(handler)


def report(program: Program, verdict: Verdict) -> str:
    lines = [f"{verdict.kind} {verdict.detail}".strip(), "", program.source]
    if program.as_if_large:
        lines.append("compiled as if it were large")
    if verdict.pair or len(program.inputs) == 1:
        lines.append(f"input:  f{verdict.pair or program.inputs[0]}")
    else:
        lines.append(f"inputs: {list(program.inputs)}")
    answers = {"python": verdict.python, "native": verdict.native}
    return "\n".join(lines + [f"{side}: {answer}" for side, answer in answers.items() if answer])

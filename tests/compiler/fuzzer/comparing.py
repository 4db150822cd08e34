"""Runs a program in Python and as native code, and says whether they agree."""

import io
import random
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import Any, NamedTuple
from unittest.mock import patch

from outplay.compiler.emit import calls, generators, probing, sifting
from outplay.compiler.errors import Crash, Disagreement, Unsupported
from outplay.game.watchdog import Overdue
from tests.compiler.fuzzer.writing import Program
from tests.compiler.playing import Node, difference, tree_of
from tests.compiler.probing import answers, define, in_python
from tests.compiler.spelling import spelled

_MOST_LINES = 3_000_000
MISTAKES = {"None", "'TypeError'", "'NameError'", "'UnboundLocalError'", "'AttributeError'"}
"""Answers that no written program gives. Most that the shrinker tries do, and need no compile."""
RAISED = re.compile(r"'(\w+Error|StopIteration|Illegal)'")


class Verdict(NamedTuple):
    kind: str
    """Either "native", "fell back", "too long" or "unplayable", or a failure such as "differs" or "crash"."""
    detail: str = ""
    pair: tuple[int, ...] | None = None
    """The input or the line of play, where one is to blame."""
    python: str = ""
    native: str = ""

    @property
    def is_failure(self) -> bool:
        return self.kind not in ("native", "fell back", "too long", "unplayable")


class _TooLong(BaseException):
    """Not an `Exception`, which would count as the program's answer."""


class _Unfit(Exception):
    """The program cannot even be defined. Its one argument is the verdict."""


def python_answers(program: Program) -> list[str] | None:
    """The answers from a fresh module, or None if they take too many lines to work out."""
    function = _function(program.source)
    return _if_short(lambda: [spelled(in_python(function, *pair)) for pair in program.inputs])


def _if_short(work: Callable[[], Any]) -> Any:
    left = _MOST_LINES

    def count(frame, event, argument):
        nonlocal left
        left -= 1
        if left < 0:
            raise _TooLong
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    except _TooLong:
        return None
    finally:
        sys.settrace(before)


def compare(program: Program) -> Verdict:
    with redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        verdict = _judged(program)
        if verdict.kind == "differs" and RAISED.fullmatch(verdict.python):
            # By design, a list that is only tested skips an error that comes after its first item.
            with patch.object(probing, "for_its_truth", lambda *_: None):
                return _judged(program)
    return verdict


def _judged(program: Program) -> Verdict:
    try:
        with _as_if_large() if program.as_if_large else nullcontext():
            return _of_function(program) if program.inputs else _of_game(program)
    except _Unfit as unfit:
        return unfit.args[0]
    except (Exception, Overdue) as error:
        if type(error) is Disagreement:
            return Verdict("differs", error.cause, native=str(error.place))
        if isinstance(error, Unsupported) and not isinstance(error, Crash):
            return Verdict("fell back", re.sub(r"(?<=[a-zA-Z])\d+", "", error.cause))
        error = error.__cause__ if isinstance(error, Crash) else error
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Verdict(
            "compiler error",
            f"{type(error).__name__} in {place.name}",
            native="".join(traceback.format_exception(error, limit=-4)),
        )


def _of_function(program: Program) -> Verdict:
    expected = python_answers(program)
    if expected is None:
        return Verdict("too long")
    if mistakes := MISTAKES.intersection(expected):
        return Verdict("bad program", python=min(mistakes))
    found = answers(_function(program.source), list(program.inputs))
    for pair, python, native in zip(program.inputs, expected, map(spelled, found), strict=True):
        if python != native:
            return Verdict("differs", "", pair, python, native)
    return Verdict("native")


def _of_game(program: Program) -> Verdict:
    # Native code leaves the moves in their order, so that is the order to hold it to.
    with patch("random.shuffle", lambda moves: None):
        tree = _if_short(lambda: tree_from(_function(program.source)))
    if tree is None:
        return Verdict("too long")
    if mistakes := MISTAKES.intersection(repr(type(error).__name__) for error in tree.errors()):
        return Verdict("bad program", python=min(mistakes))
    if not tree.children:
        return Verdict("unplayable")
    random.seed(0)
    if found := difference(tree):
        return Verdict("differs", f"in {found.question}", found.line, found.python, found.native)
    return Verdict("native")


def tree_from(starter: Callable[[], Any]) -> Node:
    try:
        return tree_of(starter(), most=60)
    except Exception as error:
        return Node(None, {"result": error})


def _function(source: str):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        try:
            return define(source)["f"]
        except Exception as error:
            raise _Unfit(Verdict("bad program", python=repr(error))) from None


@contextmanager
def _as_if_large() -> Iterator[None]:
    with (
        patch.object(calls, "_HUGE", 0),
        patch.multiple(generators, _MOST_COPIED=0, _HUGE=0),
        patch.object(sifting, "_COSTLY", 0),
    ):
        yield


def report(program: Program, verdict: Verdict) -> str:
    lines = [f"{verdict.kind} {verdict.detail}".strip(), "", program.source]
    if program.as_if_large:
        lines.append("compiled as if it were large")
    if not program.inputs:
        lines.append(f"after the moves at: {verdict.pair}")
    elif verdict.pair or len(program.inputs) == 1:
        lines.append(f"input:  f{verdict.pair or program.inputs[0]}")
    else:
        lines.append(f"inputs: {list(program.inputs)}")
    answers = {"python": verdict.python, "native": verdict.native}
    return "\n".join(lines + [f"{side}: {answer}" for side, answer in answers.items() if answer])

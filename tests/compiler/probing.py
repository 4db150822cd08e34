"""Runs a plain function of two ints through the compiler, to compare it with Python."""

import itertools
import linecache
import logging
import textwrap
from typing import NamedTuple

from outplay.compiler.compilation import BuildSpec, Compilation
from outplay.compiler.errors import Crash, Outgrown, Unsupported
from outplay.compiler.primitives import Work
from outplay.compiler.runtime.calling import Faulted
from outplay.compiler.samples import Samples
from outplay.search.bindings import questions_of

_files = itertools.count()


def define(source, names=None, name=None):
    """Run source as a notebook does, with its text in the line cache, and return its names."""
    source, name = textwrap.dedent(source), name or f"<cell {next(_files)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    names = names or {"__name__": "cell"}
    exec(compile(source, name, "exec", dont_inherit=True), names)
    return names


def game_of(function):
    """A game whose one move puts the function's result in a field."""

    class Probe(NamedTuple):
        a: int = 0
        b: int = 0
        answer: object = None

        def turn(self):
            return 0

        def moves(self):
            return (0,)

        def play(self, move):
            return Probe(self.a, self.b, function(self.a, self.b))

        def result(self):
            return None if self.answer is None else 0

    return Probe


def in_python(function, a, b):
    try:
        return function(a, b)
    except Exception as error:
        return type(error).__name__


def natively(function, inputs):
    """The compiled function's result, or its exception's name, for each input; None if refused.

    Nothing is compared with Python on the way, so a wrong answer comes out as it is.
    """
    try:
        return answers(function, inputs)
    except Crash as error:
        raise error.__cause__ from None
    except Unsupported as error:
        logging.getLogger("outplay").warning("%s: %s", error.place, error.complaint())
        return None


def answers(function, inputs):
    """As `natively`, but a refusal is raised."""
    game, compilation = game_of(function), Compilation()
    request = BuildSpec({"play": questions_of(game())["play"]}, {}, lambda *_: 0, lambda: None)
    # With every input among the samples, one compile is enough.
    compilation.samples = Samples(game(*inputs[0]))
    for pair in inputs:
        compilation.samples.add_games_from(game(*pair))
    contexts = {}

    def answer(position):
        while True:
            code = compilation.code_for(request, position)
            context = contexts[code] = contexts.get(code) or code.context()
            try:
                return context.call("play", code.build.pack(position), move=bytes(8)).answer
            except Faulted as faulted:
                try:
                    code.recover(faulted, Work({}))
                except Outgrown:
                    assert faulted.fault.kind != "error", (
                        f"only native code raises: {faulted.fault}"
                    )
                except Exception as error:
                    return type(error).__name__

    return [answer(game(*pair)) for pair in inputs]

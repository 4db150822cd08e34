"""Runs a plain function of two ints through the compiler, to compare it with Python."""

import itertools
import linecache
import textwrap
from typing import NamedTuple

from outplay import compiler, rules
from outplay.compiler.shape import Shape
from outplay.errors import GameError
from outplay.search.kernels import Order
from outplay.search.primitives import Outgrown

_files = itertools.count()


def define(source):
    """Run source as a notebook does, with its text in the line cache, and return its names."""
    source, name = textwrap.dedent(source), f"<cell {next(_files)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    names = {"__name__": "cell"}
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
    """The compiled function's result, or its exception's name, for each input; None if refused."""
    game, results = game_of(function), []
    order, worker = Order("perft", game, (), False, 0), None
    # With every input among the samples, one compile is enough.
    shape = Shape(game(*inputs[0]))
    for pair in inputs:
        shape.explore(game(*pair))
    compiler._games[game] = compiler._Game(shape)
    for pair in inputs:
        while True:
            kernel = compiler.native_kernel(order, game(*pair))
            if kernel is None:
                return None
            if worker is None or worker._kernel is not kernel:
                worker = kernel.rig(1, 8).workers[0]
            try:
                with rules.blaming_the_game():
                    try:
                        worker.call(kernel.library.function("audit"), worker.admit(game(*pair)), 0)
                    except Outgrown:
                        continue
                results.append(worker.position_at(kernel.program.offsets()["children"]).answer)
            except GameError as error:
                results.append(type(error.__cause__).__name__)
            break
    return results

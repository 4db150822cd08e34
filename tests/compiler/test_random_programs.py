"""Seeded random programs over the supported subset give the same answers compiled as in Python."""

# ruff: noqa: B023, E731

import random

import pytest

from tests.compiler.probing import define, in_python, natively

EDGES = (0, 1, -1, 2, 3, -3, 7, 63, 64, 255, 2**31, -(2**31), 2**63 - 1, 2**63, -(2**63), 2**64 - 1)


class Writer:
    """Writes one function of `a` and `b`, with a tuple, a list, a str and a set to work on."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.names = ["a", "b"]

    def pick(self, *options):
        return self.chance.choice(options)

    def index(self, depth):
        return f"({self.number(depth)} % {self.pick(3, -3, 5, -5, 5, 6)})"

    def number(self, depth):
        if depth <= 0:
            return self.pick(
                *self.names, *self.names, f"({self.pick(*EDGES)})", str(self.pick(1, 2, 5))
            )
        x, y, i = (lambda: self.number(depth - 1),) * 2 + (lambda: self.index(depth - 1),)
        return self.pick(
            *[lambda: f"({x()} {self.pick('+', '-', '*', '&', '|', '^')} {y()})"] * 5,
            *[lambda: f"({x()} {self.pick('//', '%')} ({y()} or {self.pick(3, -7, 8, 0)}))"] * 2,
            *[lambda: f"({x()} {self.pick('<<', '>>')} ({y()} % {self.pick(4, 64, 70, 130)}))"] * 2,
            lambda: f"({x()} >> abs({y()}))",
            lambda: f"({self.pick('-', '~')}{x()})",
            lambda: f"{self.pick('min', 'max')}({x()}, {y()})",
            lambda: f"({x()} + 0).{self.pick('bit_count', 'bit_length')}()",
            lambda: f"divmod({x()}, {self.pick(3, -5, 16, 2**64 + 1)})[{self.pick(0, 1)}]",
            lambda: f"({x()} if {self.test(depth - 1)} else {y()})",
            lambda: f"int({self.test(depth - 1)})",
            lambda: f"({x()} {self.pick('and', 'or')} {y()})",
            lambda: f"{self.pick('t', 'items', 'TABLE')}[{i()}]",
            lambda: (
                f"{self.pick('sum', 'len')}({self.pick('t', 'items')}[{i()}:{self.pick('', i())}])"
            ),
            lambda: f"sum(v * n for n, v in enumerate(t[::{self.pick(-1, 2, -2)}]) if v != {x()})",
            lambda: f"{self.pick('t', 'items')}.count({x()})",
            lambda: f"(text.count('X') + len(seen) + text.find('O.') + ord(text[{i()}]))",
        )()

    def test(self, depth):
        x = lambda: self.number(depth)
        op = lambda: self.pick("<", "<=", "==", "!=", ">", ">=")
        return self.pick(
            *[lambda: f"({x()} {op()} {x()})"] * 3,
            lambda: f"({x()} {op()} {x()} {op()} {x()})",
            lambda: f"(not {x()})",
            lambda: f"({x()} in {self.pick('t', 'items', 'seen', 'TABLE', 'range(-2, 9)')})",
            lambda: f"{self.pick('any', 'all')}(v {op()} {x()} for v in items)",
            lambda: f"(t {op()} tuple(items))",
        )()

    def statements(self, depth):
        lines = []
        for _ in range(self.chance.randint(2, 3)):
            name, n = self.pick("a", "b", "c"), self.number
            options = [
                *[lambda: [f"{name} = {n(2)}"]] * 3,
                lambda: [f"{name} {self.pick('+', '-', '^')}= {n(1)}"],
                lambda: [f"items[{self.index(1)}] = {n(1)}"],
                lambda: [f"items.append({n(1)})"],
                lambda: [f"i = {self.index(0)}", f"t = t[:i] + ({n(1)},) + t[i+1:]"],
                lambda: [f"i = {self.index(0)}", "text = text[:i] + 'X' + text[i+1:]"],
                lambda: [f"seen.{self.pick('add', 'discard')}({n(1)} % 90)"],
            ]
            if depth:
                inner = lambda: ["    " + line for line in self.statements(depth - 1)]
                leave = lambda: f"    if {self.test(0)}: {self.pick('break', 'continue')}"
                options += [
                    *[lambda: [f"if {self.test(1)}:", *inner(), "else:", *inner()]] * 2,
                    *[lambda: [f"for c in range({self.index(0)}, 3):", leave(), *inner()]] * 2,
                ]
            lines += self.pick(*options)()
        return lines

    def program(self):
        lines = [f"c = {self.number(1)}", "t = (a, 1, b, -2, c)", "items = [b, 0, a, 4, 5]"]
        lines += ["text = 'XO.O.' if a > b else '.OO.X'", "seen = {1, a % 7}"]
        self.names.append("c")
        lines += self.statements(1)
        lines.append(
            f"return a, b, c, {self.number(3)}, sum(items) + sum(t) + sum(seen), text.count('X')"
        )
        return "TABLE = (3, -1, 2**63, 0, 9)\ndef f(a, b):\n" + "".join(
            f"    {line}\n" for line in lines
        )


def compare(seed):
    """Whether the seed's program was compiled. If it was, it must agree with Python."""
    source, chance = Writer(seed).program(), random.Random(seed)
    numbers = [*EDGES, *range(-9, 9)] if seed % 2 else [*range(-20, 20), 2**62, -(2**62)]
    inputs = [(chance.choice(numbers), chance.choice(numbers)) for _ in range(60)]
    function = define(source)["f"]
    results = natively(function, inputs)
    assert results in (None, [in_python(function, *pair) for pair in inputs]), source
    return results is not None


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_a_random_program_means_what_it_means_in_python(first):
    assert sum(map(compare, range(first, first + 10))) >= 8

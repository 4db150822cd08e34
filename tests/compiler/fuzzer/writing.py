"""Writes a seed's program and its inputs, by filling in the rules of `grammar`."""

import ast
import itertools
import re
import textwrap
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import NamedTuple

from tests.compiler.fuzzer import grammar
from tests.compiler.fuzzer.constants import EDGES, constant
from tests.compiler.fuzzer.subjects import grammar_with

_HOLE = re.compile(r"(?<!@)([$@%#])([a-zA-Z][a-zA-Z_]*)(\d*)(!*)")
_TYPE_VARIABLE = re.compile(r"(?<![a-zA-Z.])[TUKCR](?![a-zA-Z])")
_CHANGEABLE = (
    "list", "set", "dict", "grid", "deque", "counter", "groups",
    "box", "boxes", "shelf", "stock", "array", "vector",
)  # fmt: skip
_KEYED = ("set", "frozen", "members", "dict", "mapping")
_BLOCKS = (
    "block", "loop", "steps", "change", "closure", "declaration", "compound", "statement",
    "attempt", "hazard",
)  # fmt: skip

_HOLES = {"": 15, "arrays": 9, "hashing": 8}
"""After so many choices, or else 11, a program only finishes what it has begun."""

_SUBJECTS = (
    "", "objects", "games", "errors", "arrays", "games objects", "text", "library", "hashing",
    "objects", "emptiness", "games arrays", "errors objects", "", "games objects", "arrays",
    "emptiness objects", "games", "things", "games things", "games text", "games errors", "objects",
    "games emptiness", "games hashing", "", "games library",
)  # fmt: skip
"""Seeds take these in turn."""


class Program(NamedTuple):
    source: str
    """A module that defines `f(a, b)`. With no inputs it is `f()`, which gives a game's start."""
    inputs: tuple[tuple[int, int], ...]
    as_if_large: bool = False
    """Whether to compile it as a large one is: with real functions, and no loop body copied."""


class Rule(NamedTuple):
    weight: float
    text: str
    home: str = ""
    """For a function that is yet to be written: "module", or the name of its class."""


@dataclass
class Scope:
    variables: dict[str, str] = field(default_factory=dict)
    """Each name's type."""
    calls: list[tuple[str, str]] = field(default_factory=list)
    """The type of each closure's result, and the template of a call."""
    place: str = "in f"
    result: str = ""
    in_loop: bool = False
    repeats: bool = False
    nesting: int = 0

    def inner(self, **changes) -> "Scope":
        return replace(self, **{"variables": {**self.variables}, "calls": [*self.calls], **changes})


def subjects_of(seed: int) -> tuple[str, ...]:
    return tuple(_SUBJECTS[seed % len(_SUBJECTS)].split())


def write(seed: int) -> Program:
    rng, subjects = Random(seed), subjects_of(seed)
    writer, is_wide = _Writer(rng, subjects), seed % 4 == 3 and not subjects
    if "games" in subjects:
        return Program(writer.game(), (), as_if_large=seed % 3 == 2)
    source = writer.function_of_two(is_wide)
    numbers = [*EDGES, *range(-5, 6)] if is_wide else range(-9, 20)
    inputs = [(rng.choice(numbers), rng.choice(numbers)) for _ in range(24)]
    return Program(source, tuple(dict.fromkeys(inputs)), as_if_large=seed % 3 == 2)


@cache
def _parsed(table: str) -> list[Rule]:
    # `%T` and `%int` are two names even when T is int.
    table = re.sub(r"[%#@](?:[a-z]+_)*([TUK])", lambda name: f"{name[0]}{ord(name[1])}", table)
    entries = re.split(r"\n(?=\S)", table.strip())
    return [Rule(float(one[:4]), one[4:].replace("\n    ", "\n")) for one in entries if one]


def _bound(text: str, types: dict[str, str]) -> str:
    return _TYPE_VARIABLE.sub(lambda found: types.get(found[0], found[0]), text)


@cache
def _matched(pattern: str, kind: str) -> dict[str, str] | None:
    """What a pattern's type variable must stand for to give this type."""
    if pattern == kind:
        return {}
    choices = grammar.ITEMS if pattern[-1] in "TK" else ()
    return next(({pattern[-1]: one} for one in choices if pattern[:-1] + one == kind), None)


def _rules(tables: dict[str, str], kind: str) -> list[Rule]:
    return [
        rule
        for pattern, table in tables.items()
        if (types := _matched(pattern, kind)) is not None
        for rule in _specialised(table, tuple(types.items()))
    ]


@cache
def _specialised(table: str, types: tuple[tuple[str, str], ...]) -> list[Rule]:
    return [rule._replace(text=_bound(rule.text, dict(types))) for rule in _parsed(table)]


@cache
def _definitions(subjects: tuple[str, ...], kind: str) -> list[Rule]:
    """The helpers and methods that could be written to give this type."""
    tables = grammar_with(subjects)
    homes = [("module", tables.FUNCTIONS), ("module", tables.HELPERS), *tables.METHODS.items()]
    return [
        Rule(rule.weight, _bound(rule.text, types), home)
        for home, table in homes
        for rule in _parsed(table)
        if (types := _matched(rule.text.partition(":")[0], kind)) is not None
    ]


def _names_of(kind: str, scope: Scope, rule: str) -> list[str]:
    """The variables of a type that a rule can use. An attribute cannot be set with `:=`."""
    names = [name for name, own in scope.variables.items() if own == kind]
    return [name for name in names if "." not in name or f"@{kind} :=" not in rule]


def _headed(head: str, body: str) -> str:
    return f"{head}:\n{textwrap.indent(body, '    ')}"


def _with_nonlocals(definition: str, scope: Scope) -> str:
    (function,) = ast.parse(definition).body
    stored = {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    if names := sorted(stored & set(scope.variables)):
        function.body.insert(0, ast.Nonlocal(names))
    return ast.unparse(function)


class _Writer:
    def __init__(self, rng: Random, subjects: tuple[str, ...]) -> None:
        self.rng, self.subjects, self.grammar = rng, subjects, grammar_with(subjects)
        self.numbers = itertools.count(1)
        self.holes = min(_HOLES.get(subject, 11) for subject in subjects or [""])
        self.definitions: dict[str, list[str]] = {
            home: [] for home in ("module", *self.grammar.CLASSES)
        }
        self.constants: dict[str, tuple[str, str]] = {}
        self.calls: list[tuple[str, str]] = []
        self.last_used: dict[str, int] = {}
        # With few types to a program, its parts meet more often.
        items = ["int", "int", self.one_of(self.grammar.ITEMS), self.one_of(self.grammar.ITEMS)]
        keys = [self.one_of(self.grammar.KEYS)]
        self.types = {"T": items, "U": items, "K": keys, "C": self.grammar.CONSTANT_KEYS}

    def one_of(self, weights: dict[str, int]) -> str:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def game(self) -> str:
        """A class whose attributes are the variables of its `__init__`."""
        scope, move = Scope({"self.total": "int"}, place=""), self.one_of(self.grammar.MOVES)
        start = ["self.plies, self.total, self.history = 0, 1, []"]
        for _ in range(self.rng.choice((2, 3, 4))):
            self.holes, before = 1, dict(scope.variables)
            if self.rng.random() < (0.95 if "arrays" in self.subjects else 0.5):
                scope.variables = {"self.total": "int"}  # Then it shares nothing with the others.
            start.append(self.statement("declaration", scope, 1))
            new = {name: kind for name, kind in scope.variables.items() if name not in before}
            kept = {name: kind for name, kind in new.items() if kind != "fn"}
            start += [f"self.{name} = {name}" for name in kept]
            scope.variables = before | {f"self.{name}": kind for name, kind in kept.items()}

        def part(kind: str, holes: int, inner: Scope) -> str:
            self.holes = holes
            text = self.chosen(_rules(self.grammar.STATEMENTS, kind), inner, declares=True)[0]
            return self.filled(text.replace("MOVE", move), inner, 2)

        scope.repeats = True
        moves, ending = part("moves", 2, scope.inner()), part("ending", 2, scope.inner())
        scope.variables["move"] = move
        trace = self.chosen(_rules(self.grammar.TRACES, move), scope)[0].replace("IT", "move")
        steps = [copying := self.one_of(self.grammar.PLAYS), "self.plies += 1"]
        steps.append(f"self.total = (self.total * 3 + ({trace})) % 11")
        steps += [part("step", 3, scope) for _ in range(self.rng.choice((2, 3)))]
        methods = {
            "__init__(self)": "\n".join(start),
            "turn(self)": "return self.plies % 2",
            "moves(self)": moves,
            "play(self, move)": "\n".join([*steps, "return self" if copying else ""]),
            "result(self)": ending,
        }
        body = "\n".join(_headed(f"def {head}", text) for head, text in methods.items())
        return self.module(_headed("class Game", body), "def f():\n    return Game()")

    def function_of_two(self, is_wide: bool) -> str:
        scope = Scope({"a": "int", "b": "int"})
        lines = [self.statement("declaration", scope, 1)]
        if is_wide:
            lines += [self.filled("#int = $arithmetic", scope, 3) for _ in range(2)]
        while self.holes > 4:
            lines.append(self.statement("statement", scope, 2))
        shown = [self.shown(name, scope) for name in scope.variables]
        shown.append(self.expression(self.rng.choice(("int", "bool")), scope, 2))
        # A field keeps a long tuple as a row of like cells, where True and 1 are the same.
        while len(shown) > 4:
            shown[:4] = [f"({', '.join(shown[:4])})"]
        body = "\n".join([*lines, f"return {', '.join(shown)}"])
        return self.module(_headed("def f(a, b)", body))

    def module(self, *last: str) -> str:
        """Some definitions, after all that they need."""
        parts = [f"{name} = {text}" for name, (_, text) in self.constants.items()]
        parts += [*self.definitions["module"], *last]
        methods = {
            name: textwrap.indent("\n".join(self.definitions[name]), "    ")
            for name in self.grammar.CLASSES
        }
        for name, table in reversed(self.grammar.CLASSES.items()):
            if name in "\n".join([*parts, *methods.values()]):
                head = self.chosen(_parsed(table), Scope())[0].replace("@@", "@")
                parts.insert(0, f"{head}\n{methods[name]}")
        words = set(re.findall(r"\w+", "\n".join(parts)))
        parts[:0] = [line for name, line in self.grammar.IMPORTS.items() if name in words]
        return ast.unparse(ast.parse("\n".join(parts))) + "\n"

    def shown(self, name: str, scope: Scope) -> str:
        rules = _rules(self.grammar.SHOWN, scope.variables[name])
        return f"({self.chosen(rules, scope)[0].replace('IT', name)})" if rules else name

    def chosen(self, rules: list[Rule], scope: Scope, declares: bool = False) -> tuple[str, str]:
        """A rule's text, with its types and words settled, and its home.

        Only a statement can declare a variable that its rule needs.
        """
        while True:
            (rule,) = self.rng.choices(rules, [rule.weight for rule in rules])
            types = {name: self.rng.choice(kinds) for name, kinds in self.types.items()}
            text = re.sub(
                r"`(.*?)`",
                lambda words: self.rng.choice(words[1].split()).replace("\\", " "),
                _bound(rule.text, types | {"R": scope.result}),
            )
            if all(self.can_fill(hole, scope, declares) for hole in _HOLE.finditer(text)):
                return text, rule.home

    def can_fill(self, hole: re.Match, scope: Scope, declares: bool) -> bool:
        head, _, item = hole[2].partition("_")
        if head in _KEYED and item not in self.grammar.KEYS:
            return False
        return hole[1] != "@" or declares or hole[2] in scope.variables.values()

    def variable(self, names: list[str]) -> str:
        """Mostly the one last used, so that a container is changed near where it is read."""
        if self.rng.random() < 0.6:
            name = max(names, key=lambda name: self.last_used.get(name, 0))
        else:
            name = self.rng.choice(names)
        self.last_used[name] = next(self.numbers)
        return name

    def filled(self, text: str, scope: Scope, depth: int) -> str:
        names, own, declared, before = {}, {}, {}, []
        for sign, kind, number, _ in _HOLE.findall(text):
            if sign == "$" or (sign, kind, number) in names:
                continue
            if sign == "@":
                if not _names_of(kind, scope, text):
                    before.append(self.filled(f"#{kind} = ${kind}", scope, 1))
                name = self.variable(_names_of(kind, scope, text))
            else:
                name = f"{'n' if kind == 'int' else kind.partition('_')[0]}{next(self.numbers)}"
                self.last_used[name] = next(self.numbers)
                if not kind.startswith("lazy"):
                    own[name] = kind
                if sign == "#":
                    declared[name] = kind
            names[sign, kind, number] = name
        within, lines = scope.inner(), []

        def fill(hole: re.Match) -> str:
            sign, kind, number, reach = hole.groups()
            if sign != "$":
                return names[sign, kind, number]
            # A name can be read on the line that binds it only in a lambda or a comprehension.
            seen = {
                "": scope,
                "!": within,
                "!!": Scope({n: k for n, k in own.items() if n in within.variables}, repeats=True),
            }[reach]
            if kind in _BLOCKS:
                indent = hole.string[: hole.start()]
                return self.block(kind, seen, depth).replace("\n", "\n" + indent)
            if reach and re.search(r"\b(for|lambda)\b", hole.string):
                seen = seen.inner(repeats=True)
            return f"({self.expression(kind, seen, depth - 1)})"

        for line in text.splitlines():
            bound = {names[one[:3]] for one in _HOLE.findall(line) if one[0] in "%#"} & set(own)
            target = _HOLE.match(line.strip())
            later = {names[target.groups()[:3]]} if target and target[1] in "%#" else set()
            within.variables |= {name: own[name] for name in own if name in bound - later}
            lines.append(_HOLE.sub(fill, line))
            within.variables |= {name: own[name] for name in own if name in bound}
            within.repeats |= line.lstrip().startswith(("for ", "while "))
        scope.variables |= declared
        return "\n".join([*before, *lines]).replace("@@", "@")

    def expression(self, kind: str, scope: Scope, depth: int, is_fresh: bool = False) -> str:
        head, _, item = kind.partition("_")
        if head == "fresh":
            self.holes += self.holes <= 0
            return self.expression(item, scope, max(1, depth), is_fresh=True)
        if head == "const":
            return self.constant(item)
        if head == "kept":
            if scope.repeats and (limits := _rules(self.grammar.LIMITS, item)):
                return self.filled(self.chosen(limits, scope)[0], scope, depth + 1)
            return self.expression(item, scope, depth)
        if kind == "effect":
            return self.changing("effect", self.grammar.EXPRESSIONS, scope, depth) or "1"
        is_leaf = depth <= 0 or self.holes <= 0
        if kind == "arithmetic" and is_leaf:
            return self.expression(self.rng.choice(("int", "int", "edge")), scope, 0)
        names = [name for name, own in scope.variables.items() if own == kind]
        if kind == "int":
            names += [name for name, own in scope.variables.items() if own in ("small", "depth")]
        eagerness = 0.85 if is_leaf else 0.55 if head in _CHANGEABLE else 0.15
        if names and not is_fresh and self.rng.random() < eagerness:
            return self.variable(names)
        rules = [] if is_leaf else _rules(self.grammar.EXPRESSIONS, kind)
        if rules:
            self.holes -= 1
            share = sum(rule.weight for rule in rules) / 6
            calls = [call for result, call in (*scope.calls, *self.calls) if result == kind]
            rules += [Rule(share * 1.5, call) for call in calls]
            new = _definitions(self.subjects, kind)
            scale = share / max(8, sum(rule.weight for rule in new))
            rules += [rule._replace(weight=rule.weight * scale) for rule in new]
        text, home = self.chosen(
            rules or _rules(self.grammar.LEAVES, kind) or _definitions(self.subjects, kind), scope
        )
        if home:
            text = self.defined(text, home, Scope())
        return self.filled(text, scope, depth + bool(_HOLE.fullmatch(text)))

    def constant(self, kind: str) -> str:
        names = [name for name, (own, _) in self.constants.items() if own == kind]
        if names and self.rng.random() < 0.7:
            return self.rng.choice(names)
        name = f"TABLE{next(self.numbers)}"
        self.constants[name] = kind, constant(self.rng, kind)
        return name

    def defined(self, text: str, home: str, scope: Scope) -> str:
        """Write a helper or a method, and return the template of a call."""
        kind, call, definition = self.function(text, scope)
        self.definitions[home].append(definition)
        if kind != "statement":
            self.calls.append((kind, call))
        return call

    def function(self, text: str, scope: Scope) -> tuple[str, str, str]:
        """A function's type of result, the template of a call, and its definition."""
        first, _, body = text.replace("NAME", f"helper{next(self.numbers)}").partition("\n")
        kind, _, call = first.partition(": ")
        place, result = "in a function", kind
        if kind.startswith("lazy"):
            place, result = "in a generator", kind.partition("_")[2]
        elif kind in ("fn", "statement"):
            place = ""
        inner = scope.inner(place=place, result=result, in_loop=False, repeats=True, nesting=1)
        return kind, call.replace("; ", "\n"), self.filled(body, inner, 2)

    def closure(self, scope: Scope, depth: int) -> str:
        table = self.rng.choice(
            (self.grammar.FUNCTIONS, self.grammar.CLOSURES, self.grammar.CLOSURES)
        )
        kind, call, definition = self.function(self.chosen(_parsed(table), scope)[0], scope)
        definition = _with_nonlocals(definition, scope)
        if kind != "statement":
            scope.calls.append((kind, call))
            head, _, item = kind.partition("_")
            call = f"#list_{item} = list({call})" if head == "lazy" else f"#{kind} = {call}"
        return f"{definition}\n{self.filled(call, scope, depth)}"

    def changing(self, prefix: str, tables: dict[str, str], scope: Scope, depth: int) -> str | None:
        """A change to one of the containers in scope, if there is any."""
        names = [name for name, kind in scope.variables.items() if kind.startswith(_CHANGEABLE)]
        if not names:
            return None
        name = self.variable(names)
        text, _ = self.chosen(_rules(tables, f"{prefix}_{scope.variables[name]}"), scope)
        if text.startswith("+"):
            text = f"if len(IT) < 9:\n    {text[1:]}" if scope.repeats else text[1:]
        return self.filled(text.replace("IT", name), scope, depth)

    def block(self, kind: str, scope: Scope, depth: int) -> str:
        if kind == "change":
            change = self.changing("change", self.grammar.STATEMENTS, scope, depth)
            return change or self.statement("declaration", scope, depth)
        if kind == "closure":
            return self.closure(scope, depth)
        if kind in self.grammar.STATEMENTS:
            # What a step declares may be skipped by an error before it.
            return self.statement(kind, scope.inner() if kind == "hazard" else scope, depth)
        if kind != "steps":
            scope = scope.inner(nesting=scope.nesting + 1)
        if kind == "loop":
            scope.in_loop = scope.repeats = True
        count = self.rng.choice((1, 1, 2)) if self.holes > 0 else 1
        lines = [self.statement("statement", scope, depth) for _ in range(count)]
        if kind != "steps" and scope.place != "in a generator":
            lines += self.traces(scope, lines)
        return "\n".join(lines)

    def traces(self, scope: Scope, lines: list[str]) -> list[str]:
        """A line that lets the block's newest variable reach the answer, which is outside it."""
        name, kind = [("", ""), *scope.variables.items()][-1]
        totals = [one for one, own in scope.variables.items() if own == "int" and one != name]
        rules = _rules(self.grammar.TRACES, kind) if kind else []
        if not (totals and rules and re.search(rf"^{name} = ", "\n".join(lines), re.MULTILINE)):
            return []
        trace = self.chosen(rules, scope)[0].replace("IT", name)
        return [f"{totals[0]} = ({totals[0]} * 3 + ({trace})) % 1009"]

    def statement(self, kind: str, scope: Scope, depth: int) -> str:
        self.holes -= 1
        rules = _rules(self.grammar.STATEMENTS, kind)
        if kind == "statement":
            rules += _rules(self.grammar.STATEMENTS, scope.place)
            if scope.in_loop:
                rules += _rules(self.grammar.STATEMENTS, "in a loop")
            if self.holes <= 0:
                rules = _rules(self.grammar.STATEMENTS, "last")
            elif scope.nesting < 2:
                rules += [Rule(24, "$compound"), *_definitions(self.subjects, "statement")]
        text, home = self.chosen(rules, scope, declares=True)
        if home:
            text = self.defined(text, home, Scope())
        return self.filled(text, scope, depth)

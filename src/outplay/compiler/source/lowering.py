"""Rewrites a function into the few forms that the emitter knows. Each pass keeps Python's meaning.

A lambda or a comprehension becomes a `Local`: a `def` that stands where an expression does. Names
that start with a dot are the passes' own, and cannot meet a user's.
"""

import ast
import copy
import pickle
import sys
from collections import deque
from functools import lru_cache
from typing import Any, TypeVar

from outplay.compiler import subset
from outplay.compiler.source.definitions import Definition
from outplay.compiler.source.forks import Forks
from outplay.compiler.source.scopes import own_nodes

_LIBRARIES = {module.__name__ for module in subset.LIBRARY} | {"numpy", "random"}
_NAMING = (ast.Name, ast.Attribute, ast.Load)
_Node = TypeVar("_Node", bound=ast.AST)


class Local(ast.expr):
    """A function definition as a value."""

    _fields = ("definition",)

    def __init__(self, definition: ast.FunctionDef) -> None:
        self.definition = definition


class InPlace(ast.BinOp):
    """The operation of an augmented assignment, which changes a list or a set where it is."""


class Splice(ast.expr):
    """`whole[:index] + middle + whole[index + 1:]`, or the same with stars in a tuple."""

    _fields = ("whole", "index", "middle", "starred")
    whole: ast.expr
    index: ast.expr
    middle: ast.expr
    starred: bool


def _at(node: _Node, source: ast.AST) -> _Node:
    return ast.fix_missing_locations(ast.copy_location(node, source))


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _call(function: Any, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Constant(function), list(arguments), [])


def _define(name: str, arguments: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    return ast.FunctionDef(name=name, args=arguments, body=body, decorator_list=[])


def _parameters(*names: str) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def _spare(node: ast.expr | ast.stmt) -> str:
    return f".{node.lineno}.{node.col_offset}.{node.end_lineno}.{node.end_col_offset}"


class Lambdas(ast.NodeTransformer):
    """`lambda x: e` becomes `def _(x): return e`."""

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        return _at(Local(_define("<lambda>", node.args, [ast.Return(node.body)])), node)


def begun(values: Any) -> Any:
    """`iter(values)`, where a loop over the values themselves does as well if it is the same."""
    return iter(values)


def holding(lines: Any, sought: Any) -> Any:
    """The lines, of which those may be left out that do not hold what `sought()` gives."""
    return lines


def _sought_in_items(clause: ast.comprehension) -> str | None:
    """The `point` of `for line in LINES if point in line`."""
    match clause.target, clause.ifs[:1]:
        case ast.Name(id=item), [
            ast.Compare(left=ast.Name(id=name), ops=[ast.In()], comparators=[ast.Name(id=whole)])
        ] if whole == item != name:
            return name
    return None


class Comprehensions(ast.NodeTransformer):
    """A comprehension becomes a generator function, called with its first iterable."""

    def _generator(self, node: Any, element: ast.expr) -> ast.expr:
        if any(clause.is_async for clause in node.generators):
            return ast.Await(node)
        body: list[ast.stmt] = [ast.Expr(ast.Yield(element))]
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                body = [ast.If(test, body, [])]
            first = clause is node.generators[0]
            items = _load(".0") if first else clause.iter
            if name := _sought_in_items(clause):
                getter = _define("<lambda>", _parameters(), [ast.Return(_load(name))])
                items = _call(holding, items, Local(getter))
            body = [ast.For(clause.target, items, body, [])]
        # `:=` in a comprehension assigns in the function around it.
        shared = [part.target.id for part in own_nodes(body[0]) if isinstance(part, ast.NamedExpr)]
        for part in own_nodes(body[0]):
            if isinstance(part, ast.FunctionDef) and isinstance(part.body[0], ast.Nonlocal):
                shared += part.body[0].names
        if shared:
            body.insert(0, ast.Nonlocal(shared))
        definition = _define("<comprehension>", _parameters(".0"), body)
        return ast.Call(Local(definition), [node.generators[0].iter], [])

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        node.generators[0].iter = _call(begun, node.generators[0].iter)
        return _at(self._generator(node, node.elt), node)

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        self.generic_visit(node)
        return _at(_call(list, self._generator(node, node.elt)), node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        self.generic_visit(node)
        return _at(_call(set, self._generator(node, node.elt)), node)

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        pair = ast.Tuple([node.key, node.value], ast.Load())
        return _at(_call(dict, self._generator(node, pair)), node)


class Chains(ast.NodeTransformer):
    """`a < b < c` becomes `a < b and b < c`, with `b` worked out once."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn) and isinstance(
            node.comparators[-1], ast.Set
        ):
            # Nothing can change this set, so one of constants is a constant.
            members = ast.Tuple(node.comparators[-1].elts, ast.Load())
            node.comparators[-1] = _at(_call(frozenset, members), node.comparators[-1])
        links: list[ast.expr] = []
        left = node.left
        for op, right in zip(node.ops, node.comparators, strict=True):
            again = right
            if right is not node.comparators[-1] and not isinstance(right, ast.Name | ast.Constant):
                again = _load(_spare(right))
                right = ast.NamedExpr(ast.Name(again.id, ast.Store()), right)
            links.append(ast.Compare(left, [op], [right]))
            left = again
        return node if len(links) == 1 else _at(ast.BoolOp(ast.And(), links), node)


class Assignments(ast.NodeTransformer):
    """`x[i] += y` and `x: int = y` become plain assignments."""

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        steps: list[ast.stmt] = []
        target = node.target

        def once(part: Any) -> Any:
            if isinstance(part, ast.Slice):
                return ast.Slice(once(part.lower), once(part.upper), once(part.step))
            if part is None:
                return None
            steps.append(_assign(name := f"{_spare(node)}.{len(steps)}", part))
            return _load(name)

        if isinstance(target, ast.Subscript):
            target = ast.Subscript(once(target.value), once(target.slice), ast.Store())
        elif isinstance(target, ast.Attribute) and not isinstance(target.value, ast.Name):
            target = ast.Attribute(once(target.value), target.attr, ast.Store())
        read = copy.copy(target)
        read.ctx = ast.Load()
        steps.append(ast.Assign([target], InPlace(read, node.op, node.value)))
        return [_at(step, node) for step in steps]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        self.generic_visit(node)
        step = ast.Assign([node.target], node.value or ast.Constant(None))
        # With no value it does nothing, but the name is then a local one.
        return _at(step if node.value else ast.If(ast.Constant(False), [step], []), node)


class Statements(ast.NodeTransformer):
    """`assert`, `yield from`, an import and a `match` on values or tuples become plainer ones."""

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.generic_visit(node)
        error = _call(AssertionError, *filter(None, [node.msg]))
        check = ast.If(node.test, [ast.Pass()], [ast.Raise(error)])
        return _at(check if __debug__ else ast.Pass(), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        name = _spare(node)
        body: list[ast.stmt] = [ast.Expr(ast.Yield(_load(name)))]
        return _at(ast.For(ast.Name(name, ast.Store()), node.value.value, body, []), node)

    def visit_Delete(self, node: ast.Delete) -> Any:
        self.generic_visit(node)
        return [_at(ast.Delete([target]), node) for target in node.targets]

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        """An import from a library that has been loaded is the assignment of a constant."""
        if isinstance(node, ast.ImportFrom) and node.level:
            return node
        steps, origin = [], getattr(node, "module", None)
        for alias in node.names:
            name = origin or alias.name
            if name not in _LIBRARIES or name not in sys.modules:
                return node
            found: Any = sys.modules[name]
            if origin and (found := vars(found).get(alias.name)) is None:
                return node
            steps.append(_at(_assign(alias.asname or alias.name, ast.Constant(found)), node))
        return steps

    visit_ImportFrom = visit_Import

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        name, rest = _spare(node), list[ast.stmt]()
        for case in reversed(node.cases):
            captures: list[ast.expr] = []
            test = self._test(case.pattern, _load(name), captures)
            if test is None:
                return ast.copy_location(node, case.pattern)
            # Names are bound only once the whole pattern has matched.
            bound = [_call(bool, ast.Tuple(captures, ast.Load()))] if captures else []
            tests = [test, *bound, case.guard or ast.Constant(True)]
            rest = [_at(ast.If(ast.BoolOp(ast.And(), tests), case.body, rest), case.pattern)]
        return [_at(_assign(name, node.subject), node), *rest]

    def _test(
        self, pattern: ast.pattern, subject: ast.expr, captures: list[ast.expr]
    ) -> ast.expr | None:
        parts: list[ast.expr | None]
        match pattern:
            case ast.MatchValue():
                return ast.Compare(subject, [ast.Eq()], [pattern.value])
            case ast.MatchSingleton():
                return ast.Compare(subject, [ast.Is()], [ast.Constant(pattern.value)])
            case ast.MatchAs(pattern=None):
                if pattern.name:
                    captures.append(ast.NamedExpr(ast.Name(pattern.name, ast.Store()), subject))
                return ast.Constant(True)
            case ast.MatchOr():
                inner: list[ast.expr] = []
                parts = [self._test(option, subject, inner) for option in pattern.patterns]
                plain = all(parts) and not inner
                return ast.BoolOp(ast.Or(), list(filter(None, parts))) if plain else None
            case ast.MatchSequence(patterns=items):
                parts = [
                    _call(isinstance, subject, ast.Constant((tuple, list, range, deque))),  # type: ignore[arg-type]
                    ast.Compare(_call(len, subject), [ast.Eq()], [ast.Constant(len(items))]),
                ]
                for n, item in enumerate(items):
                    part = ast.Subscript(subject, ast.Constant(n), ast.Load())
                    parts.append(self._test(item, part, captures))
                return ast.BoolOp(ast.And(), list(filter(None, parts))) if all(parts) else None
        return None


def interpolated(*parts: Any) -> str:
    return "".join(map(format, parts))


class Strings(ast.NodeTransformer):
    """An f-string becomes a call with its parts."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        self.generic_visit(node)
        parts: list[ast.expr] = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                if part.conversion not in (-1, ord("s")):
                    return node
                value = _call(str, part.value) if part.conversion != -1 else part.value
                part = _call(format, value, part.format_spec) if part.format_spec else value
            parts.append(part)
        return _at(_call(interpolated, *parts), node)


class Splices(ast.NodeTransformer):
    """`t[:i] + x + t[i+1:]` and `(*t[:i], x, *t[i+1:])` become a `Splice`: natively one copy."""

    def _spliced(
        self, node: ast.expr, head: ast.expr, middle: ast.expr, tail: ast.expr
    ) -> ast.expr:
        match head, tail:
            case (
                ast.Subscript(
                    value=whole, slice=ast.Slice(lower=None, upper=ast.Name() as index, step=None)
                ),
                ast.Subscript(
                    value=again, slice=ast.Slice(lower=ast.expr() as after, upper=None, step=None)
                ),
            ):
                same = ast.dump(whole) == ast.dump(again)
                plain = all(isinstance(part, _NAMING) for part in ast.walk(whole))
                if plain and same and ast.unparse(after) == f"{index.id} + 1":
                    return _at(Splice(whole, index, middle, isinstance(node, ast.Tuple)), node)  # type: ignore[arg-type, call-arg]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(left=ast.BinOp(op=ast.Add()) as left, op=ast.Add()):
                return self.generic_visit(self._spliced(node, left.left, left.right, node.right))
        return self.generic_visit(node)

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        match node.elts:
            case [ast.Starred(value=head), middle, ast.Starred(value=tail)]:
                single = ast.Tuple([middle], ast.Load())
                return self.generic_visit(self._spliced(node, head, single, tail))
        return self.generic_visit(node)


PASSES = (Forks, Splices, Strings, Lambdas, Comprehensions, Chains, Assignments, Statements)


@lru_cache(maxsize=4096)
def lowered(definition: Definition) -> ast.FunctionDef:
    tree: ast.AST = pickle.loads(pickle.dumps(definition))  # A deep copy, and a quick one.
    visits = {f"visit_{type(node).__name__}" for node in ast.walk(tree)}
    for rewrite in PASSES:
        if not visits.isdisjoint(vars(rewrite)):
            tree = rewrite().visit(tree)
    tree = tree.definition if isinstance(tree, Local) else tree
    assert isinstance(tree, ast.FunctionDef)
    return tree

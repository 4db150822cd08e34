"""Rewrites a function into the few forms that the emitter knows. Each pass keeps Python's meaning.

A lambda or a comprehension becomes a `Local`: a `def` that stands where an expression does. Names
that start with a dot are the passes' own, and cannot meet a user's.
"""

import ast
import copy
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any, TypeVar

from outplay.source import Definition

_Node = TypeVar("_Node", bound=ast.AST)


class Local(ast.expr):
    """A function definition as a value."""

    _fields = ("definition",)

    def __init__(self, definition: ast.FunctionDef) -> None:
        self.definition = definition

    def __reduce__(self) -> tuple[Any, ...]:
        return Local, (self.definition,), vars(self)


class InPlace(ast.BinOp):
    """The operation of an augmented assignment, which changes a list or a set where it is."""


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


def _spare(node: ast.expr | ast.stmt) -> str:
    return f".{node.lineno}.{node.col_offset}.{node.end_col_offset}"


class Lambdas(ast.NodeTransformer):
    """`lambda x: e` becomes `def _(x): return e`."""

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        return _at(Local(_define("<lambda>", node.args, [ast.Return(node.body)])), node)


class Comprehensions(ast.NodeTransformer):
    """A comprehension becomes a generator function, called with its first iterable."""

    def _generator(self, node: Any, element: ast.expr) -> ast.expr:
        body: list[ast.stmt] = [ast.Expr(ast.Yield(element))]
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                body = [ast.If(test, body, [])]
            first = clause is node.generators[0]
            body = [ast.For(clause.target, _load(".0") if first else clause.iter, body, [])]
        # `:=` in a comprehension assigns in the function around it.
        shared = [part.target.id for part in ast.walk(body[0]) if isinstance(part, ast.NamedExpr)]
        if shared:
            body.insert(0, ast.Nonlocal(shared))
        definition = _define(
            "<comprehension>", ast.arguments([], [ast.arg(".0")], None, [], [], None, []), body
        )
        return ast.Call(Local(definition), [node.generators[0].iter], [])

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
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
        if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            holder, index = _spare(node), _spare(node) + "i"
            steps = [_assign(holder, target.value), _assign(index, target.slice)]
            target = ast.Subscript(_load(holder), _load(index), ast.Store())
        read = copy.copy(target)
        read.ctx = ast.Load()
        steps.append(ast.Assign([target], InPlace(read, node.op, node.value)))
        return [_at(step, node) for step in steps]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        self.generic_visit(node)
        return _at(ast.Assign([node.target], node.value) if node.value else ast.Pass(), node)


class Statements(ast.NodeTransformer):
    """`assert`, `yield from` and a `match` on values or tuples become `if` and `for`."""

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.generic_visit(node)
        check = ast.If(node.test, [ast.Pass()], [ast.Raise()])
        return _at(check if __debug__ else ast.Pass(), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        name = _spare(node)
        body: list[ast.stmt] = [ast.Expr(ast.Yield(_load(name)))]
        return _at(ast.For(ast.Name(name, ast.Store()), node.value.value, body, []), node)

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        name, rest = _spare(node), list[ast.stmt]()
        for case in reversed(node.cases):
            test = self._test(case.pattern, _load(name))
            if test is None:
                return node
            rest = [
                ast.If(
                    ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test,
                    case.body,
                    rest,
                )
            ]
        return [_at(step, node) for step in (_assign(name, node.subject), *rest)]

    def _test(self, pattern: ast.pattern, subject: ast.expr) -> ast.expr | None:
        parts: list[ast.expr | None]
        match pattern:
            case ast.MatchValue():
                return ast.Compare(subject, [ast.Eq()], [pattern.value])
            case ast.MatchSingleton():
                return ast.Compare(subject, [ast.Is()], [ast.Constant(pattern.value)])
            case ast.MatchAs(pattern=None, name=None):
                return ast.Constant(True)
            case ast.MatchAs(pattern=None, name=str(name)):
                capture = ast.NamedExpr(ast.Name(name, ast.Store()), subject)
                return _call(bool, ast.Tuple([capture], ast.Load()))
            case ast.MatchOr():
                parts = [self._test(option, subject) for option in pattern.patterns]
                return ast.BoolOp(ast.Or(), list(filter(None, parts))) if all(parts) else None
            case ast.MatchSequence(patterns=items):
                parts = [
                    _call(isinstance, subject, ast.Constant((tuple, list, range))),  # type: ignore[arg-type]
                    ast.Compare(_call(len, subject), [ast.Eq()], [ast.Constant(len(items))]),
                ]
                # Names are bound only once the rest has matched.
                for n, item in sorted(
                    enumerate(items), key=lambda p: isinstance(p[1], ast.MatchAs)
                ):
                    parts.append(
                        self._test(item, ast.Subscript(subject, ast.Constant(n), ast.Load()))
                    )
                return ast.BoolOp(ast.And(), list(filter(None, parts))) if all(parts) else None
        return None


class Strings(ast.NodeTransformer):
    """An f-string with no formats becomes a sum of strs."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        self.generic_visit(node)
        parts: list[ast.expr] = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                if part.format_spec or part.conversion != -1:
                    return node
                part = _call(format, part.value)
            parts.append(part)
        return _at(
            reduce(lambda a, b: ast.BinOp(a, ast.Add(), b), parts or [ast.Constant("")]), node
        )


def splice(sequence: Any, index: int, middle: Any) -> Any:
    """`sequence[:index] + middle + sequence[index + 1:]`, which natively is one copy."""
    return sequence[:index] + middle + sequence[index + 1 :]


class Splices(ast.NodeTransformer):
    """`t[:i] + x + t[i+1:]` and `(*t[:i], x, *t[i+1:])` become calls of `splice`."""

    def _ends(self, head: ast.expr, middle: ast.expr, tail: ast.expr) -> list[ast.expr] | None:
        match head, tail:
            case (
                ast.Subscript(
                    value=whole, slice=ast.Slice(lower=None, upper=ast.Name() as index, step=None)
                ),
                ast.Subscript(
                    value=again, slice=ast.Slice(lower=ast.expr() as after, upper=None, step=None)
                ),
            ):
                plain = all(
                    isinstance(part, ast.Name | ast.Attribute | ast.Load)
                    for part in ast.walk(whole)
                )
                same = ast.dump(whole) == ast.dump(again)
                if (
                    plain
                    and same
                    and not _changes(middle)
                    and ast.unparse(after) == f"{index.id} + 1"
                ):
                    return [whole, index]
        return None

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(left=ast.BinOp(op=ast.Add()) as left, op=ast.Add()):
                if ends := self._ends(left.left, left.right, node.right):
                    return _at(_call(splice, *ends, left.right), node)
        return node

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        self.generic_visit(node)
        match node.elts:
            case [ast.Starred(value=head), middle, ast.Starred(value=tail)]:
                single = ast.Tuple([middle], ast.Load())
                if not isinstance(middle, ast.Starred) and (ends := self._ends(head, single, tail)):
                    return _at(_call(splice, _call(tuple, ends[0]), ends[1], single), node)
        return node


def _changes(middle: ast.expr) -> bool:
    """Whether working out a splice's middle might change the sequence or the index."""
    for node in ast.walk(middle):
        if isinstance(node, ast.NamedExpr):
            return True
        # Only a tuple is added to a tuple, and no helper can change one.
        harmless = (ast.Constant, ast.Name) if isinstance(middle, ast.Tuple) else (ast.Constant,)
        if isinstance(node, ast.Call) and not isinstance(node.func, harmless):
            return True
    return False


PASSES = (Strings, Splices, Lambdas, Comprehensions, Chains, Assignments, Statements)


@lru_cache(maxsize=4096)
def lowered(definition: Definition) -> ast.FunctionDef:
    tree: ast.AST = copy.deepcopy(definition)
    for rewrite in PASSES:
        tree = rewrite().visit(tree)
    tree = tree.definition if isinstance(tree, Local) else tree
    assert isinstance(tree, ast.FunctionDef)
    return tree


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function's body, with nested definitions but not what is inside them."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef):
            yield from _own_nodes(child)


@lru_cache(maxsize=16384)
def local_names(definition: ast.FunctionDef) -> frozenset[str]:
    names: set[str] = set()
    outer: set[str] = set()
    for node in _own_nodes(definition):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
            if node.name == "<comprehension>" and isinstance(node.body[0], ast.Nonlocal):
                names.update(node.body[0].names)
        elif isinstance(node, ast.Nonlocal | ast.Global):
            outer.update(node.names)
    return frozenset(names - outer)


@lru_cache(maxsize=16384)
def is_generator(definition: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in _own_nodes(definition))

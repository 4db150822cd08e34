"""Rewrites a function that makes a list into one that only tells whether the list would be empty.

That is all that `if not self.moves()` asks, and the answer is known at the first move. Whoever
uses the rewritten function must see that it changes nothing which its caller could notice.
"""

import ast
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from outplay.compiler.source.idioms import called
from outplay.compiler.source.lowering import InPlace, Local
from outplay.compiler.source.scopes import free_names, is_generator, own_nodes

_AS_LONG = ("list", "sorted", "tuple")
"""What these give is as long as what they are given."""


def surely() -> bool:
    """True, though the compiler does not know it. So it sees all that an early return skips."""
    return True


def _parsed(text: str, at: ast.AST, **parts: ast.expr) -> list[ast.stmt]:
    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return (
                ast.copy_location(ast.Constant(surely), at)
                if node.id == "surely"
                else parts.get(node.id, node)
            )

    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return Filling().visit(tree).body  # type: ignore[no-any-return]


def _generator_in(node: ast.expr | None) -> ast.expr | None:
    """The generator of a list comprehension."""
    match node:
        case ast.Call(func=ast.Constant(), args=[ast.Call(func=Local()) as generator]):
            return generator if called(node) == "list" else None
    return None


def _is_list(node: ast.expr, names: Collection[str] = ()) -> bool:
    match node:
        case ast.Name():
            return node.id in names
        case ast.Call(func=ast.Name(id="list" | "sorted")):
            return True
    return isinstance(node, ast.List) or _generator_in(node) is not None


def _answer(value: ast.expr, at: ast.AST) -> list[ast.stmt]:
    """Statements that return whether a value is true."""
    if generator := _generator_in(value):
        return _parsed("for _item in G:\n if surely(): return True\nreturn False", at, G=generator)
    if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add):
        if _generator_in(value.left) and _is_list(value.right):
            return _answer(value.left, at)[:1] + _answer(value.right, at)
    return _parsed("return True if V else False", at, V=value)


def _is_true_with(value: ast.expr | None, name: str) -> bool:
    """Whether a value is true so long as the list by that name has an item."""
    match value:
        case ast.Name():
            return value.id == name
        case ast.List(elts=[first, *_]):
            return not isinstance(first, ast.Starred)
        case ast.BoolOp(op=ast.Or()):
            return any(_is_true_with(part, name) for part in value.values)
        case ast.Call(func=ast.Name(id="map"), args=[_, source]):
            return _is_true_with(source, name)
        case ast.Call(func=ast.Name(id=function), args=[source]) if function in _AS_LONG:
            return _is_true_with(source, name)
    return False


def _grows(node: ast.AST, name: str) -> ast.Name | None:
    """The list's name in a statement that can only make it longer."""
    match node:
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(value=ast.Name() as own, attr="append" | "extend"))
        ):
            return own if own.id == name else None
        case ast.Assign(
            targets=[ast.Name() as target], value=InPlace(left=ast.Name() as own, op=ast.Add())
        ):
            return own if own.id == target.id == name else None
    return None


def _only_grows(function: ast.FunctionDef, name: str) -> bool:
    """Whether a variable is a new list that never shrinks, and once it has an item is returned."""
    starts = [
        step for step in function.body
        if isinstance(step, ast.Assign) and [getattr(one, "id", "") for one in step.targets] == [name] and _is_list(step.value)
    ]  # fmt: skip
    if len(starts) != 1 or not isinstance(function.body[-1], ast.Return):
        return False
    harmless: list[ast.AST] = [starts[0].targets[0]]
    for node in own_nodes(function):
        if isinstance(node, ast.FunctionDef) and name in free_names(node):
            return False
        if own := _grows(node, name):
            harmless += [own, *getattr(node, "targets", ())]
        elif isinstance(node, ast.Return) and node.lineno > starts[0].lineno:
            if not _is_true_with(node.value, name):
                return False
            harmless += ast.walk(node)
        elif isinstance(node, ast.Compare):
            harmless += [node.left, *node.comparators]
        elif isinstance(node, ast.If) or (
            isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        ):
            harmless.append(node.test if isinstance(node, ast.If) else node.operand)
        elif isinstance(node, ast.Call) and called(node) in ("len", "shuffle"):
            harmless += node.args
    uses = [node for node in own_nodes(function) if isinstance(node, ast.Name) and node.id == name]
    return set(uses) <= set(harmless)


def _copied(node: Any) -> Any:
    """A copy of a tree. Unlike `deepcopy` it leaves the constants, which may be any objects."""
    if isinstance(node, list):
        return [_copied(one) for one in node]
    if not isinstance(node, ast.AST) or isinstance(node, ast.Constant):
        return node
    twin = ast.AST.__new__(type(node))
    vars(twin).update({name: _copied(part) for name, part in vars(node).items()})
    return twin


class _Rewriting(ast.NodeTransformer):
    def __init__(self, lists: list[str]) -> None:
        self._lists = lists

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return _answer(node.value or ast.copy_location(ast.Constant(None), node), node)

    def visit_Expr(self, node: ast.stmt) -> list[ast.stmt]:
        for name in self._lists:
            if own := _grows(node, name):
                return [node, *_parsed("if L and surely(): return True", node, L=own)]
        return [node]

    visit_Assign = visit_Expr


@lru_cache(maxsize=1024)
def for_its_truth(function: ast.FunctionDef, of_lists: bool) -> ast.FunctionDef | None:
    """A function whose result is true just when this one's is. None if it would be no quicker.

    With `of_lists`, None too unless it is plain that every result is a list.
    """
    nodes = own_nodes(function)
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    shadows = names & {*_AS_LONG, "map", "len"} - free_names(function)
    if (
        is_generator(function)
        or shadows
        or "_item" in names
        or any(isinstance(node, ast.Try) for node in nodes)
    ):
        return None
    grown = sorted(name for name in names if any(_grows(node, name) for node in nodes))
    lists = [name for name in grown if _only_grows(function, name)]
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    if not lists and not any(map(_may_be_quicker, results)):
        return None
    returns = [node.value for node in nodes if isinstance(node, ast.Return)]
    ends = isinstance(function.body[-1], ast.Return)
    if of_lists and not (ends and all(one and _is_list(one, lists) for one in returns)):
        return None
    rewritten = _copied(function)
    _Rewriting(lists).generic_visit(rewritten)
    return rewritten


def _may_be_quicker(result: ast.expr) -> bool:
    """Whether it is a comprehension, or a method's result, which may be asked the same way."""
    if isinstance(result, ast.BinOp | ast.BoolOp):
        first = result.left if isinstance(result, ast.BinOp) else result.values[0]
        return _may_be_quicker(first)
    passed_on = isinstance(result, ast.Call) and isinstance(result.func, ast.Attribute)
    return passed_on or _generator_in(result) is not None

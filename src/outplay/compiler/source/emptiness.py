"""Rewrites a function that makes a list into one that only tells whether the list would be empty.

That is all that `if not self.moves()` asks, and the answer is known at the first move. Whoever
uses the rewritten function must see that it changes nothing which its caller could notice.
"""

import ast
from functools import lru_cache
from typing import Any

from outplay.compiler.source.idioms import called, is_last_shuffle
from outplay.compiler.source.listing import (
    AS_LONG,
    assignments,
    copied,
    generator_in,
    grows,
    is_list,
    is_plain_to_read,
)
from outplay.compiler.source.scopes import free_names, is_generator, own_nodes


def surely() -> bool:
    """True, though the compiler does not know it. So it sees all that an early return skips."""
    return True


def _parsed(text: str, at: ast.AST, **parts: ast.expr) -> list[ast.stmt]:
    """Statements from a text, with trees in place of some of its names."""
    function: Any = surely
    parts["surely"] = ast.copy_location(ast.Constant(function), at)

    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            node.id = ".item" if node.id == "item" else node.id
            return parts.get(node.id, node)

    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return Filling().visit(tree).body  # type: ignore[no-any-return]


def _answer(value: ast.expr, at: ast.AST) -> list[ast.stmt]:
    """Statements that return whether a value is true."""
    if generator := generator_in(value):
        return _parsed("for item in G:\n if surely(): return True\nreturn False", at, G=generator)
    match value:
        case ast.BinOp(op=ast.Add()) if generator_in(value.left) and is_list(value.right):
            return _answer(value.left, at)[:1] + _answer(value.right, at)
    return _parsed("return True if V else False", at, V=value)


def _true_with(value: ast.expr | None, name: str) -> ast.expr | None:
    """The part that makes a value true so long as the list by that name has an item."""
    match value:
        case ast.Name():
            return value if value.id == name else None
        case ast.List(elts=[first, *_]):
            return None if isinstance(first, ast.Starred) else value
        case ast.BoolOp(op=ast.Or()):
            return next(filter(None, (_true_with(part, name) for part in value.values)), None)
        case ast.Call(func=ast.Name(id="map"), args=[_, source]):
            return _true_with(source, name)
        case ast.Call(func=ast.Name(id=function), args=[source]) if function in AS_LONG:
            return _true_with(source, name)
    return None


def _only_grows(function: ast.FunctionDef, name: str) -> bool:
    """Whether a variable is a new list that never shrinks, and once it has an item is returned."""
    starts = [step for step in assignments(function.body, name) if is_list(step.value)]
    if len(starts) != 1 or not isinstance(function.body[-1], ast.Return):
        return False
    harmless: list[ast.AST] = [starts[0].targets[0]]
    for node in own_nodes(function):
        if isinstance(node, ast.FunctionDef) and name in free_names(node):
            return False
        if own := grows(node, name):
            harmless += [own, *getattr(node, "targets", ())]
        elif isinstance(node, ast.Return) and node.lineno > starts[0].lineno:
            if not (part := _true_with(node.value, name)):
                return False
            harmless.append(part)
        elif isinstance(node, ast.Compare):
            harmless += [node.left, *node.comparators]
        elif isinstance(node, ast.If) or (
            isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        ):
            harmless.append(node.test if isinstance(node, ast.If) else node.operand)
        elif isinstance(node, ast.Call) and (
            getattr(node.func, "id", "") == "len" or called(node) == "shuffle"
        ):
            harmless += node.args
    uses = [node for node in own_nodes(function) if isinstance(node, ast.Name) and node.id == name]
    return set(uses) <= set(harmless)


class _Rewriting(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef, lists: list[str]) -> None:
        self._lists = lists
        self._shuffles = [
            node for node in ast.walk(function)
            if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call)
            and called(call) == "shuffle" and is_last_shuffle(function, call)
        ]  # fmt: skip

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return _answer(node.value or ast.copy_location(ast.Constant(None), node), node)

    def visit_Expr(self, node: ast.stmt) -> list[ast.stmt]:
        if node in self._shuffles:
            return _parsed("pass", node)
        for name in self._lists:
            if own := grows(node, name):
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
    if is_generator(function) or not is_plain_to_read(function):
        return None
    grown = sorted(name for name in names if any(grows(node, name) for node in nodes))
    lists = [name for name in grown if _only_grows(function, name)]
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    if not lists and not any(map(_may_be_quicker, results)):
        return None
    returns = [node.value for node in nodes if isinstance(node, ast.Return)]
    ends = isinstance(function.body[-1], ast.Return)
    if of_lists and not (ends and all(one and is_list(one, lists) for one in returns)):
        return None
    rewritten = copied(function)
    _Rewriting(rewritten, lists).generic_visit(rewritten)
    return copied(rewritten)  # Afresh, since `own_nodes` remembers.


def _may_be_quicker(result: ast.expr) -> bool:
    """Whether it is a comprehension, or a method's result, which may be asked the same way."""
    if isinstance(result, ast.BinOp | ast.BoolOp):
        first = result.left if isinstance(result, ast.BinOp) else result.values[0]
        return _may_be_quicker(first)
    passed_on = isinstance(result, ast.Call) and isinstance(result.func, ast.Attribute)
    return passed_on or generator_in(result) is not None

"""How a function builds the list that it returns, for those who would have it build less."""

import ast
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from outplay.compiler.source.idioms import called
from outplay.compiler.source.lowering import InPlace, Local
from outplay.compiler.source.scopes import own_nodes

_Tree = TypeVar("_Tree", bound=ast.AST)

AS_LONG = ("list", "sorted", "tuple")
"""What these give is as long as what they are given."""

TRUSTED = (*AS_LONG, "map", "len")
"""The built-ins that are known by their names, as is `shuffle`."""


def is_plain_to_read(function: ast.FunctionDef) -> bool:
    return not any(isinstance(node, ast.Try) for node in own_nodes(function))


def trusted_callees(function: ast.FunctionDef) -> list[ast.expr]:
    """What must mean what it seems to, if a rewriting of the function is to hold."""
    calls = (node for node in own_nodes(function) if isinstance(node, ast.Call))
    return [
        call.func
        for call in calls
        if called(call) == "shuffle" or getattr(call.func, "id", "") in TRUSTED
    ]


def generator_in(node: ast.expr | None) -> ast.expr | None:
    """The generator of a list comprehension."""
    match node:
        case ast.Call(func=ast.Constant(), args=[ast.Call(func=Local()) as generator]):
            return generator if called(node) == "list" else None
    return None


def is_list(node: ast.expr, names: Collection[str] = ()) -> bool:
    match node:
        case ast.Name():
            return node.id in names
        case ast.Call(func=ast.Name(id="list" | "sorted")):
            return True
    return isinstance(node, ast.List) or generator_in(node) is not None


def assignments(nodes: Iterable[ast.AST], name: str) -> list[ast.Assign]:
    return [
        node
        for node in nodes
        if isinstance(node, ast.Assign)
        and [getattr(one, "id", "") for one in node.targets] == [name]
    ]


def grows(node: ast.AST, name: str) -> ast.Name | None:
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


def copied(node: _Tree) -> _Tree:
    """A copy of a tree. Unlike `deepcopy` it leaves the constants, which may be any objects."""
    return _copied(node)  # type: ignore[no-any-return]


def _copied(node: Any) -> Any:
    if isinstance(node, list):
        return [_copied(one) for one in node]
    if not isinstance(node, ast.AST) or isinstance(node, ast.Constant):
        return node
    twin = ast.AST.__new__(type(node))
    vars(twin).update({name: _copied(part) for name, part in vars(node).items()})
    return twin

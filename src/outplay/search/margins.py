"""The largest margin that a game can end with. A search may stop only at a win by that much."""

import ast
from collections.abc import Callable
from typing import Any

from outplay import rules
from outplay.game import MAX_MARGIN, Position
from outplay.source import definition_of


def largest_margin(start: Position) -> int:
    """What a reading of `result()` proves, or the contract's limit if it proves nothing."""
    if rules.hook(start, "wins_now"):
        return 1
    endings = [type(start).result, rules.hook(start, "stuck")]
    return max(1, *(_returned(ending) for ending in endings if ending))


def _returned(function: Callable[..., Any]) -> int:
    tree = definition_of(function)
    if not isinstance(tree, ast.FunctionDef):
        return MAX_MARGIN
    sizes = [_size(node.value) for node in ast.walk(tree) if isinstance(node, ast.Return)]
    return min(MAX_MARGIN, max(sizes, default=MAX_MARGIN))


def _size(node: ast.expr | None) -> int:
    match node:
        case None | ast.Constant(value=None):
            return 0
        case ast.Constant(value=int(value)):
            return abs(value)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
            return _size(node.operand)
        case ast.IfExp():
            return max(_size(node.body), _size(node.orelse))
        case ast.BinOp(left=ast.Compare(), op=ast.Sub(), right=ast.Compare()):
            return 1
        case ast.Subscript(value=ast.Tuple(elts=parts) | ast.Dict(values=parts)):
            return max(map(_size, parts), default=0)
    return MAX_MARGIN

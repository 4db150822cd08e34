"""Recognises a few common forms in a lowered function, which need less work than they seem to."""

import ast
from itertools import pairwise

from outplay.compiler.source.scopes import own_nodes

_TEXT_MAKERS = ("format", "interpolated", "len", "repr", "str")
_COPIERS = ("copy", "deepcopy", "list")


def called(node: ast.Call) -> str:
    """The name by which a function or a method is called."""
    function = node.func
    if isinstance(function, ast.Constant):
        return str(getattr(function.value, "__name__", ""))
    return str(getattr(function, "id", None) or getattr(function, "attr", ""))


def shown_in(call: ast.Call) -> list[ast.expr]:
    """The values of which a call's arguments make text."""
    pending, shown = [*call.args, *(keyword.value for keyword in call.keywords)][::-1], []
    while pending:
        match node := pending.pop():
            case ast.Call(func=ast.Constant() | ast.Name()) if called(node) in _TEXT_MAKERS:
                pending += node.args[::-1]
            case ast.Call(func=ast.Attribute(value=ast.Constant(value=str()))):
                pending += [*node.args, *(keyword.value for keyword in node.keywords)][::-1]
            case ast.BinOp(op=ast.Add() | ast.Mod()):
                pending += [node.right, node.left]
            case ast.Tuple():
                pending += node.elts[::-1]
            case ast.JoinedStr():
                pending += [getattr(part, "value", part) for part in node.values][::-1]
            case ast.Starred():
                pending.append(node.value)
            case ast.expr():
                shown.append(node)
    return shown


def is_last_shuffle(function: ast.FunctionDef, call: ast.Call) -> bool:
    """Whether a call has one variable, which its function then returns or yields from."""
    match call.args:
        case [ast.Name(id=name)] if not call.keywords:
            for first, then in pairwise(
                node for node in own_nodes(function) if isinstance(node, ast.stmt)
            ):
                if isinstance(first, ast.Expr) and first.value is call:
                    given = then.iter if isinstance(then, ast.For) and _only_yields(then) else None
                    given = then.value if isinstance(then, ast.Return) else given
                    return isinstance(given, ast.Name) and given.id == name
    return False


def _only_yields(loop: ast.For) -> bool:
    return all(isinstance(getattr(step, "value", None), ast.Yield) for step in loop.body)


def added_to_a_copy(node: ast.expr, name: str) -> list[ast.expr] | None:
    """If a list is new, and at most a copy of an attribute by that name, the items added to it."""

    def is_source(part: ast.expr) -> bool:
        plain = all(isinstance(one, ast.Name | ast.Attribute | ast.Load) for one in ast.walk(part))
        return plain and isinstance(part, ast.Attribute) and part.attr == name

    match node:
        case ast.List(elts=items) if not any(isinstance(item, ast.Starred) for item in items):
            return items
        case ast.BinOp(op=ast.Add(), right=ast.List() as added) if is_source(node.left):
            return added_to_a_copy(added, name)
        case ast.Subscript(slice=ast.Slice(lower=None, upper=None, step=None)):
            return [] if is_source(node.value) else None
        case (
            ast.Call(args=[source], keywords=[])
            | ast.Call(func=ast.Attribute(value=source), args=[], keywords=[])
        ):
            return [] if called(node) in _COPIERS and is_source(source) else None
    return None


def asked_if_empty(node: ast.Compare) -> ast.Call | None:
    """The call in `f() == []` or `len(f()) > 0`, or in another such test."""
    match node.left, node.ops[0], node.comparators[0]:
        case ast.Call() as call, ast.Eq() | ast.NotEq(), ast.List(elts=[]):
            return call
        case (
            ast.Call(func=ast.Name(id="len"), args=[ast.Call() as call]),
            ast.Eq() | ast.NotEq() | ast.Gt(),
            ast.Constant(value=0),
        ):
            return call
    return None


def attributes_read(function: ast.FunctionDef) -> set[str]:
    """The attributes that a function reads, other than to append to them."""
    attributes = [node for node in own_nodes(function) if isinstance(node, ast.Attribute)]
    appended = [node.value for node in attributes if node.attr == "append"]
    read = (node for node in attributes if isinstance(node.ctx, ast.Load))
    return {node.attr for node in read if node not in appended}

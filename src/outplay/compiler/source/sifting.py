"""Rewrites a function that lists moves so that it puts only one candidate to a costly test.

A random playout needs one move, and `[m for m in candidates if self.is_legal(m)]` tests them all.
Rewritten, that is `[tested(m) for m in candidates if is_chosen() and self.is_legal(m)]`.

The rewriting sees that nothing depends on what the list holds, and that a test adds one item at
most. Whoever compiles it must see that nothing changes between `is_chosen` and `tested`.
"""

import ast
import builtins
from functools import lru_cache
from typing import Any

from outplay.compiler.source.idioms import called
from outplay.compiler.source.listing import (
    AS_LONG,
    assignments,
    copied,
    grows,
    is_list,
    is_plain_to_read,
)
from outplay.compiler.source.lowering import Local, begun
from outplay.compiler.source.scopes import free_names, is_generator, own_nodes


class Sifted(ast.Call):
    """A call whose items all go into the result, so that its function may be rewritten too."""


def is_chosen() -> bool:
    """Count a candidate, and tell whether it is the one to test."""
    return True


def tested(item: Any) -> Any:
    return item


def _call(function: Any, at: ast.expr, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.copy_location(ast.Constant(function), at), list(arguments), [])
    return ast.copy_location(call, at)


def _sources(value: ast.AST | None) -> list[ast.expr]:
    """The variables and calls whose items make up a sequence."""
    match value:
        case ast.BinOp(op=ast.Add()):
            return _sources(value.left) + _sources(value.right)
        case ast.IfExp():
            return _sources(value.body) + _sources(value.orelse)
        case ast.Call(args=[source], keywords=[]) if _is_built_in(value):
            return _sources(source) if called(value) in (*AS_LONG, begun.__name__) else []
        case ast.Call(func=Local(definition=definition)):
            return [value] if for_one_test(definition) else []
        case ast.Call():
            return [] if _is_built_in(value) else [value]
    return [value] if isinstance(value, ast.Name) else []


def _is_built_in(call: ast.Call) -> bool:
    function = call.func
    return isinstance(function, ast.Constant) or getattr(function, "id", "") in vars(builtins)


def _pass_on(value: ast.AST | None) -> None:
    for source in _sources(value):
        if isinstance(source, ast.Call):
            source.__class__ = Sifted


def _may_be_costly(test: ast.expr) -> bool:
    return any(isinstance(node, ast.Call) and not _is_built_in(node) for node in ast.walk(test))


def _has_gate(tree: ast.AST) -> bool:
    return any(getattr(node, "value", None) is tested for node in ast.walk(tree))


def _gate(statement: ast.If, name: str | None) -> None:
    """Rewrite `if test: name.append(item)`, or with no name `if test: yield item`."""
    tests: list[ast.expr] = []
    inner: ast.stmt = statement
    while isinstance(inner, ast.If) and len(inner.body) == 1 and not inner.orelse:
        is_and = isinstance(inner.test, ast.BoolOp) and isinstance(inner.test.op, ast.And)
        tests += inner.test.values if is_and else [inner.test]  # type: ignore[attr-defined]
        inner = inner.body[0]
    first = next((n for n, test in enumerate(tests) if _may_be_costly(test)), None)
    if first is None or _has_gate(inner):
        return
    match inner:
        case ast.Expr(value=ast.Yield(value=ast.expr() as item) as giving) if name is None:
            giving.value = _call(tested, item, item)
        case ast.Expr(value=ast.Call(args=[item]) as call) if name and grows(inner, name):
            if called(call) != "append" or isinstance(item, ast.Starred):
                return
            call.args = [_call(tested, item, item)]
        case _:
            return
    tests.insert(first, _call(is_chosen, tests[first]))
    statement.test = ast.copy_location(ast.BoolOp(ast.And(), tests), statement.test)
    statement.body = [inner]


def _sift_variable(function: ast.FunctionDef, name: str, returned: list[ast.expr]) -> None:
    """Rewrite what is put in a variable, if it is set once, grows, and is never looked at."""
    nodes = own_nodes(function)
    growths = {node: own for node in nodes if (own := grows(node, name))}
    starts = [node for node in assignments(nodes, name) if node not in growths]
    if len(starts) != 1 or (growths and not is_list(starts[0].value)):
        return
    harmless: list[ast.AST] = [*returned, *starts[0].targets, *growths.values()]
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and name in free_names(node):
            return
        if isinstance(node, ast.arg) and node.arg == name:
            return
        if node in growths:
            harmless += getattr(node, "targets", ())
        elif isinstance(node, ast.Call) and called(node) == "shuffle":
            harmless += node.args
    if name in free_names(function) or any(
        isinstance(node, ast.Name) and node.id == name and node not in harmless for node in nodes
    ):
        return
    _pass_on(starts[0].value)
    for node in nodes:
        if isinstance(node, ast.If):
            _gate(node, name)
        elif node in growths and isinstance(node, ast.Assign):
            _pass_on(node.value.right)  # type: ignore[attr-defined]
        elif node in growths and called(call := node.value) == "extend":  # type: ignore[attr-defined]
            _pass_on(call.args[0] if len(call.args) == 1 else None)


def _sift_result(function: ast.FunctionDef) -> None:
    results = [node.value for node in own_nodes(function) if isinstance(node, ast.Return)]
    returned: dict[str, list[ast.expr]] = {}
    for result in results:
        _pass_on(result)
        names = [source for source in _sources(result) if isinstance(source, ast.Name)]
        # A second mention is left out, and so counts as a look at the list.
        for name, node in {node.id: node for node in names}.items():
            returned.setdefault(name, []).append(node)
    for name, mentions in returned.items():
        _sift_variable(function, name, mentions)


def _sift_yields(function: ast.FunctionDef) -> None:
    for node in own_nodes(function):
        match node:
            case ast.If():
                _gate(node, None)
            case ast.For(
                target=ast.Name(id=name), body=[ast.Expr(ast.Yield(ast.Name(id=item)))], orelse=[]
            ) if name == item and name.startswith("."):
                _pass_on(node.iter)


@lru_cache(maxsize=1024)
def for_one_test(function: ast.FunctionDef) -> ast.FunctionDef | None:
    """The function, rewritten. None if that would change nothing."""
    if not is_plain_to_read(function):
        return None
    rewritten = copied(function)
    (_sift_yields if is_generator(function) else _sift_result)(rewritten)
    changed = _has_gate(rewritten) or any(isinstance(node, Sifted) for node in ast.walk(rewritten))
    return copied(rewritten) if changed else None  # Afresh, since `own_nodes` remembers.

"""Compiles what follows a choice between iterators once for each, as no value can hold both."""

import ast
import copy
from typing import Any

from outplay.compiler.source.idioms import called

_LAZY = ("chain", "enumerate", "filter", "iter", "map", "product", "reversed", "zip")


def _is_lazy(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_lazy(node.body) or _is_lazy(node.orelse)
    is_call = isinstance(node, ast.Call) and called(node) in _LAZY
    return is_call or isinstance(node, ast.GeneratorExp)


def _as_if(step: ast.stmt) -> ast.stmt:
    """An assignment or a return of such a choice, or a loop over one, as an `if`."""
    field = "iter" if isinstance(step, ast.For) else "value"
    choice = getattr(step, field) if isinstance(step, ast.For | ast.Assign | ast.Return) else None
    if not (isinstance(choice, ast.IfExp) and _is_lazy(choice)):
        return step
    first, second = step, copy.deepcopy(step)
    setattr(first, field, choice.body)
    setattr(second, field, choice.orelse)
    return ast.copy_location(ast.If(choice.test, [_as_if(first)], [_as_if(second)]), step)


def _chosen_in(steps: list[ast.stmt]) -> set[str]:
    """The names that some arm leaves holding an iterator."""
    match steps[-1:]:
        case [ast.Assign(targets=[ast.Name(id=name)], value=value)] if _is_lazy(value):
            return {name}
        case [ast.If(body=body, orelse=others)]:
            return _chosen_in(body) | _chosen_in(others)
    return set()


def _forked(steps: list[ast.stmt]) -> list[ast.stmt]:
    steps = list(map(_as_if, steps))
    for at, step in enumerate(steps):
        if isinstance(step, ast.If) and (names := _chosen_in([step])):
            users = [
                n
                for n in range(at + 1, len(steps))
                if any(getattr(node, "id", None) in names for node in ast.walk(steps[n]))
            ]
            end = max(users, default=at) + 1
            if rest := steps[at + 1 : end]:
                step.orelse = _forked(step.orelse + copy.deepcopy(rest))
                step.body = _forked(step.body + rest)
                return steps[: at + 1] + _forked(steps[end:])
    return steps


class Forks(ast.NodeTransformer):
    """`rows = a if up else reversed(a)`, and the statements that use `rows`, become an `if`."""

    def visit_If(self, node: Any) -> Any:
        self.generic_visit(node)
        for field in ("body", "orelse"):
            if hasattr(node, field):
                setattr(node, field, _forked(getattr(node, field)))
        return node

    visit_For = visit_While = visit_FunctionDef = visit_If

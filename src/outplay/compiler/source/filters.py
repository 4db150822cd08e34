"""Rewrites the filter of a list comprehension so that it takes no branch."""

import ast
from functools import lru_cache

from outplay.compiler.source.listing import copied

_PLAIN = (ast.Name, ast.Tuple, ast.Constant, ast.expr_context)


def _innermost(comprehension: ast.FunctionDef) -> ast.For:
    return [node for node in _clauses(comprehension) if isinstance(node, ast.For)][-1]


def _clauses(comprehension: ast.FunctionDef) -> list[ast.stmt]:
    clauses = [comprehension.body[-1]]
    while isinstance(clauses[-1], ast.For | ast.If):
        clauses.append(clauses[-1].body[0])
    return clauses


def _tested_names(test: ast.AST) -> set[str]:
    """The variables of which a test can prove something. An index is none of them."""
    if isinstance(test, ast.Name):
        return {test.id}
    parts = () if isinstance(test, ast.Subscript) else ast.iter_child_nodes(test)
    return {name for part in parts for name in _tested_names(part)}


@lru_cache(maxsize=1024)
def with_verdicts(comprehension: ast.FunctionDef) -> ast.FunctionDef | None:
    """`(item, test)` for every item in place of `item if test`. None unless the item is at hand.

    Whether a cell is empty is hard to predict, and a list can be made without a branch on it.
    """
    rewritten = copied(comprehension)
    loop = _innermost(rewritten)
    match loop.body:
        case [ast.If(test=ast.Compare() as test, body=[ast.Expr(ast.Yield(value=item)) as giving])]:
            parts = list(ast.walk(item or test))
            names = {part.id for part in parts if isinstance(part, ast.Name)}
            own = {
                part.id
                for clause in _clauses(rewritten)
                if isinstance(clause, ast.For)
                for part in ast.walk(clause.target)
                if isinstance(part, ast.Name)
            }
            plain = all(isinstance(part, _PLAIN) for part in parts) and names <= own
            if item and plain and not names & _tested_names(test):
                pair = ast.copy_location(ast.Tuple([item, test], ast.Load()), test)
                giving.value, loop.body = ast.copy_location(ast.Yield(pair), test), [giving]
                return rewritten
    return None

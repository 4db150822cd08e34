"""Which names a lowered function owns, and which it takes from the functions around it."""

import ast
from functools import lru_cache


@lru_cache(maxsize=256)
def own_nodes(node: ast.AST) -> list[ast.AST]:
    """The nodes of a function's body. Of a nested definition only the defaults are its own."""
    nodes = list(ast.iter_child_nodes(node))
    for child in nodes:
        if isinstance(child, ast.FunctionDef):
            nodes += filter(None, [*child.args.defaults, *child.args.kw_defaults])
        else:
            nodes += ast.iter_child_nodes(child)
    return nodes


@lru_cache(maxsize=16384)
def local_names(definition: ast.FunctionDef) -> frozenset[str]:
    names: set[str] = set()
    outer: set[str] = set()
    for node in own_nodes(definition):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
            if node.name == "<comprehension>" and isinstance(node.body[0], ast.Nonlocal):
                names.update(node.body[0].names)
        elif isinstance(node, ast.Nonlocal | ast.Global):
            outer.update(node.names)
    return frozenset(names - outer)


@lru_cache(maxsize=16384)
def free_names(definition: ast.FunctionDef) -> frozenset[str]:
    """The names that it, or a function inside it, uses and does not own."""
    names: set[str] = set()
    for node in own_nodes(definition):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef):
            names |= free_names(node)
    return frozenset(names - local_names(definition))


@lru_cache(maxsize=16384)
def is_generator(definition: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(definition))

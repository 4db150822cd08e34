"""A function's syntax tree, given only when it is certainly the code that Python runs."""

import ast
import linecache
import re
import types
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
_Index: TypeAlias = dict[tuple[str, int], list[tuple[Definition, types.CodeType]]]

_NAMED: dict[type, str] = {
    ast.Name: "id",
    ast.Attribute: "attr",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.MatchAs: "name",
}


def definition_of(function: Any) -> Definition | None:
    """The function's `def` or `lambda`. None if its source is lost or has been edited since."""
    if not isinstance(function, types.FunctionType):
        return None
    return _definition(function.__code__, function.__code__.co_filename)


@lru_cache(maxsize=4096)
def _definition(code: types.CodeType, filename: str) -> Definition | None:
    for _ in range(2):
        index = _index("".join(linecache.getlines(filename)))
        for node, compiled in index.get((code.co_name, code.co_firstlineno), ()):
            if compiled == code or _meaning(compiled) == _meaning(code):
                return node
        linecache.checkcache(filename)
    return None


def _meaning(code: types.CodeType) -> tuple[Any, ...]:
    """What code does, less how Python chose to call a method.

    That choice depends on the imports in the same unit of compilation, and a notebook compiles
    each statement of a cell by itself.
    """
    import dis

    steps: list[Any] = [code.co_varnames, code.co_freevars, code.co_argcount]
    for step in dis.get_instructions(code):
        value = step.argval
        if step.opname in ("PUSH_NULL", "EXTENDED_ARG", "NOP"):
            continue
        if isinstance(value, types.CodeType):
            value = _meaning(value)
        elif step.opcode in dis.hasjrel:
            value = None
        steps.append((step.opname.replace("METHOD", "ATTR"), type(value), value, step.positions))
    return tuple(steps)


@lru_cache(maxsize=64)
def _index(text: str) -> _Index:
    """Each function of a source text with its code, by its name and first line."""
    try:
        tree = ast.parse(text)
        pending = [compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)]
    except (SyntaxError, ValueError):
        return {}
    nodes: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            nodes.setdefault((node.name, line), []).append(node)
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
    if re.search(r"\b__\w*[^\W_]_?\b", text):
        for node, owner in _with_classes(tree):
            _mangle(node, owner)
    index: _Index = {}
    while pending:
        code = pending.pop()
        pending += [part for part in code.co_consts if isinstance(part, types.CodeType)]
        place = (code.co_name, code.co_firstlineno)
        found = [node for node in nodes.get(place, ()) if _holds(node, code)]
        if found:
            index.setdefault(place, []).append((max(found, key=lambda n: n.col_offset), code))
    return index


def _with_classes(tree: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Every node, with the name of the innermost class that it is written in."""
    pending = [(tree, "")]
    while pending:
        node, owner = pending.pop()
        yield node, owner
        body = node.body if isinstance(node, ast.ClassDef) else ()
        for child in ast.iter_child_nodes(node):
            pending.append((child, node.name if child in body else owner))  # type: ignore[attr-defined]


def _mangle(node: ast.AST, owner: str) -> None:
    """Within a class `C`, Python reads the name `__x` as `_C__x`."""

    def mangled(name: str) -> str:
        private = name.startswith("__") and not name.endswith("__") and owner.strip("_")
        return f"_{owner.lstrip('_')}{name}" if private else name

    if isinstance(node, ast.Nonlocal | ast.Global):
        node.names = list(map(mangled, node.names))
    elif (field := _NAMED.get(type(node))) and (name := getattr(node, field)):
        setattr(node, field, mangled(name))


def _holds(node: Definition, code: types.CodeType) -> bool:
    """Tells apart the lambdas on one line, by the columns of their instructions."""
    if isinstance(node, ast.FunctionDef):
        return True
    spans = [
        (line, start, last, end)
        for line, last, start, end in code.co_positions()
        if line and last and start is not None and end
    ]
    first, final = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return bool(spans) and all(first < span[:2] and span[2:] <= final for span in spans)

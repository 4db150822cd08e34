"""Cuts a failing program down to one input and to the few lines that make it fail."""

import ast
import builtins
import warnings
from collections.abc import Callable, Iterator

from tests.compiler.fuzzer.comparing import RAISED, Verdict
from tests.compiler.fuzzer.writing import Program

_SEQUENCES = ("body", "orelse", "elts", "cases", "ifs", "decorator_list", "keywords")


def shrink(
    program: Program, verdict: Verdict, judge: Callable[[Program], Verdict]
) -> tuple[Program, Verdict]:
    """A smaller program that fails in the same way, and its verdict."""
    tried = {program}

    def accept(candidate: Program) -> bool:
        nonlocal program, verdict
        if candidate in tried:
            return False
        tried.add(candidate)
        found = judge(candidate)
        # To the probe None is no answer at all, so `f` must keep its `return`.
        if _symptom(found) != _symptom(verdict) or found.native == "None":
            return False
        program, verdict = candidate, found
        return True

    if verdict.pair and program.inputs:
        accept(program._replace(inputs=(verdict.pair,)))
    while (half := len(program.inputs) // 2) and any(
        accept(program._replace(inputs=inputs))
        for inputs in (program.inputs[:half], program.inputs[half:])
    ):
        pass

    before = None
    while before != program:
        before = program
        for edits in (_removals, _replacements):
            # After a success, go on from the same place: the edits before it have just failed.
            start = 0
            while True:
                tree = ast.parse(program.source)
                for at, _ in enumerate(edits(tree)):
                    source = at >= start and _smaller_source(tree, program.source)
                    if source and accept(program._replace(source=source)):
                        start = at
                        break
                else:
                    break
    return program, verdict


def _symptom(verdict: Verdict) -> tuple[str, str, str]:
    """What must stay the same. Python's exception is part of it, or type errors would creep in."""
    raised = RAISED.fullmatch(verdict.python)
    return verdict.kind, verdict.detail, raised[1] if raised else ""


def _smaller_source(tree: ast.Module, old: str) -> str | None:
    """The tree's text without its unused definitions, if that is a shorter, whole program."""
    try:
        tree = ast.parse(ast.unparse(tree))
        while len(used := [node for node in tree.body if _is_used(node, tree)]) < len(tree.body):
            tree.body = used
        source = ast.unparse(tree) + "\n"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            compile(source, "<shrunk>", "exec")
    except (SyntaxError, ValueError):
        return None
    known = {*vars(builtins), *(name for node in ast.walk(tree) for name in _defined_by(node))}
    return source if len(source) < len(old) and {"f", *_read_by(tree)} <= known else None


def _defined_by(node: ast.AST) -> set[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.MatchAs(name=str(name)):
            return {name}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {alias.asname or alias.name for alias in names}
        case ast.Assign(targets=[target]):
            return _defined_by(target)
    return set()


def _read_by(node: ast.AST) -> set[str]:
    names = (one for one in ast.walk(node) if isinstance(one, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _is_used(node: ast.stmt, tree: ast.Module) -> bool:
    names = _defined_by(node)
    return "f" in names or any(names & _read_by(other) for other in tree.body if other is not node)


def _setting(node: ast.AST, **fields) -> Iterator[None]:
    """Change a node for as long as the caller takes to look at the tree."""
    old = {name: getattr(node, name) for name in fields}
    vars(node).update(fields)
    yield
    vars(node).update(old)


def _runs(length: int) -> Iterator[tuple[int, int]]:
    """Slices to cut out, the longest first."""
    size = length
    while size:
        yield from ((start, start + size) for start in reversed(range(0, length, size)))
        size //= 2


def _removals(tree: ast.Module) -> Iterator[None]:
    """Drop statements and items, and put a block's statements in its place."""
    for node in [one for top in reversed(tree.body) for one in ast.walk(top)]:
        if isinstance(node, ast.Dict):
            for start, stop in _runs(len(node.keys)):
                keys, values = (old[:start] + old[stop:] for old in (node.keys, node.values))
                yield from _setting(node, keys=keys, values=values)
        for name in _SEQUENCES:
            old = getattr(node, name, None)
            if not isinstance(old, list):
                continue
            for start, stop in _runs(len(old)):
                rest = old[:start] + old[stop:]
                yield from _setting(node, **{name: rest or [ast.Pass()] * (name == "body")})
            for at, item in enumerate(old):
                if isinstance(item, ast.If | ast.For | ast.While | ast.Match):
                    cases = [case.body for case in getattr(item, "cases", ())]
                    for block in cases or (item.body, item.orelse):
                        yield from _setting(node, **{name: old[:at] + block + old[at + 1 :]})


def _replacements(tree: ast.Module) -> Iterator[None]:
    """Put one of an expression's parts, or something trivial, in its place."""
    for node in [one for top in reversed(tree.body) for one in ast.walk(top)]:
        for name, old in list(ast.iter_fields(node)):
            if isinstance(old, list):
                for at, item in enumerate(old):
                    for new in _simpler(item):
                        yield from _setting(node, **{name: [*old[:at], new, *old[at + 1 :]]})
            elif name != "func":
                for new in _simpler(old):
                    yield from _setting(node, **{name: new})


def _simpler(node: object) -> list[ast.expr]:
    if not isinstance(node, ast.expr) or isinstance(node, ast.Constant | ast.Name):
        return []
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return []
    parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    if isinstance(node, ast.Call):
        # Without its `sorted`, a program could come to depend on the order of a set.
        receiver = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        parts = [] if ast.unparse(node.func) == "sorted" else receiver + node.args
    parts += [loop.iter for loop in getattr(node, "generators", ())]
    return [ast.Constant(1), ast.Constant(0), *parts]

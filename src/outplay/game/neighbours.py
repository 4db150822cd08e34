"""Lets a game's file import the files beside it, and never those of another game.

Two games may each have a `board.py`, and Python keeps one module of a name. So a game's folder is
searched only while it loads, and an import inside a function sees the last game's modules.
"""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

from outplay.errors import GameError

_homes: dict[str, Path] = {}
"""The modules that games' files have imported from beside them, each with its folder."""

_late: dict[Path, tuple[Path, set[str]]] = {}
"""For each file that was run, its game's folder and the neighbours that its functions import."""


def has_module(folder: Path, name: str) -> bool:
    return (folder / f"{name}.py").is_file() or any((folder / name).glob("**/*.py"))


@contextmanager
def beside(file: Path) -> Iterator[None]:
    """As with `python my_game.py`, the file that is run in here may import its neighbours."""
    folder = file.parent
    namesakes = {one for one, home in _homes.items() if home != folder and has_module(folder, one)}
    theirs, known = _take_out(namesakes), set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        fresh = {name: sys.modules[name] for name in sys.modules.keys() - known}
        names = {name for name in fresh if "." not in name and has_module(folder, name)}
        if clash := _clash(file, names):
            _take_out(names)
            sys.modules.update(theirs)
            raise clash
        for name in namesakes:
            del _homes[name]
        _homes.update(dict.fromkeys(names, folder))
    own = [module for name, module in fresh.items() if name.partition(".")[0] in names]
    for path in map(Path, filter(None, (file, *(getattr(one, "__file__", None) for one in own)))):
        _late[path] = folder, {name for name in _late_imports(path) if has_module(folder, name)}


def _clash(file: Path, names: set[str]) -> GameError | None:
    """The refusal, if a function of another game imports one of these neighbours' names."""
    for other, (home, late) in _late.items():
        # A file that is gone was a worker's copy for an earlier job.
        if home != file.parent and (shared := names & late) and other.exists():
            return GameError(
                f'{other} imports "{min(shared)}" in a function, and would get the one beside '
                f"{file}. Move that import to the top of its file."
            )
    return None


def _take_out(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}


def _late_imports(path: Path) -> Iterator[str]:
    with suppress(OSError, SyntaxError, ValueError):
        source = path.read_bytes()
        # Parsing is slow, and few files have an import that does not begin its line.
        is_likely = re.search(rb"(?m)(^[ \t]|[:;])[ \t]*(from|import)\b", source)
        for node in ast.walk(ast.parse(source)) if is_likely else ():
            if isinstance(node, ast.FunctionDef):
                yield from imports_in(node)


def imports_in(tree: ast.AST) -> Iterator[str]:
    """The top-level modules and packages that this code imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]

"""A digest of a game's rules, equal on two machines only if they play the same game.

It covers what the source says and what the game does. The source alone would miss a board read
from a data file; sample games alone would miss a rule that seldom applies. Nothing goes in that
belongs to a machine: no bytecode, path, line ending, `hash()` or `random`.
"""

import ast
import hashlib
import json
import sys
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from outplay import hooks
from outplay.game import Move, Position, rules
from outplay.game.classes import PACKAGE
from outplay.game.moves import Stored, names_of, numbers_of

_Storing = Callable[[Position], Mapping[Move, Stored]]

_FILE_MODULE = "_outplay_game_"
"""How `outplay.loading` begins the module name of a game's file."""
_GAMES = PACKAGE.resolve() / "games"
_SAMPLE_PLIES = 400
_LONGEST_SAMPLE = 200
_NOT_RULES = set(hooks.__all__) - {"stuck", "repetition", "chance", "seats"}
PROOF_HOOKS = ("key", "candidates", "wins_now", "bounds", "plies_left")
"""They are no rules, but a proof is only as right as they are."""
_LAYOUT = ("ctx", "kind", "type_comment", "type_ignores")


def _by_parts(position: Position) -> Mapping[Move, Stored]:
    return names_of(rules.legal_moves(position))


def fingerprint(name: str, maker: object, start: Position, *, stored: _Storing = _by_parts) -> str:
    """64 hex digits. Comments, layout, policies, speed hooks and the view do not change them.

    Saved sessions hold them, so neither may an edit to a built-in game that plays as before: its
    source counts as `games/released.zip` has it. A change to its rules needs a new copy there.

    `stored` gives the form in which moves that are no ints are sent, on which both must agree too.
    """
    sources = _source_digests(_modules(name, getattr(maker, "__module__", ""), start), _NOT_RULES)
    return _digest([sources, list(_samples(start, stored))])


def fingerprint_of_proofs(
    name: str, module: str, start: Position, key: Callable[[Position], int | None]
) -> str:
    """One that also covers the `PROOF_HOOKS`, and the keys under which proofs are stored."""
    keys: list[str] = []

    def note(position: Position) -> None:
        keys.append("" if (found := key(position)) is None else hex(found))

    sources = _source_digests(_modules(name, module, start), _NOT_RULES - set(PROOF_HOOKS))
    return _digest([sources, list(_samples(start, _by_parts, note)), keys])


def _source_digests(modules: set[str], idle_hooks: set[str]) -> list[str]:
    trees = list(_sources(modules))
    _drop_hooks(trees, idle_hooks)
    return sorted(map(digest_of_code, trees))


def digest_of_code(tree: ast.AST) -> str:
    """Comments, docstrings and layout do not change it."""
    return _digest(_plain(tree))


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, separators=(",", ":")).encode()).hexdigest()


def _samples(
    start: Position, stored: _Storing, note: Callable[[Position], None] | None = None
) -> Iterator[Any]:
    """The turn, the legal moves and the result at each step of some arbitrary games."""
    position, length = start, 0
    for ply in range(_SAMPLE_PLIES):
        moves = rules.legal_moves(position)
        forms: list[Any] = list(map(numbers_of, moves))
        if None in forms:
            forms = list(map(stored(position).__getitem__, moves))
        legal = dict(zip(map(json.dumps, forms), moves, strict=True))
        texts = sorted(legal)
        if not texts or length == _LONGEST_SAMPLE:
            yield rules.result_of(position)
            position, length = start, 0
            continue
        if note:
            note(position)
        yield rules.turn_of(position), texts
        if throws := rules.throws_of(position):
            yield sorted(weight for _, weight in throws)
        chosen = texts[int(_digest(ply), 16) % len(texts)]
        position, length = rules.after(position, legal[chosen]), length + 1


def _modules(name: str, module: str, start: Position) -> set[str]:
    """Those that define the game, and the one that was named: it may only wrap or adapt it."""
    parts = (type(start), *(getattr(type(start), method) for method in rules.METHODS))
    named = name if name.lower().endswith(".py") else name.rpartition(":")[0]
    if named.lower().endswith(".py"):
        named = _FILE_MODULE + Path(named).stem
    return {named, module, *(getattr(part, "__module__", "") for part in parts)}


def _sources(modules: set[str]) -> Iterator[ast.Module]:
    """These modules, and those of their own project that they import."""
    waiting: list[tuple[Path, Path, str]] = []
    for name in sorted(modules):
        if file := getattr(sys.modules.get(name), "__file__", None):
            path = Path(file).resolve()
            packaged = path.stem == "__init__" or "." in name
            depth = 0 if name.startswith(_FILE_MODULE) else name.count(".")
            root = path.parents[min(depth + (path.stem == "__init__"), len(path.parents) - 1)]
            waiting.append((path, root, name.partition(".")[0] if packaged else ""))
    done = set()
    while waiting:
        path, root, package = waiting.pop()
        if path in done or path.suffix.lower() != ".py" or _is_framework(path):
            continue
        done.add(path)
        try:
            tree = ast.parse(_source(path))
        except (OSError, SyntaxError, ValueError):
            continue
        tree.body = [statement for statement in tree.body if not _is_main_guard(statement)]
        waiting += [(file, root, package) for file in _imports(tree, path, root, package)]
        yield tree


def _source(path: Path) -> bytes:
    """Digests could not stand for a built-in game: which hooks count depends on who uses it."""
    if path.parent != _GAMES:
        return path.read_bytes()
    with zipfile.ZipFile(_GAMES / "released.zip") as released:
        return released.read(path.name) if path.name in released.namelist() else path.read_bytes()


def _is_framework(path: Path) -> bool:
    """outplay's own code, but for its games: a new release must not change anyone's rules."""
    return path.is_relative_to(_GAMES.parent) and (path.parent != _GAMES or path.stem == "__init__")


def _is_main_guard(statement: ast.stmt) -> bool:
    return (
        isinstance(statement, ast.If)
        and not statement.orelse
        and ast.unparse(statement.test) == "__name__ == '__main__'"
    )


def _imports(tree: ast.Module, path: Path, root: Path, package: str) -> Iterator[Path]:
    """The files that a module imports from beside it, from its package, or from outplay's games."""
    installed = root.name in ("site-packages", "dist-packages")
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            level, names = 0, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            level, module = node.level, node.module or ""
            names = [module, *(f"{module}.{alias.name}" for alias in node.names)]
        else:
            continue
        for name in names:
            words = [word for word in name.split(".") if word]
            if level:
                folder = path.parents[min(level, len(path.parents)) - 1]
            elif words[0] == "outplay":
                folder = _GAMES.parents[1]
            elif (installed and words[0] != package) or _is_from_elsewhere(words[0], root):
                continue
            else:
                folder = root
            base = folder.joinpath(*words)
            files = [base / "__init__.py"] + ([base.parent / f"{base.name}.py"] if words else [])
            yield from (file.resolve() for file in files if file.is_file())


def _is_from_elsewhere(name: str, root: Path) -> bool:
    """Python has this module from another place, so a neighbour of that name is a stranger."""
    if name not in sys.modules:
        return False
    module = sys.modules[name]
    place = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
    beside = ((root / name).resolve(), (root / f"{name}.py").resolve())
    return not (place and any(map(Path(place).resolve().is_relative_to, beside)))


def _drop_hooks(trees: list[ast.Module], idle: set[str]) -> None:
    """Take out these hooks, unless the rest of the code mentions them."""
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    bodies = [(owner, owner.body) for owner in classes]
    wanted: set[str] = set()
    while True:
        for owner, body in bodies:
            owner.body = [part for part in body if not _is_idle_hook(part, idle, wanted)]
        mentioned = {word for tree in trees for node in ast.walk(tree) if (word := _word(node))}
        if mentioned <= wanted:
            return
        wanted |= mentioned


def _word(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _is_idle_hook(statement: ast.stmt, idle: set[str], wanted: set[str]) -> bool:
    if not isinstance(statement, ast.FunctionDef) or statement.name in {*wanted, *rules.METHODS}:
        return False
    marks = (ast.unparse(mark).removeprefix("outplay.") for mark in statement.decorator_list)
    return any(mark.startswith("hooks.") and mark[6:] in idle for mark in marks)


def _plain(node: Any) -> Any:
    """A syntax tree as JSON. `ast.dump` will not do, as its text changes with Python's version."""
    if isinstance(node, list):
        return [_plain(part) for part in node if not _is_remark(part)]
    if isinstance(node, ast.Constant):
        value = node.value
        return [type(value).__name__, hex(value) if isinstance(value, int) else ascii(value)]
    if isinstance(node, ast.JoinedStr):
        return ["JoinedStr", _pieces(node)]
    if not isinstance(node, ast.AST):
        return node
    fields = {name: _plain(value) for name, value in ast.iter_fields(node) if name not in _LAYOUT}
    # A newer Python adds fields, which are empty for code that an older one can run too.
    kept = sorted((name, value) for name, value in fields.items() if value not in (None, []))
    return [type(node).__name__, kept]


def _is_remark(node: Any) -> bool:
    """A docstring, or any other statement that does nothing."""
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _pieces(node: ast.expr) -> list[Any]:
    """An f-string's parts with its text joined up, as versions of Python cut it differently."""
    pieces: list[Any] = [""]
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            spec = _pieces(part.format_spec) if part.format_spec else [""]
            pieces += [[_plain(part.value), part.conversion, spec], ""]
        elif isinstance(part, ast.Constant):
            pieces[-1] += str(part.value)
        else:
            first, *rest = _pieces(part)
            pieces[-1:] = [pieces[-1] + first, *rest]
    return pieces

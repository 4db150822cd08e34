"""What a book's proofs rest on, by which it is known whether they still hold.

The fingerprint covers the game's own files and some sample games. It would miss a change to a rare
rule that is kept elsewhere. So all that the rules name has a digest too: values, functions of the
user's other modules, and the files and environment variables whose names they spell out.
"""

import ast
import dis
import hashlib
import importlib.util
import os
import sys
import types
from collections import defaultdict
from contextlib import suppress
from itertools import product
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from outplay.compiler.source.definitions import definition_of
from outplay.compiler.source.world import MISSING, World
from outplay.engine.books.keys import Keyer
from outplay.game import Position, rules
from outplay.game.classes import is_users_file
from outplay.game.fingerprint import PROOF_HOOKS, digest_of_code, fingerprint_of_proofs
from outplay.game.moves import digest_of
from outplay.game.origins import last_loaded
from outplay.game.tokens import codes_in

_MAKERS = ("__init__", "__post_init__")
_READERS = {"open", "read_text", "read_bytes", "load", "loadtxt", "genfromtxt", "fromfile"}


class Constants(NamedTuple):
    digests: dict[str, str]
    """By name."""
    world: World
    """It tells cheaply that they are still the same."""


def rules_digest(start: Position, keyer: Keyer) -> str:
    loaded = last_loaded(type(start))
    named = (loaded.name, loaded.module) if loaded else ("", "")
    return fingerprint_of_proofs(*named, start, keyer)


def constants_of(game: type) -> Constants:
    """The data that the user's part of the rules, and of the hooks behind a proof, can name."""
    walk = _Walk(game)
    for name in rules.METHODS:
        walk.meet(name, getattr(game, name))
    for name in (*PROOF_HOOKS, "stuck", "chance", "seats"):
        walk.meet(name, rules.hook_of(game, name) or MISSING)
    walk.read_members()
    walk.read_outside()
    digests = {name: digest_of(sorted(found))[:16] for name, found in sorted(walk.found.items())}
    return Constants(digests, walk.world)


class _Walk:
    """Any attribute that the code mentions is sought in every class and module that it meets."""

    def __init__(self, game: type) -> None:
        self.world = World([game])
        self.found = defaultdict[str, set[str]](set)
        self._holders: list[Any] = [game]
        self._mentioned = set(_MAKERS)
        self._met: dict[tuple[int, str], Any] = {}
        self._texts, self._folders = set[str](), {Path()}

    def meet(self, name: str, value: Any) -> None:
        if value is MISSING or (id(value), name) in self._met:
            return
        self._met[id(value), name] = value
        if isinstance(value, type | types.ModuleType):
            self._holders += [value] * (_is_users(value) and value not in self._holders)
        elif isinstance(value, types.FunctionType):
            self._read_names(value)
            if _is_users_code(value.__code__.co_filename):
                self._read_code(value)
        elif callable(value) or hasattr(type(value), "__get__"):
            for wrapped in ("__func__", "fget", "func", "__wrapped__"):
                self.meet(name, getattr(value, wrapped, None) or MISSING)
        else:
            self.found[name].add(digest_of(value))
            self._texts.update([str(value)] if isinstance(value, str | PurePath) else ())
            self.meet(name, type(value))

    def _read_code(self, function: types.FunctionType) -> None:
        if isinstance(tree := definition_of(function), ast.AST):
            self.found[f"{function.__qualname__}()"].add(digest_of_code(tree))
        self._folders.add(Path(function.__code__.co_filename).parent)
        for code in codes_in(function.__code__):
            self._texts.update(one for one in code.co_consts if isinstance(one, str))
            if "getattr" in code.co_names:  # It may come to any of the game's methods.
                self._mentioned.update(name for name in dir(self._holders[0]) if name[0] != "_")
            for step in dis.get_instructions(code):
                if step.opname == "IMPORT_NAME":
                    self._read_module(step.argval)

    def _read_module(self, name: str) -> None:
        """One that a function imports, which it may not have done yet."""
        with suppress(ImportError, OSError, SyntaxError, ValueError):
            spec = importlib.util.find_spec(name)
            if spec and spec.has_location and spec.origin and _is_users_code(spec.origin):
                tree = ast.parse(Path(spec.origin).read_bytes())
                self.found[f"the module {name}"].add(digest_of_code(tree))

    def read_outside(self) -> None:
        """Any text that the code has may name what it reads."""
        for text in self._texts if self._mentioned & {"environ", "getenv"} else ():
            if text.isidentifier():
                self.found[f"${text}"].add(repr(os.environ.get(text)))
        for text in self._texts if self._mentioned & _READERS else ():
            for path in (folder / text for folder in self._folders):
                with suppress(OSError, ValueError):
                    if path.is_file():
                        self.found[path.name].add(hashlib.sha256(path.read_bytes()).hexdigest())

    def _read_names(self, function: types.FunctionType) -> None:
        code = function.__code__
        names = {name for part in codes_in(code) for name in part.co_names}
        self._mentioned |= {name for name in names if not name.startswith("__")}
        for name in (*names, *code.co_freevars) if _is_users_code(code.co_filename) else ():
            self.meet(name, self.world.read(function, "name", name))

    def read_members(self) -> None:
        count = 0
        while count < (count := len(self._met)):
            for holder, name in list(product(self._holders, self._mentioned)):
                how: Any = "member" if isinstance(holder, type) else "own"
                self.meet(name, self.world.read(holder, how, name))


def _is_users(holder: Any) -> bool:
    module = holder if isinstance(holder, types.ModuleType) else sys.modules.get(holder.__module__)
    return _is_users_code(getattr(module, "__file__", None) or "<frozen")


def _is_users_code(file: str) -> bool:
    return is_users_file(file) and "-packages" not in file

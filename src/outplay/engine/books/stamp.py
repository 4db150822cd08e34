"""What a book's proofs rest on, by which it is known whether they still hold.

The fingerprint covers the source and some sample games. It would miss a rare change to data that
the rules read, such as a board in a file, so each value that they name has a digest too.
"""

import sys
import types
from collections import defaultdict
from itertools import product
from typing import Any, NamedTuple

from outplay.compiler.source.world import MISSING, World
from outplay.engine.books.keys import Keyer
from outplay.game import Position, rules
from outplay.game.classes import is_users_file
from outplay.game.fingerprint import PROOF_HOOKS, fingerprint_of_proofs
from outplay.game.moves import digest_of
from outplay.game.origins import last_loaded
from outplay.game.tokens import codes_in

_MAKERS = ("__init__", "__post_init__")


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
    for name in (*PROOF_HOOKS, "stuck"):
        walk.meet(name, rules.hook_of(game, name) or MISSING)
    walk.read_members()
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

    def meet(self, name: str, value: Any) -> None:
        if value is MISSING or (id(value), name) in self._met:
            return
        self._met[id(value), name] = value
        if isinstance(value, type | types.ModuleType):
            self._holders += [value] * (_is_users(value) and value not in self._holders)
        elif isinstance(value, types.FunctionType):
            self._read_names(value)
        elif callable(value) or hasattr(type(value), "__get__"):
            for wrapped in ("__func__", "fget", "func", "__wrapped__"):
                self.meet(name, getattr(value, wrapped, None) or MISSING)
        else:
            self.found[name].add(digest_of(value))
            self.meet(name, type(value))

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

"""Rules that only some programs draw on, a module for each subject.

A subject has any of the tables that `grammar` has, and adds to them. A program has one subject or
two, so that their rules meet often and it still compiles quickly.
"""

from functools import cache
from types import SimpleNamespace

from tests.compiler.fuzzer import grammar
from tests.compiler.fuzzer.subjects import (
    arrays,
    emptiness,
    errors,
    games,
    hashing,
    library,
    objects,
    text,
    things,
)

SUBJECTS = {
    module.__name__.rpartition(".")[2]: module
    for module in (arrays, emptiness, errors, games, hashing, library, objects, text, things)
}


@cache
def grammar_with(subjects: tuple[str, ...]) -> SimpleNamespace:
    tables = {}
    for module in (grammar, *(SUBJECTS[name] for name in subjects)):
        for name, table in vars(module).items():
            if name.isupper():
                tables[name] = _joined(tables[name], table) if name in tables else table
    return SimpleNamespace(**tables)


def _joined(old, new):
    if isinstance(old, dict):
        return old | {
            key: _joined(old[key], one) if key in old else one for key, one in new.items()
        }
    return f"{old.strip()}\n{new.strip()}" if isinstance(old, str) else old + new

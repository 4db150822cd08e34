"""Finds a game's *tokens*: objects that its code names as constants, such as `WHITE = Side("w")`.

Rules compare those by identity, so a copy of a position must hold the very same ones. An object
that the rules may change is no token, whatever names it.
"""

import dis
import types
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Any

from outplay.game.classes import ATOMS, Sort, attributes_of, is_users_file, sort_of

TOKENS: dict[int, Any] = {}
"""Those of every game so far, by id."""

_MAKERS = ("__init__", "__post_init__", "__new__")
_MOST_LOOKED_AT = 200_000


@lru_cache(maxsize=256)
def find_tokens(game: type) -> None:
    """Add a game's to `TOKENS`."""
    objects, functions = _named_by(game)
    objects = [one for one in objects if not isinstance(one, game)]
    if not objects:
        return
    changed = {pair for function, owner in functions for pair in _set_by(function, owner)}
    ids = set(map(id, objects))
    for one in objects:
        owners = (None, *type(one).__mro__)
        held = attributes_of(one)
        if any((owner, name) in changed for owner in owners for name in held):
            continue
        # A NamedTuple is a value, so what it holds is taken to stay as it is.
        if issubclass(game, tuple) or is_unchanging(tuple(held.values()), ids):
            TOKENS[id(one)] = one


def is_unchanging(value: Any, named: Container[int]) -> bool:
    """Whether nothing in a value can change, if the objects with these ids do not."""
    if sort_of(value) in (Sort.TUPLE, Sort.FROZENSET):
        return all(is_unchanging(part, named) for part in value)
    if sort_of(value) is Sort.FROZEN:
        return is_unchanging(tuple(attributes_of(value).values()), named)
    return sort_of(value) in (Sort.ATOM, Sort.SHARED) or id(value) in named


def _named_by(game: type) -> tuple[list[Any], list[tuple[types.FunctionType, type | None]]]:
    """The objects that a game's code can name, and that code, each function with its class."""
    objects, functions = [], []
    pending: list[tuple[Any, type | None]] = [(game, None)]
    seen, names = {id(game)}, set[str]()
    modules: list[types.ModuleType] = []

    def meet(values: Any, owner: type | None = None) -> None:
        for value in values:
            if type(value) not in ATOMS and id(value) not in seen and len(seen) < _MOST_LOOKED_AT:
                seen.add(id(value))
                pending.append((value, owner))

    while pending:
        value, owner = pending.pop()
        if isinstance(value, type):
            fields = {*getattr(value, "__dataclass_fields__", ()), "_field_defaults"}
            members = vars(value).items()
            meet([m for name, m in members if name not in fields and _is_read(name, m)], value)
            meet(value.__bases__)
        elif isinstance(value, staticmethod | classmethod):
            meet([value.__func__])
        elif isinstance(value, property):
            meet([value.fget, value.fset], owner)
        elif isinstance(value, types.FunctionType):
            if is_users_file(value.__code__.co_filename) or "<locals>" in value.__qualname__:
                functions.append((value, owner))
                used = {name for code in codes_in(value.__code__) for name in code.co_names}
                names |= used
                meet(value.__globals__.get(name) for name in used)
                meet(_in_cells(value))
        elif isinstance(value, types.ModuleType):
            modules += [value] * is_users_file(vars(value).get("__file__") or "<frozen")
        elif isinstance(value, tuple | list | set | frozenset | dict):
            meet(value)
            meet(value.values() if isinstance(value, dict) else ())
        elif hasattr(type(value), "cache_info"):
            meet([getattr(value, "__wrapped__", None)], owner)
        elif sort_of(value) in (Sort.OBJECT, Sort.FROZEN):
            objects += [value] * (sort_of(value) is Sort.OBJECT)
            meet([type(value), *attributes_of(value).values()])
        if not pending:
            for module in modules:
                if "-packages" not in (module.__file__ or ""):
                    meet([vars(module).get(name) for name in names])
    return objects, functions


def _is_read(name: str, member: Any) -> bool:
    return not name.startswith("__") or isinstance(member, types.FunctionType)


def _in_cells(function: types.FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            continue


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for part in code.co_consts:
        if isinstance(part, types.CodeType):
            yield from codes_in(part)


def _set_by(function: types.FunctionType, owner: type | None) -> Iterator[tuple[type | None, str]]:
    """The attributes that a function sets, but as a constructor; those of `self` with its class."""
    for code in codes_in(function.__code__):
        last: Any = None
        for step in dis.get_instructions(code):
            if step.opname in ("STORE_ATTR", "DELETE_ATTR"):
                holder = last.argval[-1] if isinstance(last.argval, tuple) else last.argval
                # `self.count += 1` swaps its operands last, so its holder is not known.
                if holder != "self" or owner is None:
                    yield None, step.argval
                elif function.__name__ not in _MAKERS:
                    yield owner, step.argval
            last = step

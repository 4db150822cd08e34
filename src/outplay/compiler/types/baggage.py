"""What real classes carry that native positions need not: logs, windows, and tables.

An attribute that is left out is *unread*, and one that never changes is `Fixed`. Both are guesses.
Code that proves one wrong widens the attribute's site, and it is then held like any other.
"""

import collections
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from outplay.compiler.errors import Unsupported
from outplay.compiler.types.flat import Path, Ref, Struct, is_known_array, objects_in
from outplay.compiler.types.kinds import Fixed, Type, inner_types
from outplay.game.classes import ATOMS, Sort, attributes_of, sort_of
from outplay.game.tokens import TOKENS, find_tokens, is_unchanging
from outplay.game.values import is_plain, key_of

TABLES = "tables"
"""The site of the guess that no fixed list, dict or array is ever changed."""

_SMALLEST_TABLE = 8

_Attribute = tuple[type, str]


class Unfit(Unsupported):
    """An attribute holds something that has no flat form."""

    def __init__(self, cls: type, name: str, cause: str) -> None:
        super().__init__(cause, "")
        self.attribute = cls, name


def site_of(cls: type, name: str) -> tuple[str, str, str]:
    return "attribute", cls.__qualname__, name


def is_attribute_site(site: Any) -> bool:
    return type(site) is tuple and site[:1] == ("attribute",)


def do_without(unfit: Unfit, unread: dict[_Attribute, bool], outgrown: Counter[Any]) -> None:
    cls, name = unfit.attribute
    if outgrown[site_of(cls, name)]:
        cause = f"the attribute {cls.__name__}.{name}, which holds {unfit.cause.rstrip(',')},"
        raise Unsupported(cause, "Keep it outside the position, or in a plainer form.")
    unread[cls, name] = False


def unread_in(values: list[Any], outgrown: Counter[Any]) -> dict[_Attribute, bool]:
    """The attributes to do without at first: lists whose length varies, and what cannot be held."""
    unread: dict[_Attribute, bool] = {}
    lengths = collections.defaultdict[_Attribute, set[int | None]](set)

    def visit(value: Any, around: tuple[_Attribute, ...], met: set[int]) -> None:
        if is_plain(value) or id(value) in met or id(value) in TOKENS:
            return
        met.add(id(value))
        sort = sort_of(value)
        if sort in (Sort.OBJECT, Sort.FROZEN):
            for name, part in sorted(attributes_of(value).items()):
                key = type(value), name
                lengths[key].add(len(part) if type(part) is list else None)
                if key in around and not is_plain(part) and id(part) not in met:
                    do_without(Unfit(*key, "a chain of objects with no end"), unread, outgrown)
                if key not in unread:
                    visit(part, (*around, key), met)
        elif (parts := _parts(value)) is not None:
            for part in parts:
                if type(part) not in ATOMS:
                    visit(part, around, met)
        elif around and not (sort is Sort.SHARED and outgrown[site_of(*around[-1])]):
            cause = (
                f"an array of {value.dtype}" if sort is Sort.ARRAY else f"a {type(value).__name__}"
            )
            do_without(Unfit(*around[-1], cause), unread, outgrown)

    for value in values:
        find_tokens(type(value))  # type: ignore[arg-type]
        visit(value, (), set())
    for key, seen in lengths.items():
        if len(seen) > 1 and None not in seen and not outgrown[site_of(*key)]:
            unread[key] = True
    return unread


def set_by_the_caller(families: list[list[Any]], outgrown: Counter[Any]) -> dict[_Attribute, bool]:
    """The attributes that differ between starts and that no move changes, as a status line does."""
    tables = [_values_by_attribute(family) for family in families] if families[1:] else []
    steady = {
        key
        for table in tables
        for key in table
        if all(len(one.get(key, ())) == 1 for one in tables)
    }
    varying = (key for key in steady if any(table[key] != tables[0][key] for table in tables))
    return {key: False for key in sorted(varying, key=repr) if not outgrown[site_of(*key)]}


def _values_by_attribute(positions: list[Any]) -> dict[_Attribute, set[Hashable]]:
    found = collections.defaultdict[_Attribute, set[Hashable]](set)
    pending, met = list(positions), set[int]()
    for holder in pending:
        if sort_of(holder) is Sort.OBJECT and id(holder) not in met:
            met.add(id(holder))
            for name, part in attributes_of(holder).items():
                pending.append(part)
                if is_plain(part) or (type(part) is list and all(map(is_plain, part))):
                    found[type(holder), name].add(key_of(part))
    return found


def _parts(value: Any) -> Any:
    """What a container holds. None if the value has no flat form."""
    sort = sort_of(value)
    if sort is Sort.DICT:
        return [*value, *value.values()]
    if sort is Sort.METHOD:
        return [value.__self__]
    if sort in (Sort.SET, Sort.FROZENSET):
        return () if is_unchanging(tuple(value), TOKENS) else None
    if sort in (Sort.TUPLE, Sort.LIST):
        return value
    if type(value) is collections.deque and value.maxlen is None:
        return value
    return () if is_known_array(value) else objects_in(value)


def _all_in(flat: Any) -> Iterator[Any]:
    pending = [flat]
    while pending:
        yield (flat := pending.pop())
        if isinstance(flat, Struct | tuple | list | set | frozenset):
            pending += flat.parts if isinstance(flat, Struct) else flat


def homes_in(flat: Any) -> set[Path]:
    """The paths that a flat value's references lead to."""
    if is_plain(flat):
        return set()
    structs = (one for one in _all_in(flat) if isinstance(one, Struct))
    return {one.variant[0] for one in structs if one.cls is Ref}  # type: ignore[index]


def is_table(flat: Any, outgrown: Counter[Any]) -> bool:
    """Whether a value is worth fixing, if it is the same in all samples."""
    if isinstance(flat, tuple | frozenset | str) and is_plain(flat):
        # A square that no sample has moved from is no table, and its ranges tell as much.
        is_square = len(flat) <= 4 and all(type(part) is int for part in flat)
        return len(flat) > 1 and not is_square
    if outgrown[TABLES] or not isinstance(flat, Struct | tuple | list | set):
        return False
    parts = list(_all_in(flat))
    structs = [one for one in parts if isinstance(one, Struct)]
    return all(map(_can_be_constant, structs)) and len(parts) > _SMALLEST_TABLE


def _can_be_constant(struct: Struct) -> bool:
    if struct.cls is not Ref and isinstance(struct.variant, tuple):
        return bool(struct.variant[0] != "object")
    return struct.cls is dict


def has_tables(kind: Type) -> bool:
    """Whether a position's type has fixed anything that Python could change."""
    return any(isinstance(part, Fixed) and not is_plain(part.value) for part in inner_types(kind))

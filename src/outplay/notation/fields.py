"""A NamedTuple of plain values as the JSON of its fields."""

import enum
from typing import Any

from outplay.game.values import key_of


def to_json(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, frozenset):
        return sorted(map(to_json, value), key=repr)
    if hasattr(value, "_asdict"):
        return {name: to_json(part) for name, part in value._asdict().items()}
    return [to_json(part) for part in value] if isinstance(value, tuple) else value


def from_json(data: Any, samples: list[Any]) -> Any:
    """JSON has no tuples, sets or enums, so samples of the same place say which is meant."""
    if isinstance(data, dict):
        alike = [one for one in samples if set(getattr(one, "_fields", ())) == set(data) and data]
        if not alike:
            raise ValueError("it does not give the game's fields")
        columns = {name: [getattr(one, name) for one in alike] for name in data}
        cls = type(alike[0])
        return cls._make(from_json(data[name], columns[name]) for name in cls._fields)
    members = [one for one in samples if isinstance(one, enum.Enum)]
    if (
        members
        and data is not None
        and data not in (one for one in samples if type(one) is type(data))
    ):
        return type(members[0])(tuple(data) if isinstance(data, list) else data)
    if not isinstance(data, list):
        return data
    if any(isinstance(one, list | set) for one in samples):
        raise ValueError("it does not name the game's class")
    groups = [one for one in samples if isinstance(one, tuple | frozenset)]
    every = list({(type(part), key_of(part)): part for one in groups for part in one}.values())
    if any(isinstance(one, frozenset) for one in groups):
        return frozenset(from_json(part, every) for part in data)
    # A short tuple may hold a different kind of thing in each place; a board holds one kind.
    placed = [tuple(one) for one in groups if len(one) == len(data) <= 4]
    columns_here = [[one[n] for one in placed] for n in range(len(data))]
    return tuple(
        from_json(part, column if any(one is not None for one in column) else every)
        for part, column in zip(data, columns_here, strict=True)
    )

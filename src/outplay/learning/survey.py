"""Chooses a network's inputs from sample positions, by what each field is seen to hold.

A field is looked at as a *column*: its values in all the samples, in the order of play.
"""

import collections
import enum
import logging
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from outplay.game.classes import Sort, fields_of, is_numpy, is_object, sort_of
from outplay.game.values import key_of
from outplay.search.network.inputs import (
    WHOLE,
    Bag,
    Bits,
    Cases,
    Choice,
    Inputs,
    Joint,
    Parts,
    Row,
    Scale,
    Step,
    Table,
    is_code,
)

_log = logging.getLogger("outplay")

_LONGEST_COLUMN = 100_000
_FEW_PARTS = 4
_FEW_VALUES, _FEW_WORDS = 16, 48
_DEEPEST = 8
_LONGEST_STACK = 64
_PRESENT = Joint((), has_blank=False)


@dataclass(frozen=True)
class _Place:
    """Where a column stands."""

    room: int
    """The most inputs that it may have."""
    is_cell: bool = False
    """Whether there are many of it, as there are of a board's cells."""
    is_member: bool = False
    """Whether every value needs an input, as that alone shows it to be there."""
    owners: tuple[type, ...] = ()
    depth: int = 0

    def inner(self, **changes: Any) -> "_Place":
        return replace(self, **{"is_member": False, "depth": self.depth + 1, **changes})


def inputs_for(values: Sequence[Any], room: int) -> Inputs | None:
    """At most so many inputs that tell these values apart. None if they are all alike."""
    return _inputs(list(values), _Place(room))


def _inputs(column: list[Any], place: _Place) -> Inputs | None:
    if len(column) > _LONGEST_COLUMN:
        column = column[: _LONGEST_COLUMN // 2] + column[:: 2 * len(column) // _LONGEST_COLUMN | 1]
    groups = collections.defaultdict[str, list[Any]](list)
    for value in column:
        if value is not None:
            groups[_class_name(value)].append(value)
    if not groups or place.depth > _DEEPEST:
        return None
    if list(groups) == [""]:
        return _of_atoms(column, place)
    if len(groups) == 1:
        (present,) = groups.values()
        shown = place.is_member or len(present) < len(column)
        return _of_one_class(present, replace(place, is_member=shown))
    cases = (
        (name, (_of_one_class if name else _of_atoms)(group, replace(place, is_member=True)))
        for name, group in sorted(groups.items())
    )
    return Cases(tuple((name, case or _PRESENT) for name, case in cases))


def _class_name(value: Any) -> str:
    is_atom = isinstance(value, int | float | str) or is_numpy(type(value), "generic")
    is_named = isinstance(value, enum.Enum) and not isinstance(value, int)
    return "" if is_atom and not is_named else type(value).__name__


def _of_one_class(column: list[Any], place: _Place) -> Inputs | None:
    first, found = column[0], None
    if type(first) in place.owners or not _varies(column):
        pass  # A link back to an owner says nothing new, and nor does a table that never changes.
    elif isinstance(first, enum.Enum):
        found = _of_parts({Step("attribute", "name"): [one.name for one in column]}, place)
    elif is_object(first) or hasattr(first, "_fields"):
        rows = list(map(fields_of, column))
        names = sorted(name for name in rows[0] if all(name in row for row in rows))
        columns = {Step("attribute", name): [row[name] for row in rows] for name in names}
        owned = replace(place, owners=(*place.owners, type(first)))
        found = _of_parts({s: c for s, c in columns.items() if s.name[:2] != "__"}, owned)
    elif isinstance(first, dict):
        found = _of_dicts(column, place)
    elif isinstance(first, set | frozenset):
        member = _members([one for members in column for one in members], place)
        found = member and Bag(member)
    elif sort_of(first) is Sort.ARRAY:
        flat = _of_sequences([array.ravel().tolist() for array in column], place, by_item=False)
        found = flat and Parts(((Step("flat"), flat),))
    elif isinstance(first, tuple | list | collections.deque):
        found = _of_sequences(column, place, by_item=not isinstance(first, collections.deque))
    return found or (_PRESENT if place.is_member else None)


def _varies(column: list[Any]) -> bool:
    # Where all games are equally long, a stride alone might meet nothing but their starts.
    first, some = key_of(column[0]), column[:200] + column[:: len(column) // 1000 | 1]
    return any(key_of(value) != first for value in some)


def _of_parts(columns: dict[Step, list[Any]], place: _Place) -> Inputs | None:
    """A few small parts are taken together, since a black king is more than black and a king."""
    found = ((step, _inputs(column, place.inner())) for step, column in columns.items())
    parts: list[Any] = [(step, part) for step, part in found if part]
    joint = Joint(tuple(parts), has_blank=not place.is_member)
    most = place.room if place.is_member and not place.is_cell else 64 if place.is_cell else 256
    are_few = 0 < len(parts) <= _FEW_PARTS and all(is_code(part) for _, part in parts)
    if are_few and place.depth and joint.size <= min(most, place.room):
        return joint
    while sum(part.size for _, part in parts) > place.room:
        parts.remove(largest := max(parts, key=lambda pair: pair[1].size))
        name = largest[0].name or "a part of a position"
        _log.warning("%s holds too much to learn from, so it is left out.", name)
    return Parts(tuple(parts)) if parts else None


def _members(column: list[Any], place: _Place) -> Any:
    """A code with an input for each member of a collection, if there can be one."""
    found = _inputs(column, place.inner(is_member=True, is_cell=False))
    return found if found and is_code(found) else None


def _of_dicts(column: list[Any], place: _Place) -> Inputs | None:
    if all(isinstance(name, str) for name in column[0]) and _are_unlike(column[0].values()):
        names = sorted({name for table in column for name in table}, key=repr)
        if len(names) <= _FEW_VALUES and all(isinstance(name, str) for name in names):
            columns = {Step("entry", name): [one.get(name) for one in column] for name in names}
            return _of_parts(columns, place)
    key = _members([name for table in column for name in table], place)
    if key is None:
        return None
    always = len(set(map(len, column))) == 1 and key.size == len(column[0])
    inner = place.inner(room=place.room // key.size, is_cell=True, is_member=not always)
    entry = _inputs([one for table in column for one in table.values()], inner)
    return Table(key, entry) if entry and entry.size <= inner.room else Bag(key)


def _are_unlike(values: Iterable[Any]) -> bool:
    """Whether a dict's entries are fields of several kinds, and not a board's cells."""
    return len({type(value) for value in values if value is not None}) > 1


def _of_sequences(column: list[Any], place: _Place, by_item: bool) -> Inputs | None:
    lengths = list(map(len, column))
    longest, exact = max(lengths), min(lengths) == max(lengths)
    if not longest:
        return None
    if exact and longest <= _FEW_PARTS and by_item:
        steps = (Step("item", place=n) for n in range(longest))
        return _of_parts({step: [one[step.place] for one in column] for step in steps}, place)
    items = [item for sequence in column for item in sequence]
    # The order matters in a stack of a few kinds of piece, and not in a list of where pieces are.
    member = None if exact else _members(items, place)
    if member and member.size > _FEW_VALUES:
        return Bag(member)
    length = longest if exact else min(longest, _LONGEST_STACK)
    item = _inputs(items, place.inner(is_cell=True, is_member=not exact))
    return item and Row(item, length, exact)


def _of_atoms(column: list[Any], place: _Place) -> Inputs | None:
    counts = Counter(
        value.item() if is_numpy(type(value), "generic") else value for value in column
    )
    present = [value for value in counts if value is not None]
    if all(isinstance(value, str) for value in present):
        if len(present) > _FEW_WORDS and max(map(len, present)) > 1 and not place.is_member:
            return _of_sequences([one for one in column if one is not None], place, by_item=False)
    elif not any(isinstance(value, str) for value in present):
        if any(isinstance(value, float) and not value.is_integer() for value in present):
            return _scale([value for value in column if value is not None], place)
        is_usual = 2 * max(counts.values()) > len(column)
        if len(present) > (_FEW_VALUES if is_usual else 4):
            return _of_ints([int(value) for value in column if value is not None], place)
    return _choice(counts, place)


def _choice(counts: Counter[Any], place: _Place) -> Choice | None:
    def plain(value: Any) -> Any:
        return value if value is None else str(value) if isinstance(value, str) else int(value)

    ranked = sorted(counts, key=lambda value: (-counts[value], repr(value)))
    ranked = [plain(one) for one in ranked if not isinstance(one, float) or one.is_integer()]
    blanks = [] if place.is_member else ranked[:1]
    values = sorted(ranked[len(blanks) :][: place.room], key=repr)
    return Choice(tuple(values), tuple(blanks)) if values else None


def _of_ints(column: list[int], place: _Place) -> Inputs | None:
    """An int may be a count, a bitboard, counts that are packed together, or a hash.

    How it changes tells which: a count carries from bit to bit, and a bitboard does not.
    """
    width = max(column).bit_length()
    if min(column) < 0 or width <= 6 or place.is_member:
        return _scale(column, place) if max(map(abs, column)) < 2**53 else None
    # Two plies apart the same side is to move, so `mine` is the same player's.
    changes = [(a, b) for a, b in zip(column, column[2:], strict=False) if a != b] or [(0, 1)]
    if width >= 24 and sum((a ^ b).bit_count() for a, b in changes) > 0.42 * width * len(changes):
        return None
    for lane in (8, 6, 5, 4) if width > 16 else ():
        shifts, mask = range(0, width, lane), 2**lane - 1
        pairs = [(a >> at & mask, b >> at & mask) for a, b in changes[:2000] for at in shifts]
        pairs = [(a, b) for a, b in pairs if a != b]
        if _carries(pairs) > 0.25 and sum(abs(a - b) for a, b in pairs) < 0.4 * 2 ** min(
            lane, 4
        ) * len(pairs):
            cell = place.inner(is_cell=True)
            lanes = {at: _scale([value >> at & mask for value in column], cell) for at in shifts}
            return Parts(tuple((Step("bits", "", at, lane), s) for at, s in lanes.items() if s))
    creeps = 2 * sum(abs(a - b) <= 2 for a, b in changes) > len(changes)
    if (_carries(changes) < 0.3 and not creeps) or width > 53:
        return Bits(width)
    scale = _scale(column, place)
    return Parts(((WHOLE, Bits(width)), (WHOLE, scale))) if scale and width > 16 else scale


def _carries(changes: list[tuple[int, int]]) -> float:
    """The share of some changes that flip more bits than their difference has."""
    return sum((a ^ b).bit_count() > abs(a - b).bit_count() for a, b in changes) / len(changes)


def _scale(column: list[Any], place: _Place) -> Scale | None:
    values = sorted(value for value in column if abs(value) < 2**53)
    if not values or values[0] == values[-1]:
        return None
    low, high, most = values[0], values[-1], 32 if place.is_cell else 128
    nearly_all = values[len(values) * 49 // 50]
    if all(isinstance(value, int) for value in values):
        if place.is_member and high - low < place.room:
            return Scale(low, 1, high - low + 1)
        if nearly_all - low < most:
            # A value that random play seldom reaches is no limit, and good play may pass it.
            spare = 0 if nearly_all == high else 1 + (high - low) // 4
            return Scale(low, 1, min(most, high - low + 1 + spare))
        return Scale(low, math.ceil((high - low + 1) / 32), 32)
    return Scale(float(low), float(high - low) / 24, 24)

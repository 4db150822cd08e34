"""Finds the attributes that keep equal boards from being recognised, such as a list of past moves.

The evidence is pairs of positions that differ only there. If every such pair plays alike, the rules
make no use of the difference, and a search does the same work twice.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from outplay import notation
from outplay.checking.lines import Line
from outplay.errors import OutplayError
from outplay.game import Move, Position, rules
from outplay.game.classes import Sort, attributes_of, is_code, sort_of
from outplay.game.moves import ByMove, names_of
from outplay.game.values import key_of

_PAIRS = 8
"""How many pairs that differ in the same attributes are tried, if there are so many."""
_FEWEST = 3
_GAMES, _PLIES = 3, 150
_REORDERED = 150
_ORDERS = ((2, 1, 0), (2, 3, 0, 1), (0, 3, 2, 1), (1, 0))


@dataclass(frozen=True)
class Baggage:
    attributes: tuple[str, ...]
    order_only: bool
    """Whether they hold the same things in both positions, in another order."""
    lines: tuple[Line, Line]
    """Two ways to one board."""


@dataclass(frozen=True, eq=False)
class _Reached:
    position: Position
    line: Line
    held: dict[str, Any]
    keys: dict[str, Hashable]


_Pair: TypeAlias = tuple[_Reached, _Reached]


def find_baggage(
    near: Iterable[tuple[Position, Line]],
    games: Sequence[Sequence[tuple[Position, Line]]],
    has_time: Callable[[], bool],
) -> tuple[list[Baggage], bool]:
    """What was found, and whether there was time to look at all that might be."""
    rng = random.Random(0)
    known = [_reached(*one) for one in near if rules.result_of(one[0]) is None]
    transposed = list(_transposed(games, rng, has_time))
    found: list[Baggage] = []
    tried: set[frozenset[str]] = set()
    while True:
        idle = {name for one in found for name in one.attributes}
        cases: dict[frozenset[str], list[_Pair]] = defaultdict(list)
        for pair in itertools.chain(transposed, _neighbours(known, idle)):
            cases[_differences(*pair) - idle].append(pair)
        new = [names for names in cases if names and names not in tried]
        for names in sorted(new, key=lambda names: (len(names), sorted(names))):
            if not has_time():
                return found, False
            tried.add(names)
            # What differs in some of these attributes alone must play alike too.
            pairs = cases[names]
            within = [pair for fewer in cases if fewer and fewer < names for pair in cases[fewer]]
            trials = [*_sample(pairs, rng), *_sample(within, rng)]
            if len(pairs) >= _FEWEST and all(_play_alike(*pair, rng) for pair in trials):
                found.append(_baggage(names, pairs))
                break
        else:
            return found, True


def _sample(pairs: list[_Pair], rng: random.Random) -> list[_Pair]:
    return rng.sample(pairs, min(len(pairs), _PAIRS))


def _baggage(names: frozenset[str], pairs: list[_Pair]) -> Baggage:
    order_only = all(
        _unordered(one.held.get(name)) == _unordered(other.held.get(name))
        for one, other in pairs
        for name in names
    )
    one, other = min(pairs, key=lambda pair: len(pair[0].line) + len(pair[1].line))
    return Baggage(tuple(sorted(names)), order_only, (one.line, other.line))


def _unordered(value: Any) -> Hashable:
    """A dict's order is easily overlooked. A list in another order is a history."""
    return frozenset(map(key_of, value.items())) if isinstance(value, dict) else key_of(value)


def _reached(position: Position, line: Line) -> _Reached:
    held = dict(_attributes(position, "", {id(position)}))
    return _Reached(position, line, held, {name: key_of(part) for name, part in held.items()})


def _attributes(holder: Any, prefix: str, met: set[int]) -> Iterator[tuple[str, Any]]:
    """Each by its path, through the objects that hold it."""
    held = holder._asdict() if hasattr(holder, "_fields") else attributes_of(holder)
    for name, part in held.items():
        if sort_of(part) in (Sort.METHOD, Sort.SHARED) or id(part) in met:
            continue
        if sort_of(part) in (Sort.OBJECT, Sort.FROZEN) and attributes_of(part):
            yield from _attributes(part, f"{prefix}{name}.", met | {id(part)})
        elif isinstance(part, dict) and is_code(part):
            continue  # A table of bound methods leads back to all the rest.
        else:
            yield prefix + name, part


def _differences(one: _Reached, other: _Reached) -> frozenset[str]:
    names = one.keys.keys() | other.keys.keys()
    return frozenset(name for name in names if one.keys.get(name) != other.keys.get(name))


def _neighbours(known: list[_Reached], idle: set[str]) -> Iterator[_Pair]:
    """Pairs that differ in one attribute, apart from the idle ones."""
    names = sorted({name for one in known for name in one.keys} - idle)
    hashes = [[hash(one.keys.get(name)) for name in names] for one in known]
    for at in range(len(names)):
        first: dict[Hashable, _Reached] = {}
        for one, row in zip(known, hashes, strict=True):
            if (other := first.setdefault((*row[:at], *row[at + 1 :]), one)) is not one:
                yield other, one


def _transposed(
    games: Sequence[Sequence[tuple[Position, Line]]],
    rng: random.Random,
    has_time: Callable[[], bool],
) -> Iterator[_Pair]:
    """Positions of the games, each with that which its last few moves give in another order."""
    places = [(steps, end) for steps in games for end in range(2, len(steps) - 1)]
    early = sorted(places, key=lambda place: place[1])[: _REORDERED // 5]
    for steps, end in [*early, *rng.sample(places, min(len(places), _REORDERED))]:
        order = rng.choice([order for order in _ORDERS if len(order) <= end])
        if not has_time():
            return
        (position, line), moves = steps[end - len(order)], steps[end][1][-len(order) :]
        with suppress(OutplayError, KeyError):
            stretch = zip(steps[end - len(order) :], moves, strict=False)
            names = [names_of(rules.legal_moves(before))[move] for (before, _), move in stretch]
            for at in order:
                move = _named(position)[names[at]]
                position, line = rules.after(position, move), (*line, move)
            if rules.result_of(position) is None:
                yield _reached(*steps[end]), _reached(position, line)


def _named(position: Position) -> dict[str, Move]:
    """By name, since a move may itself hold the position that it is made in."""
    names: ByMove[str] = names_of(rules.legal_moves(position))
    return {name: move for move, name in names.items()}


def _play_alike(one: _Reached, other: _Reached, rng: random.Random) -> bool:
    """Whether they are drawn alike and no game tells them apart, and yet the key hook does."""
    start = one.position, other.position
    try:
        if (key := rules.hook(start[0], "key")) and len({rules.ask(key, p) for p in start}) == 1:
            return False
        if notation.view_of(start[0]).cells != notation.view_of(start[1]).cells:
            return False
        return all(_game_alike(*start, rng) for _ in range(_GAMES))
    except OutplayError:
        return False


def _game_alike(one: Position, other: Position, rng: random.Random) -> bool:
    for _ in range(_PLIES):
        ours, theirs = _named(one), _named(other)
        if ours.keys() != theirs.keys():
            return False
        if not ours:
            return rules.result_of(one) == rules.result_of(other)
        if rules.turn_of(one) != rules.turn_of(other):
            return False
        name = rng.choice(sorted(ours))
        one, other = rules.after(one, ours[name]), rules.after(other, theirs[name])
        if key_of(one) == key_of(other):
            break
    return True

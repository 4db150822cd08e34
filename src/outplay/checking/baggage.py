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

from outplay.checking.lines import Line, timer
from outplay.errors import OutplayError
from outplay.game import Move, Position, rules
from outplay.game.classes import Sort, fields_of, is_code, is_object, sort_of, with_fields
from outplay.game.moves import names_of
from outplay.game.values import copy_of, key_of
from outplay.notation.drawing import own_view

_PAIRS = 8
"""How many pairs that differ in the same attributes are tried, if there are so many."""
_FEWEST = 3
_GAMES = (12, 150, 150, 150)
"""The length of each game that a pair plays. All but the first wait on there being time."""
_REORDERED = 150
_MANY = 60_000
"""Beyond any limit, and a multiple of the small numbers by which a count may be divided."""
_ORDERS = ((2, 1, 0), (2, 3, 0, 1), (0, 3, 2, 1), (1, 0))


@dataclass(frozen=True)
class Baggage:
    attributes: tuple[str, ...]
    """Their paths, or for a dict that holds the same in both, `the order of` its path."""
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
    seconds: float,
) -> tuple[list[Baggage], bool]:
    """What was found, and whether there was time enough to tell."""
    rng, has_time = random.Random(0), timer(seconds)
    known = [_reached(*one) for one in near if rules.result_of(one[0]) is None]
    transposed = list(_transposed(games, rng, timer(seconds / 3)))
    found: list[Baggage] = []
    tried: set[frozenset[str]] = set()
    idle, needed = set[str](), set[str]()
    while True:
        cases: dict[frozenset[str], list[_Pair]] = defaultdict(list)
        for pair in itertools.chain(transposed, _neighbours(known, idle)):
            cases[_differences(*pair) - idle].append(pair)
        new = [names for names in cases if names and names not in tried]
        for names in sorted(new, key=lambda names: (len(names), sorted(names))):
            if not has_time():
                return found, bool(found)
            tried.add(names)
            # What differs in some of these attributes alone must play alike too.
            pairs = cases[names]
            within = [pair for fewer in cases if fewer and fewer < names for pair in cases[fewer]]
            trials = [*_sample(pairs, rng), *_sample(within, rng)]
            if len(pairs) < _FEWEST or not _play_alike(trials, rng, has_time):
                continue
            one, other = min(pairs, key=lambda pair: len(pair[0].line) + len(pair[1].line))
            needed |= {name for name in names if _is_limited(one, name, rng)}
            if names - needed:
                found.append(Baggage(tuple(sorted(names - needed)), (one.line, other.line)))
            idle |= names
            break
        else:
            return found, bool(found) or has_time()


def _sample(pairs: list[_Pair], rng: random.Random) -> list[_Pair]:
    return rng.sample(pairs, min(len(pairs), _PAIRS))


def _is_limited(one: _Reached, name: str, rng: random.Random) -> bool:
    """Whether it is a count that matters once it is high, as chess's of quiet moves does."""
    if type(count := one.held.get(name)) is not int:
        return False
    position = _with(copy_of(one.position), name.split("."), count + _MANY)
    try:
        return not _game_alike(one.position, position, rng, _GAMES[0])
    except OutplayError:
        return False  # It is an index or the like, and no count.


def _with(holder: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    held, (name, *rest) = fields_of(holder), path
    return with_fields(type(holder), held | {name: _with(held[name], rest, value)})


def _reached(position: Position, line: Line) -> _Reached:
    held = dict(_attributes(position, "", {id(position)}))
    keys: dict[str, Hashable] = {}
    for name, part in held.items():
        if isinstance(part, dict):
            keys[name] = frozenset(map(key_of, part.items()))
            keys[f"the order of {name}"] = tuple(map(key_of, part))
        else:
            keys[name] = key_of(part)
    return _Reached(position, line, held, keys)


def _attributes(holder: Any, prefix: str, met: set[int]) -> Iterator[tuple[str, Any]]:
    """Each by its path, through the objects that hold it."""
    for name, part in fields_of(holder).items():
        if sort_of(part) in (Sort.METHOD, Sort.SHARED) or id(part) in met:
            continue
        if is_object(part) and fields_of(part):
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
    return {name: move for move, name in names_of(rules.legal_moves(position)).items()}


def _play_alike(pairs: list[_Pair], rng: random.Random, has_time: Callable[[], bool]) -> bool:
    """Whether each pair is drawn alike and no game tells it apart, and yet the key hook does."""
    starts = [(one.position, other.position) for one, other in pairs]
    key = rules.hook(starts[0][0], "key")
    try:
        for one, other in starts:
            if key and rules.ask(key, one) == rules.ask(key, other):
                return False
            if own_view(one).cells != own_view(other).cells:
                return False
        return all(
            _game_alike(*start, rng, plies)
            for number, plies in enumerate(_GAMES)
            for start in starts
            if not number or has_time()
        )
    except OutplayError:
        return False


def _game_alike(one: Position, other: Position, rng: random.Random, plies: int) -> bool:
    for _ in range(plies):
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

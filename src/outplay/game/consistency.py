"""Refuses rules that answer one question in two ways, as those that use `random` do.

Every search and every record rests on a move always leading to the same position.
"""

import random
import time
import types
import weakref
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from outplay.errors import GameError, printable
from outplay.game import Move, Position, rules
from outplay.game.values import key_of, same, text_of

ADVICE = (
    "The rules may use no chance of their own, and no state outside the position. "
    "For dice, mark a method with @hooks.chance."
)

_BRIEF, _THOROUGH = (24, 0.005), (2000, 0.25)
"""How many moves are tried, and for how many seconds at most."""

_SOURCES = ("random", "secrets", "numpy")
_passed: weakref.WeakSet[type] = weakref.WeakSet()


class Inconsistent(GameError):
    """The rules gave two answers."""


def _refuse(method: str, given: str, position: Position, *answers: Any) -> Inconsistent:
    code = getattr(getattr(type(position), method), "__code__", None)
    place = f"{Path(code.co_filename).name}:{code.co_firstlineno}: " if code else ""
    shown = " and then ".join(printable(text_of(answer), 200) for answer in answers)
    question = f"{place}{method}({given})"
    return Inconsistent(f"{question} gave {shown} for {rules.describe(position)}. {ADVICE}")


def after(position: Position, move: Move) -> Position:
    """The position after a legal move, which must be the same both times that it is asked."""
    child = rules.after(position, move)
    if not getattr(position, "_outplay_interpreted", False):
        again = rules.after(position, move)
        with rules.blaming_the_game():
            if not same(again, child):
                raise _refuse("play", text_of(move), position, child, again)
    return child


def try_position(position: Position, rng: random.Random) -> Position | None:
    """Check a position and one of its moves, and give the position after that, if there is one.

    Any other fault of the game's is left for whoever comes to need that answer.
    """
    try:
        return _ask_twice(position, rng)
    except Inconsistent:
        raise
    except GameError:
        return None


def _ask_twice(position: Position, rng: random.Random) -> Position | None:
    margin, again = (rules.ask(type(position).result, position) for _ in range(2))
    if margin != again:
        raise _refuse("result", "", position, margin, again)
    if margin is not None:
        return None
    moves, others = rules.legal_moves(position), rules.legal_moves(position)
    if counted(moves) != counted(others):
        raise _refuse("moves", "", position, moves, others)
    if moves and (mover := rules.turn_of(position)) != (other := rules.turn_of(position)):
        raise _refuse("turn", "", position, mover, other)
    return after(position, rng.choice(moves)) if moves else None


def counted(moves: list[Move]) -> Counter[Hashable]:
    """The moves in no order, as the rules may shuffle them."""
    return Counter(map(key_of, moves))


def check_for_chance(start: Position) -> None:
    """Try a game out only if it has random numbers at hand. No other is played unasked."""
    if _has_dice(type(start)):
        check_game(start)


def _has_dice(game: type) -> bool:
    methods = [getattr(game, name) for name in rules.METHODS]
    spaces = {id(space): space for m in methods if (space := getattr(m, "__globals__", None))}
    return any(_is_random(value) for space in spaces.values() for value in list(space.values()))


def _is_random(value: Any) -> bool:
    """Whether it is such a module, or one of its functions, classes or generators."""
    if isinstance(value, types.ModuleType):
        return value.__name__ in _SOURCES
    if isinstance(value, types.MethodType | types.BuiltinMethodType):
        value = value.__self__
    owner = value if isinstance(value, type | types.FunctionType) else type(value)
    return str(owner.__module__).startswith(_SOURCES)


def check_game(start: Position) -> None:
    """Try a game out, the first time that it is met."""
    if type(start) in _passed or getattr(start, "_outplay_interpreted", False):
        return
    state = random.getstate()
    _play(start, *_BRIEF)
    if random.getstate() != state or _has_dice(type(start)):
        _play(start, *_THOROUGH)
    _passed.add(type(start))


def _play(start: Position, moves: int, seconds: float) -> None:
    rng, position, end = random.Random(0), start, time.thread_time() + seconds
    for _ in range(moves):
        child = try_position(position, rng)
        position = start if child is None else child
        if time.thread_time() > end:
            return

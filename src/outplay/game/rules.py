"""Asks a game its rules from outside a search, and names the cause when it breaks the contract."""

import inspect
import struct
import sys
import traceback
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import Any

from outplay.errors import GameError, OutplayError, printable
from outplay.game import MAX_MARGIN, Move, Position
from outplay.game.classes import Sort, is_users_file, slots_of, sort_of
from outplay.game.values import copy_of, key_of, same, text_of

METHODS = ("turn", "moves", "play", "result")
MAX_MOVES = 4096
"""The most legal moves that one position may have."""


@lru_cache(maxsize=256)
def _marked(game: type) -> Mapping[str, tuple[Callable[..., Any], ...]]:
    members = {name: member for base in game.__mro__[::-1] for name, member in vars(base).items()}
    found: dict[str, tuple[Callable[..., Any], ...]] = {}
    for name, member in members.items():
        kind = getattr(getattr(member, "__func__", member), "__outplay_hook__", None)
        if kind in found and kind != "policy":
            raise GameError(f"{game.__name__} marks two methods with @hooks.{kind}. Keep one.")
        if kind:
            found[kind] = (*found.get(kind, ()), getattr(game, name))
    return found


_traces: weakref.WeakKeyDictionary[type, set[str]] = weakref.WeakKeyDictionary()


def traces_of(game: type) -> set[str]:
    """Which of `result` and `moves` have been seen to change the position that they are asked of.

    One may set a flag or fill a cache that `play` reads. So such a game is asked again before each
    move, as it would be in a plain loop.
    """
    return _traces.setdefault(game, set())


def hook(position: Position, name: str) -> Callable[..., Any] | None:
    """The function that the position's game marks as that hook, if any."""
    return hook_of(type(position), name)


def hook_of(game: type, name: str) -> Callable[..., Any] | None:
    return _marked(game).get(name, (None,))[0]


def default_policies(position: Position) -> tuple[Callable[..., Any], ...]:
    """The game's own evaluations."""
    return _marked(type(position)).get("policy", ())


def check_position(position: Any) -> None:
    """Refuse anything that lacks the four methods, or that cannot be copied."""
    if isinstance(position, type):
        name = position.__name__
        raise GameError(f"{name} is a class. Pass a position, such as {name}().")
    game: Any = type(position)
    for name in METHODS:
        if name in getattr(game, "_fields", ()) or name in slots_of(game):
            raise GameError(
                f'{game.__name__} has a field named "{name}", which hides the method {name}(). '
                "Rename the field."
            )
        if not callable(getattr(game, name, None)):
            raise GameError(
                f"{game.__name__} lacks the method {name}(). "
                "A game needs turn(), moves(), play(move) and result()."
            )
    if sort_of(position) is Sort.SHARED:
        raise GameError(f"{game.__name__} cannot be copied. Keep the game in a class of its own.")
    _marked(game)


def ask(function: Callable[..., Any], position: Position, *arguments: Any) -> Any:
    """Call a game's method or hook on copies, so that whatever it changes is dropped."""
    with blaming_the_game():
        return function(copy_of(position), *map(copy_of, arguments))


def takes(function: Callable[..., Any], arguments: int) -> bool:
    """Whether a user's function can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:
        pass  # It is callable, and does not say how.
    return True


def explain(error: BaseException) -> GameError:
    """A user's exception as one line, with the place in their code where it came from."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if is_users_file(frame.filename)]
    what = f"{type(error).__name__}: {printable(str(error), 300)}"
    if theirs:
        return GameError(f"{Path(theirs[-1].filename).name}:{theirs[-1].lineno}: {what}")
    advice = "`outplay check` can find where."
    if isinstance(error, RecursionError):
        advice = "Does each position hold the one before it? Keep that outside the position."
    return GameError(f"The game or a policy gave something that cannot be used ({what}). {advice}")


@contextmanager
def blaming_the_game() -> Iterator[None]:
    """Turn whatever a user's code raises into a `GameError`."""
    try:
        yield
    except OutplayError:
        raise
    except Exception as error:
        raise explain(error) from error


def describe(position: Position) -> str:
    """The position, for an error message."""
    return printable(text_of(position), 400)


def checked_margin(position: Position, margin: Any) -> float:
    """A finished game's margin: an int if it is whole, and else a float to seven digits."""
    number: Any = margin
    if isinstance(margin, bool) or not isinstance(margin, Real) or not abs(number) <= MAX_MARGIN:
        raise GameError(
            f"The result of {describe(position)} is {printable(repr(margin))}. It must be None "
            "while the game is on, else the first player's margin: "
            f"a number within ±{MAX_MARGIN:,}."
        )
    return int(number) if number == int(number) else margin_at(rank_of(number))


def rank_of(margin: float) -> int:
    """A margin's place among the 32-bit floats, by which a search compares fractions.

    However small a win is, it is no draw.
    """
    rank = max(int.from_bytes(struct.pack("<f", abs(margin)), "little"), margin != 0)
    return rank if margin > 0 else -rank


def margin_at(rank: int) -> float:
    """The number with the fewest digits that has this rank."""
    (size,) = struct.unpack("<f", abs(rank).to_bytes(4, "little"))
    short = (float(f"{size:.{digits}g}") for digits in range(1, 10))
    size = size if size * 64 % 1 == 0 else next(n for n in short if rank_of(n) == abs(rank))
    size = int(size) if size.is_integer() else size
    return size if rank > 0 else -size


def checked_moves(position: Position, moves: Any) -> list[Move]:
    """What `moves()` or a hook like it gave, as a list."""
    if not hasattr(moves, "__iter__"):
        raise GameError(f"moves() gave {moves!r} for {describe(position)}. Yield or return moves.")
    listed = [move for _, move in zip(range(MAX_MOVES + 1), moves, strict=False)]
    if len(listed) > MAX_MOVES:
        raise GameError(f"{describe(position)} has more than {MAX_MOVES} moves, the limit.")
    return listed


def stuck_result(position: Position) -> float:
    """The margin of a position that has no result and no move."""
    stuck = hook(position, "stuck")
    if stuck is None:
        raise GameError(
            f"{describe(position)} has no moves, but its result() is None. "
            "Return a result, add a pass move, or mark a method with @hooks.stuck."
        )
    return checked_margin(position, ask(stuck, position))


# The methods are taken from the class, as an attribute of the instance may have the same name.


def result_of(position: Position) -> float | None:
    """The first player's margin if the game is over, by `result()` or by being stuck."""
    game = type(position)
    with blaming_the_game():
        margin = game.result(own := copy_of(position))
        if margin is not None:
            return checked_margin(position, margin)
        moves = checked_moves(position, game.moves(own))
        return None if moves else stuck_result(position)


def legal_moves(position: Position) -> list[Move]:
    """The legal moves; none if the game is over. They may be lists or objects: see `key_of`."""
    game = type(position)
    with blaming_the_game():
        own = copy_of(position)
        if game.result(own) is not None:
            return []
        if own is position:
            return checked_moves(position, game.moves(own))
        before, between = key_of(position), key_of(own)
        moves = checked_moves(position, game.moves(own))
        pairs = {"result": (before, between), "moves": (between, key_of(own))}
        traces_of(game).update(name for name, (old, new) in pairs.items() if old != new)
        return moves


def repetition_key(position: Position) -> Hashable:
    """Equal for two positions if one repeats the other."""
    part = hook(position, "repetition")
    return key_of(ask(part, position) if part else position)


def turn_of(position: Position) -> int:
    """The player to move."""
    with blaming_the_game():
        player = type(position).turn(copy_of(position))
        if player not in (0, 1):
            raise GameError(f"turn() gave {player!r} for {describe(position)}. It must be 0 or 1.")
        return int(player)


def after(position: Position, move: Move) -> Position:
    """The position after a move that is known to be legal. The one given is left as it was."""
    game = type(position)
    with blaming_the_game():
        own, traces = copy_of(position), traces_of(game)
        if "result" in traces:
            game.result(own)
        if traces:
            checked_moves(position, game.moves(own))
        child = game.play(own, copy_of(move))
        if type(child) is game:
            return child
        if child is None and not same(own, position):
            return own
    given = printable(text_of(child)) + " and changed nothing" * (child is None)
    raise GameError(
        f"play({printable(text_of(move))}) gave {given} for {describe(position)}. "
        f"It must return the next {game.__name__}, or change self and return None."
    )


def size_of(value: Any) -> int:
    """About how many bytes a plain value, such as a position's key, takes in Python."""
    if isinstance(value, tuple | frozenset):
        return sys.getsizeof(value) + sum(map(size_of, value))
    shared = isinstance(value, type | None) or (isinstance(value, int) and -5 <= value <= 256)
    return 0 if shared or (isinstance(value, str) and len(value) < 2) else sys.getsizeof(value)

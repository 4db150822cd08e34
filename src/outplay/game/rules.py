"""Asks a game its rules from outside a search, and names the cause when it breaks the contract."""

import inspect
import operator
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from outplay.errors import GameError, OutplayError, printable
from outplay.game import MAX_MARGIN, Move, Position

METHODS = ("turn", "moves", "play", "result")
MAX_MOVES = 4096
"""The most legal moves that one position may have."""
PACKAGE = Path(__file__).parents[1]

_STANDARD = traceback.__file__.removesuffix("traceback.py")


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


def hook(position: Position, name: str) -> Callable[..., Any] | None:
    """The function that the position's game marks as that hook, if any."""
    return _marked(type(position)).get(name, (None,))[0]


def default_policies(position: Position) -> tuple[Callable[..., Any], ...]:
    """The game's own evaluations."""
    return _marked(type(position)).get("policy", ())


def check_position(position: Any) -> None:
    """Refuse anything that is not an immutable position with the four methods."""
    if isinstance(position, type):
        name = position.__name__
        raise GameError(f"{name} is a class. Pass a position, such as {name}().")
    game: Any = type(position)
    if not (isinstance(position, tuple) and hasattr(game, "_fields")):
        raise GameError(f"A position is a NamedTuple, and {game.__name__} is not one.")
    for name in METHODS:
        if name in game._fields:
            raise GameError(
                f'{game.__name__} has a field named "{name}", which hides the method {name}(). '
                "Rename the field."
            )
        if not callable(getattr(game, name, None)):
            raise GameError(
                f"{game.__name__} lacks the method {name}(). "
                "A game needs turn(), moves(), play(move) and result()."
            )
    try:
        hash(position)
    except TypeError as error:
        raise GameError(
            f"{game.__name__} has a field that can change ({error}). "
            "Use a tuple for a list and a frozenset for a set."
        ) from None
    _marked(game)


def takes(function: Callable[..., Any], arguments: int) -> bool:
    """Whether a user's function can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:
        pass  # It is callable, and does not say how.
    return True


def is_standard_file(filename: str) -> bool:
    """Whether code is in Python's own library, and not in a package installed under it."""
    return filename.startswith(_STANDARD) and "-packages" not in filename


@lru_cache(maxsize=1024)
def is_users_file(filename: str) -> bool:
    """Whether code is neither outplay's nor Python's own."""
    ours = filename.startswith((f"{PACKAGE}{os.sep}", "<frozen", "<string>"))
    return not (ours or is_standard_file(filename))


def explain(error: BaseException) -> GameError:
    """A user's exception as one line, with the place in their code where it came from."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if is_users_file(frame.filename)]
    what = f"{type(error).__name__}: {printable(str(error), 300)}"
    if theirs:
        return GameError(f"{Path(theirs[-1].filename).name}:{theirs[-1].lineno}: {what}")
    advice = "`outplay check` can find where."
    if "unhashable" in what:
        advice = "A position's fields hold tuples, not lists, and frozensets, not sets."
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
    return printable(repr(position), 400)


def checked_margin(position: Position, margin: Any) -> int:
    """A finished game's margin as an int."""
    whole = not isinstance(margin, bool) and (
        hasattr(margin, "__index__") or (isinstance(margin, float) and margin.is_integer())
    )
    if not whole or abs(margin) > MAX_MARGIN:
        raise GameError(
            f"The result of {describe(position)} is {printable(repr(margin))}. It must be None "
            f"while the game is on, else the first player's margin: an int within ±{MAX_MARGIN:,}."
        )
    return int(margin)


def checked_moves(position: Position, moves: Any) -> list[Move]:
    """What `moves()` or a hook like it gave, as a list."""
    if not hasattr(moves, "__iter__"):
        raise GameError(f"moves() gave {moves!r} for {describe(position)}. Yield or return moves.")
    listed = [move for _, move in zip(range(MAX_MOVES + 1), moves, strict=False)]
    if len(listed) > MAX_MOVES:
        raise GameError(f"{describe(position)} has more than {MAX_MOVES} moves, the limit.")
    return listed


def stuck_result(position: Position) -> int:
    """The margin of a position that has no result and no move."""
    stuck = hook(position, "stuck")
    if stuck is None:
        raise GameError(
            f"{describe(position)} has no moves, but its result() is None. "
            "Return a result, add a pass move, or mark a method with @hooks.stuck."
        )
    return checked_margin(position, stuck(position))


def result_of(position: Position) -> int | None:
    """The first player's margin if the game is over, by `result()` or by being stuck."""
    with blaming_the_game():
        margin = position.result()
        if margin is not None:
            return checked_margin(position, margin)
        return None if checked_moves(position, position.moves()) else stuck_result(position)


def legal_moves(position: Position) -> list[Move]:
    """The legal moves; none if the game is over."""
    with blaming_the_game():
        if position.result() is not None:
            return []
        moves = checked_moves(position, position.moves())
    for move in moves:
        parts = move if isinstance(move, tuple) else (move,)
        if not all(hasattr(part, "__index__") for part in parts):
            raise GameError(
                f"moves() gave {printable(repr(move))} for {describe(position)}. "
                "A move is an int or a tuple of ints."
            )
    return moves


def plain_move(move: Any) -> Move:
    """A move in built-in ints, to be stored or sent: a game's own enums mean nothing elsewhere."""
    return tuple(map(int, move)) if isinstance(move, tuple) else int(move)


def turn_of(position: Position) -> int:
    """The player to move."""
    with blaming_the_game():
        player = position.turn()
        if player not in (0, 1):
            raise GameError(f"turn() gave {player!r} for {describe(position)}. It must be 0 or 1.")
        return operator.index(player)


def after(position: Position, move: Move) -> Position:
    """The position after a move that is known to be legal."""
    with blaming_the_game():
        child = position.play(move)
    if type(child) is not type(position):
        raise GameError(
            f"play({move!r}) gave {printable(repr(child))} for {describe(position)}. "
            f"It must return a new {type(position).__name__}."
        )
    return child


def size_of(value: Any) -> int:
    """About how many bytes a position takes in Python."""
    if isinstance(value, tuple | frozenset):
        return sys.getsizeof(value) + sum(map(size_of, value))
    shared = value is None or (isinstance(value, int) and -5 <= value <= 256)
    return 0 if shared or (isinstance(value, str) and len(value) < 2) else sys.getsizeof(value)

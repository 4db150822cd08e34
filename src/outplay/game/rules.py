"""Asks a game its rules from outside a search, and names the cause when it breaks the contract."""

import inspect
import struct
import sys
import traceback
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from outplay.errors import GameError, InvalidInput, OutplayError, printable
from outplay.game import MAX_MARGIN, Move, Position
from outplay.game.classes import Sort, is_users_file, slots_of, sort_of
from outplay.game.neighbours import has_module
from outplay.game.payoffs import MAX_SEATS, Form, Payoffs, payoffs_in
from outplay.game.values import copy_of, key_of, same, text_of

METHODS = ("turn", "moves", "play", "result")
MAX_MOVES = 4096
"""The most legal moves that one position may have."""

MAX_WEIGHT = 1e300
"""So that the sum of a position's throws is finite too."""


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
        file = Path(theirs[-1].filename)
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and theirs[-1].name != "<module>" and has_module(file.parent, missing):
            what += ". It is beside this file, so import it at the top, not in a function."
        return GameError(f"{file.name}:{theirs[-1].lineno}: {what}")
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


def seats_of(position: Position) -> int:
    """The number of players."""
    if (count := hook(position, "seats")) is None:
        return 2
    seats = ask(count, position)
    if (
        isinstance(seats, bool)
        or not isinstance(seats, Integral)
        or not 0 < int(seats) <= MAX_SEATS
    ):
        raise GameError(
            f"@hooks.seats gave {printable(repr(seats))}. "
            f"It must be a whole number from 1 to {MAX_SEATS}."
        )
    return int(seats)


def form_of(position: Position) -> Form:
    return Form(seats_of(position), hook(position, "chance") is not None)


def require_duel(position: Position, what: str, advice: str = "") -> None:
    """Refuse a game with chance, or with other than two seats."""
    if not (form := form_of(position)).is_duel:
        raise InvalidInput(
            f"{what} takes only games of two players without chance, and "
            f"{type(position).__name__} has {form}. {advice}".rstrip()
        )


def checked_result(position: Position, result: Any) -> float | Payoffs:
    """What `result()` gave for a finished game: a margin, or with other than two seats payoffs."""
    if (seats := seats_of(position)) == 2:
        return checked_margin(position, result)
    given: Any = result if isinstance(result, tuple | list) else ()
    if len(given) != seats or not all(map(_is_payoff, given)):
        raise GameError(
            f"The result of {describe(position)} is {printable(repr(result))}. It must be None "
            f"while the game is on, else a tuple with a payoff for each seat, which makes {seats}. "
            f"Each is a number within ±{MAX_MARGIN:,}."
        )
    if seats == 1:
        return (checked_margin(position, given[0] + 0),)
    return tuple(int(payoff) if payoff == int(payoff) else float(payoff) for payoff in given)


def _is_payoff(value: Any) -> bool:
    return isinstance(value, Real) and bool(abs(value) <= MAX_MARGIN)  # type: ignore[operator]


def checked_margin(position: Position, margin: Any) -> float:
    """A finished game's margin: an int if it is whole, and else a float to seven digits."""
    number: Any = margin
    if isinstance(margin, bool) or not isinstance(margin, Real) or not abs(number) <= MAX_MARGIN:
        raise GameError(
            f"The result of {describe(position)} is {printable(repr(margin))}. It must be None "
            "while the game is on, else the first player's margin: "
            f"a number within ±{MAX_MARGIN:,}."
            + " A tuple is for a game whose @hooks.seats is not 2."
            * isinstance(margin, tuple)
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


def throws_of(position: Position) -> list[tuple[Move, float]]:
    """What can be thrown next in an unfinished position, each once and with its probability.

    It is empty if the next step is a choice.
    """
    if (chance := hook(position, "chance")) is None:
        return []
    with blaming_the_game():
        given = chance(copy_of(position)) or ()
        given = given.items() if isinstance(given, dict) else given
        pairs = checked_moves(position, given) if hasattr(given, "__iter__") else [given]
        weights: dict[Hashable, tuple[Move, float]] = {}
        for pair in pairs:
            move, weight = _checked_throw(position, pair)
            weights[key_of(move)] = move, weight + weights.get(key_of(move), (None, 0))[1]
    total = sum(weight for _, weight in weights.values())
    if weights and not total:
        raise GameError(
            f"The weights of @hooks.chance sum to 0 for {describe(position)}, so nothing can be "
            "thrown. Give one a weight above 0, or give no pairs if the next step is a choice."
        )
    return [(move, weight / total) for move, weight in weights.values() if weight]


def _checked_throw(position: Position, pair: Any) -> tuple[Move, float]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise GameError(
            f"@hooks.chance gave {printable(text_of(pair))} for {describe(position)}. "
            "It must give (move, weight) pairs, such as [(1, 1), (2, 1)], or nothing."
        )
    move, weight = pair
    if not (isinstance(weight, Real) and weight >= 0 and weight <= MAX_WEIGHT):  # type: ignore[operator]
        raise GameError(
            f"@hooks.chance gave {printable(text_of(move))} the weight {printable(repr(weight))} "
            f"for {describe(position)}. A weight is a finite number, and is not negative."
        )
    return move, float(weight)


def is_throw(position: Position) -> bool:
    """Whether the next step of an unfinished position is luck."""
    return bool(throws_of(position))


def has_choice(position: Position) -> bool:
    """Whether a player is to choose a move: the game is on, and the next step is no throw."""
    return result_of(position) is None and not is_throw(position)


def stuck_result(position: Position) -> float | Payoffs:
    """The result of a position that has no result and no move."""
    stuck = hook(position, "stuck")
    if stuck is None:
        raise GameError(
            f"{describe(position)} has no moves, but its result() is None. "
            "Return a result, add a pass move, or mark a method with @hooks.stuck."
        )
    return checked_result(position, ask(stuck, position))


# The methods are taken from the class, as an attribute of the instance may have the same name.


def result_of(position: Position) -> float | Payoffs | None:
    """The result in the game's own form if it is over, by `result()` or by being stuck."""
    game = type(position)
    with blaming_the_game():
        margin = game.result(own := copy_of(position))
        if margin is not None:
            return checked_result(position, margin)
        is_on = is_throw(position) or checked_moves(position, game.moves(own))
        return None if is_on else stuck_result(position)


def payoffs_of(position: Position) -> Payoffs | None:
    """None while the game is on."""
    return None if (result := result_of(position)) is None else payoffs_in(result)


def legal_moves(position: Position) -> list[Move]:
    """The legal moves, or what can be thrown; none if the game is over.

    They may be lists or objects: see `key_of`.
    """
    game = type(position)
    with blaming_the_game():
        own = copy_of(position)
        if game.result(own) is not None:
            return []
        if throws := throws_of(position):
            return [move for move, _ in throws]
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
        if player not in range(seats := seats_of(position)):
            seat = {1: "0", 2: "0 or 1"}.get(seats, f"from 0 to {seats - 1}")
            advice = " For more players, mark a method with @hooks.seats." * (player == seats == 2)
            raise GameError(
                f"turn() gave {player!r} for {describe(position)}. It must be {seat}.{advice}"
            )
        return int(player)


def after(position: Position, move: Move) -> Position:
    """The position after a move that is known to be legal. The one given is left as it was."""
    game = type(position)
    with blaming_the_game():
        own, traces = copy_of(position), traces_of(game)
        if "result" in traces:
            game.result(own)
        if traces and not is_throw(position):
            checked_moves(position, game.moves(own))
        child = game.play(own, copy_of(move))
        if type(child) is game:
            return child
        if child is None and (not same(own, position) or is_throw(position)):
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

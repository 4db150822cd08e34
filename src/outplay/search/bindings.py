"""A game as the kernels see it: its methods and hooks, checked, with defaults filled in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from outplay import rules
from outplay.errors import GameError
from outplay.game import MAX_MARGIN, Policy, Position
from outplay.hooks import SPAN, win_in
from outplay.search.primitives import Work, boundary, pack_move, unpack_move

SCALE = 10_000
"""Policy sums are rounded to this many steps a unit."""

MAX_SUM = 1e9
"""A policy sum beyond this size counts as this size."""

Lister = Callable[[Work, Any, int], int]
"""Writes moves into `work.moves` from a place on, and returns the place after the last."""


@dataclass(frozen=True)
class Game:
    """Functions of a position. A hook that the game lacks is None."""

    largest_margin: int
    turn: Callable[[Any], int]
    result: Callable[[Any], int | None]
    stuck: Callable[[Any], int]
    """The margin of a position with no move. Without the hook it raises the contract's error."""
    ending: Callable[[Any], int | None]
    """The margin of a finished position, whether `result` or `stuck` ends it, and else None."""
    moves: Lister
    play: Callable[[Any, Any], Any]
    evaluate: Callable[[Work, Any, int], int]
    bounds: Callable[[Any], tuple[int, int]]
    key: Callable[[Any], Any]
    wins_now: Callable[[Any], bool] | None
    candidates: Lister | None
    promising: Lister | None
    priority: Callable[[Any, Any], int] | None
    plies_left: Callable[[Any], int] | None


def bind(start: Position, policies: Sequence[Policy], largest_margin: int) -> Game:
    """The kernels' view of the start's game. No result may be larger than `largest_margin`."""
    game = type(start)
    policies = tuple(policies)
    own_key, own_bounds, own_wins_now, own_priority, own_plies_left, own_stuck = (
        rules.hook(start, name)
        for name in ("key", "bounds", "wins_now", "priority", "plies_left", "stuck")
    )
    unknown = (-largest_margin * SPAN + 1, largest_margin * SPAN - 1)

    @boundary
    def turn(position: Any) -> int:
        player = position.turn()
        if player != 0 and player != 1:
            raise _fault(rules.turn_of, position)
        return int(player)

    def whole(position: Any, margin: Any) -> int:
        if isinstance(margin, bool | str) or margin != int(margin) or abs(margin) > MAX_MARGIN:
            raise _fault(rules.checked_margin, position, margin)
        if abs(margin) > largest_margin:
            raise GameError(
                f"The result of {rules.describe(position)} is {margin}, but a game with "
                "@hooks.wins_now is won or lost by 1. Remove the hook."
            )
        return int(margin)

    @boundary
    def result(position: Any) -> int | None:
        margin = position.result()
        return None if margin is None else whole(position, margin)

    @boundary
    def stuck(position: Any) -> int:
        if own_stuck is None:
            raise _fault(rules.stuck_result, position)
        return whole(position, own_stuck(position))

    @boundary
    def ending(position: Any) -> int | None:
        margin = result(position)
        if margin is not None:
            return margin
        for _ in position.moves():
            return None
        return stuck(position)

    @boundary
    def play(position: Any, move: Any) -> Any:
        child = position.play(unpack_move(move))
        if type(child) is not game:
            raise _fault(rules.after, position, move)
        return child

    @boundary
    def evaluate(work: Work, position: Any, player: int) -> int:
        total = 0.0
        for number, policy in enumerate(policies):
            total += work.weights[number] * policy(position, player)
        if total != total:
            raise GameError(f"The policies sum to NaN for {rules.describe(position)}.")
        return round(max(-MAX_SUM, min(MAX_SUM, total)) * SCALE)

    @boundary
    def bounds(position: Any) -> tuple[int, int]:
        if own_wins_now is not None and own_wins_now(position):
            return win_in(1), win_in(1)
        if own_bounds is None:
            return unknown
        worst, best = own_bounds(position)
        # Where play can circle, it is these limits that end a search for a win within n moves.
        return max(worst, unknown[0]), min(best, unknown[1])

    @boundary
    def key(position: Any) -> Any:
        return position if own_key is None else own_key(position)

    @boundary
    def wins_now(position: Any) -> bool:
        return own_wins_now is not None and bool(own_wins_now(position))

    @boundary
    def priority(position: Any, move: Any) -> int:
        rank = 0 if own_priority is None else own_priority(position, unpack_move(move))
        return int(max(-(2**31), min(2**31, rank)) * 256)

    @boundary
    def plies_left(position: Any) -> int:
        return 0 if own_plies_left is None else int(own_plies_left(position))

    # With margins, a move that loses at once may still lose by the least.
    own_candidates = rules.hook(start, "candidates") if largest_margin == 1 else None
    own_promising = rules.hook(start, "promising")
    return Game(
        largest_margin,
        turn,
        result,
        stuck,
        ending if own_stuck else result,
        _lister(game, None),
        play,
        evaluate,
        bounds,
        key,
        wins_now if own_wins_now else None,
        _lister(game, own_candidates) if own_candidates else None,
        _lister(game, own_promising) if own_promising else None,
        priority if own_priority else None,
        plies_left if own_plies_left else None,
    )


def _lister(game: Any, hook: Callable[[Any], Any] | None) -> Lister:
    @boundary
    def list_moves(work: Work, position: Any, top: int) -> int:
        count = 0
        for move in (hook or game.moves)(position):
            if count >= rules.MAX_MOVES:
                raise _fault(rules.legal_moves, position)
            work.moves[top + count] = pack_move(move)
            count += 1
        return top + count

    return list_moves


def _fault(check: Callable[..., Any], position: Position, *arguments: Any) -> GameError:
    """The error for a broken contract, in the words that the rest of outplay uses for it."""
    try:
        check(position, *arguments)
    except GameError as error:
        return error
    return GameError(f"The rules give different answers for {rules.describe(position)}.")

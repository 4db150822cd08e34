"""A game as the kernels see it: its methods and hooks, checked, with defaults filled in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn, TypeAlias

from outplay.compiler.errors import Outgrown
from outplay.compiler.primitives import (
    Between,
    Packed,
    PackedMove,
    Work,
    boundary,
    candidates_met,
    has_changed,
    is_same,
    kernel,
    pack,
    pack_move,
    rank_of,
    sifted,
    unpack,
    unpack_move,
)
from outplay.errors import GameError
from outplay.game import MAX_MARGIN, Position, rules
from outplay.game.consistency import ADVICE
from outplay.game.payoffs import DUEL, Form, Payoffs, payoffs_in
from outplay.hooks import SPAN, win_in
from outplay.search.margins import Margins, lifted, squeezed

HOOKS = ("candidates", "promising", "key", "wins_now", "bounds", "priority", "plies_left")
"""The questions that a game need not answer."""

OPTIONAL = (*HOOKS, "some_moves")
"""Those that need not compile."""

Lister: TypeAlias = Callable[[Work, Any, int], int]
"""Writes moves into `work.moves` from a place on, and returns the place after the last.

If the next step is luck, they are the throws, and `work.odds` has their weights."""

Questions: TypeAlias = Mapping[str, Callable[..., Any]]
"""Boundary functions, by name."""


@dataclass(frozen=True)
class GameFunctions:
    """Functions of a position. A hook that the game lacks is None."""

    largest_margin: int
    move_words: int
    turn: Callable[[Any], int]
    result: Callable[[Any], int | None]
    """The margin of a finished position in steps, whether by `result` or the `stuck` hook.
    With three or more seats it is 0."""
    payoffs: Callable[[Work, Any], None] | None
    """Writes those of a finished position into `work.payoffs`. A duel has none."""
    no_moves: Callable[[Any], NoReturn]
    """Raises the error for a position that is not finished and has no move."""
    moves: Lister
    some_moves: Callable[[Work, Any, int], tuple[int, int]] | None
    """As `sifted`: how many moves it gives, and how many candidates it has. The moves are written
    from the start if no candidate is chosen, and else from `MAX_MOVES` on."""
    play: Callable[[Any, Any], Any]
    bounds: Callable[[Any], tuple[int, int]]
    key: Callable[[Any], Any] | None
    evaluate: Any
    wins_now: Callable[[Any], bool] | None
    candidates: Lister | None
    promising: Lister | None
    priority: Callable[[Any, Any], int] | None
    plies_left: Callable[[Any], int] | None
    form: Form = DUEL
    interpreted: bool = False


def game_of(questions: Questions, margins: Margins, move_words: int = 1) -> GameFunctions:
    """The kernels' view of some questions."""
    largest_margin, own_result = margins.largest, questions["result"]
    wins_now, own_bounds = questions.get("wins_now"), questions.get("bounds")
    lowest, highest = -largest_margin * SPAN + 1, largest_margin * SPAN - 1
    is_ranked, lift = margins.ranked, margins.lift

    @kernel
    def bounds(position: Any) -> tuple[int, int]:
        if wins_now is not None and wins_now(position):
            return win_in(1), win_in(1)
        if own_bounds is None:
            return lowest, highest
        worst, best = own_bounds(position)
        worst, best = lifted(worst, best, lift)
        # Where play can circle, it is these limits that end a search for a win within n moves.
        return max(worst, lowest), min(best, highest)

    @kernel
    def result_in_steps(position: Any) -> int | None:
        margin = own_result(position)
        if margin is None:
            return None
        if not is_ranked:
            return margin + lift  # type: ignore[no-any-return]
        return squeezed(rank_of(margin)) + lift if lift else rank_of(margin)

    given: dict[str, Any] = {
        **dict.fromkeys((*OPTIONAL, "evaluate", "payoffs")),
        **questions,
        "bounds": bounds,
    }
    if is_ranked or lift:
        given["result"] = result_in_steps
    if largest_margin > 1:
        given["candidates"] = None  # With margins, a move that loses at once may lose by the least.
    return GameFunctions(largest_margin, move_words, **given, form=margins.form)


def hooks_for(form: Form) -> tuple[str, ...]:
    """Those of `HOOKS` that mean something in such a game. Any other is never asked."""
    if form.is_puzzle:
        return "key", "bounds", "priority", "plies_left"
    return HOOKS if form.is_duel else ("key",) if form.seats <= 2 else ()


def questions_of(start: Position) -> Questions:
    """All that a search can ask of the start's game."""
    game: Any = type(start)
    form, own_chance = rules.form_of(start), rules.hook(start, "chance")
    seats, players = form.seats, tuple(range(form.seats))
    own: dict[str, Any] = dict.fromkeys(HOOKS)
    own |= {name: rules.hook(start, name) for name in hooks_for(form)}
    own_key, own_wins_now, own_bounds, own_priority, own_plies_left = (
        own[name] for name in HOOKS[2:]
    )
    traces = rules.traces_of(game)
    own_stuck, by_one = rules.hook(start, "stuck"), own["wins_now"] is not None

    @boundary
    def turn(position: Packed) -> int:
        player = game.turn(unpack(position))
        if player not in players:
            raise _fault(rules.turn_of, position)
        return int(player)

    def is_throw(position: Any) -> bool:
        if own_chance is not None and (throws := own_chance(unpack(position))):
            for _ in throws:
                return True
        return False

    def checked(position: Any, given: Any) -> Any:
        if seats == 2:
            return checked_margin(position, given)
        if not isinstance(given, tuple | list) or len(given) != seats:
            raise _fault(rules.checked_result, position, given)
        for payoff in given:
            if isinstance(payoff, str) or payoff is None or not -MAX_MARGIN <= payoff <= MAX_MARGIN:
                raise _fault(rules.checked_result, position, given)
        return checked_margin(position, given[0] + 0) if seats == 1 else 0

    def checked_margin(position: Any, margin: Any) -> Any:
        if isinstance(margin, (bool, str, tuple, list)) or not -MAX_MARGIN <= margin <= MAX_MARGIN:
            raise _fault(rules.checked_margin, position, margin)
        if not by_one and own_bounds is None:
            return +margin
        size = int(margin)
        if size != margin or (by_one and not -1 <= size <= 1):
            rule = "wins_now is won or lost by 1" if by_one else "bounds ends by whole margins"
            raise GameError(
                f"The result of {rules.describe(unpack(position))} is {margin}, "
                f"but a game with @hooks.{rule}. Remove the hook."
            )
        return size

    @boundary
    def result(position: Packed) -> Any:
        margin = game.result(own := unpack(position))
        if margin is not None:
            return checked(position, margin)
        if "result" not in traces and has_changed(own, position):
            raise _traced(game, "result")
        if own_stuck is None or is_throw(position):
            return None
        for _ in game.moves(own):
            return None
        return checked(position, own_stuck(unpack(position)))

    @boundary
    def payoffs(work: Work, position: Packed) -> None:
        given = game.result(unpack(position))
        if given is None and own_stuck is not None:
            given = own_stuck(unpack(position))
        if seats == 2:
            margin = checked(position, given) if given is not None else 0
            work.payoffs[0], work.payoffs[1] = float(margin), 0.0 - margin
        elif given is not None and isinstance(given, tuple | list):
            for seat, payoff in enumerate(given):
                if seat < seats and payoff is not None:
                    work.payoffs[seat] = float(payoff)

    @boundary
    def no_moves(position: Packed) -> NoReturn:
        raise _fault(rules.stuck_result, position)

    @boundary
    def play(position: Packed, move: PackedMove) -> Packed:
        own = unpack(position)
        if "result" in traces:
            game.result(own)
        if traces and not is_throw(position):
            for _ in game.moves(own):
                pass
        child = game.play(own, unpack_move(move))
        if child is None:
            if not is_same(changed := pack(own), position) or is_throw(position):
                return changed
        elif type(child) is game:
            return pack(child)
        raise _fault(rules.after, position, unpack_move(move))

    @boundary
    def some_moves(
        work: Work, position: Packed, chosen: Annotated[int, Between(0, 2**31)]
    ) -> tuple[int, int]:
        count, top = 0, rules.MAX_MOVES if chosen else 0
        for move in sifted(game.moves, unpack(position), chosen):
            if count >= rules.MAX_MOVES:
                raise _fault(rules.legal_moves, position)
            work.moves[top + count] = pack_move(move)
            count += 1
        return count, candidates_met()

    @boundary
    def key(position: Packed) -> Any:
        return own_key(unpack(position))

    @boundary
    def wins_now(position: Packed) -> bool:
        return bool(own_wins_now(unpack(position)))

    @boundary
    def bounds(position: Packed) -> tuple[int, int]:
        worst, best = own_bounds(unpack(position))
        return worst, best

    @boundary
    def priority(position: Packed, move: PackedMove) -> int:
        rank = own_priority(unpack(position), unpack_move(move))
        return int(max(-(2**31), min(2**31, rank)) * 256)

    @boundary
    def plies_left(position: Packed) -> int:
        return int(own_plies_left(unpack(position)))

    # Those that make moves and positions come first, as they settle the types for all the rest.
    questions: dict[str, Callable[..., Any]] = {"moves": _lister(game, None), "play": play}
    questions |= {name: _lister(game, own[name]) for name in HOOKS[:2] if own[name]}
    questions |= {"result": result, "turn": turn, "no_moves": no_moves}
    hooks = (key, wins_now, bounds, priority, plies_left)
    questions |= {hook.__name__: hook for hook in hooks if own[hook.__name__]}
    questions |= {} if form.is_duel else {"payoffs": payoffs}
    return questions if traces or own_chance else questions | {"some_moves": some_moves}


def _lister(game: Any, hook: Callable[[Any], Any] | None) -> Lister:
    traces, own_chance = rules.traces_of(game), rules.hook_of(game, "chance")

    def list_throws(work: Work, position: Any, top: int) -> int:
        """How many there are, without those of no weight."""
        count = given = 0
        if own_chance is not None and (throws := own_chance(unpack(position))):
            for move, weight in throws.items() if isinstance(throws, dict) else throws:
                given += 1
                if given > rules.MAX_MOVES or not 0 <= weight <= rules.MAX_WEIGHT:
                    raise _fault(rules.throws_of, position)
                if weight > 0:
                    work.moves[top + count], work.odds[top + count] = pack_move(move), float(weight)
                    count += 1
        if given and not count:
            raise _fault(rules.throws_of, position)
        return count

    @boundary
    def list_moves(work: Work, position: Packed, top: Annotated[int, Between(0, 2**31)]) -> int:
        if own_chance is not None:
            if count := list_throws(work, position, top):
                return top + count
            work.odds[top] = 0.0
        count, own = 0, unpack(position)
        if "result" in traces:
            game.result(own)
        for move in (hook or game.moves)(own):
            if count >= rules.MAX_MOVES:
                raise _fault(rules.legal_moves, position)
            work.moves[top + count] = pack_move(move)
            count += 1
        if hook is None and not traces and has_changed(own, position):
            raise _traced(game, "moves")
        return top + count

    return list_moves


def end_of(position: Position) -> Payoffs | None:
    """As `rules.payoffs_of`, but it lists no moves unless being stuck can end the game."""
    if rules.hook(position, "stuck"):
        return rules.payoffs_of(position)
    result = rules.ask(type(position).result, position)
    return None if result is None else payoffs_in(rules.checked_result(position, result))


def _traced(game: type, question: str) -> Outgrown:
    rules.traces_of(game).add(question)
    return Outgrown()


def _fault(check: Callable[..., Any], packed: Any, *arguments: Any) -> GameError:
    """The error for a broken contract, in the words that the rest of outplay uses for it."""
    position = unpack(packed)
    try:
        check(position, *arguments)
    except GameError as error:
        return error
    return GameError(f"The rules give different answers for {rules.describe(position)}. {ADVICE}")

"""Asks compiled code and Python every question about a position, and compares their answers."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from outplay.compiler.compilation import Code
from outplay.compiler.errors import REPORT, Disagreement, Outgrown, Place
from outplay.compiler.primitives import Work, pack, pack_move, unpack, unpack_move
from outplay.compiler.runtime.build import Root
from outplay.compiler.runtime.calling import Faulted
from outplay.errors import printable
from outplay.game import Position, rules, watchdog
from outplay.game.values import key_of, same, text_of
from outplay.search.evaluation import Term, Weights, designs_in
from outplay.search.network.kernel import arbitrary_weights

_TRIED, _TRIAL_SECONDS = 24, 0.2
_LISTERS = ("moves", "some_moves", "candidates", "promising")
_OF_MOVES = ("play", "priority")
_ADVICE = f"If it takes the first of a set's members, sort them first. If not, {REPORT}"


class _Unanswered(Exception):
    """Nothing more can be learned from this position."""


class Comparison:
    """A difference gives the code up for good, and raises `Outgrown`."""

    def __init__(self, code: Code, policies: Sequence[Term], on_trial: bool = False) -> None:
        self._code, self._policies, self._on_trial = code, policies, on_trial
        self._context, self._work = code.context(), Work(code.storage)
        self._rng, self._weights = random.Random(0), Weights()
        roots = code.build.roots.items()
        self._questions = {name for name, root in roots if isinstance(root, Root)}
        if on_trial and code.base:
            self._questions -= set(code.base.functions)

    def weigh(self, weights: Weights) -> None:
        if weights is not self._weights:
            self._weights = weights
            weights.load(partial(getattr, self._work))
            weights.load(self._context.array)

    def examine(self, position: Position, left: Callable[[], float] = lambda: 1) -> None:
        """A position and one of its children, as a search keeps few of the leaves that it sees.

        Code that compiles changes nothing that outlives it, so it can safely be broken off: when
        no time is `left`, or in a loop that the search itself might never have come to.
        """
        watch = watchdog.Watch(lambda _: watchdog.LONG if left() > 0.02 else 0)
        with suppress(_Unanswered, watchdog.Overdue), watch:
            if (child := self._examine(position)) is not None:
                self._examine(child)

    def _examine(self, position: Position) -> Position | None:
        packed = self._code.build.pack(position)
        if packed is None:
            return None

        def ask(name: str, word: Any = 0) -> Any:
            return self._ask(name, position, packed, word)

        if ask("result") is not None:
            if "payoffs" in self._questions:
                ask("payoffs")
            return None
        if not (moves := ask("moves")):
            return None
        if rules.hook(position, "chance") and "moves" in self._questions:
            self._compare_odds(position, moves)
        if "some_moves" in self._questions:
            self._ask("some_moves", position, packed, 0, moves)
        # A hook is asked only where its contract says that it may be.
        names = ["turn", "key", "plies_left"]
        if not ("wins_now" in self._code.functions and ask("wins_now")):
            names += ["bounds", "candidates", "promising"]
        for name in filter(self._questions.__contains__, names):
            ask(name)
        move = self._rng.choice(moves)
        if "priority" in self._questions:
            ask("priority", move)
        if "evaluate" in self._questions:
            ask("evaluate", self._rng.randrange(rules.seats_of(position)))
        return ask("play", move)  # type: ignore[no-any-return]

    def _compare_odds(self, position: Position, moves: list[Any]) -> None:
        """Both have just listed them, each in its own order."""
        build, context, places = self._code.build, self._context, range(len(moves))
        listed = [build.move_from(context.packed("moves", at)) for at in places]
        found, expected = (
            [(own[at], odds[at]) for at in places] if odds[0] else []
            for own, odds in ((listed, context.array("odds")), (moves, self._work.odds))
        )
        if not _agree("moves", found, expected):
            self._give_up("chance", position, found, expected)

    def _ask(
        self, name: str, position: Position, packed: bytes, word: Any, known: Any = None
    ) -> Any:
        failed = False
        try:
            expected = known or self._in_python(name, position, word)
        except Outgrown:
            raise
        except Exception as error:
            expected, failed = error, True
        if name in self._questions:
            try:
                found = self._natively(name, packed, word)
            except Faulted as faulted:
                if self._on_trial and not failed:
                    self._code.recover(faulted, self._work)
                raise _Unanswered from None  # A search that comes here will deal with it.
            if name == "play" and not failed and (data := self._code.build.pack(expected)):
                expected = self._code.build.position_from(data)  # Without what is left out.
            if failed or not _agree(name, found, expected):
                self._give_up(name, position, found, expected)
        if failed:
            raise _Unanswered
        return expected

    def _in_python(self, name: str, position: Position, word: Any) -> Any:
        function, work, packed = self._code.functions[name], self._work, pack(position)
        if name in _LISTERS:
            return [unpack_move(work.moves[at]) for at in range(function(work, packed, 0))]
        if name == "evaluate":
            return function(work, packed, word)
        if name == "payoffs":
            function(work, packed)
            return list(work.payoffs)
        return unpack(function(packed, pack_move(word)) if name in _OF_MOVES else function(packed))

    def _natively(self, name: str, packed: bytes, word: Any) -> Any:
        build, context = self._code.build, self._context
        if name in _OF_MOVES:
            if (move := build.pack_move(word)) is None:
                raise _Unanswered
            return context.call(name, packed, move=move)
        # With more candidates than that, a playout lists all the moves.
        if name == "some_moves" and sum(context.call(name, packed, 0)) <= rules.MAX_MOVES:
            return list(map(build.move_from, self._one_by_one(packed)))
        answer = context.call("moves" if name == "some_moves" else name, packed, word)
        if name in _LISTERS:
            return [build.move_from(context.packed("moves", at)) for at in range(answer)]
        return list(context.array(name)) if name == "payoffs" else answer

    def _one_by_one(self, packed: bytes) -> list[bytes]:
        """Each move that a playout can draw, as often as it can."""
        context = self._context
        count, candidates = context.call("some_moves", packed, 0)
        sure = [context.packed("moves", at) for at in range(count)]
        found = list(sure)
        for chosen in range(1, candidates + 1):
            places = range(context.call("some_moves", packed, chosen)[0])
            listed = [context.packed("moves", rules.MAX_MOVES + at) for at in places]
            if listed != sure:
                at = next((n for n, move in enumerate(sure) if [move] != listed[n : n + 1]), count)
                found += listed[at : at + 1] if listed[:at] + listed[at + 1 :] == sure else listed
        return found

    def _give_up(self, name: str, position: Position, found: Any, expected: Any) -> None:
        if not self._code.is_current():
            raise _Unanswered  # A constant has changed, which the next search will see.
        name = {"some_moves": "moves", "payoffs": "result"}.get(name, name)
        what = "the policies' sum" if name == "evaluate" else name
        function: Any = self._policies[0] if name == "evaluate" else rules.hook(position, name)
        code = getattr(function or getattr(type(position), name), "__code__", None)
        shown = (printable(text_of(answer), 200) for answer in (found, expected))
        cause = "compiled, {} gives {} where Python gives {}, for {}".format(
            what, *shown, rules.describe(position)
        )
        place = Place(code.co_filename, code.co_firstlineno) if code else None
        owner = self._code.owner_of(name)
        owner.compilation.refuse(owner, Disagreement(cause, _ADVICE, place), for_good=True)
        raise Outgrown


def _agree(name: str, found: Any, expected: Any) -> bool:
    if name in _LISTERS:
        return Counter(map(key_of, found)) == Counter(map(key_of, expected))
    return same(found, expected)


def trial(policies: Sequence[Term], code: Code, positions: Sequence[Position]) -> float:
    """Try new code before any answer rests on it. Gives the seconds that one position can take."""
    if code.base and not policies:
        return 0.0
    comparison, longest, spent = Comparison(code, policies, on_trial=True), 0.0, 0.0
    networks = b"".join(map(arbitrary_weights, designs_in(policies)))
    comparison.weigh(Weights(tuple(1 + n / 4 for n in range(len(policies))), networks))
    for position in random.Random(0).sample(positions, min(len(positions), _TRIED)):
        begun = time.thread_time()
        comparison.examine(position)
        took = time.thread_time() - begun
        longest, spent = max(longest, took), spent + took
        if spent > _TRIAL_SECONDS:
            break
    return longest

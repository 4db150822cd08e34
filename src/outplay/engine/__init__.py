"""The engine: give it a position, and it finds a move, ranks the moves or solves the game."""

import copy
import dataclasses
import logging
import math
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from outplay.engine.advice import advice_to_learn
from outplay.engine.books import Book
from outplay.engine.books.finding import book_at, book_for
from outplay.engine.choosing import Policies, kernels_for, prover_for, require_solvable
from outplay.engine.limits import MAX_THREADS, Limits, read_memory, whole_number
from outplay.engine.model import Model, check_fit, meaning_of
from outplay.engine.model_files import model_for
from outplay.engine.runner import Runner, SearchJob, own_policies
from outplay.engine.staking import stakes_for
from outplay.errors import GameError, GameOver, InvalidInput, Unsolved, printable, suggestion
from outplay.game import MAX_PLIES, Move, Policy, Position, rules, watchdog
from outplay.game.payoffs import MAX_SEATS
from outplay.game.values import copy_of
from outplay.results import Analysis, Row, Solution, Statistics
from outplay.search import endings, estimating, mcts, retrograde, solver, strategy
from outplay.search import perft as counting
from outplay.search.budget import NEVER, Budget, Clock, Meter
from outplay.search.primitives import MAX_DEPTH, Halt, TooLong
from outplay.search.retrograde import GraphCache
from outplay.search.stakes import Stakes
from outplay.search.strategy import Threads

_log = logging.getLogger("outplay")

_Found = TypeVar("_Found")

Prover: TypeAlias = Callable[[Position], solver.Proof]

_SECONDS = 1.0
_A_GOOD_WHILE = 0.2

_advised = weakref.WeakSet[type]()


class Engine:
    """Searches positions of any game. It runs one search at a time; a second caller waits.

    `policies` are functions `(position, player) -> number`, or pairs of one and its weight. With
    none, the game's model is used, unless `model` is false or a search is given a `depth`; and else
    the game's own policies. `perspective` is the player whom they speak for, by default the side to
    move. `method` and `backend` override the engine's own choices. With `wait=False`, `seconds`
    counts compiling too, and Python searches for as long as that goes on. The game's book is
    consulted on the same terms as its model; `book` may also name a file.
    """

    def __init__(
        self,
        policies: Iterable[Policy | tuple[Policy, float]] | None = (),
        threads: int = 1,
        memory: str | int = "256MiB",
        *,
        perspective: int | None = None,
        method: Literal["auto", "alphabeta", "mcts", "playouts"] = "auto",
        backend: Literal["auto", "native", "python"] = "auto",
        wait: bool = True,
        model: bool = True,
        book: bool | str | os.PathLike[str] = True,
    ) -> None:
        if not isinstance(book, bool | str | os.PathLike):
            raise InvalidInput("book is True, False or the name of a file.")
        self._book = book if isinstance(book, bool) else Path(book).expanduser().absolute()
        if not isinstance(model, bool):
            raise InvalidInput("model is True or False. To use a Model, give it in policies=[...].")
        self._uses_model = model
        self._method = _one_of("method", method, ("auto", "alphabeta", "mcts", "playouts"))
        self._runner = Runner(
            whole_number("threads", threads, 1, MAX_THREADS),
            read_memory(memory),
            _one_of("backend", backend, ("auto", "native", "python")),
        )
        self.wait = wait
        self._lock = threading.Lock()
        self._last = Statistics()
        self._policies: Policies = ()
        self.perspective = _player(perspective)
        for policy in [policies] if callable(policies) else policies or ():
            self.add_policy(*policy) if isinstance(policy, tuple) else self.add_policy(policy)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the settings and the policies, and nothing that was searched."""
        fresh = {"_runner": copy.copy(self._runner), "_lock": None, "_last": Statistics()}
        return vars(self) | fresh

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_uses_model": True, "_book": True} | state, _lock=threading.Lock())

    @property
    def wait(self) -> bool:
        """Whether a search with `seconds`, and `prepare`, wait for the compiler."""
        return self._runner.waits

    @wait.setter
    def wait(self, waits: bool) -> None:
        self._runner.waits = bool(waits)

    @property
    def policies(self) -> Policies:
        """The policies that were given or added, each with its weight."""
        return self._policies

    def add_policy(self, policy: Policy, weight: float = 1) -> None:
        """Add a policy to the sum. One that is already there takes the new weight."""
        if not rules.takes(policy, 2):
            raise InvalidInput(
                "A policy is a function (position, player) -> number, and "
                f"{printable(getattr(policy, '__name__', repr(policy)))} is not."
            )
        if not isinstance(weight, int | float) or not math.isfinite(weight):
            raise InvalidInput(f"A weight is a finite number, not {printable(repr(weight))}.")
        others = [pair for pair in self._policies if pair[0] != policy]
        self._policies = (*others, (policy, weight))

    def remove_policy(self, policy: Policy) -> None:
        others = tuple(pair for pair in self._policies if pair[0] != policy)
        if len(others) == len(self._policies):
            name = printable(getattr(policy, "__name__", repr(policy)))
            raise InvalidInput(f"{name} is not one of this engine's policies.")
        self._policies = others

    @property
    def statistics(self) -> Statistics:
        """The work of the running search, or of the last. Any thread may ask."""
        run = self._runner.run
        return dataclasses.replace(
            self._last,
            nodes=sum(meter.live_nodes() for meter in run.meters),
            simulations=sum(meter.simulations for meter in run.meters),
            seconds=run.clock.elapsed() if run.seconds is None else run.seconds,
            depth=run.meters[0].depth if run.meters else 0,
            backend=run.backend,
        )

    def clear(self) -> None:
        """Forget what earlier searches have learned."""
        with self._lock:
            self._runner.clear()

    def prepare(self, position: Position) -> Literal["native", "python"]:
        """Compile now what `best_move` would, and tell which back end it will use.

        Compiling is outside every time limit, so call this before a clock starts. An engine that
        does not `wait` only starts the compiler, and tells what is ready.
        """
        position = _own(position)
        limits, policies = Limits(None, None, 10**18, None), policies_for(self, position)
        kernels = kernels_for(position, self._method, policies, None)
        job = SearchJob(position, kernels, policies, limits, lambda *_: None)
        with self._lock:
            return self._runner.prepare(job)

    def best_move(
        self,
        position: Position,
        *,
        depth: int | None = None,
        seconds: float | None = None,
        nodes: int | None = None,
        stop: threading.Event | None = None,
        perspective: int | None = None,
        seed: int | None = None,
    ) -> Move:
        """The best move found for the side to move, within the limits or else in one second.

        `seed` chooses among moves that are equally good.
        """
        limits = Limits.read(depth, seconds, nodes, stop)
        return best_row(self, position, limits, seed, perspective).move

    def analyse(
        self,
        position: Position,
        *,
        perspective: int | None = None,
        depth: int | None = None,
        seconds: float | None = None,
        nodes: int | None = None,
        stop: threading.Event | None = None,
    ) -> Analysis:
        """A row for every legal move, the mover's best first, valued for the perspective's player.

        With `depth` the values are plain minimax's to that depth. Without it, the moves that can be
        solved within the limits are solved, and the rest are estimated. If the next step is luck,
        there is a row for each throw.
        """
        limits = Limits.read(depth, seconds, nodes, stop)
        with _InTime(limits := _bounded(limits)):
            return self._search(position, limits, perspective, None, every_move=True)

    def solve(
        self,
        position: Position,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        stop: threading.Event | None = None,
    ) -> Solution:
        """The exact value for the side to move. Raises `Unsolved` if a limit comes first."""
        limits = Limits.read(None, seconds, nodes, stop)
        with _InTime(limits):
            return self._solve(position, limits)

    def _solve(self, position: Position, limits: Limits) -> Solution:
        position = _own(position)
        mover, form = rules.turn_of(position), rules.form_of(position)
        require_solvable(position)
        if payoffs := rules.payoffs_of(position):
            if form.has_chance:
                return Solution(None, None, None, None, payoffs[mover])
            return endings.ending_after(payoffs, mover, form).solution(None)

        if (book := self._consulted(position)) and (found := book.solution_of(position)):
            with self._lock:
                self._note_lookup(book)
            return found

        def search(root: Position, prove: Prover, budget: Budget) -> Solution | None:
            try:
                return prove(root).solve(budget)
            except Halt:
                return None
            except TooLong:
                raise does_not_fit() from None

        if form.has_chance:
            job = SearchJob(position, (retrograde.KERNEL,), (), limits, _expect)
            solution, work = self._prove(job)
        else:
            solution, work = self._with_solver(position, limits, search)
        if solution is None:
            raise Unsolved(
                f"Not solved after {work.nodes:,} nodes in {work.seconds:.2f} s. "
                "Raise the limit, or use analyse for an estimate."
            )
        return solution

    def _with_solver(
        self,
        position: Position,
        limits: Limits,
        work: Callable[[Position, Prover, Budget], _Found | None],
        as_in_play: bool = False,
    ) -> tuple[_Found | None, Statistics]:
        policies = policies_for(self, position) if as_in_play or solver.may_gain(position) else ()
        kernel, meaning = prover_for(position, policies), meaning_of(policies)
        kernels = kernels_for(position, self._method, policies, None) if as_in_play else (kernel,)
        if kernel not in kernels:
            return None, Statistics()
        policies = policies if as_in_play or kernel.evaluates else ()

        def search(
            root: Position, threads: Threads, graphs: GraphCache, budget: Budget
        ) -> _Found | None:
            return work(root, lambda one: solver.proof_of(one, threads, graphs, meaning), budget)

        return self._prove(SearchJob(position, kernels, policies, limits, search))

    def _prove(self, job: SearchJob[_Found | None]) -> tuple[_Found | None, Statistics]:
        with self._lock:
            self._last = Statistics(method="solver")
            found = self._runner.do(job)
            self._last = Statistics(method="solver", exact=found is not None)
            return found, self.statistics

    def _consulted(self, position: Position) -> Book | None:
        """The book, for a search that has the solver."""
        if self._book is False or (self._book is True and self._policies):
            return None
        book = book_for(position) if self._book is True else book_at(self._book, position)
        if book:
            book.check_at(position)
        return book

    def _note_lookup(self, book: Book) -> None:
        asked: Any = self._runner.backend
        self._runner.rest(book.backend if asked == "auto" else asked)
        self._last = Statistics(method="solver", exact=True, book=True)

    def _search(
        self,
        position: Position,
        limits: Limits,
        perspective: int | None,
        seed: int | None,
        every_move: bool,
        is_level: bool = False,
    ) -> Analysis:
        position = _own(position)
        if rules.result_of(position) is not None:
            raise GameOver("The game is over, so there is no move to find.")
        mover, form = rules.turn_of(position), rules.form_of(position)
        if not every_move and rules.is_throw(position):
            raise InvalidInput("The next step is a throw, so there is no move to choose.")
        chosen = _player(self.perspective if perspective is None else perspective)
        player = mover if chosen is None else chosen
        if player != mover and (form.seats != 2 or player > 1):
            sides = "0 or 1" if form.seats == 2 else f"that of the side to move, {mover},"
            raise InvalidInput(f"perspective must be {sides} in this game, not {player}.")
        policies = policies_for(self, position, None if is_level else limits.depth)
        kernels = kernels_for(position, self._method, policies, limits.depth)
        in_tree = mcts.KERNEL in kernels or mcts.GUIDED in kernels
        meaning = None if mcts.KERNEL in kernels else meaning_of(policies)

        book = self._consulted(position) if len(kernels) > 1 else None
        weighed = policies * kernels[-1].evaluates
        stakes = Stakes() if form.is_duel else stakes_for(position, weighed, bool(limits.depth))
        known, strict = book or endings.nothing_known, bool(limits.seconds) and not self.wait
        question = strategy.Question(
            position, player, limits.depth, seed, meaning, known, stakes, strict
        )

        def search(
            root: Position, threads: Threads, graphs: GraphCache, budget: Budget
        ) -> list[Row]:
            asked = dataclasses.replace(question, position=root)
            if not form.is_duel:
                return estimating.rows_for(asked, threads, graphs, budget, every_move)
            if every_move:
                return strategy.analyse(asked, threads, graphs, budget)
            return [strategy.best_move(asked, threads, graphs, budget)]

        with self._lock:
            deadline = NEVER if limits.seconds is None else int(limits.seconds * 1e6)
            budget = Budget(Meter(), Clock(limits.stop), deadline=deadline)
            if book and (rows := strategy.looked_up(question, book.margins, every_move, budget)):
                self._note_lookup(book)
            else:
                self._last = Statistics(method="mcts" if in_tree else "alphabeta")
                basis = None if form.is_duel else (player, stakes)
                rows = self._runner.do(
                    SearchJob(position, kernels, policies, limits, search, basis)
                )
                if all(row.exact for row in rows):
                    method = "solver" if len(kernels) > 1 else self._last.method
                    self._last = Statistics(method=method, exact=True)
            work = self.statistics
        if not policies and self._method == "auto":
            _advise_learning(position, rows, work)
        rows = rows if player == mover else list(map(_turned, rows))
        if meaning and form.is_duel:
            rows = [_with_chance(row, meaning.unit, in_tree) for row in rows]
        analysis = Analysis(rows)
        analysis.position, analysis.perspective = copy_of(position), player
        return analysis


def best_row(
    engine: Engine, position: Position, limits: Limits, seed: int | None, side: int | None = None
) -> Row:
    """`best_move`, with its value and whether that is proven."""
    with _InTime(limits := _bounded(limits)):
        return engine._search(position, limits, side, seed, every_move=False)[0]


def analyse_as_level(engine: Engine, position: Position, limits: Limits) -> Analysis:
    """`analyse` for the side to move, with the game's model even if the limits have a depth."""
    with _InTime(limits := _bounded(limits)):
        mover = rules.turn_of(position)
        return engine._search(position, limits, mover, None, every_move=True, is_level=True)


def with_solver(
    engine: Engine,
    position: Position,
    limits: Limits,
    work: Callable[[Position, Prover, Budget], _Found | None],
    as_in_play: bool = False,
) -> _Found | None:
    """Give some work the solver, on each of the engine's threads. The first one's answer counts.

    The work is given the position, or its stand-in, and is begun again if a kernel is rebuilt.
    `as_in_play` keeps to the tables of `analyse`, and gives None if that has no solver.
    """
    with _InTime(limits):
        return engine._with_solver(_own(position), limits, work, as_in_play)[0]


def book_of(engine: Engine, position: Position) -> Book | None:
    """The book that the engine consults in this game."""
    return None if engine._method in ("mcts", "playouts") else engine._consulted(position)


def has_chances(engine: Engine, position: Position) -> bool:
    """After `solve` in a game of chance: whether every win is by 1, so `expected` tells them."""
    if not rules.hook(position, "chance") or rules.result_of(position) is not None:
        return False
    book = book_of(engine, position) if engine.statistics.book else None
    return (book.margins if book else engine._runner.graphs.margins).largest == 1


def _expect(root: Position, _: Threads, graphs: GraphCache, budget: Budget) -> Solution | None:
    try:
        found = estimating.solution_of(root, graphs, budget)
    except Halt:
        return None
    if found is None:
        raise Unsolved(
            "A game of chance is solved by listing all its positions, and these do not fit in "
            "the engine's memory. Give it more, or use analyse."
        )
    return found


def does_not_fit() -> Unsolved:
    return Unsolved(
        f"Play can circle or last over {MAX_PLIES:,} moves, and its positions "
        "do not fit in the engine's memory. Give it more, or use analyse."
    )


def policies_for(engine: Engine, position: Position, depth: int | None = None) -> Policies:
    """The policies that the engine sums in this game, each with its weight."""
    for policy, _ in engine.policies:
        if isinstance(policy, Model):
            check_fit(policy, position)
    wanted = engine._uses_model and depth is None and not engine.policies
    if wanted and (model := model_for(position)):
        return ((model, 1),)
    return engine.policies or own_policies(position)


def perft(
    position: Position, depth: int, *, backend: Literal["auto", "native", "python"] = "auto"
) -> int:
    """The number of lines of play of that length. A finished game is not extended."""
    position = _own(position)
    depth = whole_number("depth", depth, 0, MAX_DEPTH)
    runner = Runner(1, 0, _one_of("backend", backend, ("auto", "native", "python")))
    if depth == 0:
        return 1

    def count(root: Position, threads: Threads, graphs: GraphCache, budget: Budget) -> int:
        return counting.count_lines(root, depth, threads[counting.KERNEL], budget)

    return runner.do(
        SearchJob(position, (counting.KERNEL,), (), Limits(depth, None, None, None), count)
    )


def _own(position: Position) -> Position:
    """A copy, which stays as it is whatever the caller does to theirs."""
    rules.check_position(position)
    with rules.blaming_the_game():
        return copy_of(position)


def _bounded(limits: Limits) -> Limits:
    given = limits.depth or limits.seconds or limits.nodes
    return limits if given else dataclasses.replace(limits, seconds=_SECONDS)


class _InTime(watchdog.Watch):
    """Within it, a user's code cannot hold a search up for good once its time is over."""

    def __init__(self, limits: Limits) -> None:
        end, stop = (
            time.monotonic() + (limits.seconds or math.inf),
            limits.stop or threading.Event(),
        )
        super().__init__(
            lambda _: watchdog.LONG if stop.is_set() or time.monotonic() > end else None
        )

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        super().__exit__(kind, error, trace)
        if isinstance(error, watchdog.Overdue):
            raise GameError(
                f"{error.place}: this was still running {watchdog.LONG:g} s after the time was up. "
                "Look for a loop or a recursion that does not end. "
                "If it fills a table, do that when the file is loaded."
            ) from None


def _turned(row: Row) -> Row:
    """A row for the other player."""
    outcome = {"win": "loss", "loss": "win"}.get(row.outcome or "", row.outcome)
    margin = None if row.margin is None else -row.margin
    chance = None if row.chance is None else 1 - row.chance
    return Row(row.move, row.line, 0 - row.value, row.exact, outcome, margin, row.plies, chance)  # type: ignore[arg-type]


def _with_chance(row: Row, unit: float, is_expected_result: bool) -> Row:
    if row.outcome:
        return row
    expected = row.value if is_expected_result else math.tanh(row.value / unit)
    return dataclasses.replace(row, chance=(1 + expected) / 2)


def _advise_learning(position: Position, rows: list[Row], work: Statistics) -> None:
    """Once for a game, if a good while of random games has told little."""
    game = type(position)
    if work.seconds < _A_GOOD_WHILE or rows[0].outcome or rows[0].exact or game in _advised:
        return
    if advice := advice_to_learn(position, work.simulations / work.seconds):
        _advised.add(game)
        _log.info("%s", advice)


def _player(perspective: int | None) -> int | None:
    return (
        None if perspective is None else whole_number("perspective", perspective, 0, MAX_SEATS - 1)
    )


def _one_of(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise InvalidInput(
            f'Unknown {name} "{printable(str(value))}". {suggestion(str(value), choices)}'
        )
    return value

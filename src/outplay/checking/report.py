"""Runs the probes over a game's positions, and gathers what they find."""

import itertools
import operator
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from outplay import notation
from outplay.checking import backends, baggage, contract, coverage, hangs, speed_hooks, timing
from outplay.checking.lines import Line, Probe, nearest_first, random_game, shortest, timer
from outplay.engine.advice import advice_to_learn
from outplay.errors import InvalidInput, OutplayError, printable
from outplay.game import MAX_PLIES, Position, rules, watchdog
from outplay.game.payoffs import winner_of
from outplay.game.values import copy_of, key_of, same, text_of
from outplay.search.bindings import HOOKS
from outplay.search.size import is_small_game

_Item = TypeVar("_Item")

_NEAR_A_GAME = 10
_READ_BACK = 60
_SHOWN_OPENING = 6
_SHORTENING_SECONDS = 3.0
_PROFILED_SECONDS = 0.4
_FATAL = ("mutation", "rules", "endless")
"""After one of these, nothing else that the game says can be trusted."""


@dataclass(frozen=True)
class Problem:
    """A fault, and the moves from the start to a position that shows it."""

    kind: str
    message: str
    moves: tuple[str, ...]
    shortest: bool
    """Whether it is certain that no fewer moves show it."""


@dataclass(frozen=True)
class Note:
    """Something that is no fault, and is worth knowing."""

    kind: str
    message: str


@dataclass
class Report:
    """What `check` found. The back end is None if the rules are too broken to try it."""

    problems: list[Problem] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unjudged: list[Note] = field(default_factory=list)
    """The checks and hooks of which too little was seen to pass them."""
    games: int = 0
    positions: int = 0
    solved: int = 0
    """The positions whose exact values were worked out, to hold the hooks to."""
    results: tuple[int, ...] = (0, 0, 0)
    """The random games that each seat won, and last those that none did alone."""
    plies: float = 0
    """Their mean length."""
    backend: backends.Backend | None = None
    cause: str | None = None
    """Why the game is not native."""
    speeds: dict[backends.Backend, float] = field(default_factory=dict)
    """Positions in a second of the processor's time."""
    shares: list[timing.Share] = field(default_factory=list)
    """Where the native time goes."""


class _Broken(Exception):
    """A fatal problem has been found."""


def check(
    start: Position,
    *,
    games: int = 200,
    seconds: float = 8,
    seed: int = 0,
    backend: backends.Backend = "native",
) -> Report:
    """Probe the positions near the start and those of random games, for about that many seconds.

    They are the processor's seconds, so a busy machine sees as much.
    With `backend="python"` nothing is compiled.
    """
    if games < 1 or not seconds > 0:
        raise InvalidInput("The number of games and the seconds must be more than 0.")
    rules.check_position(start)
    examination = _Examination(copy_of(start), random.Random(seed))
    try:
        with hangs.pausing_regexes(), hangs.watch():
            examination.near_the_start(games * _NEAR_A_GAME, seconds * 0.15)
            examination.random_games(games, seconds * 0.35)
            examination.endgames(seconds * 0.2)
            examination.equal_boards(seconds * 0.3)
        examination.engines(backend, seconds * 0.2)
        examination.native_time(min(_PROFILED_SECONDS, seconds / 2))
        examination.own_up()
    except watchdog.Overdue as overdue:
        examination.note("rules", hangs.complaint(overdue), examination.line, False)
    except _Broken:
        pass
    return examination.report


def _guarded(probe: Probe, position: Position) -> str | None:
    try:
        with rules.blaming_the_game():
            return probe(position)
    except OutplayError as error:
        return str(error)


def _within(seconds: float, items: Iterable[_Item]) -> Iterator[_Item]:
    """The first item, and the others for as long as there is time."""
    has_time = timer(seconds)
    for item in items:
        yield item
        if not has_time():
            return


class _Examination:
    def __init__(self, start: Position, rng: random.Random) -> None:
        self.start, self.rng, self.report = start, rng, Report()
        self.form = rules.form_of(start)
        self.line: Line = ()
        """The moves to the position in hand."""
        self.values = speed_hooks.ValueProbes(self.form)
        self.played: list[list[tuple[Position, Line]]] = []
        self.solvable: list[tuple[Position, Line]] = []
        self.seen: set[Hashable] = set()
        self.near: list[tuple[Position, Line]] = []
        self.whole = False
        """Whether every position of the game has been probed."""
        self.counts = Counter[str]()
        self.thorough = {"rules": partial(contract.lawful, children=rules.MAX_MOVES)}
        self.probes: dict[str, Probe] = {
            "mutation": contract.unchanging,
            "rules": contract.lawful,
            "view": contract.drawn,
            "notation": partial(contract.notated, start),
            "policy": contract.evaluated,
            "wins_now": speed_hooks.wins_now,
            "candidates": speed_hooks.candidates,
            "promising": speed_hooks.promising,
            "priority": speed_hooks.priority,
            "plies_left": speed_hooks.plies_left,
        }

    def near_the_start(self, positions: int, seconds: float) -> None:
        has_time = timer(seconds)
        for position, line in nearest_first(self.start):
            if self.near and (len(self.near) >= positions or not has_time()):
                return
            self.near.append((position, line))
            self.visit(position, line, self.probes | self.thorough)
        self.whole = True

    def random_games(self, games: int, seconds: float) -> None:
        winners = Counter[int | None]()
        has_time, patient = timer(seconds), timer(3 * seconds)
        for number in _within(seconds, range(games)):
            steps: list[tuple[Position, Line]] = []
            try:
                for position, line in random_game(self.start, self.rng, number % 4 == 1):
                    steps.append((position, line))
                    # Slow rules may not fit one game in. Its end is still worth a look.
                    if has_time() or rules.result_of(position) is not None:
                        self.visit(position, line, self.probes)
                    elif not patient():
                        break
            except OutplayError as error:
                self.probe(*steps[-1], self.thorough)
                self.note("rules", str(error), steps[-1][1], False)
                raise _Broken from None
            self.played.append(steps)
            if len(steps) > MAX_PLIES or rules.result_of(steps[-1][0]) is not None:
                winners[self.winner_in(steps)] += 1
                self.report.games += 1
            self.counts["result"] += rules.result_of(steps[-1][0]) is not None
        self.report.results = tuple(winners[seat] for seat in (*range(self.form.seats), None))
        self.report.plies = sum(len(steps) - 1 for steps in self.played) / len(self.played)
        # Random moves seldom solve a puzzle, or end a long race of many players.
        is_stuck = not self.counts["result"] and self.form.is_duel
        if is_stuck and all(len(steps) > MAX_PLIES for steps in self.played):
            self.endless(
                f"None of {len(self.played)} random games ended within {MAX_PLIES:,} moves. "
                "These moves come back to an earlier position. Does result() ever give a result?",
                min(map(_to_first_repeat, self.played), key=len),
            )

    def winner_in(self, steps: list[tuple[Position, Line]]) -> int | None:
        position, line = steps[-1]
        if payoffs := rules.payoffs_of(position):
            return winner_of(payoffs)
        # Where play can circle, random moves may wander for long, and that is no fault.
        if self.form.is_duel and len({key_of(position) for position, _ in steps}) == len(steps):
            self.endless(
                f"A game went on for {MAX_PLIES:,} moves, the limit, with no result and no "
                f"repetition. It had come to {rules.describe(position)}.",
                line,
            )
        return None

    def endless(self, message: str, line: Line) -> None:
        self.note("endless", message, line, False)
        # It may be a counter or a history that keeps a repetition from being seen.
        self.equal_boards(_SHORTENING_SECONDS)
        raise _Broken

    def endgames(self, seconds: float) -> None:
        """Work back from the end of each game as far as it can be solved, and probe all below."""
        reference = self.values.reference
        probes = {"bounds": self.values.bounds, "key": self.values.key}
        probed: set[Hashable] = set()
        has_time, reference.has_time = timer(seconds), timer(2 * seconds)
        for steps in _within(seconds, self.played):
            root = None
            for position, self.line in reversed(steps[-40:]):
                self.probe(position, self.line, {"rules": self.values.work_out})
                if key_of(position) not in reference.scores:
                    self.probe(position, self.line, probes)
                    break
                root = position, self.line
                if not has_time():
                    break
            if root:
                self.solvable.append(root)
                for position, line in itertools.islice(nearest_first(root[0]), self.values.LIMIT):
                    if (key := key_of(position)) not in probed:
                        probed.add(key)
                        self.probe(position, root[1] + line, probes)
        self.report.solved = len(reference.scores)

    def equal_boards(self, seconds: float) -> None:
        notes = self.report.notes
        with suppress(OutplayError), rules.blaming_the_game():
            found, done = baggage.find_baggage(self.near, self.played, seconds)
            notes += [Note("baggage", self.baggage_words(one)) for one in found]
            if not done:
                words = "time ran out in the search for attributes that keep equal boards apart"
                self.report.unjudged.append(Note("baggage", words))
        if not rules.hook(self.start, "position_text"):
            games = [steps[:_READ_BACK] for steps in self.played[:3]]
            ends = [steps[at][0] for steps in games for at in (len(steps) // 2, -1)]
            faults = (_guarded(partial(contract.read_back, self.start), end) for end in ends)
            if fault := next(filter(None, faults), None):
                advice = "To begin a game from such a position, mark position_text and from_text."
                notes.append(Note("position_text", f"{printable(fault, 300)} {advice}"))

    def baggage_words(self, found: baggage.Baggage) -> str:
        names = printable(", ".join(found.attributes), 200)
        one, other = map(self.texts, found.lines)
        shared = len(list(itertools.takewhile(bool, map(operator.eq, one, other))))
        cut = shared if shared > _SHOWN_OPENING else 0
        first, second = ("… " * bool(cut) + " ".join(texts[cut:]) for texts in (one, other))
        return (
            f"Equal boards are not recognised, as they differ in {names}. The positions after "
            f'"{printable(first, 200)}" and "{printable(second, 200)}" are two such, and all that '
            "were tried played alike. So searches repeat their work, and a repetition may be "
            "missed. Keep what the rules do not need outside the position, and a dict in one order."
        )

    def own_up(self) -> None:
        report, counts = self.report, self.counts
        counts.update(self.values.counts, rules=report.positions)
        faulty = {problem.kind for problem in report.problems}
        short = coverage.unjudged(self.start, counts, self.whole, report.backend == "native")
        hooked = [name for name in HOOKS if rules.hook(self.start, name)]
        if idle := [name for name in hooked if speed_hooks.is_idle(self.start, name)]:
            words = f"No search of a game with {self.form} asks {', '.join(idle)}."
            report.notes.append(Note("hooks", words))
        report.unjudged[:0] = [Note(*one) for one in short if one[0] not in faulty]

    def engines(self, backend: backends.Backend, seconds: float) -> None:
        engines, report = backends.BothBackends(self.values.reference, backend), self.report
        with backends.warnings_kept() as warnings:
            try:
                report.backend = engines.fastest.prepare(self.start)
                if self.can_search:
                    is_solved = self.form.is_duel or self.form.is_puzzle
                    engines.counts.update({"solver": 0} if is_solved else {}, compiled=0)
                    for position, line in _within(seconds / 2, self.solvable):
                        self.probe(position, line, {"solver": engines.solves})
                    if report.backend == "native":
                        games = self.rng.choices(self.played, k=min(4 * len(self.played), 100))
                        sample = map(self.rng.choice, games)
                        # The first comparison compiles, which is not counted.
                        self.probe(self.start, (), {"compiled": engines.agree})
                        for position, line in _within(seconds, sample):
                            self.probe(position, line, {"compiled": engines.agree})
                for timed in dict.fromkeys((report.backend, "python")):
                    report.speeds[timed] = backends.speed(self.start, timed)
            except OutplayError as error:
                self.note("rules", str(error), (), False)
        self.counts.update(engines.counts)
        if warnings:
            report.backend, report.cause = "python", warnings[0]
            report.speeds.pop("native", None)
        speed = max(report.speeds.values(), default=0)
        is_big = speed and report.plies and not self.whole and not is_small_game(self.start)
        if is_big and (advice := advice_to_learn(self.start, speed / report.plies)):
            report.notes.append(Note("strength", advice))

    def native_time(self, seconds: float) -> None:
        report = self.report
        if report.backend != "native" or not self.can_search:
            return
        try:
            with rules.blaming_the_game():
                report.shares = timing.shares_of(self.start, seconds)
        except OutplayError as error:
            return self.note("rules", str(error), (), False)
        if not report.shares:
            words = f"fewer than {timing.FEWEST_SAMPLES} samples of the native code were taken"
            report.unjudged.append(Note("time", words))

    @property
    def can_search(self) -> bool:
        """A faulty hook or policy has been named already, and the engine would repeat it."""
        return not {problem.kind for problem in self.report.problems} - {"notation", "view"}

    def visit(self, position: Position, line: Line, probes: Mapping[str, Probe]) -> None:
        if (key := key_of(position)) not in self.seen:
            self.report.positions += 1
            self.probe(position, line, probes)
            self.seen.add(key)
            # A hook that raises has been named by its probe.
            with suppress(OutplayError), rules.blaming_the_game():
                self.counts.update(speed_hooks.tried(position))

    def probe(self, position: Position, line: Line, probes: Mapping[str, Probe]) -> None:
        """Note the first fault of each kind."""
        self.line = line
        for kind, probe in probes.items():
            if any(problem.kind == kind for problem in self.report.problems):
                continue
            if fault := _guarded(probe, position):
                guarded = partial(_guarded, probe)
                shorter, there, certain = shortest(self.start, line, guarded, _SHORTENING_SECONDS)
                self.note(kind, there or fault, shorter if there else line, certain)
                if kind in _FATAL:
                    raise _Broken

    def note(self, kind: str, message: str, line: Line, certain: bool) -> None:
        self.report.problems.append(Problem(kind, message, self.texts(line), certain))

    def texts(self, line: Line) -> tuple[str, ...]:
        """The line in the game's notation, or as bare moves if that would not lead back to it."""
        try:
            texts = notation.line_texts(self.start, line)
            read = notation.read_moves(self.start, " ".join(texts))
            if len(read) == len(line) and all(map(same, read, line)):
                return tuple(texts)
        except (OutplayError, watchdog.Overdue):
            pass
        return tuple(text_of(move).replace(" ", "") for move in line)


def _to_first_repeat(steps: list[tuple[Position, Line]]) -> Line:
    seen: set[Hashable] = set()
    for position, line in steps:
        if key_of(position) in seen:
            return line
        seen.add(key_of(position))
    return steps[-1][1]

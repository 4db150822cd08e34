"""Runs the probes over a game's positions, and gathers what they find."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from outplay import notation
from outplay.checking import backends, contract, hangs, speed_hooks
from outplay.checking.lines import Line, Probe, nearest_first, random_game, shortest
from outplay.errors import InvalidInput, OutplayError
from outplay.game import MAX_PLIES, Position, rules

_Item = TypeVar("_Item")

_NEAR_A_GAME = 10
_SHORTENING_SECONDS = 3.0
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


@dataclass
class Report:
    """What `check` found. The back end is None if the rules are too broken to try it."""

    problems: list[Problem] = field(default_factory=list)
    games: int = 0
    positions: int = 0
    solved: int = 0
    """The positions whose exact values were worked out, to hold the hooks to."""
    results: tuple[int, int, int] = (0, 0, 0)
    """The random games won by the first player, won by the second, and drawn."""
    plies: float = 0
    """Their mean length."""
    backend: backends.Backend | None = None
    cause: str | None = None
    """Why the game is not native."""
    speeds: dict[backends.Backend, float] = field(default_factory=dict)
    """Positions a second."""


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

    With `backend="python"` nothing is compiled.
    """
    if games < 1 or not seconds > 0:
        raise InvalidInput("The number of games and the seconds must be more than 0.")
    rules.check_position(start)
    examination = _Examination(start, random.Random(seed))
    try:
        with hangs.watching(start):
            examination.near_the_start(games * _NEAR_A_GAME, seconds * 0.15)
            examination.random_games(games, seconds * 0.45)
            examination.endgames(seconds * 0.2)
        examination.engines(backend, seconds * 0.2)
    except hangs.Hung as hung:
        examination.note("rules", str(hung), examination.line, False)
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
    deadline = time.monotonic() + seconds
    for item in items:
        yield item
        if time.monotonic() > deadline:
            return


class _Examination:
    def __init__(self, start: Position, rng: random.Random) -> None:
        self.start, self.rng, self.report = start, rng, Report()
        self.line: Line = ()
        """The moves to the position in hand."""
        self.values = speed_hooks.ValueProbes()
        self.played: list[list[tuple[Position, Line]]] = []
        self.solvable: list[tuple[Position, Line]] = []
        self.seen: set[Position] = set()
        self.thorough = {"rules": partial(contract.lawful, start, children=rules.MAX_MOVES)}
        self.probes: dict[str, Probe] = {
            "mutation": contract.unchanging,
            "rules": partial(contract.lawful, start),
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
        near = itertools.islice(nearest_first(self.start), min(positions, 10**9))
        for position, line in _within(seconds, near):
            self.visit(position, line, self.probes | self.thorough)

    def random_games(self, games: int, seconds: float) -> None:
        margins: list[int] = []
        for number in _within(seconds, range(games)):
            steps: list[tuple[Position, Line]] = []
            try:
                for position, line in random_game(self.start, self.rng, number % 4 == 1):
                    steps.append((position, line))
                    self.visit(position, line, self.probes)
            except OutplayError as error:
                self.probe(*steps[-1], self.thorough)
                self.note("rules", str(error), steps[-1][1], False)
                raise _Broken from None
            self.played.append(steps)
            margins.append(self.margin_of(steps))
            self.report.games += 1
        signs = Counter((margin > 0) - (margin < 0) for margin in margins)
        self.report.results = (signs[1], signs[-1], signs[0])
        self.report.plies = sum(len(steps) - 1 for steps in self.played) / len(self.played)
        if all(rules.result_of(steps[-1][0]) is None for steps in self.played):
            self.endless(
                f"None of {len(self.played)} random games ended within {MAX_PLIES:,} moves. "
                "These moves come back to an earlier position. Does result() ever give a result?",
                min(map(_to_first_repeat, self.played), key=len),
            )

    def margin_of(self, steps: list[tuple[Position, Line]]) -> int:
        position, line = steps[-1]
        margin = rules.result_of(position)
        if margin is None and max(Counter(position for position, _ in steps).values()) < 3:
            self.endless(
                f"A game went on for {MAX_PLIES:,} moves, the limit, with no result and no draw by "
                f"repetition. It had come to {rules.describe(position)}.",
                line,
            )
        return margin or 0

    def endless(self, message: str, line: Line) -> None:
        self.note("endless", message, line, False)
        raise _Broken

    def endgames(self, seconds: float) -> None:
        """Work back from the end of each game as far as it can be solved, and probe all below."""
        reference = self.values.reference
        probes = {"bounds": self.values.bounds, "key": self.values.key}
        probed: set[Position] = set()
        for steps in _within(seconds, self.played):
            root = None
            for position, self.line in reversed(steps[-40:]):
                self.probe(position, self.line, {"rules": self.values.work_out})
                if position not in reference.scores:
                    self.probe(position, self.line, probes)
                    break
                root = position, self.line
            if root:
                self.solvable.append(root)
                for position, line in itertools.islice(nearest_first(root[0]), self.values.LIMIT):
                    if position not in probed:
                        probed.add(position)
                        self.probe(position, root[1] + line, probes)
        self.report.solved = len(reference.scores)

    def engines(self, backend: backends.Backend, seconds: float) -> None:
        engines, report = backends.BothBackends(self.values.reference, backend), self.report
        with backends.warnings_kept() as warnings:
            try:
                report.backend = engines.fastest.prepare(self.start)
                # A faulty hook or policy has been named already, and the engine would repeat it.
                if not {problem.kind for problem in report.problems} - {"notation", "view"}:
                    for position, line in _within(seconds / 2, self.solvable):
                        self.probe(position, line, {"solver": engines.solves})
                    if report.backend == "native":
                        games = self.rng.choices(self.played, k=min(4 * report.games, 100))
                        sample = map(self.rng.choice, games)
                        for position, line in _within(seconds, sample):
                            self.probe(position, line, {"compiled": engines.agree})
                for timed in dict.fromkeys((report.backend, "python")):
                    report.speeds[timed] = backends.speed(self.start, timed)
            except OutplayError as error:
                self.note("rules", str(error), (), False)
        if warnings:
            report.backend, report.cause = "python", warnings[0]
            report.speeds.pop("native", None)

    def visit(self, position: Position, line: Line, probes: Mapping[str, Probe]) -> None:
        if position not in self.seen:
            self.report.positions += 1
            self.probe(position, line, probes)
            self.seen.add(position)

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
            if tuple(notation.read_moves(self.start, " ".join(texts))) == line:
                return tuple(texts)
        except (OutplayError, hangs.Hung):
            pass
        return tuple(repr(move).replace(" ", "") for move in line)


def _to_first_repeat(steps: list[tuple[Position, Line]]) -> Line:
    seen: set[Position] = set()
    for position, line in steps:
        if position in seen:
            return line
        seen.add(position)
    return steps[-1][1]

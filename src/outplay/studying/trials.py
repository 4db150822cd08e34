"""The games of a study, as a worker plays them."""

import random
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple, TypeAlias

from outplay import notation
from outplay.coach.values import solution_words, values_of
from outplay.engine import Engine, best_row, has_chances
from outplay.engine.limits import Limits
from outplay.errors import Unsolved
from outplay.game import Move, Position, rules
from outplay.game.payoffs import Payoffs
from outplay.loading import GameSpec, find_maker, start_of
from outplay.match.dice import Dice
from outplay.match.scoresheet import Scoresheet
from outplay.match.words import step_text
from outplay.results import Row
from outplay.workers.sources import Sources, Unpacked

Kind: TypeAlias = Literal["solving", "even", "opening", "hasty", "random"]
"""The last two are pairs of games with the same throws, in which a careful player and the weaker
one that is named change places, as in `arena.singling`."""

HASTE = 8
"""A hasty player thinks so many times less."""

SURE = 0.9
"""The chance of winning at which a game counts as decided."""

_NODES = {"native": 100_000, "python": 2_000}
_SOLVING_NODES = {"native": 200_000_000, "python": 300_000}
_SHARES: dict[str | None, float] = {"win": 1, "draw": 0.5, "loss": 0}


class Trial(NamedTuple):
    variant: int
    kind: Kind
    number: int


class Game(NamedTuple):
    """What is kept of a game."""

    payoffs: Payoffs
    is_finished: bool
    """False if it was ended for its length."""
    moves: int
    """Those that were chosen, and not thrown."""
    choices: float
    """The mean number of legal moves."""
    doubts: tuple[int, ...]
    """For each seat, the moves until it was sure of winning and stayed so."""
    opening: tuple[int, str] | None
    """The first real choice: whose it was, and what was chosen."""
    line: str
    nodes: int


class Exact(NamedTuple):
    """What perfect play gives the seat that begins."""

    seat: int
    words: str
    share: float | None
    """Its chance of winning, with a draw as a half."""
    openings: tuple[tuple[str, str, float | None], ...]
    """Best first: each first move, its value in words and its chance; or none at all."""


Outcome: TypeAlias = tuple[Game, ...] | Exact | None


@dataclass(frozen=True)
class Trials:
    """The job."""

    variants: tuple[GameSpec, ...]
    sources: Sources
    seed: int
    nodes: int | None
    memory: str
    solving_seconds: float | None

    def start(self) -> "_Runner":
        return _Runner(self)


class _Runner:
    def __init__(self, job: Trials) -> None:
        self._job, self._files, self._stop = job, Unpacked(job.sources), threading.Event()
        self._tables: dict[int, _Table] = {}
        self._last: int | None = None
        self._maker = cache(self._find_maker)

    def _find_maker(self, variant: int) -> Callable[[], Position]:
        """A file is run once, as each run would make a new class."""
        game = self._files.game(self._job.variants[variant])
        return partial(start_of, find_maker(game.name), game.name, game.parameters)

    def run(self, trial: Trial) -> Outcome:
        job, (variant, kind, number) = self._job, trial
        # Loading it again tells the engine whose model to use, where variants share a class.
        if variant != self._last:
            self._last, start = variant, self._maker(variant)()
            if variant not in self._tables:
                self._tables[variant] = _Table(start, job.nodes, self._stop)
        table = self._tables[variant]
        if kind == "solving":
            return _solved(table.start, job.memory, job.solving_seconds, self._stop)
        seed, seats = f"{job.seed}/{kind}/{number}", rules.seats_of(table.start)
        if kind in ("even", "opening"):
            return (table.play([1] * seats, seed, seed, number if kind == "opening" else None),)
        weaker, singled = 1 / HASTE if kind == "hasty" else 0, number % seats
        return tuple(
            table.play([own if n == singled else rest for n in range(seats)], seed, f"{seed}/{own}")
            for own, rest in ((1, weaker), (weaker, 1))
        )

    def close(self) -> None:
        self._stop.set()
        self._files.close()


class _Table:
    def __init__(self, start: Position, nodes: int | None, stop: threading.Event) -> None:
        # A book would make the hasty player as good as the careful one.
        self.start, self._engine = start, Engine(memory="16MiB", backend="native", book=False)
        self._nodes, self._stop = nodes or _NODES[self._engine.prepare(start)], stop

    def play(
        self, efforts: Sequence[float], luck: str, seed: str, opening: int | None = None
    ) -> Game:
        """A seat with no effort moves at random. `opening` numbers the first real choice."""
        rng, sheet = random.Random(seed), Scoresheet.of(self.start).with_dice(Dice.of(luck))
        counts, first = list[int](), None
        sure_since: list[int | None] = [None] * len(efforts)
        while (seat := sheet.turn) is not None:
            moves = rules.legal_moves(sheet.position)
            move = rng.choice(moves)
            if len(moves) > 1 and first is None and opening is not None:
                move = moves[opening % len(moves)]
            elif len(moves) > 1 and efforts[seat]:
                row = self._search(sheet.position, efforts[seat], rng)
                move, since = row.move, sure_since[seat]
                is_sure = self._chance(row) >= SURE
                sure_since[seat] = (len(counts) if since is None else since) if is_sure else None
            if len(moves) > 1:
                first = first or (seat, _label(sheet, move))
            counts.append(len(moves))
            sheet = sheet.after(move)
        assert sheet.result
        return Game(
            sheet.result.payoffs,
            sheet.result.reason != "length",
            len(counts),
            sum(counts) / max(1, len(counts)),
            tuple(len(counts) if since is None else since for since in sure_since),
            first,
            repr(sheet.stored()),
            self._nodes,
        )

    def _search(self, position: Position, effort: float, rng: random.Random) -> Row:
        """Its size varies, or a search that has no luck in it would play one game for ever."""
        nodes = max(1, round(self._nodes * effort * 2 ** rng.uniform(-1, 1)))
        return best_row(
            self._engine, position, Limits(None, None, nodes, self._stop), rng.getrandbits(32)
        )

    def _chance(self, row: Row) -> float:
        if row.outcome or row.chance is not None:
            return row.chance or row.outcome == "win"
        return (1 + row.value) / 2 if self._engine.statistics.simulations else 0


def _label(sheet: Scoresheet, move: Move) -> str:
    text = notation.move_text(sheet.position, move)
    if not sheet.history or sheet.throwers[-1] is None:
        return text
    return f"{step_text(notation.move_text(sheet.positions[-2], sheet.history[-1]), True)} {text}"


def _solved(
    start: Position, memory: str, seconds: float | None, stop: threading.Event
) -> Exact | None:
    form, engine = rules.form_of(start), Engine(memory=memory)
    if form.seats > 2:
        return None
    # With a number of seconds as well as nodes, the analysis can use what the solver has found.
    nodes = _SOLVING_NODES[Engine(backend="native").prepare(start)]
    with suppress(Unsolved):
        solution = engine.solve(start, seconds=seconds or 1e9, nodes=nodes, stop=stop)
        is_plain = has_chances(engine, start) and form.seats == 2
        share = (1 + solution.expected) / 2 if is_plain else _SHARES.get(solution.outcome)
        words = solution_words(solution, form, is_plain)
        openings: list[tuple[str, str, float | None]] = []
        if len(rules.legal_moves(start)) > 1 and rules.has_choice(start):
            rows = engine.analyse(start, seconds=seconds or 1e9, nodes=nodes, stop=stop)
            for value in values_of(rows) if all(row.exact for row in rows) else ():
                openings.append((value.text, value.words, _SHARES.get(value.outcome, value.chance)))
        return Exact(
            rules.turn_of(start), words, share if form.seats == 2 else None, tuple(openings)
        )
    return None

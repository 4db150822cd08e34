"""Probes of the engine on a game: compiled against interpreted, and both against the rules."""

import logging
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from outplay import notation
from outplay.checking.reference import Reference, margin_and_plies
from outplay.engine import Engine, perft
from outplay.errors import Unsolved
from outplay.game import Position, rules
from outplay.game.moves import ByMove

Backend = Literal["native", "python"]

_LEAVES = 500
_SOLVER_NODES = 100_000
_TIMED = 0.1


@contextmanager
def warnings_kept() -> Iterator[list[str]]:
    """Collect the engine's warnings in place of showing them, as the report gives the cause."""
    kept: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            kept.append(record.getMessage())
        return record.levelno < logging.WARNING

    log = logging.getLogger("outplay")
    log.addFilter(keep)
    try:
        yield kept
    finally:
        log.removeFilter(keep)


class BothBackends:
    """An engine on each back end."""

    def __init__(self, reference: Reference, backend: Backend) -> None:
        self.reference = reference
        self.counts = Counter[str]()
        """How many positions each probe has judged."""
        self.fastest = Engine(backend=backend, memory="16MiB", book=False)
        self.python = Engine(backend="python", memory="16MiB", book=False)

    def agree(self, position: Position) -> str | None:
        """Both back ends count the same positions, and give each move the same value."""
        if not (width := len(rules.legal_moves(position))):
            return None
        depth = max(depth for depth in range(1, 5) if depth == 1 or (width + 1) ** depth <= _LEAVES)
        native = perft(position, depth + 1 if width < 30 else depth, backend="native")
        python = perft(position, depth + 1 if width < 30 else depth, backend="python")
        if native != python:
            return f"Compiled, perft counts {native:,} positions, and interpreted {python:,}."
        compiled, interpreted = (
            ByMove((row.move, row.value) for row in engine.analyse(position, depth=depth))
            for engine in (self.fastest, self.python)
        )
        self.counts["compiled"] += 1
        for move in rules.legal_moves(position):
            if abs(compiled.get(move, math.inf) - interpreted.get(move, 0)) > 1e-6:
                return (
                    f"At depth {depth}, {notation.move_text(position, move)} is worth "
                    f"{compiled.get(move)} compiled and {interpreted.get(move)} interpreted."
                )
        return None

    def solves(self, position: Position) -> str | None:
        """The solver, with all of the game's hooks, finds what the rules alone give."""
        score = self.reference.score(position, 0)
        # With chance, the reference's plain sweeps are less sure than the solver's.
        if score is None or self.reference.form.has_chance or rules.result_of(position) is not None:
            return None
        margin, plies = margin_and_plies(score, self.reference.margins)
        with suppress(Unsolved):
            found = self.fastest.solve(position, nodes=_SOLVER_NODES)
            self.counts["solver"] += 1
            if found.margin != margin or found.plies not in (plies, None):
                return (
                    f"The solver finds a margin of {found.margin} in {found.plies} plies, but by "
                    f"the rules alone best play gives {self.reference.in_words(score)}."
                )
        return None


def speed(start: Position, backend: Backend) -> float:
    """The positions that perft makes, judges and lists the moves of in a processor's second."""

    def timed(depth: int) -> tuple[int, float]:
        before = time.process_time()
        return perft(start, depth, backend=backend), max(time.process_time() - before, 1e-6)

    timed(1)
    leaves, took = timed(1)
    # A native call first asks the rules in Python, and slow ones would hide the compiled code.
    made, fixed = 1, took if backend == "native" else 0.0
    for depth in range(2, 64):
        work = took - fixed
        if not leaves or work > max(_TIMED, fixed) or work * (made + leaves) / made > 20 * _TIMED:
            break
        # The last ply's moves are counted and not played, so they are no measure of work.
        made += leaves
        leaves, took = timed(depth)
    return made / (took - fixed if took > 2 * fixed else took)

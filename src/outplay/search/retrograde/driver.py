"""The driver of retrograde analysis: a graph's memory, the order of its phases, and its threads."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from outplay.compiler.runtime.memory import Memory, too_much_memory
from outplay.errors import GameError
from outplay.game import Position, rules, watchdog
from outplay.game.consistency import ADVICE
from outplay.game.rules import MAX_MOVES
from outplay.game.values import key_of
from outplay.search import endings
from outplay.search.budget import NEVER, Budget, Meter, SearchThread
from outplay.search.endings import Ending
from outplay.search.margins import Margins
from outplay.search.primitives import Halt
from outplay.search.retrograde import kernel
from outplay.search.retrograde.kernel import ENTER, LINK, LIST, PLACE, SPAN, SPREAD, SWEEP
from outplay.search.retrograde.numbering import BITS, COUNT, LIMIT, MERGES, SLOTS, Full

_log = logging.getLogger("outplay")

SOLVED = -1

_FIRST_LIMIT = 4096
_WIDE = 2048
"""The fewest positions that are worth sharing out between threads."""
_LARGE = 2**16
_MANY_SWEEPS = 12

_Span = list[int]
"""From one number up, or down, to just before another."""


@dataclass
class Stage:
    """How far a graph has come. With its arrays, that is all there is to it."""

    phase: int = LIST
    spans: list[_Span] = field(default_factory=list)
    """What is left of the round in hand."""
    is_shared: bool = False
    """Whether they can be done in any order."""
    rounds: list[list[int]] = field(default_factory=list)
    """Where each round of the listing began, and whether it was a single level."""
    moves: int = 0
    ends: int = 0
    sweeps: int = 0


class Graph:
    """Every position that can be reached from a root. It is built a budget at a time."""

    _MORE_BYTES = 0
    """For each position."""

    def __init__(
        self, root: Position, workers: Sequence[SearchThread], room: int, merges: bool = True
    ) -> None:
        """If it `merges`, one position stands for all that have its `key`."""
        self.workers, self.room, self.stage = workers, room, Stage()
        self.arrays: dict[str, Any] = {}
        self.is_full = False
        self._root = workers[0].admit(root)
        self._unindexed: list[_Span] = []
        self._is_native = workers[0].position_bytes > 0
        # A cell, and a slot in an index that is four fifths full; or Python's objects.
        self._size = 13 + (workers[0].position_bytes or 2 * rules.size_of(key_of(root)) + 200)
        self._size += self._MORE_BYTES
        self.capacity = max(1, min(room // self._size, kernel.NOBODY - 3))
        self._allot("state", 8 * 2 * COUNT)
        self._allot("cells", 8 * self.capacity)
        self._allot("positions", workers[0].position_bytes * self.capacity)
        self.state = self.arrays["state"].words(0, 2 * COUNT)
        self.state[MERGES] = merges
        self._new_index(_FIRST_LIMIT)
        self._ask(self._root, kernel.ADD)

    @property
    def count(self) -> int:
        """The positions so far, finished ones too."""
        return int(self.state[COUNT])

    @property
    def is_solved(self) -> bool:
        return self.stage.phase == SOLVED and not self._unindexed

    @property
    def is_large(self) -> bool:
        return self.state[LIMIT] > _LARGE and self._is_native

    @property
    def margins(self) -> Margins:
        """Those of its scores."""
        return self.workers[0].margins

    @property
    def merges(self) -> bool:
        return bool(self.state[MERGES])

    def reaches(self, position: Position) -> bool:
        """Whether finishing this graph is the way to solve the position."""
        number = self._ask(self.workers[0].admit(position), kernel.FIND)
        # Until a new index is filled there is no telling, and the work so far is worth keeping.
        return number == 0 if self.is_full else number >= 0 or bool(self._unindexed)

    def ending_of(self, position: Position) -> Ending | None:
        """A `Lookup`, once the graph is solved."""
        number = self._ask(self.workers[0].admit(position), kernel.FIND) if self.is_solved else -1
        return None if number < 0 else self.ending_at(number)

    def ending_at(self, number: int) -> Ending:
        score = kernel.score_in(self.arrays["cells"].words(8 * number, 1)[0])
        size = -(-abs(score) // SPAN)
        steps, plies = size if score > 0 else -size, size * SPAN - abs(score)
        return endings.ending_at(self.margins, steps, plies or None)

    def complete(self, budget: Budget) -> bool:
        """List and solve. False if the graph outgrows its room; `Halt` if out of budget."""
        while not (self.is_solved or self.is_full):
            try:
                self._carry_out(ENTER, self._unindexed, True, budget)
                self._carry_out(self.stage.phase, self.stage.spans, self.stage.is_shared, budget)
                self._go_on()
            except Full:
                self.is_full = self.state[LIMIT] == self.capacity
                if not self.is_full:
                    self._new_index(2 * self.state[LIMIT])
            except kernel.Unlisted:
                raise GameError(f"A move has led to two different positions. {ADVICE}") from None
        return self.is_solved

    def _new_index(self, limit: int) -> None:
        """For up to so many positions. It is filled when the work goes on."""
        state = self.state
        limit = state[LIMIT] = min(limit, self.capacity) if self._is_native else self.capacity
        state[SLOTS], state[BITS] = limit * 5 // 4 + len(self.workers), (limit + 2).bit_length()
        self._allot("index", 4 * state[SLOTS] * self._is_native)
        self._unindexed = self._parts(0, self.count)
        for name in ("index", "cells", "positions") if self.is_large else ():
            self.arrays[name].use_huge_pages()

    def _make_room_for_parents(self) -> bool:
        """False if there is none."""
        stage, sizes = self.stage, self._sizes_for_parents()
        if self.count * self._size + sum(sizes) > self.room or stage.moves >= 2**31 - 2:
            return False
        for name, size in zip(("parents", "seeds"), sizes, strict=True):
            self._allot(name, size)
            self.arrays[name].use_huge_pages()
        return True

    def contents(self) -> dict[str, memoryview]:
        """The bytes that are in use, of all that cannot be made again but Python's positions."""
        sizes = {"cells": 8 * self.count, "positions": self.workers[0].position_bytes * self.count}
        sizes |= self._sizes()
        return {name: self.arrays[name].bytes[:size] for name, size in sizes.items() if size}

    def _sizes(self) -> dict[str, int]:
        """Of the further arrays that this stage uses."""
        sizes = self._sizes_for_parents()
        return {"parents": sizes[0], "seeds": sizes[1]} if self.stage.phase >= PLACE else {}

    def _make_room_for_stage(self) -> bool:
        return self.stage.phase < PLACE or self._make_room_for_parents()

    def resume(self, stage: Stage, state: Sequence[int]) -> bool:
        """Become a graph that had come so far, but for its `contents`. False if it cannot fit."""
        self.stage = stage
        for place, word in enumerate(state):
            self.state[place] = word
        if self.count > self.capacity:
            return False
        self._new_index(max(_FIRST_LIMIT, self.count + self.count // 8))
        return self._make_room_for_stage()

    def release(self, *names: str) -> None:
        for name in names:
            self._allot(name, 8)

    def _sizes_for_parents(self) -> tuple[int, int]:
        return 4 * (self.stage.moves + 1), 8 * (self.stage.ends + 1)

    def _allot(self, name: str, size: int) -> None:
        """With no size it is a dict, for Python."""
        try:
            self.arrays[name] = Memory(size) if size else {}
        except (OSError, MemoryError):
            raise too_much_memory(size) from None
        for worker in self.workers:
            worker.share(name, self.arrays[name])

    def _go_on(self) -> None:
        """Begin the next round or phase."""
        stage, state = self.stage, self.state
        if stage.phase == SOLVED:
            return
        if stage.phase == LIST and (first := state[kernel.LEVEL]) < self.count:
            state[kernel.LEVEL] = self.count
            is_wide = self.count - first >= _WIDE
            stage.rounds.append([first, is_wide])
            self._begin(LIST, first, self.count, is_wide)
        elif stage.phase == LIST and state[kernel.CIRCLES] and self._make_room_for_parents():
            self.arrays["parents"].words(0, 1, "I")[0] = 1
            self._begin(PLACE, 0, self.count, False)
        elif stage.phase == PLACE:
            self._begin(LINK, 0, self.count, True)
        elif stage.phase == LINK:
            state[kernel.HEAD] = state[kernel.NEXT] = kernel.NOBODY
            self._begin(SPREAD, 0, 1, False)
        elif stage.phase in (LIST, SWEEP) and not state[kernel.CIRCLES] and stage.rounds:
            end, (first, is_wide) = state[kernel.LEVEL], stage.rounds.pop()
            state[kernel.LEVEL] = first
            self._begin(SWEEP, end - 1, first - 1, bool(is_wide))
        elif state[kernel.CIRCLES] and (stage.phase == LIST or state[kernel.CHANGED]):
            self._sweep_again()
        else:
            self.release("parents", "seeds")
            stage.phase = SOLVED

    def _sweep_again(self) -> None:
        """Up and down in turn, as a value travels any distance in the direction of a sweep."""
        self.stage.sweeps += 1
        self.state[kernel.CHANGED] = 0
        ends = (self.count - 1, -1) if self.stage.sweeps % 2 else (0, self.count)
        self._begin(SWEEP, *ends, True)
        if self.stage.sweeps == _MANY_SWEEPS and self.count > _LARGE:
            more = self.count * self._size + sum(self._sizes_for_parents()) - self.room
            _log.info("With %s MiB more memory this would be solved far sooner.", more // 2**19 + 1)

    def _begin(self, phase: int, at: int, end: int, is_shared: bool) -> None:
        stage = self.stage
        stage.phase, stage.is_shared = phase, is_shared
        stage.spans = self._parts(at, end) if is_shared else [[at, end]]

    def _parts(self, at: int, end: int) -> list[_Span]:
        """The first to be done is the last."""
        step = max(_WIDE // 2, abs(end - at) // (16 * len(self.workers))) * (1 if at < end else -1)
        edges = [*range(at, end, step), end]
        return [edges[n : n + 2] for n in reversed(range(len(edges) - 1))]

    def _carry_out(self, phase: int, spans: list[_Span], is_shared: bool, budget: Budget) -> None:
        """Until no span is left. What is halted is put back."""
        # The last of the nodes go to one thread, as shares of them could leave some unspent.
        most = min(len(spans), (budget.nodes - budget.meter.nodes) // MAX_MOVES) if is_shared else 1
        workers = self.workers[: max(1, most)]
        narrow = _WIDE if phase == LIST and not is_shared else -NEVER
        tallies, errors = list[tuple[int, int]](), list[BaseException]()

        def work(worker: SearchThread, own: Budget) -> None:
            counters = worker.counters
            counters[kernel.MOVES] = counters[kernel.ENDS] = 0
            while not errors and (span := _taken_from(spans)):
                counters[kernel.AT], counters[kernel.END] = span
                try:
                    own.run(worker, self._root, phase, narrow)
                except BaseException as error:
                    errors.append(error)
                    spans.append([counters[kernel.AT], counters[kernel.END]])
            tallies.append((counters[kernel.MOVES], counters[kernel.ENDS]))

        if len(workers) > 1:
            _together(work, workers, budget)
        elif spans:
            work(workers[0], budget)
        for moves, ends in tallies if phase == LIST else ():
            self.stage.moves, self.stage.ends = self.stage.moves + moves, self.stage.ends + ends
        if errors:
            raise min(errors, key=lambda error: isinstance(error, Halt | Full))

    def _ask(self, position: Any, phase: int) -> int:
        return Budget(Meter(), int).run(self.workers[0], position, phase, 0, free=True)


def _taken_from(spans: list[_Span]) -> _Span | None:
    try:
        return spans.pop()
    except IndexError:  # Another thread may take the last at any moment.
        return None


def _together(work: Any, workers: Sequence[SearchThread], budget: Budget) -> None:
    """Each on a thread of its own, with an equal share of the nodes."""
    nodes = (budget.nodes - budget.meter.nodes) // len(workers)
    shares = [replace(budget, meter=Meter(), nodes=nodes) for _ in workers]

    def watched(worker: SearchThread, share: Budget) -> None:
        with watchdog.Watch(lambda _: watchdog.LONG if share.clock() >= share.deadline else None):
            work(worker, share)

    with ThreadPoolExecutor(len(workers), "outplay") as pool:
        list(pool.map(watched, workers, shares))
    budget.meter.nodes += sum(share.meter.nodes for share in shares)

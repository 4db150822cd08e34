"""The book of an opening: the last ply is solved, and the earlier ones follow from it."""

import logging
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from outplay.arena.journal import Journal, field, header_of
from outplay.bookmaking.order import Order, plain_key
from outplay.bookmaking.solvers import ClusterSolvers, Entries, LocalSolvers, find_easy
from outplay.bookmaking.walk import Node, walk
from outplay.engine.books import Book, keys
from outplay.errors import InvalidInput
from outplay.files.locking import locked
from outplay.files.reading import short_name
from outplay.game import Position, rules
from outplay.game.values import key_of
from outplay.search import endings
from outplay.search.bindings import end_of
from outplay.search.endings import Ending

_log = logging.getLogger("outplay")

_Line = tuple[int, Ending | int]
"""A key with its ending, or with the nodes within which it has been found to be easy."""


def make(order: Order, solvers: LocalSolvers | ClusterSolvers, earlier: Book | None) -> None:
    """What an earlier book of the same rules holds is not solved again."""
    levels, positions = _list(order)
    path = order.beside("journal")
    found = header_of(path) or {}
    if found.get("format") == "outplay-book" and found.get("rules") != order.subject:
        with locked(path):
            path.unlink()
        _log.warning("The rules have changed since %s was begun, so it is dropped.", path.name)
    with closing(Journal(path, "book", {"rules": order.subject}, _read_line)) as journal:
        if journal.entries:
            _log.info("Resuming from %s.", short_name(path))
        opening = _Opening(order, solvers, journal, earlier)
        for level in reversed(levels):
            opening.settle(level)
        # A new entry can be a best move of a position that has been passed, so go round again.
        while order.follow and len(opening.entries) < opening.follow():
            pass
    backend = solvers.backend or (earlier.backend if earlier else "native")
    order.save_entries(opening.entries, positions=positions, merges=False, backend=backend)
    path.unlink()


def _list(order: Order) -> tuple[list[list[Node]], int]:
    """The unfinished positions that are first met at each ply, and the count of all."""
    assert order.plies is not None
    most = order.memory // (2 * rules.size_of(key_of(order.start)) + 400)
    levels, sizes, positions = list[list[Node]](), [0], 0
    order.status = lambda: f"listing ply {len(sizes) - 1}, {positions:,} positions"
    for total, visit in enumerate(walk(order.start, plain_key, order.plies, merges=False)):
        if visit.ply == len(sizes):
            total += _least_to_come(sizes, order.plies - visit.ply + 1)
            sizes.append(0)
        if total > most:
            raise InvalidInput(
                f"{order.plies} plies have more than the {most:,} positions that fit in --memory. "
                "Ask for fewer."
            )
        if not (visit.is_first or visit.is_over or order.has_hook):
            raise keys.indistinct(visit.node.position)
        sizes[-1] += 1
        positions += visit.is_first
        if visit.is_first and not visit.is_over:
            levels += [[] for _ in range(visit.ply + 1 - len(levels))]
            levels[-1].append(visit.node)
    return levels, positions


def _least_to_come(sizes: list[int], plies: int) -> int:
    """The positions in the next few plies, even if their growth should halve with each."""
    size, growth, total = float(sizes[-1]), sizes[-1] / sizes[-2:][0], 0.0
    for _ in range(min(plies, 3) if growth > 2 else 0):
        growth = (growth + 1) / 2
        size *= growth
        total += size
    return int(total)


class _Opening:
    def __init__(
        self,
        order: Order,
        solvers: LocalSolvers | ClusterSolvers,
        journal: Journal[_Line],
        earlier: Book | None,
    ) -> None:
        self._order, self._solvers, self._journal, self._earlier = order, solvers, journal, earlier
        self.entries: dict[int, Ending] = {}
        """Those of the book."""
        self._proven: dict[int, Ending] = {}
        self._easy = set[int]()
        for key, fact in journal.entries:
            if isinstance(fact, Ending):
                self._note(key, fact)
            elif fact == order.follow:
                self._easy.add(key)

    def settle(self, level: Sequence[Node]) -> None:
        """Enter each of these positions, and a best move. Those of later plies are entered."""
        unknown = [node for node in level if not self._enter(node.position)]
        self._solve(unknown, f"solving ply {len(level[0].line())}" if level else "")

    def follow(self) -> int:
        """Go on wherever one side has kept to the book, has not lost, and needs it still.

        Gives how many entries there then are.
        """
        level, seen = [(side, Node(self._order.start)) for side in (0, 1)], set()
        while level:
            turns = (node for side, node in level if rules.turn_of(node.position) == side)
            doubts = {plain_key(node.position): node for node in turns if self._needs_help(node)}
            self._help(list(doubts.values()), f"following ply {len(level[0][1].line())}")
            level, onward = [], level
            for side, child in ((s, child) for s, node in onward for child in self._next(s, node)):
                if (side, key := plain_key(child.position)) not in seen:
                    seen.add((side, key))
                    level.append((side, child))
        return len(self.entries)

    def _needs_help(self, node: Node) -> bool:
        known, position = self._entered(node.position), node.position
        is_lost = known and known.margin < 0
        return not (is_lost or plain_key(position) in self._easy or self._enter(position))

    def _help(self, nodes: list[Node], label: str) -> None:
        hard, report = [], self._reporter(label, len(nodes))

        def tell(node: Node, is_easy: bool) -> None:
            report()
            if is_easy:
                self._easy.add(key := plain_key(node.position))
                self._journal.add(_line(key, {"easy": self._order.follow}))
            else:
                hard.append(node)

        find_easy(self._order, nodes, tell)
        self._solve(hard, label)

    def _next(self, side: int, node: Node) -> Iterator[Node]:
        position, children = node.position, node.children()
        if rules.turn_of(position) == side:
            known = self._entered(position)
            is_past = len(node.line()) >= (self._order.plies or 0) - 1
            if is_past and known and known.margin < 0:
                return
            moves = endings.best_moves(position, rules.legal_moves(position), self._entered)
            children = (Node(rules.after(position, move), node, move) for move in moves)
        yield from (child for child in children if end_of(child.position) is None)

    def _solve(self, nodes: list[Node], label: str) -> None:
        report = self._reporter(label, len(nodes))

        def keep(entries: Entries) -> None:
            report()
            for key, ending in entries:
                self._journal.add(_line(key, ending._asdict()))
                self._note(key, ending)

        self._solvers.solve(nodes, keep)
        for node in nodes:
            if not self._enter(node.position):
                raise keys.untrue(node.position)

    def _reporter(self, label: str, total: int) -> Callable[[], None]:
        """What it gives is called for each position that is done."""
        began, done = time.monotonic(), 0

        def status() -> str:
            minutes = done and (time.monotonic() - began) * (total - done) / done / 60
            left = f", about {minutes:,.0f} min to go" if minutes >= 1 else ""
            return f"{label}, {done:,} of {total:,}{left}"

        def report() -> None:
            nonlocal done
            done += 1

        self._order.status = status
        return report

    def _note(self, key: int, ending: Ending) -> None:
        if key not in self._proven or ending.plies:
            self._proven[key] = ending

    def _entered(self, position: Position) -> Ending | None:
        return self.entries.get(plain_key(position))

    def _known(self, position: Position) -> Ending | None:
        key = plain_key(position)
        found = self.entries.get(key) or self._proven.get(key)
        return found or (self._earlier(position) if self._earlier else None)

    def _enter(self, position: Position) -> bool:
        """False unless both its value and a best move are known."""
        if not (best := self._known(position)):
            moves = rules.legal_moves(position)
            found = [endings.ending_of_move(position, move, self._known) for move in moves]
            if not all(found):
                return False
            best = self._proven[plain_key(position)] = endings.best_of(filter(None, found))
        if not (solution := endings.solution_of(position, self._known)):
            return False
        self.entries[plain_key(position)] = best
        child = rules.after(position, solution.move)
        if end_of(child) is None and (ending := self._known(child)):
            self.entries[plain_key(child)] = ending
        return True


def _line(key: int, fact: dict[str, Any]) -> dict[str, Any]:
    fields = {"key": hex(key), **fact}
    return fields | {"check": zlib.crc32(repr(fields).encode())}


def _read_line(fields: dict[str, Any]) -> _Line:
    key = int(field(fields, "key", str), 16)
    fact = {name: fields[name] for name in fields if name not in ("key", "check")}
    if _line(key, fact) != fields:
        raise ValueError(fields)
    return key, fact["easy"] if "easy" in fact else Ending(**fact)

"""Goes through a game's positions in Python, breadth first, each with the moves that lead to it."""

from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import NamedTuple

from outplay.errors import GameError
from outplay.game import Move, Position, rules
from outplay.game.values import key_of
from outplay.search.bindings import end_of


class Node(NamedTuple):
    position: Position
    parent: "Node | None" = None
    move: Move = None

    def children(self) -> Iterator["Node"]:
        for move in rules.legal_moves(self.position):
            yield Node(rules.after(self.position, move), self, move)

    def line(self) -> list[Move]:
        moves, node = [], self
        while node.parent:
            moves.append(node.move)
            node = node.parent
        return moves[::-1]


class Visit(NamedTuple):
    ply: int
    node: Node
    key: Hashable
    is_over: bool
    is_first: bool
    """False if another position with this key has come before."""


def walk(
    start: Position, key: Callable[[Position], Hashable], plies: int | None, merges: bool
) -> Iterator[Visit]:
    """Unless it `merges` those with one key, it goes on from each: their moves may lead apart."""
    level, positions, keys = [Node(start)], set[Hashable](), set[Hashable]()
    for ply in count() if plies is None else range(plies + 1):
        unfinished = []
        for node in (child for parent in level for child in parent.children()) if ply else level:
            if not merges:
                if (whole := key_of(node.position)) in positions:
                    continue
                positions.add(whole)
            is_over = end_of(node.position) is not None
            found = key_of_an_end(node.position, key) if is_over else key(node.position)
            is_first = found not in keys
            if is_first or not merges:
                keys.add(found)
                unfinished += [node] * (not is_over)
                yield Visit(ply, node, found, is_over, is_first)
        if not (level := unfinished):
            return


def key_of_an_end(position: Position, key: Callable[[Position], Hashable]) -> Hashable:
    """It serves only to count them, and a `key` hook need not answer for a finished position."""
    try:
        return key(position), "over"
    except GameError:
        return key_of(position), "apart"

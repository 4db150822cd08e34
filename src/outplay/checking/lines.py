"""Ways to reach a game's positions: in order of depth, by random play, and by a shorter line."""

import random
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from outplay import notation
from outplay.errors import OutplayError
from outplay.game import Move, Position, rules
from outplay.game.playouts import playout
from outplay.game.values import key_of

Line: TypeAlias = tuple[Move, ...]

Probe: TypeAlias = Callable[[Position], str | None]
"""Says what is wrong with a position, if anything."""


def nearest_first(start: Position) -> Iterator[tuple[Position, Line]]:
    """Every position once, with a shortest line to it. Each is given before it is played from."""
    yield start, ()
    seen, waiting = {key_of(start)}, deque[tuple[Position, Line]]([(start, ())])
    while waiting:
        position, line = waiting.popleft()
        with suppress(OutplayError, TypeError):
            for move in rules.legal_moves(position):
                child = rules.after(position, move)
                if (key := key_of(child)) not in seen:
                    seen.add(key)
                    waiting.append((child, (*line, move)))
                    yield waiting[-1]


def random_game(
    start: Position, rng: random.Random, saving_zero: bool = False
) -> Iterator[tuple[Position, Line]]:
    """The positions of a random game, up to its end or the longest line that a search follows.

    `saving_zero` plays move 0 only when it must, since code that takes 0 for "no move" fails there.
    """

    def choices(position: Position) -> list[Move]:
        moves = rules.legal_moves(position)
        return [move for move in moves if not (saving_zero and key_of(move) == 0)] or moves

    line: Line = ()
    yield start, line
    for ply in playout(start, rng, choices=choices):
        yield ply.position, (line := (*line, ply.move))


def some(moves: Sequence[Move], limit: int) -> list[Move]:
    """A spread of the moves that is the same each time."""
    if len(moves) <= limit:
        return list(moves)
    return [moves[0], *random.Random(len(moves)).sample(moves[1:-1], limit - 2), moves[-1]]


def shortest(start: Position, line: Line, probe: Probe, seconds: float) -> tuple[Line, str, bool]:
    """The shortest line that is found to a position where the probe objects, as at `line`'s end.

    With it come the objection and whether it is certain that no line is shorter.
    """
    deadline = time.process_time() + seconds / 2
    for position, nearer in nearest_first(start):
        if len(nearer) < len(line) and (fault := probe(position)):
            return nearer, fault, True
        if len(nearer) >= len(line) or time.process_time() > deadline:
            certain = len(nearer) >= len(line)
            break
    else:
        certain = True

    deadline = time.process_time() + seconds / 2
    shrinking = not certain
    while shrinking:
        shrinking = False
        for trial in _cuts(line):
            if time.process_time() > deadline:
                break
            if _fault_after(start, trial, probe):
                line, shrinking = trial, True
                break
    return line, _fault_after(start, line, probe) or "", certain


def _cuts(line: Line) -> Iterator[Line]:
    """The line less a run of moves, or less one move of each player."""
    for size in (len(line) // 4 * 2, len(line) // 8 * 2, 2, 1):
        for at in range(len(line) - size, -1, -1) if size else ():
            yield line[:at] + line[at + size :]
    for first in range(len(line)):
        for second in range(first + 3, len(line), 2):
            yield line[:first] + line[first + 1 : second] + line[second + 1 :]


def _fault_after(start: Position, line: Line, probe: Probe) -> str | None:
    try:
        position = notation.replay(start, line)
    except OutplayError:
        return None
    return probe(position)

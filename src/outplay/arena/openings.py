"""The first moves of an arena's games. Without them, two engines would play one game for ever."""

import math
import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from outplay import notation, rules
from outplay.arena.seats import plain
from outplay.engine import Engine
from outplay.errors import InvalidInput, OutplayError, Unsolved, printable
from outplay.game import Move, Position

MAX_PLIES = 200
MAX_BYTES = 10_000_000

Opening = tuple[Move, ...]

_LINES = 10_000
_SAMPLES = 20
_MISSES = 300
"""After this many draws in a row that give nothing new, the game is taken to have no more."""
_GLANCE = 5000
"""The nodes spent on finding that an opening is already won."""


def usual_plies(start: Position) -> int:
    """Enough random moves for some ten thousand lines, but at most a quarter of a game."""
    chance, lengths, enough = random.Random(0), 0, 0
    for _ in range(_SAMPLES):
        position, lines, length = start, 1, 0
        while length < 48 and (moves := _choices(position)):
            enough += lines < _LINES
            lines *= len(moves)
            position, length = rules.after(position, chance.choice(moves)), length + 1
        lengths += length
    return min(math.ceil(enough / _SAMPLES), round(lengths / _SAMPLES / 4))


def _choices(position: Position) -> list[Move]:
    """On a wide board, a move far from the action would vary nothing."""
    moves, promising = rules.legal_moves(position), rules.hook(position, "promising")
    if not (moves and promising):
        return moves
    with rules.blaming_the_game():
        wanted = set(promising(position))
    return [move for move in moves if move in wanted] or moves


def random_openings(start: Position, plies: int, seed: int) -> Iterator[Opening]:
    """Openings without end, each to another position for as long as there is one.

    One that a short search proves won is left out, unless all are: both players would win it once.
    """
    chance, engine = random.Random(f"openings/{seed}"), Engine(memory="1MiB")
    seen: set[Position] = set()
    fair: list[Opening] = []
    decided: list[Opening] = []
    misses = 0
    while misses < _MISSES:
        misses += 1
        position, line = start, list[Move]()
        while len(line) < plies and (moves := _choices(position)):
            line.append(chance.choice(moves))
            position = rules.after(position, line[-1])
        if position in seen or rules.result_of(position) is not None:
            continue
        seen.add(position)
        opening = tuple(map(plain, line))
        if line and _is_decided(engine, position):
            decided.append(opening)
        else:
            misses = 0
            fair.append(opening)
            yield opening
    if not (fair or decided):
        raise InvalidInput(f"Random games are over within {plies} moves. Give fewer --plies.")
    yield from cycle(fair or decided)


def _is_decided(engine: Engine, position: Position) -> bool:
    try:
        return engine.solve(position, nodes=_GLANCE).outcome != "draw"
    except Unsolved:
        return False


def read_openings(start: Position, path: Path) -> tuple[Opening, ...]:
    """A file with the moves of one opening on each line. `#` begins a comment."""
    name = printable(str(path), 200)
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InvalidInput(f"{name} is over {MAX_BYTES:,} bytes, the limit.")
    wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    openings = []
    for number, line in enumerate(
        data.decode("utf-16" if wide else "utf-8", "replace").splitlines()
    ):
        try:
            if moves := notation.read_moves(start, line.partition("#")[0].replace('"', " ")):
                if rules.result_of(notation.replay(start, moves)) is not None:
                    raise InvalidInput("These moves end the game, so nothing is left to play.")
                openings.append(tuple(map(plain, moves)))
        except OutplayError as error:
            raise InvalidInput(f"{name}, line {number + 1}: {error}") from None
    if not openings:
        raise InvalidInput(f"{name} has no opening. Write the moves of one on each line.")
    return tuple(openings)

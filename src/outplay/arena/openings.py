"""The first moves of an arena's games. Without them, two engines would play one game for ever."""

import math
import random
from collections.abc import Hashable, Iterator
from itertools import cycle
from pathlib import Path

from outplay import notation
from outplay.engine import Engine
from outplay.errors import InvalidInput, OutplayError, Unsolved
from outplay.files.reading import name_of, read_text
from outplay.game import Move, Position, rules
from outplay.game.moves import Stored
from outplay.game.playouts import playout
from outplay.game.values import key_of

MAX_PLIES = 200
MAX_BYTES = 10_000_000

Opening = tuple[Stored, ...]

_LINES = 10_000
_SAMPLES = 20
_MISSES = 300
"""After this many draws in a row that give nothing new, the game is taken to have no more."""
_PROOF_NODES = 5000
"""The nodes spent on finding that an opening is already won."""


def usual_plies(start: Position) -> int:
    """Enough random moves for some ten thousand lines, but at most a quarter of a game."""
    rng, lengths, enough = random.Random(0), 0, 0
    for _ in range(_SAMPLES):
        lines = 1
        for ply in playout(start, rng, 48, _choices):
            enough, lengths = enough + (lines < _LINES), lengths + 1
            lines *= len(ply.choices)
    return min(math.ceil(enough / _SAMPLES), round(lengths / _SAMPLES / 4))


def _choices(position: Position) -> list[Move]:
    """On a wide board, a move far from the action would vary nothing."""
    moves, promising = rules.legal_moves(position), rules.hook(position, "promising")
    if not (moves and promising):
        return moves
    with rules.blaming_the_game():
        wanted = set(map(key_of, rules.ask(promising, position)))
    return [move for move in moves if key_of(move) in wanted] or moves


def random_openings(start: Position, plies: int, seed: int) -> Iterator[Opening]:
    """Openings without end, each to another position for as long as there is one.

    One that a short search proves won is left out, unless all are: both players would win it once.
    """
    rng, engine = random.Random(f"openings/{seed}"), Engine(memory="1MiB", book=False)
    seen: set[Hashable] = set()
    fair: list[Opening] = []
    decided: list[Opening] = []
    misses = 0
    while misses < _MISSES:
        misses += 1
        line = list(playout(start, rng, plies, _choices))
        position = line[-1].position if line else start
        if (key := key_of(position)) in seen or rules.result_of(position) is not None:
            continue
        seen.add(key)
        opening = notation.stored_line(start, [ply.move for ply in line])
        if line and rules.form_of(start).is_duel and _is_decided(engine, position):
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
        return engine.solve(position, nodes=_PROOF_NODES).outcome != "draw"
    except Unsolved:
        return False


def read_openings(start: Position, path: Path) -> tuple[Opening, ...]:
    """A file with the moves of one opening on each line. `#` begins a comment."""
    name, openings = name_of(path), []
    for number, line in enumerate(read_text(path, MAX_BYTES).splitlines()):
        try:
            if moves := notation.read_moves(start, line.partition("#")[0].replace('"', " ")):
                if rules.result_of(notation.replay(start, moves)) is not None:
                    raise InvalidInput("These moves end the game, so nothing is left to play.")
                openings.append(notation.stored_line(start, moves))
        except OutplayError as error:
            raise InvalidInput(f"{name}, line {number + 1}: {error}") from None
    if not openings:
        raise InvalidInput(f"{name} has no opening. Write the moves of one on each line.")
    return tuple(openings)

"""Compiles a game's rules, its policies and a search kernel from Python source to machine code.

`lowering` rewrites each function's syntax tree. `statements`, `expressions` and the modules under
them work out types and write LLVM's text in one walk. `machine` turns that into code, and `native`
runs it. What cannot be compiled is left to Python, with one message that says why.
"""

import logging
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from outplay.compiler import layout, selfcheck
from outplay.compiler.build import build
from outplay.compiler.machine import Library
from outplay.compiler.native import NativeKernel
from outplay.compiler.shape import Shape
from outplay.compiler.types import Unsupported
from outplay.game import Position
from outplay.search.kernels import Order
from outplay.search.primitives import Outgrown

_log = logging.getLogger("outplay")

_MOST_GAMES, _MOST_KERNELS, _MOST_REBUILDS = 32, 32, 10
_PURPOSES = {
    "solver": "solver",
    "alphabeta": "search",
    "mcts": "tree search",
    "perft": "move count",
}


@dataclass
class _Game:
    shape: Shape
    kernels: dict[Any, tuple[Order, NativeKernel | None]] = field(default_factory=dict)
    said: set[str] = field(default_factory=set)


_games: dict[type, _Game] = {}
_lock = threading.RLock()


def native_kernel(order: Order, position: Position) -> NativeKernel | None:
    """The compiled kernel, fit for this position and for Python's constants as they now are."""
    with _lock:
        game = _games.pop(order.game) if order.game in _games else _Game(Shape(position))
        _games[order.game] = game
        if len(_games) > _MOST_GAMES:
            del _games[next(iter(_games))]
        # A policy need not be hashable. The order is kept, so its id is not used again.
        key = (replace(order, policies=()), tuple(map(id, order.policies)))
        known, kernel = game.kernels.get(key, (None, None))
        if known and (kernel is None or _serves(kernel, position, order.room)):
            return kernel
        try:
            kernel = _rebuilt(order, game.shape, position, kernel)
        except Unsupported as error:
            kernel = None
            _explain(game, error)
        game.kernels[key] = order, kernel
        if len(game.kernels) > _MOST_KERNELS:
            del game.kernels[next(iter(game.kernels))]
        return kernel


def _fits(kernel: Any, position: Position) -> bool:
    try:
        layout.encode(kernel.program.lattice, position, kernel.program.position)
    except layout.Misfit:
        return False
    return True


def _serves(kernel: NativeKernel, position: Position, room: int) -> bool:
    if (kernel.build.compact_from <= room) != bool(kernel.build.key_bits):
        return False
    try:
        kernel.encode(position)
    except layout.Misfit:
        return False
    return kernel.retired is None and kernel.program.watches.hold()


def _rebuilt(
    order: Order, shape: Shape, position: Position, old: NativeKernel | None
) -> NativeKernel:
    def announce() -> None:
        _log.info("Compiling the %s for %s…", _PURPOSES[order.kind], order.game.__name__)

    while True:
        guess = old.retired if old else None
        if guess and (guess.site is None or shape.outgrown.total() > _MOST_REBUILDS):
            error = Unsupported(
                guess.cause, "Keep to plain loops, and to numbers and lists of a fixed size."
            )
            error.place = guess.place
            raise error
        built = build(order, shape, position)
        if not _fits(built, position):
            shape.explore(position)
            built = build(order, shape, position)
            if not _fits(built, position):
                raise Unsupported("a field of this type", "Use ints, strs, tuples and frozensets.")
        kernel = old = NativeKernel(order, built, Library(built.text, announce))
        try:
            selfcheck.check(kernel)
        except Outgrown:
            shape.outgrown["self-check"] += 1
        else:
            return kernel


def _explain(game: _Game, error: Unsupported) -> None:
    place = error.place
    if not place or Path(place).parent == Path(__file__).parents[1] / "search":
        code = getattr(game.shape.game.play, "__code__", None)
        place = f"{code.co_filename}:{code.co_firstlineno}" if code else game.shape.game.__name__
    message = (
        f"{Path(place).name}: {error.cause} cannot be compiled, so this game runs in Python, "
        f"far slower. {error.remedy or 'Write it with ints, tuples and loops.'}"
    )
    if message not in game.said:
        game.said.add(message)
        _log.warning("%s", message)

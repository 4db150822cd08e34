"""Compiles one kernel for one game."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from outplay import rules
from outplay.compiler import functions
from outplay.compiler.program import Program, Reshaped
from outplay.compiler.shape import Shape
from outplay.compiler.types import WORD, Const, Int, Maybe, Never, Type, width_for
from outplay.game import Position
from outplay.search.bindings import Game, bind
from outplay.search.kernels import BUILDERS, Order
from outplay.search.margins import largest_margin
from outplay.search.primitives import Work
from outplay.search.table import COMPACT_CHECK, Table, compact_table, wide_table

_FEWEST_KEY_BITS = 40


@dataclass(frozen=True)
class Build:
    program: Program
    text: str
    table: Table
    key_bits: int
    """The size of a compact table's keys, or 0 for a wide table."""
    compact_from: int
    """The bytes of the smallest compact table in which a bucket and an entry hold a whole key."""
    largest_margin: int


def build(order: Order, shape: Shape, position: Position) -> Build:
    program = Program(shape, order.threads, len(order.policies))
    game = bind(position, order.policies, largest_margin(position))
    while True:
        try:
            # The rules come first, as they settle the types that all else is compiled for.
            for function in (game.moves, game.play, game.candidates, game.promising):
                if function and (
                    order.kind in ("solver", "alphabeta") or function in (game.moves, game.play)
                ):
                    _result_of(program, function)
            endings = [game.result, game.stuck] if rules.hook(position, "stuck") else [game.result]
            margin = max(1, *(_size(_result_of(program, ending)) for ending in endings))
            if margin >= game.largest_margin:
                return _finish(program, order, game)
            game = bind(position, order.policies, margin)
            program.forget()
        except Reshaped:
            pass


def _result_of(program: Program, function: Any) -> Type:
    return functions.compile_root(program, function).result


def _size(kind: Type) -> int:
    if isinstance(kind, Maybe):
        return _size(kind.inner)
    if isinstance(kind, Const | Never):
        return abs(getattr(kind, "value", 0) or 0)
    assert isinstance(kind, Int)
    return max(kind.high, -kind.low)


def _finish(program: Program, order: Order, game: Game) -> Build:
    table = wide_table(program.position_size // 8, order.threads)
    key_bits, compact_from = 0, sys.maxsize
    if order.kind == "solver":
        key = program.lattice.opened(_result_of(program, game.key))
        if isinstance(key, Int):
            table = wide_table(width_for(key.low, key.high) // 64, order.threads)
            bits = max(key.high.bit_length(), _FEWEST_KEY_BITS)
            if key.low >= 0 and bits <= 64 and game.largest_margin == 1:
                compact_from = 16 << bits - COMPACT_CHECK
            if compact_from <= order.room:
                table, key_bits = compact_table(bits), bits
    program.slot_words = table.slot_words
    entries: dict[str, Any] = {
        "entry": BUILDERS[order.kind](game, table, order.threads),
        "audit": _audit(game),
    }
    roots = {name: functions.compile_root(program, entry, WORD) for name, entry in entries.items()}
    return Build(program, program.text(roots), table, key_bits, compact_from, game.largest_margin)


def _audit(game: Game) -> Callable[..., int]:
    def audit(work: Work, position: Any, index: int) -> int:
        """Show the compiled rules' answers: a margin, or the turn, the moves and one child."""
        margin = game.result(position)
        if margin is not None:
            work.order[0] = margin
            return -1
        work.order[0] = game.turn(position)
        count = game.moves(work, position, 0)
        if index < count:
            work.children[0] = game.play(position, work.moves[index])
        return count

    return audit

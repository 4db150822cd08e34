"""The native meaning of `outplay.search.primitives`: `Work`'s arrays, moves and positions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from outplay.compiler import context, convert, integers, layout, subscripts
from outplay.compiler.emitter import Emitter
from outplay.compiler.integers import Number, literal
from outplay.compiler.shape import FIELDS, MOVES
from outplay.compiler.types import (
    NONE,
    UNSIGNED,
    WORD,
    Array,
    Float,
    Int,
    Packed,
    Record,
    Type,
    Unsupported,
    Value,
    name_of,
    record,
)
from outplay.search import primitives

WORK = object()
"""Stands for the `Work`, which natively is the context that every function has."""

_SHARED = {"table": context.TABLE, "tree": context.TABLE, "busy": context.BUSY}


def array(em: Emitter, name: str) -> Value:
    program = em.program
    elements: dict[str, Type] = {
        "table": UNSIGNED,
        "busy": UNSIGNED,
        "weights": Float(),
        "children": Packed(),
        "slots": Record((UNSIGNED,) * program.slot_words),
    }
    if name in _SHARED:
        pointer = em.op(f"load ptr, ptr {em.offset('%context', _SHARED[name])}, !invariant.load !1")
    else:
        pointer = em.offset("%context", program.offsets()[name])
    return Value(Array(name, elements.get(name, WORD)), (pointer,))


def _address(em: Emitter, values: Value, index: Number) -> tuple[str, Type, str]:
    kind = values.type
    assert isinstance(kind, Array)
    packed = isinstance(kind.element, Packed)
    size = em.program.position_size if packed else layout.size_of(kind.element)
    place = f"ptr {values.regs[0]}, i64 {integers.sized(em, index, 64)}"
    pointer = em.op(f"getelementptr inbounds [{size} x i8], {place}")
    return pointer, kind.element, em.program.alias_tag(kind.name)


def read(em: Emitter, values: Value, index: Number) -> Value:
    pointer, kind, tag = _address(em, values, index)
    return (
        Value(kind, (pointer,))
        if isinstance(kind, Packed)
        else convert.load(em, pointer, kind, tag=tag)
    )


def write(em: Emitter, values: Value, index: Number, item: Value) -> None:
    pointer, kind, tag = _address(em, values, index)
    if isinstance(kind, Packed):
        em.copy(pointer, item.regs[0], em.program.position_size)
    else:
        convert.store(em, pointer, convert.to(em, item, kind), tag=tag)


def unpacked(em: Emitter, position: Value) -> Value:
    return convert.load(em, position.regs[0], em.program.position)


def pack(em: Emitter, position: Value, out: str) -> Value:
    em.unit.positions.append(position.type)
    fitted = convert.to(em, position, em.program.position, FIELDS)
    em.zero(out, em.program.position_size)
    convert.store(em, out, fitted)
    return Value(Packed(), (out,))


def _pack_move(em: Emitter, move: Value) -> Value:
    em.unit.moves.append(move.type)
    fitted, word = convert.to(em, move, em.program.move, MOVES), em.on_stack(8)
    em.zero(word, 8)
    convert.store(em, word, fitted)
    return convert.load(em, word, WORD)


def _unpack_move(em: Emitter, packed: Value) -> Value:
    word = em.on_stack(8)
    convert.store(em, word, convert.to(em, packed, WORD))
    return convert.load(em, word, em.program.move)


def _move_number(em: Emitter, packed: Value) -> Value:
    count, number, kind = primitives.LEARNED // 2, subscripts.index_of(em, packed), em.program.move
    if not (isinstance(kind, Int) and kind.high - kind.low < count):
        mixed = integers.multiply(em, number, literal(0x1E37_79B9_7F4A_7C15))
        number = integers.shift_right(em, mixed, literal(52))
    return integers.value_of(integers.bit_and(em, number, literal(count - 1)))


def _words(em: Emitter, value: Value) -> Value:
    if isinstance(value.type, Packed):
        return convert.load(
            em, value.regs[0], Record((UNSIGNED,) * (em.program.position_size // 8))
        )
    number = integers.number_of(value)
    if number is None:
        raise Unsupported(f"a key that is a {name_of(value.type)}", "Return an int.")
    parts = [integers.shift_right(em, number, literal(at)) for at in range(0, number.width, 64)]
    return record([Value(UNSIGNED, (integers.sized(em, part, 64),)) for part in parts])


def _word(em: Emitter, value: Value) -> str:
    return integers.sized(em, subscripts.index_of(em, value), 64)


def _now(em: Emitter, work: Value) -> Value:
    pointer = _address(em, array(em, "counters"), literal(primitives.NOW))[0]
    return Value(WORD, (em.op(f"load atomic i64, ptr {pointer} monotonic, align 8"),))


def _prefetch(em: Emitter, values: Value, index: Value) -> Value:
    pointer = _address(em, values, subscripts.index_of(em, index))[0]
    em.call("void", "llvm.prefetch.p0", f"ptr {pointer}", "i32 0", "i32 3", "i32 1")
    return NONE


def _load(em: Emitter, values: Value, index: Value) -> Value:
    if not em.program.threads:
        return read(em, values, subscripts.index_of(em, index))
    pointer, kind, _ = _address(em, values, subscripts.index_of(em, index))
    return Value(kind, (em.op(f"load atomic i64, ptr {pointer} acquire, align 8"),))


def _store(em: Emitter, values: Value, index: Value, word: Value) -> Value:
    pointer, _, tag = _address(em, values, subscripts.index_of(em, index))
    if em.program.threads:
        em.do(f"store atomic i64 {_word(em, word)}, ptr {pointer} release, align 8")
    else:
        em.do(f"store i64 {_word(em, word)}, ptr {pointer}{tag}")
    return NONE


def _exchange(em: Emitter, values: Value, index: Value, expected: Value, word: Value) -> Value:
    pointer = _address(em, values, subscripts.index_of(em, index))[0]
    pair = em.op(
        f"cmpxchg ptr {pointer}, i64 {_word(em, expected)}, i64 {_word(em, word)} acq_rel monotonic"
    )
    return integers.from_test(em, em.op(f"extractvalue {{i64, i1}} {pair}, 1"))


HANDLERS: dict[Any, Callable[..., Value]] = {
    primitives.pack_move: _pack_move,
    primitives.unpack_move: _unpack_move,
    primitives.move_number: _move_number,
    primitives.words: _words,
    primitives.now: _now,
    primitives.prefetch: _prefetch,
    primitives.load: _load,
    primitives.store: _store,
    primitives.exchange: _exchange,
}

"""The native meaning of `outplay.compiler.primitives`: a kernel's arrays, moves and positions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.compiler import primitives
from outplay.compiler.emit import floats, integers, memory
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.freezing import freeze
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.module import alias_tag
from outplay.compiler.emit.queries import index_of, truth
from outplay.compiler.emit.thawing import thawed
from outplay.compiler.errors import Unsupported
from outplay.compiler.runtime import context
from outplay.compiler.types.kinds import (
    FIELDS,
    MOVES,
    NONE,
    UNSIGNED,
    WORD,
    Array,
    Float,
    Int,
    Packed,
    Record,
    Type,
    Value,
    Vector,
    cells_in,
    const,
    name_of,
    parts_of,
    record,
)
from outplay.compiler.types.layout import size_of

_ELEMENTS: dict[str, Type] = {
    "int": WORD,
    "unsigned": UNSIGNED,
    "half": Int(0, 2**32 - 1),
    "float": Float(),
    "position": Packed(),
    "short": Vector("i16", 1),
    "single": Vector("float", 1),
}


def array(em: Emitter, name: str) -> Value:
    """An attribute of the `Work`, which natively is the context that every function has."""
    declared = em.program.storage[name]
    pointer = em.offset("%context", em.program.offsets[name])
    if declared.shared:
        pointer = em.op(f"load ptr, ptr {pointer}, !invariant.load !{{}}")
    element = declared.element
    if isinstance(element, int):
        return Value(Array(name, Record((UNSIGNED,) * element)), (pointer,))
    kind = em.program.packed_move if element == "move" else _ELEMENTS[element]
    return Value(Array(name, kind), (pointer,))


def address(em: Emitter, values: Value, index: Number) -> tuple[str, Type, str]:
    """An element's pointer, its type, and the tag for a load or a store."""
    kind = values.type
    assert isinstance(kind, Array)
    size = context.element_size(em.program.storage[kind.name], em.program.sizes)
    place = f"ptr {values.regs[0]}, i64 {integers.sized(em, index, 64)}"
    pointer = em.op(f"getelementptr inbounds [{size} x i8], {place}")
    return pointer, kind.element, alias_tag(kind.name)


def read(em: Emitter, values: Value, index: Number) -> Value:
    pointer, kind, tag = address(em, values, index)
    return (
        Value(kind, (pointer,))
        if isinstance(kind, Packed)
        else memory.load(em, pointer, kind, tag=tag)
    )


def write(em: Emitter, values: Value, index: Number, item: Value) -> None:
    pointer, kind, tag = address(em, values, index)
    if isinstance(kind, Packed):
        em.copy(pointer, item.regs[0], em.program.sizes.position)
    else:
        memory.store(em, pointer, em.convert(item, kind), tag=tag)


def _unpack(em: Emitter, position: Value) -> Value:
    return thawed(em, memory.load(em, position.regs[0], em.program.position), FIELDS)


def _pack(em: Emitter, position: Value, out: str = "%out") -> Value:
    em.zero(out, em.program.sizes.position)
    freeze(em, position, em.program.position, out, FIELDS)
    return Value(Packed(), (out,))


def _has_changed(em: Emitter, own: Value, packed: Value) -> Value:
    written = {cell.root for cell in em.unit.written}
    if written.isdisjoint(cell.root for cell in cells_in(own.type)):
        return const(False)
    now = _pack(em, own, em.on_stack(em.program.sizes.position))
    return integers.from_test(em, em.negate(truth(em, _is_same(em, now, packed))))


def _is_same(em: Emitter, a: Value, b: Value) -> Value:
    pointers = (f"ptr {one.regs[0]}" for one in (a, b))
    order = em.call("i32", "memcmp", *pointers, f"i64 {em.program.sizes.position}")
    return integers.from_test(em, em.op(f"icmp eq i32 {order}, 0"))


def _pack_move(em: Emitter, move: Value) -> Value:
    home = em.on_stack(em.program.sizes.move)
    em.zero(home, em.program.sizes.move)
    freeze(em, move, em.program.move, home, MOVES)
    return memory.load(em, home, em.program.packed_move)


def _unpack_move(em: Emitter, packed: Value) -> Value:
    home = em.on_stack(em.program.sizes.move)
    memory.store(em, home, em.convert(packed, em.program.packed_move))
    return thawed(em, memory.load(em, home, em.program.move), MOVES)


def _load_move(em: Emitter, values: Value, index: Value) -> Value:
    pointer, _, tag = address(em, values, index_of(em, index))
    return memory.load(em, pointer, em.program.packed_move, tag=tag)


def _store_move(em: Emitter, values: Value, index: Value, packed: Value) -> Value:
    pointer, _, tag = address(em, values, index_of(em, index))
    memory.store(em, pointer, em.convert(packed, em.program.packed_move), tag=tag)
    return NONE


def _move_hash(em: Emitter, packed: Value, limit: Value) -> Value:
    count, kind = index_of(em, limit).low, em.program.move
    number, *others = (index_of(em, word) for word in parts_of(packed) or [packed])
    if others or not (isinstance(kind, Int) and kind.high - kind.low < count):
        for word in [*others, literal(0)]:
            mixed = integers.multiply(em, number, literal(0x1E37_79B9_7F4A_7C15))
            number = integers.add(em, mixed, word)
        number = integers.shift_right(em, number, literal(52))
    return integers.value_of(integers.bit_and(em, number, literal(count - 1)))


def _rank_of(em: Emitter, margin: Value) -> Value:
    reg = floats.register_of(em, margin)
    short = em.op(f"fptrunc double {floats.function(em, 'llvm.fabs', reg)} to float")
    bits = Number(em.op(f"zext i32 {em.op(f'bitcast float {short} to i32')} to i64"), 0, 2**31)
    size = integers.extreme(em, ">", bits, literal(1))
    below = em.op(f"fcmp olt double {reg}, 0.0")
    loss = integers.select(em, below, integers.subtract(em, literal(0), size), literal(0))
    return integers.value_of(integers.select(em, em.op(f"fcmp ogt double {reg}, 0.0"), size, loss))


def _words(em: Emitter, value: Value) -> Value:
    if isinstance(value.type, Packed):
        return memory.load(
            em, value.regs[0], Record((UNSIGNED,) * (em.program.sizes.position // 8))
        )
    number = integers.number_of(value)
    if number is None:
        raise Unsupported(f"a key that is a {name_of(value.type)}", "Return an int from the hook.")
    parts = [integers.shift_right(em, number, literal(at)) for at in range(0, number.width, 64)]
    return record([Value(UNSIGNED, (integers.sized(em, part, 64),)) for part in parts])


def _element(em: Emitter, value: Value, kind: Type) -> str:
    """An int as an array of words or of halves has it, with its type."""
    word = integers.sized(em, index_of(em, value), 64)
    return f"i64 {word}" if size_of(kind) == 8 else f"i32 {em.op(f'trunc i64 {word} to i32')}"


def _now(em: Emitter, work: Value) -> Value:
    return Value(WORD, (em.op(f"load volatile i64, ptr {em.offset('%context', context.NOW)}"),))


def _rarely(em: Emitter, value: Value) -> Value:
    test = truth(em, value)
    if isinstance(test, str):
        test = em.call("i1", "llvm.expect.i1", f"i1 {test}", "i1 false")
    return integers.from_test(em, test)


def _prefetch(em: Emitter, values: Value, index: Value) -> Value:
    pointer = address(em, values, index_of(em, index))[0]
    em.call("void", "llvm.prefetch.p0", f"ptr {pointer}", "i32 0", "i32 3", "i32 1")
    return NONE


def _load(em: Emitter, values: Value, index: Value) -> Value:
    if not em.program.threads:
        return read(em, values, index_of(em, index))
    pointer, kind, _ = address(em, values, index_of(em, index))
    size = size_of(kind)
    word = em.op(f"load atomic i{8 * size}, ptr {pointer} acquire, align {size}")
    return Value(kind, (word if size == 8 else em.op(f"zext i32 {word} to i64"),))


def _store(em: Emitter, values: Value, index: Value, word: Value, always: bool = False) -> Value:
    pointer, kind, tag = address(em, values, index_of(em, index))
    element = _element(em, word, kind)
    if always or em.program.threads:
        em.do(f"store atomic {element}, ptr {pointer} release, align {size_of(kind)}")
    else:
        em.do(f"store {element}, ptr {pointer}{tag}")
    return NONE


def _exchange(em: Emitter, values: Value, index: Value, expected: Value, word: Value) -> Value:
    pointer, kind, _ = address(em, values, index_of(em, index))
    old, new = _element(em, expected, kind), _element(em, word, kind)
    pair = em.op(f"cmpxchg ptr {pointer}, {old}, {new} acq_rel monotonic")
    return integers.from_test(em, em.op(f"extractvalue {{i{8 * size_of(kind)}, i1}} {pair}, 1"))


HANDLERS: dict[Any, Callable[..., Value]] = {
    primitives.pack: _pack,
    primitives.unpack: _unpack,
    primitives.has_changed: _has_changed,
    primitives.is_same: _is_same,
    primitives.load_move: _load_move,
    primitives.store_move: _store_move,
    primitives.rank_of: _rank_of,
    primitives.pack_move: _pack_move,
    primitives.unpack_move: _unpack_move,
    primitives.move_hash: _move_hash,
    primitives.rarely: _rarely,
    primitives.publish: partial(_store, always=True),
    primitives.words: _words,
    primitives.now: _now,
    primitives.prefetch: _prefetch,
    primitives.load: _load,
    primitives.store: _store,
    primitives.exchange: _exchange,
}

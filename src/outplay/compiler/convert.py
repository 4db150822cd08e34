"""Changes a value into another type, and moves it between registers and memory."""

from __future__ import annotations

import sys
from typing import Any

from outplay.compiler import floats, flow, integers, layout, sequences, sets
from outplay.compiler.emitter import Emitter
from outplay.compiler.integers import Number
from outplay.compiler.types import (
    Bits,
    Const,
    Float,
    Int,
    List,
    Maybe,
    Never,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Unsupported,
    Value,
    name_of,
    parts_of,
    registers,
)

_ZEROS = {"ptr": "null", "double": "0.0"}
SHAPE = "a tuple whose length keeps changing"


def zeros(kind: Type) -> tuple[str, ...]:
    return tuple(_ZEROS.get(part, "0") for part in registers(kind))


def to(em: Emitter, value: Value, target: Type, site: Any = None) -> Value:
    """The same value with another type. If that is narrower, `site` is guessing that it fits."""
    kind = value.type
    if kind == target:
        return value
    if isinstance(kind, Never):
        return Value(target, zeros(target))
    regs = _converted(em, value, target, site)
    if regs is None and flow.can_split(value) and not isinstance(kind, Int):
        return flow.split(em, value, lambda known: to(em, known, target, site), target)
    if regs is None:
        raise Unsupported(
            f"a value that is sometimes {name_of(kind)} and sometimes {name_of(target)}"
        )
    return Value(target, regs)


def _converted(em: Emitter, value: Value, target: Type, site: Any) -> tuple[str, ...] | None:
    kind, number = value.type, integers.number_of(value)
    match target:
        case Int() if number:
            if not em.trusted:
                number = integers.guessed(em, number, target.low, target.high, site)
            return (integers.sized(em, number, Number("", target.low, target.high).width),)
        case Float() if number or floats.is_float(value):
            return (floats.register_of(em, value, exact=True),)
        case Symbol() if isinstance(kind, Symbol):
            return value.regs
        case Symbol() if isinstance(kind, Const):
            return (str(em.lattice.number(kind.value)),)
        case Symbol() if flow.can_split(value):
            return flow.split(em, value, lambda known: to(em, known, target), target).regs
        case Maybe() if kind == Const(None):
            return zeros(target)
        case Maybe() if not isinstance(kind, Maybe | Symbol):
            return "true", *to(em, value, target.inner, site).regs
        case Record() if (items := _items(em, value, len(target.items), site)) is not None:
            pairs = zip(items, target.items, strict=True)
            return tuple(reg for item, part in pairs for reg in to(em, item, part, site).regs)
        case Run() if em.lattice.as_run(kind):
            return sequences.as_run(em, value, target, site).regs
        case Bits() if sets.is_set(value):
            return sets.renumbered(em, sets.frozen(em, value), target).regs
        case List() | Set() if type(kind) is type(target):
            em.lattice.join(target, kind)  # Merges their cells, so that one layout serves both.
            return value.regs
        case List() if em.lattice.as_run(kind):
            return sequences.list_from(em, value, target.cell).regs
        case Set() if sets.is_set(value):
            return sets.boxed(em, sets.frozen(em, value), target.cell).regs
    return None


def _items(em: Emitter, value: Value, count: int, site: Any) -> list[Value] | None:
    items = parts_of(value)
    if items is not None:
        em.guess(len(items) == count, site, SHAPE)
        return items
    if not isinstance(value.type, Run):
        return None
    length = sequences.length(em, value)
    em.guess(integers.compare(em, "==", length, integers.literal(count)), site, SHAPE)
    return [sequences.element(em, value, str(n)) for n in range(count)]


def _load_number(em: Emitter, pointer: str, kind: Int, tag: str) -> str:
    bits, width = 8 * layout.size_of(kind), Number("", kind.low, kind.high).width
    # Told the range, LLVM drops masks and checks that cannot matter.
    known = "" if kind.high - kind.low + 1 >= 2**bits else em.program.range_tag(kind, bits)
    reg = em.op(f"load i{bits}, ptr {pointer}, align 1{known}{tag}")
    extend = "sext" if kind.low < 0 else "zext"
    return reg if bits == width else em.op(f"{extend} i{bits} {reg} to i{width}")


def _store_number(em: Emitter, pointer: str, reg: str, kind: Int, tag: str) -> None:
    bits, width = 8 * layout.size_of(kind), Number("", kind.low, kind.high).width
    reg = reg if bits == width else em.op(f"trunc i{width} {reg} to i{bits}")
    em.do(f"store i{bits} {reg}, ptr {pointer}, align 1{tag}")


def load(em: Emitter, pointer: str, kind: Type, flat: bool = True, tag: str = "") -> Value:
    regs: tuple[str, ...] = ()
    match kind:
        case Int() | Symbol() | Bits():
            regs = (_load_number(em, pointer, layout.as_int(kind), tag),)
        case Float() | List() | Set():
            regs = (em.op(f"load {registers(kind)[0]}, ptr {pointer}, align 1{tag}"),)
        case Maybe():
            flag = em.op(f"icmp ne i8 {em.op(f'load i8, ptr {pointer}')}, 0")
            regs = (flag, *load(em, em.offset(pointer, 1), kind.inner, flat).regs)
        case Record():
            at = 0
            for item in kind.items:
                regs += load(em, em.offset(pointer, at), item, flat, tag).regs
                at += layout.size_of(item, flat)
        case Run() if layout.is_flat(kind, flat):
            head = layout.length_size(kind)
            count = _load_number(em, pointer, Int(0, kind.longest), "") if head else kind.longest
            regs = (em.offset(pointer, head), str(count))
        case Run():
            data = em.op(f"load ptr, ptr {pointer}, align 1")
            regs = (data, em.op(f"load i64, ptr {em.offset(pointer, 8)}, align 1"))
        case Never():
            em.fail()
    return Value(kind, regs)


def store(em: Emitter, pointer: str, value: Value, flat: bool = True, tag: str = "") -> None:
    kind, regs = value.type, value.regs
    match kind:
        case Int() | Symbol() | Bits():
            _store_number(em, pointer, regs[0], layout.as_int(kind), tag)
        case Float() | List() | Set():
            em.do(f"store {registers(kind)[0]} {regs[0]}, ptr {pointer}, align 1{tag}")
        case Maybe():
            em.zero(pointer, layout.size_of(kind, flat))

            def present() -> None:
                em.do(f"store i8 1, ptr {pointer}")
                store(em, em.offset(pointer, 1), Value(kind.inner, regs[1:]), flat)

            flow.choose(em, regs[0], present, lambda: None)
        case Record():
            at = 0
            for item in parts_of(value) or ():
                store(em, em.offset(pointer, at), item, flat, tag)
                at += layout.size_of(item.type, flat)
        case Run() if layout.is_flat(kind, flat):
            if head := layout.length_size(kind):
                em.zero(pointer, layout.size_of(kind))
                _store_number(em, pointer, regs[1], Int(0, kind.longest), "")
            count = regs[1] if head else kind.longest
            size = em.op(f"mul i64 {count}, {layout.size_of(kind.element)}")
            em.copy(em.offset(pointer, head), regs[0], size)
        case Run():
            em.do(f"store ptr {regs[0]}, ptr {pointer}, align 1")
            em.do(f"store i64 {regs[1]}, ptr {em.offset(pointer, 8)}, align 1")


def constant_bits(em: Emitter, value: Any, kind: Bits) -> Value:
    try:
        number = int.from_bytes(layout.encode(em.lattice, value, kind), sys.byteorder)
    except layout.Misfit:
        em.guess(False, sets.SETS, sets.SPREAD)
    width = Number("", 0, layout.as_int(kind).high).width
    return Value(kind, (integers.sized(em, integers.literal(number), width),))

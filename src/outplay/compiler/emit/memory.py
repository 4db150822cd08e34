"""Moves values between registers and memory, as `layout` has them."""

from functools import partial

from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.module import range_tag
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import (
    Bits,
    Either,
    Float,
    Int,
    List,
    Maybe,
    Never,
    Object,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Value,
    options_of,
    parts_of,
    registers,
    width_for,
)


def _load_number(em: Emitter, pointer: str, kind: Int, tag: str) -> str:
    bits, width = 8 * layout.size_of(kind), width_for(kind.low, kind.high)
    # Told the range, LLVM drops masks and checks that cannot matter.
    known = "" if kind.high - kind.low + 1 >= 2**bits else range_tag(kind, bits)
    reg = em.op(f"load i{bits}, ptr {pointer}, align 1{known}{tag}")
    extend = "sext" if kind.low < 0 else "zext"
    return reg if bits == width else em.op(f"{extend} i{bits} {reg} to i{width}")


def _store_number(em: Emitter, pointer: str, reg: str, kind: Int, tag: str) -> None:
    bits, width = 8 * layout.size_of(kind), width_for(kind.low, kind.high)
    reg = reg if bits == width else em.op(f"trunc i{width} {reg} to i{bits}")
    em.do(f"store i{bits} {reg}, ptr {pointer}, align 1{tag}")


def load(em: Emitter, pointer: str, kind: Type, flat: bool = True, tag: str = "") -> Value:
    regs: tuple[str, ...] = ()
    match kind:
        case Int() | Symbol() | Bits():
            regs = (_load_number(em, pointer, layout.as_int(kind), tag),)
        case Either():
            regs = (_load_number(em, pointer, Int(0, len(kind.options) - 1), ""),)
            for option in kind.options:
                regs += load(em, em.offset(pointer, 1), option, flat).regs
        case Float() | List() | Set() | Object():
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
        case Either():
            em.zero(pointer, layout.size_of(kind, flat))
            _store_number(em, pointer, regs[0], Int(0, 255), "")
            for n, option in enumerate(options_of(value)):
                chosen = em.op(f"icmp eq i64 {regs[0]}, {n}")
                em.when(chosen, partial(store, em, em.offset(pointer, 1), option, flat))
        case Float() | List() | Set() | Object():
            em.do(f"store {registers(kind)[0]} {regs[0]}, ptr {pointer}, align 1{tag}")
        case Maybe(inner=Int() as inner):
            flag, (part,) = regs[0], registers(inner)
            em.do(f"store i8 {em.op(f'zext i1 {flag} to i8')}, ptr {pointer}")
            number = em.op(f"select i1 {flag}, {part} {regs[1]}, {part} 0")
            _store_number(em, em.offset(pointer, 1), number, inner, "")
        case Maybe():
            em.zero(pointer, layout.size_of(kind, flat))

            def present() -> None:
                em.do(f"store i8 1, ptr {pointer}")
                store(em, em.offset(pointer, 1), Value(kind.inner, regs[1:]), flat)

            em.when(regs[0], present)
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

"""Integer arithmetic with Python's meaning.

Each result's range is worked out from its operands', and its register is as wide as that range, so
nothing wraps. A sum or a shift that a mask brings back under 64 bits is redone at 64 bits, and the
wide one is never run.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.errors import Unsupported
from outplay.compiler.types.kinds import (
    PLAIN,
    TRUTH,
    UNSIGNED,
    WORD,
    Const,
    Int,
    Value,
    bits_for,
    const,
    width_for,
)
from outplay.compiler.types.lattice import MAX_BITS

_TOO_BIG = (f"a number that grows past {MAX_BITS:,} bits", "Mask it with &, or reduce it with %.")


@dataclass(frozen=True)
class Number:
    reg: str
    low: int
    high: int

    @property
    def width(self) -> int:
        return width_for(self.low, self.high)

    @property
    def fixed(self) -> bool:
        return self.low == self.high


def literal(number: int) -> Number:
    return Number(str(number), number, number)


def number_of(value: Value) -> Number | None:
    kind = value.type
    if isinstance(kind, Int):
        return (
            literal(kind.low)
            if kind.low == kind.high
            else Number(value.regs[0], kind.low, kind.high)
        )
    return (
        literal(int(kind.value))
        if isinstance(kind, Const) and isinstance(kind.value, int)
        else None
    )


def value_of(number: Number, classes: frozenset[type] = PLAIN) -> Value:
    if number.fixed and classes in (PLAIN, TRUTH):
        return const(number.low if classes == PLAIN else bool(number.low))
    return Value(Int(number.low, number.high, classes), (number.reg,))


def from_test(em: Emitter, test: Test, classes: frozenset[type] = TRUTH) -> Value:
    if isinstance(test, bool):
        return value_of(literal(int(test)), classes)
    return value_of(Number(em.op(f"zext i1 {test} to i64"), 0, 1), classes)


def sized(em: Emitter, number: Number, width: int) -> str:
    """The number modulo 2**width, in a register of that width."""
    if number.fixed:
        half = 1 << width - 1
        return str((number.low + half) % (2 * half) - half)
    if number.width == width:
        return number.reg
    if number.width < width:
        extend = "sext" if number.low < 0 else "zext"
        return em.op(f"{extend} i{number.width} {number.reg} to i{width}")
    # Taken out while in use, so that a value which is shared is redone once and not on every path.
    recipe = em.recipes.pop(number.reg, None)
    redone = recipe(width) if recipe else None
    return redone or em.op(f"trunc i{number.width} {number.reg} to i{width}")


def within(em: Emitter, number: Number, low: int, high: int) -> Number:
    """The number with a range that is known to hold it."""
    low, high = max(low, number.low), min(high, number.high)
    if low >= high:
        return literal(low)
    return Number(sized(em, number, width_for(low, high)), low, high)


def is_between(em: Emitter, number: Number, low: int, high: int) -> Test:
    above = compare(em, ">=", number, literal(low))
    return em.both(above, compare(em, "<=", number, literal(high)))


def guessed(em: Emitter, number: Number, low: int, high: int, site: Any) -> Number:
    """The number with a range that is guessed to hold it."""
    em.guess(is_between(em, number, low, high), site, _TOO_BIG)
    return within(em, number, low, high)


def compare(em: Emitter, op: str, a: Number, b: Number) -> Test:
    if op in (">", ">="):
        op, a, b = op.replace(">", "<"), b, a
    if op in ("==", "!="):
        if a.high < b.low or b.high < a.low or (a.fixed and b.fixed):
            return (a.low == b.low) == (op == "==")
    elif a.high < b.low + (op == "<=") or a.low >= b.high + (op == "<="):
        return a.high < b.low + (op == "<=")
    low = min(a.low, b.low)
    width, sign = width_for(low, max(a.high, b.high)), "s" if low < 0 else "u"
    code = {"==": "eq", "!=": "ne", "<": sign + "lt", "<=": sign + "le"}[op]
    return em.op(f"icmp {code} i{width} {sized(em, a, width)}, {sized(em, b, width)}")


def select(em: Emitter, test: Test, a: Number, b: Number) -> Number:
    if isinstance(test, bool):
        return a if test else b
    low, high = min(a.low, b.low), max(a.high, b.high)
    width = width_for(low, high)
    yes, no = sized(em, a, width), sized(em, b, width)
    return Number(em.op(f"select i1 {test}, i{width} {yes}, i{width} {no}"), low, high)


def _modular(em: Emitter, code: str, a: Number, b: Number, low: int, high: int) -> Number:
    """An operation whose low bits depend only on its operands' low bits."""
    if low == high:
        return literal(low)
    if width_for(low, high) > 64 and em.trusted:
        low, high = (UNSIGNED.low, UNSIGNED.high) if low >= 0 else (WORD.low, WORD.high)
    if width_for(low, high) > 4 * MAX_BITS:
        raise Unsupported(f"a number of more than {4 * MAX_BITS} bits", "Mask it to its width.")

    def at(width: int) -> str | None:
        if code == "shl" and b.high >= width:
            return "0" if b.low >= width else None
        return em.op(f"{code} i{width} {sized(em, a, width)}, {sized(em, b, width)}")

    reg = at(width_for(low, high))
    assert reg
    if width_for(low, high) > 64:
        em.recipes[reg] = at
    return Number(reg, low, high)


def add(em: Emitter, a: Number, b: Number) -> Number:
    if (a.fixed and a.low == 0) or (b.fixed and b.low == 0):
        return b if a.fixed and a.low == 0 else a
    return _modular(em, "add", a, b, a.low + b.low, a.high + b.high)


def subtract(em: Emitter, a: Number, b: Number) -> Number:
    difference = _modular(em, "sub", a, b, a.low - b.high, a.high - b.low)
    if a == literal(0) and not b.fixed:
        em.origins["-", difference.reg] = b.reg
    elif b == literal(1):
        em.origins["less one", difference.reg] = a.reg
    return difference


def multiply(em: Emitter, a: Number, b: Number) -> Number:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return _modular(em, "mul", a, b, min(corners), max(corners))


def _bitwise_range(a: Number, b: Number) -> tuple[int, int]:
    low = min(a.low, b.low)
    bits = bits_for(low, max(a.high, b.high))
    return (0, 2**bits - 1) if low >= 0 else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def bit_and(em: Emitter, a: Number, b: Number) -> Number:
    if a.fixed and b.fixed:
        return literal(a.low & b.low)
    if a.low > 0 and a.width == 64 and em.origins.get(("-", b.reg)) == a.reg:
        # `x & -x` is the lowest bit of x, whose place one instruction finds.
        lowest = _modular(em, "and", a, b, 1, a.high)
        em.origins["lowest", lowest.reg] = a.reg
        return lowest
    masks = [number.high for number in (a, b) if number.low >= 0]
    both = _modular(em, "and", a, b, *((0, min(masks)) if masks else _bitwise_range(a, b)))
    if a.low > 0 and em.origins.get(("less one", b.reg)) == a.reg:
        em.origins["fewer bits", both.reg] = a.reg
    return both


def bit_or(em: Emitter, a: Number, b: Number) -> Number:
    return _modular(em, "or", a, b, *_bitwise_range(a, b))


def bit_xor(em: Emitter, a: Number, b: Number) -> Number:
    either = _modular(em, "xor", a, b, *_bitwise_range(a, b))
    if em.origins.get(("lowest", b.reg)) == a.reg:
        em.origins["fewer bits", either.reg] = a.reg
    return either


def _shift_count(em: Emitter, count: Number) -> Number:
    if em.trusted and not count.fixed:
        return within(em, count, 0, 63)
    em.require(compare(em, ">=", count, literal(0)), ValueError)
    return within(em, count, 0, count.high)


def shift_left(em: Emitter, a: Number, count: Number) -> Number:
    count = _shift_count(em, count)
    if count.high > (MAX_BITS if count.fixed else 512):
        count = guessed(em, count, 0, em.lattice.shift_limit(em.place()) - 1, em.place())
    corners = [x << n for x in (a.low, a.high) for n in (count.low, count.high)]
    return _modular(em, "shl", a, count, min(corners), max(corners))


def shift_right(em: Emitter, a: Number, count: Number) -> Number:
    count, width = _shift_count(em, count), a.width
    corners = [x >> min(n, width) for x in (a.low, a.high) for n in (count.low, count.high)]
    if min(corners) == max(corners):
        return literal(corners[0])
    inside = compare(em, "<", count, literal(width))
    steps = within(em, select(em, inside, count, literal(width - 1)), 0, width - 1)
    code = "ashr" if a.low < 0 else "lshr"
    reg = em.op(f"{code} i{width} {sized(em, a, width)}, {sized(em, steps, width)}")
    if a.low >= 0 and inside is not True:
        reg = em.op(f"select i1 {str(inside).lower()}, i{width} {reg}, i{width} 0")
    return _from_width(em, reg, width, min(corners), max(corners))


def _from_width(em: Emitter, reg: str, width: int, low: int, high: int) -> Number:
    if low == high:
        return literal(low)
    wanted = width_for(low, high)
    return Number(
        reg if wanted == width else em.op(f"trunc i{width} {reg} to i{wanted}"), low, high
    )


def divide(em: Emitter, a: Number, b: Number) -> tuple[Number, Number]:
    """Python's divmod, which rounds down where the machine's rounds towards zero."""
    em.require(compare(em, "!=", b, literal(0)), ZeroDivisionError)
    if b.fixed and b.low > 0 and b.low.bit_count() == 1:
        return shift_right(em, a, literal(b.low.bit_length() - 1)), bit_and(
            em, a, literal(b.low - 1)
        )
    divisors = [n for n in (b.low, b.high, -1, 1) if n and b.low <= n <= b.high]
    corners = [x // n for x in (a.low, a.high) for n in divisors]
    signed = min(a.low, b.low) < 0
    width = width_for(min(a.low, b.low, *corners), max(a.high, b.high, *corners))
    width = 192 if width == 128 else width
    x, y, sign = sized(em, a, width), sized(em, b, width), "s" if signed else "u"
    quotient, rest = (_division(em, sign + code, width, x, y) for code in ("div", "rem"))
    if signed:
        unlike = em.op(f"icmp slt i{width} {em.op(f'xor i{width} {rest}, {y}')}, 0")
        late = em.both(em.op(f"icmp ne i{width} {rest}, 0"), unlike)
        quotient = em.op(f"add i{width} {quotient}, {em.op(f'sext i1 {late} to i{width}')}")
        rest = em.op(f"add i{width} {rest}, {em.op(f'select i1 {late}, i{width} {y}, i{width} 0')}")
    most = max(0, b.high - 1) if signed else min(a.high, b.high - 1)
    return (
        _from_width(em, quotient, width, min(corners), max(corners)),
        _from_width(em, rest, width, min(0, b.low + 1), most),
    )


def _division(em: Emitter, code: str, width: int, x: str, y: str) -> str:
    """For 128 bits LLVM calls a C library that may be absent, but it writes wider divisions out.

    A function that others could call keeps it from narrowing one of those to 128 bits again.
    """
    if width == 64:
        return em.op(f"{code} i64 {x}, {y}")
    kind, name = f"i{width}", f"{'kernel' if em.program.base else 'rules'}.{code}.{width}"
    em.program.module.definitions[name] = (
        f"define {kind} @{name}({kind} %x, {kind} %y) noinline nounwind willreturn memory(none) "
        f"{{\n%r = {code} {kind} %x, %y\nret {kind} %r\n}}"
    )
    return em.op(f"call {kind} @{name}({kind} {x}, {kind} {y})")


def absolute(em: Emitter, a: Number) -> Number:
    if a.low >= 0:
        return a
    size = select(em, compare(em, "<", a, literal(0)), subtract(em, literal(0), a), a)
    return (
        replace(size, low=0) if em.trusted and size.width == 64 else within(em, size, 0, size.high)
    )


def extreme(em: Emitter, op: str, a: Number, b: Number) -> Number:
    """`min` for "<" and `max` for ">"."""
    pick = min if op == "<" else max
    chosen = select(em, compare(em, op, b, a), b, a)
    return within(em, chosen, pick(a.low, b.low), pick(a.high, b.high))


def bit_count(em: Emitter, a: Number) -> Number:
    a = absolute(em, a)
    width = a.width
    count = em.call(f"i{width}", f"llvm.ctpop.i{width}", f"i{width} {sized(em, a, width)}")
    return _from_width(em, count, width, 0, a.high.bit_length())


def bit_length(em: Emitter, a: Number) -> Number:
    a = absolute(em, a)
    width = a.width
    if whole := em.origins.get(("lowest", a.reg)):
        place = em.call("i64", "llvm.cttz.i64", f"i64 {whole}", "i1 true")
        return add(em, _from_width(em, place, 64, 0, a.high.bit_length() - 1), literal(1))
    zeros = em.call(
        f"i{width}", f"llvm.ctlz.i{width}", f"i{width} {sized(em, a, width)}", "i1 false"
    )
    length = em.op(f"sub i{width} {width}, {zeros}")
    return _from_width(em, length, width, a.low.bit_length(), a.high.bit_length())

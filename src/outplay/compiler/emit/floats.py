"""Float arithmetic with Python's meaning."""

from outplay.compiler.emit import integers
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.emit.integers import Number
from outplay.compiler.errors import Unsupported
from outplay.compiler.types.kinds import REAL, WORD, Const, Float, Value
from outplay.compiler.types.kinds import float_literal as literal

_EXACT = 2**53
_INEXACT = "an int of over 53 bits among floats", "Keep to ints here, or make it smaller first."
_NOT_REAL = "a power that is not a finite float", "Keep its base positive and its size finite."
_HUGE = "a float of over 62 bits as an int", "Make it smaller first."
_NAN = "NaN inside a tuple or a list, or in min, max or a sort,", "Test for the case beforehand."
_CODES = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
_TESTS = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}


def plain(kind: Float) -> Float:
    """The type after `abs` or a sign, which make a bool or an Enum's member an int."""
    return Float(frozenset(int if issubclass(cls, int) else cls for cls in kind.classes))


def is_float(value: Value) -> bool:
    kind = value.type
    return isinstance(kind, Float) or (isinstance(kind, Const) and isinstance(kind.value, float))


def _maybe_int(value: Value) -> bool:
    return value.type.maybe_int if isinstance(value.type, Float) else not is_float(value)


def register_of(em: Emitter, value: Value, exact: bool = False) -> str:
    """A number as a double. With `exact`, an int must not be rounded on the way."""
    if isinstance(value.type, Float):
        return value.regs[0]
    number = integers.number_of(value)
    if number is None:
        assert isinstance(value.type, Const)
        return literal(value.type.value)
    if (
        number.fixed
        and abs(number.low) < 2**1000
        and (not exact or float(number.low) == number.low)
    ):
        return literal(number.low)
    limit = _EXACT if exact else WORD.high
    em.guess(integers.is_between(em, number, -limit, limit), None, _INEXACT)
    return em.op(f"sitofp i64 {integers.sized(em, number, 64)} to double")


def function(em: Emitter, name: str, *arguments: str) -> str:
    suffix = ".f64" if name.startswith("llvm.") else ""
    return em.call("double", name + suffix, *(f"double {argument}" for argument in arguments))


def is_below(em: Emitter, reg: str, size: float) -> Test:
    return em.op(f"fcmp olt double {function(em, 'llvm.fabs', reg)}, {literal(size)}")


def arithmetic(em: Emitter, op: str, a: Value, b: Value) -> Value:
    maybe_int = _maybe_int(a) and _maybe_int(b)
    x, y = register_of(em, a, maybe_int), register_of(em, b, maybe_int)
    if op == "**":
        reg = function(em, "pow", x, y)
        em.guess(is_below(em, reg, float("inf")), None, _NOT_REAL)
    elif op in _CODES:
        if op == "/":
            em.require(em.op(f"fcmp une double {y}, 0.0"), ZeroDivisionError)
        reg = em.op(f"{_CODES[op]} double {x}, {y}")
    else:
        raise Unsupported(f"{op} on floats", "Use ints here, or / and math.floor.")
    maybe_int = maybe_int and op != "/"
    if maybe_int:
        infinite = em.negate(is_below(em, reg, float("inf")))
        exact = em.op(f"or i1 {is_below(em, reg, _EXACT)}, {infinite}")
        em.guess(exact, None, _INEXACT)
    return Value(Float(REAL | {int} if maybe_int else REAL), (reg,))


def compare(em: Emitter, op: str, a: Value, b: Value) -> Test:
    x, y = register_of(em, a, exact=True), register_of(em, b, exact=True)
    if em.frame.in_prelude:
        refuse_nan(em, a, b)
    return em.op(f"fcmp {_TESTS[op]} double {x}, {y}")


def refuse_nan(em: Emitter, a: Value, b: Value) -> None:
    """Python's containers take a NaN to be itself, and its sort has an order of its own for one."""
    x, y = (register_of(em, one) if is_float(one) else "0.0" for one in (a, b))
    em.guess(em.op(f"fcmp ord double {x}, {y}"), None, _NAN)


def to_int(em: Emitter, value: Value, rounding: str) -> Value:
    """`rounding` is trunc, floor, ceil or rint, which rounds a half to even as Python does."""
    reg = function(em, f"llvm.{rounding}", register_of(em, value))
    em.guess(is_below(em, reg, 2**62), None, _HUGE)
    return integers.value_of(Number(em.op(f"fptosi double {reg} to i64"), -(2**62), 2**62))

"""The native meaning of `outplay.compiler.lanes`: LLVM's vectors, of any length."""

from collections.abc import Callable
from typing import Any

from outplay.compiler import lanes
from outplay.compiler.emit import floats, integers
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.intrinsics import address
from outplay.compiler.emit.queries import index_of
from outplay.compiler.types.kinds import NONE, Float, Int, Value, Vector

_INSTRUCTIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}


def _kind(value: Value) -> Vector:
    assert isinstance(value.type, Vector)
    return value.type


def _typed(value: Value) -> str:
    return f"{_kind(value).text} {value.regs[0]}"


def _shuffled(em: Emitter, value: Value, places: list[int]) -> Value:
    kind, mask = _kind(value), ", ".join(f"i32 {place}" for place in places)
    reg = em.op(
        f"shufflevector {_typed(value)}, {kind.text} poison, <{len(places)} x i32> <{mask}>"
    )
    return Value(Vector(kind.lane, len(places)), (reg,))


def _spread(em: Emitter, value: Value, kind: Vector) -> Value:
    """A number in every lane. A vector stays as it is."""
    if isinstance(value.type, Vector):
        return value
    if kind.lane == "float":
        reg = em.op(f"fptrunc double {floats.register_of(em, value)} to float")
    else:
        reg = em.op(f"trunc i64 {integers.sized(em, index_of(em, value), 64)} to i16")
    first = em.op(f"insertelement {kind.text} poison, {kind.lane} {reg}, i32 0")
    return _shuffled(em, Value(kind, (first,)), [0] * kind.count)


def binary(em: Emitter, op: str, a: Value, b: Value) -> Value:
    kind = _kind(a)
    instruction = "f" * (kind.lane == "float") + _INSTRUCTIONS[op]
    return Value(kind, (em.op(f"{instruction} {_typed(a)}, {_spread(em, b, kind).regs[0]}"),))


def _call(em: Emitter, name: str, result: str, value: Value) -> str:
    kind = _kind(value)
    name = f"llvm.{name}.v{kind.count}{'f32' if kind.lane == 'float' else kind.lane}"
    em.program.module.definitions[name] = f"declare {result} @{name}({kind.text})"
    return em.op(f"call {result} @{name}({_typed(value)})")


def _converted(em: Emitter, instruction: str, value: Value, lane: str) -> Value:
    kind = Vector(lane, _kind(value).count)
    return Value(kind, (em.op(f"{instruction} {_typed(value)} to {kind.text}"),))


def _is_less(em: Emitter, a: Value, b: Value) -> Value:
    test = "fcmp olt" if _kind(a).lane == "float" else "icmp slt"
    return Value(Vector("i1", _kind(a).count), (em.op(f"{test} {_typed(a)}, {b.regs[0]}"),))


def _load(em: Emitter, values: Value, index: Value, count: Value) -> Value:
    pointer, element, tag = address(em, values, index_of(em, index))
    assert isinstance(element, Vector)
    kind = Vector(element.lane, index_of(em, count).low)
    return Value(kind, (em.op(f"load {kind.text}, ptr {pointer}, align 1{tag}"),))


def _store(em: Emitter, values: Value, index: Value, value: Value) -> Value:
    pointer, _, tag = address(em, values, index_of(em, index))
    em.do(f"store {_typed(value)}, ptr {pointer}, align 1{tag}")
    return NONE


def _clamp(em: Emitter, value: Value, low: Value, high: Value) -> Value:
    def chosen(test: Value, a: Value, b: Value) -> Value:
        return Value(a.type, (em.op(f"select {_typed(test)}, {_typed(a)}, {_typed(b)}"),))

    low, high = (_spread(em, end, _kind(value)) for end in (low, high))
    value = chosen(_is_less(em, value, low), low, value)
    return chosen(_is_less(em, high, value), high, value)


def _under(em: Emitter, value: Value, limit: Value) -> Value:
    return _converted(em, "uitofp", _is_less(em, value, _spread(em, limit, _kind(value))), "float")


def _roots(em: Emitter, value: Value) -> Value:
    return Value(value.type, (_call(em, "sqrt", _kind(value).text, value),))


def _rounded(em: Emitter, value: Value) -> Value:
    whole = Value(value.type, (_call(em, "rint", _kind(value).text, value),))
    return _converted(em, "fptosi", whole, "i16")


def _dot(em: Emitter, a: Value, b: Value) -> Value:
    if _kind(a).lane == "i16":
        wide = (_converted(em, "sext", one, "i32") for one in (a, b))
        total = _call(em, "vector.reduce.add", "i32", binary(em, "*", *wide))
        return Value(Int(-(2**31), 2**31 - 1), (em.op(f"sext i32 {total} to i64"),))
    sums = binary(em, "*", a, b)
    while half := _kind(sums).count // 2:
        halves = (_shuffled(em, sums, list(range(at, at + half))) for at in (0, half))
        sums = binary(em, "+", *halves)
    total = em.op(f"extractelement {_typed(sums)}, i32 0")
    return Value(Float(), (em.op(f"fpext float {total} to double"),))


HANDLERS: dict[Any, Callable[..., Value]] = {
    lanes.load_lanes: _load,
    lanes.store_lanes: _store,
    lanes.clamp: _clamp,
    lanes.under: _under,
    lanes.roots: _roots,
    lanes.rounded: _rounded,
    lanes.dot: _dot,
}

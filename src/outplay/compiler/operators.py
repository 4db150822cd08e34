"""Python's operators, for whichever types they meet."""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable
from typing import Any

from outplay.compiler import calls, floats, flow, integers, prelude, sequences, sets, subscripts
from outplay.compiler.emitter import Emitter, Test
from outplay.compiler.integers import Number, literal
from outplay.compiler.signs import PYTHON
from outplay.compiler.types import (
    PLAIN,
    TRUTH,
    Closure,
    Const,
    Generator,
    Int,
    List,
    Maybe,
    Record,
    Set,
    Symbol,
    Unsupported,
    Value,
    classes_of,
    const,
    identity,
    items_of,
    name_of,
    record,
)

NUMPY = "a numpy array", "Keep its tolist() in the constant."


def computed(em: Emitter, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function of constants now. If one of them could change unseen, watch the result."""
    given = (*arguments, getattr(function, "__self__", None))
    if any(type(one).__module__ == "numpy" and hasattr(one, "__len__") for one in given):
        raise Unsupported(*NUMPY)
    try:
        result = function(*arguments)
    except Exception:
        em.fail()
    if not all(type(one).__module__ == "builtins" and type(one) is not bytearray for one in given):
        em.program.watch(lambda: function(*arguments), (function, *map(identity, arguments)))
    return result


def folded(em: Emitter, function: Callable[..., Any], *arguments: Any) -> Value:
    """What Python makes of constants. A list or a set that it makes is new each time."""
    result = computed(em, function, *arguments)
    if type(result) is list:
        return sequences.list_from(em, const(tuple(result)))
    if type(result) is set:
        return sets.boxed(em, sets.frozen(em, const(result)))
    return const(result)


def is_open(value: Value) -> bool:
    """Whether an operation must be compiled once for each thing that the value can be."""
    return isinstance(value.type, Symbol | Maybe)


def is_number(value: Value) -> bool:
    return floats.is_float(value) or integers.number_of(value) is not None


def _by_cases(em: Emitter, a: Value, b: Value, then: Callable[[Value, Value], Value]) -> Value:
    if is_open(a):
        return flow.split(em, a, lambda known: then(known, b))
    return flow.split(em, b, lambda known: then(a, known))


def binary(em: Emitter, op: str, a: Value, b: Value, in_place: bool = False) -> Value:
    if in_place and list in classes_of(a.type) and op in "+*":
        if not isinstance(a.type, List) or op == "*":
            raise Unsupported(f"{op}= on this list", f"Write a = a {op} b.")
        calls.helper(em, prelude.List.extend, a, b)
        return a
    if sets.is_set(a) and sets.is_set(b) and op in "|&^-":
        return _set_operation(em, op, a, b, in_place)
    if isinstance(a.type, Const) and isinstance(b.type, Const):
        return folded(em, PYTHON[op], a.type.value, b.type.value)
    x, y = integers.number_of(a), integers.number_of(b)
    if x and y and op != "/":
        return _integer_operation(em, op, x, y, classes_of(a.type), classes_of(b.type))
    if is_number(a) and is_number(b):
        return floats.arithmetic(em, op, a, b)
    if op == "+" and sequences.is_sequence(em, a) and sequences.is_sequence(em, b):
        return concatenate(em, a, b)
    if op == "*" and (x or y) and sequences.is_sequence(em, b if x else a):
        return _repeat(em, *((b, a) if x else (a, b)))
    if is_open(a) or is_open(b):
        return _by_cases(em, a, b, lambda left, right: binary(em, op, left, right, in_place))
    if _kind(em, a) and _kind(em, b) and not em.lattice.is_text(a.type):
        return em.fail()
    raise Unsupported(f"{name_of(a.type)} {op} {name_of(b.type)}")


def _set_operation(em: Emitter, op: str, a: Value, b: Value, in_place: bool) -> Value:
    result = sets.combine(em, op, a, b)
    if not sets.is_mutable(a):
        return result
    if not in_place:
        return sets.boxed(em, result)
    sets.assign(em, a, result)
    return a


def _integer_operation(
    em: Emitter, op: str, a: Number, b: Number, left: frozenset[type], right: frozenset[type]
) -> Value:
    if op == "**":
        return _power(em, a, b)
    if op in ("//", "%"):
        return integers.value_of(integers.divide(em, a, b)[op == "%"])
    operation = {
        "+": integers.add, "-": integers.subtract, "*": integers.multiply,
        "&": integers.bit_and, "|": integers.bit_or, "^": integers.bit_xor,
        "<<": integers.shift_left, ">>": integers.shift_right,
    }.get(op)  # fmt: skip
    if operation is None:
        return em.fail()
    classes = PLAIN
    if op in "&|^" and bool in left and bool in right:
        classes = TRUTH if left == right == TRUTH else PLAIN | TRUTH
    return integers.value_of(operation(em, a, b), classes)


def _power(em: Emitter, base: Number, exponent: Number) -> Value:
    em.guess(integers.compare(em, ">=", exponent, literal(0)), None, "a negative power of an int")
    exponent = integers.within(em, exponent, 0, exponent.high)
    if base.fixed and base.low == 2:
        return integers.value_of(integers.shift_left(em, literal(1), exponent))
    if exponent.fixed and exponent.low <= 8:
        result = literal(1)
        for _ in range(exponent.low):
            result = integers.multiply(em, result, base)
        return integers.value_of(result)
    return calls.helper(em, prelude.power, integers.value_of(base), integers.value_of(exponent))


def concatenate(em: Emitter, a: Value, b: Value) -> Value:
    cls = sequences.class_of(em, a)
    if cls is not sequences.class_of(em, b):
        return em.fail()
    if cls is list:
        result = sequences.list_from(em, a)
        calls.helper(em, prelude.List.extend, result, b)
        return result
    first, second = items_of(a), items_of(b)
    if first is not None and second is not None:
        return record(first + second)
    return sequences.joined(em, [a, b], cls)


def _repeat(em: Emitter, values: Value, times: Value) -> Value:
    items, cls = items_of(values), sequences.class_of(em, values)
    if items is not None and isinstance(times.type, Const) and len(items) * times.type.value <= 16:
        return record(items * times.type.value)
    return sequences.finished(em, calls.helper(em, prelude.repeated, values, times), cls)


def unary(em: Emitter, op: str, value: Value) -> Value:
    if isinstance(value.type, Const):
        python: Any = {"-": operator.neg, "+": operator.pos, "~": operator.invert}[op]
        return folded(em, python, value.type.value)
    if is_open(value):
        return flow.split(em, value, lambda known: unary(em, op, known))
    if floats.is_float(value) and op != "~":
        return value if op == "+" else Value(value.type, (em.op(f"fneg double {value.regs[0]}"),))
    number = integers.number_of(value)
    if number is None:
        return em.fail()
    if op != "+":
        number = integers.subtract(em, literal(-1 if op == "~" else 0), number)
    return integers.value_of(number)


def truth(em: Emitter, value: Value) -> Test:
    kind = value.type
    if isinstance(kind, Const):
        return bool(computed(em, bool, kind.value))
    if isinstance(kind, Closure | Generator):
        return True
    if is_open(value):
        return truth(
            em, flow.split(em, value, lambda known: integers.from_test(em, truth(em, known)))
        )
    if sets.is_set(value):
        return integers.compare(em, "!=", sets.number_of(sets.frozen(em, value)), literal(0))
    return compare(em, "!=", value if is_number(value) else subscripts.size(em, value), const(0))


def _kind(em: Emitter, value: Value) -> Any:
    """What a value can be equal to: values of two kinds never are. None if that is not known."""
    if is_number(value):
        return float
    if sequences.is_sequence(em, value):
        return sequences.class_of(em, value)
    if sets.is_set(value):
        return set
    return object if isinstance(value.type, Const) and _is_name(value.type.value) else None


def _is_name(choice: Any) -> bool:
    """Whether a constant is equal to nothing but itself."""
    cls: Any = type(choice)
    return cls is str or cls.__eq__ is object.__eq__


def _symbol_number(em: Emitter, value: Value) -> Number | None:
    kind = value.type
    if isinstance(kind, Symbol) and all(map(_is_name, em.lattice.choices(kind))):
        return Number(value.regs[0], kind.choices[0], kind.choices[-1])
    if isinstance(kind, Const) and _is_name(kind.value):
        return literal(em.lattice.number(kind.value))
    return None


def compare(em: Emitter, op: str, a: Value, b: Value) -> Test:
    if op in ("is", "is not", "in", "not in"):
        test = _is(em, a, b) if op[:2] == "is" else subscripts.contains(em, b, a)
        return em.negate(test) if "not" in op else test
    if isinstance(a.type, Const) and isinstance(b.type, Const):
        return truth(em, folded(em, PYTHON[op], a.type.value, b.type.value))
    a, b = _as_text(a), _as_text(b)
    x, y = integers.number_of(a), integers.number_of(b)
    if x and y:
        return integers.compare(em, op, x, y)
    if is_number(a) and is_number(b):
        return floats.compare(em, op, a, b)
    equality = op in ("==", "!=")
    if equality and (x := _symbol_number(em, a)) and (y := _symbol_number(em, b)):
        return integers.compare(em, op, x, y)
    if is_open(a) or is_open(b):

        def case(left: Value, right: Value) -> Value:
            return integers.from_test(em, compare(em, op, left, right))

        return truth(em, _by_cases(em, a, b, case))
    kinds = _kind(em, a), _kind(em, b)
    # A constant dict's keys are a tuple here, and Python compares them as a set.
    if None in kinds or set(kinds) == {set, tuple}:
        raise Unsupported(f"{name_of(a.type)} {op} {name_of(b.type)}")
    if kinds[0] is not kinds[1]:
        return op == "!=" if equality else truth(em, em.fail())
    if kinds[0] is set:
        return sets.compare(em, op, a, b)
    if equality:
        same = _equal_sequences(em, a, b)
        return same if op == "==" else em.negate(same)
    a, b = (b, a) if op[0] == ">" else (a, b)
    return truth(em, calls.helper(em, prelude.precedes, a, b, const(op[-1] == "=")))


def _as_text(value: Value) -> Value:
    """A member of an Enum of strs compares as its str."""
    member: Any = getattr(value.type, "value", None)
    is_text = isinstance(member, enum.Enum) and isinstance(member, str)
    return const(str.__str__(member)) if is_text and "__eq__" not in vars(type(member)) else value


def _equal_sequences(em: Emitter, a: Value, b: Value) -> Test:
    first, second = items_of(a), items_of(b)
    if first is None or second is None:
        return truth(em, calls.helper(em, prelude.equal, a, b))
    same: Test = len(first) == len(second)
    for n, pair in enumerate(zip(first, second, strict=False)):
        with em.inside((em.frame.node, n)):
            same = same is not False and em.both(same, compare(em, "==", *pair))
    return same


def _is(em: Emitter, a: Value, b: Value) -> Test:
    if isinstance(a.type, Const) and isinstance(b.type, Const):
        return a.type.value is b.type.value
    if isinstance(a.type, Const):
        a, b = b, a
    if isinstance(a.type, Maybe) and b.type == Const(None):
        return em.negate(a.regs[0])
    if is_open(a) or is_open(b):
        return truth(em, _by_cases(em, a, b, lambda x, y: integers.from_test(em, _is(em, x, y))))
    left, right = classes_of(a.type), classes_of(b.type)
    if not left & right:
        return False
    if isinstance(a.type, Int) and left == right and len(left) == 1:
        if all(issubclass(cls, bool | enum.Enum) for cls in left):
            return compare(em, "==", a, b)
    elif isinstance(a.type, List | Set) and type(a.type) is type(b.type):
        return em.op(f"icmp eq ptr {a.regs[0]}, {b.regs[0]}")
    raise Unsupported(f"`is` on a {name_of(a.type)}", "Compare with ==.")


def special(em: Emitter, value: Value, name: str, *arguments: Value) -> Value | None:
    """Call a special method of one of the prelude's containers. None for any other value."""
    kind = value.type
    if not (
        isinstance(kind, Record)
        and issubclass(kind.cls, prelude.Dict | prelude.Deque | prelude.View)
    ):
        return None
    if not hasattr(kind.cls, name):
        raise Unsupported(f"this use of a {kind.cls.__name__.lower()}", "Use a list.")
    return calls.helper(em, getattr(kind.cls, name), value, *arguments)

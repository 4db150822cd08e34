"""Arithmetic, and the operators that join, repeat and combine, for whichever types they meet."""

import operator
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import (
    floats,
    flow,
    instances,
    integers,
    lanes,
    scalars,
    sequences,
    sets,
    text,
)
from outplay.compiler.emit.comparisons import by_cases, family_of
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.folding import folded
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.members import (
    class_of,
    is_array,
    is_instance,
    own_method,
    special_method,
)
from outplay.compiler.emit.queries import (
    as_text,
    index_of,
    is_number,
    is_open,
    is_plain_int,
    special,
)
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.signs import PYTHON, SPECIAL_NAMES
from outplay.compiler.types.kinds import (
    FROZEN,
    LONG,
    PLAIN,
    TRUTH,
    AnySequence,
    Bits,
    Const,
    Float,
    List,
    Value,
    Vector,
    classes_of,
    const,
    is_scalar,
    items_of,
    name_of,
    record,
)
from outplay.compiler.types.lattice import is_text

_BESIDE = "a NumPy number with a sequence", "Make the sequence an array."
_NEGATIVE = "a negative power of an int", "Make the base a float."
_DECLINING = {bool, int, float, tuple}
_INTEGERS = {
    "+": integers.add, "-": integers.subtract, "*": integers.multiply,
    "&": integers.bit_and, "|": integers.bit_or, "^": integers.bit_xor,
    "<<": integers.shift_left, ">>": integers.shift_right,
}  # fmt: skip


def binary(em: Emitter, op: str, a: Value, b: Value, in_place: bool = False) -> Value:
    if is_plain_int(a) and is_plain_int(b) and (a.regs or b.regs) and op != "/":
        pair = index_of(em, a), index_of(em, b)
        return _integer_operation(em, op, *pair, classes_of(a.type), classes_of(b.type))
    if isinstance(a.type, Vector):
        return lanes.binary(em, op, a, b)
    if found := _by_own_method(em, op, a, b, in_place):
        return found
    if any(is_array(side) or is_instance(side) for side in (a, b)):
        if is_open(a) or is_open(b):
            return by_cases(em, a, b, lambda left, right: binary(em, op, left, right, in_place))
        if (is_array(a) or is_array(b)) and op == "@" and not in_place:
            return em.helper(prelude.matrix_product, a, b)
        if is_array(a) or is_array(b):
            how = prelude.updated if in_place and is_array(a) else prelude.combined
            return em.helper(how, const(PYTHON[op]), a, b)
        # Even for `+=` on a list, Python asks the right side first.
        if not (in_place and isinstance(a.type, List)) or special_method(
            em, class_of(b), "__radd__"
        ):
            return instances.operate(em, op, a, b, in_place)
    if is_number(a) and is_number(b) and scalars.is_numpys(a, b):
        return scalars.binary(em, op, a, b, lambda left, right: binary(em, op, left, right))
    if sets.are_sets_and_one_listed(a, b) and op in ("|", "&", "^", "-"):
        result = em.helper(prelude.set_after, const(op), a, b)
        if not in_place or classes_of(a.type) == {frozenset}:
            return result
        if sets.is_listed(a):
            em.helper(prelude.ListedSet.become, a, result)
        else:
            sets.assign(em, a, em.helper(prelude.set_of, result))
        return a
    if op == "|" and classes_of(a.type) == classes_of(b.type) == {dict}:
        if in_place and isinstance(a.type, Const):
            raise Unsupported(*sequences.OUTLIVES)
        return em.helper(prelude.merged, a if in_place else em.helper(dict, a), b)
    if in_place and not is_open(a) and any(map(_changes_in_place, classes_of(a.type))):
        return _in_place(em, op, a, b)
    if sets.is_set(a) and sets.is_set(b) and op in ("|", "&", "^", "-"):
        return _like(em, a, sets.combine(em, op, a, b))
    if isinstance(a.type, Const) and isinstance(b.type, Const):
        return folded(em, PYTHON[op], a.type.value, b.type.value)
    a, b = (as_text(a), as_text(b)) if op in ("+", "*") else (a, b)
    x, y = integers.number_of(a), integers.number_of(b)
    if x and y and op != "/":
        return _integer_operation(em, op, x, y, classes_of(a.type), classes_of(b.type))
    if is_number(a) and is_number(b):
        return floats.arithmetic(em, op, a, b)
    if op == "+" and sequences.is_sequence(a) and sequences.is_sequence(b):
        return concatenate(em, a, b)
    if op == "*" and (x or y) and sequences.is_sequence(b if x else a):
        return _repeat(em, *((b, a) if x else (a, b)))
    if is_open(a) or is_open(b):
        return by_cases(em, a, b, lambda left, right: binary(em, op, left, right, in_place))
    if op == "%" and is_text(a.type):
        return text.percent(em, a, b)
    if family_of(a) and family_of(b) and not floats.is_float(a) and not floats.is_float(b):
        em.guess(not scalars.is_numpys(a, b), None, _BESIDE)
        em.fail(TypeError)
    cause = f"{name_of(a.type)} {op} {name_of(b.type)}"
    raise Unsupported(cause, "Make each side a number, a str, a tuple, a list or a set.")


def _by_own_method(em: Emitter, op: str, a: Value, b: Value, in_place: bool) -> Value | None:
    """An operator that a NamedTuple or an Enum defines. None where neither side does."""
    name = SPECIAL_NAMES[op]
    left = {
        (in_place and own_method(em, cls, f"__i{name}__")) or own_method(em, cls, f"__{name}__")
        for cls in classes_of(a.type)
    }
    right = {own_method(em, cls, f"__r{name}__") for cls in classes_of(b.type)}
    if not any(left | right):
        return None
    if is_open(a) or is_open(b):
        return by_cases(em, a, b, lambda x, y: binary(em, op, x, y, in_place))
    others = classes_of(a.type) | classes_of(b.type)
    # Python asks the right side once the left has declined, as these do. A subclass it asks first.
    if len(left) == 1 and any(left) and (len(others) == 1 or not any(right)):
        found = em.helper(*left, a, b)
    elif len(right) == 1 and not any(left) and classes_of(a.type) <= _DECLINING:
        found = em.helper(*right, b, a)
    else:
        found = const(NotImplemented)
    if type(NotImplemented) in classes_of(found.type):
        cause = f"{name_of(a.type)} {op} {name_of(b.type)}"
        raise Unsupported(cause, "Give the method an ordinary name, and call it by that.")
    return found


def _changes_in_place(cls: type) -> bool:
    return not issubclass(cls, (*subset.ATOMS, tuple, frozenset)) and not is_scalar(cls)


def _in_place(em: Emitter, op: str, a: Value, b: Value) -> Value:
    if isinstance(a.type, List) and op == "+":
        em.helper(prelude.List.extend, a, b)
    elif sets.is_set(a) and is_open(b):
        return flow.split(em, b, lambda known: _in_place(em, op, a, known))
    elif sets.is_set(a) and sets.is_set(b) and op in ("|", "&", "^", "-"):
        sets.assign(em, a, sets.combine(em, op, a, b))
    elif isinstance(a.type, AnySequence):
        raise Unsupported(f"{op}= on a {name_of(a.type)}", "Make it a list on every path.")
    else:
        raise Unsupported(f"{op}= on this {name_of(a.type)}", f"Write a = a {op} b.")
    return a


def _like(em: Emitter, model: Value, members: Value) -> Value:
    """A new set with the class of another."""
    classes = classes_of(model.type)
    if set not in classes:
        return members
    if classes == {set}:
        return sets.boxed(em, members)
    assert isinstance(members.type, Bits)
    return Value(Bits(members.type.element, classes | FROZEN), members.regs)


def _integer_operation(
    em: Emitter, op: str, a: Number, b: Number, left: frozenset[type], right: frozenset[type]
) -> Value:
    if op == "**":
        return _power(em, a, b)
    if op in ("//", "%"):
        return integers.value_of(integers.divide(em, a, b)[op == "%"])
    if op not in _INTEGERS:
        em.fail(TypeError)
    classes = PLAIN
    if op in ("&", "|", "^") and bool in left and bool in right:
        classes = TRUTH if left == right == TRUTH else PLAIN | TRUTH
    return integers.value_of(_INTEGERS[op](em, a, b), classes)


def _power(em: Emitter, base: Number, exponent: Number) -> Value:
    em.guess(integers.compare(em, ">=", exponent, literal(0)), None, _NEGATIVE)
    exponent = integers.within(em, exponent, 0, exponent.high)
    if base.fixed and base.low == 2:
        return integers.value_of(integers.shift_left(em, literal(1), exponent))
    if exponent.fixed and exponent.low <= 8:
        result = literal(1)
        for _ in range(exponent.low):
            result = integers.multiply(em, result, base)
        return integers.value_of(result)
    return em.helper(prelude.power, integers.value_of(base), integers.value_of(exponent))


def concatenate(em: Emitter, a: Value, b: Value) -> Value:
    cls = sequences.class_of(a)
    if cls is not sequences.class_of(b):
        em.fail(TypeError)
    if cls is list:
        result = sequences.list_from(em, a)
        em.helper(prelude.List.extend, result, b)
        return result
    first, second = items_of(a), items_of(b)
    if first is not None and second is not None:
        return record(first + second)
    return sequences.joined(em, [a, b], cls)


def _repeat(em: Emitter, values: Value, times: Value) -> Value:
    items, cls = items_of(values), sequences.class_of(values)
    if items is not None and isinstance(times.type, Const) and len(items) * times.type.value <= 16:
        return record(items * times.type.value)
    if cls is not str and sequences.length(em, values) == literal(1):
        return sequences.finished(em, repeat_one(em, values, times), cls)
    return sequences.finished(em, em.helper(prelude.repeated, values, times), cls)


def repeat_one(em: Emitter, values: Value, times: Value) -> Value:
    """`values * times` as a list, where there is just one value."""
    count = integers.extreme(em, ">", index_of(em, times), literal(0))
    em.guess(integers.compare(em, "<", count, literal(LONG)), None, sequences.SHAPE)
    count = integers.within(em, count, 0, LONG)
    return sequences.filled(em, sequences.get(em, values, literal(0)), count)


def unary(em: Emitter, op: str, value: Value) -> Value:
    kind = value.type
    python: Any = {"-": operator.neg, "+": operator.pos, "~": operator.invert}[op]
    if is_array(value):
        return em.helper(prelude.mapped, const(python), value, em.attribute(value, "dtype"))
    if is_instance(value):
        return special(em, value, f"__{python.__name__}__") or em.fail(TypeError)
    own = {own_method(em, cls, f"__{python.__name__}__") for cls in classes_of(kind)}
    if any(own) and not is_open(value):
        if len(own) > 1:
            raise Unsupported(
                f"{op} before a value that is {name_of(kind)}", "Keep it to one type."
            )
        return em.helper(*own, value)
    if isinstance(kind, Const):
        return folded(em, python, kind.value)
    if is_open(value):
        return flow.split(em, value, lambda known: unary(em, op, known))
    if scalars.is_numpys(value):
        return scalars.unary(em, python, value, lambda plain: unary(em, op, plain))
    if isinstance(kind, Float) and op != "~":
        reg = value.regs[0] if op == "+" else em.op(f"fneg double {value.regs[0]}")
        return Value(floats.plain(kind), (reg,))
    number = integers.number_of(value)
    if number is None:
        raise Unsupported(f"{op} before a {name_of(kind)}", "Make it an int.")
    if op != "+":
        number = integers.subtract(em, literal(-1 if op == "~" else 0), number)
    return integers.value_of(number)

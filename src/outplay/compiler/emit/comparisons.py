"""`==`, `<`, `is`, `in` and their kin, for whichever types they meet."""

import enum
import operator
from collections.abc import Callable
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import (
    floats,
    flow,
    instances,
    integers,
    scalars,
    sequences,
    sets,
    tables,
)
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.emit.folding import folded
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.members import is_array, is_instance
from outplay.compiler.emit.queries import (
    as_text,
    check_hashable,
    for_reading,
    index_of,
    is_number,
    is_open,
    is_plain_int,
    range_parts,
    special,
    table_in,
    truth,
)
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_data
from outplay.compiler.source.signs import PYTHON
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Either,
    Int,
    List,
    Maybe,
    Object,
    Set,
    Symbol,
    Value,
    classes_of,
    const,
    holds_scope,
    items_of,
    name_of,
)
from outplay.compiler.types.lattice import is_text
from outplay.game.classes import Sort, sort_of

_KEYED = subset.TABLES | {set, frozenset, type({}.keys())}
_COPIED = (int, float, str, bytes, range, tuple, frozenset)
"""Python may or may not make a new object for one of these that is equal to another."""


def by_cases(em: Emitter, a: Value, b: Value, then: Callable[[Value, Value], Value]) -> Value:
    if is_open(a):
        return flow.split(em, a, lambda known: then(known, b))
    return flow.split(em, b, lambda known: then(a, known))


def _test_by_cases(em: Emitter, op: str, a: Value, b: Value) -> Test:
    return truth(em, by_cases(em, a, b, lambda x, y: integers.from_test(em, compare(em, op, x, y))))


def family_of(value: Value) -> type | None:
    """What a value can be equal to: values of two families never are. None if that is not known."""
    if is_number(value):
        return float
    if sequences.is_sequence(value):
        return sequences.class_of(value)
    if sets.is_set(value):
        return set
    return object if isinstance(value.type, Const) and _is_name(value.type.value) else None


def _is_name(choice: Any) -> bool:
    """Whether a constant is equal to nothing but itself."""
    if choice is None or type(choice) is str:
        return True
    if isinstance(choice, _COPIED) or type(choice) in subset.CONTAINERS:
        return False
    if sort_of(choice) in (Sort.OBJECT, Sort.FROZEN, Sort.ARRAY):
        return all(
            getattr(type(choice), name) is getattr(object, name) for name in ("__eq__", "__ne__")
        )
    check_data(choice)
    return True


def _symbol_number(em: Emitter, value: Value) -> Number | None:
    kind = value.type
    if isinstance(kind, Symbol) and all(map(_is_name, kind.values)):
        return Number(value.regs[0], kind.choices[0], kind.choices[-1])
    if isinstance(kind, Const) and _is_name(kind.value):
        return literal(em.lattice.number(kind.value))
    return None


def _is_rich(*values: Value) -> bool:
    """Whether comparing them may give something other than a bool."""
    return any(is_array(value) or is_instance(value) for value in values)


def compared(em: Emitter, op: str, a: Value, b: Value) -> Value:
    """A comparison, where its value matters and not only its truth."""
    if op not in PYTHON or (is_plain_int(a) and is_plain_int(b)):
        return integers.from_test(em, compare(em, op, a, b))
    if is_open(a) or is_open(b):
        options = [Value(one) for side in (a, b) for one in em.lattice.options(side.type)]
        if _is_rich(*options) or scalars.is_numpys(a, b):
            return by_cases(em, a, b, lambda x, y: compared(em, op, x, y))
    elif is_array(a) or is_array(b):
        return em.helper(prelude.combined, const(PYTHON[op]), a, b)
    elif _is_rich(a, b):
        return instances.operate(em, op, a, b)
    return integers.from_test(em, compare(em, op, a, b), scalars.truths(em, a, b))


def _equal_if_any(em: Emitter, a: Value, b: Value) -> Test | None:
    """`==` between ints that may be None, with no branch. None for any other values."""
    flags: list[Test] = []
    numbers = []
    for side in (a, b):
        kind = side.type
        flags.append(side.regs[0] if isinstance(kind, Maybe) else True)
        inner = Value(kind.inner, side.regs[1:]) if isinstance(kind, Maybe) else side
        if (number := integers.number_of(inner)) is None:
            return None
        numbers.append(number)
    present = em.both(*flags)
    # What lies behind a flag of None has no meaning, so it must not reach the answer.
    same = em.op(
        f"select i1 {present}, i1 {str(integers.compare(em, '==', *numbers)).lower()}, i1 false"
    )
    absent = em.both(em.negate(flags[0]), em.negate(flags[1]))
    return same if absent is False else em.op(f"or i1 {same}, {absent}")


def compare(em: Emitter, op: str, a: Value, b: Value) -> Test:
    if is_plain_int(a) and is_plain_int(b) and op in PYTHON:
        return integers.compare(em, op, index_of(em, a), index_of(em, b))
    if op in ("is", "is not", "in", "not in"):
        test = _is(em, a, b) if op[:2] == "is" else _contains(em, for_reading(b), a)
        return em.negate(test) if "not" in op else test
    if _is_rich(a, b) and not (is_open(a) or is_open(b)):
        return truth(em, compared(em, op, a, b))
    if isinstance(a.type, Const) and isinstance(b.type, Const):
        return truth(em, folded(em, PYTHON[op], a.type.value, b.type.value))
    a, b = as_text(a), as_text(b)
    x, y = integers.number_of(a), integers.number_of(b)
    if x and y:
        return integers.compare(em, op, x, y)
    if is_number(a) and is_number(b):
        scalars.truths(em, a, b)
        return floats.compare(em, op, a, b)
    equality = op in ("==", "!=")
    if equality and (x := _symbol_number(em, a)) and (y := _symbol_number(em, b)):
        return integers.compare(em, op, x, y)
    if is_open(a) or is_open(b):
        if equality and (same := _equal_if_any(em, a, b)) is not None:
            return same if op == "==" else em.negate(same)
        return _test_by_cases(em, op, a, b)
    if equality and NONE in (a, b):
        return op == "!="
    if equality and all(issubclass(cls, dict) for side in (a, b) for cls in classes_of(side.type)):
        same = truth(em, em.helper(prelude.equal_tables, a, b))
        return same if op == "==" else em.negate(same)
    if sets.are_sets_and_one_listed(a, b) and (equality or not _is_sorting(em)):
        return truth(em, em.helper(prelude.sets_compared, const(op), a, b))
    families = family_of(a), family_of(b)
    if None in families or (scalars.is_numpys(a, b) and {tuple, list} & {*families}):
        cause = f"{name_of(a.type)} {op} {name_of(b.type)}"
        raise Unsupported(cause, "Make both tuples, or both sets if their order does not count.")
    if families[0] is not families[1]:
        return op == "!=" if equality else em.fail(TypeError)
    if families[0] is set:
        if not equality and em.frame.in_prelude and _is_sorting(em):
            raise Unsupported("putting sets in order", "Compare their sizes, or sorted lists.")
        return sets.compare(em, op, a, b)
    if equality:
        same = _equal_sequences(em, a, b)
        return same if op == "==" else em.negate(same)
    a, b = (b, a) if op[0] == ">" else (a, b)
    return truth(em, em.helper(prelude.precedes, a, b, const(op[-1] == "=")))


def _is_sorting(em: Emitter) -> bool:
    """Where the order is only partial, two ways of sorting give two results."""
    return any(closure.function is prelude.sort_by for closure in em.chain())


def _equal_sequences(em: Emitter, a: Value, b: Value) -> Test:
    first, second = items_of(a), items_of(b)
    if first is None or second is None:
        return truth(em, em.helper(prelude.equal, a, b))
    same: Test = len(first) == len(second)
    for n, pair in enumerate(zip(first, second, strict=False)):
        with em.inside((em.frame.node, n)):
            if same is False:
                break
            if any(float in classes_of(item.type) for item in pair):
                same = em.both(same, truth(em, em.helper(prelude.same, *pair)))
            else:
                same = em.both(same, same_item(em, *pair))
    return same


def same_item(em: Emitter, a: Value, b: Value) -> Test:
    """A container asks no `__eq__` about an object and itself."""
    options = [*em.lattice.options(a.type)] if isinstance(a.type, Object | Maybe | Either) else []
    if not any(isinstance(one, Object) and one.cls.__eq__ is not object.__eq__ for one in options):
        return compare(em, "==", a, b)
    if is_open(a) or is_open(b):
        return truth(
            em, by_cases(em, a, b, lambda x, y: integers.from_test(em, same_item(em, x, y)))
        )
    found = flow.choose(
        em,
        _is(em, a, b),
        lambda: const(True),
        lambda: integers.from_test(em, compare(em, "==", a, b)),
    )
    return truth(em, found)


def _is(em: Emitter, a: Value, b: Value) -> Test:
    if isinstance(a.type, Const):
        a, b = b, a
    if isinstance(a.type, Maybe) and b == NONE:
        return em.negate(a.regs[0])
    left, right = classes_of(a.type), classes_of(b.type)
    if not left & right and not (holds_scope(a.type) and holds_scope(b.type)):
        return False
    if is_open(a) or is_open(b):
        return _test_by_cases(em, "is", a, b)
    unique = all(issubclass(cls, bool | enum.Enum) or not issubclass(cls, _COPIED) for cls in left)
    if isinstance(a.type, Const) and isinstance(b.type, Const):
        same = a.type.value is b.type.value
        copied = same and em.program.shares_tables and isinstance(a.type.value, list | dict | set)
        if not copied and (unique or compare(em, "!=", a, b)):
            return same
    elif isinstance(a.type, Int) and unique and len(left | right) == 1:
        return compare(em, "==", a, b)
    elif isinstance(a.type, Object) and isinstance(b.type, Const):
        return False
    elif isinstance(a.type, List | Set | Object) and isinstance(b.type, List | Set | Object):
        copies = a.type.cell.root.borrows and b.type.cell.root.borrows
        if not copies:
            return em.op(f"icmp eq ptr {a.regs[0]}, {b.regs[0]}")
    raise Unsupported(f"`is` on a {name_of(a.type)}", "Compare with ==.")


def _contains(em: Emitter, container: Value, item: Value) -> Test:
    def holds(a: Value, b: Value) -> Value:
        return integers.from_test(em, _contains(em, a, b))

    kind = container.type
    constant: Any = kind.value if isinstance(kind, Const) else None
    if isinstance(kind, Const) and isinstance(item.type, Const) and not _is_rich(container, item):
        keys = em.program.derived(constant, dict.keys) if table_in(container) else constant
        return truth(em, folded(em, operator.contains, keys, item.type.value))
    if is_open(container):
        found = flow.split(em, container, lambda known: holds(known, item))
    elif is_open(item) and (isinstance(kind, Const) or not isinstance(item.type, Symbol)):
        found = flow.split(em, item, lambda known: holds(container, known))
    elif isinstance(constant, bytes | enum.EnumType) and classes_of(item.type) != {constant}:
        cause = f"looking for a {name_of(item.type)} in a {name_of(kind)}"
        raise Unsupported(cause, "Keep the values in a tuple, and look there.")
    elif type(constant) in _KEYED and not _is_word_of_bits(em, container, item):
        return integers.compare(em, "!=", tables.place_in(em, constant, item), literal(0))
    elif sets.is_set(container):
        check_hashable(em, item)
        return sets.contains(em, container, item)
    elif is_text(kind):
        return compare(em, ">=", em.helper(prelude.Text.find, container, item), const(0))
    elif (parts := range_parts(container)) and (number := integers.number_of(item)):
        if parts[2] != literal(1):
            return truth(em, em.helper(prelude.in_steps, *map(integers.value_of, [number, *parts])))
        above = integers.compare(em, ">=", number, parts[0])
        return em.both(above, integers.compare(em, "<", number, parts[1]))
    else:
        own = special(em, container, "__contains__", item)
        found = own or em.helper(prelude.contains, container, item)
    return truth(em, found)


def _is_word_of_bits(em: Emitter, container: Value, item: Value) -> bool:
    """Whether a constant set is one of ints so small that a shift finds the item."""
    members = container.type.value if isinstance(container.type, Const) else ()
    small = sets.is_set(container) and len(members) <= 64 and isinstance(item.type, Int)
    return small and all(type(member) is int and 0 <= member < 64 for member in members)
